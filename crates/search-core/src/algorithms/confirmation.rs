//! Confirms what a search that ignores costs claims to have proven.
//!
//! Such a search keeps the first value of a state. If a cheaper path would have given it other
//! [data outside `Eq`](Space::State), the search has missed the moves of that value. Its path is still
//! real, but "no path" or "cheapest" may be false. No test of one state can show that, since the data may
//! matter only many moves later. So Dijkstra's algorithm looks for a goal that contradicts the claim.

use std::hash::Hash;

use super::best_first::Paused;
use crate::base::{Cost, Error};
use crate::parts::{AdaptiveQueue, HashedStore};
use crate::problem::{Goal, Problem};
use crate::run::{
    Budget, BudgetHooks, Outcome, Pause, SearchResult, SkipOverflows, Stats, WithStats,
};
use crate::space::Space;

pub(super) struct Confirmation<State, C> {
    store: HashedStore<State, C>,
    open: AdaptiveQueue<C>,
    paused: Option<Paused<C>>,
    stats: Stats,
    is_done: bool,
}

impl<State, C: Cost> Default for Confirmation<State, C> {
    fn default() -> Self {
        Self {
            store: HashedStore::default(),
            open: AdaptiveQueue::default(),
            paused: None,
            stats: Stats::default(),
            is_done: false,
        }
    }
}

impl<State: Clone + Eq + Hash, C: Cost> Confirmation<State, C> {
    /// Returns the result of a search once it is confirmed, or else a stop. Call it only if some state
    /// may have been reached first by a path that was not its cheapest.
    #[cold]
    pub(super) fn confirm<S: Space<State = State, Cost = C>>(
        &mut self,
        problem: &Problem<S, impl Goal<State>>,
        result: SearchResult<S>,
        budget: &mut Budget,
    ) -> SearchResult<S> {
        let outcome = result?;
        let least_cost = match &outcome {
            Outcome::Found(solution) if solution.is_optimal() => solution.cost(),
            Outcome::Exhausted(_) if !problem.goal.is_empty() => C::INFINITE,
            _ => return Ok(outcome),
        };
        let mut stats = outcome.stats();
        let held = stats.peak_memory;
        budget.force_check();
        let end = budget.with_held(held, |budget| {
            budget.with_max_cost(C::INFINITE, |budget| self.search(problem, least_cost, budget))
        });
        stats += Stats { peak_memory: held + self.stats.peak_memory, ..self.stats };
        match end {
            Ok(()) => Ok(outcome.with_stats(stats)),
            Err(error) => Outcome::stopped_by(error, C::ZERO, stats, budget),
        }
    }

    /// Fails if a goal costs less than `least_cost`.
    fn search<S: Space<State = State, Cost = C>>(
        &mut self,
        problem: &Problem<S, impl Goal<State>>,
        least_cost: C,
        budget: &mut Budget,
    ) -> Result<(), Error> {
        let search = Problem::with_starts(&problem.space, problem.starts.clone()).dijkstra();
        let mut search =
            search.skipping_overflows().with_store(&mut self.store).with_queue(&mut self.open);
        if let Some(paused) = self.paused.take() {
            search = search.resuming(paused);
        }
        let mut end = Ok(());
        while !self.is_done && end.is_ok() {
            match search.settle_next(budget) {
                Ok(Some(settled)) if settled.cost < least_cost => {
                    if problem.goal.is_goal(&settled.state) {
                        // Nothing is kept, so a later run comes to the same goal again.
                        return Err(Error::HiddenData { method: "a search that ignores costs" });
                    }
                }
                Ok(_) => self.is_done = true,
                Err(error) => end = Err(error),
            }
        }
        self.stats = Stats { peak_memory: search.bytes(), ..search.stats() };
        self.paused = Some(search.pause());
        end
    }
}
