//! A search that can be saved, resumed and shared out.

use std::io;

use search_core::ida::{UnitResult, WorkUnit};
use search_core::internal::BudgetHooks;
use search_core::{Budget, Solution, Stats, Stopped};

use super::drive::{Driver, End};
use super::session::Session;
use super::state::State;
use super::task::Task;
use crate::tiles::model::board::Board;
use crate::tiles::model::error::Error;
use crate::tiles::model::moves::Moves;
use crate::tiles::model::symmetry::Symmetry;
use crate::tiles::solve::event::Event;
use crate::tiles::solve::outcome::Outcome;
use crate::tiles::solve::tables::PdbRegistry;

/// The default search for one board, in a form that can outlive its process and use other machines. It is
/// made by [`Solver::start`](crate::tiles::Solver::start).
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
/// search.run(&mut Limits::new().nodes(10_000).start(), |_| {}, |_| Ok(()))?;
/// let saved = search.checkpoint();
///
/// // A second goes on from there, and has workers do the long passes.
/// let mut search = solver.start(&board, &goal)?;
/// search.resume(&saved)?;
/// search.share_out();
/// let mut budget = Limits::new().start();
/// while let Step::Units(units) = search.run(&mut budget, |_| {}, |_| Ok(()))? {
///     for unit in units {
///         search.record(&solver.work(&unit, &Limits::new(), |_| {})?, |_| {})?;
///     }
/// }
/// assert_eq!(search.known().unwrap().len(), 57);
/// # Ok::<(), puzzles::tiles::Error>(())
/// ```
#[derive(Debug)]
pub struct Search<'a> {
    registry: &'a PdbRegistry,
    symmetry: Symmetry,
    is_solvable: bool,
    state: State,
    session: Session,
    /// The units that were handed out last, up to the last one that is still awaited.
    round: Vec<WorkUnit<u32>>,
    /// What workers have expanded since the last run, which is yet to be charged to its budget.
    unpaid_nodes: u64,
}

/// How a [run](Search::run) ended.
#[derive(Debug)]
#[non_exhaustive]
pub enum Step {
    /// There is an answer, or a limit was reached.
    Ended(Outcome),
    /// These units are for [`Solver::work`](crate::tiles::Solver::work), on any machine.
    /// [Record](Search::record) the results that come, and then run again.
    Units(Vec<Vec<u8>>),
}

impl<'a> Search<'a> {
    pub(in crate::tiles) fn new(
        registry: &'a PdbRegistry,
        board: &Board,
        goal: &Board,
    ) -> Result<Self, Error> {
        let is_solvable = board.parity(goal)?.is_solvable();
        let symmetry = Symmetry::of(goal);
        let task = Task {
            goal: symmetry.canonical_goal(),
            board: symmetry.canonicalise(board, goal),
            is_reversed: false,
        };
        let session = Session::new(false, false);
        Ok(Self {
            registry,
            symmetry,
            is_solvable,
            state: State::new(task)?,
            session,
            round: Vec::new(),
            unpaid_nodes: 0,
        })
    }

    /// Returns all that it has proven and found, with a version and a checksum.
    pub fn checkpoint(&self) -> Vec<u8> {
        self.state.to_bytes()
    }

    /// Goes on from a [`checkpoint`](Self::checkpoint), in place of its own progress.
    ///
    /// # Errors
    ///
    /// [`Error::Decode`] if the bytes are damaged, newer, or no checkpoint for this board and goal.
    pub fn resume(&mut self, checkpoint: &[u8]) -> Result<(), Error> {
        self.state = State::from_bytes(&self.state.task, checkpoint)?;
        self.session = Session::new(true, self.session.is_sharing);
        self.round.clear();
        Ok(())
    }

