//! The best-first store for states that are nothing but their ranks, such as vertices.

use std::hint::select_unpredictable;

use super::store::{NO_NODE, NodeId, Store, parent_or_none};
use crate::base::{Cost, Error, check_rank};
use crate::space::Ranked;

/// A [`Store`] with a slot for every rank, for spaces of fewer than 2^32 states. A node's number is
/// its state's rank, and states are restored by [`Ranked::unrank`], so they may have no data outside `Eq`.
///
/// It is as large as the space, so reuse it between searches: a reset takes constant time.
#[derive(Clone, Debug)]
pub struct RankedStore<C> {
    slots: Vec<Slot<C>>,
    /// The generation stamp of this search's open nodes. Its closed nodes have one more, and a slot
    /// with less is left from an earlier search. So a reset only raises this number.
    open_stamp: u32,
}

/// The g, the parent and the stamp of a rank. It is a tuple because those can be allocated zeroed
/// without `unsafe`; every use names its fields.
type Slot<C> = (C, NodeId, u32);

/// Each search takes two stamps: open and closed.
const STAMPS_PER_SEARCH: u32 = 2;

impl<C> Default for RankedStore<C> {
    fn default() -> Self {
        Self { slots: Vec::new(), open_stamp: STAMPS_PER_SEARCH }
    }
}

impl<S: Ranked> Store<S> for RankedStore<S::Cost> {
    fn reset(&mut self, space: &S) -> Result<(), Error> {
        let states = space.size();
        if states > NO_NODE as usize {
            return Err(Error::TooManyStates { states });
        }
        let out_of_stamps = self.open_stamp >= u32::MAX - STAMPS_PER_SEARCH;
        if self.slots.len() != states || out_of_stamps {
            // This frees the old slots before the new ones are allocated.
            *self = Self::default();
            self.slots = S::Cost::zeroed_slots(states).ok_or(Error::TooManyStates { states })?;
        }
        self.open_stamp += STAMPS_PER_SEARCH;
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
        let rank = check_rank(space.rank(&state), self.slots.len())?;
        let slot = &mut self.slots[rank];
        let (slot_g, _, stamp) = *slot;
        // Whether a state is new is close to random, so one branch on both questions beats two.
        let known_g = select_unpredictable(stamp < self.open_stamp, S::Cost::INFINITE, slot_g);
        if g < known_g {
            *slot = (g, parent.unwrap_or(NO_NODE), self.open_stamp);
            return Ok(Some(rank as NodeId));
        }
        Ok(None)
    }

    #[inline(always)]
    fn close(&mut self, node: NodeId) -> Option<S::Cost> {
        let (g, _, stamp) = &mut self.slots[node as usize];
        let was_open = *stamp == self.open_stamp;
        *stamp = self.open_stamp + 1;
        if was_open { Some(*g) } else { None }
    }

    #[inline(always)]
    fn closed(&self, space: &S, state: &S::State) -> Option<(NodeId, S::Cost)> {
        let rank = space.rank(state);
        let &(g, _, stamp) = self.slots.get(rank)?;
        if stamp > self.open_stamp { Some((rank as NodeId, g)) } else { None }
    }

    #[inline(always)]
    fn state(&self, space: &S, node: NodeId) -> S::State {
        space.unrank(node as usize)
    }

    #[inline(always)]
    fn parent(&self, node: NodeId) -> Option<NodeId> {
        let (_, parent, _) = self.slots[node as usize];
        parent_or_none(parent)
    }

    fn bytes(&self, space: &S, _: usize) -> usize {
        space.size().saturating_mul(size_of::<Slot<S::Cost>>())
    }
}
