//! One pass of IDA*: the step from a node to a child, and the bookkeeping, which all kernels share.

// These types are in the bounds of public impls, so they are `pub`, but they cannot be named outside.
#![allow(unreachable_pub)]

use std::hint::{black_box, select_unpredictable};

use super::rule::Rule;
use super::unsearched::Unsearched;
use crate::base::{Cost, Error, StopReason, just_below, min_cost, why_not_addable};
use crate::problem::{Heuristic, Problem};
use crate::run::{Budget, Observer, Stats};
use crate::space::{Space, state_bytes};

/// The most moves in a path of a deepening search. A longer path is [`StopReason::Depth`].
pub const MAX_DEPTH: usize = 2000;

/// Once a recursive walk has used this much of the call stack, it unwinds and continues from the heap.
/// That is small beside any usual thread's stack, and holds some hundreds of moves with small states.
const MAX_STACK_BYTES: usize = 128 << 10;

/// A node of IDA* without its state.
#[derive(Clone, Copy)]
pub(super) struct Node<C, Memo, FsmState> {
    pub(super) g: C,
    pub(super) memo: Memo,
    pub(super) fsm_state: FsmState,
}

pub(super) type NodeOf<S, H, R> = Node<
    <S as Space>::Cost,
    <H as Heuristic<<S as Space>::State, <S as Space>::Action>>::Memo,
    <R as Rule<S>>::FsmState,
>;

/// A child that the rule allows, before its estimate is known.
pub(super) struct Allowed<S: Space, R: Rule<S>> {
    pub(super) g: S::Cost,
    pub(super) fsm_state: R::FsmState,
}

/// A child that is within the bound.
pub(super) struct Child<S: Space, H: Heuristic<S::State, S::Action>, R: Rule<S>> {
    pub(super) node: NodeOf<S, H, R>,
    pub(super) h: S::Cost,
}

/// The state of one pass on one thread.
pub struct Iteration<'a, S: Space, G, H, R, O> {
    pub(super) problem: &'a Problem<S, G, H>,
    pub(super) rule: &'a R,
    pub(super) bound: S::Cost,
    /// The lower bound to report. It is `bound`, unless the bound is only a guess.
    pub(super) lower_bound: S::Cost,
    /// Set if the bound is a guess: the cost of the cheapest solution so far, or else infinite.
    pub(super) best_cost: Option<S::Cost>,
    /// The least f that was cut off. No bound below it would admit anything new.
    pub(super) next_bound: S::Cost,
    /// The work so far, earlier passes included.
    pub(super) stats: Stats,
    pub(super) budget: &'a mut Budget,
    /// After a stop, what is left of the subtrees that were begun.
    pub(super) unsearched: Unsearched<S::State, S::Cost>,
    /// Whether the kernel searches from inside the successor function; see [`level_bytes`].
    pub(super) is_recursive: bool,
    observer: &'a mut O,
    /// The least depth that has not been held against the limits on depth and memory.
    unchecked_depth: usize,
    /// Where the call stack stood at the root of the current walk.
    stack_base: Option<usize>,
    /// Whether the current walk has stopped only to free the call stack.
    pub(super) is_stack_full: bool,
    /// The bytes of the subtrees that such stops have moved to the heap.
    pub(super) deferred_bytes: usize,
}

/// Returns the address of a local variable, which is as far as the call stack has grown.
#[inline(never)]
fn stack_position() -> usize {
    let marker = 0u8;
    black_box(&raw const marker).addr()
}

