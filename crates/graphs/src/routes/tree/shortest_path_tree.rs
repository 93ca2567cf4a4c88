//! The shortest paths to one target, found only as far as each question needs. Their costs are a
//! perfect heuristic, and their tree completes any route. The methods of listing routes work alike
//! whether the distances come from a search or a hierarchy.
//!
//! | To ask about a vertex | Gives | Work |
//! | --- | --- | --- |
//! | `known_distance` | its distance, if it is in the tree | none |
//! | `lower_bound` | the same, and otherwise something less | none |
//! | `estimate` | a consistent heuristic | a look-up in the hierarchy, if there is one |
//! | `distance` | its distance | whatever that takes |

use search_core::{Budget, Cost, Error, Stats};

use super::backward_search::BackwardSearch;
use super::tight_arcs::TightArcs;
use crate::hierarchy::distances::LazyDistances;
use crate::hierarchy::handle::Hierarchy;
use crate::model::ids::{ArcId, IdTable, Vertex};
use crate::model::subgraph::Subgraph;

// There is one for each query, and the larger is the more common.
#[allow(clippy::large_enum_variant)]
enum DistanceSource<'g, W: Cost> {
    Searched(BackwardSearch<'g, W>),
    Prepared(LazyDistances<'g, W>),
}

/// The shortest-path tree towards one target. A vertex is *in* it once its distance is known.
pub(crate) struct ShortestPathTree<'g, W: Cost> {
    graph: Subgraph<'g, W>,
    target: Vertex,
    distances: DistanceSource<'g, W>,
    /// The tree arcs found so far. They are cached since finding one reads the vertex's whole row,
    /// and routes share most of their vertices.
    tree_arcs: IdTable,
}

impl<'g, W: Cost> ShortestPathTree<'g, W> {
    /// Makes the tree that Dijkstra's algorithm grows.
    pub(crate) fn searched(graph: Subgraph<'g, W>, target: Vertex) -> Self {
        Self::new(graph, target, DistanceSource::Searched(BackwardSearch::new(graph, target, None)))
    }

    /// Makes the tree of a graph in which nothing is avoided, from its hierarchy.
    pub(crate) fn prepared(
        graph: Subgraph<'g, W>,
        target: Vertex,
        hierarchy: &'g Hierarchy,
    ) -> Result<Self, Error> {
        debug_assert!(graph.avoided.is_none(), "a hierarchy knows only the whole graph");
        let to_target = LazyDistances::to_target(hierarchy, target)?;
        Ok(Self::new(graph, target, DistanceSource::Prepared(to_target)))
    }

    /// Makes a tree that grows towards `source`, guided by the whole graph's hierarchy. A vertex that
    /// cannot be reached from there counts as a dead end.
    pub(crate) fn guided(
        graph: Subgraph<'g, W>,
        source: Vertex,
        target: Vertex,
        hierarchy: &'g Hierarchy,
    ) -> Result<Self, Error> {
        let from_source = LazyDistances::from_source(hierarchy, source)?;
        let search = BackwardSearch::new(graph, target, Some(from_source));
        Ok(Self::new(graph, target, DistanceSource::Searched(search)))
    }

    fn new(graph: Subgraph<'g, W>, target: Vertex, distances: DistanceSource<'g, W>) -> Self {
        Self { graph, target, distances, tree_arcs: graph.id_table() }
    }

