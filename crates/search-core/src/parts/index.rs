//! The two ways to find a state's number: by its hash, and by its rank.

// These types are in public signatures, so they are `pub`, but users need not name them.
#![allow(unreachable_pub)]

use std::hash::{BuildHasher, Hash};

use foldhash::fast::RandomState;
use hashbrown::HashTable;

use super::arena::Arena;
use super::memory::{doubled_capacity, zeroed_vec};
use super::store::NodeId;
use crate::base::{Error, check_rank};
use crate::space::{Ranked, Space};

/// Maps each state of a [`Numbering`](super::Numbering) to its number. It holds no states.
pub trait Index<S: Space>: Default {
    /// Forgets every state, and keeps the memory.
    fn reset(&mut self, space: &S) -> Result<(), Error>;

    /// Returns the hash or the rank of a state.
    fn key(&self, space: &S, state: &S::State) -> Result<u64, Error>;

    /// Returns the number under `key` whose state `is_wanted`.
    fn find(&self, key: u64, is_wanted: impl Fn(NodeId) -> bool) -> Option<NodeId>;

    /// Enters the next unused number under `key`. `state_of` gives the states of the earlier numbers.
    fn insert<'a>(&mut self, key: u64, number: NodeId, state_of: impl Fn(NodeId) -> &'a S::State)
    where
        S::State: 'a;

    /// Returns the bytes that it would hold with `extra` more states.
    fn bytes(&self, space: &S, extra: usize) -> usize;
}

/// The capacity of a table of 64 buckets. Starting there saves a tiny search several resizes.
const MIN_CAPACITY: usize = 56;
/// Below this many items the table grows fourfold, and so is refilled half as often. At that size the
/// unused memory does not matter.
const SMALL_TABLE: usize = 1 << 15;

/// Returns the capacity that follows that of a full table.
fn next_capacity(capacity: usize) -> usize {
    let factor = if capacity < SMALL_TABLE { 4 } else { 2 };
    capacity.saturating_mul(factor).max(MIN_CAPACITY)
}

/// A hash table of numbers. Nothing iterates over it, so its random seed never reaches a result.
#[derive(Clone, Debug, Default)]
pub struct ByHash {
    table: HashTable<NodeId>,
    /// The hashes of states that own heap memory, since hashing those again costs a cache miss.
    hashes: Arena<u32>,
    hasher: RandomState,
}

/// Makes a hash of 32 bits into one of 64. A table finds the bucket by the lowest bits, and
/// distinguishes the entries there by the highest.
#[inline(always)]
fn widen(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

fn never_rehash(_: &NodeId) -> u64 {
    unreachable!("the table is refilled before it is full")
}

impl ByHash {
    /// Refills a larger table in the order of the numbers. Rehashing the old table would read the
    /// states at random and hold both tables at once.
    #[cold]
    fn grow<'a, State: Hash + 'a>(&mut self, state_of: impl Fn(NodeId) -> &'a State) {
        let len = self.table.len();
        // This frees the old table before the new one is allocated.
        self.table = HashTable::new();
        self.table = HashTable::with_capacity(next_capacity(len));
        for number in 0..len as NodeId {
            let hash = match self.hashes.get(number as usize) {
                Some(&hash) => widen(hash),
                None => self.hasher.hash_one(state_of(number)),
            };
            self.table.insert_unique(hash, number, never_rehash);
        }
    }
}

impl<S: Space<State: Hash>> Index<S> for ByHash {
    fn reset(&mut self, _: &S) -> Result<(), Error> {
        // Clearing takes time for the whole table, which a short search after a long one must not pay.
        if self.table.len() < self.table.capacity() / 1024 {
            self.table = HashTable::new();
        }
        self.table.clear();
        self.hashes.clear();
        Ok(())
    }

    #[inline(always)]
    fn key(&self, _: &S, state: &S::State) -> Result<u64, Error> {
        let hash = self.hasher.hash_one(state);
        Ok(if std::mem::needs_drop::<S::State>() { widen(hash as u32) } else { hash })
    }

    #[inline(always)]
    fn find(&self, key: u64, is_wanted: impl Fn(NodeId) -> bool) -> Option<NodeId> {
        self.table.find(key, |&number| is_wanted(number)).copied()
    }

    #[inline(always)]
    fn insert<'a>(&mut self, key: u64, number: NodeId, state_of: impl Fn(NodeId) -> &'a S::State)
    where
        S::State: 'a,
    {
        if self.table.len() == self.table.capacity() {
            self.grow(state_of);
        }
        if std::mem::needs_drop::<S::State>() {
            self.hashes.push(key as u32);
        }
        self.table.insert_unique(key, number, never_rehash);
    }

    fn bytes(&self, _: &S, extra: usize) -> usize {
        /// The control bytes that a table repeats at its end, for one SIMD load.
        const GROUP_BYTES: usize = 16;

        let mut capacity = self.table.capacity();
        while capacity < self.table.len().saturating_add(extra) {
            capacity = next_capacity(capacity);
        }
        // An eighth of the buckets stay empty, and each is a number and a control byte.
        let table = doubled_capacity(capacity).saturating_mul(size_of::<NodeId>() + 1);
        let hashes = if std::mem::needs_drop::<S::State>() { self.hashes.bytes(extra) } else { 0 };
        table.saturating_add(GROUP_BYTES).saturating_add(hashes)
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
    fn reset(&mut self, space: &S) -> Result<(), Error> {
        let states = space.size();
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
    fn key(&self, space: &S, state: &S::State) -> Result<u64, Error> {
        Ok(check_rank(space.rank(state), self.slots.len())? as u64)
    }

    #[inline(always)]
    fn find(&self, rank: u64, _: impl Fn(NodeId) -> bool) -> Option<NodeId> {
        self.slots[rank as usize].checked_sub(self.first)
    }

    #[inline(always)]
    fn insert<'a>(&mut self, rank: u64, number: NodeId, _: impl Fn(NodeId) -> &'a S::State)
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
