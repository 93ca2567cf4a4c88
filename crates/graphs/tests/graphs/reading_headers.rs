//! Which row of a table is its header, and what each column and label means.

use graphs::read::{Format, Reader};

use crate::reading::{check, read, read_by};

#[test]
fn columns_are_found_by_their_headings() {
    let forms = [
        "to_node,km,from_node\nq,3,p\nr,4,q",
        ",u,v,key,length\n0,p,q,0,3\n1,q,r,0,4",
        ":START_ID(Town),cost:int,:END_ID(Town),:TYPE\np,3,q,ROAD\nq,4,r,ROAD",
        "start_lat,end_lat,start_station_id,end_station_id,duration\n1,2,p,q,3\n5,6,q,r,4",
        "\"from\" \"to\" \"weight\"\n\"1\" \"p\" \"q\" 3\n\"2\" \"q\" \"r\" 4",
        "\"\",\"V1\",\"V2\",\"V3\"\n\"1\",\"p\",\"q\",3\n\"2\",\"q\",\"r\",4",
        ",0,1,2\n0,p,q,3\n1,q,r,4",
        ",,p,q,3\n,,q,r,4",
        "# Columns: target source cost\nq p 3\nr q 4",
        "| To | From | km |\n|:--|---|--:|\n| q | p | 3 |\n| r | q | 4 |",
        "+---+---+---+\n| a | b | w |\n+---+---+---+\n| p | q | 3 |\n| q | r | 4 |\n+---+---+---+\n2 rows in set (0.00 sec)",
        "p|q|3\nq|r|4",
        "p,q,3,x;y\nq,r,4,x;y",
        "p q {'name': \"it's, 'weight': 9\", 'weight': np.float64(3.0)}\nq r {'weight': 4}",
        "p,q,{'a': 'x', 'length': 3}\nq,r,{'a': 'y', 'length': 4}",
        "3 2\np q 3\nq r 4",
        "p\t\tq\t3\nq\t\tr\t4",
        ",p,q,r\np,0,3,0\nr,0,0,0\nq,0,0,4",
        "p q r\np 0 3 0\nq 0 0 4\nr 0 0 0",
        "p,q,r\n0,3,inf\ninf,0,4\ninf,inf,0",
    ];
    check(&Reader::new(), &forms.map(|text| (text, "p>q=3 q>r=4")));
    check(&Reader::new().ends("3", "who"), &[("who,w,x\nq,3,p", "p>q=3")]);
    check(&Reader::new().unweighted(true), &[("p,q,-3\nq,r,inf\nr,p,x", "p>q=1 r>p=1")]);
}

#[test]
fn a_commented_header_may_have_odd_spaces_and_more_words() {
    let comments = [
        "#\u{a0}target\u{a0}source\u{a0}key\u{a0}length",
        "# target source key\u{202f}length",
        "# The columns of this file: target, source, key, length",
        "# columns are target source key length",
        "# target source key (from 0) length [m]",
        "# target source key length in metres",
        "# target node, source node, key and edge length",
        "# target id source id key length",
        "# to node ID, from node ID, key, length",
        "# Each row is (target, source, key, length)",
    ];
    for comment in comments {
        for separator in [" ", "\t", ","] {
            let text = format!("{comment}\n{}", "q p k 3\nr q k 4".replace(' ', separator));
            assert_eq!(read(&text), "p>q=3 q>r=4", "{text}");
        }
    }
}

#[test]
fn a_commented_header_that_does_not_fit_is_refused_unless_the_order_is_usual() {
    let harmless = [
        "# roads from Aix to Nice",
        "# distance from source to target",
        "# distance from node to node",
        "# cost from id to id",
        "# shortest distance to origin by road",
        "# source target weight of each road",
        "# one edge per line u v w",
        "# source target",
        "#",
    ];
    for comment in harmless {
        assert_eq!(read(&format!("{comment}\np q 3\nq r 4")), "p>q=3 q>r=4", "{comment}");
    }
    for words in ["target source km by road", "id from to of roads", "u v year of opening"] {
        assert_eq!(
            read(&format!("# {words}\n7 8 3\n8 9 4")),
            format!(
                "line 1: the comment {words:?} seems to head the columns, but does not fit the 3 below"
            )
        );
    }
    check(&Reader::new().ends("2", "1"), &[("# target source km by road\nq p 3", "p>q=3")]);
    check(&Reader::new().unweighted(true), &[("# u v year of opening\np q 1999", "p>q=1")]);
}

#[test]
fn a_lone_mark_heads_a_column_only_if_that_numbers_the_rows() {
    check(
        &Reader::new(),
        &[
            ("# from to\n1 p q\n2 q r", "p>q=1 q>r=1"),
            ("# from to\n7 8 3\n9 7 4", "7>8=3 9>7=4"),
            ("#,from,to\n7,8,3\n9,7,4", "8>3=1 7>4=1"),
            (
                "# from to\n7 8 3\n8 9 4",
                r#"line 1: the comment "from to" seems to head the columns, but does not fit the 3 below"#,
            ),
        ],
    );
    check(&Reader::new().ends("1", "2"), &[("# from to\n7 8 3\n8 9 4", "7>8=3 8>9=4")]);
    check(
        &Reader::new().ends("2", "3"),
        &[(
            "# from to\n7 8 3\n8 9 4",
            "8>3=1 9>4=1 (every edge costs 1, since column 1 does not seem to hold weights)",
        )],
    );
}

