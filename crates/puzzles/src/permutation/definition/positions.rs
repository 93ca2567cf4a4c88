//! From a scramble, stickers or a file's picture to a position in the terms of the goal.

use std::io::BufRead;

use file_io::AtLine;

use super::error::{Cause, ReadError};
use super::picture::Picture;
use super::text::Text;
use super::{Definition, Given, kpuzzle, tws};
use crate::permutation::Position;
use crate::permutation::arrangement::Arrangement;
use crate::permutation::puzzle::pack;

/// A word with so many letters in a row is taken for stickers, if it is no move.
const MIN_STICKERS_IN_A_WORD: usize = 3;

/// The positions of a file, each with the line on which it begins; see [`Definition::positions`].
#[derive(Debug)]
pub struct Positions<'a, R> {
    pub(super) definition: &'a Definition,
    /// `None` once nothing more can be read.
    pub(super) text: Option<Text<R>>,
}

impl<R: BufRead> Positions<'_, R> {
    pub(super) fn next_given(&mut self) -> Option<Result<(u64, Given), ReadError>> {
        let mut text = self.text.take()?;
        match text.advance() {
            Ok(true) => {}
            Ok(false) => return None,
            Err(error) => return Some(Err(error)),
        }
        let line = text.number();
        let given = if text.is_json() {
            let picture =
                text.rest().and_then(|json| Ok(kpuzzle::read_pattern(&json, self.definition)?));
            return Some(picture.map(|picture| (line, Given::Picture(picture))));
        } else if let Some(given) = tws::read_position(&mut text, self.definition) {
            // The rest of a bad block is skipped, so that none of its rows is taken for a scramble.
            while text.line != "End" {
                if !matches!(text.advance(), Ok(true)) {
                    return Some(given.map(|given| (line, given)));
                }
            }
            given
        } else {
            self.definition.read_line(&text.line).map_err(|cause| cause.at(line))
        };
        self.text = Some(text);
        Some(given.map(|given| (line, given)))
    }
}

impl<R: BufRead> Iterator for Positions<'_, R> {
    type Item = Result<(u64, Position), ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        Some(self.next_given()?.and_then(|(line, given)| {
            Ok((line, self.definition.position_of(given).map_err(|cause| cause.at(line))?))
        }))
    }
}

impl Definition {
    /// Reads a scramble or, for a built-in cube, its stickers.
    pub(super) fn read_line(&self, line: &str) -> Result<Given, Cause> {
        let moves = self.notation.sequence(line, &self.sets.layout);
        let Some(cube) = &self.cube else { return moves.map(Given::Moves) };

        let words = || line.split(|c: char| c.is_whitespace() || c == ',' || c == '/');
        let letters: Vec<_> =
            words().flat_map(str::chars).map(|letter| letter.to_ascii_uppercase()).collect();
        let has_long_word = words().any(|word| word.len() >= MIN_STICKERS_IN_A_WORD);
        match (moves, cube.read_stickers(&letters)) {
            (Ok(_), Ok(_)) => Err(Cause::MovesOrStickers),
            (Ok(step), _) | (_, Ok(step)) => Ok(Given::Moves(step)),
            (_, Err(cause))
                if has_long_word && !line.contains(['\'', '2', '(', '[']) && letters.len() > 12 =>
            {
                Err(cause)
            }
            (Err(cause), _) => Err(cause),
        }
    }

    pub(super) fn position_of(&self, given: Given) -> Result<Position, Cause> {
        let arrangement = match given {
            Given::Moves(step) => self.scrambled(&self.held_upright(step)),
            Given::Picture(picture) => self.in_terms_of_goal(&picture)?,
        };
        Ok(pack(&self.goal, &arrangement))
    }

