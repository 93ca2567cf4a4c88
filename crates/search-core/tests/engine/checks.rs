//! The checks, on known cases and on promises broken on purpose.

use insta::assert_snapshot;
use proptest::prelude::*;
use search_core::{Heuristic, InPlace, Limits, Problem, Space, Successors, from_fn};

use crate::graph::{graphs, seeded};

type Board = [u8; 9];

const SPIRAL: Board = [1, 2, 3, 8, 0, 4, 7, 6, 5];

fn apart(a: usize, b: usize) -> u32 {
    ((a % 3).abs_diff(b % 3) + (a / 3).abs_diff(b / 3)) as u32
}

fn cell(board: &Board, tile: u8) -> usize {
    board.iter().position(|&other| other == tile).unwrap()
}

fn eight_puzzle(estimate: impl Fn(&Board) -> u32) -> String {
    let space = from_fn(|&board: &Board| {
        let blank = cell(&board, 0);
        (0..9).filter(move |&from| apart(from, blank) == 1).map(move |from| {
            let mut next = board;
            next.swap(from, blank);
            (board[from], next, 1)
        })
    });
    Problem::new(space, SPIRAL)
        .goal_states([SPIRAL])
        .heuristic(estimate)
        .check_heuristic(&Limits::new())
        .unwrap()
        .to_string()
}

#[test]
fn the_known_cases_of_the_eight_puzzle() {
    let misplaced =
        |board: &Board| board.iter().zip(SPIRAL).filter(|(a, b)| *a != b).count() as u32;
    let with_blank = eight_puzzle(misplaced);
    let less_one = eight_puzzle(|board| misplaced(board).saturating_sub(1));
    let manhattan = eight_puzzle(|board| {
        (1..9).map(|tile| apart(cell(board, tile), cell(&SPIRAL, tile))).sum()
    });
    assert!(
        with_blank
            .lines()
            .any(|line| line.starts_with("not admissible") && line.ends_with("(60 in all)"))
    );
    assert!(!less_one.contains("not admissible") && less_one.contains("not consistent"));
    assert!(manhattan.starts_with("passed on 181440 states, all"));
    assert_snapshot!([with_blank, less_one, manhattan].join("\n\n"));
}

/// A line whose undo fails at 3, and which takes any two moves to cancel.
struct Line;

impl Space for Line {
    type State = i32;
    type Action = i32;
    type Cost = u32;

    fn successors(&self, x: &i32, next: &mut impl Successors<Self>) {
        [1, -1].into_iter().for_each(|step| next.push(step, x + step, 1));
    }
}

impl InPlace for Line {
    fn actions(&self, x: &i32, mut visit: impl FnMut(i32, u32)) {
        [1, -1].into_iter().for_each(|step| visit(step, 1 + u32::from(*x == 2)));
    }

    fn apply(&self, x: &mut i32, step: &i32) {
        *x += step;
    }

    fn undo(&self, x: &mut i32, step: &i32) {
        *x -= step * i32::from(*x != 3);
    }

    fn cancels(&self, _: &i32, _: &i32) -> bool {
        true
    }
}

/// The distance from zero, updated as if the line had no negative half.
struct Careless;

impl Heuristic<i32, i32> for Careless {
    type Cost = u32;
    type Memo = u32;

    fn evaluate(&self, x: &i32) -> (u32, u32) {
        (x.unsigned_abs(), x.unsigned_abs())
    }

    fn update(&self, h: &u32, step: &i32, _: &i32, _: u32) -> (u32, u32) {
        (h.saturating_add_signed(*step), h.saturating_add_signed(*step))
    }
}

#[test]
fn broken_promises_come_with_counterexamples() {
    let (limits, line) = (Limits::new().nodes(9), Problem::new(&Line, 0).goal_states([0]));
    let one_way = from_fn(|&x: &usize| [((), (x + 1) % 4, 1)]).undirected().with_ranks(
        4,
        |&x| x.min(2),
        |x| x,
    );
    let reports = [
        line.check_undo(&limits).unwrap().to_string(),
        line.clone().goal_states([99]).check_heuristic(&limits).unwrap().to_string(),
        line.with_heuristic(Careless).check_heuristic(&limits).unwrap().to_string(),
        Problem::new(&one_way, 0).check_ranks(&limits).unwrap().to_string(),
        Problem::new(&one_way, 0).check_predecessors(&limits).unwrap().to_string(),
    ];
    assert_snapshot!(reports.join("\n\n"));
}

#[test]
fn floats_are_allowed_their_rounding() {
    let tenths = from_fn(|&x: &i32| [((), x - 1, 0.1), ((), x + 1, 0.1)]);
    let check = |unit: f64| {
        let problem =
            Problem::new(&tenths, 0).goal_states([0]).heuristic(move |x| f64::from(x.abs()) * unit);
        problem.check_heuristic(&Limits::new().nodes(500)).unwrap().findings().len()
    };
    assert_eq!((check(0.1), check(0.100_001)), (0, 2));
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn the_verdict_is_that_of_brute_force(graph in graphs(0..=4), estimates in prop::array::uniform8(0..6u32)) {
        let problem = Problem::with_starts(&graph, 0..graph.len).goal_states(graph.goals.clone());
        let problem = problem.heuristic(|&vertex| estimates[vertex]);
        let report = problem.check_heuristic(&Limits::new())?;
        prop_assert_eq!(report.is_admissible(), (0..graph.len).all(|v| graph.distance(v).is_none_or(|d| estimates[v] <= d)));
        prop_assert_eq!(report.is_consistent(), graph.edges.iter().all(|&(a, b, cost)| estimates[a] <= cost + estimates[b]));
        for check in [Problem::check_ranks, Problem::check_undo, Problem::check_predecessors] {
            prop_assert!(check(&problem, &Limits::new())?.findings().is_empty());
        }
    }
}
