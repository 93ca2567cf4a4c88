//! What narrows or speeds up a query for routes, and `fgh graph alternatives`.

use std::io::{BufRead, BufReader};

use crate::support::{Workdir, quoted, snapshot};

const ROADS: &str = "from,to,km\nAix,Gap,0.1\nGap,Nice,1.9\nAix,Apt,1\nApt,Nice,1\nAix,Nice,2.3\n\
                     Aix,Die,0.1\nDie,Gap,0.1\nAix,Nice,9\n";

#[test]
fn cutoffs_and_avoiding() {
    let workdir =
        Workdir::new().with("roads", ROADS).with("vast.gr", "p sp 4000000000 1\na 1 2 5\n");
    workdir.snapshot(
        "graph_cutoffs",
        &[
            "graph paths roads --from Aix --to Nice -k ALL --max-stretch 1",
            "graph paths roads --from Aix --to Nice -k all --max-stretch 1.15",
            "graph paths roads --from Aix --to Nice -k 9 --max-cost 2.29 --algorithm yen",
            "graph walks roads --from Aix --to Nice -k all --max-cost 2.2 --undirected --algorithm astar",
            "graph walks roads --from Aix --to Nice -k 3 --kth --max-stretch 1",
            "graph walks roads --from Aix --to Nice --max-cost 1.99",
            "graph paths roads --from Aix --to Nice -k 9 --avoid Gap --avoid-edge 4 --avoid-edge 5",
            "graph paths roads --from Aix --to Nice --avoid Nice --json",
            "graph paths roads --from Aix --to Apt --avoid-edge 3",
            "graph paths vast.gr --from 7 --to 7 --avoid 07",
            "graph paths roads --from Aix --to Nice -k all",
            "graph paths roads --from Aix --to Nice -k all --max-cost 3 --kth",
            "graph paths roads --from Aix --to Nice --max-stretch 0.9",
            "graph paths roads --from Aix --to Nice --avoid gap",
            "graph paths roads --from Aix --to Nice --avoid-edge 0",
            "graph paths roads --from Aix --to Nice --avoid-edge 9",
        ],
    );
}

#[test]
fn alternatives() {
    let workdir =
        Workdir::new().with("roads", ROADS).with("pairs", "Aix Nice\nNice Aix\nGap Gap\n");
    workdir.snapshot(
        "graph_alternatives",
        &[
            "graph alternatives roads --from Aix --to Nice",
            "graph alternatives roads --from Aix --to Nice -k all --max-overlap 1 --prepare",
            "graph alternatives roads --from Aix --to Nice --max-stretch 1.1 --avoid Apt",
            "graph alternatives roads --queries pairs -k 2 --json",
            "graph alternatives roads --from Aix --to Nice --node-limit 5",
            "graph alternatives roads --from Aix --to Nice --max-overlap 50",
        ],
    );
}

#[test]
fn an_endless_list_ends_at_a_limit_or_when_its_reader_leaves() {
    let workdir = Workdir::new().with("free", "a b 0\nb a 0\nb c 1\n");
    let line = "graph walks free --from a --to c -k all --max-stretch 1";
    for limit in ["--node-limit 50", "--time-limit 0.05", "--memory-limit 1M"] {
        let run = workdir.run(&format!("{line} --costs-only {limit}"));
        assert_eq!(run.code, 3, "{limit}");
        assert!(run.stdout.ends_with("costs at least 1\n"), "{limit}");
    }
    let mut child = workdir.command(line).spawn().unwrap();
    let first = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap();
    assert_eq!(first.unwrap(), "1. cost 1  a > b > c");
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn a_hierarchy_is_kept_and_replaced_only_if_it_is_stale_or_damaged() {
    let workdir = Workdir::new().with("roads", ROADS).with("huge", "Aix Nice 1\nNice Gap 1e308\n");
    let run = |options: &str| workdir.run(&format!("graph paths --from Aix --to Nice {options}"));
    let kept = || std::fs::read(workdir.path("kept")).unwrap();
    let modified = || std::fs::metadata(workdir.path("kept")).unwrap().modified().unwrap();

    let mut runs = vec![run("roads --hierarchy kept")];
    let first = kept();
    let written_at = modified();
    runs.push(run("roads --hierarchy kept"));
    assert_eq!(modified(), written_at);

    runs.push(run("roads --hierarchy kept --unweighted"));
    assert_ne!(kept(), first);
    std::fs::write(workdir.path("kept"), &first[..first.len() - 1]).unwrap();
    runs.push(run("roads --hierarchy kept"));
    assert_eq!(kept(), first);

    runs.push(run("huge --hierarchy kept"));
    assert_eq!(kept(), first);
    runs.push(run("roads --hierarchy roads"));
    assert_eq!(std::fs::read_to_string(workdir.path("roads")).unwrap(), ROADS);
    for options in [
        "--hierarchy .",
        "--hierarchy no/kept",
        "--prepare --algorithm yen",
        "--svg ./roads",
        "--hierarchy new --svg new",
    ] {
        runs.push(run(&format!("roads {options}")));
    }
    snapshot("graph_hierarchy", runs);
}

#[test]
fn a_stored_hierarchy_that_leaves_no_memory_is_passed_over() {
    let chain = String::from_iter((1..3000).map(|head| format!("v{} v{head} 1\n", head - 1)));
    let workdir = Workdir::new().with("chain", chain);
    let line = "graph paths chain --from v0 --to v2999 --costs-only --hierarchy kept";
    assert_eq!(workdir.run(line).stderr, "");
    let run = workdir.run(&format!("{line} --memory-limit 200K"));
    assert_eq!(run.stdout, "1. cost 2999\n");
    assert!(run.stderr.contains("kept is not loaded: the memory limit"), "{}", run.stderr);
}

#[test]
#[cfg(unix)]
fn a_hierarchy_is_written_through_a_link_that_leads_nowhere_yet() {
    let workdir = Workdir::new().with("roads", ROADS);
    std::os::unix::fs::symlink("real", workdir.path("link")).unwrap();
    assert_eq!(workdir.run("graph paths roads --from Aix --to Gap --hierarchy link").code, 0);
    assert!(workdir.path("link").is_symlink() && workdir.path("real").is_file());
}

#[test]
#[ignore = "needs the public data"]
fn prepared_costs_are_the_unprepared_ones_on_new_york_and_rome() {
    let mut rng = fastrand::Rng::with_seed(1);
    for (file, vertices, queries) in
        [("rome99.gr", 3353, 300), ("USA-road-d.NY.gr.gz", 264_346, 20)]
    {
        let mut vertex = || rng.u32(1..=vertices);
        let pairs = String::from_iter((0..queries).map(|_| format!("{} {}\n", vertex(), vertex())));
        // One vertex in a hundred, so that most routes must change.
        let avoid =
            String::from_iter((0..vertices / 100).map(|_| format!(" --avoid {}", vertex())));
        let workdir = Workdir::new().with("pairs", pairs);
        let file = quoted(&format!("graphs/{file}"));
        for command in ["paths", "paths -k 30", "walks -k 30", "alternatives -k 1"] {
            for avoid in ["", &avoid] {
                let line = format!("graph {command} {file} --queries pairs --costs-only{avoid}");
                let plain = workdir.run(&line);
                let prepared = workdir.run(&format!("{line} --hierarchy kept"));
                assert!(plain.stdout.matches("cost").count() > queries / 2, "{}", plain.stderr);
                assert_eq!(prepared.stdout, plain.stdout, "{command} on {file}");
                assert_eq!(prepared.stderr, plain.stderr, "{command} on {file}");
            }
        }
    }
}
