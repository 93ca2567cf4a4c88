//! Runs the races, and prints their rows.

use anyhow::{Result, ensure};

use super::race::Race;
use super::{beyond_one_path, large, one_path};
use crate::harness::measure::{Sample, measure_in_turns};
use crate::table::{Bench, Group, Target};

pub(crate) const GROUPS: &[Group] = &[
    Group { name: "everyday/one-path", run: one_path_rows },
    Group { name: "everyday/beyond", run: beyond_rows },
    Group { name: "everyday/large", run: large_rows },
    Group { name: "everyday/threads", run: thread_rows },
];

/// Prints a race's row, and returns how many times as fast ours was.
fn run(bench: &Bench, mut race: Race, times: f64) -> Result<f64> {
    let [(expected, theirs), (found, ours)] =
        measure_in_turns([&mut *race.theirs, &mut *race.ours]);
    ensure!(found == expected, "{}: the answers differ", race.name);
    bench.row(race.name, ours, &[Target::Faster { times, baseline_seconds: theirs.seconds }])?;
    Ok(theirs.seconds / ours.seconds)
}

/// Prints a row for each race, with the target `each`, and one for their geometric mean.
fn run_all(bench: &Bench, races: Vec<Race>, each: f64, mean_row: &str, mean: f64) -> Result<()> {
    let mut logarithms = Vec::new();
    for race in races {
        logarithms.push(run(bench, race, each)?.ln());
    }
    let measured = (logarithms.iter().sum::<f64>() / logarithms.len() as f64).exp();
    let one_second = Sample::of(vec![1.0], 0);
    bench.row(mean_row, one_second, &[Target::Faster { times: mean, baseline_seconds: measured }])
}

fn one_path_rows(bench: &Bench) -> Result<()> {
    run_all(bench, one_path::races(), 1.1, "Their geometric mean, for a second of ours", 2.2)
}

fn large_rows(bench: &Bench) -> Result<()> {
    run_all(bench, large::races(), 2.3, "Large: the mean, for a second of ours", 3.0)
}

fn thread_rows(bench: &Bench) -> Result<()> {
    large::parallel_races().into_iter().try_for_each(|race| run(bench, race, 1.6).map(drop))
}

fn beyond_rows(bench: &Bench) -> Result<()> {
    for (race, times) in beyond_one_path::races() {
        run(bench, race, times)?;
    }
    Ok(())
}
