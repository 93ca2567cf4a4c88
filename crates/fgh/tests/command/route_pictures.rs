//! The map of routes, read back as an eye would: along each line, and across to the names.

use std::collections::HashSet;
use std::path::Path;

use itertools::Itertools;
use roxmltree::{Document, Node};

use crate::support::{Run, Workdir, quoted};

/// What a picture shows.
struct Map {
    /// For each route, the labels of the marks that its line passes under.
    lines: Vec<Vec<String>>,
    /// The label of every mark, from the top down.
    labels: Vec<String>,
    /// The labels in bold.
    junctions: Vec<String>,
    /// The words under the map.
    notes: String,
}

fn number(node: Node<'_, '_>, attribute: &str) -> f64 {
    node.attribute(attribute).unwrap().parse().unwrap()
}

fn words(node: Node<'_, '_>) -> String {
    node.text().unwrap().trim().to_owned()
}

/// Returns the point at which each command of a path ends.
fn points(path: Node<'_, '_>) -> Vec<(f64, f64)> {
    let mut points = Vec::new();
    for command in path.attribute("d").unwrap().split(' ') {
        let numbers = command[1..].rsplit(',').map(|number| number.parse().unwrap());
        let (y, x) = numbers.take(2).collect_tuple().unwrap();
        points.push((x, y));
    }
    points
}

fn covers(mark: Node<'_, '_>, (x, y): (f64, f64)) -> bool {
    let left = number(mark, "x");
    let top = number(mark, "y");
    (left..=left + number(mark, "width")).contains(&x)
        && (top..=top + number(mark, "height")).contains(&y)
}

impl Map {
    fn read(svg: &str) -> Self {
        let document = Document::parse(svg).unwrap();
        let page = document.root_element();
        let figure = page.children().find(|node| node.has_tag_name("g")).unwrap();
        let all = |tag| Vec::from_iter(figure.descendants().filter(|node| node.has_tag_name(tag)));
        let marks = all("rect");
        let texts = all("text");
        // The first baseline below a mark's top is that of its own row.
        let label_of = |&mark: &Node<'_, '_>| {
            *texts.iter().find(|&&text| number(text, "y") > number(mark, "y")).unwrap()
        };
        let labels = Vec::from_iter(marks.iter().map(label_of));

        let mut lines = Vec::new();
        for path in all("path").into_iter().rev() {
            let mark_at = |point| marks.iter().position(|&mark| covers(mark, point));
            let passed = points(path).into_iter().filter_map(mark_at);
            lines.push(passed.map(|mark| words(labels[mark])).collect());
        }
        let bold = labels.iter().filter(|label| label.has_attribute("font-weight"));
        Self {
            lines,
            junctions: bold.copied().map(words).collect(),
            labels: labels.into_iter().map(words).collect(),
            notes: figure
                .next_siblings()
                .filter(|node| node.has_tag_name("text"))
                .map(words)
                .join(" "),
        }
    }
}

/// Runs `fgh graph` with these edges on standard input.
fn draw(line: &str, edges: &str) -> (Run, Map) {
    let workdir = Workdir::new();
    let run = workdir.feed(&format!("graph {line} --json --svg out.svg"), edges);
    assert!(run.code <= 1, "{line}: {}", run.stderr);
    (run, Map::read(&std::fs::read_to_string(workdir.path("out.svg")).unwrap()))
}

fn vertices(run: &Run) -> Vec<Vec<String>> {
    let lists = run.column("vertices").into_iter().filter(|list| !list.is_null());
    lists.map(|list| serde_json::from_value(list).unwrap()).collect()
}

/// Checks that each line passes its route's vertices in order, but for those that it says it skips.
#[track_caller]
fn check_lines(run: &Run, map: &Map) {
    let routes = vertices(run);
    assert_eq!(map.lines.len(), routes.len());
    for ((line, route), edges) in map.lines.iter().zip(routes).zip(run.column("edges")) {
        let mut passed = 0;
        for label in line {
            if let Some(edge) = label.strip_prefix("edge ") {
                assert_eq!(edges[passed - 1].to_string(), edge, "{line:?}");
            } else if let Some((count, via)) = label.split_once(" vertices, via ") {
                let count: usize = count.parse().unwrap();
                assert_eq!(route[passed + count / 2], via, "{line:?}");
                passed += count;
            } else {
                assert_eq!(&route[passed], label, "{line:?}");
                passed += 1;
            }
        }
        assert_eq!(passed, route.len(), "{line:?}");
    }
}

/// Returns edges among `v0` to `v7`, with loops and parallel ones, in which both ends occur.
fn random_edges(seed: u64, is_acyclic: bool) -> String {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut edges = "v0 v7 9\n".to_owned();
    for _ in 0..18 {
        let tail = random.u32(0..7);
        let head = if is_acyclic { random.u32(tail + 1..8) } else { random.u32(0..8) };
        edges += &format!("v{tail} v{head} {}\n", random.u32(0..4));
    }
    edges
}

