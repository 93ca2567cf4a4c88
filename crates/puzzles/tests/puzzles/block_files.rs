//! Boards of sliding blocks, in every size and notation, against a plain search over letters.

use std::collections::HashSet;

use fastrand::Rng;
use puzzles::blocks::{self, Board, ParseError};
use search_core::Limits;

/// Rows of marks, with `A` for the red block, `.` for an empty cell and `x` for a wall.
type Rows = Vec<Vec<char>>;

fn random_rows(rng: &mut Rng, side: usize, tries: usize) -> Rows {
    let mut rows = vec![vec!['.'; side]; side];
    rows[(side - 1) / 2][..2].fill('A');
    let mut letters = "BCDEFGHIJKLMNPQSTUVWYZ".chars();
    for _ in 0..tries {
        let (dx, dy) = if rng.bool() { (1, 0) } else { (0, 1) };
        let corner = (rng.usize(..side), rng.usize(..side));
        let cells =
            Vec::from_iter((0..rng.usize(2..=3)).map(|i| (corner.0 + i * dx, corner.1 + i * dy)));
        // A block along the exit row would leave most boards with no solution.
        if cells.iter().all(|&(x, y)| {
            x < side && y < side && rows[y][x] == '.' && (dy == 1 || y != (side - 1) / 2)
        }) && let Some(letter) = letters.next()
        {
            for (x, y) in cells {
                rows[y][x] = letter;
            }
        }
    }
    rows
}

/// Returns the rows after block `letter` has gone one cell, if it can.
fn pushed(rows: &Rows, letter: char, step: isize) -> Option<Rows> {
    let side = rows.len();
    let all = (0..side * side).map(|cell| (cell % side, cell / side));
    let cells: Vec<_> = all.filter(|&(x, y)| rows[y][x] == letter).collect();
    let (dx, dy) = if cells[0].1 == cells[1].1 { (step, 0) } else { (0, step) };
    let mut next = rows.clone();
    for &(x, y) in &cells {
        next[y][x] = '.';
    }
    for &(x, y) in &cells {
        let cell = next.get_mut(y.checked_add_signed(dy)?)?.get_mut(x.checked_add_signed(dx)?)?;
        if std::mem::replace(cell, letter) != '.' {
            return None;
        }
    }
    Some(next)
}

fn is_solved(rows: &Rows) -> bool {
    rows.iter().any(|row| row.last() == Some(&'A'))
}

/// Returns the fewest slides, or `Err` if there are too many positions for a quick test.
fn fewest_slides(start: &Rows) -> Result<Option<u32>, ()> {
    let letters: HashSet<_> = start.concat().into_iter().filter(char::is_ascii_uppercase).collect();
    let mut seen = HashSet::from([start.clone()]);
    let mut layer = vec![start.clone()];
    for slides in 0.. {
        if layer.iter().any(is_solved) {
            return Ok(Some(slides));
        }
        if layer.is_empty() {
            break;
        }
        for rows in std::mem::take(&mut layer) {
            for (&letter, step) in letters.iter().flat_map(|letter| [(letter, 1), (letter, -1)]) {
                let stops = std::iter::successors(pushed(&rows, letter, step), |rows| {
                    pushed(rows, letter, step)
                });
                layer.extend(stops.filter(|rows| seen.insert(rows.clone())));
            }
        }
        if seen.len() > 300 {
            return Err(());
        }
    }
    Ok(None)
}

