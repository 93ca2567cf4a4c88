//! Cutoffs, avoiding and hierarchies in every combination, against exhaustive enumeration.

use std::collections::HashSet;

use graphs::{Avoided, Error, Graph, Hierarchy, Route, RouteQuery, Routes};
use proptest::collection::vec;
use proptest::prelude::*;
use search_core::{Lex, Limits, Outcome, StopReason};

use crate::case::{Case, K, cases, first, hubs_and_long_roads};

/// What narrows a query.
#[derive(Clone, Debug)]
pub(crate) struct Narrowing {
    /// Taken modulo the numbers that the graph has.
    vertices: Vec<u32>,
    edges: Vec<u32>,
    pub(crate) max_cost: Option<u32>,
    pub(crate) stretch_percent: Option<u32>,
}

pub(crate) fn narrowings() -> impl Strategy<Value = Narrowing> {
    let vertices = prop_oneof![2 => Just(vec![]), 1 => vec(0..100u32, 1..=2)];
    let max_cost = prop::option::weighted(0.3, prop_oneof![0..6u32, 0..120u32]);
    let stretch = prop::option::weighted(0.4, prop_oneof![Just(100), 100..300u32]);
    (vertices, vec(0..100u32, 0..=2), max_cost, stretch).prop_map(
        |(vertices, edges, max_cost, stretch_percent)| Narrowing {
            vertices,
            edges,
            max_cost,
            stretch_percent,
        },
    )
}

impl Narrowing {
    pub(crate) fn avoided(&self, graph: &Graph<u32>) -> Avoided {
        let vertices = self.vertices.iter().map(|vertex| vertex % graph.vertex_count() as u32);
        let edges =
            self.edges.iter().filter_map(|edge| edge.checked_rem(graph.edge_count() as u32));
        Avoided::new(graph, vertices, edges).unwrap()
    }

    pub(crate) fn apply<'g, 'l>(
        &self,
        mut query: RouteQuery<'g, 'l, u32>,
    ) -> RouteQuery<'g, 'l, u32> {
        if let Some(cost) = self.max_cost {
            query = query.max_cost(cost);
        }
        if let Some(percent) = self.stretch_percent {
            query = query.max_stretch(f64::from(percent) / 100.0);
        }
        query
    }

    /// Cuts off a sorted list of costs.
    pub(crate) fn cut(&self, mut costs: Vec<u32>) -> Vec<u32> {
        let shortest = costs.first().copied().unwrap_or(0);
        costs.retain(|&cost| self.max_cost.is_none_or(|max_cost| cost <= max_cost));
        costs.retain(|&cost| self.stretch_percent.is_none_or(|p| 100 * cost <= p * shortest));
        costs
    }
}

/// Returns the case with what is avoided really taken out, or `None` if that includes an end.
pub(crate) fn without(case: &Case, avoided: &Avoided) -> Option<Case> {
    let mut edges = Vec::new();
    for (&(tail, head, weight), edge) in case.edges.iter().zip(0..) {
        if !avoided.has_edge(edge) && !avoided.has_vertex(tail) && !avoided.has_vertex(head) {
            edges.push((tail, head, weight));
        }
    }
    let has_ends = !avoided.has_vertex(case.source) && !avoided.has_vertex(case.target);
    has_ends.then(|| Case { edges, ..case.clone() })
}

pub(crate) fn check_avoids(route: &Route<'_, u32>, avoided: &Avoided) {
    assert!(!route.vertices().any(|vertex| avoided.has_vertex(vertex)));
    assert!(!route.edges().any(|edge| avoided.has_edge(edge)));
}

