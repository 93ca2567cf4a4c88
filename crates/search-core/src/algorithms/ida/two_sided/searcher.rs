//! The two-sided searcher: for each cost in turn, it chooses thresholds, fills the filter, and probes.

use std::hash::Hash;

use super::filter::{Filter, StateHash};
use super::plan::{KeyHistogram, PassPlan};
use super::sides::{Keys, NO_THRESHOLD, ProbeGoal, Sides};
use crate::algorithms::ida::divide::Checkpoint;
use crate::algorithms::ida::iteration::{MAX_DEPTH, level_bytes};
use crate::algorithms::ida::kernel::Kernel;
use crate::algorithms::ida::recursive::Recursive;
use crate::algorithms::ida::rule::{Rule, WholePath};
use crate::algorithms::ida::sample::ByF;
use crate::algorithms::ida::searcher::IdaStar;
use crate::base::{Cost, Error, StopReason};
use crate::parts::memory;
use crate::problem::{GoalSet, Heuristic, Problem};
use crate::run::{
    Budget, BudgetHooks, Fault, Limits, Observer, SearchResult, Searcher, Stats, conclude,
};
use crate::space::{Space, path};

/// Of the memory that is left, one part in this many is kept for the paths of the search itself.
const SPARE_SHARE: usize = 8;
/// How many paths of each sample are checked for moves that cannot be undone.
const PATHS_CHECKED: usize = 8;

/// A [`Searcher`] by IDA* from both ends; see [`IdaStar::two_sided`].
pub struct TwoSided<S: Space, H, B, R = WholePath, K = Recursive> {
    /// Searches the side that [`set_side`](Self::set_side) last chose, so every use begins with that
    /// call.
    ida: IdaStar<S, ProbeGoal<S::State>, Sides<H, B>, R, K>,
    starts: Vec<S::State>,
    /// The states and the cost of the cheapest solution given to [`offer`](Self::offer).
    known: Option<(Vec<S::State>, S::Cost)>,
    pass: Option<Pass<S::Cost>>,
    /// The checkpoint of `run`, whose caller supplies none.
    own_checkpoint: Option<Checkpoint<S::Cost>>,
    fault: Fault,
}

/// The pass that the filter is for.
struct Pass<C> {
    bound: C,
    plan: PassPlan,
    /// What is left of the fill, once that has begun.
    fill: Option<Checkpoint<C>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Forward,
    Backward,
}

