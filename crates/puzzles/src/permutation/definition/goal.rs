//! Putting a position that has been read in the terms of the goal.

use super::error::Cause;
use super::picture::Picture;
use super::{Definition, Given};
use crate::permutation::Position;
use crate::permutation::arrangement::Arrangement;
use crate::permutation::puzzle::pack;

impl Definition {
    pub(super) fn position_of(&self, given: Given) -> Result<Position, Cause> {
        let layout = &self.sets.layout;
        let is_whole_cube = |picture: &Picture| {
            self.cube.is_some()
                && picture.moduli == self.solved.moduli
                && layout
                    .sets
                    .iter()
                    .all(|places| picture.has_pieces_of(&self.solved, places.clone()))
        };
        match given {
            Given::Moves(step) => self.scrambled(&step),
            Given::Picture(picture) if is_whole_cube(&picture) => {
                self.scrambled(&picture.arrangement)
            }
            Given::Picture(picture) => Ok(pack(&self.goal, &self.in_terms_of_goal(&picture)?)),
        }
    }

    /// Returns the solved puzzle after `step`.
    ///
    /// A built-in cube is solved however it is held. If the pieces that the chosen moves leave alone fit the
    /// goal after exactly one rotation, its colours are renamed by that rotation. So a mask applies to the cube
    /// as it lies. But a goal with all its colours would become another, so the cube must be held as that is.
    fn scrambled(&self, step: &Arrangement) -> Result<Position, Cause> {
        let layout = &self.sets.layout;
        let start = self.start();
        let as_it_lies = pack(&self.goal, &start.then(step, layout));
        let Some(cube) = &self.cube else { return Ok(as_it_lies) };

        let moves: Vec<_> =
            self.chosen.iter().map(|&power| self.notation.arrangement(power, layout)).collect();
        let is_still = |&place: &usize| {
            moves
                .iter()
                .all(|step| usize::from(step.pieces[place]) == place && step.twists[place] == 0)
        };
        let still: Vec<_> = (0..layout.places()).filter(is_still).collect();
        let goal = &self.goal.arrangement;
        let fits = |position: &Arrangement| {
            still.iter().all(|&place| {
                let modulus = self.goal.kinds[usize::from(goal.pieces[place])].modulus;
                position.pieces[place] == goal.pieces[place]
                    && position.twists[place] % modulus == goal.twists[place]
            })
        };
        if fits(&start.then(step, layout)) {
            return Ok(as_it_lies);
        }
        let is_mask = !layout
            .sets
            .iter()
            .all(|places| self.solved.has_pieces_of(&self.goal_picture, places.clone()));
        let renamed =
            cube.rotations.iter().map(|rotation| start.then(rotation, layout).then(step, layout));
        match &Vec::from_iter(renamed.filter(fits))[..] {
            [] => Ok(as_it_lies),
            [renamed] if !self.has_own_goal || is_mask => Ok(pack(&self.goal, renamed)),
            _ => Err(Cause::HeldOtherwise),
        }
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
