//! The subcommands.

use anyhow::Result;
use clap::{Subcommand, ValueEnum};

use super::args::{Method, Request, RouteArgs, parse_overlap};
use super::distances::{self, DistanceArgs};
use super::matrix::{self, MatrixArgs};
use super::routes;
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
        /// Print only the k-th route
        #[arg(long, help_heading = None)]
        kth: bool,
        /// astar is the slow textbook method
        #[arg(long, default_value = "auto", ignore_case = true, help_heading = None)]
        algorithm: WalkAlgorithm,
    },
    /// The k shortest simple paths, which repeat no vertex
    #[command(after_help = "Examples:
  fgh graph paths tube.csv --undirected --from Bank --to 'Baker Street' -k 3
  fgh graph paths tube.csv --undirected --from Bank --to Angel --avoid Moorgate
  fgh graph paths roads.gr --from 1 --to 99 -k all --max-stretch 1
  fgh graph paths roads.gr --queries pairs.txt --hierarchy roads.hierarchy --costs-only")]
    Paths {
        #[command(flatten)]
        args: RouteArgs,
        /// Print only the k-th route
        #[arg(long, help_heading = None)]
        kth: bool,
        /// yen is the slow textbook method
        #[arg(long, default_value = "auto", ignore_case = true, help_heading = None)]
        algorithm: PathAlgorithm,
    },
    /// A shortest path, and others that are nearly as short but share little of their way
    #[command(
        after_help = "Example:\n  fgh graph alternatives roads.gr --from 1 --to 99 --svg routes.svg",
        mut_arg("k", |k| k.default_value("3").help("How many routes, or `all` that it finds, up to 1000")),
        mut_arg("max_cost", |cost| cost.help("Only routes of this cost or less")),
        mut_arg("max_stretch", |stretch| stretch.default_value("1.25").help("Only routes that cost at most this multiple of the shortest"))
    )]
    Alternatives {
        #[command(flatten)]
        args: RouteArgs,
        /// The most that two routes may share, as a part of the cheaper one's cost
        #[arg(long, value_name = "SHARE", default_value = "0.5", value_parser = parse_overlap, allow_negative_numbers = true, help_heading = None)]
        max_overlap: f64,
    },
    /// The cost between each vertex and the nearest source or target, nearest first
    #[command(after_help = "Examples:
  fgh graph distances roads.csv --from Aix --max-cost 12.5
  fgh graph distances roads.gr --from 1 --json
  fgh graph distances roads.csv --to Aix --to Nice --avoid Gap")]
    Distances(DistanceArgs),
    /// The cost from each origin to each destination, as CSV
    #[command(after_help = "Example:
  fgh graph matrix roads.gr --origins depots.txt --destinations shops.txt --prepare")]
    Matrix(MatrixArgs),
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
            Self::Walks { args, kth, algorithm } => {
                let method = match algorithm {
                    WalkAlgorithm::Auto => Method::Walks,
                    WalkAlgorithm::Astar => Method::WalksByAstar,
                };
                routes::run(Request { args: &args, method, kth })
            }
            Self::Paths { args, kth, algorithm } => {
                let method = match algorithm {
                    PathAlgorithm::Auto => Method::Paths,
                    PathAlgorithm::Yen => Method::PathsByYen,
                };
                routes::run(Request { args: &args, method, kth })
            }
            Self::Alternatives { args, max_overlap } => {
                let method = Method::Alternatives { max_overlap };
                routes::run(Request { args: &args, method, kth: false })
            }
            Self::Distances(args) => distances::run(&args),
            Self::Matrix(args) => matrix::run(&args),
        }
    }
}
