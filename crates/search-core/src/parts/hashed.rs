//! Stores for any state that can be hashed.

use std::hash::Hash;

use super::store::Owned;
use super::{Arena, Interner, NodeId, StateSet, Store};
use crate::{Error, Space};

/// Set in a node's parent once the node is closed, which limits a store to 2^31 - 1 states.
const CLOSED: u32 = 1 << 31;
const ROOT: u32 = CLOSED - 1;

/// The default [`StateSet`]: an arena of states and a hash table of indices into it.
#[derive(Clone, Debug)]
pub struct HashedSet<State> {
    states: Interner<State>,
    owned: Owned,
}

impl<State> Default for HashedSet<State> {
    fn default() -> Self {
        Self { states: Interner::default(), owned: Owned::default() }
    }
}

impl<State: Eq + Hash> HashedSet<State> {
    #[inline(always)]
    fn append<S>(&mut self, space: &S, state: State, hash: u64) -> Result<NodeId, Error>
    where
        S: Space<State = State>,
    {
        if self.states.as_slice().len() >= ROOT as usize {
            return Err(Error::TooManyStates { states: CLOSED as usize });
        }
        self.owned.count(space, &state);
        Ok(self.states.append(state, hash))
    }
}

impl<S: Space<State: Eq + Hash>> StateSet<S> for HashedSet<S::State> {
    fn reset(&mut self, _: &S) -> Result<(), Error> {
        self.states.clear();
        self.owned = Owned::default();
        Ok(())
    }

    #[inline(always)]
    fn insert(&mut self, space: &S, state: S::State) -> Result<bool, Error> {
        match self.states.locate(&state) {
            Ok(_) => Ok(false),
            Err(hash) => self.append(space, state, hash).map(|_| true),
        }
    }

    #[inline(always)]
    fn contains(&self, _: &S, state: &S::State) -> bool {
        self.states.find(state).is_some()
    }

    #[inline(always)]
    fn states(&self) -> &[S::State] {
        self.states.as_slice()
    }

    fn bytes(&self, _: &S, extra: usize) -> usize {
        let owned = self.owned.bytes(self.states.as_slice().len(), extra);
        self.states.bytes(extra).saturating_add(owned)
    }
}

/// The default [`Store`]: a [`HashedSet`], with each state's g and parent beside it.
#[derive(Clone, Debug)]
pub struct HashedStore<State, C> {
    set: HashedSet<State>,
    nodes: Arena<(C, u32)>,
}

impl<State, C> Default for HashedStore<State, C> {
    fn default() -> Self {
        Self { set: HashedSet::default(), nodes: Arena::default() }
    }
}

impl<S: Space<State: Eq + Hash>> Store<S> for HashedStore<S::State, S::Cost> {
    fn reset(&mut self, space: &S) -> Result<(), Error> {
        self.nodes.clear();
        self.set.reset(space)
    }

    #[inline(always)]
    fn relax(
        &mut self,
        space: &S,
        state: &S::State,
        g: S::Cost,
        parent: Option<NodeId>,
    ) -> Result<Option<NodeId>, Error> {
        let way = (g, parent.unwrap_or(ROOT));
        match self.set.states.locate(state) {
            Ok(node) => {
                let known = &mut self.nodes[node as usize];
                Ok((g < known.0).then(|| {
                    *known = way;
                    node
                }))
            }
            Err(hash) => {
                let node = self.set.append(space, state.clone(), hash)?;
                self.nodes.push(way);
                Ok(Some(node))
            }
        }
    }

    #[inline(always)]
    fn close(&mut self, node: NodeId) -> Option<S::Cost> {
        let (g, parent) = &mut self.nodes[node as usize];
        let open = *parent & CLOSED == 0;
        *parent |= CLOSED;
        open.then_some(*g)
    }

    fn closed(&self, _: &S, state: &S::State) -> Option<(NodeId, S::Cost)> {
        let node = self.set.states.find(state)?;
        let (g, parent) = self.nodes[node as usize];
        (parent & CLOSED != 0).then_some((node, g))
    }

    #[inline(always)]
    fn state(&self, _: &S, node: NodeId) -> S::State {
        self.set.states.as_slice()[node as usize].clone()
    }

    #[inline(always)]
    fn parent(&self, node: NodeId) -> Option<NodeId> {
        Some(self.nodes[node as usize].1 & !CLOSED).filter(|&parent| parent != ROOT)
    }

    fn bytes(&self, space: &S, extra: usize) -> usize {
        self.set.bytes(space, extra).saturating_add(self.nodes.bytes(extra))
    }
}
