//! Two-sided IDA*: each pass searches a little way back from the goal, and so needs to search only a
//! little way forwards.
//!
//! The bound is that of BAE* (Sadhukhan, "Bidirectional Heuristic Search Based on Error Estimate", 2013).
//! A node at a cost of g from its own end, with the estimate `ahead` to the other end and `behind` back to
//! its own, has
//!
//! ```text
//! b = 2g + ahead - behind
//! ```
//!
//! That is f, plus the amount by which `behind` is known to be too low. With consistent heuristics it never
//! falls along a path. On a solution of cost C, the b of a node from the start and its b from the goal add
//! up to exactly 2C, and its two g's to C. So *keys* that order nodes by b and then by g have a constant
//! sum too. Take two thresholds that add up to one less. Then each node of that solution is within the
//! forward threshold, or else within the backward one.
//!
//! 1. The *fill* searches from the goal, up to the backward threshold, and puts every state that it meets
//!    into a Bloom filter. It meets each by a cheapest path, since neither the key nor f falls along one.
//! 2. The *probe* is the ordinary pass from the start, in which a node beyond the forward threshold survives
//!    only if it is in the filter.
//!
//! The filter has no false negatives, so no solution of cost C is cut. A false positive only costs time. A
//! pass that fails proves that the least cost is not C, and nothing more, so no possible cost is skipped.
//!
//! Both searches are the engine's own kernels, under a heuristic that does the cutting.

// Each file uses only those before it in this order, which rustfmt would not keep: filter, sides, plan,
// searcher.
mod filter;
mod plan;
mod searcher;
mod sides;
#[cfg(test)]
mod tests;

pub use searcher::TwoSided;
