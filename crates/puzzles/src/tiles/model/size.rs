//! A board's size, and the geometry of its cells, which are numbered row by row from 0.

use std::fmt;

use super::error::Error;
use super::moves::Move;

pub(crate) const MIN_SIDE: usize = 2;
pub(crate) const MAX_SIDE: usize = 100;

/// Pattern databases work on packed boards, and 128 bits hold 25 cells.
const MAX_CELLS_WITH_TABLES: usize = 25;

/// The width and height of a board, each from 2 to 100. It is written `WxH`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Size {
    width: u8,
    height: u8,
}

impl Size {
    /// Checks a size.
    ///
    /// # Errors
    ///
    /// [`Error::BadSize`] unless both sides are from 2 to 100.
    pub fn new(width: usize, height: usize) -> Result<Self, Error> {
        let sides = MIN_SIDE..=MAX_SIDE;
        if !sides.contains(&width) || !sides.contains(&height) {
            return Err(Error::BadSize { width, height });
        }
        Ok(Self { width: width as u8, height: height as u8 })
    }

    /// Returns the number of columns.
    #[inline]
    pub fn width(self) -> usize {
        self.width.into()
    }

    /// Returns the number of rows.
    #[inline]
    pub fn height(self) -> usize {
        self.height.into()
    }

    /// Returns the number of cells, the blank's included.
    #[inline]
    pub fn cells(self) -> usize {
        self.width() * self.height()
    }

    /// Returns whether there are pattern tables for boards of this size: up to 25 cells.
    pub fn has_tables(self) -> bool {
        self.cells() <= MAX_CELLS_WITH_TABLES
    }

    pub(crate) fn transposed(self) -> Self {
        Self { width: self.height, height: self.width }
    }

    /// Returns a cell's column and row.
    #[inline]
    pub(crate) fn xy(self, cell: usize) -> (usize, usize) {
        (cell % self.width(), cell / self.width())
    }

    /// Returns the cell in this column and row.
    #[inline]
    pub(crate) fn cell_at(self, x: usize, y: usize) -> usize {
        y * self.width() + x
    }

    #[inline]
    pub(crate) fn manhattan_distance(self, a: usize, b: usize) -> usize {
        let (a_x, a_y) = self.xy(a);
        let (b_x, b_y) = self.xy(b);
        a_x.abs_diff(b_x) + a_y.abs_diff(b_y)
    }

    /// Returns the cell beside `cell`, or `None` at the edge.
    #[inline]
    pub(crate) fn neighbour(self, cell: usize, direction: Move) -> Option<usize> {
        let (x, y) = self.xy(cell);
        match direction {
            Move::Up if y > 0 => Some(cell - self.width()),
            Move::Down if y + 1 < self.height() => Some(cell + self.width()),
            Move::Left if x > 0 => Some(cell - 1),
            Move::Right if x + 1 < self.width() => Some(cell + 1),
            _ => None,
        }
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{}x{}", self.width, self.height))
    }
}
