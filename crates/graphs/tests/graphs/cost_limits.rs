//! A greatest cost as text, scaled to a network's weights.

use graphs::read::{CostLimit, Reader};
use proptest::prelude::*;

/// Returns the limit in the units of a network whose weights have so many decimal places.
fn scaled(text: &str, places: u32) -> u64 {
    let file = format!("a b 1e-{places}\n");
    let network = Reader::new().read(file.as_bytes()).unwrap();
    assert_eq!(network.decimals(), places);
    network.max_cost(&text.parse().unwrap())
}

proptest! {
    #![proptest_config(crate::seeded(500))]

    #[test]
    fn a_limit_is_rounded_down_exactly(
        digits in 0..10u128.pow(24),
        dropped in 0..24u32,
        decimals in 0..26u32,
        places in 0..12u32,
    ) {
        let digits = digits / 10u128.pow(dropped);
        let unit = 10u128.pow(decimals);
        let expected = u64::try_from(digits * 10u128.pow(places) / unit).unwrap_or(u64::MAX);
        let plain = format!("{}.{:02$}", digits / unit, digits % unit, decimals as usize);
        prop_assert_eq!(scaled(&plain, places), expected);
        prop_assert_eq!(scaled(&format!("{digits}e-{decimals}"), places), expected);
    }
}

#[test]
fn extreme_limits() {
    assert_eq!(scaled("0.29999999999999999999999999", 1), 2);
    assert_eq!(scaled(" +.5E3 ", 2), 50_000);
    assert_eq!(scaled("-0", 2), 0);
    assert_eq!(scaled("0e2147483647", 2), 0);
    assert_eq!(scaled("9e-2147483648", 2), 0);
    assert_eq!(scaled("9e2147483647", 2), u64::MAX);
    assert_eq!(scaled("18446744073709551614", 0), u64::MAX - 1);
}

#[test]
fn other_text_is_refused() {
    for text in ["", ".", "-1", "-0.001", "1,500", "1.2.3", "5km", "inf", "NaN", "1e"] {
        assert!(text.parse::<CostLimit>().is_err(), "{text}");
    }
}

#[test]
fn a_stretch_includes_routes_that_tie_up_to_rounding() {
    // Every way across five by five blocks takes five edges of each weight, in some order.
    let east = (0..36).filter(|corner| corner % 6 < 5).map(|corner| (corner, corner + 1, 0.1));
    let north = (0..30).map(|corner| (corner, corner + 6, 0.7));
    let streets = graphs::Graph::undirected(36, east.chain(north)).unwrap();
    let shortest = streets.between(0, 35).max_stretch(1.0);
    assert_eq!(shortest.paths().unwrap().map(Result::unwrap).count(), 252);
    assert_eq!(shortest.walks().unwrap().map(Result::unwrap).count(), 252);
}
