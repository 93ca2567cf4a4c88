//! Best-first search: A*, weighted A* and Dijkstra's algorithm.
//!
//! - Dijkstra, "A Note on Two Problems in Connexion with Graphs", Numerische Mathematik, 1959.
//! - Hart, Nilsson and Raphael, "A Formal Basis for the Heuristic Determination of Minimum Cost
//!   Paths", IEEE Transactions on Systems Science and Cybernetics, 1968.
//! - Pohl, "Heuristic Search Viewed as Path Finding in a Graph", Artificial Intelligence, 1970.
//!
//! All three are one loop: take a node of least f from the queue, test it for a goal, and queue its
//! successors. A state that is reached more cheaply is *reopened*, even if it was expanded, though weighted
//! A* puts that off. So an
//! admissible heuristic gives a shortest path whether or not it is consistent.

mod blocks;
mod expansion;
mod main_loop;
#[cfg(feature = "rayon")]
mod parallel;
mod searcher;
mod weight;

pub use main_loop::Settled;
#[cfg(feature = "rayon")]
pub use parallel::ParallelBestFirst;
pub use searcher::{BestFirst, BestFirstHooks, Paused};
