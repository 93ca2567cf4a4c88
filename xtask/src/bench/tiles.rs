//! The sliding-tile solver, as a whole process.

use anyhow::{Result, ensure};

use crate::Row;
use crate::process::{column, once, repeat};
use crate::table::{Bench, Target};

pub(crate) const ROWS: &[(&str, Row)] = &[("tiles/korf100-cold", korf100_cold)];

fn korf100_cold(bench: &Bench) -> Result<()> {
    let boards = bench.path("tiles/korf100.txt");
    let (output, sample) = repeat(|| {
        once("tiles solve --goal blank-first --threads 1 --json --file", &[&boards], None)
    })?;
    let lengths = bench.numbers("tiles/korf100.lengths")?.into_iter().map(|row| f64::from(row[0]));
    ensure!(
        column(&output, "cost")?.into_iter().eq(lengths),
        "a length differs from the published one"
    );
    bench.row(
        "Korf's 100, no tables, whole process",
        sample,
        &[Target::Y(0.5), Target::Megabytes(150.0)],
    )
}
