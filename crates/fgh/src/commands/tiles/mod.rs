//! `fgh tiles`: sliding-tile puzzles.

mod boards;
mod cache_options;
mod check;
mod checkpoint;
mod compare;
mod goal;
mod long_search;
mod method;
mod play;
pub(super) mod progress;
mod random;
mod solve;
mod workers;

use anyhow::Result;
pub(super) use cache_options::CacheOptions;
use clap::Subcommand;
pub(super) use goal::Goal;

use crate::status::Status;

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Find a shortest solution
    #[command(after_help = "Examples:
  fgh tiles solve '8 6 7/2 5 4/3 0 1'
  fgh tiles solve 283104765 --goal spiral --algorithm astar --heuristic manhattan
  fgh tiles random --size 4x4 --count 10 | fgh tiles solve --file - --json
  fgh tiles solve BOARD --checkpoint board.ckpt --workers 'parallel --pipe -N1 fgh work'")]
    Solve(solve::Solve),
    /// Say whether a board can be solved, and why
    #[command(after_help = "Example:\n  fgh tiles check '1 2 3/4 5 6/8 7 0'")]
    Check(check::Check),
    /// Replay moves; exit 0 if they end on the goal
    #[command(after_help = "Example:\n  fgh tiles play '1 2 3/4 0 6/7 5 8' DR")]
    Play(play::Play),
    /// Print boards drawn uniformly from the solvable ones
    #[command(after_help = "Example:\n  fgh tiles random --size 4x4 --count 10 --seed 1")]
    Random(random::Random),
    /// Run every algorithm and heuristic on one board, for two seconds each unless limited otherwise
    #[command(after_help = "Example:\n  fgh tiles compare '8 6 7/2 5 4/3 0 1'")]
    Compare(compare::Compare),
}

impl Command {
    pub(crate) fn run(self) -> Result<Status> {
        match self {
            Self::Solve(command) => command.run(),
            Self::Check(command) => command.run(),
            Self::Play(command) => command.run(),
            Self::Random(command) => command.run(),
            Self::Compare(command) => command.run(),
        }
    }
}
