//! Limits, cancellation and observers, on a space that never ends.

use std::time::Duration;

use search_core::{
    Cancel, Limits, Outcome, Problem, Progress, Reversible, Searcher, StopReason, Stopped, from_fn,
};

type Point = (i32, i32);

fn plane() -> impl Reversible<State = Point, Action = (), Cost = u32> + Clone + Send + 'static {
    from_fn(|&(x, y): &Point| [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)].map(|p| ((), p, 1)))
        .undirected()
}

fn stops(limits: &Limits) -> Vec<Stopped<search_core::Path<Point, ()>, u32>> {
    let task = || Problem::new(plane(), (0, 0)).goal_states([(-1_000_000, 1_000_000)]);
    let outcomes = [
        task().astar().run_within(limits),
        task().bfs().run_within(limits),
        task().bidirectional().run_within(limits),
        task().dfs().run_within(limits),
    ];
    let stopped = |outcome| match outcome {
        Ok(Outcome::Stopped(stopped)) => stopped,
        other => panic!("{other:?}"),
    };
    outcomes.into_iter().map(stopped).collect()
}

#[test]
fn memory_is_used_but_never_exceeded() {
    for limit in [10_000, 300_000, 5_000_000] {
        for stopped in stops(&Limits::new().memory(limit)) {
            assert_eq!(stopped.reason(), StopReason::Memory);
            assert!((limit / 4..=limit).contains(&stopped.stats().peak_memory), "{stopped:?}");
        }
    }
}

#[test]
fn a_ranked_store_past_the_limit_is_never_allocated() {
    let vast = from_fn(|&n: &usize| [((), n + 1, 1)]).with_ranks(1 << 31, |&n| n, |n| n);
    let outcome = Problem::new(vast, 0).astar().ranked().run_within(&Limits::new().memory(1 << 20));
    assert!(matches!(outcome, Ok(Outcome::Stopped(s)) if s.reason() == StopReason::Memory));
}

#[test]
fn time_runs_out() {
    let limits = Limits::new().time(Duration::from_millis(5));
    assert!(stops(&limits).iter().all(|stopped| stopped.reason() == StopReason::Time));
}

#[test]
fn another_thread_follows_and_cancels() {
    let (cancel, progress) = (Cancel::new(), Progress::new());
    let limits = Limits::new().cancel(&cancel).progress(&progress);
    let search = std::thread::spawn(move || {
        Problem::new(plane(), (0, 0)).iterative_deepening().run_within(&limits).unwrap()
    });
    while progress.expanded() < 10_000 || progress.lower_bound() < 5.0 {
        std::thread::yield_now();
    }
    cancel.cancel();
    let outcome = search.join().unwrap();
    assert!(matches!(outcome, Outcome::Stopped(s) if s.reason() == StopReason::Cancelled));
}

#[test]
fn a_stopped_astar_gives_the_closest_state() {
    let task = Problem::new(plane(), (0, 0)).goal_states([(9, 0)]);
    let mut search = task.heuristic(|&(x, y)| x.abs_diff(9) + y.unsigned_abs()).astar();
    let Ok(Outcome::Stopped(stopped)) = search.run_within(&Limits::new().nodes(3)) else {
        panic!()
    };
    assert_eq!(stopped.closest().unwrap().states(), [(0, 0), (1, 0), (2, 0), (3, 0)]);
    assert_eq!(stopped.lower_bound(), 9);
}

#[test]
fn an_observer_sees_each_expansion() {
    let mut seen = Vec::new();
    let mut search = Problem::new(plane(), (0, 0)).bfs();
    let budget = &mut Limits::new().nodes(4).start();
    let outcome = search.run_with(budget, &mut |point: &Point| seen.push(*point)).unwrap();
    assert_eq!(seen, [(0, 0), (1, 0), (-1, 0), (0, 1)]);
    assert_eq!((outcome.stats().expanded, outcome.stats().generated), (4, 16));
}

#[test]
fn running_again_gives_the_next_goal() {
    let mut search = Problem::new(plane(), (0, 0)).goal_states([(7, 0), (0, 2), (3, 0)]).dijkstra();
    let costs: Vec<_> = (0..3).map(|_| search.run().unwrap().cost()).collect();
    assert_eq!(costs, [Some(2), Some(3), Some(7)]);
}

#[test]
fn a_reused_searcher_keeps_its_memory() {
    let task = |goal| Problem::new(plane(), (0, 0)).goal_states([goal]);
    let mut search = task((60, 0)).astar();
    let first = search.run().unwrap().stats().peak_memory;
    search.restart(task((0, 59)));
    assert_eq!(search.run().unwrap().stats().peak_memory, first);
}
