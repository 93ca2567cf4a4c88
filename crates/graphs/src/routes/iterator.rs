//! Routes one after another, whichever method finds them.

use std::sync;

use search_core::internal::{BudgetHooks, max_cost};
use search_core::{Budget, Cost, Limits, Outcome, Solution, StopReason, Stopped};

use super::cutoff::Cutoff;
use super::overflow_check::OverflowCheck;
use super::route::{Route, SharedSearch};
use super::search::{FoundRoute, RouteSearch};
use crate::model::error::Error;

/// The routes between two vertices, cheapest first, each found when it is asked for.
///
/// Routes that differ only in a parallel edge are distinct, unless those are [merged](crate::RouteQuery::merge_parallel). From a vertex to itself, the first is
/// the empty one. Ties come in the same order on every run. An error or a stop comes as one `Err`,
/// and then the iterator ends.
#[doc(alias("k_shortest_paths", "KSP"))]
pub struct Routes<'g, W> {
    shared: sync::Arc<SharedSearch<'g, W>>,
    overflow_check: OverflowCheck<'g, W>,
    /// Once the first route is found, `max_cost` is lowered to what the stretch allows.
    cutoff: Cutoff<W>,
    /// How many routes have been found.
    count: usize,
    /// The cost of the previous route.
    last_cost: W,
    /// The iterator's budget, or `None` after an error or a stop.
    budget: Option<Budget>,
}

impl<'g, W: Cost> Routes<'g, W> {
    pub(super) fn new(
        shared: SharedSearch<'g, W>,
        overflow_check: OverflowCheck<'g, W>,
        cutoff: Cutoff<W>,
        limits: &Limits,
    ) -> Self {
        Self {
            shared: sync::Arc::new(shared),
            overflow_check,
            cutoff,
            count: 0,
            last_cost: W::ZERO,
            budget: Some(limits.start()),
        }
    }

    /// Continues under these limits, also after a stop. Nodes and time count from this call, and
    /// reaching any limit gives [`Error::Stopped`].
    #[must_use]
    pub fn within(self, limits: &Limits) -> Self {
        Self { budget: Some(limits.start()), ..self }
    }

    /// Finds the next route on a budget from [`Limits::start`], which may serve many calls.
    ///
    /// A stop gives a cost that the next route is not below, and calling again continues from
    /// there.
    ///
    /// # Errors
    ///
    /// The cost of this very route overflows; a huge weight elsewhere is no error. Or the system has no
    /// more memory, and no limit was set on it.
    ///
    /// # Examples
    ///
    /// ```
    /// use search_core::{Limits, Outcome};
    ///
    /// let ring = graphs::Graph::directed(2, [(0, 1, 2), (1, 0, 3)])?;
    /// let mut walks = ring.walks(0, 1)?;
    /// let mut budget = Limits::new().cost(10).start();
    /// assert_eq!(walks.next_with(&mut budget)?.cost(), Some(2));
    /// assert_eq!(walks.next_with(&mut budget)?.cost(), Some(7));
    /// let Outcome::Stopped(stop) = walks.next_with(&mut budget)? else { panic!() };
    /// assert_eq!(stop.lower_bound(), 12);
    /// # Ok::<(), graphs::Error>(())
    /// ```
    pub fn next_with(&mut self, budget: &mut Budget) -> Result<Outcome<Route<'g, W>, W>, Error> {
        let mut search = self.shared.lock();
        match budget.allowing_any_stop(|budget| self.next_wanted(&mut **search, budget)) {
            Ok(Some(FoundRoute { id, cost })) => {
                // Floats summed in another order may fall a little short of the route before.
                let cost = max_cost(self.last_cost, cost);
                self.last_cost = cost;
                if self.count == 0 && self.cutoff.max_stretch.is_some() {
                    self.cutoff.max_cost = self.cutoff.max_cost_given(cost);
                    search.ignore_beyond(self.cutoff.max_cost);
                }
                self.count += 1;
                let route = Route::new(sync::Arc::clone(&self.shared), id, cost);
                Ok(Outcome::Found(Solution::new(route, cost, cost, search.stats())))
            }
            Ok(None) => Ok(Outcome::Exhausted(search.stats())),
            Err(error) => {
                let reason = budget.check_stop(error.into_stop()?)?;
                let lower_bound = max_cost(self.last_cost, search.lower_bound());
                Ok(Outcome::Stopped(Stopped::new(reason, lower_bound, search.stats())))
            }
        }
    }

    /// Returns the next route that the query wants.
    fn next_wanted(
        &self,
        search: &mut dyn RouteSearch<'g, W>,
        budget: &mut Budget,
    ) -> Result<Option<FoundRoute<W>>, search_core::Error> {
        if self.count >= self.cutoff.max_routes {
            return Ok(None);
        }
        let max_cost = self.cutoff.max_cost;
        if max_cost < W::INFINITE && max_cost <= budget.max_cost() {
            // To reach the query's own greatest cost is no stop, but the end of the list.
            return match budget.with_max_cost(max_cost, |budget| search.next_route(budget)) {
                Err(search_core::Error::Stopped(StopReason::Cost)) => Ok(None),
                next => next,
            };
        }
        let next = search.next_route(budget)?;
        // What has overflowed is beyond any greatest cost.
        if next.is_none() && max_cost == W::INFINITE && search.has_skipped_overflow() {
            self.overflow_check.confirm_end(self.count, budget)?;
        }
        Ok(next)
    }
}

impl<'g, W: Cost> Iterator for Routes<'g, W> {
    type Item = Result<Route<'g, W>, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut budget = self.budget.take()?;
        let next = self.next_with(&mut budget).and_then(|outcome| Ok(outcome.into_result()?));
        if next.is_ok() {
            self.budget = Some(budget);
        }
        next.map(|solution| solution.map(Solution::into_path)).transpose()
    }

    /// Stops at an error rather than skip it.
    fn nth(&mut self, n: usize) -> Option<Self::Item> {
        for _ in 0..n {
            if let Err(error) = self.next()? {
                return Some(Err(error));
            }
        }
        self.next()
    }
}
