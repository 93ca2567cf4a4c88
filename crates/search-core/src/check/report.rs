//! What a check found: the ways in which a heuristic or a space can break its contract.

use std::fmt::{self, Debug, Display};
use std::mem::discriminant;

use super::explored::Explored;
use crate::space::Space;

/// All the counterexamples of one kind.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Finding<State, Action, C> {
    /// The one nearest to the starts.
    pub first: Counterexample<State, Action, C>,
    /// How many there are.
    pub count: u64,
}

/// The verdict of a check. It is displayed as a few lines for a person.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Report<State, Action, C> {
    findings: Vec<Finding<State, Action, C>>,
    states: usize,
    complete: bool,
    pub(super) accuracy: Option<f64>,
    /// Whether no goal was reached, so that no estimate could be compared with a distance.
    pub(super) reached_no_goal: bool,
}

/// The report on a problem in the space `S`.
pub(super) type ReportOn<S> = Report<<S as Space>::State, <S as Space>::Action, <S as Space>::Cost>;

impl<State, Action, C> Report<State, Action, C> {
    pub(super) fn new() -> Self {
        Self {
            findings: Vec::new(),
            states: 0,
            complete: false,
            accuracy: None,
            reached_no_goal: false,
        }
    }

    /// Counts a counterexample, and keeps it if it is the first of its kind.
    pub(super) fn add(&mut self, counterexample: Counterexample<State, Action, C>) {
        for finding in &mut self.findings {
            if discriminant(&finding.first) == discriminant(&counterexample) {
                finding.count += 1;
                return;
            }
        }
        self.findings.push(Finding { first: counterexample, count: 1 });
    }

    /// Records how much of the space the findings are about.
    pub(super) fn covering(self, explored: &Explored<State>) -> Self {
        Self { states: explored.expanded, complete: explored.is_complete(), ..self }
    }

    /// Returns what is wrong, one entry for each kind of fault; nothing if the check passed.
    pub fn findings(&self) -> &[Finding<State, Action, C>] {
        &self.findings
    }

    /// Returns whether no estimate was found to be too high, so that solutions are shortest.
    pub fn is_admissible(&self) -> bool {
        !self
            .findings
            .iter()
            .any(|finding| matches!(finding.first, Counterexample::Overestimate { .. }))
    }

    /// Returns whether no estimate was found to fall by more than a move costs.
    pub fn is_consistent(&self) -> bool {
        !self
            .findings
            .iter()
            .any(|finding| matches!(finding.first, Counterexample::Inconsistent { .. }))
    }

    /// Returns how many states had their moves checked.
    pub fn states(&self) -> usize {
        self.states
    }

    /// Returns whether those are all the states that the starts reach. Only then is a pass a proof.
    pub fn is_complete(&self) -> bool {
        self.complete
    }

    /// Returns the sum of the estimates over the sum of the distances, where a goal was reached: 1
    /// for a perfect heuristic, and 0 for a blind one.
    pub fn accuracy(&self) -> Option<f64> {
        self.accuracy
    }
}

impl<State: Debug, Action: Debug, C: Display> Display for Report<State, Action, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verdict = if self.findings.is_empty() { "passed" } else { "failed" };
        let scope = if self.complete {
            "all that the starts reach"
        } else {
            "which is not the whole space"
        };
        write!(f, "{verdict} on {} states, {scope}", self.states)?;
        if self.reached_no_goal && !self.complete {
            write!(f, "\nno goal was reached, so admissibility is untested")?;
        }
        for Finding { first, count } in &self.findings {
            write!(f, "\n{first} ({count} in all)")?;
        }
        if let Some(accuracy) = self.accuracy {
            write!(f, "\nestimates average {:.1}% of the distances", 100.0 * accuracy)?;
        }
        Ok(())
    }
}

/// A broken contract, with the data needed to reproduce it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Counterexample<State, Action, C> {
    /// The heuristic is not admissible. If not everything was explored, the true distance may be
    /// less still.
    #[non_exhaustive]
    Overestimate { state: State, estimate: C, distance: C },
    /// The heuristic is not consistent: over this move it falls by more than the cost. A* stays
    /// optimal, but may expand states again.
    #[non_exhaustive]
    Inconsistent { state: State, action: Action, cost: C, before: C, after: C },
    /// After this move, the updated estimate is not the one computed from scratch.
    #[non_exhaustive]
    #[doc(alias = "incremental mismatch")]
    Drift { state: State, action: Action, updated: C, recomputed: C },
    /// The rank is out of range, or does not unrank to the state.
    #[non_exhaustive]
    Rank { state: State, rank: usize },
    /// The moves listed for making in place are not the successors, in their order.
    #[non_exhaustive]
    Actions { state: State },
    /// Undoing this move does not restore the state.
    #[non_exhaustive]
    Undo { state: State, action: Action },
    /// The second move is said to cancel the first, but does not.
    #[non_exhaustive]
    Cancel { state: State, first: Action, second: Action },
    /// This move is among the successors or the predecessors, but not among both.
    #[non_exhaustive]
    Unmirrored { from: State, to: State, cost: C },
}

impl<State: Debug, Action: Debug, C: Display> Display for Counterexample<State, Action, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Overestimate { state, estimate, distance } => {
                write!(
                    f,
                    "not admissible: {state:?} is estimated at {estimate}, but reaches a goal for {distance}"
                )
            }
            Self::Inconsistent { state, action, cost, before, after } => {
                write!(
                    f,
                    "not consistent: {action:?} from {state:?} costs {cost}, but the estimate falls from {before} to {after}"
                )
            }
            Self::Drift { state, action, updated, recomputed } => {
                write!(
                    f,
                    "wrong update: {action:?} from {state:?} gives {updated}, but afresh the estimate is {recomputed}"
                )
            }
            Self::Rank { state, rank } => {
                write!(f, "wrong rank: {rank} is out of range or does not unrank to {state:?}")
            }
            Self::Actions { state } => write!(
                f,
                "wrong actions: made in place from {state:?}, they are not its successors"
            ),
            Self::Undo { state, action } => {
                write!(f, "wrong undo: {action:?} from {state:?} is not taken back")
            }
            Self::Cancel { state, first, second } => {
                write!(
                    f,
                    "wrong cancelling: {first:?} and then {second:?} do not return to {state:?}"
                )
            }
            Self::Unmirrored { from, to, cost } => {
                write!(
                    f,
                    "not mirrored: only one direction has a move from {from:?} to {to:?} for {cost}"
                )
            }
        }
    }
}
