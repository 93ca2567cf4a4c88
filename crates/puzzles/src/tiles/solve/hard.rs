//! One pass of a hard 24-puzzle: a plan, beams, and a search from both sides.

use search_core::internal::BudgetHooks;
use search_core::{Budget, Error, Limits, Problem, StopReason};

use super::beams;
use super::drive::{Driver, MIN_SHARED_NODES, Next};
use super::note::Guide;
use super::pace::SliceEnd;
use super::passes::{self, moves_of, on_all_threads};
use super::plan::{Approach, Approaches, Choice};
use super::session::Plan;
use super::task::Ends;
use crate::tiles::encoding::packed::Space25;
use crate::tiles::pdb::views::Views;
use crate::tiles::solve::event::Event;
use crate::tiles::solve::loader::PdbUnavailable;
use crate::tiles::solve::shelf::Shelf;

/// From this many nodes under the pinwheels on, choosing among all partitions repays their tables.
const VERY_HARD_PASS: f64 = 3e8;
/// Less than one thread makes on a slow machine.
const SLOW_NODES_PER_SECOND: f64 = 3e6;
const MIN_FILTER_BYTES: u64 = 8 << 10;

impl Driver<'_> {
    /// Makes a pass of a hard board, or returns a round of its units.
    pub(super) fn hard_pass(&mut self, budget: &mut Budget) -> Result<Next, Error> {
        let Some((shelf, approaches)) = self.plan(budget)? else {
            // The usual tables serve only a search towards the goal, and turning would lose this pass.
            if self.state.task.is_reversed && !self.state.is_pass_untouched() {
                return Err(StopReason::Memory.into());
            }
            self.session.lacks_shelf = true;
            return Ok(Next::AnotherStep);
        };
        let held_bytes = self.registry.bytes();
        self.note_memory(held_bytes);
        let is_new = self.state.is_pass_untouched();
        if is_new {
            let is_reversed = approaches.from_goal.nodes < approaches.from_board.nodes;
            self.state.turn(is_reversed)?;
        }
        // Neither the filter nor the beams take more than a byte for each node of a one-sided pass.
        let room = budget.memory_left().saturating_sub(held_bytes);
        let claim = self.registry.claims.claim(approaches.nodes() as usize, room);
        budget.with_held(held_bytes.saturating_add(claim.bytes_of_others), |budget| {
            self.search_hard(&shelf, &approaches, is_new, budget)
        })
    }

    /// Returns the tables and the approaches for this pass, or `None` if not even the pinwheels fit.
    fn plan(&mut self, budget: &mut Budget) -> Result<Option<(Shelf, Approaches)>, Error> {
        let bound = self.state.bound();
        let ends = self.state.task.reversed_if(false).ends();
        if let Some(plan) = self.session.plan.as_ref().filter(|plan| plan.bound == bound) {
            return Ok(self.registry.shelf().map(|shelf| (shelf, plan.approaches.clone())));
        }
        let mut best = None;
        for choice in [Choice::Pinwheels, Choice::All] {
            let shelf = match self.registry.fetch_shelf(&choice.keys(ends), budget, self.notify) {
                Ok(shelf) => shelf,
                Err(PdbUnavailable::Stopped(reason)) => return Err(reason.into()),
                Err(_) => break,
            };
            let choose = |ends: Ends| Approach::choose(&shelf, ends, bound, choice, budget);
            let (forwards, backwards) = beams::both(|| choose(ends), || choose(ends.swapped()));
            let approaches = Approaches { from_board: forwards?, from_goal: backwards? };
            let is_enough = approaches.nodes() < VERY_HARD_PASS;
            self.session.plan = Some(Plan { bound, approaches: approaches.clone() });
            best = Some((shelf, approaches));
            if is_enough {
                break;
            }
        }
        Ok(best)
    }

    /// Runs the beams of a pass that `is_new`, and then shares the pass out or searches it in slices.
    fn search_hard(
        &mut self,
        shelf: &Shelf,
        approaches: &Approaches,
        is_new: bool,
        budget: &mut Budget,
    ) -> Result<Next, Error> {
        let bound = self.state.bound();
        let task = self.state.task.clone();
        let Ends { origin, target } = task.ends();
        let ahead = approaches.get(task.is_reversed).partitions;
        let behind = approaches.get(!task.is_reversed).partitions;

        let problem = Problem::new(Space25::new(task.goal.size), origin).goal_states([target]);
        let ida = problem.with_heuristic(Views::new(&shelf.tables, &target, ahead)).idastar();
        let ida = on_all_threads!(ida.pruned(&shelf.pruning).batched());
        // By parity, the lengths of two solutions differ by an even number.
        let mut two_sided = ida.two_sided(Views::new(&shelf.tables, &origin, behind)).cost_step(2);

        if is_new {
            // Which beams are run decides the answer, so it must not depend on the room for a filter.
            let unlimited = &Limits::new().start();
            let nodes =
                self.forecast(|state| two_sided.estimate_rest(&state.checkpoint, unlimited))?;
            // Beams may take a minute, so the new bound is shown before them.
            self.report(|_| Ok(nodes))?;
            self.run_beams(shelf, approaches, nodes, budget)?;
            if self.state.answer()?.is_some() {
                return Ok(Next::AnotherStep);
            }
        }
        if self.session.is_sharing {
            // A filter cannot be sent to the workers, so they search from one side.
            let passes =
                passes::batched(&task, Views::new(&shelf.tables, &target, ahead), &shelf.pruning);
            let nodes = self.forecast(|state| {
                passes.nodes_left(&state.checkpoint, &budget.for_preparation())
            })?;
            if nodes >= MIN_SHARED_NODES {
                return self.share(&*passes, Guide::Catalogue(ahead), nodes, budget);
            }
        }

        // A fill takes at least half a byte a node, so to limit the filter is to limit the fill. The
        // searcher chooses its cut in this estimate, and keeps it for the slices below.
        let max_filter_bytes = (self.unsaved_nodes(budget) / 2).max(MIN_FILTER_BYTES);
        let limits = Limits::new().memory(budget.memory_left().min(max_filter_bytes as usize));
        self.forecast(|state| two_sided.estimate_rest(&state.checkpoint, &limits.start()))?;
        let earlier_nodes = self.state.checkpoint.stats().expanded;
        let earlier_pass_nodes = self.state.checkpoint.pass_nodes();
        loop {
            self.report(|state| two_sided.estimate_rest(&state.checkpoint, budget))?;
            let end = self.session.pace.slice(bound, u64::MAX, budget, |budget| {
                let outcome = two_sided.advance(&mut self.state.checkpoint, budget)?;
                Ok(outcome.map(moves_of, |cost| cost))
            });
            self.note_memory(self.registry.bytes() + self.state.checkpoint.stats().peak_memory);
            let end = end?;
            self.save_unless_solved()?;
            if let SliceEnd::PassOver = end {
                let nodes = self.state.checkpoint.stats().expanded - earlier_nodes;
                self.end_pass(bound, earlier_pass_nodes + nodes);
                return Ok(Next::AnotherStep);
            }
        }
    }

    /// Returns the most nodes to spend on a fill or a round of beams, which a stop throws away. A search
    /// that goes on in short runs would otherwise begin the same one again and again.
    fn unsaved_nodes(&self, budget: &Budget) -> u64 {
        if !self.session.is_resumed {
            return u64::MAX;
        }
        let within_time = budget.time_left().as_secs_f64() * SLOW_NODES_PER_SECOND;
        // The other half is for work that lasts.
        budget.nodes_left().min(within_time as u64) / 2
    }

    /// Runs the beams that a pass of so many nodes is worth, or until one makes it needless.
    fn run_beams(
        &mut self,
        shelf: &Shelf,
        approaches: &Approaches,
        pass_nodes: f64,
        budget: &mut Budget,
    ) -> Result<(), Error> {
        while beams::is_due(self.state, pass_nodes, self.unsaved_nodes(budget))
            && self.state.answer()?.is_none()
        {
            if let Some(moves) = beams::run_round(self.state, shelf, approaches, budget)? {
                (self.notify)(Event::Known(moves));
            }
            self.save_unless_solved()?;
        }
        Ok(())
    }
}
