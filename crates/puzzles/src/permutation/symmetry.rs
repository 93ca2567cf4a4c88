//! Finding a puzzle's symmetries from its moves.
//!
//! A *symmetry* is a relabelling of the stickers that turns every move into a move, and the goal into
//! itself but for the names of its colours. A position and its image under one are then equally far from
//! the goal. On a cube they are the 24 rotations and their mirror images.
//!
//! The search chooses an image for one move after another, and keeps a choice only while some relabelling
//! realises all choices so far. As in Sims's method for automorphisms, it looks only for generators: one
//! for each image of a move that the symmetries found so far cannot give while they fix the earlier moves.
//! To miss a symmetry costs speed, and never a shortest solution.

use std::collections::HashMap;

use super::colouring::Colouring;
use super::model::Model;
use super::perm::{self, Perm, product};

/// A symmetry is numbered in one byte. Of a larger group, a subgroup is kept.
const MAX_SYMMETRIES: usize = 256;
/// The search gives up after about so many steps on single stickers, which take a fraction of a second.
const MAX_STEPS: u64 = 100_000_000;
const UNMAPPED: u16 = u16::MAX;

#[derive(Clone, Debug)]
pub(super) struct Symmetry {
    pub(super) stickers: Perm,
    /// The move that each move becomes.
    pub(super) moves: Perm,
}

/// A group of symmetries, of which the first is the identity. Two that permute the moves alike count as one:
/// they turn every product of moves, and so every position that can be solved, into the same.
#[derive(Debug)]
pub(super) struct Symmetries {
    pub(super) all: Vec<Symmetry>,
    by_moves: HashMap<Perm, u8>,
}

impl Symmetries {
    pub(super) fn find(model: &Model) -> Self {
        let stickers = &model.stickers;
        let goal = Colouring::goal(stickers, model.is_rigid());
        let mut search = Search::new(&stickers.moves, &goal);
        let mut generators = Vec::new();
        let mut group = Self::generated_by(&generators, &search).expect("it has one element");
        for level in (0..search.base.len()).rev() {
            let (fixed, moved) = (search.base[..level].to_vec(), search.base[level]);
            let fixes_earlier =
                |moves: &Perm| fixed.iter().all(|&step| moves[usize::from(step)] == step);
            for image in 0..stickers.moves.len() as u16 {
                let gives_image = |symmetry: &Symmetry| {
                    symmetry.moves[usize::from(moved)] == image && fixes_earlier(&symmetry.moves)
                };
                if group.all.iter().any(gives_image) {
                    continue;
                }
                let Some(found) = search.complete(&mut fixed.clone(), image) else { continue };
                generators.push(found);
                match Self::generated_by(&generators, &search) {
                    Some(larger) => group = larger,
                    None => drop(generators.pop()),
                }
            }
        }
        group
    }

    /// Returns `None` if there would be too many.
    fn generated_by(generators: &[Symmetry], search: &Search<'_>) -> Option<Self> {
        let moves = perm::identity(search.moves.len());
        let by_moves = HashMap::from([(moves.clone(), 0)]);
        let stickers = perm::identity(search.goal.0.len());
        let mut group = Self { all: vec![Symmetry { stickers, moves }], by_moves };
        let mut next = 0;
        while let Some(known) = group.all.get(next).cloned() {
            for generator in generators {
                let moves = product(&known.moves, &generator.moves);
                if group.by_moves.contains_key(&moves) {
                    continue;
                }
                if group.all.len() == MAX_SYMMETRIES {
                    return None;
                }
                group.by_moves.insert(moves.clone(), group.all.len() as u8);
                let stickers = product(&known.stickers, &generator.stickers);
                group.all.push(Symmetry { stickers, moves });
            }
            next += 1;
        }
        Some(group)
    }

    pub(super) fn len(&self) -> usize {
        self.all.len()
    }

    pub(super) fn get(&self, symmetry: u8) -> &Symmetry {
        &self.all[usize::from(symmetry)]
    }

    pub(super) fn numbers(&self) -> impl Iterator<Item = u8> + use<> {
        (0..self.len()).map(|number| number as u8)
    }

    /// Returns the symmetry that is `first` and then `second`.
    pub(super) fn product(&self, first: u8, second: u8) -> u8 {
        self.by_moves[&product(&self.get(first).moves, &self.get(second).moves)]
    }
}

struct Search<'a> {
    moves: &'a [Perm],
    goal: &'a Colouring,
    index_of: HashMap<&'a Perm, u16>,
    /// Moves of which all others are powers. Each overlaps the earlier ones as much as may be, so that a
    /// wrong choice shows early.
    base: Vec<u16>,
    steps: u64,
}

impl<'a> Search<'a> {
    fn new(moves: &'a [Perm], goal: &'a Colouring) -> Self {
        let index_of: HashMap<_, _> = moves.iter().zip(0..).collect();
        let mut base = Vec::new();
        let mut left: Vec<u16> = perm::identity(moves.len());
        let mut is_moved = vec![false; goal.0.len()];
        let support = |step: u16| {
            let images = moves[usize::from(step)].iter().enumerate();
            images
                .filter(|&(sticker, &image)| sticker != usize::from(image))
                .map(|(sticker, _)| sticker)
        };
        while let Some(&next) = left
            .iter()
            .rev()
            .max_by_key(|&&step| support(step).filter(|&sticker| is_moved[sticker]).count())
        {
            base.push(next);
            support(next).for_each(|sticker| is_moved[sticker] = true);
            for power in perm::powers(&moves[usize::from(next)], moves.len()) {
                let power = index_of.get(&power);
                left.retain(|step| Some(step) != power);
            }
        }
        Self { moves, goal, index_of, base, steps: 0 }
    }

