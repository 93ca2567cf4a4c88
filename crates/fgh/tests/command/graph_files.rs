//! How `fgh graph` reads graphs and queries, and what it says of them.

use crate::support::Workdir;

#[test]
fn each_doubt_names_the_option_that_settles_it() {
    let workdir = Workdir::new()
        .with("links", "no,here,there,lanes,km\n1,p,q,2,0.5\n2,q,r,1,inf\n3,q,r,1,4\n4,r,s,1,1e308")
        .with("square", "0 2 9\n2 0 3\n9 3 0")
        .with("pairs", "# Undirected graph\n7 8\n8 9")
        .with("g.dot", "digraph {\n p -> q\n}");
    workdir.snapshot(
        "graph_files",
        &[
            "graph paths links --from p --to r --json",
            "graph paths links --ends there,2 --unweighted --from r --to p --json",
            "graph paths links --ends 2,3 --from p --to r --json",
            "graph paths links --ends 2,3 --weight km --from r --to p",
            "graph paths links --ends 2,3 --weight km --from r --to s",
            "graph paths links --ends 2,9 --from p --to r",
            "graph paths square --from 0 --to 2",
            "graph paths square --from 0 --to 2 --format matrix",
            "graph paths pairs --from 9 --to 7",
            "graph paths pairs --from 9 --to 7 --directed",
            "graph paths g.dot --from p --to q",
        ],
    );
}

#[test]
fn the_advice_of_each_refusal_can_be_pasted() {
    let files = [
        ("table", "p;q;1.500\nq;Q;\n", "--empty-weight"),
        ("table", "from,to,oneway\np,q,\nq,r,\n", "--direction"),
        ("table", "from,to,dir_flag\np,q,-1\n", "--direction"),
        ("table", "from,to,my km,my miles\np,q,3,2\n", "--weight"),
        ("table", "p q\nr s\n", "--no-header"),
        ("table", "1 p q 1e-19\n2 q r 2.5\n3 r s 3.5\n", "--round"),
        ("table", ",p,q\np,0,0\nq,inf,0\n", "--zero"),
        ("g.adjlist", "p q\nq\n", "--undirected"),
    ];
    for (name, text, option) in files {
        let workdir = Workdir::new().with(name, text);
        let line = format!("graph distances {name} --from p --json");
        let refusal = workdir.run(&line);
        let (_, advice) = refusal.stderr.split_once("; give ").expect(text);
        assert!(refusal.code == 2 && advice.contains(option), "{}", refusal.stderr);
        for options in advice.split(" or ") {
            let run = workdir.run(&format!("{line} {options}"));
            let is_read = run.code == 0 || run.stderr.contains("there is no vertex");
            assert!(is_read, "{text} {options}: {}", run.stderr);
        }
    }
}

#[test]
fn zones_hold_in_every_query() {
    let network = "<NUMBER OF NODES> 3\n<FIRST THRU NODE> 2\n<NUMBER OF LINKS> 3\n\
                   2 1 9 1 ;\n1 3 9 2 ;\n2 3 9 8 ;";
    let workdir = Workdir::new().with("net", network);
    for query in ["paths -k 2", "walks -k 2", "alternatives", "paths --hierarchy kept"] {
        let run = workdir.run(&format!("graph {query} net --from 2 --to 3 --json"));
        assert_eq!(run.integers("cost"), [8], "{query}");
    }
    assert_eq!(workdir.run("graph distances net --from 2 --json").integers("cost"), [0, 1, 8]);
}
