//! Sets of pieces that can take each other's places, and the limits on their sizes.

use std::fmt::Display;
use std::ops::Range;

use super::error::Error;

/// A position names a piece of a set in one byte.
pub(super) const MAX_SET_PIECES: usize = 255;
/// The sum of two orientations fits a byte.
pub(super) const MAX_ORIENTATIONS: usize = 127;
/// The largest state of a search holds so many pieces.
pub(super) const MAX_PLACES: usize = 1023;
/// Finding the group and the symmetries takes time that grows with a power of this.
pub(super) const MAX_STICKERS: usize = 4096;

/// Pieces of one shape, such as a cube's corners, as they lie in the goal.
///
/// The places of a puzzle count from 0 through all its sets in turn.
///
/// # Examples
///
/// ```
/// use puzzles::permutation::{Move, PieceSet, Puzzle, Solver};
/// use search_core::Limits;
///
/// // Three coins, of which one is the same on both sides, and two beads.
/// let coins = PieceSet::new(["one", "two", "blank"], 2).ignoring_orientation(["blank"]);
/// let beads = PieceSet::new(["red", "blue"], 1);
/// let roll = Move::cycles("roll", [[0, 1, 2]]).twisting([(0, 1)]);
/// let swap = Move::cycles("swap", [[0, 1], [3, 4]]);
/// let puzzle: Puzzle = Puzzle::from_sets([coins, beads], [roll, swap])?;
///
/// let pieces = [("one", 1), ("two", 0), ("blank", 1), ("red", 0), ("blue", 0)];
/// let position = puzzle.twisted_position(pieces)?;
/// let solution = Solver::new(&puzzle).solve(&position, &Limits::new())?.found().unwrap();
/// assert_eq!(puzzle.play(&position, solution.path())?, puzzle.goal());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[doc(alias = "orbit")]
pub struct PieceSet {
    pub(super) goal: Vec<String>,
    pub(super) orientations: usize,
    pub(super) ignored: Vec<String>,
}

impl PieceSet {
    /// Takes the piece on each place of the goal, where all have orientation 0, and in how many ways a
    /// piece can lie on a place. Pieces that print alike look alike.
    pub fn new(goal: impl IntoIterator<Item = impl Display>, orientations: usize) -> Self {
        Self { goal: labels(goal), orientations, ignored: Vec::new() }
    }

    /// Lets the pieces with these labels end in any orientation.
    #[must_use]
    pub fn ignoring_orientation(mut self, pieces: impl IntoIterator<Item = impl Display>) -> Self {
        self.ignored.extend(labels(pieces));
        self
    }
}

/// One label too many is enough to refuse a list, which may have no end.
fn labels(pieces: impl IntoIterator<Item = impl Display>) -> Vec<String> {
    pieces.into_iter().take(MAX_SET_PIECES + 1).map(|piece| piece.to_string()).collect()
}

/// The sizes of a puzzle's sets.
#[derive(Clone, Debug, Default)]
pub(super) struct Layout {
    /// The places of each set.
    pub(super) sets: Vec<Range<usize>>,
    /// For each place, its set and that set's number of orientations.
    pub(super) set_of: Vec<usize>,
    pub(super) orientations: Vec<u8>,
}

impl Layout {
    pub(super) fn add_set(&mut self, pieces: usize, orientations: usize) -> Result<(), Error> {
        if pieces > MAX_SET_PIECES {
            return Err(Error::SetTooLarge { limit: MAX_SET_PIECES });
        }
        if !(1..=MAX_ORIENTATIONS).contains(&orientations) {
            return Err(Error::Orientations { found: orientations, limit: MAX_ORIENTATIONS });
        }
        let places = self.places()..self.places() + pieces;
        let stickers: usize = self.orientations.iter().map(|&count| usize::from(count)).sum();
        if places.end > MAX_PLACES || stickers + pieces * orientations > MAX_STICKERS {
            return Err(Error::PuzzleTooLarge { places: MAX_PLACES, stickers: MAX_STICKERS });
        }
        self.set_of.resize(places.end, self.sets.len());
        self.orientations.resize(places.end, orientations as u8);
        self.sets.push(places);
        Ok(())
    }

    pub(super) fn places(&self) -> usize {
        self.set_of.len()
    }

    pub(super) fn has_orientations(&self) -> bool {
        self.orientations.iter().any(|&orientations| orientations > 1)
    }
}
