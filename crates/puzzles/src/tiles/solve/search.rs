//! A search that can be saved, resumed and shared among workers.

use std::io;

use search_core::ida::{UnitResult, WorkUnit};
use search_core::internal::BudgetHooks;
use search_core::{Budget, Stats, StopReason};

use super::drive::Phase;
use super::options::{Event, Outcome};
use super::pace::{Forecast, Pace};
use super::state::State;
use super::tables::TableStore;
use super::task::{Task, conclude};
use crate::tiles::model::board::Board;
use crate::tiles::model::error::Error;
use crate::tiles::model::moves::Moves;
use crate::tiles::model::symmetry::Symmetry;

/// The caller's function that stores a checkpoint.
pub(super) type Save<'a> = &'a mut dyn FnMut(&[u8]) -> io::Result<()>;

/// The default search for one board, in a form that can outlive its process and use other machines.
/// [`Solver::start`](crate::tiles::Solver::start) makes one.
///
/// # Examples
///
/// ```
/// use puzzles::tiles::{Board, Solver, Step};
/// use search_core::Limits;
///
/// let board: Board = "14 13 15 7 11 12 9 5 6 0 2 1 4 8 10 3".parse()?;
/// let goal = Board::blank_first(board.size());
/// let solver = Solver::new();
///
/// // A first attempt is stopped.
/// let mut search = solver.start(&board, &goal)?;
/// search.run(&mut Limits::new().nodes(10_000).start(), |_| Ok(()))?;
/// let saved = search.checkpoint();
///
/// // A second resumes from there, and has workers do the long passes.
/// let mut search = solver.start(&board, &goal)?;
/// search.resume(&saved)?;
/// search.use_workers();
/// let mut budget = Limits::new().start();
/// while let Step::Units(units) = search.run(&mut budget, |_| Ok(()))? {
///     for unit in units {
///         search.record(&solver.work(&unit, &Limits::new())?)?;
///     }
/// }
/// assert!(search.is_solved());
/// # Ok::<(), puzzles::tiles::Error>(())
/// ```
#[derive(Debug)]
pub struct Search {
    pub(super) tables: TableStore,
    symmetry: Symmetry,
    is_solvable: bool,
    /// Whether long passes go to workers.
    pub(super) is_shared: bool,
    pub(super) is_resumed: bool,
    /// The part of the search that a checkpoint stores.
    pub(super) state: State,
    pub(super) phase: Phase,
    pub(super) pace: Pace,
    /// The nodes of the previous pass; `None` if another process searched it.
    pub(super) last_pass_nodes: Option<u64>,
    pub(super) forecast: Option<Forecast>,
    /// The units of the current round, up to the last one whose result is still awaited.
    round: Vec<WorkUnit<u32>>,
    /// The nodes that workers have expanded since the last run, which the next run's budget pays for.
    unpaid_nodes: u64,
}

/// How a [run](Search::run) ended.
#[derive(Debug)]
#[non_exhaustive]
pub enum Step {
    /// There is an answer, or a limit was reached.
    Ended(Outcome),
    /// These units are for [`Solver::work`](crate::tiles::Solver::work), on any machine.
    /// [Record](Search::record) the results that arrive, and then run again.
    Units(Vec<WorkUnit<u32>>),
}

impl Search {
    pub(in crate::tiles) fn new(
        tables: TableStore,
        board: &Board,
        goal: &Board,
    ) -> Result<Self, Error> {
        let is_solvable = board.parity(goal)?.is_solvable();
        let (task, symmetry) = Task::canonical(board, goal);
        Ok(Self {
            tables,
            symmetry,
            is_solvable,
            is_shared: false,
            is_resumed: false,
            state: State::new(task)?,
            phase: Phase::Ordinary,
            pace: Pace::new(),
            last_pass_nodes: Some(0),
            forecast: None,
            round: Vec::new(),
            unpaid_nodes: 0,
        })
    }

    /// Returns all that the search has proven and found, with a version and a checksum.
    pub fn checkpoint(&self) -> Vec<u8> {
        self.state.to_bytes()
    }

