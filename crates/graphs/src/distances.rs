//! Distances from one source, nearest first.
//!
//! This is the engine's Dijkstra (Dijkstra, "A Note on Two Problems in Connexion with Graphs",
//! Numerische Mathematik 1, 1959), paused each time that it settles a vertex.

use search_core::internal::RankedStore;
use search_core::internal::{BestFirstHooks, SkipOverflows};
use search_core::{
    BestFirst, Blind, Budget, Cost, Limits, NoGoal, Problem, Settled, Stats, StopReason,
};

use crate::model::error::Error;
use crate::model::graph::Graph;
use crate::model::ids::Vertex;
use crate::model::pool::Lent;

/// A vertex that the source reaches, and how far away it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Distance<W> {
    /// The vertex reached.
    pub vertex: Vertex,
    /// The cost of a shortest path to it.
    pub cost: W,
    /// The vertex before it on such a path, which has been listed already; `None` at the source.
    pub parent: Option<Vertex>,
}

/// Each vertex that a source reaches, once, nearest first; see [`Graph::distances`].
///
/// An error or a stop comes as one `Err`, and then the iterator ends. So collect it into a `Result`
/// rather than `count` it.
pub struct Distances<'g, W: Cost> {
    search: BestFirst<&'g Graph<W>, NoGoal, Blind<W>, Lent<RankedStore<W>>>,
    source: Vertex,
    /// `None` once the list has ended.
    budget: Option<Budget>,
}

impl<W: Cost> Graph<W> {
    /// Lists the vertices that `source` reaches, nearest first, beginning with itself.
    ///
    /// A vertex's edges are followed only when the next vertex is asked for, so a short list costs
    /// little in any graph. Ties come in the same order on every run.
    ///
    /// # Errors
    ///
    /// [`Error::NoSuchVertex`]. The list itself fails when it comes to a vertex whose own distance
    /// overflows. A huge weight elsewhere is no error.
    ///
    /// # Examples
    ///
    /// ```
    /// use search_core::Limits;
    ///
    /// let graph = graphs::Graph::directed(4, [(0, 1, 4), (0, 2, 1), (2, 1, 2), (1, 3, 1)])?;
    /// let near = graph.distances(0)?.within(&Limits::new().cost(3));
    /// let near = near.collect::<Result<Vec<_>, _>>()?;
    /// assert!(near.iter().map(|to| (to.vertex, to.cost)).eq([(0, 0), (2, 1), (1, 3)]));
    /// assert_eq!(near[2].parent, Some(2));
    /// # Ok::<(), graphs::Error>(())
    /// ```
    #[doc(alias("single_source", "SSSP", "isochrone", "dijkstra_all", "shortest_path_tree"))]
    pub fn distances(&self, source: Vertex) -> Result<Distances<'_, W>, Error> {
        let problem = Problem::new(self.split(), self.check(source)?);
        let search = problem.dijkstra().skipping_overflows().with_store(self.split().pool.lend());
        Ok(Distances { search, source, budget: Some(Limits::new().start()) })
    }
}

impl<W: Cost> Distances<'_, W> {
    /// Continues under these limits, also after a stop. Nodes and time count from this call.
    ///
    /// A cost limit is no stop, but says what is wanted: the vertices at that cost or less come, and
    /// the list then ends. Any other limit gives [`Error::Stopped`].
    #[must_use]
    pub fn within(self, limits: &Limits) -> Self {
        Self { budget: Some(limits.start()), ..self }
    }

    /// Returns a cost that no vertex still to come is below.
    pub fn lower_bound(&self) -> W {
        self.search.lower_bound()
    }

    /// Returns the work done so far.
    pub fn stats(&self) -> Stats {
        let mut stats = self.search.stats();
        stats.peak_memory = self.search.bytes();
        stats
    }

    /// Returns an error if the list has ended only because the remaining distances overflow.
    fn explain_end(&self, max_cost: W) -> Option<Error> {
        // A distance that overflows is beyond any cost limit, and so was not asked for.
        let wants_all = max_cost == W::INFINITE;
        if wants_all && self.search.has_skipped_overflow() && self.has_unlisted_neighbour() {
            return Some(search_core::Error::Overflow.into());
        }
        None
    }

    /// Returns whether an edge leaves the listed vertices. An overflow alone proves nothing, since
    /// a cheaper path may have reached the same vertex.
    fn has_unlisted_neighbour(&self) -> bool {
        let graph = self.search.space();
        let is_listed = |vertex: &Vertex| self.search.settled(vertex).is_some();
        let listed = (0..graph.vertex_count() as Vertex).filter(is_listed);
        listed.flat_map(|tail| graph.edges_from(tail)).any(|(_, head, _)| !is_listed(&head))
    }
}

impl<W: Cost> Iterator for Distances<'_, W> {
    type Item = Result<Distance<W>, Error>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let budget = self.budget.as_mut()?;
        let failure = match self.search.settle_next(budget) {
            Ok(Some(Settled { state: vertex, cost, node, .. })) => {
                let parent = self.search.trail(node).nth(1);
                let vertex = self.search.space().unsplit(vertex);
                if vertex == self.source && parent.is_some() {
                    // This is the arrival at the zone that was listed first, as the source.
                    return self.next();
                }
                return Some(Ok(Distance { vertex, cost, parent }));
            }
            Ok(None) => {
                let max_cost = budget.max_cost();
                self.explain_end(max_cost)
            }
            Err(search_core::Error::Stopped(StopReason::Cost)) => None,
            Err(error) => Some(error.into()),
        };
        self.budget = None;
        failure.map(Err)
    }
}
