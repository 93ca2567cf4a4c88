//! A store with a slot for each cell, in tiles of 8 by 8 that are handed out as a search reaches
//! them. Memory grows with the area searched rather than with the map, and the next search reuses
//! it while it is still cached.
//!
//! A node is the number of its slot: 64 for each tile handed out before its own, 8 for each row
//! within the tile, and 1 for each column.

use search_core::parts::{NodeId, Store};
use search_core::{Error, Space, StopReason, prefetch};

use crate::model::allocation::{try_filled, try_push};
use crate::model::cell::Cell;
use crate::model::grid::Grid;

const TILE_SIDE: usize = 8;
const TILE_SLOTS: usize = TILE_SIDE * TILE_SIDE;

/// The bits of a node that give its column within its tile, and its row.
const COLUMN_BITS: u32 = 0b000_111;
const ROW_BITS: u32 = 0b111_000;

/// From [`ROW_BITS`] to the same three bits of a [`Cell`]. The column bits need no shift.
const ROW_SHIFT: u32 = Cell::X_BITS - ROW_BITS.trailing_zeros();

/// The first tile is never handed out, and its slots are never stamped. So zero can mean none, and
/// a cell with no tile reads as unvisited without a test.
const NO_TILE: NodeId = 0;
const NO_PARENT: NodeId = 0;

const SLOTS_PER_CACHE_LINE: usize = 64 / size_of::<Slot>();

/// The slots grow by a multiple of this many.
const GROWTH_SLOTS: usize = 4096;

/// Past this, the stamps of one more search could overflow.
const LAST_STAMP: u32 = u32::MAX - 4;

#[derive(Clone, Copy, Debug, Default)]
struct Slot {
    g: u64,
    parent: NodeId,
    /// The store's `open_stamp` if open, one more if closed, and less if from an earlier search.
    /// So a new search need not clear any slot.
    stamp: u32,
}

#[derive(Debug, Default)]
pub(crate) struct TiledStore {
    /// For each square of the grid, row by row, the first slot of its tile or [`NO_TILE`].
    directory: Vec<NodeId>,
    directory_columns: usize,
    slots: Vec<Slot>,
    /// The top left cell of each tile that this search uses.
    origins: Vec<Cell>,
    open_stamp: u32,
}

#[inline(always)]
fn slot_within_tile(cell: Cell) -> NodeId {
    ((cell.0 >> ROW_SHIFT) & ROW_BITS) | (cell.0 & COLUMN_BITS)
}

/// Returns the capacity that follows `slots`. Doubling would waste too much memory in a large
/// search.
fn next_capacity(slots: usize) -> usize {
    (slots + slots / 4).next_multiple_of(GROWTH_SLOTS)
}

impl TiledStore {
    /// Sizes the store for a search of `grid`. That is free if the previous grid had the same size.
    pub(crate) fn fit(&mut self, grid: &Grid) -> Result<(), StopReason> {
        // Cells count from 1, because of the border.
        let columns = grid.width() as usize / TILE_SIDE + 1;
        let rows = grid.height() as usize / TILE_SIDE + 1;
        let fits = self.directory_columns == columns && self.directory.len() == columns * rows;
        if fits && self.open_stamp < LAST_STAMP {
            return Ok(());
        }
        *self = Self {
            directory: try_filled(NO_TILE, columns * rows)?,
            directory_columns: columns,
            slots: vec![Slot::default(); TILE_SLOTS],
            origins: vec![Cell(0)],
            open_stamp: 0,
        };
        Ok(())
    }

    #[inline(always)]
    fn directory_index(&self, cell: Cell) -> usize {
        cell.y() / TILE_SIDE * self.directory_columns + cell.x() / TILE_SIDE
    }

