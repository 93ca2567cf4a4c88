//! Upper bounds, IDA* under widely varying costs, breadth-first heuristic search, and threads for A*.

use search_core::{
    Error, Lex, Limits, Outcome, Problem, Searcher, StopReason, from_pairs, from_states,
};

use crate::graph::{AnySearcher, Graph, for_all, graphs, problem};

#[test]
fn an_upper_bound_keeps_exactly_the_solutions_within_it() {
    for_all(2000, (graphs(0..=4), 0..9u32), |(graph, bound)| {
        let expected = graph.best().filter(|&cost| cost <= bound);
        let searchers: Vec<AnySearcher> = vec![
            Box::new(problem(&graph).astar().upper_bound(bound)),
            Box::new(problem(&graph).dijkstra().upper_bound(bound).ranked()),
            #[cfg(feature = "rayon")]
            Box::new(problem(&graph).astar().upper_bound(bound).parallel()),
        ];
        for mut searcher in searchers {
            let solution = searcher.run().unwrap().into_result().unwrap();
            assert_eq!(solution.map(|found| graph.replay(found.path()).0), expected);
        }
        let rough = problem(&graph).weighted_astar(3.0).upper_bound(bound).run().unwrap().cost();
        assert!(rough.is_some() == expected.is_some() && rough <= Some(bound));
    });
}

#[test]
fn nothing_beyond_an_upper_bound_is_stored() {
    let leaps = from_pairs(|&n: &u64| {
        (1..1000).map(move |leap| (1000 * n + leap, leap)).take(if n < 1 << 40 { 999 } else { 0 })
    });
    let problem = Problem::new(leaps, 0).goal_states([7]);
    let plain = problem.clone().dijkstra().run().unwrap();
    let bounded = problem.dijkstra().upper_bound(7).run().unwrap();
    assert_eq!((plain.cost(), bounded.cost()), (Some(7), Some(7)));
    assert!(bounded.stats().peak_memory * 100 < plain.stats().peak_memory);
}

/// Returns a complete graph, in which the cheapest path is long, with costs that seldom tie or often do.
fn tangle(rng: &mut fastrand::Rng) -> Graph {
    const LEN: usize = 8;
    let spread = if rng.bool() { 1000 } else { 3 };
    let pairs = (0..LEN).flat_map(|tail| (0..LEN).map(move |head| (tail, head)));
    let cost = |(tail, head): (usize, usize)| {
        (
            tail,
            head,
            head.saturating_sub(tail).pow(2) as u32 * rng.u32(..spread) + rng.u32(..spread) / 2,
        )
    };
    let mut graph = Graph::new(&Vec::from_iter(pairs.map(cost)), 0, LEN - 1);
    graph.eighths.fill_with(|| rng.u32(..=4));
    graph
}

#[test]
fn idastar_with_steps_returns_the_first_cheapest_solution() {
    for seed in 0..150 {
        let graph = tangle(&mut fastrand::Rng::with_seed(seed));
        let (cost, first) = graph.all_solutions().min_by_key(|(cost, _)| *cost).unwrap();
        let task = problem(&graph);
        let searchers: Vec<AnySearcher> = vec![
            Box::new(task.clone().idastar()),
            Box::new(task.clone().idastar().batched()),
            Box::new(task.clone().iterative_deepening()),
            #[cfg(feature = "rayon")]
            Box::new(search_core::internal::parallel_from_the_start(task.clone().idastar())),
        ];
        let slice = Limits::new().nodes(if seed % 2 == 0 { 5 } else { u64::MAX });
        for mut searcher in searchers {
            let solution = loop {
                match searcher.run_within(&slice).unwrap() {
                    Outcome::Stopped(stop) => assert!(stop.lower_bound() <= cost, "seed {seed}"),
                    outcome => break outcome.found().unwrap(),
                }
            };
            assert_eq!(
                (solution.actions(), solution.lower_bound()),
                (&first[..], cost),
                "seed {seed}"
            );
        }
    }
}

/// Returns the children of a node of an endless binary tree, with costs that look random.
fn branches(&node: &u64) -> [(u64, u32); 2] {
    [2 * node, 2 * node + 1]
        .map(|child| (child, fastrand::Rng::with_seed(child).u32(500_000..1_000_000)))
}

#[test]
fn idastar_is_not_quadratic_where_costs_seldom_tie() {
    let is_deep = |&node: &u64| node >= 1 << 16;
    let by_astar = Problem::new(from_pairs(branches), 1).goal(is_deep).dijkstra().run().unwrap();
    let cost = by_astar.cost().unwrap();
    let limits = Limits::new().nodes(30 * by_astar.stats().expanded);
    assert!(by_astar.stats().expanded > 1000);

    let whole = Problem::new(from_pairs(branches), 1).goal(is_deep);
    assert_eq!(whole.idastar().run_within(&limits).unwrap().cost(), Some(cost));
    let real =
        from_pairs(|node| branches(node).map(|(child, cost)| (child, f64::from(cost) / 1024.0)));
    let outcome = Problem::new(real, 1).goal(is_deep).idastar().run_within(&limits).unwrap();
    assert_eq!(outcome.cost(), Some(f64::from(cost) / 1024.0));
    let pairs = from_pairs(|node| branches(node).map(|(child, cost)| (child, Lex(cost, 0u8))));
    let outcome = Problem::new(pairs, 1).goal(is_deep).idastar().run_within(&limits).unwrap();
    assert_eq!(outcome.cost(), Some(Lex(cost, 0)));
}