    /// Finds a symmetry that gives the first moves of the base the `images`, and the next one `image`.
    fn complete(&mut self, images: &mut Vec<u16>, image: u16) -> Option<Symmetry> {
        if self.steps > MAX_STEPS || images.contains(&image) {
            return None;
        }
        images.push(image);
        let found = if !self.overlaps_agree(images) {
            None
        } else if images.len() == self.base.len() {
            self.realise(images, Some(self.goal)).and_then(|stickers| self.checked(stickers))
        } else if self.realise(images, None).is_some() {
            (0..self.moves.len() as u16).find_map(|next| self.complete(images, next))
        } else {
            None
        };
        images.pop();
        found
    }

    /// A quick first test of the newest image: two moves must share as many stickers as their images do.
    fn overlaps_agree(&mut self, images: &[u16]) -> bool {
        let overlap = |a: u16, b: u16| {
            let pairs = self.moves[usize::from(a)].iter().zip(&self.moves[usize::from(b)]);
            pairs.zip(0..).filter(|&((&a, &b), sticker)| a != sticker && b != sticker).count()
        };
        let newest = images.len() - 1;
        let mut tried = 0;
        let agree = (0..=newest).rev().all(|other| {
            tried += 1;
            overlap(self.base[newest], self.base[other]) == overlap(images[newest], images[other])
        });
        self.steps += tried * self.goal.0.len() as u64 / 4;
        agree
    }

    /// Finds a relabelling that turns the first moves of the base into their `images`, and that keeps
    /// `goal`, if that is given. The image of one sticker determines those of its whole orbit.
    fn realise(&mut self, images: &[u16], goal: Option<&Colouring>) -> Option<Perm> {
        let of = |&step: &u16| &self.moves[usize::from(step)];
        let pairs: Vec<_> = self.base.iter().map(of).zip(images.iter().map(of)).collect();
        let points = self.goal.0.len();
        let mut map = PartialMap::new(points);
        // The goal's colours count from 1.
        let mut colour_map = PartialMap::new(points + 1);
        for start in 0..points as u16 {
            if map.images[usize::from(start)] != UNMAPPED {
                continue;
            }
            let (mapped, coloured) = (map.order.len(), colour_map.order.len());
            let is_mapped = (0..points as u16).any(|image| {
                self.steps += 1;
                if map.is_taken[usize::from(image)] {
                    return false;
                }
                let is_consistent = map.set(start, image) && map.spread(mapped, &pairs);
                self.steps += ((map.order.len() - mapped) * pairs.len()) as u64;
                let keeps = |Colouring(colours): &Colouring| {
                    map.order[mapped..].iter().all(|&sticker| {
                        let image = map.images[usize::from(sticker)];
                        colour_map.set(colours[usize::from(sticker)], colours[usize::from(image)])
                    })
                };
                if is_consistent && goal.is_none_or(keeps) {
                    return true;
                }
                map.undo_to(mapped);
                colour_map.undo_to(coloured);
                false
            });
            if !is_mapped {
                return None;
            }
        }
        Some(map.images)
    }

    /// Returns the symmetry if the relabelling turns every move into a move.
    fn checked(&mut self, stickers: Perm) -> Option<Symmetry> {
        self.steps += (self.moves.len() * stickers.len()) as u64;
        let back = perm::inverse(&stickers);
        let image =
            |step: &Perm| self.index_of.get(&product(&product(&back, step), &stickers)).copied();
        let moves = self.moves.iter().map(image).collect::<Option<_>>()?;
        Some(Symmetry { stickers, moves })
    }
}

/// A one-to-one map that is built up point by point, and can be taken back.
struct PartialMap {
    images: Perm,
    is_taken: Vec<bool>,
    /// The points that have images, oldest first.
    order: Vec<u16>,
}

impl PartialMap {
    fn new(points: usize) -> Self {
        Self { images: vec![UNMAPPED; points], is_taken: vec![false; points], order: Vec::new() }
    }

    /// Returns whether `point` has that image now.
    fn set(&mut self, point: u16, image: u16) -> bool {
        let known = &mut self.images[usize::from(point)];
        if *known == UNMAPPED && !self.is_taken[usize::from(image)] {
            *known = image;
            self.is_taken[usize::from(image)] = true;
            self.order.push(point);
        }
        *known == image
    }

    /// Follows each move and its image from the points from the `next`-th on, until they contradict the map.
    fn spread(&mut self, mut next: usize, pairs: &[(&Perm, &Perm)]) -> bool {
        while let Some(&point) = self.order.get(next) {
            let image = usize::from(self.images[usize::from(point)]);
            if !pairs.iter().all(|(step, to)| self.set(step[usize::from(point)], to[image])) {
                return false;
            }
            next += 1;
        }
        true
    }

    fn undo_to(&mut self, len: usize) {
        for point in self.order.drain(len..) {
            let image = std::mem::replace(&mut self.images[usize::from(point)], UNMAPPED);
            self.is_taken[usize::from(image)] = false;
        }
    }
}
