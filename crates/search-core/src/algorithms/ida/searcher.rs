//! The searcher: its choice of rule and kernel, and the loop that raises the bound.

use super::batched::Batched;
use super::in_place::MakeUndo;
use super::iteration::{Iteration, Node};
use super::kernel::{Kernel, PassResult, Subtree};
use super::recursive::Recursive;
use super::rule::{ParentOnly, Rule, WholePath};
use super::schedule::{Guess, Schedule};
use super::unsearched::Unsearched;
use crate::base::{Cost, Error, StopReason, check_cost, max_cost, min_cost};
use crate::problem::{Blind, Goal, Heuristic, Prefetch, Problem};
use crate::pruning::MovePruning;
use crate::run::{
    Budget, BudgetHooks, Fault, Limits, Observer, SearchResult, Searcher, Stats, conclude,
};
use crate::space::{Anchored, InPlace, Space};

/// A [`Searcher`] by IDA* or iterative deepening, in memory proportional to the depth.
///
/// Running a stopped one again continues from the node at which it stopped.
pub struct IdaStar<S: Space, G, H = Blind<<S as Space>::Cost>, R = WholePath, K = Recursive> {
    pub(super) problem: Problem<S, G, H>,
    pub(super) rule: R,
    pub(super) kernel: K,
    /// The bound of the next pass. No solution is cheaper, since the passes before it found none.
    bound: S::Cost,
    /// A higher bound that the next pass tries instead.
    guess: Option<Guess<S::Cost>>,
    schedule: Schedule<S::Cost>,
    /// What is left of that pass, if a stop has cut it short.
    rest_of_pass: Option<RestOfPass<S::State, S::Cost>>,
    stats: Stats,
    fault: Fault,
}

struct RestOfPass<State, C> {
    /// What is left of the starts that have been begun.
    unsearched: Unsearched<State, C>,
    /// How many of the starts that is.
    starts_begun: usize,
    /// The least f that has been cut off so far.
    next_bound: C,
    /// What the search had expanded when the pass began.
    expanded_before: u64,
}

impl<S: Space, G, H> Problem<S, G, H> {
    /// Searches by IDA*: depth first, under a bound on f = g + h that rises from pass to pass.
    ///
    /// - **Needs** an admissible heuristic, which need not be consistent, and a solution of at most
    ///   [`MAX_DEPTH`](crate::ida::MAX_DEPTH) moves. States need no `Hash`.
    /// - **Promises** the first of the cheapest paths in the order of the successors; or, in a finite
    ///   space, the proof that there is none.
    /// - **Costs** memory for one path. Where passes grow slowly, as under real costs, it raises the bound
    ///   by ever larger steps, so the last few passes are most of the work. It expands a state once for each
    ///   path there. So it suits puzzles and tours; on a map it can take exponentially longer than A*.
    ///
    /// # Examples
    ///
    /// ```
    /// use search_core::{Problem, Searcher, from_fn};
    ///
    /// let space = from_fn(|&n: &u32| [("*2", n * 2, 1), ("+1", n + 1, 1)]);
    /// // Nothing makes a number smaller, so one past the goal is a dead end.
    /// let estimate = |&n: &u32| if n > 10 { u32::MAX } else { (10 / n).ilog2() };
    /// let mut search = Problem::new(space, 1).goal_states([10]).heuristic(estimate).idastar();
    /// assert_eq!(search.run()?.found().unwrap().actions(), ["*2", "*2", "+1", "*2"]);
    /// # Ok::<(), search_core::Error>(())
    /// ```
    #[doc(alias = "IDA*")]
    pub fn idastar(self) -> IdaStar<S, G, H> {
        IdaStar {
            problem: self,
            rule: WholePath,
            kernel: Recursive,
            bound: S::Cost::ZERO,
            guess: None,
            schedule: Schedule::new(),
            rest_of_pass: None,
            stats: Stats::default(),
            fault: Fault::default(),
        }
    }

