//! A request for routes: its ends, what narrows it, and the choice of the method that answers it.

use std::fmt;

use search_core::Cost;
use search_core::internal::memory;

use super::cutoff::Cutoff;
use super::iterator::Routes;
use super::overflow_check::{OverflowCheck, RouteKind};
use super::paths::postponed::Postponed;
use super::paths::yen::Yen;
use super::route::{Route, SharedSearch};
use super::search::{Listed, RouteSearch};
use super::shortest::Shortest;
use super::tree::shortest_path_tree::ShortestPathTree;
use super::walks::astar::AStarWalks;
use super::walks::eppstein::Eppstein;
use crate::hierarchy::handle::Hierarchy;
use crate::model::avoided::Avoided;
use crate::model::error::Error;
use crate::model::graph::Graph;
use crate::model::ids::Vertex;
use crate::model::subgraph::Subgraph;

/// The most that a method allocates for each vertex as it is made, before a budget can stop it.
const BYTES_PER_VERTEX: usize = 24;
/// A small query is not worth a system call.
const UNASKED_BYTES: usize = 1 << 20;

/// A request for routes between two vertices; see [`Graph::between`].
///
/// Narrow it, and then ask for the [`shortest`](Self::shortest) route, [`walks`](Self::walks),
/// [`paths`](Self::paths) or [`alternatives`](Self::alternatives). Nothing is checked or searched until then.
#[derive(Clone, Copy)]
#[must_use]
pub struct RouteQuery<'g, W> {
    pub(super) graph: Subgraph<'g, W>,
    pub(super) source: Vertex,
    pub(super) target: Vertex,
    pub(super) cutoff: Cutoff<W>,
    pub(super) hierarchy: Option<&'g Hierarchy>,
}

/// Shows nothing of the graph, which may be vast.
impl<W> fmt::Debug for RouteQuery<'_, W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("RouteQuery")
            .field("source", &self.source)
            .field("target", &self.target)
            .finish_non_exhaustive()
    }
}

impl<W: Cost> Graph<W> {
    /// Begins a request for routes from `source` to `target` that has more to say than its ends.
    ///
    /// # Examples
    ///
    /// ```
    /// use graphs::{Avoided, Graph};
    ///
    /// let square = Graph::undirected(4, [(0, 1, 1), (1, 3, 1), (0, 2, 2), (2, 3, 2)])?;
    /// let closed = Avoided::new(&square, [1], [])?;
    /// let detour = square.between(0, 3).avoiding(&closed).shortest()?.unwrap();
    /// assert!(detour.vertices().eq([0, 2, 3]));
    /// # Ok::<(), graphs::Error>(())
    /// ```
    #[doc(alias("query", "route"))]
    pub fn between(&self, source: Vertex, target: Vertex) -> RouteQuery<'_, W> {
        let graph = Subgraph::all_of(self);
        RouteQuery { graph, source, target, cutoff: Cutoff::NONE, hierarchy: None }
    }
}

impl<'g, W: Cost> RouteQuery<'g, W> {
    /// Leaves out the routes that use anything `avoided`, in place of what an earlier call gave. If
    /// an end is avoided, there is no route. The graph is not copied.
    pub fn avoiding(mut self, avoided: &'g Avoided) -> Self {
        // An empty set counts as none, so that a hierarchy can still be climbed.
        self.graph.avoided = if avoided.is_empty() { None } else { Some(avoided) };
        self
    }

    /// Ends the list after the last route that costs at most this. That is a complete answer, where
    /// [`Limits::cost`](search_core::Limits::cost) gives a stop; and nothing further away is searched.
    pub fn max_cost(mut self, cost: W) -> Self {
        self.cutoff.max_cost = cost;
        self
    }

