//! Moves, which are named for the direction of the blank.

use std::fmt;

/// The way that the blank travels. The tile it trades places with goes the other way.
// The order matters: bit 0 of the discriminant distinguishes opposites and bit 1 the axes, and a
// stored automaton lists its moves in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
#[doc(alias("direction", "operator"))]
pub enum Move {
    Up,
    Down,
    Left,
    Right,
}

impl Move {
    /// The four moves.
    pub const ALL: [Self; 4] = [Self::Up, Self::Down, Self::Left, Self::Right];

    /// Returns the move that undoes this one.
    #[inline]
    #[must_use]
    #[doc(alias = "inverse")]
    pub fn opposite(self) -> Self {
        Self::ALL[self as usize ^ 1]
    }

    /// Returns `U`, `D`, `L` or `R`.
    pub(super) fn letter(self) -> char {
        ['U', 'D', 'L', 'R'][self as usize]
    }

    #[inline(always)]
    pub(crate) fn is_vertical(self) -> bool {
        matches!(self, Self::Up | Self::Down)
    }

    /// Returns the move as seen in a mirror on the main diagonal: up for left, and down for right.
    #[inline(always)]
    pub(crate) fn transposed(self) -> Self {
        Self::ALL[self as usize ^ 2]
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.letter().fmt(f)
    }
}

/// A list of moves, written as letters such as `ULDR`. Case, spaces and commas do not matter.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Moves(Vec<Move>);

impl std::ops::Deref for Moves {
    type Target = [Move];

    fn deref(&self) -> &[Move] {
        &self.0
    }
}

impl FromIterator<Move> for Moves {
    fn from_iter<I: IntoIterator<Item = Move>>(moves: I) -> Self {
        Self(moves.into_iter().collect())
    }
}

impl fmt::Display for Moves {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.iter().map(|direction| direction.letter()).collect::<String>())
    }
}
