//! Which ways the edges of a file lead, and which are closed.

use graphs::read::Reader;

use crate::reading::{check, read};

#[test]
fn a_file_may_say_which_ways_its_edges_lead() {
    let mixed = "from,to,directed\np,q,TRUE\nq,r,0";
    let each_way = "id,source,target,cost,reverse_cost\n1,p,q,3,2\n2,q,r,-1,4";
    check(
        &Reader::new(),
        &[
            (mixed, "p>q=1 q>r=1 r>q=1"),
            (each_way, "p>q=3 q>p=2 r>q=4"),
            ("to,from\nq,p", "p>q=1"),
            (
                "% sym unweighted\n7 8",
                "7>8=1 8>7=1 (edges are taken to lead both ways because of line 1)",
            ),
            ("# Undirected graph\n7 8\n8 7", "7>8=1 8>7=1"),
            ("# not undirected\n7 8", "7>8=1"),
            (
                "from,to,oneway\np,q,no\nq,r,-1",
                "p>q=1 q>p=1 r>q=1 (edges are taken to lead both ways because of line 1)",
            ),
            (
                "u,v,key,oneway,length\np,q,0,False,3\nq,p,0,False,3",
                r#"p>q=3 q>p=3 (the weights are taken from "length")"#,
            ),
        ],
    );
    check(&Reader::new().directed(true), &[(mixed, "p>q=1 q>r=1")]);
    check(
        &Reader::new().undirected(true),
        &[(each_way, "p>q=2 q>p=2 q>r=4 r>q=4"), (",p,q\np,0,3\nq,3,0", "p>q=3 q>p=3")],
    );
}

#[test]
fn a_negation_cancels_only_the_word_that_it_bears_on() {
    let undirected = [
        "undirected graph with non-negative weights",
        "non-negative undirected graph",
        "undirected, not weighted",
        "not simple, undirected",
        "not weighted and undirected",
        "undirected, no loops",
        "undirected, not directed",
        "weighted: false, undirected: true",
        "directed: false",
    ];
    let directed = [
        "non-symmetric",
        "not an undirected graph",
        "do not treat this as undirected",
        "undirected = False",
        "symmetric: no",
        "does not have directed cycles",
        "not a directed acyclic graph",
        "directed: true, weighted: false",
        "directed version of an undirected graph",
    ];
    let both_ways = "p>q=3 q>p=3 (edges are taken to lead both ways because of line 1)";
    for edge in ["p q 3", "p,q,3"] {
        for remark in undirected {
            assert_eq!(read(&format!("# {remark}\n{edge}")), both_ways, "{remark}");
        }
        for remark in directed {
            assert_eq!(read(&format!("# {remark}\n{edge}")), "p>q=3", "{remark}");
        }
    }
}

#[test]
fn two_ways_of_different_weights_are_pointed_out() {
    let unequal = "p>q=1 q>p=5 (each row leads one way in spite of line 1, since both ways are listed, with different weights)";
    let remarked = "# undirected\np q 1\nq p 5";
    check(
        &Reader::new(),
        &[
            (remarked, unequal),
            ("from,to,km,oneway\np,q,1,no\nq,p,5,no", unequal),
            ("# undirected\np q 10\nq p 10.0", "p>q=10 q>p=10"),
        ],
    );
    check(&Reader::new().directed(true), &[(remarked, "p>q=1 q>p=5")]);
    check(&Reader::new().undirected(true), &[(remarked, "p>q=1 q>p=1 p>q=5 q>p=5")]);
}

