//! Which steps are allowed.

use super::heading::{Heading, Neighbourhood, Offset, neighbour_index};
use super::length::{DIAGONAL, STRAIGHT};

/// The steps that may be taken. A straight step costs 1 and a diagonal one √2.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[doc(alias("Connectivity", "Neighborhood"))]
pub enum Moves {
    /// Along rows and columns.
    #[doc(alias("von_neumann", "manhattan"))]
    Four,
    /// Also diagonally, where both cells beside the step are open.
    #[default]
    #[doc(alias("moore", "octile"))]
    Eight,
    /// Also diagonally, where at least one cell beside the step is open.
    EightCuttingCorners,
    /// Also diagonally, even between two walls, as in scikit-image and tcod.
    EightCuttingBetween,
}

/// Returns whether the cell at an offset from the middle is open.
pub(super) const fn is_open(around: Neighbourhood, dx: i32, dy: i32) -> bool {
    (around >> neighbour_index(dx, dy)) & 1 == 1
}

impl Moves {
    /// Returns whether a step may be taken from the middle of `around`.
    pub(super) const fn allows(self, around: Neighbourhood, heading: Heading) -> bool {
        let (dx, dy) = heading.offset();
        if !is_open(around, dx, dy) {
            return false;
        }
        if !heading.is_diagonal() {
            return true;
        }
        match self {
            Self::Four => false,
            Self::Eight => is_open(around, dx, 0) && is_open(around, 0, dy),
            Self::EightCuttingCorners => is_open(around, dx, 0) || is_open(around, 0, dy),
            Self::EightCuttingBetween => true,
        }
    }

    /// Returns whether a diagonal step may pass a wall.
    #[inline(always)]
    pub(crate) const fn cuts_corners(self) -> bool {
        matches!(self, Self::EightCuttingCorners | Self::EightCuttingBetween)
    }

    /// Returns how many cells lie on some shortest path over an offset without walls. They fill a
    /// parallelogram.
    pub(crate) fn tied_cells(self, (dx, dy): Offset) -> u64 {
        let longer = u64::from(dx.unsigned_abs().max(dy.unsigned_abs()));
        let shorter = u64::from(dx.unsigned_abs().min(dy.unsigned_abs()));
        if self == Self::Four { shorter * longer } else { shorter * (longer - shorter) }
    }

    /// Returns the cost of an offset where there are no walls: its Manhattan or octile distance.
    #[inline(always)]
    pub(crate) fn distance(self, (dx, dy): Offset) -> u64 {
        let across = u64::from(dx.unsigned_abs());
        let down = u64::from(dy.unsigned_abs());
        // Each step along the shorter side is one of its own, or turns a straight step diagonal.
        let sideways = if self == Self::Four { STRAIGHT } else { DIAGONAL - STRAIGHT };
        across.max(down) * STRAIGHT + across.min(down) * sideways
    }
}
