//! Coordinates: a [`Point`] as callers give it, and a [`Cell`] as the searches pack it.

use std::fmt;

use super::heading::{Heading, Offset};

/// A cell of a grid. It is written `x,y`, and `0,0` is the top left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[doc(alias("Cell", "Coordinate", "Position"))]
pub struct Point {
    /// The column.
    pub x: u32,
    /// The row.
    pub y: u32,
}

impl Point {
    /// Returns the cell in column `x` and row `y`.
    pub const fn new(x: u32, y: u32) -> Self {
        Self { x, y }
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.x, self.y)
    }
}

/// A point on the grid with its border of walls, as `y << 16 | x`. A step is one addition, and
/// never needs a test for the edge. Cells sort row by row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Cell(pub(crate) u32);

impl Cell {
    /// The bits that hold x.
    pub(crate) const X_BITS: u32 = 16;

    #[inline(always)]
    pub(crate) fn at(point: Point) -> Self {
        Self(((point.y + 1) << Self::X_BITS) | (point.x + 1))
    }

    #[inline(always)]
    pub(crate) fn point(self) -> Point {
        Point::new(self.x() as u32 - 1, self.y() as u32 - 1)
    }

    /// Returns the column, where the border is 0.
    #[inline(always)]
    pub(crate) fn x(self) -> usize {
        usize::from(self.0 as u16)
    }

    /// Returns the row, where the border is 0.
    #[inline(always)]
    pub(crate) fn y(self) -> usize {
        (self.0 >> Self::X_BITS) as usize
    }

    /// Swaps x and y.
    #[inline(always)]
    pub(crate) fn transposed(self) -> Self {
        Self(self.0.rotate_left(Self::X_BITS))
    }

    #[inline(always)]
    pub(crate) fn moved(self, heading: Heading, steps: u32) -> Self {
        const ROW: i32 = 1 << Cell::X_BITS;
        const STEP: [i32; Heading::COUNT] =
            [1, ROW, -1, -ROW, ROW + 1, ROW - 1, -ROW - 1, -ROW + 1];
        Self(self.0.wrapping_add_signed(STEP[heading.index()] * steps as i32))
    }

    #[inline(always)]
    pub(crate) fn offset_to(self, other: Self) -> Offset {
        (other.x() as i32 - self.x() as i32, other.y() as i32 - self.y() as i32)
    }
}
