//! The best-first store that keeps each state, with its g and its parent.

use std::borrow::Borrow;

use super::index::{ByHash, Index};
use super::numbering::{Lookup, MAX_STATES, Numbering};
use super::store::{NodeId, Store};
use crate::base::{Cost, Error};
use crate::space::Space;

/// The default [`Store`]: an arena of up to 2^31 - 1 states, each with its g and its parent. `I` finds a
/// state there: by its hash, or after [`ranked`](crate::BestFirst::ranked) by its rank.
#[derive(Clone, Debug)]
pub struct NodeStore<State, C, I = ByHash> {
    nodes: Numbering<State, Node<State, C>, I>,
}

#[derive(Clone, Debug)]
struct Node<State, C> {
    state: State,
    g: C,
    /// The parent, with [`CLOSED`] on top. A field for the flag would make a small node larger.
    parent_and_flag: u32,
}

const CLOSED: u32 = 1 << 31;
const NO_PARENT: u32 = MAX_STATES;

impl<State, C> Node<State, C> {
    #[inline(always)]
    fn is_closed(&self) -> bool {
        self.parent_and_flag & CLOSED != 0
    }
}

impl<State, C> Borrow<State> for Node<State, C> {
    #[inline(always)]
    fn borrow(&self) -> &State {
        &self.state
    }
}

impl<State, C, I: Default> Default for NodeStore<State, C, I> {
    fn default() -> Self {
        Self { nodes: Numbering::default() }
    }
}

impl<State: PartialEq, C: Cost, I> NodeStore<State, C, I> {
    /// Works like [`Store::relax`], but replaces a known path if `replaces(its g, whether it is closed)`.
    #[inline(always)]
    pub(crate) fn relax_if<S: Space<State = State>>(
        &mut self,
        space: &S,
        state: State,
        g: C,
        parent: Option<NodeId>,
        replaces: impl FnOnce(C, bool) -> bool,
    ) -> Result<Option<NodeId>, Error>
    where
        I: Index<S>,
    {
        let lookup = self.nodes.look_up(space, &state)?;
        let opened = Node { state, g, parent_and_flag: parent.unwrap_or(NO_PARENT) };
        debug_assert!(!opened.is_closed(), "the parent is no node of this store");
        match lookup {
            Lookup::Found(node) => {
                let known = &self.nodes[node as usize];
                if !replaces(known.g, known.is_closed()) {
                    return Ok(None);
                }
                self.nodes.replace(space, node, opened);
                Ok(Some(node))
            }
            Lookup::Absent { key } => Ok(Some(self.nodes.append(space, key, opened)?)),
        }
    }

    /// Returns the cost of the best known path to `state`, which is infinite if there is none.
    #[inline(always)]
    pub(crate) fn known_g<S: Space<State = State>>(&self, space: &S, state: &State) -> C
    where
        I: Index<S>,
    {
        self.nodes.find(space, state).map_or(C::INFINITE, |node| self.g(node))
    }

    pub(crate) fn g(&self, node: NodeId) -> C {
        self.nodes[node as usize].g
    }
}

impl<S: Space, I: Index<S>> Store<S> for NodeStore<S::State, S::Cost, I> {
    fn reset(&mut self, space: &S) -> Result<(), Error> {
        self.nodes.reset(space)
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
        Some(self.nodes.state(node))
    }

    #[inline(always)]
    fn close(&mut self, node: NodeId) -> Option<S::Cost> {
        let node = &mut self.nodes[node as usize];
        let was_closed = node.is_closed();
        node.parent_and_flag |= CLOSED;
        if was_closed { None } else { Some(node.g) }
    }

    fn closed(&self, space: &S, state: &S::State) -> Option<(NodeId, S::Cost)> {
        let id = self.nodes.find(space, state)?;
        let node = &self.nodes[id as usize];
        if node.is_closed() { Some((id, node.g)) } else { None }
    }

    #[inline(always)]
    fn state(&self, _: &S, node: NodeId) -> S::State {
        self.nodes.state(node).clone()
    }

    #[inline(always)]
    fn parent(&self, node: NodeId) -> Option<NodeId> {
        let parent = self.nodes[node as usize].parent_and_flag & !CLOSED;
        if parent == NO_PARENT { None } else { Some(parent) }
    }

    fn bytes(&self, space: &S, extra: usize) -> usize {
        self.nodes.bytes(space, extra)
    }
}
