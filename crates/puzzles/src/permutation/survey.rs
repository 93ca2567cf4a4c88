//! What choosing tables needs to know of a puzzle, worked out once for all sizes of table.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::colouring::{BLANK, Colouring, Keys};
use super::coset_counts::Sampler;
use super::model::Model;
use super::pattern::MAX_PATTERN_PLACES;
use super::perm::{self, Perm};
use super::subgroups::{self, Feature};
use super::symmetry::Symmetries;

/// A child that survives is looked up in every frame, so all tables together get at most so many.
pub(super) const MAX_FRAMES: usize = 48;
/// The positions near the goal are whole layers, until they are so many.
const MIN_NEAR: usize = 200;
const MAX_NEAR: usize = 3000;
/// A piece is taken to follow from another if it does so in this many random positions.
const SAMPLES: usize = 512;

pub(super) struct Survey {
    pub(super) model: Arc<Model>,
    pub(super) symmetries: Arc<Symmetries>,
    goal: Colouring,
    /// The pieces that can stand in for each other, in the order of their cells. These are the classes of the
    /// rules, except that in a rigid puzzle each piece is alone.
    pub(super) classes: Vec<Vec<usize>>,
    /// For each piece, the least piece that always moves with it, as the stickers of one corner do.
    pub(super) leader_of: Vec<usize>,
    pub(super) features: Vec<RatedFeature>,
    /// The locations of the positions near the goal, and the factor by which their layers grow.
    near: Vec<Perm>,
    pub(super) branching: f64,
}

pub(super) struct RatedFeature {
    pub(super) feature: Feature,
    /// For each symmetry, whether it keeps the colouring.
    pub(super) is_kept_by: Vec<bool>,
    /// Its keys of the positions near the goal, and how many of those differ.
    pub(super) near_keys: Vec<u64>,
    pub(super) near: usize,
}

impl Survey {
    pub(super) fn new(model: &Arc<Model>, symmetries: Arc<Symmetries>) -> Self {
        let stickers = &model.stickers;
        let goal = Colouring::goal(stickers, model.is_rigid());
        let mut classes = Vec::new();
        for class in &model.rules.classes {
            let pieces = stickers.piece_of_cell[class.pieces.clone()].iter().flatten().copied();
            if model.is_rigid() {
                classes.extend(pieces.map(|piece| vec![piece]));
            } else {
                classes.push(pieces.collect());
            }
        }
        classes.retain(|class| !class.is_empty());
        let (near, branching) = near_positions(&stickers.moves, stickers.pieces());
        let mut survey = Self {
            model: Arc::clone(model),
            symmetries,
            goal,
            classes,
            leader_of: leaders(&mut Sampler::new(stickers)),
            features: Vec::new(),
            near,
            branching,
        };
        if !survey.can_rank() {
            let features = subgroups::features(stickers, &survey.goal, &survey.symmetries);
            let rate = |feature: Feature| {
                let is_kept_by = survey.is_kept_by(&feature.colouring);
                let near_keys = survey.near_keys(&feature.colouring);
                RatedFeature { feature, is_kept_by, near: distinct(near_keys.clone()), near_keys }
            };
            survey.features = features.into_iter().map(rate).collect();
        }
        survey
    }

    /// Returns whether the puzzle is one orbit of plain pieces. [`Pattern`]s rank those without the gaps
    /// that two colourings of one orbit would leave.
    pub(super) fn can_rank(&self) -> bool {
        let Model { rules, stickers, .. } = &*self.model;
        rules.places() <= MAX_PATTERN_PLACES
            && stickers.len() == stickers.pieces()
            && stickers.orbit_of.iter().all(|&orbit| orbit == 0)
            && self.leader_of.iter().enumerate().all(|(piece, &leader)| leader == piece)
            && self.goal == Colouring::goal(stickers, false)
    }

