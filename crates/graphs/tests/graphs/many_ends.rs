//! Matrices, distances with several ends, float hierarchies and merged edges, against brute force.

use std::collections::HashSet;

use fastrand::Rng;
use graphs::{Avoided, Error, Graph, Hierarchy, Route, Routes};
use search_core::{Cancel, Cost, Limits, StopReason};

const NONE: f64 = f64::INFINITY;

/// A multigraph whose vertices below `zones` are zones.
#[derive(Clone, Debug)]
struct Network {
    vertices: u32,
    edges: Vec<(u32, u32, f64)>,
    is_undirected: bool,
    zones: u32,
}

const WHOLE: &[f64] = &[0.0, 1.0, 1.0, 2.0, 30.0, 120.0];
/// Sums of these tie only up to rounding, or swallow each other.
const FLOATS: [&[f64]; 3] =
    [&[0.1, 0.2, 0.3, 0.0], &[0.0, 1e-20, 1e-9, 0.7, 1e15, NONE], &[0.1, 1e-17]];

impl Network {
    fn random(rng: &mut Rng, most_vertices: u32, weights: &[f64]) -> Self {
        let vertices = rng.u32(1..=most_vertices);
        let count = rng.u32(..=3 * vertices);
        let edge = |_| (rng.u32(..vertices), rng.u32(..vertices), *rng.choice(weights).unwrap());
        let edges = (0..count).map(edge).collect();
        let zones = if rng.bool() { 0 } else { rng.u32(..=vertices.min(4)) };
        Self { vertices, edges, is_undirected: rng.bool(), zones }
    }

    fn graph<W: Cost>(&self) -> Graph<W> {
        let edges = self.edges.iter().map(|&(tail, head, weight)| (tail, head, W::at_most(weight)));
        let vertices = self.vertices as usize;
        let graph = if self.is_undirected {
            Graph::undirected(vertices, edges)
        } else {
            Graph::directed(vertices, edges)
        };
        graph.unwrap().with_zones(self.zones).unwrap()
    }

    fn arcs(&self) -> Vec<(u32, u32, f64)> {
        let back = self.edges.iter().filter(|edge| self.is_undirected && edge.0 != edge.1);
        self.edges
            .iter()
            .copied()
            .chain(back.map(|&(tail, head, weight)| (head, tail, weight)))
            .collect()
    }

    /// Returns all distances, by Floyd and Warshall's method with no zone in between.
    fn distances(&self) -> Vec<Vec<f64>> {
        let size = self.vertices as usize;
        let mut distances = vec![vec![NONE; size]; size];
        for (tail, head, weight) in
            self.arcs().into_iter().chain((0..self.vertices).map(|v| (v, v, 0.0)))
        {
            let known = &mut distances[tail as usize][head as usize];
            *known = weight.min(*known);
        }
        for via in self.zones as usize..size {
            for from in 0..size {
                for to in 0..size {
                    distances[from][to] =
                        distances[from][to].min(distances[from][via] + distances[via][to]);
                }
            }
        }
        distances
    }

    fn some_vertices(&self, rng: &mut Rng, most: usize) -> Vec<u32> {
        (0..rng.usize(..=most)).map(|_| rng.u32(..self.vertices)).collect()
    }

    /// Closes some edges and vertices, and returns the network that is left, and those vertices.
    fn avoid<W: Cost>(&self, rng: &mut Rng, graph: &Graph<W>) -> (Avoided, Self, Vec<u32>) {
        let vertices = self.some_vertices(rng, 1);
        let edges = Vec::from_iter((0..self.edges.len() as u32).filter(|_| rng.u8(..5) == 0));
        let mut left = self.clone();
        for (edge, id) in left.edges.iter_mut().zip(0..) {
            if edges.contains(&id) || vertices.contains(&edge.0) || vertices.contains(&edge.1) {
                edge.2 = NONE;
            }
        }
        (Avoided::new(graph, vertices.clone(), edges).unwrap(), left, vertices)
    }

    /// Checks that a route follows its edges and costs their sum.
    fn replay(&self, route: &Route<'_, f64>, ends: [u32; 2]) {
        let vertices = Vec::from_iter(route.vertices().take(1000));
        assert_eq!([vertices[0], vertices[vertices.len() - 1]], ends);
        let mut cost = 0.0;
        for (pair, edge) in vertices.windows(2).zip(route.edges()) {
            let (tail, head, weight) = self.edges[edge as usize];
            assert!(pair == [tail, head] || (self.is_undirected && pair == [head, tail]));
            cost += weight;
        }
        assert_close(route.cost(), cost);
    }
}

