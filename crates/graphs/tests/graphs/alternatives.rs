//! The promises of alternative routes, each worked out again from the list of edges.

use std::collections::HashSet;

use graphs::{Alternatives, Error, Graph, Hierarchy, Route};
use proptest::prelude::*;
use search_core::{Limits, StopReason};

use crate::case::{Case, cases};
use crate::queries::{Narrowing, check_avoids, narrowings, without};

/// Counts by pairs of vertices, so that a parallel edge is shared too.
fn overlap(case: &Case, cheaper: &Route<'_, u32>, dearer: &Route<'_, u32>) -> f64 {
    let pairs = |route: &Route<'_, u32>| {
        let steps = route.vertices().zip(route.vertices().skip(1));
        Vec::from_iter(steps.map(|(a, b)| if case.undirected && b < a { (b, a) } else { (a, b) }))
    };
    let dearer_pairs = pairs(dearer);
    let mut shared = 0;
    for (pair, edge) in pairs(cheaper).iter().zip(cheaper.edges()) {
        if dearer_pairs.contains(pair) {
            shared += case.edges[edge as usize].2;
        }
    }
    if shared == 0 { 0.0 } else { f64::from(shared) / f64::from(cheaper.cost()) }
}

/// Checks all but the cutoffs, and returns the costs.
fn check_list(case: &Case, found: &Alternatives<'_, u32>, max_overlap: f64) -> Vec<u32> {
    let routes = Vec::from_iter(found.routes().iter().map(|found| found.route.clone()));
    let costs = case.replay(&routes, true);
    assert!(costs.is_sorted());
    let ways =
        HashSet::<Vec<u32>>::from_iter(routes.iter().map(|route| route.vertices().collect()));
    assert_eq!(ways.len(), routes.len(), "two routes differ only in a parallel edge");
    for (position, alternative) in found.routes().iter().enumerate() {
        let route = &alternative.route;
        let overlaps = routes[..position].iter().map(|earlier| overlap(case, earlier, route));
        assert_eq!(alternative.overlap, overlaps.fold(0.0, f64::max));
        assert!(alternative.overlap <= max_overlap);
        let is_tie = route.cost() == costs[0];
        let stretch = if is_tie { 1.0 } else { f64::from(route.cost()) / f64::from(costs[0]) };
        assert_eq!(alternative.stretch, stretch);
    }
    costs
}

fn check_alternatives(case: &Case, narrowing: &Narrowing, max_overlap: f64) {
    let graph = case.graph();
    let avoided = narrowing.avoided(&graph);
    let all = without(case, &avoided).map_or(vec![], |rest| rest.path_costs(rest.source, 0));
    let mut with_default = narrowing.clone();
    with_default.stretch_percent.get_or_insert(125);
    let allowed = with_default.cut(all);

    let hierarchy = Hierarchy::new(&graph, &Limits::new()).unwrap();
    for hierarchy in [None, Some(&hierarchy)] {
        let query = graph.between(case.source, case.target).avoiding(&avoided);
        let query = narrowing.apply(query).with_hierarchy(hierarchy);
        let found = query.alternatives(4, max_overlap, &Limits::new()).unwrap();
        assert_eq!(found.stopped, None);
        let costs = check_list(case, &found, max_overlap);
        assert_eq!(costs.first(), allowed.first());
        assert!(costs.len() <= 4 && costs.last() <= allowed.last());
        for alternative in found.routes() {
            check_avoids(&alternative.route, &avoided);
        }
    }
}

proptest! {
    #![proptest_config(crate::seeded(2000))]

    #[test]
    fn alternatives_keep_their_promises(case in cases(), narrowing in narrowings(), tenths in 0..=10u8) {
        check_alternatives(&case, &narrowing, f64::from(tenths) / 10.0);
    }
}

/// Returns a town of 20 by 20 crossings, in which every street has two lanes.
fn town(rng: &mut fastrand::Rng, weights: std::ops::RangeInclusive<u32>) -> Case {
    let mut edges = Vec::new();
    for vertex in 0..400 {
        for (next, exists) in [(vertex + 1, vertex % 20 < 19), (vertex + 20, vertex < 380)] {
            if exists {
                edges.extend([(vertex, next, rng.u32(weights.clone())); 2]);
            }
        }
    }
    Case { vertices: 400, edges, undirected: true, source: 21, target: 378 }
}

#[test]
fn a_town_has_three_alternatives_whatever_its_weights() {
    let mut rng = fastrand::Rng::with_seed(31);
    for weights in [0..=0, 1..=1, 1..=2, 10..=30] {
        let case = town(&mut rng, weights);
        let graph = case.graph();
        let hierarchy = Hierarchy::new(&graph, &Limits::new()).unwrap();
        for hierarchy in [None, Some(&hierarchy)] {
            let query = graph.between(case.source, case.target).with_hierarchy(hierarchy);
            let found = query.alternatives(3, 0.5, &Limits::new()).unwrap();
            assert_eq!(check_list(&case, &found, 0.5).len(), 3);
        }
    }
}

#[test]
fn a_stop_keeps_the_routes_found_so_far() {
    let case = town(&mut fastrand::Rng::with_seed(32), 10..=30);
    let graph = case.graph();
    let query = graph.between(case.source, case.target);
    let whole = check_list(&case, &query.alternatives(3, 0.5, &Limits::new()).unwrap(), 0.5);
    let mut counts = HashSet::new();
    for nodes in (0..3000).step_by(10) {
        let found = query.alternatives(3, 0.5, &Limits::new().nodes(nodes)).unwrap();
        let costs = check_list(&case, &found, 0.5);
        assert!(costs.iter().all(|cost| whole.contains(cost)));
        assert!(found.lower_bound <= whole[0]);
        assert_eq!(found.stopped, (costs.len() < 3).then_some(StopReason::Nodes));
        counts.insert(costs.len());
    }
    assert_eq!(counts.len(), 4);
}

#[test]
fn float_weights_serve_and_a_bad_overlap_is_an_error() {
    let graph = Graph::directed(3, [(0, 2, 1.0f32), (0, 1, 0.5), (1, 2, 0.625)]).unwrap();
    let query = graph.between(0, 2);
    let found = query.alternatives(3, 0.0, &Limits::new()).unwrap();
    assert_eq!(Vec::from_iter(found.routes().iter().map(|found| found.stretch)), [1.0, 1.125]);
    for overlap in [-0.1, 1.1, f64::NAN] {
        let found = query.alternatives(3, overlap, &Limits::new());
        assert!(matches!(found, Err(Error::BadOverlap { .. })));
    }
}

#[test]
fn the_routes_that_are_kept_count_towards_the_memory_limit() {
    let case = town(&mut fastrand::Rng::with_seed(33), 10..=14);
    let graph = case.graph();
    let limits = Limits::new().memory(200_000);
    let found = graph.between(case.source, case.target).alternatives(2000, 1.0, &limits).unwrap();
    assert_eq!(found.stopped, Some(StopReason::Memory));
    assert!((20..300).contains(&found.routes().len()), "{}", found.routes().len());
}
