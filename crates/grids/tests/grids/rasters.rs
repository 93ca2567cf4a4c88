//! Decimal and zero costs, both rules for a step, cost surfaces and clearance, against brute force.

use std::f64::consts::SQRT_2;

use fastrand::Rng;
use grids::read::Reader;
use grids::{Algorithm, AsMap, DistanceField, Error, Finder, Grid, Map, Moves, Point, Step};
use search_core::Limits;

use crate::oracle::RULES;

const WALL: f64 = f64::INFINITY;

struct Raster {
    width: u32,
    costs: Vec<f64>,
    moves: Moves,
    step: Step,
}

impl Raster {
    /// Patches of a few costs, which may lie far apart or be zero, or else noise.
    fn random(rng: &mut Rng) -> Self {
        let palettes: [&[f64]; 8] = [
            &[0.1],
            &[0.1, 0.3, 0.7],
            &[0.0, 1.0, 2.5],
            &[0.0],
            &[1e-9, 1.0, 1e30],
            &[3.0, 70_000.0],
            &[2e-5, 3e-5, 49.0],
            &[],
        ];
        let palette = palettes[rng.usize(..palettes.len())];
        let width = rng.u32(1..22);
        let height = rng.u32(1..22);
        let side = rng.u32(1..8);
        let walls = [0.0, 0.05, 0.35][rng.usize(..3)];
        let patches = Vec::from_iter((0..22 * 22).map(|_| rng.choice(palette).copied()));
        let cost = |index: u32| {
            let patch = patches[(index / width / side * 22 + index % width / side) as usize];
            if rng.f64() < walls { WALL } else { patch.unwrap_or_else(|| rng.f64()) }
        };
        let costs = (0..width * height).map(cost).collect();
        let step = if rng.bool() { Step::Mean } else { Step::Enter };
        Self { width, costs, moves: RULES[rng.usize(..RULES.len())], step }
    }

    fn points(&self) -> impl Iterator<Item = Point> + use<> {
        let width = self.width;
        (0..self.costs.len() as u32).map(move |index| Point::new(index % width, index / width))
    }

    fn index(&self, point: Point) -> usize {
        (point.y * self.width + point.x) as usize
    }

    fn cost(&self, point: Point) -> f64 {
        self.costs[self.index(point)]
    }

    fn open_points(&self, rng: &mut Rng, count: usize) -> Vec<Point> {
        let open = Vec::from_iter(self.points().filter(|&point| self.cost(point) < WALL));
        (0..count).filter_map(|_| rng.choice(&open).copied()).collect()
    }

    fn grid(&self) -> Grid {
        let height = self.costs.len() as u32 / self.width;
        let grid = Grid::from_costs(self.width, height, |point| self.cost(point)).unwrap();
        grid.with_moves(self.moves).with_step(self.step)
    }

    /// Returns the cost of a step, which is infinite if it is illegal.
    fn step_cost(&self, from: Point, to: Point) -> f64 {
        let corners = [Point::new(from.x, to.y), Point::new(to.x, from.y)];
        let open_corners = corners.iter().filter(|&&corner| self.cost(corner) < WALL).count();
        let length = match (from.x.abs_diff(to.x), from.y.abs_diff(to.y), self.moves, open_corners)
        {
            (0, 1, ..) | (1, 0, ..) => 1.0,
            (1, 1, Moves::Eight, 2)
            | (1, 1, Moves::EightCuttingCorners, 1..)
            | (1, 1, Moves::EightCuttingBetween, _) => SQRT_2,
            _ => return WALL,
        };
        let left = if self.step == Step::Mean { self.cost(from) } else { self.cost(to) };
        length * (left + self.cost(to)) / 2.0
    }

