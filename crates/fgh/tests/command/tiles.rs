//! `fgh tiles`.

use puzzles::tiles::{Board, Moves};

use crate::support::{Run, Workdir, quoted, read_data};

/// Checks that each solution takes its board to the goal with the blank first.
pub(crate) fn replay(boards: &str, run: &Run) {
    assert_eq!(boards.lines().count(), run.stdout.lines().count());
    for (board, answer) in boards.lines().zip(run.json()) {
        let mut board: Board = board.parse().unwrap();
        let moves: Moves = answer["moves"].as_str().unwrap().parse().unwrap();
        board.play(&moves).unwrap();
        assert_eq!(board, Board::blank_first(board.size()));
        assert_eq!(answer["cost"], moves.len());
    }
}

/// Solves Korf's hundred 15-puzzles, and checks the moves and the published lengths.
pub(crate) fn solve_korfs_hundred(workdir: &Workdir) -> Run {
    let file = quoted("tiles/korf100.txt");
    let run = workdir.run(&format!("tiles solve --goal blank-first --json --file {file}"));
    replay(&read_data("tiles/korf100.txt"), &run);
    let published: Vec<u64> = read_data("tiles/korf100.lengths")
        .split_whitespace()
        .map(|length| length.parse().unwrap())
        .collect();
    assert_eq!(run.integers("cost"), published);
    run
}

#[test]
fn answers() {
    Workdir::new().snapshot(
        "tiles_answers",
        &[
            "tiles solve 283104765 --goal spiral",
            "tiles solve 283104765 --goal '1 2 3/8 0 4/7 6 5' --algorithm bfs --json",
            "tiles solve '1 2 3 4 0 5' --size 3x2",
            "tiles solve '1 2/3 x' --json",
            "tiles solve 283104765",
            "tiles solve 283104765 --json",
            "tiles solve 867254301 --node-limit 10",
            "tiles solve 867254301 --algorithm bfs --memory-limit 10K --json",
            "tiles check '1 2 3 4/5 6 7 8/9 10 11 12/13 15 14 16'",
            "tiles check 123456708 --json",
            "tiles compare 867254301 --node-limit 20000",
            "tiles compare 283104765 --json",
            "tiles play 123406758 DR",
            "tiles play 123406758 d --json",
            "tiles random --size 3x2 --count 2 --seed 1",
        ],
    );
}

#[test]
fn errors() {
    Workdir::new().with("empty", "# nothing\n").snapshot(
        "tiles_errors",
        &[
            "tiles solve 123456788",
            "tiles solve '1 2 3 4 5 6 7 12 0'",
            "tiles solve '1 2 3 4 5 0'",
            "tiles solve '1 2 \u{1b}[2J 0'",
            "tiles solve 123456780 --goal last",
            "tiles solve '1 2 3/4 5 6/7 8 0' --goal '1 2/3 0'",
            "tiles solve 123456780 --algorithm bfs --heuristic manhattan",
            "tiles solve --file empty",
            "tiles play 123456780 UX",
            "tiles play 123456780 UR",
            "tiles random --size 101x2",
        ],
    );
}

#[test]
fn a_batch_goes_on_past_bad_entries() {
    let boards =
        "# as rows\n1 2 3\n4 0 6\n7 5 8\n\n123456708\n213456780\n1 2 2 0\n\n1 2 3\n4 4 0\n";
    let lines = ["tiles solve --file boards", "tiles check --file boards --json"];
    Workdir::new().with("boards", boards).snapshot("tiles_batch", &lines);
}

#[test]
fn files_are_read_silently_or_refused_with_what_settles_them() {
    let workdir = Workdir::new()
        .with("list", "Easy ones\n1 1 2 3 4 5 6 7 0 8 1\n2 1 2 3 4 0 6 7 5 8 2\n")
        .with("flat", "3 2\n1 2 3 4 0 5\n")
        .with("short", "4\n1 2 3 0\n5 6 7 4\n")
        .with("pair", "Start:\n1 2 3\n0 4 5\nGoal:\n1 2 3\n4 0 5\n")
        .with("goal", "Goal: 123456780\n");
    let lines = [
        "tiles solve --file list --json",
        "tiles check --file flat",
        "tiles check --file flat --size 3x2",
        "tiles check --file short",
        "tiles check --file short --size 4x2",
        "tiles check --file pair",
        "tiles check --file pair --goal '1 2 3/4 0 5'",
        "tiles check --file goal",
    ];
    workdir.snapshot("tiles_files", &lines);
}

#[test]
fn a_batch_keeps_its_order_on_any_number_of_threads() {
    let workdir = Workdir::new();
    let boards =
        workdir.run("tiles random --size 3x3 --count 300 --seed 2 --goal blank-first").stdout;
    let solve = "tiles solve --file - --goal blank-first --json";
    let one = workdir.feed(&format!("{solve} --threads 1"), &boards);
    let five = workdir.feed(&format!("{solve} --threads 5"), &boards);
    assert_eq!(boards.lines().count(), 300);
    replay(&boards, &five);
    assert_eq!(one.column("moves"), five.column("moves"));
}

#[test]
#[ignore = "needs the public data"]
fn korfs_hundred_have_their_published_lengths() {
    assert_eq!(solve_korfs_hundred(&Workdir::new()).code, 0);
}
