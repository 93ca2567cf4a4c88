//! A checked puzzle in the numbering that makes its patterns small and quick to rank.
//!
//! | Term | Meaning |
//! | --- | --- |
//! | Kind | The pieces that look alike. |
//! | Orbit | The places that a piece on one of them can reach. It never leaves them. |
//! | Class | The pieces of one kind in one orbit: those that can stand in for each other. |
//! | Cell | A place, renumbered so that each orbit is a range, and each class's homes within it too. |
//!
//! Piece `p` is at home in cell `p`, so a class is the same range of pieces and of cells.

use std::ops::Range;

use search_core::{Anchored, Space, Successors};

use super::group::{Group, MAX_PLACES, inverse, padded};
use super::position::{Locations, Position};
use crate::bits::contains;

/// A list with an entry for any place or cell, so that an index taken modulo its length needs no check.
pub(super) type ByPlace<T> = [T; MAX_PLACES];

#[derive(Clone, Debug)]
pub(super) struct Class {
    pub(super) kind: u8,
    pub(super) pieces: Range<usize>,
    /// The cells of its orbit.
    pub(super) orbit: Range<usize>,
}

#[derive(Debug)]
pub(super) struct Rules {
    /// The label of each kind.
    pub(super) labels: Vec<String>,
    /// The kind on each place of the goal.
    pub(super) goal: Vec<u8>,
    pub(super) move_names: Vec<String>,
    /// For each move, the place from which each place takes its piece; and the place to which it gives it.
    pub(super) sources: Vec<ByPlace<u8>>,
    pub(super) destinations: Vec<ByPlace<u8>>,
    /// For each move, the cell to which the piece in each cell goes.
    pub(super) images: Vec<ByPlace<u8>>,
    pub(super) classes: Vec<Class>,
    pub(super) group: Group,
    cell_of_place: ByPlace<u8>,
    /// The class that is at home in each cell. Spare cells share a number that no class has.
    class_of_cell: ByPlace<u8>,
    /// For each place and kind, the class of such a piece, if the goal has that kind in the place's orbit.
    class_on_place: Vec<ByPlace<Option<u8>>>,
}

impl Rules {
    /// `goal` and each of `moves` have an entry for each place. The moves are permutations.
    pub(super) fn new(
        labels: Vec<String>,
        goal: Vec<u8>,
        move_names: Vec<String>,
        moves: &[Vec<u8>],
    ) -> Self {
        let places = goal.len();
        let group = Group::generated_by(places, moves);
        let orbit_number = |place| group.orbits(0).iter().position(|&orbit| contains(orbit, place));
        let orbit_of: Vec<_> = (0..places).map(orbit_number).collect();
        let mut place_of_cell: Vec<_> = (0..places).collect();
        place_of_cell.sort_by_key(|&place| (orbit_of[place], goal[place]));
        let cell_of_place =
            inverse(&padded(&Vec::from_iter(place_of_cell.iter().map(|&place| place as u8))));

        let mut classes = Vec::new();
        let mut class_of_cell = [u8::MAX; MAX_PLACES];
        let mut class_on_place = vec![[None; MAX_PLACES]; places];
        let mut next_cell = 0;
        for orbit_places in place_of_cell.chunk_by(|&a, &b| orbit_of[a] == orbit_of[b]) {
            let orbit = next_cell..next_cell + orbit_places.len();
            for homes in orbit_places.chunk_by(|&a, &b| goal[a] == goal[b]) {
                let number = classes.len() as u8;
                let kind = goal[homes[0]];
                let pieces = next_cell..next_cell + homes.len();
                next_cell = pieces.end;
                class_of_cell[pieces.clone()].fill(number);
                for &place in orbit_places {
                    class_on_place[place][usize::from(kind)] = Some(number);
                }
                classes.push(Class { kind, pieces, orbit: orbit.clone() });
            }
        }

        let sources: Vec<_> = moves.iter().map(|sources| padded(sources)).collect();
        let destinations: Vec<_> = sources.iter().map(inverse).collect();
        let in_cells = |destinations: &ByPlace<u8>| {
            let image = |&place: &usize| cell_of_place[usize::from(destinations[place])];
            padded(&Vec::from_iter(place_of_cell.iter().map(image)))
        };
        Self {
            labels,
            goal,
            move_names,
            images: destinations.iter().map(in_cells).collect(),
            sources,
            destinations,
            classes,
            group,
            cell_of_place,
            class_of_cell,
            class_on_place,
        }
    }

    pub(super) fn places(&self) -> usize {
        self.goal.len()
    }

    /// Returns the class of the piece that the goal has on a place.
    pub(super) fn class_at_home(&self, place: usize) -> usize {
        self.class_of_cell[usize::from(self.cell_of_place[place])].into()
    }

    /// Gives each piece of a position a number within its class. Returns `None` if an orbit holds other
    /// pieces than in the goal, which no move can change.
    #[inline]
    pub(super) fn locate<const N: usize>(&self, position: &Position<N>) -> Option<Locations<N>> {
        let mut locations = Locations::solved();
        let mut found = [0u8; N];
        for (place, classes) in self.class_on_place.iter().enumerate() {
            let class = usize::from(classes[usize::from(position.0[place]) % MAX_PLACES]?);
            let piece = self.classes[class].pieces.clone().nth(found[class].into())?;
            found[class] += 1;
            locations.0[piece] = self.cell_of_place[place];
        }
        Some(locations)
    }

    /// Returns whether each piece is in a home of its class.
    #[inline(always)]
    pub(super) fn is_solved<const N: usize>(&self, locations: &Locations<N>) -> bool {
        let class_of = |cell: usize| self.class_of_cell[cell % MAX_PLACES];
        locations
            .0
            .iter()
            .enumerate()
            .all(|(piece, &cell)| class_of(cell.into()) == class_of(piece))
    }

    /// Returns the locations after a permutation of the places, given by its sources, of the goal.
    pub(super) fn locations_after(&self, sources: &[u8]) -> ByPlace<u8> {
        let mut cells = [0; MAX_PLACES];
        for (place, &source) in sources.iter().enumerate() {
            cells[usize::from(self.cell_of_place[usize::from(source)])] = self.cell_of_place[place];
        }
        cells
    }
}

/// The puzzle as a space over [`Locations`], which the solver searches. An action is a move's index.
#[derive(Clone, Copy)]
pub(super) struct Tracking<'a, const N: usize>(pub(super) &'a Rules);

impl<const N: usize> Space for Tracking<'_, N> {
    type State = Locations<N>;
    type Action = usize;
    type Cost = u32;

    #[inline(always)]
    fn successors(&self, &Locations(cells): &Locations<N>, next: &mut impl Successors<Self>) {
        for (action, images) in self.0.images.iter().enumerate() {
            let mut moved = cells;
            for cell in &mut moved {
                *cell = images[usize::from(*cell) % MAX_PLACES];
            }
            next.push(action, Locations(moved), 1);
        }
    }
}

/// Every move is always legal, so one anchor serves.
impl<const N: usize> Anchored for Tracking<'_, N> {
    fn anchors(&self) -> usize {
        1
    }

    fn anchor(&self, _: &Locations<N>) -> usize {
        0
    }

    fn representative(&self, _: usize) -> Locations<N> {
        Locations::solved()
    }

    #[inline(always)]
    fn letters(&self) -> usize {
        self.0.images.len()
    }

    #[inline(always)]
    fn letter(&self, &action: &usize) -> usize {
        action
    }
}
