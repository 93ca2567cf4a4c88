//! The two packed forms of a puzzle's state: the piece on each place, and the place of each piece.

use std::fmt;

/// The pieces on the places of a [`Puzzle<N>`](super::Puzzle), in `N` bytes.
///
/// Pieces that look alike are not distinguished, so two positions are equal if they look the same. A
/// position has a meaning only for the puzzle that made it, whose [`pieces`](super::Puzzle::pieces) reads it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Position<const N: usize>(
    /// The *kind* on each place: the index of its label among the goal's. Spare places hold 0.
    pub(super) [u8; N],
);

/// Shows for each place the number of its kind of piece, in the order in which the goal first has them.
impl<const N: usize> fmt::Debug for Position<N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Position({:?})", self.0)
    }
}

/// The cell of each piece, which is the form that a pattern ranks. [`Rules`](super::rules::Rules) says
/// how both are numbered. Here all pieces differ, and spare ones stay in their own cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Locations<const N: usize>(pub(super) [u8; N]);

impl<const N: usize> Locations<N> {
    /// Returns every piece in its home.
    pub(super) fn solved() -> Self {
        Self(std::array::from_fn(|piece| piece as u8))
    }
}
