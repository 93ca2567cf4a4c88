//! Hierarchies: their distances against Floyd and Warshall's, giving up, and their stored form.

use graphs::{Error, Graph, Hierarchy, PrepareError, StoredHierarchyError};
use search_core::{Cancel, Limits, StopReason};

use crate::case::Case;

fn prepare(graph: &Graph<u32>) -> Hierarchy {
    Hierarchy::new(graph, &Limits::new()).unwrap()
}

fn load(graph: &Graph<u32>, bytes: &[u8]) -> Result<Hierarchy, StoredHierarchyError> {
    Hierarchy::read(graph, bytes, &Limits::new())
}

fn stored(hierarchy: &Hierarchy) -> Vec<u8> {
    let mut bytes = Vec::new();
    hierarchy.write(&mut bytes).unwrap();
    bytes
}

/// Returns a multigraph in which some edges have a way back, at the same weight or another.
fn random_case(rng: &mut fastrand::Rng, vertices: u32) -> Case {
    let heaviest = [0, 1, 3, 1000][rng.usize(..4)];
    let mut edges = Vec::new();
    for _ in 0..rng.u32(..=2 * vertices) {
        let tail = rng.u32(..vertices);
        let head = rng.u32(..vertices);
        let weight = rng.u32(..=heaviest);
        edges.push((tail, head, weight));
        match rng.u8(..4) {
            0 => {}
            1 => edges.push((head, tail, rng.u32(..=heaviest))),
            _ => edges.push((head, tail, weight)),
        }
    }
    Case { vertices, edges, undirected: rng.u8(..4) == 0, source: 0, target: 0 }
}

fn floyd_warshall(case: &Case) -> Vec<Vec<Option<u32>>> {
    let size = case.vertices as usize;
    let mut distances = vec![vec![u32::MAX; size]; size];
    let loops = (0..case.vertices).map(|vertex| (vertex, vertex, 0));
    for (tail, head, weight) in case.arcs().chain(loops) {
        let known = &mut distances[tail as usize][head as usize];
        *known = weight.min(*known);
    }
    for via in 0..size {
        for from in 0..size {
            for to in 0..size {
                let through = distances[from][via].saturating_add(distances[via][to]);
                distances[from][to] = through.min(distances[from][to]);
            }
        }
    }
    let finite =
        |row: Vec<u32>| Vec::from_iter(row.into_iter().map(|d| (d < u32::MAX).then_some(d)));
    distances.into_iter().map(finite).collect()
}

fn check_all_pairs(mut case: Case, graph: &Graph<u32>, hierarchy: &Hierarchy) {
    let expected = floyd_warshall(&case);
    for target in 0..case.vertices {
        for source in 0..case.vertices {
            let expected = expected[source as usize][target as usize];
            case.source = source;
            case.target = target;
            let query = graph.between(source, target).with_hierarchy(hierarchy);
            let by_climbing = query.shortest().unwrap();
            let by_the_tree = query.paths().unwrap().next().transpose().unwrap();
            for route in [by_climbing, by_the_tree] {
                assert_eq!(case.replay(route.as_slice(), true).pop(), expected, "{case:?}");
            }
        }
    }
}

#[test]
fn every_pair_has_its_distance_and_a_simple_path_after_storing_too() {
    let mut rng = fastrand::Rng::with_seed(41);
    for round in 0..300 {
        let case = random_case(&mut rng, 1 + round % 30);
        let graph = case.graph();
        let mut hierarchy = prepare(&graph);
        if round % 7 < 3 {
            let bytes = stored(&hierarchy);
            hierarchy = load(&graph, &bytes[..]).unwrap();
            assert_eq!(stored(&hierarchy), bytes);
        }
        check_all_pairs(case, &graph, &hierarchy);
    }
}

/// Where most weights are zero, witness searches are cut short, which leaves needless shortcuts.
#[test]
fn threads_share_a_hierarchy_of_a_grid_with_one_way_streets() {
    let mut rng = fastrand::Rng::with_seed(42);
    for heaviest in [0, 1, 100] {
        let mut edges = Vec::new();
        for (a, b) in (0..1560).flat_map(|vertex| [(vertex, vertex + 1), (vertex, vertex + 40)]) {
            let weight = rng.u32(..=heaviest);
            edges.extend([(a, b, weight), (b, a, weight)].into_iter().filter(|_| rng.u8(..8) > 0));
        }
        let case = Case { vertices: 1600, edges, undirected: false, source: 0, target: 0 };
        let graph = case.graph();
        let hierarchy = prepare(&graph);
        let compare = |seed| {
            let mut rng = fastrand::Rng::with_seed(seed);
            for _ in 0..100 {
                let case =
                    Case { source: rng.u32(..1600), target: rng.u32(..1600), ..case.clone() };
                let query = graph.between(case.source, case.target);
                let expected = query.shortest().unwrap().map(|route| route.cost());
                let found = query.with_hierarchy(&hierarchy).shortest().unwrap();
                assert_eq!(case.replay(found.as_slice(), true).pop(), expected);
            }
        };
        std::thread::scope(|scope| {
            for seed in 0..3 {
                scope.spawn(move || compare(seed));
            }
        });
    }
}