    /// Relaxes every step until nothing changes.
    fn distances(&self, sources: &[Point]) -> Vec<f64> {
        let mut distances = vec![WALL; self.costs.len()];
        let mut changed = std::collections::VecDeque::from_iter(sources.iter().copied());
        sources.iter().for_each(|&source| distances[self.index(source)] = 0.0);
        let height = self.costs.len() as u32 / self.width;
        while let Some(from) = changed.pop_front() {
            for y in from.y.saturating_sub(1)..height.min(from.y + 2) {
                for x in from.x.saturating_sub(1)..self.width.min(from.x + 2) {
                    let to = Point { x, y };
                    let distance = distances[self.index(from)] + self.step_cost(from, to);
                    if distance < distances[self.index(to)] {
                        distances[self.index(to)] = distance;
                        changed.push_back(to);
                    }
                }
            }
        }
        distances
    }

    fn check_paths(&self, maps: &[&dyn AsMap], rng: &mut Rng) {
        let Some(&start) = self.open_points(rng, 1).first() else { return };
        let distances = self.distances(&[start]);
        for count in [1, 1, 1, 3, 20] {
            let goals = self.open_points(rng, count);
            let expected =
                goals.iter().map(|&goal| distances[self.index(goal)]).fold(WALL, f64::min);
            for algorithm in [Algorithm::Auto, Algorithm::AStar] {
                for map in maps {
                    let outcome = Finder::new()
                        .algorithm(algorithm)
                        .search(map, start, &goals)
                        .unwrap()
                        .run()
                        .unwrap();
                    assert_close(outcome.cost().unwrap_or(WALL), expected);
                    let Some(solution) = outcome.found() else { continue };
                    let cells = Vec::from_iter(solution.path().cells());
                    assert!(
                        solution.is_optimal()
                            && cells[0] == start
                            && goals.contains(cells.last().unwrap())
                    );
                    assert_close(
                        cells.windows(2).map(|step| self.step_cost(step[0], step[1])).sum(),
                        expected,
                    );
                }
            }
        }
    }
}

#[track_caller]
fn assert_close(found: f64, expected: f64) {
    let is_close = expected < WALL && (found - expected).abs() <= 1e-12 * expected;
    assert!(found == expected || is_close, "found {found}, but expected {expected}");
}

fn rasters(count: u64) -> impl Iterator<Item = (Raster, Rng)> {
    (0..count).map(Rng::with_seed).map(|mut rng| (Raster::random(&mut rng), rng))
}

#[test]
fn every_method_finds_a_cheapest_path_under_every_rule() {
    for (raster, mut rng) in rasters(1500) {
        let grid = raster.grid();
        let prepared = Map::build_shared(grid.clone(), &Limits::new()).unwrap();
        raster.check_paths(&[&grid, &Map::new(grid.clone()), &prepared], &mut rng);
    }
}

#[test]
fn an_edited_grid_is_the_grid_of_its_new_costs() {
    for (mut raster, mut rng) in rasters(300) {
        let mut grid = raster.grid();
        for _ in 0..8 {
            // Edits aim at the cheapest cell, on which the estimate rests.
            let cheapest =
                raster.points().min_by(|&a, &b| raster.cost(a).total_cmp(&raster.cost(b)));
            let point = if rng.bool() {
                cheapest
            } else {
                raster.points().nth(rng.usize(..raster.costs.len()))
            }
            .unwrap();
            let cost = [0.0, 0.05, 1.0, 4.0, WALL][rng.usize(..5)];
            let index = raster.index(point);
            raster.costs[index] = cost;
            grid.set_open(point, true).unwrap();
            grid.set_cost(point, cost).unwrap();
            assert_eq!(grid, raster.grid());
            assert_eq!(grid.is_uniform(), raster.grid().is_uniform());
            if raster.costs.iter().any(|&cost| cost < WALL) {
                assert_eq!(grid.least_cost(), raster.costs.iter().copied().fold(WALL, f64::min));
            }
            raster.check_paths(&[&grid], &mut rng);
        }
    }
}

