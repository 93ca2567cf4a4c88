//! Files as people save them, and as they get them wrong.

use std::io::{self, BufReader, Read};

use graphs::read::{Cause, Format, Network, Reader, Warning};
use insta::assert_snapshot;

/// Lists the edges in the order of the file, and then the warnings.
pub(crate) fn edges(network: &Network) -> String {
    let graph = network.graph();
    let mut edges = Vec::new();
    for tail in 0..graph.vertex_count() as u32 {
        for (edge, head, weight) in graph.edges_from(tail) {
            let [tail, head] = [tail, head].map(|vertex| network.name(vertex).unwrap());
            edges.push((edge, format!("{tail}>{head}={}", network.decimal(weight))));
        }
    }
    edges.sort();
    let warnings = network.warnings().iter().map(|warning| format!("({warning})"));
    Vec::from_iter(edges.into_iter().map(|(_, edge)| edge).chain(warnings)).join(" ")
}

pub(crate) fn read_by(reader: Reader, text: &str) -> String {
    reader.read(text.as_bytes()).map_or_else(|error| error.to_string(), |network| edges(&network))
}

pub(crate) fn read(text: &str) -> String {
    read_by(Reader::new(), text)
}

#[test]
fn every_way_of_saving_a_table_reads_alike() {
    let forms = [
        "Aix,Èze,1.5\nÈze,Le Puy,2\n",
        "from,to,km\r\nAix,Èze,1.50\r\n\r\n,,\r\nÈze,Le Puy,2",
        "\u{feff}De;À;km;\nAix;Èze;1,5;\nÈze;Le Puy;2,0;\n",
        "# roads\nAix\tÈze\t15e-1\n% more\nÈze\tLe Puy\t+2\n",
        "Aix   Èze 1.5 # a comment\n  Èze \"Le Puy\" 2\n",
        "\"Aix\", \"Èze\", \"1.5\"\n\"Èze\", \"Le Puy\", 2\n",
        "a,b,km,note\nAix,Èze,1.5,\"two\nlines; more\"\nÈze,Le Puy,2,\n",
    ];
    for text in forms {
        assert_eq!(read(text), "Aix>Èze=1.5 Èze>Le Puy=2", "{text}");
    }
    for title in ["Roads", "Roads,,", "Roads, 2026", "sep=,"] {
        assert_eq!(
            read(&format!("{title}\n\nfrom,to,km\na,b,1\n")),
            "a>b=1 (line 1 is skipped as a title)"
        );
    }
    assert_eq!(read_by(Reader::new().weight("KM"), "a,b,line,km\nx,y,red,4"), "x>y=4");
    assert_eq!(read_by(Reader::new().weight("4"), "x,y,4,7"), "x>y=7");
}