    /// Searches depth first under a rising bound on the cost, ignoring the heuristic.
    ///
    /// This is [`idastar`](Self::idastar) with an estimate of zero, and promises the same. Its time
    /// grows with the number of paths that are cheaper than the solution.
    ///
    /// # Examples
    ///
    /// ```
    /// use search_core::{Problem, Searcher, from_fn};
    ///
    /// let space = from_fn(|&n: &u32| [((), n * 2, 1), ((), n + 1, 1)]);
    /// assert_eq!(Problem::new(space, 1).goal_states([10]).iterative_deepening().run()?.cost(), Some(4));
    /// # Ok::<(), search_core::Error>(())
    /// ```
    #[doc(alias("IDDFS", "DFID"))]
    pub fn iterative_deepening(self) -> IdaStar<S, G> {
        self.blind().idastar()
    }
}

impl<S: Space, G, H, R, K> IdaStar<S, G, H, R, K> {
    /// Skips only the move back to the parent, instead of every state on the path.
    ///
    /// That is faster. But where no goal can be reached, or a cycle costs nothing, the search then
    /// continues until a limit stops it.
    #[doc(alias = "parent pruning")]
    pub fn assume_solvable(self) -> IdaStar<S, G, H, ParentOnly, K> {
        self.map(|problem, _, kernel| (problem, ParentOnly, kernel))
    }

    /// Skips the strings of moves that `pruning` has learned to be redundant. This implies
    /// [`assume_solvable`](Self::assume_solvable).
    pub fn pruned(self, pruning: &MovePruning) -> IdaStar<S, G, H, &MovePruning, K>
    where
        S: Anchored,
    {
        self.map(|problem, _, kernel| (problem, pruning, kernel))
    }

    /// Expands many nodes at a time, so that their reads from large tables overlap.
    pub fn batched(self) -> IdaStar<S, G, H, R, Batched>
    where
        H: Prefetch<S::State, S::Action>,
    {
        self.map(|problem, rule, _| (problem, rule, Batched))
    }

    /// Makes and undoes moves on one state instead of copying it. With no earlier states to compare
    /// with, this implies [`assume_solvable`](Self::assume_solvable).
    pub fn in_place(self) -> IdaStar<S, G, H, ParentOnly, MakeUndo>
    where
        S: InPlace,
    {
        self.map(|problem, _, _| (problem, ParentOnly, MakeUndo))
    }

    /// Makes the first pass at `bound`, a guess at the least cost. Any guess gives the same solution.
    ///
    /// A guess just below the least cost skips the passes before it. The bound falls below each solution
    /// that the pass finds, as in branch and bound, but a guess far too high is slow. Checkpoints and [two-sided](Self::two_sided) searches hold only proven bounds, and
    /// ignore the guess.
    #[doc(alias = "initial threshold")]
    pub fn starting_at(self, bound: S::Cost) -> Self {
        Self { guess: Some(Guess { bound, allowance: u64::MAX }), rest_of_pass: None, ..self }
    }

    /// Switches to another problem.
    pub fn restart(&mut self, problem: Problem<S, G, H>) {
        self.problem = problem;
        self.bound = S::Cost::ZERO;
        self.guess = None;
        self.schedule = Schedule::new();
        self.rest_of_pass = None;
        self.stats = Stats::default();
        self.fault = Fault::default();
    }

    /// Changes the problem, the rule or the kernel in a way that leaves the bound proven. An
    /// unfinished pass restarts, since its remaining nodes carry the states of the old rule's
    /// automaton.
    pub(super) fn map<NewG, NewH, NewR, NewK>(
        self,
        change: impl FnOnce(Problem<S, G, H>, R, K) -> (Problem<S, NewG, NewH>, NewR, NewK),
    ) -> IdaStar<S, NewG, NewH, NewR, NewK> {
        let Self { problem, rule, kernel, bound, guess, schedule, stats, fault, .. } = self;
        let (problem, rule, kernel) = change(problem, rule, kernel);
        IdaStar { problem, rule, kernel, bound, guess, schedule, rest_of_pass: None, stats, fault }
    }
}

