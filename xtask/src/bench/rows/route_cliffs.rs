//! Shapes of graph on which Yen's deviations could take quadratic time, each at two sizes.

use anyhow::{Result, ensure};
use graphs::{Graph, Routes};

use crate::harness::measure::measure_in_turns;
use crate::table::{Bench, Group, Target};

pub(crate) const GROUPS: &[Group] =
    &[Group { name: "graphs/hub", run: hub }, Group { name: "graphs/road-back", run: road_back }];

fn first_costs(routes: Result<Routes<'_, u64>, graphs::Error>, k: usize) -> Result<Vec<u64>> {
    routes?.take(k).map(|route| Ok(route?.cost())).collect()
}

/// From a source through any of many middle vertices to a target, so that walks and paths are the same.
fn hub(bench: &Bench) -> Result<()> {
    const K: usize = 1000;
    for middles in [10_000, 100_000] {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut edges = Vec::new();
        for middle in 2..2 + middles {
            edges.push((0, middle, rng.u64(1..1000)));
            edges.push((middle, 1, rng.u64(1..1000)));
        }
        let graph = Graph::directed(2 + middles as usize, edges)?;
        let mut walks = || first_costs(graph.walks(0, 1), K);
        let mut paths = || first_costs(graph.paths(0, 1), K);
        let [(expected, walks), (found, paths)] = measure_in_turns([&mut walks, &mut paths]);
        ensure!(found? == expected?, "the paths are not the walks");
        let target = Target::Faster { times: 0.2, baseline_seconds: walks.seconds };
        bench.row(&format!("Paths against walks, {middles} middle vertices"), paths, &[target])?;
    }
    Ok(())
}

/// A chain, each vertex of which also leads into a road as long, back to the source. The road has one
/// costly exit to the target, so that there are further paths.
fn road_back(bench: &Bench) -> Result<()> {
    const EXIT_WEIGHT: u64 = 1_000_000;
    for length in [3_000, 30_000] {
        let road = length + 1..=2 * length;
        let mut edges = vec![(*road.end(), 0, 1), (*road.end(), length, EXIT_WEIGHT)];
        for vertex in 0..length {
            edges.push((vertex, vertex + 1, 1));
            edges.push((vertex, *road.start(), 1));
        }
        edges.extend((*road.start()..*road.end()).map(|vertex| (vertex, vertex + 1, 1)));
        let graph = Graph::directed(2 * length as usize + 1, edges)?;
        let mut one = || first_costs(graph.paths(0, length), 1);
        let mut two = || first_costs(graph.paths(0, length), 2);
        let [(_, one), (found, two)] = measure_in_turns([&mut one, &mut two]);
        let shortest = u64::from(length);
        ensure!(found? == [shortest, shortest + EXIT_WEIGHT], "the costs are wrong");
        let target = Target::Faster { times: 0.1, baseline_seconds: one.seconds };
        bench.row(&format!("Two paths against one, a chain of {length}"), two, &[target])?;
    }
    Ok(())
}
