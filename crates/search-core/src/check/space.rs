//! Checking the optional traits of a space against its successors.

use std::hash::Hash;

use super::explored::{Edge, explore};
use super::{Counterexample, Report, ReportOn};
use crate::{Error, InPlace, Limits, Problem, Ranked, Reversed, Reversible, Space};

impl<S: Space<State: Eq + Hash>, G, H> Problem<S, G, H> {
    /// [Checks](crate::check) that each rank is in range and unranks to its state.
    ///
    /// # Errors
    ///
    /// An invalid cost, or a failure of the space.
    pub fn check_ranks(&self, limits: &Limits) -> Result<ReportOn<S>, Error>
    where
        S: Ranked,
    {
        self.check(limits, |report, _, state, _| {
            let rank = self.space.rank(state);
            if rank >= self.space.size() || self.space.unrank(rank) != *state {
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
        let space = &self.space;
        let made = |state: &S::State, action: &S::Action| {
            let mut state = state.clone();
            space.apply(&mut state, action);
            state
        };
        self.check(limits, |report, states, state, edges| {
            let mut children = Vec::new();
            space.actions(state, |action, cost| {
                let child = made(state, &action);
                space.actions(&child, |second, _| {
                    if space.cancels(&action, &second) && made(&child, &second) != *state {
                        report.add(Counterexample::Cancel {
                            state: state.clone(),
                            first: action.clone(),
                            second,
                        });
                    }
                });
                let mut restored = child.clone();
                space.undo(&mut restored, &action);
                if restored != *state {
                    report.add(Counterexample::Undo { state: state.clone(), action });
                }
                children.push((child, cost));
            });
            if !children
                .iter()
                .map(|(child, cost)| (child, cost))
                .eq(edges.iter().map(|(_, child, cost)| (&states[*child], cost)))
            {
                report.add(Counterexample::Actions { state: state.clone() });
            }
            Ok(())
        })
    }

    /// [Checks](crate::check) that the predecessors are the successors turned round, at equal cost.
    ///
    /// # Errors
    ///
    /// An invalid cost, or a failure of the space.
    pub fn check_predecessors(&self, limits: &Limits) -> Result<ReportOn<S>, Error>
    where
        S: Reversible,
    {
        let (forward, backward) = (&self.space, &Reversed(&self.space));
        self.check(limits, |report, states, state, edges| {
            for &(_, child, cost) in edges {
                if !moves(backward, &states[child])?.contains(&(state.clone(), cost)) {
                    report.add(Counterexample::Unmirrored {
                        from: state.clone(),
                        to: states[child].clone(),
                        cost,
                    });
                }
            }
            for (parent, cost) in moves(backward, state)? {
                if !moves(forward, &parent)?.contains(&(state.clone(), cost)) {
                    report.add(Counterexample::Unmirrored {
                        from: parent,
                        to: state.clone(),
                        cost,
                    });
                }
            }
            Ok(())
        })
    }

    fn check(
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

type Move<S> = (<S as Space>::State, <S as Space>::Cost);

fn moves<S: Space>(space: &S, state: &S::State) -> Result<Vec<Move<S>>, Error> {
    let mut moves = Vec::new();
    space.for_each_successor(state, |_, other, cost| moves.push((other, cost)))?;
    Ok(moves)
}
