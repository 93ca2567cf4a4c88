//! Routes against exhaustive enumeration, on multigraphs with loops, ties and zero-weight cycles.

use std::collections::HashSet;

use graphs::{Error, Graph, ReverseDijkstra, Route, Routes};
use proptest::collection::vec;
use proptest::prelude::*;
use search_core::{Cancel, Limits, Outcome, Problem, Searcher, StopReason};

const K: usize = 25;

#[derive(Clone, Debug)]
struct Case {
    vertices: u32,
    edges: Vec<(u32, u32, u32)>,
    undirected: bool,
    source: u32,
    target: u32,
}

fn cases() -> impl Strategy<Value = Case> {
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
    fn graph(&self) -> Graph<u32> {
        let (vertices, edges) = (self.vertices as usize, self.edges.clone());
        if self.undirected {
            Graph::undirected(vertices, edges)
        } else {
            Graph::directed(vertices, edges)
        }
        .unwrap()
    }

    fn arcs(&self) -> impl Iterator<Item = (u32, u32, u32)> {
        let back = self.edges.iter().filter(|edge| self.undirected && edge.0 != edge.1);
        self.edges.iter().copied().chain(back.map(|&(tail, head, weight)| (head, tail, weight)))
    }

    /// Returns the `K` least costs of walks to the target, by extending all walks until none improves.
    fn walk_costs(&self) -> Vec<u32> {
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

    fn path_costs(&self, at: u32, seen: u32) -> Vec<u32> {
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
    fn replay(&self, routes: &[Route<'_, u32>], simple: bool) -> Vec<u32> {
        let mut distinct = HashSet::new();
        for route in routes {
            let (vertices, edges) =
                (Vec::from_iter(route.vertices()), Vec::from_iter(route.edges()));
            assert_eq!(
                (vertices[0], vertices[edges.len()..].to_vec()),
                (self.source, vec![self.target])
            );
            for (pair, &edge) in vertices.windows(2).zip(&edges) {
                let (tail, head, _) = self.edges[edge as usize];
                assert!(pair == [tail, head] || self.undirected && pair == [head, tail]);
            }
            assert_eq!(route.cost(), edges.iter().map(|&edge| self.edges[edge as usize].2).sum());
            assert!(!simple || HashSet::<&u32>::from_iter(&vertices).len() == vertices.len());
            assert!(distinct.insert(edges));
        }
        routes.iter().map(Route::cost).collect()
    }
}

fn first(routes: Result<Routes<'_, u32>, Error>, k: usize) -> Vec<Route<'_, u32>> {
    routes.unwrap().take(k).map(Result::unwrap).collect()
}

fn methods(graph: &Graph<u32>, source: u32, target: u32) -> [Routes<'_, u32>; 4] {
    let walks = [graph.walks(source, target), graph.walks_by_astar(source, target, K)];
    let ([a, b], [c, d]) =
        (walks, [graph.paths(source, target), graph.paths_by_yen(source, target)]);
    [a, b, c, d].map(Result::unwrap)
}

proptest! {
    #![proptest_config(crate::seeded(1500))]

    #[test]
    fn walks_are_the_k_cheapest(case in cases()) {
        let (graph, expected) = (case.graph(), case.walk_costs());
        prop_assert_eq!(&case.replay(&first(graph.walks(case.source, case.target), K), false), &expected);
        let by_astar = first(graph.walks_by_astar(case.source, case.target, K), usize::MAX);
        prop_assert_eq!(&case.replay(&by_astar, false), &expected);
        let third = graph.kth_walk(case.source, case.target, 3).unwrap();
        prop_assert_eq!(third.map(|route| route.cost()), expected.get(2).copied());
    }

    #[test]
    fn paths_are_all_found_in_order(case in cases()) {
        let (graph, expected) = (case.graph(), case.path_costs(case.source, 0));
        for routes in [graph.paths(case.source, case.target), graph.paths_by_yen(case.source, case.target)] {
            prop_assert_eq!(&case.replay(&first(routes, usize::MAX), true), &expected);
        }
    }

    #[test]
    fn a_limit_only_delays_a_route(case in cases(), max_cost in 0..20u32) {
        let graph = case.graph();
        let all = || methods(&graph, case.source, case.target).into_iter();
        for (unlimited, mut routes) in all().zip(all()) {
            for route in first(Ok(unlimited), K) {
                let mut tries = (0..).map(|nodes| Limits::new().nodes(nodes).cost(max_cost + nodes as u32 * 9));
                let found = tries.find_map(|limits| match routes.next_with(&mut limits.start()).unwrap() {
                    Outcome::Stopped(stop) if stop.lower_bound() <= route.cost() => None,
                    other => Some((other.cost(), limits.start().max_cost::<u32>() >= route.cost())),
                });
                prop_assert_eq!(found, Some((Some(route.cost()), true)));
            }
        }
    }

    #[test]
    fn reverse_distances_serve_every_source(case in cases()) {
        let graph = case.graph();
        let distances = ReverseDijkstra::new(&graph, case.target).unwrap();
        for source in 0..case.vertices {
            let expected = case.path_costs(source, 0).first().copied();
            let problem = Problem::new(&graph, source).goal_states([case.target]).with_heuristic(&distances);
            prop_assert_eq!(problem.astar().run().unwrap().cost(), expected);
            prop_assert_eq!(distances.distance(source).unwrap(), expected);
        }
    }
}

/// Large enough for repairs to be put back, and for the tree to grow in the middle of one.
#[test]
fn postponed_paths_agree_with_yen_on_sparse_grids() {
    for seed in 0..40 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let pairs = (0..380).flat_map(|v| [(v, v + 1), (v, v + 20)]);
        let mut edges: Vec<_> = pairs.map(|(a, b)| (a, b, rng.u32(0..=1 + seed as u32))).collect();
        edges.retain(|_| rng.u8(..10) < 6);
        let case = Case {
            vertices: 400,
            edges,
            undirected: true,
            source: rng.u32(..400),
            target: rng.u32(..400),
        };
        let graph = case.graph();
        let [_, _, fast, plain] =
            methods(&graph, case.source, case.target).map(|routes| first(Ok(routes), 300));
        assert_eq!(case.replay(&fast, true), case.replay(&plain, true));
    }
}

#[test]
fn the_routes_of_a_small_example() {
    let edges = [
        (0, 1, 1),
        (0, 2, 3),
        (0, 4, 1),
        (1, 2, 2),
        (1, 3, 2),
        (1, 4, 2),
        (2, 3, 1),
        (2, 4, 2),
        (3, 4, 2),
        (4, 0, 3),
    ];
    let graph = Graph::directed(5, edges).unwrap();
    let show = |routes| {
        let line =
            |r: &Route<'_, u32>| format!("{} {:?}\n", r.cost(), Vec::from_iter(r.vertices()));
        first(routes, 7).iter().map(line).collect::<String>()
    };
    insta::assert_snapshot!(format!(
        "walks\n{}paths\n{}",
        show(graph.walks(0, 4)),
        show(graph.paths(0, 4))
    ));
}

#[test]
fn endless_routes_stop_for_memory_and_cancellation() {
    let graph =
        Graph::directed(41, (0..120).map(|edge| (edge / 3, edge / 3 + 1, edge % 3))).unwrap();
    let cancel = Cancel::new();
    cancel.cancel();
    for (limits, reason) in [
        (Limits::new().memory(1 << 20), StopReason::Memory),
        (Limits::new().cancel(&cancel), StopReason::Cancelled),
    ] {
        for routes in [
            graph.walks(0, 40),
            graph.walks_by_astar(0, 40, usize::MAX),
            graph.paths(0, 40),
            graph.paths_by_yen(0, 40),
        ] {
            let (mut routes, mut budget) = (routes.unwrap(), limits.start());
            let end = std::iter::repeat_with(|| routes.next_with(&mut budget).unwrap())
                .find(|o| o.cost().is_none());
            let Some(Outcome::Stopped(stop)) = end else { panic!("{end:?}") };
            assert!(stop.reason() == reason && stop.stats().peak_memory < 3 << 19, "{stop:?}");
        }
    }
}

#[test]
fn bad_graphs_and_overflows_are_errors() {
    assert!(matches!(Graph::directed(2, [(0, 2, 1)]), Err(Error::NoSuchVertex { vertex: 2, .. })));
    assert!(matches!(
        Graph::directed(2, [(0, 1, 1.0), (0, 1, f64::NAN)]),
        Err(Error::BadWeight { edge: 1 })
    ));
    let ring = Graph::directed(1, [(0, 0, 100u8)]).unwrap();
    assert_eq!(ring.kth_walk(0, 0, 3).unwrap().unwrap().cost(), 200);
    assert!(matches!(ring.kth_walk(0, 0, 9), Err(Error::Search(search_core::Error::Overflow))));
}
