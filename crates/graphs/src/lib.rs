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
//!
//! | To find | Use |
//! | --- | --- |
//! | Routes in order of cost, which may repeat vertices | [`Graph::walks`] |
//! | The same with no vertex repeated | [`Graph::paths`] |
//! | One shortest path | [`RouteQuery::shortest`], or any search of [`search_core`], with [`ReverseDijkstra`] for many sources |
//! | Routes within a cost, round closed roads, or that differ | [`Graph::between`] |
//! | Routes for many queries on one road network | [`Hierarchy`] |
//! | Distances from one source, nearest first | [`Graph::distances`] |
//! | Distances under negative weights | [`spfa`], [`difference_constraints`] |
//! | An order in which all edges lead forwards | [`topological_order`] |
//! | How many walks or strings there are | [`count_walks`], [`count_avoiding`] |
//! | A stable matching | [`stable_marriage`] |

// Each module uses only those before it: `model`, `hierarchy`, and then any of `classic`, `distances`,
// `routes` and `read`.

mod classic;
mod distances;
mod hierarchy;
mod model;
pub mod read;
mod routes;

pub use classic::counting::{count_avoiding, count_walks};
pub use classic::cycle::OrCycle;
pub use classic::marriage::stable_marriage;
pub use classic::spfa::{difference_constraints, spfa};
pub use classic::topological::topological_order;
pub use distances::{Distance, Distances};
pub use hierarchy::error::{PrepareError, StoredHierarchyError};
pub use hierarchy::handle::Hierarchy;
pub use model::avoided::Avoided;
pub use model::error::Error;
pub use model::graph::Graph;
pub use model::ids::{EdgeId, Vertex};
pub use model::numbered::Numbered;
pub use routes::alternatives::{Alternative, Alternatives};
pub use routes::iterator::Routes;
pub use routes::query::RouteQuery;
pub use routes::route::Route;
pub use routes::tree::reverse_dijkstra::ReverseDijkstra;
