//! Choosing the tables of a given size.
//!
//! There are two kinds of candidate: a pair of [features](super::subgroups), and some neighbouring pieces.
//! The *strength* of one is its number of cosets, times its frames, over its cosets within a few moves of
//! the goal. That grows as the branching factor to the power of its mean distance. The strongest is taken,
//! and then the strongest that sees pieces which no frame has seen yet, and so on.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::colouring::{BLANK, Colouring, Keys};
use super::cosets::{Colourings, MAX_INNER_COSETS, cost_of_numbering};
use super::model::Model;
use super::pattern::{MAX_PLACES, Pattern, ranks_of};
use super::perm::{self, Perm};
use super::plan::{PlannedTable, Recipe};
use super::subgroups::{self, Feature, Sampler, most_cosets};
use super::symmetry::Symmetries;

/// Further tables prune little more.
const MAX_TABLES: usize = 4;
/// A child that survives is looked up in every frame, so all tables together get at most so many.
const MAX_FRAMES: usize = 48;
/// With fewer frames, an extra table of neighbouring pieces pays, if it is small and yet has some
/// of the first one's strength.
const MIN_FRAMES: usize = 6;
const EXTRA_SHARE_OF_ENTRIES: f64 = 0.25;
const MIN_SHARE_OF_STRENGTH: f64 = 0.05;
/// Further frames overlap the others too much to count towards a table's strength.
const MAX_FRAMES_IN_STRENGTH: usize = 24;
/// The positions near the goal are whole layers, until they are so many.
const MIN_NEAR: usize = 200;
const MAX_NEAR: usize = 3000;
/// This leaves room for an estimate that is too low.
const MAX_ESTIMATED_INNER_COSETS: f64 = 0.7 * MAX_INNER_COSETS as f64;
/// A piece is taken to follow from another if it does so in this many random positions.
const SAMPLES: usize = 512;

pub(super) struct Selector {
    model: Arc<Model>,
    pub(super) symmetries: Arc<Symmetries>,
    goal: Colouring,
    /// The pieces that can stand in for each other, in the order of their cells.
    classes: Vec<Vec<usize>>,
    /// For each piece, the least piece that always moves with it, as the stickers of one corner do.
    leader_of: Vec<usize>,
    features: Vec<RatedFeature>,
    /// The locations of the positions near the goal, and the factor by which their layers grow.
    near: Vec<Perm>,
    pub(super) branching: f64,
}

struct RatedFeature {
    feature: Feature,
    /// For each symmetry, whether it keeps the colouring.
    is_kept_by: Vec<bool>,
    /// Its keys of the positions near the goal, and how many of those differ.
    near_keys: Vec<u64>,
    near: usize,
}

struct Candidate {
    recipe: Recipe,
    /// The symmetries through which it looks different, and what it sees through each.
    frames: Vec<(u8, Colouring)>,
    strength: f64,
}

