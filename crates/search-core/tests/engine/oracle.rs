//! Every algorithm against the enumeration of all simple paths.

use search_core::parts::TreeStore;
use search_core::{
    DistanceTable, Error, Limits, Outcome, Path, Problem, Searcher, Space, StopReason, from_fn,
};

use crate::graph::{Answer, Graph, Kind, breadth_first, every, exact, for_all, graphs, problem};

const CASES: u32 = 2000;

fn path_of(answer: Answer) -> Option<Path<usize, usize>> {
    answer.found().map(|solution| solution.into_path())
}

fn any_stop() -> Limits {
    Limits::new().allow_any_stop()
}

#[test]
fn every_claim_is_true() {
    for_all(CASES, graphs(0..=9), |graph| {
        for (kind, mut searcher) in every(&graph) {
            let answer = searcher.run_within(&any_stop()).unwrap();
            assert!(kind == Kind::NarrowBeam || !matches!(answer, Outcome::Stopped(_)));
            graph.verify(&answer);
        }
    });
}

#[test]
fn exact_searches_prove_the_least_cost() {
    // Small costs stay in the queue's buckets, and large ones go to its heap.
    for costs in [0..=9, 0..=90_000] {
        for_all(CASES / 2, graphs(costs), |graph| {
            for mut searcher in exact(&problem(&graph)) {
                let found = searcher.run().unwrap().found();
                let proven = found.filter(|solution| solution.is_optimal());
                assert_eq!(proven.map(|solution| solution.cost()), graph.best());
            }
        });
    }
}

#[test]
fn breadth_first_searches_take_the_fewest_moves() {
    for_all(CASES, graphs(0..=9), |graph| {
        let fewest = graph.all_solutions().map(|(_, edges)| edges.len()).min();
        for mut searcher in breadth_first(&problem(&graph)) {
            let path = path_of(searcher.run().unwrap());
            assert_eq!(path.map(|path| path.actions().len()), fewest);
        }
    });
}

#[test]
fn breadth_first_searches_prove_equal_costs() {
    for_all(CASES, graphs(3..=3), |graph| {
        for mut searcher in breadth_first(&problem(&graph)) {
            let found = searcher.run().unwrap().found();
            assert_eq!(found.map(|solution| solution.lower_bound()), graph.best());
        }
    });
}

#[test]
fn weighted_astar_stays_within_its_weight() {
    for_all(CASES, graphs(0..=9), |graph| {
        let cost = problem(&graph).weighted_astar(1.5).run().unwrap().cost();
        match graph.best() {
            Some(best) => assert!(2 * cost.unwrap() <= 3 * best),
            None => assert_eq!(cost, None),
        }
    });
}

#[test]
fn idastar_returns_the_first_cheapest_solution() {
    for_all(CASES, graphs(1..=3), |graph| {
        let first = graph.all_solutions().min_by_key(|(cost, _)| *cost).map(|(_, edges)| edges);
        let ida = || problem(&graph).idastar();
        let mut answers = vec![ida().run(), ida().batched().run()];
        // Without a check for cycles, only a solvable problem ends.
        if first.is_some() {
            answers.push(ida().assume_solvable().run());
            answers.push(ida().assume_solvable().batched().run());
            answers.push(ida().in_place().run());
        }
        for answer in answers {
            assert_eq!(path_of(answer.unwrap()).map(|path| path.actions().to_vec()), first);
        }
    });
}

#[test]
#[cfg(feature = "rayon")]
fn threads_return_the_solution_of_plain_idastar() {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
    for_all(CASES, graphs(0..=3), |graph| {
        let ida = || problem(&graph).idastar();
        let shared = pool.install(|| search_core::internal::parallel_from_the_start(ida()).run());
        assert_eq!(path_of(shared.unwrap()), path_of(ida().run().unwrap()));
    });
}

#[test]
fn bidirectional_astar_needs_no_consistency_at_either_end() {
    for_all(2 * CASES, graphs(0..=9), |graph| {
        let edges = graph.edges.iter().map(|&(tail, head, cost)| (head, tail, cost)).collect();
        let reversed = Graph { edges, goals: graph.starts.clone(), ..graph.clone() };
        let from_start = reversed.estimates().0;
        let answer =
            problem(&graph).bidirectional_astar(|&vertex| from_start[vertex]).run().unwrap();
        graph.verify(&answer);
        assert_eq!(answer.found().map(|solution| solution.lower_bound()), graph.best());
    });
}

#[test]
fn a_tree_store_finds_the_least_cost() {
    for_all(CASES, graphs(1..=9), |graph| {
        // Detecting no duplicates, it would circle for ever in an unsolvable problem.
        if let Some(best) = graph.best() {
            let answer = problem(&graph).astar().with_store(TreeStore::default()).run().unwrap();
            graph.verify(&answer);
            assert_eq!(answer.cost(), Some(best));
        }
    });
}

