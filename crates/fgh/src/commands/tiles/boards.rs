//! Where boards come from: an argument or a file. Each is paired with its goal.

use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::{Context, Result, anyhow, ensure};
use clap::Args;
use itertools::Itertools;
use puzzles::tiles::{self, Board, Entry, Error, Size};

use super::goal::Goal;
use crate::io::batch::{self, EntryOutput};
use crate::io::{input, interrupt};
use crate::options::Format;
use crate::report::{self, EntryId};
use crate::status::Status;

/// A board and its goal, which have the same size.
pub(super) struct Puzzle {
    pub(super) board: Board,
    pub(super) goal: Board,
    /// Where it starts in its file.
    pub(super) line: Option<u64>,
}

impl Puzzle {
    /// Returns the prefix of its answer in the text format.
    pub(super) fn label(&self) -> String {
        report::line_label(self.line)
    }
}

// What it takes to make a puzzle of a board's text.
#[derive(Args)]
pub(super) struct PuzzleOptions {
    #[command(flatten)]
    goal: Goal,
    /// The width and height, for a board that is not square and has no rows
    #[arg(long, value_name = "WxH")]
    size: Option<Size>,
}

impl PuzzleOptions {
    pub(super) fn parse(&self, text: &str) -> Result<Puzzle> {
        let board = Board::parse(text, self.required_size()?).map_err(with_advice)?;
        self.add_goal(board, None)
    }

    /// Returns the size that `--size` or the goal requires of every board.
    fn required_size(&self) -> Result<Option<Size>> {
        let size_of_goal = self.goal.own_size()?;
        let Some(size) = self.size else { return Ok(size_of_goal) };
        // A goal that does not fit fails once here, rather than for each board of a file.
        self.goal.board(size)?;
        Ok(Some(size))
    }

    fn add_goal(&self, board: Board, line: Option<u64>) -> Result<Puzzle> {
        let goal = self.goal.board(board.size())?;
        Ok(Puzzle { board, goal, line })
    }
}

#[derive(Args)]
pub(super) struct Boards {
    /// The tiles, row by row, with 0 for the blank: '1 2 3/4 0 6/7 5 8'
    ///
    /// Tiles are separated by spaces, commas, semicolons, tabs or bars, or by nothing up to nine cells. Rows
    /// are separated by slashes, line ends or brackets, or by semicolons or bars between groups of numbers.
    /// The blank may also be -1, the number of cells, an empty cell of a table, or one of
    /// `x _ . * - ? b e o blank empty none null nan`.
    #[arg(required_unless_present = "file", conflicts_with = "file")]
    board: Option<String>,
    /// A file of boards, or - for standard input
    ///
    /// A board is one line of up to 1 MiB, or rows between blank lines; --size makes those optional. `#`, `%`
    /// and `//` start comments. Above boards may stand a title, the headings 0,1,2, and a size: 3, 3 4, 3x4, or
    /// a named width and height. On a board's line, a number or name before it is a label, and a number after
    /// it is its known length. A board headed Goal or Target is not solved, and must be the goal in use.
    /// Anything else is a bad entry.
    #[arg(long)]
    file: Option<PathBuf>,
    #[command(flatten)]
    puzzle_options: PuzzleOptions,
}

impl Boards {
    pub(super) fn is_batch(&self) -> bool {
        self.file.is_some()
    }

    /// Calls `answer` for each board, and returns the highest status. `single_because` names an option
    /// that forbids a second board.
    pub(super) fn answer_each(
        &self,
        format: Format,
        single_because: Option<&str>,
        answer: impl Fn(&Puzzle, &mut EntryOutput<'_>) -> Result<Status> + Sync,
    ) -> Result<Status> {
        if let Some(path) = &self.file {
            return self.answer_file(path, format, single_because, answer);
        }
        let text = self.board.as_deref().expect("clap requires a board or a file");
        let puzzle = self.puzzle_options.parse(text)?;
        batch::one(|output| answer(&puzzle, output))
    }

    fn answer_file(
        &self,
        path: &Path,
        format: Format,
        single_because: Option<&str>,
        answer: impl Fn(&Puzzle, &mut EntryOutput<'_>) -> Result<Status> + Sync,
    ) -> Result<Status> {
        let name = input::name(path);
        let reader = tiles::read(input::open(path)?, self.puzzle_options.required_size()?);
        let mut entries = reader.map(|entry| entry.with_context(|| name.clone())).peekable();
        ensure!(entries.peek().is_some(), "{name} holds no board");
        let mut read_ahead = Vec::new();
        if let Some(option) = single_because {
            let mut has_board = false;
            for entry in entries.by_ref() {
                let entry = entry?;
                ensure!(
                    entry.is_goal || !has_board,
                    "{option} is for one board, but {name} has another on line {}",
                    entry.line
                );
                has_board |= !entry.is_goal;
                read_ahead.push(Ok(entry));
            }
        }
        let entries = read_ahead.into_iter().chain(entries);

        let has_board_to_solve = AtomicBool::new(false);
        let answer_entry = |entry: Entry, output: &mut EntryOutput<'_>| {
            let board = entry.board.map_err(with_advice)?;
            let puzzle = self.puzzle_options.add_goal(board, Some(entry.line))?;
            if entry.is_goal {
                confirm_goal(&puzzle)?;
                return Ok(Status::Answered);
            }
            has_board_to_solve.store(true, Relaxed);
            answer(&puzzle, output)
        };
        let status = batch::run(entries, |entry, output| {
            let line = entry.line;
            match answer_entry(entry, output).with_context(|| format!("{name}, line {line}")) {
                Ok(status) => Ok(status),
                Err(error) => report::bad_entry(output, format, EntryId::Line(Some(line)), error),
            }
        })?;
        let is_all_goals = status == Status::Answered && !has_board_to_solve.into_inner();
        ensure!(!is_all_goals || interrupt::happened(), "{name} holds a goal, but no board");
        Ok(status)
    }
}

/// Fails unless a board that its file calls the goal is the one that the answers are for.
fn confirm_goal(Puzzle { board, goal, .. }: &Puzzle) -> Result<()> {
    let rows = board.tiles().chunks(board.size().width());
    let written = rows.map(|row| row.iter().join(" ")).join("/");
    ensure!(board == goal, "the file's goal is not the one in use; give --goal '{written}'");
    Ok(())
}

/// Adds the options that would help, which the library knows nothing of.
fn with_advice(error: Error) -> anyhow::Error {
    match error {
        Error::NotSquare { .. } => anyhow!("{error}; separate the rows with / or give --size WxH"),
        Error::AgainstSizeLine { board, .. } => anyhow!("{error}; to skip it, give --size {board}"),
        Error::UnclearSize { sizes: [one, other], .. } => anyhow!(
            "{error}; for the first, give --size {one}; for the second, give --size {other}"
        ),
        _ => error.into(),
    }
}
