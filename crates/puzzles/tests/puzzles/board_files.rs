//! Files of boards: what is written is what is read, and a mistake is never read as another board.

use std::io::{self, BufReader, Read};

use fastrand::Rng;
use puzzles::tiles::{self, Board, Size};

/// Returns each entry as its rows, or `!` for an error. A goal is marked as one.
fn read(text: &str) -> Vec<String> {
    let mut entries = Vec::new();
    for entry in tiles::read(text.as_bytes(), None) {
        let entry = entry.unwrap();
        let mark = if entry.is_goal { "goal " } else { "" };
        entries.push(match entry.board {
            Ok(board) => format!("{mark}{}", rows(&board, "0", " ").join("/")),
            Err(_) => "!".to_owned(),
        });
    }
    entries
}

fn rows(board: &Board, blank: &str, gap: &str) -> Vec<String> {
    let word = |&tile: &u16| if tile == 0 { blank.to_owned() } else { tile.to_string() };
    let row = |row: &[u16]| row.iter().map(word).collect::<Vec<_>>().join(gap);
    board.tiles().chunks(board.size().width()).map(row).collect()
}

fn pick<'a>(rng: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[rng.usize(..choices.len())]
}

/// Half of them are near the goal, where the first rows are a smaller board by themselves.
fn random_boards(rng: &mut Rng, size: Size, count: usize) -> Vec<Board> {
    let mut boards = Vec::new();
    for _ in 0..count {
        let mut tiles: Vec<u16> = (0..size.cells() as u16).collect();
        let low = if rng.bool() { size.width() * rng.usize(1..size.height()) } else { 0 };
        rng.shuffle(&mut tiles[..low]);
        rng.shuffle(&mut tiles[low..]);
        boards.push(Board::new(size, &tiles).unwrap());
    }
    boards
}

fn write_as_rows(rng: &mut Rng, boards: &[Board]) -> String {
    let (width, height) = (boards[0].size().width(), boards[0].size().height());
    let gap = pick(rng, &[" ", "  ", ",", ", ", ";", "\t", " | "]);
    let may_be_empty = !gap.trim_matches(' ').is_empty() && width > 2;
    let blank =
        pick(rng, &["0", "x", "X", "_", "*", "-1", "B", if may_be_empty { "" } else { "." }]);
    let line_end = pick(rng, &["\n", "\r\n", " # a row\n", "\n\n"]);
    let heading = rng.u8(..6);
    let between = pick(rng, &["\n", "\n# next\n", "-----\n\n"]);
    let mut text = pick(rng, &["", "My puzzles\n", "// saved\n\n"]).to_owned();
    for (board, place) in boards.iter().zip(1..) {
        text += &match heading {
            0 if width == height && width > 2 => format!("{width}\n"),
            1 if width > 2 => format!("{width}x{height}\n"),
            2 if width > 2 => format!("{height} {width}\n"),
            3 => format!("Puzzle {place}:\n"),
            _ => String::new(),
        };
        text += &(rows(board, blank, gap).join(line_end) + line_end + between);
    }
    text
}

fn write_as_list(rng: &mut Rng, boards: &[Board]) -> String {
    let size = boards[0].size();
    let gap = pick(rng, &[" ", ",", "\t"]);
    let blank = pick(rng, &["0", "x", "-", "-1", "b"]);
    let is_square = size.width() == size.height();
    let has_size_line = rng.bool();
    let row_end = if is_square && rng.bool() { gap } else { "/" };
    // Four tiles among other numbers are too little to go by.
    let has_extras = size.cells() > 4;
    let label =
        pick(rng, if has_extras { &["", "N ", "N. ", "N: ", "N) ", "caseN "] } else { &[""] });
    let has_length = has_extras && rng.bool();
    let mut text = pick(rng, &["", "id,tiles,length\n"]).to_owned();
    if has_size_line {
        text += &format!("{size}\n");
    }
    for (board, place) in boards.iter().zip(1..) {
        // Past any tile, since a label or a length that repeats the far end can be unclear.
        text += &label.replace('N', &(100 + place).to_string());
        text += &rows(board, blank, gap).join(row_end);
        if has_length {
            text += &format!("{gap}{}", rng.u32(50..99));
        }
        text += "\n";
    }
    text
}

