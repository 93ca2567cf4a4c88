//! Which moves IDA* skips, since it has no closed list to catch duplicates.

use crate::base::Error;
use crate::pruning::MovePruning;
use crate::space::{Anchored, Space};

/// A way to avoid searching the same states twice: by comparing states, by an automaton over the moves,
/// or both. The constants let the compiler drop the checks that a rule does not ask for.
#[allow(unreachable_pub)]
pub trait Rule<S: Space> {
    /// Whether to skip the move back to the parent.
    const SKIPS_PARENT: bool;
    /// Whether to skip moves to any state on the path.
    const SKIPS_CYCLES: bool;

    /// What a node remembers of the moves that led to it; `()` for a rule with no automaton.
    type FsmState: FsmState;

    /// Returns the automaton's state at a start.
    fn root(&self, space: &S, start: &S::State) -> Result<Self::FsmState, Error>;

    /// Returns the automaton's state after `action`, or `None` to skip the move.
    fn step(&self, space: &S, from: Self::FsmState, action: &S::Action) -> Option<Self::FsmState>;

    /// Prefetches what the steps from this state will read.
    #[inline(always)]
    fn prefetch(&self, _space: &S, _from: Self::FsmState) {}
}

/// A state of a rule's automaton. It is kept as a number between runs, since the searcher's type may
/// not depend on its rule's.
#[allow(unreachable_pub)]
pub trait FsmState: Copy + Send + Sync {
    fn to_number(self) -> u32;
    fn from_number(number: u32) -> Self;
}

impl FsmState for () {
    fn to_number(self) -> u32 {
        0
    }

    fn from_number(_: u32) {}
}

impl FsmState for u32 {
    fn to_number(self) -> u32 {
        self
    }

    fn from_number(number: u32) -> u32 {
        number
    }
}

/// The default rule: no path repeats a state, so the search ends on any finite space.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
#[doc(alias = "cycle checking")]
pub struct WholePath;

/// The rule of [`IdaStar::assume_solvable`](super::IdaStar::assume_solvable).
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
#[doc(alias = "parent pruning")]
pub struct ParentOnly;

macro_rules! impl_rule_without_automaton {
    ($rule:ty, skips_cycles: $skips_cycles:literal) => {
        impl<S: Space> Rule<S> for $rule {
            const SKIPS_PARENT: bool = true;
            const SKIPS_CYCLES: bool = $skips_cycles;

            type FsmState = ();

            fn root(&self, _: &S, _: &S::State) -> Result<(), Error> {
                Ok(())
            }

            #[inline(always)]
            fn step(&self, _: &S, (): (), _: &S::Action) -> Option<()> {
                Some(())
            }
        }
    };
}
impl_rule_without_automaton!(WholePath, skips_cycles: true);
impl_rule_without_automaton!(ParentOnly, skips_cycles: false);

impl<S: Anchored> Rule<S> for &MovePruning {
    // A move and its undoing are among the strings that the automaton has learned, unless it
    // was learned to a depth below 2 or the two moves cost nothing.
    const SKIPS_PARENT: bool = false;
    const SKIPS_CYCLES: bool = false;

    type FsmState = u32;

    fn root(&self, space: &S, start: &S::State) -> Result<u32, Error> {
        self.initial_state(space, start)
    }

    #[inline(always)]
    fn step(&self, space: &S, from: u32, action: &S::Action) -> Option<u32> {
        self.next_state(space, from, action)
    }

    #[inline(always)]
    fn prefetch(&self, space: &S, from: u32) {
        self.prefetch_row(space, from);
    }
}
