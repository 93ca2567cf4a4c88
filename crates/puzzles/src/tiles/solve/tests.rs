//! The method for hard 24-puzzles, on boards easy enough for plain IDA* to check. A real board is called
//! hard only after seconds of searching, so these are marked as hard from the start.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use search_core::{Heuristic, Limits, Space, StopReason};

use super::beams;
use super::passes::WorkUnit;
use super::plan::Plan;
use super::search::{Search, Step};
use super::state::State;
use super::tables::TableStore;
use super::task::Task;
use super::work::work;
use crate::tiles::encoding::packed::{Packed25, Space25};
use crate::tiles::encoding::slide::Cells;
use crate::tiles::model::symmetry::CanonicalGoal;
use crate::tiles::pdb::catalogue::{self, CELLS};
use crate::tiles::pdb::views::Views;
use crate::tiles::{self, Algorithm, Board, Move, Moves, Outcome, Solver};

/// The search of [`long_board`] in its pass of bound 64, and one of its units. Never replace these files.
const CHECKPOINT: &[u8] = include_bytes!("../../../tests/fixtures/long-1/hard.checkpoint");
const UNIT: &[u8] = include_bytes!("../../../tests/fixtures/long-1/hard.unit");

/// The tables take some seconds to build, so all tests share them.
static TABLES: LazyLock<TableStore> = LazyLock::new(TableStore::default);

fn goal() -> Board {
    Board::blank_first(catalogue::size())
}

/// Returns the goal after this many random moves, none of which undoes the one before.
fn scrambled(moves: usize, seed: u64) -> Board {
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut board = goal();
    let mut made: Vec<Move> = Vec::new();
    while made.len() < moves {
        let direction = Move::ALL[rng.usize(..4)];
        if made.last() != Some(&direction.opposite()) && board.slide(direction).is_some() {
            made.push(direction);
        }
    }
    board
}

/// Its passes are long enough to be cut into units.
fn long_board() -> Board {
    scrambled(90, 20)
}

/// As [`plain_length`] finds it, which takes too long for a test.
const LONG_LENGTH: u32 = 66;

fn plain_length(board: &Board) -> u32 {
    let solver =
        Solver::new().algorithm(Algorithm::IdaStar).heuristic(tiles::Heuristic::LinearConflict);
    solver.solve(board, &goal(), &Limits::new()).unwrap().cost().unwrap()
}

/// Returns a state that has no beams left to run, so that only the two sides can find a solution.
fn hard_state(board: &Board) -> State {
    let goal = CanonicalGoal { size: catalogue::size(), blank: 0 };
    let mut state = State::new(Task { goal, board: board.clone(), is_reversed: false }).unwrap();
    state.note.is_hard = true;
    state.note.beam_rounds = u32::MAX;
    state
}

fn resumed(board: &Board, checkpoint: &[u8]) -> Search {
    let mut search = Search::new(TABLES.clone(), board, &goal()).unwrap();
    search.resume(checkpoint).unwrap();
    search
}

fn run(search: &mut Search, limits: &Limits) -> Step {
    search.run(&mut limits.start(), |_| Ok(())).unwrap()
}

/// Returns the moves of an answer, after replaying them.
fn replayed(board: &Board, step: Step) -> Moves {
    let Step::Ended(Outcome::Found(solution)) = step else { panic!("{step:?}") };
    assert!(solution.is_optimal());
    let mut end = board.clone();
    end.play(solution.path()).unwrap();
    assert_eq!(end, goal());
    solution.into_path()
}

#[test]
fn few_tables_serve_every_partition_and_each_covers_the_board() {
    let mut all_keys = BTreeSet::new();
    let mut pinwheel_keys = BTreeSet::new();
    for blank in 0..CELLS {
        let partitions = catalogue::partitions(blank);
        for partition in &partitions {
            assert_eq!(partition.map(u32::count_ones), [6; 4]);
            let covered = partition.iter().fold(1 << blank, |cells, shape| cells | shape);
            assert_eq!(covered, (1 << CELLS) - 1);
        }
        all_keys.extend(catalogue::keys(&partitions, blank));
        pinwheel_keys.extend(catalogue::keys(&catalogue::pinwheels(blank), blank));
    }
    assert_eq!((pinwheel_keys.len(), all_keys.len()), (7, 28));
}

fn manhattan(board: &Packed25, target: &Packed25) -> u32 {
    let mut distance = 0;
    for cell in (0..CELLS).filter(|&cell| cell != board.blank()) {
        let home = (0..CELLS).find(|&home| target.tile(home) == board.tile(cell)).unwrap();
        distance += (cell % 5).abs_diff(home % 5) + (cell / 5).abs_diff(home / 5);
    }
    distance as u32
}

