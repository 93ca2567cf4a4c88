//! K shortest simple paths by Yen's method ("Finding the K shortest loopless paths in a network",
//! Management Science, 1971): before each path is accepted, Dijkstra's algorithm finds the best
//! path of every [deviation](super::deviation) of the one before.

use std::ops::Range;

use search_core::internal::RankedStore;
use search_core::internal::{BestFirstHooks, BudgetHooks, Pause, Paused, SkipOverflows};
use search_core::parts::AdaptiveQueue;
use search_core::{Budget, Cost, Error, Outcome, Problem, Stats, StopReason};

use super::deviation::{Deviations, RestAtSpur};
use crate::model::ids::{ArcId, Vertex};
use crate::model::pool::Lent;
use crate::model::subgraph::Subgraph;
use crate::routes::search::{FoundRoute, Overflows, RouteId, RouteSearch, work_since};

pub(crate) struct Yen<'g, W: Cost> {
    deviations: Deviations<'g, W>,
    target: Vertex,
    /// The spurs of the newest path that are still to be searched.
    unsearched: Range<usize>,
    /// The store and the queue serve one search after another.
    store: Lent<RankedStore<W>>,
    queue: AdaptiveQueue<W>,
    /// The search of the first unsearched spur, if a limit has stopped it.
    paused: Option<Paused<W>>,
    overflows: Overflows,
    stats: Stats,
}

impl<'g, W: Cost> Yen<'g, W> {
    pub(crate) fn new(graph: Subgraph<'g, W>, source: Vertex, target: Vertex) -> Self {
        Self {
            deviations: Deviations::new(graph, source),
            target,
            // The seed's one deviation, at the source.
            unsearched: 0..1,
            store: graph.whole.pool.lend(),
            queue: AdaptiveQueue::default(),
            paused: None,
            overflows: Overflows::default(),
            stats: Stats::default(),
        }
    }

    /// Adds the candidate of the marked path's deviation at `spur`, if it has any path.
    fn search_deviation(&mut self, spur: usize, budget: &mut Budget) -> Result<(), Error> {
        let spur_graph = self.deviations.spur_graph(spur);
        let problem = Problem::new(spur_graph, spur_graph.spur_vertex).goal_states([self.target]);
        let search = problem.dijkstra().skipping_overflows();
        let mut search = search.with_store(&mut self.store).with_queue(&mut self.queue);
        if let Some(paused) = self.paused.take() {
            search = search.resuming(paused);
        }
        let before = search.stats();
        let outcome = budget.with_held(self.deviations.bytes(), |budget| {
            // An expensive deviation must not stop the search for a cheap one after it.
            budget.with_max_cost(W::INFINITE, |budget| search.next_goal(budget, &mut ()))
        })?;
        self.stats += work_since(before, outcome.stats());
        self.overflows.happened |= search.has_skipped_overflow();
        let found = match outcome {
            Outcome::Found(found) => found,
            Outcome::Exhausted(_) => return Ok(()),
            Outcome::Stopped(stopped) => {
                self.paused = Some(search.pause());
                return Err(stopped.reason().into());
            }
        };
        let spur_path = spur_graph.spur_path(search.trail(*found.path()));
        drop(search);
        if let Some(cost) = self.overflows.add(self.deviations.root_cost(spur), found.cost()) {
            self.deviations.add_candidate(cost, spur, spur_path, RestAtSpur::Inherited);
        }
        Ok(())
    }
}

impl<'g, W: Cost> RouteSearch<'g, W> for Yen<'g, W> {
    fn next_route(&mut self, budget: &mut Budget) -> Result<Option<FoundRoute<W>>, Error> {
        self.deviations.mark(self.deviations.newest())?;
        while !self.unsearched.is_empty() {
            // The spur is marked as searched only afterwards, so that a stopped search is resumed.
            self.search_deviation(self.unsearched.start, budget)?;
            self.unsearched.start += 1;
        }
        if self.deviations.best_candidate_cost().is_some_and(|cost| cost > budget.max_cost()) {
            return Err(StopReason::Cost.into());
        }
        // Every spur path here goes all the way to the target.
        let found = self.deviations.accept_best(|_| None);
        if let Some(route) = found {
            self.unsearched = self.deviations.spurs(route.id);
        }
        Ok(found)
    }

    fn lower_bound(&self) -> W {
        if !self.unsearched.is_empty() {
            // Nothing is known of a deviation before it is searched.
            return W::ZERO;
        }
        self.deviations.best_candidate_cost().unwrap_or(W::ZERO)
    }

    fn listed_arcs(&self, route: RouteId) -> Vec<ArcId> {
        self.deviations.arcs(route).to_vec()
    }

    fn has_skipped_overflow(&self) -> bool {
        self.overflows.happened
    }

    fn stats(&self) -> Stats {
        let mut stats = self.stats;
        stats.peak_memory += self.deviations.bytes();
        stats
    }
}
