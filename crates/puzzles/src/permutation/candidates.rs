//! The tables of a given size that a solver might build: some neighbouring pieces, or a pair of
//! [features](super::subgroups).
//!
//! The *strength* of a table is its number of cosets, times its frames, over its cosets within a few moves of
//! the goal. That grows as the branching factor to the power of its mean distance.

use std::collections::HashSet;
use std::sync::Arc;

use search_core::Ranked;

use super::colouring::Colouring;
use super::coset_counts::most_cosets;
use super::cosets::{Colourings, MAX_INNER_COSETS, cost_of_numbering};
use super::model::Model;
use super::pattern::{Pattern, ranks_of};
use super::plan::Recipe;
use super::survey::{RatedFeature, Survey, distinct};

/// Further frames overlap the others too much to count towards a table's strength.
const MAX_FRAMES_IN_STRENGTH: usize = 24;
/// This leaves room for an estimate that is too low.
const MAX_ESTIMATED_INNER_COSETS: f64 = 0.7 * MAX_INNER_COSETS as f64;
/// No further neighbour is tried once this many have not fitted.
const MAX_MISFITS: usize = 8;

pub(super) struct Candidate {
    pub(super) recipe: Recipe,
    /// The symmetries through which it looks different, and what it sees through each.
    pub(super) frames: Vec<(u8, Colouring)>,
    pub(super) strength: f64,
}

impl Survey {
    /// Keeps classes in their order from the first unseen one on, since neighbours in the goal hinder each other most.
    pub(super) fn ranked_pieces(&self, unseen: &[usize], max_entries: usize) -> Option<Candidate> {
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
        let strength = pattern.size() as f64;
        Some(Candidate {
            recipe: Recipe::Pattern(Arc::new(pattern)),
            frames: self.frames(&seen),
            strength,
        })
    }

    /// Starts with the first unseen class, and shares its neighbours out between two colourings.
    pub(super) fn coloured_pieces(&self, unseen: &[usize], max_entries: f64) -> Option<Candidate> {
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
                None if misfits == MAX_MISFITS => break,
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
    pub(super) fn best_pair(&self, unseen: &[usize], max_entries: f64) -> Option<Candidate> {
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
}

fn strength(cosets: f64, frames: usize, near: usize) -> f64 {
    cosets * frames.min(MAX_FRAMES_IN_STRENGTH) as f64 / near as f64
}
