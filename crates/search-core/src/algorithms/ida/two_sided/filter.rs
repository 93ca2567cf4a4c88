//! A Bloom filter that threads fill together (Bloom, "Space/Time Trade-offs in Hash Coding with Allowable
//! Errors", Communications of the ACM, 1970).
//!
//! A state's bits are all in one word, so that it costs one cache miss. A lost bit could prune an
//! optimal solution, so they are set by an atomic OR. The threads are joined before the filter is read.

use std::hash::{BuildHasher, Hash};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use self_cell::{MutBorrow, self_cell};

use crate::base::{StopReason, prefetch};
use crate::parts::memory::{HugeArray, as_atomic};

/// The best number at four bits a state, and near it at eight.
const BITS_SET: u32 = 3;

type Words<'a> = &'a [AtomicU64];

self_cell!(
    struct Array {
        owner: MutBorrow<HugeArray<u64>>,
        #[covariant]
        dependent: Words,
    }
);

pub(super) struct Filter {
    array: Option<Array>,
    /// The only word of a filter that has no array, so that a look-up needs no special case.
    spare: [AtomicU64; 1],
}

/// The hash of a state. Its high bits choose the word, and its low bits the bits.
#[derive(Clone, Copy)]
pub(super) struct StateHash(u64);

impl StateHash {
    #[inline(always)]
    pub(super) fn of(state: &impl Hash) -> Self {
        Self(foldhash::quality::FixedState::default().hash_one(state))
    }

    #[inline(always)]
    fn bits(self) -> u64 {
        let mut bits = 0;
        for bit in 0..BITS_SET {
            bits |= 1u64.wrapping_shl((self.0 >> (bit * u64::BITS.ilog2())) as u32);
        }
        bits
    }
}

impl Filter {
    /// Returns an empty filter of one word.
    pub(super) fn none() -> Self {
        Self { array: None, spare: [AtomicU64::new(0)] }
    }

    /// Returns an empty filter of about `bytes`.
    pub(super) fn empty(bytes: usize) -> Result<Self, StopReason> {
        let len = bytes / size_of::<u64>();
        if len <= 1 {
            return Ok(Self::none());
        }
        let words = MutBorrow::new(HugeArray::zeroed(len)?);
        let array = Array::new(words, |words| as_atomic(words.borrow_mut()));
        Ok(Self { array: Some(array), ..Self::none() })
    }

    #[inline(always)]
    fn word(&self, hash: StateHash) -> &AtomicU64 {
        let words = match &self.array {
            Some(array) => *array.borrow_dependent(),
            None => &self.spare,
        };
        // The high half of this product spreads hashes evenly over any length, with no division.
        &words[((u128::from(hash.0) * words.len() as u128) >> u64::BITS) as usize]
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, hash: StateHash) {
        prefetch(self.word(hash));
    }

    #[inline(always)]
    pub(super) fn insert(&self, hash: StateHash) {
        self.word(hash).fetch_or(hash.bits(), Relaxed);
    }

    #[inline(always)]
    pub(super) fn may_contain(&self, hash: StateHash) -> bool {
        !self.word(hash).load(Relaxed) & hash.bits() == 0
    }
}
