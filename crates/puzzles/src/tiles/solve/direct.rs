//! Solving one board without a checkpoint, as a series of searches with ever better heuristics.
//! IDA* starts at the bound that the previous search proved; A* starts afresh.

use search_core::internal::BudgetHooks;
use search_core::{Budget, Stats, StopReason};

use super::dispatch::{OneSearch, ReadyHeuristic};
use super::options::{Algorithm, Heuristic, Outcome};
use super::row_by_row;
use super::task::{Task, conclude};
use crate::tiles::model::board::Board;
use crate::tiles::model::error::Error;
use crate::tiles::model::moves::Moves;
use crate::tiles::pdb::partition::Level;
use crate::tiles::solver::Solver;

/// The nodes that [`Algorithm::Fast`] gives IDA* before its beam, in layers of that beam: without
/// PDBs, and then with them. A beam has dozens of layers, so these attempts cost little.
const FIRST_ATTEMPT_LAYERS: u64 = 4;
const SECOND_ATTEMPT_LAYERS: u64 = 16;

/// Solves a solvable board. If the solver's heuristic needs tables, the board's size must have them.
pub(in crate::tiles) fn solve(
    solver: &Solver,
    board: &Board,
    goal: &Board,
    budget: &mut Budget,
) -> Result<Outcome, Error> {
    let (task, symmetry) = Task::canonical(board, goal);
    let mut series = Series { solver, task, lower_bound: 0, stats: Stats::default() };
    let end = budget.allowing_any_stop(|budget| match solver.algorithm {
        Algorithm::Fast => series.solve_fast(budget),
        _ => series.solve_optimally(budget),
    });
    conclude(end, symmetry, series.lower_bound, series.stats, budget)
}

/// The searches for one board, and what they have proven and cost so far.
struct Series<'a> {
    solver: &'a Solver,
    task: Task,
    lower_bound: u32,
    stats: Stats,
}