    /// A built-in cube is solved however it is held. So its colours are renamed by the rotation, if there
    /// is one, that puts at home all the pieces that the chosen moves leave alone.
    fn held_upright(&self, step: Arrangement) -> Arrangement {
        let Some(cube) = &self.cube else { return step };
        let layout = &self.sets.layout;
        let is_home = |step: &Arrangement, place: usize| {
            usize::from(step.pieces[place]) == place && step.twists[place] == 0
        };
        let moves: Vec<_> =
            self.chosen.iter().map(|&power| self.notation.arrangement(power, layout)).collect();
        let still: Vec<_> = (0..layout.places())
            .filter(|&place| moves.iter().all(|step| is_home(step, place)))
            .collect();
        let mut renamed = cube.rotations.iter().map(|rotation| rotation.then(&step, layout));
        renamed.find(|renamed| still.iter().all(|&place| is_home(renamed, place))).unwrap_or(step)
    }

    /// Returns the solved puzzle, in the goal's kinds.
    ///
    /// Where the goal has other pieces in a set than the solved puzzle, it is a *mask*: it says what each
    /// piece of the solved puzzle counts as. Otherwise it is a position to be reached.
    fn start(&self) -> Arrangement {
        let layout = &self.sets.layout;
        let mut start = self.goal.arrangement.clone();
        for places in layout
            .sets
            .iter()
            .filter(|&places| self.solved.has_pieces_of(&self.goal_picture, places.clone()))
        {
            for place in places.clone() {
                start.pieces[place] =
                    self.kind_of(place, self.solved.arrangement.pieces[place]).unwrap_or(0);
                start.twists[place] = self.solved.arrangement.twists[place];
            }
        }
        start
    }

    fn scrambled(&self, step: &Arrangement) -> Arrangement {
        self.start().then(step, &self.sets.layout)
    }

    /// Returns the goal's kind of a piece that lies on `place`.
    fn kind_of(&self, place: usize, piece: u16) -> Option<u16> {
        let home = self.goal_picture.find(&self.sets.layout, place, piece)?;
        Some(self.goal.arrangement.pieces[home])
    }

    /// In each set, a picture has the pieces of the goal, or those of the solved puzzle, which the goal masks.
    fn in_terms_of_goal(&self, picture: &Picture) -> Result<Arrangement, Cause> {
        let layout = &self.sets.layout;
        let start = self.start();
        let mut result = picture.arrangement.clone();
        for places in &layout.sets {
            let is_masked = !picture.has_pieces_of(&self.goal_picture, places.clone())
                && picture.has_pieces_of(&self.solved, places.clone());
            for place in places.clone() {
                let piece = picture.arrangement.pieces[place];
                let count = |picture: &Picture, end: usize| {
                    picture.arrangement.pieces[places.start..end]
                        .iter()
                        .filter(|&&other| other == piece)
                        .count()
                };
                let (set, slot) = self.sets.slot(place);
                let meaning = if is_masked {
                    self.masked(&start, place, piece)
                } else if count(picture, place + 1) <= count(&self.goal_picture, places.end) {
                    self.kind_of(place, piece).map(|kind| (kind, 0))
                } else {
                    return Err(Cause::SurplusPiece { set, slot });
                };
                let is_enough = |&(kind, _): &(u16, u8)| {
                    picture.moduli[place].is_multiple_of(self.goal.kinds[usize::from(kind)].modulus)
                };
                let (kind, twist) = meaning.filter(is_enough).ok_or(Cause::Vague { set, slot })?;
                result.pieces[place] = kind;
                result.twists[place] += twist;
            }
        }
        Ok(result)
    }

    /// Returns the kind that a piece of the solved puzzle counts as, and what is added to its orientation;
    /// or `None` if the goal distinguishes it from an identical piece.
    fn masked(&self, start: &Arrangement, place: usize, piece: u16) -> Option<(u16, u8)> {
        let layout = &self.sets.layout;
        let solved = &self.solved.arrangement;
        let homes =
            layout.sets[layout.set_of[place]].clone().filter(|&home| solved.pieces[home] == piece);
        let mut meanings = homes.map(|home| {
            let kind = start.pieces[home];
            let twist = start.twists[home] + layout.orientations[home] - solved.twists[home];
            (kind, twist % self.goal.kinds[usize::from(kind)].modulus)
        });
        let first = meanings.next()?;
        meanings.all(|other| other == first).then_some(first)
    }
}
