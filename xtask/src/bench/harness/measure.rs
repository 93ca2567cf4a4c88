//! Median times and peak heap use of work in this process.

use std::hint::black_box;
use std::time::Instant;

use super::heap;

/// Work that has taken this long in all is not repeated, even if it ran once.
const MAX_SECONDS: f64 = 10.0;
/// Other work runs at least so often and so long, or else [`MAX_RUNS`] times.
const MIN_RUNS: usize = 3;
const MIN_SECONDS: f64 = 1.0;
pub(crate) const MAX_RUNS: usize = 15;

/// What some work took.
#[derive(Clone, Copy, Default)]
pub(crate) struct Sample {
    /// The median of the runs.
    pub(crate) seconds: f64,
    /// The slowest run less the fastest, as a share of the median. A single run has none.
    pub(crate) spread: Option<f64>,
    /// At the peak.
    pub(crate) bytes: usize,
}

impl Sample {
    /// Sums up the times of one or more runs.
    pub(crate) fn of(mut times: Vec<f64>, bytes: usize) -> Self {
        times.sort_by(f64::total_cmp);
        let seconds = times[times.len() / 2];
        let range = times[times.len() - 1] - times[0];
        Self { seconds, spread: (times.len() > 1).then_some(range / seconds), bytes }
    }

    /// Returns the worse time and the worse memory, which may be of different samples.
    pub(crate) fn worst(self, other: Self) -> Self {
        let slower = if other.seconds > self.seconds { other } else { self };
        Self { bytes: self.bytes.max(other.bytes), ..slower }
    }
}

/// Returns whether these times are enough for a median: fewer, the longer they are.
pub(super) fn are_enough(times: &[f64]) -> bool {
    let runs = times.len();
    // Only an odd number has a middle.
    if runs.is_multiple_of(2) {
        return false;
    }
    let seconds: f64 = times.iter().sum();
    seconds > MAX_SECONDS || runs >= MAX_RUNS || (runs >= MIN_RUNS && seconds > MIN_SECONDS)
}

/// Runs `work` once for its result and its heap, and then for the time.
pub(crate) fn measure<T>(mut work: impl FnMut() -> T) -> (T, Sample) {
    let [result] = measure_in_turns([&mut work]);
    result
}

/// Measures several contestants in turns, so that a noisy machine slows them all alike.
pub(crate) fn measure_in_turns<T, const N: usize>(
    mut contestants: [&mut dyn FnMut() -> T; N],
) -> [(T, Sample); N] {
    // This first run also warms the caches.
    let mut results = contestants.each_mut().map(|work| {
        let (result, bytes) = heap::with_peak(work);
        (result, Sample { bytes, ..Sample::default() })
    });
    let mut times = [const { Vec::new() }; N];
    // The slowest contestant is the first to have enough, and so sets the number of rounds.
    while !times.iter().any(|times| are_enough(times)) {
        for (work, times) in contestants.iter_mut().zip(&mut times) {
            let began = Instant::now();
            black_box(work());
            times.push(began.elapsed().as_secs_f64());
        }
    }
    for ((_, sample), times) in results.iter_mut().zip(times) {
        *sample = Sample::of(times, sample.bytes);
    }
    results
}
