//! The searches. Each adds its method to [`Problem`](crate::Problem), and implements
//! [`Searcher`](crate::Searcher).

mod all_shortest;
mod anytime;
mod beam;
mod best_first;
mod bfhs;
mod bfs;
mod bidirectional_best_first;
mod bidirectional_bfs;
mod confirmation;
mod dfs;
mod distance_table;
pub mod ida;
mod k_best;
mod layers;
mod reach;
mod search_tree;
mod shortcuts;
mod workspace;

pub use all_shortest::{AllShortest, ShortestPaths};
pub use anytime::Anytime;
pub use beam::Beam;
#[cfg(feature = "rayon")]
pub use best_first::ParallelBestFirst;
pub use best_first::{BestFirst, BestFirstHooks, Paused, Settled};
pub use bfhs::Bfhs;
pub use bfs::{Bfs, PausedBfs};
pub use bidirectional_best_first::{BidirectionalBestFirst, IndexHooks};
pub use bidirectional_bfs::{Bidirectional, PausedBidirectional};
pub use dfs::Dfs;
pub use distance_table::{DistanceTable, build_by_dijkstra};
pub use k_best::{SimplePaths, Walks};
pub use reach::{BreadthFirst, ByCost, DepthFirst, Reach, Reached};
pub use shortcuts::{astar, bfs, dijkstra, idastar};
pub use workspace::Workspace;
