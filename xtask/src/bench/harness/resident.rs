//! The peak resident size of work in this process, for tables that are mapped and so not on the heap.
//! It needs Linux.

use std::time::Instant;

use anyhow::{Context, Result};

use super::measure::Sample;

/// Runs `work` once. Its memory is how far the resident size rose.
pub(crate) fn measure_once<T>(work: impl FnOnce() -> T) -> Result<(T, Sample)> {
    /// Tells the kernel to forget the peak so far.
    const RESET_PEAK: &str = "5";

    fs_err::write("/proc/self/clear_refs", RESET_PEAK)?;
    let before = peak_bytes()?;
    let began = Instant::now();
    let result = work();
    let seconds = began.elapsed().as_secs_f64();
    Ok((result, Sample::of(vec![seconds], peak_bytes()?.saturating_sub(before))))
}

fn peak_bytes() -> Result<usize> {
    let status = fs_err::read_to_string("/proc/self/status")?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).context("no VmHWM")?;
    let kibibytes: usize = line.trim().trim_end_matches(" kB").parse()?;
    Ok(kibibytes << 10)
}
