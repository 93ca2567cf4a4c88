//! Faults that other search libraries have shipped.

use std::cell::Cell;
use std::collections::HashMap;

use insta::assert_snapshot;
use search_core::internal::{BestFirstHooks, SkipOverflows};
use search_core::parts::TreeStore;
use search_core::{
    Cost, Error, Limits, Outcome, Problem, Searcher, StopReason, astar, bfs, dijkstra, from_fn,
    idastar, try_from_fn,
};

use crate::graph::{Estimates, Graph, breadth_first, complete, exact, problem};

#[test]
fn an_inconsistent_heuristic_still_gives_the_cheapest_path() {
    // The estimate at 1 delays it until 3 has been expanded by the dearer way.
    let graph = Graph::new(&[(0, 1, 1), (0, 2, 1), (1, 3, 1), (2, 3, 3), (3, 4, 5)], 0, 4);
    let task = problem(&graph).with_heuristic(Estimates(vec![0, 6, 0, 0, 0]));
    for mut searcher in exact(&task) {
        assert_eq!(searcher.run().unwrap().cost(), Some(7));
    }
}

#[test]
fn a_goal_beyond_the_bound_is_not_accepted() {
    let graph = Graph::new(&[(0, 2, 10), (0, 1, 1), (1, 2, 1)], 0, 2);
    for mut searcher in exact(&problem(&graph)) {
        assert_eq!(searcher.run().unwrap().cost(), Some(2));
    }
}

#[test]
fn bidirectional_search_does_not_stop_at_the_first_touch() {
    // Taking turns node by node meets at 5, on the path of four moves.
    let arcs = [(0, 1), (0, 2), (1, 5), (5, 3), (3, 6), (2, 4), (4, 6)];
    let graph = Graph::new(&arcs.map(|(tail, head)| (tail, head, 1)), 0, 6);
    let solution = problem(&graph).bidirectional().run().unwrap().found().unwrap();
    assert_eq!(solution.states(), [0, 2, 4, 6]);
}

#[test]
fn bidirectional_search_ends_with_its_smaller_side() {
    let endless = from_fn(|&n: &i64| [((), 2 * n, 1), ((), 2 * n + 1, 1)])
        .with_predecessors(|&n| (n > 1).then_some(((), n / 2, 1)));
    let outcome = Problem::new(&endless, 1).goal_states([-1]).bidirectional().run().unwrap();
    assert!(matches!(outcome, Outcome::Exhausted(stats) if stats.expanded <= 2));
}

#[test]
fn unequal_costs_prove_nothing_breadth_first() {
    // Every move seen before the goal costs 1. The free one is seen only by finishing the layer.
    let graph = Graph::new(&[(0, 1, 1), (0, 2, 1), (1, 3, 1), (2, 3, 0)], 0, 3);
    for mut searcher in breadth_first(&problem(&graph)) {
        let solution = searcher.run().unwrap().found().unwrap();
        assert!(solution.cost() == 1 || !solution.is_optimal());
    }
}

#[test]
fn zero_cost_cycles_and_unreachable_goals_end() {
    let graph = Graph::new(&[(0, 0, 0), (0, 1, 0), (1, 2, 0), (2, 0, 0), (3, 0, 1)], 0, 3);
    for mut searcher in complete(&problem(&graph)) {
        assert!(matches!(searcher.run().unwrap(), Outcome::Exhausted(_)));
    }
    let result = problem(&graph).idastar().assume_solvable().run();
    assert!(matches!(result, Err(Error::Stopped(StopReason::Depth))));
}

#[test]
fn a_start_that_is_a_goal_needs_no_move() {
    let graph = Graph::new(&[(0, 1, 1), (1, 0, 1)], 0, 0);
    for mut searcher in complete(&problem(&graph)) {
        let solution = searcher.run().unwrap().found().unwrap();
        assert_eq!((solution.states(), solution.cost()), (&[0][..], 0));
        assert!(solution.is_optimal());
    }
}

#[test]
fn a_tree_store_tells_parallel_edges_apart() {
    let graph = Graph::new(&[(0, 1, 5), (0, 1, 1), (0, 1, 5), (1, 2, 0)], 0, 2);
    let mut search = problem(&graph).dijkstra().with_store(TreeStore::default());
    let mut found = Vec::new();
    while let Some(solution) = search.run().unwrap().found() {
        found.push((solution.cost(), solution.actions()[0]));
    }
    found.sort_unstable();
    assert_eq!(found, [(1, 1), (5, 0), (5, 2)]);
}

