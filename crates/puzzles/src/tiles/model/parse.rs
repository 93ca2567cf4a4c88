//! Sizes, boards and moves as people write them.

use std::str::FromStr;

use file_io::excerpt;

use super::board::Board;
use super::error::Error;
use super::moves::{Move, Moves};
use super::size::{MAX_SIDE, MIN_SIDE, Size};
use super::words::{DELIMITERS, ROW_SEPARATORS, tile_of, words};

const MAX_CELLS: usize = MAX_SIDE * MAX_SIDE;

/// Up to here every tile is one digit, so a board may be written with no separators.
const MAX_UNSEPARATED_CELLS: usize = 9;

/// These separate cells, or else rows whose cells are separated by something else, as in MATLAB.
const WEAK_ROW_SEPARATORS: [char; 2] = [';', '|'];

/// The words of one row.
type Row<'a> = Vec<&'a str>;

impl FromStr for Size {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let unreadable = || Error::UnreadableSize { text: excerpt(text) };
        let side = |digits: &str| digits.trim().parse().map_err(|_| unreadable());
        let (width, height) = text.split_once(['x', 'X', '×']).ok_or_else(unreadable)?;
        Self::new(side(width)?, side(height)?)
    }
}

impl FromStr for Moves {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let letters = text.chars().filter(|&c| !c.is_whitespace() && c != ',');
        let read = |(letter, position): (char, usize)| {
            let known = Move::ALL.into_iter().find(|m| m.letter() == letter.to_ascii_uppercase());
            known.ok_or(Error::UnreadableMove { letter, position })
        };
        letters.zip(1..).map(read).collect()
    }
}

impl Board {
    /// The names of the usual goals, which exist for every size. The first is the most usual.
    pub const GOAL_NAMES: [&str; 3] = ["blank-last", "blank-first", "spiral"];

    /// Returns the goal of one of the [usual names](Self::GOAL_NAMES), in any letter case, or reads a board.
    ///
    /// # Errors
    ///
    /// As for [`parse`](Self::parse).
    pub fn goal(text: &str, size: Size) -> Result<Self, Error> {
        let boards = [Self::blank_last, Self::blank_first, Self::spiral];
        match Self::GOAL_NAMES.iter().position(|name| name.eq_ignore_ascii_case(text)) {
            Some(index) => Ok(boards[index](size)),
            None => Self::parse(text, Some(size)),
        }
    }

    /// Reads a board.
    ///
    /// Numbers are separated by spaces, commas, semicolons or bars, or by nothing up to nine cells.
    /// Rows are separated by `/`, line ends or brackets, or by semicolons or bars between groups of
    /// numbers; without rows, the board has this `size` or is square. The blank is `0`, `-1`, the
    /// number of cells, a mark such as `x`, `_`, `.`, `*`, `-` or `b`, or a table's empty cell.
    ///
    /// # Errors
    ///
    /// The first word that is no tile; or else what is wrong with the shape; or else the first tile
    /// that is out of range or repeated.
    ///
    /// # Examples
    ///
    /// ```
    /// use puzzles::tiles::Board;
    ///
    /// let board = Board::parse("[[1, 2, 3], [4, 5, _]]", None)?;
    /// assert_eq!(board, Board::parse("123456", Some("3x2".parse()?))?);
    /// # Ok::<(), puzzles::tiles::Error>(())
    /// ```
    pub fn parse(text: &str, size: Option<Size>) -> Result<Self, Error> {
        let mut rows = split_into_rows(text, &ROW_SEPARATORS)?;
        if rows.len() == 1 && size.is_none() && text.contains(WEAK_ROW_SEPARATORS) {
            let groups = split_into_rows(text, &WEAK_ROW_SEPARATORS)?;
            if groups.iter().all(|group| group.len() == groups[0].len()) {
                rows = groups;
            }
        }
        // Whole words are tried first, since `01 02 03 00` is a board as it stands.
        let by_words = board_from_rows(&rows, size);
        if by_words.is_ok() {
            return by_words;
        }
        if let Some(rows) = as_unseparated_rows(&rows.concat()) {
            return board_from_rows(&rows, size);
        }
        match board_with_empty_cell(text, size) {
            Some(board) => Ok(board),
            None => by_words,
        }
    }
}

impl FromStr for Board {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Self::parse(text, None)
    }
}

