//! A store with a slot for each cell, in tiles of 8 by 8 that are handed out as a search reaches
//! them. Memory grows with the area searched rather than with the map, and the next search reuses
//! it while it is still cached.
//!
//! A node is the number of its slot: 64 for each tile handed out before its own, 8 for each row
//! within the tile, and 1 for each column.

use search_core::parts::{NodeId, Store};
use search_core::{Cost, Error, Space, StopReason};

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

/// The first tile is never handed out, and its slots stay unvisited. So zero can mean none, and
/// a cell with no tile reads as unvisited without a test.
const NO_TILE: NodeId = 0;
const NO_PARENT: NodeId = 0;

/// The slots grow by a multiple of this many.
const GROWTH_SLOTS: usize = 4096;

/// Packed, or a quarter of it would be padding.
#[derive(Clone, Copy, Debug)]
#[repr(C, packed(4))]
struct Slot {
    /// The [key](Cost::key) of g, so that one store serves whole lengths and floats.
    g_key: u64,
    /// The parent, with [`CLOSED`] on top.
    parent_and_flag: u32,
}

const CLOSED: u32 = 1 << 31;
const UNVISITED: Slot = Slot { g_key: u64::MAX, parent_and_flag: NO_PARENT };

#[derive(Clone, Debug, Default)]
pub(crate) struct TiledStore {
    /// For each square of the grid, row by row, the first slot of its tile or [`NO_TILE`].
    directory: Vec<NodeId>,
    directory_columns: usize,
    slots: Vec<Slot>,
    /// The top left cell of each tile that this search uses.
    origins: Vec<Cell>,
    last_closed: NodeId,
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
        if fits {
            return Ok(());
        }
        *self = Self {
            directory: try_filled(NO_TILE, columns * rows)?,
            directory_columns: columns,
            slots: vec![UNVISITED; TILE_SLOTS],
            origins: vec![Cell(0)],
            last_closed: NO_TILE,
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
        if first == self.slots.capacity() {
            let more = next_capacity(first) - first;
            self.slots.try_reserve_exact(more).map_err(|_| StopReason::Memory)?;
        }
        self.slots.extend([UNVISITED; TILE_SLOTS]);
        try_push(&mut self.origins, Cell(cell.0 & !((ROW_BITS << ROW_SHIFT) | COLUMN_BITS)))?;
        self.directory[directory_index] = first as NodeId;
        Ok(first as NodeId)
    }

    #[inline(always)]
    fn closed_node(&self, cell: Cell) -> Option<(NodeId, u64)> {
        let node = self.directory[self.directory_index(cell)] + slot_within_tile(cell);
        let slot = self.slots[node as usize];
        if slot.parent_and_flag & CLOSED != 0 { Some((node, slot.g_key)) } else { None }
    }

    /// Returns the key of the cost at which the last search closed `cell`.
    #[inline(always)]
    pub(crate) fn key_of(&self, cell: Cell) -> Option<u64> {
        self.closed_node(cell).map(|(_, key)| key)
    }

    #[inline(always)]
    fn cell_of(&self, node: NodeId) -> Cell {
        let origin = self.origins[node as usize / TILE_SLOTS];
        Cell(origin.0 | ((node & ROW_BITS) << ROW_SHIFT) | (node & COLUMN_BITS))
    }

    pub(crate) fn closed_cells(&self) -> impl Iterator<Item = Cell> {
        let closed =
            self.slots.iter().zip(0..).filter(|(slot, _)| slot.parent_and_flag & CLOSED != 0);
        closed.map(|(_, node)| self.cell_of(node))
    }

    pub(crate) fn forget_last_closed(&mut self) {
        self.slots[self.last_closed as usize] = UNVISITED;
    }
}

impl<S: Space<State = Cell>> Store<S> for TiledStore {
    fn reset(&mut self, _: &S) -> Result<(), Error> {
        debug_assert!(!self.directory.is_empty(), "the store is fitted before it is used");
        // Only the tiles in use are taken back, so this costs no more than the last search did.
        for &origin in &self.origins[1..] {
            let index = self.directory_index(origin);
            self.directory[index] = NO_TILE;
        }
        self.origins.truncate(1);
        self.slots.truncate(TILE_SLOTS);
        Ok(())
    }

    #[inline(always)]
    fn relax(
        &mut self,
        _: &S,
        cell: Cell,
        g: S::Cost,
        parent: Option<NodeId>,
    ) -> Result<Option<NodeId>, Error> {
        let index = self.directory_index(cell);
        let first_slot = match self.directory[index] {
            NO_TILE => self.add_tile(index, cell)?,
            first_slot => first_slot,
        };
        let node = first_slot + slot_within_tile(cell);
        let slot = &mut self.slots[node as usize];
        // The estimates are consistent, so only rounding could improve on a closed cell, and to open it again
        // would repeat all that lies behind it.
        let is_final = !S::Cost::WHOLE & (slot.parent_and_flag & CLOSED != 0);
        if is_final | (g.key() >= slot.g_key) {
            return Ok(None);
        }
        *slot = Slot { g_key: g.key(), parent_and_flag: parent.unwrap_or(NO_PARENT) };
        Ok(Some(node))
    }

    #[inline(always)]
    fn close(&mut self, node: NodeId) -> Option<S::Cost> {
        let slot = &mut self.slots[node as usize];
        // A node that was improved is queued twice, and is closed already the second time.
        let was_open = slot.parent_and_flag & CLOSED == 0;
        slot.parent_and_flag |= CLOSED;
        self.last_closed = node;
        if was_open { Some(S::Cost::from_key(slot.g_key)) } else { None }
    }

    fn closed(&self, _: &S, cell: &Cell) -> Option<(NodeId, S::Cost)> {
        self.closed_node(*cell).map(|(node, key)| (node, S::Cost::from_key(key)))
    }

    #[inline(always)]
    fn state(&self, _: &S, node: NodeId) -> Cell {
        self.cell_of(node)
    }

    #[inline(always)]
    fn parent(&self, node: NodeId) -> Option<NodeId> {
        match self.slots[node as usize].parent_and_flag & !CLOSED {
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
