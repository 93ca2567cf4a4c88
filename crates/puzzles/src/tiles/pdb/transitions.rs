//! What each move makes of an entry of the 24-puzzle's tables, tabulated once for all of them.
//!
//! An entry is a block and a permutation rank. The block after a move depends only on the block before, on
//! the slot of the tile that moves and on the direction. So does the tile's new slot, and the two slots say
//! how the rank changes. That turns the ranking of a cell set and the search for a region into one read.

use search_core::internal::memory::HugeArray;
use search_core::{StopReason, prefetch};

use super::catalogue::{SIDE, TILES_PER_PATTERN};
use super::index::ZeroAwareIndex;
use super::permutation_rank::{RankMaps, factorial, slots_of_rank};
use crate::bits::count_below;
use crate::tiles::model::moves::Move;

/// Enough for the 720 ranks of six tiles.
pub(super) const RANK_BITS: u32 = 10;
pub(super) const RANK_MASK: u32 = (1 << RANK_BITS) - 1;

/// The arrays below are padded to powers of two, so that a mask can take the place of a bounds check.
const PADDED_RANKS: usize = 1 << RANK_BITS;
const PADDED_TILES: usize = TILES_PER_PATTERN.next_power_of_two();
const PADDED_MAPS: usize = (TILES_PER_PATTERN * TILES_PER_PATTERN).next_power_of_two();

const DIRECTIONS: usize = Move::ALL.len();
const MOVES_PER_BLOCK: usize = TILES_PER_PATTERN * DIRECTIONS;

/// A block above [`RANK_BITS`], and a permutation rank within them.
pub(super) type Entry = u32;

/// The position of one move of one block in [`Transitions`].
pub(super) type MoveId = u32;

/// By map and rank: the next rank. Map 0 changes nothing.
type RankMapTable = [[u16; PADDED_RANKS]; PADDED_MAPS];

/// By rank and tile: the tile's slot.
type SlotTable = [[u8; PADDED_TILES]; PADDED_RANKS];

#[derive(Debug)]
pub(super) struct Transitions {
    /// By block, slot and direction: the next block as in an [`Entry`], with the number of a rank map in
    /// place of the rank. The items of impossible moves are never read.
    moves: HugeArray<u32>,
    rank_maps: Box<RankMapTable>,
    slots: Box<SlotTable>,
}

/// Returns the number of the map for a tile that goes from one slot to another.
fn map_number(from_slot: usize, to_slot: usize) -> usize {
    if from_slot == to_slot { 0 } else { from_slot * TILES_PER_PATTERN + to_slot }
}

impl Transitions {
    pub(super) fn new(index: &ZeroAwareIndex) -> Result<Self, StopReason> {
        debug_assert_eq!((index.size.width(), index.k), (SIDE, TILES_PER_PATTERN));
        Ok(Self { moves: block_moves(index)?, rank_maps: rank_maps(), slots: slots() })
    }

    /// Returns the memory of an index's transitions.
    pub(super) fn bytes(index: &ZeroAwareIndex) -> usize {
        index.blocks() * MOVES_PER_BLOCK * size_of::<u32>()
    }

    pub(super) fn reader(&self) -> TransitionReader<'_> {
        TransitionReader { moves: &self.moves, rank_maps: &self.rank_maps, slots: &self.slots }
    }
}

/// [`Transitions`] as plain references, which a search reaches in one step.
#[derive(Clone, Copy)]
pub(super) struct TransitionReader<'a> {
    moves: &'a [u32],
    rank_maps: &'a RankMapTable,
    slots: &'a SlotTable,
}

impl TransitionReader<'_> {
    /// Finds the move of a pattern's tile, as the blank goes in `direction`, and starts to load it.
    #[inline(always)]
    pub(super) fn find_and_prefetch(&self, entry: Entry, tile: u8, direction: Move) -> MoveId {
        let slot = self.slots[(entry & RANK_MASK) as usize][usize::from(tile) % PADDED_TILES];
        let id = move_id((entry >> RANK_BITS) as usize, slot.into(), direction);
        prefetch(&self.moves[id]);
        id as MoveId
    }

    /// Returns the entry after a move, given the rank before it.
    #[inline(always)]
    pub(super) fn apply(&self, id: MoveId, rank: u32) -> Entry {
        let block_and_map = self.moves[id as usize];
        let map = &self.rank_maps[block_and_map as usize % PADDED_MAPS];
        (block_and_map & !RANK_MASK) | u32::from(map[rank as usize % PADDED_RANKS])
    }
}

#[inline(always)]
fn move_id(block: usize, slot: usize, direction: Move) -> usize {
    block * MOVES_PER_BLOCK + slot * DIRECTIONS + direction as usize
}

fn block_moves(index: &ZeroAwareIndex) -> Result<HugeArray<u32>, StopReason> {
    let mut moves = HugeArray::zeroed(index.blocks() * MOVES_PER_BLOCK)?;
    let blocks = index.cell_sets().flat_map(|set| index.regions(set).map(move |free| (set, free)));
    for (block, (set, region)) in blocks.enumerate() {
        for (from, to) in index.moves(set, region) {
            let moved_set = set ^ (1 << from) ^ (1 << to);
            let from_slot = count_below(set.into(), from) as usize;
            let to_slot = count_below(moved_set.into(), to) as usize;
            // The blank ends in the cell that the tile has left.
            let next_block = index.block(moved_set, from);
            moves[move_id(block, from_slot, direction_between(to, from))] =
                ((next_block << RANK_BITS) | map_number(from_slot, to_slot)) as u32;
        }
    }
    Ok(moves)
}

/// Returns the move that takes the blank from one cell to a neighbour.
pub(super) fn direction_between(blank: usize, neighbour: usize) -> Move {
    match (neighbour > blank, neighbour.abs_diff(blank) == SIDE) {
        (false, true) => Move::Up,
        (true, true) => Move::Down,
        (false, false) => Move::Left,
        (true, false) => Move::Right,
    }
}

fn rank_maps() -> Box<RankMapTable> {
    /// A vertical move passes the rest of one row and the start of the next.
    const MAX_PASSED: usize = SIDE - 1;

    let ranks = factorial(TILES_PER_PATTERN);
    let unpadded = RankMaps::new(TILES_PER_PATTERN, MAX_PASSED);
    let mut maps = Box::new([[0; PADDED_RANKS]; PADDED_MAPS]);
    maps[0] = std::array::from_fn(|rank| rank as u16);
    for from in 0..TILES_PER_PATTERN {
        for to in 0..TILES_PER_PATTERN {
            if (1..=MAX_PASSED).contains(&from.abs_diff(to)) {
                let map = unpadded.get(from as u8, to as u8);
                maps[map_number(from, to)][..ranks].copy_from_slice(map);
            }
        }
    }
    maps
}

fn slots() -> Box<SlotTable> {
    let mut slots = Box::new([[0; PADDED_TILES]; PADDED_RANKS]);
    for rank in 0..factorial(TILES_PER_PATTERN) {
        slots_of_rank(rank, &mut slots[rank][..TILES_PER_PATTERN]);
    }
    slots
}
