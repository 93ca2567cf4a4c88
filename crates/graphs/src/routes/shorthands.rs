//! The methods of a graph that start a search for routes.

use search_core::Cost;
use search_core::parts::memory;

use super::census::{Census, RouteKind};
use super::iterator::Routes;
use super::paths::postponed::Postponed;
use super::paths::yen::Yen;
use super::route::{Query, Route};
use super::search::RouteSearch;
use super::tree::shortest_path_tree::ShortestPathTree;
use super::walks::astar::AStarWalks;
use super::walks::eppstein::Eppstein;
use crate::model::error::Error;
use crate::model::graph::Graph;
use crate::model::ids::Vertex;

/// The most that a method allocates for each vertex as it is made, before a budget can stop it.
const BYTES_PER_VERTEX: usize = 16;
/// A small query is not worth a system call.
const UNASKED_BYTES: usize = 1 << 20;

impl<W: Cost> Graph<W> {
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
        if !W::EXACT_MINUS {
            let need = "exact differences of costs (`walks_by_astar` does not)";
            return Err(
                search_core::Error::UnsuitableCost { method: "Eppstein's method", need }.into()
            );
        }
        self.routes(source, target, RouteKind::Walk, || {
            Eppstein::new(ShortestPathTree::new(self, target), source)
        })
    }

    /// Returns the first `k` walks by the textbook method: A* that expands no vertex more than `k`
    /// times.
    ///
    /// The costs are those of [`walks`](Self::walks), though ties may come in another order. It
    /// takes up to `k` times the time and memory of Dijkstra's algorithm.
    ///
    /// # Errors
    ///
    /// [`Error::NoSuchVertex`].
    ///
    /// # Examples
    ///
    /// ```
    /// let ring = graphs::Graph::directed(2, [(0, 1, 2), (1, 0, 3)])?;
    /// let costs = ring.walks_by_astar(0, 1, 3)?.map(|walk| walk.unwrap().cost());
    /// assert!(costs.eq([2, 7, 12]));
    /// # Ok::<(), graphs::Error>(())
    /// ```
    pub fn walks_by_astar(
        &self,
        source: Vertex,
        target: Vertex,
        k: usize,
    ) -> Result<Routes<'_, W>, Error> {
        self.routes(source, target, RouteKind::Walk, || {
            AStarWalks::new(ShortestPathTree::new(self, target), source, k)
        })
    }

    /// Returns the simple paths from `source` to `target`, cheapest first, by Yen's method with
    /// each deviation postponed until its lower bound comes up.
    ///
    /// A simple path repeats no vertex. Each may take a search for every vertex of the one before,
    /// as in [`paths_by_yen`](Self::paths_by_yen), but usually takes a few of a few steps. Every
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
        self.routes(source, target, RouteKind::SimplePath, || {
            Postponed::new(ShortestPathTree::new(self, target), source)
        })
    }

    /// Returns the simple paths by plain Yen: one run of Dijkstra's algorithm for each vertex of
    /// each path, or O(V (V + E) log E) time a path.
    ///
    /// The costs are those of [`paths`](Self::paths), though ties may come in another order.
    ///
    /// # Errors
    ///
    /// [`Error::NoSuchVertex`].
    ///
    /// # Examples
    ///
    /// ```
    /// let parallel = graphs::Graph::directed(2, [(0, 1, 4), (0, 1, 3)])?;
    /// let best = parallel.paths_by_yen(0, 1)?.next().unwrap()?;
    /// assert!(best.edges().eq([1]));
    /// # Ok::<(), graphs::Error>(())
    /// ```
    #[doc(alias = "yen")]
    pub fn paths_by_yen(&self, source: Vertex, target: Vertex) -> Result<Routes<'_, W>, Error> {
        self.routes(source, target, RouteKind::SimplePath, || Yen::new(self, source, target))
    }

    /// Returns the `k`-th shortest walk, counting from 1, or `None` if there are fewer. It costs as
    /// much as the first `k` of [`walks`](Self::walks).
    ///
    /// # Errors
    ///
    /// [`Error::NoSuchVertex`], [`Error::ZeroRank`], or a cost overflows.
    pub fn kth_walk(
        &self,
        source: Vertex,
        target: Vertex,
        k: usize,
    ) -> Result<Option<Route<'_, W>>, Error> {
        kth(self.walks(source, target)?, k)
    }

    /// Returns the `k`-th shortest simple path, counting from 1, or `None` if there are fewer. It
    /// costs as much as the first `k` of [`paths`](Self::paths).
    ///
    /// # Errors
    ///
    /// As for [`kth_walk`](Self::kth_walk).
    pub fn kth_path(
        &self,
        source: Vertex,
        target: Vertex,
        k: usize,
    ) -> Result<Option<Route<'_, W>>, Error> {
        kth(self.paths(source, target)?, k)
    }

    /// Checks both ends, and only then sets up the search, which may take them for granted.
    fn routes<'g, S: RouteSearch<'g, W> + 'g>(
        &'g self,
        source: Vertex,
        target: Vertex,
        kind: RouteKind,
        new_search: impl FnOnce() -> S,
    ) -> Result<Routes<'g, W>, Error> {
        self.check(source)?;
        self.check(target)?;
        let bytes = self.vertex_count().saturating_mul(BYTES_PER_VERTEX);
        if bytes > UNASKED_BYTES && !memory::is_available(bytes) {
            return Err(search_core::Error::TooManyStates { states: self.vertex_count() }.into());
        }
        let census = Census { graph: self, source, target, kind };
        Ok(Routes::new(Query::new(self, source, new_search()), census))
    }
}

fn kth<W: Cost>(mut routes: Routes<'_, W>, k: usize) -> Result<Option<Route<'_, W>>, Error> {
    if k == 0 {
        return Err(Error::ZeroRank);
    }
    routes.nth(k - 1).transpose()
}
