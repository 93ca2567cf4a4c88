//! `--checkpoint`, `--workers` and `fgh work`, with `sh` in place of a cluster.

#![cfg(unix)]

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};

use crate::support::{Run, Workdir, snapshot};
use crate::tiles::replay;

/// Too large for tables, so a worker starts at once. Its last passes are long enough to be shared out.
const BOARD: &str = "6 1 2 5 16 10 12 7 9 4 3 15 18 8 0 13 20 28 19 14 22 23 17 11 24 25 26 21 27 29 30 31 32 33 34 35";
const OTHER_BOARD: &str = "2 3 0 22 4 23 1 7 15 9 10 5 6 19 13 21 14 16 12 8 26 20 29 11 18 30 32 27 17 28 25 24 31 33 34 35";
/// As plain A* finds it.
const LENGTH: u64 = 52;

fn solve_line(board: &str, options: &str) -> String {
    format!("tiles solve '{board}' --goal blank-first --json {options}")
}

/// Solves the board with a shell script as its workers.
fn through(workdir: &Workdir, script: &str, options: &str) -> Run {
    fs::write(workdir.path("workers"), script).unwrap();
    workdir.run(&solve_line(BOARD, &format!("--workers '. ./workers' {options}")))
}

#[track_caller]
fn assert_solved(run: &Run) {
    assert_eq!(run.code, 0, "{}", run.stderr);
    assert_eq!((run.integers("cost")[0], &run.column("optimal")[0]), (LENGTH, &true.into()));
    replay(BOARD, run);
}

/// Returns the nodes that the file `saved` accounts for.
fn saved_nodes(workdir: &Workdir) -> u64 {
    let run = workdir.run(&solve_line(BOARD, "--checkpoint saved --node-limit 0"));
    assert_eq!(run.code, 3, "{}", run.stderr);
    run.integers("expanded")[0]
}

/// Returns a folder whose file `units` has the first round for a board.
fn with_units(board: &str) -> Workdir {
    let workdir = Workdir::new();
    workdir.run(&solve_line(board, "--workers 'test -e units || cat > units'"));
    workdir
}

#[test]
fn the_length_is_that_of_astar() {
    assert_solved(&Workdir::new().run(&solve_line(BOARD, "--algorithm astar")));
}

#[test]
fn results_may_be_repeated_reordered_stale_or_partial() {
    let scripts = [
        "fgh work",
        "fgh work | sed p",
        "sed p | fgh work",
        "fgh work | sed '1!G;h;$!d'",
        "touch old; cat old; fgh work | tee -a old",
        "fgh work --node-limit 20000",
        "echo Welcome; fgh work; exit 1",
        r#"while read -r unit; do echo "$unit" | fgh work --threads 1; done"#,
    ];
    for script in scripts {
        let workdir = Workdir::new();
        let run = through(&workdir, &format!("echo >> rounds; {script}"), "");
        assert_solved(&run);
        assert_eq!(run.stderr, "", "{script}");
        assert!(fs::read(workdir.path("rounds")).unwrap().len() > 1, "{script}");
    }
}

#[test]
fn what_is_lost_or_garbled_is_sent_again() {
    let cases = [
        ("fgh work | awk 'NR % 2'", "ended (exit status: 0)"),
        ("head -n 3 | fgh work; kill -9 $$", "ended (signal: 9"),
        ("fgh work | awk 'NR % 2 == 0 { $0 = substr($0, 1, 50) } 1'", "a line is no result"),
        (
            r#"fgh work | awk 'NR % 2 == 0 { $0 = substr($0, 1, 60) "AAAA" substr($0, 65) } 1'"#,
            "a result was refused, as it is damaged",
        ),
        (
            "awk 'NR % 2 == 0 { sub(/unit/, 7) } 1' | fgh work",
            "a worker says: standard input, line 2",
        ),
    ];
    for (script, warning) in cases {
        let run = through(&Workdir::new(), script, "");
        assert_solved(&run);
        assert!(run.stderr.contains(warning), "{script}: {}", run.stderr);
    }
}

