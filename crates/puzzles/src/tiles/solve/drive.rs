//! Which search comes next.
//!
//! A board starts with ordinary passes, under the best heuristic that the solver has. A 24-puzzle whose
//! next pass would be long is *hard*. From then on each pass gets a plan, beams, and a search from both sides.
//!
//! Ordinary passes find the first shortest solution in the order of the moves, whatever the heuristic, and
//! the other methods may find another. So that the answer does not depend on what a cache or an earlier board
//! has left, a board is judged hard by the large tables alone, and its plans never ask what is at hand.

use search_core::ida::WorkUnit;
use search_core::internal::BudgetHooks;
use search_core::{Budget, Error, StopReason};

use super::note::Guide;
use super::pace::SliceEnd;
use super::passes::{self, Passes};
use super::session::{Forecast, Session};
use super::state::State;
use crate::tiles::model::moves::Moves;
use crate::tiles::pdb::partition::Level;
use crate::tiles::solve::event::{Event, Notify};
use crate::tiles::solve::loader::PdbUnavailable;
use crate::tiles::solve::strategy::ActiveHeuristic;
use crate::tiles::solve::tables::{NextStep, PdbRegistry};

/// After a pass of fewer nodes than this, the next is too short to be worth an estimate.
const SHORT_PASS: u64 = 1_000_000;
/// A pass of this many nodes under the large tables makes a board hard. It takes some seconds, as the
/// further tables of the pinwheels do to build.
const HARD_PASS: f64 = 5e7;
/// A weaker heuristic gives way to a better at this many, which is so much less that no pass that the large
/// tables would call hard is made without them.
const LONGEST_WEAK_PASS: f64 = HARD_PASS / 2.0;

/// Less than this is searched sooner than a worker could be started.
pub(super) const MIN_SHARED_NODES: f64 = 2e5;
/// A unit takes a few seconds, beside which loading tables is brief.
const UNIT_NODES: f64 = 3e7;
/// A short pass is cut into smaller units, so that several workers have a part in it.
const MIN_UNITS: f64 = 16.0;
const MIN_UNIT_NODES: f64 = 5e4;
/// A round waits for its slowest unit, so it should have many for each worker.
const MAX_UNITS: usize = 2048;

/// How a run ended, if no limit stopped it.
pub(super) enum End {
    Solved(Moves),
    Units(Vec<WorkUnit<u32>>),
}

/// What follows one step of a run.
pub(super) enum Next {
    AnotherStep,
    HandOut(Vec<WorkUnit<u32>>),
}

/// One run of a search.
pub(super) struct Driver<'a> {
    pub(super) state: &'a mut State,
    pub(super) session: &'a mut Session,
    pub(super) registry: &'a PdbRegistry,
    pub(super) notify: Notify<'a>,
    /// Is called whenever there is progress worth keeping. Its error ends the run.
    pub(super) save: &'a mut dyn FnMut(&State) -> Result<(), Error>,
}