#[test]
fn a_step_that_overflows_or_goes_too_deep_is_taken_back() {
    let bytes = from_pairs(|&n: &u32| [(n + 1, 1u8)]);
    assert_eq!(
        Problem::new(bytes, 0).goal_states([254]).idastar().run().unwrap().cost(),
        Some(254)
    );
    let line = from_states(|&n: &i32| [n - 1, n + 1]);
    assert_eq!(
        Problem::new(line, 0).goal_states([1999]).idastar().run().unwrap().cost(),
        Some(1999)
    );
}

#[test]
fn bfhs_is_right_or_names_what_the_space_lacks() {
    for costs in [0..=0, 3..=3, 1..=2] {
        for_all(1500, graphs(costs.clone()), |graph| match problem(&graph).bfhs().run() {
            Ok(answer) => {
                graph.verify(&answer);
                assert!(answer.found().is_none_or(|solution| solution.is_optimal()));
            }
            Err(Error::UnsuitableSpace { .. }) => {
                assert!(!graph.is_undirected() || costs == (1..=2))
            }
            Err(error) => panic!("{error}"),
        });
    }
}

#[test]
fn bfhs_rebuilds_long_paths_under_inconsistent_estimates() {
    const SIDE: i32 = 60;
    for seed in 0..30 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let is_open = Vec::from_iter((0..SIDE * SIDE).map(|cell| cell < 5 || rng.u8(..10) >= 3));
        let steps = |&(x, y): &(i32, i32)| {
            let is_free = |&(x, y): &(i32, i32)| {
                x.min(y) >= 0 && x.max(y) < SIDE && is_open[(y * SIDE + x) as usize]
            };
            Vec::from_iter(
                [(x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1)].into_iter().filter(is_free),
            )
        };
        let estimate = |&(x, y): &(i32, i32)| (SIDE - 1 - y) as usize * (x * y % 3) as usize / 2;
        let problem = Problem::new(from_states(steps), (0, 0)).goal(|&(_, y)| y == SIDE - 1);
        let mut search = problem.clone().heuristic(estimate).bfhs();
        let mut outcomes =
            std::iter::repeat_with(|| search.run_within(&Limits::new().nodes(50)).unwrap());
        let outcome = outcomes.find(|outcome| !matches!(outcome, Outcome::Stopped(_))).unwrap();
        assert_eq!(outcome.cost(), problem.bfs().run().unwrap().cost());
        let states = outcome.path().map_or(&[][..], |path| path.states());
        assert!(states.windows(2).all(|step| steps(&step[0]).contains(&step[1])));
    }
}

#[test]
fn bfhs_keeps_its_memory_limit_and_then_resumes() {
    let space = from_states(|&(x, y, z): &(i8, i8, i8)| {
        [1, -1].into_iter().flat_map(move |d| [(x + d, y, z), (x, y + d, z), (x, y, z + d)])
    });
    let mut search = Problem::new(space, (0, 0, 0)).goal_states([(15, 15, 15)]).bfhs();
    for limit in [20_000, 100_000, 200_000] {
        let outcome = search.run_within(&Limits::new().memory(limit)).unwrap();
        assert!(outcome.stats().peak_memory <= limit);
        assert!(matches!(outcome, Outcome::Stopped(stop) if stop.reason() == StopReason::Memory));
    }
    assert_eq!(search.run().unwrap().cost(), Some(45));
}

#[cfg(feature = "rayon")]
#[test]
fn threads_do_not_skip_a_cheap_path_whose_second_part_overflows() {
    let space = from_pairs(|&n: &u8| match n {
        0 => vec![(1, Lex(1u8, 200u8)), (2, Lex(2, 0))],
        _ => vec![(2, Lex(0, 100))],
    });
    let result = Problem::new(space, 0).goal_states([2]).dijkstra().parallel().run();
    assert!(matches!(result, Err(Error::Overflow)));
}

#[test]
fn bfhs_rebuilds_a_long_path_in_few_steps_a_move() {
    const MOVES: usize = 50_000;
    let line = from_states(|&n: &i32| [n - 1, n + 1]);
    let problem = Problem::new(line, 0).goal_states([MOVES as i32]);
    let outcome = problem.heuristic(|n| n.abs_diff(MOVES as i32) as usize).bfhs().run().unwrap();
    assert!(outcome.cost() == Some(MOVES) && outcome.stats().expanded < 20 * MOVES as u64);
}

#[cfg(feature = "rayon")]
#[test]
fn parallel_astar_gives_one_answer_on_any_threads_and_in_any_slices() {
    for seed in 0..6 {
        let graph = crate::large::Large::new(seed);
        let search = || graph.problem().astar().parallel();
        let answer = search().run().unwrap();
        graph.verify(&answer);
        graph.verify(&graph.problem().dijkstra().parallel().run().unwrap());
        assert_eq!(graph.run_in_slices(&mut search()), answer);
        for threads in [1, 3] {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            assert_eq!(pool.install(|| search().run()).unwrap(), answer);
        }
        let limit = answer.stats().peak_memory / 2;
        let stopped = search().run_within(&Limits::new().memory(limit)).unwrap();
        assert!(stopped.cost().is_none() && stopped.stats().peak_memory <= limit);
    }
}
