//! The goal as the user names it.

use std::path::Path;

use anyhow::{Context, Result};
use clap::Args;
use puzzles::tiles::{Board, Error, Size};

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
        self.goal.as_deref().unwrap_or(Board::GOAL_NAMES[0])
    }

    /// Returns the goal for boards of this size.
    pub(crate) fn board(&self, size: Size) -> Result<Board> {
        Board::goal(self.text(), size).context(BAD_GOAL)
    }

    /// Returns the size that a goal given as a board has by itself. Fails if no board could fit it.
    pub(super) fn own_size(&self) -> Result<Option<Size>> {
        if Board::GOAL_NAMES.iter().any(|name| name.eq_ignore_ascii_case(self.text())) {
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
