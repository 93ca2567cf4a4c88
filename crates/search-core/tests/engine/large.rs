//! Searches large enough for batches and blocks, against a textbook Dijkstra.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use search_core::{Limits, Outcome, Problem, Searcher, from_pairs, from_states};

use crate::graph::{Answer, Estimates, NO_WAY};

const VERTICES: usize = 30_000;

/// A random graph with many ties. Its estimates are admissible, but not consistent.
pub(crate) struct Large {
    pub(crate) out: Vec<Vec<(usize, u32)>>,
    into: Vec<Vec<(usize, u32)>>,
    from_start: Vec<u32>,
    pub(crate) goal: usize,
    pub(crate) estimates: Estimates,
}

fn distances(arcs: &[Vec<(usize, u32)>], source: usize) -> Vec<u32> {
    let mut distances = vec![NO_WAY; arcs.len()];
    let mut heap = BinaryHeap::from([Reverse((0, source))]);
    while let Some(Reverse((distance, vertex))) = heap.pop() {
        if distances[vertex] == NO_WAY {
            distances[vertex] = distance;
            heap.extend(arcs[vertex].iter().map(|&(head, cost)| Reverse((distance + cost, head))));
        }
    }
    distances
}

impl Large {
    pub(crate) fn new(seed: u64) -> Self {
        let mut rng = fastrand::Rng::with_seed(seed);
        let costs = [0..4, 1..3, 0..200_000][seed as usize % 3].clone();
        let mut out = vec![Vec::new(); VERTICES];
        let mut into = out.clone();
        // Short arcs make paths long, and searches from both ends large.
        for tail in (0..VERTICES).cycle().take(5 * VERTICES) {
            let head = (tail + rng.usize(..900) + VERTICES - 400) % VERTICES;
            let cost = rng.u32(costs.clone());
            out[tail].push((head, cost));
            into[head].push((tail, cost));
        }
        let from_start = distances(&out, 0);
        let reached = (0..VERTICES).filter(|&vertex| from_start[vertex] != NO_WAY);
        let goal = reached.max_by_key(|&vertex| from_start[vertex]).unwrap();
        let estimate =
            |distance| if distance == NO_WAY { NO_WAY } else { distance * rng.u32(..5) / 8 };
        let estimates = Estimates(distances(&into, goal).into_iter().map(estimate).collect());
        Self { out, into, from_start, goal, estimates }
    }

    pub(crate) fn least_cost(&self) -> u32 {
        self.from_start[self.goal]
    }

    pub(crate) fn problem(&self) -> Problem<&Self, search_core::GoalSet<usize>, &Estimates> {
        Problem::new(self, 0).goal_states([self.goal]).with_heuristic(&self.estimates)
    }

    /// Replays a solution, which must be proven cheapest.
    pub(crate) fn verify(&self, answer: &Answer) {
        let solution = answer.clone().found().unwrap();
        let mut cost = 0;
        for (step, &arc) in solution.states().windows(2).zip(solution.actions()) {
            assert_eq!(self.out[step[0]][arc].0, step[1]);
            cost += self.out[step[0]][arc].1;
        }
        assert_eq!((solution.states()[0], *solution.path().end()), (0, self.goal));
        assert_eq!([cost, solution.cost(), solution.lower_bound()], [self.least_cost(); 3]);
    }

    /// Runs a search in short slices, and checks the bound of each stop.
    pub(crate) fn run_in_slices(&self, search: &mut dyn Searcher<&Self>) -> Answer {
        loop {
            match search.run_within(&Limits::new().nodes(37)).unwrap() {
                Outcome::Stopped(stop) => assert!(stop.lower_bound() <= self.least_cost()),
                answer => return answer,
            }
        }
    }
}

impl search_core::Space for Large {
    type State = usize;
    type Action = usize;
    type Cost = u32;

    fn successors(&self, &tail: &usize, next: &mut impl search_core::Successors<Self>) {
        for (arc, &(head, cost)) in self.out[tail].iter().enumerate() {
            next.push(arc, head, cost);
        }
    }
}

impl search_core::Reversible for Large {
    fn predecessors(&self, &head: &usize, next: &mut impl search_core::Successors<Self>) {
        self.into[head].iter().for_each(|&(tail, cost)| next.push(0, tail, cost));
    }
}

#[test]
fn answers_are_cheapest_and_the_same_however_a_search_is_sliced() {
    let mut generated = 0;
    for seed in 0..9 {
        let graph = Large::new(seed);
        let searchers = || -> [Box<dyn Searcher<&Large>>; 4] {
            [
                Box::new(graph.problem().astar()),
                Box::new(graph.problem().dijkstra()),
                Box::new(graph.problem().bidirectional_dijkstra()),
                Box::new(graph.problem().bidirectional_astar(|_| 0)),
            ]
        };
        for (mut whole, mut sliced) in searchers().into_iter().zip(searchers()) {
            let answer = whole.run().unwrap();
            graph.verify(&answer);
            generated += answer.stats().generated;
            assert_eq!(graph.run_in_slices(&mut *sliced), answer);
        }
    }
    assert!(generated > 36 * 40_000, "too small for batches: {generated}");
}

