//! Searches with no limit of their own, in a process that the system limits.

#![cfg(target_os = "linux")]

use std::process::Command;

use search_core::{Error, Limits, Outcome, Problem, Searcher, Space, StopReason, from_fn};

const IN_CHILD: &str = "SEARCH_CORE_IS_LIMITED";

fn runs_out<S: Space>(mut searcher: impl Searcher<S>) {
    assert!(matches!(searcher.run(), Err(Error::Stopped(StopReason::Memory))));
    let outcome = searcher.run_within(&Limits::new().memory(usize::MAX)).unwrap();
    let Outcome::Stopped(stopped) = outcome else { panic!("it ended by itself") };
    assert_eq!(stopped.reason(), StopReason::Memory);
    assert!(stopped.stats().peak_memory > 10 << 20, "{:?}", stopped.stats());
}

#[test]
fn a_search_stops_when_the_system_has_no_more_memory() {
    if std::env::var_os(IN_CHILD).is_none() {
        let mut shell = Command::new("sh");
        shell.args(["-c", r#"ulimit -v 250000 && exec "$0" --test-threads 1"#]);
        let output =
            shell.arg(std::env::current_exe().unwrap()).env(IN_CHILD, "1").output().unwrap();
        assert!(output.status.success(), "{output:?}");
        assert!(String::from_utf8_lossy(&output.stdout).contains("1 passed"), "{output:?}");
        return;
    }
    // Large states fill the memory sooner.
    let tree = from_fn(|state: &[u64; 16]| {
        [1, 2].map(|branch| ((), [state[0].wrapping_mul(3).wrapping_add(branch); 16], 1u32))
    });
    let problem = || Problem::new(&tree, [0; 16]);
    runs_out(problem().astar());
    runs_out(problem().bfs());
    runs_out(problem().dfs());
    runs_out(problem().beam(usize::MAX));
    runs_out(problem().anytime_astar(2.0));
    runs_out(problem().walks());
    runs_out(problem().simple_paths());
    assert!(matches!(problem().all_shortest().run(), Err(Error::Stopped(StopReason::Memory))));
}
