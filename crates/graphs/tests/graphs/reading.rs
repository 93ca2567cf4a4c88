//! Files as people save them, and as they get them wrong.

use std::io::{self, BufReader, Read};

use graphs::read::{Case, Cause, Format, Network, Reader, Setting};
use insta::assert_snapshot;

/// Lists the arcs in the order of the file's edges.
pub(crate) fn arcs(network: &Network) -> Vec<String> {
    let graph = network.graph();
    let mut arcs = Vec::new();
    for tail in 0..graph.vertex_count() as u32 {
        for (edge, head, weight) in graph.edges_from(tail) {
            let [tail, head] = [tail, head].map(|vertex| network.name(vertex).unwrap());
            arcs.push((edge, format!("{tail}>{head}={}", network.decimal(weight))));
        }
    }
    arcs.sort();
    arcs.into_iter().map(|(_, arc)| arc).collect()
}

pub(crate) fn with(settings: &[Setting]) -> Reader {
    settings.iter().cloned().fold(Reader::new(), Reader::with)
}

/// Returns the arcs, or `?` and the advice of a refusal, or else the error. Every piece of advice is
/// followed, and must read the file.
pub(crate) fn read_with(settings: &[Setting], text: &str) -> String {
    let error = match with(settings).read(text.as_bytes()) {
        Ok(network) => return arcs(&network).join(" "),
        Err(error) => error,
    };
    let message = error.to_string();
    let Cause::Unclear { readings, .. } = error.cause else { return message };
    for reading in &readings {
        let followed = with(&[settings, reading].concat()).read(text.as_bytes());
        assert!(followed.is_ok(), "{text:?}: {message}, but then {followed:?}");
    }
    match message.split_once("; give ") {
        Some((_, advice)) => format!("? {advice}"),
        None => message,
    }
}

pub(crate) fn read(text: &str) -> String {
    read_with(&[], text)
}

/// Checks each text against what [`read_with`] makes of it, and reports all that differ.
#[track_caller]
pub(crate) fn check(settings: &[Setting], cases: &[(&str, &str)]) {
    let mut failures = String::new();
    for (text, expected) in cases {
        let found = read_with(settings, text);
        if found != *expected {
            failures += &format!("{text:?}\n  is  {found}\n  not {expected}\n");
        }
    }
    assert!(failures.is_empty(), "{failures}");
}

#[test]
fn every_way_of_saving_a_table_reads_alike() {
    let forms = [
        "Aix,Èze,1.5\nÈze,Le Puy,2\n",
        "from,to,km\r\nAix,Èze,1.50\r\n\r\n,,\r\nÈze,Le Puy,2",
        "FROM,TO,KM\rAix,Èze,1.5\rÈze,Le Puy,2\r# the end",
        "\u{feff}De;À;km;\nAix;Èze;1,5;\nÈze;Le Puy;2,0;\n",
        "sep=;\nvon;nach;Strecke\nAix;Èze;1,5\nÈze;Le Puy;2",
        "# roads\nAix\tÈze\t15e-1\n% more\nÈze\tLe Puy\t+2\n",
        "Aix   Èze 1,5 # a comment\n  Èze \"Le Puy\" 2\n",
        "\"Aix\", \"Èze\", \"1.5\"\n\"Èze\", \"Le Puy\", 2\n",
        "from,to,km,note\nAix,Èze,1.5,\"two\n#lines; more\"\nÈze,Le Puy,2,\n",
        "Aix,Èze,1.5\nE\u{300}ze,Le Puy,2\n",
    ];
    check(&[], &forms.map(|text| (text, "Aix>Èze=1.5 Èze>Le Puy=2")));
}

#[test]
fn a_title_changes_nothing() {
    let titles =
        ["Roads", "Roads,,", "Roads, 2026", "My road network", "Roads from Aix to Gap\nv2"];
    for table in
        ["from,to,km\np,q,3\nq,r,4", "ici là km\np q 3\nq r 4", ",p,q,r\np,,3,\nq,,,4\nr,inf,,"]
    {
        for title in titles {
            assert_eq!(read(&format!("{title}\n\n{table}")), "p>q=3 q>r=4", "{title} {table}");
        }
    }
}

