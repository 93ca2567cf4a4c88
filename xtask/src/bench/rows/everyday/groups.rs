//! Runs the races, and prints their rows.

use anyhow::{Result, ensure};

use super::race::Race;
use super::{beyond_one_path, one_path};
use crate::harness::measure::{Sample, measure_in_turns};
use crate::table::{Bench, Group, Target};

pub(crate) const GROUPS: &[Group] = &[
    Group { name: "everyday/one-path", run: one_path_rows },
    Group { name: "everyday/beyond", run: beyond_rows },
];

/// Prints a race's row, and returns how many times as fast ours was.
fn run(bench: &Bench, mut race: Race, times: f64) -> Result<f64> {
    let [(expected, theirs), (found, ours)] =
        measure_in_turns([&mut *race.theirs, &mut *race.ours]);
    ensure!(found == expected, "{}: the answers differ", race.name);
    bench.row(race.name, ours, &[Target::Faster { times, baseline_seconds: theirs.seconds }])?;
    Ok(theirs.seconds / ours.seconds)
}

fn one_path_rows(bench: &Bench) -> Result<()> {
    let mut logarithms = Vec::new();
    for race in one_path::races() {
        logarithms.push(run(bench, race, 1.0)?.ln());
    }
    let mean = (logarithms.iter().sum::<f64>() / logarithms.len() as f64).exp();
    let one_second = Sample::of(vec![1.0], 0);
    bench.row(
        "Their geometric mean, for a second of ours",
        one_second,
        &[Target::Faster { times: 1.8, baseline_seconds: mean }],
    )
}

fn beyond_rows(bench: &Bench) -> Result<()> {
    for (race, times) in beyond_one_path::races() {
        run(bench, race, times)?;
    }
    Ok(())
}
