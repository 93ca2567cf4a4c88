//! Random queries on multigraphs, with their answers by exhaustive enumeration.

use std::collections::HashSet;

use graphs::{Error, Graph, Route, Routes};
use proptest::collection::vec;
use proptest::prelude::*;

pub(crate) const K: usize = 25;

#[derive(Clone, Debug)]
pub(crate) struct Case {
    pub(crate) vertices: u32,
    pub(crate) edges: Vec<(u32, u32, u32)>,
    pub(crate) undirected: bool,
    pub(crate) source: u32,
    pub(crate) target: u32,
}

pub(crate) fn cases() -> impl Strategy<Value = Case> {
    (1..=7u32, prop_oneof![Just(1), Just(3), Just(50u32)]).prop_flat_map(|(vertices, heaviest)| {
        let edges = vec((0..vertices, 0..vertices, 0..=heaviest), 0..=2 * vertices as usize + 2);
        (edges, any::<bool>(), 0..vertices, 0..vertices).prop_map(
            move |(edges, undirected, source, target)| Case {
                vertices,
                edges,
                undirected,
                source,
                target,
            },
        )
    })
}

impl Case {
    pub(crate) fn graph(&self) -> Graph<u32> {
        let vertices = self.vertices as usize;
        let edges = self.edges.clone();
        if self.undirected {
            Graph::undirected(vertices, edges)
        } else {
            Graph::directed(vertices, edges)
        }
        .unwrap()
    }

    pub(crate) fn arcs(&self) -> impl Iterator<Item = (u32, u32, u32)> {
        let back = self.edges.iter().filter(|edge| self.undirected && edge.0 != edge.1);
        self.edges.iter().copied().chain(back.map(|&(tail, head, weight)| (head, tail, weight)))
    }

    /// Returns the `K` least costs of walks to the target, by extending all walks until none improves.
    pub(crate) fn walk_costs(&self) -> Vec<u32> {
        let mut best = vec![Vec::new(); self.vertices as usize];
        loop {
            let mut next = vec![Vec::new(); best.len()];
            next[self.source as usize].push(0);
            for (tail, head, weight) in self.arcs() {
                next[head as usize].extend(best[tail as usize].iter().map(|cost| cost + weight));
            }
            for costs in &mut next {
                costs.sort_unstable();
                costs.truncate(K);
            }
            if next == best {
                return best.swap_remove(self.target as usize);
            }
            best = next;
        }
    }

    /// Returns the costs of all simple paths on from `at` that avoid the set of bits `seen`.
    pub(crate) fn path_costs(&self, at: u32, seen: u32) -> Vec<u32> {
        if at == self.target {
            return vec![0];
        }
        let seen = seen | 1 << at;
        let open = self.arcs().filter(|&(tail, head, _)| tail == at && seen >> head & 1 == 0);
        let mut costs: Vec<_> = open
            .flat_map(|(_, head, w)| self.path_costs(head, seen).into_iter().map(move |c| c + w))
            .collect();
        costs.sort_unstable();
        costs
    }

    /// Checks that the routes are connected, distinct and sum to their costs, which it returns.
    pub(crate) fn replay(&self, routes: &[Route<'_, u32>], simple: bool) -> Vec<u32> {
        let mut distinct = HashSet::new();
        for route in routes {
            let vertices = Vec::from_iter(route.vertices());
            let edges = Vec::from_iter(route.edges());
            assert_eq!(vertices.len(), edges.len() + 1);
            assert_eq!(vertices.first(), Some(&self.source));
            assert_eq!(vertices.last(), Some(&self.target));
            for (pair, &edge) in vertices.windows(2).zip(&edges) {
                let (tail, head, _) = self.edges[edge as usize];
                let backwards = self.undirected && pair == [head, tail];
                assert!(pair == [tail, head] || backwards, "edge {edge} does not join {pair:?}");
            }
            assert_eq!(route.cost(), edges.iter().map(|&edge| self.edges[edge as usize].2).sum());
            if simple {
                assert_eq!(HashSet::<&u32>::from_iter(&vertices).len(), vertices.len());
            }
            assert!(distinct.insert(edges));
        }
        routes.iter().map(Route::cost).collect()
    }
}

pub(crate) fn first(routes: Result<Routes<'_, u32>, Error>, k: usize) -> Vec<Route<'_, u32>> {
    routes.unwrap().take(k).map(Result::unwrap).collect()
}

/// Returns a small random graph in which some edges are bundles of parallel ones, so that their tails
/// are hubs, and others are long roads, on which repairs run long enough to call for a sweep.
pub(crate) fn hubs_and_long_roads(rng: &mut fastrand::Rng) -> Case {
    let junctions = rng.u32(4..=9);
    let mut vertices = junctions;
    let mut edges: Vec<_> = (1..junctions).map(|head| (head - 1, head, rng.u32(..3))).collect();
    for _ in 0..rng.u32(3..=12) {
        let mut tail = rng.u32(..junctions);
        let head = rng.u32(..junctions);
        match rng.u8(..8) {
            0 => edges.extend((0..70).map(|_| (tail, head, rng.u32(..2000)))),
            1..=3 => {
                for _ in 0..70 {
                    edges.push((tail, vertices, rng.u32(..2)));
                    // Other junctions join the road on its way.
                    if rng.u8(..12) == 0 {
                        edges.push((rng.u32(..junctions), vertices, rng.u32(..200)));
                    }
                    tail = vertices;
                    vertices += 1;
                }
                edges.push((tail, head, 1));
            }
            _ => edges.push((tail, head, rng.u32(..300))),
        }
    }
    Case { vertices, edges, undirected: rng.u8(..4) == 0, source: 0, target: junctions - 1 }
}
