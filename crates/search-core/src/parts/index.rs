//! The two ways to find a state's number: by its hash, and by its rank.

// These types are in public signatures, so they are `pub`, but users need not name them.
#![allow(unreachable_pub)]

use std::hash::{BuildHasher, Hash};
use std::mem::needs_drop;

// The fast hash crowds some lines when states are coordinates.
use foldhash::quality::SeedableRandomState;

use super::arena::Arena;
use super::hash_table::HashTable;
use super::memory::zeroed_vec;
use super::store::NodeId;
use crate::base::{Error, check_rank, prefetch_at};
use crate::space::{Ranked, Space};

/// Maps each state of a [`Numbering`](super::Numbering) to its number. It holds no states.
pub trait Index<S: Space>: Default {
    /// Whether neighbouring states have keys far apart, so that most look-ups miss the cache.
    const IS_SCATTERED: bool;

    /// Forgets every state, and keeps the memory.
    fn reset(&mut self, space: &S) -> Result<(), Error>;

    /// Returns the hash or the rank of a state.
    fn key(&self, space: &S, state: &S::State) -> Result<u32, Error>;

    /// Starts loading what a look-up of `key` reads first.
    fn prefetch(&self, key: u32);

    /// Returns the number that a look-up of `key` would try first, or else 0.
    fn likeliest(&self, key: u32) -> NodeId;

    /// Returns the number under `key` whose state `is_wanted`.
    fn find(&self, key: u32, is_wanted: impl Fn(NodeId) -> bool) -> Option<NodeId>;

    /// Enters the next unused number under `key`. `state_of` gives the states of the earlier numbers.
    fn insert<'a>(&mut self, key: u32, number: NodeId, state_of: impl Fn(NodeId) -> &'a S::State)
    where
        S::State: 'a;

    /// Returns the bytes that it would hold with `extra` more states.
    fn bytes(&self, space: &S, extra: usize) -> usize;
}

/// A table starts at this capacity, which saves a tiny search any resizing.
const FIRST_CAPACITY: usize = 112;
/// Below this capacity a table grows fourfold, and so is refilled half as often. At that size the unused
/// memory does not matter.
const SMALL_CAPACITY: usize = 1 << 18;
/// A refill prefetches the lines of this many states at a time.
const REFILL_BATCH: usize = 32;

fn next_capacity(capacity: usize) -> usize {
    capacity.saturating_mul(if capacity < SMALL_CAPACITY { 4 } else { 2 }).max(FIRST_CAPACITY)
}

/// A hash table of numbers. Nothing iterates over it, so its random seed never reaches a result.
#[derive(Clone, Debug, Default)]
pub struct ByHash {
    table: HashTable,
    len: usize,
    capacity: usize,
    /// The hashes of states that own heap memory, since hashing those again costs a cache miss.
    hashes: Arena<u32>,
    hasher: SeedableRandomState,
}

impl ByHash {
    /// Returns an index whose keys are the low half of what `hasher` gives.
    #[cfg(feature = "rayon")]
    pub(super) fn with_hasher(hasher: SeedableRandomState) -> Self {
        Self { hasher, ..Self::default() }
    }

    /// Makes room for so many states in all.
    #[inline(always)]
    pub(super) fn reserve<'a, State: Hash + 'a>(
        &mut self,
        states: usize,
        state_of: impl Fn(NodeId) -> &'a State,
    ) {
        if states > self.capacity {
            self.capacity = self.capacity_for(states);
            self.refill(state_of);
        }
    }

    /// Forgets the first `count` numbers, and numbers the rest from zero. `state_of` takes the new numbers.
    pub(super) fn forget_first<'a, State: Hash + 'a>(
        &mut self,
        count: usize,
        state_of: impl Fn(NodeId) -> &'a State,
    ) {
        let states_before = self.len;
        self.len -= count;
        self.hashes.remove_first(count.min(self.hashes.len()));
        // About as many states are expected as there were.
        self.capacity = states_before + states_before / 8;
        self.refill(state_of);
    }

    fn capacity_for(&self, states: usize) -> usize {
        let mut capacity = self.capacity;
        while capacity < states {
            capacity = next_capacity(capacity);
        }
        capacity
    }

