//! Distances from or to some vertices, nearest first.
//!
//! This is the engine's Dijkstra (Dijkstra, "A Note on Two Problems in Connexion with Graphs",
//! Numerische Mathematik 1, 1959), begun at all of those *ends* at once, and paused each time that it
//! settles a vertex.

use search_core::internal::{BestFirstHooks, RankedStore, SkipOverflows};
use search_core::{
    BestFirst, Blind, Budget, Cost, Limits, NoGoal, Problem, Settled, Space, Stats, StopReason,
    Successors,
};

use crate::model::adjacency::{Adjacency, Arc};
use crate::model::avoided::Avoided;
use crate::model::error::Error;
use crate::model::graph::Graph;
use crate::model::ids::{Direction, IdTable, Vertex, rank_by_number};
use crate::model::pool::Lent;

/// A vertex that is reached, and how far it is from the nearest source or target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Distance<W> {
    /// The vertex reached.
    pub vertex: Vertex,
    /// The cost of a shortest path between it and `nearest`.
    pub cost: W,
    /// Its neighbour on that path, which has been listed already; `None` at a source or a target.
    pub parent: Option<Vertex>,
    /// The nearest source or target. Of several that tie, it is the same on every run.
    pub nearest: Vertex,
}

/// The arcs of one direction, without those that are avoided.
#[derive(Clone, Copy)]
struct Arcs<'g, W> {
    rows: &'g Adjacency<W>,
    avoided: Option<&'g Avoided>,
}

impl<W: Cost> Arcs<'_, W> {
    #[inline(always)]
    fn of(self, vertex: Vertex) -> impl Iterator<Item = Arc<W>> {
        let is_allowed = move |arc: &Arc<W>| !self.avoided.is_some_and(|avoided| avoided.bars(arc));
        self.rows.row(vertex).iter().copied().filter(is_allowed)
    }
}

impl<W: Cost> Space for Arcs<'_, W> {
    type State = Vertex;
    type Action = ();
    type Cost = W;

    #[inline(always)]
    fn successors(&self, &vertex: &Vertex, next: &mut impl Successors<Self>) {
        for arc in self.of(vertex) {
            self.rows.prefetch_row(arc.to);
            next.push((), arc.to, arc.weight);
        }
    }
}

rank_by_number!(Arcs<'_, W> where W: Cost, |space| space.rows.vertex_count());

/// Each vertex that is reached, once, nearest first; see [`Graph::distances`].
///
/// An error or a stop comes as one `Err`, and then the iterator ends. So collect it into a `Result`
/// rather than `count` it.
pub struct Distances<'g, W: Cost> {
    graph: &'g Graph<W>,
    search: BestFirst<Arcs<'g, W>, NoGoal, Blind<W>, Lent<RankedStore<W>>>,
    /// Where the search begins, in the graph in which zones are split.
    starts: Vec<Vertex>,
    /// The nearest end of each listed vertex. The ends are entered beforehand, and only they are their own nearest.
    /// A single end needs no table.
    nearest: Option<IdTable>,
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
        self.distances_from([source])
    }

    /// Lists the vertices that any of `sources` reaches, each with its cost from the nearest. That takes one
    /// search, as in [`distances`](Self::distances).
    ///
    /// # Errors
    ///
    /// As for [`distances`](Self::distances).
    #[doc(alias("multi_source", "voronoi", "service_area"))]
    pub fn distances_from(
        &self,
        sources: impl IntoIterator<Item = Vertex>,
    ) -> Result<Distances<'_, W>, Error> {
        Distances::new(self, sources, Direction::Forward)
    }

    /// Lists the vertices that reach any of `targets`, each with its cost to the nearest. A vertex's `parent` is
    /// the next on its way there.
    ///
    /// # Errors
    ///
    /// As for [`distances`](Self::distances).
    ///
    /// # Examples
    ///
    /// ```
    /// let road = graphs::Graph::undirected(4, [(0, 1, 1), (1, 2, 5), (2, 3, 2)])?;
    /// let to_depots = road.distances_to([0, 3])?.collect::<Result<Vec<_>, _>>()?;
    /// let last = to_depots[3];
    /// assert_eq!((last.vertex, last.cost, last.nearest), (2, 2, 3));
    /// # Ok::<(), graphs::Error>(())
    /// ```
    #[doc(alias("nearest_facility", "closest_facility"))]
    pub fn distances_to(
        &self,
        targets: impl IntoIterator<Item = Vertex>,
    ) -> Result<Distances<'_, W>, Error> {
        Distances::new(self, targets, Direction::Backward)
    }
}

