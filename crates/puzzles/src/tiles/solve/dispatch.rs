//! Runs one search of a chosen algorithm and heuristic.
//!
//! The engine is generic, so that each search loop is compiled for its encoding and heuristic. Here
//! the choices that were made at run time become types: the encoding and the heuristic first, and
//! then the algorithm.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use search_core::internal::ProvenBound;
use search_core::{
    Blind, Budget, Error, Goal, Heuristic, Problem, Reversible, Searcher, Space, Successors,
};

use super::loader::AdditivePdbs;
use super::options::{Algorithm, Outcome};
use super::passes::{self, as_moves};
use super::tables::BestPdbs;
use super::task::Task;
use crate::packed::Word;
use crate::tiles::encoding::packed::{
    Packed16, Packed25, PackedBoard, PackedSpace, Space16, Space25,
};
use crate::tiles::encoding::slide::{Cells, Slide};
use crate::tiles::encoding::wide::{WideBoard, WideSpace};
use crate::tiles::heuristics::linear_conflict::LinearConflict;
use crate::tiles::heuristics::manhattan::Manhattan;
use crate::tiles::heuristics::misplaced::Misplaced;
use crate::tiles::model::board::Board;
use crate::tiles::pdb::additive::OneBitHeuristic;
use crate::tiles::pdb::collection::Pdbs;

/// A heuristic whose tables, if it has any, are in memory.
#[derive(Clone)]
pub(super) enum ReadyHeuristic {
    Misplaced,
    Manhattan,
    LinearConflict,
    Pdbs(Arc<AdditivePdbs>),
}

impl From<BestPdbs> for ReadyHeuristic {
    fn from(pdbs: BestPdbs) -> Self {
        pdbs.map_or(Self::LinearConflict, Self::Pdbs)
    }
}

/// One search. [`Algorithm::Fast`] stands for its beam search alone.
pub(super) struct OneSearch<'a> {
    pub(super) task: &'a Task,
    pub(super) algorithm: Algorithm,
    pub(super) beam_width: usize,
    /// What earlier searches have proven, so that IDA* need not repeat their passes.
    pub(super) lower_bound: u32,
}

impl OneSearch<'_> {
    /// Returns moves of the canonical board.
    pub(super) fn run(
        &self,
        heuristic: &ReadyHeuristic,
        budget: &mut Budget,
    ) -> Result<Outcome, Error> {
        let goal = self.task.goal;
        let cells = goal.size.cells();
        let ReadyHeuristic::Pdbs(additive) = heuristic else {
            return if cells <= Packed16::MAX_CELLS {
                self.without_pdbs(&Space16::new(goal.size), heuristic, budget)
            } else if cells <= Packed25::MAX_CELLS {
                self.without_pdbs(&Space25::new(goal.size), heuristic, budget)
            } else {
                self.without_pdbs(&WideSpace { goal }, heuristic, budget)
            };
        };
        if self.algorithm == Algorithm::Auto {
            return passes::forwards(self.task, Some(additive), self.lower_bound).run(budget);
        }
        match &additive.pdbs {
            Pdbs::Sparse(pdbs) => self.informed(&Space16::new(goal.size), &**pdbs, budget),
            Pdbs::OneBit(pdbs) => match (cells, pdbs.len()) {
                (..=16, _) => self.one_bit(&OneBitHeuristic::<u64, 4, 2>::new(pdbs), budget),
                (_, ..=4) => self.one_bit(&OneBitHeuristic::<u128, 5, 4>::new(pdbs), budget),
                _ => self.one_bit(&OneBitHeuristic::<u128, 5, 5>::new(pdbs), budget),
            },
        }
    }

    fn problem<'s, S: TileSpace>(
        &self,
        space: &'s S,
    ) -> Problem<&'s S, impl Goal<S::State> + use<S>> {
        let solved = space.encode(&self.task.goal.board());
        Problem::new(space, space.encode(&self.task.board)).goal(move |board| *board == solved)
    }

    fn without_pdbs<S: TileSpace>(
        &self,
        space: &S,
        heuristic: &ReadyHeuristic,
        budget: &mut Budget,
    ) -> Result<Outcome, Error> {
        let goal = self.task.goal;
        match (self.algorithm, heuristic) {
            (Algorithm::Bfs, _) => run(self.problem(space).bfs(), budget),
            (Algorithm::Bidirectional, _) => {
                let solved = space.encode(&goal.board());
                run(self.problem(space).goal_states([solved]).bidirectional(), budget)
            }
            (Algorithm::Iddfs, _) => space.idastar(self, Blind::default(), budget),
            (_, ReadyHeuristic::Misplaced) => self.informed(space, Misplaced::new(goal), budget),
            (_, ReadyHeuristic::Manhattan) => self.informed(space, Manhattan::new(goal), budget),
            _ => self.informed(space, LinearConflict::new(goal), budget),
        }
    }

    fn informed<S: TileSpace>(
        &self,
        space: &S,
        heuristic: impl Heuristic<S::State, Slide, Cost = u32>,
        budget: &mut Budget,
    ) -> Result<Outcome, Error> {
        match self.algorithm {
            Algorithm::AStar => run(self.problem(space).with_heuristic(heuristic).astar(), budget),
            Algorithm::Fast => {
                run(self.problem(space).with_heuristic(heuristic).beam(self.beam_width), budget)
            }
            // Move pruning is learned along with the PDBs, so without them `Auto` is plain IDA* too.
            _ => space.idastar(self, heuristic, budget),
        }
    }

    fn one_bit<W: Word, const BITS: usize, const PATTERNS: usize>(
        &self,
        heuristic: &OneBitHeuristic<'_, W, BITS, PATTERNS>,
        budget: &mut Budget,
    ) -> Result<Outcome, Error> {
        let space = &PackedSpace::<W, BITS>::new(self.task.goal.size);
        if self.algorithm != Algorithm::AStar {
            return self.informed(space, heuristic, budget);
        }
        let state = space.encode(&self.task.board);
        let (h, memo) = heuristic.evaluate(&state);
        let problem =
            Problem::new(WithMemos { space, heuristic }, StateWithMemo { state, h, memo });
        // The patterns hold every tile, so h is zero at the goal and nowhere else.
        run(problem.goal(|node| node.h == 0).heuristic(|node| node.h).astar(), budget)
    }
}

