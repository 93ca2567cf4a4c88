//! Beams under unequal costs.

use search_core::{Limits, Outcome, Problem, Searcher};

use crate::graph::{Estimates, Graph, NO_WAY};

fn beams<'a>(
    graph: &'a Graph,
    table: &'a Estimates,
    width: usize,
) -> [Box<dyn Searcher<&'a Graph> + 'a>; 2] {
    let problem = || Problem::new(graph, 0).goal_states([graph.goals[0]]).with_heuristic(table);
    [Box::new(problem().beam(width)), Box::new(problem().lean_beam(width))]
}

#[test]
fn an_expensive_shortcut_does_not_end_the_search() {
    let edges = [(0, 3, 1000), (0, 1, 1), (1, 2, 1), (2, 3, 1)];
    let graph = Graph::new(&edges, 0, 3);
    let perfect = Estimates(vec![3, 2, 1, 0]);
    for width in 1..4 {
        for mut beam in beams(&graph, &perfect, width) {
            assert_eq!(beam.run().unwrap().cost(), Some(3), "width {width}");
        }
    }
}

#[test]
fn an_expensive_state_does_not_trip_the_cost_limit() {
    let edges = [(0, 3, 1000), (3, 4, 1), (0, 1, 1), (1, 2, 1), (2, 4, 1)];
    let graph = Graph::new(&edges, 0, 4);
    for mut beam in beams(&graph, &Estimates(vec![0; 5]), 2) {
        assert_eq!(beam.run_within(&Limits::new().cost(3)).unwrap().cost(), Some(3));
    }
}

#[test]
fn every_claim_is_true_and_a_wide_beam_finds_the_least_cost() {
    let mut suboptimal = 0;
    for seed in 0..2000 {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let graph = Graph::random(rng);
        let least = graph.best().unwrap_or(NO_WAY);
        if least == NO_WAY {
            continue;
        }
        let table = graph.estimates();
        for width in [1, 2, 100] {
            let pairs = beams(&graph, &table, width).into_iter().zip(beams(&graph, &table, width));
            for (mut whole, mut sliced) in pairs {
                let Ok(Outcome::Found(solution)) = whole.run() else {
                    assert!(width < 100, "seed {seed}");
                    continue;
                };
                assert_eq!(graph.replay(solution.path()), (solution.cost(), graph.goals[0]));
                assert!(solution.lower_bound() <= least, "seed {seed}");
                assert!(width < 100 || solution.cost() == least, "seed {seed}");
                suboptimal += u32::from(solution.cost() > least);

                let slice = Limits::new().nodes(1);
                let found = (0..10_000).find_map(|_| sliced.run_within(&slice).unwrap().found());
                assert_eq!(found.unwrap().path(), solution.path(), "seed {seed}");
                assert_eq!(whole.run().unwrap().path(), Some(solution.path()), "seed {seed}");
            }
        }
    }
    assert!(suboptimal > 50, "{suboptimal}");
}

#[test]
fn a_goal_that_loses_a_tie_for_a_place_is_kept() {
    let free = [(0, 6), (0, 8), (6, 5), (6, 3), (5, 3), (3, 8), (8, 1)];
    let graph = Graph::new(&free.map(|(tail, head)| (tail, head, 0)), 0, 1);
    for width in 1..4 {
        assert_eq!(crate::graph::problem(&graph).beam(width).run().unwrap().cost(), Some(0));
    }
}