/// Takes up to `k` routes, on budgets of one node each.
fn first_in_slices(routes: Result<Routes<'_, u32>, Error>, k: usize) -> Vec<Route<'_, u32>> {
    let mut routes = routes.unwrap();
    let mut found = Vec::new();
    for _ in 0..1_000_000 {
        match routes.next_with(&mut Limits::new().nodes(1).start()).unwrap() {
            Outcome::Found(route) => found.push(route.into_path()),
            Outcome::Exhausted(_) => return found,
            Outcome::Stopped(stop) => assert_eq!(stop.reason(), StopReason::Nodes),
        }
        if found.len() == k {
            return found;
        }
    }
    panic!("the slices make no progress");
}

fn check_query(case: &Case, narrowing: &Narrowing) {
    let graph = case.graph();
    let avoided = narrowing.avoided(&graph);
    let rest = without(case, &avoided);
    let walks = narrowing.cut(rest.as_ref().map_or(vec![], Case::walk_costs));
    let mut paths = narrowing.cut(rest.map_or(vec![], |rest| rest.path_costs(rest.source, 0)));
    paths.truncate(K);
    let shortest = &paths[..paths.len().min(1)];

    let hierarchy = Hierarchy::new(&graph, &Limits::new()).unwrap();
    for hierarchy in [None, Some(&hierarchy)] {
        let query = graph.between(case.source, case.target).avoiding(&avoided);
        let query = narrowing.apply(query).with_hierarchy(hierarchy);
        for take in [first, first_in_slices] {
            let check = |routes, is_simple, expected: &[u32]| {
                let routes = take(routes, K);
                assert_eq!(case.replay(&routes, is_simple), expected, "{hierarchy:?}");
                for route in &routes {
                    check_avoids(route, &avoided);
                }
            };
            check(query.walks(), false, &walks);
            check(query.walks_by_astar(K), false, &walks);
            check(query.paths(), true, &paths);
            check(query.paths_by_yen(), true, &paths);
            check(query.max_routes(1).walks(), true, shortest);
            check(query.max_routes(1).paths(), true, shortest);
            check(query.max_routes(2).paths(), true, &paths[..paths.len().min(2)]);
        }
    }
}

proptest! {
    #![proptest_config(crate::seeded(3000))]

    #[test]
    fn narrowed_lists_are_exact(case in cases(), narrowing in narrowings()) {
        check_query(&case, &narrowing);
    }
}

#[test]
fn hubs_and_sweeps_agree_with_yen_when_prepared_or_avoiding() {
    let mut rng = fastrand::Rng::with_seed(21);
    for _ in 0..200 {
        let case = hubs_and_long_roads(&mut rng);
        let graph = case.graph();
        let edges = Vec::from_iter((0..rng.u8(..3)).map(|_| rng.u32(..case.edges.len() as u32)));
        let avoided = Avoided::new(&graph, [], edges).unwrap();
        let hierarchy = Hierarchy::new(&graph, &Limits::new()).unwrap();
        let query = graph.between(case.source, case.target).avoiding(&avoided);
        let query = query.max_cost(rng.u32(..1000));
        let expected = case.replay(&first(query.paths_by_yen(), 60), true);
        for query in [query, query.with_hierarchy(&hierarchy)] {
            assert_eq!(case.replay(&first(query.paths(), 60), true), expected, "{case:?}");
        }
    }
}

#[test]
fn only_a_route_that_overflows_is_an_error_whatever_finds_it() {
    let mut rng = fastrand::Rng::with_seed(22);
    let mut endings = HashSet::new();
    for _ in 0..3000 {
        let vertices = rng.u32(3..=6);
        let mut edges = Vec::new();
        for _ in 0..rng.u32(1..=2 * vertices) {
            let weight = if rng.bool() { rng.u32(100..255) } else { rng.u32(..40) };
            edges.push((rng.u32(..vertices), rng.u32(..vertices), weight));
        }
        let narrow_edges = edges.iter().map(|&(tail, head, weight)| (tail, head, weight as u8));
        let graph = Graph::directed(vertices as usize, narrow_edges).unwrap();
        let case = Case { vertices, edges, undirected: false, source: 0, target: 1 };
        let avoided = Avoided::new(&graph, [], rng.bool().then_some(0)).unwrap();
        let costs = without(&case, &avoided).unwrap().path_costs(0, 0);
        // The routes that fit a byte, and then one error if there is any other.
        let mut expected = Vec::from_iter(costs.iter().map(|&cost| (cost < 255).then_some(cost)));
        expected.dedup_by(|a, b| a.is_none() && b.is_none());
        endings.insert(expected.first().map(Option::is_some));

        let hierarchy = Hierarchy::new(&graph, &Limits::new()).unwrap();
        for hierarchy in [None, Some(&hierarchy)] {
            let query = graph.between(0, 1).avoiding(&avoided).with_hierarchy(hierarchy);
            let costs_of = |query: RouteQuery<'_, '_, u8>| {
                let routes = query.paths().unwrap();
                Vec::from_iter(routes.map(|route| route.ok().map(|route| route.cost().into())))
            };
            assert_eq!(costs_of(query), expected, "{case:?}");
            assert_eq!(costs_of(query.max_routes(1)).first(), expected.first(), "{case:?}");
            assert!(costs_of(query.max_cost(254)).iter().all(Option::is_some), "{case:?}");
            let alternatives = query.alternatives(2, 0.5, &Limits::new());
            assert_eq!(alternatives.is_err(), expected.first() == Some(&None), "{case:?}");
        }
    }
    assert_eq!(endings.len(), 3, "no route, one that fits, and one that overflows");
}

#[test]
fn a_stretch_is_the_decimal_as_written() {
    let costs = |weights: [u64; 3], stretch| {
        let graph = Graph::directed(2, weights.map(|weight| (0, 1, weight))).unwrap();
        let routes = graph.between(0, 1).max_stretch(stretch).paths().unwrap();
        Vec::from_iter(routes.map(|route| route.unwrap().cost()))
    };
    assert_eq!(costs([100, 115, 116], 1.15), [100, 115]);
    let huge = 1 << 62;
    assert_eq!(costs([huge, huge, huge + 1], 1.0), [huge, huge]);
    assert_eq!(costs([huge, huge / 2 * 3, huge / 2 * 3 + 1], 1.5), [huge, huge / 2 * 3]);
    assert_eq!(costs([1, 2, huge], 1e300), [1, 2, huge]);
    assert_eq!(costs([0, 0, 1], 1e300), [0, 0]);
    assert_eq!(costs([0, 0, 1], f64::INFINITY), [0, 0, 1]);
}

#[test]
fn bad_requests_are_errors() {
    let graph = Graph::directed(2, [(0, 1, 1.5)]).unwrap();
    let query = graph.between(0, 1);
    for stretch in [0.99, f64::NAN] {
        assert!(matches!(query.max_stretch(stretch).paths(), Err(Error::BadStretch { .. })));
    }
    assert!(query.max_cost(f64::NAN).walks().is_err());
    assert_eq!(query.max_cost(-1.0).paths().unwrap().count(), 0);
    assert!(matches!(Avoided::new(&graph, [2], []), Err(Error::NoSuchVertex { vertex: 2, .. })));
    assert!(matches!(Avoided::new(&graph, [], [1]), Err(Error::NoSuchEdge { edge: 1, .. })));
    let larger = Graph::directed(3, [(0, 1, 1.5)]).unwrap();
    let foreign = Avoided::new(&larger, [], [0]).unwrap();
    assert!(matches!(query.avoiding(&foreign).shortest(), Err(Error::ForeignAvoided)));

    let pairs =
        Graph::directed(2, [Lex(1u8, 2u8), Lex(1, 2), Lex(1, 3)].map(|w| (0, 1, w))).unwrap();
    assert_eq!(pairs.between(0, 1).max_stretch(1.0).paths().unwrap().count(), 2);
    assert!(pairs.between(0, 1).max_stretch(1.1).paths().is_err());
}

/// A dead end beside the route is proven one only by a search of the whole graph.
#[test]
fn a_cutoff_ends_the_search_at_once() {
    const LENGTH: u32 = 50_000;
    let dead_end = LENGTH + 1;
    let road = (0..LENGTH).map(|vertex| (vertex + 1, vertex, 1u32));
    let graph = Graph::directed(LENGTH as usize + 2, road.chain([(5, dead_end, 1)])).unwrap();
    let near = graph.between(10, 0).max_stretch(2.0);
    let far = graph.between(LENGTH, 0).max_cost(20);
    for (query, count) in [(near, 1), (far, 0), (far.max_routes(1), 0)] {
        for routes in [query.walks(), query.paths()] {
            let mut routes = routes.unwrap();
            let budget = &mut Limits::new().nodes(100).start();
            for _ in 0..count {
                assert_eq!(routes.next_with(budget).unwrap().cost(), Some(10));
            }
            assert!(matches!(routes.next_with(budget).unwrap(), Outcome::Exhausted(_)));
        }
    }
}

#[test]
fn endless_ties_obey_the_limits() {
    let graph = Graph::undirected(3, [(0, 1, 0u32), (1, 2, 4)]).unwrap();
    let mut walks = graph.between(0, 2).max_stretch(1.0).walks().unwrap();
    let budget = &mut Limits::new().nodes(1000).start();
    let mut count = 0;
    let stop = loop {
        match walks.next_with(budget).unwrap() {
            Outcome::Found(walk) => assert_eq!(walk.cost(), 4),
            Outcome::Exhausted(_) => panic!("the free edge can be walked for ever"),
            Outcome::Stopped(stop) => break stop,
        }
        count += 1;
        assert!(count <= 1000);
    };
    assert_eq!((stop.reason(), stop.lower_bound()), (StopReason::Nodes, 4));
}

#[test]
fn a_lower_cost_limit_stops_a_list_and_its_cutoff_ends_it() {
    let graph = Graph::directed(2, [(0, 1, 3u32), (0, 1, 6), (0, 1, 9)]).unwrap();
    let mut paths = graph.between(0, 1).max_cost(7).paths().unwrap();
    let mut next = |limit: u32| paths.next_with(&mut Limits::new().cost(limit).start()).unwrap();
    assert_eq!(next(5).cost(), Some(3));
    assert!(matches!(next(5), Outcome::Stopped(_)));
    assert_eq!(next(8).cost(), Some(6));
    assert!(matches!(next(8), Outcome::Exhausted(_)));
}
