//! The breadth-first walk that every check makes.
//!
//! [`Bfs`](crate::Bfs) would not do here. A check needs every move, with the number of the state that
//! it leads to, and a search drops a move to a known state without learning that number.

use std::hash::Hash;

use crate::base::{Cost, Error, check_cost};
use crate::parts::{NodeId, Numbering};
use crate::run::{BudgetHooks, Limits, Stats};
use crate::space::{Space, expand};

/// The walk stops here, which leaves ample numbers for the successors of one more state.
const MAX_STATES: usize = NodeId::MAX as usize / 2;

/// A move from the state being expanded.
pub(super) struct Edge<S: Space> {
    pub(super) action: S::Action,
    /// The position of the state that it leads to.
    pub(super) child: usize,
    pub(super) cost: S::Cost,
}

/// The states reached, in order. The first `expanded` have had their moves checked.
pub(super) struct Explored<State> {
    pub(super) states: Numbering<State>,
    pub(super) expanded: usize,
}

impl<State> Explored<State> {
    pub(super) fn is_complete(&self) -> bool {
        self.expanded == self.states.len()
    }
}

/// Calls `visit` with the states so far, the position of one, and its moves, until the space or the
/// limits end. The memory limit counts `bytes_per_move` for what the caller keeps.
pub(super) fn explore<S: Space<State: Eq + Hash>>(
    space: &S,
    starts: &[S::State],
    limits: &Limits,
    bytes_per_move: usize,
    mut visit: impl FnMut(&[S::State], usize, &[Edge<S>]) -> Result<(), Error>,
) -> Result<Explored<S::State>, Error> {
    let mut budget = limits.start();
    let mut stats = Stats::default();
    let mut states = Numbering::<S::State>::default();
    for start in starts {
        states.number(space, start, || start.clone())?;
    }

    let mut expanded = 0;
    let mut edges = Vec::new();
    while expanded < states.len() && states.len() <= MAX_STATES {
        let state = states[expanded].clone();
        let bytes_after = |expansions| {
            let extra = stats.forecast_successors(expansions);
            let kept_by_caller = (stats.generated as usize + extra) * bytes_per_move;
            states.bytes(space, extra) + kept_by_caller
        };
        // A limit is not a failure here: the report says how far the check got.
        if let Err(reason) = budget.spend(S::Cost::ZERO, bytes_after) {
            budget.check_stop(reason)?;
            break;
        }
        edges.clear();
        expand(space, &state, None, |action, child, cost| {
            let child = states.number(space, &child, || child.clone())? as usize;
            edges.push(Edge { action, child, cost: check_cost(cost)? });
            Ok(())
        })?;
        visit(&states, expanded, &edges)?;
        stats.expanded += 1;
        stats.generated += edges.len() as u64;
        expanded += 1;
    }
    Ok(Explored { states, expanded })
}