#[test]
fn a_surface_has_exactly_the_cells_within_its_cost() {
    for (raster, mut rng) in rasters(600) {
        let sources = raster.open_points(&mut rng, 3);
        let distances = raster.distances(&sources);
        // The limit is some cell's own distance, or none.
        let limit = if rng.bool() { *rng.choice(&distances).unwrap() } else { WALL };
        let field =
            DistanceField::build(&raster.grid(), &sources, &Limits::new().cost(limit)).unwrap();
        for (point, &expected) in raster.points().zip(&distances) {
            match field.distance(point) {
                Some(found) => {
                    assert_close(found, expected);
                    assert!(expected <= limit * (1.0 + 1e-10));
                }
                None => assert!(expected == WALL || expected > limit),
            }
        }
        let listed = field.nearest_first().unwrap();
        assert!(listed.is_sorted_by_key(|&(_, cost)| cost));
        assert_eq!(listed.len(), raster.points().filter_map(|point| field.distance(point)).count());
        assert!(listed.iter().all(|&(point, cost)| field.distance(point) == Some(cost)));
    }
}

#[test]
fn clearance_closes_the_cells_near_a_wall() {
    for (mut raster, mut rng) in rasters(300) {
        let square = rng.u32(..30);
        let grid = raster.grid().with_clearance(f64::from(square).sqrt()).unwrap();
        let walls = Vec::from_iter(raster.points().filter(|&point| raster.cost(point) == WALL));
        for (index, Point { x, y }) in raster.points().enumerate() {
            if walls
                .iter()
                .any(|wall| wall.x.abs_diff(x).pow(2) + wall.y.abs_diff(y).pow(2) <= square)
            {
                raster.costs[index] = WALL;
            }
        }
        assert_eq!(grid, raster.grid());
        raster.check_paths(&[&grid], &mut rng);
    }
    let open = || Grid::new(3, 3).unwrap();
    assert_eq!(open().with_clearance(f64::INFINITY).unwrap(), open());
    assert!(matches!(open().with_clearance(f64::NAN), Err(Error::BadClearance { .. })));
}

#[test]
fn the_estimate_is_as_good_at_any_scale_of_costs() {
    let expansions = |cost: f64| {
        let mut grid = Grid::from_costs(300, 300, |_| cost).unwrap();
        grid.set_cost(Point::new(299, 0), 7.0 * cost).unwrap();
        Finder::new()
            .find(&grid, Point::new(10, 20), Point::new(280, 150))
            .unwrap()
            .stats()
            .expanded
    };
    assert_eq!([1.0, 100.0, 0.1, 49.0, 0.49, 1e-30].map(expansions), [270; 6]);
}

#[test]
fn landmarks_help_at_any_scale_of_costs() {
    for (scale, step) in [(1e-6, Step::Enter), (1.0, Step::Mean), (1e9, Step::Enter)] {
        let mut rng = Rng::with_seed(1);
        let mut grid =
            Grid::from_costs(90, 90, |_| scale * (0.1 + rng.f64())).unwrap().with_step(step);
        grid.set_cost(Point::new(0, 0), 0).unwrap();
        let prepared = Map::build_shared(grid.clone(), &Limits::new()).unwrap();
        let expansions = |map: &dyn AsMap| {
            Finder::new().find(map, Point::new(9, 30), Point::new(80, 70)).unwrap().stats().expanded
        };
        assert!(4 * expansions(&prepared) < expansions(&grid));
    }
}

#[test]
fn a_bad_cost_is_named_with_its_cell() {
    for bad in [f64::NAN, -0.5, f64::NEG_INFINITY, 1e200] {
        let error =
            Grid::from_costs(3, 2, |point| if point == Point::new(2, 1) { bad } else { 1.0 })
                .unwrap_err();
        assert!(error.to_string().starts_with(&format!("the cost of 2,1 is {bad:?}")), "{error}");
    }
}

