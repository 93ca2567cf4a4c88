//! The k shortest walks and simple paths of a graph, for about the price of one Dijkstra.
//!
//! ```
//! use graphs::Graph;
//!
//! let graph = Graph::directed(3, [(0, 1, 1), (1, 2, 1), (0, 2, 5), (1, 0, 1)])?;
//! let walks: Vec<_> = graph.walks(0, 2)?.take(3).collect::<Result<_, _>>()?;
//! assert_eq!(Vec::from_iter(walks.iter().map(|walk| walk.cost())), [2, 4, 5]);
//! assert!(walks[1].vertices().eq([0, 1, 0, 1, 2]));
//! assert_eq!(graph.kth_path(0, 2, 2)?.unwrap().cost(), 5);
//! # Ok::<(), graphs::Error>(())
//! ```
//!
//! [`read`] makes a graph from a DIMACS file, an edge list or a spreadsheet.

mod counting;
mod cycle;
mod error;
mod graph;
mod marriage;
pub mod read;
mod reverse;
mod routes;
mod spfa;
mod topological;

pub use counting::{count_avoiding, count_walks};
pub use cycle::OrCycle;
pub use error::Error;
pub use graph::{EdgeId, Graph, Vertex};
pub use marriage::stable_marriage;
pub use reverse::ReverseDijkstra;
pub use routes::{Route, Routes};
pub use spfa::{difference_constraints, spfa};
pub use topological::topological_order;
