//! Choosing, for one pass of a hard 24-puzzle, the end to search from and two partitions for each end.
//!
//! The tree from one end may be a hundred times as large as that from the other, and the best two
//! partitions for a board about halve it. More than two cost more time than they save. Every choice
//! rests on seeded samples, so it is the same on every run.

use search_core::ida::{AnyIdaStar, PassEstimate};
use search_core::internal::BudgetHooks;
use search_core::{Budget, Error, Heuristic, Limits, Problem, Space};

use super::tables::TableStore;
use super::task::Task;
use crate::tiles::encoding::packed::{Packed25, Space25};
use crate::tiles::encoding::slide::Slide;
use crate::tiles::pdb::catalogue::{self, Partition};
use crate::tiles::pdb::views::{CatalogueTables, Views};

/// From this many nodes under the pinwheels on, choosing among all partitions repays their tables.
const VERY_HARD_PASS: f64 = 3e8;
/// How many sampled nodes the candidate partitions are compared on.
const TYPICAL_NODES: usize = 600;
/// How many partitions in turn are paired with their best partner.
const ROUNDS: usize = 3;

/// How to search the pass of `bound` from each end.
#[derive(Clone, Debug)]
pub(super) struct Plan {
    pub(super) bound: u32,
    pub(super) tables: CatalogueTables,
    pub(super) from_board: SidePlan,
    pub(super) from_goal: SidePlan,
}

/// How to search from one end.
#[derive(Clone, Copy, Debug)]
pub(super) struct SidePlan {
    /// The partitions that estimate the distance to the other end.
    pub(super) partitions: [Partition; 2],
    /// The estimated nodes of a one-sided pass with these partitions.
    pub(super) nodes: f64,
}

impl Plan {
    /// Gets the tables for a pass and plans it. Returns `None` if not even the pinwheels fit.
    pub(super) fn choose(
        store: &TableStore,
        task: &Task,
        bound: u32,
        budget: &mut Budget,
    ) -> Result<Option<Self>, Error> {
        let (board, goal): (Packed25, Packed25) = task.reversed_if(false).ends();
        let mut plan = None;
        for uses_all in [false, true] {
            let candidates = |end: Packed25| match uses_all {
                true => catalogue::partitions(end.blank()),
                false => catalogue::pinwheels(end.blank()).to_vec(),
            };
            let keys = [board, goal].map(|end| catalogue::keys(&candidates(end), end.blank()));
            let Some(tables) = store.catalogue(&keys.concat(), budget)? else { break };
            let limits = &budget.for_preparation();
            let choose = |origin, target| {
                let side = Side { tables: &tables, origin, target, bound, limits };
                if uses_all { side.best_of(&candidates(target)) } else { side.with_pinwheels() }
            };
            let (from_board, from_goal) = both(|| choose(board, goal), || choose(goal, board));
            let chosen = Self { bound, tables, from_board: from_board?, from_goal: from_goal? };
            if plan.insert(chosen).nodes() < VERY_HARD_PASS {
                break;
            }
        }
        Ok(plan)
    }

    pub(super) fn side(&self, is_reversed: bool) -> SidePlan {
        if is_reversed { self.from_goal } else { self.from_board }
    }

    /// Returns the nodes of a one-sided pass from the better end.
    pub(super) fn nodes(&self) -> f64 {
        self.from_board.nodes.min(self.from_goal.nodes)
    }
}

/// The pass of `bound` from one end, for sampling.
struct Side<'a> {
    tables: &'a CatalogueTables,
    origin: Packed25,
    target: Packed25,
    bound: u32,
    limits: &'a Limits,
}

impl Side<'_> {
    fn with_pinwheels(&self) -> Result<SidePlan, Error> {
        let partitions = catalogue::pinwheels(self.target.blank());
        Ok(SidePlan { partitions, nodes: self.sample(partitions)?.nodes() })
    }

    /// Pairs a partition with the candidate that prunes most of its nodes, and repeats from that one.
    fn best_of(&self, candidates: &[Partition]) -> Result<SidePlan, Error> {
        let mut best = self.with_pinwheels()?;
        let mut tried = Vec::new();
        let [mut newest, _] = best.partitions;
        while tried.len() < ROUNDS && !tried.contains(&newest) {
            tried.push(newest);
            let paths = self.sample([newest; 2])?.typical_paths(TYPICAL_NODES);
            let paths: Vec<_> = paths.iter().map(|path| slides(path)).collect();
            let pruned_by = |partition: &&Partition| self.count_pruned(**partition, &paths);
            let partner = *candidates.iter().max_by_key(pruned_by).unwrap_or(&newest);

            let partitions = [newest, partner];
            let nodes = self.sample(partitions)?.nodes();
            if nodes < best.nodes {
                best = SidePlan { partitions, nodes };
            }
            newest = partner;
        }
        Ok(best)
    }

    fn sample(&self, partitions: [Partition; 2]) -> Result<PassEstimate<Packed25>, Error> {
        let problem = Problem::new(Space25::new(catalogue::size()), self.origin);
        let ida =
            problem.with_heuristic(Views::new(self.tables, &self.target, partitions)).idastar();
        ida.pruned(&self.tables.pruning).estimate_pass(self.bound, 0, self.limits)
    }

    /// Returns how many of the paths end beyond the bound under one partition. Following a path takes
    /// far fewer look-ups than evaluating its end from scratch.
    fn count_pruned(&self, partition: Partition, paths: &[Vec<Slide>]) -> usize {
        let view = Views::new(self.tables, &self.target, [partition]);
        let (_, at_origin) = view.evaluate(&self.origin);
        let is_pruned = |path: &&Vec<Slide>| {
            let [h] = path.iter().fold(at_origin, |memo, slide| view.after(&memo, slide)).estimates;
            path.len() as u32 + h > self.bound
        };
        paths.iter().filter(is_pruned).count()
    }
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

/// Runs two pieces of work, in parallel if the crate is built with threads.
pub(super) fn both<T: Send>(
    first: impl FnOnce() -> T + Send,
    second: impl FnOnce() -> T + Send,
) -> (T, T) {
    #[cfg(feature = "rayon")]
    return rayon::join(first, second);
    #[cfg(not(feature = "rayon"))]
    (first(), second())
}
