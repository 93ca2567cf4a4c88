//! Dijkstra's algorithm backwards from a target, resumed only as far as each question needs. Its
//! distances are a perfect heuristic, and its tree completes any route.

use search_core::parts::RankedStore;
use search_core::{BestFirst, Blind, Budget, Cost, Error, Goal, Outcome, Problem, Reversed, Stats};

use crate::model::ids::{ArcId, Vertex};
use crate::model::subgraph::Subgraph;

/// The vertex at which the backward search is next to pause.
struct Wanted(Vertex);

impl Goal<Vertex> for Wanted {
    #[inline(always)]
    fn is_goal(&self, vertex: &Vertex) -> bool {
        *vertex == self.0
    }
}

/// The shortest-path tree towards one target. A vertex is *in* it once its distance is final.
pub(crate) struct ShortestPathTree<'g, W: Cost> {
    graph: Subgraph<'g, W>,
    target: Vertex,
    /// Its store is indexed by rank, so a vertex's node in the search is the vertex's own number.
    search: BestFirst<Reversed<Subgraph<'g, W>>, Wanted, Blind<W>, RankedStore<W>>,
    /// No vertex outside the tree is nearer than this; infinite once it is complete.
    radius: W,
    /// One more than each vertex's tree arc, or zero until that has been asked for. The system
    /// supplies zeroed pages only when they are touched, so a short query pays for few of them.
    tree_arcs: Vec<ArcId>,
}

impl<'g, W: Cost> ShortestPathTree<'g, W> {
    pub(crate) fn new(graph: Subgraph<'g, W>, target: Vertex) -> Self {
        let problem = Problem::new(Reversed(graph), target).with_goal(Wanted(target));
        Self {
            graph,
            target,
            search: problem.dijkstra().skipping_overflows().ranked(),
            radius: W::ZERO,
            tree_arcs: vec![0; graph.vertex_count()],
        }
    }

    #[inline(always)]
    pub(crate) fn graph(&self) -> Subgraph<'g, W> {
        self.graph
    }

    pub(crate) fn target(&self) -> Vertex {
        self.target
    }

    /// Returns the distance of a vertex that is in the tree already.
    #[inline(always)]
    pub(crate) fn known_distance(&self, vertex: Vertex) -> Option<W> {
        self.search.settled(&vertex).map(|(_, distance)| distance)
    }

    /// Returns the distance as far as it is known: exact in the tree, and never too much outside.
    #[inline(always)]
    pub(crate) fn lower_bound(&self, vertex: Vertex) -> W {
        self.known_distance(vertex).unwrap_or(self.radius)
    }

    /// Returns whether some vertex may be missing only because its distance overflows.
    pub(crate) fn has_skipped_overflow(&self) -> bool {
        self.search.has_skipped_overflow()
    }

    /// Returns whether every vertex that can reach the target is in the tree.
    pub(crate) fn is_complete(&self) -> bool {
        self.radius == W::INFINITE
    }

    /// Returns the distance from `vertex` to the target, growing the tree if need be, or `None` if
    /// no route leads there. After [`Error::Stopped`], asking again resumes the growth.
    #[inline(always)]
    pub(crate) fn distance(
        &mut self,
        vertex: Vertex,
        budget: &mut Budget,
    ) -> Result<Option<W>, Error> {
        match self.known_distance(vertex) {
            None if !self.is_complete() => self.grow_to(vertex, budget),
            known => Ok(known),
        }
    }

    /// Grows the tree until it is complete.
    pub(crate) fn complete(&mut self, budget: &mut Budget) -> Result<(), Error> {
        const NO_SUCH_VERTEX: Vertex = Vertex::MAX;
        self.distance(NO_SUCH_VERTEX, budget)?;
        debug_assert!(self.is_complete());
        Ok(())
    }

    /// Kept out of line, since most questions are about vertices in the tree.
    #[inline(never)]
    fn grow_to(&mut self, vertex: Vertex, budget: &mut Budget) -> Result<Option<W>, Error> {
        *self.search.goal_mut() = Wanted(vertex);
        // The cost limit is for routes, and a neighbour of a cheap route may be far away.
        let outcome =
            budget.with_max_cost(W::INFINITE, |budget| self.search.next_goal(budget, &mut ()))?;
        match outcome {
            Outcome::Found(solution) => {
                debug_assert_eq!(*solution.path(), vertex, "a vertex is its own node");
                self.radius = solution.cost();
                Ok(Some(solution.cost()))
            }
            Outcome::Exhausted(_) => {
                self.radius = W::INFINITE;
                Ok(None)
            }
            Outcome::Stopped(stopped) => {
                self.radius = stopped.lower_bound();
                Err(stopped.reason().into())
            }
        }
    }

    /// Returns the next vertex on the way from one in the tree, or `None` at the target.
    #[inline(always)]
    pub(crate) fn parent(&self, vertex: Vertex) -> Option<Vertex> {
        debug_assert!(self.known_distance(vertex).is_some(), "{vertex} is not in the tree");
        self.search.trail(vertex).nth(1)
    }

    /// Returns the arc to the [`parent`](Self::parent). It is remembered, since finding it reads
    /// the vertex's whole row, and most routes share most of their way.
    #[inline]
    pub(crate) fn tree_arc(&mut self, vertex: Vertex) -> Option<ArcId> {
        if self.tree_arcs[vertex as usize] == 0 {
            let parent = self.parent(vertex)?;
            self.tree_arcs[vertex as usize] = self.graph.lightest_arc(vertex, parent)? + 1;
        }
        Some(self.tree_arcs[vertex as usize] - 1)
    }

    /// Returns the bytes of the backward search, as they were when it last paused.
    pub(crate) fn search_bytes(&self) -> usize {
        self.search.stats().peak_memory
    }

    /// Returns the bytes of the backward search and of the tree arcs.
    pub(crate) fn bytes(&self) -> usize {
        self.search.bytes() + size_of_val(&self.tree_arcs[..])
    }

    /// Returns the work of a method that rests on this tree, given its `own`.
    pub(crate) fn stats_with(&self, own: Stats) -> Stats {
        let mut total = own;
        total += self.search.stats();
        // Adding stats takes the larger peak, but these two are held at the same time.
        total.peak_memory = own.peak_memory + self.search_bytes();
        total
    }
}
