//! Contraction hierarchies and the queries that gain by them, against `fast_paths` and in D.

use std::io::BufReader;

use anyhow::{Context, Result, ensure};
use graphs::read::Reader;
use graphs::{Avoided, Graph, Hierarchy, PrepareError, Route, RouteQuery, Vertex};
use search_core::Limits;

use super::routes::{ROAD_SIZES, first_costs, generated_roads};
use crate::baselines::new_york::NewYork;
use crate::harness::data::temporary_file;
use crate::harness::measure::{MAX_RUNS, Sample, measure, measure_in_turns};
use crate::table::{Bench, Group, Target};

pub(crate) const GROUPS: &[Group] = &[
    Group { name: "prepared-roads/fast-paths", run: against_fast_paths },
    Group { name: "prepared-roads/queries", run: queries },
    Group { name: "prepared-roads/wiki-vote", run: wiki_vote },
    Group { name: "prepared-roads/scaling", run: scaling },
];

/// A source and a target.
type Pair = (Vertex, Vertex);

fn random_pairs(graph: &Graph<u64>) -> impl Iterator<Item = Pair> {
    let vertices = graph.vertex_count() as Vertex;
    let mut rng = fastrand::Rng::with_seed(1);
    std::iter::repeat_with(move || (rng.u32(..vertices), rng.u32(..vertices)))
}

/// Turns a sample of so many queries into that of an average one.
fn average(sample: Sample, queries: usize) -> Sample {
    Sample { seconds: sample.seconds / queries as f64, ..sample }
}

/// Returns a route's cost, once its vertices have been collected as a user's would be.
fn read_route(route: Option<Route<'_, u64>>) -> Option<u64> {
    let route = route?;
    std::hint::black_box(Vec::from_iter(route.vertices()));
    Some(route.cost())
}

fn shortest_cost(query: RouteQuery<'_, '_, u64>) -> Result<Option<u64>> {
    Ok(read_route(query.shortest()?))
}

fn against_fast_paths(bench: &Bench) -> Result<()> {
    let city = NewYork::load(&bench.data)?;
    let graph = &city.graph;
    let mut input = fast_paths::InputGraph::new();
    for tail in 0..graph.vertex_count() as Vertex {
        for (_, head, weight) in graph.edges_from(tail) {
            input.add_edge(tail as usize, head as usize, weight as usize);
        }
    }
    input.freeze();

    bench.d()?;
    let (hierarchy, ours) = measure(|| Hierarchy::new(graph, &Limits::new()));
    let (fast_graph, theirs) = measure(|| fast_paths::prepare(&input));
    bench.row("fast_paths: preparing New York", theirs, &[])?;
    let twice_as_fast = Target::Faster { times: 2.0, baseline_seconds: theirs.seconds };
    bench.row(
        "Preparing New York",
        ours,
        &[Target::D(90.0), twice_as_fast, Target::Megabytes(40.0)],
    )?;

    let hierarchy = hierarchy?;
    let pairs = Vec::from_iter(random_pairs(graph).take(1000));
    // Its best form: one calculator for all queries.
    let mut calculator = fast_paths::create_calculator(&fast_graph);
    let mut by_fast_paths = || {
        let mut costs = Vec::new();
        for &(from, to) in &pairs {
            let path = calculator.calc_path(&fast_graph, from as usize, to as usize);
            costs.push(path.map(|path| path.get_weight() as u64));
        }
        Ok(costs)
    };
    let mut by_ours = || -> Result<Vec<_>> {
        let cost =
            |&(from, to): &Pair| shortest_cost(graph.between(from, to).with_hierarchy(&hierarchy));
        pairs.iter().map(cost).collect()
    };
    let [(expected, theirs), (found, ours)] = measure_in_turns([&mut by_fast_paths, &mut by_ours]);
    ensure!(found? == expected?, "a cost differs from that of fast_paths");
    let baseline_seconds = average(theirs, pairs.len()).seconds;
    let targets = [Target::D(0.002), Target::Faster { times: 1.0, baseline_seconds }];
    bench.row("One path, prepared, 1,000 random pairs", average(ours, pairs.len()), &targets)
}

