//! Routes against exhaustive enumeration, on multigraphs with loops, ties and zero-weight cycles.

use std::collections::HashSet;

use graphs::{Error, Graph, ReverseDijkstra, Route, Routes};
use proptest::prelude::*;
use search_core::internal::BudgetHooks;
use search_core::{Cancel, Limits, Outcome, Problem, Searcher, StopReason};

use crate::case::{Case, K, cases, first, hubs_and_long_roads};

fn methods(graph: &Graph<u32>, source: u32, target: u32) -> [Routes<'_, u32>; 4] {
    let methods = [
        graph.walks(source, target),
        graph.between(source, target).walks_by_astar(K),
        graph.paths(source, target),
        graph.between(source, target).paths_by_yen(),
    ];
    methods.map(Result::unwrap)
}

fn check_walks(case: &Case) {
    let graph = case.graph();
    let expected = case.walk_costs();
    let by_eppstein = first(graph.walks(case.source, case.target), K);
    assert_eq!(case.replay(&by_eppstein, false), expected);
    let by_astar = first(graph.between(case.source, case.target).walks_by_astar(K), usize::MAX);
    assert_eq!(case.replay(&by_astar, false), expected);
    let third = graph.walks(case.source, case.target).unwrap().nth(2).transpose().unwrap();
    assert_eq!(third.map(|route| route.cost()), expected.get(2).copied());
}

fn check_paths(case: &Case) {
    let graph = case.graph();
    let expected = case.path_costs(case.source, 0);
    let postponed = first(graph.paths(case.source, case.target), usize::MAX);
    assert_eq!(case.replay(&postponed, true), expected);
    let by_yen = first(graph.between(case.source, case.target).paths_by_yen(), usize::MAX);
    assert_eq!(case.replay(&by_yen, true), expected);
}

/// Asks for the next route under ever wider limits, and checks that it costs `expected`.
fn check_delayed_route(routes: &mut Routes<'_, u32>, first_max_cost: u32, expected: u32) {
    for nodes in 0..1000 {
        let max_cost = first_max_cost + 9 * nodes;
        let limits = Limits::new().nodes(nodes.into()).cost(max_cost);
        match routes.next_with(&mut limits.start()).unwrap() {
            Outcome::Stopped(stop) => assert!(stop.lower_bound() <= expected, "{stop:?}"),
            outcome => {
                assert_eq!(outcome.cost(), Some(expected));
                assert!(expected <= max_cost, "the cost limit of {max_cost} was passed");
                return;
            }
        }
    }
    panic!("the route of cost {expected} never came");
}

fn check_reverse_distances(case: &Case) {
    let graph = case.graph();
    let distances = ReverseDijkstra::new(&graph, case.target).unwrap();
    for source in 0..case.vertices {
        let expected = case.path_costs(source, 0).first().copied();
        let problem = Problem::new(&graph, source).goal_states([case.target]);
        assert_eq!(problem.with_heuristic(&distances).astar().run().unwrap().cost(), expected);
        assert_eq!(distances.distance(source).unwrap(), expected);
    }
}

proptest! {
    #![proptest_config(crate::seeded(1500))]

    #[test]
    fn walks_are_the_k_cheapest(case in cases()) {
        check_walks(&case);
    }

    #[test]
    fn paths_are_all_found_in_order(case in cases()) {
        check_paths(&case);
    }

    #[test]
    fn a_limit_only_delays_a_route(case in cases(), max_cost in 0..20u32) {
        let graph = case.graph();
        let all = || methods(&graph, case.source, case.target).into_iter();
        for (unlimited, mut limited) in all().zip(all()) {
            for route in first(Ok(unlimited), K) {
                check_delayed_route(&mut limited, max_cost, route.cost());
            }
        }
    }

    #[test]
    fn reverse_distances_serve_every_source(case in cases()) {
        check_reverse_distances(&case);
    }
}

