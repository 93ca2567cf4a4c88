//! Colourings that come from subgroups.
//!
//! Some moves generate a subgroup, and its orbits colour the stickers. Those moves then leave the goal as it
//! looks, so few cosets lie near the goal and the rest are far from it. On a cube, the subgroup of U, D and
//! the other faces' half turns gives Thistlethwaite's colourings: the twists of the corners, and the flips
//! and the slice of the edges. Each of those two is a *feature*.
//!
//! Subgroups are too many to try, so only those are made that the symmetries of one *axis* keep. On a cube,
//! the eight symmetries that keep the face U sort the moves into *bundles*: U and U', U2, D and D', D2, the
//! sides' quarter turns, and their half turns. A subgroup takes each bundle whole or not at all.

use std::collections::HashSet;

use super::colouring::Colouring;
use super::coset_counts::{Sampler, most_cosets};
use super::perm::{self};
use super::stickers::Stickers;
use super::symmetry::Symmetries;

/// The keys of more cosets would take more memory than a table.
const MAX_COSETS: f64 = 4e6;
/// A count of the arrangements of colours may exceed the cosets by this factor, through parities.
const MAX_OVERCOUNT: f64 = 64.0;
/// These bound the time of a puzzle with many moves and few symmetries.
const MAX_AXES: usize = 4;
const MAX_SUBGROUPS_PER_AXIS: usize = 200;
const MAX_FEATURES: usize = 200;

/// A subgroup's colouring of one orbit of pieces.
#[derive(Debug)]
pub(super) struct Feature {
    pub(super) colouring: Colouring,
    pub(super) orbit: u16,
    /// Whether it shows anything of which piece is where, and of how pieces are twisted.
    pub(super) shows_places: bool,
    pub(super) shows_twists: bool,
    /// An estimate.
    pub(super) cosets: f64,
}

/// Returns the features that can be numbered, of the subgroups that many symmetries keep.
pub(super) fn features(
    stickers: &Stickers,
    goal: &Colouring,
    symmetries: &Symmetries,
) -> Vec<Feature> {
    let mut orbits = stickers.orbit_of.clone();
    orbits.sort_unstable();
    orbits.dedup();
    let mut sampler = Sampler::new(stickers);
    let mut seen = HashSet::new();
    let mut features = Vec::new();
    for blocks in subgroup_orbits(stickers, goal, symmetries) {
        let mut untwisted = blocks.clone();
        perm::join(&mut untwisted, &stickers.piece_of);
        for (&orbit, blocks) in
            orbits.iter().flat_map(|orbit| [(orbit, &blocks), (orbit, &untwisted)])
        {
            let within = |blocks: &[u16]| {
                let name = |(sticker, &block)| {
                    (stickers.orbit_of_sticker(sticker) == orbit).then_some(block)
                };
                Colouring::new(blocks.iter().enumerate().map(name))
            };
            let colouring = within(blocks);
            if features.len() == MAX_FEATURES
                || stickers.moves.iter().all(|step| colouring.is_fixed_by(step))
                || most_cosets(stickers, &colouring) > MAX_COSETS * MAX_OVERCOUNT
                || !seen.insert(colouring.clone())
            {
                continue;
            }
            let Some(cosets) = sampler.count_cosets(&colouring, MAX_COSETS) else { continue };
            let places = within(&untwisted);
            let shows_places = places.0.iter().any(|&colour| colour > 1);
            let shows_twists = colouring != places;
            features.push(Feature { colouring, orbit, shows_places, shows_twists, cosets });
        }
    }
    features
}

/// Returns the orbits on the stickers of some subgroups, each merged with the colours of the goal.
fn subgroup_orbits(
    stickers: &Stickers,
    goal: &Colouring,
    symmetries: &Symmetries,
) -> Vec<Vec<u16>> {
    let mut alike = perm::identity(stickers.len());
    let first_alike = |colour| goal.0.iter().position(|other| other == colour).unwrap_or(0) as u16;
    perm::join(&mut alike, &Vec::from_iter(goal.0.iter().map(first_alike)));

    let mut all = Vec::new();
    for keeping in axes(stickers, symmetries) {
        let bundles = bundles(stickers, symmetries, &keeping);
        let mut found = vec![alike.clone()];
        let mut seen = HashSet::from([alike.clone()]);
        let mut next = 0;
        while next < found.len() && found.len() < MAX_SUBGROUPS_PER_AXIS {
            for bundle in &bundles {
                let mut blocks = found[next].clone();
                perm::join(&mut blocks, bundle);
                if seen.insert(blocks.clone()) {
                    found.push(blocks);
                }
            }
            next += 1;
        }
        // The largest subgroups have the fewest cosets, and so come first.
        all.extend(found.into_iter().rev());
    }
    all
}

/// Returns, for a few moves that no symmetry turns into each other, the symmetries that keep the stickers
/// of the move.
fn axes(stickers: &Stickers, symmetries: &Symmetries) -> Vec<Vec<u8>> {
    let mut axes = Vec::new();
    let mut seen = HashSet::new();
    for step in &stickers.moves {
        let moved = Colouring::new(
            (0..).zip(step).map(|(sticker, &image)| (image != sticker).then_some(0)),
        );
        if seen.contains(&moved) {
            continue;
        }
        let images: Vec<_> =
            symmetries.all.iter().map(|symmetry| moved.seen_through(&symmetry.stickers)).collect();
        let keeping =
            symmetries.numbers().filter(|&number| images[usize::from(number)] == moved).collect();
        seen.extend(images);
        if axes.len() < MAX_AXES && !axes.contains(&keeping) {
            axes.push(keeping);
        }
    }
    axes
}

/// Returns the orbits of each bundle. Squares count as generators even if they are no moves.
fn bundles(stickers: &Stickers, symmetries: &Symmetries, keeping: &[u8]) -> Vec<Vec<u16>> {
    let mut bundles = Vec::new();
    for step in 0..stickers.moves.len() {
        let image = |&number: &u8| usize::from(symmetries.get(number).moves[step]);
        if keeping.iter().any(|number| image(number) < step) {
            continue;
        }
        let images: Vec<_> = keeping.iter().map(|number| &stickers.moves[image(number)]).collect();
        let squares: Vec<_> = images.iter().map(|image| perm::product(image, image)).collect();
        bundles.push(perm::orbits(stickers.len(), images));
        bundles.push(perm::orbits(stickers.len(), &squares));
    }
    bundles.sort_unstable();
    bundles.dedup();
    bundles
}
