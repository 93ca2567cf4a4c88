//! What the two sides of a bidirectional best-first search know of each state. Both labels of a state
//! lie together, so one look-up relaxes a child and shows whether the sides have met there.

use std::hash::Hash;

use super::arena::Arena;
use super::numbering::Numbering;
use super::store::{NO_NODE, NodeId};
use crate::base::{Cost, Error, check_rank};
use crate::space::{Ranked, Space};

/// What one side knows of one state.
#[derive(Clone, Copy)]
struct Label<C> {
    g: C,
    parent: NodeId,
    is_open: bool,
}

/// Two labels for each state, for the sides 0 and 1. It cannot be named outside the crate.
#[allow(unreachable_pub)]
pub trait TwoWayStore<S: Space> {
    /// Allocates whatever is needed before the first state.
    fn start(&mut self, space: &S) -> Result<(), Error>;
    /// Returns the node of `state`. A new one is unreached from both sides.
    fn node(&mut self, space: &S, state: &S::State) -> Result<NodeId, Error>;
    fn state(&self, space: &S, node: NodeId) -> S::State;
    /// Returns the cost from this side's end, which is infinite if the side has not reached the node.
    fn g(&self, node: NodeId, side: usize) -> S::Cost;
    /// Returns the next node towards this side's end. An end is its own parent.
    fn parent(&self, node: NodeId, side: usize) -> NodeId;
    /// Records a path of cost `g`, and opens the node on this side.
    fn open(&mut self, node: NodeId, side: usize, g: S::Cost, parent: NodeId);
    /// Closes a node that this side has reached, and returns whether it was open.
    fn close(&mut self, node: NodeId, side: usize) -> bool;
    /// Returns the bytes that it would hold with `extra` more states.
    fn bytes(&self, space: &S, extra: usize) -> usize;
}

/// The memory of a [bidirectional search](crate::BidirectionalBestFirst) that hashes its states.
pub struct HashedLabels<State, C> {
    states: Numbering<State>,
    labels: Arena<[Label<C>; 2]>,
}

impl<State, C> Default for HashedLabels<State, C> {
    fn default() -> Self {
        Self { states: Numbering::new(), labels: Arena::default() }
    }
}

impl<S: Space<State: Eq + Hash>> TwoWayStore<S> for HashedLabels<S::State, S::Cost> {
    fn start(&mut self, _: &S) -> Result<(), Error> {
        Ok(())
    }

    #[inline(always)]
    fn node(&mut self, space: &S, state: &S::State) -> Result<NodeId, Error> {
        let node = self.states.number(space, state)?;
        if node as usize == self.labels.len() {
            self.labels.push([Label { g: S::Cost::INFINITE, parent: node, is_open: false }; 2]);
        }
        Ok(node)
    }

    #[inline(always)]
    fn state(&self, _: &S, node: NodeId) -> S::State {
        self.states.state(node).clone()
    }

    #[inline(always)]
    fn g(&self, node: NodeId, side: usize) -> S::Cost {
        self.labels[node as usize][side].g
    }

    fn parent(&self, node: NodeId, side: usize) -> NodeId {
        self.labels[node as usize][side].parent
    }

    #[inline(always)]
    fn open(&mut self, node: NodeId, side: usize, g: S::Cost, parent: NodeId) {
        self.labels[node as usize][side] = Label { g, parent, is_open: true };
    }

    #[inline(always)]
    fn close(&mut self, node: NodeId, side: usize) -> bool {
        std::mem::take(&mut self.labels[node as usize][side].is_open)
    }

    fn bytes(&self, _: &S, extra: usize) -> usize {
        self.states.bytes(extra).saturating_add(self.labels.bytes(extra))
    }
}

/// The memory of a [bidirectional search](crate::BidirectionalBestFirst) with a slot for every rank.
pub struct RankedLabels<C> {
    /// The g, the parent and the status of each side of each rank. Tuples can be allocated zeroed, and
    /// the system supplies such pages only once they are touched.
    slots: Vec<(C, NodeId, u32)>,
}

/// The statuses of a slot.
const UNREACHED: u32 = 0;
const OPEN: u32 = 1;
const CLOSED: u32 = 2;

#[inline(always)]
fn slot_of(node: NodeId, side: usize) -> usize {
    2 * node as usize + side
}

impl<C> Default for RankedLabels<C> {
    fn default() -> Self {
        Self { slots: Vec::new() }
    }
}

impl<S: Ranked> TwoWayStore<S> for RankedLabels<S::Cost> {
    fn start(&mut self, space: &S) -> Result<(), Error> {
        let states = space.size();
        if states > NO_NODE as usize {
            return Err(Error::TooManyStates { states });
        }
        self.slots = S::Cost::zeroed_slots(2 * states).ok_or(Error::TooManyStates { states })?;
        Ok(())
    }

    #[inline(always)]
    fn node(&mut self, space: &S, state: &S::State) -> Result<NodeId, Error> {
        Ok(check_rank(space.rank(state), self.slots.len() / 2)? as NodeId)
    }

    #[inline(always)]
    fn state(&self, space: &S, node: NodeId) -> S::State {
        space.unrank(node as usize)
    }

    #[inline(always)]
    fn g(&self, node: NodeId, side: usize) -> S::Cost {
        let (g, _, status) = self.slots[slot_of(node, side)];
        // Whether a state is new is close to random, so a branch here would not be predicted.
        std::hint::select_unpredictable(status == UNREACHED, S::Cost::INFINITE, g)
    }

    fn parent(&self, node: NodeId, side: usize) -> NodeId {
        let (_, parent, _) = self.slots[slot_of(node, side)];
        parent
    }

    #[inline(always)]
    fn open(&mut self, node: NodeId, side: usize, g: S::Cost, parent: NodeId) {
        self.slots[slot_of(node, side)] = (g, parent, OPEN);
    }

    #[inline(always)]
    fn close(&mut self, node: NodeId, side: usize) -> bool {
        let (_, _, status) = &mut self.slots[slot_of(node, side)];
        std::mem::replace(status, CLOSED) == OPEN
    }

    fn bytes(&self, space: &S, _: usize) -> usize {
        space.size().saturating_mul(2 * size_of::<(S::Cost, NodeId, u32)>())
    }
}
