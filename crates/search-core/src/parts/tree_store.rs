//! A store that detects no duplicates.

use super::arena::Arena;
use super::memory::OwnedBytes;
use super::store::{Arrival, NO_NODE, NodeId, Store, parent_or_none};
use crate::base::Error;
use crate::space::Space;

/// A [`Store`] in which every path to a state is a node of its own. A search with it enumerates paths
/// rather than states, and needs no hashing where the space is a tree. Where the space has a cycle, it
/// may never end. Nodes are numbered from zero in the order of their creation.
#[derive(Clone, Debug)]
#[doc(alias = "tree search")]
pub struct TreeStore<State, C> {
    nodes: Arena<Node<State, C>>,
    owned: OwnedBytes,
}

#[derive(Clone, Debug)]
struct Node<State, C> {
    state: State,
    g: C,
    parent: NodeId,
}

impl<State, C> Default for TreeStore<State, C> {
    fn default() -> Self {
        Self { nodes: Arena::default(), owned: OwnedBytes::default() }
    }
}

impl<S: Space> Store<S> for TreeStore<S::State, S::Cost> {
    fn reset(&mut self, _: &S) -> Result<(), Error> {
        self.nodes.clear();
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
        let node = self.nodes.len();
        if node >= NO_NODE as usize {
            return Err(Error::TooManyStates { states: node });
        }
        self.owned.add(space.heap_bytes(&state));
        self.nodes.push(Node { state, g, parent: parent.unwrap_or(NO_NODE) });
        Ok(Some(node as NodeId))
    }

    #[inline(always)]
    fn close(&mut self, node: NodeId) -> Option<S::Cost> {
        Some(self.nodes[node as usize].g)
    }

    /// Always `None`, since no one node stands for a state.
    fn closed(&self, _: &S, _: &S::State) -> Option<(NodeId, S::Cost)> {
        None
    }

    #[inline(always)]
    fn state(&self, _: &S, node: NodeId) -> S::State {
        self.nodes[node as usize].state.clone()
    }

    #[inline(always)]
    fn stored_state(&self, node: NodeId) -> Option<&S::State> {
        Some(&self.nodes[node as usize].state)
    }

    #[inline(always)]
    fn parent(&self, node: NodeId) -> Option<NodeId> {
        parent_or_none(self.nodes[node as usize].parent)
    }

    fn arrival(&self, node: NodeId) -> Option<Arrival<S::Cost>> {
        let Node { state, g, parent } = &self.nodes[node as usize];
        // The children of one expansion are numbered in a row.
        let earlier = self.nodes[..node as usize].iter().rev();
        let siblings = earlier.take_while(|other| other.parent == *parent);
        let duplicates = siblings.filter(|sibling| sibling.g == *g && sibling.state == *state);
        Some(Arrival::new(*g, duplicates.count()))
    }

    fn bytes(&self, _: &S, extra: usize) -> usize {
        self.nodes.bytes(extra).saturating_add(self.owned.forecast(self.nodes.len(), extra))
    }
}
