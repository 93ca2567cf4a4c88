//! The successors of a state as a list, for states that are expensive to clone.
//!
//! A search cannot lend a stored state to the successor function while it stores the children, since
//! storing may move the state. So a small state is copied first. Copying a state that owns heap memory
//! would allocate, so its children are listed first instead, and stored afterwards.

use super::traits::{FirstError, Space, Successors};
use crate::base::Error;

/// Returns whether a search should list the successors of a state rather than clone it.
pub(crate) const fn is_expensive_to_clone<State>() -> bool {
    std::mem::needs_drop::<State>()
}

/// A buffer of moves that all expansions of one run reuse.
pub(crate) struct MoveList<State, Action, C> {
    moves: Vec<(Action, State, C)>,
}

impl<State: Clone, Action, C> MoveList<State, Action, C> {
    pub(crate) fn new() -> Self {
        Self { moves: Vec::new() }
    }

    /// Lists the successors of `state`. `parent` is called only if the space asks for the parent.
    #[inline(always)]
    pub(crate) fn fill<S: Space<State = State, Action = Action, Cost = C>>(
        &mut self,
        space: &S,
        state: &State,
        parent: impl Fn() -> Option<State>,
    ) -> Result<(), Error> {
        self.moves.clear();
        let mut collector =
            Collector { moves: &mut self.moves, parent, error: FirstError::default() };
        space.successors(state, &mut collector);
        collector.error.into_result()
    }

    #[inline(always)]
    pub(crate) fn drain(&mut self) -> impl Iterator<Item = (Action, State, C)> {
        self.moves.drain(..)
    }
}

struct Collector<'a, Move, P> {
    moves: &'a mut Vec<Move>,
    parent: P,
    error: FirstError,
}

impl<S: Space, P: Fn() -> Option<S::State>> Successors<S>
    for Collector<'_, (S::Action, S::State, S::Cost), P>
{
    #[inline(always)]
    fn push(&mut self, action: S::Action, state: S::State, cost: S::Cost) {
        self.moves.push((action, state, cost));
    }

    fn fail(&mut self, error: impl Into<Box<dyn std::error::Error + Send + Sync>>) {
        self.error.record(Error::Space(error.into()));
    }

    fn parent(&self) -> Option<S::State> {
        (self.parent)()
    }
}
