//! Finding a coset by its key.

use search_core::internal::memory::HugeArray;
use search_core::{StopReason, prefetch};

const FIRST_SLOTS: usize = 256;
const MAX_LOAD: f64 = 0.6;

/// A coset, as its class and the symmetry that turns it into the class's representative.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Coset(u32);

impl Coset {
    pub(super) fn new(class: usize, symmetry: usize) -> Self {
        Self((class << u8::BITS | symmetry) as u32)
    }

    #[inline(always)]
    pub(super) fn class(self) -> usize {
        (self.0 >> u8::BITS) as usize
    }

    #[inline(always)]
    pub(super) fn symmetry(self) -> usize {
        usize::from(self.0 as u8)
    }
}

/// Cosets by their keys, with linear probing, so that a look-up can be prefetched.
#[derive(Debug)]
pub(super) struct KeyTable {
    /// A key and its coset plus one, or zeros. The length is a power of two.
    slots: HugeArray<[u64; 2]>,
    len: usize,
}

impl KeyTable {
    pub(super) fn new() -> Result<Self, StopReason> {
        Self::with_slots(FIRST_SLOTS)
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&*self.slots)
    }

    /// Forecasts [`bytes`](Self::bytes).
    pub(super) fn expected_bytes(cosets: f64) -> f64 {
        (cosets / MAX_LOAD).max(FIRST_SLOTS as f64).log2().ceil().exp2()
            * size_of::<[u64; 2]>() as f64
    }

    fn with_slots(slots: usize) -> Result<Self, StopReason> {
        Ok(Self { slots: HugeArray::zeroed(slots)?, len: 0 })
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, key: u64) {
        prefetch(&self.slots[key as usize & (self.slots.len() - 1)]);
    }

    /// Returns `None` for the key of what no moves can make.
    #[inline(always)]
    pub(super) fn get(&self, key: u64) -> Option<Coset> {
        let [_, value] = self.slots[self.slot_of(key)];
        value.checked_sub(1).map(|coset| Coset(coset as u32))
    }

    /// Returns the slot that has the key, or else the empty one where it belongs.
    #[inline(always)]
    fn slot_of(&self, key: u64) -> usize {
        let slots = &*self.slots;
        let mut slot = key as usize & (slots.len() - 1);
        while slots[slot][0] != key && slots[slot][1] != 0 {
            slot = (slot + 1) & (slots.len() - 1);
        }
        slot
    }

    pub(super) fn insert(&mut self, key: u64, coset: Coset) -> Result<(), StopReason> {
        if self.len as f64 >= MAX_LOAD * self.slots.len() as f64 {
            let mut larger = Self { len: self.len, ..Self::with_slots(2 * self.slots.len())? };
            for &entry in self.slots.iter().filter(|[_, value]| *value != 0) {
                let slot = larger.slot_of(entry[0]);
                larger.slots[slot] = entry;
            }
            *self = larger;
        }
        let slot = self.slot_of(key);
        self.slots[slot] = [key, u64::from(coset.0) + 1];
        self.len += 1;
        Ok(())
    }
}