#[test]
fn one_name_in_two_spellings_is_one_vertex() {
    let cases = "Aix,Gap,1\ngap,Le Puy,2\nLe  Puy,Aix,3";
    check(
        &[],
        &[
            ("7,8.0,1\n8,09,2\n9e0,7,3", "7>8=1 8>09=2 09>7=3"),
            ("x,8.0,1\n8,x,2", "x>8.0=1 8>x=2"),
            (cases, "? --case ignore or --case keep"),
        ],
    );
    check(&[Setting::Case(Case::Ignore)], &[(cases, "Aix>Gap=1 Gap>Le Puy=2 Le Puy>Aix=3")]);
    check(&[Setting::Case(Case::Keep)], &[("p,P,1", "p>P=1")]);

    let vertex = |settings: &[Setting], text: &str, name| {
        with(settings).read(text.as_bytes()).unwrap().vertex(name)
    };
    assert_eq!(vertex(&[], "Aix,Èze,1", "E\u{300}ze"), Ok(Some(1)));
    assert_eq!(vertex(&[], "Aix,E\u{300}ze,1", "Èze"), Ok(Some(1)));
    assert_eq!(vertex(&[], "7 08 1", "8.0"), Ok(Some(1)));
    assert_eq!(vertex(&[Setting::Case(Case::Ignore)], cases, "GAP"), Ok(Some(1)));
}

#[test]
fn a_header_claim_allocates_nothing() {
    let text = "c big\np sp 4000000000 1\na 7 4000000000 3\n";
    let network = Reader::new().read(text.as_bytes()).unwrap();
    assert_eq!(arcs(&network), ["7>4000000000=3"]);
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
        "a,b,1\nb,c",
        "a,b\nb,c,2",
        "a,b,1\nb,c,2\nc,d,2,5",
        "a,b,1\n,c,2",
        "a b 1\nb #c 2",
        "#q,r,1\np,#q,2",
        "a;b;1.500\nb;c;2,5",
        "a,b,1\nb,c,\"oops\nc,d,3",
        "from,to,km,miles\na,b,3,2",
        "from,to,oneway\na,b,reversible",
        ",a,b\na,0,2\nc,3,0\nb,1,0",
        "p sp 2 1\na 1 3 1",
        "p sp 2 2\na 1 2 1",
        "p sp 2 1\na 1 2",
        "p sp 5000000000 1",
    ];
    let message = |text: &str| Reader::new().read(text.as_bytes()).unwrap_err();
    assert_snapshot!(files.map(|text| format!("{text:?}\n    {}", message(text))).join("\n"));
    assert_snapshot!(Reader::new().read(&b"a,b\n\xc8ze,b"[..]).unwrap_err(), @"line 2: the text is not UTF-8; save the file as UTF-8");
}

