//! The arguments that `walks`, `paths` and `alternatives` share.

use std::path::PathBuf;
use std::str::FromStr;

use clap::Args;
use graphs::read::CostLimit;

use super::avoiding::Avoiding;
use super::file_options::FileOptions;
use super::preparation::Preparation;
use crate::options::{Format, LimitOptions, Threads};
use crate::picture::Picture;

#[derive(Args)]
pub(crate) struct RouteArgs {
    /// A table of edges or another graph file, or - for standard input
    pub(super) file: PathBuf,
    /// The source vertex
    #[arg(
        long,
        value_name = "S",
        required_unless_present = "queries",
        requires = "to",
        allow_negative_numbers = true
    )]
    pub(super) from: Option<String>,
    /// The target vertex
    #[arg(
        long,
        value_name = "T",
        required_unless_present = "queries",
        requires = "from",
        allow_negative_numbers = true
    )]
    pub(super) to: Option<String>,
    /// A file with one source and target on each line, or a DIMACS .p2p file
    #[arg(long, value_name = "FILE", conflicts_with_all = ["from", "to"])]
    pub(super) queries: Option<PathBuf>,
    /// How many routes, or `all` that are within --max-cost or --max-stretch
    #[arg(short, value_name = "K", default_value = "1")]
    pub(super) k: RouteCount,
    /// Only routes of this cost or less; -k all lists them all
    #[arg(long, value_name = "C", allow_negative_numbers = true)]
    pub(super) max_cost: Option<CostLimit>,
    /// Only routes that cost at most this multiple of the shortest; -k all lists them all
    #[arg(long, value_name = "R", value_parser = parse_stretch, allow_negative_numbers = true)]
    pub(super) max_stretch: Option<f64>,
    #[command(flatten)]
    pub(super) avoiding: Avoiding,
    /// Keep only the cheapest of parallel edges, so that no list of vertices comes twice
    #[arg(long)]
    pub(super) merge_parallel: bool,
    #[command(flatten)]
    pub(super) preparation: Preparation,
    /// Leave out the vertices and edges
    #[arg(long)]
    pub(super) costs_only: bool,
    #[command(flatten)]
    pub(super) output: Format,
    #[command(flatten)]
    pub(super) picture: Picture,
    #[command(flatten)]
    pub(super) threads: Threads,
    #[command(flatten)]
    pub(super) file_options: FileOptions,
    #[command(flatten)]
    pub(super) limits: LimitOptions,
}

/// All that a subcommand asks for.
#[derive(Clone, Copy)]
pub(super) struct Request<'a> {
    pub(super) args: &'a RouteArgs,
    pub(super) method: Method,
    /// Whether to print only the k-th route.
    pub(super) kth: bool,
}

/// Which routes to list, and how.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Method {
    Walks,
    WalksByAstar,
    Paths,
    PathsByYen,
    Alternatives { max_overlap: f64 },
}

/// The value of `-k`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum RouteCount {
    Exactly(u64),
    All,
}

impl RouteCount {
    /// Returns the number, or for `all` one that no list reaches.
    pub(super) fn or_endless(self) -> u64 {
        match self {
            Self::Exactly(k) => k,
            Self::All => u64::MAX,
        }
    }
}

impl FromStr for RouteCount {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.parse() {
            Ok(k) if k > 0 => Ok(Self::Exactly(k)),
            _ if text.eq_ignore_ascii_case("all") => Ok(Self::All),
            _ => Err("expected a number of at least 1, or all"),
        }
    }
}

fn parse_stretch(text: &str) -> Result<f64, &'static str> {
    let stretch = text.parse().ok().filter(|stretch| (1.0..f64::INFINITY).contains(stretch));
    stretch.ok_or("expected a multiple of the shortest cost that is at least 1, such as 1.25")
}

pub(super) fn parse_overlap(text: &str) -> Result<f64, &'static str> {
    let overlap = text.parse().ok().filter(|overlap| (0.0..=1.0).contains(overlap));
    overlap.ok_or("expected a share from 0 to 1, such as 0.5")
}