impl<S, G, H, R, K> IdaStar<S, G, H, R, K>
where
    S: Space,
    G: Goal<S::State>,
    H: Heuristic<S::State, S::Action, Cost = S::Cost>,
    R: Rule<S>,
    K: Kernel<S, G, H, R>,
{
    /// Returns the whole tree of each start that is not a dead end.
    pub(super) fn roots(&self) -> Result<Vec<Subtree<S, H, R>>, Error> {
        let Problem { space, starts, heuristic, .. } = &self.problem;
        let mut roots = Vec::new();
        for start in starts {
            let (h, memo) = heuristic.evaluate(start);
            if h == S::Cost::INFINITE {
                continue;
            }
            let node = Node { g: S::Cost::ZERO, memo, fsm_state: self.rule.root(space, start)? };
            roots.push(Subtree {
                ancestors: Vec::new(),
                state: start.clone(),
                node,
                h: check_cost(h)?,
            });
        }
        Ok(roots)
    }

    /// Returns the bound of the next pass, which is never below the least estimate of a start.
    pub(super) fn next_bound(&self, roots: &[Subtree<S, H, R>]) -> S::Cost {
        let mut least_h = S::Cost::INFINITE;
        for root in roots {
            least_h = min_cost(least_h, root.h);
        }
        max_cost(self.bound, least_h)
    }

    /// Makes passes until one finds a solution, or cuts nothing off.
    fn deepen(
        &mut self,
        budget: &mut Budget,
        observer: &mut impl Observer<S::State, S::Cost>,
    ) -> PassResult<S> {
        let roots = self.roots()?;
        self.bound = self.next_bound(&roots);
        while self.bound != S::Cost::INFINITE {
            if self.rest_of_pass.is_none() {
                observer.bound_raised(self.bound);
                // With no cost limit, this only rules out an infinite guess.
                let is_useful =
                    |guess: &Guess<_>| self.bound < guess.bound && guess.bound < budget.max_cost();
                let given = self.guess.filter(is_useful);
                self.guess = given.or_else(|| self.schedule.guess(self.bound, budget.max_cost()));
            }
            if self.bound > budget.max_cost() {
                return Err(StopReason::Cost.into());
            }
            if let Some(guess) = self.guess {
                self.try_guess(guess, &roots, budget, observer)?;
            } else if let Some(states) = self.finish_pass(&roots, budget, observer)? {
                return Ok(Some(states));
            }
        }
        Ok(None)
    }

    /// Makes the pass of a guess, or the rest of it, unless that turns out too large. It only raises the
    /// proven bound. Once that is the least cost, a plain pass finds the first such solution.
    fn try_guess(
        &mut self,
        guess: Guess<S::Cost>,
        roots: &[Subtree<S, H, R>],
        budget: &mut Budget,
        observer: &mut impl Observer<S::State, S::Cost>,
    ) -> Result<(), Error> {
        let began =
            self.rest_of_pass.as_ref().map_or(self.stats.expanded, |rest| rest.expanded_before);
        let nodes_left = guess.allowance.saturating_sub(self.stats.expanded - began);
        let is_own_limit = nodes_left <= budget.nodes_left();
        match budget.with_nodes(nodes_left, |budget| self.finish_pass(roots, budget, observer)) {
            Ok(_) => {}
            Err(Error::Stopped(StopReason::Nodes)) if is_own_limit => self.schedule.drop_guess(),
            // A lower bound may keep the paths short enough, and their costs small enough.
            Err(Error::Stopped(StopReason::Depth | StopReason::Memory) | Error::Overflow) => {
                self.schedule.drop_guess()
            }
            Err(error) => return Err(error),
        }
        self.guess = None;
        self.rest_of_pass = None;
        Ok(())
    }

    /// Makes the pass of the guess or else of the bound, or the rest of that pass. Unless it returns a
    /// solution, it raises the proven bound.
    fn finish_pass(
        &mut self,
        roots: &[Subtree<S, H, R>],
        budget: &mut Budget,
        observer: &mut impl Observer<S::State, S::Cost>,
    ) -> PassResult<S> {
        let bound = self.guess.map_or(self.bound, |guess| guess.bound);
        let mut iteration =
            Iteration::new(&self.problem, &self.rule, bound, self.stats, budget, observer);
        let whole_pass = || RestOfPass {
            unsearched: Unsearched::new(),
            starts_begun: 0,
            next_bound: S::Cost::INFINITE,
            expanded_before: self.stats.expanded,
        };
        // After a solution or a failure nothing is put back, so the next run repeats the pass.
        let RestOfPass { mut unsearched, mut starts_begun, next_bound, expanded_before } =
            self.rest_of_pass.take().unwrap_or_else(whole_pass);
        iteration.next_bound = next_bound;
        iteration.lower_bound = self.bound;
        iteration.best_cost = self.guess.map(|_| self.schedule.best_cost);
        for root in roots {
            // This notes the f of each start that is beyond the bound.
            iteration.within_bound(root.node.g, root.h)?;
        }

        let left_by_stop =
            std::iter::from_fn(|| Subtree::take_from(&mut unsearched, &self.problem.heuristic));
        let starts = roots[starts_begun..].iter().inspect(|_| starts_begun += 1);
        let subtrees = left_by_stop.chain(starts.filter(|root| root.h <= bound).cloned());
        let result = self.kernel.search_each(&mut iteration, subtrees);
        self.stats = iteration.stats;
        let mut next_bound = iteration.next_bound;
        if let (Some(guess), Some(best_cost)) = (&mut self.guess, iteration.best_cost) {
            guess.bound = iteration.bound;
            self.schedule.best_cost = best_cost;
            next_bound = min_cost(next_bound, best_cost);
        }
        match result {
            Ok(None) => {
                self.schedule
                    .finish(self.stats.expanded - expanded_before, next_bound.minus(self.bound));
                self.bound = next_bound;
            }
            Err(Error::Stopped(_)) => {
                unsearched.prepend(iteration.unsearched);
                self.rest_of_pass =
                    Some(RestOfPass { unsearched, starts_begun, next_bound, expanded_before });
            }
            Ok(Some(_)) | Err(_) => {}
        }
        result
    }
}

