//! A request for routes: its ends, what narrows it, and the choice of the method that answers it.

use std::fmt;

use search_core::internal::memory;
use search_core::{Cost, Limits};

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

/// The most bytes a vertex that a method allocates in its constructor, before a budget can stop it.
const BYTES_PER_VERTEX: usize = 24;
/// Up to this size, the system is not asked whether it has the memory.
const UNASKED_BYTES: usize = 1 << 20;

/// A request for routes between two vertices; see [`Graph::between`].
///
/// Narrow it, and then ask for the [`shortest`](Self::shortest) route, [`walks`](Self::walks),
/// [`paths`](Self::paths) or [`alternatives`](Self::alternatives). Nothing is checked or searched until then.
#[derive(Clone, Copy)]
#[must_use]
pub struct RouteQuery<'g, 'l, W> {
    pub(super) graph: Subgraph<'g, W>,
    pub(super) source: Vertex,
    pub(super) target: Vertex,
    pub(super) cutoff: Cutoff<W>,
    pub(super) hierarchy: Option<&'g Hierarchy>,
    merges_parallels: bool,
    /// Borrowed, so that the query is `Copy`, but not for as long as the routes borrow the graph.
    limits: Option<&'l Limits>,
}

/// Shows nothing of the graph, which may be vast.
impl<W> fmt::Debug for RouteQuery<'_, '_, W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("RouteQuery")
            .field("source", &self.source)
            .field("target", &self.target)
            .finish_non_exhaustive()
    }
}

impl<W: Cost> Graph<W> {
    /// Begins a request for routes from `source` to `target` that can be narrowed or given limits.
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
    pub fn between(&self, source: Vertex, target: Vertex) -> RouteQuery<'_, '_, W> {
        let graph = Subgraph::all_of(self);
        RouteQuery {
            graph,
            source,
            target,
            cutoff: Cutoff::NONE,
            hierarchy: None,
            merges_parallels: false,
            limits: None,
        }
    }

    /// Returns the walks from `source` to `target`, cheapest first, by a lazy form of Eppstein's
    /// method.
    ///
    /// A walk may repeat vertices, the target included, so where there is a cycle on the way they
    /// never end. Loops, parallel edges and cycles of zero weight are all allowed.
    ///
    /// The first k take O((V + E) log E + k log k) time in all, and usually less than one run of
    /// Dijkstra's algorithm, since only the part of the graph near them is looked at. Each takes
    /// constant memory, however long it is.
    ///
    /// # Errors
    ///
    /// [`Error::NoSuchVertex`].
    ///
    /// # Examples
    ///
    /// ```
    /// let ring = graphs::Graph::directed(2, [(0, 1, 2), (1, 0, 3)])?;
    /// let second = ring.walks(0, 1)?.nth(1).unwrap()?;
    /// assert_eq!(second.cost(), 7);
    /// assert!(second.vertices().eq([0, 1, 0, 1]));
    /// # Ok::<(), graphs::Error>(())
    /// ```
    #[doc(alias("eppstein", "k_shortest_walks"))]
    pub fn walks(&self, source: Vertex, target: Vertex) -> Result<Routes<'_, W>, Error> {
        self.between(source, target).walks()
    }

    /// Returns the simple paths from `source` to `target`, cheapest first, by Yen's method with
    /// each deviation postponed until its lower bound comes up.
    ///
    /// A simple path repeats no vertex. Each may take a search for every vertex of the one before,
    /// as in [`paths_by_yen`](RouteQuery::paths_by_yen), but usually takes a few of a few steps. Every
    /// path found is kept, so memory grows with their total length.
    ///
    /// # Errors
    ///
    /// [`Error::NoSuchVertex`].
    ///
    /// # Examples
    ///
    /// ```
    /// let triangle = graphs::Graph::undirected(3, [(0, 1, 1), (1, 2, 1), (0, 2, 5)])?;
    /// let costs = triangle.paths(0, 2)?.map(|path| path.unwrap().cost());
    /// assert!(costs.eq([2, 5]));
    /// # Ok::<(), graphs::Error>(())
    /// ```
    #[doc(alias("k_shortest_simple_paths", "loopless", "PNC"))]
    pub fn paths(&self, source: Vertex, target: Vertex) -> Result<Routes<'_, W>, Error> {
        self.between(source, target).paths()
    }
}

