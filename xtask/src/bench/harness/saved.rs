//! Runs that are kept for comparison, as one JSON object for each row.

use std::collections::HashMap;
use std::env;
use std::io::Write;

use anyhow::{Context, Result};
use fs_err::{File, OpenOptions};
use serde_json::{Value, json};

use super::measure::Sample;

/// The run to compare with, and the file to save this one in. Either may be absent.
pub(crate) struct SavedRuns {
    earlier_seconds: HashMap<String, f64>,
    output: Option<File>,
}

impl SavedRuns {
    /// Takes the files that the task's `--compare` and `--save` name.
    pub(crate) fn from_env() -> Result<Self> {
        let mut earlier_seconds = HashMap::new();
        if let Some(path) = env::var_os("FGH_BENCH_COMPARE") {
            for line in fs_err::read_to_string(path)?.lines() {
                let row: Value = line.parse().unwrap_or_default();
                let work_and_seconds = row["work"].as_str().zip(row["seconds"].as_f64());
                let (work, seconds) =
                    work_and_seconds.with_context(|| format!("not a saved row: {line}"))?;
                earlier_seconds.insert(work.to_owned(), seconds);
            }
        }
        // The task runs two builds of this program, which add to one file.
        let append = |path| OpenOptions::new().append(true).open(path);
        let output = env::var_os("FGH_BENCH_SAVE").map(append).transpose()?;
        Ok(Self { earlier_seconds, output })
    }

    pub(crate) fn earlier_seconds(&self, work: &str) -> Option<f64> {
        self.earlier_seconds.get(work).copied()
    }

    pub(crate) fn save(&self, work: &str, Sample { seconds, spread, bytes }: Sample) -> Result<()> {
        if let Some(mut output) = self.output.as_ref() {
            let row = json!({ "work": work, "seconds": seconds, "spread": spread, "bytes": bytes });
            writeln!(output, "{row}")?;
        }
        Ok(())
    }
}
