//! The k shortest routes, against one run of `petgraph`'s Dijkstra.

use std::fmt::Write;
use std::io::BufReader;

use anyhow::{Context, Result, ensure};
use graphs::read::Reader;
use graphs::{Graph, Routes, Vertex};
use search_core::{Problem, Searcher};

use crate::baselines::new_york::{NewYork, Query};
use crate::harness::data::temporary_file;
use crate::harness::measure::{Sample, measure, measure_in_turns};
use crate::harness::process::Fgh;
use crate::table::{Bench, Group, Target};

pub(crate) const GROUPS: &[Group] = &[
    Group { name: "graphs/new-york", run: new_york },
    Group { name: "graphs/reading", run: reading },
    Group { name: "graphs/long-walks", run: long_walks },
    Group { name: "graphs/against-yen", run: against_yen },
    Group { name: "graphs/scaling", run: scaling },
];

/// A tail, a head and a weight.
type Edge = (Vertex, Vertex, u64);

/// Returns the costs of the first `k` routes, or of all if there are fewer.
pub(super) fn first_costs(
    routes: Result<Routes<'_, u64>, graphs::Error>,
    k: usize,
) -> Result<Vec<u64>> {
    let mut costs = Vec::new();
    for route in routes?.take(k) {
        costs.push(route?.cost());
    }
    Ok(costs)
}

#[derive(Clone, Copy)]
enum RouteKind {
    Walks,
    SimplePaths,
}

impl RouteKind {
    fn costs(self, graph: &Graph<u64>, from: Vertex, to: Vertex, k: usize) -> Result<Vec<u64>> {
        match self {
            Self::Walks => first_costs(graph.walks(from, to), k),
            Self::SimplePaths => first_costs(graph.paths(from, to), k),
        }
    }

    fn published_costs(self, query: &Query) -> &[u64] {
        match self {
            Self::Walks => &query.walk_costs,
            Self::SimplePaths => &query.path_costs,
        }
    }
}

fn new_york(bench: &Bench) -> Result<()> {
    let city = NewYork::load(&bench.data)?;
    // Measured now, just before the rows that are stated in it.
    bench.d()?;
    bench.row("Dijkstra from one vertex to all", measure_dijkstra(&city)?, &[Target::D(0.5)])?;

    let rows = [
        ("10 walks", RouteKind::Walks, 10, Target::D(0.4)),
        ("100,000 walks", RouteKind::Walks, 100_000, Target::D(1.0)),
        ("1,000 simple paths", RouteKind::SimplePaths, 1000, Target::D(0.7)),
    ];
    for (work, kind, k, target) in rows {
        let sample = measure_routes(&city, kind, k).context(work)?;
        bench.row(work, sample, &[target])?;
    }

    let mut pairs = String::new();
    for query in &city.queries {
        writeln!(pairs, "{} {}", query.from + 1, query.to + 1)?;
    }
    let graph_file = temporary_file(&city.text)?;
    let pairs_file = temporary_file(pairs)?;
    let run = Fgh::new("graph paths -k 1000 --threads 1 --json --queries -")
        .path(graph_file.path())
        .stdin(pairs_file.path())
        .run_once()?;
    bench.row(
        "all ten queries' 1,000 paths, whole process",
        run.sample,
        &[Target::Megabytes(150.0)],
    )
}

/// Checks the distances from the first query's source, and times the search from each.
fn measure_dijkstra(city: &NewYork) -> Result<Sample> {
    let search_from = |source| {
        let mut search = Problem::new(&city.graph, source).dijkstra().ranked();
        // With no goal, it settles every vertex.
        drop(search.run()?);
        anyhow::Ok(search)
    };
    let source = city.queries[0].from;
    let first = search_from(source)?;
    for (vertex, expected) in city.petgraph_distances(source) {
        let distance = first.settled(&vertex).map(|(_, distance)| distance);
        ensure!(distance == Some(expected), "a distance differs from petgraph's");
    }
    let (searched, sample) = measure(|| {
        for query in &city.queries {
            search_from(query.from)?;
        }
        anyhow::Ok(())
    });
    searched?;
    Ok(city.per_query(sample))
}

fn measure_routes(city: &NewYork, kind: RouteKind, k: usize) -> Result<Sample> {
    let answer = |query: &Query| kind.costs(&city.graph, query.from, query.to, k);
    let (answers, sample) = measure(|| Vec::from_iter(city.queries.iter().map(answer)));
    for (costs, query) in answers.into_iter().zip(&city.queries) {
        let costs = costs?;
        ensure!(costs.len() == k, "too few routes");
        // As far as both lists go: fewer or more than k may be published.
        let agree = costs.iter().zip(kind.published_costs(query)).all(|(a, b)| a == b);
        ensure!(agree, "a cost differs from the published one");
    }
    Ok(city.per_query(sample))
}

fn reading(bench: &Bench) -> Result<()> {
    const EDGES: usize = 733_846;
    let file = temporary_file(NewYork::load(&bench.data)?.text)?;
    let (edges, sample) = measure(|| {
        let network = Reader::new().read(BufReader::new(fs_err::File::open(file.path())?))?;
        anyhow::Ok(network.graph().edge_count())
    });
    ensure!(edges? == EDGES, "edges are missing");
    bench.row("Reading New York and building the graph", sample, &[Target::D(4.0)])
}

