//! A piece and its orientation for each place: the plain form of positions and of moves.

use super::sets::Layout;

/// A position; or a move, as what it makes of the identity.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Arrangement {
    /// In a move, the place from which each place takes its piece.
    pub(super) pieces: Vec<u16>,
    pub(super) twists: Vec<u8>,
}

impl Arrangement {
    pub(super) fn identity(layout: &Layout) -> Self {
        Self { pieces: (0..layout.places() as u16).collect(), twists: vec![0; layout.places()] }
    }

    /// Returns this arrangement after a move.
    pub(super) fn then(&self, step: &Self, layout: &Layout) -> Self {
        let mut result = self.clone();
        for (place, &source) in step.pieces.iter().enumerate() {
            let source = usize::from(source);
            result.pieces[place] = self.pieces[source];
            result.twists[place] =
                (self.twists[source] + step.twists[place]) % layout.orientations[place];
        }
        result
    }

    /// Returns the move that undoes this move.
    pub(super) fn inverse(&self, layout: &Layout) -> Self {
        let mut inverse = self.clone();
        for (place, &source) in self.pieces.iter().enumerate() {
            let source = usize::from(source);
            let orientations = layout.orientations[place];
            inverse.pieces[source] = place as u16;
            inverse.twists[source] = (orientations - self.twists[place]) % orientations;
        }
        inverse
    }

    /// Returns after how many repeats this move does nothing, unless that overflows.
    pub(super) fn order(&self, layout: &Layout) -> Option<i64> {
        let mut order = 1i64;
        for start in 0..self.pieces.len() {
            let orientations = layout.orientations[start];
            let mut place = start;
            let mut twist = 0;
            let mut length = 0;
            while length == 0 || place != start || twist != 0 {
                twist = (twist + self.twists[place]) % orientations;
                place = self.pieces[place].into();
                length += 1;
            }
            let factor = (1..=length).find(|factor| (order % length * factor) % length == 0)?;
            order = order.checked_mul(factor)?;
        }
        Some(order)
    }

    /// Returns this move `times` in a row, by repeated squaring.
    pub(super) fn power(&self, mut times: u64, layout: &Layout) -> Self {
        let mut result = Self::identity(layout);
        let mut square = self.clone();
        while times > 0 {
            if times % 2 == 1 {
                result = result.then(&square, layout);
            }
            times /= 2;
            if times > 0 {
                square = square.then(&square, layout);
            }
        }
        result
    }
}
