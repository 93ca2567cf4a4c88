//! Every method against breadth-first distances, with each solution replayed.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc;

use puzzles::tiles::{Algorithm, Board, Error, Event, Heuristic, Moves, Outcome, Solver};
use search_core::{Limits, StopReason};

use crate::support::{distances, goals, optimal_length, replayed_solution, scrambled, size};

pub(crate) const HEURISTICS: [Heuristic; 6] = [
    Heuristic::Auto,
    Heuristic::Misplaced,
    Heuristic::Manhattan,
    Heuristic::LinearConflict,
    Heuristic::SmallTables,
    Heuristic::LargeTables,
];

/// Returns a solver for each algorithm and heuristic that promise a shortest solution.
fn optimal_solvers() -> Vec<Solver> {
    let mut solvers = Vec::new();
    for algorithm in [Algorithm::Auto, Algorithm::AStar, Algorithm::IdaStar] {
        for heuristic in HEURISTICS {
            solvers.push(Solver::new().algorithm(algorithm).heuristic(heuristic));
        }
    }
    for algorithm in [Algorithm::Bfs, Algorithm::Bidirectional, Algorithm::Iddfs] {
        solvers.push(Solver::new().algorithm(algorithm));
    }
    solvers
}

#[test]
fn every_method_is_shortest_for_every_goal() {
    let solvers = optimal_solvers();
    for (width, height) in [(2, 2), (3, 2), (2, 4), (4, 2), (3, 3)] {
        for goal in goals(width, height) {
            let distances = distances(&goal);
            // Iterative deepening would take too long on the others.
            let near = Board::random(&goal, 3).filter(|board| distances[board] <= 22).take(3);
            for board in near.chain([goal.clone()]) {
                for solver in &solvers {
                    let length = optimal_length(solver, &board, &goal);
                    assert_eq!(length, distances[&board], "{board}\n\n{goal}");
                }
            }
        }
    }
}

#[test]
fn tables_agree_with_linear_conflict_on_larger_shapes() {
    let plain = Solver::new().algorithm(Algorithm::IdaStar).heuristic(Heuristic::LinearConflict);
    for (width, height) in [(4, 3), (2, 7), (4, 4), (6, 3), (4, 5), (12, 2), (5, 5)] {
        let tables = Solver::new().heuristic(Heuristic::SmallTables);
        for (goal, seed) in goals(width, height).step_by(6).zip(0..) {
            let board = scrambled(&goal, 36, seed);
            let expected = optimal_length(&plain, &board, &goal);
            assert_eq!(optimal_length(&tables, &board, &goal), expected, "{board}\n\n{goal}");
        }
    }
}

#[test]
fn boards_too_large_to_pack_are_solved_near_the_goal() {
    let both_ways = Solver::new().algorithm(Algorithm::Bidirectional);
    for (width, height) in [(6, 6), (2, 30), (100, 100)] {
        let goal = Board::spiral(size(width, height));
        let near = scrambled(&goal, 12, 1);
        let expected = optimal_length(&both_ways, &near, &goal);
        assert_eq!(optimal_length(&Solver::new(), &near, &goal), expected);

        let further = scrambled(&goal, 36, 2);
        assert!(optimal_length(&Solver::new(), &further, &goal) <= 36);
    }
}

#[test]
fn an_easy_board_needs_no_table() {
    let goal = Board::blank_last(size(4, 4));
    let board = scrambled(&goal, 24, 5);
    let forbid = |event: Event| panic!("{event:?}");
    let outcome = Solver::new().listener(forbid).solve(&board, &goal, &Limits::new()).unwrap();
    assert!(outcome.found().is_some());
}

#[test]
fn a_solver_outlives_a_panic_in_its_listener() {
    let solver = Solver::new().heuristic(Heuristic::LargeTables);
    let goal = Board::blank_last(size(3, 2));
    let board = scrambled(&goal, 7, 1);
    let failing = solver.clone().listener(|event| panic!("{event:?}"));
    catch_unwind(AssertUnwindSafe(|| failing.solve(&board, &goal, &Limits::new()))).unwrap_err();
    assert_eq!(optimal_length(&solver, &board, &goal), distances(&goal)[&board]);
}

#[test]
fn parity_comes_before_any_search() {
    let board: Board = "2 1 3 4/5 6 7 8/9 10 11 12/13 14 15 0".parse().unwrap();
    let outcome =
        Solver::new().solve(&board, &Board::blank_last(board.size()), &Limits::new()).unwrap();
    assert!(matches!(outcome, Outcome::Exhausted(_)), "{outcome:?}");
    assert_eq!(outcome.stats().expanded, 0);
}

