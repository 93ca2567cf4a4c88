//! A checked puzzle, with its pieces sorted into classes.
//!
//! | Term | Meaning |
//! | --- | --- |
//! | Kind | The pieces of one set that look alike. |
//! | Orbit | The places that a piece on one of them can reach. It never leaves them. |
//! | Class | The pieces of one kind in one orbit: those that can stand in for each other. |
//! | Cell | A place, renumbered so that each orbit is a range, and each class's homes within it too. |
//!
//! Piece `p` is at home in cell `p`, so a class is the same range of pieces and of cells.

use std::ops::Range;

use super::arrangement::Arrangement;
use super::error::Error;
use super::perm;
use super::sets::Layout;

/// Move pruning tries every pair of moves.
pub(super) const MAX_MOVES: usize = 1024;

#[derive(Clone, Debug)]
pub(super) struct Kind {
    pub(super) label: String,
    /// Orientations that differ by a multiple of this look alike. It divides the set's orientations.
    pub(super) modulus: u8,
}

/// The kinds of pieces, and where they belong.
#[derive(Clone, Debug)]
pub(super) struct Goal {
    pub(super) layout: Layout,
    /// Set by set, in the order in which the goal first has them.
    pub(super) kinds: Vec<Kind>,
    /// The kinds of each set.
    pub(super) kinds_of_set: Vec<Range<usize>>,
    /// The kind and the orientation on each place.
    pub(super) arrangement: Arrangement,
}

impl Goal {
    /// Takes the kind and the orientation on each place. Pieces of a set with one label have one modulus.
    pub(super) fn new(layout: Layout, pieces: &[Kind], twists: &[u8]) -> Self {
        let mut kinds: Vec<Kind> = Vec::new();
        let mut kinds_of_set = Vec::new();
        let mut arrangement = Arrangement::identity(&layout);
        for places in &layout.sets {
            let first = kinds.len();
            for place in places.clone() {
                let piece = &pieces[place];
                let known = (first..kinds.len()).find(|&kind| kinds[kind].label == piece.label);
                arrangement.pieces[place] = known.unwrap_or(kinds.len()) as u16;
                arrangement.twists[place] = twists[place] % piece.modulus;
                if known.is_none() {
                    kinds.push(piece.clone());
                }
            }
            kinds_of_set.push(first..kinds.len());
        }
        Self { layout, kinds, kinds_of_set, arrangement }
    }

    /// Returns the goal in which all pieces differ, and every orientation matters.
    pub(super) fn numbered(layout: &Layout) -> Self {
        let kind = |(place, &modulus): (usize, &u8)| Kind { label: place.to_string(), modulus };
        let pieces: Vec<_> = layout.orientations.iter().enumerate().map(kind).collect();
        Self::new(layout.clone(), &pieces, &vec![0; pieces.len()])
    }

    /// Returns the kinds that a place can hold.
    #[inline(always)]
    pub(super) fn kinds_on(&self, place: usize) -> Range<usize> {
        self.kinds_of_set[self.layout.set_of[place]].clone()
    }

    /// Finds the first place whose piece is one more than the goal has of its kind. Returns that place,
    /// and a kind of the same set that is therefore missing.
    pub(super) fn find_surplus(&self, kinds: &[u16]) -> Option<(usize, usize)> {
        let mut left = vec![0i32; self.kinds.len()];
        for &kind in &self.arrangement.pieces {
            left[usize::from(kind)] += 1;
        }
        let mut surplus = None;
        for (place, &kind) in kinds.iter().enumerate() {
            left[usize::from(kind)] -= 1;
            if left[usize::from(kind)] < 0 {
                surplus = surplus.or(Some(place));
            }
        }
        let place = surplus?;
        Some((place, self.kinds_on(place).find(|&kind| left[kind] > 0)?))
    }
}

#[derive(Clone, Debug)]
pub(super) struct Class {
    pub(super) kind: usize,
    pub(super) pieces: Range<usize>,
    /// The cells of its orbit.
    pub(super) orbit: Range<usize>,
}

