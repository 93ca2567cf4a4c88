//! What ends a run early: signals, `ulimit`, output that fails, and the limits while printing.

#![cfg(target_os = "linux")]

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Output, Stdio};
use std::sync::Arc;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

use crate::support::Workdir;

const FAR_BOARD: &str = "0 12 9 13 15 11 10 14 3 7 2 5 4 8 6 1";
/// It would take years. The limit only keeps a failing test from hanging.
const ENDLESS: &str = "tiles solve --file boards --heuristic misplaced --json --time-limit 60";

fn easy_then_far() -> Workdir {
    Workdir::new().with("boards", format!("123456708\n{FAR_BOARD}\n"))
}

/// Runs `fgh` from a shell, after `setup`.
pub(crate) fn after(setup: &str, workdir: &Workdir, line: &str) -> Command {
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("{setup}; exec \"$0\" {line}"), env!("CARGO_BIN_EXE_fgh")]);
    shell.current_dir(workdir.path("")).env("FGH_CACHE", "cache");
    shell.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    shell
}

fn send(child: &Child, signal: Signal) {
    kill_process(Pid::from_child(child), signal).unwrap();
}

fn last_line(output: &[u8]) -> Value {
    serde_json::from_str(str::from_utf8(output).unwrap().lines().last().unwrap()).unwrap()
}

