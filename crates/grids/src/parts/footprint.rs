//! A rough measure of the area that a search has visited.

use search_core::StopReason;

use crate::model::allocation::try_filled;
use crate::model::cell::Cell;
use crate::model::grid::Grid;

const SQUARE_SIDE: usize = 64;

/// The squares of 64 by 64 cells in which a node has been expanded.
#[derive(Debug, Default)]
pub(crate) struct Footprint {
    /// For each square, row by row, the number of the last search that visited it, so that a new
    /// search clears nothing.
    visitors: Vec<u64>,
    columns: usize,
    search: u64,
    squares: u64,
}

impl Footprint {
    /// Resets the footprint for a new search of `grid`.
    pub(crate) fn restart(&mut self, grid: &Grid) -> Result<(), StopReason> {
        // Cells count from 1, because of the border.
        self.columns = grid.width() as usize / SQUARE_SIDE + 1;
        let squares = self.columns * (grid.height() as usize / SQUARE_SIDE + 1);
        if self.visitors.len() < squares {
            self.visitors = try_filled(0, squares)?;
        }
        self.search += 1;
        self.squares = 0;
        Ok(())
    }

    #[inline(always)]
    pub(crate) fn visit(&mut self, cell: Cell) {
        let square = cell.y() / SQUARE_SIDE * self.columns + cell.x() / SQUARE_SIDE;
        self.squares += u64::from(self.visitors[square] != self.search);
        self.visitors[square] = self.search;
    }

    /// Returns the area of the squares visited.
    pub(crate) fn cells(&self) -> u64 {
        self.squares * (SQUARE_SIDE * SQUARE_SIDE) as u64
    }
}
