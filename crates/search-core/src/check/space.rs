//! Checking the optional traits of a space against its successors.

use std::hash::Hash;

use super::explored::{Edge, explore};
use super::report::{Counterexample, Report, ReportOn};
use crate::base::Error;
use crate::problem::Problem;
use crate::run::Limits;
use crate::space::path::has_move;
use crate::space::{InPlace, Ranked, Reversed, Reversible, Space, list_moves};

impl<S: Space<State: Eq + Hash>, G, H> Problem<S, G, H> {
    /// [Checks](crate::check) that each rank is in range and unranks to its state, with the same moves.
    ///
    /// # Errors
    ///
    /// An invalid cost, or a failure of the space.
    pub fn check_ranks(&self, limits: &Limits) -> Result<ReportOn<S>, Error>
    where
        S: Ranked,
    {
        self.check_each_state(limits, |report, states, state, edges| {
            let rank = self.space.rank(state);
            let unranked = (rank < self.space.size()).then(|| self.space.unrank(rank));
            let is_restored = match unranked {
                // Equal states may still differ in data outside `Eq`, which only their moves show.
                Some(unranked) if unranked == *state => {
                    let successors =
                        edges.iter().map(|edge| (states[edge.child].clone(), edge.cost));
                    let moves = list_moves(&self.space, &unranked, None)?;
                    successors.eq(moves.into_iter().map(|(_, child, cost)| (child, cost)))
                }
                _ => false,
            };
            if !is_restored {
                report.add(Counterexample::Rank { state: state.clone(), rank });
            }
            Ok(())
        })
    }

    /// [Checks](crate::check) that moves made in place give the successors, that undoing restores
    /// the state, and that moves said to cancel do.
    ///
    /// # Errors
    ///
    /// An invalid cost, or a failure of the space.
    pub fn check_undo(&self, limits: &Limits) -> Result<ReportOn<S>, Error>
    where
        S: InPlace,
    {
        self.check_each_state(limits, |report, states, state, edges| {
            let mut made_in_place = Vec::new();
            self.space.actions(state, |action, cost| {
                check_taking_back(&self.space, state, &action, report);
                made_in_place.push((after(&self.space, state, &action), cost));
            });
            let successors: Vec<_> =
                edges.iter().map(|edge| (states[edge.child].clone(), edge.cost)).collect();
            if made_in_place != successors {
                report.add(Counterexample::Actions { state: state.clone() });
            }
            Ok(())
        })
    }

    /// [Checks](crate::check) that the predecessors are the successors reversed, at equal cost.
    ///
    /// # Errors
    ///
    /// An invalid cost, or a failure of the space.
    pub fn check_predecessors(&self, limits: &Limits) -> Result<ReportOn<S>, Error>
    where
        S: Reversible,
    {
        let backward = &Reversed(&self.space);
        self.check_each_state(limits, |report, states, state, edges| {
            for &Edge { child, cost, .. } in edges {
                let to = states[child].clone();
                if !has_move(backward, &to, state, cost)? {
                    report.add(Counterexample::Unmirrored { from: state.clone(), to, cost });
                }
            }
            for (_, from, cost) in list_moves(backward, state, None)? {
                if !has_move(&self.space, &from, state, cost)? {
                    report.add(Counterexample::Unmirrored { from, to: state.clone(), cost });
                }
            }
            Ok(())
        })
    }

    /// Calls `visit` with the report, the states so far, one of them, and its moves.
    pub(super) fn check_each_state(
        &self,
        limits: &Limits,
        mut visit: impl FnMut(&mut ReportOn<S>, &[S::State], &S::State, &[Edge<S>]) -> Result<(), Error>,
    ) -> Result<ReportOn<S>, Error> {
        let mut report = Report::new();
        let explored = explore(&self.space, &self.starts, limits, 0, |states, node, edges| {
            visit(&mut report, states, &states[node], edges)
        })?;
        Ok(report.covering(&explored))
    }
}

/// Returns the state that `action` makes of a copy of `state`.
fn after<S: InPlace>(space: &S, state: &S::State, action: &S::Action) -> S::State {
    let mut child = state.clone();
    space.apply(&mut child, action);
    child
}

/// Checks both methods of reversing a move: by each move that is said to cancel it, and by `undo`.
fn check_taking_back<S: InPlace>(
    space: &S,
    state: &S::State,
    action: &S::Action,
    report: &mut ReportOn<S>,
) {
    let mut child = after(space, state, action);
    space.actions(&child, |second, _| {
        if space.cancels(action, &second) && after(space, &child, &second) != *state {
            report.add(Counterexample::Cancel {
                state: state.clone(),
                first: action.clone(),
                second,
            });
        }
    });
    space.undo(&mut child, action);
    if child != *state {
        report.add(Counterexample::Undo { state: state.clone(), action: action.clone() });
    }
}