#[test]
fn a_signal_prints_what_is_proven() {
    // The tests may have been started with SIGINT ignored. A child inherits that, but no handler.
    let always = Arc::new(true.into());
    signal_hook::flag::register_conditional_default(signal_hook::consts::SIGINT, always).unwrap();
    for (signal, code) in [(Signal::INT, 130), (Signal::TERM, 143)] {
        let workdir = easy_then_far();
        let mut child = workdir.command(ENDLESS).spawn().unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
        // The first answer shows that the handler is in place. Let the second search begin.
        assert!(lines.next().unwrap().contains(r#""status":"solved""#));
        std::thread::sleep(Duration::from_millis(200));
        // Twice, as `timeout` does.
        send(&child, signal);
        send(&child, signal);
        let stopped = r#""status":"stopped","reason":"interrupt","lower_bound""#;
        assert!(lines.next().unwrap().contains(stopped));
        assert_eq!(child.wait().unwrap().code(), Some(code));
    }
}

#[test]
fn ignored_signals_stay_ignored() {
    let workdir = Workdir::new();
    let line = "tiles check --file - --size 3x3";
    let mut child = after("trap '' HUP INT TERM", &workdir, line).spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    for signal in [Signal::HUP, Signal::INT, Signal::TERM] {
        writeln!(stdin, "123456708").unwrap();
        assert!(lines.next().unwrap().contains(": solvable"));
        send(&child, signal);
    }
    drop(stdin);
    assert_eq!(child.wait().unwrap().code(), Some(0));
}

#[test]
fn a_search_stops_when_its_reader_leaves() {
    let workdir = easy_then_far();
    // Standard input stays open, so only the closed pipe can end this.
    let mut child = workdir.command("tiles solve --file - --heuristic misplaced").spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    writeln!(stdin, "{FAR_BOARD}\n").unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn a_full_disk_stops_the_searches_and_is_an_error() {
    let workdir = easy_then_far();
    let lines = ["tiles solve --file boards --heuristic misplaced --threads 2", "tiles check 1230"];
    for line in lines {
        let full = File::create("/dev/full").unwrap();
        let output = workdir.command(line).stdout(full).output().unwrap();
        let stderr = String::from_utf8(output.stderr).unwrap();
        assert_eq!((output.status.code(), stderr.lines().count()), (Some(2), 1), "{stderr}");
        assert!(stderr.starts_with("error: cannot write to standard output"), "{stderr}");
    }
}

#[test]
fn the_default_memory_limit_is_within_ulimit() {
    let workdir = Workdir::new();
    for setup in ["ulimit -v 80000", "ulimit -d 60000"] {
        for algorithm in ["bfs", "astar --heuristic manhattan"] {
            let line =
                format!("tiles solve '{FAR_BOARD}' --json --threads 8 --algorithm {algorithm}");
            let output = after(setup, &workdir, &line).output().unwrap();
            assert_eq!(output.status.code(), Some(3), "{setup}, {algorithm}: {output:?}");
            let answer = last_line(&output.stdout);
            assert_eq!(answer["reason"], "memory");
            assert!(answer["expanded"].as_u64().unwrap() > 10_000, "{answer}");
        }
    }
}

#[test]
fn a_long_line_takes_little_memory() {
    let workdir = Workdir::new()
        .with("numbers", "1 ".repeat(30_000_000))
        .with("padded", format!("1 2{}3 0", " ".repeat(60_000_000)));
    let run = |kibibytes: u32, line: &str| -> Output {
        after(&format!("ulimit -v {kibibytes}"), &workdir, line).output().unwrap()
    };
    assert_eq!(run(60_000, "tiles check --threads 1 --file numbers").status.code(), Some(2));
    let padded = run(140_000, "tiles check --threads 1 --file padded");
    assert!(String::from_utf8_lossy(&padded.stderr).contains("too long"), "{padded:?}");
    assert_eq!(run(60_000, "judge sgu139 --threads 1 < numbers").status.code(), Some(2));
}

#[test]
fn a_picture_fits_where_its_search_does() {
    let rung = |i: u32| format!("a{i} b{i} 1\na{i} a{0} 1\nb{i} b{0} 1\n", i + 1);
    let workdir = Workdir::new().with("ladder", String::from_iter((0..100_000).map(rung)));
    let board = workdir.run("tiles random --size 100x100 --seed 1").stdout;
    let workdir = workdir.with("board", board);
    let ladder = "ladder --undirected --from a0 --to b99999 --costs-only -k 10";
    let cases = [
        (100_000, format!("graph walks {ladder}"), "The memory limit"),
        (100_000, format!("graph alternatives {ladder}"), "The memory limit"),
        (45_000, "tiles solve \"$(cat board)\" --node-limit 1".to_owned(), "9999"),
    ];
    for (kibibytes, line, words) in cases {
        let line = format!("{line} --threads 1 --svg out.svg");
        let output = after(&format!("ulimit -v {kibibytes}"), &workdir, &line).output().unwrap();
        assert!(matches!(output.status.code(), Some(0 | 3)), "{line}: {output:?}");
        let picture = std::fs::read_to_string(workdir.path("out.svg")).unwrap();
        assert!(picture.contains(words), "{line}");
    }
}

/// A ring of 2,000 vertices with long names. Its k-th walk goes round k − 1 times.
fn ring() -> Workdir {
    let edge = |vertex: u32| format!("v{vertex:040} v{:040} 1\n", (vertex + 1) % 2000);
    Workdir::new().with("ring", (0..2000).map(edge).collect::<String>())
}

fn kth_walk(k: u32) -> String {
    format!("graph walks ring --from v{0:040} --to v{0:040} --kth -k {k}", 0)
}

#[test]
fn a_long_route_is_printed_whole() {
    let run = ring().run(&format!("{} --json", kth_walk(101)));
    let route = &run.json()[0];
    assert!(run.stdout.len() > 8 << 20);
    assert_eq!((run.code, route["status"].as_str()), (0, Some("solved")));
    assert_eq!((route["cost"].as_u64(), route["optimal"].as_bool()), (Some(200_000), Some(true)));
    assert_eq!(route["vertices"].as_array().unwrap().len(), 200_001);
    assert_eq!(route["edges"].as_array().unwrap().len(), 200_000);
}

/// Waits for the output to start, and calls `meanwhile` while the full pipe holds the child up.
fn held_up(line: &str, meanwhile: impl FnOnce(&Child)) -> (Option<i32>, Vec<u8>) {
    let workdir = ring();
    let mut child = workdir.command(line).spawn().unwrap();
    let mut stdout = child.stdout.take().unwrap();
    let mut printed = vec![0];
    stdout.read_exact(&mut printed).unwrap();
    meanwhile(&child);
    stdout.read_to_end(&mut printed).unwrap();
    (child.wait().unwrap().code(), printed)
}

#[test]
fn a_route_that_is_cut_short_says_so() {
    let walk = kth_walk(5001);
    let (code, printed) = held_up(&format!("{walk} --json"), |child| send(child, Signal::TERM));
    let route = last_line(&printed);
    assert_eq!(code, Some(143));
    assert_eq!(
        (route["status"].as_str(), route["truncated"].as_bool()),
        (Some("stopped"), Some(true))
    );
    assert_eq!((route["lower_bound"].as_u64(), route.get("cost")), (Some(10_000_000), None));

    let outlast_limit = |_: &Child| std::thread::sleep(Duration::from_secs(1));
    let (code, printed) = held_up(&format!("{walk} --time-limit 1"), outlast_limit);
    assert_eq!(code, Some(3));
    let printed = String::from_utf8(printed).unwrap();
    let (route, verdict) = printed.split_once('\n').unwrap();
    assert!(route.ends_with(" > ...") && verdict.ends_with("route 5001 is cut short\n"));
}