#[test]
fn an_unknown_direction_is_warned_of_or_refused() {
    let early = "from,to,oneway\np,q,no\nq,r,reversible";
    let late = format!("from,to,oneway\n{}q,r,reversible", "p,q,no\n".repeat(30));
    check(
        &Reader::new(),
        &[
            (
                early,
                r#"p>q=1 q>r=1 ("oneway" is ignored, since "reversible" in it is neither yes nor no)"#,
            ),
            (&late, r#"line 32: "reversible" does not say whether the edge is directed"#),
        ],
    );
    check(&Reader::new().directed(true), &[(early, "p>q=1 q>r=1")]);
}

#[test]
fn a_closed_edge_stays_closed_without_weights() {
    let files = [
        "<NUMBER OF NODES> 2\n<NUMBER OF LINKS> 2\n1 2 900 inf 1 ;\n2 1 900 5 1 ;",
        "p sp 2 2\na 1 2 inf\na 2 1 5",
        "%%MatrixMarket matrix coordinate real general\n2 2 2\n1 2 inf\n2 1 5",
        "1 2 {'weight': inf}\n2 1 {'weight': 5}",
        ",1,2\n1,0,inf\n2,5,0",
        r#"<graphml><key id="w" for="edge" attr.name="weight" attr.type="double"/>
        <graph edgedefault="directed"><node id="1"/><node id="2"/>
        <edge source="1" target="2"><data key="w">INF</data></edge>
        <edge source="2" target="1"><data key="w">5</data></edge></graph></graphml>"#,
    ];
    check(&Reader::new().unweighted(true), &files.map(|text| (text, "2>1=1")));
}

#[test]
fn a_closed_edge_keeps_its_number() {
    let network = Reader::new().read("p,q,Inf\np,q,2".as_bytes()).unwrap();
    assert_eq!(Vec::from_iter(network.graph().edges_from(0)), [(1, 1, 2)]);
    assert_eq!(network.graph().edge_count(), 2);
}

#[test]
fn a_cost_closes_its_edge_under_another_weight() {
    let table = |cost| format!("id,source,target,cost,length_m\n1,p,q,{cost},100\n2,q,r,1,200");
    check(
        &Reader::new().weight("length_m"),
        &[
            (&table("-1"), "q>r=200 (edges of negative cost are closed, as on line 2)"),
            (&table("Infinity"), "q>r=200"),
            (&table("0"), "p>q=100 q>r=200"),
        ],
    );
}

#[test]
fn a_blank_or_coded_oneway_is_warned_of() {
    let blank = "from,to,length,oneway\np,q,1,\nq,r,9,yes";
    let coded = "from,to,length,oneway\np,q,1,B\nq,r,9,F";
    check(
        &Reader::new(),
        &[
            (blank, "p>q=1 q>r=9 (edges whose oneway cell is blank lead one way, as on line 2)"),
            (coded, r#"p>q=1 q>r=9 ("oneway" is ignored, since "B" in it is neither yes nor no)"#),
        ],
    );
    check(&Reader::new().directed(true), &[(blank, "p>q=1 q>r=9")]);
}

#[test]
fn an_ignored_oneway_is_warned_of_if_a_way_back_is_missing() {
    let once = "osmid,from,to,length,oneway\n1,r,p,9,yes\n2,p,q,1,no";
    check(
        &Reader::new(),
        &[
            (
                once,
                "r>p=9 p>q=1 (oneway is ignored beside key or osmid, though the two-way edge on line 3 has no two-way row back)",
            ),
            (&format!("{once}\n2,q,p,1,no"), "r>p=9 p>q=1 q>p=1"),
        ],
    );
    check(&Reader::new().directed(true), &[(once, "r>p=9 p>q=1")]);
}

#[test]
fn a_reverse_cost_that_another_weight_hides_is_warned_of() {
    let table = |reverse| format!("id,source,target,km,cost,reverse_cost\n1,p,q,5,0.02,{reverse}");
    check(
        &Reader::new().weight("km"),
        &[
            (
                &table("1000000"),
                "p>q=5 q>p=5 (both ways are open and weigh the same where the reverse cost differs, as on line 2; only a negative, infinite or empty one closes the way back)",
            ),
            (&table("0.020"), "p>q=5 q>p=5"),
            (&table("-1"), "p>q=5"),
        ],
    );
}