#[test]
fn a_path_that_is_not_replayed_costs_what_it_claims() {
    for seed in 0..9 {
        let graph = Large::new(seed);
        let space = from_pairs(|&tail: &usize| graph.out[tail].clone());
        let space = space.with_ranks(VERTICES, |&vertex| vertex, |rank| rank);
        let problem = Problem::new(space, 0).goal_states([graph.goal]);
        let guided = problem.clone().heuristic(|&vertex| graph.estimates.0[vertex]);
        for outcome in [
            problem.dijkstra().run(),
            guided.clone().astar().ranked().run(),
            guided.weighted_astar(2.0).run(),
        ] {
            let solution = outcome.unwrap().found().unwrap();
            let cheapest = |step: &[usize]| {
                graph.out[step[0]].iter().filter(|arc| arc.0 == step[1]).map(|arc| arc.1).min()
            };
            let cost: Option<u32> = solution.states().windows(2).map(cheapest).sum();
            assert_eq!(cost, Some(solution.cost()));
            assert!(solution.lower_bound() <= graph.least_cost());
        }
    }
}

#[test]
fn every_state_is_reached_once_at_its_least_cost() {
    for seed in 0..3 {
        let graph = Large::new(seed);
        let mut costs = vec![NO_WAY; VERTICES];
        let mut last_cost = 0;
        for item in graph.problem().dijkstra_reach().map(Result::unwrap) {
            assert!(costs[item.state] == NO_WAY && item.cost >= last_cost);
            costs[item.state] = item.cost;
            last_cost = item.cost;
        }
        assert_eq!(costs, graph.from_start);
    }
}

#[test]
fn all_shortest_paths_are_counted() {
    let graph = Large::new(1);
    let mut by_distance = Vec::from_iter((0..VERTICES).filter(|&v| graph.from_start[v] != NO_WAY));
    by_distance.sort_by_key(|&vertex| graph.from_start[vertex]);
    let mut ways = vec![0u128; VERTICES];
    ways[0] = 1;
    for tail in by_distance {
        for &(head, cost) in &graph.out[tail] {
            if graph.from_start[tail] + cost == graph.from_start[head] {
                ways[head] += ways[tail];
            }
        }
    }
    let all = graph.problem().all_shortest().run().unwrap().found().unwrap().into_path();
    assert_eq!(all.count().unwrap(), ways[graph.goal]);
}

#[test]
fn breadth_first_searches_keep_the_order_of_a_plain_queue() {
    let graph = Large::new(1);
    let heads = |&tail: &usize| Vec::from_iter(graph.out[tail].iter().map(|&(head, _)| head));
    let mut parents = vec![None; VERTICES];
    let mut order = Vec::new();
    let mut queue = VecDeque::from([0]);
    while let Some(tail) = queue.pop_front() {
        order.push(tail);
        for head in heads(&tail).into_iter().filter(|&head| head != 0) {
            if parents[head].is_none() {
                parents[head] = Some(tail);
                queue.push_back(head);
            }
        }
    }
    let problem = Problem::new(from_states(heads), 0);
    assert!(problem.clone().bfs_reach().map(|item| item.unwrap().state).eq(order.iter().copied()));
    for &goal in order.iter().step_by(5_003) {
        let solution = problem.clone().goal_states([goal]).bfs().run().unwrap().found().unwrap();
        let expected = std::iter::successors(Some(goal), |&vertex| parents[vertex]);
        assert!(solution.states().iter().rev().copied().eq(expected));
    }
}

#[test]
fn states_that_own_memory_are_batched_too() {
    let lattice = from_states(|at: &Vec<u16>| [vec![at[0] + 1, at[1]], vec![at[0], at[1] + 1]]);
    let problem = Problem::new(lattice, vec![0, 0]).goal_states([vec![200, 200]]);
    assert_eq!(problem.clone().bfs().run().unwrap().cost(), Some(400));
    let outcome = problem.dijkstra().run().unwrap();
    // Each of the states that are nearer than the goal is expanded once.
    assert!((400 * 401 / 2..=401 * 402 / 2).contains(&outcome.stats().expanded));
}

#[test]
fn a_dive_through_ties_wastes_no_blocks() {
    const SIDE: i32 = 20_000;
    let field =
        from_states(|&(x, y): &(i32, i32)| [(x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1)]);
    let estimate = |&(x, y): &(i32, i32)| (x.abs_diff(SIDE) + y.abs_diff(SIDE)) as usize;
    let problem = Problem::new(field, (0, 0)).goal_states([(SIDE, SIDE)]).heuristic(estimate);
    assert_eq!(problem.astar().run().unwrap().stats().expanded, 2 * SIDE as u64);
}
