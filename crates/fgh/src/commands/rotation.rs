//! `fgh rotation`.

use std::time::{Duration, Instant};

use anyhow::Result;
use clap::{Args, ValueEnum};
use puzzles::rotation::{Board, Moves, Solver};
use search_core::{Error, Outcome, Stats, Stopped};
use serde::Serialize;

use crate::io::batch::{self, EntryOutput};
use crate::io::console;
use crate::json::OutcomeJson;
use crate::options::{Format, LimitOptions, Threads};
use crate::report::{self, Effort};
use crate::status::Status;

#[derive(Args)]
#[command(
    after_help = "Example:\n  fgh rotation '1 1 1 1 3 2 3 2 3 1 3 2 2 3 1 2 2 2 3 1 2 1 3 3'"
)]
pub(crate) struct Command {
    /// The 24 symbols, row by row: eight each of 1, 2 and 3
    #[arg(required = true)]
    board: Vec<String>,
    /// auto reads a table of exact distances; both give the same moves
    #[arg(long, default_value = "auto", ignore_case = true)]
    algorithm: Algorithm,
    #[command(flatten)]
    format: Format,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    limits: LimitOptions,
}

#[derive(Clone, Copy, ValueEnum)]
enum Algorithm {
    Auto,
    Idastar,
}

#[derive(Serialize)]
struct RotationJson<'a> {
    #[serde(flatten)]
    outcome: OutcomeJson<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    moves: Option<&'a str>,
    /// The symbol that ends up in the centre.
    #[serde(skip_serializing_if = "Option::is_none")]
    symbol: Option<u8>,
    #[serde(flatten)]
    effort: Effort,
}

impl Command {
    pub(crate) fn run(self) -> Result<Status> {
        // Without quotes, each symbol is an argument of its own.
        let board: Board = self.board.join(" ").parse()?;
        self.threads.start()?;
        batch::one(|output| {
            let (outcome, time) = self.solve(&board)?;
            self.print(&board, &outcome, Effort::new(&outcome, time), output)?;
            Ok(Status::of(&outcome))
        })
    }

    /// Also returns the time of the search, without that of building the table.
    fn solve(&self, board: &Board) -> Result<(Outcome<Moves, u32>, Duration)> {
        let solver = match self.algorithm {
            Algorithm::Auto => Solver::prepare(&self.limits.for_preparation()),
            Algorithm::Idastar => Ok(Solver::new()),
        };
        let limits = self.limits.for_search();
        let began = Instant::now();
        let outcome = match solver {
            Ok(solver) => console::with_progress(
                |elapsed| self.limits.describe_progress(elapsed),
                || solver.solve(board, &limits),
            )?,
            // A stop while building reads as a search that was stopped before it proved anything.
            Err(Error::Stopped(reason)) => {
                Outcome::Stopped(Stopped::new(reason, 0, Stats::default()))
            }
            Err(error) => return Err(error.into()),
        };
        Ok((outcome, began.elapsed()))
    }

    fn print(
        &self,
        board: &Board,
        outcome: &Outcome<Moves, u32>,
        effort: Effort,
        output: &mut EntryOutput<'_>,
    ) -> Result<()> {
        if self.format.json {
            return output.json(&RotationJson {
                outcome: OutcomeJson::new(outcome),
                moves: outcome.path().map(|moves| moves.letters.as_str()),
                symbol: outcome.path().map(|moves| moves.symbol),
                effort,
            });
        }
        output.line(report::headline(outcome))?;
        if let Some(moves) = outcome.path() {
            let letters = if moves.letters.is_empty() { "none" } else { &moves.letters };
            output.line(format_args!("  moves   {letters}"))?;
            output.line(format_args!("  centre  {}", moves.symbol))?;
        }
        output.line(format_args!("  search  {effort}"))?;
        output.line(board)
    }
}
