//! The subcommands.

use anyhow::Result;
use clap::Subcommand;

use super::distances::Distances;
use super::path::FindPath;
use super::scen::Scen;
use crate::status::Status;

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Find a shortest path
    #[command(after_help = "Examples:
  fgh grid path maze.txt --moves 4
  fgh grid path hills.csv --terrain numbers --from 0,0 --to 9,9
  fgh grid path arena.map --from 1,11 --to 40,40 --to 3,45 --json")]
    Path(FindPath),
    /// Answer a Moving AI scenario, and report lengths that disagree
    #[command(after_help = "Example:\n  fgh grid scen arena.map arena.map.scen --prepare")]
    Scen(Scen),
    /// The cost of reaching each cell from the nearest source, as CSV
    #[command(after_help = "Example:
  fgh grid distances friction.asc --terrain numbers --step mean --from 5,9 --max-cost 250 --svg reach.svg")]
    Distances(Distances),
}

impl Command {
    pub(crate) fn run(self) -> Result<Status> {
        match self {
            Self::Path(command) => command.run(),
            Self::Scen(command) => command.run(),
            Self::Distances(command) => command.run(),
        }
    }
}
