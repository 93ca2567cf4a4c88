//! The command as its users run it.

mod classics;
mod docs;
mod graph;
mod grid;
mod input;
mod pictures;
mod tables;
mod tiles;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

/// A folder to run `fgh` in, with a table cache of its own.
struct Desk(TempDir);

/// How a run ended.
struct Run {
    line: String,
    code: i32,
    out: String,
    err: String,
}

impl Desk {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn with(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        std::fs::write(self.path(name), content).unwrap();
        self
    }

    /// Splits `line` as a shell would, knowing only single quotes.
    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_fgh"));
        for (part, quoted) in line.split('\'').zip([false, true].into_iter().cycle()) {
            match quoted {
                true => command.arg(part),
                false => command.args(part.split_whitespace()),
            };
        }
        command.current_dir(self.0.path()).env("FGH_CACHE", "cache");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    fn feed(&self, line: &str, input: impl AsRef<[u8]> + Send) -> Run {
        let mut child = self.command(line).spawn().unwrap();
        let mut stdin = child.stdin.take().unwrap();
        let output = std::thread::scope(|scope| {
            scope.spawn(move || stdin.write_all(input.as_ref()));
            child.wait_with_output().unwrap()
        });
        let [out, err] =
            [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
        Run { line: line.to_owned(), code: output.status.code().unwrap(), out, err }
    }

    fn run(&self, line: &str) -> Run {
        self.feed(line, "")
    }

    /// Snapshots a run of each line.
    #[track_caller]
    fn snapshot(&self, name: &str, lines: &[&str]) {
        snapshot(name, lines.iter().map(|line| self.run(line)));
    }
}

impl Run {
    fn json(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    fn column(&self, field: &str) -> Vec<Value> {
        self.json().iter().map(|object| object[field].clone()).collect()
    }
}

#[track_caller]
fn snapshot(name: &str, runs: impl IntoIterator<Item = Run>) {
    let show = |Run { line, code, out, err }| {
        let err: String = err.lines().map(|line| format!("! {line}\n")).collect();
        format!("$ fgh {line}\n{out}{err}exit {code}\n\n")
    };
    let transcript: String = runs.into_iter().map(show).collect();
    let filters = vec![
        (r"(cannot store \S+): .*;", "$1: CAUSE;"),
        (r#""seconds":[^,}]+"#, r#""seconds":T"#),
        (r" +\d+\.\d+ s\b", " T s"),
    ];
    insta::with_settings!({filters => filters, omit_expression => true, prepend_module_to_snapshot => false}, {
        insta::assert_snapshot!(name, transcript);
    });
}

/// Returns a path within the public data, quoted for [`Desk::command`].
fn quoted(name: &str) -> String {
    format!("'{}'", data(name).display())
}

fn data(name: &str) -> PathBuf {
    let beside = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/data");
    std::env::var_os("FGH_DATA").map_or(beside, PathBuf::from).join(name)
}

fn read_data(name: &str) -> String {
    std::fs::read_to_string(data(name)).unwrap()
}