impl<S: Space, H, R, K> IdaStar<S, GoalSet<S::State>, H, R, K> {
    /// Searches from both ends, given a second heuristic that estimates the cost back to the start.
    ///
    /// Each pass first searches backwards for a while, and keeps what it meets in a Bloom filter of 4
    /// to 8 bits a state. The forward search can then stop far sooner. On hard puzzles that saves half
    /// of the nodes or far more, though each costs two estimates. Call it last: it keeps the rule and
    /// the kernel.
    ///
    /// - **Needs** integer costs, moves that can each be undone at the same cost, and *consistent*
    ///   heuristics: no move changes either by more than it costs. A violation that the search detects
    ///   is an error, and an undetected one may give a more expensive solution, so test with
    ///   [`check_two_sided`](crate::Problem::check_two_sided).
    /// - **Promises** the solution of plain IDA*, unless one [that it was given](TwoSided::offer) proves to
    ///   be as cheap.
    /// - **Costs** a pass for every cost below the least, so it suits small costs. The filter takes
    ///   what the memory limit leaves, and less only makes it slower. Each pass begins with two
    ///   [samples](crate::ida::AnyIdaStar::estimate_pass), which count no nodes and are not cut short
    ///   by a limit. An observer sees only the bounds.
    ///
    /// # Examples
    ///
    /// ```
    /// use search_core::{FnHeuristic, Limits, Problem, Searcher, from_states};
    ///
    /// // Pancakes. A flip parts only one pair of neighbours, so count those that `target` lacks.
    /// type Stack = [u8; 10];
    /// let flips = from_states(|&stack: &Stack| (2..=10).map(move |top| {
    ///     let mut flipped = stack;
    ///     flipped[..top].reverse();
    ///     flipped
    /// }));
    /// let gaps = |target: Stack| move |stack: &Stack| {
    ///     let place = |pancake| target.iter().position(|other| other == pancake).unwrap();
    ///     stack.windows(2).filter(|pair| place(&pair[0]).abs_diff(place(&pair[1])) > 1).count()
    /// };
    ///
    /// let start = [3, 7, 0, 9, 5, 2, 8, 4, 1, 6];
    /// let goal = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9];
    /// let problem = Problem::new(flips, start).goal_states([goal]).heuristic(gaps(goal));
    /// let to_start = FnHeuristic::new(gaps(start));
    /// assert!(problem.check_two_sided(&to_start, &Limits::new().nodes(1000))?.is_passed());
    ///
    /// let both_ways = problem.clone().idastar().two_sided(to_start).run()?;
    /// assert_eq!(both_ways.path(), problem.idastar().run()?.path());
    /// # Ok::<(), search_core::Error>(())
    /// ```
    #[doc(alias("BAE*", "DIBBS", "bidirectional IDA*", "Bloom filter"))]
    pub fn two_sided<B>(self, to_start: B) -> TwoSided<S, H, B, R, K>
    where
        B: Heuristic<S::State, S::Action, Cost = S::Cost>,
    {
        let starts = self.problem.starts.to_vec();
        let ida = self.map(|problem, rule, kernel| {
            let Problem { space, starts, goal, heuristic } = problem;
            let goal = ProbeGoal { goals: goal, is_backward: false };
            let heuristic = Sides {
                to_goal: heuristic,
                to_start,
                is_backward: false,
                keys: Keys { bound: 0 },
                threshold: NO_THRESHOLD,
                cost_step: 1,
                filter: Filter::none(),
            };
            (Problem { space, starts, goal, heuristic }, rule, kernel)
        });
        TwoSided {
            ida,
            starts,
            known: None,
            pass: None,
            own_checkpoint: None,
            fault: Fault::default(),
        }
    }
}

