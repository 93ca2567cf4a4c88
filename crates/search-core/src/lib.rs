//! Optimal heuristic search over any state space.
//!
//! A first search needs no trait:
//!
//! ```
//! use search_core::{astar, from_pairs};
//!
//! // Each move is a pair: the next state, and its cost.
//! let space = from_pairs(|&n: &u32| [(n + 1, 1), (n * 2, 1)]);
//! let solution = astar(&space, 1, |_| 0, |&n| n == 37)?.found().unwrap();
//! assert_eq!(solution.states(), [1, 2, 4, 8, 9, 18, 36, 37]);
//! assert!(solution.is_optimal());
//! # Ok::<(), search_core::Error>(())
//! ```
//!
//! Everything else follows one pattern:
//!
//! 1. Describe the moves as a [`Space`]: by [`from_pairs`] for `(state, cost)`, [`from_states`] for bare
//!    states, [`from_fn`] for `(action, state, cost)`, or by implementing the trait.
//! 2. Add starts, a goal and perhaps a heuristic, to make a [`Problem`].
//! 3. Pick an algorithm, such as [`Problem::astar`], to get a [`Searcher`].
//! 4. Run it, perhaps within [`Limits`], and read the [`Outcome`].
//!
//! Results are deterministic: they depend on the order of the successors and on nothing else.
//!
//! | Module | Holds |
//! | --- | --- |
//! | [`pdb`] | pattern databases: strong heuristics, built from a simpler puzzle |
//! | [`check`] | tests that a heuristic is admissible, and that a space keeps its contracts |
//! | [`ida`] | the variants of IDA*, with checkpoints and work units for other machines |
//! | [`parts`] | queues and stores, to replace a search's defaults |

// Each folder uses only those before it in this order, which rustfmt would not keep:
// base, space, parts, problem, run, pruning, algorithms, pdb, check. `prelude` and
// `internal` only export.
mod algorithms;
mod base;
pub mod check;
pub mod internal;
pub mod parts;
pub mod pdb;
pub mod prelude;
mod problem;
mod pruning;
mod run;
mod space;

#[cfg(feature = "rayon")]
pub use algorithms::ParallelBestFirst;
pub use algorithms::ida::{self, IdaStar};
pub use algorithms::{
    AllShortest, Anytime, Beam, BestFirst, Bfhs, Bfs, Bidirectional, BidirectionalBestFirst,
    BreadthFirst, ByCost, DepthFirst, Dfs, DistanceTable, Reach, Reached, Settled, ShortestPaths,
    SimplePaths, Walks, Workspace, astar, bfs, dijkstra, idastar,
};
pub use base::{Cost, Cost as CustomCost, Error, Lex, StopReason, Time, prefetch};
pub use problem::{
    Blind, FnHeuristic, Goal, GoalSet, Heuristic, NoGoal, Prefetch, Probed, Problem,
};
pub use pruning::{AhoCorasick, MovePruning};
pub use run::{
    Budget, Cancel, Limits, Observer, Outcome, Progress, SearchResult, Searcher, Solution, Stats,
    Stopped,
};
pub use space::{
    Anchored, FnSpace, InPlace, Path, Ranked, Reversed, Reversible, Space, Successors, fn_mut,
    from_fn, from_pairs, from_states, from_visitor, try_from_fn,
};
