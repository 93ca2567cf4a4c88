//! Choosing, for one pass of a hard 24-puzzle, the end to search from and two partitions for each end.
//!
//! One end's tree may be a hundred times the other's, and the best two partitions for a board about halve
//! it. More than two cost more time than they save. Every choice rests on seeded samples, so it is the same
//! on every run.

use search_core::ida::{AnyIdaStar, PassEstimate};
use search_core::internal::BudgetHooks;
use search_core::{Budget, Error, Heuristic, Limits, Problem, Space};

use super::task::Ends;
use crate::tiles::encoding::packed::{Packed25, Space25};
use crate::tiles::encoding::slide::Slide;
use crate::tiles::pdb::catalogue::{self, Partition, TableKey};
use crate::tiles::pdb::views::Views;
use crate::tiles::solve::shelf::Shelf;

/// The nodes of a tree on which other partitions are tried.
const TYPICAL_NODES: usize = 600;
/// How often one partition gives way to the best partner of the other.
const ROUNDS: usize = 3;

/// Which partitions there are to choose from.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Choice {
    Pinwheels,
    All,
}

impl Choice {
    fn partitions(self, blank: usize) -> Vec<Partition> {
        match self {
            Self::Pinwheels => catalogue::pinwheels(blank).to_vec(),
            Self::All => catalogue::partitions(blank),
        }
    }

    /// Returns the tables that it needs for both ends.
    pub(super) fn keys(self, ends: Ends) -> Vec<TableKey> {
        let keys_for = |end: Packed25| catalogue::keys(&self.partitions(end.blank()), end.blank());
        [keys_for(ends.origin), keys_for(ends.target)].concat()
    }
}

/// How to search from one end.
#[derive(Clone, Debug)]
pub(super) struct Approach {
    /// Those that estimate the distance to the other end.
    pub(super) partitions: [Partition; 2],
    /// Of a one-sided pass with them.
    pub(super) nodes: f64,
}

/// How to search from each end.
#[derive(Clone, Debug)]
pub(super) struct Approaches {
    pub(super) from_board: Approach,
    pub(super) from_goal: Approach,
}

impl Approaches {
    /// Returns the one for a search in this direction.
    pub(super) fn get(&self, is_reversed: bool) -> &Approach {
        if is_reversed { &self.from_goal } else { &self.from_board }
    }

    /// Returns the nodes of a one-sided pass from the better end.
    pub(super) fn nodes(&self) -> f64 {
        self.from_board.nodes.min(self.from_goal.nodes)
    }
}

impl Approach {
    /// The shelf must have the tables of `choice`.
    pub(super) fn choose(
        shelf: &Shelf,
        ends: Ends,
        bound: u32,
        choice: Choice,
        budget: &Budget,
    ) -> Result<Self, Error> {
        let limits = &budget.for_preparation();
        let pinwheels = catalogue::pinwheels(ends.target.blank());
        let mut best = Self {
            partitions: pinwheels,
            nodes: sample(shelf, ends, pinwheels, bound, limits)?.nodes(),
        };
        if choice == Choice::Pinwheels {
            return Ok(best);
        }

        let candidates = choice.partitions(ends.target.blank());
        let mut tried = Vec::new();
        let [mut newest, _] = pinwheels;
        while tried.len() < ROUNDS && !tried.contains(&newest) {
            tried.push(newest);
            let alone = sample(shelf, ends, [newest; 2], bound, limits)?;
            let paths: Vec<_> =
                alone.typical_paths(TYPICAL_NODES).iter().map(|path| slides(path)).collect();
            let pruned_by =
                |partition: &&Partition| count_pruned(shelf, ends, **partition, bound, &paths);
            let partner = *candidates.iter().max_by_key(pruned_by).unwrap_or(&newest);

            let partitions = [newest, partner];
            let nodes = sample(shelf, ends, partitions, bound, limits)?.nodes();
            if nodes < best.nodes {
                best = Self { partitions, nodes };
            }
            newest = partner;
        }
        Ok(best)
    }
}

fn sample(
    shelf: &Shelf,
    ends: Ends,
    partitions: [Partition; 2],
    bound: u32,
    limits: &Limits,
) -> Result<PassEstimate<Packed25>, Error> {
    let problem = Problem::new(Space25::new(catalogue::size()), ends.origin);
    let views = Views::new(&shelf.tables, &ends.target, partitions);
    problem.with_heuristic(views).idastar().pruned(&shelf.pruning).estimate_pass(bound, 0, limits)
}

fn slides(path: &[Packed25]) -> Vec<Slide> {
    let space = Space25::new(catalogue::size());
    let mut slides = Vec::new();
    for step in path.windows(2) {
        // These moves cannot fail.
        let _ = space.for_each_successor(&step[0], |slide, child, _| {
            if child == step[1] {
                slides.push(slide);
            }
        });
    }
    slides
}

/// Returns how many of the paths end beyond the bound under one partition. Following a path takes far fewer
/// look-ups than estimating its end from scratch.
fn count_pruned(
    shelf: &Shelf,
    ends: Ends,
    partition: Partition,
    bound: u32,
    paths: &[Vec<Slide>],
) -> usize {
    let view = Views::new(&shelf.tables, &ends.target, [partition]);
    let (_, at_origin) = view.evaluate(&ends.origin);
    let mut pruned = 0;
    for path in paths {
        let mut memo = at_origin;
        for slide in path {
            memo = view.after(&memo, slide);
        }
        let [h] = memo.estimates;
        pruned += usize::from(path.len() as u32 + h > bound);
    }
    pruned
}
