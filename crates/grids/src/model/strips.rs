//! The order of the cells in a prepared table: in strips of a few rows, each column by column.
//!
//! With whole rows, every step up or down would land on another page of memory, and the processor's
//! TLB holds only a few thousand pages. In strips, the cells of a page are near each other.

use super::cell::{Cell, Point};
use super::grid::Grid;

const STRIP_ROWS: usize = 8;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Strips {
    width: usize,
}

impl Strips {
    pub(crate) fn of(grid: &Grid) -> Self {
        Self { width: grid.width() as usize }
    }

    /// Returns the entries of a table for `grid`. The last strip is as high as the others.
    pub(crate) fn table_len(grid: &Grid) -> usize {
        grid.width() as usize * (grid.height() as usize).next_multiple_of(STRIP_ROWS)
    }

    /// Calls `visit` for each cell of `grid`, in the order of a table. Filling a table in that
    /// order is far faster than row by row.
    #[inline(always)]
    pub(crate) fn for_each_cell(grid: &Grid, mut visit: impl FnMut(Cell)) {
        for top in (0..grid.height()).step_by(STRIP_ROWS) {
            let bottom = grid.height().min(top + STRIP_ROWS as u32);
            for x in 0..grid.width() {
                for y in top..bottom {
                    visit(Cell::at(Point { x, y }));
                }
            }
        }
    }

    /// Returns the indices of the cells left, right, above and below one, as far as they are in its strip.
    #[inline(always)]
    pub(crate) fn beside(index: usize) -> [usize; 4] {
        [index.wrapping_sub(STRIP_ROWS), index + STRIP_ROWS, index.wrapping_sub(1), index + 1]
    }

    #[inline(always)]
    pub(crate) fn index(self, cell: Cell) -> usize {
        let point = cell.point();
        let y = point.y as usize;
        (y / STRIP_ROWS * self.width + point.x as usize) * STRIP_ROWS + y % STRIP_ROWS
    }
}