impl<'g, W: Cost> RouteQuery<'g, '_, W> {
    /// Leaves out the routes that use anything `avoided`, in place of what an earlier call gave. If
    /// an end is avoided, there is no route. The graph is not copied.
    pub fn avoiding(mut self, avoided: &'g Avoided) -> Self {
        // An empty set counts as none, so that a hierarchy can still be climbed.
        self.graph.avoided = if avoided.is_empty() { None } else { Some(avoided) };
        self
    }

    /// Keeps only the lightest of parallel edges that is not avoided, so that no list of vertices comes twice.
    /// The first such query on a graph takes a pass over its edges.
    ///
    /// # Examples
    ///
    /// ```
    /// let graph = graphs::Graph::directed(2, [(0, 1, 5), (0, 1, 3)])?;
    /// assert_eq!(graph.between(0, 1).paths()?.count(), 2);
    /// assert_eq!(graph.between(0, 1).merge_parallel().paths()?.count(), 1);
    /// # Ok::<(), graphs::Error>(())
    /// ```
    #[doc(alias("simplify", "multigraph"))]
    pub fn merge_parallel(self) -> Self {
        Self { merges_parallels: true, ..self }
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

    /// Searches under `limits`. Reaching one gives [`Error::Stopped`], as in [`Routes::within`].
    ///
    /// # Examples
    ///
    /// ```
    /// let road = graphs::Graph::undirected(100, (1..100).map(|town| (town - 1, town, 7)))?;
    /// let route = road.between(0, 99).within(&search_core::Limits::new().nodes(5)).shortest();
    /// assert!(matches!(route, Err(graphs::Error::Stopped(_))));
    /// # Ok::<(), graphs::Error>(())
    /// ```
    pub fn within<'l>(self, limits: &'l Limits) -> RouteQuery<'g, 'l, W> {
        let Self { graph, source, target, cutoff, hierarchy, merges_parallels, .. } = self;
        RouteQuery {
            graph,
            source,
            target,
            cutoff,
            hierarchy,
            merges_parallels,
            limits: Some(limits),
        }
    }

    /// Returns a shortest route, which repeats no vertex, or `None` if there is none.
    ///
    /// # Errors
    ///
    /// As for [`walks`](Self::walks), [`Error::Stopped`], or the route's cost overflows.
    #[doc(alias("shortest_path", "dijkstra", "calc_path"))]
    pub fn shortest(self) -> Result<Option<Route<'g, W>>, Error> {
        self.max_routes(1).paths()?.next().transpose()
    }

    /// Lists the walks, as [`Graph::walks`] does. With a cycle of zero cost, there are infinitely
    /// many even under [`max_cost`](Self::max_cost).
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

    /// Lists the first `k` walks by the textbook method: A* that expands no vertex more than `k` times. It
    /// takes up to `k` times the time and memory of Dijkstra's algorithm, and uses no hierarchy.
    ///
    /// # Errors
    ///
    /// As for [`walks`](Self::walks).
    pub fn walks_by_astar(self, k: usize) -> Result<Routes<'g, W>, Error> {
        self.list(RouteKind::Walk, |query| {
            query.check_memory()?;
            Ok(AStarWalks::new(query.graph, query.source, query.target, k))
        })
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

    /// Lists the simple paths by plain Yen: one run of Dijkstra's algorithm for each vertex of each path,
    /// or O(V (V + E) log E) time a path. It uses no hierarchy.
    ///
    /// # Errors
    ///
    /// As for [`walks`](Self::walks).
    #[doc(alias = "yen")]
    pub fn paths_by_yen(self) -> Result<Routes<'g, W>, Error> {
        self.list(RouteKind::SimplePath, |query| {
            query.check_memory()?;
            Ok(Yen::new(query.graph, query.source, query.target))
        })
    }

    /// Returns whether the query wants one route, and is best answered from both ends. A climb of the hierarchy
    /// cannot avoid anything, so with both of those a tree that the hierarchy guides is the fastest.
    fn needs_no_tree(self) -> bool {
        let is_guided = W::WHOLE && self.hierarchy.is_some() && self.graph.avoided.is_some();
        self.cutoff.max_routes == 1 && !is_guided
    }

    fn list_shortest(self) -> Result<Routes<'g, W>, Error> {
        self.list(RouteKind::SimplePath, |Self { graph, source, target, hierarchy, .. }| {
            Ok(Shortest::new(graph, source, target, hierarchy.filter(|_| graph.avoided.is_none())))
        })
    }

    /// Makes the shortest-path tree, from the hierarchy if the query has one.
    pub(super) fn tree(self) -> Result<ShortestPathTree<'g, W>, search_core::Error> {
        self.check_memory()?;
        let Self { graph, source, target, .. } = self;
        let mut tree = match (self.hierarchy, graph.avoided) {
            (Some(hierarchy), None) => ShortestPathTree::prepared(graph, target, hierarchy)?,
            // Rounding would make the guide inconsistent, and a tree cannot take a distance back.
            (Some(hierarchy), Some(_)) if W::WHOLE => {
                ShortestPathTree::guided(graph, source, target, hierarchy)?
            }
            _ => ShortestPathTree::searched(graph, target),
        };
        tree.ignore_beyond(self.cutoff.max_cost);
        Ok(tree)
    }

    /// Checks the request, and only then sets up the search, which assumes that it is valid.
    fn list<S: RouteSearch<'g, W> + 'g>(
        self,
        kind: RouteKind,
        new_search: impl FnOnce(Self) -> Result<S, search_core::Error>,
    ) -> Result<Routes<'g, W>, Error> {
        let query = self.checked(kind)?;
        let unlimited = Limits::new();
        let limits = query.limits.unwrap_or(&unlimited);
        let search = if query.avoids_an_end() {
            SharedSearch::new(query.graph.whole, query.source, Listed(Vec::new()))
        } else {
            SharedSearch::new(query.graph.whole, query.source, new_search(query)?)
        };
        Ok(Routes::new(search, query.overflow_check(kind), query.cutoff, limits))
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
        if self.merges_parallels {
            self.graph = self.graph.merging_parallels();
        }
        Ok(self)
    }

    fn check_memory(self) -> Result<(), search_core::Error> {
        let states = self.graph.vertex_count();
        let bytes = states.saturating_mul(BYTES_PER_VERTEX);
        // After a first query, the arrays are there already.
        let is_first = self.graph.whole.pool.is_empty();
        if is_first && bytes > UNASKED_BYTES && !memory::is_available(bytes) {
            return Err(search_core::Error::TooManyStates { states });
        }
        Ok(())
    }
}
