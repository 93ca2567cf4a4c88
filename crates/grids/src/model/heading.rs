//! The eight directions of a step, and the eight cells that they lead to.
//!
//! ```text
//!   headings     bits of a neighbourhood
//!    6 3 7              0 1 2
//!    2 . 0              3 4 5        x grows to the right, and y downwards
//!    5 1 4              6 7 8
//! ```

use super::length::{DIAGONAL, STRAIGHT};

/// How far one cell is from another, as `(dx, dy)`.
pub(crate) type Offset = (i32, i32);

/// A set of headings, with bit `i` for heading `i`.
pub(crate) type HeadingSet = u8;

/// The open cells of a 3 by 3 square, with a bit for each as drawn above.
pub(crate) type Neighbourhood = usize;

/// Returns the bit of a [`Neighbourhood`] for the cell at an offset from its middle.
#[inline(always)]
pub(crate) const fn neighbour_index(dx: i32, dy: i32) -> i32 {
    3 * dy + dx + 4
}

/// East, south, west and north are 0 to 3. Heading `4 + i` is the diagonal between `i` and the
/// next of those.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Heading(pub(crate) u8);

impl Heading {
    pub(crate) const COUNT: usize = 8;

    pub(crate) const EAST: Self = Self(0);
    pub(crate) const SOUTH: Self = Self(1);
    pub(crate) const WEST: Self = Self(2);
    pub(crate) const NORTH: Self = Self(3);

    pub(crate) const VERTICALS: HeadingSet = Self::SOUTH.bit() | Self::NORTH.bit();
    pub(crate) const DIAGONALS: HeadingSet = 0b1111_0000;

    /// Returns the heading as an index. The remainder lets the compiler drop each table's bounds
    /// check.
    #[inline(always)]
    pub(crate) const fn index(self) -> usize {
        self.0 as usize % Self::COUNT
    }

    #[inline(always)]
    pub(crate) const fn bit(self) -> HeadingSet {
        1 << self.0
    }

    #[inline(always)]
    pub(crate) const fn is_diagonal(self) -> bool {
        self.0 >= 4
    }

    #[inline(always)]
    pub(crate) const fn is_vertical(self) -> bool {
        self.0 == Self::SOUTH.0 || self.0 == Self::NORTH.0
    }

    /// Returns the two straight headings that add up to a diagonal one.
    #[inline(always)]
    pub(crate) const fn components(self) -> [Self; 2] {
        [Self(self.0 % 4), Self((self.0 + 1) % 4)]
    }

    #[inline(always)]
    pub(crate) const fn offset(self) -> Offset {
        const OFFSETS: &[Offset; Heading::COUNT] =
            &[(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)];
        OFFSETS[self.index()]
    }

    /// Returns the position in a [`Neighbourhood`] of the cell that a step leads to.
    #[inline(always)]
    pub(crate) fn neighbour(self) -> usize {
        const NEIGHBOURS: [u8; Heading::COUNT] = [5, 7, 3, 1, 8, 6, 0, 2];
        NEIGHBOURS[self.index()].into()
    }

    /// Returns the heading with the signs of an offset that is not zero.
    #[inline(always)]
    pub(crate) const fn towards(dx: i32, dy: i32) -> Self {
        Self::of_step(dx.signum(), dy.signum())
    }

    /// Returns the heading of a single step: the inverse of [`offset`](Self::offset).
    #[inline(always)]
    pub(crate) const fn of_step(dx: i32, dy: i32) -> Self {
        /// The drawing of the headings as a table in a register: a hexadecimal digit for each
        /// cell, with the top left one last.
        const BY_NEIGHBOUR: u64 = 0x4_1500_2736;
        debug_assert!(matches!((dx.abs(), dy.abs()), (0, 1) | (1, 0) | (1, 1)));
        Self(((BY_NEIGHBOUR >> (4 * neighbour_index(dx, dy))) & 7) as u8)
    }

    /// Returns the cost of one step.
    #[inline(always)]
    pub(crate) fn cost(self) -> u64 {
        if self.is_diagonal() { DIAGONAL } else { STRAIGHT }
    }

    /// Returns the headings in a set, in order.
    #[inline(always)]
    pub(crate) fn each(mut set: HeadingSet) -> impl Iterator<Item = Self> {
        std::iter::from_fn(move || {
            if set == 0 {
                return None;
            }
            let lowest = Self(set.trailing_zeros() as u8);
            set &= set - 1;
            Some(lowest)
        })
    }
}
