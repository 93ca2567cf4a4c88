//! Estimates of the distance to any board of the 24-puzzle, from the [catalogue](super::catalogue).
//!
//! A *view* is one partition, whose estimate is the sum over its four patterns. Each pattern sees the board
//! through the symmetry that takes its homes to those of a stored table.
//!
//! A move changes one pattern in each view. Its new value is two cache misses away, so an update has three
//! stages that batched IDA* can interleave:
//!
//! 1. `probe` finds the move among the [`Transitions`], and prefetches it.
//! 2. `follow` reads the new entry there, and prefetches its bit.
//! 3. `resolve` reads the bit, and raises or lowers h.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use search_core::{Heuristic, MovePruning, Prefetch, StopReason, prefetch};
use wide::u32x4;

use super::catalogue::{
    CELLS, CENTRE, PATTERNS, Partition, TILES_PER_PATTERN, TableKey, image, size,
};
use super::collection::Pdbs;
use super::index::ZeroAwareIndex;
use super::one_bit::OneBitPdb;
use super::permutation_rank::{cell_set, permutation_rank};
use super::transitions::{
    Entry, MoveId, RANK_BITS, RANK_MASK, TransitionReader, Transitions, direction_between,
};
use crate::bits::{count_below, ones};
use crate::tiles::encoding::packed::Packed25;
use crate::tiles::encoding::slide::{Cells, Slide, TABLE_LEN};
use crate::tiles::model::moves::Move;

/// The tables of the catalogue that are in memory, with what they have in common. Clones share them.
#[derive(Clone, Debug)]
pub(crate) struct CatalogueTables {
    pdbs: BTreeMap<TableKey, Arc<OneBitPdb>>,
    pub(super) index: Arc<ZeroAwareIndex>,
    transitions: Arc<Transitions>,
    pub(crate) pruning: Arc<MovePruning>,
}

impl CatalogueTables {
    /// Returns the `earlier` tables together with `pdbs`, which are the one-bit tables of `keys`.
    pub(crate) fn extended(
        earlier: Option<Self>,
        keys: BTreeSet<TableKey>,
        pdbs: Pdbs,
        pruning: Arc<MovePruning>,
    ) -> Result<Self, StopReason> {
        let Pdbs::OneBit(pdbs) = pdbs else { unreachable!("the catalogue has no sparse tables") };
        let mut tables = match earlier {
            Some(tables) => tables,
            None => {
                let index = Arc::clone(&pdbs[0].pattern.index);
                let transitions = Arc::new(Transitions::new(&index)?);
                Self { pdbs: BTreeMap::new(), index, transitions, pruning }
            }
        };
        tables.pdbs.extend(keys.into_iter().zip(pdbs.into_iter().map(Arc::new)));
        Ok(tables)
    }

    pub(crate) fn has(&self, key: &TableKey) -> bool {
        self.pdbs.contains_key(key)
    }

    pub(crate) fn bytes(&self) -> usize {
        let common = self.index.own_bytes() + Transitions::bytes(&self.index);
        common + size_of_val(self.pruning.table()) + self.pdbs.len() * self.index.table_bytes()
    }
}

/// One pattern's state. From the highest bit: h + 1 modulo 4 in 2 bits, then its [`Entry`] with the block in 20
/// and the rank in 10.
///
/// A table stores [only bit 1 of h](super::one_bit). The highest bit here therefore equals a
/// neighbour's stored bit exactly if the neighbour's h is higher.
type PatternState = u32;

const H_SHIFT: u32 = u32::BITS - 2;
const ENTRY_MASK: u32 = (1 << H_SHIFT) - 1;

/// A table is read in words of 32 bits, so that the low bits of an entry pick its bit as they stand.
type Word = [u8; size_of::<u32>()];
/// The 720 ranks of a block, padded to whole words of 64 bits.
const WORDS_PER_BLOCK: usize = 24;

/// One pattern of a view.
#[derive(Clone, Copy)]
struct Placed<'a> {
    pdb: &'a OneBitPdb,
    symmetry: usize,
    /// The board's tiles, in the order of the table's.
    tiles: [u8; TILES_PER_PATTERN],
}

