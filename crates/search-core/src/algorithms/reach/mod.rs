//! Everything within reach, one state at a time.
//!
//! All three orders are the loop of [best-first search](crate::BestFirst). They differ in the queue,
//! and in whether a second path to a state replaces the first.

mod iterator;
mod orders;

pub use iterator::{Reach, Reached};
pub use orders::{BreadthFirst, ByCost, DepthFirst};
