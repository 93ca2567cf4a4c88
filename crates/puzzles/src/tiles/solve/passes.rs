//! One-sided IDA* on a checkpoint, under any heuristic and encoding.
//!
//! Each choice is another type of the engine's. They meet again behind [`Passes`], since a checkpoint and
//! its units are the same for all.

use search_core::ida::{AnyIdaStar, Checkpoint, UnitResult, WorkUnit};
use search_core::internal::ProvenBound;
use search_core::{Budget, Error, Limits, MovePruning, Path, Prefetch, Problem, Space};

use super::task::{Ends, Task};
use crate::tiles::encoding::packed::{Packed16, Packed25, Space16, Space25};
use crate::tiles::encoding::slide::Slide;
use crate::tiles::encoding::wide::{WideBoard, WideSpace};
use crate::tiles::heuristics::linear_conflict::LinearConflict;
use crate::tiles::model::moves::Moves;
use crate::tiles::pdb::additive::OneBitHeuristic;
use crate::tiles::pdb::collection::Pdbs;
use crate::tiles::solve::outcome::Outcome;
use crate::tiles::solve::strategy::ActiveHeuristic;

/// [`AnyIdaStar`] without its space.
pub(super) trait Passes {
    fn advance(
        &self,
        checkpoint: &mut Checkpoint<u32>,
        budget: &mut Budget,
    ) -> Result<Outcome, Error>;
    fn nodes_left(&self, checkpoint: &Checkpoint<u32>, limits: &Limits) -> Result<f64, Error>;
    fn split(
        &self,
        checkpoint: &mut Checkpoint<u32>,
        unit_nodes: u64,
        max_units: usize,
        limits: &Limits,
    ) -> Result<Vec<WorkUnit<u32>>, Error>;
    fn run_unit(&self, unit: &WorkUnit<u32>, limits: &Limits) -> Result<UnitResult<u32>, Error>;
    fn record(
        &self,
        checkpoint: &mut Checkpoint<u32>,
        result: &UnitResult<u32>,
    ) -> Result<bool, Error>;
    fn checkpoint(&self, name: &str) -> Result<Checkpoint<u32>, Error>;
}

impl<S: Space<Action = Slide, Cost = u32>, I: AnyIdaStar<S>> Passes for Erased<S, I> {
    fn advance(
        &self,
        checkpoint: &mut Checkpoint<u32>,
        budget: &mut Budget,
    ) -> Result<Outcome, Error> {
        Ok(self.0.advance(checkpoint, budget)?.map(moves_of, |cost| cost))
    }

    fn nodes_left(&self, checkpoint: &Checkpoint<u32>, limits: &Limits) -> Result<f64, Error> {
        Ok(self.0.estimate_rest(checkpoint, limits)?.nodes())
    }

    fn split(
        &self,
        checkpoint: &mut Checkpoint<u32>,
        unit_nodes: u64,
        max_units: usize,
        limits: &Limits,
    ) -> Result<Vec<WorkUnit<u32>>, Error> {
        self.0.split(checkpoint, unit_nodes, max_units, limits)
    }

    fn run_unit(&self, unit: &WorkUnit<u32>, limits: &Limits) -> Result<UnitResult<u32>, Error> {
        self.0.run_unit(unit, limits)
    }

    fn record(
        &self,
        checkpoint: &mut Checkpoint<u32>,
        result: &UnitResult<u32>,
    ) -> Result<bool, Error> {
        self.0.record(checkpoint, result)
    }

    fn checkpoint(&self, name: &str) -> Result<Checkpoint<u32>, Error> {
        self.0.checkpoint(name)
    }
}

struct Erased<S, I>(I, std::marker::PhantomData<S>);

fn erase<'a, S: Space<Action = Slide, Cost = u32> + 'a>(
    ida: impl AnyIdaStar<S> + 'a,
) -> Box<dyn Passes + 'a> {
    Box::new(Erased(ida, std::marker::PhantomData))
}

pub(super) fn moves_of<State>(path: Path<State, Slide>) -> Moves {
    path.actions().iter().map(|slide| slide.direction).collect()
}

/// Calls `parallel` on a searcher, if there are threads.
macro_rules! on_all_threads {
    ($ida:expr) => {{
        let ida = $ida;
        #[cfg(feature = "rayon")]
        let ida = ida.parallel();
        ida
    }};
}
pub(super) use on_all_threads;

/// Returns a searcher that needs no tables, and starts at `bound`. It serves to begin a checkpoint and to
/// replay solutions.
pub(super) fn bare(task: &Task, bound: u32) -> Box<dyn Passes> {
    if !task.goal.size.has_tables() {
        return wide(task, bound);
    }
    let Ends { origin, target } = task.ends();
    erase(
        Problem::new(Space25::new(task.goal.size), origin)
            .goal_states([target])
            .idastar()
            .assume_solvable()
            .with_proven_bound(bound),
    )
}

fn wide(task: &Task, bound: u32) -> Box<dyn Passes> {
    let start = WideBoard::new(task.goal, task.board.clone());
    let problem = Problem::new(WideSpace { goal: task.goal }, start).goal(WideBoard::is_solved);
    erase(
        problem
            .with_heuristic(LinearConflict::new(task.goal))
            .idastar()
            .in_place()
            .with_proven_bound(bound),
    )
}

/// Returns the searcher for one of the solver's usual heuristics. The task must not be reversed.
pub(super) fn usual<'a>(task: &Task, heuristic: &'a ActiveHeuristic) -> Box<dyn Passes + 'a> {
    debug_assert!(!task.is_reversed);
    let size = task.goal.size;
    if !size.has_tables() {
        return wide(task, 0);
    }
    let ActiveHeuristic::Pdbs(additive) = heuristic else {
        let Ends { origin, target } = task.ends();
        let problem = Problem::new(Space25::new(size), origin).goal_states([target]);
        return erase(
            problem.with_heuristic(LinearConflict::new(task.goal)).idastar().assume_solvable(),
        );
    };
    let pruning = &additive.pruning;
    match &additive.pdbs {
        Pdbs::Sparse(pdbs) => {
            let problem = Problem::new(Space16::new(size), Packed16::new(&task.board));
            let problem = problem.goal_states([Packed16::new(&task.goal.board())]);
            erase(on_all_threads!(problem.with_heuristic(&**pdbs).idastar().pruned(pruning)))
        }
        // A memo is copied at every node, so it has room for as few patterns as will do.
        Pdbs::OneBit(pdbs) if pdbs.len() <= 4 => {
            batched(task, OneBitHeuristic::<u128, 5, 4>::new(pdbs), pruning)
        }
        Pdbs::OneBit(pdbs) => batched(task, OneBitHeuristic::<u128, 5, 5>::new(pdbs), pruning),
    }
}

/// Returns the searcher for a heuristic whose tables miss the cache.
pub(super) fn batched<'a>(
    task: &Task,
    heuristic: impl Prefetch<Packed25, Slide, Cost = u32, Memo: Sync> + Sync + 'a,
    pruning: &'a MovePruning,
) -> Box<dyn Passes + 'a> {
    let Ends { origin, target } = task.ends();
    let problem =
        Problem::new(Space25::new(task.goal.size), origin).goal(move |board| *board == target);
    erase(on_all_threads!(problem.with_heuristic(heuristic).idastar().pruned(pruning).batched()))
}
