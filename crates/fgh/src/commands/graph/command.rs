//! The subcommands.

use anyhow::Result;
use clap::{Subcommand, ValueEnum};

use super::args::RouteArgs;
use super::distances::{self, DistanceArgs};
use super::routes::{self, Method};
use crate::status::Status;

#[derive(Subcommand)]
pub(crate) enum Command {
    /// The k shortest walks, which may repeat vertices
    #[command(after_help = "Examples:
  fgh graph walks roads.gr --from 1 --to 99 -k 1000 --costs-only
  fgh graph walks roads.gr --queries pairs.txt -k 10 --kth --json")]
    Walks {
        #[command(flatten)]
        args: RouteArgs,
        /// astar is the slow textbook method
        #[arg(long, default_value = "auto", ignore_case = true)]
        algorithm: WalkAlgorithm,
    },
    /// The k shortest simple paths, which repeat no vertex
    #[command(
        after_help = "Example:\n  fgh graph paths tube.csv --undirected --from Bank --to 'Baker Street' -k 3"
    )]
    Paths {
        #[command(flatten)]
        args: RouteArgs,
        /// yen is the slow textbook method
        #[arg(long, default_value = "auto", ignore_case = true)]
        algorithm: PathAlgorithm,
    },
    /// The cost of reaching each vertex from one source, nearest first
    #[command(after_help = "Examples:
  fgh graph distances roads.csv --from Aix --max-cost 12.5
  fgh graph distances roads.gr --from 1 --json")]
    Distances(DistanceArgs),
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum WalkAlgorithm {
    Auto,
    Astar,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum PathAlgorithm {
    Auto,
    Yen,
}

impl Command {
    pub(crate) fn run(self) -> Result<Status> {
        match self {
            Self::Walks { args, algorithm } => match algorithm {
                WalkAlgorithm::Auto => routes::run(&args, Method::Walks),
                WalkAlgorithm::Astar => routes::run(&args, Method::WalksByAstar),
            },
            Self::Paths { args, algorithm } => match algorithm {
                PathAlgorithm::Auto => routes::run(&args, Method::Paths),
                PathAlgorithm::Yen => routes::run(&args, Method::PathsByYen),
            },
            Self::Distances(args) => distances::run(&args),
        }
    }
}