#[test]
fn results_of_another_search_count_for_nothing() {
    let workdir = with_units(OTHER_BOARD);
    let foreign = workdir.feed("work", fs::read(workdir.path("units")).unwrap()).stdout;
    assert!(foreign.contains("answered"));
    let workdir = workdir.with("foreign", foreign);
    assert_solved(&through(&workdir, "cat foreign; fgh work", ""));
    assert_eq!(through(&workdir, "cat foreign", "").code, 2);
}

#[test]
fn workers_that_make_no_progress_are_an_error_and_lose_nothing() {
    let cases = [
        ("exit 0", "", "ended (exit status: 0)"),
        ("no-such-program", "", "ended (exit status: 127)"),
        ("cat", "", r#"a line is no result: {"id":"#),
        ("fgh work --node-limit 0", "", "a worker was stopped: nodes"),
        ("exec sleep 60", "--workers-timeout 0.1", "gave no result for 0.1 s"),
        ("exec yes", "", "other lines"),
    ];
    for (script, options, cause) in cases {
        let workdir = Workdir::new();
        let run = through(&workdir, script, &format!("--checkpoint saved {options}"));
        let error = run.stderr.lines().last().unwrap_or_default();
        assert_eq!((run.code, &*run.stdout), (2, ""), "{script}: {}", run.stderr);
        assert!(error.starts_with("error: the workers make no progress"), "{script}: {error}");
        assert!(error.contains(cause), "{script}: {error}");
        assert!(saved_nodes(&workdir) > 0, "{script}");
        assert_solved(&workdir.run(&solve_line(BOARD, "--checkpoint saved")));
    }
}

/// It holds standard error open, so a run is not over until this has been killed or has left its mark.
const STUBBORN: &str = "(trap '' TERM; echo waiting >&2; sleep 30; touch survived) & wait";

#[test]
fn limits_hold_while_workers_are_awaited() {
    let workdir = Workdir::new();
    let run = through(&workdir, STUBBORN, "--time-limit 1");
    assert_eq!((run.code, &run.column("reason")[0]), (3, &"time".into()));
    assert!(!workdir.path("survived").exists());

    let run = through(&workdir, "fgh work", "--node-limit 400000");
    assert_eq!((run.code, &run.column("reason")[0]), (3, &"nodes".into()));
    assert!((400_000..800_000).contains(&run.integers("expanded")[0]), "{}", run.stdout);
}

#[test]
fn a_signal_ends_the_workers_and_saves() {
    let workdir = Workdir::new().with("workers", STUBBORN);
    let line = solve_line(BOARD, "--checkpoint saved --workers '. ./workers'");
    let mut child = workdir.command(&line).spawn().unwrap();
    let mut notes = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert_eq!(notes.next().unwrap(), "waiting");
    kill_process(Pid::from_child(&child), Signal::TERM).unwrap();
    assert_eq!(notes.next(), None);
    let output = child.wait_with_output().unwrap();
    let answer: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!((output.status.code(), &answer["reason"]), (Some(143), &"interrupt".into()));
    assert!(!workdir.path("survived").exists());
    assert_eq!(answer["expanded"], saved_nodes(&workdir));
}

#[test]
fn a_round_ends_once_the_answer_is_proven() {
    let workdir = Workdir::new();
    assert_solved(&through(&workdir, "cat > last; fgh work < last", ""));
    // The same round again, but its final unit, which comes after the solution, is never answered.
    let script = "cat > units
        cmp -s units last || exec fgh work < units
        touch reached; sed '$d' units | fgh work; sleep 30; touch finished";
    let run = through(&workdir, script, "--checkpoint saved");
    assert_solved(&run);
    assert!(workdir.path("reached").exists() && !workdir.path("finished").exists());
    // A finished search needs no workers.
    assert_solved(&through(&workdir, "exit 1", "--checkpoint saved"));
}

#[test]
fn results_are_saved_during_a_round() {
    // Once the file has changed twice, it has a result that came after the round began.
    let script = r#"
        for result in 1 2; do
            cp saved before
            read -r unit
            echo "$unit" | fgh work
            while cmp -s saved before; do sleep 0.05; done
        done
        kill -9 $PPID"#;
    let workdir = Workdir::new().with("workers", script);
    let line = solve_line(BOARD, "--checkpoint saved --workers '. ./workers' --time-limit 60");
    assert_eq!(workdir.command(&line).output().unwrap().status.code(), None);

    let before_round = Workdir::new();
    through(&before_round, "exit 1", "--checkpoint saved");
    assert!(saved_nodes(&workdir) > saved_nodes(&before_round));
    assert_solved(&through(&workdir, "fgh work", "--checkpoint saved"));
}

#[test]
fn results_that_come_all_at_once_are_saved_before_the_next_round() {
    let nodes_after = |second_round: &str| {
        let script = format!("test -e began && {second_round}; touch began; fgh work | sort");
        let workdir = Workdir::new().with("workers", script);
        let line = solve_line(BOARD, "--checkpoint saved --workers '. ./workers'");
        workdir.command(&line).output().unwrap();
        saved_nodes(&workdir)
    };
    assert_eq!(nodes_after("kill -9 $PPID && exit"), nodes_after("exit 1"));
}

#[test]
fn a_kill_at_any_moment_leaves_a_checkpoint_or_none() {
    for options in ["--checkpoint saved", "--checkpoint saved --workers 'fgh work'"] {
        let line = solve_line(BOARD, options);
        for milliseconds in [0, 2, 4, 8, 16, 32, 64, 128] {
            let workdir = Workdir::new();
            let mut child = workdir.command(&line).spawn().unwrap();
            std::thread::sleep(Duration::from_millis(milliseconds));
            child.kill().unwrap();
            child.wait_with_output().unwrap();
            assert_solved(&workdir.run(&line));
        }
    }
}

#[test]
fn many_short_runs_add_up_to_one() {
    let workdir = Workdir::new();
    let whole = workdir.run(&solve_line(BOARD, "")).integers("expanded")[0];
    let line = solve_line(BOARD, &format!("--checkpoint saved --node-limit {}", whole / 10));
    let runs = std::iter::repeat_with(|| workdir.run(&line)).take(12);
    let (stops, last) = runs.enumerate().find(|(_, run)| run.code != 3).unwrap();
    assert_solved(&last);
    assert!(stops >= 9, "{stops}");
    assert_eq!(workdir.path("").read_dir().unwrap().count(), 1, "no file is left beside it");
}

#[test]
fn a_fifteen_puzzle_is_shared_out_with_its_tables() {
    let workdir = Workdir::new();
    let board = "14 13 15 7 11 12 9 5 6 0 2 1 4 8 10 3";
    let alone = workdir.run(&solve_line(board, "--heuristic linear-conflict"));
    let shared = workdir.run(&solve_line(board, "--workers 'tee units | fgh work'"));
    replay(board, &shared);
    assert_eq!(shared.integers("cost"), alone.integers("cost"));
    assert!(workdir.path("units").exists());
}

#[test]
fn a_link_to_a_checkpoint_stays_a_link() {
    let workdir = Workdir::new();
    assert_eq!(saved_nodes(&workdir), 0);
    std::os::unix::fs::symlink("saved", workdir.path("link")).unwrap();
    workdir.run(&solve_line(BOARD, "--checkpoint link --node-limit 1000"));
    assert!(workdir.path("link").is_symlink());
    assert_eq!(saved_nodes(&workdir), 1000);
}

#[test]
fn a_second_run_on_one_checkpoint_is_refused() {
    // The workers run while the first run has the checkpoint, and after it has replaced the file.
    let others = ["saved", "d/../saved", "link", "here/saved"]
        .map(|name| solve_line(BOARD, &format!("--checkpoint {name}")))
        .map(|line| format!("fgh {line} >> others 2>&1; echo $? >> codes"));
    let script = format!("test -e codes || {{ {}; }}; fgh work", others.join("; "));
    let workdir = Workdir::new();
    fs::create_dir(workdir.path("d")).unwrap();
    std::os::unix::fs::symlink("saved", workdir.path("link")).unwrap();
    std::os::unix::fs::symlink(".", workdir.path("here")).unwrap();

    assert_solved(&through(&workdir, &script, "--checkpoint saved"));
    assert_eq!(fs::read_to_string(workdir.path("codes")).unwrap(), "2\n2\n2\n2\n");
    let errors = fs::read_to_string(workdir.path("others")).unwrap();
    assert_eq!(errors.matches("is in use by another run").count(), 4, "{errors}");
    assert_solved(&workdir.run(&solve_line(BOARD, "--checkpoint link --node-limit 0")));
}

#[test]
fn refusals() {
    let workdir = Workdir::new()
        .with("empty", "")
        .with("notes", "These are my notes.\n")
        .with("one", "Goal\n123456780\n\n8 6 7\n2 5 4\n3 0 1\n")
        .with("two", "867254301\n123456708\n");
    workdir.run("tiles solve 867254301 --checkpoint saved --node-limit 100");
    let saved = fs::read(workdir.path("saved")).unwrap();
    let workdir = workdir.with("cut", &saved[..saved.len() - 1]);
    let contents =
        || ["empty", "notes", "saved", "cut"].map(|name| fs::read(workdir.path(name)).unwrap());
    let before = contents();
    let lines = [
        "tiles solve 123456708 --checkpoint saved",
        "tiles solve 867254301 --checkpoint saved --goal blank-first",
        "tiles solve 867254301 --checkpoint cut",
        "tiles solve 867254301 --checkpoint empty",
        "tiles solve 867254301 --checkpoint notes",
        "tiles solve 867254301 --checkpoint .",
        "tiles solve 867254301 --checkpoint -",
        "tiles solve 867254301 --checkpoint nowhere/new",
        "tiles solve 867254301 --checkpoint new --fast",
        "tiles solve 867254301 --checkpoint new --algorithm idastar",
        "tiles solve 867254301 --workers cat --heuristic manhattan",
        "tiles solve 867254301 --workers-timeout 5",
        "tiles solve --file two --checkpoint new",
        "tiles solve --file two --workers cat",
        "tiles solve 213456780 --checkpoint new",
        "tables build --size 4x4 --catalogue",
    ];
    workdir.snapshot("long_search_refusals", &lines);
    assert_eq!(contents(), before);
    assert!(!workdir.path("new").exists());
    assert_eq!(
        workdir.run("tiles solve --file one --checkpoint saved --json").integers("cost"),
        [31]
    );
}

/// Replaces each string of base64 that begins with the magic numbers' `FGH`.
fn mask_bytes(text: &str) -> String {
    let pieces =
        text.split('"').map(|piece| if piece.starts_with("RkdI") { "BYTES" } else { piece });
    pieces.collect::<Vec<_>>().join("\"")
}

/// Scripts may read these lines, so a diff here that does more than add a field is a break.
#[test]
fn the_lines_of_a_worker() {
    let workdir = with_units(BOARD);
    let units = fs::read_to_string(workdir.path("units")).unwrap();
    let unit = units.lines().next().unwrap();
    assert_eq!(mask_bytes(unit), r#"{"id":1,"unit":"BYTES"}"#);
    let cut = format!("{}\"}}", &unit[..unit.find("RkdI").unwrap() + 40]);
    let flawed = format!("hello\n\n{{\"id\":7,\"unit\":\"!\"}}\n{cut}\n{unit}");
    let mut runs = [
        workdir.feed("work", unit),
        workdir.feed("work --json", ""),
        workdir.feed("work", flawed),
        workdir.feed("work --node-limit 0", unit),
    ];
    for run in &mut runs {
        run.stdout = mask_bytes(&run.stdout);
    }
    snapshot("json_work", runs);
}

#[test]
fn a_worker_answers_while_its_input_is_open() {
    let workdir = with_units(BOARD);
    let mut child = workdir.command("work").spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let mut results = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    let units = fs::read_to_string(workdir.path("units")).unwrap();
    for (unit, id) in units.lines().zip(1..) {
        writeln!(stdin, "{unit}").unwrap();
        let start = format!(r#"{{"status":"answered","id":{id},"#);
        assert!(results.next().unwrap().starts_with(&start));
    }
    drop(stdin);
    assert_eq!(child.wait().unwrap().code(), Some(0));
}
