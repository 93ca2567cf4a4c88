//! The kernel for large states: one state, changed on the way down and restored on the way up.

use super::iteration::{Iteration, NodeOf};
use super::kernel::{Kernel, PassResult, Subtree};
use super::rule::ParentOnly;
use super::unsearched::Skipped;
use crate::base::{Error, StopReason};
use crate::problem::{Goal, Heuristic, Problem};
use crate::run::Observer;
use crate::space::InPlace;

/// The kernel of [`IdaStar::in_place`](super::IdaStar::in_place).
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct MakeUndo;

impl<S, G, H> Kernel<S, G, H, ParentOnly> for MakeUndo
where
    S: InPlace,
    G: Goal<S::State>,
    H: Heuristic<S::State, S::Action, Cost = S::Cost>,
{
    fn search<O: Observer<S::State, S::Cost>>(
        &self,
        iteration: &mut Iteration<'_, S, G, H, ParentOnly, O>,
        subtree: &Subtree<S, H, ParentOnly>,
    ) -> PassResult<S> {
        let Subtree { ancestors, state, node, .. } = subtree;
        let mut walk = InPlaceWalk {
            iteration,
            state: state.clone(),
            moves: Vec::new(),
            path_reversed: Vec::new(),
            skipped: Vec::new(),
        };
        let end = walk.visit(node, Arrival::From(ancestors.last()), ancestors.len())?;
        let path = ancestors.iter().cloned().chain(walk.path_reversed.into_iter().rev());
        match end {
            End::Exhausted => Ok(None),
            End::Solved => Ok(Some(path.collect())),
            End::Stopped(reason) => {
                walk.iteration.unsearched.push_walk(path, walk.skipped);
                Err(reason.into())
            }
        }
    }
}

/// How the search below a node ended.
#[derive(Clone, Copy)]
enum End {
    Exhausted,
    Solved,
    Stopped(StopReason),
}

/// How the move back to a node's parent is recognised.
enum Arrival<'a, S: InPlace> {
    /// At the root of a subtree, by the parent's state, if there is one.
    From(Option<&'a S::State>),
    /// Below that the parent's state is gone, so by the action that left it.
    By(&'a S::Action),
}

struct InPlaceWalk<'w, 'i, S: InPlace, G, H, O> {
    iteration: &'w mut Iteration<'i, S, G, H, ParentOnly, O>,
    state: S::State,
    /// The moves of every node on the path, the deepest node's last. They must be listed before any is
    /// made, since listing borrows the state; one list for all depths saves an allocation each.
    moves: Vec<(S::Action, S::Cost)>,
    /// Filled from the goal or the stop upwards, as the recursion unwinds.
    path_reversed: Vec<S::State>,
    /// The node at which the walk stopped, and those that it did not visit after that.
    skipped: Vec<Skipped<S::State, S::Cost, ()>>,
}

impl<S, G, H, O> InPlaceWalk<'_, '_, S, G, H, O>
where
    S: InPlace,
    G: Goal<S::State>,
    H: Heuristic<S::State, S::Action, Cost = S::Cost>,
    O: Observer<S::State, S::Cost>,
{
    /// Searches below the current state. Unless it fails, it leaves the state as it was.
    fn visit(
        &mut self,
        node: &NodeOf<S, H, ParentOnly>,
        arrival: Arrival<'_, S>,
        depth: usize,
    ) -> Result<End, Error> {
        let Problem { space, goal, .. } = self.iteration.problem;
        if goal.is_goal(&self.state) {
            if !self.iteration.ends_at_goal(node.g) {
                return Ok(End::Exhausted);
            }
            self.path_reversed.push(self.state.clone());
            return Ok(End::Solved);
        }
        if let Err(reason) = self.iteration.begin_expansion(&self.state, depth) {
            self.leave_for_later(node.g, depth);
            self.path_reversed.push(self.state.clone());
            return Ok(End::Stopped(reason));
        }
        let (parent, last_action) = match arrival {
            Arrival::From(parent) => (parent, None),
            Arrival::By(action) => (None, Some(action)),
        };
        let first_move = self.moves.len();
        space.actions(&self.state, |action, cost| {
            if last_action.is_none_or(|last| !space.cancels(last, &action)) {
                self.moves.push((action, cost));
            }
        });

        let mut end = End::Exhausted;
        for index in first_move..self.moves.len() {
            let (action, cost) = self.moves[index].clone();
            space.apply(&mut self.state, &action);
            if let Some(child) = self.iteration.child(node, parent, &action, &self.state, cost)? {
                match end {
                    End::Stopped(_) => self.leave_for_later(child.node.g, depth + 1),
                    _ => end = self.visit(&child.node, Arrival::By(&action), depth + 1)?,
                }
            }
            space.undo(&mut self.state, &action);
            if let End::Solved = end {
                break;
            }
        }
        self.moves.truncate(first_move);
        if !matches!(end, End::Exhausted) {
            self.path_reversed.push(self.state.clone());
        }
        Ok(end)
    }

    /// Records the current state as unsearched.
    #[cold]
    fn leave_for_later(&mut self, g: S::Cost, depth: usize) {
        self.skipped.push(Skipped { depth, state: self.state.clone(), g, fsm_state: () });
    }
}
