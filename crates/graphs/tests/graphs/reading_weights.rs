//! Which column is the weight, and what its numbers are.

use fastrand::Rng;
use graphs::read::{DecimalMark, Reader, Setting};

use crate::reading::{check, read};

#[test]
fn the_weight_is_a_cost_or_else_a_length_or_else_a_time() {
    let late = format!("from,to,cost,km\n{}q,r,5,4", "p,q,0,3\n".repeat(50_000));
    assert!(read(&late).ends_with("p>q=0 q>r=5"));
    check(
        &[],
        &[
            ("from,to,time,km,cost\np,q,2,3,4", "p>q=4"),
            ("from,to,Time (min),Length [m],lanes,foo\np,q,2,3,4,5", "p>q=3"),
            ("from,to,line,travel_time\np,q,2,9", "p>q=9"),
            ("from,to,cost,weight,km,min\np,q,0,1.0,,7\nq,r,0,1,,8", "p>q=7 q>r=8"),
            ("from,to,cost\np,q,0", "p>q=0"),
            ("from,to,weight\np,q,", "p>q=1"),
            ("from,to,length,length_unit\np,q,3,km", "p>q=3"),
            ("from,to,elevation_m,minutes\np,q,900,7", "p>q=7"),
            ("from,to,foo\np,q,3", "p>q=3"),
            ("from,to,foo\np,q,red", "p>q=1"),
            ("from,to,price\np,q,$10", "? --unweighted"),
            ("from,to,name,price\np,q,x,10 €", "? --unweighted"),
            ("from,to,LinkLabel\np,q,10 Gbps", "p>q=1"),
            ("# FromNodeId ToNodeId Sign\np q -1", "p>q=1"),
            ("from,to,year\np,q,1999", "p>q=1"),
            ("from,to,capacity,id\np,q,900,7", "p>q=1"),
            ("from,to,km,miles\np,q,3,2", "? --weight km or --weight miles"),
            ("from,to,name,foo\np,q,x,3", "? --weight foo or --unweighted"),
            ("from,to,weight,foo\np,q,1,3", "? --weight foo or --unweighted"),
            ("p q 1500000000\nq r 1500000009", "? --weight 3 or --unweighted"),
            ("from,to,time\np,q,1500000000", "? --weight time or --unweighted"),
        ],
    );
    check(&[Setting::Weight("KM".into())], &[("from,to,cost,km\np,q,2,1", "p>q=1")]);
    check(&[Setting::Unweighted], &[("p,q,-3\nq,r,inf\nr,p,x", "p>q=1 r>p=1")]);
}

#[test]
fn the_weight_has_a_name_unless_each_edge_costs_one() {
    let name = |reader: Reader, text: &str| {
        reader.read(text.as_bytes()).unwrap().weight_name().map(str::to_owned)
    };
    assert_eq!(name(Reader::new(), "from,to,cost,km\np,q,0,3").as_deref(), Some("km"));
    assert_eq!(name(Reader::new(), "p q 3").as_deref(), Some("column 3"));
    assert_eq!(name(Reader::new(), "p sp 2 1\na 1 2 3").as_deref(), Some("weight"));
    assert_eq!(name(Reader::new(), "p q"), None);
    assert_eq!(name(Reader::new().with(Setting::Unweighted), "p q 3"), None);
}

#[test]
fn an_empty_weight_needs_a_value() {
    let table = "from,to,km\np,q,3\nq,r,\nr,p,NaN";
    let advice = "? --empty-weight inf or --empty-weight 0 or --empty-weight 1 or --unweighted";
    check(&[], &[(table, advice), ("p q {}\nq r {'weight': 3}\nr p {}", "p>q=1 q>r=3 r>p=1")]);
    check(&[Setting::EmptyWeight("inf".into())], &[(table, "p>q=3")]);
    check(
        &[Setting::EmptyWeight("0.5".into())],
        &[(table, "p>q=3 q>r=0.5 r>p=0.5"), ("from,to,weight\np,q,", "p>q=0.5")],
    );
}

#[test]
fn a_mark_that_could_group_thousands_is_refused() {
    let either = "? --decimal point or --decimal comma";
    check(
        &[],
        &[
            ("a;b;1.234,5\nb;c;1 000\nc;d;2.000.000", "a>b=1234.5 b>c=1000 c>d=2000000"),
            ("a,b,\"1,234.5\"", "a>b=1234.5"),
            ("p;q;0.250\nq;r;1.200", "p>q=0.25 q>r=1.2"),
            ("p;q;1,200\nq;r;2,5", "p>q=1.2 q>r=2.5"),
            ("p,q,1.200\nq,r,900", "p>q=1.2 q>r=900"),
            ("p q 1.200\nq r 9.000", "p>q=1.2 q>r=9"),
            ("p q 1.200\nq r 900", either),
            ("p;q;1.200", either),
            ("p;q;1,200", either),
            ("p,q,\"1,200\"", either),
            ("p;q;1.200\nq;r;2,5", "? --decimal comma"),
        ],
    );
    let table = "p;q;1.200\nq;r;1,200";
    check(&[Setting::Decimal(DecimalMark::Comma)], &[(table, "p>q=1200 q>r=1.2")]);
    check(&[Setting::Decimal(DecimalMark::Point)], &[(table, "p>q=1.2 q>r=1200")]);
}

#[test]
fn weights_are_exact_where_they_fit() {
    check(
        &[],
        &[
            ("a b 18446744073709551614\nb c 0", "a>b=18446744073709551614 b>c=0"),
            ("a b 1e-20\nb c 25e-21", "a>b=0.00000000000000000001 b>c=0.000000000000000000025"),
            (
                "a b 0.0000014\nb c 99999999\nc d 99999999",
                "a>b=0.0000014 b>c=99999999 c>d=99999999",
            ),
            ("a b 0.30000000000000004\nb c 0.66666666666666667", "a>b=0.3 b>c=0.6666666666666667"),
            ("a b 1e-19\nb c 1.5\nc d 2.5", "? --round"),
        ],
    );
}

#[test]
fn rounding_is_below_a_floats_precision_whatever_the_sentinel() {
    for (seed, sentinel) in (0..60).zip(["1e308", "9223372036854775807", "99999999"].iter().cycle())
    {
        let mut rng = Rng::with_seed(seed);
        let weights = Vec::from_iter((0..rng.usize(1..40)).map(|_| 1.0 + 99.0 * rng.f64()));
        let mut text = format!("x y {sentinel}\n").repeat(rng.usize(1..100));
        text.extend(weights.iter().map(|weight| format!("p q {weight}\n")));
        let network = Reader::new().read(text.as_bytes()).unwrap();
        let heaviest = weights.iter().copied().fold(0.0, f64::max);
        let p = network.vertex("p").unwrap().unwrap();
        for ((_, _, read), written) in network.graph().edges_from(p).zip(&weights) {
            let read: f64 = network.decimal(read).to_string().parse().unwrap();
            assert!(
                (read - written).abs() <= 2.0 * f64::EPSILON * heaviest,
                "{read} for {written}"
            );
        }
        let (_, _, huge) = network.graph().edges_from(0).next().unwrap();
        assert!(network.overflows(huge));
    }
}
