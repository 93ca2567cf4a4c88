//! Exact distances to a target, as a heuristic for any search of `search_core`.

use std::cell::RefCell;

use search_core::{Budget, Cost, Heuristic, Limits};

use super::backward_search::BackwardSearch;
use crate::model::error::Error;
use crate::model::graph::Graph;
use crate::model::ids::Vertex;
use crate::model::subgraph::Subgraph;

/// Exact distances to one target, found only as far as they are asked for.
///
/// As a [`Heuristic`] it serves searches from any source. It is perfect on this graph, and stays
/// consistent on one with edges removed or made heavier. All questions together cost at most one
/// run of Dijkstra's algorithm, which no search's limits count or stop.
///
/// # Examples
///
/// ```
/// use graphs::{Graph, ReverseDijkstra};
/// use search_core::{Problem, Searcher};
///
/// let graph = Graph::undirected(4, [(0, 1, 2), (1, 2, 2), (2, 3, 2)])?;
/// let to_three = ReverseDijkstra::new(&graph, 3)?;
/// assert_eq!(to_three.distance(2)?, Some(2));
///
/// let problem = Problem::new(&graph, 0).goal_states([3]).with_heuristic(&to_three);
/// assert_eq!(problem.astar().run()?.stats().expanded, 3);
/// # Ok::<(), graphs::Error>(())
/// ```
#[doc(alias("backward_dijkstra", "true_distance", "perfect_heuristic"))]
pub struct ReverseDijkstra<'g, W: Cost> {
    graph: &'g Graph<W>,
    /// The search and its unlimited budget. `Heuristic::evaluate` takes `&self`, but may resume it.
    search: RefCell<(BackwardSearch<'g, W>, Budget)>,
}

impl<'g, W: Cost> ReverseDijkstra<'g, W> {
    /// Prepares distances to `target`, without searching yet.
    ///
    /// # Errors
    ///
    /// [`Error::NoSuchVertex`].
    pub fn new(graph: &'g Graph<W>, target: Vertex) -> Result<Self, Error> {
        let target = graph.arrival(graph.check(target)?);
        let search = BackwardSearch::new(Subgraph::all_of(graph.split()), target, None);
        Ok(Self { graph, search: RefCell::new((search, Limits::new().start())) })
    }

    /// Returns the distance from `vertex` to the target, or `None` if no route leads there.
    ///
    /// # Errors
    ///
    /// [`Error::NoSuchVertex`], or a cost overflows.
    pub fn distance(&self, vertex: Vertex) -> Result<Option<W>, Error> {
        let (search, unlimited) = &mut *self.search.borrow_mut();
        let vertex = self.graph.check(vertex)?;
        match search.distance(vertex, unlimited)? {
            None if search.has_skipped_overflow() => Err(search_core::Error::Overflow.into()),
            distance => Ok(distance),
        }
    }
}

impl<W: Cost, Action> Heuristic<Vertex, Action> for ReverseDijkstra<'_, W> {
    type Cost = W;
    type Memo = ();

    fn evaluate(&self, &vertex: &Vertex) -> (W, ()) {
        let estimate = match self.distance(vertex) {
            Ok(Some(distance)) => distance,
            Ok(None) => W::INFINITE,
            // A heuristic cannot fail. With no estimate, a search that goes this way will meet the
            // overflow itself, and not take the vertex for a dead end.
            Err(_) => W::ZERO,
        };
        (estimate, ())
    }
}