#[track_caller]
fn assert_close(found: f64, expected: f64) {
    let is_close = expected < NONE && (found - expected).abs() <= 1e-11 * expected;
    assert!(found == expected || is_close, "found {found}, but expected {expected}");
}

fn check_matrices<W: Cost>(network: &Network, rng: &mut Rng) {
    let graph = network.graph::<W>();
    let hierarchy = Hierarchy::new(&graph, &Limits::new()).unwrap();
    let distances = network.distances();
    let origins = network.some_vertices(rng, 20);
    let destinations = network.some_vertices(rng, 20);
    let max_cost = if rng.bool() { NONE } else { 40.05 };
    let within = |distance: f64| if distance <= max_cost { distance } else { NONE };
    let row = |&from: &u32| {
        Vec::from_iter(destinations.iter().map(|&to| within(distances[from as usize][to as usize])))
    };
    let expected = Vec::from_iter(origins.iter().map(row));
    let overflows =
        expected.iter().flatten().any(|&cost| cost < NONE && W::at_most(cost) == W::INFINITE);
    for hierarchy in [None, Some(&hierarchy)] {
        let matrix = graph.matrix(origins.clone(), destinations.clone()).unwrap();
        let rows = matrix
            .with_hierarchy(hierarchy)
            .max_cost(W::at_most(max_cost))
            .collect::<Result<Vec<_>, _>>();
        assert_eq!(
            matches!(rows, Err(Error::Search(search_core::Error::Overflow))),
            overflows,
            "{network:?}"
        );
        let Ok(rows) = rows else { continue };
        assert!(rows.iter().map(Vec::len).eq(expected.iter().map(Vec::len)));
        for (&found, &expected) in rows.iter().flatten().zip(expected.iter().flatten()) {
            assert_close(if found == W::INFINITE { NONE } else { found.to_f64() }, expected);
        }
    }
}

#[test]
fn a_matrix_has_every_distance_with_or_without_a_hierarchy() {
    let rng = &mut Rng::with_seed(1);
    for round in 0..600 {
        let whole = Network::random(rng, 25, WHOLE);
        check_matrices::<u64>(&whole, rng);
        check_matrices::<u8>(&whole, rng);
        check_matrices::<f64>(&Network::random(rng, 25, FLOATS[round % 3]), rng);
    }
}

#[test]
fn a_matrix_streams_in_less_memory_than_it_fills_and_resumes_after_a_stop() {
    let road = Graph::undirected(900, (1..900).map(|town| (town - 1, town, 1u64))).unwrap();
    let hierarchy = Hierarchy::new(&road, &Limits::new()).unwrap();
    let cancel = Cancel::new();
    cancel.cancel();
    for (hierarchy, columns) in
        [(None, 900), (Some(&hierarchy), 900), (None, 40), (Some(&hierarchy), 40)]
    {
        let mut matrix = road.matrix(0..900, 0..columns).unwrap().with_hierarchy(hierarchy);
        for (limits, reason) in [
            (Limits::new().memory(1000), StopReason::Memory),
            (Limits::new().cancel(&cancel), StopReason::Cancelled),
        ] {
            matrix = matrix.within(&limits);
            assert!(matches!(matrix.next(), Some(Err(Error::Stopped(stop))) if stop == reason));
            assert!(matrix.next().is_none());
        }
        let rows = matrix.within(&Limits::new().memory(250_000)).map(Result::unwrap);
        assert!(
            rows.eq((0..900u32)
                .map(|from| Vec::from_iter((0..columns).map(|to| u64::from(from.abs_diff(to))))))
        );
    }
    assert!(matches!(road.matrix([0], [900]), Err(Error::NoSuchVertex { vertex: 900, .. })));
}

#[test]
fn a_tall_matrix_needs_little_more_memory_than_one_cost() {
    let road = Graph::undirected(4000, (1..4000).map(|town| (town - 1, town, 1u64))).unwrap();
    let rows = road.matrix(0..4000, [0]).unwrap().within(&Limits::new().memory(105_000));
    assert!(rows.map(Result::unwrap).eq((0..4000).map(|cost| vec![cost])));
}

