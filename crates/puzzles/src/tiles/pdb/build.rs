//! Building a PDB: breadth-first search from the goal over whole blocks, 64 entries a word.
//!
//! The frontier and the entries seen are bit sets, laid out as the PDB is. Which blocks a move
//! joins does not depend on the permutation, so a layer is found block by block:
//!
//! - A move that passes no tile of the pattern, such as any sideways one, keeps the permutation
//!   rank. It carries a neighbour's frontier over word by word.
//! - Any other move changes each rank as a small map says, bit by bit.
//!
//! Every move changes the colour, so a layer reads one half of the blocks and writes the other.
//! Each block collects from its neighbours and writes only to itself, so threads need no locks.

#[cfg(feature = "rayon")]
use rayon::prelude::*;
use search_core::StopReason;
use search_core::internal::memory::HugeArray;

use super::index::{WORD_BITS, ZeroAwareIndex};
use super::one_bit::STORED_BIT_MASK;
use super::pattern::Pattern;
use super::permutation_rank::{RankMaps, factorial};
use crate::bits::{count_below, ones};

/// The frontier words of one task: few enough to share a layer evenly among threads and to look at
/// the limits often, and enough to make the cost of a task small.
const WORDS_PER_CHUNK: usize = 1 << 16;

/// Scattering one entry costs about as much as gathering this many: it reads and writes a word at
/// random, where gathering only reads one.
const SCATTER_COST: usize = 2;

/// Receives the fraction done, and may stop the build.
pub(crate) type ProgressFn<'a> = &'a (dyn Fn(f64) -> Result<(), StopReason> + Sync);

/// What a build keeps of each entry's h.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum EntryFormat {
    /// Bit 1 of h.
    OneBit,
    /// `h + 1`, and 0 for an entry that cannot reach the goal.
    Byte,
}

impl EntryFormat {
    fn bits_per_entry(self) -> usize {
        match self {
            Self::OneBit => 1,
            Self::Byte => 8,
        }
    }
}

/// A move out of a block. Moves can be undone, so it also stands for the move back.
#[derive(Clone, Copy)]
struct Link {
    neighbour: u32,
    /// The slot of the moving tile in this block.
    own_slot: u8,
    /// Its slot in the neighbour.
    neighbour_slot: u8,
}

impl Link {
    fn keeps_rank(&self) -> bool {
        self.own_slot == self.neighbour_slot
    }
}

/// How many of a block's entries are on the frontier, and how many have been reached.
///
/// A block has at most 8! = 40,320 entries, so 16 bits hold a count.
#[derive(Clone, Copy, Default)]
struct BlockCounts {
    frontier: u16,
    seen: u16,
}

/// The search's arrays, for a run of consecutive blocks.
struct Chunk<'a> {
    first_block: usize,
    counts: &'a mut [BlockCounts],
    /// The entries of the last layer of their colour. Where a block's count is 0, they are stale.
    frontier: &'a mut [u64],
    seen: &'a mut [u64],
    table: &'a mut [u64],
}

/// The frontier of the layer before, which covers all blocks of one colour.
#[derive(Clone, Copy)]
struct PreviousLayer<'a> {
    first_block: usize,
    words_per_block: usize,
    counts: &'a [BlockCounts],
    frontier: &'a [u64],
}

impl<'a> PreviousLayer<'a> {
    /// Returns how many of its entries are in the block that `link` leads to.
    fn count(&self, link: &Link) -> usize {
        self.counts[link.neighbour as usize - self.first_block].frontier.into()
    }

    /// Returns those entries.
    fn entries(&self, link: &Link) -> &'a [u64] {
        let first_word = (link.neighbour as usize - self.first_block) * self.words_per_block;
        &self.frontier[first_word..][..self.words_per_block]
    }
}

/// One step of the search: which entries it is to find, and how they are to be written.
#[derive(Clone, Copy)]
struct Layer {
    h: usize,
    format: EntryFormat,
}

/// The graph of the blocks, which the builds of all patterns of one size share.
pub(super) struct Builder<'a> {
    index: &'a ZeroAwareIndex,
    /// The links of block `b` are `links[first_link[b]..first_link[b + 1]]`.
    first_link: Vec<u32>,
    links: Vec<Link>,
    rank_maps: RankMaps,
}

/// Returns about the memory that a build needs besides its table.
pub(super) fn scratch_bytes(index: &ZeroAwareIndex) -> usize {
    let frontier_and_seen = 2 * index.table_bytes();
    // Three moves for each tile is generous, and one link more pays for the block's other figures.
    let links = index.blocks() * (3 * index.k + 1) * size_of::<Link>();
    frontier_and_seen + links + RankMaps::max_bytes(index.k)
}

