//! Distances as *codes* of a few bits, packed into words with the first entry lowest.

use std::ops::Range;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crate::base::{StopReason, prefetch};
use crate::parts::memory::{HugeArray, as_atomic};

pub(super) const WORD_BITS: usize = u64::BITS as usize;

/// Where the entries of a table are.
#[derive(Clone, Copy, Debug)]
pub(super) struct EntryLayout {
    pub(super) len: usize,
    pub(super) encoding: Encoding,
    /// The encoding's bits and their mask, worked out once rather than at each look-up.
    bits: usize,
    mask: u64,
}

impl EntryLayout {
    pub(super) fn new(len: usize, encoding: Encoding) -> Self {
        let bits = encoding.bits();
        Self { len, encoding, bits, mask: (1 << bits) - 1 }
    }

    pub(super) fn words(self) -> usize {
        self.len.div_ceil(WORD_BITS / self.bits)
    }

    pub(super) fn bytes(self) -> usize {
        self.words().saturating_mul(size_of::<u64>())
    }

    #[inline(always)]
    pub(super) fn word_of(self, rank: usize) -> usize {
        rank.wrapping_mul(self.bits) / WORD_BITS
    }

    #[inline(always)]
    pub(super) fn code_in(self, words: &[u64], rank: usize) -> u64 {
        (words[self.word_of(rank)] >> self.shift_of(rank)) & self.mask
    }

    #[inline(always)]
    fn shift_of(self, rank: usize) -> usize {
        rank.wrapping_mul(self.bits) % WORD_BITS
    }
}

/// The entries of a table.
#[derive(Debug)]
pub(super) struct Entries {
    pub(super) layout: EntryLayout,
    pub(super) words: HugeArray<u64>,
}

impl Entries {
    pub(super) fn unfilled(layout: EntryLayout) -> Result<Self, StopReason> {
        Ok(Self { layout, words: HugeArray::zeroed(layout.words())? })
    }

    /// Returns `None` for a rank out of range.
    #[inline(always)]
    pub(super) fn code(&self, rank: usize) -> Option<u64> {
        let layout = self.layout;
        if rank >= layout.len {
            return None;
        }
        Some(layout.code_in(&self.words, rank))
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, rank: usize) {
        if let Some(word) = self.words.get(self.layout.word_of(rank)) {
            prefetch(word);
        }
    }

    pub(super) fn share(&mut self) -> SharedEntries<'_> {
        SharedEntries { layout: self.layout, words: as_atomic(&mut self.words) }
    }
}

/// Entries that many threads fill at once. Ranks must be in range.
///
/// An entry publishes no other memory, and the threads are joined between passes, so relaxed atomics
/// are enough.
#[derive(Clone, Copy)]
pub(super) struct SharedEntries<'a> {
    pub(super) layout: EntryLayout,
    words: &'a [AtomicU64],
}

impl SharedEntries<'_> {
    #[inline(always)]
    pub(super) fn code(&self, rank: usize) -> u64 {
        let word = self.words[self.layout.word_of(rank)].load(Relaxed);
        (word >> self.layout.shift_of(rank)) & self.layout.mask
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, rank: usize) {
        prefetch(&self.words[self.layout.word_of(rank)]);
    }

    /// Writes `code` if it improves on the entry, and returns whether it did.
    #[inline(always)]
    pub(super) fn improve(&self, rank: usize, code: u64) -> bool {
        let EntryLayout { encoding, mask, .. } = self.layout;
        let shift = self.layout.shift_of(rank);
        let improved = |word: u64| {
            let old = (word >> shift) & mask;
            if encoding.improves(code, old) { Some(word ^ ((old ^ code) << shift)) } else { None }
        };
        self.words[self.layout.word_of(rank)].fetch_update(Relaxed, Relaxed, improved).is_ok()
    }

    /// Returns the ranks in `ranks` whose entries hold `code`. The range must begin at a whole word.
    #[inline(always)]
    pub(super) fn find(&self, ranks: Range<usize>, code: u64) -> impl Iterator<Item = usize> {
        let bits = self.layout.bits;
        debug_assert_eq!(self.layout.shift_of(ranks.start), 0);
        let lowest_bits = self.lowest_bits();
        let bits_log2 = bits.trailing_zeros();

        let mut word_starts = ranks.clone().step_by(WORD_BITS / bits);
        let mut word_start = 0;
        // The highest bit of each matching entry of the current word that has not been returned.
        let mut matches = 0u64;
        std::iter::from_fn(move || {
            while matches == 0 {
                word_start = word_starts.next()?;
                let word = self.words[self.layout.word_of(word_start)].load(Relaxed);
                matches = zero_entries(word ^ (code * lowest_bits), lowest_bits << (bits - 1));
            }
            let rank = word_start + (matches.trailing_zeros() >> bits_log2) as usize;
            matches &= matches - 1;
            // The last word may have entries to spare.
            if rank < ranks.end { Some(rank) } else { None }
        })
    }

    /// Writes `code` to the unfilled entries in `ranks`, and returns their number. The range must begin at a
    /// whole word, and no other thread may write to its words.
    pub(super) fn fill_unfilled(&self, ranks: Range<usize>, code: u64) -> u64 {
        let bits = self.layout.bits;
        let highest_bits = self.lowest_bits() << (bits - 1);
        let mut filled = 0;
        for word_start in ranks.clone().step_by(WORD_BITS / bits) {
            let word = &self.words[self.layout.word_of(word_start)];
            let bits_to_spare = WORD_BITS.saturating_sub((ranks.end - word_start) * bits);
            let unfilled =
                zero_entries(word.load(Relaxed), highest_bits) & (u64::MAX >> bits_to_spare);
            word.store(word.load(Relaxed) | ((unfilled >> (bits - 1)) * code), Relaxed);
            filled += u64::from(unfilled.count_ones());
        }
        filled
    }

    /// Returns the word in which each entry is 1.
    #[inline(always)]
    fn lowest_bits(&self) -> u64 {
        u64::MAX / self.layout.mask
    }
}

