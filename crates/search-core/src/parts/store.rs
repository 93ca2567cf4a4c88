//! The trait by which a best-first search remembers states.

use std::ops::DerefMut;

use crate::base::{Cost, Error};
use crate::space::Space;

/// A store's number for a state. `NodeId::MAX` is never one.
pub type NodeId = u32;

/// The parent of a start. Stores keep this in place of an `Option`, which would be twice as large.
pub(crate) const NO_NODE: NodeId = NodeId::MAX;

#[inline(always)]
pub(super) fn parent_or_none(parent: NodeId) -> Option<NodeId> {
    if parent == NO_NODE { None } else { Some(parent) }
}

/// Which move reached a node; see [`Store::arrival`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Arrival<C> {
    /// The node's g.
    pub g: C,
    /// How many earlier moves from its parent lead to the same state for the same g.
    pub duplicates_before: usize,
}

impl<C> Arrival<C> {
    /// Describes the move that gave a node this `g`, after so many others just like it.
    pub fn new(g: C, duplicates_before: usize) -> Self {
        Self { g, duplicates_before }
    }
}

/// The best known path to each state that a best-first search has reached.
///
/// A node is *open* from [`relax`](Self::relax) until [`close`](Self::close). A cheaper path opens it
/// again, and queues it a second time; `close` then returns `None` for the stale entry, which the
/// search skips.
#[doc(alias("closed list", "node pool", "state registry"))]
pub trait Store<S: Space> {
    /// Forgets every state, and keeps the memory.
    ///
    /// # Errors
    ///
    /// [`Error::TooManyStates`] if the store cannot serve this space.
    fn reset(&mut self, space: &S) -> Result<(), Error>;

    /// Records a path to `state` that costs `g`, and opens its node. A store that detects duplicates
    /// returns `None` instead if a path at least as cheap is known. Otherwise it keeps this value of
    /// the state, which may differ from the known one in data outside `Eq`.
    ///
    /// A store may also return `None` and postpone all this until the next [`flush`](Self::flush).
    ///
    /// # Errors
    ///
    /// The state cannot be numbered.
    fn relax(
        &mut self,
        space: &S,
        state: S::State,
        g: S::Cost,
        parent: Option<NodeId>,
    ) -> Result<Option<NodeId>, Error>;

    /// Returns how many paths [`relax`](Self::relax) has postponed, and the least g among them.
    #[inline(always)]
    fn postponed(&self) -> (usize, S::Cost) {
        (0, S::Cost::INFINITE)
    }

    /// Relaxes the postponed paths in their order, and passes on each node that it opens, with its state
    /// and its g. Look-ups that are made together can wait for memory together.
    ///
    /// # Errors
    ///
    /// A state cannot be numbered, or `opened` fails.
    #[inline(always)]
    fn flush(
        &mut self,
        _space: &S,
        _opened: impl FnMut(NodeId, &S::State, S::Cost) -> Result<(), Error>,
    ) -> Result<(), Error>
    where
        Self: Sized,
    {
        Ok(())
    }

    /// Starts loading a node that is about to be closed.
    #[inline(always)]
    fn prefetch(&self, _node: NodeId) {}

    /// Returns whether a closed node may have been opened again. The states and costs of its descendants
    /// may then be out of date, so a path has to be replayed.
    fn may_have_reopened(&self) -> bool {
        true
    }

    /// Closes a node that left the queue and returns its g, or `None` if it is to be skipped.
    fn close(&mut self, node: NodeId) -> Option<S::Cost>;

    /// Returns the node of `state` and its g, if it is closed.
    fn closed(&self, space: &S, state: &S::State) -> Option<(NodeId, S::Cost)>;

    /// Returns the state of a node.
    fn state(&self, space: &S, node: NodeId) -> S::State;

    /// Lends the state of a node, if the store keeps states. A state that owns heap memory is then
    /// never cloned.
    #[inline(always)]
    fn stored_state(&self, _node: NodeId) -> Option<&S::State> {
        None
    }

    /// Returns the node before this one on its best known path.
    fn parent(&self, node: NodeId) -> Option<NodeId>;

    /// Says which of its parent's moves reached `node`, for a store that keeps more than the cheapest
    /// path to a state. Given `None`, a path takes the first of the cheapest moves between two states.
    #[inline]
    fn arrival(&self, _node: NodeId) -> Option<Arrival<S::Cost>> {
        None
    }

    /// Returns the bytes that the store would hold for this space with `extra` more states.
    fn bytes(&self, space: &S, extra: usize) -> usize;
}

/// A `&mut` or another pointer to a store lets its memory outlive the search.
impl<S: Space, P: DerefMut<Target: Store<S> + Sized>> Store<S> for P {
    fn reset(&mut self, space: &S) -> Result<(), Error> {
        P::Target::reset(self, space)
    }

    #[inline(always)]
    fn relax(
        &mut self,
        space: &S,
        state: S::State,
        g: S::Cost,
        parent: Option<NodeId>,
    ) -> Result<Option<NodeId>, Error> {
        P::Target::relax(self, space, state, g, parent)
    }

    #[inline(always)]
    fn postponed(&self) -> (usize, S::Cost) {
        P::Target::postponed(self)
    }

    #[inline(always)]
    fn flush(
        &mut self,
        space: &S,
        opened: impl FnMut(NodeId, &S::State, S::Cost) -> Result<(), Error>,
    ) -> Result<(), Error> {
        P::Target::flush(self, space, opened)
    }

    #[inline(always)]
    fn prefetch(&self, node: NodeId) {
        P::Target::prefetch(self, node);
    }

    fn may_have_reopened(&self) -> bool {
        P::Target::may_have_reopened(self)
    }

    #[inline(always)]
    fn stored_state(&self, node: NodeId) -> Option<&S::State> {
        P::Target::stored_state(self, node)
    }

    #[inline(always)]
    fn close(&mut self, node: NodeId) -> Option<S::Cost> {
        P::Target::close(self, node)
    }

    #[inline(always)]
    fn closed(&self, space: &S, state: &S::State) -> Option<(NodeId, S::Cost)> {
        P::Target::closed(self, space, state)
    }

    #[inline(always)]
    fn state(&self, space: &S, node: NodeId) -> S::State {
        P::Target::state(self, space, node)
    }

    #[inline(always)]
    fn parent(&self, node: NodeId) -> Option<NodeId> {
        P::Target::parent(self, node)
    }

    fn arrival(&self, node: NodeId) -> Option<Arrival<S::Cost>> {
        P::Target::arrival(self, node)
    }

    fn bytes(&self, space: &S, extra: usize) -> usize {
        P::Target::bytes(self, space, extra)
    }
}