fn run<S: Space<Action = Slide, Cost = u32>>(
    mut searcher: impl Searcher<S>,
    budget: &mut Budget,
) -> Result<Outcome, Error> {
    as_moves::<S>(searcher.run_with(budget, &mut ()))
}

/// What packed and wide boards do differently.
trait TileSpace: Reversible<State: Cells, Action = Slide, Cost = u32> {
    fn encode(&self, board: &Board) -> Self::State;

    /// Runs IDA* on one thread and without move pruning.
    fn idastar(
        &self,
        search: &OneSearch<'_>,
        heuristic: impl Heuristic<Self::State, Slide, Cost = u32>,
        budget: &mut Budget,
    ) -> Result<Outcome, Error>;
}

impl<W: Word, const BITS: usize> TileSpace for PackedSpace<W, BITS> {
    fn encode(&self, board: &Board) -> Self::State {
        PackedBoard::new(board)
    }

    fn idastar(
        &self,
        search: &OneSearch<'_>,
        heuristic: impl Heuristic<Self::State, Slide, Cost = u32>,
        budget: &mut Budget,
    ) -> Result<Outcome, Error> {
        let ida = search.problem(self).with_heuristic(heuristic).idastar();
        // Parity has shown that there is a solution, so IDA* ends without checking for cycles.
        run(ida.with_proven_bound(search.lower_bound).assume_solvable(), budget)
    }
}

impl TileSpace for WideSpace {
    fn encode(&self, board: &Board) -> WideBoard {
        WideBoard::new(self.goal, board.clone())
    }

    fn idastar(
        &self,
        search: &OneSearch<'_>,
        heuristic: impl Heuristic<WideBoard, Slide, Cost = u32>,
        budget: &mut Budget,
    ) -> Result<Outcome, Error> {
        // A wide board has no PDBs to upgrade to, so there is never an earlier bound to start at.
        let problem = search.problem(self).goal(WideBoard::is_solved);
        run(problem.with_heuristic(heuristic).idastar().in_place(), budget)
    }
}

/// A space whose states carry their memo, for A* with one-bit PDBs.
///
/// A* stores states but no memos, so it would evaluate each state that it expands from scratch.
/// With one-bit PDBs that is a walk all the way to the goal.
struct WithMemos<'a, S, H> {
    space: &'a S,
    heuristic: &'a H,
}

/// The estimate and the memo follow from the state, so equality and hashing leave them out.
#[derive(Clone)]
struct StateWithMemo<State, Memo> {
    state: State,
    h: u32,
    memo: Memo,
}

impl<State: Eq, Memo> PartialEq for StateWithMemo<State, Memo> {
    fn eq(&self, other: &Self) -> bool {
        self.state == other.state
    }
}

impl<State: Eq, Memo> Eq for StateWithMemo<State, Memo> {}

impl<State: Hash, Memo> Hash for StateWithMemo<State, Memo> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.state.hash(hasher);
    }
}

impl<S, H> Space for WithMemos<'_, S, H>
where
    S: Space<State: Eq, Action = Slide, Cost = u32>,
    H: Heuristic<S::State, Slide, Cost = u32>,
{
    type State = StateWithMemo<S::State, H::Memo>;
    type Action = Slide;
    type Cost = u32;

    fn successors(&self, parent: &Self::State, next: &mut impl Successors<Self>) {
        let listed = self.space.for_each_successor(&parent.state, |slide, state, cost| {
            // With no limit on the slack, the memo is always complete.
            let (h, memo) = self.heuristic.update(&parent.memo, &slide, &state, u32::MAX);
            next.push(slide, StateWithMemo { state, h, memo }, cost);
        });
        if let Err(error) = listed {
            next.fail(error);
        }
    }
}