/// The entries of a table that a solver fills itself, on any number of threads. Ranks must be in range.
#[derive(Clone, Copy)]
pub struct Marks<'a>(pub(super) SharedEntries<'a>);

impl Marks<'_> {
    /// Returns the greatest distance that an entry can hold.
    pub fn max_distance(self) -> u64 {
        self.0.layout.encoding.ceiling() - 1
    }

    /// Prefetches the entry of a rank.
    #[inline(always)]
    pub fn prefetch(self, rank: usize) {
        self.0.prefetch(rank);
    }

    /// Gives an entry this distance, unless it has a smaller one.
    #[inline(always)]
    pub fn mark(self, rank: usize, distance: u64) {
        self.0.improve(rank, self.0.layout.encoding.code(distance));
    }
}

/// Returns the highest bit of each entry of `word` that is zero.
#[inline(always)]
fn zero_entries(word: u64, highest_bits: u64) -> u64 {
    // The sum carries into an entry's highest bit exactly if a lower one is set, and never beyond it. So
    // this tests all the entries at once.
    !(((word & !highest_bits) + !highest_bits) | word) & highest_bits
}

/// The code of an entry that the build has not reached. It is zero, so that a new table needs no
/// filling, and the system supplies only the pages that are reached.
pub(super) const UNFILLED: u64 = 0;

/// The size of a table's entries.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Encoding {
    /// 8 bits. A distance above 255 counts as 255. With `u8` costs, the limit is 254.
    #[default]
    Byte,
    /// 4 bits. A distance above 15 counts as 15, which is weaker but still admissible.
    Nibble,
    /// 2 bits: the distance modulo 3. Every move must cost 1 and have an inverse.
    ///
    /// A child's distance is then within one of its parent's, so the remainder determines it exactly,
    /// however large it is. An estimate from scratch has no parent, and walks all the way to a goal.
    /// That suits IDA*, which makes few of those, and not A*, which makes one for each expansion.
    ModThree,
}

impl Encoding {
    /// Returns the bits of an entry.
    #[inline(always)]
    pub fn bits(self) -> usize {
        match self {
            Self::Byte => 8,
            Self::Nibble => 4,
            Self::ModThree => 2,
        }
    }

    /// Returns the least distance that has no code. Entries that far away stay [`UNFILLED`].
    #[inline(always)]
    pub(super) fn ceiling(self) -> u64 {
        match self {
            Self::Byte => 255,
            Self::Nibble => 15,
            Self::ModThree => u64::MAX,
        }
    }

    /// Returns the code of a distance that is below the ceiling.
    #[inline(always)]
    pub(super) fn code(self, distance: u64) -> u64 {
        debug_assert!(distance < self.ceiling());
        match self {
            // Counting down makes a better distance a larger code, and any better than `UNFILLED`.
            Self::Byte | Self::Nibble => self.ceiling() - distance,
            Self::ModThree => 1 + distance % 3,
        }
    }

    /// Returns whether a build that finds the code `new` should write it over `old`.
    #[inline(always)]
    pub(super) fn improves(self, new: u64, old: u64) -> bool {
        match self {
            Self::Byte | Self::Nibble => new > old,
            // All moves cost 1, so the first distance found is the least.
            Self::ModThree => old == UNFILLED,
        }
    }
}

/// Returns the distance within one of `neighbour` that has this code under [`Encoding::ModThree`].
#[inline(always)]
pub(super) fn distance_from_neighbour(neighbour: u64, code: u64) -> u64 {
    debug_assert_ne!(code, UNFILLED);
    // The code is the remainder plus one, so this is 0, 1 or 2 for a fall, no change or a rise.
    let change_plus_one = (code + 3 - neighbour % 3) % 3;
    neighbour.saturating_add(change_plus_one).saturating_sub(1)
}