fn queries(bench: &Bench) -> Result<()> {
    let city = NewYork::load(&bench.data)?;
    // Copied before anything has had the graph work out its fingerprint, which is part of loading.
    let unseen_graphs = vec![city.graph.clone(); MAX_RUNS + 1];
    let hierarchy = Hierarchy::new(&city.graph, &Limits::new())?;
    let mut stored = Vec::new();
    hierarchy.write(&mut stored)?;
    let file = temporary_file(stored)?;

    bench.d()?;
    let mut unseen_graphs = unseen_graphs.iter();
    let (loaded, sample) = measure(|| {
        let graph = unseen_graphs.next().context("too few copies of the graph")?;
        let stored = BufReader::new(fs_err::File::open(file.path())?);
        anyhow::Ok(Hierarchy::read(graph, stored, &Limits::new())?)
    });
    let hierarchy = loaded?;
    bench.row("Loading New York's hierarchy", sample, &[Target::D(1.0)])?;

    lists(bench, &city, &hierarchy)?;
    avoiding(bench, &city, &hierarchy)?;
    alternatives(bench, &city.graph, &hierarchy)
}

fn lists(bench: &Bench, city: &NewYork, hierarchy: &Hierarchy) -> Result<()> {
    let rows = [
        ("10 paths, prepared", true, 10, 0.04),
        ("10 walks, prepared", false, 10, 0.03),
        ("1,000 paths, prepared", true, 1000, 0.35),
    ];
    for (work, are_simple, k, most_d) in rows {
        let (answers, sample) = measure(|| {
            Vec::from_iter(city.queries.iter().map(|query| {
                let query = city.graph.between(query.from, query.to).with_hierarchy(hierarchy);
                first_costs(if are_simple { query.paths() } else { query.walks() }, k)
            }))
        });
        for (costs, query) in answers.into_iter().zip(&city.queries) {
            let costs = costs?;
            let published = if are_simple { &query.path_costs } else { &query.walk_costs };
            let agree = costs.iter().zip(published).all(|(a, b)| a == b);
            ensure!(costs.len() == k && agree, "{work}: the costs differ from the published ones");
        }
        bench.row(work, city.per_query(sample), &[Target::D(most_d)])?;
    }
    Ok(())
}

fn avoiding(bench: &Bench, city: &NewYork, hierarchy: &Hierarchy) -> Result<()> {
    let graph = &city.graph;
    // Five vertices, spread evenly along each shortest path.
    let mut closures = Vec::new();
    for query in &city.queries {
        let shortest = graph.between(query.from, query.to).shortest()?.context("no route")?;
        let vertices = Vec::from_iter(shortest.vertices());
        closures.push([1, 2, 3, 4, 5].map(|sixths| vertices[sixths * vertices.len() / 6]));
    }
    let detours = |hierarchy: Option<&Hierarchy>| {
        let mut costs = Vec::new();
        for (query, &closed) in city.queries.iter().zip(&closures) {
            let avoided = Avoided::new(graph, closed, [])?;
            let query = graph.between(query.from, query.to).avoiding(&avoided);
            costs.push(shortest_cost(query.with_hierarchy(hierarchy))?);
        }
        anyhow::Ok(costs)
    };
    let (found, sample) = measure(|| detours(Some(hierarchy)));
    ensure!(found? == detours(None)?, "a detour differs from the unprepared one");
    bench.row(
        "One path avoiding five vertices, prepared",
        city.per_query(sample),
        &[Target::D(0.07)],
    )
}