    #[inline(always)]
    pub(crate) fn graph(&self) -> Subgraph<'g, W> {
        self.graph
    }

    pub(crate) fn target(&self) -> Vertex {
        self.target
    }

    /// Lets a vertex count as a dead end if every route through it costs more than `max_cost`. So the tree
    /// need not grow over the whole graph to learn that one is.
    pub(crate) fn ignore_beyond(&mut self, max_cost: W) {
        if let DistanceSource::Searched(search) = &mut self.distances {
            search.horizon = max_cost;
        }
    }

    /// Returns the distance of a vertex that is in the tree already.
    #[inline(always)]
    pub(crate) fn known_distance(&self, vertex: Vertex) -> Option<W> {
        match &self.distances {
            DistanceSource::Searched(search) => search.known_distance(vertex),
            DistanceSource::Prepared(prepared) => {
                prepared.known(vertex).filter(|&distance| distance < W::INFINITE)
            }
        }
    }

    /// Returns the distance as far as it is known: exact in the tree, infinite for a known dead end, and
    /// otherwise never too much.
    #[inline(always)]
    pub(crate) fn lower_bound(&self, vertex: Vertex) -> W {
        match &self.distances {
            DistanceSource::Searched(search) => search.lower_bound(vertex),
            DistanceSource::Prepared(prepared) => prepared.known(vertex).unwrap_or(W::ZERO),
        }
    }

    /// Returns the best [`lower_bound`](Self::lower_bound) that takes no search. As long as the tree does
    /// not grow, that is a consistent heuristic.
    #[inline(always)]
    pub(crate) fn estimate(&mut self, vertex: Vertex) -> W {
        match &mut self.distances {
            DistanceSource::Searched(search) => search.lower_bound(vertex),
            DistanceSource::Prepared(prepared) => prepared.distance(vertex).unwrap_or(W::INFINITE),
        }
    }

    /// Returns the distance from `vertex` to the target, growing the tree if need be, or `None` if
    /// no route leads there. After [`Error::Stopped`], asking again resumes the growth.
    #[inline(always)]
    pub(crate) fn distance(
        &mut self,
        vertex: Vertex,
        budget: &mut Budget,
    ) -> Result<Option<W>, Error> {
        match &mut self.distances {
            DistanceSource::Searched(search) => search.distance(vertex, budget),
            DistanceSource::Prepared(prepared) => Ok(prepared.distance(vertex)),
        }
    }

    /// Returns whether the tree was searched to its end, so that any vertex outside it is a dead end.
    pub(crate) fn is_complete(&self) -> bool {
        matches!(&self.distances, DistanceSource::Searched(search) if search.is_complete())
    }

    /// Returns whether some vertex may be missing only because its distance overflows.
    pub(crate) fn has_skipped_overflow(&self) -> bool {
        match &self.distances {
            DistanceSource::Searched(search) => search.has_skipped_overflow(),
            DistanceSource::Prepared(prepared) => prepared.has_skipped_overflow,
        }
    }

    /// Returns the next vertex on the way from one in the tree, or `None` at the target.
    #[inline(always)]
    pub(crate) fn parent(&mut self, vertex: Vertex) -> Option<Vertex> {
        debug_assert!(self.known_distance(vertex).is_some(), "{vertex} is not in the tree");
        match &self.distances {
            DistanceSource::Searched(search) => search.parent(vertex),
            DistanceSource::Prepared(_) => self.tree_arc(vertex).map(|arc| self.graph.arc(arc).to),
        }
    }

    /// Returns the arc to the [`parent`](Self::parent).
    #[inline]
    pub(crate) fn tree_arc(&mut self, vertex: Vertex) -> Option<ArcId> {
        if self.tree_arcs.get(vertex).is_none() {
            self.find_tree_arc(vertex);
        }
        self.tree_arcs.get(vertex)
    }

    fn find_tree_arc(&mut self, vertex: Vertex) {
        let Self { graph, target, ref mut tree_arcs, .. } = *self;
        match &mut self.distances {
            DistanceSource::Searched(search) => {
                let arc = search.parent(vertex).and_then(|to| graph.lightest_arc(vertex, to));
                tree_arcs.set(vertex, arc);
            }
            DistanceSource::Prepared(distances) => {
                TightArcs { graph, target, distances, tree_arcs }.choose(vertex);
            }
        }
    }

    /// Returns the work of finding distances. Look-ups in a hierarchy do not count as expansions.
    pub(crate) fn stats(&self) -> Stats {
        match &self.distances {
            DistanceSource::Searched(search) => search.stats(),
            DistanceSource::Prepared(prepared) => {
                let mut stats = Stats::default();
                stats.peak_memory = prepared.bytes();
                stats
            }
        }
    }

    /// Returns the bytes of the distances, as they were when their search last paused.
    pub(crate) fn search_bytes(&self) -> usize {
        self.stats().peak_memory
    }

    /// Returns the bytes of the distances and of the tree arcs.
    pub(crate) fn bytes(&self) -> usize {
        let distance_bytes = match &self.distances {
            DistanceSource::Searched(search) => search.bytes(),
            DistanceSource::Prepared(prepared) => prepared.bytes(),
        };
        distance_bytes + self.tree_arcs.bytes()
    }
}
