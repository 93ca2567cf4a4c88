//! What the commands say about the solver's events: the building of tables, and long searches.
//!
//! The state is global, since a process has one progress line and gives each warning once.

use std::collections::BTreeMap;
use std::sync::Once;
use std::time::{Duration, Instant};

use indicatif::{HumanBytes, HumanDuration};
use parking_lot::Mutex;
use puzzles::tiles::{Event, Moves};

use crate::io::console;
use crate::report;

/// A speed that was measured over a shorter time is unreliable.
const MIN_MEASURED_TIME: Duration = Duration::from_millis(500);

/// Has a value while tables are being built.
static FRACTION_BUILT: Mutex<Option<f64>> = Mutex::new(None);
static MEMORY_NOTE: Once = Once::new();
static STORE_WARNING: Once = Once::new();
/// The searches that have reported an event, by the line of their board in its file.
static SEARCHES: Mutex<BTreeMap<Option<u64>, SearchProgress>> = Mutex::new(BTreeMap::new());

/// Reports an event about tables to the user.
pub(super) fn announce(event: Event) {
    match event {
        Event::Building { size, bytes, .. } => {
            let bytes = HumanBytes(bytes as u64);
            console::note(format_args!("building the large {size} tables, {bytes}"));
        }
        Event::Built(fraction) => *FRACTION_BUILT.lock() = Some(fraction),
        Event::Waited(_) => *FRACTION_BUILT.lock() = None,
        Event::OutOfMemory { bytes, .. } => MEMORY_NOTE.call_once(|| {
            let bytes = HumanBytes(bytes as u64);
            console::note(format_args!(
                "note: better tables need {bytes}, which is past the memory limit"
            ));
        }),
        Event::NotLoaded(error) => console::note(format_args!("warning: {error}; it is not used")),
        Event::NotStored(error) => STORE_WARNING.call_once(|| {
            console::note(format_args!("warning: cannot store {error}; the tables stay in memory"));
        }),
        _ => {}
    }
}

/// Returns whether a table that was built could not be stored.
pub(crate) fn failed_to_store() -> bool {
    STORE_WARNING.is_completed()
}

/// Describes the progress of building tables, while any are being built.
pub(crate) fn describe_build() -> Option<String> {
    FRACTION_BUILT.lock().map(|fraction| format!("building tables: {:.0}%", fraction * 100.0))
}

/// Records an event of the search for the board on `line`, and announces it.
pub(super) fn observe(line: Option<u64>, event: Event) {
    let mut searches = SEARCHES.lock();
    let search = searches.entry(line).or_default();
    match event {
        Event::Pass { bound, nodes_done, nodes_left, .. } => {
            search.advance(PassReport { time: Instant::now(), bound, nodes_done, nodes_left });
        }
        Event::Known(ref moves) => search.known = Some(moves.clone()),
        Event::Waited(time) => search.waited += time,
        _ => {}
    }
    // A note waits for the progress line, which in turn reads the searches.
    drop(searches);
    announce(event);
}

/// Stops tracking the search for the board on `line`, and returns what it reported.
pub(super) fn end_search(line: Option<u64>) -> SearchProgress {
    SEARCHES.lock().remove(&line).unwrap_or_default()
}

/// Describes the long search of the earliest board, which is the one that a batch waits for.
pub(super) fn describe_search() -> Option<String> {
    let describe = |(&line, search): (&Option<u64>, &SearchProgress)| {
        Some(report::line_label(line) + &search.describe(Instant::now())?)
    };
    SEARCHES.lock().iter().find_map(describe)
}

#[derive(Clone, Copy)]
struct PassReport {
    time: Instant,
    bound: u32,
    nodes_done: u64,
    nodes_left: u64,
}

#[derive(Default)]
pub(super) struct SearchProgress {
    /// The shortest solution so far.
    pub(super) known: Option<Moves>,
    /// The time spent on getting tables.
    pub(super) waited: Duration,
    /// The report from which the speed of the present pass is measured.
    first: Option<PassReport>,
    latest: Option<PassReport>,
    /// The speed of the current pass, or of the previous one until this one has been measured.
    nodes_per_second: Option<f64>,
}

impl SearchProgress {
    fn advance(&mut self, report: PassReport) {
        self.latest = Some(report);
        // Beams and tables come before a pass's first node, and do not count towards its speed.
        let start = self
            .first
            .filter(|first| first.bound == report.bound && first.nodes_done < report.nodes_done);
        let Some(start) = start else {
            self.first = Some(report);
            return;
        };
        let time = report.time - start.time;
        if time >= MIN_MEASURED_TIME {
            let nodes = report.nodes_done - start.nodes_done;
            self.nodes_per_second = Some(nodes as f64 / time.as_secs_f64());
        }
    }

    fn describe(&self, now: Instant) -> Option<String> {
        let PassReport { time, bound, nodes_done, nodes_left } = self.latest?;
        let mut text = format!("at least {bound} moves");
        if let Some(known) = &self.known {
            text += &format!(", at most {}", known.len());
        }
        let share = nodes_done as f64 / (nodes_done as f64 + nodes_left as f64).max(1.0);
        // What is left is an estimate, so a pass that still runs is never shown as complete.
        text += &format!("; pass {}% done", ((share * 100.0) as u32).min(99));
        if let Some(speed) = self.nodes_per_second
            && let Ok(time_left) = Duration::try_from_secs_f64(nodes_left as f64 / speed)
        {
            let time_left = time_left.saturating_sub(now - time).max(Duration::from_secs(1));
            text += &format!(", about {} left", HumanDuration(time_left));
        }
        Some(text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_time_left_follows_the_speed_of_the_pass() {
        let began = Instant::now();
        let at = |seconds| began + Duration::from_secs(seconds);
        let mut search = SearchProgress::default();
        let mut report = |seconds, bound, nodes_done, nodes_left| {
            search.advance(PassReport { time: at(seconds), bound, nodes_done, nodes_left });
            search.describe(at(seconds)).unwrap()
        };
        // A resumed pass, whose earlier nodes took none of this process's time.
        assert_eq!(report(0, 90, 500, 500), "at least 90 moves; pass 50% done");
        let expected = "at least 90 moves; pass 60% done, about 40 seconds left";
        assert_eq!(report(10, 90, 600, 400), expected);
        let expected = "at least 92 moves; pass 0% done, about 10 minutes left";
        assert_eq!(report(50, 92, 0, 6000), expected);
        assert_eq!(report(80, 92, 0, 6000), expected);
        let expected = "at least 92 moves; pass 25% done, about 3 minutes left";
        assert_eq!(report(140, 92, 1500, 4500), expected);

        search.known = Some("UD".repeat(47).parse().unwrap());
        let expected = "at least 92 moves, at most 94; pass 25% done, about 30 seconds left";
        assert_eq!(search.describe(at(290)).unwrap(), expected);
    }
}
