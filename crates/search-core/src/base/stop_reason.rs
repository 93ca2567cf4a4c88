//! Why a search stopped before it had an answer.

use std::fmt;

/// Which limit stopped a search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum StopReason {
    /// See [`Limits::nodes`](crate::Limits::nodes).
    Nodes,
    /// See [`Limits::time`](crate::Limits::time).
    Time,
    /// See [`Limits::memory`](crate::Limits::memory). Or the system has no more to give.
    Memory,
    /// See [`Limits::cost`](crate::Limits::cost).
    Cost,
    /// See [`Limits::cancel`](crate::Limits::cancel).
    Cancelled,
    /// A deepening search or a [lean beam](crate::Problem::lean_beam) reached [`ida::MAX_DEPTH`](crate::ida::MAX_DEPTH).
    Depth,
    /// A [beam](crate::Beam) ran out of states after dropping some.
    Width,
}

impl fmt::Display for StopReason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Nodes => "the node limit was reached",
            Self::Time => "the time limit was reached",
            Self::Memory => "the memory limit was reached",
            Self::Cost => "the cost limit was reached",
            Self::Cancelled => "the search was cancelled",
            Self::Depth => "the depth limit was reached",
            Self::Width => "the beam was too narrow",
        })
    }
}

impl std::error::Error for StopReason {}
