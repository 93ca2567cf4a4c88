//! Running a searcher again: after an error, and in short slices.

use std::cell::Cell;

use search_core::{
    Error, Limits, Outcome, Path, Problem, Searcher, Space, StopReason, from_fn, try_from_fn,
};

use crate::graph::{every, for_all, graphs, problem};

#[track_caller]
fn fails_for_good<S: Space>(mut searcher: impl Searcher<S>, message: &str) {
    for _ in 0..3 {
        let Err(error) = searcher.run() else { panic!("a run gave an answer") };
        assert_eq!(error.to_string(), message);
    }
}

#[test]
fn a_bad_estimate_is_not_skipped_by_running_again() {
    // The cheapest way is through 1, and there is a dearer one without it.
    let moves = |&n: &u8| match n {
        0 => vec![((), 1, 1.0), ((), 2, 9.0)],
        _ => vec![((), 2, 1.0)],
    };
    for (bad, message) in [
        (f64::NAN, "a cost or an estimate is not a number"),
        (-1.0, "a cost or an estimate is negative"),
    ] {
        let estimate = move |&n: &u8| if n == 1 { bad } else { 0.0 };
        let problem = || Problem::new(from_fn(moves), 0).goal_states([2]).heuristic(estimate);
        fails_for_good(problem().astar(), message);
        fails_for_good(problem().weighted_astar(2.0), message);
        fails_for_good(problem().idastar(), message);
        fails_for_good(problem().beam(2), message);
    }
}

#[test]
fn an_overflow_is_not_skipped_by_running_again() {
    let line = from_fn(|&n: &u8| [((), n + 1, 100u8)]);
    let problem =
        Problem::new(line, 0).goal_states([2]).heuristic(|&n| if n == 1 { 200 } else { 0 });
    fails_for_good(problem.astar(), "a path's cost overflows its number type");
}

#[test]
fn a_bad_rank_is_not_skipped_by_running_again() {
    let line = from_fn(|&n: &usize| [((), n + 1, 1)]).undirected().with_ranks(3, |&n| n, |n| n);
    let problem = || Problem::new(&line, 0).goal_states([5]);
    let message = "rank 3 is outside 0..3";
    fails_for_good(problem().dijkstra().ranked(), message);
    fails_for_good(problem().bfs().ranked(), message);
    fails_for_good(problem().dfs().ranked(), message);
    fails_for_good(problem().bidirectional().ranked(), "rank 5 is outside 0..3");
}

#[test]
fn a_failure_along_the_final_path_loses_no_goal() {
    let calls = Cell::new(0);
    let line = try_from_fn(|&n: &u32| {
        calls.set(calls.get() + 1);
        // Two expansions reach the first goal, so the third call is for its path.
        if calls.get() == 3 { Err(std::fmt::Error) } else { Ok([((), n + 1, 1)]) }
    });
    let mut search = Problem::new(&line, 0).goal_states([2, 7]).dijkstra();
    assert!(matches!(search.run(), Err(Error::Space(_))));
    assert_eq!(search.run().unwrap().cost(), Some(2));
    assert_eq!(search.run().unwrap().cost(), Some(7));
}

/// Runs a search to its end, so many nodes at a time.
pub(crate) fn in_slices<S: Space>(
    searcher: &mut dyn Searcher<S>,
    nodes: u64,
) -> Outcome<Path<S::State, S::Action>, S::Cost> {
    for _ in 0..1_000_000 {
        match searcher.run_within(&Limits::new().nodes(nodes).allow_any_stop()).unwrap() {
            Outcome::Stopped(stop) if stop.reason() == StopReason::Nodes => {}
            outcome => return outcome,
        }
    }
    panic!("the search does not end in slices of {nodes}");
}

#[test]
fn short_slices_give_the_same_answer() {
    for_all(1000, (graphs(0..=9), 1..4u64), |(graph, nodes)| {
        let task = problem(&graph);
        for ((_, mut sliced), (_, mut whole)) in every(&graph).into_iter().zip(every(&graph)) {
            let whole = whole.run_within(&Limits::new().allow_any_stop()).unwrap();
            assert_eq!(in_slices(&mut *sliced, nodes).path(), whole.path());
        }
        // No node is expanded twice for the stops.
        let expanded = in_slices(&mut task.clone().idastar(), nodes).stats().expanded;
        assert_eq!(expanded, task.idastar().run().unwrap().stats().expanded);
    });
}

#[test]
fn a_fault_beside_a_stop_is_not_lost() {
    // The stop comes at 1. Its sibling 2 has a bad cost, and is pushed as the recursion unwinds.
    let fork = from_fn(|&n: &u8| if n == 0 { vec![((), 1, 0), ((), 2, -1)] } else { vec![] });
    let mut search = Problem::new(fork, 0).idastar();
    assert!(matches!(search.run_within(&Limits::new().nodes(1)), Err(Error::NegativeCost)));
}
