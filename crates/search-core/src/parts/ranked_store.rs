//! The best-first store for a space that numbers its states.

use std::hint::select_unpredictable;

use super::open_values::Values;
use super::store::{NO_NODE, NodeId, Store, parent_or_none};
use crate::base::{Cost, Error, check_rank};
use crate::space::Ranked;

/// A [`Store`] with a slot for every rank, for spaces of fewer than 2^32 states. A node's number is
/// its state's rank. `V` keeps the values of open states; by default they are rebuilt from their ranks,
/// which loses any data outside `Eq`.
///
/// It is as large as the space, so reuse it between searches: a reset takes constant time.
#[derive(Clone, Debug)]
pub struct RankedStore<C, V = ()> {
    slots: Vec<Slot<C>>,
    /// The generation stamp of this search's closed nodes. An open node has one more, plus the place of
    /// its value. A slot with less is left from an earlier search, so a reset only raises this number.
    closed_stamp: u32,
    values: V,
}

/// The g, the parent and the stamp of a rank. It is a tuple because those can be allocated zeroed
/// without `unsafe`; every use names its fields.
type Slot<C> = (C, NodeId, u32);

/// A search begins below this stamp, which leaves the rest for the places of its values.
const MAX_CLOSED_STAMP: u32 = 1 << 30;

impl<C, V: Default> Default for RankedStore<C, V> {
    fn default() -> Self {
        Self { slots: Vec::new(), closed_stamp: 1, values: V::default() }
    }
}

impl<S: Ranked, V: Values<S::State>> Store<S> for RankedStore<S::Cost, V> {
    fn reset(&mut self, space: &S) -> Result<(), Error> {
        let states = space.size();
        if states > NO_NODE as usize {
            return Err(Error::TooManyStates { states });
        }
        self.closed_stamp = (self.closed_stamp + 2).saturating_add(self.values.clear());
        if self.slots.len() != states || self.closed_stamp >= MAX_CLOSED_STAMP {
            // This frees the old slots before the new ones are allocated.
            *self = Self::default();
            self.slots = S::Cost::zeroed_slots(states).ok_or(Error::TooManyStates { states })?;
        }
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
        let known_g = select_unpredictable(stamp < self.closed_stamp, S::Cost::INFINITE, slot_g);
        if g < known_g {
            let first_open_stamp = self.closed_stamp + 1;
            let old_place = stamp.checked_sub(first_open_stamp);
            let place = if S::HAS_PLAIN_STATES {
                0
            } else {
                self.values.open(rank as NodeId, state, old_place, parent.is_none())
            };
            let too_many = || Error::TooManyStates { states: place as usize };
            let stamp = first_open_stamp.checked_add(place).ok_or_else(too_many)?;
            *slot = (g, parent.unwrap_or(NO_NODE), stamp);
            return Ok(Some(rank as NodeId));
        }
        Ok(None)
    }

    #[inline(always)]
    fn close(&mut self, node: NodeId) -> Option<S::Cost> {
        let (g, _, stamp) = &mut self.slots[node as usize];
        let place =
            std::mem::replace(stamp, self.closed_stamp).checked_sub(self.closed_stamp + 1)?;
        if !S::HAS_PLAIN_STATES {
            self.values.close(node, place);
        }
        Some(*g)
    }

    #[inline(always)]
    fn closed(&self, space: &S, state: &S::State) -> Option<(NodeId, S::Cost)> {
        let rank = space.rank(state);
        let &(g, _, stamp) = self.slots.get(rank)?;
        if stamp == self.closed_stamp { Some((rank as NodeId, g)) } else { None }
    }

    #[inline(always)]
    fn state(&self, space: &S, node: NodeId) -> S::State {
        if S::HAS_PLAIN_STATES {
            return space.unrank(node as usize);
        }
        let open_or_start = || {
            let &(_, parent, stamp) = self.slots.get(node as usize)?;
            match stamp.checked_sub(self.closed_stamp + 1) {
                Some(place) => self.values.at(place),
                None if parent == NO_NODE => self.values.start(node),
                None => None,
            }
        };
        let kept = self.values.current(node).or_else(open_or_start);
        kept.map_or_else(|| space.unrank(node as usize), Clone::clone)
    }

    #[inline(always)]
    fn parent(&self, node: NodeId) -> Option<NodeId> {
        let (_, parent, _) = self.slots[node as usize];
        parent_or_none(parent)
    }

    fn bytes(&self, space: &S, extra: usize) -> usize {
        let slots = space.size().saturating_mul(size_of::<Slot<S::Cost>>());
        slots.saturating_add(self.values.bytes(space, extra))
    }
}