#[test]
fn every_size_takes_the_fewest_slides() {
    let mut rng = Rng::with_seed(3);
    let mut solved_sides = HashSet::new();
    let mut most_blocks = 0;
    for case in 0..200 {
        let side = 4 + case % 5;
        let mut rows = random_rows(&mut rng, side, [side, 4000][case / 5 % 2]);
        let Ok(expected) = fewest_slides(&rows) else { continue };
        let board: Board = String::from_iter(rows.concat()).parse().unwrap();
        let outcome = blocks::solve(&board, &Limits::new()).unwrap();
        assert_eq!(outcome.cost(), expected, "{board}");
        most_blocks = most_blocks.max(board.blocks().len());
        let Some(moves) = outcome.path() else { continue };
        for slide in moves {
            for _ in 0..slide.steps.abs() {
                rows = pushed(&rows, slide.block, slide.steps.signum().into()).unwrap();
            }
        }
        assert!(is_solved(&rows));
        solved_sides.insert(side);
    }
    assert_eq!(solved_sides.len(), 5);
    assert!(most_blocks > 21, "no board needed the wider state");
}

/// Writes a board in one of the forms that are supported.
fn write(rng: &mut Rng, rows: &Rows) -> String {
    let red = rng.choice(['A', 'X', 'R']).unwrap();
    let separator = rng.choice(["", "", " ", ",", ";", "\t"]).unwrap();
    let is_one_line = rng.u8(..3) == 0;
    let mut blanks = vec![".", "_", "-", "0", "o"];
    // An empty seventh field in every row could be a trailing separator.
    let could_trail = rows.len() == 7 && rows.iter().all(|row| row[6] == '.');
    if !is_one_line && !separator.trim().is_empty() && !could_trail {
        blanks.push("");
    }
    let blank = rng.choice(blanks).unwrap();
    let mark = |&mark: &char| match mark {
        '.' => blank.to_owned(),
        'A' => red.to_string(),
        letter => letter.to_string(),
    };
    let lines =
        Vec::from_iter(rows.iter().map(|row| Vec::from_iter(row.iter().map(mark)).join(separator)));
    let mut board =
        if is_one_line { format!("12 {} 345", lines.join("/")) } else { lines.join("\r\n") };
    if rng.bool() {
        board.make_ascii_lowercase();
    }
    let heading = rng
        .choice(["", "\n", "# a comment\n", "Puzzle 7\n", "6 6\n", "6x6\n", "moves,board,states\n"])
        .unwrap();
    format!("{heading}{board}\n")
}

/// A board apart from its letters.
fn shape(board: &Board) -> impl PartialEq + std::fmt::Debug {
    let place = |block: &blocks::Block| (block.corner, block.length, block.horizontal);
    let mut places = Vec::from_iter(board.blocks().iter().map(place));
    places.sort_unstable();
    (board.side(), place(board.red()), places, Vec::from_iter(board.walls()))
}

#[test]
fn boards_are_read_back_from_any_form() {
    let mut rng = Rng::with_seed(4);
    for _ in 0..1000 {
        let sides = [rng.usize(4..=8), rng.usize(4..=8)];
        let written = sides.map(|side| random_rows(&mut rng, side, 2 * side));
        let text: String = written.iter().map(|rows| write(&mut rng, rows)).collect();
        let read: Vec<_> =
            blocks::read(text.as_bytes(), None).map(|entry| entry.unwrap().board).collect();
        assert_eq!(read.len(), 2, "{text}");
        for (board, rows) in read.into_iter().zip(written) {
            let clean: Board = String::from_iter(rows.concat()).parse().unwrap();
            assert_eq!(shape(&board.expect(&text)), shape(&clean), "{text}");
        }

        let mut mangled = text.into_bytes();
        for _ in 0..3 {
            let position = rng.usize(..mangled.len());
            mangled[position] = *rng.choice(b"\n,.0AXxoO#9\xc3").unwrap();
        }
        for board in blocks::read(&mangled[..], None).filter_map(|entry| entry.ok()?.board.ok()) {
            assert!(board.red().horizontal);
        }
    }
}

