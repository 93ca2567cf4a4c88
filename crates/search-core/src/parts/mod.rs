//! The replaceable parts of a search: its queue, and its record of states.
//!
//! The defaults suit most spaces. A domain that knows more, such as that f rises by one of a few
//! amounts, gains speed by handing its own part to the engine's loop. A `&mut` to a part is a part
//! too, so that its memory can outlive a search.
//!
//! | Trait | In the literature | Default | Others |
//! | --- | --- | --- | --- |
//! | [`Queue`] | the open list | [`AdaptiveQueue`] | [`HeapQueue`], [`CalendarQueue`] |
//! | [`Store`] | the closed list, with g-values and parents | [`HashedStore`] | [`TreeStore`] |
//! | [`StateSet`] | the visited set | [`HashedSet`] | [`RankedSet`] |
//!
//! Each part can say what it would hold after more states, so that a search stops *before* it passes
//! its memory limit.

mod arena;
mod bucket_queue;
mod calendar_queue;
mod hash_table;
mod hashed_set;
mod hashed_store;
mod heap_queue;
pub(crate) mod index;
pub(crate) mod memory;
mod numbering;
mod open_values;
mod policy;
mod queue;
mod ranked_set;
pub(crate) mod ranked_store;
mod stacks;
mod state_set;
mod store;
mod tree_store;

pub(crate) use arena::Arena;
pub use bucket_queue::AdaptiveQueue;
pub use calendar_queue::CalendarQueue;
pub use hashed_set::HashedSet;
pub use hashed_store::HashedStore;
pub use heap_queue::HeapQueue;
pub(crate) use index::{ByHash, ByRank, Index};
pub(crate) use numbering::{Batch, Lookup, MAX_CHILDREN, Numbering, Postponed};
pub(crate) use open_values::OpenValues;
pub(crate) use policy::{Offer, Policy};
pub use queue::Queue;
pub use ranked_set::RankedSet;
pub(crate) use ranked_store::RankedStore;
pub use state_set::StateSet;
pub use store::{Arrival, NodeId, Store};
pub use tree_store::TreeStore;
#[cfg(feature = "rayon")]
pub(crate) use {numbering::MAX_STATES, store::NO_NODE};
