//! The visited set for any state that can be hashed.

use std::borrow::Borrow;
use std::hash::Hash;
use std::ops::ControlFlow;

use super::memory::vec_bytes;
use super::numbering::{Batch, Lookup, Numbering, Postponed};
use super::state_set::StateSet;
use super::store::NodeId;
use crate::base::Error;
use crate::space::Space;

/// The default [`StateSet`]: an arena of states and a hash table over it.
#[derive(Clone, Debug)]
pub struct HashedSet<State> {
    states: Numbering<State>,
    batch: Batch<Child<State>>,
}

#[derive(Clone, Debug)]
struct Child<State> {
    state: State,
    parent: NodeId,
}

impl<State> Borrow<State> for Child<State> {
    #[inline(always)]
    fn borrow(&self) -> &State {
        &self.state
    }
}

impl<State> Default for HashedSet<State> {
    fn default() -> Self {
        Self { states: Numbering::default(), batch: Batch::new() }
    }
}

impl<S: Space<State: Eq + Hash>> StateSet<S> for HashedSet<S::State> {
    fn reset(&mut self, space: &S) -> Result<(), Error> {
        self.batch.clear();
        self.states.reset(space)
    }

    #[inline(always)]
    fn insert(&mut self, space: &S, state: S::State) -> Result<bool, Error> {
        let Lookup::Absent { key } = self.states.look_up(space, &state)? else { return Ok(false) };
        self.states.append(space, key, state)?;
        Ok(true)
    }

    #[inline(always)]
    fn postpone(
        &mut self,
        space: &S,
        state: S::State,
        parent: NodeId,
    ) -> Result<Option<S::State>, Error> {
        if !self.states.wants_batches::<S>() {
            return Ok(Some(state));
        }
        self.states.postpone(space, Child { state, parent }, &mut self.batch)?;
        Ok(None)
    }

    #[inline(always)]
    fn postponed(&self) -> usize {
        self.batch.len()
    }

    #[inline(always)]
    fn flush(
        &mut self,
        space: &S,
        mut inserted: impl FnMut(&S::State, NodeId) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        self.states.drop_duplicates::<S, _>(&mut self.batch, |_, _| true);
        for Postponed { key, child: Child { state, parent }, .. } in self.batch.drain(..) {
            if let Lookup::Absent { key } = self.states.look_up_key::<S>(key, &state) {
                let number = self.states.append(space, key, state)?;
                if inserted(self.states.state(number), parent).is_break() {
                    break;
                }
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn contains(&self, space: &S, state: &S::State) -> bool {
        self.states.find(space, state).is_some()
    }

    #[inline(always)]
    fn states(&self) -> &[S::State] {
        &self.states
    }

    fn bytes(&self, space: &S, extra: usize) -> usize {
        self.states.bytes(space, extra).saturating_add(vec_bytes(&self.batch, 0))
    }
}