impl Series<'_> {
    fn solve_optimally(&mut self, budget: &mut Budget) -> Result<Moves, Error> {
        let Solver { tables, algorithm, .. } = self.solver;
        let goal = self.task.goal;
        let fixed = self.fixed_heuristic(budget)?;
        loop {
            let (heuristic, nodes_until_upgrade) = match &fixed {
                Some(fixed) => (fixed.clone(), None),
                None => {
                    let (pdbs, nodes) = tables.upgrade_if_due(goal, budget)?;
                    (pdbs.into(), nodes)
                }
            };
            let expanded_before = self.stats.expanded;
            let end = self.search(*algorithm, &heuristic, nodes_until_upgrade, budget);
            // Nodes under a fixed heuristic count too: they show that this solver gets hard boards.
            tables.record_expansions(goal, self.stats.expanded - expanded_before);
            if let Some(moves) = end? {
                return Ok(moves);
            }
        }
    }

    /// Finds some solution, by the first of these that gives one: a short run of IDA*, another
    /// with better estimates, a beam, and solving row by row.
    fn solve_fast(&mut self, budget: &mut Budget) -> Result<Moves, Error> {
        let moves = match self.try_idastar_and_beam(budget)? {
            Some(moves) => moves,
            // The last resort needs little memory, so no PDBs are counted against its limit.
            None => row_by_row::solve(self.task.goal, &self.task.board, budget, &mut self.stats)?,
        };
        if moves.len() as u64 > budget.max_cost() {
            return Err(StopReason::Cost.into());
        }
        Ok(moves)
    }

    fn try_idastar_and_beam(&mut self, budget: &mut Budget) -> Result<Option<Moves>, Error> {
        let Solver { tables, beam_width, .. } = self.solver;
        let goal = self.task.goal;
        let nodes_of = |layers: u64| Some((*beam_width as u64).saturating_mul(layers));
        let fixed = self.fixed_heuristic(budget)?;

        // An easy board is solved optimally, with no wait for PDBs. A hard one gets a lower bound.
        let first = fixed.clone().unwrap_or(ReadyHeuristic::LinearConflict);
        let moves =
            self.attempt(Algorithm::IdaStar, &first, nodes_of(FIRST_ATTEMPT_LAYERS), budget)?;
        // Past 25 cells there are no PDBs to steer a beam, and each of its nodes would copy a board.
        if moves.is_some() || !goal.size.has_tables() {
            return Ok(moves);
        }

        // Loading the large PDBs and building the small ones each take only a moment.
        let best = match fixed {
            Some(fixed) => fixed,
            None => match tables.cached_pdbs(goal, budget)? {
                Some(large) => ReadyHeuristic::Pdbs(large),
                None => tables.pdbs(goal, Level::Small, budget)?.into(),
            },
        };
        // A longer run of IDA* may still prove a solution optimal, which a beam seldom does.
        match self.attempt(Algorithm::IdaStar, &best, nodes_of(SECOND_ATTEMPT_LAYERS), budget)? {
            Some(moves) => Ok(Some(moves)),
            None => self.attempt(Algorithm::Fast, &best, None, budget),
        }
    }

    /// Returns the heuristic to use throughout, or `None` if it is to be upgraded along the way.
    fn fixed_heuristic(&self, budget: &mut Budget) -> Result<Option<ReadyHeuristic>, Error> {
        let level = match self.solver.heuristic {
            // A blind search ignores its heuristic, and must not wait for tables.
            _ if !self.solver.algorithm.uses_heuristic() => {
                return Ok(Some(ReadyHeuristic::Misplaced));
            }
            Heuristic::Auto => return Ok(None),
            Heuristic::Misplaced => return Ok(Some(ReadyHeuristic::Misplaced)),
            Heuristic::Manhattan => return Ok(Some(ReadyHeuristic::Manhattan)),
            Heuristic::LinearConflict => return Ok(Some(ReadyHeuristic::LinearConflict)),
            Heuristic::SmallTables => Level::Small,
            Heuristic::LargeTables => Level::Large,
        };
        let pdbs = self.solver.tables.pdbs(self.task.goal, level, budget)?;
        Ok(Some(ReadyHeuristic::Pdbs(pdbs.ok_or(StopReason::Memory)?)))
    }

    /// Like [`search`](Self::search), but also returns `None` at a stop that another algorithm might avoid.
    fn attempt(
        &mut self,
        algorithm: Algorithm,
        heuristic: &ReadyHeuristic,
        max_nodes: Option<u64>,
        budget: &mut Budget,
    ) -> Result<Option<Moves>, Error> {
        match self.search(algorithm, heuristic, max_nodes, budget) {
            Err(Error::Stopped(StopReason::Depth | StopReason::Width | StopReason::Memory)) => {
                Ok(None)
            }
            end => end,
        }
    }

    /// Makes one search. Returns `None` if it reaches `max_nodes` while the budget still has nodes.
    fn search(
        &mut self,
        algorithm: Algorithm,
        heuristic: &ReadyHeuristic,
        max_nodes: Option<u64>,
        budget: &mut Budget,
    ) -> Result<Option<Moves>, Error> {
        let max_nodes = max_nodes.unwrap_or(u64::MAX);
        let leaves_nodes = max_nodes < budget.nodes_left();
        let Self { solver, ref task, lower_bound, .. } = *self;
        let search = OneSearch { task, algorithm, beam_width: solver.beam_width, lower_bound };
        let outcome = budget.with_held(solver.tables.bytes(), |budget| {
            budget.with_nodes(max_nodes, |budget| search.run(heuristic, budget))
        })?;

        // The limit is charged for all the solver's PDBs, but the figures are of this search alone.
        let mut stats = outcome.stats();
        if let ReadyHeuristic::Pdbs(pdbs) = heuristic {
            stats.peak_memory += pdbs.bytes;
        }
        self.stats += stats;

        match outcome {
            Outcome::Found(solution) => {
                self.lower_bound = lower_bound.max(solution.lower_bound());
                Ok(Some(solution.into_path()))
            }
            Outcome::Stopped(stop) => {
                self.lower_bound = lower_bound.max(stop.lower_bound());
                match stop.reason() {
                    StopReason::Nodes if leaves_nodes => Ok(None),
                    reason => Err(reason.into()),
                }
            }
            // Parity has shown the board to be solvable, so only a beam can run out of states.
            Outcome::Exhausted(_) => Err(StopReason::Width.into()),
        }
    }
}