    /// Hands out a tile for the square of `cell`, and returns its first slot.
    #[inline(never)]
    fn add_tile(&mut self, directory_index: usize, cell: Cell) -> Result<NodeId, StopReason> {
        let first = TILE_SLOTS * self.origins.len();
        let end = first + TILE_SLOTS;
        if first == self.slots.capacity() {
            let more = next_capacity(first) - first;
            self.slots.try_reserve_exact(more).map_err(|_| StopReason::Memory)?;
        }
        if self.slots.len() < end {
            self.slots.resize(end, Slot::default());
        }
        // The search is about to spread over this tile.
        for slot in self.slots[first..end].iter().step_by(SLOTS_PER_CACHE_LINE) {
            prefetch(slot);
        }
        try_push(&mut self.origins, Cell(cell.0 & !((ROW_BITS << ROW_SHIFT) | COLUMN_BITS)))?;
        self.directory[directory_index] = first as NodeId;
        Ok(first as NodeId)
    }

    #[inline(always)]
    fn closed_node(&self, cell: Cell) -> Option<(NodeId, u64)> {
        let node = self.directory[self.directory_index(cell)] + slot_within_tile(cell);
        let slot = self.slots[node as usize];
        if slot.stamp > self.open_stamp { Some((node, slot.g)) } else { None }
    }

    /// Returns the cost at which the last search closed `cell`.
    #[inline(always)]
    pub(crate) fn cost(&self, cell: Cell) -> Option<u64> {
        self.closed_node(cell).map(|(_, g)| g)
    }
}

impl<S: Space<State = Cell, Cost = u64>> Store<S> for TiledStore {
    fn reset(&mut self, _: &S) -> Result<(), Error> {
        debug_assert!(!self.directory.is_empty(), "the store is fitted before it is used");
        // Only the tiles in use are taken back, so this costs no more than the last search did.
        for &origin in &self.origins[1..] {
            let index = self.directory_index(origin);
            self.directory[index] = NO_TILE;
        }
        self.origins.truncate(1);
        self.open_stamp += 2;
        Ok(())
    }

    #[inline(always)]
    fn relax(
        &mut self,
        _: &S,
        cell: Cell,
        g: u64,
        parent: Option<NodeId>,
    ) -> Result<Option<NodeId>, Error> {
        let index = self.directory_index(cell);
        let first_slot = match self.directory[index] {
            NO_TILE => self.add_tile(index, cell)?,
            first_slot => first_slot,
        };
        let node = first_slot + slot_within_tile(cell);
        let slot = &mut self.slots[node as usize];
        // Whether a cell is new is as good as random, so this leaves one branch where two would be.
        let is_new = slot.stamp < self.open_stamp;
        let known_g = std::hint::select_unpredictable(is_new, u64::MAX, slot.g);
        if g >= known_g {
            return Ok(None);
        }
        *slot = Slot { g, parent: parent.unwrap_or(NO_PARENT), stamp: self.open_stamp };
        Ok(Some(node))
    }

    #[inline(always)]
    fn close(&mut self, node: NodeId) -> Option<u64> {
        let slot = &mut self.slots[node as usize];
        // A node that was improved is queued twice, and is closed already the second time.
        let was_open = slot.stamp == self.open_stamp;
        slot.stamp = self.open_stamp + 1;
        if was_open { Some(slot.g) } else { None }
    }

    fn closed(&self, _: &S, cell: &Cell) -> Option<(NodeId, u64)> {
        self.closed_node(*cell)
    }

    #[inline(always)]
    fn state(&self, _: &S, node: NodeId) -> Cell {
        let origin = self.origins[node as usize / TILE_SLOTS];
        Cell(origin.0 | ((node & ROW_BITS) << ROW_SHIFT) | (node & COLUMN_BITS))
    }

    #[inline(always)]
    fn parent(&self, node: NodeId) -> Option<NodeId> {
        match self.slots[node as usize].parent {
            NO_PARENT => None,
            parent => Some(parent),
        }
    }

    fn bytes(&self, _: &S, extra: usize) -> usize {
        // Each further node may need a tile, as long as any square is without one.
        let tiles_in_use = self.origins.len() - 1;
        let more_tiles = extra.min(self.directory.len() - tiles_in_use);
        let needed = TILE_SLOTS * (self.origins.len() + more_tiles);
        let mut capacity = self.slots.capacity();
        while capacity < needed {
            capacity = next_capacity(capacity);
        }
        capacity * size_of::<Slot>()
            + size_of_val(&self.directory[..])
            + self.origins.capacity() * size_of::<Cell>()
    }
}
