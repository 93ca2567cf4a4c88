//! The lean beam, against a plain one that sorts whole paths.

use std::time::Duration;

use search_core::{Cancel, Limits, Outcome, Searcher, StopReason, ida};

use crate::graph::{Graph, NO_WAY, Puzzle, Table, stop_reason};

/// Returns the states that a beam expands up to `max_depth`, and its path if it has ended by then.
fn plain_beam(
    graph: &Graph,
    table: &Table,
    starts: &[u32],
    width: usize,
    max_depth: usize,
) -> (Vec<u32>, Option<Vec<u32>>) {
    let mut expanded = Vec::new();
    let mut best_cost = NO_WAY;
    let mut best_path = None;
    let mut candidates: Vec<_> = starts.iter().map(|&start| (0, vec![start])).collect();
    for depth in 0..=max_depth {
        candidates.retain(|(_, path)| table.0[path[depth] as usize] != NO_WAY);
        let mut order = Vec::from_iter(0..candidates.len());
        order.sort_by_key(|&i| candidates[i].0 + table.0[candidates[i].1[depth] as usize]);
        let mut seen = std::collections::HashSet::new();
        order.retain(|&i| seen.insert(candidates[i].1[depth]));
        order.truncate(width);
        order.sort();

        let mut children = Vec::new();
        for (g, path) in order.into_iter().map(|i| &candidates[i]) {
            if path[depth] == 0 && *g < best_cost {
                best_cost = *g;
                best_path = Some(path.clone());
            }
            if *g >= best_cost {
                continue;
            }
            expanded.push(path[depth]);
            for edge in &graph.edges[path[depth] as usize] {
                if path[..depth].last() != Some(&edge.to) && g + edge.cost < best_cost {
                    children.push((g + edge.cost, [&path[..], &[edge.to]].concat()));
                }
            }
        }
        // A child that is a goal, and is estimated as one, needs no place.
        let is_goal = |(_, path): &(u32, Vec<u32>)| path[depth + 1] == 0 && table.0[0] == 0;
        let goals: Vec<_>;
        (goals, candidates) = children.into_iter().partition(is_goal);
        for (g, path) in goals {
            if g < best_cost {
                best_cost = g;
                best_path = Some(path);
            }
        }
    }
    (expanded, best_path.filter(|_| candidates.is_empty()))
}

#[test]
fn it_expands_what_a_plain_beam_does_however_it_is_stopped() {
    let mut solved = 0;
    for seed in 0..400 {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let mut graph = Graph::random(rng, 120, 4);
        // Many children for each place make it drop losers in the middle of a layer.
        for _ in 0..rng.u32(..600) {
            graph.add(rng.u32(..120), rng.u32(1..120), rng.u32(..5));
        }
        let estimates = (0..120).map(|_| if rng.u32(..20) == 0 { NO_WAY } else { rng.u32(..6) });
        let table = Table(estimates.collect());
        let starts = [rng.u32(..120), rng.u32(..120)];
        let width = rng.usize(..30);
        let (expected, path) = plain_beam(&graph, &table, &starts, width, 60);

        let mut beam = graph.problem(&starts, 0, &table).lean_beam(width);
        let mut expanded = Vec::new();
        let answer = loop {
            let nodes = rng.usize(1..50).min(expected.len() - expanded.len());
            let budget = &mut Limits::new().nodes(nodes as u64).start();
            let answer = beam.run_with(budget, &mut |&state: &u32| expanded.push(state)).unwrap();
            if nodes == 0 || stop_reason(&answer) != Some(StopReason::Nodes) {
                break answer;
            }
        };
        assert_eq!(expanded, expected, "seed {seed}");
        if let Some(path) = path {
            let solution = answer.found().unwrap();
            assert_eq!(solution.states(), path, "seed {seed}");
            graph.replay(&solution, &starts, 0);
            assert_eq!(beam.run().unwrap().path(), Some(solution.path()));
            solved += 1;
        }
    }
    assert!(solved > 100, "{solved}");
}

#[test]
fn a_beam_as_wide_as_the_space_finds_the_fewest_moves_whatever_it_estimates() {
    let graph = Puzzle::tiles(2, 4).graph;
    let distances = graph.distances_to(&[0]);
    let rng = &mut fastrand::Rng::with_seed(1);
    let table = Table((0..graph.len()).map(|_| rng.u32(..1000)).collect());
    for start in (0..graph.len()).step_by(499) {
        let answer = graph.problem(&[start], 0, &table).lean_beam(usize::MAX).run().unwrap();
        let solution = answer.found().unwrap();
        graph.replay(&solution, &[start], 0);
        assert_eq!(solution.cost(), distances[start as usize]);
        assert_eq!(solution.lower_bound(), 0);
    }
}

#[test]
fn it_tells_a_dead_end_from_a_narrow_beam_and_from_a_circle() {
    let mut graph = Graph::new(4);
    graph.add(1, 2, 1);
    graph.add(1, 3, 1);
    let table = Table::blind(&graph);
    let limits = Limits::new().allow_any_stop();
    let run = |graph: &Graph, width| {
        graph.problem(&[1], 0, &table).lean_beam(width).run_within(&limits).unwrap()
    };
    assert!(matches!(run(&graph, 2), Outcome::Exhausted(_)));
    assert_eq!(stop_reason(&run(&graph, 1)), Some(StopReason::Width));
    assert_eq!(stop_reason(&run(&graph, 0)), Some(StopReason::Width));

    graph.add(2, 3, 1);
    graph.add(3, 1, 1);
    let circling = run(&graph, 1);
    assert_eq!(stop_reason(&circling), Some(StopReason::Depth));
    assert_eq!(circling.stats().expanded, ida::MAX_DEPTH as u64);
}

#[test]
fn each_limit_stops_it_and_leaves_the_answer_as_it_was() {
    let puzzle = Puzzle::tiles(2, 4);
    let table = puzzle.table_to(0);
    let beam = || puzzle.graph.problem(&[puzzle.graph.len() - 1], 0, &table).lean_beam(1000);
    let whole = beam().run().unwrap();
    let half_memory = whole.stats().peak_memory / 2;
    let cancel = Cancel::new();
    cancel.cancel();
    for (limits, reason) in [
        (Limits::new().nodes(777), StopReason::Nodes),
        (Limits::new().time(Duration::ZERO), StopReason::Time),
        (Limits::new().cancel(&cancel), StopReason::Cancelled),
        (Limits::new().cost(20), StopReason::Cost),
        (Limits::new().memory(half_memory), StopReason::Memory),
    ] {
        let mut beam = beam();
        let stopped = beam.run_within(&limits).unwrap();
        assert_eq!(stop_reason(&stopped), Some(reason));
        if reason == StopReason::Memory {
            assert!((half_memory / 4..=half_memory).contains(&stopped.stats().peak_memory));
        }
        let resumed = beam.run().unwrap();
        assert_eq!(resumed.path(), whole.path());
        assert_eq!(resumed.stats().expanded, whole.stats().expanded);
    }
}