    /// Makes [`run`](Self::run) return the long passes as units, and search only short ones itself.
    pub fn share_out(&mut self) {
        self.session.is_sharing = true;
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
        notify: impl Fn(Event) + Sync,
        mut save: impl FnMut(&[u8]) -> io::Result<()>,
    ) -> Result<Step, Error> {
        let mut failure = None;
        let end = self.drive(budget, &notify, &mut |state| {
            save(&state.to_bytes()).map_err(|error| {
                // The engine's error has no room for this one, so it waits here while the run is stopped.
                failure = Some(error);
                search_core::StopReason::Cancelled.into()
            })
        });
        match failure {
            Some(error) => Err(Error::Save(error)),
            None => end,
        }
    }

    pub(in crate::tiles) fn run_unsaved(
        &mut self,
        budget: &mut Budget,
        notify: &(dyn Fn(Event) + Sync),
    ) -> Result<Outcome, Error> {
        match self.drive(budget, notify, &mut |_| Ok(()))? {
            Step::Ended(outcome) => Ok(outcome),
            Step::Units(_) => unreachable!("this search is not shared out"),
        }
    }

    fn drive(
        &mut self,
        budget: &mut Budget,
        notify: &(dyn Fn(Event) + Sync),
        save: &mut dyn FnMut(&State) -> Result<(), search_core::Error>,
    ) -> Result<Step, Error> {
        if !self.is_solvable {
            return Ok(Step::Ended(Outcome::Exhausted(Stats::default())));
        }
        self.round.clear();
        budget.charge(std::mem::take(&mut self.unpaid_nodes));
        // The search is on the canonical board, so all moves that leave it are mapped back.
        let symmetry = self.symmetry;
        let notify = &|event| match event {
            Event::Known(moves) => notify(Event::Known(symmetry.restore_all(&moves))),
            event => notify(event),
        };
        let mut driver = Driver {
            state: &mut self.state,
            session: &mut self.session,
            registry: self.registry,
            notify,
            save,
        };
        let end = budget.allowing_any_stop(|budget| driver.run(budget));

        let bound = self.state.bound();
        let stats = self.state.stats();
        Ok(match end {
            Ok(End::Solved(moves)) => {
                let solution =
                    Solution::new(symmetry.restore_all(&moves), moves.len() as u32, bound, stats);
                self.state.note.known = Some(moves);
                Step::Ended(Outcome::Found(solution))
            }
            Ok(End::Units(units)) => {
                self.round = units;
                Step::Units(self.round.iter().map(WorkUnit::to_bytes).collect())
            }
            Err(error) => {
                let reason = budget.check_stop(error.into_stop()?)?;
                Step::Ended(Outcome::Stopped(Stopped::new(reason, bound, stats)))
            }
        })
    }

    /// Takes in the result of a unit, and returns whether it was of use. One that has come before, or is of
    /// another search or pass, is not. Results may come in any order, and a solution is replayed.
    ///
    /// # Errors
    ///
    /// The bytes are garbled, or their solution is none. Nothing has changed then.
    pub fn record(&mut self, result: &[u8], notify: impl Fn(Event) + Sync) -> Result<bool, Error> {
        let result = UnitResult::from_bytes(result)?;
        if !self.state.record(&result)? {
            return Ok(false);
        }
        // Only whether any unit is awaited matters, and trimming one end keeps that cheap for each result.
        while self.round.pop_if(|unit| !self.state.checkpoint.awaits(unit)).is_some() {}
        self.unpaid_nodes = self.unpaid_nodes.saturating_add(result.stats().expanded);
        self.registry.record_expansions(self.state.task.goal, result.stats().expanded);
        if let Some(event) = self.session.forecast.and_then(|forecast| forecast.event(&self.state))
        {
            notify(event);
        }
        Ok(true)
    }

    /// Returns whether a result of the last units can still matter. If not, their round may be ended.
    pub fn awaits_results(&self) -> bool {
        !self.round.is_empty()
    }

    /// Returns whether a shortest solution is proven, so that the next [run](Self::run) ends at once.
    pub fn is_solved(&self) -> bool {
        matches!(self.state.answer(), Ok(Some(_)))
    }

    /// Returns the shortest solution that it knows, which may not be proven.
    pub fn known(&self) -> Option<Moves> {
        self.state.note.known.as_ref().map(|moves| self.symmetry.restore_all(moves))
    }
}