/// Large enough for repairs to be put back, and for the tree to grow in the middle of one.
#[test]
fn postponed_paths_agree_with_yen_on_sparse_grids() {
    let mut compared = 0;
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
        compared += fast.len();
    }
    assert!(compared > 6000, "most ends are not connected: {compared} paths");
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
            graph.between(0, 40).walks_by_astar(usize::MAX),
            graph.paths(0, 40),
            graph.between(0, 40).paths_by_yen(),
        ] {
            let mut routes = routes.unwrap();
            let mut budget = limits.start();
            // More routes than that cannot fit, so a limit that is ignored fails rather than hangs.
            let end = std::iter::repeat_with(|| routes.next_with(&mut budget).unwrap())
                .take(100_000)
                .find(|o| o.cost().is_none());
            let Some(Outcome::Stopped(stop)) = end else { panic!("{end:?}") };
            assert_eq!(stop.reason(), reason);
            assert!(stop.stats().peak_memory < 3 << 19, "{stop:?}");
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
    assert_eq!(ring.walks(0, 0).unwrap().nth(2).unwrap().unwrap().cost(), 200);
    assert!(matches!(
        ring.walks(0, 0).unwrap().nth(8).unwrap(),
        Err(Error::Search(search_core::Error::Overflow))
    ));
}

#[test]
fn memory_that_the_caller_holds_counts_towards_the_limit() {
    const LIMIT: usize = 1 << 20;
    let graph = Graph::directed(2, [(0, 1, 1)]).unwrap();
    for mut routes in methods(&graph, 0, 1) {
        let mut budget = Limits::new().memory(LIMIT).start();
        let outcome = budget.with_held(LIMIT, |budget| routes.next_with(budget)).unwrap();
        let Outcome::Stopped(stop) = outcome else { panic!("{outcome:?}") };
        assert_eq!(stop.reason(), StopReason::Memory);
        assert_eq!(routes.next_with(&mut budget).unwrap().cost(), Some(1));
    }
}

/// The target's many neighbours make the tree outgrow its forecast, so some limits are noticed only
/// once the shortest path is known.
#[test]
fn a_stop_for_memory_repeats_no_route() {
    let graph = Graph::directed(300, (1..300).map(|tail| (tail, 0, tail))).unwrap();
    for limit in (0..60_000).step_by(250) {
        for mut routes in methods(&graph, 1, 0) {
            let outcome = routes.next_with(&mut Limits::new().memory(limit).start()).unwrap();
            let mut costs = Vec::from_iter(outcome.cost());
            costs.extend(routes.map(|route| route.unwrap().cost()));
            assert_eq!(costs, [1], "after a limit of {limit} bytes");
        }
    }
}

#[test]
fn only_a_route_that_overflows_is_an_error() {
    let mut rng = fastrand::Rng::with_seed(5);
    let mut endings = HashSet::new();
    for _ in 0..3000 {
        let vertices = rng.u32(2..=6);
        let mut edges = Vec::new();
        for _ in 0..rng.u32(..=2 * vertices) {
            let weight = if rng.u8(..3) == 0 { rng.u32(120..255) } else { rng.u32(1..40) };
            edges.push((rng.u32(..vertices), rng.u32(..vertices), weight));
        }
        let case = Case { vertices, edges, undirected: false, source: 0, target: 1 };
        let narrow_edges =
            case.edges.iter().map(|&(tail, head, weight)| (tail, head, weight as u8));
        let graph = Graph::directed(vertices as usize, narrow_edges).unwrap();
        let mut path_costs = case.path_costs(0, 1);
        path_costs.sort_unstable();
        let lists = [
            (graph.walks(0, 1), case.walk_costs()),
            (graph.between(0, 1).walks_by_astar(K), case.walk_costs()),
            (graph.paths(0, 1), path_costs.clone()),
            (graph.between(0, 1).paths_by_yen(), path_costs),
        ];
        for (routes, costs) in lists {
            // The routes that fit a byte, and then one error if there is any other.
            let mut expected: Vec<_> =
                costs.iter().take(K).map(|&cost| Some(cost).filter(|&cost| cost < 255)).collect();
            expected.dedup_by(|a, b| a.is_none() && b.is_none());
            let found = routes
                .unwrap()
                .take(K)
                .map(|route| route.ok().map(|route| u32::from(route.cost())));
            assert_eq!(Vec::from_iter(found), expected, "{case:?}");
            endings.insert(expected.last().map(Option::is_some));
        }
    }
    assert_eq!(endings.len(), 3, "lists that are empty, that end, and that overflow");
}

