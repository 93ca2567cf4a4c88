//! The loop of a best-first search, and the three ways to run it: to a goal with its path, to a
//! goal's node, or to the next state that is settled.

use std::borrow::Cow;

use super::blocks::Blocks;
use super::expansion::{Expansion, enqueue, is_beyond, state_of};
use super::searcher::{BestFirst, Popped, ResumePoint};
use crate::base::{Cost, Error, StopReason, max_cost};
use crate::parts::{MAX_CHILDREN, NodeId, Queue, Store};
use crate::problem::{Goal, Heuristic, Problem};
use crate::run::{
    Budget, BudgetHooks, Limits, Observer, Outcome, SearchResult, Searcher, Solution, Stopped,
};
use crate::space::{FirstError, MoveList, Space, Successors};

/// A state that has left the queue; see [`BestFirst::settle_next`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Settled<State, C> {
    /// The state itself.
    pub state: State,
    /// The cost of the cheapest known path to it: its g.
    pub cost: C,
    /// Its number in the store, for [`BestFirst::trail`].
    pub node: NodeId,
}

/// Where an expansion gets its moves from; see [`MoveList`].
enum Moves<'a, S: Space> {
    Of(&'a S::State),
    Listed(&'a mut MoveList<S::State, S::Action, S::Cost>),
}

type SettledIn<S> = Settled<<S as Space>::State, <S as Space>::Cost>;

impl<S, G, H, St, Q> BestFirst<S, G, H, St, Q>
where
    S: Space,
    G: Goal<S::State>,
    H: Heuristic<S::State, S::Action, Cost = S::Cost>,
    St: Store<S>,
    Q: Queue<S::Cost>,
{
    /// Runs like [`Searcher::run_with`], but names the last node instead of building the path.
    /// [`trail`](Self::trail) gives its states.
    ///
    /// # Errors
    ///
    /// Those of any [`Searcher`].
    pub fn next_goal(
        &mut self,
        budget: &mut Budget,
        observer: &mut impl Observer<S::State, S::Cost>,
    ) -> Result<Outcome<NodeId, S::Cost>, Error> {
        let end = self.run_until(G::is_goal, budget, observer);
        // A search that could not even start has allocated nothing.
        if self.progress.resume.is_some() {
            self.progress.stats.peak_memory = self.bytes();
        }
        match end {
            Ok(Some(Popped { node, g, .. })) => {
                Ok(Outcome::Found(Solution::new(node, g, self.lower_bound(), self.progress.stats)))
            }
            Ok(None) => Ok(Outcome::Exhausted(self.progress.stats)),
            Err(error) => {
                let reason = budget.check_stop(error.into_stop()?)?;
                let stopped = Stopped::new(reason, self.lower_bound(), self.progress.stats);
                let closest = self.progress.resume.and_then(|resume| resume.closest);
                Ok(Outcome::Stopped(stopped.with_closest(closest)))
            }
        }
    }

    /// Expands the state that the last call returned, and returns the next to leave the queue, or
    /// `None` once the queue is empty. The goal plays no part.
    ///
    /// Under an inconsistent heuristic a state may come again, at a lower cost.
    ///
    /// # Errors
    ///
    /// An invalid or overflowing cost, or a failure of the space. After [`Error::Stopped`], calling
    /// again resumes the search.
    #[inline]
    pub fn settle_next(&mut self, budget: &mut Budget) -> Result<Option<SettledIn<S>>, Error> {
        let Some(Popped { node, g, .. }) = self.run_until(|_, _| true, budget, &mut ())? else {
            return Ok(None);
        };
        Ok(Some(Settled { state: self.store.state(&self.problem.space, node), cost: g, node }))
    }

    /// Queues a node again that the search skipped because `Store::close` returned `None`.
    pub(crate) fn requeue(&mut self, node: NodeId, g: S::Cost) -> Result<(), Error> {
        let (h, _) = self.problem.heuristic.evaluate(&self.store.state(&self.problem.space, node));
        enqueue(&mut self.open, node, g, h, self.weight, &self.progress.expanded)
    }

    /// Starts or resumes the search, and returns the next node whose state `is_wanted`, or `None` once
    /// the queue is empty.
    #[inline(always)]
    fn run_until(
        &mut self,
        is_wanted: impl Fn(&G, &S::State) -> bool,
        budget: &mut Budget,
        observer: &mut impl Observer<S::State, S::Cost>,
    ) -> Result<Option<Popped<S::Cost>>, Error> {
        self.progress.fault.check()?;
        // The loop works on a copy, which the compiler can keep in registers.
        let mut resume = match self.progress.resume {
            Some(resume) => resume,
            None => self.queue_starts(budget)?,
        };
        let end = self.main_loop(&mut resume, is_wanted, budget, observer);
        self.progress.resume = Some(resume);
        self.progress.fault.keep(end)?;
        Ok(resume.current)
    }

    fn queue_starts(&mut self, budget: &Budget) -> Result<ResumePoint<S::Cost>, Error> {
        // A ranked store allocates all of itself at the reset.
        if !budget.fits(self.bytes_with(self.problem.starts.len())) {
            return Err(StopReason::Memory.into());
        }
        self.weight.check::<S::Cost>()?;
        let Problem { space, starts, heuristic, .. } = &self.problem;
        self.store.reset(space)?;
        self.open.clear();
        for start in starts {
            let g = S::Cost::ZERO;
            if self.upper_bound != S::Cost::INFINITE
                && is_beyond(heuristic, start, g, self.upper_bound)
            {
                continue;
            }
            if let Some(node) = self.store.relax(space, start.clone(), g, None)? {
                let (h, _) = heuristic.evaluate(start);
                enqueue(&mut self.open, node, g, h, self.weight, &self.progress.expanded)?;
            }
        }
        if let (1.., _) = self.store.postponed() {
            self.flush()?;
        }
        Ok(ResumePoint {
            blocks: Blocks::default(),
            current: None,
            largest_f: S::Cost::ZERO,
            closest: None,
            least_h: S::Cost::INFINITE,
        })
    }

    /// Expands nodes until one is wanted, the queue is empty, or a limit or an error intervenes. The
    /// current node is then left in `resume.current`, from which the next run resumes.
    #[inline(always)]
    fn main_loop(
        &mut self,
        resume: &mut ResumePoint<S::Cost>,
        is_wanted: impl Fn(&G, &S::State) -> bool,
        budget: &mut Budget,
        observer: &mut impl Observer<S::State, S::Cost>,
    ) -> Result<(), Error> {
        let cost_limit = budget.max_cost::<S::Cost>();
        // Only an f beyond this proves that every solution is beyond the limit. A goal that is too
        // expensive stops the search as well, which under a weight proves nothing.
        let f_limit = self.weight.times(cost_limit);
        let Some(mut popped) = resume.current.take().or_else(|| self.pop()) else { return Ok(()) };
        let mut listed = MoveList::new();
        let end = loop {
            let Popped { node, f, g, is_reported } = popped;
            if f > resume.largest_f {
                resume.blocks.layer_began = self.progress.stats.expanded;
                observer.bound_raised(self.weight.lower_bound(f));
            }
            resume.largest_f = max_cost(resume.largest_f, f);
            let h = f.minus(g);
            if h < resume.least_h {
                resume.least_h = h;
                resume.blocks.descents += 1;
                resume.closest = Some(node);
            }

            // A goal is tested as it leaves the queue, not as it enters: only now is no way cheaper.
            let state = state_of(&self.store, &self.problem.space, node);
            let ends_run = !is_reported && is_wanted(&self.problem.goal, &state);
            if f > f_limit || (ends_run && g > cost_limit) {
                break Err(StopReason::Cost.into());
            }
            if ends_run {
                popped.is_reported = true;
                break Ok(());
            }

            let bytes_after =
                |expansions| self.bytes_with(self.progress.stats.forecast_successors(expansions));
            if let Err(reason) =
                budget.spend(self.weight.lower_bound(resume.largest_f), bytes_after)
            {
                break Err(reason.into());
            }
            observer.expanded(&state);
            let memo = self.memo_of(&state);
            let expanded = match state {
                Cow::Owned(state) => self.expand(node, g, memo, Moves::Of(&state)),
                Cow::Borrowed(state) => {
                    let parent =
                        || Some(self.store.state(&self.problem.space, self.store.parent(node)?));
                    match listed.fill(&self.problem.space, state, parent) {
                        Ok(()) => self.expand(node, g, memo, Moves::Listed(&mut listed)),
                        Err(error) => Err(error),
                    }
                }
            };
            if let Err(error) = expanded {
                break Err(error);
            }
            let Some(next) = self.next_in_block(resume, h)? else { return Ok(()) };
            popped = next;
        };
        resume.current = Some(popped);
        end
    }

    /// Pops the node to follow one that has just been expanded with the estimate `h`. The store is
    /// flushed first, unless the node may join the [block](super::blocks).
    #[inline(always)]
    fn next_in_block(
        &mut self,
        resume: &mut ResumePoint<S::Cost>,
        h: S::Cost,
    ) -> Result<Option<Popped<S::Cost>>, Error> {
        let (postponed, least_g) = self.store.postponed();
        if postponed == 0 {
            return Ok(self.pop());
        }
        // A weighted search is one long dive.
        if resume.blocks.add() && postponed < MAX_CHILDREN && self.weight.is_one() {
            let proven = max_cost(resume.largest_f, least_g);
            while let Some((f, node)) = self.open.pop_within(proven) {
                if let Some(g) = self.store.close(node) {
                    return Ok(Some(Popped { node, f, g, is_reported: false }));
                }
            }
        }
        self.flush()?;
        self.open.upcoming(resume.blocks.begin(h, self.progress.stats.expanded), |node| {
            self.store.prefetch(node)
        });
        Ok(self.pop())
    }

    /// Relaxes the postponed children, and queues those that are opened. Their estimates are made from
    /// scratch: to keep each child's action and memo would make a batch several times as large.
    #[inline(never)]
    fn flush(&mut self) -> Result<(), Error> {
        let Self { problem, weight, skips_overflows, store, open, progress, .. } = self;
        store.flush(
            &problem.space,
            #[inline(always)]
            |node, state, g| {
                let (h, _) = problem.heuristic.evaluate(state);
                match enqueue(open, node, g, h, *weight, &progress.expanded) {
                    Err(Error::Overflow) if *skips_overflows => {
                        progress.has_skipped_overflow = true
                    }
                    result => result?,
                }
                Ok(())
            },
        )
    }

    #[inline(always)]
    fn pop(&mut self) -> Option<Popped<S::Cost>> {
        loop {
            let (f, node) = self.open.pop()?;
            // A queue cannot lower a key, so a cheaper path queues its node a second time. That entry
            // comes out first and closes the node; the stale one is skipped here.
            if let Some(g) = self.store.close(node) {
                return Some(Popped { node, f, g, is_reported: false });
            }
        }
    }

    /// Nodes keep no memo: finding it again once per expansion is cheaper than its memory.
    #[inline(always)]
    fn memo_of(&self, state: &S::State) -> Option<H::Memo> {
        let is_incremental = size_of::<H::Memo>() > 0;
        if is_incremental { Some(self.problem.heuristic.evaluate(state).1) } else { None }
    }

    #[inline(always)]
    fn expand(
        &mut self,
        node: NodeId,
        g: S::Cost,
        memo: Option<H::Memo>,
        moves: Moves<'_, S>,
    ) -> Result<(), Error> {
        let Problem { space, heuristic, .. } = &self.problem;
        if !self.weight.is_one() {
            self.progress.expanded.insert(node);
        }
        let mut expansion = Expansion {
            space,
            heuristic,
            weight: self.weight,
            upper_bound: self.upper_bound,
            expanded: &self.progress.expanded,
            store: &mut self.store,
            open: &mut self.open,
            node,
            g,
            memo,
            generated: 0,
            has_overflowed: false,
            error: FirstError::default(),
        };
        match moves {
            Moves::Of(state) => space.successors(state, &mut expansion),
            Moves::Listed(list) => {
                for (action, child, cost) in list.drain() {
                    expansion.push(action, child, cost);
                }
            }
        }
        self.progress.stats.expanded += 1;
        self.progress.stats.generated += expansion.generated;
        if expansion.has_overflowed {
            if !self.skips_overflows {
                return Err(Error::Overflow);
            }
            self.progress.has_skipped_overflow = true;
        }
        expansion.error.into_result()
    }
}

impl<S, G, H, St, Q> Searcher<S> for BestFirst<S, G, H, St, Q>
where
    S: Space,
    G: Goal<S::State>,
    H: Heuristic<S::State, S::Action, Cost = S::Cost>,
    St: Store<S>,
    Q: Queue<S::Cost>,
{
    fn run_within(&mut self, limits: &Limits) -> SearchResult<S> {
        self.run_with(&mut limits.start(), &mut ())
    }

    fn run_with(
        &mut self,
        budget: &mut Budget,
        observer: &mut impl Observer<S::State, S::Cost>,
    ) -> SearchResult<S> {
        let outcome = self.next_goal(budget, observer)?;
        let is_found = outcome.cost().is_some();
        let g = outcome.cost().unwrap_or(S::Cost::ZERO);
        let result = outcome.with_whole_path(|node| self.path_with_cost(node, g));
        // The caller has not seen this goal, so the next run must not go past it to a more expensive
        // one.
        if is_found
            && result.is_err()
            && let Some(ResumePoint { current: Some(goal), .. }) = &mut self.progress.resume
        {
            goal.is_reported = false;
        }
        result
    }
}