/// An update goes through the transitions, and an estimate from scratch through the index alone.
#[test]
fn updated_views_equal_fresh_ones_and_lie_between_manhattan_and_the_walk() {
    let space = Space25::new(catalogue::size());
    let mut rng = fastrand::Rng::with_seed(14);
    for blank in 0..CELLS {
        let mut tiles: Vec<u16> = (1..CELLS as u16).collect();
        rng.shuffle(&mut tiles);
        tiles.insert(blank, 0);
        let target = Packed25::new(&Board::new(catalogue::size(), &tiles).unwrap());
        let mut partitions = catalogue::pinwheels(blank);
        // Each further shape costs a table, so one blank stands for all.
        if blank == 0 {
            partitions[1] = *catalogue::partitions(blank).last().unwrap();
        }
        let keys = catalogue::keys(&partitions, blank);
        let tables = TABLES.catalogue(&keys, &mut Limits::new().start()).unwrap().unwrap();
        let views = Views::new(&tables, &target, partitions);

        let mut board = target;
        let (_, mut memo) = views.evaluate(&board);
        assert_eq!(memo.estimates, [0, 0]);
        for walked in 1..=400 {
            let mut children = Vec::new();
            space
                .for_each_successor(&board, |slide, child, _| children.push((slide, child)))
                .unwrap();
            let (slide, child) = children[rng.usize(..children.len())];
            board = child;
            memo = views.after(&memo, &slide);
            assert_eq!(memo.estimates, views.evaluate(&board).1.estimates, "{blank} {walked}");
            let possible = manhattan(&board, &target)..=walked;
            assert!(memo.estimates.iter().all(|h| possible.contains(h)), "{blank} {walked}");
        }
    }
}

#[test]
fn both_sides_find_the_length_of_plain_ida_star() {
    let mut directions = BTreeSet::new();
    for seed in 0..8 {
        let board = scrambled(52 + seed as usize, seed);
        let mut search = resumed(&board, &hard_state(&board).to_bytes());
        let moves = replayed(&board, run(&mut search, &Limits::new()));
        assert_eq!(moves.len() as u32, plain_length(&board), "{seed}");
        let state = State::from_bytes(&hard_state(&board).task, &search.checkpoint()).unwrap();
        directions.insert(state.task.is_reversed);
    }
    assert_eq!(directions.len(), 2, "some are searched from each end");
}

#[test]
fn a_beams_solution_is_the_answer_once_it_is_proven() {
    let board = scrambled(56, 20);
    let mut state = hard_state(&board);
    state.note.beam_rounds = 0;
    let mut budget = Limits::new().start();
    let plan = Plan::choose(&TABLES, &state.task, 0, &mut budget).unwrap().unwrap();
    assert!(beams::run_round(&mut state, &plan, &mut budget).unwrap());
    let found = state.note.known.clone().unwrap();
    assert_eq!(found.len() as u32, plain_length(&board));
    assert!(!beams::run_round(&mut state, &plan, &mut budget).unwrap());

    let mut search = resumed(&board, &state.to_bytes());
    assert!(!search.is_solved());
    assert_eq!(replayed(&board, run(&mut search, &Limits::new())), found);
}

#[test]
fn short_runs_add_up_though_each_loses_its_filter() {
    let board = long_board();
    let mut checkpoint = hard_state(&board).to_bytes();
    let whole = replayed(&board, run(&mut resumed(&board, &checkpoint), &Limits::new()));
    assert_eq!(whole.len() as u32, LONG_LENGTH);
    for runs in 1..100 {
        let mut search = resumed(&board, &checkpoint);
        match run(&mut search, &Limits::new().nodes(200_000)) {
            Step::Ended(Outcome::Stopped(_)) => checkpoint = search.checkpoint(),
            step => {
                assert_eq!(replayed(&board, step).len(), whole.len());
                assert!(runs > 3, "{runs}");
                return;
            }
        }
    }
    panic!("it makes no progress");
}

#[cfg(feature = "rayon")]
#[test]
fn the_moves_do_not_depend_on_the_threads() {
    let board = long_board();
    let solve = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let mut search = resumed(&board, &hard_state(&board).to_bytes());
        replayed(&board, pool.install(|| run(&mut search, &Limits::new())))
    };
    assert_eq!(solve(1), solve(3));
}

#[test]
fn workers_finish_a_checkpoint_of_format_1() {
    let board = long_board();
    let mut search = resumed(&board, CHECKPOINT);
    assert_eq!(search.checkpoint(), CHECKPOINT);
    let answer = |unit: &WorkUnit| work(&TABLES, unit, &mut Limits::new().start()).unwrap();
    assert!(search.record(&answer(&WorkUnit::from_bytes(UNIT).unwrap())).unwrap());

    search.use_workers();
    let mut rounds = 0;
    let end = loop {
        let units = match run(&mut search, &Limits::new()) {
            Step::Units(units) => units,
            end => break end,
        };
        rounds += 1;
        for unit in &units {
            if search.awaits_results() {
                assert!(search.record(&answer(unit)).unwrap());
            }
        }
        assert!(!search.awaits_results());
    };
    assert_eq!(replayed(&board, end).len() as u32, LONG_LENGTH);
    assert!(rounds > 0);
}

#[test]
fn a_pass_from_the_goal_is_kept_when_its_tables_do_not_fit() {
    let board = long_board();
    let state = State::from_bytes(&hard_state(&board).task, CHECKPOINT).unwrap();
    assert!(state.task.is_reversed && !state.is_pass_untouched());

    let mut search = Search::new(TableStore::default(), &board, &goal()).unwrap();
    search.resume(CHECKPOINT).unwrap();
    let step = run(&mut search, &Limits::new().memory(10 << 20));
    let Step::Ended(Outcome::Stopped(stop)) = step else { panic!("{step:?}") };
    assert_eq!(stop.reason(), StopReason::Memory);
    assert_eq!(search.checkpoint(), CHECKPOINT);
}
