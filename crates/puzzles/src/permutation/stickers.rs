//! A puzzle as permutations of stickers: the form in which groups, symmetries and tables see it.
//!
//! A *sticker* is a place together with an orientation, so a move that twists pieces is a plain
//! permutation of stickers. Whatever cannot matter is left out: orientations that the goal ignores in a
//! whole orbit, orbits that always look solved, and moves that repeat another or do nothing.
//!
//! The pieces that remain are renumbered. Sticker `p` is the *first sticker* of piece `p` at home, and the
//! other stickers follow all the first ones. A position's *locations* say where each piece's first
//! sticker lies. They are the beginning of a permutation of stickers, and determine the rest of it.

use std::collections::HashSet;

use super::arrangement::Arrangement;
use super::perm::{self, Perm};
use super::position::Position;
use super::rules::Rules;

#[derive(Debug)]
pub(super) struct Stickers {
    /// The cell in which each piece is at home.
    pub(super) cells: Vec<usize>,
    /// For each cell, its piece, unless that is left out.
    pub(super) piece_of_cell: Vec<Option<usize>>,
    /// The stickers of each piece at home, by orientation.
    pub(super) of_piece: Vec<Vec<u16>>,
    /// For each sticker, its piece and its orientation.
    pub(super) piece_of: Vec<u16>,
    pub(super) twist_of: Vec<u8>,
    /// For each piece, the least piece of its orbit.
    pub(super) orbit_of: Vec<u16>,
    /// For each piece, in how many orientations the moves can bring it to one place.
    pub(super) reachable_twists: Vec<usize>,
    /// The goal. Stickers have one colour if they can stand in for each other.
    pub(super) colours: Vec<u16>,
    /// Where each move takes each sticker.
    pub(super) moves: Vec<Perm>,
    /// For each of those moves, its index among the puzzle's.
    pub(super) actions: Vec<usize>,
}

impl Stickers {
    pub(super) fn new(rules: &Rules) -> Self {
        let (cells, orientations) = cells_that_matter(rules);
        let pieces = cells.len();
        let mut stickers = Self {
            piece_of_cell: vec![None; rules.places()],
            of_piece: Vec::new(),
            piece_of: perm::identity(pieces),
            twist_of: vec![0; pieces],
            orbit_of: Vec::new(),
            reachable_twists: Vec::new(),
            colours: Vec::new(),
            moves: Vec::new(),
            actions: Vec::new(),
            cells,
        };
        for (piece, &cell) in stickers.cells.iter().enumerate() {
            stickers.piece_of_cell[cell] = Some(piece);
            let mut own = vec![piece as u16];
            for twist in 1..orientations[cell] {
                own.push(stickers.piece_of.len() as u16);
                stickers.piece_of.push(piece as u16);
                stickers.twist_of.push(twist);
            }
            stickers.of_piece.push(own);
        }
        stickers.colours = stickers.goal_colours(rules);

        let mut known = HashSet::from([perm::identity(stickers.len())]);
        for (action, step) in rules.moves.iter().enumerate() {
            let images = stickers.images(rules, step);
            if known.insert(images.clone()) {
                stickers.moves.push(images);
                stickers.actions.push(action);
            }
        }
        let mut orbits = perm::orbits(stickers.len(), &stickers.moves);
        let reachable = |own: &Vec<u16>| {
            let orbit_of = |&sticker: &u16| orbits[usize::from(sticker)];
            own.iter().filter(|sticker| orbit_of(sticker) == orbit_of(&own[0])).count()
        };
        stickers.reachable_twists = stickers.of_piece.iter().map(reachable).collect();
        perm::join(&mut orbits, &stickers.piece_of);
        stickers.orbit_of = orbits[..pieces].to_vec();
        stickers
    }

    pub(super) fn len(&self) -> usize {
        self.piece_of.len()
    }

    pub(super) fn pieces(&self) -> usize {
        self.cells.len()
    }

    /// Returns the sticker of the same piece whose orientation is greater by `twist`.
    pub(super) fn twisted(&self, sticker: u16, twist: u8) -> u16 {
        let own = &self.of_piece[usize::from(self.piece_of[usize::from(sticker)])];
        own[(usize::from(self.twist_of[usize::from(sticker)]) + usize::from(twist)) % own.len()]
    }

    /// Returns the orbit of a sticker's piece.
    pub(super) fn orbit_of_sticker(&self, sticker: usize) -> u16 {
        self.orbit_of[usize::from(self.piece_of[sticker])]
    }

    /// Returns the whole permutation that some locations begin.
    pub(super) fn completed(&self, locations: &[u16]) -> Perm {
        let image =
            |(&piece, &twist): (&u16, &u8)| self.twisted(locations[usize::from(piece)], twist);
        self.piece_of.iter().zip(&self.twist_of).map(image).collect()
    }

