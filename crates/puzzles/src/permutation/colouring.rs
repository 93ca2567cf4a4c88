//! Colourings: the goal with some of its differences painted over.
//!
//! The moves carry a colouring around as they do the stickers, and whatever solves the puzzle also
//! restores the colouring. What they make of it is known by a key, the sum of a random word for each
//! coloured sticker and where it lies (Zobrist, "A New Hashing Method with Application for Game
//! Playing", 1970).

use std::collections::HashMap;

use super::perm::{self, Perm};
use super::stickers::Stickers;

/// The colour of a sticker that is not followed at all.
pub(super) const BLANK: u16 = 0;

/// The colour of each sticker at home. Colours other than [`BLANK`] count from 1 in the order in which
/// they first occur, so two colourings are equal if they make the same distinctions.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Colouring(pub(super) Vec<u16>);

impl Colouring {
    /// Gives stickers one colour if they have one name, and leaves those without a name blank.
    pub(super) fn new(names: impl IntoIterator<Item = Option<u16>>) -> Self {
        let mut colour_of = Vec::new();
        let mut colours = 0;
        let mut colour = |name: usize| {
            colour_of.resize(colour_of.len().max(name + 1), BLANK);
            if colour_of[name] == BLANK {
                colours += 1;
                colour_of[name] = colours;
            }
            colour_of[name]
        };
        Self(names.into_iter().map(|name| name.map_or(BLANK, |name| colour(name.into()))).collect())
    }

    /// Returns the finest colouring that solving restores. In a rigid puzzle, every sticker gets home.
    pub(super) fn goal(stickers: &Stickers, is_rigid: bool) -> Self {
        let names =
            if is_rigid { perm::identity(stickers.len()) } else { stickers.colours.clone() };
        Self::new(names.into_iter().map(Some))
    }

    /// Returns the stickers that are not blank.
    pub(super) fn coloured(&self) -> impl Iterator<Item = usize> {
        (0..self.0.len()).filter(|&sticker| self.0[sticker] != BLANK)
    }

    /// Returns the colouring that a position shows where its image under `symmetry` shows this one.
    pub(super) fn seen_through(&self, symmetry: &Perm) -> Self {
        let colours = symmetry.iter().map(|&sticker| self.0[usize::from(sticker)]);
        Self::new(colours.map(|colour| Some(colour).filter(|&colour| colour != BLANK)))
    }

    /// Returns the colouring that makes the distinctions of both.
    pub(super) fn and(&self, other: &Self) -> Self {
        let mut names = HashMap::new();
        Self::new(self.0.iter().zip(&other.0).map(|(&ours, &theirs)| {
            let next = names.len() as u16;
            (ours != BLANK || theirs != BLANK).then(|| *names.entry((ours, theirs)).or_insert(next))
        }))
    }

    /// Returns whether a permutation of the stickers leaves every colour where it is.
    pub(super) fn is_fixed_by(&self, step: &Perm) -> bool {
        step.iter().zip(&self.0).all(|(&image, &colour)| self.0[usize::from(image)] == colour)
    }
}

/// Works out from a position's locations the key of what its image under a symmetry makes of a colouring.
#[derive(Debug)]
pub(super) struct Keys {
    /// The pieces that have a coloured sticker.
    pieces: Vec<u16>,
    /// For each of them, a row of what it adds to the key at each location.
    words: Vec<u64>,
    /// The length of a row, which is a power of two.
    stride: usize,
}

impl Keys {
    pub(super) fn new(stickers: &Stickers, colouring: &Colouring, symmetry: &Perm) -> Self {
        let mut keys = Self {
            pieces: Vec::new(),
            words: Vec::new(),
            stride: stickers.len().next_power_of_two(),
        };
        for (piece, own) in stickers.of_piece.iter().enumerate() {
            let colour = |sticker: u16| colouring.0[usize::from(symmetry[usize::from(sticker)])];
            if own.iter().all(|&sticker| colour(sticker) == BLANK) {
                continue;
            }
            let term = |location: usize| {
                if stickers.orbit_of_sticker(location) != stickers.orbit_of[piece] {
                    return 0;
                }
                let coloured =
                    own.iter().zip(0..).filter(|&(&sticker, _)| colour(sticker) != BLANK);
                let words = coloured.map(|(&sticker, twist)| {
                    let lies_on = stickers.twisted(location as u16, twist);
                    perm::hash(colour(sticker), symmetry[usize::from(lies_on)])
                });
                words.fold(0, u64::wrapping_add)
            };
            keys.pieces.push(piece as u16);
            keys.words.extend((0..stickers.len()).map(term));
            keys.words.resize(keys.pieces.len() * keys.stride, 0);
        }
        keys
    }

    #[inline(always)]
    pub(super) fn key(&self, locations: &[u16]) -> u64 {
        let [key] = self.keys([locations]);
        key
    }

    /// Works out several keys at once, which shares the work of the loop among them.
    #[inline(always)]
    pub(super) fn keys<const K: usize>(&self, positions: [&[u16]; K]) -> [u64; K] {
        let mut keys = [0u64; K];
        for (&piece, row) in self.pieces.iter().zip(self.words.chunks_exact(self.stride)) {
            for (key, locations) in keys.iter_mut().zip(positions) {
                // The mask changes nothing, but spares a bounds check.
                *key = key.wrapping_add(
                    row[usize::from(locations[usize::from(piece)]) & (row.len() - 1)],
                );
            }
        }
        keys
    }

    /// Forecasts [`bytes`](Self::bytes), in any frame.
    pub(super) fn expected_bytes(stickers: &Stickers, colouring: &Colouring) -> usize {
        let pieces =
            colouring.coloured().take_while(|&sticker| sticker < stickers.pieces()).count();
        pieces * stickers.len().next_power_of_two() * size_of::<u64>()
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(self.words.as_slice())
    }
}