    /// Replaces the search's progress with a [`checkpoint`](Self::checkpoint). If that holds a
    /// solution, the listener gets it as [`Event::Known`].
    ///
    /// # Errors
    ///
    /// [`Error::Decode`] if the bytes are damaged, newer, or no checkpoint for this board and goal.
    pub fn resume(&mut self, checkpoint: &[u8]) -> Result<(), Error> {
        self.state = State::from_bytes(&self.state.task, checkpoint)?;
        self.is_resumed = true;
        self.phase = if self.state.note.is_hard { Phase::Hard(None) } else { Phase::Ordinary };
        self.last_pass_nodes = None;
        self.forecast = None;
        self.round.clear();
        self.report_known();
        Ok(())
    }

    /// Makes [`run`](Self::run) return the long passes as work units, and search only short ones itself.
    pub fn use_workers(&mut self) {
        self.is_shared = true;
    }

    /// Searches until there is an answer, a limit is reached, or there are units to hand out.
    ///
    /// It calls `save` with a checkpoint every few seconds of searching. Save [another](Self::checkpoint)
    /// after it returns. The nodes of workers count against the budget once they have been recorded.
    ///
    /// # Errors
    ///
    /// [`Error::Save`] with the error of `save`, or [`Error::Stopped`] at a stop that no limit was set for.
    pub fn run(
        &mut self,
        budget: &mut Budget,
        mut save: impl FnMut(&[u8]) -> io::Result<()>,
    ) -> Result<Step, Error> {
        if !self.is_solvable {
            return Ok(Step::Ended(Outcome::Exhausted(Stats::default())));
        }
        self.round.clear();
        budget.charge(std::mem::take(&mut self.unpaid_nodes));
        let end = budget.allowing_any_stop(|budget| self.run_steps(budget, &mut save));
        let Some(end) = end.transpose() else { return Ok(Step::Units(self.round.clone())) };
        conclude(end, self.symmetry, self.state.bound(), self.state.stats(), budget)
            .map(Step::Ended)
    }

    /// Returns the answer, or `None` once there is a round of units to hand out.
    fn run_steps(&mut self, budget: &mut Budget, save: Save<'_>) -> Result<Option<Moves>, Error> {
        while self.round.is_empty() {
            if self.state.bound() > budget.max_cost() {
                return Err(StopReason::Cost.into());
            }
            if let Some(moves) = self.state.answer()? {
                self.state.note.known = Some(moves.clone());
                return Ok(Some(moves));
            }
            self.round = self.step(budget, save)?;
        }
        Ok(None)
    }

    /// Records the result of a unit, and returns whether it was useful. A repeated result, or one of
    /// another search or pass, is not. Results may arrive in any order, and a solution is replayed.
    ///
    /// # Errors
    ///
    /// The result's solution does not solve the board. The search is then unchanged.
    pub fn record(&mut self, result: &UnitResult<u32>) -> Result<bool, Error> {
        if !self.state.record(result)? {
            return Ok(false);
        }
        // It only matters whether any unit is awaited, so trimming one end is enough, and is cheap.
        while self.round.pop_if(|unit| !self.state.checkpoint.awaits(unit)).is_some() {}
        self.unpaid_nodes = self.unpaid_nodes.saturating_add(result.stats().expanded);
        self.tables.record_expansions(self.state.task.goal, result.stats().expanded);
        self.report_progress();
        Ok(true)
    }

    /// Returns whether a result of the current round can still matter. If not, the round may be ended.
    pub fn awaits_results(&self) -> bool {
        !self.round.is_empty()
    }

    /// Returns whether a shortest solution is proven, so that the next [run](Self::run) ends at once.
    pub fn is_solved(&self) -> bool {
        matches!(self.state.answer(), Ok(Some(_)))
    }

    /// Reports the shortest solution so far, as moves of the caller's board.
    pub(super) fn report_known(&self) {
        if let Some(moves) = &self.state.note.known {
            self.tables.notify(Event::Known(self.symmetry.restore(moves)));
        }
    }
}