#[test]
fn boards_come_back_from_any_form() {
    let mut refused = Vec::new();
    for seed in 0..5000 {
        let rng = &mut Rng::with_seed(seed);
        let size = Size::new(rng.usize(2..=6), rng.usize(2..=6)).unwrap();
        let count = rng.usize(1..=4);
        let boards = random_boards(rng, size, count);
        let text =
            if rng.bool() { write_as_rows(rng, &boards) } else { write_as_list(rng, &boards) };
        let written: Vec<_> = boards.iter().map(|board| rows(board, "0", " ").join("/")).collect();
        if read(&text) != written {
            assert!(
                read(&text).iter().all(|entry| entry == "!" || written.contains(entry)),
                "{text}"
            );
            refused.push(text);
        }
    }
    // By chance, a line may also be a smaller board between a label and a length.
    assert!(refused.len() <= 2, "{refused:#?}");
}

#[test]
fn a_board_with_a_mistake_is_never_read_as_another() {
    for seed in 0..5000 {
        let rng = &mut Rng::with_seed(seed);
        let size = Size::new(rng.usize(3..=5), rng.usize(3..=5)).unwrap();
        let board = &random_boards(rng, size, 1)[0];
        let mut words: Vec<_> = board.tiles().iter().map(u16::to_string).collect();
        let cell = rng.usize(..words.len());
        words[cell] = match rng.u8(..3) {
            0 => words[(cell + 1) % words.len()].clone(),
            1 => "77".to_owned(),
            _ => "1q".to_owned(),
        };
        let rows: Vec<_> = words.chunks(size.width()).map(|row| row.join(" ")).collect();
        let heading = pick(rng, &["", "A title\n"]);
        let text = heading.to_owned() + &rows.join(pick(rng, &["\n", "\n\n", "/"]));
        let entries = read(&text);
        let is_refused = !entries.is_empty() && entries.iter().all(|entry| entry == "!");
        assert!(is_refused, "seed {seed}: {entries:?} from\n{text}");
    }
}

#[test]
fn particular_forms() {
    const A: &str = "1 2 3/4 0 6/7 5 8";
    const B: &str = "1 2 3/4 5 6/0 7 8";
    let cases: &[(&str, &[&str])] = &[
        ("3\n1\n2\n3\n4\n0\n6\n7\n5\n8\n", &[A]),
        ("3\n123\n406\n758\n", &[A]),
        ("9\n1 2 3 4 0 6 7 5 8\n", &["!"]),
        ("N = 3\n1 2 3\n4 0 6\n7 5 8\n", &[A]),
        ("2\n123406758\n123456078\n", &["!", "!"]),
        ("3\n1 2 3\n4 0 6\n7 5 8\n\n3\n1 2 3\n4 5 6\n0 7 8\n", &[A, B]),
        ("1 2 3\n4 0 6\n7 5 8\n1 2 3\n4 5 6\n0 7 8\n", &["!"]),
        ("sep=;\n1;2;3\n;;\n4;0;6\n7;5;8\n", &[A]),
        ("1 2 3\n4 5 0\n\n7 8 6\n", &["1 2 3/4 5 0/7 8 6"]),
        ("1 2 3 0\n1 2 0 3\n", &["1 2/3 0", "1 2/0 3"]),
        ("0,1,2,3\n1,2,3,0\n5,6,7,4\n", &["1 2 3 0/5 6 7 4"]),
        ("2 3\n1 2 0 4 5 3\n", &["!"]),
        ("2x3\n145\n678\n", &["!"]),
        ("123406758\n123456788\n123456078\n", &[A, "!", B]),
        (",0,1,2,3,4,5,6,7,8\n0,1,2,3,4,0,6,7,5,8\n", &[A]),
        ("2\n1 2\n3 0\n", &["1 2/3 0"]),
        ("2 3\n1 2\n3 4\n5 0\n", &["1 2/3 4/5 0"]),
        ("0,1,2\n1,2,3\n4,,6\n7,5,8\n", &[A]),
        (",,,,\n,1,2,3,\n,4,5,6,\n,,7,8,\n", &[B]),
        ("+---+---+---+\n| 1 | 2 | 3 |\n+---+---+---+\n| 4 |   | 6 |\n| 7 | 5 | 8 |\n", &[A]),
        ("[[1. 2. 3.]\n [4. 0. 6.]\n [7. 5. 8.]]\n", &[A]),
        ("1.0e+00 2.0e+00\n3.0e+00 0.0e+00\n", &["1 2/3 0"]),
        ("start = [[1, 2, 3],\n  [4, None, 6],\n  [7, 5, 8]]\n", &[A]),
        ("[1 2 3 4; 5 6 7 0]\n", &["1 2 3 4/5 6 7 0"]),
        ("1 2 3\n4 5 6\n# 7 8\n", &["!"]),
        ("1 2 3 4 # 6 7 5 8\n", &["!"]),
        ("1 2 3\n4 __ 6\n7 5 8\n", &[A]),
        ("Puzzle #1: 1 2 3 4 0 6 7 5 8\n", &[A]),
        ("1.\n1 2 3\n4 0 6\n7 5 8\n\n2.\n1 2 3\n4 5 6\n0 7 8\n", &[A, B]),
        ("rows 2\ncols 3\n1 2 3 4 5 0\n", &["1 2 3/4 5 0"]),
        ("1 2 3 0\n\n5 6 7 4\n9 10 11 8\n", &["1 2 3 0/5 6 7 4/9 10 11 8"]),
        ("size 4\n1 2 3 0\n", &["!"]),
        ("```\n1E+00,2E+00\n3E+00,0E+00\n```\n", &["1 2/3 0"]),
        ("1,#REF!,2,3,4,0,6,7,5,8\n2,1,2,3,4,5,6,0,7,8\n", &["!", B]),
        ("1 2 3 0\n\n4 5 6\n1 2 3\n7 8 0\n", &["1 2/3 0", "4 5 6/1 2 3/7 8 0"]),
        ("7456\n3021\n", &["7 4 5 6/3 0 2 1"]),
        ("easy,1234x6758,2\n", &[A]),
        ("Start\n1 2 3\n4 0 6\n7 5 8\nThe goal:\n123456078\n", &[A, "goal 1 2 3/4 5 6/0 7 8"]),
        // The first line reads both ways, and the second decides.
        ("8 1 2 3 4 0 6 7 5 8\n7 1 2 3 4 5 6 0 7 8\n", &[A, B]),
        ("1 2 3 4 0 6 7 5 8 1\n1 2 3 4 5 6 0 7 8 2\n", &[A, B]),
        ("8 1 2 3 4 0 6 7 5 8\n", &["!"]),
        // These are 2 by 5 boards, or 5 by 2.
        ("9 1 2 3 4 0 6 7 5 8\n1 2 3 4 9 0 6 7 5 8\n", &["!", "!"]),
        ("4\n1 2 3 0\n", &["!"]),
        ("4\n1 2 3 0\n5 6 7 4\n", &["!"]),
        ("4 4\n1 2 3\n4 0 6\n7 5 8\n", &["!"]),
        ("5\n123406758\n123456078\n", &["!", "!"]),
        ("Title\n1 2 3\n4 5 6\ngap 7 8\n", &["!"]),
        ("123406758\nno board\n123456078\n", &[A, "!", B]),
        ("123406758\n123456078\n1 2 3 0\n5 6 7 4\n", &[A, B, "1 2 3 0/5 6 7 4"]),
    ];
    let wrong = cases.iter().filter(|(text, expected)| read(text) != *expected);
    assert_eq!(Vec::from_iter(wrong.map(|(text, _)| (text, read(text)))), []);
}