#[test]
fn a_raster_is_read_back_from_each_form() {
    let mut rng = Rng::with_seed(1);
    let costs = Vec::from_iter(
        (0..90 * 90).map(|_| if rng.u8(..9) == 0 { WALL } else { 2000.0 * rng.f64() }),
    );
    let expected = Raster { width: 90, costs, moves: Moves::Eight, step: Step::Enter };
    let text = |separator: &str, wall: &str| {
        let cell = |&cost: &f64| if cost == WALL { wall.to_owned() } else { cost.to_string() };
        let row = |row: &[f64]| Vec::from_iter(row.iter().map(cell)).join(separator) + "\n";
        String::from_iter(expected.costs.chunks(90).map(row))
    };
    let header = "ncols 90\nnrows 90\nxllcorner 0\nyllcorner 0\ncellsize 30\nNODATA_value -9999\n";
    for form in [
        text(",", "0.0"),
        text(";", "inf").replace('.', ","),
        header.to_owned() + &text(" ", "-9999"),
    ] {
        let read = Reader::new().terrain("numbers".parse().unwrap()).read(form.as_bytes());
        assert_eq!(read.unwrap().grid, expected.grid());
        let refusal = Reader::new().read(form.as_bytes()).unwrap_err().to_string();
        assert!(refusal.contains("numbers"), "{refusal}");
    }
}

#[test]
fn a_row_of_missing_data_is_a_barrier() {
    let reader = Reader::new().terrain("numbers,space=wall".parse().unwrap());
    let expected = Grid::from_costs(2, 3, |point| [1.5, WALL, 2.5][point.y as usize]).unwrap();
    let text = "1.5,1.5\n,\n2.5,2.5\n".as_bytes();
    assert_eq!(reader.read(text).unwrap().grid, expected);
    let refusal = Reader::new().terrain("numbers".parse().unwrap()).read(text).unwrap_err();
    assert_eq!(refusal.line, Some(2));
    assert!(refusal.to_string().contains("--terrain 'numbers,space=wall'"), "{refusal}");
}

#[test]
fn doubtful_costs_are_refused_by_name() {
    let read = |text: &str, legend: &str| match Reader::new()
        .terrain(legend.parse().unwrap())
        .read(text.as_bytes())
    {
        Ok(maze) => format!(
            "{:?}",
            maze.grid.cost(Point::new(1, 0)).filter(|_| maze.grid.is_open(Point::new(1, 0)))
        ),
        Err(error) => error.to_string(),
    };
    assert_eq!(read("2,0\n3,4", "numbers"), "None");
    assert_eq!(read("2,0\n3,4", "numbers,0=0"), "Some(0.0)");
    assert_eq!(read(".~\n..", "~=0.25"), "Some(0.25)");
    assert_eq!(read("2,1.414\n3,4", "numbers"), "Some(1.414)");
    assert_eq!(read("2;1,414\n3;4,5", "numbers"), "Some(1.414)");
    assert!(read("2;1,414\n3;4", "numbers").contains("thousands"));
    assert!(read("2;1.414\n3;4", "numbers").contains("thousands"));
    assert!(read("0.5\t1,250\n3.5\t4.5", "numbers").contains("thousands"));
    assert!(read("2,1e400\n3,4", "numbers").contains("1e100"));
    assert!(read("2,1e-400\n3,4", "numbers").contains("1e-100"));
    assert!(read("1.5\n2.5\n3.5", "numbers").contains("--spaced yes"));
    assert!(read("#DIV/0!,2.5,1.25\n0.25,7.5,4.75\n3.5,1.5,2.25", "numbers").contains("#DIV/0!"));
    assert!(
        read(",,\n1.5,2.5,3.5\n1.5,2.5,3.5", "numbers,space=wall").contains("first row is blank")
    );
    assert!(read(",1.5,2.5\n,2.5,3.5", "numbers,space=wall").contains("--columns 1-3"));
    let header = "ncols 3\nnrows 1\nNODATA_value 3.4028234663852886e+38\n";
    assert_eq!(read(&format!("{header}1 3.4028235e+38 2"), "numbers"), "None");
    assert!(read("2,-0.5\n3,4", "numbers").contains("the cost -0.5 at 1,0 is negative"));
    assert_eq!(read("2,-0.5\n3,4", "numbers,-inf..-1e-300=wall"), "None");
    assert!(read("2,NaN\n3,4", "numbers").contains("the cost NaN at 1,0 is not a number"));
    assert_eq!(read("2,NaN\n3,4", "numbers,NaN=wall"), "None");
}
