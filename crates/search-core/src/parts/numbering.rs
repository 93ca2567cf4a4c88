//! Numbers for states, for a search that keeps its own records of them.

use std::hash::Hash;

use super::hash_table::check_room;
use super::interner::{Interner, Lookup};
use super::memory::OwnedBytes;
use super::store::NodeId;
use crate::base::Error;
use crate::space::Space;

/// Distinct states, numbered from zero in the order of their arrival.
pub(crate) struct Numbering<State> {
    states: Interner<State>,
    owned: OwnedBytes,
}

impl<State> Numbering<State> {
    pub(crate) fn new() -> Self {
        Self { states: Interner::default(), owned: OwnedBytes::default() }
    }
}

impl<State: Clone + Eq + Hash> Numbering<State> {
    pub(crate) fn clear(&mut self) {
        self.states.clear();
        self.owned = OwnedBytes::default();
    }

    /// Returns the number of `state`. A new state gets the next unused number, by which the caller can
    /// detect it.
    #[inline(always)]
    pub(crate) fn number(
        &mut self,
        space: &impl Space<State = State>,
        state: &State,
    ) -> Result<NodeId, Error> {
        match self.states.look_up(state) {
            Lookup::Found(number) => Ok(number),
            Lookup::Absent { hash } => {
                check_room(self.states.len())?;
                self.owned.add(space.heap_bytes(state));
                Ok(self.states.append(state.clone(), hash))
            }
        }
    }

    /// Keeps this value of a state that has its `number` already, and returns the old value.
    #[inline(always)]
    pub(crate) fn replace(
        &mut self,
        space: &impl Space<State = State>,
        number: NodeId,
        state: State,
    ) -> State {
        let new_bytes = space.heap_bytes(&state);
        let old_state = self.states.replace(number, state);
        self.owned.replace(space.heap_bytes(&old_state), new_bytes);
        old_state
    }

    #[inline(always)]
    pub(crate) fn find(&self, state: &State) -> Option<NodeId> {
        self.states.find(state)
    }

    #[inline(always)]
    pub(crate) fn state(&self, number: NodeId) -> &State {
        &self.states.as_slice()[number as usize]
    }

    /// Returns the bytes that it would hold with `extra` more states.
    pub(crate) fn bytes(&self, extra: usize) -> usize {
        self.states.bytes(extra).saturating_add(self.owned.forecast(self.states.len(), extra))
    }
}
