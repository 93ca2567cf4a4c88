//! Zones, against all walks of a graph that have no zone between their ends.

use fastrand::Rng;
use graphs::{Avoided, Graph, Hierarchy, ReverseDijkstra, Route, Routes, count_walks};
use search_core::Limits;

const VERTICES: u32 = 6;
/// Walks are listed up to this cost, which no shortest path exceeds.
const MAX_COST: u32 = 10;

/// A cost, the vertices and the edges.
type Walk = (u32, Vec<u32>, Vec<u32>);

fn all_walks(edges: &[(u32, u32, u32)], zones: u32, source: u32) -> Vec<Walk> {
    let mut walks = vec![(0, vec![source], vec![])];
    let mut extended = 0;
    while let Some((cost, vertices, taken)) = walks.get(extended).cloned() {
        extended += 1;
        let at = vertices[vertices.len() - 1];
        if at < zones && !taken.is_empty() {
            continue;
        }
        for (&(tail, head, weight), edge) in edges.iter().zip(0..) {
            if tail == at && cost + weight <= MAX_COST {
                let vertices = [&vertices[..], &[head]].concat();
                walks.push((cost + weight, vertices, [&taken[..], &[edge]].concat()));
            }
        }
    }
    walks.sort();
    walks
}

fn unfold(route: &Route<'_, u32>) -> Walk {
    (route.cost(), route.vertices().collect(), route.edges().collect())
}

fn listed(routes: Result<Routes<'_, u32>, graphs::Error>) -> Vec<Walk> {
    let mut walks = Vec::from_iter(routes.unwrap().map(|route| unfold(&route.unwrap())));
    assert!(walks.is_sorted_by_key(|walk| walk.0));
    walks.sort();
    walks
}

fn is_simple((_, vertices, _): &Walk) -> bool {
    (1..vertices.len()).all(|index| !vertices[..index].contains(&vertices[index]))
}

#[test]
fn no_query_passes_through_a_zone() {
    for seed in 0..400 {
        let mut rng = Rng::with_seed(seed);
        let mut edge = || (rng.u32(..VERTICES), rng.u32(..VERTICES), rng.u32(1..=2));
        let edges = Vec::from_iter((0..11).map(|_| edge()));
        let zones = rng.u32(1..=3);
        let [source, target, closed] = [(); 3].map(|()| rng.u32(..VERTICES));
        let graph = Graph::directed(VERTICES as usize, edges.clone()).unwrap();
        let graph = graph.with_zones(zones).unwrap();
        let from_source = all_walks(&edges, zones, source);
        let ending_at = |end| from_source.iter().filter(move |walk| walk.1.last() == Some(&end));
        let distance = |end| ending_at(end).next().map(|walk| walk.0);

        let mut stored = Vec::new();
        Hierarchy::new(&graph, &Limits::new()).unwrap().write(&mut stored).unwrap();
        let hierarchy = Hierarchy::read(&graph, &stored[..], &Limits::new()).unwrap();
        for avoid in [None, Some(closed)] {
            let avoided = Avoided::new(&graph, avoid, []).unwrap();
            let is_allowed = |walk: &&Walk| avoid.is_none_or(|vertex| !walk.1.contains(&vertex));
            let walks = Vec::from_iter(ending_at(target).filter(is_allowed).cloned());
            let paths = Vec::from_iter(walks.iter().filter(|walk| is_simple(walk)).cloned());
            for hierarchy in [None, Some(&hierarchy)] {
                let query = graph.between(source, target).max_cost(MAX_COST);
                let query = query.avoiding(&avoided).with_hierarchy(hierarchy);
                assert_eq!(listed(query.walks()), walks, "seed {seed}");
                assert_eq!(listed(query.walks_by_astar(walks.len() + 1)), walks, "seed {seed}");
                assert_eq!(listed(query.paths()), paths, "seed {seed}");
                assert_eq!(listed(query.paths_by_yen()), paths, "seed {seed}");

                let least = paths.first().map(|path| path.0);
                let shortest = query.shortest().unwrap().map(|route| unfold(&route));
                assert_eq!(shortest.as_ref().map(|path| path.0), least, "seed {seed}");
                assert!(shortest.is_none_or(|path| paths.contains(&path)), "seed {seed}");
                let found = query.max_stretch(3.0).alternatives(3, 1.0, &Limits::new()).unwrap();
                let found = Vec::from_iter(found.routes().iter().map(|one| unfold(&one.route)));
                assert_eq!(found.first().map(|path| path.0), least, "seed {seed}");
                assert!(found.iter().all(|path| paths.contains(path)), "seed {seed}");
            }
        }

        let reached = graph.distances(source).unwrap().map(Result::unwrap);
        let mut reached = Vec::from_iter(reached.map(|to| (to.vertex, to.cost)));
        reached.sort();
        let expected = (0..VERTICES).filter_map(|end| Some((end, distance(end)?)));
        assert_eq!(reached, Vec::from_iter(expected), "seed {seed}");

        let to_target = ReverseDijkstra::new(&graph, target).unwrap();
        assert_eq!(to_target.distance(source).unwrap(), distance(target));
        for length in 0..4 {
            let count = |end| ending_at(end).filter(|walk| walk.2.len() == length).count() as u64;
            let counts = count_walks(&graph, source, length as u64, 1000).unwrap();
            assert_eq!(counts, Vec::from_iter((0..VERTICES).map(count)), "seed {seed}");
        }
        assert!(graph.between(source, VERTICES).shortest().is_err());
    }
}

#[test]
fn the_engine_refuses_a_graph_with_zones() {
    let graph = Graph::directed(3, [(1, 0, 1), (0, 2, 1)]).unwrap().with_zones(1).unwrap();
    let error = search_core::dijkstra(&graph, 1, |&vertex| vertex == 2).unwrap_err();
    assert!(matches!(error, search_core::Error::Space(_)), "{error}");
}