#[test]
fn each_line_is_its_route() {
    let queries = ["walks --to v7", "walks --to v0", "paths --to v7 --undirected"];
    for (seed, query) in (0..25).cartesian_product(queries) {
        let line = format!("{query} - --format edges --from v0 -k 10");
        let (run, map) = draw(&line, &random_edges(seed, false));
        check_lines(&run, &map);
    }
}

#[test]
fn without_cycles_a_vertex_is_drawn_once_and_bold_if_routes_part_or_join_there() {
    for seed in 0..40 {
        let line = "paths - --format edges --from v0 --to v7 -k 10";
        let (run, map) = draw(line, &random_edges(seed, true));
        check_lines(&run, &map);
        assert!(map.labels.iter().all_unique(), "{:?}", map.labels);

        let mut arcs = HashSet::new();
        for (route, edges) in vertices(&run).into_iter().zip(run.column("edges")) {
            for (index, (tail, head)) in route.into_iter().tuple_windows().enumerate() {
                arcs.insert((tail, head, edges[index].as_u64().unwrap()));
            }
        }
        let partings = arcs.iter().map(|(tail, _, _)| tail.as_str()).duplicates();
        let joinings = arcs.iter().map(|(_, head, _)| head.as_str()).duplicates();
        let expected: HashSet<_> = partings.chain(joinings).chain(["v0", "v7"]).collect();
        assert_eq!(expected, map.junctions.iter().map(String::as_str).collect());
    }
}

/// Returns a path from `v0` to the vertex of this number.
fn chain(last: u32) -> String {
    (0..last).map(|tail| format!("v{tail} v{} 1\n", tail + 1)).collect()
}

#[test]
fn long_stretches_are_abridged_and_parallel_edges_numbered() {
    let edges = chain(300) + "v100 detour 2\ndetour v103 3\nv200 v201 2\n";
    let (_, map) = draw("paths - --from v0 --to v300 -k 3", &edges);
    let expected = [
        "v0",
        "99 vertices, via v50",
        "v100",
        "v101",
        "v102",
        "detour",
        "v103",
        "96 vertices, via v152",
        "v200",
        "edge 201",
        "edge 303",
        "v201",
        "98 vertices, via v251",
        "v300",
    ];
    assert_eq!(map.labels, expected);
}

#[test]
fn what_is_left_out_is_said() {
    let (_, map) = draw("walks - --from a --to b -k 25", "a b 1\nb a 1\n");
    assert_eq!(map.lines.len(), 10);
    assert!(map.notes.ends_with("Only the first 10 of 25 routes are drawn."), "{}", map.notes);

    let (_, map) = draw("walks - --from a --to b -k 60000 --kth --costs-only", "a b 1\nb a 1\n");
    assert_eq!(map.labels, ["a", "99999 vertices, via a", "and so on"]);

    let (_, map) = draw("paths - --from b --to a", "a b 1\n");
    assert_eq!((map.labels.len(), &*map.notes), (0, "There is no route to draw."));
}

#[test]
fn the_picture_in_the_docs_is_that_of_its_example() {
    let docs = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs");
    let page = std::fs::read_to_string(docs.join("commands.md")).unwrap();
    let example = page.lines().find(|line| line.ends_with("--svg routes.svg")).unwrap();
    let (edges, line) = example.strip_prefix("$ printf '").unwrap().split_once("' | fgh").unwrap();
    let workdir = Workdir::new();
    workdir.feed(line, edges.replace("\\n", "\n"));
    let drawn = std::fs::read_to_string(workdir.path("routes.svg")).unwrap();
    assert!(drawn.lines().eq(std::fs::read_to_string(docs.join("routes.svg")).unwrap().lines()));
}

#[test]
#[ignore = "needs the public data"]
fn ten_routes_across_new_york_fit_a_page() {
    for command in ["paths", "walks"] {
        let file = quoted("graphs/USA-road-d.NY.gr.gz");
        let (run, map) = draw(&format!("{command} {file} --from 44554 --to 178422 -k 10"), "");
        check_lines(&run, &map);
        assert!(map.labels.len() <= 40, "{:?}", map.labels);
    }
}

#[test]
fn the_empty_route_is_drawn_at_a_vertex_that_the_graph_leaves_out() {
    for command in ["walks", "paths", "alternatives"] {
        let line = format!("{command} - --from 3000000000 --to 3000000000");
        let (run, map) = draw(&line, "p sp 4000000000 1\na 1 2 5\n");
        check_lines(&run, &map);
        assert_eq!(map.labels, ["3000000000"]);
        assert_eq!(map.notes, "");
    }
}