impl<S, H, B, R, K> TwoSided<S, H, B, R, K>
where
    S: Space<State: Eq + Hash>,
    H: Heuristic<S::State, S::Action, Cost = S::Cost>,
    B: Heuristic<S::State, S::Action, Cost = S::Cost>,
    R: Rule<S>,
    K: Kernel<S, ProbeGoal<S::State>, Sides<H, B>, R>,
{
    /// Promises that the cost of every solution is the start's estimate plus a multiple of `step`, so that
    /// the passes between can be skipped. For sliding tiles it is 2. Several starts whose estimates
    /// differ by other than whole steps are an error.
    #[must_use]
    #[doc(alias = "parity")]
    pub fn cost_step(mut self, step: S::Cost) -> Self {
        if S::Cost::WHOLE && step > S::Cost::ZERO {
            self.ida.problem.heuristic.cost_step = step.key();
        }
        self
    }

    /// Supplies a known solution, such as a beam's, by its states from a start to a goal. The search
    /// then ends as soon as nothing cheaper can exist, which saves its last and longest pass. Of
    /// several it keeps the first of the cheapest.
    ///
    /// # Errors
    ///
    /// [`Error::BrokenPath`] if the states are not a solution, or a failure of the space.
    #[doc(alias("upper bound", "incumbent", "known solution"))]
    pub fn offer(&mut self, states: Vec<S::State>) -> Result<(), Error> {
        if !states.first().is_some_and(|first| self.starts.contains(first)) {
            return Err(Error::BrokenPath { step: 0 });
        }
        let (path, cost) = path::reconstruct(&self.ida.problem.space, states)?;
        if !self.ida.problem.goal.goals.states().contains(path.end()) {
            return Err(Error::BrokenPath { step: path.states().len() });
        }
        if self.known.as_ref().is_none_or(|&(_, known_cost)| cost < known_cost) {
            self.known = Some((path.into_states(), cost));
        }
        Ok(())
    }

    /// Works like [`AnyIdaStar::advance`](crate::ida::AnyIdaStar::advance), on a checkpoint that any
    /// IDA* on the same problem has made. The filter is not part of a checkpoint, so a new searcher
    /// fills it again, and gains nothing if it is stopped before that is done. So keep the searcher
    /// between short runs, or shorten the fill by a lower memory limit.
    ///
    /// # Errors
    ///
    /// Those of any search, [`Error::UnsuitableCost`], [`Error::NotTwoSided`] or [`Error::ForeignWork`].
    pub fn advance(
        &mut self,
        checkpoint: &mut Checkpoint<S::Cost>,
        budget: &mut Budget,
    ) -> SearchResult<S> {
        self.advance_with(checkpoint, budget, &mut ())
    }

    /// Returns about how many nodes it has left in the pass of a checkpoint, on both sides, with the filter
    /// that the budget allows.
    ///
    /// # Errors
    ///
    /// As for [`advance`](Self::advance).
    pub fn estimate_rest(
        &mut self,
        checkpoint: &Checkpoint<S::Cost>,
        budget: &Budget,
    ) -> Result<f64, Error> {
        self.set_side(Side::Forward, NO_THRESHOLD);
        self.ida.check_starts(checkpoint)?;
        let plan = self.plan_pass(checkpoint, budget)?;
        let Some(fill) = self.pass.as_ref().and_then(|pass| pass.fill.clone()) else {
            return Ok(plan.fill_nodes + plan.probe_nodes);
        };
        let unlimited = &mut Limits::new().start();
        self.set_side(Side::Backward, plan.backward_threshold.unwrap_or(NO_THRESHOLD));
        let backward = self.ida.sample_pending(&fill, &mut ByF, unlimited)?;
        let keys = self.ida.problem.heuristic.keys;
        self.set_side(Side::Forward, plan.forward_threshold(keys));
        let histogram = &mut KeyHistogram::new(keys);
        let forward = self.ida.sample_pending(checkpoint, histogram, unlimited)?;
        Ok(backward.nodes() + forward.nodes())
    }

    fn advance_with(
        &mut self,
        checkpoint: &mut Checkpoint<S::Cost>,
        budget: &mut Budget,
        observer: &mut impl Observer<S::State, S::Cost>,
    ) -> SearchResult<S> {
        self.fault.check()?;
        let end = self.deepen(checkpoint, budget, observer);
        let end = self.fault.keep(end);
        conclude(&self.ida.problem.space, end, checkpoint.bound, checkpoint.stats, budget)
    }

    fn deepen(
        &mut self,
        checkpoint: &mut Checkpoint<S::Cost>,
        budget: &mut Budget,
        observer: &mut impl Observer<S::State, S::Cost>,
    ) -> Result<Option<Vec<S::State>>, Error> {
        check_costs::<S::Cost>()?;
        self.set_side(Side::Forward, NO_THRESHOLD);
        self.ida.check_starts(checkpoint)?;
        while !checkpoint.is_finished() {
            self.skip_impossible_costs(checkpoint)?;
            if self.pass.as_ref().is_none_or(|pass| pass.bound != checkpoint.bound) {
                observer.bound_raised(checkpoint.bound);
            }
            if let Some((states, cost)) = &self.known
                && *cost <= checkpoint.bound
            {
                return Ok(Some(states.clone()));
            }
            if checkpoint.bound > budget.max_cost() {
                return Err(StopReason::Cost.into());
            }
            budget.check()?;
            let plan = self.plan_pass(checkpoint, budget)?;
            budget.with_held(plan.filter_bytes, |budget| {
                self.finish_pass(plan, checkpoint, budget)
            })?;
            checkpoint.raise_bound_if_due();
        }
        self.ida.solution_of(checkpoint)
    }

    /// Raises the bound to the next cost that a solution can have.
    fn skip_impossible_costs(&mut self, checkpoint: &mut Checkpoint<S::Cost>) -> Result<(), Error> {
        let step = self.ida.problem.heuristic.cost_step;
        if step == 1 {
            return Ok(());
        }
        let roots = self.ida.roots()?;
        let Some(root) = roots.first() else { return Ok(()) };
        let residue = root.h.key() % step;
        if roots.iter().any(|other| other.h.key() % step != residue) {
            return Err(Error::NotTwoSided {
                need: "starts whose estimates differ by whole steps",
            });
        }
        let bound = checkpoint.bound.key();
        let shortfall = (residue + step - bound % step) % step;
        if shortfall > 0 {
            checkpoint.begin_pass(checkpoint.bound.plus(S::Cost::saturate(shortfall))?);
        }
        Ok(())
    }

    /// Sets the starts, the goal and the heuristic for a search of one side.
    fn set_side(&mut self, side: Side, threshold: i64) {
        let Problem { starts, goal, heuristic, .. } = &mut self.ida.problem;
        let is_backward = side == Side::Backward;
        goal.is_backward = is_backward;
        heuristic.is_backward = is_backward;
        heuristic.threshold = threshold;
        *starts =
            if is_backward { goal.goals.states() } else { &self.starts }.iter().cloned().collect();
    }

    /// Returns the plan for the checkpoint's pass. It makes a new plan unless the current one fits the
    /// memory.
    fn plan_pass(
        &mut self,
        checkpoint: &Checkpoint<S::Cost>,
        budget: &Budget,
    ) -> Result<PassPlan, Error> {
        check_costs::<S::Cost>()?;
        let bound = checkpoint.bound;
        let path_bytes = self.path_bytes(bound);
        let leaves_room =
            |plan: PassPlan| budget.fits(plan.filter_bytes.saturating_add(path_bytes));
        if let Some(pass) = &self.pass
            && pass.bound == bound
            && leaves_room(pass.plan)
        {
            return Ok(pass.plan);
        }
        self.pass = None;
        self.ida.problem.heuristic.filter = Filter::none();
        self.ida.problem.heuristic.keys = Keys { bound: bound.key() };

        let goals = self.ida.problem.goal.goals.states().len();
        let backward = self.sample_keys(Side::Backward, &Checkpoint::new("", goals, bound))?;
        let forward = self.sample_keys(Side::Forward, checkpoint)?;
        let mut max_bytes = budget.memory_left() - budget.memory_left() / SPARE_SHARE;
        let mut plan = PassPlan::quickest(&forward, &backward, max_bytes);
        // Under a tight limit, the memory kept back may be too little for a path, and the system may
        // have less than the limit.
        while plan.filter_bytes > 0
            && !(leaves_room(plan) && memory::is_available(plan.filter_bytes))
        {
            max_bytes = plan.filter_bytes / 2;
            plan = PassPlan::quickest(&forward, &backward, max_bytes);
        }
        self.pass = Some(Pass { bound, plan, fill: None });
        Ok(plan)
    }

    /// Returns the size of the longest path of a pass, unless some moves are free.
    fn path_bytes(&self, bound: S::Cost) -> usize {
        let states = bound.key().min(MAX_DEPTH as u64) as usize + 1;
        let bytes_of = |start| level_bytes::<S, R>(&self.ida.problem.space, start, true);
        states.saturating_mul(self.starts.first().map_or(0, bytes_of))
    }

    #[cfg(test)]
    pub(super) fn force_plan(&mut self, bound: S::Cost, plan: PassPlan) {
        self.ida.problem.heuristic.keys = Keys { bound: bound.key() };
        self.pass = Some(Pass { bound, plan, fill: None });
    }

    /// Samples what is pending on one side, with nothing cut.
    fn sample_keys(
        &mut self,
        side: Side,
        checkpoint: &Checkpoint<S::Cost>,
    ) -> Result<KeyHistogram, Error> {
        self.set_side(side, NO_THRESHOLD);
        let mut histogram = KeyHistogram::new(self.ida.problem.heuristic.keys);
        let unlimited = &mut Limits::new().start();
        let estimate = self.ida.sample_pending(checkpoint, &mut histogram, unlimited)?;
        for states in estimate.typical_paths(PATHS_CHECKED) {
            for state in &states {
                if path::first_one_way_move(&self.ida.problem.space, state)?.is_some() {
                    return Err(Error::NotTwoSided {
                        need: "moves that can each be undone at the same cost",
                    });
                }
            }
        }
        Ok(histogram)
    }

    /// Finishes the fill, and then the probe.
    fn finish_pass(
        &mut self,
        plan: PassPlan,
        checkpoint: &mut Checkpoint<S::Cost>,
        budget: &mut Budget,
    ) -> Result<(), Error> {
        let mut has_filled_all = false;
        if let Some(threshold) = plan.backward_threshold {
            self.set_side(Side::Backward, threshold);
            let Self { ida, pass, .. } = self;
            let fill = &mut pass.as_mut().expect("the pass has been planned").fill;
            let fill = match fill {
                Some(fill) => fill,
                None => {
                    let Problem { starts: goals, heuristic, .. } = &mut ida.problem;
                    heuristic.filter = Filter::empty(plan.filter_bytes)?;
                    // A kernel asks the heuristic only about children.
                    for goal in goals.iter() {
                        heuristic.filter.insert(StateHash::of(goal));
                    }
                    fill.insert(Checkpoint::new("", goals.len(), checkpoint.bound))
                }
            };
            let end = ida.search_pending(fill, plan.fill_nodes as u64, budget);
            checkpoint.stats +=
                Stats { peak_memory: plan.filter_bytes, ..std::mem::take(&mut fill.stats) };
            has_filled_all = fill.next_bound == S::Cost::INFINITE;
            end?;
        }

        self.set_side(Side::Forward, plan.forward_threshold(self.ida.problem.heuristic.keys));
        self.ida.search_pending(checkpoint, plan.probe_nodes as u64, budget)?;
        if has_filled_all {
            // Nothing was cut from the goal's side, so there is no solution beyond this bound either.
            checkpoint.next_bound = S::Cost::INFINITE;
        }
        Ok(())
    }
}

