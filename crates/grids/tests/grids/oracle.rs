//! Random maps as plain arrays, with Dijkstra's algorithm in floats.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use fastrand::Rng;
use grids::{Algorithm, Grid, Moves, Outcome, Point};

pub(crate) const RULES: [Moves; 4] =
    [Moves::Four, Moves::Eight, Moves::EightCuttingCorners, Moves::EightCuttingBetween];

/// The first three suit every rule.
pub(crate) const ALGORITHMS: [Algorithm; 5] = [
    Algorithm::Auto,
    Algorithm::AStar,
    Algorithm::JumpPoints,
    Algorithm::Bfs,
    Algorithm::Bidirectional,
];

#[track_caller]
pub(crate) fn assert_close(found: f64, expected: f64) {
    // The oracle's floats drift by a little of the sum.
    let tolerance = 1e-7 + 1e-13 * expected;
    assert!((found - expected).abs() < tolerance, "found {found}, but expected {expected}");
}

/// Returns maps under each rule in turn, each with the generator that made it.
pub(crate) fn models(count: u64) -> impl Iterator<Item = (Model, Rng)> {
    (0..count).map(|seed| {
        let mut rng = Rng::with_seed(seed);
        (Model::random(&mut rng, RULES[seed as usize % RULES.len()]), rng)
    })
}

/// A cost for each cell, with 0 for a blocked one.
pub(crate) struct Model {
    pub(crate) rows: Vec<Vec<u16>>,
    pub(crate) moves: Moves,
}

impl Model {
    /// Sizes lie around the lengths of a scan and of a word, and walls range from none to nearly all.
    pub(crate) fn random(rng: &mut Rng, moves: Moves) -> Self {
        let long = rng
            .choice([
                1, 2, 6, 7, 14, 53, 54, 55, 56, 57, 62, 63, 64, 65, 110, 111, 126, 127, 128, 129,
            ])
            .unwrap();
        let short = rng.choice([1, 2, 3, 6, 9, 17, 30]).unwrap();
        let (width, height) = if rng.bool() { (long, short) } else { (short, long) };
        let walls = rng.choice([0.0, 0.005, 0.03, 0.1, 0.25, 0.4, 0.9]).unwrap();
        let rows = (0..height).map(|_| (0..width).map(|_| u16::from(rng.f64() >= walls)).collect());
        Self { rows: rows.collect(), moves }
    }

    /// Gives the open cells costs, in squares of one size. Some maps have the highest cost there is.
    pub(crate) fn with_terrain(mut self, rng: &mut Rng) -> Self {
        let side = rng.choice([1, 2, 4, 7, 20]).unwrap();
        let costs = rng.choice([&[1, 2][..], &[1, 2, 3, 9], &[3], &[1, 5, u16::MAX]]).unwrap();
        let mut squares = HashMap::new();
        for Point { x, y } in self.points() {
            let cost = squares.entry((x / side, y / side));
            self.rows[y as usize][x as usize] *= *cost.or_insert(*rng.choice(costs).unwrap());
        }
        self
    }

    pub(crate) fn grid(&self) -> Grid {
        let grid = Grid::from_fn(self.rows[0].len() as u32, self.rows.len() as u32, |point| {
            self.cost(point) > 0
        });
        let mut grid = grid.unwrap().with_moves(self.moves);
        for point in self.points().filter(|&point| self.cost(point) > 1) {
            grid.set_cost(point, self.cost(point)).unwrap();
        }
        grid
    }

    pub(crate) fn points(&self) -> impl Iterator<Item = Point> + use<> {
        let width = self.rows[0].len() as u32;
        (0..self.rows.len() as u32).flat_map(move |y| (0..width).map(move |x| Point { x, y }))
    }

    pub(crate) fn any_point(&self, rng: &mut Rng) -> Point {
        Point::new(rng.u32(..self.rows[0].len() as u32), rng.u32(..self.rows.len() as u32))
    }

    pub(crate) fn open_points(&self, rng: &mut Rng, count: usize) -> Vec<Point> {
        (0..50 * count)
            .map(|_| self.any_point(rng))
            .filter(|&point| self.cost(point) > 0)
            .take(count)
            .collect()
    }

    pub(crate) fn cost(&self, Point { x, y }: Point) -> u16 {
        self.rows.get(y as usize).and_then(|row| row.get(x as usize)).copied().unwrap_or(0)
    }

    /// Returns the cost of a step, if it is legal.
    fn step(&self, from: Point, to: Point) -> Option<f64> {
        let beside =
            [Point::new(from.x, to.y), Point::new(to.x, from.y)].map(|point| self.cost(point) > 0);
        let length = match (from.x.abs_diff(to.x), from.y.abs_diff(to.y), self.moves) {
            (0, 1, _) | (1, 0, _) => 1.0,
            (1, 1, Moves::Eight) if beside == [true; 2] => 2f64.sqrt(),
            (1, 1, Moves::EightCuttingCorners) if beside != [false; 2] => 2f64.sqrt(),
            (1, 1, Moves::EightCuttingBetween) => 2f64.sqrt(),
            _ => return None,
        };
        (self.cost(to) > 0).then(|| length * f64::from(self.cost(to)))
    }

    pub(crate) fn distances(&self, sources: &[Point]) -> HashMap<Point, f64> {
        let mut distances = HashMap::new();
        // Floats that are not negative sort as their bits do.
        let mut heap: BinaryHeap<_> =
            sources.iter().map(|source| Reverse((0, source.x, source.y))).collect();
        while let Some(Reverse((bits, x, y))) = heap.pop() {
            let from = Point { x, y };
            let distance = f64::from_bits(bits);
            if distances.contains_key(&from) {
                continue;
            }
            distances.insert(from, distance);
            for i in 0..9 {
                let to = Point::new((x + i % 3).wrapping_sub(1), (y + i / 3).wrapping_sub(1));
                if let Some(step) = self.step(from, to)
                    && !distances.contains_key(&to)
                {
                    heap.push(Reverse(((distance + step).to_bits(), to.x, to.y)));
                }
            }
        }
        distances
    }

    /// Replays the path, and compares its length with the distance of the nearest goal.
    pub(crate) fn verify(
        &self,
        outcome: &Outcome,
        distances: &HashMap<Point, f64>,
        goals: &[Point],
    ) {
        let nearest = goals.iter().filter_map(|goal| distances.get(goal).copied()).reduce(f64::min);
        match (outcome, nearest) {
            (Outcome::Exhausted(_), None) => {}
            (Outcome::Found(solution), Some(nearest)) => {
                let cells: Vec<_> = solution.path().cells().collect();
                let length: f64 =
                    cells.windows(2).map(|step| self.step(step[0], step[1]).unwrap()).sum();
                assert_eq!(distances[&cells[0]], 0.0, "the path begins elsewhere");
                assert!(goals.contains(&cells[cells.len() - 1]), "the path ends elsewhere");
                assert!(solution.is_optimal());
                assert_close(length, nearest);
                assert_close(solution.cost(), nearest);
                let turns = cells
                    .windows(3)
                    .filter(|c| (c[0].x + c[2].x, c[0].y + c[2].y) != (2 * c[1].x, 2 * c[1].y));
                assert_eq!(solution.path().points().len(), turns.count() + cells.len().min(2));
            }
            _ => panic!("{outcome:?}, but the nearest goal is at {nearest:?}"),
        }
    }
}
