//! The goal as the user names it.

use std::path::Path;

use anyhow::{Context, Result};
use clap::Args;
use puzzles::tiles::{Board, Error, Size};

/// A usual goal, which exists for every size.
pub(super) struct NamedGoal {
    pub(super) name: &'static str,
    pub(super) board: fn(Size) -> Board,
}

pub(super) const NAMED_GOALS: &[NamedGoal] = &[
    NamedGoal { name: "blank-last", board: Board::blank_last },
    NamedGoal { name: "blank-first", board: Board::blank_first },
    NamedGoal { name: "spiral", board: Board::spiral },
];

const BAD_GOAL: &str = "--goal is not blank-last, blank-first, spiral or a fitting board";

#[derive(Args)]
pub(crate) struct Goal {
    /// blank-last, blank-first, spiral, or a board [default: blank-last]
    #[arg(long)]
    goal: Option<String>,
}

impl Goal {
    /// Returns what was typed, for a command in which it names a file.
    pub(crate) fn as_path(&self) -> Option<&Path> {
        self.goal.as_deref().map(Path::new)
    }

    fn text(&self) -> &str {
        self.goal.as_deref().unwrap_or(NAMED_GOALS[0].name)
    }

    fn named(&self) -> Option<&'static NamedGoal> {
        NAMED_GOALS.iter().find(|named| named.name.eq_ignore_ascii_case(self.text()))
    }

    /// Returns the goal for boards of this size.
    pub(crate) fn board(&self, size: Size) -> Result<Board> {
        match self.named() {
            Some(named) => Ok((named.board)(size)),
            None => Board::parse(self.text(), Some(size)).context(BAD_GOAL),
        }
    }

    /// Returns the size that a goal given as a board has by itself. Fails if no board could fit it.
    pub(super) fn own_size(&self) -> Result<Option<Size>> {
        if self.named().is_some() {
            return Ok(None);
        }
        match Board::parse(self.text(), None) {
            Ok(board) => Ok(Some(board.size())),
            // It has no rows, and may yet fit a board that has.
            Err(Error::NotSquare { .. }) => Ok(None),
            Err(error) => Err(error).context(BAD_GOAL),
        }
    }
}
