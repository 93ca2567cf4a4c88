//! `fgh graph`.

use serde_json::Value;

use crate::support::{Workdir, gzip, quoted, read_data};

const ROADS: &str = "from,to,km\nAix,Èze,0.1\nÈze,Le Puy,0.2\nAix,Le Puy,0.3\nLe Puy,Aix,4\n\"G\u{1b}[1m \"\"ap\",Aix,1\n";

#[test]
fn answers() {
    let pairs = "from,to\nAix;Le Puy\n\nAix Eze\nÈze \"Le Puy\"\nAix\n";
    let workdir = Workdir::new()
        .with("roads.csv", ROADS)
        .with("pairs", pairs)
        .with("vast.gr", "p sp 4000000000 1\na 1 2 5\n");
    workdir.snapshot(
        "graph_answers",
        &[
            "graph walks roads.csv --from Aix --to 'Le Puy' -k 3",
            "graph walks roads.csv --from Aix --to 'Le Puy' -k 3 --kth --json --algorithm astar",
            "graph paths roads.csv --from Aix --to 'Le Puy' -k 3 --json",
            "graph paths roads.csv --from Aix --to 'Le Puy' -k 3 --kth --algorithm yen",
            "graph paths roads.csv --from Aix --to Aix --json",
            "graph paths roads.csv --from Èze --to 'G\u{1b}[1m \"ap'",
            "graph paths roads.csv --from Èze --to 'G\u{1b}[1m \"ap' --undirected",
            "graph walks roads.csv --from Aix --to Aix -k 99 --node-limit 9 --costs-only --json",
            "graph paths roads.csv --queries pairs --costs-only --json",
            "graph paths vast.gr --from 77 --to 77 -k 2",
            "graph paths vast.gr --from 1 --to 77",
        ],
    );
}

#[test]
fn a_step_names_its_edge_only_if_there_are_several() {
    let workdir = Workdir::new()
        .with("edges", "a b 1\nb c 1\na b 2\nc b 5\nc c 7\nc c 8\n")
        .with("streets", "source,target,cost,reverse_cost\na,b,1,1\na,b,2,-1\n");
    let check = |line: &str, routes: &[&str]| {
        let run = workdir.run(&format!("graph {line}"));
        let printed =
            Vec::from_iter(run.stdout.lines().map(|line| line.split_once("  ").unwrap().1));
        assert_eq!(printed, routes, "{line}: {}", run.stderr);
    };
    check("paths edges --from a --to c -k 9", &["a >[1] b > c", "a >[3] b > c"]);
    check("paths edges --from c --to b -k 9", &["c > b"]);
    check("paths edges --from c --to b -k 9 --undirected", &["c >[2] b", "c >[4] b"]);
    check("walks edges --from c --to c -k 4", &["c", "c > b > c", "c >[5] c", "c >[6] c"]);
    // The second street is one-way, so only one edge leads back.
    check("walks streets --from a --to a -k 3", &["a", "a >[1] b > a", "a >[2] b > a"]);
}

#[test]
fn errors() {
    let whole = gzip(&"a,b,1\n".repeat(9));
    let workdir = Workdir::new().with("roads.csv", ROADS).with("cut.gz", &whole[..whole.len() - 6]);
    let workdir = workdir.with("heavy", "a a 9000000000000000000").with("either", "from to\nto x");
    workdir.snapshot(
        "graph_errors",
        &[
            "graph walks roads.csv --from aix --to Èze",
            "graph walks roads.csv --from Aix --to Èze --weight miles",
            "graph walks cut.gz --from a --to b",
            "graph walks heavy --from a --to a -k 9 --costs-only",
            "graph walks either --from to --to x",
        ],
    );
}

/// Asks `command` for every published query on a graph, and compares the costs under `field`.
fn check_published_costs(command: &str, file: &str, field: &str) {
    let (name, _) = file.split_once(".gr").unwrap();
    let mut pairs = String::new();
    let mut published = Vec::new();
    for line in read_data(&format!("graphs/{name}.expected.jsonl")).lines() {
        let query: Value = line.parse().unwrap();
        pairs += &format!("{} {}\n", query["from"], query["to"]);
        published.extend_from_slice(query[field].as_array().unwrap());
    }
    assert!(!published.is_empty());
    let line = format!("graph {command} {} --queries - --json", quoted(&format!("graphs/{file}")));
    assert_eq!(Workdir::new().feed(&line, &pairs).column("cost"), published, "{line}");
}

#[test]
#[ignore = "needs the public data"]
fn the_published_costs_match_in_full() {
    for file in ["USA-road-d.NY.gr.gz", "rome99.gr"] {
        check_published_costs("walks -k 100", file, "walks");
        check_published_costs("paths -k 20", file, "simple");
    }
    // The textbook methods are too slow for New York.
    check_published_costs("walks -k 100 --algorithm astar", "rome99.gr", "walks");
    check_published_costs("paths -k 20 --algorithm yen", "rome99.gr", "simple");
}
