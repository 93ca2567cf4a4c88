//! Cost matrices, the nearest of many sources, and what a short query pays for a large graph.

use anyhow::{Result, ensure};
use graphs::{Graph, Hierarchy, Vertex};
use search_core::Limits;

use crate::baselines::new_york::NewYork;
use crate::harness::data::temporary_file;
use crate::harness::measure::{measure, measure_in_turns};
use crate::harness::process::Fgh;
use crate::harness::threads;
use crate::table::{Bench, Group, Target};

pub(crate) const GROUPS: &[Group] = &[
    Group { name: "graphs/matrix", run: matrices },
    Group { name: "graphs/nearest", run: nearest },
    Group { name: "graphs/short-queries", run: short_queries },
];

const SIDE: usize = 1000;

fn random_vertices(graph: &Graph<u64>, count: usize) -> Vec<Vertex> {
    let mut rng = fastrand::Rng::with_seed(1);
    (0..count).map(|_| rng.u32(..graph.vertex_count() as Vertex)).collect()
}

fn matrices(bench: &Bench) -> Result<()> {
    let city = NewYork::load(&bench.data)?;
    let hierarchy = Hierarchy::new(&city.graph, &Limits::new())?;
    let vertices = random_vertices(&city.graph, 2 * SIDE);
    let (origins, destinations) = vertices.split_at(SIDE);
    let matrix = |threads, rows: usize, columns: usize, hierarchy: Option<&Hierarchy>| {
        let matrix =
            city.graph.matrix(origins[..rows].to_vec(), destinations[..columns].to_vec())?;
        anyhow::Ok(threads::on(threads, || {
            matrix.with_hierarchy(hierarchy).collect::<Result<Vec<_>, _>>()
        })??)
    };

    bench.d()?;
    let [(whole, one), (shared, two)] =
        measure_in_turns([&mut || matrix(1, SIDE, SIDE, Some(&hierarchy)), &mut || {
            matrix(2, SIDE, SIDE, Some(&hierarchy))
        }]);
    let whole = whole?;
    for row in [0, SIDE / 2, SIDE - 1] {
        let expected = city.petgraph_distances(origins[row]);
        ensure!(
            destinations.iter().map(|to| &expected[to]).eq(&whole[row]),
            "a row differs from petgraph's"
        );
    }
    ensure!(shared? == whole, "two threads give another matrix");
    bench.row("A matrix of 1,000 by 1,000, prepared", one, &[Target::D(8.0)])?;
    bench.row(
        "The same matrix on two threads",
        two,
        &[Target::Faster { times: 1.7, baseline_seconds: one.seconds }],
    )?;

    for (how, hierarchy) in [(", prepared", Some(&hierarchy)), ("", None)] {
        for (rows, columns) in [(1, SIDE), (SIDE, 1)] {
            let (found, sample) = measure(|| matrix(1, rows, columns, hierarchy));
            let expected = whole[..rows].iter().map(|row| &row[..columns]);
            ensure!(found?.iter().eq(expected), "a part differs from the whole");
            bench.row(
                &format!("A matrix of {rows} by {columns}{how}"),
                sample,
                &[Target::D(1.0)],
            )?;
        }
    }

    // The file counts vertices from 1.
    let list = |vertices: &[Vertex]| {
        temporary_file(String::from_iter(vertices.iter().map(|vertex| format!("{}\n", vertex + 1))))
    };
    let files =
        [temporary_file(&city.text)?, list(origins)?, list(destinations)?, temporary_file("")?];
    let mut command = Fgh::new("graph matrix --threads 1").path(files[0].path());
    for (option, file) in
        ["--origins", "--destinations", "--hierarchy"].into_iter().zip(&files[1..])
    {
        command = command.option(option, &file.path().to_string_lossy());
    }
    // The first run stores the hierarchy.
    command.run_once()?;
    let run = command.run_repeatedly()?;
    let printed = run.stdout.lines().skip(1).flat_map(|line| line.split(',').skip(1));
    ensure!(
        printed.eq(whole.iter().flatten().map(u64::to_string)),
        "the command prints another matrix"
    );
    bench.row("1,000 by 1,000 as a process, with reading", run.sample, &[Target::D(14.0)])
}

fn nearest(bench: &Bench) -> Result<()> {
    let city = NewYork::load(&bench.data)?;
    let sources = random_vertices(&city.graph, 200);
    bench.d()?;
    let (found, sample) = measure(|| {
        city.graph.distances_from(sources.iter().copied())?.collect::<Result<Vec<_>, _>>()
    });
    let found = found?;
    ensure!(found.len() == city.graph.vertex_count(), "a vertex is missing");
    for &source in &sources[..3] {
        let expected = city.petgraph_distances(source);
        let agrees = |to: &graphs::Distance<u64>| {
            to.cost == expected[&to.vertex]
                || (to.nearest != source && to.cost < expected[&to.vertex])
        };
        ensure!(found.iter().all(agrees), "a distance disagrees with petgraph's");
    }
    bench.row("The nearest of 200 sources, for every vertex", sample, &[Target::D(0.6)])
}

fn short_queries(bench: &Bench) -> Result<()> {
    const QUERIES: u32 = 1000;
    let chain = |vertices: u32| {
        Graph::undirected(vertices as usize, (1..vertices).map(|head| (head - 1, head, 1u64)))
    };
    let graphs = [chain(100_000)?, chain(1_000_000)?];
    // A first route of a list needs more arrays than a single one does.
    for (work, most_routes) in [("1,000 one-edge queries", 1), ("1,000 one-edge lists", usize::MAX)]
    {
        let total_cost = |graph: &Graph<u64>| -> Result<u64> {
            let stride = graph.vertex_count() as u32 / QUERIES;
            let mut total = 0;
            for from in (0..QUERIES).map(|query| query * stride) {
                let first = graph.between(from, from + 1).max_routes(most_routes).paths()?.next();
                total += first.transpose()?.map_or(0, |route| route.cost());
            }
            Ok(total)
        };
        let [(_, small), (total, large)] =
            measure_in_turns([&mut || total_cost(&graphs[0]), &mut || total_cost(&graphs[1])]);
        ensure!(total? == u64::from(QUERIES), "the costs are wrong");
        let target = Target::Slower { times: 2.0, baseline_seconds: small.seconds };
        bench.row(&format!("{work}, 1e6 against 1e5"), large, &[target])?;
    }
    Ok(())
}
