//! Lengths in fixed point.
//!
//! In floats, two orders of the same steps can sum to different lengths. Ties would then be missed,
//! and the canonical paths and the open list both rest on ties being exact.

use search_core::Budget;
use search_core::internal::BudgetHooks;

/// The cost of a straight step.
///
/// `DIAGONAL / STRAIGHT` is a convergent of √2, so sums with fewer than 543 million diagonals
/// compare as the true lengths do. The largest grid has half as many cells.
pub(crate) const STRAIGHT: u64 = 543_339_720;

/// The cost of a diagonal step.
pub(crate) const DIAGONAL: u64 = 768_398_401;

// The convergents of √2 are the solutions of Pell's equation.
const _: () = assert!(DIAGONAL * DIAGONAL == 2 * STRAIGHT * STRAIGHT + 1);

/// Returns a cost as a length, in which a straight step is 1.
pub(crate) fn to_length(cost: u64) -> f64 {
    // A cost may have more bits than a float. Dividing first keeps whole lengths exact.
    (cost / STRAIGHT) as f64 + (cost % STRAIGHT) as f64 / STRAIGHT as f64
}

/// Runs `work` with the cost limit, which callers give as a length, in fixed point.
pub(crate) fn with_fixed_point_limit<T>(
    budget: &mut Budget,
    work: impl FnOnce(&mut Budget) -> T,
) -> T {
    /// A limit that is the rounded length of a path must admit that path.
    const ROUNDING_SLACK: f64 = 1.0 + 4.0 * f64::EPSILON;
    let limit = budget.max_cost::<f64>() * STRAIGHT as f64 * ROUNDING_SLACK;
    budget.with_max_cost(limit, work)
}
