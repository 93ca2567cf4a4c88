//! The best-first store for any state that can be hashed.

use std::borrow::Borrow;
use std::hash::Hash;

use super::memory::vec_bytes;
use super::numbering::{Batch, Lookup, MAX_STATES, Numbering, Postponed};
use super::policy::{Cheapest, Offer, Policy};
use super::store::{Arrival, NodeId, Store};
use crate::base::{Cost, Error, min_cost};
use crate::space::Space;

/// The default [`Store`]: an arena of up to 2^31 - 1 states, each with its g and its parent.
/// `P` decides which
/// path to a state is kept.
#[derive(Clone, Debug)]
pub struct HashedStore<State, C, P = Cheapest> {
    nodes: Numbering<State, Node<State, C>>,
    /// The postponed paths.
    batch: Batch<Node<State, C>>,
    least_postponed_g: C,
    has_reopened: bool,
    pub(crate) policy: P,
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

    #[inline(always)]
    fn parent(&self) -> Option<NodeId> {
        let parent = self.parent_and_flag & !CLOSED;
        if parent == NO_PARENT { None } else { Some(parent) }
    }
}

impl<State, C> Borrow<State> for Node<State, C> {
    #[inline(always)]
    fn borrow(&self) -> &State {
        &self.state
    }
}

impl<State, C: Cost, P: Default> Default for HashedStore<State, C, P> {
    fn default() -> Self {
        Self {
            nodes: Numbering::default(),
            batch: Batch::new(),
            least_postponed_g: C::INFINITE,
            has_reopened: false,
            policy: P::default(),
        }
    }
}

impl<State: Eq + Hash, C: Cost, P: Policy<C>> HashedStore<State, C, P> {
    /// Stores a path if the policy accepts it, and then returns its node.
    #[inline(always)]
    fn offer<S: Space<State = State>>(
        &mut self,
        space: &S,
        lookup: Lookup,
        path: Node<State, C>,
    ) -> Result<Option<NodeId>, Error> {
        let Node { g, .. } = path;
        let parent = path.parent();
        match lookup {
            Lookup::Found(node) => {
                let known = &self.nodes[node as usize];
                let is_closed = known.is_closed();
                if !self.policy.accepts(Offer { node, g, parent, known_g: known.g, is_closed })? {
                    return Ok(None);
                }
                self.has_reopened |= is_closed;
                self.nodes.replace(space, node, path);
                Ok(Some(node))
            }
            Lookup::Absent { key } => {
                let node = self.nodes.append(space, key, path)?;
                self.policy.accepts(Offer {
                    node,
                    g,
                    parent,
                    known_g: C::INFINITE,
                    is_closed: false,
                })?;
                Ok(Some(node))
            }
        }
    }

    /// Returns the node of `state`, open or closed.
    #[inline(always)]
    pub(crate) fn find<S: Space<State = State>>(&self, space: &S, state: &State) -> Option<NodeId> {
        self.nodes.find(space, state)
    }

    pub(crate) fn g(&self, node: NodeId) -> C {
        self.nodes[node as usize].g
    }

    pub(crate) fn state_ref(&self, node: NodeId) -> &State {
        self.nodes.state(node)
    }
}

/// For a shard of a parallel search, whose states come with their hashes.
#[cfg(feature = "rayon")]
impl<State: Eq + Hash, C: Cost> HashedStore<State, C> {
    pub(crate) fn with_hasher(hasher: foldhash::quality::SeedableRandomState) -> Self {
        Self { nodes: Numbering::with_hasher(hasher), ..Self::default() }
    }

    /// Postpones a path to a state, given the low half of its hash. Returns how many are postponed.
    #[inline(always)]
    pub(crate) fn postpone<S: Space<State = State>>(
        &mut self,
        key: u32,
        state: State,
        g: C,
        parent: Option<NodeId>,
    ) -> usize {
        let path = Node { state, g, parent_and_flag: parent.unwrap_or(NO_PARENT) };
        self.nodes.postpone_key::<S, _>(key, path, &mut self.batch);
        self.batch.len()
    }

    pub(crate) fn len(&self) -> usize {
        self.nodes.len()
    }

    /// Makes room in the table for so many states in all.
    pub(crate) fn reserve(&mut self, states: usize) {
        self.nodes.reserve(states);
    }
}

impl<S: Space<State: Eq + Hash>, P: Policy<S::Cost>> Store<S>
    for HashedStore<S::State, S::Cost, P>
{
    fn reset(&mut self, space: &S) -> Result<(), Error> {
        self.batch.clear();
        self.least_postponed_g = S::Cost::INFINITE;
        self.has_reopened = false;
        self.policy.clear();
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
        if !self.policy.allows(g) {
            return Ok(None);
        }
        let path = Node { state, g, parent_and_flag: parent.unwrap_or(NO_PARENT) };
        debug_assert!(!path.is_closed(), "the parent is no node of this store");
        if self.nodes.wants_batches::<S>() {
            self.least_postponed_g = min_cost(self.least_postponed_g, g);
            self.nodes.postpone(space, path, &mut self.batch)?;
            return Ok(None);
        }
        let lookup = self.nodes.look_up(space, &path.state)?;
        self.offer(space, lookup, path)
    }

    #[inline(always)]
    fn postponed(&self) -> (usize, S::Cost) {
        (self.batch.len(), self.least_postponed_g)
    }

    #[inline(always)]
    fn flush(
        &mut self,
        space: &S,
        mut opened: impl FnMut(NodeId, &S::State, S::Cost) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut batch = std::mem::take(&mut self.batch);
        self.least_postponed_g = S::Cost::INFINITE;
        self.nodes.drop_duplicates::<S, _>(&mut batch, |path, known| P::ignores(path.g, known.g));
        for Postponed { key, child: path, .. } in batch.drain(..) {
            let g = path.g;
            let lookup = self.nodes.look_up_key::<S>(key, &path.state);
            if let Some(node) = self.offer(space, lookup, path)? {
                opened(node, self.nodes.state(node), g)?;
            }
        }
        self.batch = batch;
        Ok(())
    }

    #[inline(always)]
    fn prefetch(&self, node: NodeId) {
        self.nodes.prefetch(node);
    }

    fn may_have_reopened(&self) -> bool {
        self.has_reopened
    }

    #[inline(always)]
    fn stored_state(&self, node: NodeId) -> Option<&S::State> {
        Some(self.nodes.state(node))
    }

    #[inline(always)]
    fn close(&mut self, node: NodeId) -> Option<S::Cost> {
        let node = &mut self.nodes[node as usize];
        // The policy may have changed since the node was queued.
        if !self.policy.allows(node.g) {
            return None;
        }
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
        if P::GIVES_PARENTS { self.nodes[node as usize].parent() } else { None }
    }

    fn arrival(&self, node: NodeId) -> Option<Arrival<S::Cost>> {
        if P::IS_BY_COST { None } else { Some(Arrival::new(self.g(node), 0)) }
    }

    fn bytes(&self, space: &S, extra: usize) -> usize {
        let nodes = self.nodes.bytes(space, extra).saturating_add(self.policy.bytes(extra));
        nodes.saturating_add(vec_bytes(&self.batch, 0))
    }
}
