//! The default one-sided IDA*: with move pruning, batching and threads where the tables allow them.
//!
//! Each choice of tables is a different type of searcher. [`Passes`] hides the type, since
//! checkpoints and work units are the same for all.

use std::marker::PhantomData;

use search_core::ida::{self, AnyIdaStar};
use search_core::internal::{BudgetHooks, ProvenBound};
use search_core::{
    Budget, Error, Goal, Limits, MovePruning, Prefetch, Problem, SearchResult, Space,
};

use super::loader::AdditivePdbs;
use super::options::Outcome;
use super::task::Task;
use crate::packed::Word;
use crate::tiles::encoding::packed::{PackedBoard, PackedSpace};
use crate::tiles::encoding::slide::Slide;
use crate::tiles::encoding::wide::{WideBoard, WideSpace};
use crate::tiles::heuristics::linear_conflict::LinearConflict;
use crate::tiles::pdb::additive::OneBitHeuristic;
use crate::tiles::pdb::catalogue::Partition;
use crate::tiles::pdb::collection::Pdbs;
use crate::tiles::pdb::views::{CatalogueTables, Views};

pub(super) type Checkpoint = ida::Checkpoint<u32>;
pub(in crate::tiles) type WorkUnit = ida::WorkUnit<u32>;
pub(in crate::tiles) type UnitResult = ida::UnitResult<u32>;

/// The methods of [`AnyIdaStar`], without the type of the space.
pub(super) trait Passes {
    fn run(&mut self, budget: &mut Budget) -> Result<Outcome, Error>;
    fn checkpoint(&self, name: &str) -> Result<Checkpoint, Error>;
    fn advance(&self, checkpoint: &mut Checkpoint, budget: &mut Budget) -> Result<Outcome, Error>;
    fn nodes_left(&self, checkpoint: &Checkpoint, budget: &Budget) -> Result<f64, Error>;
    fn split(
        &self,
        checkpoint: &mut Checkpoint,
        unit_nodes: u64,
        max_units: usize,
        budget: &Budget,
    ) -> Result<Vec<WorkUnit>, Error>;
    fn run_unit(&self, unit: &WorkUnit, limits: &Limits) -> Result<UnitResult, Error>;
    fn record(&self, checkpoint: &mut Checkpoint, result: &UnitResult) -> Result<bool, Error>;
}

struct Erased<S, I>(I, PhantomData<S>);

impl<S: Space<Action = Slide, Cost = u32>, I: AnyIdaStar<S>> Passes for Erased<S, I> {
    fn run(&mut self, budget: &mut Budget) -> Result<Outcome, Error> {
        as_moves::<S>(self.0.run_with(budget, &mut ()))
    }

    fn checkpoint(&self, name: &str) -> Result<Checkpoint, Error> {
        self.0.checkpoint(name)
    }

    fn advance(&self, checkpoint: &mut Checkpoint, budget: &mut Budget) -> Result<Outcome, Error> {
        as_moves::<S>(self.0.advance(checkpoint, budget))
    }

    fn nodes_left(&self, checkpoint: &Checkpoint, budget: &Budget) -> Result<f64, Error> {
        Ok(self.0.estimate_rest(checkpoint, &budget.for_preparation())?.nodes())
    }

    fn split(
        &self,
        checkpoint: &mut Checkpoint,
        unit_nodes: u64,
        max_units: usize,
        budget: &Budget,
    ) -> Result<Vec<WorkUnit>, Error> {
        self.0.split(checkpoint, unit_nodes, max_units, &budget.for_preparation())
    }

    fn run_unit(&self, unit: &WorkUnit, limits: &Limits) -> Result<UnitResult, Error> {
        self.0.run_unit(unit, limits)
    }

    fn record(&self, checkpoint: &mut Checkpoint, result: &UnitResult) -> Result<bool, Error> {
        self.0.record(checkpoint, result)
    }
}

fn erase<'a, S: Space<Action = Slide, Cost = u32> + 'a>(
    ida: impl AnyIdaStar<S> + 'a,
) -> Box<dyn Passes + 'a> {
    Box::new(Erased(ida, PhantomData))
}