#[test]
fn a_header_of_two_cells_is_told_from_an_edge() {
    assert_snapshot!(read("Source,Target\na,b"), @"a>b=1");
    assert_snapshot!(read("voter candidate\n1 9000000000000"), @"1>9000000000000=1");
    assert_snapshot!(read("a b\nb c"), @"a>b=1 b>c=1");
    assert_snapshot!(read("a b\nc d"), @"a>b=1 c>d=1 (line 1 is read as an edge, but could be a header)");
    assert_snapshot!(read("start end\nend x"), @r#"line 1: "start, end" could be a header or an edge"#);
    assert_snapshot!(read_by(Reader::new().header(false), "start end\nend x"), @"start>end=1 end>x=1");
}

#[test]
fn weights_are_exact_or_said_not_to_be() {
    assert_snapshot!(read("a b 18446744073709551614\nb c 0"), @"a>b=18446744073709551614 b>c=0");
    assert_snapshot!(read("a b 1e-30\nb c 25e-31"), @"a>b=0.000000000000000000000000000001 b>c=0.0000000000000000000000000000025");
    assert_snapshot!(read("a b 0.30000000000000004\nb c 0.66666666666666667"), @"a>b=0.3 b>c=0.66666666666667 (weights are rounded to 14 decimal places to fit 64 bits, so costs are not exact)");
}

#[test]
fn thousands_may_be_grouped_where_that_is_certain() {
    assert_snapshot!(read("a;b;1.234,5\nb;c;1 000\nc;d;2.000.000"), @"a>b=1234.5 b>c=1000 c>d=2000000");
    assert_snapshot!(read("a,b,\"1,234.5\"\nb,c,1.2.3"), @r#"line 2: the weight "1.2.3" is not a number"#);
}

#[test]
fn names_that_look_alike_are_pointed_out() {
    assert_snapshot!(read("Aix,Gap,1\ngap,Nice,1"), @r#"Aix>Gap=1 gap>Nice=1 ("Gap" and "gap" are read as different vertices)"#);
    assert_eq!(
        Reader::new().read("Aix,Èze,1".as_bytes()).unwrap().vertex("E\u{300}ze"),
        Ok(Some(1))
    );
}

#[test]
fn a_header_claim_allocates_nothing() {
    let network =
        Reader::new().read("c big\np sp 4000000000 1\na 7 4000000000 3\n".as_bytes()).unwrap();
    assert_eq!(edges(&network), "7>4000000000=3");
    assert_eq!(network.graph().vertex_count(), 2);
    assert_eq!(network.vertex("4000000000"), Ok(Some(1)));
    assert_eq!(network.vertex("8"), Ok(None));
}

#[test]
fn errors_name_the_line_and_the_cause() {
    let files = [
        "",
        "a,b,1\n\nb,c,-2",
        "a,b,NaN\nb,c,2",
        "a,b,l.5\nb,c,2",
        "a,b,\nb,c,2",
        "a,b,1\nb,c",
        "a,b\nb,c,2",
        "a,b,1\nb,c,2,5",
        "a,b,1\n,c,2",
        "a\tb\t1,500",
        "a;b;1.500\nb;c;2,5",
        "a,b,1,x\nb,c,2,\"oops\nc,d,3,z",
        "p sp 2 1\na 1 3 1",
        "p sp 2 2\na 1 2 1",
        "p sp 2 1\na 1 2",
        "p sp 5000000000 1",
        "a 1 2 3\na 2 1 3",
    ];
    assert_snapshot!(files.map(|text| format!("{text:?}\n    {}", read(text))).join("\n"));
    assert_snapshot!(Reader::new().read(&b"a,b\n\xc8ze,b"[..]).unwrap_err(), @"line 2: the text is not UTF-8; save the file as UTF-8");
}

#[test]
fn options_that_do_not_suit_the_file_are_errors() {
    assert_snapshot!(read_by(Reader::new().header(true), "p sp 1 0"), @"this format has no header row or columns to choose");
    assert_snapshot!(read_by(Reader::new().weight("miles"), "from,to,km\na,b,1"), @r#"line 1: there is no weight column "miles" beside the ends in "from, to, km""#);
}

#[test]
fn an_unknown_vertex_is_told_the_nearest_name() {
    let refusal = |text: &str, name| {
        Reader::new().read(text.as_bytes()).unwrap().vertex(name).unwrap_err().to_string()
    };
    let stations = "Baker Street,Bank,1\nBank,Angel,1";
    assert_snapshot!(refusal(stations, "bnak"), @r#"there is no vertex "bnak"; the nearest is "Bank""#);
    assert_snapshot!(refusal(stations, "Baker"), @r#"there is no vertex "Baker"; the nearest is "Baker Street""#);
    assert_snapshot!(refusal("p sp 3 0", "4"), @r#"there is no vertex "4"; the nearest is "3""#);
    assert_snapshot!(refusal("p sp 3 0", "x"), @r#"there is no vertex "x""#);
}

struct Unplugged;

impl Read for Unplugged {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        Err(io::Error::other("the disk is unplugged"))
    }
}

#[test]
fn a_failure_to_read_names_its_line() {
    let text = BufReader::new(b"a,b\nb,c\n".chain(Unplugged));
    assert_snapshot!(Reader::new().read(text).unwrap_err(), @"line 3: the disk is unplugged");
}

/// Checks each text against its edges and warnings, or its error, and reports all that differ.
#[track_caller]
pub(crate) fn check(reader: &Reader, cases: &[(&str, &str)]) {
    let mut failures = String::new();
    for (text, expected) in cases {
        let found = read_by(reader.clone(), text);
        if found != *expected {
            failures += &format!("{text:?}\n  is  {found}\n  not {expected}\n");
        }
    }
    assert!(failures.is_empty(), "{failures}");
}

#[test]
fn what_is_assumed_is_said() {
    check(
        &Reader::new(),
        &[
            ("from,to,km,cost\np,q,3,9", r#"p>q=3 (the weights are taken from "km")"#),
            ("from,to,lanes,time\np,q,2,9", r#"p>q=9 (the weights are taken from "time")"#),
            ("p q 3 9", "p>q=3 (the weights are taken from column 3)"),
            ("# source id target id\np q 3 9", "p>q=3 (the weights are taken from column 3)"),
            (
                "from,to,year\np,q,1999",
                r#"p>q=1 (every edge costs 1, since "year" does not seem to hold weights)"#,
            ),
            (
                "p q 1500000000\nq r 1500000009",
                "p>q=1500000000 q>r=1500000009 (the weights are taken from column 3, which may hold dates)",
            ),
            (
                "id,here,there,km\n7,p,q,3",
                r#"p>q=3 (edges are taken to lead from "here" to "there")"#,
            ),
            (
                "p q {'weight': 3}\nq r {}",
                "p>q=3 q>r=1 (edges without a weight cost 1, as on line 2)",
            ),
            ("7,8.0,1\n8,9.0,1", "7>8=1 8>9=1 (names such as 8 and 8.0 are read as one vertex)"),
            (
                "3 2\n3 1\n1 2",
                r#"line 1: "3, 2" could count the vertices and edges, or be an edge"#,
            ),
            (
                "0 1 1\n1 0 1\n0 1 0",
                "the table is square, and could be an adjacency matrix or a list of edges",
            ),
        ],
    );
    check(&Reader::new().format(Format::Matrix), &[("0 5\n7 0", "0>1=5 1>0=7")]);
    check(&Reader::new().format(Format::AdjacencyList), &[("p: q r\nq", "p>q=1 p>r=1")]);
}

#[test]
fn a_huge_weight_leaves_the_others_exact() {
    for huge in ["1e308", "18446744073709551615", "9223372036854775807"] {
        let network = Reader::new().read(format!("p q 0.125\nq r {huge}").as_bytes()).unwrap();
        let weight = |tail| network.graph().edges_from(tail).next().unwrap().2;
        assert_eq!(network.decimal(weight(0)).to_string(), "0.125");
        assert!(!network.overflows(weight(0)) && network.overflows(weight(1)));
        assert_eq!(network.warnings(), [] as [Warning; 0]);
    }
    assert_eq!(read("p q 0.1234567\nq r 2147483647"), "p>q=0.1234567 q>r=2147483647");
}

#[test]
fn graphml_keys_defaults_and_labels_are_honoured() {
    let text = r#"<graphml><key id="n" for="node" attr.name="name"/>
        <key id="i" for="edge" attr.name="weight" attr.type="long"><default>7</default></key>
        <key id="f" for="edge" attr.name="weight" attr.type="double"/><graph edgedefault="undirected">
        <node id="n0"><data key="n">p&amp;q</data></node><node id="n1"><data key="n">r</data></node>
        <edge source="n0" target="n1"/>
        <edge source="n1" target="n0" directed="true"><data key="f"> 0.5 </data></edge></graph></graphml>"#;
    assert_eq!(read(text), "p&q>r=7 r>p&q=7 r>p&q=0.5");
    assert_eq!(Reader::new().read(text.as_bytes()).unwrap().vertex("n1"), Ok(Some(1)));
    assert_eq!(
        read(&text[..text.len() - 10]),
        "line 6: the XML is damaged: the file ends within an element"
    );
}

#[test]
fn limits_are_met_before_anything_is_allocated() {
    let cause = |text: &str| Reader::new().read(text.as_bytes()).unwrap_err().cause;
    let banner = "%%MatrixMarket matrix coordinate real general\n";
    assert!(matches!(cause(&format!("{banner}9000000000 9000000000 1")), Cause::TooLarge));
    assert!(matches!(cause(&format!("{banner}9 9 4000000000")), Cause::EdgeCount { .. }));
    assert!(matches!(cause("<NUMBER OF NODES> 9000000000\n<NUMBER OF LINKS> 1"), Cause::TooLarge));
    assert!(matches!(cause(&"<graphml>".repeat(300)), Cause::Limit(_)));
    assert!(matches!(cause(&format!("<graphml>{}", "x".repeat(17 << 20))), Cause::Limit(_)));
}

#[test]
fn other_formats_are_named() {
    let files = [
        ("// roads\nstrict digraph {\np -> q\n}", "DOT"),
        ("Creator \"x\"\ngraph\n[\nnode [ id 1 ]\n]", "GML"),
        ("*vertices 2\n*edges\n1 2", "Pajek"),
        ("{\n \"nodes\": []\n}", "JSON"),
        ("<?xml version='1.0'?>\n<gexf/>", "GEXF"),
        ("p edge 2 1\ne 1 2", "DIMACS"),
    ];
    for (text, name) in files {
        assert!(read(text).contains(name), "{}", read(text));
    }
}

#[test]
fn a_large_graph_suggests_names_one_slip_away() {
    let text: String = (0..3000).map(|index| format!("Stop{index},Depot,1\n")).collect();
    let network = Reader::new().read(text.as_bytes()).unwrap();
    let nearest = |name| network.vertex(name).unwrap_err().nearest;
    for slip in ["DEPOT", "Depto", "Depo", "Depots", "Depit"] {
        assert_eq!(nearest(slip).as_deref(), Some("Depot"));
    }
    assert_eq!(nearest("Harbour"), None);
}

#[test]
fn points_that_could_all_group_thousands_are_warned_of() {
    check(
        &Reader::new(),
        &[
            (
                "Von;Nach;Meter\np;q;1.200\nq;r;900",
                "p>q=1.2 q>r=900 (the point in weights such as 1.200 is read as a decimal point, though it could group thousands)",
            ),
            ("p;q;1.200\nq;r;2.5", "p>q=1.2 q>r=2.5"),
            ("p;q;0.250\nq;r;1.200", "p>q=0.25 q>r=1.2"),
            ("p,q,1.200\nq,r,900", "p>q=1.2 q>r=900"),
        ],
    );
}
