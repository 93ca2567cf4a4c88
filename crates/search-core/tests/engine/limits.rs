//! Limits, cancellation and observers, on a space that never ends. `tests/memory.rs` holds the
//! memory limit against the allocator.

use std::time::Duration;

use search_core::internal::BudgetHooks;
use search_core::{
    Cancel, Cost, Limits, Outcome, Problem, Progress, Reversible, Searcher, Space, StopReason,
    Stopped, from_fn,
};

type Point = (i32, i32);

fn plane() -> impl Reversible<State = Point, Action = (), Cost = u32> + Clone + Send + 'static {
    from_fn(|&(x, y): &Point| [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)].map(|p| ((), p, 1)))
        .undirected()
}

#[track_caller]
pub(crate) fn stopped<P, C: Cost>(outcome: Outcome<P, C>) -> Stopped<P, C> {
    match outcome {
        Outcome::Stopped(stopped) => stopped,
        Outcome::Found(_) => panic!("the search found a goal"),
        Outcome::Exhausted(_) => panic!("the search ran out of states"),
    }
}

/// Runs each algorithm towards a goal that is out of its reach, and returns why it stopped.
fn stop_reasons(limits: &Limits) -> [StopReason; 6] {
    let problem = || Problem::new(plane(), (0, 0)).goal_states([(-1_000_000, 1_000_000)]);
    let outcomes = [
        problem().astar().run_within(limits),
        problem().bfs().run_within(limits),
        problem().bidirectional().run_within(limits),
        problem().dfs().run_within(limits),
        problem().beam(50).run_within(limits),
        problem().idastar().run_within(limits),
    ];
    outcomes.map(|outcome| stopped(outcome.unwrap()).reason())
}

#[test]
fn a_ranked_store_past_the_limit_is_never_allocated() {
    let vast = from_fn(|&n: &usize| [((), n + 1, 1)]).with_ranks(1 << 31, |&n| n, |n| n);
    let outcome = Problem::new(vast, 0).astar().ranked().run_within(&Limits::new().memory(1 << 20));
    assert_eq!(stopped(outcome.unwrap()).reason(), StopReason::Memory);
}

#[test]
fn time_runs_out() {
    let limits = Limits::new().time(Duration::from_millis(5));
    assert_eq!(stop_reasons(&limits), [StopReason::Time; 6]);
}

#[test]
fn a_cancelled_search_stops() {
    let cancel = Cancel::new();
    cancel.cancel();
    assert_eq!(stop_reasons(&Limits::new().cancel(&cancel)), [StopReason::Cancelled; 6]);
}

#[test]
fn progress_follows_the_expansions_and_the_bound() {
    // On a line, the n-th expansion has proven a cost of n - 1.
    let line = from_fn(|&n: &u32| [((), n + 1, 1u32)]);
    let progress = Progress::new();
    let limits = Limits::new().nodes(10_000).progress(&progress);
    let outcome = Problem::new(line, 0).dijkstra().run_within(&limits).unwrap();
    assert_eq!(outcome.stats().expanded, 10_000);
    assert_eq!(progress.expanded(), 10_000);
    assert_eq!(progress.lower_bound(), 10_000.0);
}

#[test]
fn progress_never_claims_too_much() {
    fn check<S: Space<Cost = u32>>(mut searcher: impl Searcher<S>) {
        let progress = Progress::new();
        let mut budget = Limits::new().progress(&progress).start();
        let mut expanded = 0;
        let mut watch = |_: &S::State| {
            expanded += 1;
            assert!(progress.expanded() <= expanded);
            assert!(progress.lower_bound() <= 5000.0, "{}", progress.lower_bound());
        };
        assert_eq!(searcher.run_with(&mut budget, &mut watch).unwrap().cost(), Some(5000));
        drop(budget);
        assert_eq!(progress.expanded(), expanded);
    }
    let line = from_fn(|&x: &i32| [((), x + 1, 1u32), ((), x - 1, 1)]).undirected();
    let problem = || Problem::new(&line, 0).goal_states([5000]).heuristic(|x| x.abs_diff(5000));
    check(problem().astar());
    check(problem().weighted_astar(3.0));
    check(problem().beam(1));
    check(problem().bidirectional());
    check(problem().bfs());
}

#[test]
fn another_thread_follows_and_cancels() {
    let cancel = Cancel::new();
    let progress = Progress::new();
    // The node limit ends the test, by a failure, if no progress is ever reported.
    let limits = Limits::new().cancel(&cancel).progress(&progress).nodes(2_000_000_000);
    let search = std::thread::spawn(move || {
        Problem::new(plane(), (0, 0)).iterative_deepening().run_within(&limits).unwrap()
    });
    while progress.expanded() < 10_000 && !search.is_finished() {
        std::thread::yield_now();
    }
    cancel.cancel();
    let stop = stopped(search.join().unwrap());
    assert_eq!(stop.reason(), StopReason::Cancelled);
    assert_eq!(progress.expanded(), stop.stats().expanded);
    assert!(progress.lower_bound() <= f64::from(stop.lower_bound()));
}

#[test]
fn a_stopped_astar_gives_the_closest_state() {
    let problem = Problem::new(plane(), (0, 0)).goal_states([(9, 0)]);
    let mut search = problem.heuristic(|&(x, y)| x.abs_diff(9) + y.unsigned_abs()).astar();
    let stop = stopped(search.run_within(&Limits::new().nodes(3)).unwrap());
    assert_eq!(stop.closest().unwrap().states(), [(0, 0), (1, 0), (2, 0), (3, 0)]);
    assert_eq!(stop.lower_bound(), 9);
}

#[test]
fn an_observer_sees_each_expansion() {
    let mut seen = Vec::new();
    let mut search = Problem::new(plane(), (0, 0)).bfs();
    let budget = &mut Limits::new().nodes(4).start();
    let outcome = search.run_with(budget, &mut |point: &Point| seen.push(*point)).unwrap();
    assert_eq!(seen, [(0, 0), (1, 0), (-1, 0), (0, 1)]);
    assert_eq!(outcome.stats().expanded, 4);
    assert_eq!(outcome.stats().generated, 16);
}

#[test]
fn running_again_gives_the_next_goal() {
    let mut search = Problem::new(plane(), (0, 0)).goal_states([(7, 0), (0, 2), (3, 0)]).dijkstra();
    let costs: Vec<_> = (0..3).map(|_| search.run().unwrap().cost()).collect();
    assert_eq!(costs, [Some(2), Some(3), Some(7)]);
}

#[test]
fn a_reused_searcher_keeps_its_memory() {
    let problem = |goal| Problem::new(plane(), (0, 0)).goal_states([goal]);
    let fresh = problem((2, 0)).astar().run().unwrap().stats().peak_memory;
    let mut search = problem((60, 0)).astar();
    let long = search.run().unwrap().stats().peak_memory;
    assert!(long > 50 * fresh);
    search.restart(problem((2, 0)));
    assert_eq!(search.run().unwrap().stats().peak_memory, long);
}

#[test]
fn held_memory_adds_up_and_is_given_back() {
    let mut budget = Limits::new().memory(100).start();
    budget.with_held(30, |budget| {
        budget.with_held(50, |budget| {
            assert!(budget.fits(20));
            assert!(!budget.fits(21));
        });
        assert!(budget.fits(70));
        assert!(!budget.fits(71));
    });
    assert!(budget.fits(100));
}
