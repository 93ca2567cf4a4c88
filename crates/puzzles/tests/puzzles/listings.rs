//! Snapshots of what the crate computes: ranks, verdicts, solutions, and the nodes that they take.

use std::fmt::Display;
use std::sync::mpsc;

use insta::assert_snapshot;
use puzzles::tiles::{Algorithm, Board, Cache, Event, Heuristic, Moves, Solver};
use puzzles::{Combinations, Packed, Permutations, blocks, escape, rotation, shifts};
use search_core::{Limits, Outcome};

use crate::solving::HEURISTICS;
use crate::support::{scrambled, size};

/// Returns one line on how a search ended.
fn summary<P>(outcome: &Outcome<P, u32>, show: impl Fn(&P) -> String) -> String {
    let end = match outcome {
        Outcome::Found(solution) if solution.is_optimal() => {
            format!("{} moves: {}", solution.cost(), show(solution.path()))
        }
        Outcome::Found(solution) => {
            let moves = show(solution.path());
            format!("{} moves, at least {}: {moves}", solution.cost(), solution.lower_bound())
        }
        Outcome::Exhausted(_) => "no solution".to_owned(),
        Outcome::Stopped(stop) => format!("{}; at least {}", stop.reason(), stop.lower_bound()),
    };
    format!("{:>7} expanded, {end}", outcome.stats().expanded)
}

/// Returns the moves, cut short where a narrow beam has wandered.
fn letters(moves: &Moves) -> String {
    let cut = if moves.len() > 100 { "..." } else { "" };
    format!("{moves:.100}{cut}")
}

fn spaced(items: &[impl Display]) -> String {
    items.iter().map(ToString::to_string).collect::<Vec<_>>().join(" ")
}

/// Solves a board, and tells the outcome and what was done about tables on the way.
fn solve_tiles(solver: &Solver, board: &Board, limits: &Limits) -> String {
    let (sender, notes) = mpsc::channel();
    let notify = move |event| {
        let note = match event {
            Event::Building { bytes, .. } => format!(" [building {bytes} bytes]"),
            Event::OutOfMemory { bytes, .. } => format!(" [no room for {bytes} bytes]"),
            Event::Waited(_) => " [asked for tables]".to_owned(),
            _ => return,
        };
        sender.send(note).unwrap();
    };
    let goal = Board::blank_last(board.size());
    let outcome = solver.clone().listener(notify).solve(board, &goal, limits).unwrap();
    summary(&outcome, letters) + &String::from_iter(notes.try_iter())
}

#[test]
fn ranks() {
    let mut lines = vec!["lists of 2 out of 4".to_owned()];
    let lists = Permutations::new(4, 2).unwrap();
    for rank in 0..lists.count() {
        let mut list = [0; 2];
        lists.unrank(rank, &mut list).unwrap();
        lines.push(format!("{rank:>3}  {list:?}"));
    }
    lines.push("sets of 2 out of 5".to_owned());
    let sets = Combinations::new(5, 2).unwrap();
    for rank in 0..sets.count() {
        lines.push(format!("{rank:>3}  {:05b}", sets.unrank(rank).unwrap()));
    }
    assert_snapshot!(lines.join("\n"));
}

#[test]
fn packed_boards() {
    let nibbles = Packed::<u64, 4>::from_cells(0..16).unwrap();
    let lines = [
        format!("0 to 15            {nibbles:x?}"),
        format!("swap(0, 15)        {:x?}", nibbles.swap(0, 15)),
        format!("with(1, 0xa)       {:x?}", nibbles.with(1, 0xa)),
        format!("0 to 24 in 5 bits  {:x?}", Packed::<u128, 5>::from_cells(0..25).unwrap()),
    ];
    assert_snapshot!(lines.join("\n"));
}

#[test]
fn parity_verdicts() {
    let boards = [
        "1 2/3 0",
        "2 1/3 0",
        "0 1/2 3",
        "1 2 3/8 0 4/7 6 5",
        "8 6 7/2 5 4/3 0 1",
        "1 2 3 4/5 6 7 8/9 10 11 12/13 15 14 0",
    ];
    let mut lines = Vec::new();
    for text in boards {
        let board: Board = text.parse().unwrap();
        lines.push(text.to_owned());
        let goals = [
            ("blank last", Board::blank_last(board.size())),
            ("blank first", Board::blank_first(board.size())),
            ("spiral", Board::spiral(board.size())),
        ];
        for (name, goal) in goals {
            let parity = board.parity(&goal).unwrap();
            let verdict = if parity.is_solvable() { "solvable" } else { "unsolvable" };
            lines.push(format!(
                "  {name:<11} {:>2} swaps, blank {} away: {verdict}",
                parity.swaps, parity.blank_distance
            ));
        }
    }
    assert_snapshot!(lines.join("\n"));
}

#[test]
fn random_boards() {
    let goal = Board::blank_last(size(4, 3));
    let boards: Vec<_> = Board::random(&goal, 1).take(3).map(|board| board.to_string()).collect();
    assert_snapshot!(boards.join("\n\n"));
}