impl Selector {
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
        let mut selector = Self {
            model: Arc::clone(model),
            symmetries,
            goal,
            classes,
            leader_of: leaders(&mut Sampler::new(stickers)),
            features: Vec::new(),
            near,
            branching,
        };
        if !selector.can_rank() {
            let features = subgroups::features(stickers, &selector.goal, &selector.symmetries);
            let rate = |feature: Feature| {
                let is_kept_by = selector.is_kept_by(&feature.colouring);
                let near_keys = selector.near_keys(&feature.colouring);
                RatedFeature { feature, is_kept_by, near: distinct(near_keys.clone()), near_keys }
            };
            selector.features = features.into_iter().map(rate).collect();
        }
        selector
    }

    /// Returns whether the puzzle is one orbit of plain pieces. [`Pattern`]s rank those without the gaps
    /// that two colourings of one orbit would leave.
    pub(super) fn can_rank(&self) -> bool {
        let Model { rules, stickers, .. } = &*self.model;
        rules.places() <= MAX_PLACES
            && stickers.len() == stickers.pieces()
            && stickers.orbit_of.iter().all(|&orbit| orbit == 0)
            && self.leader_of.iter().enumerate().all(|(piece, &leader)| leader == piece)
            && self.goal == Colouring::goal(stickers, false)
    }

    /// Returns tables of at most `max_entries` each, which together see as many pieces as they can. If that
    /// is one table with few frames, an extra one follows.
    pub(super) fn select(&self, max_entries: usize) -> Vec<PlannedTable> {
        let all: Vec<_> = (0..self.classes.len()).collect();
        let mut unseen = all.clone();
        let mut chosen = Vec::new();
        while chosen.len() < MAX_TABLES && !unseen.is_empty() {
            let Some(best) = self.best(&unseen, max_entries) else {
                // This class alone is too large.
                unseen.remove(0);
                continue;
            };
            let mut is_seen = vec![false; self.leader_of.len()];
            for (_, seen) in &best.frames {
                for piece in seen.coloured().take_while(|&sticker| sticker < self.leader_of.len()) {
                    is_seen[self.leader_of[piece]] = true;
                }
            }
            unseen.retain(|&class| !is_seen[self.leader_of[self.classes[class][0]]]);
            chosen.push(best);
        }

        let essential = chosen.len();
        if let [only] = &chosen[..]
            && only.frames.len() < MIN_FRAMES
            && !self.can_rank()
            && let Some(extra) =
                self.coloured_pieces(&all, only.recipe.entries() * EXTRA_SHARE_OF_ENTRIES)
            && extra.strength >= MIN_SHARE_OF_STRENGTH * only.strength
            && extra.frames[0] != only.frames[0]
        {
            chosen.push(extra);
        }

        let frames_each = MAX_FRAMES / chosen.len().max(1);
        let planned = |(index, Candidate { recipe, frames, .. })| {
            let frames = frames.into_iter().take(frames_each).map(|(frame, _)| frame).collect();
            PlannedTable { recipe, frames, is_extra: index >= essential }
        };
        chosen.into_iter().enumerate().map(planned).collect()
    }

    /// Returns the strongest table that sees one of the `unseen` classes.
    fn best(&self, unseen: &[usize], max_entries: usize) -> Option<Candidate> {
        if self.can_rank() {
            return self.ranked_pieces(unseen, max_entries);
        }
        let candidates = [
            self.coloured_pieces(unseen, max_entries as f64),
            self.best_pair(unseen, max_entries as f64),
        ];
        candidates.into_iter().flatten().max_by(|a, b| a.strength.total_cmp(&b.strength))
    }

    /// Keeps classes in their order from the first unseen one on, since neighbours in the goal hinder each other most.
    fn ranked_pieces(&self, unseen: &[usize], max_entries: usize) -> Option<Candidate> {
        let first = *unseen.first()?;
        let Model { rules, stickers, .. } = &*self.model;
        let in_rules = |kept: &[usize]| {
            let class =
                |&class: &usize| rules.class_of_cell[stickers.cells[self.classes[class][0]]];
            let mut classes: Vec<_> = kept.iter().map(class).collect();
            classes.sort_unstable();
            classes
        };
        let mut order: Vec<_> = (first..self.classes.len()).chain(0..first).collect();
        order.sort_by_key(|class| !unseen.contains(class));
        let mut kept = Vec::new();
        for class in order {
            kept.push(class);
            if ranks_of(rules, &in_rules(&kept)).is_none_or(|ranks| ranks.size > max_entries) {
                kept.pop();
            }
        }
        if !kept.contains(&first) {
            return None;
        }
        let seen = self.colouring_of(&kept);
        if kept.len() == self.classes.len() {
            // The largest class fills the cells that the others leave, so it need not be ranked.
            let largest = (0..kept.len()).max_by_key(|&class| self.classes[class].len());
            kept.retain(|&class| Some(class) != largest);
        }
        let pattern = Pattern::new(rules, in_rules(&kept)).ok()?;
        Some(Candidate {
            recipe: Recipe::Pattern(Arc::new(pattern)),
            frames: self.frames(&seen),
            strength: 1.0,
        })
    }

    /// Starts with the first unseen class, and shares its neighbours out between two colourings.
    fn coloured_pieces(&self, unseen: &[usize], max_entries: f64) -> Option<Candidate> {
        let first = *unseen.first()?;
        let stickers = &self.model.stickers;
        let max_cosets = self.max_cosets(max_entries).min(MAX_INNER_COSETS as f64);
        let mut halves = [Vec::new(), Vec::new()];
        let mut sizes = [1.0; 2];
        let mut misfits = 0;
        for class in self.neighbours(first, unseen) {
            let size_with = |half: usize| {
                most_cosets(stickers, &self.colouring_of(&[&halves[half][..], &[class]].concat()))
            };
            let options = [0, 1].map(|half| (half, size_with(half)));
            let fitting = options.into_iter().filter(|&(half, size)| {
                size <= max_cosets && size * sizes[1 - half] <= max_entries
            });
            // Pieces of one orbit leave fewer gaps in one colouring than in two.
            match fitting.min_by(|a, b| (a.1 / sizes[a.0]).total_cmp(&(b.1 / sizes[b.0]))) {
                Some((half, size)) => {
                    halves[half].push(class);
                    sizes[half] = size;
                }
                None if class == first => return None,
                None if misfits == 8 => break,
                None => misfits += 1,
            }
        }
        let [outer, inner] = halves.map(|half| self.colouring_of(&half));
        let seen = outer.and(&inner);
        let symmetries = self.common_symmetries(&self.is_kept_by(&outer), &self.is_kept_by(&inner));
        let near = distinct(self.near_keys(&seen));
        let frames =
            self.symmetries.len() / self.is_kept_by(&seen).iter().filter(|&&keeps| keeps).count();
        let strength = strength(most_cosets(stickers, &seen), frames, near);
        let recipe =
            Recipe::Cosets { colourings: Colourings { outer, inner, symmetries }, cosets: sizes };
        Some(Candidate { recipe, frames: self.frames(&seen), strength })
    }

    /// Lists classes from `first` on, each as like the earlier ones as may be in which moves take it along.
    /// Unseen ones come first, and of pieces that always move together only one is listed.
    fn neighbours(&self, first: usize, unseen: &[usize]) -> impl Iterator<Item = usize> {
        let moves = &self.model.stickers.moves;
        let is_moved = move |class: usize, step: usize| {
            let piece = self.classes[class][0];
            usize::from(moves[step][piece]) != piece
        };
        let mut left: Vec<_> =
            (0..self.classes.len()).map(|class| (unseen.contains(&class), class)).collect();
        let mut listed_by_move = vec![0; moves.len()];
        std::iter::successors(Some(first), move |&last| {
            let leader = |class: usize| self.leader_of[self.classes[class][0]];
            let is_single = |class: usize| self.classes[class].len() == 1;
            left.retain(|&(_, class)| {
                class != last
                    && !(is_single(class) && is_single(last) && leader(class) == leader(last))
            });
            for (step, listed) in listed_by_move.iter_mut().enumerate() {
                *listed += usize::from(is_moved(last, step));
            }
            let likeness = |class: usize| {
                let moving = || (0..moves.len()).filter(move |&step| is_moved(class, step));
                1000 * moving().map(|step| listed_by_move[step]).sum::<usize>()
                    / moving().count().max(1)
            };
            let best =
                left.iter().rev().max_by_key(|&&(is_unseen, class)| (is_unseen, likeness(class)));
            best.map(|&(_, class)| class)
        })
    }

    /// Returns the strongest pair of features that fits, and sees one of the `unseen` classes.
    fn best_pair(&self, unseen: &[usize], max_entries: f64) -> Option<Candidate> {
        let orbit_of = &self.model.stickers.orbit_of;
        let orbits: HashSet<_> =
            unseen.iter().map(|&class| orbit_of[self.classes[class][0]]).collect();
        let is_new: Vec<_> =
            self.features.iter().map(|rated| orbits.contains(&rated.feature.orbit)).collect();
        let mut best = None;
        let mut best_strength = 0.0;
        for (outer, &outer_is_new) in self.features.iter().zip(&is_new) {
            for (inner, _) in
                self.features.iter().zip(&is_new).filter(|&(_, &is_new)| is_new || outer_is_new)
            {
                if let Some(strength) = self.rate_pair(outer, inner, max_entries, best_strength) {
                    best_strength = strength;
                    best = Some((outer, inner));
                }
            }
        }
        let (outer, inner) = best?;
        let symmetries = self.common_symmetries(&outer.is_kept_by, &inner.is_kept_by);
        let cosets = [outer.feature.cosets, inner.feature.cosets];
        let [outer, inner] = [outer, inner].map(|rated| rated.feature.colouring.clone());
        let seen = outer.and(&inner);
        let recipe = Recipe::Cosets { colourings: Colourings { outer, inner, symmetries }, cosets };
        Some(Candidate { recipe, frames: self.frames(&seen), strength: best_strength })
    }

    /// Returns the strength of two features together, if they fit and it is greater than `to_beat`.
    fn rate_pair(
        &self,
        outer: &RatedFeature,
        inner: &RatedFeature,
        max_entries: f64,
        to_beat: f64,
    ) -> Option<f64> {
        let (a, b) = (&outer.feature, &inner.feature);
        let show_the_same =
            (a.shows_places && b.shows_places) || (a.shows_twists && b.shows_twists);
        if (a.orbit == b.orbit && show_the_same)
            || b.cosets > a.cosets.min(MAX_ESTIMATED_INNER_COSETS)
        {
            return None;
        }
        let keeping =
            outer.is_kept_by.iter().zip(&inner.is_kept_by).filter(|&(&a, &b)| a && b).count();
        let cosets = a.cosets * b.cosets;
        let frames = self.symmetries.len() / keeping;
        let numbering =
            cost_of_numbering([a.cosets, b.cosets], keeping, self.model.stickers.moves.len());
        if cosets / keeping as f64 > max_entries
            || numbering > max_entries
            || strength(cosets, frames, outer.near.max(inner.near)) <= to_beat
        {
            return None;
        }
        let keys = outer
            .near_keys
            .iter()
            .zip(&inner.near_keys)
            .map(|(a, b)| a.wrapping_add(b.rotate_left(1)));
        Some(strength(cosets, frames, distinct(keys.collect())))
            .filter(|&strength| strength > to_beat)
    }

    /// Returns how many cosets a colouring may have, so that numbering them takes no longer than a build.
    fn max_cosets(&self, max_entries: f64) -> f64 {
        (max_entries / cost_of_numbering([1.0, 0.0], 1, self.model.stickers.moves.len()))
            .max(max_entries.sqrt())
    }

    /// Returns the symmetries through which a colouring looks different, and what each shows. Each sees
    /// the stickers that the earlier ones have seen least.
    fn frames(&self, seen: &Colouring) -> Vec<(u8, Colouring)> {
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

    fn colouring_of(&self, classes: &[usize]) -> Colouring {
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

    fn is_kept_by(&self, colouring: &Colouring) -> Vec<bool> {
        self.symmetries
            .all
            .iter()
            .map(|symmetry| colouring.seen_through(&symmetry.stickers) == *colouring)
            .collect()
    }

    /// Returns the symmetries that keep two colourings, or only the identity if those are no group. That
    /// can happen because one relabelling stands for all that permute the moves alike.
    fn common_symmetries(&self, a: &[bool], b: &[bool]) -> Vec<u8> {
        let keeps = |number: u8| a[usize::from(number)] && b[usize::from(number)];
        let common: Vec<_> = self.symmetries.numbers().filter(|&number| keeps(number)).collect();
        let is_closed = common.iter().all(|&first| {
            common.iter().all(|&second| keeps(self.symmetries.product(first, second)))
        });
        if is_closed { common } else { vec![0] }
    }

    fn near_keys(&self, colouring: &Colouring) -> Vec<u64> {
        let stickers = &self.model.stickers;
        let keys = Keys::new(stickers, colouring, &perm::identity(stickers.len()));
        self.near.iter().map(|locations| keys.key(locations)).collect()
    }
}

fn strength(cosets: f64, frames: usize, near: usize) -> f64 {
    cosets * frames.min(MAX_FRAMES_IN_STRENGTH) as f64 / near as f64
}

fn distinct(mut keys: Vec<u64>) -> usize {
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
