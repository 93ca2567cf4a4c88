//! PDBs against a plain search over the cells of the pattern's tiles and of the blank; and
//! the partitions against what their readers can hold.

use std::collections::{HashMap, VecDeque};

use super::collection::{PatternCollection, Pdbs, Storage};
use super::partition::{Level, partition};
use super::permutation_rank::MAX_TILES;
use crate::tiles::model::board::Board;
use crate::tiles::model::moves::Move;
use crate::tiles::model::size::Size;
use crate::tiles::model::symmetry::{CanonicalGoal, Symmetry};

/// Returns the fewest moves of the pattern's tiles from every placement; other moves are free.
fn plain_distances(goal: CanonicalGoal, homes: Vec<u8>) -> HashMap<(Vec<u8>, usize), u16> {
    let mut distances = HashMap::new();
    let mut queue = VecDeque::from([(homes, goal.blank, 0)]);
    while let Some((cells, blank, distance)) = queue.pop_front() {
        if distances.contains_key(&(cells.clone(), blank)) {
            continue;
        }
        for from in Move::ALL.into_iter().filter_map(|way| goal.size.neighbour(blank, way)) {
            let mut moved = cells.clone();
            match moved.iter_mut().find(|cell| usize::from(**cell) == from) {
                Some(cell) => {
                    *cell = blank as u8;
                    queue.push_back((moved, from, distance + 1));
                }
                // A free move goes to the front, which keeps the queue in order of distance.
                None => queue.push_front((moved, from, distance)),
            }
        }
        distances.insert((cells, blank), distance);
    }
    distances
}

#[test]
fn one_bit_distances_equal_a_plain_search() {
    let cases: [(usize, usize, usize, &[u8]); 6] = [
        (2, 2, 0, &[1, 2, 3]),
        (2, 4, 2, &[2, 1, 3, 4, 5, 6, 7]),
        (3, 3, 4, &[4, 1, 2, 3, 8]),
        (3, 4, 1, &[1, 2, 3, 11]),
        (4, 4, 0, &[1, 4, 14]),
        (5, 5, 7, &[7, 23]),
    ];
    for (width, height, blank, tiles) in cases {
        let goal = CanonicalGoal { size: Size::new(width, height).unwrap(), blank };
        let collection =
            PatternCollection::from_partition(goal, vec![tiles.to_vec()], Storage::OneBit);
        let built = collection.build(Vec::new(), &|_| Ok(()), &|_, _| {}).unwrap();
        let Pdbs::OneBit(pdbs) = built else { panic!("not the layout asked for") };
        for ((cells, blank), distance) in plain_distances(goal, pdbs[0].pattern.homes()) {
            assert_eq!(pdbs[0].distance(&cells, blank), distance, "{goal:?} {cells:?} {blank}");
        }
    }
}

/// Returns the canonical goal for each size that has tables, and each cell of the blank.
fn all_goals() -> Vec<CanonicalGoal> {
    let mut goals = Vec::new();
    for width in 2..=12 {
        for height in 2..=25 / width {
            let size = Size::new(width, height).unwrap();
            for blank in 0..size.cells() {
                let mut tiles = Board::blank_first(size).tiles().to_vec();
                tiles.swap(0, blank);
                goals.push(Symmetry::of(&Board::new(size, &tiles).unwrap()).canonical_goal());
            }
        }
    }
    goals
}

#[test]
fn every_partition_holds_each_tile_once() {
    for goal in all_goals() {
        for level in [Level::Small, Level::Large] {
            let mut tiles = partition(goal, level).concat();
            tiles.sort_unstable();
            assert_eq!(tiles, Vec::from_iter(1..goal.size.cells() as u8), "{goal:?} {level:?}");
        }
    }
}

#[test]
fn every_partition_fits_the_heuristic_that_reads_it() {
    for goal in all_goals() {
        for level in [Level::Small, Level::Large] {
            let (max_patterns, max_tiles) = match (goal.size.cells(), level) {
                (..=16, Level::Small) => (3, 6),
                (..=16, Level::Large) => (2, MAX_TILES),
                _ => (5, MAX_TILES),
            };
            let patterns = partition(goal, level);
            assert!(patterns.len() <= max_patterns, "{goal:?} {patterns:?}");
            for tiles in patterns {
                assert!(tiles.len() <= max_tiles, "{goal:?} {tiles:?}");
            }
        }
    }
}