#[test]
fn each_vertex_has_its_nearest_end() {
    let rng = &mut Rng::with_seed(2);
    for _ in 0..3000 {
        let network = Network::random(rng, 10, WHOLE);
        let graph = network.graph::<u32>();
        let (avoided, left, closed) = network.avoid(rng, &graph);
        let distances = left.distances();
        let mut ends = network.some_vertices(rng, 3);
        let is_backward = rng.bool();
        let list = if is_backward {
            graph.distances_to(ends.clone())
        } else {
            graph.distances_from(ends.clone())
        };
        let listed = Vec::from_iter(list.unwrap().avoiding(&avoided).unwrap().map(Result::unwrap));

        ends.retain(|end| !closed.contains(end));
        let turned = |near: u32, far: u32| if is_backward { (far, near) } else { (near, far) };
        let distance = |end, vertex| {
            let (from, to) = turned(end, vertex);
            distances[from as usize][to as usize]
        };
        let least = |vertex| ends.iter().map(|&end| distance(end, vertex)).fold(NONE, f64::min);
        let mut vertices = Vec::from_iter(listed.iter().map(|found| found.vertex));
        vertices.sort_unstable();
        assert!(
            vertices.into_iter().eq((0..network.vertices).filter(|&vertex| least(vertex) < NONE)),
            "{network:?}"
        );
        assert!(listed.is_sorted_by_key(|found| found.cost));
        for (position, found) in listed.iter().enumerate() {
            assert!(ends.contains(&found.nearest));
            assert_eq!(
                [least(found.vertex), distance(found.nearest, found.vertex)],
                [f64::from(found.cost); 2]
            );
            assert_eq!(found.parent.is_none(), ends.contains(&found.vertex));
            let Some(parent) = found.parent else { continue };
            let parent =
                listed[..position].iter().find(|earlier| earlier.vertex == parent).unwrap();
            let (tail, head) = turned(parent.vertex, found.vertex);
            assert!(left.arcs().contains(&(tail, head, f64::from(found.cost - parent.cost))));
            assert_eq!(parent.nearest, found.nearest);
        }
    }
}