#[test]
fn a_node_limit_holds_across_changes_of_heuristic() {
    let goal = Board::blank_last(size(5, 5));
    let board = Board::random(&goal, 1).next().unwrap();
    // The small tables are due before this limit, so the search is made in two parts.
    let limits = Limits::new().nodes(6_000_000).memory(1 << 20);
    let (sender, events) = mpsc::channel();
    let solver = Solver::new().listener(move |event| sender.send(event).unwrap());
    let outcome = solver.solve(&board, &goal, &limits).unwrap();
    let Outcome::Stopped(stopped) = outcome else { panic!("{outcome:?}") };
    assert!(events.try_iter().any(|event| matches!(event, Event::OutOfMemory { .. })));
    assert_eq!(stopped.reason(), StopReason::Nodes);
    assert_eq!(stopped.stats().expanded, 6_000_000);
}

#[test]
fn pruning_keeps_the_solution_of_every_board() {
    let plain = Solver::new().algorithm(Algorithm::IdaStar).heuristic(Heuristic::SmallTables);
    let pruned = [Heuristic::SmallTables, Heuristic::LargeTables]
        .map(|heuristic| Solver::new().heuristic(heuristic));
    for goal in goals(2, 3).chain(goals(4, 2).take(1)) {
        for board in distances(&goal).keys() {
            let expected = replayed_solution(&plain, board, &goal);
            for solver in &pruned {
                let solution = replayed_solution(solver, board, &goal);
                assert_eq!(solution.path(), expected.path(), "{board}\n\n{goal}");
            }
        }
    }
}

#[test]
fn fast_solutions_are_legal_and_claim_no_more_than_is_proven() {
    let shapes = [(2, 2), (3, 3), (2, 5), (4, 3), (5, 5), (7, 2), (6, 9), (2, 40), (30, 30)];
    for (width, height) in shapes {
        for goal in goals(width, height).step_by(width * height / 7 + 1) {
            // A beam of no width always fails, which leaves solving row by row.
            for (board, beam_width) in Board::random(&goal, 9).zip([0, 1, 50]) {
                let fast = Solver::new()
                    .algorithm(Algorithm::Fast)
                    .heuristic(Heuristic::LinearConflict)
                    .beam_width(beam_width);
                let solution = replayed_solution(&fast, &board, &goal);
                if goal.size().cells() <= 12 {
                    let shortest = optimal_length(&Solver::new(), &board, &goal);
                    assert!(solution.lower_bound() <= shortest, "{board}\n\n{goal}");
                }
            }
        }
    }
}

#[test]
fn tables_are_built_once_searching_has_cost_as_much() {
    let goal = Board::blank_last(size(3, 4));
    let (sender, events) = mpsc::channel();
    let solver = Solver::new().listener(move |event| sender.send(event).unwrap());
    let mut builds = Vec::new();
    for (number, board) in Board::random(&goal, 1).take(12_000).enumerate() {
        assert!(solver.solve(&board, &goal, &Limits::new()).unwrap().found().is_some());
        let started = events.try_iter().filter(|event| matches!(event, Event::Building { .. }));
        builds.extend(started.map(|_| number));
    }
    assert_eq!(builds.len(), 1, "{builds:?}");
    assert!(builds[0] > 20, "built as early as board {}", builds[0]);
}

#[test]
fn a_solution_beyond_the_greatest_depth_is_an_error_unless_any_stop_is_allowed() {
    // The blank has wound through every cell, so each of the 2,499 tiles is one move from home.
    let goal = Board::blank_first("50x50".parse().unwrap());
    let rows = Vec::from_iter((0..50).map(|row| ["R", "L"][row % 2].repeat(49)));
    let mut board = goal.clone();
    board.play(&rows.join("D").parse::<Moves>().unwrap()).unwrap();

    let result = Solver::new().solve(&board, &goal, &Limits::new());
    assert!(matches!(result, Err(Error::Stopped(StopReason::Depth))));
    let outcome = Solver::new().solve(&board, &goal, &Limits::new().allow_any_stop()).unwrap();
    let Outcome::Stopped(stop) = outcome else { panic!("it was not stopped") };
    assert_eq!((stop.reason(), stop.lower_bound()), (StopReason::Depth, 2499));
}
