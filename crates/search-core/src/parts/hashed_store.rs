//! The best-first store for any state that can be hashed.

use std::hash::Hash;

use super::arena::Arena;
use super::hash_table::{MAX_HASHED_STATES, check_room};
use super::interner::{Interner, Lookup};
use super::memory::OwnedBytes;
use super::store::{NodeId, Store};
use crate::base::{Cost, Error};
use crate::space::Space;

/// The default [`Store`]: an arena of states, each with its g and parent, and a hash table of
/// indices into it. It holds up to 2^31 - 1 states.
#[derive(Clone, Debug)]
pub struct HashedStore<State, C> {
    states: Interner<State>,
    /// Parallel to `states`.
    nodes: Arena<Node<C>>,
    owned: OwnedBytes,
}

#[derive(Clone, Copy, Debug)]
struct Node<C> {
    g: C,
    /// The parent, with [`CLOSED`] on top. A field for the flag would make a node half as large again.
    parent_and_flag: u32,
}

const CLOSED: u32 = 1 << 31;
const NO_PARENT: u32 = MAX_HASHED_STATES;

impl<C> Node<C> {
    #[inline(always)]
    fn is_closed(&self) -> bool {
        self.parent_and_flag & CLOSED != 0
    }
}

impl<State, C> Default for HashedStore<State, C> {
    fn default() -> Self {
        Self { states: Interner::default(), nodes: Arena::default(), owned: OwnedBytes::default() }
    }
}

impl<State: Clone + Eq + Hash, C: Cost> HashedStore<State, C> {
    /// Works like [`Store::relax`], but replaces a known way if
    /// `replaces(its g, whether it is closed)`.
    #[inline(always)]
    pub(crate) fn relax_if(
        &mut self,
        space: &impl Space<State = State>,
        state: State,
        g: C,
        parent: Option<NodeId>,
        replaces: impl FnOnce(C, bool) -> bool,
    ) -> Result<Option<NodeId>, Error> {
        let opened = Node { g, parent_and_flag: parent.unwrap_or(NO_PARENT) };
        debug_assert!(!opened.is_closed(), "the parent is no node of this store");
        let node = match self.states.look_up(&state) {
            Lookup::Found(node) => {
                let known = &mut self.nodes[node as usize];
                if !replaces(known.g, known.is_closed()) {
                    return Ok(None);
                }
                *known = opened;
                // Equal states may differ in data that depends on the path, such as a time of arrival.
                let new_bytes = space.heap_bytes(&state);
                let old_state = self.states.replace(node, state);
                self.owned.replace(space.heap_bytes(&old_state), new_bytes);
                node
            }
            Lookup::Absent { hash } => {
                check_room(self.nodes.len())?;
                self.owned.add(space.heap_bytes(&state));
                self.nodes.push(opened);
                self.states.append(state, hash)
            }
        };
        Ok(Some(node))
    }

    /// Returns the cost of the best known path to `state`, which is infinite if there is none.
    #[inline(always)]
    pub(crate) fn known_g(&self, state: &State) -> C {
        self.states.find(state).map_or(C::INFINITE, |node| self.g(node))
    }

    pub(crate) fn g(&self, node: NodeId) -> C {
        self.nodes[node as usize].g
    }
}

impl<S: Space<State: Eq + Hash>> Store<S> for HashedStore<S::State, S::Cost> {
    fn reset(&mut self, _: &S) -> Result<(), Error> {
        self.nodes.clear();
        self.states.clear();
        self.owned = OwnedBytes::default();
        Ok(())
    }

    #[inline(always)]
    fn relax(
        &mut self,
        space: &S,
        state: S::State,
        g: S::Cost,
        parent: Option<NodeId>,
    ) -> Result<Option<NodeId>, Error> {
        self.relax_if(space, state, g, parent, |known_g, _| g < known_g)
    }

    #[inline(always)]
    fn stored_state(&self, node: NodeId) -> Option<&S::State> {
        Some(&self.states.as_slice()[node as usize])
    }

    #[inline(always)]
    fn close(&mut self, node: NodeId) -> Option<S::Cost> {
        let node = &mut self.nodes[node as usize];
        let was_closed = node.is_closed();
        node.parent_and_flag |= CLOSED;
        if was_closed { None } else { Some(node.g) }
    }

    fn closed(&self, _: &S, state: &S::State) -> Option<(NodeId, S::Cost)> {
        let id = self.states.find(state)?;
        let node = &self.nodes[id as usize];
        if node.is_closed() { Some((id, node.g)) } else { None }
    }

    #[inline(always)]
    fn state(&self, _: &S, node: NodeId) -> S::State {
        self.states.as_slice()[node as usize].clone()
    }

    #[inline(always)]
    fn parent(&self, node: NodeId) -> Option<NodeId> {
        let parent = self.nodes[node as usize].parent_and_flag & !CLOSED;
        if parent == NO_PARENT { None } else { Some(parent) }
    }

    fn bytes(&self, _: &S, extra: usize) -> usize {
        let owned = self.owned.forecast(self.nodes.len(), extra);
        self.states.bytes(extra).saturating_add(owned).saturating_add(self.nodes.bytes(extra))
    }
}
