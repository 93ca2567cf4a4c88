//! Shortest routes in explicit graphs: one route, the k shortest, alternatives that differ, and
//! contraction hierarchies for many queries on a road network.
//!
//! ```
//! use graphs::Graph;
//!
//! let graph = Graph::directed(3, [(0, 1, 1), (1, 2, 1), (0, 2, 5), (1, 0, 1)])?;
//! let shortest = graph.between(0, 2).shortest()?.unwrap();
//! assert!(shortest.vertices().eq([0, 1, 2]));
//!
//! let walks: Vec<_> = graph.walks(0, 2)?.take(3).collect::<Result<_, _>>()?;
//! assert!(walks.iter().map(|walk| walk.cost()).eq([2, 4, 5]));
//! # Ok::<(), graphs::Error>(())
//! ```
//!
//! | To find | Use |
//! | --- | --- |
//! | One shortest route | [`Graph::between`], then [`RouteQuery::shortest`] |
//! | Routes in order of cost, which may repeat vertices | [`Graph::walks`] |
//! | The same with no vertex repeated | [`Graph::paths`] |
//! | Routes up to a cost, around closed roads, or that differ | The methods of [`RouteQuery`] |
//! | Routes for many queries on one road network | [`Hierarchy`] |
//! | Distances from one source, nearest first | [`Graph::distances`] |
//! | The nearest of several sources or targets, for every vertex | [`Graph::distances_from`], [`Graph::distances_to`] |
//! | A table of costs from origins to destinations | [`Graph::matrix`] |
//! | Distances to one target, as a heuristic for [`search_core`] | [`ReverseDijkstra`] |
//! | Distances under negative weights | [`spfa`], [`difference_constraints`] |
//! | An order in which all edges lead forwards | [`topological_order`] |
//! | How many walks or strings there are | [`count_walks`], [`count_avoiding`] |
//! | A stable matching | [`stable_marriage`] |
//!
//! A query or a list takes limits through `within`, and reports reaching one as [`Error::Stopped`].
//!
//! The module `read` makes a graph from an edge list, a matrix, or a DIMACS, GraphML, Matrix Market or
//! TNTP file. It needs the feature `read`, which is on by default. The feature `rayon` spreads a matrix over all
//! threads.

// Each module uses only those before it: `model`, `hierarchy`, and then any of `classic`, `distances`,
// `routes` and `read`.

mod classic;
mod distances;
mod hierarchy;
mod model;
#[cfg(feature = "read")]
pub mod read;
mod routes;

pub use classic::counting::{count_avoiding, count_walks};
pub use classic::cycle::OrCycle;
pub use classic::marriage::stable_marriage;
pub use classic::spfa::{difference_constraints, spfa};
pub use classic::topological::topological_order;
pub use distances::matrix::CostMatrix;
pub use distances::nearest_first::{Distance, Distances};
pub use hierarchy::error::{PrepareError, StoredHierarchyError};
pub use hierarchy::handle::Hierarchy;
pub use model::avoided::Avoided;
pub use model::error::Error;
pub use model::graph::Graph;
pub use model::ids::{EdgeId, Vertex};
pub use model::numbered::Numbered;
pub use routes::alternatives::{Alternative, Alternatives, MAX_ALTERNATIVES};
pub use routes::iterator::Routes;
pub use routes::query::RouteQuery;
pub use routes::route::Route;
pub use routes::tree::reverse_dijkstra::ReverseDijkstra;
