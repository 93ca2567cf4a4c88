//! Beam search: breadth first, but keeping only the most promising states of each layer.
//!
//! Lowerre, "The Harpy Speech Recognition System", PhD thesis, Carnegie Mellon University, 1976.
//!
//! A layer is expanded in batches, so that the reads of the heuristic's tables overlap. The children
//! are collected as [`candidates`], and the best become the next layer. Each earlier layer is kept as a
//! [`trail`] of parent links, from which the solution is replayed.
//!
//! `beam` and `lean_beam` share all this. `beam` also remembers the states of earlier layers, and
//! trusts its estimates to be admissible.

mod candidates;
mod constructors;
mod searcher;
mod trail;

pub use searcher::Beam;

use crate::parts::memory::vec_bytes;

/// Returns the bytes that `vec` would hold if it were filled again with `len` items.
fn refilled_bytes<T>(vec: &Vec<T>, len: usize) -> usize {
    vec_bytes(vec, len.saturating_sub(vec.len()))
}
