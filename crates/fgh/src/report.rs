//! What several commands say in the same way: a search's effort, a puzzle's headline, a bad entry.

use std::fmt::{self, Display};
use std::time::Duration;

use anyhow::Result;
use indicatif::HumanCount;
use search_core::{Cost, Outcome, StopReason};
use serde::Serialize;

use crate::io::batch::EntryOutput;
use crate::json::{WithLineJson, stop_reason_name};
use crate::options::Format;
use crate::status::Status;

/// The work of one search. It displays in words, and serialises as three fields of a result.
#[derive(Clone, Copy, Serialize)]
pub(crate) struct Effort {
    pub(crate) expanded: u64,
    pub(crate) generated: u64,
    pub(crate) seconds: f64,
}

impl Effort {
    pub(crate) fn new<P, C: Cost>(outcome: &Outcome<P, C>, time: Duration) -> Self {
        let stats = outcome.stats();
        Self { expanded: stats.expanded, generated: stats.generated, seconds: time.as_secs_f64() }
    }
}

impl Display for Effort {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} expanded in {:.3} s", counted(self.expanded, "node"), self.seconds)
    }
}

/// Returns "1 move" or "1,000 moves".
pub(crate) fn counted(number: u64, noun: &str) -> String {
    let plural = if number == 1 { "" } else { "s" };
    format!("{} {noun}{plural}", HumanCount(number))
}

/// Returns the first line of the answer to a puzzle.
pub(crate) fn headline<P>(outcome: &Outcome<P, u32>) -> String {
    let moves = |number: u32| counted(number.into(), "move");
    match outcome {
        Outcome::Found(solution) if solution.is_optimal() => {
            format!("{}, optimal", moves(solution.cost()))
        }
        Outcome::Found(solution) => {
            let at_least = moves(solution.lower_bound());
            format!("{}, not proven optimal (at least {at_least})", moves(solution.cost()))
        }
        Outcome::Exhausted(_) => "unsolvable".to_owned(),
        Outcome::Stopped(stop) => {
            format!("stopped: {}; at least {}", stop.reason(), moves(stop.lower_bound()))
        }
    }
}

#[derive(Serialize)]
struct StoppedJson {
    status: &'static str,
    reason: &'static str,
}

/// Reports the stop of work that proves no bound, such as a build.
pub(crate) fn stop(
    output: &mut EntryOutput<'_>,
    format: Format,
    reason: StopReason,
) -> Result<Status> {
    if format.json {
        output.json(&StoppedJson { status: "stopped", reason: stop_reason_name(reason) })?;
    } else {
        output.line(format_args!("stopped: {reason}"))?;
    }
    Ok(Status::Stopped)
}

/// Puts a file's name ahead of a reader's error, which may start with "line 3: ".
pub(crate) fn in_file(name: &str, error: impl Display, starts_with_line: bool) -> String {
    let separator = if starts_with_line { ", " } else { ": " };
    format!("{name}{separator}{error}")
}

/// The line that stands in a batch for an entry that cannot be answered.
#[derive(Serialize)]
struct BadEntryJson<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    query: Option<u64>,
    status: &'static str,
    error: &'a str,
}

/// How the results of a batch say which entry they are for.
#[derive(Clone, Copy)]
pub(crate) enum EntryId {
    /// Its number among the queries.
    Query(u64),
    /// The line on which it starts, unless the whole file is at fault.
    Line(Option<u64>),
}

/// Returns what starts the answer in words to an entry that starts on this line of a file.
pub(crate) fn line_label(line: Option<u64>) -> String {
    match line {
        Some(line) => format!("line {line}: "),
        None => String::new(),
    }
}

/// Reports a bad entry of a batch, which continues.
///
/// An I/O error is no fault of the entry. It is passed on, and ends the batch.
pub(crate) fn bad_entry(
    output: &mut EntryOutput<'_>,
    format: Format,
    id: EntryId,
    error: anyhow::Error,
) -> Result<Status> {
    if error.is::<std::io::Error>() {
        return Err(error);
    }
    let error = &format!("{error:#}");
    if format.json {
        let (query, line) = match id {
            EntryId::Query(query) => (Some(query), None),
            EntryId::Line(line) => (None, line),
        };
        let result = BadEntryJson { query, status: "invalid", error };
        output.json(&WithLineJson { result, line })?;
    }
    output.note(format_args!("error: {error}"));
    Ok(Status::Invalid)
}
