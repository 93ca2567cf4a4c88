//! The units that targets are stated in, and the table of results.
//!
//! Seconds differ from machine to machine, so a target for time is a ratio to a baseline timed in
//! the same run. Where a row has no baseline of its own, it is one of two units, Y and D.

use std::cell::OnceCell;

use anyhow::Result;

use crate::baselines::{korf, new_york};
use crate::harness::data::Data;
use crate::harness::measure::Sample;
use crate::harness::saved::SavedRuns;

const BYTES_PER_MEGABYTE: f64 = 1e6;
/// A row that takes longer than this, against a saved run, is marked.
const MAX_SLOWDOWN: f64 = 1.1;

/// Rows that share their set-up. `cargo xtask bench NAME` picks groups by the start of their names.
#[derive(Clone, Copy)]
pub(crate) struct Group {
    pub(crate) name: &'static str,
    /// Measures, checks the answers, and calls [`Bench::row`] for each row.
    pub(crate) run: fn(&Bench) -> Result<()>,
}

/// What a row should reach.
#[derive(Clone, Copy)]
pub(crate) enum Target {
    /// At least so many times as fast as a baseline.
    Faster { times: f64, baseline_seconds: f64 },
    /// At most so many times as long as a baseline.
    Slower { times: f64, baseline_seconds: f64 },
    /// At most this many Y.
    Y(f64),
    /// At most this many D.
    D(f64),
    /// At most this many megabytes.
    Megabytes(f64),
    /// At most this fraction of a baseline's memory.
    Smaller { fraction: f64, baseline_bytes: usize },
    /// At most so many times the nodes of a baseline.
    Nodes { times: f64, nodes: u64, baseline_nodes: u64 },
    /// At most so many billion nodes.
    Billions { most: f64, nodes: f64 },
    /// At least so many percent of some cases.
    Share { min_percent: f64, measured_percent: f64 },
    /// Solutions at most so many percent longer than optimal.
    Longer { max_percent: f64, measured_percent: f64 },
}

pub(crate) struct Bench {
    pub(crate) data: Data,
    saved: SavedRuns,
    // A unit takes seconds to measure, so that waits until a row needs it.
    y_seconds: OnceCell<f64>,
    d_seconds: OnceCell<f64>,
}

impl Bench {
    /// Prints the table's headings.
    pub(crate) fn start(data: Data, saved: SavedRuns) -> Self {
        println!(
            "{:<46} {:>10} {:>7} {:>9}  measured (target)",
            "work", "seconds", "spread", "peak MB"
        );
        Self { data, saved, y_seconds: OnceCell::new(), d_seconds: OnceCell::new() }
    }

    /// Returns the seconds of one Y.
    pub(crate) fn y(&self) -> Result<f64> {
        self.unit(&self.y_seconds, "Y: pathfinding's IDA* on five of Korf's", korf::measure_y)
    }

    /// Returns the seconds of one D.
    pub(crate) fn d(&self) -> Result<f64> {
        self.unit(&self.d_seconds, "D: petgraph's Dijkstra on New York", new_york::measure_d)
    }

    /// Measures a unit on its first use, and prints it as a row.
    fn unit(
        &self,
        known: &OnceCell<f64>,
        name: &str,
        measure: fn(&Data) -> Result<Sample>,
    ) -> Result<f64> {
        if let Some(&seconds) = known.get() {
            return Ok(seconds);
        }
        let sample = measure(&self.data)?;
        self.row(name, sample, &[])?;
        Ok(*known.get_or_init(|| sample.seconds))
    }

    /// Prints a row. A missed target is marked, and is no error.
    pub(crate) fn row(&self, work: &str, sample: Sample, targets: &[Target]) -> Result<()> {
        let megabytes = sample.bytes as f64 / BYTES_PER_MEGABYTE;
        let spread =
            sample.spread.map_or(String::new(), |spread| format!("{:.0}%", 100.0 * spread));
        // Printed only when whole, since a target may first print the row of its unit.
        let mut line = format!("{work:<46} {:>10.5} {spread:>7} {megabytes:>9.1}", sample.seconds);
        for &target in targets {
            line += "  ";
            line += &self.compare(sample, target)?;
        }
        if let Some(earlier) = self.saved.earlier_seconds(work) {
            line += "  ";
            line += &at_most(sample.seconds / earlier, MAX_SLOWDOWN, " of the saved time");
        }
        println!("{line}");
        self.saved.save(work, sample)
    }

    fn compare(&self, Sample { seconds, bytes, .. }: Sample, target: Target) -> Result<String> {
        Ok(match target {
            Target::Faster { times, baseline_seconds } => {
                at_least(baseline_seconds / seconds, times, "x")
            }
            Target::Slower { times, baseline_seconds } => {
                at_most(seconds / baseline_seconds, times, " of the time")
            }
            Target::Y(most) => at_most(seconds / self.y()?, most, " Y"),
            Target::D(most) => at_most(seconds / self.d()?, most, " D"),
            Target::Megabytes(most) => at_most(bytes as f64 / BYTES_PER_MEGABYTE, most, " MB"),
            Target::Smaller { fraction, baseline_bytes } => {
                at_most(bytes as f64 / baseline_bytes as f64, fraction, " of the memory")
            }
            Target::Nodes { times, nodes, baseline_nodes } => {
                at_most(nodes as f64 / baseline_nodes as f64, times, " times the nodes")
            }
            Target::Billions { most, nodes } => at_most(nodes / 1e9, most, "e9 nodes"),
            Target::Share { min_percent, measured_percent } => {
                at_least(measured_percent, min_percent, "%")
            }
            Target::Longer { max_percent, measured_percent } => {
                at_most(measured_percent, max_percent, "% longer")
            }
        })
    }
}

fn at_least(figure: f64, goal: f64, unit: &str) -> String {
    format_figure(figure, goal, unit, figure >= goal)
}

fn at_most(figure: f64, goal: f64, unit: &str) -> String {
    format_figure(figure, goal, unit, figure <= goal)
}

fn format_figure(figure: f64, goal: f64, unit: &str, is_met: bool) -> String {
    // Three significant digits. The floor keeps the logarithm of 0 finite.
    let exponent = figure.max(1e-4).log10().floor() as i32;
    let decimals = (2 - exponent).max(0) as usize;
    let remark = if is_met { "" } else { ", MISSED" };
    format!("{figure:.decimals$}{unit} ({goal}{remark})")
}
