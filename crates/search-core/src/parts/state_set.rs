//! The trait by which a breadth-first or depth-first search remembers states.

use std::ops::ControlFlow;

use super::store::NodeId;
use crate::base::Error;
use crate::space::Space;

/// The states that a breadth-first or depth-first search has reached, in the order reached.
#[doc(alias = "visited set")]
pub trait StateSet<S: Space> {
    /// Forgets every state, and keeps the memory.
    ///
    /// # Errors
    ///
    /// [`Error::TooManyStates`] if the set cannot serve this space.
    fn reset(&mut self, space: &S) -> Result<(), Error>;

    /// Appends `state` unless it is there, and returns whether it was new.
    ///
    /// # Errors
    ///
    /// The state cannot be numbered.
    fn insert(&mut self, space: &S, state: S::State) -> Result<bool, Error>;

    /// Keeps `state` for the next [`flush`](Self::flush) if batches are faster, or else gives it back.
    ///
    /// # Errors
    ///
    /// The state cannot be numbered.
    #[inline(always)]
    fn postpone(
        &mut self,
        _space: &S,
        state: S::State,
        _parent: NodeId,
    ) -> Result<Option<S::State>, Error> {
        Ok(Some(state))
    }

    /// Returns how many states are postponed.
    #[inline(always)]
    fn postponed(&self) -> usize {
        0
    }

    /// Inserts the postponed states in their order, and passes on each new one with its parent. Once
    /// `inserted` breaks, the rest are dropped.
    ///
    /// # Errors
    ///
    /// A state cannot be numbered.
    #[inline(always)]
    fn flush(
        &mut self,
        _space: &S,
        _inserted: impl FnMut(&S::State, NodeId) -> ControlFlow<()>,
    ) -> Result<(), Error>
    where
        Self: Sized,
    {
        Ok(())
    }

    /// Returns whether `state` is there.
    fn contains(&self, space: &S, state: &S::State) -> bool;

    /// Returns the states in the order of their insertion.
    fn states(&self) -> &[S::State];

    /// Returns the bytes that the set would hold for this space with `extra` more states.
    fn bytes(&self, space: &S, extra: usize) -> usize;
}

impl<S: Space, T: StateSet<S>> StateSet<S> for &mut T {
    fn reset(&mut self, space: &S) -> Result<(), Error> {
        T::reset(self, space)
    }

    #[inline(always)]
    fn insert(&mut self, space: &S, state: S::State) -> Result<bool, Error> {
        T::insert(self, space, state)
    }

    #[inline(always)]
    fn postpone(
        &mut self,
        space: &S,
        state: S::State,
        parent: NodeId,
    ) -> Result<Option<S::State>, Error> {
        T::postpone(self, space, state, parent)
    }

    #[inline(always)]
    fn postponed(&self) -> usize {
        T::postponed(self)
    }

    #[inline(always)]
    fn flush(
        &mut self,
        space: &S,
        inserted: impl FnMut(&S::State, NodeId) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        T::flush(self, space, inserted)
    }

    #[inline(always)]
    fn contains(&self, space: &S, state: &S::State) -> bool {
        T::contains(self, space, state)
    }

    #[inline(always)]
    fn states(&self) -> &[S::State] {
        T::states(self)
    }

    fn bytes(&self, space: &S, extra: usize) -> usize {
        T::bytes(self, space, extra)
    }
}