    /// Ends the list after the last route that costs at most `stretch` times the shortest. A stretch of 1
    /// lists all shortest routes.
    ///
    /// With whole weights it is exact for the decimal as written, so 1.15 times 100 includes 115. With
    /// floats, a route that ties [up to rounding](search_core::Cost) is included.
    ///
    /// # Examples
    ///
    /// ```
    /// let square = graphs::Graph::undirected(4, [(0, 1, 1), (1, 3, 2), (0, 2, 2), (2, 3, 1), (0, 3, 4)])?;
    /// assert_eq!(square.between(0, 3).max_stretch(1.0).paths()?.count(), 2);
    /// assert_eq!(square.between(0, 3).max_stretch(1.5).paths()?.count(), 3);
    /// # Ok::<(), graphs::Error>(())
    /// ```
    #[doc(alias("all_shortest_paths", "ties"))]
    pub fn max_stretch(mut self, stretch: f64) -> Self {
        self.cutoff.max_stretch = Some(stretch);
        self
    }

    /// Ends the list after `k` routes. Unlike [`take`](Iterator::take), it tells the search in advance,
    /// and a single route is found by a faster method. That may choose another of several that tie.
    pub fn max_routes(mut self, k: usize) -> Self {
        self.cutoff.max_routes = k;
        self
    }

    /// Searches with the help of the graph's hierarchy, or given `None` without one. The costs are the same
    /// either way, though ties may come in another order.
    pub fn with_hierarchy(mut self, hierarchy: impl Into<Option<&'g Hierarchy>>) -> Self {
        self.hierarchy = hierarchy.into();
        self
    }

