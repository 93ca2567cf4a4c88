//! `fgh puzzle solve`.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Result, bail};
use clap::{ArgGroup, Args};
use puzzles::permutation::{Definition, Position, Solver};
use search_core::Outcome;
use serde::Serialize;

use super::choice::{Choice, in_file};
use super::progress::{self, CacheWarnings};
use crate::commands::tiles::CacheOptions;
use crate::io::batch::{self, EntryOutput};
use crate::io::{console, input, interrupt};
use crate::json::{OutcomeJson, WithLineJson};
use crate::options::{Format, LimitOptions, Threads};
use crate::report::{self, Effort, EntryId, counted};
use crate::status::Status;

#[derive(Args)]
#[command(group = ArgGroup::new("positions").required(true))]
pub(crate) struct Solve {
    #[command(flatten)]
    choice: Choice,
    /// A scramble, such as "R U R' U2"; or a built-in cube's stickers, in the order URFDLB
    #[arg(group = "positions")]
    position: Vec<String>,
    /// A position on each line, a twsearch scramble file or a KPuzzle pattern
    #[arg(long, value_name = "FILE", group = "positions")]
    file: Option<PathBuf>,
    /// List every shortest solution, with moves that commute in one order only
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    format: Format,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    cache: CacheOptions,
    #[command(flatten)]
    limits: LimitOptions,
}

#[derive(Serialize)]
struct SolveJson<'a> {
    #[serde(flatten)]
    outcome: OutcomeJson<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    moves: Option<&'a [String]>,
    /// Left out of the solutions of `--all`, which share one search.
    #[serde(flatten)]
    effort: Option<Effort>,
}

impl Solve {
    pub(super) fn run(self) -> Result<Status> {
        let (definition, puzzle) = self.choice.read(self.file.as_deref())?;
        self.threads.start()?;
        let mut solver = progress::solver(&puzzle, &self.cache, &self.limits);
        let mut warnings = CacheWarnings::default();
        let mut answer = |position: &Position, line| {
            let status = batch::one(|output| self.answer(&mut solver, position, line, output));
            warnings.report_new(&solver);
            status
        };
        let work = || match &self.file {
            Some(path) => self.answer_file(&definition, path, answer),
            // Without quotes, each move is an argument of its own.
            None => answer(&definition.position(&self.position.join(" "))?, None),
        };
        console::with_progress(
            |_| progress::describe(self.limits.progress()),
            || {
                // The puzzle's group serves all positions, so working it out does not count towards the first one's limits.
                puzzle.solvability(&puzzle.goal());
                work()
            },
        )
    }

    /// The positions are solved one after the other, since they share the tables, and each search and
    /// build uses every thread.
    fn answer_file(
        &self,
        definition: &Definition,
        path: &Path,
        mut answer: impl FnMut(&Position, Option<u64>) -> Result<Status>,
    ) -> Result<Status> {
        let mut highest = None;
        for entry in definition.positions(input::open(path)?) {
            let status = match entry {
                Ok((line, position)) => answer(&position, Some(line)),
                Err(error) => batch::one(|output| {
                    report::bad_entry(
                        output,
                        self.format,
                        EntryId::Line(error.line),
                        in_file(path, &error),
                    )
                }),
            };
            highest = highest.max(Some(status?));
            if interrupt::happened() {
                break;
            }
        }
        let Some(highest) = highest else { bail!("{}: there is no position", input::name(path)) };
        Ok(highest)
    }

    fn answer(
        &self,
        solver: &mut Solver,
        position: &Position,
        line: Option<u64>,
        output: &mut EntryOutput<'_>,
    ) -> Result<Status> {
        let began = Instant::now();
        let limits = self.limits.for_search();
        let mut listed = 0;
        let mut printed = Ok(());
        let outcome = solver.solve_all(position, &limits, |moves| {
            if self.all {
                printed = self.print_listed(moves, listed == 0, line, output);
                listed += 1;
            }
            if self.all && printed.is_ok() {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        })?;
        printed?;

        let effort = Effort::new(&outcome, began.elapsed());
        let is_printed = self.all && outcome.path().is_some();
        if self.format.json {
            if !is_printed {
                let moves = outcome.path().map(Vec::as_slice);
                let result =
                    SolveJson { outcome: OutcomeJson::new(&outcome), moves, effort: Some(effort) };
                output.json(&WithLineJson { result, line })?;
            }
            return Ok(Status::of(&outcome));
        }
        match &outcome {
            Outcome::Stopped(stop) if listed > 0 => {
                output.line(format_args!("  stopped: {}; there may be more", stop.reason()))?;
            }
            _ if is_printed => {
                output.line(format_args!("  in all  {}", counted(listed, "solution")))?
            }
            _ => {
                output.line(report::line_label(line) + &report::headline(&outcome))?;
                outcome.path().map_or(Ok(()), |moves| print_moves(moves, output))?;
            }
        }
        output.line(format_args!("  search  {effort}"))?;
        Ok(Status::of(&outcome))
    }

    /// Prints one solution of `--all`.
    fn print_listed(
        &self,
        moves: &[String],
        is_first: bool,
        line: Option<u64>,
        output: &mut EntryOutput<'_>,
    ) -> Result<()> {
        if self.format.json {
            let outcome =
                OutcomeJson::Solved { cost: moves.len() as u32, optimal: true, lower_bound: None };
            let result = SolveJson { outcome, moves: Some(moves), effort: None };
            return output.json(&WithLineJson { result, line });
        }
        if is_first {
            output.line(format_args!(
                "{}{}, optimal",
                report::line_label(line),
                counted(moves.len() as u64, "move")
            ))?;
        }
        print_moves(moves, output)
    }
}

fn print_moves(moves: &[String], output: &mut EntryOutput<'_>) -> Result<()> {
    let moves = if moves.is_empty() { "none".to_owned() } else { moves.join(" ") };
    output.line(format_args!("  moves   {}", console::escape_controls(&moves)))
}
