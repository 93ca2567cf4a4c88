//! `fgh tables`.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::{ArgGroup, Args, Subcommand};
use indicatif::HumanBytes;
use puzzles::permutation;
use puzzles::tiles::{self, Cache, Error, Size};
use serde::Serialize;

use super::puzzle::{self, MoveOptions};
use super::tiles::{CacheOptions, Goal, progress};
use crate::io::batch::{self, EntryOutput};
use crate::io::console;
use crate::options::{Format, LimitOptions, Threads};
use crate::report::{self, counted};
use crate::status::Status;

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Build the large tables for sliding tiles or a twisty puzzle, ahead of need
    #[command(after_help = "Examples:
  fgh tables build --size 4x4
  fgh tables build --size 5x5 --catalogue
  fgh tables build --puzzle 3x3x3")]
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
#[command(group = ArgGroup::new("subject").required(true))]
pub(crate) struct Build {
    /// The width and height of sliding tiles, of up to 25 cells
    #[arg(long, value_name = "WxH", group = "subject", conflicts_with = "MoveOptions")]
    size: Option<Size>,
    /// A twisty puzzle, as for 'fgh puzzle solve'; its --goal is a file
    #[arg(long, group = "subject", conflicts_with = "catalogue")]
    puzzle: Option<PathBuf>,
    #[command(flatten)]
    moves: MoveOptions,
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

impl Build {
    fn run(self, output: &mut EntryOutput<'_>) -> Result<Status> {
        ensure!(
            self.limits.node_limit.is_none(),
            "--node-limit is for searches; a build has no nodes"
        );
        match (self.size, &self.puzzle) {
            (Some(size), _) => self.build_for_tiles(size, output),
            (_, Some(puzzle)) => self.build_for_puzzle(puzzle, output),
            (None, None) => unreachable!("the parser requires one of them"),
        }
    }

    fn build_for_tiles(&self, size: Size, output: &mut EntryOutput<'_>) -> Result<Status> {
        ensure!(
            !self.catalogue || (size.width(), size.height()) == (5, 5),
            "--catalogue needs --size 5x5; the other sizes have none"
        );
        let goal = self.goal.board(size)?;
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
            return report::stop(output, self.format, reason);
        }
        built?;
        ensure!(!progress::failed_to_store(), "the tables were built, but not all could be stored");

        let mut tables = Cache::new(&folder).list()?;
        tables.retain(|table| is_same_or_turned(table.size, size));
        print_tables(tables, Vec::new(), Action::Build, &folder, self.format, output)
    }

    fn build_for_puzzle(&self, puzzle: &Path, output: &mut EntryOutput<'_>) -> Result<Status> {
        let (_, puzzle) = puzzle::definition(puzzle, &self.moves, self.goal.as_path())?;
        let folder = self.cache.folder()?;
        self.threads.start()?;

        let mut solver = puzzle::solver(&puzzle, &self.cache, &self.limits);
        let limits = self.limits.for_preparation();
        let built =
            console::with_progress(|_| "building tables".to_owned(), || solver.prepare(&limits));
        puzzle::CacheWarnings::default().report_new(&solver);
        if let Err(search_core::Error::Stopped(reason)) = built {
            return report::stop(output, self.format, reason);
        }
        built?;
        let is_lost = solver.cache_troubles().any(|trouble| {
            matches!(
                trouble.cause,
                permutation::FileError::Io(_) | permutation::FileError::Newer { .. }
            )
        }) && solver.tables().iter().any(|table| table.path().is_none());
        ensure!(!is_lost, "the tables were built, but not all could be stored");

        let mut tables = permutation::StoredTable::list(&folder)?;
        tables.retain(|stored| {
            solver.tables().iter().any(|table| table.path() == Some(&stored.path))
        });
        print_tables(Vec::new(), tables, Action::Build, &folder, self.format, output)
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
        print_tables(
            tables,
            permutation::StoredTable::list(&folder)?,
            Action::List,
            &folder,
            self.format,
            output,
        )
    }
}

#[derive(Args)]
pub(crate) struct Remove {
    /// Only those of sliding tiles with this width and height
    #[arg(long, value_name = "WxH")]
    size: Option<Size>,
    /// Only those of twisty and permutation puzzles
    #[arg(long, conflicts_with = "size")]
    puzzles: bool,
    #[command(flatten)]
    cache: CacheOptions,
    #[command(flatten)]
    format: Format,
}

impl Remove {
    fn run(self, output: &mut EntryOutput<'_>) -> Result<Status> {
        let folder = self.cache.folder()?;
        let of_tiles =
            if self.puzzles { Vec::new() } else { Cache::new(&folder).remove(self.size)? };
        let of_puzzles =
            if self.size.is_some() { Vec::new() } else { permutation::StoredTable::list(&folder)? };
        of_puzzles.iter().try_for_each(permutation::StoredTable::remove)?;
        print_tables(of_tiles, of_puzzles, Action::Remove, &folder, self.format, output)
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
    /// Left out for a twisty puzzle.
    #[serde(skip_serializing_if = "Option::is_none")]
    size: Option<String>,
    bytes: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
}

/// Prints a line for each table, and their total. A listing also verifies each file.
fn print_tables(
    of_tiles: Vec<tiles::StoredTable>,
    of_puzzles: Vec<permutation::StoredTable>,
    action: Action,
    folder: &Path,
    format: Format,
    output: &mut EntryOutput<'_>,
) -> Result<Status> {
    let mut total_bytes = 0;
    let mut print = |path: &Path,
                     size: Option<Size>,
                     bytes,
                     verify: &dyn Fn() -> Result<(), permutation::FileError>| {
        total_bytes += bytes;
        let (status, error) = match action {
            Action::Build => ("stored", None),
            Action::Remove => ("removed", None),
            Action::List => match verify() {
                Ok(()) => ("ok", None),
                Err(error) => ("invalid", Some(error.to_string())),
            },
        };
        if format.json {
            let size = size.map(|size| size.to_string());
            return output.json(&TableJson {
                status,
                file: path.to_string_lossy(),
                size,
                bytes,
                error,
            });
        }
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        // `HumanBytes` itself ignores a width.
        let bytes = HumanBytes(bytes).to_string();
        let status = error.as_deref().unwrap_or(status);
        output.line(format_args!("{name:<50} {bytes:>10}  {status}"))
    };
    for table in &of_tiles {
        print(&table.path, Some(table.size), table.bytes, &|| table.verify())?;
    }
    for table in &of_puzzles {
        print(&table.path, None, table.bytes, &|| table.verify())?;
    }
    let files = counted((of_tiles.len() + of_puzzles.len()) as u64, "file");
    let removed = if action == Action::Remove { " removed" } else { "" };
    output.note(format_args!(
        "{files}{removed}, {}, in {}",
        HumanBytes(total_bytes),
        folder.display()
    ));
    Ok(Status::Answered)
}
