//! The arguments that say which puzzle is meant, with which moves and which goal.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use clap::{Args, ValueEnum};
use puzzles::permutation::{self, Definition, Puzzle, ReadError};

use crate::io::input;
use crate::report;

#[derive(Args)]
pub(super) struct Choice {
    /// 2x2x2, 3x3x3, a twsearch .tws file or a KPuzzle JSON file
    puzzle: PathBuf,
    #[command(flatten)]
    moves: MoveOptions,
    /// A file with the position to reach, which may have identical pieces and ignored orientations
    #[arg(long, value_name = "FILE")]
    goal: Option<PathBuf>,
}

#[derive(Args)]
pub(crate) struct MoveOptions {
    /// Only these moves and their powers, such as U,R,F2 [default: all but rotations]
    #[arg(long, value_name = "LIST")]
    moves: Option<String>,
    /// Which powers of a move cost 1 [default: half]
    #[arg(long, ignore_case = true)]
    metric: Option<Metric>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Metric {
    /// Any power
    Half,
    /// Only the move and its inverse
    Quarter,
}

impl Choice {
    /// `positions` is a further file that the command will read.
    pub(super) fn read(&self, positions: Option<&Path>) -> Result<(Definition, Puzzle)> {
        let files = [Some(&*self.puzzle), self.goal.as_deref(), positions];
        let from_stdin = files.into_iter().flatten().filter(|path| input::is_stdin(path));
        ensure!(from_stdin.count() <= 1, "only one file can come from standard input");
        definition(&self.puzzle, &self.moves, self.goal.as_deref())
    }
}

/// Returns a built-in puzzle or reads one, and makes the user's choices.
pub(crate) fn definition(
    puzzle: &Path,
    options: &MoveOptions,
    goal: Option<&Path>,
) -> Result<(Definition, Puzzle)> {
    let mut definition = match puzzle.to_str().and_then(Definition::built_in) {
        Some(built_in) => built_in,
        None => {
            let source = input::open(puzzle).context("the puzzle is not 2x2x2, 3x3x3 or a file")?;
            Definition::read(source).map_err(|error| in_file(puzzle, &error))?
        }
    };
    if let Some(list) = &options.moves {
        let names = list.split([',', ' ']).filter(|name| !name.is_empty());
        definition = definition.with_moves(names).context("--moves")?;
    }
    if let Some(Metric::Quarter) = options.metric {
        definition = definition.with_metric(permutation::Metric::Quarter);
    }
    if let Some(path) = goal {
        definition =
            definition.with_goal(input::open(path)?).map_err(|error| in_file(path, &error))?;
    }
    let built = definition.puzzle().map_err(|error| in_file(puzzle, &error))?;
    Ok((definition, built))
}

pub(super) fn in_file(path: &Path, error: &ReadError) -> anyhow::Error {
    anyhow!(report::in_file(&input::name(path), error, error.line.is_some()))
}
