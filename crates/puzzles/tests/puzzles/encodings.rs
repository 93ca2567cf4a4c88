//! Ranks and packed boards against plain enumeration and plain arrays.

use insta::assert_snapshot;
use proptest::prelude::*;
use puzzles::{Combinations, Packed, Permutations};

/// Lists the `k`-digit numbers in base `n` whose digits differ, in rising order.
pub(crate) fn lists(n: usize, k: usize) -> Vec<Vec<u8>> {
    let extend = |lists: Vec<Vec<u8>>, _| {
        let longer = lists.iter().flat_map(|list| {
            (0..n as u8)
                .filter(|item| !list.contains(item))
                .map(|item| [&list[..], &[item]].concat())
        });
        longer.collect()
    };
    (0..k).fold(vec![Vec::new()], extend)
}

#[test]
fn permutations_are_numbered_in_lexicographic_order() {
    for (n, k) in (0..=6).flat_map(|n| (0..=n).map(move |k| (n, k))).chain([(64, 2)]) {
        let (ranks, all) = (Permutations::new(n, k).unwrap(), lists(n, k));
        assert_eq!(ranks.count(), all.len() as u64);
        for (list, rank) in all.iter().zip(0..) {
            let mut unranked = vec![0; k];
            ranks.unrank(rank, &mut unranked).unwrap();
            assert_eq!((ranks.rank(list), &unranked), (Ok(rank), list));
        }
    }
    let reversed: Vec<u8> = (0..20).rev().collect();
    assert_eq!(
        Permutations::new(20, 20).unwrap().rank(&reversed),
        Ok((1..=20).product::<u64>() - 1)
    );
}

#[test]
fn combinations_are_numbered_in_rising_order() {
    for (n, k) in (0..=10).flat_map(|n| (0..=n).map(move |k| (n, k))) {
        let ranks = Combinations::new(n, k).unwrap();
        let all: Vec<u64> = (0..1 << n).filter(|set: &u64| set.count_ones() == k as u32).collect();
        assert_eq!(ranks.count(), all.len() as u64);
        for (&set, rank) in all.iter().zip(0..) {
            assert_eq!((ranks.rank(set), ranks.unrank(rank)), (Ok(rank), Ok(set)));
        }
    }
    let halves = Combinations::new(64, 32).unwrap();
    assert_eq!(halves.rank(u64::MAX << 32), Ok(halves.count() - 1));
}

#[test]
fn rejections_name_the_cause() {
    let three = Permutations::new(3, 3).unwrap();
    assert_snapshot!(three.rank(&[0, 1, 1]).unwrap_err(), @"item 1 appears again at index 2");
    assert_snapshot!(three.rank(&[0, 3, 1]).unwrap_err(), @"item 3 is outside 0..3");
    assert_snapshot!(three.unrank(6, &mut [0; 3]).unwrap_err(), @"rank 6 is outside 0..6");
    assert!(Permutations::new(21, 21).is_err() && Combinations::new(3, 4).is_err());
    assert!(Packed::<u64, 4>::from_cells([16]).is_none());
    assert!(Packed::<u64, 4>::from_cells([0; 17]).is_none());
}

proptest! {
    #![proptest_config(crate::seeded(200))]

    #[test]
    fn a_packed_board_acts_as_an_array(mut cells in prop::array::uniform25(0..32u8), a in 0..25usize, b in 0..25usize) {
        let board = Packed::<u128, 5>::from_cells(cells).unwrap().swap(a, b).with(a / 2, 31);
        cells.swap(a, b);
        cells[a / 2] = 31;
        prop_assert_eq!(std::array::from_fn(|cell| board.get(cell)), cells);
    }
}
