//! How much memory the process may have: the machine's, its control group's, and `ulimit`'s.

use std::path::Path;

use super::control_group;

/// Returns the bytes that are there to be used. It is `u64::MAX` where the platform does not say,
/// since a guess could stop a search that would fit.
pub(crate) fn available() -> u64 {
    let limits = [of_machine(), control_group::memory_limit(Path::new("/")), left_under_ulimit()];
    limits.into_iter().flatten().min().unwrap_or(u64::MAX)
}

fn of_machine() -> Option<u64> {
    let mut system = sysinfo::System::new();
    system.refresh_memory();
    Some(system.total_memory()).filter(|&bytes| bytes > 0)
}

/// `ulimit -v` and `-d` count addresses, used or not, and an allocation past them fails. So what is
/// mapped already comes off: the program, the threads' stacks, and a graph that has been read.
#[cfg(unix)]
fn left_under_ulimit() -> Option<u64> {
    use rustix::process::{Resource, getrlimit};

    /// The stacks of the threads that start later, for progress and for the exit.
    const LATER_STACKS: u64 = 4 << 20;

    let left = |resource, usage| {
        let limit = getrlimit(resource).current?;
        let mapped = super::process_status::bytes(usage).unwrap_or(0);
        Some(limit.saturating_sub(mapped + LATER_STACKS))
    };
    [left(Resource::As, "VmSize"), left(Resource::Data, "VmData")].into_iter().flatten().min()
}

#[cfg(not(unix))]
fn left_under_ulimit() -> Option<u64> {
    None
}

/// Under `ulimit -v`, makes all threads allocate from one arena. Call it before any is started.
///
/// glibc sets aside 64 MiB of addresses for each thread as it first allocates. Sixteen threads would
/// use up a limit of 1 GiB with nothing stored, and at moments that no forecast can know.
pub(crate) fn share_arena_if_limited() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    if rustix::process::getrlimit(rustix::process::Resource::As).current.is_some() {
        #[allow(unsafe_code)]
        // SAFETY: `mallopt` takes no pointer, and sets this parameter under the allocator's lock.
        unsafe {
            libc::mallopt(libc::M_ARENA_MAX, 1);
        }
    }
}