    /// Returns whether no two stickers can stand in for each other.
    pub(super) fn are_distinct(&self) -> bool {
        self.colours.iter().max().is_none_or(|&last| usize::from(last) + 1 == self.len())
    }

    /// Returns locations that look like a position, or `None` if it plainly has no solution.
    pub(super) fn locate<const N: usize>(
        &self,
        rules: &Rules,
        position: &Position<N>,
    ) -> Option<Vec<u16>> {
        let goal_twists = &rules.goal.arrangement.twists;
        let has_orientations = rules.goal.layout.has_orientations();
        let mut locations = vec![0; self.pieces()];
        let mut is_stuck = false;
        rules.number_pieces(&position.0, |cell, place| {
            let home = usize::from(rules.place_of_cell[cell]);
            let twist = if has_orientations { position.0[rules.places() + place] } else { 0 };
            let target = self.piece_of_cell[usize::from(rules.cell_of_place[place])];
            match self.piece_of_cell[cell].zip(target) {
                Some((piece, target)) => {
                    let own = &self.of_piece[target];
                    let turned = usize::from(twist) + own.len() - usize::from(goal_twists[home]);
                    locations[piece] = own[turned % own.len()];
                }
                None => is_stuck |= twist != goal_twists[place],
            }
        })?;
        if is_stuck { None } else { Some(locations) }
    }

    /// Returns the kinds and orientations on the places, given the locations.
    pub(super) fn arrangement(&self, rules: &Rules, locations: &[u16]) -> Arrangement {
        let goal = &rules.goal.arrangement;
        let mut result = goal.clone();
        for (piece, &sticker) in locations[..self.pieces()].iter().enumerate() {
            let home = self.place_of(rules, piece);
            let place = self.place_of(rules, self.piece_of[usize::from(sticker)].into());
            result.pieces[place] = goal.pieces[home];
            result.twists[place] = goal.twists[home] + self.twist_of[usize::from(sticker)];
        }
        result
    }

    fn place_of(&self, rules: &Rules, piece: usize) -> usize {
        rules.place_of_cell[self.cells[piece]].into()
    }

    /// Each class has a colour for each orientation that matters to it, and they are numbered without gaps.
    fn goal_colours(&self, rules: &Rules) -> Vec<u16> {
        let mut colours = vec![0; self.len()];
        let mut first_colour = 0;
        for class in &rules.classes {
            if self.piece_of_cell[class.pieces.start].is_none() {
                continue;
            }
            let modulus = u16::from(rules.goal.kinds[class.kind].modulus);
            for &piece in self.piece_of_cell[class.pieces.clone()].iter().flatten() {
                let goal_twist = rules.goal.arrangement.twists[self.place_of(rules, piece)];
                for (twist, &sticker) in (0..).zip(&self.of_piece[piece]) {
                    let shown = (twist + modulus - u16::from(goal_twist)) % modulus;
                    colours[usize::from(sticker)] = first_colour + shown;
                }
            }
            first_colour += modulus;
        }
        colours
    }

    fn images(&self, rules: &Rules, step: &Arrangement) -> Perm {
        let mut locations = vec![0; self.pieces()];
        for target in 0..self.pieces() {
            let place = self.place_of(rules, target);
            let source_cell = rules.cell_of_place[usize::from(step.pieces[place])];
            let piece =
                self.piece_of_cell[usize::from(source_cell)].expect("orbits are kept whole");
            locations[piece] = self.twisted(target as u16, step.twists[place]);
        }
        self.completed(&locations)
    }
}

/// Returns the cells of the orbits that can look unsolved, and for each cell the orientations that matter.
///
/// Pieces with the fewest look-alikes come first. The test of solvability matches pieces in this order,
/// and so finds a twisted corner before it tries the many ways to match a large cube's centres.
fn cells_that_matter(rules: &Rules) -> (Vec<usize>, Vec<u8>) {
    let mut orientations = vec![1; rules.places()];
    let mut cells = Vec::new();
    for classes in rules.classes.chunk_by(|a, b| a.orbit == b.orbit) {
        let orbit = classes[0].orbit.clone();
        let is_multiple = |&count: &u8| {
            classes.iter().all(|class| count.is_multiple_of(rules.goal.kinds[class.kind].modulus))
        };
        let count = (1..).find(is_multiple).expect("the set's orientations are such a multiple");
        orientations[orbit.clone()].fill(count);

        let first_place = usize::from(rules.place_of_cell[orbit.start]);
        let is_twisted = rules.moves.iter().any(|step| step.twists[first_place] % count != 0);
        if classes.len() > 1 || is_twisted || (count > 1 && orbit.len() > 1) {
            cells.extend(orbit);
        }
    }
    cells.sort_by_key(|&cell| {
        let class = &rules.classes[rules.class_of_cell[cell]];
        class.pieces.len() * usize::from(orientations[cell] / rules.goal.kinds[class.kind].modulus)
    });
    (cells, orientations)
}
