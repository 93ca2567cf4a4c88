//! One pass of a hard 24-puzzle: beams for a solution to beat, and then a two-sided search.
//!
//! "The filter" is the Bloom filter that the two-sided search fills from the far end.

use search_core::internal::BudgetHooks;
use search_core::{Budget, Limits};

use super::beams;
use super::drive::MIN_SHARED_NODES;
use super::note::HeuristicChoice;
use super::pace::SliceEnd;
use super::passes::{self, WorkUnit, as_moves, on_all_threads};
use super::plan::Plan;
use super::search::{Save, Search};
use crate::tiles::encoding::packed::Space25;
use crate::tiles::model::error::Error;
use crate::tiles::pdb::views::Views;

/// Fewer nodes than one thread expands in a second on a slow machine.
const SLOW_NODES_PER_SECOND: f64 = 3e6;
const MIN_FILTER_BYTES: u64 = 8 << 10;

impl Search {
    /// Searches a pass of a hard board, or returns a round of its work units.
    pub(super) fn hard_pass(
        &mut self,
        plan: &Plan,
        budget: &mut Budget,
        save: Save<'_>,
    ) -> Result<Vec<WorkUnit>, Error> {
        let table_bytes = self.tables.bytes();
        self.state.record_memory(table_bytes);
        if self.state.is_pass_untouched() {
            self.state.set_direction(plan.from_goal.nodes < plan.from_board.nodes)?;
        }
        // Neither the filter nor the beams take more than a byte for each node of a one-sided pass.
        let room = budget.memory_left().saturating_sub(table_bytes);
        let shared = self.tables.shared.clone();
        let reservation = shared.reservations.reserve(plan.nodes() as usize, room);
        budget.with_held(table_bytes.saturating_add(reservation.bytes_of_others), |budget| {
            self.search_both_sides(plan, budget, save)
        })
    }

    fn search_both_sides(
        &mut self,
        plan: &Plan,
        budget: &mut Budget,
        save: Save<'_>,
    ) -> Result<Vec<WorkUnit>, Error> {
        let task = self.state.task.clone();
        let (origin, target) = task.ends();
        let tables = &plan.tables;
        let ahead = plan.side(task.is_reversed).partitions;
        let behind = plan.side(!task.is_reversed).partitions;

        let problem =
            search_core::Problem::new(Space25::new(task.goal.size), origin).goal_states([target]);
        let ida = problem.with_heuristic(Views::new(tables, &target, ahead)).idastar();
        let ida = on_all_threads!(ida.pruned(&tables.pruning).batched());
        // By parity, the lengths of two solutions differ by an even number.
        let mut two_sided = ida.two_sided(Views::new(tables, &origin, behind)).cost_step(2);

        if self.state.is_pass_untouched() {
            // This estimate decides which beams run, and so which solution is found. It ignores the
            // memory limit, so that the solution does not depend on the size of the filter.
            let nodes = two_sided.estimate_rest(&self.state.checkpoint, &Limits::new().start())?;
            self.set_forecast(nodes);
            // Beams may take a minute, so the new bound is reported before them.
            self.report_progress();
            while !self.is_solved()
                && beams::is_due(&self.state, nodes, self.max_unsaved_nodes(budget))
            {
                if beams::run_round(&mut self.state, plan, budget)? {
                    self.report_known();
                }
                self.save_unless_solved(save)?;
            }
            if self.is_solved() {
                return Ok(Vec::new());
            }
        }
        if self.is_shared {
            // A filter cannot be sent to the workers, so they search from one side.
            let passes = passes::with_catalogue(&task, tables, ahead);
            let nodes = self.set_forecast(passes.nodes_left(&self.state.checkpoint, budget)?);
            if nodes >= MIN_SHARED_NODES {
                return self.split(&*passes, HeuristicChoice::Catalogue(ahead), nodes, budget);
            }
        }

        // Filling the filter takes at least half a byte a node, so limiting the filter limits the
        // fill. This first estimate also makes `two_sided` choose how deep each side goes. It keeps that
        // choice for the slices below, so the smaller memory limit is needed only here.
        let max_filter_bytes = (self.max_unsaved_nodes(budget) / 2).max(MIN_FILTER_BYTES);
        let limits = Limits::new().memory(budget.memory_left().min(max_filter_bytes as usize));
        self.set_forecast(two_sided.estimate_rest(&self.state.checkpoint, &limits.start())?);
        let expanded_before = self.state.checkpoint.stats().expanded;
        let pass_nodes_before = self.state.checkpoint.pass_nodes();
        loop {
            self.refresh_progress(|checkpoint| two_sided.estimate_rest(checkpoint, budget))?;
            let end = self.pace.slice(plan.bound, None, budget, |budget| {
                as_moves::<Space25>(two_sided.advance(&mut self.state.checkpoint, budget))
            });
            self.state.record_memory(self.tables.bytes());
            let end = end?;
            self.save_unless_solved(save)?;
            if let SliceEnd::PassOver = end {
                let expanded = self.state.checkpoint.stats().expanded - expanded_before;
                self.end_pass(plan.bound, pass_nodes_before + expanded);
                return Ok(Vec::new());
            }
        }
    }

    /// Returns the most nodes to spend on filling the filter or on a round of beams. A stop discards
    /// that work, so a search that is resumed in short runs would otherwise repeat it for ever.
    fn max_unsaved_nodes(&self, budget: &Budget) -> u64 {
        if !self.is_resumed {
            return u64::MAX;
        }
        let within_time = budget.time_left().as_secs_f64() * SLOW_NODES_PER_SECOND;
        // The other half of the budget is for work that the checkpoint keeps.
        budget.nodes_left().min(within_time as u64) / 2
    }
}