fn check_costs<C: Cost>() -> Result<(), Error> {
    if C::WHOLE {
        Ok(())
    } else {
        Err(Error::UnsuitableCost { method: "two-sided IDA*", need: "integers of up to 64 bits" })
    }
}

impl<S, H, B, R, K> Searcher<S> for TwoSided<S, H, B, R, K>
where
    S: Space<State: Eq + Hash>,
    H: Heuristic<S::State, S::Action, Cost = S::Cost>,
    B: Heuristic<S::State, S::Action, Cost = S::Cost>,
    R: Rule<S>,
    K: Kernel<S, ProbeGoal<S::State>, Sides<H, B>, R>,
{
    fn run_within(&mut self, limits: &Limits) -> SearchResult<S> {
        self.run_with(&mut limits.start(), &mut ())
    }

    fn run_with(
        &mut self,
        budget: &mut Budget,
        observer: &mut impl Observer<S::State, S::Cost>,
    ) -> SearchResult<S> {
        let mut checkpoint = match self.own_checkpoint.take() {
            Some(checkpoint) => checkpoint,
            None => {
                self.set_side(Side::Forward, NO_THRESHOLD);
                Checkpoint::new("", self.starts.len(), self.ida.next_bound(&self.ida.roots()?))
            }
        };
        let outcome = self.advance_with(&mut checkpoint, budget, observer);
        self.own_checkpoint = Some(checkpoint);
        outcome
    }
}
