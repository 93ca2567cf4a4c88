//! What can be wrong with a grid or a query.

use super::cell::Point;

/// Why a grid cannot be made, changed or searched.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A side is zero, or past the limit.
    #[error("a grid's sides must be from 1 to 16384, not {width} by {height}")]
    BadSize {
        /// The columns asked for.
        width: u32,
        /// The rows asked for.
        height: u32,
    },
    /// A point is outside the grid.
    #[error(
        "{point} is off the map, which is {width} wide and {height} high{}",
        hint_if_swapped(*point, *width, *height)
    )]
    OffMap {
        /// The point as given.
        point: Point,
        /// The grid's columns.
        width: u32,
        /// The grid's rows.
        height: u32,
    },
    /// A start, a goal or a source is in a wall.
    #[error("{point} is blocked")]
    Blocked {
        /// The point as given.
        point: Point,
    },
    /// A query starts on [water](crate::Grid::is_water), and has a goal or a source that is not.
    #[error(
        "{water} is water and {dry} is not, and the map does not say whether water can be left"
    )]
    LeavesWater {
        /// The start.
        water: Point,
        /// The other point.
        dry: Point,
    },
    /// A cell's cost is negative, not a number, or too large or small to be added.
    #[error(
        "the cost of {point} is {cost:?}, but must be 0, from 1e-100 to 1e100, or infinite for a wall"
    )]
    BadCost {
        /// The cell.
        point: Point,
        /// The cost as given.
        cost: f64,
    },
    /// A [clearance](crate::Grid::with_clearance) is negative or not a number.
    #[error("a clearance is a number of at least 0, not {radius}")]
    BadClearance {
        /// The radius as given.
        radius: f64,
    },
    /// A breadth-first search was asked for where the fewest steps need not be the shortest path.
    #[error("breadth-first search counts steps, so it needs 4-way moves and cells of equal cost")]
    UnequalSteps,
    /// Jump points were asked for on a grid with cell costs.
    #[error("jump points need cells of equal cost")]
    UnequalCells,
    /// A limit stopped a preparation or a distance field, or the system had no more memory.
    #[error(transparent)]
    Stopped(#[from] search_core::StopReason),
    /// The engine failed. A stop is never reported here.
    #[error(transparent)]
    Search(search_core::Error),
    /// A [`Search`](crate::Search) was run before a query began, or after its map was edited.
    #[error("the search has no query; begin one, as after each change of its map")]
    NoQuery,
}

impl From<search_core::Error> for Error {
    fn from(error: search_core::Error) -> Self {
        error.into_stop().map_or_else(Self::Search, Self::Stopped)
    }
}

/// People who think in rows and columns often give the row first.
fn hint_if_swapped(Point { x, y }: Point, width: u32, height: u32) -> String {
    if y < width && x < height {
        format!("; {y},{x} is on it, and x is the column")
    } else {
        String::new()
    }
}
