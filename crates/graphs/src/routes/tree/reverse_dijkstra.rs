//! The shortest-path tree as a heuristic for anybody's search.

use std::cell::RefCell;

use search_core::{Budget, Cost, Heuristic, Limits};

use super::shortest_path_tree::ShortestPathTree;
use crate::hierarchy::handle::Hierarchy;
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
    /// A heuristic is asked through a shared reference, yet a question may make the tree grow.
    growing: RefCell<GrowingTree<'g, W>>,
}

struct GrowingTree<'g, W: Cost> {
    tree: ShortestPathTree<'g, W>,
    unlimited: Budget,
}

impl<'g, W: Cost> ReverseDijkstra<'g, W> {
    /// Prepares distances to `target`, without searching yet.
    ///
    /// # Errors
    ///
    /// [`Error::NoSuchVertex`].
    pub fn new(graph: &'g Graph<W>, target: Vertex) -> Result<Self, Error> {
        let target = graph.arrival(graph.check(target)?);
        Ok(Self::of(graph, ShortestPathTree::searched(Subgraph::all_of(graph.split()), target)))
    }

    /// Gives the same distances from the graph's `hierarchy`. Each then takes microseconds, however far
    /// from the target it is.
    ///
    /// # Errors
    ///
    /// [`Error::NoSuchVertex`] or [`Error::ForeignHierarchy`].
    pub fn with_hierarchy(
        graph: &'g Graph<W>,
        target: Vertex,
        hierarchy: &'g Hierarchy,
    ) -> Result<Self, Error> {
        if !hierarchy.is_for(graph) {
            return Err(Error::ForeignHierarchy);
        }
        let target = graph.arrival(graph.check(target)?);
        let tree = ShortestPathTree::prepared(Subgraph::all_of(graph.split()), target, hierarchy)?;
        Ok(Self::of(graph, tree))
    }

    fn of(graph: &'g Graph<W>, tree: ShortestPathTree<'g, W>) -> Self {
        let unlimited = Limits::new().start();
        Self { graph, growing: RefCell::new(GrowingTree { tree, unlimited }) }
    }

    /// Returns the distance from `vertex` to the target, or `None` if no route leads there.
    ///
    /// # Errors
    ///
    /// [`Error::NoSuchVertex`], or a cost overflows.
    pub fn distance(&self, vertex: Vertex) -> Result<Option<W>, Error> {
        let GrowingTree { tree, unlimited } = &mut *self.growing.borrow_mut();
        let vertex = self.graph.check(vertex)?;
        match tree.distance(vertex, unlimited)? {
            None if tree.has_skipped_overflow() => Err(search_core::Error::Overflow.into()),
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
