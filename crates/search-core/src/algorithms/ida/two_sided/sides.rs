//! The goal and the heuristic under which an ordinary pass becomes a fill or a probe.

// These types are in the bounds of public impls, so they are `pub`, but they cannot be named outside.
#![allow(unreachable_pub)]

use std::hash::Hash;
use std::hint::select_unpredictable;

use super::filter::{Filter, StateHash};
use crate::base::Cost;
use crate::problem::{Goal, GoalSet, Heuristic, Prefetch};

/// The threshold that cuts nothing.
pub(super) const NO_THRESHOLD: i64 = i64::MAX;

/// The goals of the probe. The fill has none: it must continue past the start.
pub struct ProbeGoal<State> {
    pub(super) goals: GoalSet<State>,
    pub(super) is_backward: bool,
}

impl<State: Eq + Hash> Goal<State> for ProbeGoal<State> {
    #[inline(always)]
    fn is_goal(&self, state: &State) -> bool {
        !self.is_backward && self.goals.is_goal(state)
    }
}

/// The keys of one pass.
#[derive(Clone, Copy)]
pub(super) struct Keys {
    pub(super) bound: u64,
}

impl Keys {
    /// Up to this bound no key overflows. Beyond it, a pass cuts nothing.
    pub(super) const MAX_BOUND: u64 = 1 << 30;

    /// Returns the key of a node within the bound. The key of any other node is unspecified.
    #[inline(always)]
    pub(super) fn of(self, g: u64, ahead: u64, behind: u64) -> i64 {
        let b = g.wrapping_mul(2).wrapping_add(ahead).wrapping_sub(behind);
        // g is at most the bound, so it only breaks ties.
        b.wrapping_mul(self.bound.wrapping_add(1)).wrapping_add(g).cast_signed()
    }

    /// Returns one side's threshold, given the other's. On a solution that costs the bound, each node's
    /// two keys have the same sum, and the two thresholds add up to one less.
    pub(super) fn opposite(self, threshold: i64) -> i64 {
        let sum_of_keys = 2 * self.bound * (self.bound + 1) + self.bound;
        sum_of_keys.cast_signed() - 1 - threshold
    }
}

/// Both heuristics, with the threshold and the filter that prune one side.
pub struct Sides<H, B> {
    pub(super) to_goal: H,
    pub(super) to_start: B,
    pub(super) is_backward: bool,
    pub(super) keys: Keys,
    /// The threshold of the side being searched.
    pub(super) threshold: i64,
    /// The costs of any two solutions differ by a multiple of this.
    pub(super) cost_step: u64,
    pub(super) filter: Filter,
}

#[derive(Clone, Copy)]
pub struct SidesMemo<C, GoalMemo, StartMemo> {
    to_goal: GoalMemo,
    to_start: StartMemo,
    /// The estimates to the other end and back to this side's own.
    pub(super) ahead: C,
    pub(super) behind: C,
}

impl<H, B> Sides<H, B> {
    #[inline(always)]
    fn memo<C: Cost, GoalMemo, StartMemo>(
        &self,
        (goal_h, to_goal): (C, GoalMemo),
        (start_h, to_start): (C, StartMemo),
    ) -> SidesMemo<C, GoalMemo, StartMemo> {
        let ahead = if self.is_backward { start_h } else { goal_h };
        let behind = if self.is_backward { goal_h } else { start_h };
        SidesMemo { to_goal, to_start, ahead, behind }
    }

    /// Returns the estimate for a child, and enters it in the filter if this is the fill.
    ///
    /// A child that the threshold cuts gets the estimate that puts its f at the next cost that a solution
    /// can have, which is all that is proven of it.
    #[inline(always)]
    fn estimate_child<C: Cost>(&self, ahead: C, behind: C, slack: C, hash: StateHash) -> C {
        let g = self.keys.bound.wrapping_sub(slack.key());
        let is_within_bound = ahead <= slack;
        // The slack is the bound less g, but stops at 0. There g is unknown, so the node is never cut.
        let mut survives =
            (self.keys.of(g, ahead.key(), behind.key()) <= self.threshold) | (slack == C::ZERO);
        if !self.is_backward {
            survives |= self.filter.may_contain(hash);
        } else if survives & is_within_bound {
            self.filter.insert(hash);
        }
        let cut_off = C::saturate(slack.key().saturating_add(self.cost_step));
        select_unpredictable(is_within_bound & !survives, cut_off, ahead)
    }
}

/// The key needs both estimates in full, so both heuristics get an infinite slack.
impl<State: Hash, Action, H, B> Heuristic<State, Action> for Sides<H, B>
where
    H: Heuristic<State, Action>,
    B: Heuristic<State, Action, Cost = H::Cost>,
{
    type Cost = H::Cost;
    type Memo = SidesMemo<H::Cost, H::Memo, B::Memo>;

    fn evaluate(&self, state: &State) -> (H::Cost, Self::Memo) {
        let memo = self.memo(self.to_goal.evaluate(state), self.to_start.evaluate(state));
        (memo.ahead, memo)
    }

    #[inline(always)]
    fn update(
        &self,
        memo: &Self::Memo,
        action: &Action,
        child: &State,
        slack: H::Cost,
    ) -> (H::Cost, Self::Memo) {
        let memo = self.memo(
            self.to_goal.update(&memo.to_goal, action, child, H::Cost::INFINITE),
            self.to_start.update(&memo.to_start, action, child, H::Cost::INFINITE),
        );
        (self.estimate_child(memo.ahead, memo.behind, slack, StateHash::of(child)), memo)
    }
}

#[derive(Clone, Copy)]
pub struct SidesProbe<GoalProbe, StartProbe> {
    to_goal: GoalProbe,
    to_start: StartProbe,
    hash: StateHash,
}

impl<State: Hash, Action, H, B> Prefetch<State, Action> for Sides<H, B>
where
    H: Prefetch<State, Action>,
    B: Prefetch<State, Action, Cost = H::Cost>,
{
    type Probe = SidesProbe<H::Probe, B::Probe>;

    #[inline(always)]
    fn probe(&self, memo: &Self::Memo, action: &Action, child: &State) -> Self::Probe {
        SidesProbe {
            to_goal: self.to_goal.probe(&memo.to_goal, action, child),
            to_start: self.to_start.probe(&memo.to_start, action, child),
            hash: StateHash::of(child),
        }
    }

    #[inline(always)]
    fn follow(&self, probe: &mut Self::Probe) {
        self.filter.prefetch(probe.hash);
        self.to_goal.follow(&mut probe.to_goal);
        self.to_start.follow(&mut probe.to_start);
    }

    #[inline(always)]
    fn resolve(
        &self,
        memo: &Self::Memo,
        probe: &Self::Probe,
        slack: H::Cost,
    ) -> (H::Cost, Self::Memo) {
        let memo = self.memo(
            self.to_goal.resolve(&memo.to_goal, &probe.to_goal, H::Cost::INFINITE),
            self.to_start.resolve(&memo.to_start, &probe.to_start, H::Cost::INFINITE),
        );
        (self.estimate_child(memo.ahead, memo.behind, slack, probe.hash), memo)
    }
}
