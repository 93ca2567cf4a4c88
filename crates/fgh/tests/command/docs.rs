//! The `console` examples of the README and the docs, run as they are written; help; completions.

#![cfg(unix)]

use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

use crate::support::{Workdir, path_with_fgh};

/// A `$` line of a `console` block, and the output below it.
struct Example<'a> {
    command: &'a str,
    shown: &'a str,
}

fn project_root() -> PathBuf {
    released_docs().unwrap_or_else(|| Path::new(env!("CARGO_MANIFEST_DIR")).join("../.."))
}

/// Returns the folder in which `cargo xtask compat` has put the last release's pages.
fn released_docs() -> Option<PathBuf> {
    std::env::var_os("FGH_RELEASED_DOCS").map(PathBuf::from)
}

/// Returns whether a line has all that a released example showed. A later release may add JSON
/// fields, and may take another effort, which is what a line with a time reports.
fn keeps_promise(printed: &str, shown: &str) -> bool {
    if let (Ok(Value::Object(printed)), Ok(Value::Object(shown))) = (printed.parse(), shown.parse())
    {
        let is_effort = |field: &str| ["expanded", "generated", "seconds"].contains(&field);
        return shown.iter().all(|(field, value)| {
            printed.get(field).is_some_and(|now| now == value || is_effort(field))
        });
    }
    let [printed, shown] = [printed, shown].map(mask_times);
    let first_word = |line: &str| line.split(' ').next().map(str::to_owned);
    printed == shown || (shown.contains(" T s") && first_word(&printed) == first_word(&shown))
}

fn pages() -> Vec<PathBuf> {
    let mut pages = vec![project_root().join("README.md")];
    for entry in project_root().join("docs").read_dir().unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_some_and(|extension| extension == "md") {
            pages.push(path);
        }
    }
    pages
}

fn examples(page: &str) -> Vec<Example<'_>> {
    let mut examples = Vec::new();
    for rest in page.split("```console").skip(1) {
        let (block, _) = rest.split_once("```").unwrap();
        for example in block.split("\n$ ").skip(1) {
            let (command, shown) = example.split_once('\n').unwrap_or((example, ""));
            examples.push(Example { command, shown });
        }
    }
    examples
}

/// Runs a shell command with the built program on the `PATH`, and returns its standard output.
fn run_in_shell(command: &str, workdir: &Workdir) -> String {
    let mut shell = Command::new("sh");
    shell.args(["-c", command]).current_dir(workdir.path(""));
    let output = shell.env("PATH", path_with_fgh()).env("FGH_CACHE", "cache").output().unwrap();
    assert!(output.status.success(), "{command}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// Replaces each time by `T`, and evens out the alignment that goes with its width.
fn mask_times(line: &str) -> String {
    const KEY: &str = r#""seconds":"#;
    if let Some((before, value_onwards)) = line.split_once(KEY) {
        let value_end = value_onwards.find([',', '}']).unwrap();
        return format!("{before}{KEY}T{}", &value_onwards[value_end..]);
    }
    let mut words: Vec<_> = line.split_whitespace().collect();
    for index in 1..words.len() {
        if words[index] == "s" {
            words[index - 1] = "T";
        }
    }
    words.join(" ")
}

#[test]
fn each_example_prints_what_it_shows() {
    let mut compared = 0;
    for page in pages() {
        let text = std::fs::read_to_string(&page).unwrap();
        // A page's later examples read the files that its earlier ones write.
        let workdir = Workdir::new();
        for Example { command, shown } in examples(&text) {
            let printed = run_in_shell(command, &workdir);
            if shown.is_empty() {
                continue;
            }
            let agree = |(printed, shown)| match released_docs() {
                Some(_) => keeps_promise(printed, shown),
                None => mask_times(printed) == mask_times(shown),
            };
            let is_as_shown = printed.lines().count() == shown.lines().count()
                && printed.lines().zip(shown.lines()).all(agree);
            assert!(is_as_shown, "{page:?}: {command} printed\n{printed}and not\n{shown}");
            compared += 1;
        }
    }
    assert!(compared > 10, "only {compared} examples were found");
}

const COMMANDS: &[&str] = &[
    "tiles",
    "tiles solve",
    "tiles check",
    "tiles play",
    "tiles random",
    "tiles compare",
    "puzzle",
    "puzzle solve",
    "puzzle count",
    "puzzle info",
    "tables",
    "tables build",
    "tables list",
    "tables remove",
    "work",
    "graph",
    "graph walks",
    "graph paths",
    "graph alternatives",
    "graph distances",
    "graph matrix",
    "grid",
    "grid path",
    "grid scen",
    "grid distances",
    "rotation",
    "blocks",
    "judge",
    "completions",
];

#[test]
fn every_command_has_help_with_an_example() {
    let workdir = Workdir::new();
    for command in COMMANDS {
        let help = workdir.run(&format!("{command} --help")).stdout;
        assert!(help.contains(&format!("\n  fgh {command} ")), "{help}");
    }
}

#[test]
fn every_command_is_completed() {
    // This script has a case for each command under its full name, such as `'fgh;grid;path'`.
    let script = Workdir::new().run("completions powershell").stdout;
    for command in COMMANDS {
        let case = format!("'fgh;{}'", command.replace(' ', ";"));
        assert!(script.contains(&case), "{command}");
    }
    // Bash's has one for each command under its parent, which ends like `grid,path)`.
    let script = Workdir::new().run("completions bash").stdout;
    for command in COMMANDS {
        let (parent, name) = command.split_once(' ').unwrap_or(("fgh", command));
        assert!(script.contains(&format!("{parent},{name})")), "{command}");
    }
}

#[test]
fn the_first_command_of_the_readme_solves_its_board() {
    let readme = std::fs::read_to_string(project_root().join("README.md")).unwrap();
    let line =
        readme.lines().find_map(|line| line.strip_prefix("cargo run --release -- ")).unwrap();
    let run = Workdir::new().run(&line.replace('"', "'"));
    assert_eq!(run.stdout.lines().next(), Some("57 moves, optimal"));
}
