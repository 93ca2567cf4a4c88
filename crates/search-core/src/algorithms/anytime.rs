//! Anytime search, by restarting weighted A* with falling weights.
//!
//! Richter, Thayer and Ruml, "The Joy of Forgetting: Faster Anytime Search via Restarting", ICAPS 2010.
//! A search that continued with its old queue would keep to the neighbourhood of the last solution. A
//! restart can also correct an early mistake. It stores only the states that could lead to a cheaper solution.

use std::hash::Hash;

use super::best_first::BestFirst;
use crate::base::{Cost, StopReason, just_below, max_cost, min_cost};
use crate::problem::{Goal, Heuristic, Problem};
use crate::run::{
    Budget, Limits, Observer, Outcome, SearchResult, Searcher, Solution, Stats, Stopped,
};
use crate::space::Space;
use crate::space::path::PathIn;

/// Below this weight a search costs nearly as much as A*, which is run instead.
const LEAST_WEIGHT: f64 = 1.1;

/// A [`Searcher`] that gives a better solution on each run; see [`Problem::anytime_astar`].
pub struct Anytime<S: Space, G, H> {
    search: BestFirst<S, G, H>,
    weight: f64,
    best: Option<Solution<PathIn<S>, S::Cost>>,
    /// The bound and the work of the searches before this one.
    lower_bound: S::Cost,
    stats: Stats,
}

impl<S: Space<State: Eq + Hash>, G, H> Problem<S, G, H> {
    /// Searches for some solution soon, and then for better ones. It begins as
    /// [`weighted_astar`](Self::weighted_astar) with `first_weight`, and halves the excess over 1 each time.
    ///
    /// - **Needs** an admissible heuristic, and a primitive type of cost.
    /// - **Promises** that each run gives a cheaper solution than the last, or the last one again as
    ///   [optimal](Solution::is_optimal). Each comes with a true lower bound. Once it is optimal, every
    ///   run returns it at once, under any limits.
    /// - **Costs** a weighted search for each weight, and A* at the end.
    ///
    /// # Examples
    ///
    /// ```
    /// use search_core::prelude::*;
    ///
    /// let line = from_pairs(|&x: &i32| [(x + 1, 1), (x + 10, 15)]);
    /// let problem = Problem::new(line, 0).goal_states([20]).heuristic(|x| (20 - x).abs());
    /// let mut search = problem.anytime_astar(3.0);
    /// let mut costs = Vec::new();
    /// while let Outcome::Found(solution) = search.run()? {
    ///     costs.push(solution.cost());
    ///     if solution.is_optimal() {
    ///         break;
    ///     }
    /// }
    /// assert_eq!(costs, [30, 20]);
    /// # Ok::<(), search_core::Error>(())
    /// ```
    #[doc(alias("RWA*", "ARA*"))]
    pub fn anytime_astar(self, first_weight: f64) -> Anytime<S, G, H> {
        let search = self.weighted_astar(first_weight);
        Anytime {
            search,
            weight: first_weight,
            best: None,
            lower_bound: S::Cost::ZERO,
            stats: Stats::default(),
        }
    }
}

impl<S: Space, G, H> Anytime<S, G, H> {
    /// Returns the best solution so far, which is what to use once a run has been stopped.
    pub fn best(&self) -> Option<&Solution<PathIn<S>, S::Cost>> {
        self.best.as_ref()
    }

    /// Adds up the search that has just ended, and sets up the next.
    fn lower_the_weight(&mut self) {
        self.stats += self.search.stats();
        let mut weight = self.weight;
        // If the best solution is already within a weight of the lower bound, that weight might only
        // find it again.
        if let Some(best) = &self.best {
            weight = weight.min(best.cost().to_f64() / self.lower_bound.to_f64());
            self.search.upper_bound = just_below(best.cost());
        }
        weight = 1.0 + (weight - 1.0) / 2.0;
        self.weight = if weight < LEAST_WEIGHT { 1.0 } else { weight };
        self.search.restart_with_weight(self.weight);
    }
}

impl<S, G, H> Searcher<S> for Anytime<S, G, H>
where
    S: Space<State: Eq + Hash>,
    G: Goal<S::State>,
    H: Heuristic<S::State, S::Action, Cost = S::Cost>,
{
    fn run_within(&mut self, limits: &Limits) -> SearchResult<S> {
        self.run_with(&mut limits.start(), &mut ())
    }

    fn run_with(
        &mut self,
        budget: &mut Budget,
        observer: &mut impl Observer<S::State, S::Cost>,
    ) -> SearchResult<S> {
        loop {
            if self.lower_bound > budget.max_cost() {
                return Ok(Outcome::stopped(StopReason::Cost, self.lower_bound, self.stats));
            }
            if let Some(best) = self.best.as_ref().filter(|best| best.is_optimal()) {
                return Ok(Outcome::Found(best.clone()));
            }
            let outcome = self.search.run_with(budget, observer)?;
            let mut stats = self.stats;
            stats += outcome.stats();
            let mut lower_bound = max_cost(self.lower_bound, self.search.lower_bound());
            if let Some(best) = &self.best {
                lower_bound = min_cost(lower_bound, best.cost());
            }
            let found = match outcome {
                Outcome::Found(found) => found,
                // Nothing is cheaper than the best solution, if there is one.
                Outcome::Exhausted(_) => {
                    let Some(best) = self.best.take() else { return Ok(Outcome::Exhausted(stats)) };
                    let cost = best.cost();
                    self.lower_bound = cost;
                    self.stats = stats;
                    self.best = Some(Solution::new(best.into_path(), cost, cost, stats));
                    continue;
                }
                // The weighted search found a goal beyond the cost limit. A lower weight may find one
                // within it.
                Outcome::Stopped(stop)
                    if stop.reason() == StopReason::Cost && self.weight > 1.0 =>
                {
                    self.lower_bound = lower_bound;
                    self.lower_the_weight();
                    continue;
                }
                Outcome::Stopped(stop) => {
                    let stopped = Stopped::new(stop.reason(), lower_bound, stats);
                    return Ok(Outcome::Stopped(stopped.with_closest(stop.closest().cloned())));
                }
            };

            let is_better = self.best.as_ref().is_none_or(|best| found.cost() < best.cost());
            let best = match self.best.take() {
                Some(best) if !is_better => best,
                _ => found,
            };
            let cost = best.cost();
            // A*'s solution is optimal, even if float rounding leaves its bound slightly below the
            // cost.
            self.lower_bound = if self.weight == 1.0 { cost } else { min_cost(lower_bound, cost) };
            let best = Solution::new(best.into_path(), cost, self.lower_bound, stats);
            self.best = Some(best.clone());
            self.lower_the_weight();
            if is_better {
                return Ok(Outcome::Found(best));
            }
        }
    }
}
