//! The fields that the JSON results of several commands share.
//!
//! Each kind of line is a `Serialize` type beside the command that prints it, named `…Json`. The
//! names and the order of its fields are a promise to scripts: `docs/commands.md` lists them, and
//! the `json` snapshots pin them.

use std::fmt::Display;

use search_core::{Cost, Outcome, StopReason};
use serde::Serialize;
use serde_json::Number;

/// The first fields of a search's result. `N` is the number that a cost is written as.
#[derive(Serialize)]
#[serde(tag = "status", rename_all = "lowercase")]
pub(crate) enum OutcomeJson<N> {
    Solved {
        cost: N,
        optimal: bool,
        /// Left out where it would repeat an optimal cost.
        #[serde(skip_serializing_if = "Option::is_none")]
        lower_bound: Option<N>,
    },
    Unsolvable,
    Stopped {
        reason: &'static str,
        lower_bound: N,
    },
}

impl<N> OutcomeJson<N> {
    pub(crate) fn new<P, C: Cost>(outcome: &Outcome<P, C>) -> Self
    where
        N: From<C>,
    {
        match outcome {
            Outcome::Found(solution) => {
                let optimal = solution.is_optimal();
                let lower_bound = if optimal { None } else { Some(solution.lower_bound().into()) };
                Self::Solved { cost: solution.cost().into(), optimal, lower_bound }
            }
            Outcome::Exhausted(_) => Self::Unsolvable,
            Outcome::Stopped(stop) => Self::Stopped {
                reason: stop_reason_name(stop.reason()),
                lower_bound: stop.lower_bound().into(),
            },
        }
    }
}

/// A result, and then the line of the input on which its entry starts, if it comes from a file.
#[derive(Serialize)]
pub(crate) struct WithLineJson<T> {
    #[serde(flatten)]
    pub(crate) result: T,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) line: Option<u64>,
}

/// Keeps every digit, as an `f64` would not. This needs `serde_json`'s `arbitrary_precision`.
pub(crate) fn exact_number(decimal: impl Display) -> serde_json::Result<Number> {
    decimal.to_string().parse()
}

/// Returns the `reason` of a stopped search.
pub(crate) fn stop_reason_name(reason: StopReason) -> &'static str {
    match reason {
        StopReason::Nodes => "nodes",
        StopReason::Time => "time",
        StopReason::Memory => "memory",
        StopReason::Cancelled => "interrupt",
        StopReason::Depth => "depth",
        _ => "limit",
    }
}
