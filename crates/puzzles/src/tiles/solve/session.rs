//! What one process knows of a search besides its checkpoint.

use super::pace::Pace;
use super::plan::Approaches;
use super::state::State;
use crate::tiles::solve::event::Event;

/// What outlives one run of a search, and is not stored.
#[derive(Debug)]
pub(super) struct Session {
    pub(super) is_sharing: bool,
    pub(super) is_resumed: bool,
    pub(super) pace: Pace,
    /// The nodes of the last pass; `None` if that was made by another process.
    pub(super) last_pass_nodes: Option<u64>,
    /// Whether the next better of the usual tables have proved too large.
    pub(super) lacks_tables: bool,
    /// Whether those for a hard board have.
    pub(super) lacks_shelf: bool,
    pub(super) plan: Option<Plan>,
    /// About how many nodes the pass has left, and how many it had done then.
    pub(super) forecast: Option<Forecast>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Forecast {
    pub(super) bound: u32,
    pub(super) nodes_done: u64,
    pub(super) nodes_left: u64,
}

#[derive(Clone, Debug)]
pub(super) struct Plan {
    pub(super) bound: u32,
    pub(super) approaches: Approaches,
}

impl Session {
    pub(super) fn new(is_resumed: bool, is_sharing: bool) -> Self {
        let last_pass_nodes = if is_resumed { None } else { Some(0) };
        Self {
            is_sharing,
            is_resumed,
            pace: Pace::new(),
            last_pass_nodes,
            lacks_tables: false,
            lacks_shelf: false,
            plan: None,
            forecast: None,
        }
    }
}

impl Forecast {
    /// Returns the progress of the pass, unless that has changed or is too far on for this forecast.
    pub(super) fn event(self, state: &State) -> Option<Event> {
        let nodes_done = state.checkpoint.pass_nodes();
        let nodes_left = self.nodes_left.saturating_sub(nodes_done.saturating_sub(self.nodes_done));
        if state.bound() == self.bound {
            Some(Event::Pass { bound: self.bound, nodes_done, nodes_left })
        } else {
            None
        }
    }

    /// Sampling takes a tenth of a second, so a forecast is renewed only once half of it is used up.
    pub(super) fn is_stale(self, state: &State) -> bool {
        state.bound() != self.bound
            || state.checkpoint.pass_nodes().saturating_sub(self.nodes_done) > self.nodes_left / 2
    }
}
