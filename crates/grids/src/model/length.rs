//! Lengths in fixed point.
//!
//! In floats, two orders of the same steps can sum to different lengths. Ties would then be missed,
//! and the canonical paths and the open list both rest on ties being exact.
//!
//! Over cells with costs, sums are floats, which hold any range of costs. But a step is still so many of these
//! whole numbers, in a [unit](super::grid::Grid::cost_unit) that makes the cheapest cell's cost whole too. So
//! ties are exact where they matter most, and all sums of whole costs are, up to 16 million.

use search_core::internal::BudgetHooks;
use search_core::{Budget, Cost};

/// The cost of a straight step.
///
/// `DIAGONAL / STRAIGHT` is a convergent of √2, so sums with fewer than 543 million diagonals
/// compare as the true lengths do. The largest grid has half as many cells.
pub(crate) const STRAIGHT: u64 = 543_339_720;

/// The cost of a diagonal step.
pub(crate) const DIAGONAL: u64 = 768_398_401;

// The convergents of √2 are the solutions of Pell's equation.
const _: () = assert!(DIAGONAL * DIAGONAL == 2 * STRAIGHT * STRAIGHT + 1);

/// The type in which a search adds its steps.
pub(crate) trait Length: Cost {
    /// Returns it as callers see it, given the grid's unit.
    fn cost(self, unit: f64) -> f64;
}

impl Length for u64 {
    #[inline]
    fn cost(self, unit: f64) -> f64 {
        // It may have more bits than a float. Dividing first keeps whole lengths exact.
        ((self / STRAIGHT) as f64 + (self % STRAIGHT) as f64 / STRAIGHT as f64) * unit
    }
}

impl Length for f64 {
    #[inline]
    fn cost(self, unit: f64) -> f64 {
        self / STRAIGHT as f64 * unit
    }
}

/// Runs `work` with the caller's cost limit converted to a [`Length`] of the type `L`.
pub(crate) fn with_length_limit<L: Length, T>(
    budget: &mut Budget,
    unit: f64,
    work: impl FnOnce(&mut Budget) -> T,
) -> T {
    // A limit that is the rounded cost of a path must admit that path.
    let slack = 1.0 + 8.0 * f64::EPSILON + L::TOLERANCE;
    let limit = budget.max_cost::<f64>() / unit * STRAIGHT as f64 * slack;
    budget.with_max_cost(limit, work)
}