#[derive(Debug)]
pub(super) struct Rules {
    pub(super) goal: Goal,
    pub(super) move_names: Vec<String>,
    pub(super) moves: Vec<Arrangement>,
    pub(super) inverse_moves: Vec<Arrangement>,
    pub(super) classes: Vec<Class>,
    pub(super) place_of_cell: Vec<u16>,
    pub(super) cell_of_place: Vec<u16>,
    /// The class that is at home in each cell.
    pub(super) class_of_cell: Vec<usize>,
    /// For each place and each kind of its set, the class of such a piece, if its orbit has that kind.
    class_on_place: Vec<Vec<Option<u16>>>,
}

impl Rules {
    pub(super) fn new(
        goal: Goal,
        named_moves: impl IntoIterator<Item = Result<(String, Arrangement), Error>>,
    ) -> Result<Self, Error> {
        let mut move_names = Vec::new();
        let mut moves = Vec::new();
        for named in named_moves {
            if moves.len() == MAX_MOVES {
                return Err(Error::TooManyMoves { limit: MAX_MOVES });
            }
            let (name, arrangement) = named?;
            if move_names.contains(&name) {
                return Err(Error::RepeatedName { name });
            }
            move_names.push(name);
            moves.push(arrangement);
        }
        Ok(Self::with_moves(goal, move_names, moves))
    }

    pub(super) fn with_moves(goal: Goal, move_names: Vec<String>, moves: Vec<Arrangement>) -> Self {
        let places = goal.layout.places();
        let orbits = perm::orbits(places, moves.iter().map(|step| &step.pieces));
        let orbit_of = |&place: &u16| orbits[usize::from(place)];
        let kind_on = |&place: &u16| usize::from(goal.arrangement.pieces[usize::from(place)]);
        let mut place_of_cell = perm::identity(places);
        place_of_cell.sort_by_key(|place| (orbit_of(place), kind_on(place)));

        let mut classes = Vec::new();
        let mut class_of_cell = Vec::new();
        let mut class_on_place: Vec<_> =
            (0..places).map(|place| vec![None; goal.kinds_on(place).len()]).collect();
        for orbit_places in place_of_cell.chunk_by(|a, b| orbit_of(a) == orbit_of(b)) {
            let orbit = class_of_cell.len()..class_of_cell.len() + orbit_places.len();
            for homes in orbit_places.chunk_by(|a, b| kind_on(a) == kind_on(b)) {
                let kind = kind_on(&homes[0]);
                let pieces = class_of_cell.len()..class_of_cell.len() + homes.len();
                class_of_cell.resize(pieces.end, classes.len());
                for place in orbit_places.iter().map(|&place| usize::from(place)) {
                    let kind_in_set = kind - goal.kinds_on(place).start;
                    class_on_place[place][kind_in_set] = Some(classes.len() as u16);
                }
                classes.push(Class { kind, pieces, orbit: orbit.clone() });
            }
        }
        Self {
            inverse_moves: moves.iter().map(|step| step.inverse(&goal.layout)).collect(),
            cell_of_place: perm::inverse(&place_of_cell),
            goal,
            move_names,
            moves,
            classes,
            place_of_cell,
            class_of_cell,
            class_on_place,
        }
    }

    pub(super) fn places(&self) -> usize {
        self.place_of_cell.len()
    }

    /// Gives each piece of a position a number within its class, and calls `visit` with that piece and
    /// its place. Returns `None` if an orbit holds other pieces than in the goal, which no move can change.
    #[inline]
    pub(super) fn number_pieces<const N: usize>(
        &self,
        kinds: &[u8; N],
        mut visit: impl FnMut(usize, usize),
    ) -> Option<()> {
        let mut found = [0u8; N];
        for (place, classes) in self.class_on_place.iter().enumerate() {
            let class = usize::from((*classes.get(usize::from(*kinds.get(place)?))?)?);
            let found = found.get_mut(class)?;
            visit(self.classes[class].pieces.clone().nth((*found).into())?, place);
            *found += 1;
        }
        Some(())
    }
}
