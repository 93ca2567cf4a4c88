//! A puzzle's state, packed into bytes.

use std::fmt;

/// The size of a position if none is named. It holds any puzzle within the limits.
pub(super) const ANY_SIZE: usize = 2048;

/// The pieces on the places of a [`Puzzle<N>`](super::Puzzle), in `N` bytes.
///
/// Pieces that look alike are not distinguished, so two positions are equal if they look the same. A
/// position has a meaning only for the puzzle that made it, whose [`pieces`](super::Puzzle::pieces) reads it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Position<const N: usize = ANY_SIZE>(
    /// The kind on each place, counted from the first kind of its set. If any set has orientations, the
    /// orientation on each place follows. Spare bytes hold 0.
    pub(super) [u8; N],
);

/// Shows for each place the number of its kind of piece, in the order in which the goal first has them,
/// and then any orientations. Zeros at the end are left out.
impl<const N: usize> fmt::Debug for Position<N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let end = self.0.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
        write!(f, "Position({:?})", &self.0[..end])
    }
}
