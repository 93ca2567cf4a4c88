//! The Python package against its peers. `xtask/bench.py` measures, and this prints its rows.

use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::harness::measure::Sample;
use crate::table::{Bench, Group, Target};

pub(crate) const GROUPS: &[Group] = &[Group { name: "python", run: python }];

fn python(bench: &Bench) -> Result<()> {
    // The task has said so if there is no Python.
    let Some(python) = std::env::var_os("FGH_BENCH_PYTHON") else { return Ok(()) };
    let mut script = Command::new(python);
    script.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/bench.py")).arg(bench.data.path(""));
    // The peers use one thread. The rows are printed afterwards, so that measuring D disturbs none of them.
    let output = script.env("RAYON_NUM_THREADS", "1").stderr(Stdio::inherit()).output()?;
    ensure!(output.status.success(), "bench.py ended with {}", output.status);

    for line in String::from_utf8(output.stdout)?.lines() {
        let row: Value = line.parse()?;
        let sample = |field| -> Result<Sample> {
            Ok(Sample::of(serde_json::from_value(row[field].clone())?, 0))
        };
        let target = match row["faster"].as_f64() {
            Some(times) => Target::Faster { times, baseline_seconds: sample("baseline")?.seconds },
            None => Target::D(row["max_d"].as_f64().context("a row has no target")?),
        };
        let work = row["work"].as_str().context("a row has no name")?;
        bench.row(&format!("Python: {work}"), sample("times")?, &[target])?;
    }
    Ok(())
}
