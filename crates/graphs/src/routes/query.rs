//! A request for routes: its ends, what it avoids, and the choice of the method that answers it.

use search_core::Cost;
use search_core::parts::memory;

use super::census::{Census, RouteKind};
use super::iterator::Routes;
use super::listed::Listed;
use super::paths::postponed::Postponed;
use super::paths::yen::Yen;
use super::route::SharedSearch;
use super::search::RouteSearch;
use super::tree::shortest_path_tree::ShortestPathTree;
use super::walks::astar::AStarWalks;
use super::walks::eppstein::Eppstein;
use crate::model::avoided::Avoided;
use crate::model::error::Error;
use crate::model::graph::Graph;
use crate::model::ids::Vertex;
use crate::model::subgraph::Subgraph;

/// The most that a method allocates for each vertex as it is made, before a budget can stop it.
const BYTES_PER_VERTEX: usize = 16;
/// A small query is not worth a system call.
const UNASKED_BYTES: usize = 1 << 20;

/// A request for routes between two vertices; see [`Graph::between`].
///
/// Narrow it, and then ask for [`walks`](Self::walks) or [`paths`](Self::paths). Nothing is checked
/// or searched until then.
#[derive(Clone, Copy)]
#[must_use]
pub struct RouteQuery<'g, W> {
    pub(super) graph: Subgraph<'g, W>,
    pub(super) source: Vertex,
    pub(super) target: Vertex,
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
    /// let detour = square.between(0, 3).avoiding(&closed).paths()?.next().unwrap()?;
    /// assert!(detour.vertices().eq([0, 2, 3]));
    /// # Ok::<(), graphs::Error>(())
    /// ```
    #[doc(alias("query", "route"))]
    pub fn between(&self, source: Vertex, target: Vertex) -> RouteQuery<'_, W> {
        RouteQuery { graph: Subgraph::all_of(self), source, target }
    }
}

impl<'g, W: Cost> RouteQuery<'g, W> {
    /// Leaves out the routes that use anything `avoided`, in place of what an earlier call gave. If
    /// an end is avoided, there is no route. The graph is not copied.
    pub fn avoiding(mut self, avoided: &'g Avoided) -> Self {
        self.graph.avoided = if avoided.is_empty() { None } else { Some(avoided) };
        self
    }

    /// Lists the walks, as [`Graph::walks`] does.
    ///
    /// # Errors
    ///
    /// [`Error::NoSuchVertex`].
    pub fn walks(self) -> Result<Routes<'g, W>, Error> {
        if !W::EXACT_MINUS {
            let method = "Eppstein's method";
            let need = "exact differences of costs (`walks_by_astar` does not)";
            return Err(search_core::Error::UnsuitableCost { method, need }.into());
        }
        self.list(RouteKind::Walk, || Eppstein::new(self.tree(), self.source))
    }

    /// Lists the first `k` walks by the textbook method, as [`Graph::walks_by_astar`] does.
    ///
    /// # Errors
    ///
    /// As for [`walks`](Self::walks).
    pub fn walks_by_astar(self, k: usize) -> Result<Routes<'g, W>, Error> {
        self.list(RouteKind::Walk, || AStarWalks::new(self.tree(), self.source, k))
    }

    /// Lists the simple paths, as [`Graph::paths`] does.
    ///
    /// # Errors
    ///
    /// As for [`walks`](Self::walks).
    pub fn paths(self) -> Result<Routes<'g, W>, Error> {
        self.list(RouteKind::SimplePath, || Postponed::new(self.tree(), self.source))
    }

    /// Lists the simple paths by the textbook method, as [`Graph::paths_by_yen`] does.
    ///
    /// # Errors
    ///
    /// As for [`walks`](Self::walks).
    pub fn paths_by_yen(self) -> Result<Routes<'g, W>, Error> {
        self.list(RouteKind::SimplePath, || Yen::new(self.graph, self.source, self.target))
    }

    fn tree(self) -> ShortestPathTree<'g, W> {
        ShortestPathTree::new(self.graph, self.target)
    }

    /// Checks the request, and only then sets up the search, which may take it for granted.
    fn list<S: RouteSearch<'g, W> + 'g>(
        self,
        kind: RouteKind,
        new_search: impl FnOnce() -> S,
    ) -> Result<Routes<'g, W>, Error> {
        self.check()?;
        self.check_memory()?;
        let Self { graph, source, target, .. } = self;
        let search = if self.avoids_an_end() {
            SharedSearch::new(graph.whole, source, Listed(Vec::new()))
        } else {
            SharedSearch::new(graph.whole, source, new_search())
        };
        Ok(Routes::new(search, Census { graph, source, target, kind }))
    }

    pub(super) fn avoids_an_end(self) -> bool {
        self.graph.avoids(self.source) || self.graph.avoids(self.target)
    }

    pub(super) fn check(self) -> Result<(), Error> {
        self.graph.whole.check(self.source)?;
        self.graph.whole.check(self.target)?;
        Ok(())
    }

    pub(super) fn check_memory(self) -> Result<(), Error> {
        let states = self.graph.vertex_count();
        let bytes = states.saturating_mul(BYTES_PER_VERTEX);
        if bytes > UNASKED_BYTES && !memory::is_available(bytes) {
            return Err(search_core::Error::TooManyStates { states }.into());
        }
        Ok(())
    }
}
