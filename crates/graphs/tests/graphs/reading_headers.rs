//! Which row of a table is its header, and which columns are the ends.

use graphs::read::{Reader, Setting};

use crate::reading::{check, read};

fn ends(from: &str, to: &str) -> Setting {
    Setting::Ends(from.into(), to.into())
}

#[test]
fn the_ends_are_found_by_their_headings_or_come_first() {
    let forms = [
        "to_node,km,from_node\nq,3,p\nr,4,q",
        ",u,v,key,length\n0,p,q,0,3\n1,q,r,0,4",
        ":START_ID(Town),cost:int,:END_ID(Town),:TYPE\np,3,q,ROAD\nq,4,r,ROAD",
        "start_lat,end_lat,start_station_id,end_station_id,duration\n1,2,p,q,3\n5,6,q,r,4",
        "start,end,source,target,weight\n1,2,p,q,3\n5,6,q,r,4",
        "\"from\" \"to\" \"weight\"\n\"1\" \"p\" \"q\" 3\n\"2\" \"q\" \"r\" 4",
        "\"\",\"V1\",\"V2\",\"V3\"\n\"1\",\"p\",\"q\",3\n\"2\",\"q\",\"r\",4",
        "откуда;куда;путь\np;q;3\nq;r;4",
        ",,p,q,3\n,,q,r,4",
        "# target source key length\nq p k 3\nr q k 4",
        "#,to,from,km\n1,q,p,3\n2,r,q,4",
        "3 2\n# target source length\nq p 3\nr q 4",
        "| To | From | km |\n|:--|---|--:|\n| q | p | 3 |\n| r | q | 4 |",
        " to | from | km\n----+------+---\n q | p | 3\n r | q | 4\n(2 rows)",
        ",,weight\np,q,3\nq,r,4",
        "arrival,departure,km\nq,p,3\nr,q,4",
        "Roads, 2026\n#,from,to,km\n1,p,q,3\n2,q,r,4",
        "p|q|3\nq|r|4",
        "p q\t3\nq r\t4",
        "p\t\tq\t3\nq\t\tr\t4",
        "p q {'name': \"it's, 'weight': 9\", 'weight': np.float64(3.0)}\nq r {'weight': 4}",
        "3 2\np q 3\nq r 4",
    ];
    check(&[], &forms.map(|text| (text, "p>q=3 q>r=4")));
    check(&[ends("3", "who")], &[("who,w,x\nq,3,p", "p>q=3")]);
    check(&[ends("a", "b")], &[("n,a,b,km,use\n1,p,q,3,x;y\n2,q,r,4,x;y", "p>q=3 q>r=4")]);
    check(&[], &[("Bay 1,Bay 2\nBay 2,Bay 3", "Bay 1>Bay 2=1 Bay 2>Bay 3=1")]);
}

#[test]
fn ends_that_nothing_states_are_refused() {
    check(
        &[],
        &[
            ("0 p q 3\n1 q r 4", "? --ends 2,3 --weight 4 or --ends 2,3 --unweighted"),
            ("no,here,there,km\n7,p,q,3\n9,q,r,4", "? --ends here,there"),
            ("km,here,there\n3,p,q\n4,q,r", "? --ends here,there"),
            (
                "destination,place,km\nq,p,3",
                "? --ends place,destination or --ends destination,place",
            ),
            ("p -> q\nq -> r", "? --ends 1,3"),
            ("1 7 8\n2 8 9\n3 7 9", "? --format matrix or --ends 2,3"),
            ("0 1 1\n1 2 1\n2 3 1\n3 0 1", "0>1=1 1>2=1 2>3=1 3>0=1"),
            ("1 2 7\n2 3 8\n3 1 9", "1>2=7 2>3=8 3>1=9"),
            (
                "from,to,source,target\np,q,r,s",
                "? --ends from,to or --ends from,target or --ends source,to",
            ),
        ],
    );
}