#[test]
fn the_start_of_a_larger_board_does_not_meet_a_required_size() {
    let mut reader = tiles::read(&b"1 2 3 0 4 5 6 7 8"[..], Size::new(2, 2).ok());
    assert!(reader.next().unwrap().unwrap().board.is_err());
}

/// Stands for a pipe whose writer waits for the answers so far.
struct Silence;

impl Read for Silence {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        Err(io::ErrorKind::TimedOut.into())
    }
}

#[test]
fn boards_are_handed_on_as_they_come() {
    let texts = [
        ("123406758\n123456078\n123456708\n", 3),
        ("1 123406758\n2 123456078\n", 2),
        ("1 2 3\n4 0 6\n7 5 8\n\n", 1),
        ("1 2 3\n4 0 5\n\n1 2 3\n", 1),
    ];
    for (text, boards) in texts {
        let entries: Vec<_> =
            tiles::read(BufReader::new(text.as_bytes().chain(Silence)), None).collect();
        assert_eq!(entries.len(), boards + 1, "{text}");
        assert!(entries[..boards].iter().all(|entry| entry.as_ref().unwrap().board.is_ok()));
        assert!(entries[boards].is_err());
    }
}

#[test]
fn a_given_size_separates_boards_below_their_count() {
    let rows = "1 2 3 4\n5 6 7 8\n9 10 11 12\n";
    let text = format!("2\n{rows}13 14 0 15\n{rows}13 0 14 15\n");
    let entries = tiles::read(text.as_bytes(), Size::new(4, 4).ok());
    let blanks = entries.map(|entry| entry.unwrap().board.unwrap().blank());
    assert_eq!(Vec::from_iter(blanks), [14, 13]);
}