/// Returns the rows that are not empty. It gives up at the first word past the limit.
fn split_into_rows<'a>(text: &'a str, separators: &[char]) -> Result<Vec<Row<'a>>, Error> {
    let mut rows = Vec::new();
    let mut cells = 0;
    for line in text.split(separators) {
        let mut row = Row::new();
        for word in words(line) {
            cells += 1;
            if cells > MAX_CELLS {
                return Err(Error::TooManyCells);
            }
            row.push(word);
        }
        if !row.is_empty() {
            rows.push(row);
        }
    }
    Ok(rows)
}

/// Takes each word for a row of one-character tiles, as in `283 1x4 765`, if all of them can be.
fn as_unseparated_rows<'a>(words: &[&'a str]) -> Option<Vec<Row<'a>>> {
    let cells: usize = words.iter().map(|word| word.len()).sum();
    if !(1..=MAX_UNSEPARATED_CELLS).contains(&cells) {
        return None;
    }
    let mut rows = Vec::new();
    for word in words {
        let characters: Row<'a> = word.matches(|_| true).collect();
        if characters.len() < MIN_SIDE || characters.iter().any(|c| parse_tile(c).is_err()) {
            return None;
        }
        rows.push(characters);
    }
    Some(rows)
}

/// Reads a table in which the blank is left empty, as in `1,2,3` above `4,,5`.
fn board_with_empty_cell(text: &str, size: Option<Size>) -> Option<Board> {
    const EMPTY: &str = "empty";
    let delimiter = DELIMITERS.into_iter().find(|&delimiter| text.contains(delimiter))?;
    let mut rows = Vec::new();
    let mut cells = 0;
    for line in text.split(ROW_SEPARATORS).filter(|line| words(line).next().is_some()) {
        let mut row = Row::new();
        for cell in line.split(delimiter) {
            let mut words = words(cell);
            row.push(words.next().unwrap_or(EMPTY));
            cells += 1;
            // There is room for empty columns around the largest board.
            if words.next().is_some() || cells > 2 * MAX_CELLS {
                return None;
            }
        }
        rows.push(row);
    }
    // A single line may start or end with its blank.
    if let Ok(board) = board_from_rows(&rows, size) {
        return Some(board);
    }
    // A spreadsheet saves the empty columns beside a board, and a drawn table has edges.
    let first = rows.iter().filter_map(|row| row.iter().position(|&cell| cell != EMPTY)).min()?;
    let last = rows.iter().filter_map(|row| row.iter().rposition(|&cell| cell != EMPTY)).max()?;
    for row in &mut rows {
        *row = row.get(first..=last)?.to_vec();
    }
    board_from_rows(&rows, size).ok()
}

fn board_from_rows(rows: &[Row<'_>], size: Option<Size>) -> Result<Board, Error> {
    let mut tiles = Vec::new();
    for word in rows.iter().flatten() {
        tiles.push(parse_tile(word)?);
    }
    let size = size_of_rows(rows, size)?;
    // Many people write the blank of the 15-puzzle as 16.
    if !tiles.contains(&0) {
        let cells = tiles.len() as u64;
        for tile in &mut tiles {
            if *tile == cells {
                *tile = 0;
            }
        }
    }
    Board::checked(size, &tiles)
}

fn parse_tile(word: &str) -> Result<u64, Error> {
    tile_of(word).ok_or_else(|| Error::UnreadableTile { text: excerpt(word) })
}

fn size_of_rows(rows: &[Row<'_>], given: Option<Size>) -> Result<Size, Error> {
    let width = rows.first().ok_or(Error::Empty)?.len();
    for (words, row) in rows.iter().zip(1..) {
        if words.len() != width {
            return Err(Error::RaggedRow { row, found: words.len(), expected: width });
        }
    }
    // A single row or column is a mere list, and says nothing of the shape.
    if rows.len() == 1 || width == 1 {
        return match given {
            Some(size) => Ok(size),
            None => square_of(width * rows.len()),
        };
    }
    let found = Size::new(width, rows.len())?;
    match given {
        Some(expected) if expected != found => Err(Error::WrongShape { expected, found }),
        _ => Ok(found),
    }
}

fn square_of(cells: usize) -> Result<Size, Error> {
    let side = cells.isqrt();
    match Size::new(side, side) {
        Ok(size) if size.cells() == cells => Ok(size),
        _ => Err(Error::NotSquare { cells }),
    }
}