#[test]
fn float_costs_agree_with_whole_ones() {
    // Quarters add up exactly.
    let quarters = |cost: u32| f64::from(cost) / 4.0;
    for_all(CASES, graphs(0..=9), |graph| {
        let space = from_fn(|vertex: &usize| {
            let mut moves = Vec::new();
            let record = |edge, head, cost| moves.push((edge, head, quarters(cost)));
            graph.for_each_successor(vertex, record).unwrap();
            moves
        });
        let estimates = graph.estimates().0;
        let task = Problem::with_starts(&space, graph.starts.clone())
            .goal(|vertex| graph.goals.contains(vertex))
            .heuristic(|&vertex| quarters(estimates[vertex]));
        let best = graph.best().map(quarters);
        assert_eq!(task.clone().astar().run().unwrap().cost(), best);
        assert_eq!(task.idastar().run().unwrap().cost(), best);
    });
}

#[test]
fn a_table_holds_every_distance() {
    for_all(CASES, graphs(0..=9), |graph| {
        let table = DistanceTable::build(&graph, graph.goals.clone(), &Limits::new()).unwrap();
        for vertex in 0..graph.len {
            assert_eq!(table.distance(&vertex), graph.distance(vertex));
        }
    });
}

#[test]
fn layers_hold_the_states_at_each_depth() {
    for_all(CASES, graphs(1..=1), |graph| {
        let mut search = Problem::with_starts(&graph, graph.starts.clone()).bfs();
        let mut depths = vec![None; graph.len];
        let mut depth = 0;
        loop {
            let layer = match search.next_layer(&Limits::new().nodes(1)) {
                Err(Error::Stopped(_)) => continue,
                layer => layer.unwrap(),
            };
            if layer.is_empty() {
                break;
            }
            for &vertex in layer {
                depths[vertex] = Some(depth);
            }
            depth += 1;
        }
        assert_eq!(depths, graph.distances_from_starts());
    });
}

#[test]
fn dijkstra_settles_each_state_once_in_order_of_cost() {
    for_all(CASES, graphs(0..=9), |graph| {
        let mut search = problem(&graph).dijkstra();
        let mut costs = vec![None; graph.len];
        let mut last_cost = 0;
        loop {
            let settled = match search.settle_next(&mut Limits::new().nodes(1).start()) {
                Err(Error::Stopped(_)) => continue,
                settled => settled.unwrap(),
            };
            let Some(settled) = settled else { break };
            assert!(settled.cost >= last_cost);
            assert_eq!(search.lower_bound(), settled.cost);
            assert_eq!(search.trail(settled.node).next(), Some(settled.state));
            assert_eq!(costs[settled.state].replace(settled.cost), None);
            last_cost = settled.cost;
        }
        assert_eq!(costs, graph.distances_from_starts());
    });
}

#[test]
fn a_limit_withholds_the_answer_and_resuming_gives_it() {
    for_all(CASES, (graphs(0..=9), 0..6u64, 0..15u32), |(graph, nodes, cost)| {
        for (limits, is_on_cost) in
            [(any_stop().nodes(nodes), false), (any_stop().cost(cost), true)]
        {
            for ((kind, mut limited), (_, mut free)) in every(&graph).into_iter().zip(every(&graph))
            {
                let mut answer = limited.run_within(&limits).unwrap();
                graph.verify(&answer);
                if let Outcome::Stopped(stopped) = &answer {
                    if stopped.reason() == StopReason::Nodes {
                        let expanded = stopped.stats().expanded;
                        assert!(expanded == nodes || (kind == Kind::Threads && expanded < nodes));
                    }
                    answer = limited.run_within(&any_stop()).unwrap();
                    graph.verify(&answer);
                }
                if !(kind == Kind::Anytime && is_on_cost) {
                    assert_eq!(path_of(answer), path_of(free.run_within(&any_stop()).unwrap()));
                }
            }
        }
    });
}

#[test]
fn a_cost_limit_is_inclusive() {
    for_all(CASES, graphs(1..=9), |graph| {
        let Some(best @ 1..) = graph.best() else { return };
        for (_, mut searcher) in every(&graph) {
            assert_eq!(searcher.run_within(&any_stop().cost(best - 1)).unwrap().cost(), None);
        }
        for mut searcher in exact(&problem(&graph)) {
            assert_eq!(searcher.run_within(&Limits::new().cost(best)).unwrap().cost(), Some(best));
        }
    });
}

#[test]
fn a_reused_searcher_answers_as_a_new_one() {
    for_all(CASES, (graphs(0..=9), graphs(0..=9)), |(first, second): (Graph, Graph)| {
        // A macro, since `restart` belongs to no trait.
        macro_rules! check {
            ($($method:ident).+) => {
                let mut reused = problem(&first)$(.$method())+;
                let _ = reused.run().unwrap();
                reused.restart(problem(&second));
                let answer = reused.run().unwrap();
                let fresh = problem(&second)$(.$method())+.run().unwrap();
                assert_eq!(answer.stats().expanded, fresh.stats().expanded);
                assert_eq!(path_of(answer), path_of(fresh));
            };
        }
        check!(astar);
        check!(astar.ranked);
        check!(bfs);
        check!(bfs.ranked);
        check!(bidirectional);
        check!(dfs);
        check!(idastar);
    });
}