fn alternatives(bench: &Bench, graph: &Graph<u64>, hierarchy: &Hierarchy) -> Result<()> {
    let pairs = Vec::from_iter(random_pairs(graph).take(50));
    let rows = [
        ("Three alternatives, 50 random pairs", None, 0.5),
        ("Three alternatives, prepared", Some(hierarchy), 0.18),
    ];
    for (work, hierarchy, most_d) in rows {
        let (answers, sample) = measure(|| {
            let mut answers = Vec::new();
            for &(from, to) in &pairs {
                let query = graph.between(from, to).with_hierarchy(hierarchy);
                answers.push(query.alternatives(3, 0.5, &Limits::new())?);
            }
            anyhow::Ok(answers)
        });
        let mut complete = 0;
        for (found, &(from, to)) in answers?.iter().zip(&pairs) {
            let first = found.routes().first().map(|first| first.route.cost());
            ensure!(first == shortest_cost(graph.between(from, to))?, "the first is not shortest");
            complete += usize::from(found.routes().len() == 3);
        }
        let measured_percent = 100.0 * complete as f64 / pairs.len() as f64;
        let targets = [Target::D(most_d), Target::Share { min_percent: 98.0, measured_percent }];
        bench.row(work, average(sample, pairs.len()), &targets)?;
    }
    Ok(())
}

/// A social network: it has no hierarchy, but a search from both ends gains much.
fn wiki_vote(bench: &Bench) -> Result<()> {
    const PAIRS: usize = 1000;
    let votes = Reader::new().read(bench.data.open("graphs/wiki-Vote.txt")?)?;
    let graph = votes.graph();

    // Most pairs have no route, which a search from both ends often sees at once.
    let has_route = |&(from, to): &Pair| matches!(graph.between(from, to).shortest(), Ok(Some(_)));
    let any_pairs = Vec::from_iter(random_pairs(graph).take(PAIRS));
    let joined_pairs = Vec::from_iter(random_pairs(graph).filter(has_route).take(PAIRS));
    for (name, pairs) in [("random pairs", any_pairs), ("pairs with a route", joined_pairs)] {
        let mut first_of_list = || -> Result<Vec<_>> {
            let cost =
                |&(from, to): &Pair| Ok(read_route(graph.paths(from, to)?.next().transpose()?));
            pairs.iter().map(cost).collect()
        };
        let mut from_both_ends =
            || pairs.iter().map(|&(from, to)| shortest_cost(graph.between(from, to))).collect();
        let [(expected, by_tree), (found, sample)] =
            measure_in_turns([&mut first_of_list, &mut from_both_ends]);
        ensure!(found? == expected?, "the two methods disagree");
        let target =
            Target::Faster { times: 8.0, baseline_seconds: average(by_tree, PAIRS).seconds };
        bench.row(&format!("One path on wiki-Vote, {name}"), average(sample, PAIRS), &[target])?;
    }

    let (prepared, sample) = measure(|| Hierarchy::new(graph, &Limits::new()));
    ensure!(matches!(prepared, Err(PrepareError::TooDense)), "wiki-Vote was not given up");
    bench.row("Giving up on preparing wiki-Vote", sample, &[Target::D(20.0)])
}

fn scaling(bench: &Bench) -> Result<()> {
    let mut smaller: Option<Sample> = None;
    for (name, side) in ROAD_SIZES {
        let graph = Graph::undirected((side * side) as usize, generated_roads(side))?;
        let (hierarchy, sample) = measure(|| Hierarchy::new(&graph, &Limits::new()));
        let hierarchy = hierarchy?;
        for (from, to) in random_pairs(&graph).take(10) {
            let plain = graph.between(from, to);
            let agree = shortest_cost(plain.with_hierarchy(&hierarchy))? == shortest_cost(plain)?;
            ensure!(agree, "a cost differs from the unprepared one");
        }
        let mut targets = Vec::new();
        if let Some(smaller) = smaller {
            targets.push(Target::Slower { times: 15.0, baseline_seconds: smaller.seconds });
            targets.push(Target::Smaller { fraction: 12.0, baseline_bytes: smaller.bytes });
        }
        bench.row(&format!("Preparing roads of {name}"), sample, &targets)?;
        smaller = Some(sample);
    }
    Ok(())
}
