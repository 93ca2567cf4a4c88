//! A store for floods that need only the distances: two thirds the size of one that keeps the parents too.
//!
//! A node is its cell's own number, so converting between them needs no look-up.

use search_core::parts::{NodeId, Store};
use search_core::{Error, Space, StopReason};

use crate::model::allocation::try_filled;
use crate::model::cell::Cell;
use crate::model::grid::Grid;

/// The top bit of a slot. No distance may reach it.
const OPEN: u64 = 1 << 63;
const UNREACHED: u64 = u64::MAX;

pub(crate) struct DistanceStore<'g> {
    grid: &'g Grid,
    /// By [`Grid::index`]: the g of each cell, with [`OPEN`] on top until it is closed.
    slots: Vec<u64>,
}

impl<'g> DistanceStore<'g> {
    pub(crate) const CELL_BYTES: usize = size_of::<u64>();

    pub(crate) fn new(grid: &'g Grid) -> Result<Self, StopReason> {
        Ok(Self { grid, slots: try_filled(UNREACHED, grid.cell_count())? })
    }

    /// Returns the cost at which the last search closed `cell`.
    #[inline(always)]
    pub(crate) fn cost(&self, cell: Cell) -> Option<u64> {
        let slot = self.slots[self.grid.index(cell)];
        if slot & OPEN == 0 { Some(slot) } else { None }
    }
}

impl<S: Space<State = Cell, Cost = u64>> Store<S> for DistanceStore<'_> {
    fn reset(&mut self, _: &S) -> Result<(), Error> {
        self.slots.fill(UNREACHED);
        Ok(())
    }

    #[inline(always)]
    fn relax(
        &mut self,
        _: &S,
        cell: Cell,
        g: u64,
        _: Option<NodeId>,
    ) -> Result<Option<NodeId>, Error> {
        debug_assert!(g < OPEN);
        let slot = &mut self.slots[self.grid.index(cell)];
        // A closed slot is less than any open one, and Dijkstra's algorithm never improves on it.
        if g | OPEN >= *slot {
            return Ok(None);
        }
        *slot = g | OPEN;
        Ok(Some(cell.0))
    }

    #[inline(always)]
    fn close(&mut self, node: NodeId) -> Option<u64> {
        let slot = &mut self.slots[self.grid.index(Cell(node))];
        // A node that was improved is queued twice, and is closed already the second time.
        let was_open = *slot & OPEN != 0;
        *slot &= !OPEN;
        if was_open { Some(*slot) } else { None }
    }

    fn closed(&self, _: &S, &cell: &Cell) -> Option<(NodeId, u64)> {
        Some((cell.0, self.cost(cell)?))
    }

    #[inline(always)]
    fn state(&self, _: &S, node: NodeId) -> Cell {
        Cell(node)
    }

    #[inline(always)]
    fn parent(&self, _: NodeId) -> Option<NodeId> {
        None
    }

    fn bytes(&self, _: &S, _: usize) -> usize {
        size_of_val(&self.slots[..])
    }
}
