//! A store in which every walk is a node, but only the best few to each state are expanded.
//!
//! If n other walks reach a state at least as cheaply as some walk, then that walk is not a prefix of
//! any of the n best solutions. It is *parked*, or set aside, until more than n solutions are wanted.
//! Costs are compared, rather than expansions counted, because an inconsistent heuristic brings the
//! walks to a state out of order.

use std::hash::Hash;

use crate::base::{Cost, Error};
use crate::parts::memory::OwnedBytes;
use crate::parts::{Arena, Arrival, HeapQueue, NodeId, Numbering, Queue, Store};
use crate::space::Space;

const NO_PARENT: NodeId = NodeId::MAX;

pub(super) struct WalkStore<State, C> {
    states: Numbering<State>,
    /// Parallel to `states`.
    visits: Arena<Visits<C>>,
    walks: Arena<Walk<State, C>>,
    /// What the states of the walks own.
    owned: OwnedBytes,
    /// The states that have parked walks.
    states_with_parked: Vec<NodeId>,
    /// How many solutions are wanted so far.
    solutions_wanted: usize,
}

struct Walk<State, C> {
    /// Its own value of its last state, since data outside `Eq` depends on the walk.
    state: State,
    /// The number of that state.
    end: NodeId,
    parent: NodeId,
    g: C,
}

/// The walks to one state that have left the queue.
struct Visits<C> {
    /// The costs of those that were expanded, in order.
    admitted: Vec<C>,
    parked: HeapQueue<C>,
    parked_count: usize,
}

impl<State, C: Cost> WalkStore<State, C> {
    pub(super) fn new() -> Self {
        Self {
            states: Numbering::default(),
            visits: Arena::default(),
            walks: Arena::default(),
            owned: OwnedBytes::default(),
            states_with_parked: Vec::new(),
            solutions_wanted: 1,
        }
    }

    /// Allows for one more solution. Returns the walks to queue again, with their costs: the cheapest
    /// that is parked at each state.
    pub(super) fn want_one_more(&mut self) -> Vec<(C, NodeId)> {
        self.solutions_wanted += 1;
        let mut released = Vec::new();
        self.states_with_parked.retain(|&state| {
            let visits = &mut self.visits[state as usize];
            released.extend(visits.parked.pop());
            visits.parked_count -= 1;
            visits.parked_count > 0
        });
        released
    }
}

impl<S: Space<State: Eq + Hash>> Store<S> for WalkStore<S::State, S::Cost> {
    fn reset(&mut self, space: &S) -> Result<(), Error> {
        *self = Self::new();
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
        let end = self.states.number(space, &state, || state.clone())?;
        if end as usize == self.visits.len() {
            self.visits.push(Visits {
                admitted: Vec::new(),
                parked: HeapQueue::default(),
                parked_count: 0,
            });
        } else if parent.is_none() {
            // A start that is given twice is one start.
            return Ok(None);
        }
        let node = self.walks.len();
        if node >= NO_PARENT as usize {
            return Err(Error::TooManyStates { states: node });
        }
        self.owned.add(space.heap_bytes(&state));
        self.walks.push(Walk { state, end, parent: parent.unwrap_or(NO_PARENT), g });
        Ok(Some(node as NodeId))
    }

    #[inline(always)]
    fn close(&mut self, node: NodeId) -> Option<S::Cost> {
        let Walk { end, g, .. } = self.walks[node as usize];
        let visits = &mut self.visits[end as usize];
        let as_cheap = visits.admitted.partition_point(|&other| other <= g);
        if as_cheap < self.solutions_wanted {
            visits.admitted.insert(as_cheap, g);
            return Some(g);
        }
        if visits.parked_count == 0 {
            self.states_with_parked.push(end);
        }
        visits.parked.push(g, S::Cost::ZERO, node);
        visits.parked_count += 1;
        None
    }

    fn closed(&self, _: &S, _: &S::State) -> Option<(NodeId, S::Cost)> {
        None
    }

    #[inline(always)]
    fn state(&self, _: &S, node: NodeId) -> S::State {
        self.walks[node as usize].state.clone()
    }

    #[inline(always)]
    fn stored_state(&self, node: NodeId) -> Option<&S::State> {
        Some(&self.walks[node as usize].state)
    }

    #[inline(always)]
    fn parent(&self, node: NodeId) -> Option<NodeId> {
        let parent = self.walks[node as usize].parent;
        if parent == NO_PARENT { None } else { Some(parent) }
    }

    fn arrival(&self, node: NodeId) -> Option<Arrival<S::Cost>> {
        let Walk { end, parent, g, .. } = self.walks[node as usize];
        // The children of one expansion are numbered in a row.
        let siblings =
            self.walks[..node as usize].iter().rev().take_while(|other| other.parent == parent);
        Some(Arrival::new(g, siblings.filter(|other| other.end == end && other.g == g).count()))
    }

    fn bytes(&self, space: &S, extra: usize) -> usize {
        // Each walk ends up admitted or parked, in a list that may be twice as large as it need be; and
        // each state's two lists begin with room for four.
        let entry = size_of::<S::Cost>().max(size_of::<u128>());
        let entries = 2 * (self.walks.len() + extra) + 8 * (self.visits.len() + extra);
        let arenas = self.visits.bytes(extra).saturating_add(self.walks.bytes(extra));
        self.states
            .bytes(space, extra)
            .saturating_add(arenas)
            .saturating_add(self.owned.forecast(self.walks.len(), extra))
            .saturating_add(entries.saturating_mul(entry))
    }
}
