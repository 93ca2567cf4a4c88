//! Rows of pieces and orientations, as both kinds of file give them for positions and for moves.

use std::ops::Range;

use file_io::excerpt;

use super::error::Cause;
use crate::permutation::arrangement::Arrangement;
use crate::permutation::rules::{Goal, Kind};
use crate::permutation::sets::{Layout, MAX_SET_PIECES};

/// The named sets of a puzzle.
#[derive(Clone, Debug, Default)]
pub(super) struct Sets {
    pub(super) names: Vec<String>,
    pub(super) layout: Layout,
}

impl Sets {
    pub(super) fn add(
        &mut self,
        name: &str,
        pieces: usize,
        orientations: usize,
    ) -> Result<(), Cause> {
        if self.names.iter().any(|known| known == name) {
            return Err(Cause::RepeatedSet { name: excerpt(name) });
        }
        if pieces == 0 {
            return Err(Cause::Unexpected { expected: "at least one piece", found: "0".into() });
        }
        self.layout.add_set(pieces, orientations)?;
        self.names.push(name.to_owned());
        Ok(())
    }

    pub(super) fn find(&self, name: &str) -> Result<usize, Cause> {
        let found = self.names.iter().position(|known| known == name);
        found.ok_or_else(|| Cause::UnknownSet { name: excerpt(name) })
    }

    /// Returns the name of a place's set, and the place's number in it from 1.
    pub(super) fn slot(&self, place: usize) -> (String, usize) {
        let set = self.layout.set_of[place];
        (excerpt(&self.names[set]), place - self.layout.sets[set].start + 1)
    }

    /// Checks that a row has an entry for each place of a set, and pairs them.
    fn row<'a>(
        &self,
        set: usize,
        row: &'a [&'a str],
    ) -> Result<impl Iterator<Item = (usize, &'a str)>, Cause> {
        let places = self.layout.sets[set].clone();
        if row.len() != places.len() {
            let set = excerpt(&self.names[set]);
            return Err(Cause::RowLength { set, found: row.len(), expected: places.len() });
        }
        Ok(places.zip(row.iter().copied()))
    }

    fn number(&self, place: usize, text: &str, allowed: Range<usize>) -> Result<usize, Cause> {
        text.parse().ok().filter(|number| allowed.contains(number)).ok_or_else(|| {
            let (set, slot) = self.slot(place);
            Cause::OutOfRange {
                set,
                slot,
                found: excerpt(text),
                least: allowed.start,
                most: allowed.end - 1,
            }
        })
    }
}

/// What the rows of a block stand for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    /// Pieces may repeat, and orientations may not matter.
    Position,
    Move,
}

/// A position or a move. Each piece is numbered as the first place of its set, plus its label from 0.
#[derive(Clone, Debug)]
pub(super) struct Picture {
    pub(super) arrangement: Arrangement,
    /// For each place, the number modulo which its orientation is given.
    pub(super) moduli: Vec<u8>,
}

impl Picture {
    pub(super) fn identity(layout: &Layout) -> Self {
        Self { arrangement: Arrangement::identity(layout), moduli: layout.orientations.clone() }
    }

    pub(super) fn after(&self, step: &Arrangement, layout: &Layout) -> Self {
        let moduli = step.pieces.iter().map(|&source| self.moduli[usize::from(source)]).collect();
        Self { arrangement: self.arrangement.then(step, layout), moduli }
    }

    /// Sets the pieces of a set, which count from `first`, and gives them orientation 0.
    pub(super) fn read_pieces(
        &mut self,
        sets: &Sets,
        set: usize,
        row: &[&str],
        first: usize,
        role: Role,
    ) -> Result<(), Cause> {
        let start = sets.layout.sets[set].start;
        let labels = if role == Role::Move { row.len() } else { MAX_SET_PIECES };
        for (place, text) in sets.row(set, row)? {
            let piece = (start + sets.number(place, text, first..first + labels)? - first) as u16;
            if role == Role::Move && self.arrangement.pieces[start..place].contains(&piece) {
                let (set, slot) = sets.slot(place);
                return Err(Cause::NotAPermutation { set, slot });
            }
            self.arrangement.pieces[place] = piece;
            self.arrangement.twists[place] = 0;
            self.moduli[place] = sets.layout.orientations[place];
        }
        Ok(())
    }

    /// Sets the orientations of a set. In a position, `?` is one that does not matter.
    pub(super) fn read_twists(
        &mut self,
        sets: &Sets,
        set: usize,
        row: &[&str],
        role: Role,
    ) -> Result<(), Cause> {
        for (place, text) in sets.row(set, row)? {
            if role == Role::Position && text == "?" {
                self.moduli[place] = 1;
            } else {
                let allowed = 0..sets.layout.orientations[place].into();
                self.arrangement.twists[place] = sets.number(place, text, allowed)? as u8;
            }
        }
        Ok(())
    }

    /// Sets the moduli of a set, where 0 stands for the whole orientation.
    #[cfg(feature = "kpuzzle")]
    pub(super) fn read_moduli(
        &mut self,
        sets: &Sets,
        set: usize,
        row: &[&str],
    ) -> Result<(), Cause> {
        for (place, text) in sets.row(set, row)? {
            let orientations = sets.layout.orientations[place];
            let modulus = match sets.number(place, text, 0..usize::from(orientations) + 1)? {
                0 => orientations,
                modulus => modulus as u8,
            };
            if !orientations.is_multiple_of(modulus) {
                let (set, slot) = sets.slot(place);
                return Err(Cause::Modulus { set, slot, modulus, orientations });
            }
            self.moduli[place] = modulus;
        }
        Ok(())
    }

    /// Returns whether two pictures have the same pieces on these places, in any order.
    pub(super) fn has_pieces_of(&self, other: &Self, places: Range<usize>) -> bool {
        let sorted = |picture: &Self| {
            let mut pieces = picture.arrangement.pieces[places.clone()].to_vec();
            pieces.sort_unstable();
            pieces
        };
        sorted(self) == sorted(other)
    }

    /// Returns the first place of the set of `place` that has `piece`.
    pub(super) fn find(&self, layout: &Layout, place: usize, piece: u16) -> Option<usize> {
        layout.sets[layout.set_of[place]]
            .clone()
            .find(|&other| self.arrangement.pieces[other] == piece)
    }

    /// Labels are the pieces' numbers in their sets, from 0.
    pub(super) fn as_goal(&self, sets: &Sets) -> Result<Goal, Cause> {
        let layout = &sets.layout;
        let mut kinds = Vec::new();
        for (place, &piece) in self.arrangement.pieces.iter().enumerate() {
            let modulus = self.moduli[place];
            if self.find(layout, place, piece).is_some_and(|first| self.moduli[first] != modulus) {
                let (set, slot) = sets.slot(place);
                return Err(Cause::MixedModuli { set, slot });
            }
            let label = usize::from(piece) - layout.sets[layout.set_of[place]].start;
            kinds.push(Kind { label: label.to_string(), modulus });
        }
        Ok(Goal::new(layout.clone(), &kinds, &self.arrangement.twists))
    }
}
