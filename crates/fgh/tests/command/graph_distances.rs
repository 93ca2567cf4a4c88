//! `fgh graph distances`.

use std::io::{BufRead, BufReader};

use serde_json::Value;

use crate::support::{Workdir, quoted, read_data};

const ROADS: &str =
    "from,to,km\nAix,Èze,0.1\nÈze,Le Puy,0.2\nAix,Le Puy,0.4\nLe Puy,G\u{1b}ap,4\nNice,Aix,1\n";

#[test]
fn answers_and_errors() {
    let workdir = Workdir::new()
        .with("roads.csv", ROADS)
        .with("vast.gr", "p sp 4000000000 1\na 1 2 5\n")
        .with("huge", "a b 1\nb c 1e308\n");
    workdir.snapshot(
        "graph_distances",
        &[
            "graph distances roads.csv --from Aix",
            "graph distances roads.csv --from Aix --max-cost 0.3",
            "graph distances roads.csv --from Aix --max-cost 0.2999999999999999999999",
            "graph distances roads.csv --from Aix --max-cost 0",
            "graph distances roads.csv --from Nice --undirected --unweighted --max-cost 1.5",
            "graph distances roads.csv --from Aix --node-limit 1",
            "graph distances vast.gr --from 077",
            "graph distances roads.csv --from aix",
            "graph distances roads.csv --from Aix --max-cost -1",
            "graph distances huge --from a",
            "graph distances huge --from a --max-cost 1000",
            "graph distances huge --from b",
        ],
    );
}

#[test]
fn the_list_ends_quietly_when_its_reader_leaves() {
    // Far more lines than a pipe holds.
    let chain = String::from_iter((1..50_000).map(|head| format!("v{} v{head} 1\n", head - 1)));
    let workdir = Workdir::new().with("chain", chain);
    let mut child = workdir.command("graph distances chain --from v0").spawn().unwrap();
    let first = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap();
    assert_eq!(first.unwrap(), "cost 0  v0");
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
#[ignore = "needs the public data"]
fn a_published_shortest_cost_is_the_farthest_within_itself() {
    for line in read_data("graphs/rome99.expected.jsonl").lines() {
        let query: Value = line.parse().unwrap();
        let source = &query["from"];
        let cost = &query["simple"][0];
        let file = quoted("graphs/rome99.gr");
        let line = format!("graph distances {file} --from {source} --max-cost {cost} --json");
        let reached = Workdir::new().run(&line).json();
        let target = query["to"].to_string();
        let target = reached.iter().find(|line| line["vertex"] == target).unwrap();
        assert_eq!(&target["cost"], cost);
        assert_eq!(&reached.last().unwrap()["cost"], cost);
    }
}
