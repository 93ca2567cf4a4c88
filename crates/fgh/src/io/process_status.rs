//! A process's own figures in `/proc`, which only Linux has.

/// Returns the bytes on a line of `/proc/self/status`, such as `VmSize`.
#[cfg(unix)]
pub(super) fn bytes(name: &str) -> Option<u64> {
    let kibibytes: u64 = field(name)?.strip_suffix(" kB")?.parse().ok()?;
    Some(kibibytes << 10)
}

/// Returns whether the process was told to ignore a signal, as a script's background jobs are.
pub(super) fn ignores(signal: i32) -> bool {
    let Some(mask) = field("SigIgn") else { return false };
    // Signals count from 1.
    u128::from_str_radix(&mask, 16).is_ok_and(|mask| mask & (1 << (signal - 1)) != 0)
}

fn field(name: &str) -> Option<String> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let value = status.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(':'))?;
    Some(value.trim().to_owned())
}
