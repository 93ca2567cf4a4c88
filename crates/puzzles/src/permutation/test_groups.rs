//! Generators of known groups, and closure by brute force, for tests.

use std::collections::HashSet;

use super::group::Group;

pub(super) fn group_of(places: usize, generators: &[Vec<u16>]) -> Group {
    Group::generated_by(places, places, generators, &search_core::Limits::new().start())
        .unwrap()
        .unwrap()
}

pub(super) fn solved(places: usize) -> Vec<u16> {
    (0..places as u16).collect()
}

pub(super) fn apply(position: &[u16], sources: &[u16]) -> Vec<u16> {
    sources.iter().map(|&source| position[usize::from(source)]).collect()
}

/// Returns every position that `generators` can make of `start`.
pub(super) fn reachable(start: &[u16], generators: &[Vec<u16>]) -> HashSet<Vec<u16>> {
    let mut seen = HashSet::from([start.to_vec()]);
    let mut open = vec![start.to_vec()];
    while let Some(position) = open.pop() {
        for generator in generators {
            let next = apply(&position, generator);
            if seen.insert(next.clone()) {
                open.push(next);
            }
        }
    }
    seen
}

/// Returns the permutation in which each of `members` takes the piece of the next.
pub(super) fn cycle(places: usize, members: &[u16]) -> Vec<u16> {
    let mut sources = solved(places);
    for (index, &member) in members.iter().enumerate() {
        sources[usize::from(member)] = members[(index + 1) % members.len()];
    }
    sources
}

/// Draws up to four generators, each made of cycles of one length. Plain shuffles would nearly always
/// generate the symmetric or the alternating group.
pub(super) fn random_generators(places: usize, rng: &mut fastrand::Rng) -> Vec<Vec<u16>> {
    let mut generators = Vec::new();
    for _ in 0..rng.usize(0..=4) {
        let mut members = solved(places);
        rng.shuffle(&mut members);
        let mut generator = solved(places);
        for members in members.chunks_exact(rng.usize(2..=4)).take(rng.usize(0..=4)) {
            generator = apply(&generator, &cycle(places, members));
        }
        generators.push(generator);
    }
    generators
}

pub(super) fn prefix_reversals(places: usize) -> Vec<Vec<u16>> {
    let mut reversals = Vec::new();
    for length in 2..=places {
        let mut sources = solved(places);
        sources[..length].reverse();
        reversals.push(sources);
    }
    reversals
}

pub(super) fn torus_shifts(width: usize, height: usize) -> Vec<Vec<u16>> {
    let places = solved(width * height);
    let mut shifts: Vec<_> = places.chunks(width).map(|row| cycle(places.len(), row)).collect();
    for x in 0..width {
        let column: Vec<_> = places[x..].iter().step_by(width).copied().collect();
        shifts.push(cycle(places.len(), &column));
    }
    shifts
}

/// The stickers of a cube, less the centres. Each is a place.
pub(super) struct Cube(Vec<Sticker>);

#[derive(Clone, Copy, PartialEq)]
struct Sticker {
    /// Each coordinate is -1, 0 or 1.
    cubie: [i8; 3],
    /// The axis along which it faces.
    axis: usize,
}

impl Cube {
    pub(super) fn rubiks() -> Self {
        let mut stickers = Vec::new();
        for index in 0..27 {
            let cubie = [index / 9 - 1, index / 3 % 3 - 1, index % 3 - 1];
            let axes: Vec<_> = (0..3).filter(|&axis| cubie[axis] != 0).collect();
            if axes.len() >= 2 {
                stickers.extend(axes.into_iter().map(|axis| Sticker { cubie, axis }));
            }
        }
        // Face by face, as people number them.
        stickers.sort_by_key(|sticker| sticker.colour());
        Self(stickers)
    }

    pub(super) fn pocket() -> Self {
        let mut cube = Self::rubiks();
        cube.0.retain(|sticker| !sticker.cubie.contains(&0));
        cube
    }

    pub(super) fn colours(&self) -> Vec<u16> {
        self.0.iter().map(|sticker| sticker.colour()).collect()
    }

    pub(super) fn stickers_of(&self, cubie: [i8; 3]) -> Vec<u16> {
        let mut places = solved(self.0.len());
        places.retain(|&place| self.0[usize::from(place)].cubie == cubie);
        places
    }

    /// Returns a quarter turn of each face. The first three faces meet in a corner.
    pub(super) fn turns(&self) -> Vec<Vec<u16>> {
        let mut turns = Vec::new();
        for side in [1, -1] {
            for axis in 0..3 {
                let turned = self.0.iter().map(|sticker| sticker.turned(axis, side));
                turns.push(turned.map(|sticker| self.place_of(sticker)).collect());
            }
        }
        turns
    }

    fn place_of(&self, sticker: Sticker) -> u16 {
        self.0.iter().position(|&other| other == sticker).unwrap() as u16
    }
}

impl Sticker {
    fn colour(self) -> u16 {
        2 * self.axis as u16 + u16::from(self.cubie[self.axis] > 0)
    }

    fn turned(self, axis: usize, side: i8) -> Self {
        if self.cubie[axis] != side {
            return self;
        }
        let first = (axis + 1) % 3;
        let second = (axis + 2) % 3;
        let mut turned = self;
        turned.cubie[first] = -self.cubie[second];
        turned.cubie[second] = self.cubie[first];
        if self.axis != axis {
            turned.axis = if self.axis == first { second } else { first };
        }
        turned
    }
}
