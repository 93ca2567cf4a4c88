//! Reading boards, and which of them can be solved.

use std::collections::{HashMap, VecDeque};

use insta::assert_snapshot;
use puzzles::tiles::{Board, Move, Size};

/// Returns the distance of every board that can reach `goal`, by a search that uses no engine.
pub(crate) fn distances(goal: &Board) -> HashMap<Board, u32> {
    let mut distances = HashMap::from([(goal.clone(), 0)]);
    let mut queue = VecDeque::from([(goal.clone(), 0)]);
    while let Some((board, distance)) = queue.pop_front() {
        for direction in Move::ALL {
            let mut next = board.clone();
            if next.slide(direction).is_some() && !distances.contains_key(&next) {
                distances.insert(next.clone(), distance + 1);
                queue.push_back((next, distance + 1));
            }
        }
    }
    distances
}

#[test]
fn parity_agrees_with_enumeration() {
    for (width, height) in [(2, 2), (2, 3), (3, 2), (2, 4), (4, 2), (3, 3)] {
        let size = Size::new(width, height).unwrap();
        for goal in [Board::blank_last(size), Board::spiral(size)] {
            let reachable = distances(&goal);
            for tiles in crate::encodings::lists(size.cells(), size.cells()) {
                let board = Board::new(size, &Vec::from_iter(tiles.into_iter().map(u16::from)));
                let board = board.unwrap();
                let solvable = board.parity(&goal).unwrap().is_solvable();
                assert_eq!(solvable, reachable.contains_key(&board), "{board}");
            }
        }
    }
}

#[test]
fn random_boards_are_uniform_over_the_solvable_ones() {
    let goal = Board::blank_last(Size::new(3, 2).unwrap());
    let mut counts: HashMap<_, u32> =
        distances(&goal).into_keys().map(|board| (board, 0)).collect();
    Board::random(&goal, 1).take(360 * 400).for_each(|board| *counts.get_mut(&board).unwrap() += 1);
    assert!(counts.values().all(|count| (300..500).contains(count)));
}

#[test]
fn every_way_of_writing_a_board_reads_alike() {
    let forms = [
        "2 8 3 1 0 4 7 6 5",
        "283104765",
        "283/1x4/765",
        "2,8,3;1,_,4;7,6,5",
        "[[2, 8, 3], [1, 9, 4], [7, 6, 5]]",
        "2\t8\t3\r\n1\t.\t4 \r\n7\t6\t5\r\n",
        "(2 8 3 1 X 4 7 6 5)",
    ];
    for text in forms {
        assert_eq!(text.parse::<Board>().unwrap().tiles(), [2, 8, 3, 1, 0, 4, 7, 6, 5], "{text}");
    }
}

#[test]
fn rejections_name_the_cause() {
    let rejection = |text: &str| text.parse::<Board>().unwrap_err();
    assert_snapshot!(rejection("1 2 2 0"), @"tile 2 appears more than once, and tile 3 is missing");
    assert_snapshot!(rejection("1 2 7 0"), @"tile 7 is outside 1 to 3, and tile 3 is missing");
    assert_snapshot!(rejection("1 2 3/4 0"), @"row 2 has 2 cells, but row 1 has 3");
    assert_snapshot!(rejection("1 2 3 4 5 0"), @"6 cells make no square board");
    assert_snapshot!(rejection(&"1 ".repeat(10_001)), @"the board has more than 10000 cells; the limit is 100 by 100");
}

#[test]
fn a_spiral_runs_clockwise() {
    assert_eq!(
        Board::spiral(Size::new(4, 3).unwrap()),
        "1 2 3 4/10 11 0 5/9 8 7 6".parse().unwrap()
    );
}
