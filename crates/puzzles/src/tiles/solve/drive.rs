//! The next step of a search that keeps a checkpoint.
//!
//! Ordinary passes find the first shortest solution in the order of the moves, whatever the
//! heuristic, while the method for hard boards may find another. The answer must not depend on which
//! tables a cache or an earlier board has left. So only the large tables decide that a board is
//! hard, and a plan never asks which tables are in memory.

use search_core::internal::BudgetHooks;
use search_core::{Budget, StopReason};

use super::note::HeuristicChoice;
use super::options::Event;
use super::pace::{Forecast, SliceEnd};
use super::passes::{self, Checkpoint, Passes, WorkUnit};
use super::plan::Plan;
use super::search::{Save, Search};
use crate::tiles::model::error::Error;
use crate::tiles::pdb::partition::Level;

/// After a pass of fewer nodes than this, the next is too short to be worth an estimate.
const SHORT_PASS: u64 = 1_000_000;
/// A pass of this many nodes under the large tables makes a board hard. It takes a few seconds,
/// about as long as building the pinwheels' tables.
const HARD_PASS: f64 = 5e7;
/// A pass of this many nodes under a weaker heuristic gets better tables first. The margin below
/// [`HARD_PASS`] ensures that no hard pass is run before the large tables have judged it.
const LONGEST_WEAK_PASS: f64 = HARD_PASS / 2.0;

/// A pass of fewer nodes is searched in less time than a worker takes to start.
pub(super) const MIN_SHARED_NODES: f64 = 2e5;
/// A unit takes a few seconds, which is long compared with loading the tables.
const UNIT_NODES: f64 = 3e7;
/// A short pass is cut into smaller units, so that several workers share it.
const MIN_UNITS: f64 = 16.0;
const MIN_UNIT_NODES: f64 = 5e4;
/// A round waits for its slowest unit, so it should have many units for each worker.
const MAX_UNITS: usize = 2048;

/// How the passes are searched. A search only moves forwards through these phases.
///
/// ```text
/// Ordinary --(a pass of a 24-puzzle is long)--> Hard --(its tables do not fit)--> HardWithoutTables
/// ```
#[derive(Debug)]
pub(super) enum Phase {
    /// One-sided passes from the board, with tables that are upgraded when due.
    Ordinary,
    /// Each pass gets a plan, beams and a two-sided search. This holds the latest plan.
    Hard(Option<Box<Plan>>),
    /// Like `Ordinary`, but the board is not tested for hardness again.
    HardWithoutTables,
}

impl Search {
    /// Searches a slice or a pass, or changes the phase or the tables. Returns the work units to
    /// hand out, if the pass is for the workers.
    pub(super) fn step(
        &mut self,
        budget: &mut Budget,
        save: Save<'_>,
    ) -> Result<Vec<WorkUnit>, Error> {
        match &mut self.phase {
            Phase::Ordinary | Phase::HardWithoutTables => self.ordinary_step(budget, save),
            Phase::Hard(latest_plan) => {
                let bound = self.state.bound();
                if latest_plan.as_ref().is_none_or(|plan| plan.bound != bound) {
                    *latest_plan =
                        Plan::choose(&self.tables, &self.state.task, bound, budget)?.map(Box::new);
                }
                if let Some(plan) = latest_plan.clone() {
                    return self.hard_pass(&plan, budget, save);
                }
                // Ordinary passes search only from the board. To switch would discard this pass's work.
                if self.state.task.is_reversed && !self.state.is_pass_untouched() {
                    return Err(StopReason::Memory.into());
                }
                self.phase = Phase::HardWithoutTables;
                Ok(Vec::new())
            }
        }
    }

