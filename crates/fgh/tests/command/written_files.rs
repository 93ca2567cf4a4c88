//! The files that the command writes: no run destroys one, or leaves one half written.

#![cfg(target_os = "linux")]

use std::fs;
use std::os::unix::process::ExitStatusExt;

use rustix::process::Signal;

use crate::limits::after;
use crate::support::Workdir;

const ROADS: &str = "a b 1\nb c 1\n";

fn names(workdir: &Workdir) -> Vec<String> {
    let entries = workdir.path("").read_dir().unwrap();
    let mut names =
        Vec::from_iter(entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()));
    names.sort();
    names
}

#[test]
fn a_death_while_writing_leaves_no_partial_file() {
    let lines = [
        "graph paths roads --from a --to c --hierarchy kept",
        "tiles solve 867254301 --checkpoint kept",
        "tables build --size 2x3 --cache-dir .",
    ];
    for line in lines {
        let undisturbed = Workdir::new().with("roads", ROADS);
        assert_eq!(undisturbed.run(line).code, 0);

        // The system kills the process at its first write to a file, with no chance to clean up.
        let workdir = Workdir::new().with("roads", ROADS);
        let killed = after("ulimit -c 0; ulimit -f 0", &workdir, line).output().unwrap();
        assert_eq!(killed.status.signal(), Some(Signal::XFSZ.as_raw()), "{line}");
        assert!(!workdir.path("kept").exists(), "{line}");

        // This is what the kill leaves where a file cannot be unnamed.
        fs::write(workdir.path(".fgh.partial-7"), "half").unwrap();
        for name in names(&workdir).iter().filter(|name| name.contains("partial")) {
            fs::write(workdir.path(name), "half").unwrap();
        }
        assert_eq!(workdir.run(line).code, 0);
        assert_eq!(names(&workdir), names(&undisturbed), "{line}");
    }
}
