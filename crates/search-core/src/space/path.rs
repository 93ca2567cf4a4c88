//! Paths. Nodes store no actions, which would cost a third more memory; the few on the final path
//! are found again among the successors.

use super::traits::{Move, Space, list_moves};
use crate::base::{Cost, Error};

/// A sequence of states and the moves between them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Path<State, Action> {
    /// One more than there are actions, so never empty.
    states: Vec<State>,
    actions: Vec<Action>,
}

impl<State, Action> Path<State, Action> {
    pub(crate) fn new(states: Vec<State>, actions: Vec<Action>) -> Self {
        debug_assert_eq!(states.len(), actions.len() + 1);
        Self { states, actions }
    }

    /// Makes a path whose moves all have one action.
    pub(crate) fn repeating(states: Vec<State>, action: Action) -> Self
    where
        Action: Clone,
    {
        Self { actions: vec![action; states.len() - 1], states }
    }

    /// Takes the states, first and last included.
    pub fn into_states(self) -> Vec<State> {
        self.states
    }

    /// Returns the states, first and last included.
    pub fn states(&self) -> &[State] {
        &self.states
    }

    /// Returns the last state.
    pub fn end(&self) -> &State {
        &self.states[self.actions.len()]
    }

    /// Returns the moves: `actions()[i]` leads from `states()[i]` to `states()[i + 1]`.
    pub fn actions(&self) -> &[Action] {
        &self.actions
    }
}

/// A path of the space `S`.
pub(crate) type PathIn<S> = Path<<S as Space>::State, <S as Space>::Action>;

/// Makes a path of `states`, each joined to the next by the first of its cheapest moves, and returns
/// it with its cost.
///
/// Each state is replaced by the equal one that its move gives. A stored state may hold data outside
/// `Eq` from another move, or from before a cheaper path to its parent was found.
pub(crate) fn reconstruct<S: Space>(
    space: &S,
    states: Vec<S::State>,
) -> Result<(PathIn<S>, S::Cost), Error> {
    reconstruct_by(space, states, |_| MoveChoice::Cheapest)
}

/// Which of the moves between two states a path takes.
pub(crate) enum MoveChoice<C> {
    /// The first of the cheapest.
    Cheapest,
    /// A move that brings the path's cost to `g`, skipping the first `skip` such moves.
    Reaching { g: C, skip: usize },
}

/// Works like [`reconstruct`], with the move to the state at each position as `choice` says.
pub(crate) fn reconstruct_by<S: Space>(
    space: &S,
    mut states: Vec<S::State>,
    choice: impl Fn(usize) -> MoveChoice<S::Cost>,
) -> Result<(PathIn<S>, S::Cost), Error> {
    debug_assert!(!states.is_empty());
    let mut actions = Vec::with_capacity(states.len().saturating_sub(1));
    let mut total = S::Cost::ZERO;
    for step in 1..states.len() {
        let choice = choice(step);
        let mut taken: Option<(S::Action, S::State, S::Cost)> = None;
        let mut matches = 0;
        space.for_each_successor(&states[step - 1], |action, child, cost| {
            if child != states[step] {
                return;
            }
            let is_better = match choice {
                MoveChoice::Cheapest => taken.as_ref().is_none_or(|(_, _, least)| cost < *least),
                // The search computed exactly this sum, so even floats are equal.
                MoveChoice::Reaching { g, skip } => {
                    matches <= skip && total.try_add(cost) == Some(g)
                }
            };
            if is_better {
                matches += 1;
                taken = Some((action, child, cost));
            }
        })?;
        let (action, child, cost) = taken.ok_or(Error::BrokenPath { step })?;
        states[step] = child;
        actions.push(action);
        total = total.plus(cost)?;
    }
    Ok((Path { states, actions }, total))
}

/// Returns whether a move of exactly this cost leads from one state to the other.
pub(crate) fn has_move<S: Space>(
    space: &S,
    from: &S::State,
    to: &S::State,
    cost: S::Cost,
) -> Result<bool, Error> {
    let moves = list_moves(space, from, None)?;
    Ok(moves.iter().any(|(_, child, child_cost)| child == to && *child_cost == cost))
}

/// Returns the first move from `state` that has no inverse of the same cost.
pub(crate) fn first_one_way_move<S: Space>(
    space: &S,
    state: &S::State,
) -> Result<Option<Move<S>>, Error> {
    for (action, child, cost) in list_moves(space, state, None)? {
        if !has_move(space, &child, state, cost)? {
            return Ok(Some((action, child, cost)));
        }
    }
    Ok(None)
}

/// Returns `node`, its parent, and so on up to a root.
#[inline(always)]
pub(crate) fn ancestors<Node: Copy>(
    node: Node,
    parent_of: impl Fn(Node) -> Option<Node>,
) -> impl Iterator<Item = Node> {
    std::iter::successors(Some(node), move |&node| parent_of(node))
}

/// Returns the states of a chain of [`ancestors`] in the order of a path: the root's first.
pub(crate) fn root_first<State>(ancestors: impl Iterator<Item = State>) -> Vec<State> {
    // Most paths are short, and then take one allocation.
    let mut states = Vec::with_capacity(16);
    states.extend(ancestors);
    states.reverse();
    states
}
