//! The visited set for any state that can be hashed.

use std::hash::Hash;

use super::numbering::{Lookup, Numbering};
use super::state_set::StateSet;
use crate::base::Error;
use crate::space::Space;

/// The default [`StateSet`]: an arena of states and a hash table over it.
#[derive(Clone, Debug)]
pub struct HashedSet<State>(Numbering<State>);

impl<State> Default for HashedSet<State> {
    fn default() -> Self {
        Self(Numbering::default())
    }
}

impl<S: Space<State: Eq + Hash>> StateSet<S> for HashedSet<S::State> {
    fn reset(&mut self, space: &S) -> Result<(), Error> {
        self.0.reset(space)
    }

    #[inline(always)]
    fn insert(&mut self, space: &S, state: S::State) -> Result<bool, Error> {
        let Lookup::Absent { key } = self.0.look_up(space, &state)? else { return Ok(false) };
        self.0.append(space, key, state)?;
        Ok(true)
    }

    #[inline(always)]
    fn contains(&self, space: &S, state: &S::State) -> bool {
        self.0.find(space, state).is_some()
    }

    #[inline(always)]
    fn states(&self) -> &[S::State] {
        &self.0
    }

    fn bytes(&self, space: &S, extra: usize) -> usize {
        self.0.bytes(space, extra)
    }
}
