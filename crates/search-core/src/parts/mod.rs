//! The replaceable parts of a search: its queue, and its record of states.
//!
//! The defaults suit most spaces. A domain that knows more, such as that f rises by one of a few
//! amounts, gains speed by handing its own part to the engine's loop. A `&mut` to a part is a part
//! too, so that its memory can outlive a search.

mod arena;
mod hashed;
mod interner;
mod queue;
mod ranked;
mod store;
mod tree_store;

pub(crate) use arena::Arena;
pub use hashed::{HashedSet, HashedStore};
pub(crate) use interner::Interner;
pub use queue::{AdaptiveQueue, HeapQueue, Queue};
pub(crate) use ranked::checked_rank;
pub use ranked::{RankedSet, RankedStore};
pub use store::{NodeId, StateSet, Store};
pub use tree_store::TreeStore;

/// Returns the bytes that `vec` would hold with `extra` more items, given that it grows by doubling.
pub(crate) fn grown<T>(vec: &Vec<T>, extra: usize) -> usize {
    let needed = vec.len().saturating_add(extra);
    let capacity = if needed <= vec.capacity() { vec.capacity() } else { doubled(needed) };
    capacity.saturating_mul(size_of::<T>())
}

fn doubled(needed: usize) -> usize {
    needed.max(4).checked_next_power_of_two().unwrap_or(usize::MAX)
}
