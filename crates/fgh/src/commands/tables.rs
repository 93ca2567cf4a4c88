//! `fgh tables`.

use std::borrow::Cow;
use std::path::Path;

use anyhow::{Result, ensure};
use clap::{Args, Subcommand};
use indicatif::HumanBytes;
use puzzles::tiles::{Cache, Error, Size, StoredTable};
use search_core::StopReason;
use serde::Serialize;

use super::tiles::{CacheOptions, Goal, progress};
use crate::io::batch::{self, EntryOutput};
use crate::io::console;
use crate::json::stop_reason_name;
use crate::options::{Format, LimitOptions, Threads};
use crate::report::counted;
use crate::status::Status;

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Build the large tables for a size and a goal, ahead of need
    #[command(after_help = "Examples:
  fgh tables build --size 4x4
  fgh tables build --size 5x5 --catalogue")]
    Build(Build),
    /// List the stored tables, and check each
    #[command(after_help = "Example:\n  fgh tables list --json")]
    List(List),
    /// Delete the stored tables, and nothing else
    #[command(after_help = "Example:\n  fgh tables remove --size 5x5")]
    Remove(Remove),
}

impl Command {
    pub(crate) fn run(self) -> Result<Status> {
        batch::one(|output| match self {
            Self::Build(command) => command.run(output),
            Self::List(command) => command.run(output),
            Self::Remove(command) => command.run(output),
        })
    }
}

#[derive(Args)]
pub(crate) struct Build {
    /// The width and height, of up to 25 cells
    #[arg(long, value_name = "WxH")]
    size: Size,
    #[command(flatten)]
    goal: Goal,
    /// Also build all the tables that a hard 24-puzzle may choose from, whatever its goal
    #[arg(long)]
    catalogue: bool,
    #[command(flatten)]
    cache: CacheOptions,
    #[command(flatten)]
    format: Format,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    limits: LimitOptions,
}

#[derive(Serialize)]
struct StoppedBuildJson {
    status: &'static str,
    reason: &'static str,
}

impl Build {
    fn run(self, output: &mut EntryOutput<'_>) -> Result<Status> {
        ensure!(
            self.limits.node_limit.is_none(),
            "--node-limit is for searches; a build has no nodes"
        );
        ensure!(
            !self.catalogue || (self.size.width(), self.size.height()) == (5, 5),
            "--catalogue needs --size 5x5; the other sizes have none"
        );
        let goal = self.goal.board(self.size)?;
        let folder = self.cache.folder()?;
        self.threads.start()?;

        let solver = self.cache.solver();
        let limits = self.limits.for_preparation();
        // The automaton that prunes moves is the one part that reports no fraction.
        let learning = || "learning which moves to skip".to_owned();
        let built = console::with_progress(
            |_| progress::describe_build().unwrap_or_else(learning),
            || {
                if self.catalogue {
                    solver.prepare_catalogue(&goal, &limits)
                } else {
                    solver.prepare(&goal, &limits)
                }
            },
        );
        if let Err(Error::Stopped(reason)) = built {
            return self.print_stop(reason, output);
        }
        built?;
        ensure!(!progress::failed_to_store(), "the tables were built, but not all could be stored");

        let mut tables = Cache::new(&folder).list()?;
        tables.retain(|table| is_same_or_turned(table.size, self.size));
        print_tables(&tables, Action::Build, &folder, self.format, output)
    }

    fn print_stop(&self, reason: StopReason, output: &mut EntryOutput<'_>) -> Result<Status> {
        if self.format.json {
            output
                .json(&StoppedBuildJson { status: "stopped", reason: stop_reason_name(reason) })?;
        } else {
            output.line(format_args!("stopped: {reason}"))?;
        }
        Ok(Status::Stopped)
    }
}

/// A size and its transpose share their tables.
fn is_same_or_turned(a: Size, b: Size) -> bool {
    a == b || (a.width() == b.height() && a.height() == b.width())
}

#[derive(Args)]
pub(crate) struct List {
    #[command(flatten)]
    cache: CacheOptions,
    #[command(flatten)]
    format: Format,
}

impl List {
    fn run(self, output: &mut EntryOutput<'_>) -> Result<Status> {
        let folder = self.cache.folder()?;
        let tables = Cache::new(&folder).list()?;
        print_tables(&tables, Action::List, &folder, self.format, output)
    }
}

#[derive(Args)]
pub(crate) struct Remove {
    /// Only those for this width and height
    #[arg(long, value_name = "WxH")]
    size: Option<Size>,
    #[command(flatten)]
    cache: CacheOptions,
    #[command(flatten)]
    format: Format,
}

impl Remove {
    fn run(self, output: &mut EntryOutput<'_>) -> Result<Status> {
        let folder = self.cache.folder()?;
        let tables = Cache::new(&folder).remove(self.size)?;
        print_tables(&tables, Action::Remove, &folder, self.format, output)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Action {
    Build,
    List,
    Remove,
}

#[derive(Serialize)]
struct TableJson<'a> {
    status: &'static str,
    file: Cow<'a, str>,
    size: String,
    bytes: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
}

/// Prints a line for each table, and their total. A listing also verifies each file.
fn print_tables(
    tables: &[StoredTable],
    action: Action,
    folder: &Path,
    format: Format,
    output: &mut EntryOutput<'_>,
) -> Result<Status> {
    for table in tables {
        let (status, error) = match action {
            Action::Build => ("stored", None),
            Action::Remove => ("removed", None),
            Action::List => match table.verify() {
                Ok(()) => ("ok", None),
                Err(error) => ("invalid", Some(error.to_string())),
            },
        };
        if format.json {
            let file = table.path.to_string_lossy();
            let size = table.size.to_string();
            output.json(&TableJson { status, file, size, bytes: table.bytes, error })?;
        } else {
            let name = table.path.file_name().unwrap_or_default().to_string_lossy();
            // `HumanBytes` itself ignores a width.
            let bytes = HumanBytes(table.bytes).to_string();
            let status = error.as_deref().unwrap_or(status);
            output.line(format_args!("{name:<50} {bytes:>10}  {status}"))?;
        }
    }
    let files = counted(tables.len() as u64, "file");
    let removed = if action == Action::Remove { " removed" } else { "" };
    let bytes = HumanBytes(tables.iter().map(|table| table.bytes).sum());
    output.note(format_args!("{files}{removed}, {bytes}, in {}", folder.display()));
    Ok(Status::Answered)
}
