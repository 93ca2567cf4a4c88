//! IDA*: depth-first passes, each cut off where f = g + h exceeds a bound that rises between them.
//!
//! Korf, "Depth-First Iterative-Deepening: An Optimal Admissible Tree Search", Artificial
//! Intelligence, 1985. He calls a pass an *iteration*, and the bound its *threshold*.
//!
//! Two choices shape an [`IdaStar`], both by its methods: a *rule* for the moves to skip, and a
//! *kernel* that walks a pass. The types here only record them. Every combination returns the same
//! solution, the first of the cheapest in the order of the successors. Batches and threads also expand
//! some nodes that recursion would never reach, so they can meet an error or a limit that it would not.
//!
//! | Rule | Skips | Chosen by |
//! | --- | --- | --- |
//! | [`WholePath`] | moves to any state on the path | default |
//! | [`ParentOnly`] | the move back to the parent | [`IdaStar::assume_solvable`] |
//! | [`&MovePruning`](crate::MovePruning) | redundant strings of moves | [`IdaStar::pruned`] |
//!
//! | Kernel | Suits | Chosen by |
//! | --- | --- | --- |
//! | [`Recursive`] | most spaces | default |
//! | [`Batched`] | heuristics that miss the cache | [`IdaStar::batched`] |
//! | [`MakeUndo`] | states too large to copy | [`IdaStar::in_place`] |
//! | `Parallel` | long searches; it wraps any of the others | `IdaStar::parallel` |
//!
//! For long searches, [`AnyIdaStar`] estimates a pass, keeps a [`Checkpoint`], and shares out work among
//! machines. [`IdaStar::two_sided`] spends a few bits a state to search from both ends.

mod batched;
mod cycle_table;
mod divide;
mod in_place;
mod iteration;
mod kernel;
#[cfg(feature = "rayon")]
pub(crate) mod parallel;
mod path_arena;
mod recursive;
mod rule;
mod sample;
mod schedule;
pub(crate) mod searcher;
mod two_sided;
mod unsearched;

pub use batched::Batched;
pub use divide::{AnyIdaStar, Checkpoint, DecodeError, UnitResult, WorkUnit};
pub use in_place::MakeUndo;
pub use iteration::MAX_DEPTH;
#[cfg(feature = "rayon")]
pub use parallel::Parallel;
pub use recursive::Recursive;
pub use rule::{ParentOnly, WholePath};
pub use sample::PassEstimate;
pub use searcher::IdaStar;
pub use two_sided::TwoSided;