/// What a move of one tile reads in one view, gathered so that it is a single step away.
#[derive(Clone, Copy)]
struct TileRef<'a> {
    /// All ones in the SIMD lane of the tile's pattern.
    lane_mask: u32x4,
    words: &'a [Word],
    /// How each move of the blank looks to the table.
    directions: [Move; 4],
    pattern: u8,
    /// The tile's position among the pattern's tiles.
    position: u8,
}

impl<'a> TileRef<'a> {
    fn new(pattern: usize, placed: &Placed<'a>, position: usize) -> Self {
        let mut lane_mask = [0; PATTERNS];
        lane_mask[pattern] = u32::MAX;
        let seen = |direction| {
            let neighbour = size().neighbour(CENTRE, direction).expect("the centre has four");
            direction_between(CENTRE, image(placed.symmetry, neighbour))
        };
        Self {
            lane_mask: lane_mask.into(),
            words: placed.pdb.bits.as_chunks().0,
            directions: Move::ALL.map(seen),
            pattern: pattern as u8,
            position: position as u8,
        }
    }
}

/// The largest estimate of `V` views.
pub(crate) struct Views<'a, const V: usize> {
    transitions: TransitionReader<'a>,
    patterns: [[Placed<'a>; PATTERNS]; V],
    by_tile: [[TileRef<'a>; V]; TABLE_LEN],
}

/// What a node hands to its children. Both arrays are indexed by view.
#[derive(Clone, Copy)]
pub(crate) struct Memo<const V: usize> {
    states: [[PatternState; PATTERNS]; V],
    pub(crate) estimates: [u32; V],
}

impl<const V: usize> Memo<V> {
    #[inline(always)]
    fn largest(&self) -> u32 {
        self.estimates.into_iter().max().unwrap_or(0)
    }
}

/// The look-up that a move calls for in one view.
#[derive(Clone, Copy, Default)]
struct Lookup {
    /// The state of the moved pattern. After `follow` it has the new entry, and still the old h.
    state: PatternState,
    /// What the next stage reads: after `probe` a [`MoveId`], and after `follow` a [`Word`] of the table.
    address: u32,
}

/// An update that is under way.
#[derive(Clone, Copy)]
pub(crate) struct Probe<const V: usize> {
    lookups: [Lookup; V],
    tile: u32,
}

impl<'a, const V: usize> Views<'a, V> {
    /// Estimates the distance to `target`. The partitions are for its blank, and their tables are in `tables`.
    pub(crate) fn new(
        tables: &'a CatalogueTables,
        target: &Packed25,
        partitions: [Partition; V],
    ) -> Self {
        debug_assert_eq!(WORDS_PER_BLOCK * size_of::<Word>(), tables.index.bytes_per_block());
        let place = |homes: u32| {
            let (key, symmetry) = TableKey::of(homes, target.blank());
            let mut tiles = [0; TILES_PER_PATTERN];
            for home in ones(homes.into()) {
                let position = count_below(key.homes.into(), image(symmetry, home));
                tiles[position as usize] = target.tile(home) as u8;
            }
            Placed { pdb: &tables.pdbs[&key], symmetry, tiles }
        };
        let patterns = partitions.map(|partition| partition.map(place));

        // The items for the blank and for tiles that do not exist are never read.
        let mut by_tile = [[TileRef::new(0, &patterns[0][0], 0); V]; TABLE_LEN];
        for (view, patterns) in patterns.iter().enumerate() {
            for (pattern, placed) in patterns.iter().enumerate() {
                for (position, &tile) in placed.tiles.iter().enumerate() {
                    by_tile[usize::from(tile)][view] = TileRef::new(pattern, placed, position);
                }
            }
        }
        Self { transitions: tables.transitions.reader(), patterns, by_tile }
    }

    /// Returns the memo after a move.
    #[inline(always)]
    pub(crate) fn after(&self, memo: &Memo<V>, slide: &Slide) -> Memo<V> {
        let mut probe = self.start_lookups(memo, slide);
        self.follow(&mut probe);
        self.finish_lookups(memo, &probe)
    }

    #[inline(always)]
    fn start_lookups(&self, memo: &Memo<V>, slide: &Slide) -> Probe<V> {
        let mut lookups = [Lookup::default(); V];
        for (view, tile) in self.by_tile[slide.tile % TABLE_LEN].iter().enumerate() {
            let state = memo.states[view][usize::from(tile.pattern) % PATTERNS];
            let direction = tile.directions[slide.direction as usize];
            let address: MoveId =
                self.transitions.find_and_prefetch(state & ENTRY_MASK, tile.position, direction);
            lookups[view] = Lookup { state, address };
        }
        Probe { lookups, tile: slide.tile as u32 }
    }

    #[inline(always)]
    fn finish_lookups(&self, memo: &Memo<V>, probe: &Probe<V>) -> Memo<V> {
        let mut memo = *memo;
        for (view, tile) in self.by_tile[probe.tile as usize % TABLE_LEN].iter().enumerate() {
            let Lookup { state, address } = probe.lookups[view];
            // The shift uses only the low five bits, which are the entry's place in its word.
            let stored = u32::from_le_bytes(tile.words[address as usize]).wrapping_shr(state);
            let if_risen = state >> (u32::BITS - 1);
            // 1 or -1. A branch here could not be predicted.
            let change = 1u32.wrapping_sub(2 * ((stored ^ if_risen) & 1));
            memo.estimates[view] = memo.estimates[view].wrapping_add(change);

            // All four lanes are written. After a store to just one, at a variable position, the processor
            // would stall when the memo is next copied as a whole.
            let moved = u32x4::splat(state.wrapping_add(change << H_SHIFT));
            let others = u32x4::from(memo.states[view]) & !tile.lane_mask;
            memo.states[view] = (others | (moved & tile.lane_mask)).to_array();
        }
        memo
    }
}

impl<const V: usize> Heuristic<Packed25, Slide> for Views<'_, V> {
    type Cost = u32;
    type Memo = Memo<V>;

    fn evaluate(&self, board: &Packed25) -> (u32, Memo<V>) {
        let mut cell_by_tile = [0; CELLS];
        for cell in 0..CELLS {
            cell_by_tile[board.tile(cell)] = cell;
        }
        let mut memo = Memo { states: [[0; PATTERNS]; V], estimates: [0; V] };
        for (view, patterns) in self.patterns.iter().enumerate() {
            for (pattern, &Placed { pdb, symmetry, tiles }) in patterns.iter().enumerate() {
                let cells =
                    tiles.map(|tile| image(symmetry, cell_by_tile[usize::from(tile)]) as u8);
                let blank = image(symmetry, board.blank());
                let block = pdb.pattern.index.block(cell_set(&cells), blank);
                let entry = ((block << RANK_BITS) | permutation_rank(&cells)) as Entry;
                let h = u32::from(pdb.distance(&cells, blank));
                memo.states[view][pattern] = ((h + 1) << H_SHIFT) | entry;
                memo.estimates[view] += h;
            }
        }
        (memo.largest(), memo)
    }

    #[inline(always)]
    fn update(&self, memo: &Memo<V>, slide: &Slide, _: &Packed25, _: u32) -> (u32, Memo<V>) {
        let memo = self.after(memo, slide);
        (memo.largest(), memo)
    }
}

impl<const V: usize> Prefetch<Packed25, Slide> for Views<'_, V> {
    type Probe = Probe<V>;

    #[inline(always)]
    fn probe(&self, memo: &Memo<V>, slide: &Slide, _: &Packed25) -> Probe<V> {
        self.start_lookups(memo, slide)
    }

    #[inline(always)]
    fn follow(&self, probe: &mut Probe<V>) {
        let tiles = &self.by_tile[probe.tile as usize % TABLE_LEN];
        for (lookup, tile) in probe.lookups.iter_mut().zip(tiles) {
            let entry = self.transitions.apply(lookup.address, lookup.state & RANK_MASK);
            let block = (entry >> RANK_BITS) as usize;
            let word = block * WORDS_PER_BLOCK + ((entry & RANK_MASK) / u32::BITS) as usize;
            prefetch(&tile.words[word]);
            lookup.state = (lookup.state & !ENTRY_MASK) | entry;
            lookup.address = word as u32;
        }
    }

    #[inline(always)]
    fn resolve(&self, memo: &Memo<V>, probe: &Probe<V>, _: u32) -> (u32, Memo<V>) {
        let memo = self.finish_lookups(memo, probe);
        (memo.largest(), memo)
    }
}