#[test]
fn a_first_row_that_could_be_two_things_is_refused() {
    let either = "? --header or --no-header";
    check(
        &[],
        &[
            ("Source,Target\na,b", "a>b=1"),
            ("voter candidate\n1 9000000000000", "1>9000000000000=1"),
            ("a b\nb c", "a>b=1 b>c=1"),
            ("A,B,km\nA,B,3", "A>B=3"),
            ("start end 5\nend x 2", "start>end=5 end>x=2"),
            ("source 1 4\nsource sink 10\n1 sink 3", "source>1=4 source>sink=10 1>sink=3"),
            ("a b\nc d", either),
            ("start end\nend x", either),
            ("3 2\n3 1\n1 2", either),
            ("3 3 2\n3 1 7\n1 2 5", either),
            ("0,1,2\n5,6,7\n6,8,9", either),
            ("1 2\n2 3\n3 4", "1>2=1 2>3=1 3>4=1"),
        ],
    );
    check(&[Setting::Header(false)], &[("start end\nend x", "start>end=1 end>x=1")]);
    check(&[Setting::Header(true)], &[("3 2\n3 1\n1 2", "3>1=1 1>2=1")]);
    assert!(read("3 9\np q 3\nq r 4").starts_with("? --header"));
}

#[test]
fn names_with_spaces_need_quotes() {
    for text in
        ["Le Puy Aix {'weight': 3}\nAix Gap {}\nAix Le Puy {}", "Le Puy Aix 215\nAix Gap 20"]
    {
        assert!(Reader::new().read(text.as_bytes()).is_err(), "{text}");
    }
    assert!(read("Le Puy Aix 215\nAix Gap 20\nGap Die 5").ends_with("holds the separator)"));
}

#[test]
fn other_comments_change_nothing() {
    let comments = [
        "# TODO: make this undirected",
        "# undirected",
        "# roads from Aix to Nice",
        "# target source km by road",
        "# my road network",
        "# Flights\n# GMT times",
        "#",
    ];
    for comment in comments {
        for table in ["p q 3\nq r 4", "p,q,3\nq,r,4"] {
            assert_eq!(read(&format!("{comment}\n{table}")), "p>q=3 q>r=4", "{comment}");
        }
    }
}

#[test]
fn a_marked_row_is_an_edge_only_below_the_start_of_csv() {
    check(
        &[],
        &[
            ("from,to\n#q,r\np,#q\n# a remark", "#q>r=1 p>#q=1"),
            ("p q 3\n#q r 4\nq \"#r\" 5", "p>q=3 q>#r=5"),
            ("# it's \"open\np,q,1", "p>q=1"),
        ],
    );
}

#[test]
fn neighbours_below_a_vertex_in_a_comment_are_not_taken_for_edges() {
    let lgl = ["# p\nq 3\nr 9\n# q\nr 4", "# 0\n1 3\n2 9\n# 1\n2 4", "# hub\np 2.5\nq 1"];
    check(&[], &lgl.map(|text| (text, "? --format edges")));
    check(&[], &[("# roads\n1 2\n2 3", "1>2=1 2>3=1"), ("# roads\np q\nq r", "p>q=1 q>r=1")]);
}

#[test]
fn a_list_within_cells_is_no_separator() {
    let table = "a,b,note,km,modes\np,q,x,3,walk;bike\nq,r,x,4,walk;bike";
    check(&[], &[(table, "? --ends a,b")]);
    check(&[ends("a", "b")], &[(table, "p>q=3 q>r=4")]);
    let bare = "7,p,q,3,walk;bike\n8,q,r,4,walk;bike";
    check(&[ends("2", "3"), Setting::Weight("4".into())], &[(bare, "p>q=3 q>r=4")]);
    check(&[], &[("1,2,3;4,5,6\n4,5,6;7,8,9", "1,2,3>4,5,6=1 4,5,6>7,8,9=1")]);
    // A title with a comma does not make that the separator.
    let titled = "Roads, 2020\np, FR;q, FR\nq, FR;r, FR";
    check(&[], &[(titled, "p, FR>q, FR=1 q, FR>r, FR=1")]);
}
