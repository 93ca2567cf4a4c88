//! Cutting a pass into slices of some seconds, between which it is saved and reported.
//!
//! A slice is a number of nodes, and where it ends changes nothing of what the search finds.

use std::time::{Duration, Instant};

use search_core::internal::BudgetHooks;
use search_core::{Budget, Error, StopReason};

use crate::tiles::solve::outcome::Outcome;

/// Well within the half minute that a crash may lose, and long beside what a stop and a restart cost.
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
    /// It has more to do.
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
        max_nodes: u64,
        budget: &mut Budget,
        advance: impl FnOnce(&mut Budget) -> Result<Outcome, Error>,
    ) -> Result<SliceEnd, Error> {
        let nodes = self.slice_nodes.min(max_nodes);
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