impl Driver<'_> {
    pub(super) fn run(&mut self, budget: &mut Budget) -> Result<End, Error> {
        loop {
            if self.state.bound() > budget.max_cost() {
                return Err(StopReason::Cost.into());
            }
            if let Some(moves) = self.state.answer()? {
                return Ok(End::Solved(moves));
            }
            let next = if self.state.note.is_hard && !self.session.lacks_shelf {
                self.hard_pass(budget)?
            } else {
                self.ordinary_pass(budget)?
            };
            if let Next::HandOut(units) = next {
                return Ok(End::Units(units));
            }
        }
    }

    /// Takes one step of an ordinary pass: a slice, a round of units, or a change of method.
    fn ordinary_pass(&mut self, budget: &mut Budget) -> Result<Next, Error> {
        self.state.turn(false)?;
        let goal = self.state.task.goal;
        let Some((heuristic, nodes_until_upgrade)) = self.heuristic(budget)? else {
            return Ok(Next::AnotherStep);
        };
        let passes = passes::usual(&self.state.task, &heuristic);
        let is_final = nodes_until_upgrade == u64::MAX;
        let upgrade_after = if is_final { None } else { Some(nodes_until_upgrade) };
        if let Some(next) = self.judge_pass(&*passes, heuristic.level(), upgrade_after, budget)? {
            return Ok(next);
        }

        let bound = self.state.bound();
        let expanded_before = self.state.stats().expanded;
        let pass_nodes_before = self.state.checkpoint.pass_nodes();
        let end = budget.with_held(self.registry.bytes(), |budget| {
            self.session.pace.slice(bound, nodes_until_upgrade, budget, |budget| {
                passes.advance(&mut self.state.checkpoint, budget)
            })
        });
        let expanded = self.state.stats().expanded - expanded_before;
        self.registry.record_expansions(goal, expanded);
        self.note_memory(heuristic.bytes() + self.state.checkpoint.stats().peak_memory);
        match end? {
            SliceEnd::PassOver => self.end_pass(bound, pass_nodes_before + expanded),
            SliceEnd::Paused if expanded >= SHORT_PASS => {
                self.report(|state| {
                    passes.nodes_left(&state.checkpoint, &budget.for_preparation())
                })?;
            }
            SliceEnd::Paused => {}
        }
        self.save_unless_solved()?;
        Ok(Next::AnotherStep)
    }

    /// Samples a pass that may be long. Returns what follows if it is not to be searched here and now:
    /// because the board is hard, because better tables come first, or because it is for the workers.
    fn judge_pass(
        &mut self,
        passes: &dyn Passes,
        level: Option<Level>,
        upgrade_after: Option<u64>,
        budget: &Budget,
    ) -> Result<Option<Next>, Error> {
        let may_be_long = self.session.last_pass_nodes.is_none_or(|nodes| nodes >= SHORT_PASS);
        let may_be_hard = self.state.task.has_catalogue()
            && self.state.is_pass_untouched()
            && may_be_long
            && !self.session.lacks_shelf;
        if !may_be_hard && !self.session.is_sharing {
            return Ok(None);
        }
        let limits = budget.for_preparation();
        let nodes = match self.forecast(|state| passes.nodes_left(&state.checkpoint, &limits)) {
            // The pass itself needs less memory than its sample.
            Err(Error::Stopped(StopReason::Memory)) => return Ok(None),
            nodes => nodes?,
        };
        if may_be_hard && level == Some(Level::Large) && nodes >= HARD_PASS {
            self.state.note.is_hard = true;
            return Ok(Some(Next::AnotherStep));
        }
        if let Some(upgrade_after) = upgrade_after {
            // A round cannot be called back for better tables, so those are got before it.
            let outlasts_tables = self.session.is_sharing && nodes > upgrade_after as f64;
            if outlasts_tables || (may_be_hard && nodes >= LONGEST_WEAK_PASS) {
                self.registry.make_upgrade_due(self.state.task.goal);
                return Ok(Some(Next::AnotherStep));
            }
        }
        if self.session.is_sharing && nodes >= MIN_SHARED_NODES {
            let guide = level.map_or(Guide::LinearConflict, Guide::Tables);
            return self.share(passes, guide, nodes, budget).map(Some);
        }
        Ok(None)
    }

    /// Returns the heuristic to search with, and the nodes after which a better one is due. Or it gets
    /// that one, and returns `None`.
    fn heuristic(&mut self, budget: &mut Budget) -> Result<Option<(ActiveHeuristic, u64)>, Error> {
        let goal = self.state.task.goal;
        if self.session.lacks_tables || !goal.size.has_tables() {
            return Ok(Some((self.registry.best_heuristic(goal), u64::MAX)));
        }
        match self.registry.next_step(goal) {
            NextStep::Search { heuristic, nodes } => return Ok(Some((heuristic, nodes))),
            NextStep::Upgrade(request) => match self.registry.fetch(request, budget, self.notify) {
                Err(PdbUnavailable::Stopped(reason)) => return Err(reason.into()),
                // What could not be loaded may still be built later.
                Err(_) => self.session.lacks_tables = request.may_build,
                Ok(_) => {}
            },
        }
        Ok(None)
    }

    /// Cuts the front of the pass, which has about so many nodes left, into units.
    pub(super) fn share(
        &mut self,
        passes: &dyn Passes,
        guide: Guide,
        nodes: f64,
        budget: &Budget,
    ) -> Result<Next, Error> {
        if budget.nodes_left() == 0 {
            return Err(StopReason::Nodes.into());
        }
        let unit_nodes = (nodes / MIN_UNITS).clamp(MIN_UNIT_NODES, UNIT_NODES);
        let affordable_units = (budget.nodes_left() as f64 / unit_nodes).ceil() as usize;
        self.state.note.guide = guide;
        self.state.checkpoint.set_note(self.state.note.to_bytes());
        self.session.last_pass_nodes = None;
        if let Some(event) = self.session.forecast.and_then(|forecast| forecast.event(self.state)) {
            (self.notify)(event);
        }
        let max_units = MAX_UNITS.min(affordable_units);
        let limits = budget.for_preparation();
        let units =
            passes.split(&mut self.state.checkpoint, unit_nodes as u64, max_units, &limits)?;
        Ok(if units.is_empty() { Next::AnotherStep } else { Next::HandOut(units) })
    }

    /// Estimates what is left of the pass, and keeps that for reports.
    pub(super) fn forecast(
        &mut self,
        estimate: impl FnOnce(&State) -> Result<f64, Error>,
    ) -> Result<f64, Error> {
        let nodes = estimate(self.state)?;
        let nodes_done = self.state.checkpoint.pass_nodes();
        self.session.forecast =
            Some(Forecast { bound: self.state.bound(), nodes_done, nodes_left: nodes as u64 });
        Ok(nodes)
    }

    /// Tells how far the pass has come.
    pub(super) fn report(
        &mut self,
        estimate: impl FnOnce(&State) -> Result<f64, Error>,
    ) -> Result<(), Error> {
        if self.session.forecast.is_none_or(|forecast| forecast.is_stale(self.state)) {
            match self.forecast(estimate) {
                // A report is not worth a stop.
                Err(Error::Stopped(StopReason::Memory | StopReason::Depth)) => return Ok(()),
                result => result?,
            };
        }
        if let Some(event) = self.session.forecast.and_then(|forecast| forecast.event(self.state)) {
            (self.notify)(event);
        }
        Ok(())
    }

    /// Notes how many nodes the pass of `bound` took. If it was forecast and held no solution, it is
    /// reported as complete.
    pub(super) fn end_pass(&mut self, bound: u32, nodes: u64) {
        self.session.last_pass_nodes = Some(nodes);
        let was_forecast = self.session.forecast.is_some_and(|forecast| forecast.bound == bound);
        if was_forecast && self.state.bound() > bound {
            (self.notify)(Event::Pass { bound, nodes_done: nodes, nodes_left: 0 });
        }
    }

    /// A save may fail, which must not cost an answer.
    pub(super) fn save_unless_solved(&mut self) -> Result<(), Error> {
        if self.state.answer()?.is_some() { Ok(()) } else { (self.save)(self.state) }
    }

    pub(super) fn note_memory(&mut self, bytes: usize) {
        let peak = &mut self.state.note.other_work.peak_memory;
        *peak = bytes.max(*peak);
    }
}
