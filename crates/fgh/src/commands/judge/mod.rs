//! `fgh judge`: the exact formats of online judges.
//!
//! An adapter is a function that only parses, calls a library and prints. To add a judge, write one
//! and give it a variant of [`Id`].

mod classics;
mod networks;
mod tiles;
mod tokens;

use std::fmt::Display;
use std::path::Path;

use anyhow::{Context, Result, anyhow};
use clap::{Args, ValueEnum};
use file_io::Lines;
use search_core::{Limits, Outcome};

use self::tokens::Tokens;
use crate::io::{console, input};
use crate::options::{LimitOptions, Threads};
use crate::status::Status;

#[derive(Args)]
#[command(after_help = "Example:\n  fgh judge poj2286 < case.in | diff - mine.out")]
pub(crate) struct Command {
    /// The problem
    #[arg(ignore_case = true)]
    id: Id,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    limits: LimitOptions,
}

#[derive(Clone, Copy, ValueEnum)]
enum Id {
    /// The 8-puzzle with the spiral goal: the fewest moves
    Luogu1379,
    /// Eight: the fewest moves for each 8-puzzle
    #[value(alias = "poj1077")]
    Hdu1043,
    /// Help Needed!: whether a 15-puzzle can be solved
    Sgu139,
    /// 15-Puzzle Problem: the fewest moves for each board
    Uva10181,
    /// Sliding tiles between two given boards, in at most 30 moves
    Gate,
    /// The Rotation Game; the closing 0 is required
    Poj2286,
    /// Remmarguts' Date: the k-th shortest walk but for the empty one; N, M and K up to 3,000,000
    Poj2449,
    /// Library Checker: all of the k shortest walks, with the empty one; the same limits
    KShortestWalk,
    /// Escape from Tetris: one command list for every start
    Hdu1813,
    /// Puzzle: row and column shifts
    Hdu3278,
    /// Unblock Me
    Hdu3900,
    /// DNA Sequence: the strings that avoid up to 20 words of 20 letters
    Poj2778,
}

impl Id {
    fn adapter(self) -> fn(&mut Judge<'_>) -> Result<()> {
        match self {
            Self::Luogu1379 => tiles::luogu1379,
            Self::Hdu1043 => tiles::hdu1043,
            Self::Sgu139 => tiles::sgu139,
            Self::Uva10181 => tiles::uva10181,
            Self::Gate => tiles::gate,
            Self::Poj2286 => classics::poj2286,
            Self::Poj2449 => networks::poj2449,
            Self::KShortestWalk => networks::k_shortest_walk,
            Self::Hdu1813 => classics::hdu1813,
            Self::Hdu3278 => classics::hdu3278,
            Self::Hdu3900 => classics::hdu3900,
            Self::Poj2778 => networks::poj2778,
        }
    }
}

impl Command {
    pub(crate) fn run(self) -> Result<Status> {
        self.threads.start()?;
        let text = read_input()?;
        let mut judge = Judge {
            input: Tokens::new(&text),
            limits: self.limits.for_search(),
            preparation_limits: self.limits.for_preparation(),
            status: Status::Answered,
        };
        let answered = console::with_progress(
            |elapsed| self.limits.describe_progress(elapsed),
            || {
                self.id.adapter()(&mut judge)?;
                judge.input.expect_end()
            },
        );
        match answered.with_context(|| judge.input.position()) {
            Ok(()) => Ok(judge.status),
            Err(error) if is_stop(&error) => {
                console::note(format_args!("stopped: {error:#}"));
                Ok(Status::Stopped)
            }
            Err(error) => Err(error),
        }
    }
}

/// Returns all of standard input, with its lines separated by line feeds.
fn read_input() -> Result<String> {
    let mut lines = Lines::new(input::open(Path::new("-"))?);
    let mut text = String::new();
    while lines.advance().map_err(|error| anyhow!("standard input, {error}"))? {
        let place = || format!("standard input, line {}", lines.number());
        let line = str::from_utf8(lines.text()).with_context(place)?;
        text.try_reserve(line.len() + 1).with_context(place)?;
        text.push_str(line);
        text.push('\n');
    }
    Ok(text)
}

/// Returns whether a limit caused the error, in a search or while a table was built.
fn is_stop(error: &anyhow::Error) -> bool {
    error.chain().any(|cause| {
        matches!(cause.downcast_ref(), Some(search_core::Error::Stopped(_)))
            || matches!(cause.downcast_ref(), Some(puzzles::tiles::Error::Stopped(_)))
            || cause.is::<search_core::StopReason>()
    })
}

/// An adapter's input, and what it searches under.
struct Judge<'a> {
    input: Tokens<'a>,
    /// The limits for the search of each case.
    limits: Limits,
    /// The limits for building a table that serves all cases.
    preparation_limits: Limits,
    status: Status,
}

impl Judge<'_> {
    /// Returns the path of a case that the judge promises to be solvable. One that is not is
    /// reported, and the later cases are still answered.
    fn promised_path<P>(&mut self, outcome: Outcome<P, u32>) -> Result<Option<P>> {
        if let Some(solution) = outcome.into_result()? {
            return Ok(Some(solution.into_path()));
        }
        let position = self.input.position();
        console::note(format_args!(
            "{position}: unsolvable, for which the judge defines no output"
        ));
        self.status = Status::Negative;
        Ok(None)
    }
}

fn print_line(line: impl Display) -> Result<()> {
    Ok(console::print(format!("{line}\n"))?)
}
