//! Runs the built program in a temporary folder, and turns its runs into snapshots.

use std::ffi::OsString;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

/// A folder to run `fgh` in, with a table cache of its own.
pub(crate) struct Workdir(TempDir);

/// How a run ended.
pub(crate) struct Run {
    /// The arguments, as they would be typed.
    pub(crate) line: String,
    pub(crate) code: i32,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Workdir {
    pub(crate) fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Writes a file into the folder.
    pub(crate) fn with(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        std::fs::write(self.path(name), content).unwrap();
        self
    }

    /// Splits `line` as a shell would, knowing only single quotes.
    pub(crate) fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_fgh"));
        for (index, part) in line.split('\'').enumerate() {
            let is_quoted = index % 2 == 1;
            if is_quoted {
                command.arg(part);
            } else {
                command.args(part.split_whitespace());
            }
        }
        command.current_dir(self.0.path()).env("FGH_CACHE", "cache").env("PATH", path_with_fgh());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    /// Runs `line` with `input` on its standard input.
    pub(crate) fn feed(&self, line: &str, input: impl AsRef<[u8]> + Send) -> Run {
        let mut child = self.command(line).spawn().unwrap();
        let mut stdin = child.stdin.take().unwrap();
        // On one thread, a full pipe in each direction would leave both processes waiting.
        let output = std::thread::scope(|scope| {
            scope.spawn(move || {
                if let Err(error) = stdin.write_all(input.as_ref()) {
                    // A command that refuses its input need not read it to the end.
                    assert_eq!(error.kind(), ErrorKind::BrokenPipe);
                }
            });
            child.wait_with_output().unwrap()
        });
        Run {
            line: line.to_owned(),
            code: output.status.code().unwrap(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }

    pub(crate) fn run(&self, line: &str) -> Run {
        self.feed(line, "")
    }

    /// Snapshots a run of each line.
    #[track_caller]
    pub(crate) fn snapshot(&self, name: &str, lines: &[&str]) {
        snapshot(name, lines.iter().map(|line| self.run(line)));
    }
}

impl Run {
    /// Parses each line of standard output.
    pub(crate) fn json(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// Returns one field of each line of JSON, or null where a line lacks it.
    pub(crate) fn column(&self, field: &str) -> Vec<Value> {
        self.json().iter().map(|object| object[field].clone()).collect()
    }

    /// Returns one field of each line of JSON, which must be there and a whole number.
    #[track_caller]
    pub(crate) fn integers(&self, field: &str) -> Vec<u64> {
        let mut integers = Vec::new();
        for object in self.json() {
            let Some(integer) = object[field].as_u64() else { panic!("no {field} in {object}") };
            integers.push(integer);
        }
        integers
    }
}

/// Snapshots the runs as a terminal session, in which `!` marks a line of standard error.
#[track_caller]
pub(crate) fn snapshot(name: &str, runs: impl IntoIterator<Item = Run>) {
    let mut transcript = String::new();
    for run in runs {
        transcript += &format!("$ fgh {}\n{}", run.line, run.stdout);
        for note in run.stderr.lines() {
            transcript += &format!("! {note}\n");
        }
        transcript += &format!("exit {}\n\n", run.code);
    }
    // What depends on the operating system's wording or on the clock.
    let filters = vec![
        (r"(cannot store \S+): .*;", "$1: CAUSE;"),
        (r"(cannot (?:save the checkpoint|write the hierarchy) \S+): .*", "$1: CAUSE"),
        (r#""seconds":\d[\d.e+-]*"#, r#""seconds":T"#),
        (r" +\d+\.\d+ s\b", " T s"),
    ];
    let mut settings = insta::Settings::clone_current();
    settings.set_filters(filters);
    settings.set_omit_expression(true);
    settings.set_prepend_module_to_snapshot(false);
    settings.bind(|| insta::assert_snapshot!(name, transcript));
}

/// Returns the `PATH` with the built program first.
pub(crate) fn path_with_fgh() -> OsString {
    let programs = Path::new(env!("CARGO_BIN_EXE_fgh")).parent().unwrap().to_owned();
    let others = std::env::var_os("PATH").unwrap_or_default();
    std::env::join_paths([programs].into_iter().chain(std::env::split_paths(&others))).unwrap()
}

pub(crate) fn gzip(text: &str) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(text.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

/// Returns a path within the public data.
pub(crate) fn data(name: &str) -> PathBuf {
    match std::env::var_os("FGH_DATA") {
        Some(folder) => Path::new(&folder).join(name),
        None => Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/data").join(name),
    }
}

/// Returns a path within the public data, quoted for [`Workdir::command`].
pub(crate) fn quoted(name: &str) -> String {
    format!("'{}'", data(name).display())
}

pub(crate) fn read_data(name: &str) -> String {
    std::fs::read_to_string(data(name)).unwrap()
}