impl<'g, W: Cost> Distances<'g, W> {
    pub(super) fn new(
        graph: &'g Graph<W>,
        ends: impl IntoIterator<Item = Vertex>,
        direction: Direction,
    ) -> Result<Self, Error> {
        let split = graph.split();
        let start = |end| Ok(graph.start_of(graph.check(end)?, direction));
        let starts = ends.into_iter().map(start).collect::<Result<Vec<_>, Error>>()?;
        let mut nearest = None;
        if starts.len() != 1 {
            let table = nearest.insert(IdTable::new(&split.pool, split.vertex_count()));
            for end in starts.iter().map(|&start| split.unsplit(start)) {
                table.set(end, Some(end));
            }
        }
        let arcs = Arcs { rows: split.rows(direction), avoided: None };
        let search = Problem::with_starts(arcs, starts.clone()).dijkstra().skipping_overflows();
        let search = search.with_store(split.pool.lend());
        Ok(Self { graph, search, starts, nearest, budget: Some(Limits::new().start()) })
    }

    /// Leaves out the paths that use anything `avoided`, and any source or target that is avoided itself. The
    /// list begins again.
    ///
    /// # Errors
    ///
    /// [`Error::ForeignAvoided`].
    pub fn avoiding(mut self, avoided: &'g Avoided) -> Result<Self, Error> {
        if !avoided.suits(self.graph) {
            return Err(Error::ForeignAvoided);
        }
        let split = self.graph.split();
        self.starts.retain(|&start| !avoided.has_vertex(split.unsplit(start)));
        let avoided = Some(avoided).filter(|avoided| !avoided.is_empty());
        let arcs = Arcs { avoided, ..*self.search.space() };
        self.search.restart(Problem::with_starts(arcs, self.starts.clone()));
        self.budget.get_or_insert_with(|| Limits::new().start());
        Ok(self)
    }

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
        stats.peak_memory = self.search.bytes() + self.nearest.as_ref().map_or(0, IdTable::bytes);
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
        let arcs = *self.search.space();
        let is_listed = |vertex: &Vertex| self.search.settled(vertex).is_some();
        let listed = (0..arcs.rows.vertex_count() as Vertex).filter(is_listed);
        listed.flat_map(|tail| arcs.of(tail)).any(|arc| !is_listed(&arc.to))
    }

    /// Describes a settled vertex of the split graph. Only the second half of a zone is ever left out: if that zone
    /// is avoided, or is an end and so has been listed already.
    #[inline(always)]
    fn describe(&mut self, settled: Vertex, cost: W) -> Option<Distance<W>> {
        let split = self.graph.split();
        let vertex = split.unsplit(settled);
        let Some(parent) = self.search.trail(settled).nth(1) else {
            return Some(Distance { vertex, cost, parent: None, nearest: vertex });
        };
        let parent = split.unsplit(parent);
        let is_avoided = |avoided: &Avoided| avoided.has_vertex(vertex);
        if self.search.space().avoided.is_some_and(is_avoided) {
            return None;
        }
        let nearest = match &mut self.nearest {
            Some(table) if table.get(vertex) == Some(vertex) => return None,
            Some(table) => {
                let nearest = table.get(parent);
                table.set(vertex, nearest);
                nearest?
            }
            None => split.unsplit(self.starts[0]),
        };
        (vertex != nearest).then_some(Distance { vertex, cost, parent: Some(parent), nearest })
    }
}

impl<W: Cost> Iterator for Distances<'_, W> {
    type Item = Result<Distance<W>, Error>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let failure = loop {
            let budget = self.budget.as_mut()?;
            match self.search.settle_next(budget) {
                Ok(Some(Settled { state, cost, .. })) => {
                    if let Some(distance) = self.describe(state, cost) {
                        return Some(Ok(distance));
                    }
                }
                Ok(None) => {
                    let max_cost = budget.max_cost();
                    break self.explain_end(max_cost);
                }
                Err(search_core::Error::Stopped(StopReason::Cost)) => break None,
                Err(error) => break Some(error.into()),
            }
        };
        self.budget = None;
        failure.map(Err)
    }
}