#[test]
fn weighted_astar_does_not_keep_reopening_behind_a_wall() {
    const GOAL: (i32, i32) = (120, 0);
    let field = from_fn(|&(x, y): &(i32, i32)| {
        let around = [(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (1, -1), (-1, 1), (-1, -1)];
        let moves =
            around.map(|(dx, dy)| ((), (x + dx, y + dy), if dx * dy == 0 { 100 } else { 141 }));
        moves.into_iter().filter(|(_, (x, y), _)| *x != 100 || y.abs() > 100)
    });
    let octile = |&(x, y): &(i32, i32)| {
        let (dx, dy) = (x.abs_diff(GOAL.0), y.abs_diff(GOAL.1));
        100 * dx.max(dy) + 41 * dx.min(dy)
    };
    let problem = || Problem::new(&field, (0, 0)).goal_states([GOAL]).heuristic(octile);
    let plain = problem().astar().run().unwrap().found().unwrap();
    for weight in [1.1, 1.5, 2.0, 5.0] {
        let mut expansions = HashMap::new();
        let mut count = |&state: &(i32, i32)| *expansions.entry(state).or_insert(0) += 1;
        let outcome =
            problem().weighted_astar(weight).run_with(&mut Limits::new().start(), &mut count);
        let solution = outcome.unwrap().found().unwrap();
        // What is expanded again, A* expands too.
        assert!(
            solution.stats().expanded <= expansions.len() as u64 + plain.stats().expanded,
            "{weight}"
        );
        assert!(solution.lower_bound() <= plain.cost());
        assert!(f64::from(solution.cost()) <= weight * f64::from(solution.lower_bound()));
    }
}

#[test]
fn overflow_is_an_error() {
    for huge in [u32::MAX, u32::MAX - 5] {
        let graph = Graph::new(&[(0, 1, 10), (1, 2, huge)], 0, 2);
        let task = Problem::new(&graph, 0).goal_states([2]).with_heuristic(Estimates(vec![0; 3]));
        for mut searcher in complete(&task) {
            assert!(matches!(searcher.run(), Err(Error::Overflow)));
        }
    }
}

#[test]
fn overflows_can_be_skipped() {
    let graph = Graph::new(&[(0, 1, 10), (1, 3, u32::MAX - 5), (1, 2, 1), (2, 3, 1)], 0, 3);
    let mut search =
        Problem::new(&graph, 0).goal_states([3]).dijkstra().skipping_overflows().ranked();
    assert!(!search.has_skipped_overflow());
    assert_eq!(search.run().unwrap().cost(), Some(12));
    assert!(search.has_skipped_overflow());

    let both_ways = || Problem::new(&graph, 0).goal_states([3]).bidirectional_dijkstra();
    assert!(matches!(both_ways().run(), Err(Error::Overflow)));
    assert_eq!(both_ways().skipping_overflows().ranked().run().unwrap().cost(), Some(12));

    let also_negative = from_fn(|&n: &u8| [((), n + 1, i8::MAX), ((), n + 2, -1)]);
    let result = Problem::new(also_negative, 0).dijkstra().skipping_overflows().run();
    assert!(matches!(result, Err(Error::NegativeCost)));
}

/// Returns the one message that every algorithm gives for a move of this cost.
fn rejection<C: Cost>(cost: C) -> String {
    let space = from_fn(|&n: &u8| [((), n + 1, cost)]);
    let zero = |_: &u8| C::ZERO;
    let is_goal = |&n: &u8| n == 2;
    let results = [
        astar(&space, 0, zero, is_goal),
        idastar(&space, 0, zero, is_goal),
        dijkstra(&space, 0, is_goal),
        bfs(&space, 0, is_goal),
        Problem::new(&space, 0).goal(is_goal).dfs().run(),
    ];
    let mut messages = results.map(|result| result.unwrap_err().to_string()).to_vec();
    messages.dedup();
    messages.join(" or ")
}

#[test]
fn invalid_costs_are_errors() {
    assert_snapshot!(rejection(-1), @"a cost or an estimate is negative");
    assert_snapshot!(rejection(-0.5f32), @"a cost or an estimate is negative");
    assert_snapshot!(rejection(f64::NAN), @"a cost or an estimate is not a number");
    assert_snapshot!(rejection(f64::MAX), @"a path's cost overflows its number type");
    assert_snapshot!(rejection(200u8), @"a path's cost overflows its number type");
}

#[test]
fn invalid_estimates_and_weights_are_errors() {
    let space = from_fn(|&n: &u8| [((), n + 1, 1.0)]);
    let estimate = |&n: &u8| if n == 1 { f64::NAN } else { 0.0 };
    assert!(matches!(astar(&space, 0, estimate, |&n| n == 2), Err(Error::NanCost)));
    assert!(matches!(idastar(&space, 0, estimate, |&n| n == 2), Err(Error::NanCost)));
    assert!(matches!(astar(&space, 0, |_| -1.0, |&n| n == 2), Err(Error::NegativeCost)));
    let light = Problem::new(&space, 0).weighted_astar(0.5).run();
    assert_snapshot!(light.unwrap_err(), @"the weight 0.5 is not a finite number of at least 1");
}

#[test]
fn a_rank_out_of_range_is_an_error() {
    let space = from_fn(|&n: &usize| [((), n + 1, 1)]).with_ranks(3, |&n| n, |n| n);
    let task = Problem::new(&space, 0);
    assert_snapshot!(task.clone().astar().ranked().run().unwrap_err(), @"rank 3 is outside 0..3");
    assert_snapshot!(task.bfs().ranked().run().unwrap_err(), @"rank 3 is outside 0..3");
}

#[test]
fn a_million_steps_do_not_overflow_the_stack() {
    const GOAL: u32 = 1_000_000;
    let line = from_fn(|&n: &u32| [((), n + 1, 1)]).with_predecessors(|&n| [((), n - 1, 1)]);
    let task = || Problem::new(&line, 0).goal_states([GOAL]).heuristic(|n| GOAL - n);
    let outcomes = [
        task().astar().run(),
        task().bfs().run(),
        task().dfs().run(),
        task().bidirectional().run(),
    ];
    for outcome in outcomes {
        assert_eq!(outcome.unwrap().found().unwrap().actions().len(), GOAL as usize);
    }
    assert!(matches!(task().idastar().run(), Err(Error::Stopped(StopReason::Depth))));
}

/// A corridor with a dead end before and after each step, in states of 2 KiB.
fn search_a_deep_corridor() {
    const GOAL: u32 = 1999;
    const DEAD_END: u32 = 1 << 16;
    let corridor = from_fn(|state: &[u32; 512]| {
        let steps = if state[0] < DEAD_END { &[DEAD_END, 1, 2 * DEAD_END][..] } else { &[] };
        let here = state[0];
        steps.iter().map(move |&step| (step, [here + step; 512], u32::from(step == 1)))
    });
    let problem = Problem::new(&corridor, [0; 512]).goal(|state| state[0] == GOAL);
    let problem = problem.heuristic(|state| GOAL - state[0] % DEAD_END);
    let ida = || problem.clone().idastar().assume_solvable();

    let whole = ida().run().unwrap().found().unwrap();
    assert_eq!(whole.actions(), [1; GOAL as usize]);
    assert_eq!(whole.stats().expanded, 2 * u64::from(GOAL));
    // The path, a copy of it, and one waiting sibling for each step.
    let path_bytes = GOAL as usize * size_of::<[u32; 512]>();
    assert!((2 * path_bytes..4 * path_bytes).contains(&whole.stats().peak_memory));
    let sliced = crate::reruns::in_slices(&mut ida(), 700);
    assert_eq!((sliced.path(), sliced.stats().expanded), (Some(whole.path()), 2 * u64::from(GOAL)));

    // A unit that is expected to be large is shared among threads at once.
    #[cfg(feature = "rayon")]
    {
        use search_core::ida::AnyIdaStar;

        let search = ida().parallel();
        let mut checkpoint = search.checkpoint("").unwrap();
        let pool = rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap();
        let units = search.split(&mut checkpoint, u64::MAX, 1, &Limits::new()).unwrap();
        let result = pool.install(|| search.run_unit(&units[0], &Limits::new())).unwrap();
        assert!(search.record(&mut checkpoint, &result).unwrap());
        let outcome = search.advance(&mut checkpoint, &mut Limits::new().start()).unwrap();
        assert_eq!(outcome.path(), Some(whole.path()));
    }
}

#[test]
fn huge_states_reach_the_greatest_depth_on_a_small_stack() {
    for stack in [2 << 20, 512 << 10] {
        let thread = std::thread::Builder::new().stack_size(stack).spawn(search_a_deep_corridor);
        thread.unwrap().join().unwrap();
    }
}

#[test]
fn a_deep_search_returns_to_the_siblings_that_it_left_on_the_heap() {
    // A corridor with no goal, and a side room at each step. Only one room has the goal behind it.
    const ROOM: u32 = 1 << 16;
    for door in [3, 200, 399] {
        let space = from_fn(|state: &[u32; 512]| {
            let here = state[0];
            let next = match here {
                ..400 => vec![here + 1, here + ROOM],
                _ if here == door + ROOM => vec![2 * ROOM],
                _ => vec![],
            };
            next.into_iter().map(|next| ((), [next; 512], 0u32))
        });
        let outcome = idastar(&space, [0; 512], |_| 0, |state| state[0] == 2 * ROOM).unwrap();
        let states = outcome.path().unwrap().states().iter().map(|state| state[0]);
        assert!(states.eq((0..=door).chain([door + ROOM, 2 * ROOM])));
        assert_eq!(outcome.stats().expanded, u64::from(401 + 400 - door));
    }
}

#[test]
fn deep_passes_expand_each_node_once() {
    let steps = (0..1500).flat_map(|v| [(v, v + 1, 1), (v + 1, v, 1)]);
    let graph = Graph::new(&Vec::from_iter(steps), 0, 1500);
    let ida = || {
        Problem::new(&graph, 0)
            .goal_states([1500])
            .heuristic(|&v| 1498u32.saturating_sub(v as u32))
            .idastar()
    };
    for outcome in [ida().run(), ida().in_place().run()] {
        let outcome = outcome.unwrap();
        assert_eq!((outcome.cost(), outcome.stats().expanded), (Some(1500), 1499 + 1500 + 1500));
    }
}

#[test]
fn a_failure_comes_back_and_can_be_retried() {
    let offline = Cell::new(true);
    let space = try_from_fn(|&n: &u32| match n {
        2 if offline.get() => Err(std::fmt::Error),
        _ => Ok([((), n + 1, 1)]),
    });
    let task = || Problem::new(&space, 0).goal(|&n| n == 5);
    let searchers: [Box<dyn Searcher<_>>; 4] = [
        Box::new(task().astar()),
        Box::new(task().bfs()),
        Box::new(task().dfs()),
        Box::new(task().idastar()),
    ];
    for mut searcher in searchers {
        offline.set(true);
        assert!(
            matches!(searcher.run(), Err(Error::Space(cause)) if cause.is::<std::fmt::Error>())
        );
        offline.set(false);
        assert_eq!(searcher.run().unwrap().cost(), Some(5));
    }
}

#[test]
fn a_weighted_estimate_may_overflow_where_the_path_fits() {
    let line = from_fn(|&x: &u8| (x < 2).then_some(((), x + 1, 100u8)));
    let problem = Problem::new(line, 0).goal_states([2]).heuristic(|&x| 100 * (2 - x));
    assert_eq!(problem.weighted_astar(2.0).run().unwrap().cost(), Some(200));
}

#[test]
fn halves_that_overflow_together_matter_only_if_no_path_fits() {
    let search = |edges: &[(char, char, u8)]| {
        let from = |&vertex: &char| {
            Vec::from_iter(edges.iter().filter(|e| e.0 == vertex).map(|e| ((), e.1, e.2)))
        };
        let to = |&vertex: &char| {
            Vec::from_iter(edges.iter().filter(|e| e.1 == vertex).map(|e| ((), e.0, e.2)))
        };
        let problem = Problem::new(from_fn(from).with_predecessors(to), 's').goal_states(['g']);
        problem.bidirectional_dijkstra().run().map(|outcome| outcome.cost())
    };
    let edges = [('s', 'x', 200), ('x', 'g', 200), ('s', 'a', 50), ('a', 'g', 50)];
    assert_eq!(search(&edges).unwrap(), Some(100));
    assert!(matches!(search(&edges[..2]), Err(Error::Overflow)));
}
