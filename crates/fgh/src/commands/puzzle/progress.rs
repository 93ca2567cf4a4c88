//! Setting up the solver, and what is said about its builds, its passes and its cache.
//!
//! The state is global, since a process has one progress line.

use std::time::{Duration, Instant};

use indicatif::{HumanBytes, HumanDuration};
use parking_lot::Mutex;
use puzzles::permutation::{DEFAULT_MEMORY, Event, Puzzle, Solver};
use search_core::Progress;

use crate::commands::tiles::CacheOptions;
use crate::io::console;
use crate::options::LimitOptions;

/// A smaller build is over before anybody waits for it.
const MIN_ANNOUNCED_BYTES: usize = 32 << 20;
/// A speed that was measured over a shorter time is unreliable.
const MIN_MEASURED_TIME: Duration = Duration::from_millis(500);

static LATEST: Mutex<Option<Report>> = Mutex::new(None);

#[derive(Clone, Copy)]
struct Report {
    event: Event,
    time: Instant,
    /// The expansions of all searches before it.
    expanded: u64,
}

/// Returns a solver that uses the cache, if there is one, and reports what it does.
pub(crate) fn solver(puzzle: &Puzzle, cache: &CacheOptions, limits: &LimitOptions) -> Solver {
    let bytes = if limits.has_memory_limit() { usize::MAX } else { DEFAULT_MEMORY };
    let progress = limits.progress().clone();
    let solver = Solver::new(puzzle)
        .memory(bytes.min(limits.memory()))
        .listener(move |event| observe(event, &progress));
    match cache.folder() {
        Ok(folder) => solver.cache(folder),
        // The cache only saves time on later runs, so a position is solved without one too.
        Err(_) => solver,
    }
}

fn observe(event: Event, progress: &Progress) {
    *LATEST.lock() = Some(Report { event, time: Instant::now(), expanded: progress.expanded() });
    if let Event::Building { bytes, .. } = event
        && bytes >= MIN_ANNOUNCED_BYTES
    {
        console::note(format_args!("building tables, {}", HumanBytes(bytes as u64)));
    }
}

/// Describes what the solver is doing.
pub(super) fn describe(progress: &Progress) -> String {
    let latest = *LATEST.lock();
    match latest {
        Some(Report { event: Event::Pass { bound, nodes, .. }, time, expanded }) => describe_pass(
            bound,
            nodes,
            progress.expanded().saturating_sub(expanded),
            time.elapsed(),
        ),
        Some(_) => "building tables".to_owned(),
        None => "studying the puzzle".to_owned(),
    }
}

/// A pass ends early if it finds a solution, so the time is that of ruling all out.
fn describe_pass(bound: u32, expected: u64, done: u64, elapsed: Duration) -> String {
    let depth = format!("depth {bound}");
    if elapsed < MIN_MEASURED_TIME || done == 0 || done >= expected {
        return depth;
    }
    let seconds_left = elapsed.as_secs_f64() * (expected - done) as f64 / done as f64;
    let time_left = Duration::try_from_secs_f64(seconds_left.max(1.0)).unwrap_or(Duration::MAX);
    let percent = (100.0 * done as f64 / expected as f64) as u32;
    format!("{depth}, {percent}% done, about {} left at this depth", HumanDuration(time_left))
}

/// Counts the troubles with the cache that have been reported.
#[derive(Default)]
pub(crate) struct CacheWarnings(usize);

impl CacheWarnings {
    pub(crate) fn report_new(&mut self, solver: &Solver) {
        for trouble in solver.cache_troubles().skip(self.0) {
            console::note(format_args!("warning: cannot use the cache: {trouble}"));
            self.0 += 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_time_left_follows_the_speed_of_the_pass() {
        let after = |done, seconds| describe_pass(17, 6000, done, Duration::from_secs(seconds));
        assert_eq!(after(1500, 60), "depth 17, 25% done, about 3 minutes left at this depth");
        assert_eq!(after(1500, 0), "depth 17");
        assert_eq!(after(7000, 60), "depth 17");
    }
}