    /// Returns the symmetries through which a colouring looks different, and what each shows. Each sees
    /// the stickers that the earlier ones have seen least.
    pub(super) fn frames(&self, seen: &Colouring) -> Vec<(u8, Colouring)> {
        let mut known = HashSet::new();
        let images = self
            .symmetries
            .numbers()
            .map(|frame| (frame, seen.seen_through(&self.symmetries.get(frame).stickers)));
        let mut left: Vec<_> = images.filter(|(_, image)| known.insert(image.clone())).collect();
        let mut times_seen = vec![0; seen.0.len()];
        let mut frames = Vec::new();
        while frames.len() < MAX_FRAMES
            && let Some(next) = (0..left.len()).min_by_key(|&index| {
                left[index].1.coloured().map(|sticker| times_seen[sticker]).sum::<usize>()
            })
        {
            left[next].1.coloured().for_each(|sticker| times_seen[sticker] += 1);
            frames.push(left.remove(next));
        }
        frames
    }

    pub(super) fn colouring_of(&self, classes: &[usize]) -> Colouring {
        let mut colours = vec![BLANK; self.goal.0.len()];
        for &piece in classes.iter().flat_map(|&class| &self.classes[class]) {
            for &sticker in &self.model.stickers.of_piece[piece] {
                colours[usize::from(sticker)] = self.goal.0[usize::from(sticker)];
            }
        }
        Colouring::new(
            colours.into_iter().map(|colour| Some(colour).filter(|&colour| colour != BLANK)),
        )
    }

    pub(super) fn is_kept_by(&self, colouring: &Colouring) -> Vec<bool> {
        self.symmetries
            .all
            .iter()
            .map(|symmetry| colouring.seen_through(&symmetry.stickers) == *colouring)
            .collect()
    }

    /// Returns the symmetries that keep two colourings, or only the identity if those are no group. That
    /// can happen because one relabelling stands for all that permute the moves alike.
    pub(super) fn common_symmetries(&self, a: &[bool], b: &[bool]) -> Vec<u8> {
        let keeps = |number: u8| a[usize::from(number)] && b[usize::from(number)];
        let common: Vec<_> = self.symmetries.numbers().filter(|&number| keeps(number)).collect();
        let is_closed = common.iter().all(|&first| {
            common.iter().all(|&second| keeps(self.symmetries.product(first, second)))
        });
        if is_closed { common } else { vec![0] }
    }

    pub(super) fn near_keys(&self, colouring: &Colouring) -> Vec<u64> {
        let stickers = &self.model.stickers;
        let keys = Keys::new(stickers, colouring, &perm::identity(stickers.len()));
        self.near.iter().map(|locations| keys.key(locations)).collect()
    }
}

pub(super) fn distinct(mut keys: Vec<u64>) -> usize {
    keys.sort_unstable();
    keys.dedup();
    keys.len()
}

/// Returns the locations within a few moves of the goal, and the mean factor by which a move multiplies them.
fn near_positions(moves: &[Perm], pieces: usize) -> (Vec<Perm>, f64) {
    let mut near = vec![perm::identity(pieces)];
    let mut seen: HashSet<_> = near.iter().cloned().collect();
    let mut layer = 0..1;
    let mut depth = 0;
    while near.len() < MIN_NEAR && !layer.is_empty() {
        let children = near[layer.clone()]
            .iter()
            .flat_map(|parent| moves.iter().map(|step| perm::product(parent, step)));
        let fresh: Vec<_> =
            children.filter(|child| seen.insert(child.clone())).take(MAX_NEAR).collect();
        layer = near.len()..near.len() + fresh.len();
        near.extend(fresh);
        depth += 1;
    }
    let branching = (near.len() as f64).powf(1.0 / f64::from(depth));
    (near, branching)
}

/// Returns, for each piece, the least piece with which it seems to move as one: where either lies
/// determines where the other does. Such pieces agree between the same pairs of random positions.
fn leaders(sampler: &mut Sampler<'_>) -> Vec<usize> {
    let pieces = sampler.sample(0).len();
    let mut leader_by_agreement = HashMap::new();
    let mut leader = |piece: usize| {
        let agreement =
            Colouring::new((0..SAMPLES).map(|index| Some(sampler.sample(index)[piece])));
        *leader_by_agreement.entry(agreement).or_insert(piece)
    };
    (0..pieces).map(&mut leader).collect()
}
