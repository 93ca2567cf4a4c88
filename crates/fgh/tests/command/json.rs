//! Every kind of line that `--json` prints, with its fields in their order.
//!
//! Scripts rely on these lines, so a diff here that does more than add a field is a break.

use crate::support::{Workdir, snapshot};

/// Snapshots a run of each line with `--json`. Statistics are no promise, so they are masked.
#[track_caller]
fn check(workdir: &Workdir, name: &str, lines: &[&str]) {
    let mut runs = Vec::new();
    for line in lines {
        let mut run = workdir.run(&format!("{line} --json"));
        for field in ["expanded", "generated", "peak_memory"] {
            run.stdout = mask_integer(&run.stdout, field);
        }
        runs.push(run);
    }
    snapshot(name, runs);
}

/// Replaces the field's value by `N` wherever it is a whole number.
fn mask_integer(text: &str, field: &str) -> String {
    let key = format!("\"{field}\":");
    let mut pieces = text.split(&key);
    let mut masked = pieces.next().unwrap().to_owned();
    for piece in pieces {
        let rest = piece.trim_start_matches(|c: char| c.is_ascii_digit());
        assert!(rest.len() < piece.len(), "{field} is no number in {text}");
        masked += &format!("{key}N{rest}");
    }
    masked
}

#[test]
fn tiles() {
    let workdir = Workdir::new().with("boards", "123456708\n123456788\n");
    let lines = [
        "tiles solve --file boards",
        "tiles solve 213456780",
        "tiles solve 123406758 --node-limit 1",
        "tiles solve 123406758 --node-limit 1 --algorithm idastar",
        "tiles check --file boards",
        "tiles check 213456780",
        "tiles play 123406758 DR",
        "tiles play 123406758 D",
        "tiles compare 123406758 --node-limit 3",
        "tiles compare 213456780",
    ];
    check(&workdir, "json_tiles", &lines);
}

/// Which solution `--fast` finds is no promise either, so only the fields are pinned.
#[test]
fn a_solution_that_is_not_proven_optimal() {
    let workdir = Workdir::new();
    let board = workdir.run("tiles random --size 12x12 --seed 1").stdout;
    let mut run = workdir.feed("tiles solve --file - --fast --json", board);
    run.stdout = run.stdout.replace(['U', 'D', 'L', 'R'], "");
    for field in ["cost", "lower_bound", "expanded", "generated"] {
        run.stdout = mask_integer(&run.stdout, field);
    }
    snapshot("json_tiles_fast", [run]);
}

#[test]
fn tables() {
    let workdir = Workdir::new();
    let lines = ["tables build --size 2x3", "tables build --size 4x4 --memory-limit 1M"];
    check(&workdir, "json_tables_built", &lines);
    let workdir = workdir.with("cache/2x3-moves.fghtable", "");
    check(&workdir, "json_tables_stored", &["tables list", "tables remove"]);
}

#[test]
fn graph() {
    let edges = "a\tb\t0.0000001\nb\tq\\\u{1}é\t12.5\nb\ta\t2\n";
    let workdir = Workdir::new()
        .with("edges", edges)
        .with("pairs", "a b\nq\\\u{1}é a\na z\n")
        .with("sparse.gr", "p sp 4000000000 1\na 1 2 5\n");
    let lines = [
        "graph walks edges --from a --to q\\\u{1}é -k 2",
        "graph paths edges --queries pairs",
        "graph paths edges --queries pairs --costs-only",
        "graph paths edges --from a --to b -k 2 --kth",
        "graph walks edges --from a --to b --node-limit 0",
        "graph walks edges --from a --to b -k 99 --kth --node-limit 9",
        "graph paths sparse.gr --from 77 --to 77",
        "graph paths sparse.gr --from 77 --to 77 --costs-only",
    ];
    check(&workdir, "json_graph", &lines);
}

#[test]
fn graph_distances() {
    let workdir = Workdir::new().with("edges", "a\tb\t0.0000001\nb\tq\\\u{1}é\t12.5\n");
    let lines = ["graph distances edges --from a", "graph distances edges --from a --node-limit 1"];
    check(&workdir, "json_graph_distances", &lines);
}

#[test]
fn grid() {
    let scenario =
        "version 1\n0 m 5 2 0 0 2 1 2.41421356\n0 m 5 2 0 0 2 0 3\n0 m 5 2 0 0 4 0 4\n0 m\n";
    let workdir = Workdir::new().with("maze", "S..#.\n..G#.\n").with("scen", scenario);
    let lines = [
        "grid path maze",
        "grid path maze --moves 4 --costs-only",
        "grid path maze --to 4,0",
        "grid path maze --to 4,0 --nearest",
        "grid path maze --to 3,1 --nearest --costs-only",
        "grid path maze --nearest",
        "grid path maze --algorithm astar --node-limit 1",
        "grid path maze --prepare --memory-limit 1",
        "grid scen maze scen",
        "grid scen maze scen --nearest --prepare",
        "grid scen maze scen --costs-only --cut-corners",
        "grid scen maze scen --algorithm astar --node-limit 1",
    ];
    check(&workdir, "json_grid", &lines);
}

#[test]
fn rotation_and_blocks() {
    let workdir =
        Workdir::new().with("short", "AA\n").with("easy", "\noooooooooBooAAoBoooooxoooooooooooooo");
    let lines = [
        "rotation 312133122312213232131231 --algorithm idastar",
        "rotation 312133122312213232131231 --algorithm idastar --node-limit 1",
        "rotation 312133122312213232131231 --memory-limit 1K",
        "blocks oooooooooBooAAoBoooooxoooooooooooooo",
        "blocks oooooooooBooAAoBoooooxoooooooooooooo --node-limit 1",
        "blocks ooooooooooooooooAAoooooooooooooooooo",
        "blocks ooooooooooooAAoxoooooooooooooooooooo",
        "blocks --file short",
        "blocks --file easy",
    ];
    check(&workdir, "json_rotation_and_blocks", &lines);
}

#[test]
fn control_characters_are_escaped_in_every_output() {
    let controls = "\u{1b}\u{7f}\u{85}\u{9b}\u{61c}\u{200f}\u{2028}\u{202e}\u{2066}";
    let name = format!("é{controls}z");
    let workdir = Workdir::new()
        .with("edges", format!("from,to,weight\na,{name},1\n{name},c,1\n"))
        .with("queries", format!("a c\na not{name}\n"));
    let route = "graph paths edges --from a --to c";
    let distances = "graph distances edges --from a";
    for line in [route, distances, "graph paths edges --queries queries"] {
        for format in ["", "--json"] {
            let run = workdir.run(&format!("{line} {format}"));
            let printed = run.stdout + &run.stderr;
            assert!(printed.contains('é'), "{line} {format}: {printed:?}");
            assert!(!printed.contains(|c| controls.contains(c)), "{line} {format}: {printed:?}");
        }
    }
    let run = workdir.run(&format!("{route} --json --svg out.svg"));
    assert_eq!(run.column("vertices")[0][1], name);
    let picture = std::fs::read_to_string(workdir.path("out.svg")).unwrap();
    assert!(picture.contains('é') && !picture.contains(|c| controls.contains(c)));
}
