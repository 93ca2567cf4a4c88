//! `fgh blocks`.

use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::Args;
use itertools::Itertools;
use puzzles::blocks::{self, Board, Entry, Move, ParseError};
use search_core::Limits;
use serde::Serialize;

use crate::io::batch::{self, EntryOutput};
use crate::io::{console, input};
use crate::json::{OutcomeJson, WithLineJson};
use crate::options::{Format, LimitOptions, Threads};
use crate::picture::{Picture, pieces};
use crate::report::{self, Effort, EntryId};
use crate::status::Status;

#[derive(Args)]
#[command(after_help = "Example:\n  fgh blocks GBBoLoGHIoLMGHIAAMCCCKoMooJKDDEEJFFo")]
pub(crate) struct Command {
    /// The cells of a square board, row by row: a letter for each block, x for a wall, o or . for none
    ///
    /// A block is a straight run of two or more cells. An empty cell may also be `_`, `-` or 0. White space and
    /// slashes are skipped. Among small letters, o and x are blocks if they make a run and another mark is
    /// empty. O is empty if it makes no run and no other mark is. X is a wall if it is a single cell, or if O is
    /// empty and it is not the red block.
    #[arg(required_unless_present = "file", conflicts_with = "file")]
    board: Option<String>,
    /// A file of boards, each on one line or with a line for each row, or - for standard input
    ///
    /// Cells may be separated as in CSV, where an empty field is an empty cell. Titles, labels, numbers beside a
    /// board and whatever follows # are skipped. A line may be up to 1 MiB long.
    #[arg(long)]
    file: Option<PathBuf>,
    /// The block that must leave at the right [default: the A, X or R along the middle row]
    ///
    /// Only 6 by 6 has a standard exit. On other sizes, an A or X counts along any row.
    #[arg(long, value_name = "LETTER")]
    red: Option<char>,
    #[command(flatten)]
    format: Format,
    #[command(flatten)]
    picture: Picture,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    limits: LimitOptions,
}

#[derive(Serialize)]
struct BlocksJson {
    #[serde(flatten)]
    outcome: OutcomeJson<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    moves: Option<Vec<String>>,
    #[serde(flatten)]
    effort: Effort,
}

impl Command {
    pub(crate) fn run(self) -> Result<Status> {
        ensure!(
            !(self.picture.is_wanted() && self.file.is_some()),
            "--svg draws one board, not a --file"
        );
        self.picture.prepare(None)?;
        let threads = self.threads.start()?;
        console::with_progress(
            |elapsed| self.limits.describe_progress(elapsed),
            || match &self.file {
                Some(path) => self.answer_file(path, &self.limits.for_one_of(threads)),
                None => self.answer_argument(),
            },
        )
    }

    fn answer_argument(&self) -> Result<Status> {
        let text = self.board.as_deref().expect("clap requires a board or a file");
        // An argument is one board, however it is broken into lines.
        let one_line = text.replace(['\n', '\r'], " ");
        let entry = blocks::read(one_line.as_bytes(), self.red).next().transpose()?;
        let board = match entry.map(|entry| entry.board) {
            Some(Ok(board)) => board,
            Some(Err(error)) => bail!(explain(&error)),
            None => bail!("the argument holds no board"),
        };
        batch::one(|output| self.answer(&board, None, &self.limits.for_search(), output))
    }

    fn answer_file(&self, path: &Path, limits: &Limits) -> Result<Status> {
        let name = input::name(path);
        let entries = blocks::read(input::open(path)?, self.red);
        let mut boards = entries.map(|entry| entry.with_context(|| name.clone())).peekable();
        ensure!(boards.peek().is_some(), "{name} holds no board");
        batch::run(boards, |Entry { line, board, .. }, output| match board {
            Ok(board) => self.answer(&board, Some(line), limits, output),
            Err(error) => {
                let error = anyhow!("{name}, line {line}: {}", explain(&error));
                report::bad_entry(output, self.format, EntryId::Line(Some(line)), error)
            }
        })
    }

    fn answer(
        &self,
        board: &Board,
        line: Option<u64>,
        limits: &Limits,
        output: &mut EntryOutput<'_>,
    ) -> Result<Status> {
        let label = report::line_label(line);
        let began = Instant::now();
        let outcome = blocks::solve(board, limits)?;
        let effort = Effort::new(&outcome, began.elapsed());
        let moves = outcome.path().map(Vec::as_slice).unwrap_or_default();
        let mut print = || -> Result<()> {
            if self.format.json {
                let result = BlocksJson {
                    outcome: OutcomeJson::new(&outcome),
                    moves: outcome.path().map(|moves| moves.iter().map(Move::to_string).collect()),
                    effort,
                };
                output.json(&WithLineJson { result, line })?;
            } else {
                output.line(format_args!("{label}{}", report::headline(&outcome)))?;
                if !moves.is_empty() {
                    output.line(format_args!("  moves   {}", moves.iter().format(" ")))?;
                }
                output.line(format_args!("  search  {effort}"))?;
                output.line(board)?;
            }
            Ok(())
        };
        let printed = print();
        if self.picture.is_wanted() {
            self.picture.write(&report::headline(&outcome), pieces::blocks(board, moves))?;
        }
        printed?;
        Ok(Status::of(&outcome))
    }
}

/// Adds the option that settles an error, if there is one.
fn explain(error: &ParseError) -> String {
    match error {
        ParseError::TwoRedBlocks { first, second, .. } => {
            format!("{error}; give --red {first} or --red {second}")
        }
        ParseError::NoRedBlock => format!("{error}; say which must leave with --red LETTER"),
        _ => error.to_string(),
    }
}
