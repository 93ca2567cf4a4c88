//! The options that many commands share. A command takes a group by `#[command(flatten)]`.

use std::sync::LazyLock;
use std::time::Duration;

use anyhow::{Context, Result};
use clap::Args;
use indicatif::HumanCount;
use search_core::{Limits, Progress};

use crate::io::{interrupt, memory};

/// The other half is for what no search counts, and for a store that is copied as it grows. It is
/// worked out once, before any search has taken its share.
static DEFAULT_MEMORY: LazyLock<u64> = LazyLock::new(|| memory::available() / 2);

#[derive(Args, Clone, Copy)]
pub(crate) struct Format {
    /// Print each result as one JSON object on a line
    #[arg(long)]
    pub(crate) json: bool,
}

#[derive(Args)]
pub(crate) struct Threads {
    /// How many threads to use [default: every core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl Threads {
    /// Starts the global `rayon` pool, which can be done once, and returns its number of threads.
    pub(crate) fn start(&self) -> Result<usize> {
        let threads = match self.threads {
            Some(threads) => usize::from(threads),
            None => std::thread::available_parallelism().map_or(1, usize::from),
        };
        // The calling thread is one of them, so `--threads 1` hands no work to another.
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).use_current_thread();
        pool.build_global().with_context(|| format!("cannot start {threads} threads"))?;
        Ok(threads)
    }
}

#[derive(Args)]
#[command(next_help_heading = "Limits")]
pub(crate) struct LimitOptions {
    /// Stop each search after this long
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    pub(crate) time_limit: Option<Duration>,
    /// Stop each search after expanding this many nodes
    #[arg(long, value_name = "N")]
    pub(crate) node_limit: Option<u64>,
    /// Stop before using more memory than this, such as 500M [default: half of what there is]
    #[arg(long, value_name = "SIZE", value_parser = parse_bytes)]
    memory_limit: Option<u64>,
    #[arg(skip)]
    progress: Progress,
}

impl LimitOptions {
    /// Returns the bytes that all searches together may use.
    pub(crate) fn memory(&self) -> usize {
        let bytes = self.memory_limit.unwrap_or_else(|| *DEFAULT_MEMORY);
        usize::try_from(bytes).unwrap_or(usize::MAX)
    }

    pub(crate) fn has_memory_limit(&self) -> bool {
        self.memory_limit.is_some()
    }

    /// Returns the figures to which the searches report.
    pub(crate) fn progress(&self) -> &Progress {
        &self.progress
    }

    /// Returns the limits of a search that has the memory to itself.
    pub(crate) fn for_search(&self) -> Limits {
        self.for_one_of(1)
    }

    /// Returns the limits of one search among so many that store states at the same time.
    pub(crate) fn for_one_of(&self, searches: usize) -> Limits {
        let memory = self.memory() / searches;
        let mut limits = self.for_preparation().memory(memory).progress(&self.progress);
        if let Some(nodes) = self.node_limit {
            limits = limits.nodes(nodes);
        }
        limits
    }

    /// Returns the limits of work that comes before the searches. It has no nodes to count.
    pub(crate) fn for_preparation(&self) -> Limits {
        // Every stop is reported with its bound, even one at the greatest depth.
        let mut limits =
            Limits::new().allow_any_stop().memory(self.memory()).cancel(interrupt::switch());
        if let Some(time) = self.time_limit {
            limits = limits.time(time);
        }
        limits
    }

    /// Describes how far the searches have come.
    pub(crate) fn describe_progress(&self, elapsed: Duration) -> String {
        let nodes = self.progress.expanded();
        let per_second = (nodes as f64 / elapsed.as_secs_f64()) as u64;
        format!("{} nodes, {} a second", HumanCount(nodes), HumanCount(per_second))
    }

    /// Returns the lower bound that a running search has reported.
    pub(crate) fn lower_bound(&self) -> f64 {
        self.progress.lower_bound()
    }
}

pub(crate) fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    const EXPECTED: &str = "expected a number of seconds, such as 2.5";
    let seconds = text.parse().map_err(|_| EXPECTED)?;
    Duration::try_from_secs_f64(seconds).map_err(|_| EXPECTED)
}

/// `1K` is 1,024 bytes.
fn parse_bytes(text: &str) -> Result<u64, &'static str> {
    let size = parse_size::Config::new().with_binary().parse_size(text);
    size.map_err(|_| "expected a size, such as 500M or 2G")
}
