//! `fgh puzzle`.

mod choice;
mod count;
mod info;
mod progress;
mod solve;

use anyhow::Result;
use clap::Subcommand;

pub(crate) use self::choice::{MoveOptions, definition};
pub(crate) use self::progress::{CacheWarnings, solver};
use crate::status::Status;

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Find the fewest moves that solve a position
    #[command(after_help = "Examples:
  fgh puzzle solve 3x3x3 \"R U R' U R U2 R'\"
  fgh puzzle solve 3x3x3 \"R U R' U R U2 R'\" --moves R,U --metric quarter --all
  fgh puzzle solve megaminx.tws --file scrambles.txt --json")]
    Solve(Box<solve::Solve>),
    /// Count the positions at each distance from the goal
    #[command(after_help = "Example:\n  fgh puzzle count 3x3x3 --max-depth 5")]
    Count(count::Count),
    /// Show a puzzle's pieces and moves, and the size of its group
    #[command(after_help = "Example:\n  fgh puzzle info 3x3x3 --moves R,U")]
    Info(info::Info),
}

impl Command {
    pub(crate) fn run(self) -> Result<Status> {
        match self {
            Self::Solve(command) => command.run(),
            Self::Count(command) => command.run(),
            Self::Info(command) => command.run(),
        }
    }
}