impl<S, G, H, R, K> Searcher<S> for IdaStar<S, G, H, R, K>
where
    S: Space,
    G: Goal<S::State>,
    H: Heuristic<S::State, S::Action, Cost = S::Cost>,
    R: Rule<S>,
    K: Kernel<S, G, H, R>,
{
    fn run_within(&mut self, limits: &Limits) -> SearchResult<S> {
        self.run_with(&mut limits.start(), &mut ())
    }

    fn run_with(
        &mut self,
        budget: &mut Budget,
        observer: &mut impl Observer<S::State, S::Cost>,
    ) -> SearchResult<S> {
        self.fault.check()?;
        let end = self.deepen(budget, observer);
        let end = self.fault.keep(end);
        conclude(&self.problem.space, end, self.bound, self.stats, budget)
    }
}

/// For a solver that changes its heuristic between searches by IDA*.
pub trait ProvenBound<C> {
    /// Adopts the lower bound that an earlier search of this problem has proven, without checking it.
    fn with_proven_bound(self, bound: C) -> Self;
}

impl<S: Space, G, H, R, K> ProvenBound<S::Cost> for IdaStar<S, G, H, R, K> {
    fn with_proven_bound(self, bound: S::Cost) -> Self {
        if bound > self.bound { Self { bound, rest_of_pass: None, ..self } } else { self }
    }
}
