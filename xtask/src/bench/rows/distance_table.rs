//! `DistanceTable` against a plain scan of the layers, over the same space.

use anyhow::{Result, ensure};
use search_core::internal::build_by_dijkstra;
use search_core::{DistanceTable, Error, Limits, Ranked};

use crate::baselines::topspin::Pattern;
use crate::harness::measure::measure_in_turns;
use crate::table::{Bench, Group, Target};

pub(crate) const GROUPS: &[Group] = &[Group { name: "patterns/distance-table", run: topspin }];

/// A finished table. Copying ours into a vector would count against its memory.
enum Table<'a> {
    Scanned(Vec<u8>),
    Built(DistanceTable<&'a Pattern>),
}

impl Table<'_> {
    fn entries(&self) -> &[u8] {
        match self {
            Self::Scanned(entries) => entries,
            Self::Built(table) => table.as_slice(),
        }
    }
}

fn topspin(bench: &Bench) -> Result<()> {
    const MAX_SLOWDOWN: f64 = 1.2;
    const MAX_BYTES_PER_ENTRY: f64 = 2.0;
    let pattern = Pattern::new();
    let goals = [Pattern::GOAL];
    let limits = Limits::new();

    let mut scan = || Ok::<_, Error>(Table::Scanned(pattern.scan_layers()));
    let mut queue = || build_by_dijkstra(&pattern, goals, &limits).map(Table::Built);
    let mut build = || DistanceTable::build(&pattern, goals, &limits).map(Table::Built);
    let [(scanned, scan), (queued, queue), (built, build)] =
        measure_in_turns([&mut scan, &mut queue, &mut build]);
    let scanned = scanned?;
    ensure!(queued?.entries() == scanned.entries(), "the queue's table differs from the scan's");
    ensure!(built?.entries() == scanned.entries(), "the built table differs from the scan's");

    bench.row("TopSpin table, a plain layer scan", scan, &[])?;
    bench.row("TopSpin table, build_by_dijkstra", queue, &[])?;
    let targets = [
        Target::Faster { times: 1.0, baseline_seconds: MAX_SLOWDOWN * scan.seconds },
        Target::Megabytes(MAX_BYTES_PER_ENTRY * pattern.size() as f64 / 1e6),
    ];
    bench.row("TopSpin table, build, against 1.2 scans", build, &targets)
}