#[test]
fn options_that_do_not_suit_the_file_are_errors() {
    assert_snapshot!(read_with(&[Setting::Header(true)], "p sp 1 0"), @"this format has no use for --header");
    assert_snapshot!(read_with(&[Setting::Weight("miles".into())], "from,to,km\na,b,1"), @r#""miles" is not one of the columns that can serve: from, to, km"#);
}

#[test]
fn advice_settles_all_doubts_at_once_however_long_the_file() {
    let table = format!("from;to;km;miles\n{}", "Aix;aix;1.500;2\n".repeat(30_000));
    let edge = "<edge source='p' target='q'><data key='km'>3</data></edge>\
        <edge source='p' target='q'><data key='miles'>2</data><data key='km'>3</data></edge>";
    let graphml = format!("<graphml><graph>{}</graph></graphml>", edge.repeat(3000));
    assert!(read(&table).starts_with("? --case ignore --weight km --decimal point or"));
    assert!(read(&graphml).starts_with("? --weight km or --weight miles --empty-weight inf or"));
}

#[test]
fn advice_is_quoted_for_the_shell() {
    let text = "p q {\"it's $x\": 3}\nq r {\"it's $x\": 4}";
    assert_eq!(read(text), r"? --weight 'it'\''s $x' or --unweighted");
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

#[test]
fn any_number_of_comments_keeps_the_banner_the_header_and_the_line_numbers() {
    let comments = "# a remark\r\n".repeat(100_000);
    let text = format!("# Undirected graph\n{comments}# target source\r\nq p\r\n");
    assert_eq!(read(&text), "p>q=1 q>p=1");
    assert!(read(&format!("{text}{comments}q\n")).starts_with("line 200004: "));
    assert_eq!(read(&format!("{}p sp 2 1\na 1 2 3", "c remark\n".repeat(100_000))), "1>2=3");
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
    let neighbours = format!("p{}", " q".repeat(70_000));
    assert!(read_with(&[Setting::Format(Format::AdjacencyList)], &neighbours).contains("limit"));
    let pieces = format!("{}&amp;", "x".repeat(1 << 20)).repeat(17);
    let split = format!("<graphml><edge source='p' target='q'><data key='k'>{pieces}");
    assert!(matches!(cause(&split), Cause::Limit(_)));
}

#[test]
fn other_formats_are_named() {
    let files = [
        ("// roads\nstrict digraph {\np -> q\n}", "DOT"),
        ("Creator \"x\"\ngraph\n[\nnode [ id 1 ]\n]", "GML"),
        ("graph\n[\nnode [ id 1 ]\n]", "GML"),
        ("*vertices 2\n*edges\n1 2", "Pajek"),
        ("{\n \"nodes\": []\n}", "JSON"),
        ("<?xml version='1.0'?>\n<gexf/>", "GEXF"),
        ("p edge 2 1\ne 1 2", "DIMACS"),
        ("% a star\n4 3\n2 3 4\n1\n1\n1", "METIS"),
    ];
    for (text, name) in files {
        assert!(read(text).contains(name), "{}", read(text));
    }
}

#[test]
fn a_matrix_has_its_labels_anywhere_that_is_certain() {
    let forms = [
        ",p,q,r\np,0,3,0\nr,0,0,0\nq,0,0,4",
        "town,p,q,r\np,-,3,x\nq,-1,-,4\nr,NA,inf,-",
        "p q r\np 0 3 0\nq 0 0 4\nr 0 0 0",
        "p,q,r\n0,3,inf\ninf,0,4\ninf,inf,0",
        ",p,q,r\nP,0,3,0\nQ,0,0,4\nR,0,0,0",
        "p,0,3,0\nq,0,0,4\nr,0,0,0",
    ];
    check(&[], &forms.map(|text| (text, "p>q=3 q>r=4")));
    let matrix = Setting::Format(Format::Matrix);
    check(
        &[matrix],
        &[
            ("0 5\n7 0", "0>1=5 1>0=7"),
            ("-,2,1\n2,-,7\n1,8,-", "0>1=2 0>2=1 1>0=2 1>2=7 2>0=1 2>1=8"),
        ],
    );
    check(
        &[],
        &[
            (",V1,V2,V3\n1,0,1,1\n2,1,0,2\n3,1,2,0", "? --format matrix or --format csv"),
            ("0,1,2,3\n0,7,0,0\n0,0,0,0\n0,0,0,0\n8,0,0,0", "0>1=7 3>0=8"),
            (",p,q,r\np,0,#DIV/0!,5\nq,1,0,2\nr,5,2,0", "? --unweighted"),
            (",p,#q\np,0,3\n#q,4,0", "p>#q=3 #q>p=4"),
            ("0 1 1\n1 0 1\n0 1 0", "? --format matrix or --format edges"),
            (",p,q\np,,\nq,3,", "? --undirected or --directed"),
            (",p,q\np,0,0\nq,inf,0", "? --zero free or --zero absent"),
        ],
    );
    check(&[Setting::Undirected], &[(",p,q\np,0,3\nq,3,0", "p>q=3 q>p=3")]);
}

#[test]
fn every_form_of_queries_asks_the_same() {
    let network = Reader::new().read("from,to\n1,2\n2,#3".as_bytes()).unwrap();
    let forms = [
        "1 2\n#3 2\n# done",
        "c two\np aux sp p2p 2\nc\nq 1 2\nq #3 2",
        "Trips in May\n\ntarget;source\n2;1\n;\n\"2\";#3",
        "Trips from here to there\n,origin_id,destination_id,note\n0,1,2,\n1,#3,2,x",
        "# target source\n2 1\n2 #3",
        "| u | v |\n|---|---|\n| 1 | 2 |\n| #3 | 2 |",
    ];
    let ends = |text: &str| {
        Vec::from_iter(
            network
                .queries(text.as_bytes())
                .map(|query| query.unwrap().ends.map(|ends| ends.join(">"))),
        )
    };
    for form in forms {
        assert_eq!(ends(form), [Some("1>2".into()), Some("#3>2".into())], "{form}");
    }
    let query = Some("1>2".to_owned());
    assert_eq!(ends(&format!("{}to;from\n2;1", "title\n".repeat(17))), [None, query.clone()]);
    assert_eq!(ends("to from note\n9 1 x\n2 1 y"), [None, query]);
    assert_eq!(ends("1 9\n1\n2 1"), [Some("1>9".into()), None, Some("2>1".into())]);
}

#[test]
fn an_option_makes_the_setting_that_displays_as_it() {
    let mut options = vec![("ends", "a,b"), ("weight", "km"), ("empty-weight", "inf")];
    options.extend(["header", "no-header", "directed", "round"].map(|name| (name, "")));
    options.extend(["a=b=forward", "-1=backward", "0=both", "x=closed"].map(|v| ("direction", v)));
    for name in ["format", "decimal", "case", "zero"] {
        options.extend(Setting::words_of(name).into_iter().map(|word| (name, word)));
    }
    for (name, value) in options {
        let setting = Setting::from_option(name, value).unwrap();
        assert_eq!(setting.to_string(), format!("--{name} {value}").trim_end());
    }
    let refusal = |name, value| Setting::from_option(name, value).unwrap_err().to_string();
    assert_eq!(refusal("zero", "none"), "expected one of free, absent");
    assert_eq!(refusal("round", "2"), "expected no value");
    assert_eq!(refusal("wieght", "km"), "there is no such option");
}