    /// Sizes the table for the capacity, and fills it in the order of the numbers. Rehashing the old table
    /// would read the states at random and hold both tables at once.
    #[cold]
    fn refill<'a, State: Hash + 'a>(&mut self, state_of: impl Fn(NodeId) -> &'a State) {
        self.table.reset(self.capacity);
        // A ring of the hashes whose lines are being loaded.
        let mut loading = [0; REFILL_BATCH];
        for number in 0..self.len + REFILL_BATCH {
            let hash = &mut loading[number % REFILL_BATCH];
            if let Some(earlier) = number.checked_sub(REFILL_BATCH) {
                self.table.insert(*hash, earlier as NodeId);
            }
            if number < self.len {
                *hash = if needs_drop::<State>() {
                    self.hashes[number]
                } else {
                    self.hasher.hash_one(state_of(number as NodeId)) as u32
                };
                self.table.prefetch(*hash);
            }
        }
    }
}

impl<S: Space<State: Hash>> Index<S> for ByHash {
    const IS_SCATTERED: bool = true;

    /// The table starts small again, so that a short search after a long one clears little.
    fn reset(&mut self, _: &S) -> Result<(), Error> {
        self.len = 0;
        self.capacity = FIRST_CAPACITY;
        self.table.reset(self.capacity);
        self.hashes.clear();
        Ok(())
    }

    #[inline(always)]
    fn key(&self, _: &S, state: &S::State) -> Result<u32, Error> {
        Ok(self.hasher.hash_one(state) as u32)
    }

    #[inline(always)]
    fn prefetch(&self, key: u32) {
        self.table.prefetch(key);
    }

    #[inline(always)]
    fn likeliest(&self, key: u32) -> NodeId {
        self.table.likeliest(key)
    }

    #[inline(always)]
    fn find(&self, key: u32, is_wanted: impl Fn(NodeId) -> bool) -> Option<NodeId> {
        self.table.find(key, is_wanted)
    }

    #[inline(always)]
    fn insert<'a>(&mut self, key: u32, number: NodeId, state_of: impl Fn(NodeId) -> &'a S::State)
    where
        S::State: 'a,
    {
        self.reserve(self.len + 1, state_of);
        if needs_drop::<S::State>() {
            self.hashes.push(key);
        }
        self.table.insert(key, number);
        self.len += 1;
    }

    fn bytes(&self, _: &S, extra: usize) -> usize {
        let capacity = self.capacity_for(self.len.saturating_add(extra));
        let hashes = if needs_drop::<S::State>() { self.hashes.bytes(extra) } else { 0 };
        self.table.bytes(capacity).saturating_add(hashes)
    }
}

/// An array with a slot for every rank.
#[derive(Clone, Debug, Default)]
pub struct ByRank {
    /// Each slot of this search holds `first` plus a number. A slot with less is empty or left from an
    /// earlier search, so a reset only raises `first`.
    slots: Vec<u32>,
    first: u32,
    len: u32,
}

impl<S: Ranked> Index<S> for ByRank {
    const IS_SCATTERED: bool = false;

    fn reset(&mut self, space: &S) -> Result<(), Error> {
        let states = space.size();
        if states > u32::MAX as usize {
            return Err(Error::TooManyStates { states });
        }
        self.first = self.first.saturating_add(std::mem::take(&mut self.len));
        // There are fewer than 2^31 numbers, so a sum then fits.
        if self.slots.len() != states || !(1..1 << 31).contains(&self.first) {
            // This frees the old slots before the new ones are allocated.
            self.slots = Vec::new();
            self.slots = zeroed_vec(states, states)?;
            self.first = 1;
        }
        Ok(())
    }

    #[inline(always)]
    fn key(&self, space: &S, state: &S::State) -> Result<u32, Error> {
        Ok(check_rank(space.rank(state), self.slots.len())? as u32)
    }

    #[inline(always)]
    fn prefetch(&self, rank: u32) {
        prefetch_at(&self.slots, rank as usize);
    }

    #[inline(always)]
    fn likeliest(&self, rank: u32) -> NodeId {
        self.slots[rank as usize].saturating_sub(self.first)
    }

    #[inline(always)]
    fn find(&self, rank: u32, _: impl Fn(NodeId) -> bool) -> Option<NodeId> {
        self.slots[rank as usize].checked_sub(self.first)
    }

    #[inline(always)]
    fn insert<'a>(&mut self, rank: u32, number: NodeId, _: impl Fn(NodeId) -> &'a S::State)
    where
        S::State: 'a,
    {
        self.slots[rank as usize] = self.first + number;
        self.len = number + 1;
    }

    fn bytes(&self, space: &S, _: usize) -> usize {
        space.size().saturating_mul(size_of::<u32>())
    }
}