/// Reduces the path of a search to the blank's moves.
pub(super) fn as_moves<S: Space<Action = Slide, Cost = u32>>(
    result: SearchResult<S>,
) -> Result<Outcome, Error> {
    let moves = |slides: &[Slide]| slides.iter().map(|slide| slide.direction).collect();
    Ok(result?.map(|path| moves(path.actions()), |cost| cost))
}

/// Calls `parallel` on a searcher, if the crate is built with threads.
macro_rules! on_all_threads {
    ($ida:expr) => {{
        let ida = $ida;
        #[cfg(feature = "rayon")]
        let ida = ida.parallel();
        ida
    }};
}
pub(super) use on_all_threads;

/// Returns the problem of a task whose board fits a word `W`.
pub(super) fn packed_problem<W: Word, const BITS: usize>(
    task: &Task,
) -> Problem<PackedSpace<W, BITS>, impl Goal<PackedBoard<W, BITS>> + Sync + use<W, BITS>> {
    let (origin, target) = task.ends();
    Problem::new(PackedSpace::new(task.goal.size), origin).goal(move |board| *board == target)
}

/// Returns a searcher for either direction that starts at `bound` and needs no tables. It serves to
/// begin a checkpoint and to replay solutions.
pub(super) fn for_replay(task: &Task, bound: u32) -> Box<dyn Passes> {
    if !task.goal.size.has_tables() {
        return forwards(task, None, bound);
    }
    erase(packed_problem::<u128, 5>(task).idastar().assume_solvable().with_proven_bound(bound))
}

/// Returns the searcher that starts at `bound` and uses `pdbs`, or else linear conflict. Both
/// estimate the distance to the goal, so the task must not be reversed.
pub(super) fn forwards<'a>(
    task: &Task,
    pdbs: Option<&'a AdditivePdbs>,
    bound: u32,
) -> Box<dyn Passes + 'a> {
    debug_assert!(!task.is_reversed);
    let goal = task.goal;
    let Some(AdditivePdbs { pdbs, pruning, .. }) = pdbs else {
        let heuristic = LinearConflict::new(goal);
        if goal.size.has_tables() {
            let ida = packed_problem::<u128, 5>(task).with_heuristic(heuristic).idastar();
            return erase(ida.assume_solvable().with_proven_bound(bound));
        }
        let start = WideBoard::new(goal, task.board.clone());
        let problem = Problem::new(WideSpace { goal }, start).goal(WideBoard::is_solved);
        return erase(
            problem.with_heuristic(heuristic).idastar().in_place().with_proven_bound(bound),
        );
    };
    match pdbs {
        // Sparse PDBs mostly stay in the processor's caches, so plain recursion beats batching.
        Pdbs::Sparse(pdbs) => {
            let ida = packed_problem::<u64, 4>(task).with_heuristic(&**pdbs).idastar();
            erase(on_all_threads!(ida.with_proven_bound(bound).pruned(pruning)))
        }
        // A memo is copied at every node, so it has room for as few patterns as possible.
        Pdbs::OneBit(pdbs) => match (goal.size.cells(), pdbs.len()) {
            (..=16, _) => batched(task, OneBitHeuristic::<u64, 4, 2>::new(pdbs), pruning, bound),
            (_, ..=4) => batched(task, OneBitHeuristic::<u128, 5, 4>::new(pdbs), pruning, bound),
            _ => batched(task, OneBitHeuristic::<u128, 5, 5>::new(pdbs), pruning, bound),
        },
    }
}

/// Returns the searcher for either direction of a 24-puzzle, under two partitions of the catalogue.
pub(super) fn with_catalogue<'a>(
    task: &Task,
    tables: &'a CatalogueTables,
    partitions: [Partition; 2],
) -> Box<dyn Passes + 'a> {
    let (_, target) = task.ends();
    batched(task, Views::new(tables, &target, partitions), &tables.pruning, 0)
}

/// Returns the searcher for a heuristic whose tables are too large for the processor's caches.
fn batched<'a, W: Word, const BITS: usize>(
    task: &Task,
    heuristic: impl Prefetch<PackedBoard<W, BITS>, Slide, Cost = u32, Memo: Sync> + Sync + 'a,
    pruning: &'a MovePruning,
    bound: u32,
) -> Box<dyn Passes + 'a> {
    let ida = packed_problem(task).with_heuristic(heuristic).idastar().with_proven_bound(bound);
    erase(on_all_threads!(ida.pruned(pruning).batched()))
}
