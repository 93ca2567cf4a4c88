//! The remedies for problems on which A* takes too much memory, or plain IDA* too many passes.

use anyhow::{Context, Result, ensure};
use search_core::prelude::*;
use search_core::{DistanceTable, Stats};

use crate::harness::measure::{measure, measure_in_turns};
use crate::table::{Bench, Group, Target};

pub(crate) const GROUPS: &[Group] =
    &[Group { name: "engine/tours", run: tours }, Group { name: "engine/hanoi", run: hanoi }];

/// The city that a salesman is in, and a bit for each that he has still to visit. City 0 comes last.
type Tour = (usize, u32);

/// The distances between random points of the unit square.
struct Cities(Vec<Vec<f64>>);

impl Cities {
    fn random(count: usize, seed: u64) -> Self {
        let mut rng = fastrand::Rng::with_seed(seed);
        let points = Vec::from_iter((0..count).map(|_| (rng.f64(), rng.f64())));
        let row = |a: &(f64, f64)| points.iter().map(|b| (a.0 - b.0).hypot(a.1 - b.1)).collect();
        Self(points.iter().map(row).collect())
    }

    fn moves(&self, (here, left): Tour) -> impl Iterator<Item = (Tour, f64)> {
        let is_next = move |&city: &usize| left >> city & 1 == 1 && (city > 0 || left == 1);
        let visit = move |city: usize| ((city, left & !(1 << city)), self.0[here][city]);
        (0..self.0.len()).filter(is_next).map(visit)
    }

    /// Returns the weight of a minimum spanning tree of what is left, by Prim's algorithm.
    fn spanning_tree(&self, (here, left): Tour) -> f64 {
        let cities = (0..self.0.len()).filter(|city| left >> city & 1 == 1);
        let mut outside = Vec::from_iter(cities.map(|city| (self.0[here][city], city)));
        let mut weight = 0.0;
        while let Some(nearest) =
            (0..outside.len()).min_by(|&a, &b| outside[a].0.total_cmp(&outside[b].0))
        {
            let (distance, joined) = outside.swap_remove(nearest);
            weight += distance;
            for (distance, city) in &mut outside {
                *distance = distance.min(self.0[joined][*city]);
            }
        }
        weight
    }
}

fn tours(bench: &Bench) -> Result<()> {
    const MAPS: u64 = 5;
    for count in 13..=17 {
        let maps = Vec::from_iter((0..MAPS).map(|seed| Cities::random(count, seed)));
        let solve_all = |by_idastar: bool| {
            let mut stats = Stats::default();
            let mut length = 0.0;
            for cities in &maps {
                let problem = Problem::new(
                    from_pairs(|&tour: &Tour| cities.moves(tour)),
                    (0, (1 << count) - 1),
                );
                let problem = problem
                    .goal(|&(_, left)| left == 0)
                    .heuristic(|&tour| cities.spanning_tree(tour));
                let outcome =
                    if by_idastar { problem.idastar().run() } else { problem.astar().run() }?;
                stats += outcome.stats();
                length += outcome.cost().context("no tour")?;
            }
            anyhow::Ok((length, stats.expanded))
        };
        let (expected, baseline_nodes) = solve_all(false)?;
        let (result, sample) = measure(|| solve_all(true));
        let (length, nodes) = result?;
        ensure!((length - expected).abs() < 1e-9, "the tours take {length}, but by A* {expected}");
        let target = Target::Nodes { times: 30.0, nodes, baseline_nodes };
        bench.row(&format!("IDA* on five tours of {count} cities"), sample, &[target])?;
    }
    Ok(())
}

const PEGS: u32 = 4;

/// Lists the positions one move from one that has two bits for the peg of each disc, smallest first.
fn hanoi_moves(discs: u32, pegs: u32) -> impl Iterator<Item = u32> {
    let mut tops = [discs; PEGS as usize];
    for disc in (0..discs).rev() {
        tops[(pegs >> (2 * disc) & 3) as usize] = disc;
    }
    let pairs = (0..PEGS * PEGS).map(|pair| (pair / PEGS, pair % PEGS));
    let legal = pairs.filter(move |&(from, to)| tops[from as usize] < tops[to as usize]);
    legal.map(move |(from, to)| pegs ^ (from ^ to) << (2 * tops[from as usize]))
}

fn hanoi(bench: &Bench) -> Result<()> {
    const DISCS: u32 = 14;
    const LARGE_DISCS: u32 = 10;
    /// The length of Frame and Stewart's solution, which is optimal for four pegs.
    const MOVES: usize = 113;
    const SMALL_BITS: u32 = 2 * (DISCS - LARGE_DISCS);

    // The large discs and the small are solved apart. One table serves both, since a disc that is
    // missing counts as being home, on peg 0.
    let pattern = from_states(|&pegs: &u32| hanoi_moves(LARGE_DISCS, pegs)).undirected();
    let pattern =
        pattern.with_ranks(1 << (2 * LARGE_DISCS), |&pegs| pegs as usize, |rank| rank as u32);
    let table = DistanceTable::build(pattern, [0], &Limits::new())?;
    let distances = Vec::from_iter(table.as_slice().iter().map(|&distance| distance as u8));
    let distance = |pegs: u32| usize::from(distances[pegs as usize]);
    let estimate = |&pegs: &u32| distance(pegs >> SMALL_BITS) + distance(pegs % (1 << SMALL_BITS));

    let space = from_states(|&pegs: &u32| hanoi_moves(DISCS, pegs));
    let problem = Problem::new(space, (1 << (2 * DISCS)) - 1).goal_states([0]).heuristic(estimate);
    let mut astar = || problem.clone().astar().run().ok()?.cost();
    let mut bounded = || problem.clone().astar().upper_bound(MOVES).run().ok()?.cost();
    let mut bfhs = || problem.clone().bfhs().run().ok()?.cost();
    let results = measure_in_turns([&mut astar, &mut bounded, &mut bfhs]);
    ensure!(results.iter().all(|(cost, _)| *cost == Some(MOVES)), "not {MOVES} moves");
    let [(_, astar), (_, bounded), (_, bfhs)] = results;
    bench.row("Four-peg Hanoi, 14 discs: A*", astar, &[])?;
    bench.row("Four-peg Hanoi, 14 discs: A*, upper bound", bounded, &[])?;
    let targets = [
        Target::Smaller { fraction: 0.33, baseline_bytes: astar.bytes },
        Target::Slower { times: 3.0, baseline_seconds: astar.seconds },
    ];
    bench.row("Four-peg Hanoi, 14 discs: BFHS", bfhs, &targets)
}
