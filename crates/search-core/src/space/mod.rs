//! State spaces: the traits that describe one, ways to make one, and paths through one.

mod closures;
mod move_list;
pub(crate) mod path;
mod successor_fn;
mod traits;
mod wrappers;

pub use closures::{FnSpace, fn_mut, from_fn, from_pairs, from_states, from_visitor, try_from_fn};
pub(crate) use move_list::{MoveList, is_expensive_to_clone};
pub use path::Path;
pub use traits::{Anchored, InPlace, Ranked, Reversible, Space, Successors};
pub(crate) use traits::{FirstError, Move, expand, list_moves, state_bytes};
pub use wrappers::Reversed;