#[test]
fn hubs_and_sweeps_agree_with_yen() {
    let mut rng = fastrand::Rng::with_seed(11);
    for _ in 0..400 {
        let case = hubs_and_long_roads(&mut rng);
        let graph = case.graph();
        let first = |routes: Result<Routes<'_, u32>, Error>| -> Vec<(u32, Vec<u32>, Vec<u32>)> {
            let routes = routes.unwrap().take(120).map(Result::unwrap);
            routes
                .map(|route| (route.cost(), route.vertices().collect(), route.edges().collect()))
                .collect()
        };
        let found = first(graph.paths(case.source, case.target));
        let expected = first(graph.between(case.source, case.target).paths_by_yen());
        let costs = |routes: &[(u32, _, _)]| Vec::from_iter(routes.iter().map(|route| route.0));
        assert_eq!(costs(&found), costs(&expected), "{case:?}");
        assert_eq!(HashSet::<_>::from_iter(&found).len(), found.len(), "a path came twice");
        for (cost, vertices, edges) in found {
            assert_eq!(
                HashSet::<_>::from_iter(&vertices).len(),
                vertices.len(),
                "a path is not simple"
            );
            assert_eq!(edges.iter().map(|&edge| case.edges[edge as usize].2).sum::<u32>(), cost);
        }
    }
}

#[test]
fn deviations_into_one_long_road_are_not_searched_one_by_one() {
    const LENGTH: u32 = 2000;
    for road_ends_at in [0, 1, LENGTH / 2] {
        let chain = (0..LENGTH).map(|vertex| (vertex, vertex + 1, 1u32));
        let ramps = (road_ends_at..LENGTH).map(|vertex| (vertex, LENGTH + 1, 1));
        let road = (LENGTH + 1..2 * LENGTH).map(|vertex| (vertex, vertex + 1, 1));
        let edges = chain.chain(ramps).chain(road).chain([(2 * LENGTH, road_ends_at, 1)]);
        let graph = Graph::directed(2 * LENGTH as usize + 1, edges).unwrap();
        let mut paths = graph.paths(0, LENGTH).unwrap();
        let budget = &mut Limits::new().nodes(20 * u64::from(LENGTH)).start();
        assert_eq!(paths.next_with(budget).unwrap().cost(), Some(LENGTH));
        assert!(matches!(paths.next_with(budget).unwrap(), Outcome::Exhausted(_)));
    }
}

#[test]
fn the_arcs_of_a_hub_are_not_read_for_each_path() {
    const MIDDLES: u32 = 5000;
    let spokes = (2..2 + MIDDLES).flat_map(|middle| [(0, middle, middle), (middle, 1, 1)]);
    let graph = Graph::directed(2 + MIDDLES as usize, spokes).unwrap();
    let mut paths = graph.paths(0, 1).unwrap();
    let budget = &mut Limits::new().start();
    for middle in 2..1000 {
        let outcome = paths.next_with(budget).unwrap();
        assert_eq!(outcome.cost(), Some(middle + 1));
        assert!(outcome.stats().generated < 4 * u64::from(MIDDLES));
    }
}

#[test]
fn slices_of_one_node_list_every_route() {
    let mut rng = fastrand::Rng::with_seed(12);
    for _ in 0..60 {
        let case = hubs_and_long_roads(&mut rng);
        let graph = case.graph();
        let whole = methods(&graph, case.source, case.target);
        for (whole, mut sliced) in whole.into_iter().zip(methods(&graph, case.source, case.target))
        {
            let expected: Vec<_> = whole.take(12).map(|route| route.unwrap().cost()).collect();
            let mut found = Vec::new();
            for slice in 0.. {
                assert!(slice < 1_000_000, "no end to {case:?}");
                match sliced.next_with(&mut Limits::new().nodes(1).start()).unwrap() {
                    Outcome::Found(route) => found.push(route.cost()),
                    Outcome::Exhausted(_) => break,
                    Outcome::Stopped(_) => {}
                }
                if found.len() == 12 {
                    break;
                }
            }
            assert_eq!(found, expected, "{case:?}");
        }
    }
}

