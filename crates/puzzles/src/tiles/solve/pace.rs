//! Cutting a pass into slices of some seconds, between which it is saved and reported.
//!
//! A slice is a number of nodes. Where it ends does not change what the search finds.

use std::time::{Duration, Instant};

use search_core::internal::BudgetHooks;
use search_core::{Budget, Error, StopReason};

use super::options::{Event, Outcome};
use super::passes::Checkpoint;

/// Well below the half minute of work that a crash may lose, and far above the cost of a pause.
const SLICE_TIME: Duration = Duration::from_secs(6);
/// A second or less, even on a slow machine.
const FIRST_SLICE_NODES: u64 = 1 << 21;
const MAX_GROWTH: f64 = 16.0;

#[derive(Debug)]
pub(super) struct Pace {
    slice_nodes: u64,
}

/// How a slice ended.
pub(super) enum SliceEnd {
    /// The pass is over, with or without a solution. The checkpoint says which.
    PassOver,
    /// The pass has nodes left.
    Paused,
}

impl Pace {
    pub(super) fn new() -> Self {
        Self { slice_nodes: FIRST_SLICE_NODES }
    }

    /// Runs `advance` for one slice of the pass of `bound`, and for at most `max_nodes`.
    pub(super) fn slice(
        &mut self,
        bound: u32,
        max_nodes: Option<u64>,
        budget: &mut Budget,
        advance: impl FnOnce(&mut Budget) -> Result<Outcome, Error>,
    ) -> Result<SliceEnd, Error> {
        let nodes = self.slice_nodes.min(max_nodes.unwrap_or(u64::MAX));
        let leaves_nodes = nodes < budget.nodes_left();
        let began = Instant::now();
        let outcome = budget.with_nodes(nodes, |budget| budget.with_max_cost(bound, advance))?;
        let Outcome::Stopped(stopped) = outcome else { return Ok(SliceEnd::PassOver) };
        match stopped.reason() {
            StopReason::Cost => Ok(SliceEnd::PassOver),
            StopReason::Nodes if leaves_nodes => {
                if nodes == self.slice_nodes {
                    let growth = SLICE_TIME.div_duration_f64(began.elapsed()).min(MAX_GROWTH);
                    self.slice_nodes = ((nodes as f64 * growth) as u64).max(1);
                }
                Ok(SliceEnd::Paused)
            }
            reason => Err(reason.into()),
        }
    }
}

/// An estimate of the nodes left in the pass of `bound`, made when `nodes_done` had been expanded.
#[derive(Clone, Copy, Debug)]
pub(super) struct Forecast {
    pub(super) bound: u32,
    nodes_done: u64,
    nodes_left: u64,
}

impl Forecast {
    pub(super) fn new(checkpoint: &Checkpoint, nodes_left: f64) -> Self {
        let nodes_done = checkpoint.pass_nodes();
        Self { bound: checkpoint.bound(), nodes_done, nodes_left: nodes_left as u64 }
    }

    /// Returns the progress of the pass, or `None` if the search is in another pass by now.
    pub(super) fn event(self, checkpoint: &Checkpoint) -> Option<Event> {
        let nodes_done = checkpoint.pass_nodes();
        let nodes_left = self.nodes_left.saturating_sub(nodes_done.saturating_sub(self.nodes_done));
        let event = Event::Pass { bound: self.bound, nodes_done, nodes_left };
        (checkpoint.bound() == self.bound).then_some(event)
    }

    /// Sampling takes a tenth of a second, so a forecast is renewed only once half of it is used up.
    pub(super) fn is_stale(self, checkpoint: &Checkpoint) -> bool {
        checkpoint.bound() != self.bound
            || checkpoint.pass_nodes().saturating_sub(self.nodes_done) > self.nodes_left / 2
    }
}
