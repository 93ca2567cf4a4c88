//! A generated raster of decimal costs, and `pathfinding`'s A* on it.

use std::f64::consts::SQRT_2;

use grids::Point;
use ordered_float::OrderedFloat;

/// The straight steps come first, so that the first four are those of 4-way moves.
const STEPS: [(i16, i16); 8] =
    [(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)];

/// A square of costs with no walls.
pub(crate) struct Raster {
    side: u16,
    /// Row by row.
    costs: Vec<f64>,
    least: f64,
}

impl Raster {
    /// Rolling hills with noise on them, as a slope or a friction surface has. Costs are from about 0.5 to 10.
    pub(crate) fn generate(side: u16) -> Self {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut costs = Vec::new();
        for y in (0..side).map(f64::from) {
            for x in (0..side).map(f64::from) {
                let hills = (x / 97.0).sin() * (y / 71.0).cos() + (x / 23.0 + y / 31.0).sin() / 2.0;
                costs.push(0.5 + 2.5 * (hills + 1.5) + 2.0 * rng.f64());
            }
        }
        let least = costs.iter().copied().fold(f64::INFINITY, f64::min);
        Self { side, costs, least }
    }

    pub(crate) fn cost(&self, Point { x, y }: Point) -> f64 {
        self.costs[y as usize * usize::from(self.side) + x as usize]
    }

    /// Returns the cost of a cheapest path by 4 or 8 `WAYS`. The state has 32 bits, the successors allocate
    /// nothing, and the estimate is the distance times the least cost.
    pub(crate) fn solve<const WAYS: usize>(&self, start: Point, goal: Point) -> Option<f64> {
        let [start, goal] = [start, goal].map(|point| (point.x as u16, point.y as u16));
        let successors = |&(x, y): &(u16, u16)| {
            STEPS[..WAYS].iter().filter_map(move |&(dx, dy)| {
                let x = x.checked_add_signed(dx).filter(|&x| x < self.side)?;
                let y = y.checked_add_signed(dy).filter(|&y| y < self.side)?;
                let length = if dx == 0 || dy == 0 { 1.0 } else { SQRT_2 };
                Some(((x, y), OrderedFloat(length * self.cost(Point::new(x.into(), y.into())))))
            })
        };
        let heuristic = |&(x, y): &(u16, u16)| {
            let dx = x.abs_diff(goal.0);
            let dy = y.abs_diff(goal.1);
            let sideways = if WAYS == 4 { 1.0 } else { SQRT_2 - 1.0 };
            OrderedFloat(self.least * (f64::from(dx.max(dy)) + sideways * f64::from(dx.min(dy))))
        };
        let (_, cost) =
            pathfinding::prelude::astar(&start, successors, heuristic, |&cell| cell == goal)?;
        Some(cost.0)
    }
}