    /// Returns a shortest route, which repeats no vertex, or `None` if there is none. To set limits, call
    /// [`Routes::next_with`] on `max_routes(1).paths()`, which is the same search.
    ///
    /// # Errors
    ///
    /// As for [`walks`](Self::walks), or the route's cost overflows.
    #[doc(alias("shortest_path", "dijkstra", "calc_path"))]
    pub fn shortest(self) -> Result<Option<Route<'g, W>>, Error> {
        self.max_routes(1).paths()?.next().transpose()
    }

    /// Lists the walks, as [`Graph::walks`] does. Round a cycle of zero cost, there are endlessly many within
    /// any greatest cost.
    ///
    /// # Errors
    ///
    /// [`Error::NoSuchVertex`], [`Error::BadStretch`], [`Error::ForeignHierarchy`],
    /// [`Error::ForeignAvoided`], or a greatest cost that is
    /// not a number. [`Error::Search`] also if memory is too short to begin, or the type of cost lacks what
    /// the method needs: exact differences for this one, and multiplication for a stretch above 1.
    pub fn walks(self) -> Result<Routes<'g, W>, Error> {
        if !W::EXACT_MINUS {
            let method = "Eppstein's method";
            let need = "exact differences of costs (`walks_by_astar` does not)";
            return Err(search_core::Error::UnsuitableCost { method, need }.into());
        }
        // No weight is negative, so a shortest path is a shortest walk too.
        if self.needs_no_tree() {
            return self.list_shortest();
        }
        self.list(RouteKind::Walk, |query| Ok(Eppstein::new(query.tree()?, query.source)))
    }

    /// Lists the first `k` walks by the textbook method, as [`Graph::walks_by_astar`] does.
    ///
    /// # Errors
    ///
    /// As for [`walks`](Self::walks).
    pub fn walks_by_astar(self, k: usize) -> Result<Routes<'g, W>, Error> {
        self.list(RouteKind::Walk, |query| Ok(AStarWalks::new(query.tree()?, query.source, k)))
    }

    /// Lists the simple paths, as [`Graph::paths`] does.
    ///
    /// # Errors
    ///
    /// As for [`walks`](Self::walks).
    pub fn paths(self) -> Result<Routes<'g, W>, Error> {
        if self.needs_no_tree() {
            return self.list_shortest();
        }
        self.list(RouteKind::SimplePath, |query| Ok(Postponed::new(query.tree()?, query.source)))
    }

    /// Lists the simple paths by the textbook method, as [`Graph::paths_by_yen`] does. It has no use for a
    /// hierarchy.
    ///
    /// # Errors
    ///
    /// As for [`walks`](Self::walks).
    pub fn paths_by_yen(self) -> Result<Routes<'g, W>, Error> {
        self.list(RouteKind::SimplePath, |query| {
            query.check_memory()?;
            Ok(Yen::new(query.graph, query.source, query.target))
        })
    }

    /// Returns whether the query wants one route, and is best answered from both ends. A climb of the hierarchy
    /// cannot avoid anything, so with both of those a tree that the hierarchy guides is the fastest.
    fn needs_no_tree(self) -> bool {
        self.cutoff.max_routes == 1 && (self.hierarchy.is_none() || self.graph.avoided.is_none())
    }

    fn list_shortest(self) -> Result<Routes<'g, W>, Error> {
        self.list(RouteKind::SimplePath, |Self { graph, source, target, hierarchy, .. }| {
            Ok(Shortest::new(graph, source, target, hierarchy))
        })
    }

    /// Makes the tree from the best source of distances at hand.
    pub(super) fn tree(self) -> Result<ShortestPathTree<'g, W>, search_core::Error> {
        self.check_memory()?;
        let Self { graph, source, target, .. } = self;
        let mut tree = match (self.hierarchy, graph.avoided) {
            (None, _) => ShortestPathTree::searched(graph, target),
            (Some(hierarchy), None) => ShortestPathTree::prepared(graph, target, hierarchy)?,
            (Some(hierarchy), Some(_)) => {
                ShortestPathTree::guided(graph, source, target, hierarchy)?
            }
        };
        tree.ignore_beyond(self.cutoff.max_cost);
        Ok(tree)
    }

    /// Checks the request, and only then sets up the search, which may take it for granted.
    fn list<S: RouteSearch<'g, W> + 'g>(
        self,
        kind: RouteKind,
        new_search: impl FnOnce(Self) -> Result<S, search_core::Error>,
    ) -> Result<Routes<'g, W>, Error> {
        let query = self.checked(kind)?;
        let search = if query.avoids_an_end() {
            SharedSearch::new(query.graph.whole, query.source, Listed(Vec::new()))
        } else {
            SharedSearch::new(query.graph.whole, query.source, new_search(query)?)
        };
        Ok(Routes::new(search, query.overflow_check(kind), query.cutoff))
    }

    pub(super) fn overflow_check(self, kind: RouteKind) -> OverflowCheck<'g, W> {
        OverflowCheck { graph: self.graph, source: self.source, target: self.target, kind }
    }

    pub(super) fn avoids_an_end(self) -> bool {
        self.graph.avoids(self.source) || self.graph.avoids(self.target)
    }

    /// Checks the request, and returns it in terms of the graph in which zones are split.
    pub(super) fn checked(mut self, kind: RouteKind) -> Result<Self, Error> {
        self.graph.whole.check(self.source)?;
        self.graph.whole.check(self.target)?;
        if self.hierarchy.is_some_and(|hierarchy| !hierarchy.is_for(self.graph.whole)) {
            return Err(Error::ForeignHierarchy);
        }
        if self.graph.avoided.is_some_and(|avoided| !avoided.suits(self.graph.whole)) {
            return Err(Error::ForeignAvoided);
        }
        self.cutoff.check()?;
        // A path from a zone to its arrival would repeat that zone.
        if self.source != self.target || matches!(kind, RouteKind::Walk) {
            self.target = self.graph.whole.arrival(self.target);
        }
        self.graph.whole = self.graph.whole.split();
        Ok(self)
    }

    fn check_memory(self) -> Result<(), search_core::Error> {
        let states = self.graph.vertex_count();
        let bytes = states.saturating_mul(BYTES_PER_VERTEX);
        if bytes > UNASKED_BYTES && !memory::is_available(bytes) {
            return Err(search_core::Error::TooManyStates { states });
        }
        Ok(())
    }
}