#[test]
fn pairs_of_costs_give_routes_or_a_refusal() {
    use search_core::Lex;
    let edges = [(0, 1, Lex(1u32, 9u32)), (0, 1, Lex(2, 0)), (1, 2, Lex(0, 5)), (1, 2, Lex(1, 1))];
    let graph = Graph::directed(3, edges).unwrap();
    for routes in [
        graph.paths(0, 2),
        graph.between(0, 2).paths_by_yen(),
        graph.between(0, 2).walks_by_astar(9),
    ] {
        let costs = Vec::from_iter(routes.unwrap().map(|route| route.unwrap().cost()));
        assert_eq!(costs, [Lex(1, 14), Lex(2, 5), Lex(2, 10), Lex(3, 1)]);
    }
    assert!(matches!(
        graph.walks(0, 2),
        Err(Error::Search(search_core::Error::UnsuitableCost { .. }))
    ));
}

#[test]
fn a_numbered_space_has_the_routes_of_the_space() {
    let mut rng = fastrand::Rng::with_seed(13);
    for _ in 0..100 {
        let case = hubs_and_long_roads(&mut rng);
        let graph = case.graph();
        let numbered = Graph::from_space(&graph, [case.source], &Limits::new()).unwrap();
        let target = numbered.vertex(&case.target).unwrap();
        let implicit = Problem::new(&graph, case.source).goal_states([case.target]).simple_paths();
        let expected: Vec<_> = implicit.take(30).map(|path| path.unwrap().cost()).collect();
        let routes: Vec<_> =
            numbered.graph().paths(0, target).unwrap().take(30).map(Result::unwrap).collect();
        assert_eq!(Vec::from_iter(routes.iter().map(Route::cost)), expected);
        for route in routes {
            let weights =
                route.edges().map(|edge| case.edges[*numbered.action(edge).unwrap() as usize].2);
            assert_eq!(weights.sum::<u32>(), route.cost());
            assert_eq!(numbered.state(route.vertices().last().unwrap()), Some(&case.target));
        }
    }
    let endless = search_core::from_states(|&n: &u64| [n + 1]);
    let stopped = Graph::from_space(endless, [0], &Limits::new().memory(1 << 20));
    assert!(matches!(stopped, Err(Error::Stopped(StopReason::Memory))));
}

#[test]
fn a_query_obeys_its_limits_and_its_list_resumes() {
    let road = Graph::undirected(50, (1..50).map(|town| (town - 1, town, 7u32))).unwrap();
    let few_nodes = Limits::new().nodes(5);
    let query = road.between(0, 49).within(&few_nodes);
    assert!(matches!(query.shortest(), Err(Error::Stopped(StopReason::Nodes))));
    let too_cheap = query.within(&Limits::new().cost(342)).shortest();
    assert!(matches!(too_cheap, Err(Error::Stopped(StopReason::Cost))));
    for routes in [query.walks(), query.walks_by_astar(2), query.paths(), query.paths_by_yen()] {
        let mut routes = routes.unwrap();
        assert!(matches!(routes.next(), Some(Err(Error::Stopped(StopReason::Nodes)))));
        assert!(routes.next().is_none());
        assert_eq!(routes.within(&Limits::new()).next().unwrap().unwrap().cost(), 343);
    }
}

proptest! {
    #![proptest_config(crate::seeded(100))]

    #[test]
    fn a_graph_is_rebuilt_from_its_ways_in_any_order(case in cases()) {
        let graph = case.graph();
        let ways_from =
            |tail| graph.edges_from(tail).map(move |(edge, head, weight)| (edge, (tail, head, weight)));
        let ways = (0..case.vertices).rev().flat_map(ways_from);
        let copy = Graph::with_edge_ids(graph.vertex_count(), graph.edge_count(), ways).unwrap();
        for vertex in 0..case.vertices {
            prop_assert!(copy.edges_from(vertex).eq(graph.edges_from(vertex)));
            prop_assert!(copy.edges_into(vertex).eq(graph.edges_into(vertex)));
        }
        prop_assert!(Graph::with_edge_ids(1, 1, [(1, (0, 0, 0u32))]).is_err());
    }
}