fn first<W: Cost>(routes: Result<Routes<'_, W>, Error>) -> Vec<Route<'_, W>> {
    routes.unwrap().take(12).map(Result::unwrap).collect()
}

#[test]
fn a_hierarchy_of_floats_gives_the_same_costs_up_to_rounding() {
    let rng = &mut Rng::with_seed(3);
    for round in 0..1500 {
        let network = Network::random(rng, 16, FLOATS[round % 3]);
        let graph = network.graph::<f64>();
        let mut stored = Vec::new();
        Hierarchy::new(&graph, &Limits::new()).unwrap().write(&mut stored).unwrap();
        let hierarchy = Hierarchy::read(&graph, &stored[..], &Limits::new()).unwrap();
        let (avoided, left, closed) = network.avoid(rng, &graph);
        let ends = [rng.u32(..network.vertices), rng.u32(..network.vertices)];
        let plain = graph.between(ends[0], ends[1]);
        let is_narrowed = round % 4 == 0 && closed.is_empty();
        let (plain, network) =
            if is_narrowed { (plain.avoiding(&avoided), &left) } else { (plain, &network) };
        let prepared = plain.with_hierarchy(&hierarchy);

        let shortest = prepared.shortest().unwrap();
        let distance = network.distances()[ends[0] as usize][ends[1] as usize];
        assert_close(shortest.as_ref().map_or(NONE, Route::cost), distance);
        shortest.iter().for_each(|route| network.replay(route, ends));
        for (found, expected, are_simple) in [
            (prepared.paths(), plain.paths_by_yen(), true),
            (prepared.walks(), plain.walks_by_astar(12), false),
        ] {
            let [found, expected] = [found, expected].map(first);
            assert_eq!(found.len(), expected.len(), "{network:?}");
            for (found, expected) in found.iter().zip(expected) {
                assert_close(found.cost(), expected.cost());
                network.replay(found, ends);
                let distinct = HashSet::<u32>::from_iter(found.vertices()).len();
                assert!(!are_simple || distinct == found.vertices().count());
            }
        }
    }
}

fn fixture_network() -> Network {
    let ring = (0..12).map(|v| (v, (v + 1) % 12, 0.1 * f64::from(v % 4)));
    let edges = ring.chain([(0, 6, 0.45), (9, 2, 1e-3), (4, 10, NONE)]).collect();
    Network { vertices: 12, edges, is_undirected: true, zones: 0 }
}

#[test]
fn a_hierarchy_of_floats_of_version_1_opens() {
    let network = fixture_network();
    let graph = network.graph::<f64>();
    let stored = include_bytes!("../fixtures/version-1-floats.hierarchy");
    let hierarchy = Hierarchy::read(&graph, &stored[..], &Limits::new()).unwrap();
    let rows = graph.matrix(0..12, 0..12).unwrap().with_hierarchy(&hierarchy).map(Result::unwrap);
    for (found, expected) in rows.flatten().zip(network.distances().concat()) {
        assert_close(found, expected);
    }
}

#[test]
fn merging_parallel_edges_lists_the_routes_of_the_graph_without_them() {
    let rng = &mut Rng::with_seed(4);
    for round in 0..2000 {
        let network = Network::random(rng, 5, WHOLE);
        let graph = network.graph::<u32>();
        let hierarchy = Hierarchy::new(&graph, &Limits::new()).unwrap();
        let (avoided, left, closed) = network.avoid(rng, &graph);
        let [from, to] = [(); 2].map(|()| rng.u32(..network.vertices));
        if closed.contains(&from) || closed.contains(&to) {
            continue;
        }
        let mut query = graph
            .between(from, to)
            .merge_parallel()
            .with_hierarchy((round % 2 == 0).then_some(&hierarchy));
        let mut arcs = network.arcs();
        if rng.bool() {
            query = query.avoiding(&avoided);
            arcs = left.arcs();
        }
        arcs.sort_by(|a, b| a.partial_cmp(b).unwrap());
        arcs.dedup_by_key(|arc| (arc.0, arc.1));
        arcs.retain(|arc| arc.2 < NONE);
        let simple = Network { edges: arcs, is_undirected: false, ..network }.graph::<u32>();
        let paths = first(simple.between(from, to).paths_by_yen());
        let walks = first(simple.between(from, to).walks_by_astar(12));
        for (found, expected) in [
            (query.paths(), &paths),
            (query.paths_by_yen(), &paths),
            (query.walks(), &walks),
            (query.walks_by_astar(12), &walks),
        ] {
            let found = first(found);
            assert!(found.iter().map(Route::cost).eq(expected.iter().map(Route::cost)));
            let lists = HashSet::<Vec<u32>>::from_iter(
                found.iter().map(|route| route.vertices().collect()),
            );
            assert_eq!(lists.len(), found.len());
        }
    }
}

/// Each kind of query leaves its marks in arrays that the next one is lent.
#[test]
fn queries_on_one_graph_answer_as_on_a_fresh_one() {
    let rng = &mut Rng::with_seed(5);
    let edges =
        Vec::from_iter((0..6000).map(|v| (v / 2, (v / 2 + rng.u32(1..9)) % 3000, rng.u32(1..9))));
    let graph = Graph::undirected(3000, edges).unwrap();
    let hierarchy = Hierarchy::new(&graph, &Limits::new()).unwrap();
    for _ in 0..200 {
        let from = rng.u32(..3000);
        let reach = [2, 20, 900][rng.usize(..3)];
        let to = (from + rng.u32(..reach)) % 3000;
        let hierarchy = rng.bool().then_some(&hierarchy);
        let answers = |graph: &Graph<u32>| {
            let query = graph.between(from, to).with_hierarchy(hierarchy);
            let mut routes =
                [first(query.paths()), first(query.walks()), first(query.max_routes(1).paths())]
                    .concat();
            routes.extend(
                query
                    .alternatives(2, 0.5, &Limits::new())
                    .unwrap()
                    .routes()
                    .iter()
                    .map(|found| found.route.clone()),
            );
            let near = Vec::from_iter(
                graph.distances_from([from, to]).unwrap().take(9).map(Result::unwrap),
            );
            (Vec::from_iter(routes.iter().map(|route| Vec::from_iter(route.edges()))), near)
        };
        assert_eq!(answers(&graph), answers(&graph.clone()));
    }
}