/// Lists the work of every algorithm and heuristic on one board.
fn every_method(board: &Board, heuristics: &[Heuristic]) -> String {
    let mut lines = vec![format!("{board}\n")];
    let mut run = |name: String, solver: Solver| {
        let goal = Board::blank_last(board.size());
        let outcome = solver.solve(board, &goal, &Limits::new()).unwrap();
        lines.push(format!("{name:<23}{}", summary(&outcome, letters)));
    };
    for algorithm in [Algorithm::Bfs, Algorithm::Bidirectional, Algorithm::Iddfs] {
        run(format!("{algorithm:?}"), Solver::new().algorithm(algorithm));
    }
    for algorithm in [Algorithm::AStar, Algorithm::IdaStar, Algorithm::Auto, Algorithm::Fast] {
        for &heuristic in heuristics {
            let solver = Solver::new().algorithm(algorithm).heuristic(heuristic).beam_width(4);
            run(format!("{algorithm:?} {heuristic:?}"), solver);
        }
    }
    lines.join("\n")
}

#[test]
fn nodes_of_every_method_on_9_cells() {
    assert_snapshot!(every_method(&"7 2 4/5 0 6/8 3 1".parse().unwrap(), &HEURISTICS));
}

#[test]
fn nodes_of_every_method_on_18_cells() {
    let board = scrambled(&Board::blank_last(size(6, 3)), 16, 3);
    // The large tables would take seconds.
    assert_snapshot!(every_method(&board, &HEURISTICS[..5]));
}

#[test]
fn nodes_of_every_method_on_30_cells() {
    let board = scrambled(&Board::blank_last(size(6, 5)), 12, 4);
    assert_snapshot!(every_method(&board, &HEURISTICS[..4]));
}

#[test]
fn moving_up_between_heuristics() {
    let goal = Board::blank_last(size(2, 6));
    let folder = tempfile::TempDir::new().unwrap();
    let mut lines = Vec::new();
    let mut run = |title: &str, boards: usize, limits: Limits| {
        lines.push(title.to_owned());
        // Plain IDA* stays on one thread, so its counts are the same on every machine.
        let solver = Solver::new().algorithm(Algorithm::IdaStar).cache(Cache::new(folder.path()));
        for (board, number) in Board::random(&goal, 2).take(boards).zip(1..) {
            let line = solve_tiles(&solver, &board, &limits);
            let has_events = line.contains('[');
            if has_events || number == boards {
                lines.push(format!("  board {number:>4} {line}"));
            }
        }
    };
    let cramped = Limits::new().memory(100_000).nodes(300_000);
    run("with no room for tables", 1, cramped.clone());
    run("with an empty cache", 3_000, Limits::new());
    run("with the large tables in the cache", 2, Limits::new());
    run("with no room to load them", 1, cramped);
    assert_snapshot!(lines.join("\n"));
}

#[test]
fn fast_solutions() {
    let mut lines = Vec::new();
    let board = Board::random(&Board::blank_last(size(4, 4)), 5).next().unwrap();
    lines.push(board.to_string());
    let cases = [
        ("a beam of 64", 64, Limits::new()),
        ("no beam", 0, Limits::new()),
        ("no room for tables", 64, Limits::new().memory(1 << 20)),
        ("few nodes", 64, Limits::new().nodes(2_000)),
        ("a low cost limit", 0, Limits::new().cost(60u32)),
    ];
    for (title, beam_width, limits) in cases {
        let solver = Solver::new().algorithm(Algorithm::Fast).beam_width(beam_width);
        lines.push(format!("\n{title}\n{}", solve_tiles(&solver, &board, &limits)));
    }
    assert_snapshot!(lines.join("\n"));
}

#[test]
fn rotation_solutions() {
    let board: rotation::Board = "1 2 3 1 2 3 1 2 3 1 2 3 1 2 3 1 2 3 1 2 3 1 2 3".parse().unwrap();
    let show = |moves: &rotation::Moves| format!("{}, symbol {}", moves.letters, moves.symbol);
    let solve =
        |solver: rotation::Solver| summary(&solver.solve(&board, &Limits::new()).unwrap(), show);
    let plain = solve(rotation::Solver::new());
    let with_table = solve(rotation::Solver::prepare(&Limits::new()).unwrap());
    assert_snapshot!(format!("{board}\n\nby counting {plain}\nby the table{with_table}"));
}

#[test]
fn shift_solutions() {
    let solver = shifts::Solver::prepare(&Limits::new()).unwrap();
    let mut lines = Vec::new();
    for text in ["WWWWWW/GBBBBG/GBBBBG/WWGGGG", "BWGBWG/BWGBWG/BWGBWG/BWGBWG"] {
        let outcome = solver.solve(&text.parse().unwrap(), &Limits::new()).unwrap();
        lines.push(format!("{text}\n{}", summary(&outcome, |shifts| format!("{shifts:?}"))));
    }
    assert_snapshot!(lines.join("\n"));
}

#[test]
fn block_solutions() {
    let mut lines = Vec::new();
    for text in
        ["BBoooC/DooEoC/DAAEoC/DooEoo/FoooGG/FoHHHo", "oooooo/oooooo/AAoxoo/oooooo/oooooo/ooBBoo"]
    {
        let board: blocks::Board = text.parse().unwrap();
        let outcome = blocks::solve(&board, &Limits::new()).unwrap();
        lines.push(format!("{board}\n{}", summary(&outcome, |moves| spaced(moves))));
    }
    assert_snapshot!(lines.join("\n\n"));
}

#[test]
fn escape_solutions() {
    let mut lines = Vec::new();
    for text in ["110111/100001/101101/100001/101001/111111", "111/101/111", "00/00"] {
        let outcome = escape::solve(&text.parse().unwrap(), &Limits::new()).unwrap();
        let room = text.replace('/', "\n");
        lines.push(format!("{room}\n{}", summary(&outcome, |commands| spaced(commands))));
    }
    assert_snapshot!(lines.join("\n\n"));
}