impl<'a> Builder<'a> {
    pub(super) fn new(index: &'a ZeroAwareIndex) -> Self {
        let slot = |set: u32, cell: usize| count_below(set.into(), cell) as u8;
        let mut first_link = vec![0];
        let mut links = Vec::new();
        for set in index.cell_sets() {
            for region in index.regions(set) {
                for (from, to) in index.moves(set, region) {
                    let moved_set = set ^ (1 << from) ^ (1 << to);
                    links.push(Link {
                        // The blank ends in the cell that the tile has left.
                        neighbour: index.block(moved_set, from) as u32,
                        own_slot: slot(set, from),
                        neighbour_slot: slot(moved_set, to),
                    });
                }
                first_link.push(links.len() as u32);
            }
        }
        debug_assert_eq!(first_link.len(), index.blocks() + 1);
        let rank_maps = RankMaps::new(index.k, index.size.width() - 1);
        Self { index, first_link, links, rank_maps }
    }

    /// Returns the entries of a pattern's PDB.
    pub(super) fn build(
        &self,
        pattern: &Pattern,
        format: EntryFormat,
        progress: ProgressFn<'_>,
    ) -> Result<HugeArray<u8>, StopReason> {
        let index = self.index;
        debug_assert_eq!(pattern.tiles.len(), index.k);
        let words = index.blocks() * index.words_per_block;
        let mut seen = HugeArray::<u64>::zeroed(words)?;
        let mut frontier = HugeArray::<u64>::zeroed(words)?;
        let mut table = HugeArray::<u8>::zeroed(index.table_bytes() * format.bits_per_entry())?;
        let mut counts = vec![BlockCounts::default(); index.blocks()];

        // Layer 0 is the goal. Its h is 0, which a zeroed one-bit table says already.
        let goal = pattern.goal_entry();
        let goal_word = goal / WORD_BITS;
        seen[goal_word] = 1 << (goal % WORD_BITS);
        frontier[goal_word] = seen[goal_word];
        counts[goal_word / index.words_per_block] = BlockCounts { frontier: 1, seen: 1 };
        if format == EntryFormat::Byte {
            table[goal] = 1;
        }

        let goal_colour = pattern.goal_colour();
        let entries = index.blocks() * factorial(index.k);
        let mut reached = 1;
        for h in 1.. {
            let all_blocks = Chunk {
                first_block: 0,
                counts: &mut counts,
                frontier: &mut frontier,
                seen: &mut seen,
                table: bytemuck::cast_slice_mut(&mut table),
            };
            let (blocks, previous) =
                self.split_by_colour(all_blocks, (goal_colour + h) % 2, format);
            let chunks = self.split_into_tasks(blocks, format);
            #[cfg(feature = "rayon")]
            let chunks = chunks.into_par_iter();
            #[cfg(not(feature = "rayon"))]
            let chunks = chunks.into_iter();

            let advance = |chunk| -> Result<usize, StopReason> {
                progress(reached as f64 / entries as f64)?;
                Ok(self.advance(chunk, previous, Layer { h, format }))
            };
            let found = chunks.map(advance).sum::<Result<usize, _>>()?;
            if found == 0 {
                break;
            }
            reached += found;
        }
        Ok(table)
    }

