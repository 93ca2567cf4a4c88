//! The methods of a graph that ask for routes by their ends alone.

use search_core::Cost;

use super::iterator::Routes;
use super::route::Route;
use crate::model::error::Error;
use crate::model::graph::Graph;
use crate::model::ids::Vertex;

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
        self.between(source, target).walks()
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
        self.between(source, target).walks_by_astar(k)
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
        self.between(source, target).paths()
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
        self.between(source, target).paths_by_yen()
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
        kth(self.between(source, target).max_routes(k).walks()?, k)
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
        kth(self.between(source, target).max_routes(k).paths()?, k)
    }
}

fn kth<W: Cost>(mut routes: Routes<'_, W>, k: usize) -> Result<Option<Route<'_, W>>, Error> {
    if k == 0 {
        return Err(Error::ZeroRank);
    }
    routes.nth(k - 1).transpose()
}
