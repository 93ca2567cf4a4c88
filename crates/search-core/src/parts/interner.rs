//! Interning: each state is stored once, in an arena, and the hash table holds only its index.
//!
//! `indexmap` does the same, but keeps a 64-bit hash and a 64-bit index for each item, and doubles
//! its list. For a state of one word, that is over twice the memory.

use std::hash::{BuildHasher, Hash};

use foldhash::fast::RandomState;
use hashbrown::HashTable;

use super::arena::Arena;
use super::hash_table::{clear_table, table_bytes};
use super::store::NodeId;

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

/// Distinct items, numbered in the order of their arrival. Nothing iterates over the table, so its
/// random seed never reaches a result.
#[derive(Clone, Debug)]
pub(crate) struct Interner<T> {
    items: Arena<T>,
    /// The index of each item, under the item's hash.
    table: HashTable<NodeId>,
    /// Each item's hash, if the type [is slow to hash](Self::KEEPS_HASHES); otherwise empty.
    hashes: Arena<u32>,
    hasher: RandomState,
}

/// The result of [`Interner::look_up`].
pub(super) enum Lookup {
    Found(NodeId),
    /// Carries the hash, so that [`Interner::append`] need not compute it again.
    Absent {
        hash: u64,
    },
}

impl<T> Default for Interner<T> {
    fn default() -> Self {
        Self {
            items: Arena::default(),
            table: HashTable::new(),
            hashes: Arena::default(),
            hasher: RandomState::default(),
        }
    }
}

impl<T> Interner<T> {
    /// Hashing an item that owns heap memory costs a cache miss, so such hashes are stored for
    /// resizing.
    const KEEPS_HASHES: bool = std::mem::needs_drop::<T>();

    #[inline(always)]
    pub(crate) fn as_slice(&self) -> &[T] {
        &self.items
    }

    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.items.len()
    }

    /// Returns the bytes that it would hold with `extra` more items.
    pub(crate) fn bytes(&self, extra: usize) -> usize {
        let needed = self.len().saturating_add(extra);
        let mut capacity = self.table.capacity();
        while capacity < needed {
            capacity = next_capacity(capacity);
        }
        let hashes = if Self::KEEPS_HASHES { self.hashes.bytes(extra) } else { 0 };
        table_bytes(&self.table, capacity - self.len())
            .saturating_add(self.items.bytes(extra))
            .saturating_add(hashes)
    }
}

impl<T: Eq + Hash> Interner<T> {
    pub(crate) fn clear(&mut self) {
        let mut table = std::mem::take(&mut self.table);
        clear_table(
            &mut table,
            (0..self.len() as NodeId).map(|index| (self.hash_at(index), index)),
        );
        self.table = table;
        self.items.clear();
        self.hashes.clear();
    }

    #[inline(always)]
    fn hash_of(&self, item: &T) -> u64 {
        let hash = self.hasher.hash_one(item);
        if Self::KEEPS_HASHES { widen(hash as u32) } else { hash }
    }

    #[inline(always)]
    fn hash_at(&self, index: NodeId) -> u64 {
        if Self::KEEPS_HASHES {
            widen(self.hashes[index as usize])
        } else {
            self.hash_of(&self.items[index as usize])
        }
    }

    #[inline(always)]
    pub(crate) fn find(&self, item: &T) -> Option<NodeId> {
        match self.look_up(item) {
            Lookup::Found(index) => Some(index),
            Lookup::Absent { .. } => None,
        }
    }

    /// Returns the index of `item`, which is appended if it is new.
    #[inline(always)]
    pub(crate) fn intern(&mut self, item: T) -> NodeId {
        match self.look_up(&item) {
            Lookup::Found(index) => index,
            Lookup::Absent { hash } => self.append(item, hash),
        }
    }

    /// Puts an equal item in place of the one at `index`, and returns the old one.
    #[inline(always)]
    pub(super) fn replace(&mut self, index: NodeId, item: T) -> T {
        std::mem::replace(&mut self.items[index as usize], item)
    }

    /// Looks for a borrowed item, so that the caller clones only one that is new.
    #[inline(always)]
    pub(super) fn look_up(&self, item: &T) -> Lookup {
        let hash = self.hash_of(item);
        match self.table.find(hash, |&index| self.items[index as usize] == *item) {
            Some(&index) => Lookup::Found(index),
            None => Lookup::Absent { hash },
        }
    }

    /// Adds an item that was found to be absent, and returns its index.
    #[inline(always)]
    pub(super) fn append(&mut self, item: T, hash: u64) -> NodeId {
        if self.table.len() == self.table.capacity() {
            self.grow();
        }
        let index = self.items.len() as NodeId;
        self.items.push(item);
        if Self::KEEPS_HASHES {
            self.hashes.push(hash as u32);
        }
        self.table.insert_unique(hash, index, never_rehash);
        index
    }

    /// Refills a larger table from the arena. Rehashing the old table would read the arena at
    /// random and hold both tables at once.
    #[cold]
    fn grow(&mut self) {
        // This frees the old table before the new one is allocated.
        self.table = HashTable::new();
        self.table = HashTable::with_capacity(next_capacity(self.items.len()));
        for index in 0..self.items.len() as NodeId {
            self.table.insert_unique(self.hash_at(index), index, never_rehash);
        }
    }
}

/// Makes a hash of 32 bits into one of 64. A table finds the bucket by the lowest bits, and
/// distinguishes the entries there by the highest.
#[inline(always)]
fn widen(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

/// The rehash function that `hashbrown` requires. It is never called, since `grow` resizes the table.
fn never_rehash(_: &NodeId) -> u64 {
    unreachable!("the table is refilled before it is full")
}
