//! Dijkstra's algorithm backwards from a target, resumed only as far as each question needs.
//!
//! A hierarchy cannot give the distances of a query that avoids something. But its distances from the
//! *source* are still a consistent heuristic for this search, which they turn into A* and keep close to
//! the routes (Silver's reverse resumable A*: "Cooperative Pathfinding", AIIDE 2005).

use std::cell::RefCell;

use search_core::internal::RankedStore;
use search_core::internal::{BestFirstHooks, BudgetHooks, SkipOverflows};
use search_core::{
    BestFirst, Budget, Cost, Error, Goal, Heuristic, Outcome, Problem, Reversed, Stats, StopReason,
};

use crate::hierarchy::distances::LazyDistances;
use crate::model::ids::Vertex;
use crate::model::pool::Lent;
use crate::model::subgraph::Subgraph;

/// The vertex at which the search is next to pause.
struct Wanted(Vertex);

impl Goal<Vertex> for Wanted {
    #[inline(always)]
    fn is_goal(&self, vertex: &Vertex) -> bool {
        *vertex == self.0
    }
}

/// The distances from the source, or without a hierarchy no estimate at all. The `RefCell` is
/// needed because `evaluate` takes `&self`, but may compute a distance.
struct SourceDistances<'g, W>(Option<RefCell<LazyDistances<'g, W>>>);

impl<W: Cost> Heuristic<Vertex, ()> for SourceDistances<'_, W> {
    type Cost = W;
    type Memo = ();

    #[inline(always)]
    fn evaluate(&self, &vertex: &Vertex) -> (W, ()) {
        match &self.0 {
            Some(from_source) => {
                (from_source.borrow_mut().distance(vertex).unwrap_or(W::INFINITE), ())
            }
            None => (W::ZERO, ()),
        }
    }
}

type Search<'g, W> =
    BestFirst<Reversed<Subgraph<'g, W>>, Wanted, SourceDistances<'g, W>, Lent<RankedStore<W>>>;

pub(crate) struct BackwardSearch<'g, W: Cost> {
    /// Its store is indexed by rank, so a vertex's node in the search is the vertex's own number.
    search: Search<'g, W>,
    /// The largest f so far, or infinity once the search is complete. For a vertex that is not settled, the
    /// distance plus the estimate is at least this.
    radius: W,
    /// The search counts as complete once its radius passes this.
    pub(crate) horizon: W,
}

impl<'g, W: Cost> BackwardSearch<'g, W> {
    pub(crate) fn new(
        graph: Subgraph<'g, W>,
        target: Vertex,
        from_source: Option<LazyDistances<'g, W>>,
    ) -> Self {
        let problem = Problem::new(Reversed(graph), target).with_goal(Wanted(target));
        let problem = problem.with_heuristic(SourceDistances(from_source.map(RefCell::new)));
        let search = problem.astar().skipping_overflows().with_store(graph.whole.pool.lend());
        Self { search, radius: W::ZERO, horizon: W::INFINITE }
    }

    #[inline(always)]
    pub(crate) fn known_distance(&self, vertex: Vertex) -> Option<W> {
        self.search.settled(&vertex).map(|(_, distance)| distance)
    }

    #[inline(always)]
    pub(crate) fn lower_bound(&self, vertex: Vertex) -> W {
        match self.known_distance(vertex) {
            Some(distance) => distance,
            None if self.is_complete() => W::INFINITE,
            None => self.radius.minus(self.estimates().evaluate(&vertex).0),
        }
    }

    pub(crate) fn is_complete(&self) -> bool {
        self.radius == W::INFINITE
    }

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

    pub(crate) fn complete(&mut self, budget: &mut Budget) -> Result<(), Error> {
        const NO_SUCH_VERTEX: Vertex = Vertex::MAX;
        self.distance(NO_SUCH_VERTEX, budget)?;
        debug_assert!(self.is_complete());
        Ok(())
    }

    /// Resumes the search until `vertex` is settled. Out of line, since most vertices asked for
    /// already are.
    #[inline(never)]
    fn grow_to(&mut self, vertex: Vertex, budget: &mut Budget) -> Result<Option<W>, Error> {
        *self.search.goal_mut() = Wanted(vertex);
        // The horizon replaces the budget's cost limit. The caller may raise that limit for a later
        // route, so vertices beyond it must not become dead ends.
        let outcome =
            budget.with_max_cost(self.horizon, |budget| self.search.next_goal(budget, &mut ()))?;
        match outcome {
            Outcome::Found(_) => self.radius = self.search.lower_bound(),
            Outcome::Exhausted(_) => self.radius = W::INFINITE,
            Outcome::Stopped(stopped) if stopped.reason() == StopReason::Cost => {
                self.radius = W::INFINITE;
            }
            Outcome::Stopped(stopped) => {
                self.radius = stopped.lower_bound();
                return Err(stopped.reason().into());
            }
        }
        Ok(self.known_distance(vertex))
    }

    /// Returns the next vertex on the way from a settled one, or `None` at the target.
    #[inline(always)]
    pub(crate) fn parent(&self, vertex: Vertex) -> Option<Vertex> {
        self.search.trail(vertex).nth(1)
    }

    pub(crate) fn has_skipped_overflow(&self) -> bool {
        let from_source = self.estimates().0.as_ref();
        self.search.has_skipped_overflow()
            || from_source.is_some_and(|distances| distances.borrow().has_skipped_overflow)
    }

    /// Returns its work, with its memory as that was when it last paused.
    pub(crate) fn stats(&self) -> Stats {
        let mut stats = self.search.stats();
        stats.peak_memory += self.estimate_bytes();
        stats
    }

    pub(crate) fn bytes(&self) -> usize {
        self.search.bytes() + self.estimate_bytes()
    }

    fn estimate_bytes(&self) -> usize {
        self.estimates().0.as_ref().map_or(0, |distances| distances.borrow().bytes())
    }

    #[inline(always)]
    fn estimates(&self) -> &SourceDistances<'g, W> {
        self.search.heuristic()
    }
}
