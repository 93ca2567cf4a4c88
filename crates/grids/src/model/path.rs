//! Paths, by their turning points.

use std::hint::select_unpredictable;

use super::cell::{Cell, Point};
use super::heading::{Offset, neighbour_index};
use super::moves::Moves;

/// A path starts with room for this many points. Growing to that size would take much of a short
/// query's time.
const USUAL_TURNS: usize = 32;

/// A path over a grid. It keeps only its turning points, however far apart they are.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Path(Vec<Point>);

fn offset(from: Point, to: Point) -> Offset {
    Cell::at(from).offset_to(Cell::at(to))
}

fn shifted(point: Point, (dx, dy): Offset) -> Point {
    Point::new(point.x.wrapping_add_signed(dx), point.y.wrapping_add_signed(dy))
}

/// Returns one step of the straight or diagonal line between two points.
fn direction(from: Point, to: Point) -> Offset {
    let (dx, dy) = offset(from, to);
    debug_assert!(dx == 0 || dy == 0 || dx.abs() == dy.abs(), "{from} to {to} is not a line");
    (dx.signum(), dy.signum())
}

/// Returns one number for the direction of an offset.
const fn direction_code((dx, dy): Offset) -> i32 {
    neighbour_index(dx.signum(), dy.signum())
}

const NO_DIRECTION: i32 = direction_code((0, 0));

/// Returns the cells of a straight or diagonal line, without the first.
fn line(from: Point, to: Point) -> impl Iterator<Item = Point> {
    let (dx, dy) = direction(from, to);
    let steps = from.x.abs_diff(to.x).max(from.y.abs_diff(to.y)) as i32;
    (1..=steps).map(move |step| shifted(from, (step * dx, step * dy)))
}

impl Path {
    /// Joins the nodes of a search, given from the last to the first. A jump omits the cell where
    /// it turns from major steps to minor ones, so that cell is restored here.
    pub(crate) fn from_trail(moves: Moves, mut trail: impl Iterator<Item = Cell>) -> Self {
        let Some(mut later) = trail.next() else { return Self(Vec::new()) };
        let mut points = Vec::with_capacity(USUAL_TURNS);
        points.push(later.point());
        let mut last_direction = NO_DIRECTION;
        for earlier in trail {
            let (dx, dy) = earlier.offset_to(later);
            let major = moves.major_part((dx, dy));
            let minor = (dx - major.0, dy - major.1);
            let bend = shifted(earlier.point(), major);
            for (leg, to) in [(minor, bend), (major, earlier.point())] {
                // A leg that is empty or goes straight on moves the last point instead of adding
                // one. Which it is cannot be predicted, so both are done without a branch.
                let direction = direction_code(leg);
                let is_empty = direction == NO_DIRECTION;
                let turns = !is_empty & (direction != last_direction);
                let len = points.len() + usize::from(turns);
                points.push(to);
                points[len - 1] = to;
                points.truncate(len);
                last_direction = select_unpredictable(is_empty, last_direction, direction);
            }
            later = earlier;
        }
        points.reverse();
        Self(points)
    }

    /// Returns the start, each point at which the path turns, and its end. Each is on a row, column
    /// or diagonal with the next. A path of no steps has one point.
    #[doc(alias = "waypoints")]
    pub fn points(&self) -> &[Point] {
        &self.0
    }

    /// Returns every cell, from the start to the end.
    pub fn cells(&self) -> impl Iterator<Item = Point> {
        let after_start = self.0.windows(2).flat_map(|leg| line(leg[0], leg[1]));
        self.0.first().copied().into_iter().chain(after_start)
    }
}
