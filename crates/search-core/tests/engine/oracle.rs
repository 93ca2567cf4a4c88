//! Every algorithm against the enumeration of all simple paths.

use proptest::prelude::*;
use search_core::{DistanceTable, Limits, Outcome, Problem, Searcher, Space, StopReason, from_fn};

use crate::graph::{breadth_first, every, exact, graphs, problem, seeded};

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn every_claim_is_true(graph in graphs(0..=9)) {
        for mut searcher in every(&problem(&graph)) {
            let answer = searcher.run()?;
            prop_assert!(!matches!(answer, Outcome::Stopped(_)));
            graph.verify(&answer);
        }
    }

    #[test]
    fn exact_searches_prove_the_least_cost(graph in graphs(0..=9).boxed().prop_union(graphs(0..=90_000).boxed())) {
        for mut searcher in exact(&problem(&graph)) {
            let proven = searcher.run()?.found().filter(|solution| solution.is_optimal());
            prop_assert_eq!(proven.map(|solution| solution.cost()), graph.best());
        }
    }

    #[test]
    fn breadth_first_searches_take_the_fewest_moves(graph in graphs(0..=9)) {
        let fewest = graph.all_solutions().map(|(_, edges)| edges.len()).min();
        for mut searcher in breadth_first(&problem(&graph)) {
            prop_assert_eq!(searcher.run()?.found().map(|s| s.actions().len()), fewest);
        }
    }

    #[test]
    fn breadth_first_searches_prove_equal_costs(graph in graphs(3..=3)) {
        for mut searcher in breadth_first(&problem(&graph)) {
            prop_assert!(searcher.run()?.found().is_none_or(|solution| solution.is_optimal()));
        }
    }

    #[test]
    fn weighted_astar_stays_within_its_weight(graph in graphs(0..=9)) {
        let cost = problem(&graph).weighted_astar(1.5).run()?.cost();
        prop_assert!(cost.zip(graph.best()).is_none_or(|(cost, best)| 2 * cost <= 3 * best));
    }

    #[test]
    fn idastar_returns_the_first_cheapest_solution(graph in graphs(1..=3)) {
        let first = graph.all_solutions().min_by_key(|(cost, _)| *cost).map(|(_, edges)| edges);
        let ida = || problem(&graph).idastar();
        let mut answers = vec![ida().run()?, ida().batched().run()?];
        if first.is_some() {
            answers.push(ida().assume_solvable().run()?);
            answers.push(ida().assume_solvable().batched().run()?);
            answers.push(ida().in_place().run()?);
        }
        for answer in answers {
            prop_assert_eq!(&answer.found().map(|solution| solution.actions().to_vec()), &first);
        }
    }

    #[test]
    fn float_costs_agree_with_whole_ones(graph in graphs(0..=9)) {
        // Quarters add up exactly.
        let space = from_fn(|vertex: &usize| {
            let mut moves = Vec::new();
            let quarter = |edge, head, cost| moves.push((edge, head, f64::from(cost) / 4.0));
            graph.for_each_successor(vertex, quarter).unwrap();
            moves
        });
        let estimates = graph.estimates().0;
        let task = Problem::with_starts(&space, graph.starts.clone())
            .goal(|vertex| graph.goals.contains(vertex))
            .heuristic(|&vertex| f64::from(estimates[vertex]) / 4.0);
        let best = graph.best().map(|cost| f64::from(cost) / 4.0);
        prop_assert_eq!(task.clone().astar().run()?.cost(), best);
        prop_assert_eq!(task.idastar().run()?.cost(), best);
    }

    #[test]
    fn a_table_holds_every_distance(graph in graphs(0..=9)) {
        let table = DistanceTable::build(&graph, graph.goals.clone(), &Limits::new())?;
        for vertex in 0..graph.len {
            prop_assert_eq!(table.distance(&vertex), graph.distance(vertex));
        }
    }

    #[test]
    fn layers_hold_the_states_at_each_depth(mut graph in graphs(1..=1)) {
        let space = graph.clone();
        let mut search = Problem::with_starts(&space, space.starts.clone()).bfs();
        let mut depths = vec![None; graph.len];
        let mut depth = 0;
        loop {
            match search.next_layer(&Limits::new().nodes(1)) {
                Err(search_core::Error::Stopped(_)) => continue,
 Err(error) => panic!("{error}"),
                Ok([]) => break,
                Ok(layer) => layer.iter().for_each(|&vertex| depths[vertex] = Some(depth)),
            }
            depth += 1;
        }
        for (vertex, depth) in depths.into_iter().enumerate() {
            graph.goals = vec![vertex];
            prop_assert_eq!(depth, graph.best());
        }
    }

    #[test]
    fn a_limit_withholds_the_answer_and_resuming_gives_it(
        graph in graphs(0..=9),
        nodes in 0..6u64,
        cost in 0..15u32,
    ) {
        let task = problem(&graph);
        for limits in [Limits::new().nodes(nodes), Limits::new().cost(cost)] {
            for (mut limited, mut free) in every(&task).into_iter().zip(every(&task)) {
                let mut answer = limited.run_within(&limits)?;
                graph.verify(&answer);
                if let Outcome::Stopped(stopped) = &answer {
                    let counted = stopped.reason() == StopReason::Nodes;
                    prop_assert!(!counted || stopped.stats().expanded == nodes);
                    answer = limited.run()?;
                }
                let path = |answer: crate::graph::Answer| answer.found().map(|s| s.into_path());
                prop_assert_eq!(path(answer), path(free.run()?));
            }
        }
    }

    #[test]
    fn a_cost_limit_is_inclusive(graph in graphs(1..=9)) {
        let Some(best @ 1..) = graph.best() else { return Ok(()) };
        for mut searcher in every(&problem(&graph)) {
            prop_assert_eq!(searcher.run_within(&Limits::new().cost(best - 1))?.cost(), None);
        }
        for mut searcher in exact(&problem(&graph)) {
            prop_assert_eq!(searcher.run_within(&Limits::new().cost(best))?.cost(), Some(best));
        }
    }

    #[test]
    fn a_reused_searcher_answers_as_a_new_one(first in graphs(0..=9), second in graphs(0..=9)) {
        macro_rules! check {
            ($($method:ident).+) => {
                let mut reused = problem(&first)$(.$method())+;
                let _ = reused.run()?;
                reused.restart(problem(&second));
                let answer = reused.run()?;
                let fresh = problem(&second)$(.$method())+.run()?;
                prop_assert_eq!(answer.stats().expanded, fresh.stats().expanded);
                prop_assert_eq!(answer.found().map(|s| s.into_path()), fresh.found().map(|s| s.into_path()));
            };
        }
        check!(astar);
        check!(astar.ranked);
        check!(bfs);
        check!(bfs.ranked);
        check!(bidirectional);
        check!(dfs);
        check!(idastar);
    }
}