impl<'a, S, G, H, R, O> Iteration<'a, S, G, H, R, O>
where
    S: Space,
    H: Heuristic<S::State, S::Action, Cost = S::Cost>,
    R: Rule<S>,
    O: Observer<S::State, S::Cost>,
{
    pub(super) fn new(
        problem: &'a Problem<S, G, H>,
        rule: &'a R,
        bound: S::Cost,
        stats: Stats,
        budget: &'a mut Budget,
        observer: &'a mut O,
    ) -> Self {
        Self {
            problem,
            rule,
            bound,
            lower_bound: bound,
            best_cost: None,
            next_bound: S::Cost::INFINITE,
            stats,
            budget,
            unsearched: Unsearched::new(),
            is_recursive: false,
            observer,
            unchecked_depth: 0,
            stack_base: None,
            is_stack_full: false,
            deferred_bytes: 0,
        }
    }

    /// Takes the move from the node `from` to `state`, and returns the child unless the rule or the
    /// bound prunes it. `grandparent` is the state before `from`, if there is one.
    #[inline(always)]
    pub(super) fn child(
        &mut self,
        from: &NodeOf<S, H, R>,
        grandparent: Option<&S::State>,
        action: &S::Action,
        state: &S::State,
        cost: S::Cost,
    ) -> Result<Option<Child<S, H, R>>, Error> {
        let Some(Allowed { g, fsm_state }) = self.allow(from, grandparent, action, state, cost)?
        else {
            return Ok(None);
        };
        self.stats.generated += 1;
        let (h, memo) = self.problem.heuristic.update(&from.memo, action, state, self.slack(g));
        if !self.within_bound(g, h)? {
            return Ok(None);
        }
        Ok(Some(Child { node: Node { g, memo, fsm_state }, h }))
    }

    /// The half of [`child`](Self::child) that needs no estimate: it asks the rule, and adds the cost.
    /// Longer cycles are left to the kernel, which has the path.
    #[inline(always)]
    pub(super) fn allow(
        &self,
        from: &NodeOf<S, H, R>,
        grandparent: Option<&S::State>,
        action: &S::Action,
        state: &S::State,
        cost: S::Cost,
    ) -> Result<Option<Allowed<S, R>>, Error> {
        let Some(fsm_state) = self.rule.step(&self.problem.space, from.fsm_state, action) else {
            return Ok(None);
        };
        let g = from.g.plus(cost)?;
        if R::SKIPS_PARENT && grandparent == Some(state) {
            return Ok(None);
        }
        Ok(Some(Allowed { g, fsm_state }))
    }

    /// Returns the largest estimate that a node of cost `g` could have and stay within the bound.
    #[inline(always)]
    pub(super) fn slack(&self, g: S::Cost) -> S::Cost {
        // With floats, `h > bound - g` may disagree with `g + h > bound`, so no estimate is cut short.
        if S::Cost::WHOLE { self.bound.minus(g) } else { S::Cost::INFINITE }
    }

    /// Returns whether a node is within the bound, and notes its f if not.
    #[inline(always)]
    pub(super) fn within_bound(&mut self, g: S::Cost, h: S::Cost) -> Result<bool, Error> {
        let Some(f) = g.try_add(h) else {
            // A dead end is beyond every bound, and so asks for no further pass.
            return if h == S::Cost::INFINITE { Ok(false) } else { Err(why_not_addable(h)) };
        };
        if f <= self.bound {
            return Ok(true);
        }
        self.next_bound = min_cost(self.next_bound, f);
        Ok(false)
    }

    /// Works like [`within_bound`](Self::within_bound), for a caller that does not branch on the
    /// answer.
    #[inline(always)]
    pub(super) fn within_bound_branchless(
        &mut self,
        g: S::Cost,
        h: S::Cost,
    ) -> Result<bool, Error> {
        let Some(f) = g.try_add(h) else { return self.within_bound(g, h) };
        let is_within = f <= self.bound;
        let cut_off_at = select_unpredictable(is_within, self.next_bound, f);
        self.next_bound = min_cost(self.next_bound, cut_off_at);
        Ok(is_within)
    }

    /// Notes a goal of cost `g`, and returns whether it ends the pass. Under a guess it does not: the bound
    /// falls below it, and the pass continues.
    #[cold]
    pub(super) fn ends_at_goal(&mut self, g: S::Cost) -> bool {
        let Some(best_cost) = &mut self.best_cost else { return true };
        *best_cost = min_cost(*best_cost, g);
        self.bound = min_cost(self.bound, just_below(g));
        false
    }

    /// Prepares for a kernel's walk of one subtree, which measures the call stack from its own root.
    pub(super) fn begin_walk(&mut self) {
        self.unchecked_depth = 0;
        self.stack_base = None;
        self.is_stack_full = false;
    }

    /// Checks the limits and counts the expansion of `state`, which is `depth` moves from the start.
    #[inline(always)]
    pub(super) fn begin_expansion(
        &mut self,
        state: &S::State,
        depth: usize,
    ) -> Result<(), StopReason> {
        // Memory and stack grow only with the depth, so a walk checks each depth once.
        if depth >= self.unchecked_depth {
            self.check_depth(state, depth)?;
        }
        let bytes = self.stats.peak_memory;
        self.budget.spend(self.lower_bound, move |_| bytes)?;
        self.observer.expanded(state);
        self.stats.expanded += 1;
        Ok(())
    }

    #[cold]
    fn check_depth(&mut self, state: &S::State, depth: usize) -> Result<(), StopReason> {
        if depth >= MAX_DEPTH {
            return Err(StopReason::Depth);
        }
        // The root of a walk always passes this test, so every walk makes progress.
        let position = stack_position();
        if self.stack_base.get_or_insert(position).abs_diff(position) > MAX_STACK_BYTES {
            self.is_stack_full = true;
            return Err(StopReason::Depth);
        }
        let level_bytes = level_bytes::<S, R>(&self.problem.space, state, self.is_recursive);
        let path_bytes = (depth + 1) * level_bytes + self.deferred_bytes;
        self.stats.peak_memory = self.stats.peak_memory.max(path_bytes);
        self.unchecked_depth = depth + 1;
        if self.budget.fits(path_bytes) { Ok(()) } else { Err(StopReason::Memory) }
    }
}

/// Returns the bytes that a kernel holds for each depth of its path, judging by one state.
pub(super) fn level_bytes<S: Space, R: Rule<S>>(
    space: &S,
    state: &S::State,
    is_recursive: bool,
) -> usize {
    let heap_bytes = space.heap_bytes(state);
    if !is_recursive || heap_bytes == 0 {
        return state_bytes(space, state);
    }
    // The successor function may hold a list of all siblings, and the rule's checks take a copy each.
    let mut children = 0usize;
    // The expansion that follows reports a failure of the space.
    let _ = space.for_each_successor(state, |_, _, _| children += 1);
    let copies = children.max(1) + usize::from(R::SKIPS_PARENT) + usize::from(R::SKIPS_CYCLES);
    size_of::<S::State>() + copies * heap_bytes
}
