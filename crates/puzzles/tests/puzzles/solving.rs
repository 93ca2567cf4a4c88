//! Every method against breadth-first distances, with each solution replayed.

use puzzles::tiles::{Algorithm, Board, Event, Heuristic, Move, Outcome, Size, Solver};
use search_core::{Limits, StopReason};

use crate::boards::distances;

const HEURISTICS: [Heuristic; 6] = [
    Heuristic::Auto,
    Heuristic::Misplaced,
    Heuristic::Manhattan,
    Heuristic::LinearConflict,
    Heuristic::SmallTables,
    Heuristic::LargeTables,
];

/// Solves the board, replays the moves, and returns how many there are.
pub(crate) fn length(solver: &Solver, board: &Board, goal: &Board) -> u32 {
    let solution = solver.solve(board, goal, &Limits::new()).unwrap().found().unwrap();
    let mut end = board.clone();
    end.play(solution.path()).unwrap();
    assert_eq!((&end, solution.path().len() as u32), (goal, solution.cost()));
    assert!(solution.is_optimal());
    solution.cost()
}

pub(crate) fn scrambled(goal: &Board, moves: usize, seed: u64) -> Board {
    let (mut board, mut rng) = (goal.clone(), fastrand::Rng::with_seed(seed));
    let (mut last, mut made) = (None, 0);
    while made < moves {
        let direction = Move::ALL[rng.usize(..4)];
        if Some(direction.opposite()) != last && board.slide(direction).is_some() {
            (last, made) = (Some(direction), made + 1);
        }
    }
    board
}

/// Returns a shuffled goal for each place of the blank.
pub(crate) fn goals(width: usize, height: usize) -> impl Iterator<Item = Board> {
    let plain = Board::blank_last(Size::new(width, height).unwrap());
    (0..width * height)
        .map(move |cell| Board::random(&plain, 7).find(|b| b.blank() == cell).unwrap())
}

#[test]
fn every_method_is_shortest_for_every_goal() {
    let guided = [Algorithm::Auto, Algorithm::AStar, Algorithm::IdaStar].into_iter();
    let guided = guided.flat_map(|a| HEURISTICS.map(|h| Solver::new().algorithm(a).heuristic(h)));
    let blind = [Algorithm::Bfs, Algorithm::Bidirectional, Algorithm::Iddfs];
    let solvers: Vec<_> = guided.chain(blind.map(|a| Solver::new().algorithm(a))).collect();
    for goal in [(2, 2), (3, 2), (2, 4), (4, 2), (3, 3)].into_iter().flat_map(|(w, h)| goals(w, h))
    {
        let distances = distances(&goal);
        let near = Board::random(&goal, 3).filter(|board| distances[board] <= 22).take(3);
        for board in near.chain([goal.clone()]) {
            for solver in &solvers {
                assert_eq!(length(solver, &board, &goal), distances[&board], "{board}\n{goal}");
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
            assert_eq!(length(&tables, &board, &goal), length(&plain, &board, &goal));
        }
    }
}

#[test]
fn boards_too_large_to_pack_are_solved_near_the_goal() {
    let both_ways = Solver::new().algorithm(Algorithm::Bidirectional);
    for (width, height) in [(6, 6), (2, 30), (100, 100)] {
        let goal = Board::spiral(Size::new(width, height).unwrap());
        let board = scrambled(&goal, 12, 1);
        assert_eq!(length(&Solver::new(), &board, &goal), length(&both_ways, &board, &goal));
        assert!(length(&Solver::new(), &scrambled(&goal, 36, 2), &goal) <= 36);
    }
}

#[test]
fn an_easy_board_needs_no_table() {
    let goal = Board::blank_last(Size::new(4, 4).unwrap());
    let none = |event: Event| panic!("{event:?}");
    let outcome = Solver::new().solve_with(&scrambled(&goal, 24, 5), &goal, &Limits::new(), none);
    assert!(outcome.unwrap().found().is_some());
}

#[test]
fn parity_comes_before_any_search() {
    let board: Board = "2 1 3 4/5 6 7 8/9 10 11 12/13 14 15 0".parse().unwrap();
    let outcome = puzzles::tiles::solve(&board, &Board::blank_last(board.size())).unwrap();
    assert!(matches!(outcome, Outcome::Exhausted(stats) if stats.expanded == 0));
}

#[test]
fn a_node_limit_holds_across_changes_of_heuristic() {
    let goal = Board::blank_last(Size::new(5, 5).unwrap());
    let board = Board::random(&goal, 1).next().unwrap();
    let limits = Limits::new().nodes(100_000).memory(1 << 20);
    let Ok(Outcome::Stopped(stopped)) = Solver::new().solve(&board, &goal, &limits) else {
        panic!()
    };
    assert_eq!((stopped.reason(), stopped.stats().expanded), (StopReason::Nodes, 100_000));
}

#[test]
fn pruning_keeps_the_solution_of_every_board() {
    let plain = Solver::new().algorithm(Algorithm::IdaStar).heuristic(Heuristic::SmallTables);
    let pruned = [Heuristic::SmallTables, Heuristic::LargeTables]
        .map(|heuristic| Solver::new().heuristic(heuristic));
    for goal in goals(2, 3).chain(goals(4, 2).take(1)) {
        for board in distances(&goal).keys() {
            let solve = |solver: &Solver| {
                solver.solve(board, &goal, &Limits::new()).unwrap().found().unwrap().into_path()
            };
            assert!(pruned.iter().all(|solver| solve(solver) == solve(&plain)), "{board}\n{goal}");
        }
    }
}

#[test]
fn fast_solutions_are_legal_and_claim_no_more_than_is_proven() {
    let fast = |width| {
        Solver::new()
            .algorithm(Algorithm::Fast)
            .heuristic(Heuristic::LinearConflict)
            .beam_width(width)
    };
    let shapes = [(2, 2), (3, 3), (2, 5), (4, 3), (5, 5), (7, 2), (6, 9), (2, 40), (30, 30)];
    for goal in shapes
        .into_iter()
        .flat_map(|(width, height)| goals(width, height).step_by(width * height / 7 + 1))
    {
        // A beam of no width always fails, which leaves placing.
        for (board, width) in Board::random(&goal, 9).zip([0, 1, 50]) {
            let solution =
                fast(width).solve(&board, &goal, &Limits::new()).unwrap().found().unwrap();
            let mut end = board.clone();
            assert_eq!(
                (end.play(solution.path()).unwrap().len() as u32, end),
                (solution.cost(), goal.clone())
            );
            if goal.size().cells() <= 12 {
                assert!(solution.lower_bound() <= length(&Solver::new(), &board, &goal));
            }
        }
    }
}

#[test]
fn tables_are_built_once_searching_has_cost_as_much() {
    let goal = Board::blank_last(Size::new(3, 4).unwrap());
    let (solver, builds) = (Solver::new(), std::sync::Mutex::new(Vec::new()));
    for (i, board) in Board::random(&goal, 1).take(12_000).enumerate() {
        let notify = |event| {
            builds.lock().unwrap().extend(matches!(event, Event::Building { .. }).then_some(i))
        };
        assert!(
            solver.solve_with(&board, &goal, &Limits::new(), notify).unwrap().found().is_some()
        );
    }
    let builds = builds.into_inner().unwrap();
    assert!(matches!(builds[..], [board] if board > 20), "{builds:?}");
}