    fn ordinary_step(
        &mut self,
        budget: &mut Budget,
        save: Save<'_>,
    ) -> Result<Vec<WorkUnit>, Error> {
        self.state.set_direction(false)?;
        let goal = self.state.task.goal;
        let (pdbs, nodes_until_upgrade) = self.tables.upgrade_if_due(goal, budget)?;
        let level = pdbs.as_ref().map(|pdbs| pdbs.level);
        let passes = passes::forwards(&self.state.task, pdbs.as_deref(), 0);

        let may_be_hard = matches!(self.phase, Phase::Ordinary)
            && self.state.task.has_catalogue()
            && self.state.is_pass_untouched()
            && self.last_pass_nodes.is_none_or(|nodes| nodes >= SHORT_PASS);
        if (may_be_hard || self.is_shared)
            && let Some(nodes) =
                self.try_forecast(passes.nodes_left(&self.state.checkpoint, budget))?
        {
            if may_be_hard && level == Some(Level::Large) && nodes >= HARD_PASS {
                self.state.note.is_hard = true;
                self.phase = Phase::Hard(None);
                return Ok(Vec::new());
            }
            // A round of units cannot be interrupted for an upgrade, so the upgrade comes first.
            let needs_upgrade = nodes_until_upgrade.is_some_and(|due| {
                (self.is_shared && nodes > due as f64)
                    || (may_be_hard && nodes >= LONGEST_WEAK_PASS)
            });
            if needs_upgrade && self.tables.upgrade(goal, &pdbs, budget)? {
                return Ok(Vec::new());
            }
            if self.is_shared && nodes >= MIN_SHARED_NODES {
                let choice = level.map_or(HeuristicChoice::LinearConflict, HeuristicChoice::Tables);
                return self.split(&*passes, choice, nodes, budget);
            }
        }

        let bound = self.state.bound();
        let expanded_before = self.state.stats().expanded;
        let pass_nodes_before = self.state.checkpoint.pass_nodes();
        let end = budget.with_held(self.tables.bytes(), |budget| {
            self.pace.slice(bound, nodes_until_upgrade, budget, |budget| {
                passes.advance(&mut self.state.checkpoint, budget)
            })
        });
        let expanded = self.state.stats().expanded - expanded_before;
        self.tables.record_expansions(goal, expanded);
        self.state.record_memory(pdbs.as_ref().map_or(0, |pdbs| pdbs.bytes));
        match end? {
            SliceEnd::PassOver => self.end_pass(bound, pass_nodes_before + expanded),
            SliceEnd::Paused if expanded >= SHORT_PASS => {
                self.refresh_progress(|checkpoint| passes.nodes_left(checkpoint, budget))?;
            }
            SliceEnd::Paused => {}
        }
        self.save_unless_solved(save)?;
        Ok(Vec::new())
    }

    /// Cuts the front of the pass, which has about `nodes` left, into work units.
    pub(super) fn split(
        &mut self,
        passes: &dyn Passes,
        heuristic: HeuristicChoice,
        nodes: f64,
        budget: &Budget,
    ) -> Result<Vec<WorkUnit>, Error> {
        if budget.nodes_left() == 0 {
            return Err(StopReason::Nodes.into());
        }
        let unit_nodes = (nodes / MIN_UNITS).clamp(MIN_UNIT_NODES, UNIT_NODES);
        let affordable_units = (budget.nodes_left() as f64 / unit_nodes).ceil() as usize;
        self.state.note.heuristic = heuristic;
        self.state.checkpoint.set_note(self.state.note.to_bytes());
        self.last_pass_nodes = None;
        self.report_progress();
        let max_units = MAX_UNITS.min(affordable_units);
        Ok(passes.split(&mut self.state.checkpoint, unit_nodes as u64, max_units, budget)?)
    }

    /// Keeps an estimate of the nodes left in the pass, for reports of progress, and returns it.
    pub(super) fn set_forecast(&mut self, nodes: f64) -> f64 {
        self.forecast = Some(Forecast::new(&self.state.checkpoint, nodes));
        nodes
    }

    /// Keeps an estimate that the search can do without. Sampling needs more memory than the pass
    /// itself and may go deeper, so its failure for those reasons is no reason to stop.
    fn try_forecast(
        &mut self,
        estimate: Result<f64, search_core::Error>,
    ) -> Result<Option<f64>, Error> {
        match estimate {
            Err(search_core::Error::Stopped(StopReason::Memory | StopReason::Depth)) => Ok(None),
            nodes => Ok(Some(self.set_forecast(nodes?))),
        }
    }

    /// Renews the forecast if it is stale, and reports the progress of the pass.
    pub(super) fn refresh_progress(
        &mut self,
        estimate: impl FnOnce(&Checkpoint) -> Result<f64, search_core::Error>,
    ) -> Result<(), Error> {
        if self.forecast.is_none_or(|forecast| forecast.is_stale(&self.state.checkpoint)) {
            self.try_forecast(estimate(&self.state.checkpoint))?;
        }
        self.report_progress();
        Ok(())
    }

    pub(super) fn report_progress(&self) {
        if let Some(event) =
            self.forecast.and_then(|forecast| forecast.event(&self.state.checkpoint))
        {
            self.tables.notify(event);
        }
    }

    /// Records how many nodes the pass of `bound` took. A pass whose progress was reported, and
    /// which held no solution, is reported as complete.
    pub(super) fn end_pass(&mut self, bound: u32, nodes: u64) {
        self.last_pass_nodes = Some(nodes);
        let was_forecast = self.forecast.is_some_and(|forecast| forecast.bound == bound);
        if was_forecast && self.state.bound() > bound {
            self.tables.notify(Event::Pass { bound, nodes_done: nodes, nodes_left: 0 });
        }
    }

    /// A solved search is not saved here, since a failure to save must not lose the answer.
    pub(super) fn save_unless_solved(&self, save: Save<'_>) -> Result<(), Error> {
        if self.state.answer()?.is_some() {
            return Ok(());
        }
        save(&self.state.to_bytes()).map_err(Error::Save)
    }
}