#[test]
fn a_matrix_whose_labels_are_not_first_is_refused() {
    let matrices = [
        ("p,q,r,name\n0,3,0,p\n0,0,4,q\n0,0,0,r", 4),
        ("p q r\n0 0 4 q\n0 3 0 p\n5 0 0 r", 4),
        ("p,name,q\n0,p,3\n4,q,0", 2),
        (",name,p,q,r\n0,p,0,3,0\n1,q,0,0,4\n2,r,0,0,0", 2),
        ("id;town;land;p;q\n7;p;F;;3\n9;q;F;4;", 2),
        ("1,2,3,node\n0,3,0,1\n0,0,4,2\n0,0,0,3", 4),
        ("V1,V2,V3,name\n0,3,0,p\n0,0,4,q\n0,0,0,r", 4),
        ("0,3,0,p\n0,0,4,q\n0,0,0,r", 4),
        ("1,p,0,3,0\n2,q,0,0,4\n3,r,0,0,0", 2),
    ];
    for (text, column) in matrices {
        let message = format!(
            "line 1: this seems to be a matrix with its labels in column {column}; move them to the first"
        );
        assert_eq!(read(text), message, "{text}");
        assert_eq!(read_by(Reader::new().format(Format::Matrix), text), message, "{text}");
    }
    check(&Reader::new().ends("1", "2"), &[("0,3,1,p\n1,0,4,q\n2,1,0,r", "0>3=1 1>0=4 2>1=0")]);
    check(
        &Reader::new(),
        &[
            ("p,q,1\nr,p,2\ns,q,3", "p>q=1 r>p=2 s>q=3"),
            ("1,2,3\n2,3,1\n3,1,2\n4,2,5", "1>2=3 2>3=1 3>1=2 4>2=5"),
            ("from,to,km,name\n0,1,5,p\n1,0,3,q\n1,2,0,r", "0>1=5 1>0=3 1>2=0"),
        ],
    );
}

#[test]
fn a_marked_row_is_an_edge_if_its_name_is_a_vertex() {
    check(
        &Reader::new(),
        &[
            ("#q,r,1\np,#q,2\n#p,r,9\n# p,r,9\nr,p,3", "#q>r=1 p>#q=2 r>p=3"),
            ("from,to\n#q,r\np,#q\n#q,p\nr,p", "#q>r=1 p>#q=1 #q>p=1 r>p=1"),
            ("#p #q\n#q #r\n#r #p", "#p>#q=1 #q>#r=1 #r>#p=1"),
            (
                "from,to\n%p,q\nq,r",
                "%p>q=1 q>r=1 (line 2 is read as an edge; a comment has a space after its mark)",
            ),
            ("# it's \"open\np,q,1,\"x\n#y\"\n", "p>q=1"),
        ],
    );
}

#[test]
fn a_label_of_a_matrix_may_begin_like_a_comment() {
    let forms = [
        ",p,#q,r\np,0,3,0\n#q,0,0,4\nr,0,0,0",
        ",p,#q,r\np,0,3,0\n#old,1,1,1\n#q,0,0,4\n# a remark\nr,0,0,0",
        "p #q r\np 0 3 0\n#q 0 0 4\nr 0 0 0",
        "p,0,3,0\n#q,0,0,4\nr,0,0,0",
        "#p,0,9,9\np,0,3,0\n#q,0,0,4\nr,0,0,0",
    ];
    for reader in [Reader::new(), Reader::new().format(Format::Matrix)] {
        check(&reader, &forms.map(|text| (text, "p>#q=3 #q>r=4")));
        check(
            &reader,
            &[
                (",#p,%q\n#p,0,3\n%q,4,0", "#p>%q=3 %q>#p=4"),
                ("#p,0,3,0\n#q,0,0,4\n#r,0,0,0", "#p>#q=3 #q>#r=4"),
                (",p,q\np,0,3\n#q,9,0\n#old,9,9\nq,4,0", "p>q=3 q>p=4"),
            ],
        );
    }
}

#[test]
fn marked_labels_are_read_beyond_the_opening_rows() {
    let size = 40;
    let label = |index: usize| format!("{}v{index}", if index % 9 == 1 { "#" } else { "" });
    let mut header = String::new();
    let mut body = String::new();
    let mut ring = Vec::new();
    for tail in 0..size {
        let head = (tail + 1) % size;
        header += &format!(",{}", label(tail));
        body +=
            &format!("{}{},7{}\n", label(tail), ",0".repeat(head), ",0".repeat(size - head - 1));
        ring.push(format!("{}>{}=7", label(tail), label(head)));
    }
    assert_eq!(read(&format!("{header}\n{body}")), ring.join(" "));
    assert_eq!(read(&body), ring.join(" "));
}

#[test]
fn a_commented_header_may_stand_beside_the_counts() {
    check(
        &Reader::new(),
        &[
            ("# target source key length\n3 2\nq p k 3\nr q k 4", "p>q=3 q>r=4"),
            ("3 2\n# target source length\nq p 3\nr q 4", "p>q=3 q>r=4"),
            ("# nodes edges\n3 2\np q 3\nq r 4", "p>q=3 q>r=4"),
            (
                "# from to year\n3 2\np q 1999\nq r 2001",
                r#"p>q=1 q>r=1 (every edge costs 1, since "year" does not seem to hold weights)"#,
            ),
            (
                "# from to lanes length\n3 2\np q 2 3\nq r 2 4",
                r#"p>q=3 q>r=4 (the weights are taken from "length")"#,
            ),
            ("3 2\np q 3 9\nq r 4 9", "p>q=3 q>r=4 (the weights are taken from column 3)"),
        ],
    );
}
