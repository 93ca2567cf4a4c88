//! Checking what two-sided IDA* needs of a space and of its two heuristics.

use std::fmt::{self, Debug, Display};
use std::hash::Hash;

use super::report::{Counterexample, Report};
use crate::base::Error;
use crate::problem::{GoalSet, Heuristic, Problem};
use crate::run::Limits;
use crate::space::{Space, path};

/// The verdict of [`Problem::check_two_sided`]. It is displayed as a few lines for a person.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[must_use]
pub struct TwoSidedReport<State, Action, C> {
    /// Whether each move can be undone at the same cost.
    pub moves: Report<State, Action, C>,
    /// Whether the problem's own heuristic is admissible and consistent, and its updates right.
    pub to_goal: Report<State, Action, C>,
    /// The same checks of the heuristic to the start.
    pub to_start: Report<State, Action, C>,
}

type ReportOn<S> = TwoSidedReport<<S as Space>::State, <S as Space>::Action, <S as Space>::Cost>;

impl<State, Action, C> TwoSidedReport<State, Action, C> {
    /// Returns whether nothing was found to be wrong.
    pub fn is_passed(&self) -> bool {
        [&self.moves, &self.to_goal, &self.to_start]
            .iter()
            .all(|report| report.findings().is_empty())
    }
}

impl<State: Debug, Action: Debug, C: Display> Display for TwoSidedReport<State, Action, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "moves: {}", self.moves)?;
        writeln!(f, "to the goal: {}", self.to_goal)?;
        write!(f, "to the start: {}", self.to_start)
    }
}

impl<S, H> Problem<S, GoalSet<S::State>, H>
where
    S: Space<State: Eq + Hash>,
    H: Heuristic<S::State, S::Action, Cost = S::Cost>,
{
    /// [Checks](crate::check) what [two-sided IDA*](crate::IdaStar::two_sided) needs. It explores from both
    /// ends, three times, and each time within `limits`.
    ///
    /// # Errors
    ///
    /// An invalid or overflowing cost or estimate, or a failure of the space.
    pub fn check_two_sided(
        &self,
        to_start: &impl Heuristic<S::State, S::Action, Cost = S::Cost>,
        limits: &Limits,
    ) -> Result<ReportOn<S>, Error> {
        let ends = self.starts.iter().chain(self.goal.states()).cloned();
        let from_both_ends = Problem::with_starts(&self.space, ends);
        let moves = from_both_ends.check_each_state(limits, |report, _, state, _| {
            if let Some((_, to, cost)) = path::first_one_way_move(&self.space, state)? {
                report.add(Counterexample::Unmirrored { from: state.clone(), to, cost });
            }
            Ok(())
        })?;
        let forward =
            from_both_ends.clone().with_goal(self.goal.clone()).with_heuristic(&self.heuristic);
        let backward =
            from_both_ends.goal_states(self.starts.iter().cloned()).with_heuristic(to_start);
        Ok(TwoSidedReport {
            moves,
            to_goal: forward.check_heuristic(limits)?,
            to_start: backward.check_heuristic(limits)?,
        })
    }
}
