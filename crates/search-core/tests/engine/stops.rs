//! A stop that the caller set no limit for must not read as "no path".

use search_core::ida::AnyIdaStar;
use search_core::{Error, Limits, Outcome, Problem, Searcher, StopReason, from_states, idastar};

fn is_too_deep<T>(result: Result<T, Error>) -> bool {
    matches!(result, Err(Error::Stopped(StopReason::Depth)))
}

#[test]
fn a_path_beyond_the_greatest_depth_is_an_error() {
    let line = from_states(|&x: &usize| [x + 1]);
    assert!(is_too_deep(idastar(&line, 0, |x| 2500 - x, |&x| x == 2500)));

    let problem = Problem::new(&line, 0).goal_states([2500]).heuristic(|x| 2500 - x);
    let other_limits = Limits::new().nodes(1 << 20).memory(1 << 30);
    assert!(is_too_deep(problem.clone().idastar().run_within(&other_limits)));
    let ida = problem.idastar();
    assert!(is_too_deep(ida.advance(&mut ida.checkpoint("").unwrap(), &mut other_limits.start())));
}

#[test]
fn a_limit_that_was_set_gives_an_outcome() {
    let line = from_states(|&x: &usize| [x + 1]);
    let problem = Problem::new(&line, 0).goal_states([2500]).heuristic(|x| 2500 - x);
    for (limits, reason) in [
        (Limits::new().nodes(10), StopReason::Nodes),
        (Limits::new().memory(100), StopReason::Memory),
        (Limits::new().allow_any_stop(), StopReason::Depth),
    ] {
        let outcome = problem.clone().idastar().run_within(&limits).unwrap();
        let Outcome::Stopped(stop) = outcome else { panic!("{reason:?}") };
        assert_eq!((stop.reason(), stop.lower_bound()), (reason, 2500));
    }
}