    /// Splits a chunk after its first `blocks` blocks.
    fn split<'c>(
        &self,
        chunk: Chunk<'c>,
        blocks: usize,
        format: EntryFormat,
    ) -> (Chunk<'c>, Chunk<'c>) {
        let words = blocks * self.index.words_per_block;
        let (counts, later_counts) = chunk.counts.split_at_mut(blocks);
        let (frontier, later_frontier) = chunk.frontier.split_at_mut(words);
        let (seen, later_seen) = chunk.seen.split_at_mut(words);
        let (table, later_table) = chunk.table.split_at_mut(words * format.bits_per_entry());
        let first = Chunk { first_block: chunk.first_block, counts, frontier, seen, table };
        let later = Chunk {
            first_block: chunk.first_block + blocks,
            counts: later_counts,
            frontier: later_frontier,
            seen: later_seen,
            table: later_table,
        };
        (first, later)
    }

    /// Returns the blocks of `colour`, to be written, and the frontier of the others, to be read.
    fn split_by_colour<'c>(
        &self,
        all_blocks: Chunk<'c>,
        colour: usize,
        format: EntryFormat,
    ) -> (Chunk<'c>, PreviousLayer<'c>) {
        let (even, odd) = self.split(all_blocks, self.index.blocks_by_colour[0], format);
        let (written, read) = if colour == 0 { (even, odd) } else { (odd, even) };
        let previous = PreviousLayer {
            first_block: read.first_block,
            words_per_block: self.index.words_per_block,
            counts: read.counts,
            frontier: read.frontier,
        };
        (written, previous)
    }

    fn split_into_tasks<'c>(&self, mut rest: Chunk<'c>, format: EntryFormat) -> Vec<Chunk<'c>> {
        let blocks_per_chunk = WORDS_PER_CHUNK / self.index.words_per_block;
        let mut chunks = Vec::new();
        while !rest.counts.is_empty() {
            let blocks = blocks_per_chunk.min(rest.counts.len());
            let (chunk, later) = self.split(rest, blocks, format);
            chunks.push(chunk);
            rest = later;
        }
        chunks
    }

    fn links_of(&self, block: usize) -> &[Link] {
        &self.links[self.first_link[block] as usize..self.first_link[block + 1] as usize]
    }

    /// Finds the entries of `layer` in a chunk, and returns how many there are.
    fn advance(&self, chunk: Chunk<'_>, previous: PreviousLayer<'_>, layer: Layer) -> usize {
        let entries_per_block = factorial(self.index.k);
        let words = self.index.words_per_block;
        let table_words = words * layer.format.bits_per_entry();
        let mut found = 0;
        for (i, counts) in chunk.counts.iter_mut().enumerate() {
            counts.frontier = 0;
            let links = self.links_of(chunk.first_block + i);
            let unseen = entries_per_block - usize::from(counts.seen);
            // In the first layers and the last, most blocks are skipped by their counts alone.
            if unseen == 0 || links.iter().all(|link| previous.count(link) == 0) {
                continue;
            }
            let next = &mut chunk.frontier[i * words..(i + 1) * words];
            let seen = &mut chunk.seen[i * words..(i + 1) * words];
            self.collect_successors(next, seen, unseen, links, previous);

            counts.frontier = keep_new(next, seen);
            counts.seen += counts.frontier;
            found += usize::from(counts.frontier);
            record(&mut chunk.table[i * table_words..(i + 1) * table_words], next, layer);
        }
        found
    }

    /// Fills `next` with the entries of one block that are a move from the previous layer. Those
    /// that were `seen` before may or may not be among them.
    #[inline(always)]
    fn collect_successors(
        &self,
        next: &mut [u64],
        seen: &[u64],
        unseen: usize,
        links: &[Link],
        previous: PreviousLayer<'_>,
    ) {
        next.fill(0);
        // The cheap moves come first, so that `gather` can skip the entries that they find.
        for link in links.iter().filter(|link| link.keeps_rank() && previous.count(link) > 0) {
            for (next, source) in next.iter_mut().zip(previous.entries(link)) {
                *next |= source;
            }
        }
        for link in links.iter().filter(|link| !link.keeps_rank() && previous.count(link) > 0) {
            // Scattering takes a step for each entry of the neighbour's frontier, and gathering one
            // for each unseen entry here. Taking the cheaper is the switch of Beamer, Asanović and
            // Patterson, "Direction-Optimizing Breadth-First Search", SC 2012, made for each link.
            if previous.count(link) * SCATTER_COST < unseen {
                let to_own_rank = self.rank_maps.get(link.neighbour_slot, link.own_slot);
                scatter(next, previous.entries(link), to_own_rank);
            } else {
                let to_source_rank = self.rank_maps.get(link.own_slot, link.neighbour_slot);
                gather(next, seen, previous.entries(link), to_source_rank);
            }
        }
    }
}

/// Marks in `next` what each entry of `source` becomes.
fn scatter(next: &mut [u64], source: &[u64], to_own_rank: &[u16]) {
    for (&word, ranks) in source.iter().zip(to_own_rank.chunks(WORD_BITS)) {
        for bit in ones(word) {
            let rank = usize::from(ranks[bit]);
            next[rank / WORD_BITS] |= 1 << (rank % WORD_BITS);
        }
    }
}

/// Marks in `next` each entry that is not yet found, and whose neighbour is in `source`.
fn gather(next: &mut [u64], seen: &[u64], source: &[u64], to_source_rank: &[u16]) {
    for ((next, seen), ranks) in next.iter_mut().zip(seen).zip(to_source_rank.chunks(WORD_BITS)) {
        // A block's last word may end in padding.
        let real_entries = u64::MAX >> (WORD_BITS - ranks.len());
        let mut found = *next;
        for bit in ones(!(found | seen) & real_entries) {
            let rank = usize::from(ranks[bit]);
            let is_in_source = (source[rank / WORD_BITS] >> (rank % WORD_BITS)) & 1;
            found |= is_in_source << bit;
        }
        *next = found;
    }
}

/// Takes the entries seen before out of `next`, marks the rest as seen, and returns their number.
#[inline(always)]
fn keep_new(next: &mut [u64], seen: &mut [u64]) -> u16 {
    let mut count = 0;
    for (next, seen) in next.iter_mut().zip(seen) {
        *next &= !*seen;
        *seen |= *next;
        count += next.count_ones() as u16;
    }
    count
}

/// Writes the layer's h into a block's `new` entries, which are still zero.
fn record(table: &mut [u64], new: &[u64], layer: Layer) {
    match layer.format {
        EntryFormat::OneBit if layer.h & usize::from(STORED_BIT_MASK) == 0 => {}
        EntryFormat::OneBit => {
            for (bits, new) in table.iter_mut().zip(new) {
                // The table is read, and stored, as bytes.
                *bits |= new.to_le();
            }
        }
        EntryFormat::Byte => {
            debug_assert!(layer.h < u8::MAX.into());
            let bytes: &mut [u8] = bytemuck::cast_slice_mut(table);
            for (bytes, &new) in bytes.chunks_mut(WORD_BITS).zip(new) {
                for bit in ones(new) {
                    bytes[bit] = layer.h as u8 + 1;
                }
            }
        }
    }
}
