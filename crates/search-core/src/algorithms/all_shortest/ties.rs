//! A store that keeps every cheapest parent of a state.

use std::hash::Hash;

use crate::base::{Cost, Error};
use crate::parts::{Arena, NodeId, Numbering, Store};
use crate::space::Space;

/// The end of a list of ties.
const END: u32 = u32::MAX;

pub(super) struct TieStore<State, C> {
    pub(super) states: Numbering<State>,
    nodes: Arena<Node<C>>,
    ties: Arena<Tie<C>>,
}

struct Node<C> {
    g: C,
    first_tie: u32,
    is_closed: bool,
}

/// A link in the list of a node's parents.
struct Tie<C> {
    parent: NodeId,
    /// The cost of the path through that parent. With floats, the node's g may since have fallen too
    /// far.
    g: C,
    next: u32,
}

impl<State, C: Cost> TieStore<State, C> {
    pub(super) fn new() -> Self {
        Self { states: Numbering::default(), nodes: Arena::default(), ties: Arena::default() }
    }

    pub(super) fn len(&self) -> usize {
        self.nodes.len()
    }

    pub(super) fn g(&self, node: NodeId) -> C {
        self.nodes[node as usize].g
    }

    /// Returns the nodes from which a move gives `node` its g, up to rounding. One may come more than once.
    pub(super) fn parents(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        let first = self.ties.get(self.nodes[node as usize].first_tie as usize);
        let max_g = self.g(node).with_tolerance();
        let ties = std::iter::successors(first, |tie| self.ties.get(tie.next as usize));
        ties.filter(move |tie| tie.g <= max_g).map(|tie| tie.parent)
    }
}

impl<S: Space<State: Eq + Hash>> Store<S> for TieStore<S::State, S::Cost> {
    fn reset(&mut self, space: &S) -> Result<(), Error> {
        self.nodes.clear();
        self.ties.clear();
        self.states.reset(space)
    }

    #[inline(always)]
    fn relax(
        &mut self,
        space: &S,
        state: S::State,
        g: S::Cost,
        parent: Option<NodeId>,
    ) -> Result<Option<NodeId>, Error> {
        let id = self.states.number(space, &state, || state.clone())?;
        if id as usize == self.nodes.len() {
            self.nodes.push(Node { g: S::Cost::INFINITE, first_tie: END, is_closed: false });
        }
        let node = &mut self.nodes[id as usize];
        if g > node.g.with_tolerance() {
            return Ok(None);
        }
        let is_cheaper = g < node.g;
        if is_cheaper {
            if node.g != S::Cost::INFINITE {
                self.states.replace(space, id, state);
            }
            let first_tie = if node.g <= g.with_tolerance() { node.first_tie } else { END };
            *node = Node { g, first_tie, is_closed: false };
        }
        if let Some(parent) = parent {
            if self.ties.len() >= END as usize {
                return Err(Error::TooManyStates { states: self.ties.len() });
            }
            self.ties.push(Tie { parent, g, next: node.first_tie });
            node.first_tie = self.ties.len() as u32 - 1;
        }
        Ok(if is_cheaper { Some(id) } else { None })
    }

    #[inline(always)]
    fn close(&mut self, node: NodeId) -> Option<S::Cost> {
        let node = &mut self.nodes[node as usize];
        let was_closed = std::mem::replace(&mut node.is_closed, true);
        if was_closed { None } else { Some(node.g) }
    }

    fn closed(&self, space: &S, state: &S::State) -> Option<(NodeId, S::Cost)> {
        let id = self.states.find(space, state)?;
        let node = &self.nodes[id as usize];
        if node.is_closed { Some((id, node.g)) } else { None }
    }

    #[inline(always)]
    fn state(&self, _: &S, node: NodeId) -> S::State {
        self.states.state(node).clone()
    }

    #[inline(always)]
    fn stored_state(&self, node: NodeId) -> Option<&S::State> {
        Some(self.states.state(node))
    }

    /// Always `None`: a space that skips moves by their parent would skip exactly the ties.
    fn parent(&self, _: NodeId) -> Option<NodeId> {
        None
    }

    fn bytes(&self, space: &S, extra: usize) -> usize {
        self.states
            .bytes(space, extra)
            .saturating_add(self.nodes.bytes(extra))
            .saturating_add(self.ties.bytes(extra))
    }
}
