//! Searches that ask for more than one path to one goal, each with the speed-up that it should reach.

use pathfinding::prelude as baseline;
use search_core::prelude::*;

use super::field::{Cell, Field, manhattan};
use super::race::{LeastCost, Race};

pub(super) fn races() -> Vec<(Race, f64)> {
    vec![
        (within_a_budget(), 1.8),
        (all_shortest_listed(), 1.5),
        (counting(), 0.33),
        (both_ways_on_a_grid(), 1.3),
        (both_ways_on_a_random_graph(), 1.5),
        (simple_paths(), 20.0),
    ]
}

fn within_a_budget() -> Race {
    const MIDDLE: Cell = (400, 400);
    const BUDGET: u32 = 1000;
    Race::new(
        "Everything within a budget",
        Field::random(800, 9, 0),
        |field| {
            let costs = baseline::dijkstra_reach(&MIDDLE, |&cell| field.steps(cell))
                .map(|item| item.total_cost);
            costs.take_while(|&cost| cost <= BUDGET).map(u64::from).sum()
        },
        |field| {
            let space = from_pairs(|&cell: &Cell| field.steps(cell));
            let near =
                Problem::new(space, MIDDLE).dijkstra_reach().within(&Limits::new().cost(BUDGET));
            near.map(|item| u64::from(item.expect("the costs are valid").cost)).sum()
        },
    )
}

fn all_shortest_listed() -> Race {
    Race::new(
        "All shortest paths, listed",
        Field::random(120, 9, 0),
        |field| {
            let goal = field.far_corner();
            let found = baseline::astar_bag(
                &(0, 0),
                |&cell| field.steps(cell),
                |&cell| manhattan(cell, goal),
                |&cell| cell == goal,
            );
            found.expect("there is a solution").0.map(|path| path.len() as u64).sum()
        },
        |field| {
            let goal = field.far_corner();
            let problem = Problem::new(from_pairs(|&cell: &Cell| field.steps(cell)), (0, 0))
                .goal_states([goal]);
            let outcome = problem.heuristic(|&cell| manhattan(cell, goal)).all_shortest().run();
            let all = outcome
                .expect("the costs are valid")
                .found()
                .expect("there is a solution")
                .into_path();
            all.paths().map(|path| path.states().len() as u64).sum()
        },
    )
}

/// Here the baseline is our own search for one path. In an open field every cell lies on a shortest path,
/// which is the most work that counting can have.
fn counting() -> Race {
    Race::new(
        "Counting 1.6e8 of them, against one search",
        Field::random(16, 1, 0),
        |field| {
            let space = from_pairs(|&cell: &Cell| field.steps(cell));
            (0..200)
                .map(|_| {
                    u64::from(
                        dijkstra(&space, (0, 0), |&cell| cell == field.far_corner()).least_cost(),
                    )
                })
                .sum()
        },
        |field| {
            let space = from_pairs(|&cell: &Cell| field.steps(cell));
            let count = || {
                let outcome = Problem::new(&space, (0, 0))
                    .goal(|&cell| cell == field.far_corner())
                    .all_shortest()
                    .run();
                let all =
                    outcome.expect("the costs are valid").found().expect("there is a solution");
                assert_eq!(all.path().count().ok(), Some(155_117_520));
                u64::from(all.cost())
            };
            (0..200).map(|_| count()).sum()
        },
    )
}

/// A step costs both of its cells, so that it is the same either way.
fn two_way_steps(field: &Field, cell: Cell) -> impl Iterator<Item = (Cell, u32)> {
    let here = field.cost(cell).unwrap_or(0);
    field.steps(cell).map(move |(next, there)| (next, here + there))
}

fn both_ways_on_a_grid() -> Race {
    const FROM: Cell = (150, 200);
    const TO: Cell = (450, 400);
    Race::new(
        "Bidirectional Dijkstra on a grid",
        Field::random(600, 9, 0),
        |field| {
            let steps = |&cell: &Cell| two_way_steps(field, cell);
            baseline::dijkstra_bidirectional(&FROM, &TO, steps, steps)
                .expect("there is a solution")
                .1
                .into()
        },
        |field| {
            let space = from_pairs(|&cell: &Cell| two_way_steps(field, cell)).undirected();
            Problem::new(space, FROM)
                .goal_states([TO])
                .bidirectional_dijkstra()
                .run()
                .least_cost()
                .into()
        },
    )
}

fn both_ways_on_a_random_graph() -> Race {
    const VERTICES: u32 = 300_000;
    const QUERIES: u32 = 100;
    let mut rng = fastrand::Rng::with_seed(1);
    let mut edges = vec![Vec::new(); VERTICES as usize];
    for tail in 0..VERTICES {
        for _ in 0..3 {
            let head = rng.u32(..VERTICES);
            let weight = rng.u32(1..100);
            edges[tail as usize].push((head, weight));
            edges[head as usize].push((tail, weight));
        }
    }
    Race::new(
        "Bidirectional Dijkstra on a random graph",
        edges,
        |edges| {
            let steps = |&vertex: &u32| edges[vertex as usize].iter().copied();
            let answer =
                |from| baseline::dijkstra_bidirectional(&from, &(from + QUERIES), steps, steps);
            (0..QUERIES).filter_map(answer).map(|(_, cost)| u64::from(cost)).sum()
        },
        |edges| {
            let space =
                from_pairs(|&vertex: &u32| edges[vertex as usize].iter().copied()).undirected();
            let answer = |from| {
                Problem::new(&space, from)
                    .goal_states([from + QUERIES])
                    .bidirectional_dijkstra()
                    .run()
                    .least_cost()
            };
            (0..QUERIES).map(answer).map(u64::from).sum()
        },
    )
}

/// `yen` of `pathfinding` 4.17 can skip a path, so the two are held only to the cheapest and the count.
fn simple_paths() -> Race {
    const K: usize = 50;
    Race::new(
        "50 simple paths in an implicit grid",
        Field::random(30, 9, 0),
        |field| {
            let paths = baseline::yen(
                &(0, 0),
                |&cell| field.steps(cell),
                |&cell| cell == field.far_corner(),
                K,
            );
            u64::from(paths[0].1) * paths.len() as u64
        },
        |field| {
            let problem = Problem::new(from_pairs(|&cell: &Cell| field.steps(cell)), (0, 0));
            let paths = problem.goal_states([field.far_corner()]).simple_paths().take(K);
            let paths: Vec<_> = paths.map(|path| path.expect("the costs are valid")).collect();
            u64::from(paths[0].cost()) * paths.len() as u64
        },
    )
}
