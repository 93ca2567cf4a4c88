//! A hash table of numbers whose look-ups can be prefetched, which `hashbrown`'s cannot.
//!
//! A miss of the cache takes ten times as long alone as among many. So a search hashes a batch of states,
//! starts loading their lines, and only then looks them up. A *line* fills one line of the cache, and holds
//! twelve numbers, each with a *tag* of eight bits of its hash. A look-up reads one line, and a state only
//! if its tag matches. A full line overflows into the next.

use super::memory::advise_huge_pages;
use super::store::NodeId;
use crate::base::prefetch_at;

const SLOTS: usize = 12;
const LINE_BYTES: usize = 64;
const WORDS_PER_LINE: usize = LINE_BYTES / size_of::<u32>();

/// Three words of tags, the count of the entries, and then their numbers.
type Line = [u32; WORDS_PER_LINE];

const HEADER_WORDS: usize = WORDS_PER_LINE - SLOTS;
const COUNT: usize = HEADER_WORDS - 1;
const ALL_SLOTS: u32 = (1 << SLOTS) - 1;

/// No tag is 0, which marks an empty slot.
#[inline(always)]
fn tag_of(hash: u32) -> u8 {
    (hash as u8).max(1)
}

/// Returns a bit for each slot that has this tag.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
#[allow(unsafe_code)]
fn matches_in(line: &Line, tag: u8) -> u32 {
    use std::arch::x86_64::{_mm_cmpeq_epi8, _mm_movemask_epi8, _mm_set1_epi8};

    let header = bytemuck::pod_read_unaligned(bytemuck::cast_slice(&line[..HEADER_WORDS]));
    // SAFETY: these need SSE2, which every x86-64 processor has, and they touch no memory.
    let matches = unsafe { _mm_movemask_epi8(_mm_cmpeq_epi8(header, _mm_set1_epi8(tag as i8))) };
    matches as u32 & ALL_SLOTS
}

#[cfg(not(target_arch = "x86_64"))]
use portable_matches_in as matches_in;

/// Compares eight tags at a time in a word. On x86-64, that makes a search 7% slower.
#[cfg(any(test, not(target_arch = "x86_64")))]
#[inline(always)]
fn portable_matches_in(line: &Line, tag: u8) -> u32 {
    const LOW_BITS: u64 = u64::from_ne_bytes([0x7f; 8]);
    /// The product has the top bit of each byte in its own top byte.
    const GATHER: u64 = 0x0002_0408_1020_4081;

    let matches = |tags: [u8; 8]| {
        let differences = u64::from_le_bytes(tags) ^ u64::from_ne_bytes([tag; 8]);
        // The sum carries into the top bit of each byte whose low bits are not all zero.
        let zero_bytes = !(((differences & LOW_BITS) + LOW_BITS) | differences | LOW_BITS);
        (zero_bytes.wrapping_mul(GATHER) >> 56) as u32
    };
    let header: &[[u8; 8]] = bytemuck::cast_slice(line);
    (matches(header[0]) | matches(header[1]) << 8) & ALL_SLOTS
}

/// Returns the number in the first slot among some `matches`, or else in the last slot.
#[inline(always)]
fn first_number(line: &Line, matches: u32) -> NodeId {
    line[HEADER_WORDS + (matches | 1 << (SLOTS - 1)).trailing_zeros() as usize]
}

#[derive(Clone, Debug, Default)]
pub(super) struct HashTable {
    /// The lines, from the word `first_word` on. They are aligned by hand, since an allocator is slow to
    /// do that, and then cannot grow the block in place.
    words: Vec<u32>,
    first_word: usize,
    line_count: usize,
}

impl HashTable {
    /// Returns the lines for so many entries, which fill three quarters of the slots.
    fn lines_for(capacity: usize) -> usize {
        capacity.div_ceil(SLOTS * 3 / 4)
    }

    /// Returns the bytes that it would hold after a reset to `capacity`.
    pub(super) fn bytes(&self, capacity: usize) -> usize {
        let needed = (Self::lines_for(capacity) + 1).saturating_mul(LINE_BYTES);
        needed.max(self.words.capacity() * size_of::<u32>())
    }

