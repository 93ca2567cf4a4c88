//! Median times and peak memory of the whole `fgh` process.
//!
//! A child inherits its parent's peak memory, and the benchmark's is large. So a fresh, small copy
//! of this program starts `fgh`, and reports the figures as the last line of standard error.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, bail};
use serde_json::Value;
use wait4::Wait4;

use super::measure::{Sample, are_enough};

/// As the first argument, it makes this program the small copy.
pub(crate) const LAUNCH_FLAG: &str = "--launch";

/// Runs the `fgh` that lies beside this program, and reports its seconds, bytes and exit code.
pub(crate) fn launch(arguments: &[String]) -> Result<()> {
    let fgh = Fgh::program()?;
    let began = Instant::now();
    let ended = Command::new(fgh).args(arguments).spawn()?.wait4()?;
    let seconds = began.elapsed().as_secs_f64();
    let code = ended.status.code().unwrap_or(-1);
    // On a line of its own, even if `fgh` left one unfinished.
    eprintln!("\n{seconds} {} {code}", ended.rusage.maxrss);
    Ok(())
}

/// A command line of `fgh`, which must exit with 0.
pub(crate) struct Fgh {
    arguments: Vec<OsString>,
    stdin: Option<PathBuf>,
    environment: Vec<(&'static str, PathBuf)>,
}

/// What a run of `fgh` printed and took.
pub(crate) struct Run {
    pub(crate) stdout: String,
    pub(crate) sample: Sample,
}

impl Fgh {
    /// Takes arguments separated by spaces.
    pub(crate) fn new(arguments: &str) -> Self {
        let arguments = arguments.split_whitespace().map(OsString::from).collect();
        Self { arguments, stdin: None, environment: Vec::new() }
    }

    pub(crate) fn program() -> Result<PathBuf> {
        Ok(std::env::current_exe()?.with_file_name("fgh"))
    }

    /// Adds an option whose value may contain spaces.
    pub(crate) fn option(mut self, name: &str, value: &str) -> Self {
        self.arguments.extend([name.into(), value.into()]);
        self
    }

    pub(crate) fn env(mut self, name: &'static str, path: &Path) -> Self {
        self.environment.push((name, path.into()));
        self
    }

    /// Adds an argument that may contain spaces.
    pub(crate) fn path(mut self, path: &Path) -> Self {
        self.arguments.push(path.into());
        self
    }

    pub(crate) fn stdin(mut self, file: &Path) -> Self {
        self.stdin = Some(file.into());
        self
    }

    pub(crate) fn run_once(&self) -> Result<Run> {
        let stdin = match &self.stdin {
            Some(path) => fs_err::File::open(path)?.into_file().into(),
            None => Stdio::null(),
        };
        let mut launcher = Command::new(std::env::current_exe()?);
        launcher.envs(self.environment.iter().cloned());
        let output = launcher.arg(LAUNCH_FLAG).args(&self.arguments).stdin(stdin).output()?;
        let stderr = String::from_utf8(output.stderr)?;
        let figures: Vec<_> = stderr.lines().last().unwrap_or_default().split(' ').collect();
        let [seconds, bytes, "0"] = figures[..] else {
            bail!("fgh {} failed: {stderr}", self.arguments.join(" ".as_ref()).display());
        };
        let sample = Sample::of(vec![seconds.parse()?], bytes.parse()?);
        Ok(Run { stdout: String::from_utf8(output.stdout)?, sample })
    }

    /// Returns the last of several runs, with the median time of them all.
    pub(crate) fn run_repeatedly(&self) -> Result<Run> {
        self.run_repeatedly_with(|_| Ok(()))
    }

    /// Like [`run_repeatedly`](Self::run_repeatedly), and shows each run to `inspect`.
    pub(crate) fn run_repeatedly_with(
        &self,
        mut inspect: impl FnMut(&Run) -> Result<()>,
    ) -> Result<Run> {
        let mut times = Vec::new();
        loop {
            let mut run = self.run_once()?;
            inspect(&run)?;
            times.push(run.sample.seconds);
            if are_enough(&times) {
                run.sample = Sample::of(times, run.sample.bytes);
                return Ok(run);
            }
        }
    }
}

impl Run {
    /// Returns one numeric field of each line of JSON.
    pub(crate) fn column(&self, field: &str) -> Result<Vec<f64>> {
        let mut numbers = Vec::new();
        for line in self.stdout.lines() {
            let object: Value = line.parse().with_context(|| format!("{line} is not JSON"))?;
            numbers.push(object[field].as_f64().with_context(|| format!("no {field} in {line}"))?);
        }
        Ok(numbers)
    }
}
