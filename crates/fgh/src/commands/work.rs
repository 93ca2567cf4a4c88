//! `fgh work`.

use std::path::Path;

use anyhow::{Context, Result, anyhow};
use clap::Args;
use file_io::Lines;
use itertools::Itertools;
use puzzles::tiles::{Error, Solver};
use search_core::Limits;
use search_core::ida::WorkUnit;

use super::tiles::CacheOptions;
use crate::io::batch::{self, EntryOutput};
use crate::io::input;
use crate::json::stop_reason_name;
use crate::options::{Format, LimitOptions, Threads};
use crate::report::{self, EntryId};
use crate::status::Status;
use crate::units::{Base64, ReplyJson, UnitJson};

#[derive(Args)]
#[command(after_help = "Examples:
  fgh tiles solve BOARD --workers 'fgh work'
  fgh work < units.jsonl > results.jsonl")]
pub(crate) struct Command {
    /// Changes nothing: each result is a line of JSON in any case
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    cache: CacheOptions,
    #[command(flatten)]
    limits: LimitOptions,
}

impl Command {
    pub(crate) fn run(self) -> Result<Status> {
        self.threads.start()?;
        let solver = self.cache.solver();
        // A unit needs memory only for tables, of which all threads use one copy.
        let limits = self.limits.for_search();
        let mut lines = Lines::new(input::open(Path::new("-"))?);
        let entries = std::iter::from_fn(|| match lines.advance() {
            Ok(true) => Some(Ok((lines.text().to_vec(), lines.number()))),
            Ok(false) => None,
            Err(error) => Some(Err(anyhow!("standard input, {error}"))),
        });
        let entries = entries.filter_ok(|(text, _)| !text.trim_ascii().is_empty());
        // There is no progress line, since the terminal is that of the search which sent the units.
        batch::run(entries, |(text, line), output| {
            let answered = answer(&solver, &limits, &text, output);
            answered.with_context(|| format!("standard input, line {line}")).or_else(|error| {
                report::bad_entry(output, Format { json: true }, EntryId::Line(Some(line)), error)
            })
        })
    }
}

fn answer(
    solver: &Solver,
    limits: &Limits,
    text: &[u8],
    output: &mut EntryOutput<'_>,
) -> Result<Status> {
    // The parser's own message would count lines from this one, and quote strings of any length.
    let UnitJson { id, unit } = serde_json::from_slice(text).map_err(|_| {
        anyhow!(r#"expected a work unit, {{"id":NUMBER,"unit":"BASE64"}}, from --workers"#)
    })?;
    let unit = WorkUnit::from_bytes(&unit.0).map_err(Error::Decode);
    match unit.and_then(|unit| solver.work(&unit, limits)) {
        Ok(result) => {
            output.json(&ReplyJson::Answered { id, result: Base64(result.to_bytes()) })?;
            Ok(Status::Answered)
        }
        Err(Error::Stopped(reason)) => {
            output.json(&ReplyJson::Stopped { id, reason: stop_reason_name(reason).into() })?;
            Ok(Status::Stopped)
        }
        Err(error) => Err(error).with_context(|| format!("cannot search unit {id}")),
    }
}