    /// Empties the table, and sizes it for `capacity` entries.
    pub(super) fn reset(&mut self, capacity: usize) {
        self.line_count = Self::lines_for(capacity);
        let words = (self.line_count + 1) * WORDS_PER_LINE;
        // Growing the old allocation keeps its pages, which the system would otherwise supply again.
        self.words.clear();
        if words > self.words.capacity() {
            self.words.reserve_exact(words);
            advise_huge_pages(&self.words);
        }
        self.words.resize(words, 0);
        self.first_word = self.words.as_ptr().addr().wrapping_neg() % LINE_BYTES / size_of::<u32>();
    }

    /// Returns the first line for a hash, by its top bits.
    #[inline(always)]
    fn home(&self, hash: u32) -> usize {
        ((u64::from(hash) * self.line_count as u64) >> u32::BITS) as usize
    }

    #[inline(always)]
    fn next(&self, position: usize) -> usize {
        if position + 1 == self.line_count { 0 } else { position + 1 }
    }

    #[inline(always)]
    fn lines(&self) -> &[Line] {
        self.words[self.first_word..].as_chunks().0
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, hash: u32) {
        prefetch_at(&self.words, self.first_word + self.home(hash) * WORDS_PER_LINE);
    }

    /// Returns the number that [`find`](Self::find) would try first, or else 0. Whether a tag matches cannot be predicted, so
    /// this does not branch on it.
    #[inline(always)]
    pub(super) fn likeliest(&self, hash: u32) -> NodeId {
        let line = &self.lines()[self.home(hash)];
        let matches = matches_in(line, tag_of(hash));
        std::hint::select_unpredictable(matches == 0, 0, first_number(line, matches))
    }

    #[inline(always)]
    pub(super) fn find(&self, hash: u32, is_wanted: impl Fn(NodeId) -> bool) -> Option<NodeId> {
        let mut position = self.home(hash);
        loop {
            // A table that has never been reset has no lines.
            let line = self.lines().get(position)?;
            let mut matches = matches_in(line, tag_of(hash));
            while matches != 0 {
                let number = first_number(line, matches);
                if is_wanted(number) {
                    return Some(number);
                }
                matches &= matches - 1;
            }
            if (line[COUNT] as usize) < SLOTS {
                return None;
            }
            position = self.next(position);
        }
    }

    /// Adds an entry, for which there must be capacity.
    #[inline(always)]
    pub(super) fn insert(&mut self, hash: u32, number: NodeId) {
        let mut position = self.home(hash);
        loop {
            let line: &mut Line = &mut self.words[self.first_word..].as_chunks_mut().0[position];
            let slot = line[COUNT] as usize;
            if slot < SLOTS {
                line[HEADER_WORDS + slot] = number;
                bytemuck::cast_slice_mut(line)[slot] = tag_of(hash);
                line[COUNT] += 1;
                return;
            }
            position = self.next(position);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_comparisons_find_exactly_the_equal_tags() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut byte = || *rng.choice(&[0, 1, 2, 0x7f, 0x80, 0x81, 0xff]).unwrap();
        for _ in 0..2000 {
            let bytes: [u8; LINE_BYTES] = std::array::from_fn(|_| byte());
            let tag = byte();
            let expected: u32 = (0..SLOTS).map(|slot| u32::from(bytes[slot] == tag) << slot).sum();
            let line: Line = bytemuck::pod_read_unaligned(&bytes);
            assert_eq!([matches_in(&line, tag), portable_matches_in(&line, tag)], [expected; 2]);
        }
    }

    #[test]
    fn entries_of_one_hash_overflow_round_the_end() {
        let mut table = HashTable::default();
        table.reset(100);
        (0..100).for_each(|number| table.insert(u32::MAX, number));
        for number in 0..=100 {
            let found = table.find(u32::MAX, |other| other == number);
            assert_eq!(found, (number < 100).then_some(number));
        }
    }
}
