//! Float costs whose sums differ by rounding.

use search_core::{Cost, Problem, Searcher, Space, from_fn, from_pairs};

use crate::graph::{Graph, NO_WAY};

/// Counts the ways across ten by ten blocks, which all take ten steps of each cost.
fn count_streets<C: Cost>(east: C, north: C, estimate: impl Fn(u8, u8) -> C) -> u128 {
    let streets = from_pairs(|&(x, y): &(u8, u8)| {
        let moves = [((x + 1, y), east), ((x, y + 1), north)];
        moves.into_iter().filter(|&((x, y), _)| x <= 10 && y <= 10)
    });
    let problem = Problem::new(streets, (0, 0)).goal_states([(10, 10)]);
    let outcome = problem.heuristic(|&(x, y)| estimate(10 - x, 10 - y)).all_shortest().run();
    outcome.unwrap().path().unwrap().count().unwrap()
}

#[test]
fn sums_in_another_order_tie_at_any_scale() {
    for scale in [1e-15, 1.0, 1e15] {
        let east = 0.1 * scale;
        let north = 0.7 * scale;
        let exact = |x, y| f64::from(x) * east + f64::from(y) * north;
        assert_eq!(count_streets(east, north, |_, _| 0.0), 184_756);
        assert_eq!(count_streets(east, north, exact), 184_756);
        assert_eq!(count_streets(east as f32, north as f32, |x, y| exact(x, y) as f32), 184_756);
    }
}

#[test]
fn tenths_give_the_paths_that_whole_numbers_do() {
    let mut ties = 0;
    for seed in 0..4000 {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let mut graph = Graph::random(rng);
        graph.edges.retain(|&(tail, head, _)| tail.abs_diff(head) <= 3);
        graph.edges.iter_mut().for_each(|edge| edge.2 = rng.u32(1..4));
        let table = graph.estimates();
        let unit = [0.1, 1e-14][seed as usize % 2];
        let scaled = |cost| if cost == NO_WAY { f64::INFINITY } else { f64::from(cost) * unit };
        let floats = from_fn(|vertex: &usize| {
            let mut moves = Vec::new();
            let record = |edge, head, cost| moves.push((edge, head, scaled(cost)));
            graph.for_each_successor(vertex, record).unwrap();
            moves
        });
        let goals = [graph.goals[0]];
        let whole = Problem::new(&graph, 0).goal_states(goals).all_shortest().run().unwrap();
        let problem = Problem::new(floats, 0).goal_states(goals);
        let rounded = problem.heuristic(|&v| scaled(table.0[v])).all_shortest().run().unwrap();
        assert_eq!(rounded.path(), whole.path(), "seed {seed}");
        ties += u32::from(whole.path().is_some_and(|all| all.count().unwrap() > 1));
    }
    assert!(ties > 100, "{ties}");
}

#[test]
fn a_bidirectional_search_allows_for_the_rounding_of_a_long_path() {
    let line = from_pairs(|&x: &i32| [(x - 1, 0.1f32), (x + 1, 0.1)]).undirected();
    for moves in [500, 2000, 5000] {
        let problem = Problem::new(&line, 0).goal_states([moves]);
        let solution = problem.bidirectional_astar(|_| 0.0).run().unwrap().found().unwrap();
        assert_eq!(solution.actions().len(), moves as usize);
        assert!(solution.is_optimal());
    }
}