#[test]
fn o_and_x_are_told_by_the_rest_of_the_board() {
    let clean: Board = "....../...B../AA.B../..xx../....../x.....".parse().unwrap();
    for text in
        ["oooooo/oooboo/aaoboo/ooxxoo/oooooo/xooooo", "OOOOOO/OOOBOO/AAOBOO/OOXXOO/OOOOOO/XOOOOO"]
    {
        assert_eq!(shape(&text.parse().unwrap()), shape(&clean), "{text}");
    }
    for text in
        ["...O../...O../XX.O../....../AA..../......", "...o../...o../xx.o../....../aa..../......"]
    {
        let board: Board = text.parse().unwrap();
        assert_eq!((board.blocks().len(), board.red().corner), (3, (0, 2)), "{text}");
    }
}

#[test]
fn an_unclear_red_block_must_be_named() {
    let two = "....../....../AA.XX./....../....../BB....";
    assert!(matches!(two.parse::<Board>(), Err(ParseError::TwoRedBlocks { .. })));
    assert_eq!(Board::parse_with_red(two, 'x').unwrap().red().corner, (3, 2));
    assert_eq!(Board::parse_with_red(two, 'B').unwrap().red().corner, (0, 5));
    assert!(matches!(Board::parse_with_red(two, 'C'), Err(ParseError::NotARedBlock { .. })));
}

#[test]
fn rows_that_are_not_square_are_refused() {
    // Sixteen cells, but not four rows of four.
    let entry = blocks::read(&b"...B...B\nAA.B...B\n"[..], None).next().unwrap().unwrap();
    assert!(matches!(entry.board, Err(ParseError::NotSquare { rows: 2, found: 8, .. })));
}

#[test]
fn a_red_block_is_not_guessed() {
    // Walls on the exit row, and two candidates on a board that has no standard exit.
    for text in ["AAoooo/oooooo/xxoooo/oooooo/oooooo/oooooo", "AA.../...../XX.../...../....."] {
        assert!(text.parse::<Board>().is_err(), "{text}");
        assert_eq!(Board::parse_with_red(text, 'A').unwrap().red().corner, (0, 0));
    }
}

#[test]
fn a_named_board_is_not_skipped_as_a_title() {
    let board = "oooooooooBooAAoBoooooxoooooooooooooo";
    let text = format!("sep=,\nEasy ones\nLevel 1: {board}\nBeginner,{board},2\n");
    let lines = blocks::read(text.as_bytes(), None).map(|entry| {
        let entry = entry.unwrap();
        assert_eq!(entry.board, board.parse());
        entry.line
    });
    assert_eq!(Vec::from_iter(lines), [3, 4]);
}

#[test]
fn a_list_of_cars_gives_one_error() {
    for cars in [3, 1000] {
        let text = "car,way,x,y,length\n".to_owned() + &"A,H,1,3,2\n".repeat(cars);
        let entries = blocks::read(text.as_bytes(), None).map(|entry| entry.unwrap().board);
        assert_eq!(Vec::from_iter(entries), [Err(ParseError::OtherForm)]);
    }
}

#[test]
fn a_trailing_separator_is_no_column() {
    let boards = |text: &str| {
        Vec::from_iter(blocks::read(text.as_bytes(), None).map(|entry| entry.unwrap().board))
    };
    let rows = ",,,,,,\n,,,B,,,\nA,A,,B,,C,\n,,,x,,C,\n,,,,,,\n,,,,,,\n";
    let board: Board = "....../...B../AA.B.C/...x.C/....../......".parse().unwrap();
    assert_eq!(boards(rows), [Ok(board.clone())]);
    assert_eq!(boards(&format!("{rows}\n{rows}Level 3\n{rows}")), vec![Ok(board); 3]);
    // A seventh row is an empty line of the spreadsheet, or makes the board larger.
    assert_eq!(boards(&format!("{rows},,,,,,\n")), [Err(ParseError::UnclearLastColumn)]);
    let larger = "......./...B.../AA.B.C./...x.C./......./......./.....DD";
    assert_eq!(boards(&format!("{rows},,,,,D,D\n")), [Ok(larger.parse().unwrap())]);
}