/// Graphs whose walks have very many steps, or very many ties. Every edge costs 1.
fn long_walks(bench: &Bench) -> Result<()> {
    // The 1,000th walk goes round 999 times before its last 299,999 steps.
    let ring = (0..300_000).map(|vertex| (vertex, (vertex + 1) % 300_000));
    long_walk_row(bench, "ring", ring, 299_999, 299_999_999.0)?;
    // 999 links of 100 parallel edges each, so all walks cost the same.
    let chain = (0..99_900).map(|edge| (edge / 100, edge / 100 + 1));
    long_walk_row(bench, "chain", chain, 999, 999.0)
}

fn long_walk_row(
    bench: &Bench,
    name: &str,
    edges: impl Iterator<Item = (Vertex, Vertex)>,
    target: Vertex,
    expected_cost: f64,
) -> Result<()> {
    let mut text = String::new();
    for (tail, head) in edges {
        writeln!(text, "{tail} {head} 1")?;
    }
    let file = temporary_file(text)?;
    let arguments =
        format!("graph walks --from 0 --to {target} -k 1000 --kth --costs-only --json --threads 1");
    let run = Fgh::new(&arguments).path(file.path()).run_repeatedly()?;
    let is_right = run.column("cost")? == [expected_cost];
    ensure!(is_right, "the {name}'s 1,000th walk is wrong: {}", run.stdout);
    let work = format!("The 1,000th walk on a {name}, whole process");
    bench.row(&work, run.sample, &[Target::D(10.0)])
}

/// Returns the edges of a square grid, each kept with a weight or left out by `next_weight`.
fn grid_edges(side: u32, mut next_weight: impl FnMut() -> Option<u64>) -> Vec<Edge> {
    let mut edges = Vec::new();
    for vertex in 0..side * side {
        let has_right = vertex % side + 1 < side;
        if has_right && let Some(weight) = next_weight() {
            edges.push((vertex, vertex + 1, weight));
        }
        let has_below = vertex / side + 1 < side;
        if has_below && let Some(weight) = next_weight() {
            edges.push((vertex, vertex + side, weight));
        }
    }
    edges
}

/// The sides of the squares of [`generated_roads`].
pub(super) const ROAD_SIZES: [(&str, u32); 2] =
    [("New York's size", 514), ("ten times that", 1626)];

/// Returns a square grid with seven edges in ten. A vertex then has 2.8 on average, as New York's have.
pub(super) fn generated_roads(side: u32) -> Vec<Edge> {
    let mut rng = fastrand::Rng::with_seed(1);
    grid_edges(side, || if rng.u8(..10) < 7 { Some(rng.u64(100..2500)) } else { None })
}

/// Returns a long road with a blind loop at each vertex, and six forks: 64 simple paths in all.
fn road_with_dead_ends(length: u32) -> Vec<Edge> {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut edges = Vec::new();
    let mut add = |tail, head| edges.push((tail, head, rng.u64(1..100)));
    for vertex in 0..length {
        add(vertex, vertex + 1);
        // The loop's two other vertices are numbered after those of the road.
        let first = length + 1 + 2 * vertex;
        let second = first + 1;
        add(vertex, first);
        add(first, second);
        add(second, vertex);
    }
    for fork in 0..6 {
        add(fork * 9, fork * 9 + 1);
    }
    edges
}

/// Three shapes of graph, of which the last is the default method's worst case. Even there it
/// should take no more than three times as long as Yen's.
fn against_yen(bench: &Bench) -> Result<()> {
    const K: usize = 100;
    let votes = Reader::new().read(bench.data.open("graphs/wiki-Vote.txt")?)?;
    let voter = |name| votes.vertex(name)?.context("wiki-Vote lacks a vertex");
    let ties = Graph::undirected(3600, grid_edges(60, || Some(1)))?;
    let dead_ends = Graph::undirected(15_001, road_with_dead_ends(5000))?;
    let cases = [
        ("wiki-Vote", votes.graph(), voter("30")?, voter("4037")?),
        ("a grid full of ties", &ties, 0, 3599),
        ("a road with dead ends", &dead_ends, 0, 5000),
    ];
    for (name, graph, from, to) in cases {
        let mut yen = || first_costs(graph.between(from, to).paths_by_yen(), K);
        let mut default = || first_costs(graph.paths(from, to), K);
        let [(expected, yen), (found, default)] = measure_in_turns([&mut yen, &mut default]);
        let found = found?;
        ensure!(!found.is_empty(), "{name}: no path was found");
        ensure!(found == expected?, "{name}: the methods disagree");
        let target = Target::Faster { times: 0.33, baseline_seconds: yen.seconds };
        bench.row(&format!("Paths against Yen: {name}"), default, &[target])?;
    }
    Ok(())
}

fn scaling(bench: &Bench) -> Result<()> {
    const K: usize = 1000;
    for (name, side) in ROAD_SIZES {
        let edges = generated_roads(side);
        // Taken from edges, so that neither end is isolated.
        let (from, _, _) = edges[edges.len() / 10];
        let (_, to, _) = edges[edges.len() / 10 * 9];
        let graph = Graph::undirected((side * side) as usize, edges)?;
        let (answers, sample) = measure(|| {
            [RouteKind::Walks, RouteKind::SimplePaths].map(|kind| kind.costs(&graph, from, to, K))
        });
        for costs in answers {
            ensure!(costs?.len() == K, "too few routes");
        }
        bench.row(&format!("1,000 walks and paths, roads of {name}"), sample, &[])?;
    }
    Ok(())
}
