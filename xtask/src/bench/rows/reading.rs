//! Awkward graph and query files, each at two sizes ten times apart.

use std::fmt::Write;

use anyhow::{Result, ensure};
use graphs::read::{Reader, Setting};

use crate::harness::measure::measure;
use crate::table::{Bench, Group, Target};

pub(crate) const GROUPS: &[Group] = &[
    Group { name: "graphs/unknown-names", run: unknown_names },
    Group { name: "graphs/long-line", run: long_line },
];

/// Each name is a slip away from a vertex's, or near none. All of them together should take no
/// longer than reading the graph.
fn unknown_names(bench: &Bench) -> Result<()> {
    const SLIPS: usize = 50;
    for vertices in [200_000, 2_000_000] {
        let mut text = String::new();
        for vertex in 1..vertices {
            writeln!(text, "stop{},stop{vertex},1", vertex - 1)?;
        }
        let (network, reading) = measure(|| Reader::new().read(text.as_bytes()));
        let network = network?;
        let names =
            (0..SLIPS).flat_map(|index| [format!("sotp{index}"), format!("harbour{index}")]);
        let (suggestions, sample) = measure(|| {
            names.clone().filter_map(|name| network.vertex(&name).err()?.nearest).count()
        });
        ensure!(suggestions == SLIPS, "each slip, and nothing else, should get a suggestion");
        let target = Target::Faster { times: 1.0, baseline_seconds: reading.seconds };
        bench.row(&format!("100 unknown names, {vertices} vertices"), sample, &[target])?;
    }
    Ok(())
}

/// One edge, followed by millions of cells. The memory should be a small multiple of the text.
fn long_line(bench: &Bench) -> Result<()> {
    for megabytes in [6, 60] {
        let text = format!("a,b,1{}\n", ",x".repeat(megabytes * 500_000));
        let reader = Reader::new().with(Setting::Ends("1".into(), "2".into()));
        let reader = reader.with(Setting::Weight("3".into()));
        let (network, sample) = measure(|| reader.read(text.as_bytes()));
        ensure!(network?.graph().edge_count() == 1, "the line is one edge");
        let target = Target::Megabytes(3.0 * megabytes as f64);
        bench.row(&format!("Reading one line of {megabytes} MB"), sample, &[target])?;
    }
    Ok(())
}
