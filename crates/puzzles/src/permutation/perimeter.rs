//! A table of all positions near the goal, for puzzles in which the other tables leave pieces unseen.
//!
//! This is perimeter search (Dillenburg and Nelson, "Perimeter Search", Artificial Intelligence 65, 1994),
//! kept as in Rokicki's `twsearch`: positions are hashed to entries without keys, and an entry holds the least
//! distance of any that it stands for. Entries that no position within the radius has hit are one move
//! beyond it. A collision can only lower an estimate.

use std::collections::HashMap;

use search_core::internal::{BudgetHooks, Marks};
use search_core::{
    Budget, Error, Heuristic, MovePruning, Outcome, Prefetch, Problem, Searcher, StopReason,
};

use super::colouring::Colouring;
use super::model::Model;
use super::perm::{self, Perm};
use super::search::{forecast, pruning_depth};
use super::space::{Mover, Plain};

/// Hashing a position takes as long as building this many entries of another table.
const ENTRIES_PER_POSITION: f64 = 12.0;

#[derive(Debug)]
pub(super) struct Perimeter {
    pub(super) entries: usize,
    /// The most positions that are hashed.
    positions: u64,
    /// A key is the sum over the pieces of a word for its kind, times one for how it lies. Unlike a word for
    /// each piece and sticker, those fit the processor's cache. Each piece has its word, and its row of `lying`.
    kinds: Vec<(u64, usize)>,
    lying: Vec<u64>,
}

impl Perimeter {
    /// A position that collides is expanded in vain. So the more children it has, the emptier the table is kept.
    pub(super) fn new(model: &Model, entries: usize, branching: f64) -> Self {
        let stickers = &model.stickers;
        let Colouring(colours) = Colouring::goal(stickers, model.is_rigid());
        let mut kinds = Vec::new();
        let mut lying = Vec::new();
        let mut rows = HashMap::new();
        for own in &stickers.of_piece {
            // A piece is known by its least colour, and lies as the first sticker of that colour does.
            let own_colours = perm::product(own, &colours);
            let twist = (0..own.len()).min_by_key(|&twist| own_colours[twist]).unwrap_or(0);
            let modulus = own.len()
                / own_colours.iter().filter(|&&colour| colour == own_colours[twist]).count();
            let row = *rows.entry((twist, modulus)).or_insert_with(|| {
                let shown = |own_twist: u8| ((usize::from(own_twist) + twist) % modulus) as u16;
                lying.extend(
                    stickers
                        .piece_of
                        .iter()
                        .zip(&stickers.twist_of)
                        .map(|(&place, &own_twist)| perm::hash(place, shown(own_twist))),
                );
                lying.len() - stickers.len()
            });
            kinds.push((perm::hash(u16::MAX, own_colours[twist]) | 1, row));
        }
        Self {
            entries,
            positions: (entries as f64 / (branching / 2.0).clamp(4.0, 16.0)) as u64,
            kinds,
            lying,
        }
    }

    pub(super) fn positions(&self) -> f64 {
        self.positions as f64
    }

    /// Returns how many entries of another table could be built in the same time. The layers are whole, so
    /// about half of the positions are used.
    pub(super) fn cost(&self) -> f64 {
        self.positions() * ENTRIES_PER_POSITION / 2.0
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(self.lying.as_slice())
    }

    /// Returns a text that lists all that the table depends on. Stored tables are found by this name, so its
    /// form may never change; nor may the keys and their ranks.
    pub(super) fn name(&self, model: &Model) -> String {
        let goal = Colouring::goal(&model.stickers, model.is_rigid());
        format!(
            "permutation perimeter; entries {}; goal {:?}; moves {:?}",
            self.entries, goal.0, model.stickers.moves
        )
    }

    #[inline(always)]
    pub(super) fn rank(&self, locations: &[u16]) -> usize {
        let terms = self.kinds.iter().zip(locations).map(|(&(kind, row), &sticker)| {
            kind.wrapping_mul(self.lying[row + usize::from(sticker)])
        });
        ((u128::from(terms.fold(0, u64::wrapping_add)) * self.entries as u128) >> u64::BITS)
            as usize
    }

    /// Marks the positions around the goal, and returns the least distance that it has not covered.
    ///
    /// Iterative deepening from the goal, with every move undone, reaches each position by a shortest string
    /// of moves. It needs no memory, where a breadth-first search would need far more than the table.
    pub(super) fn mark(
        &self,
        model: &Model,
        marks: Marks<'_>,
        budget: &mut Budget,
    ) -> Result<u64, Error> {
        let stickers = &model.stickers;
        let mover = Mover::new(stickers, stickers.moves.iter().map(|step| perm::inverse(step)));
        let depth = pruning_depth(mover.move_count(), self.positions as usize);
        let pruning = MovePruning::learn(&Plain(&mover), depth, &budget.for_preparation())?;
        let problem = Problem::new(Plain(&mover), perm::identity(stickers.pieces()));
        let search = problem
            .with_heuristic(Marker { perimeter: self, marks })
            .idastar()
            .pruned(&pruning)
            .batched();
        #[cfg(feature = "rayon")]
        let search = search.parallel();
        let mut search = search;

        let mut sizes = Vec::new();
        let mut radius = 0;
        while radius < marks.max_distance() - 1
            && forecast(&sizes, mover.move_count()) <= self.positions
        {
            radius += 1;
            match budget.with_max_cost(radius, |budget| search.run_with(budget, &mut ()))? {
                Outcome::Stopped(stop) if stop.reason() != StopReason::Cost => {
                    return Err(stop.reason().into());
                }
                Outcome::Stopped(stop) => {
                    sizes.push(stop.stats().generated - sizes.iter().sum::<u64>())
                }
                Outcome::Found(_) | Outcome::Exhausted(_) => break,
            }
        }
        Ok(radius + 1)
    }
}

/// Marks each position that it is asked about with its depth, which is its memo. Its estimate is always 1, so
/// the nodes at a pass's bound are marked and not expanded.
struct Marker<'a> {
    perimeter: &'a Perimeter,
    marks: Marks<'a>,
}

impl Heuristic<Perm, usize> for Marker<'_> {
    type Cost = u32;
    type Memo = u64;

    fn evaluate(&self, goal: &Perm) -> (u32, u64) {
        self.marks.mark(self.perimeter.rank(goal), 0);
        (1, 0)
    }

    fn update(&self, depth: &u64, action: &usize, child: &Perm, slack: u32) -> (u32, u64) {
        self.resolve(depth, &self.probe(depth, action, child), slack)
    }
}

impl Prefetch<Perm, usize> for Marker<'_> {
    type Probe = usize;

    #[inline(always)]
    fn probe(&self, _: &u64, _: &usize, child: &Perm) -> usize {
        let rank = self.perimeter.rank(child);
        self.marks.prefetch(rank);
        rank
    }

    #[inline(always)]
    fn resolve(&self, depth: &u64, &rank: &usize, _: u32) -> (u32, u64) {
        self.marks.mark(rank, depth + 1);
        (1, depth + 1)
    }
}
