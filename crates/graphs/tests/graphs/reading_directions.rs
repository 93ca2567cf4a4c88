//! Which ways the edges of a file lead, and which are closed.

use graphs::read::{Reader, Setting, Ways};

use crate::reading::{check, read};

const EITHER: &str = "? --directed or --undirected";

#[test]
fn a_column_of_directions_is_obeyed_in_any_known_vocabulary() {
    let columns = [
        ("oneway", ["yes", "no", "-1"]),
        ("one_way", ["True", "", "reverse"]),
        ("oneway", ["F", "B", "T"]),
        ("ONEWAY", ["FT", "", "TF"]),
        ("oneway", ["YES", "UNKNOWN", "REVERSED"]),
        ("direction_code", ["1", "0", "-1"]),
        ("Type", ["Directed", "Undirected", "backward"]),
        ("forward,backward", ["1,0", "1,1", "0,1"]),
    ];
    for (heading, [one, both, back]) in columns {
        let text = format!("from,to,{heading}\np,q,{one}\nq,r,{both}\nr,s,{back}");
        assert_eq!(read(&text), "p>q=1 q>r=1 r>q=1 s>r=1", "{text}");
    }
    let mixed = "from,to,directed\np,q,TRUE\nq,r,0";
    check(
        &[],
        &[
            (mixed, "p>q=1 q>r=1 r>q=1"),
            ("from,to,directed,dir_flag\np,q,,0\nq,r,,1", "p>q=1 q>p=1 q>r=1"),
            ("from,to,directed,dir_flag\np,q,1,0\nq,r,1,-1", "p>q=1 q>r=1"),
            ("from,to,bidir\np,q,yes\nq,r,no", "p>q=1 q>p=1 q>r=1"),
            ("from,to,oneway:bicycle,oneway\np,q,no,yes", "p>q=1"),
            ("from,to,cost,reverse_co\np,q,3,4", "p>q=3 q>p=4"),
            ("from,to,type\np,q,road\nq,r,rail", "p>q=1 q>r=1"),
        ],
    );
    check(&[Setting::Directed], &[(mixed, "p>q=1 q>r=1")]);
}

#[test]
fn a_direction_that_is_not_understood_is_refused() {
    let late = format!("from,to,oneway\n{}q,r,reversible", "p,q,no\n".repeat(3000));
    let unknown = "? --direction reversible=both or --direction reversible=forward or --direction reversible=closed or --directed or --undirected";
    check(
        &[],
        &[
            (&late, unknown),
            (
                "from,to,oneway\np,q,T\nq,r,F",
                "? --direction T=forward --direction F=both or --direction T=backward --direction F=forward or --directed or --undirected",
            ),
            (
                "from,to,dir_flag\np,q,-1",
                "? --direction -1=backward or --direction -1=forward or --directed or --undirected",
            ),
            ("from,to,direction\np,q,N\nq,r,E\nr,s,S\ns,p,W", EITHER),
            ("from,to,oneway,direction\np,q,yes,backward", EITHER),
            ("from,to,km,reverse_cost\np,q,3,4", EITHER),
            ("from,to,cost,reverse_cost,oneway\np,q,3,4,yes", EITHER),
        ],
    );
    let closed = Setting::Direction("reversible".into(), Ways::Closed);
    check(
        &[closed.clone(), Setting::Undirected],
        &[("from,to,oneway\np,q,maybe\nq,r,reversible", "p>q=1 q>p=1")],
    );
    check(&[closed], &[("from,to,oneway\np,q,yes\nq,r,reversible", "p>q=1")]);
    check(
        &[Setting::Weight("forward".into())],
        &[("from,to,forward,backward\np,q,3,4", "p>q=3 q>p=4")],
    );
}

#[test]
fn the_banners_of_snap_and_konect_are_obeyed() {
    check(
        &[],
        &[
            ("% sym unweighted\n7 8", "7>8=1 8>7=1"),
            ("# Toy\n# Undirected graph: toy\n7 8", "7>8=1 8>7=1"),
            ("# Undirected graphs are elsewhere\n7 8", "7>8=1"),
            ("% asym posweighted\n% 1 2 2\n7 8 3 1500000000", "7>8=3"),
            ("# Undirected graph: toy\n# FromNodeId\tToNodeId\n7\t8", "7>8=1 8>7=1"),
            ("# Directed graph (each unordered pair of nodes is saved once): toy\n7\t8", "7>8=1"),
        ],
    );
    check(&[Setting::Directed], &[("% sym unweighted\n7 8", "7>8=1")]);
}

#[test]
fn two_way_rows_that_are_listed_both_ways_count_once() {
    check(
        &[],
        &[
            ("# Undirected graph\np q 10\nq p 10.0", "p>q=10 q>p=10"),
            ("from,to,km,oneway\np,q,1,no\nq,p,5,no", EITHER),
            ("u,v,osmid,oneway,length\np,q,7,False,3\nq,p,7,False,3.01", "p>q=3 q>p=3.01"),
            ("u,v,osmid,oneway,length\np,q,7,False,3", "p>q=3 q>p=3"),
            ("u,v,osmid,oneway,length\np,q,7,False,3\nq,p,7,False,3\nq,r,8,False,4", EITHER),
        ],
    );
}

#[test]
fn a_reverse_cost_opens_the_way_back() {
    let table = "id,source,target,km,cost,reverse_cost\n1,p,q,5,3,2\n2,q,r,6,-1,4\n3,r,s,7,9,";
    check(&[], &[(table, "p>q=3 q>p=2 r>q=4 r>s=9")]);
    check(&[Setting::Undirected], &[(table, "p>q=2 q>p=2 q>r=4 r>q=4 r>s=9 s>r=9")]);
    check(
        &[Setting::Unweighted],
        &[
            (table, "p>q=1 q>p=1 r>q=1 r>s=1"),
            ("from,to,cost,reverse_cost\np,q,2,x", "p>q=1 q>p=1"),
        ],
    );
    check(
        &[Setting::Weight("km".into())],
        &[
            (table, "p>q=5 q>p=5 r>q=6 r>s=7"),
            ("id,source,target,cost,km\n1,p,q,-1,5\n2,q,r,inf,6\n3,r,s,0,7", "r>s=7"),
            ("id,source,target,km,kmh,cost,reverse_cost\n1,p,q,5,50,0.1,1000000", "p>q=5"),
            ("id,source,target,km,cost,reverse_cost\n1,p,q,5,0.1,99999", "? --undirected"),
        ],
    );
}

#[test]
fn an_adjacency_list_must_show_that_it_is_directed() {
    let stamp = "#write.py\n# GMT Thu Jan  1 00:00:00 2026\n# \n";
    assert_eq!(read(&format!("{stamp}p q r\nq r\nr")), EITHER);
    assert_eq!(read(&format!("{stamp}p q r\nq\nr q")), "p>q=1 p>r=1 r>q=1");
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
    check(&[Setting::Unweighted], &files.map(|text| (text, "2>1=1")));
}

#[test]
fn a_closed_edge_keeps_its_number() {
    let network = Reader::new().read("p,q,Inf\np,q,2".as_bytes()).unwrap();
    assert_eq!(Vec::from_iter(network.graph().edges_from(0)), [(1, 1, 2)]);
    assert_eq!(network.graph().edge_count(), 2);
}