#[test]
fn it_gives_up_on_what_it_cannot_serve() {
    let refusal = |graph: &Graph<u64>, limits: Limits| Hierarchy::new(graph, &limits).unwrap_err();
    let wide = Graph::directed(2, [(0, 1, 5u128)]).unwrap();
    assert_eq!(Hierarchy::new(&wide, &Limits::new()).unwrap_err(), PrepareError::UnsuitableWeights);
    let huge = Graph::directed(3, [(0, 1, 1 << 63), (1, 2, 1 << 63)]).unwrap();
    assert_eq!(refusal(&huge, Limits::new()), PrepareError::WeightsTooLarge);

    let mut rng = fastrand::Rng::with_seed(43);
    // The denser is refused at sight, and the other once contraction has made it dense.
    for degree in [4, 80] {
        let edges = (0..2000 * degree).map(|_| (rng.u32(..2000), rng.u32(..2000), rng.u64(1..10)));
        let tangle = Graph::undirected(2000, edges).unwrap();
        assert_eq!(refusal(&tangle, Limits::new()), PrepareError::TooDense);
    }

    let road = Graph::undirected(5000, (1..5000).map(|town| (town - 1, town, 1))).unwrap();
    let cancel = Cancel::new();
    cancel.cancel();
    assert_eq!(refusal(&road, Limits::new().cancel(&cancel)), StopReason::Cancelled.into());
    assert_eq!(refusal(&road, Limits::new().memory(100_000)), StopReason::Memory.into());
    assert!(Hierarchy::new(&road, &Limits::new().nodes(0).cost(0)).is_ok());
    assert!(Hierarchy::new(&Graph::<u8>::directed(0, []).unwrap(), &Limits::new()).is_ok());
}

#[test]
fn one_hub_does_not_condemn_a_graph() {
    let star = Graph::undirected(3000, (1..3000).map(|leaf| (0, leaf, leaf))).unwrap();
    let hierarchy = prepare(&star);
    let route = star.between(7, 2000).with_hierarchy(&hierarchy).shortest().unwrap();
    assert_eq!(route.unwrap().cost(), 2007);
}

#[test]
fn a_hierarchy_serves_no_other_graph() {
    let edges = [(0, 1, 2), (1, 2, 2), (0, 2, 5)];
    let graph = Graph::directed(3, edges).unwrap();
    let hierarchy = prepare(&graph);
    let others = [
        Graph::directed(4, edges),
        Graph::undirected(3, edges),
        Graph::directed(3, [(0, 1, 2), (1, 2, 2), (0, 2, 3)]),
        Graph::directed(3, [(0, 2, 5), (1, 2, 2), (0, 1, 2)]),
        Graph::directed(3, [(0, 1, 2), (2, 2, 2), (0, 2, 5)]),
    ];
    for other in others.map(Result::unwrap) {
        let query = other.between(0, 2).with_hierarchy(&hierarchy);
        assert!(matches!(query.shortest(), Err(Error::ForeignHierarchy)));
        let read = load(&other, &stored(&hierarchy)[..]);
        assert!(matches!(read, Err(StoredHierarchyError::OtherGraph)));
    }
    assert!(
        Graph::directed(3, edges)
            .unwrap()
            .between(0, 2)
            .with_hierarchy(&hierarchy)
            .shortest()
            .is_ok()
    );
}

/// The graph of the fixture: a ring of two-way roads with one-way chords, a loop and a parallel edge.
fn fixture_case() -> Case {
    let ring = (0..12).flat_map(|v| [(v, (v + 1) % 12, v % 4), ((v + 1) % 12, v, v % 4)]);
    let edges = ring.chain([(0, 6, 4), (9, 2, 1), (4, 10, 3), (5, 5, 1), (2, 3, 1)]).collect();
    Case { vertices: 12, edges, undirected: false, source: 0, target: 0 }
}

const FIXTURE: &[u8] = include_bytes!("../fixtures/version-1.hierarchy");

#[test]
fn a_hierarchy_of_version_1_opens() {
    let case = fixture_case();
    let graph = case.graph();
    check_all_pairs(case, &graph, &load(&graph, FIXTURE).unwrap());
}

#[test]
fn every_cut_and_flipped_bit_is_noticed() {
    let graph = fixture_case().graph();
    for position in 0..FIXTURE.len() {
        let cut = load(&graph, &FIXTURE[..position]);
        assert!(matches!(cut, Err(StoredHierarchyError::Damaged)), "cut at {position}");
        let mut bytes = FIXTURE.to_vec();
        bytes[position] ^= 1 << (position % 8);
        match load(&graph, &bytes[..]) {
            Err(StoredHierarchyError::NotAHierarchy) => assert!(position < 8),
            other => assert!(matches!(other, Err(StoredHierarchyError::Damaged)), "at {position}"),
        }
    }
}

/// Sets one word of the fixture, and makes both checksums agree.
fn forged(word: usize, value: u32) -> Vec<u8> {
    let mut bytes = FIXTURE.to_vec();
    bytes[4 * word..][..4].copy_from_slice(&value.to_le_bytes());
    for covered in [32, bytes.len() - 8] {
        let checksum = xxhash_rust::xxh3::xxh3_64(&bytes[..covered]);
        bytes[covered..][..8].copy_from_slice(&checksum.to_le_bytes());
    }
    bytes
}

#[test]
fn a_later_version_is_named() {
    let read = load(&fixture_case().graph(), &forged(2, 2)[..]);
    assert!(matches!(read, Err(StoredHierarchyError::Newer { version: 2 })));
}

#[test]
fn nonsense_under_a_right_checksum_is_refused_or_causes_no_panic() {
    let graph = fixture_case().graph();
    let mut refused = 0;
    for word in 2..FIXTURE.len() / 4 {
        for value in (0..13).chain([u32::MAX / 2, u32::MAX]) {
            let Ok(hierarchy) = load(&graph, &forged(word, value)[..]) else {
                refused += 1;
                continue;
            };
            for source in 0..12 {
                let query = graph.between(source, 0).with_hierarchy(&hierarchy);
                for routes in [query.max_routes(1).paths(), query.paths(), query.walks()] {
                    for route in routes.unwrap().take(3).flatten() {
                        assert!(route.vertices().count() < 100);
                    }
                }
            }
        }
    }
    assert!(refused > 1000, "{refused}");
}
