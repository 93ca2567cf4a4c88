//! Files of boards, each on one line or with a line for each row.

use std::io::{self, BufRead};
use std::iter::Peekable;

use file_io::Lines;

use super::board::{Board, SIDES};

use super::marks::{BLANKS, ParseError, STANDARD_SIDE};
use crate::lines::read_next;

const SEPARATORS: [char; 4] = [',', ';', '\t', '|'];
const QUOTES_AND_BRACKETS: [char; 4] = ['"', '\'', '[', ']'];
/// The longest line that can be a row, and not a whole board, if a few of its cells are mistakes.
const MAX_ROW_CELLS: usize = 11;
const MAX_LINE_BYTES: usize = 1 << 20;
/// A file that begins with this many misshapen entries is assumed to be in another form.
const MAX_MISSHAPEN: usize = 100;

/// A board of a file, or the error in its place.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Entry {
    /// The line on which it starts, from 1.
    pub line: u64,
    /// The board, or why it is none.
    pub board: Result<Board, ParseError>,
}

/// Reads boards as they come. `red` names the red block, as in [`Board::parse_with_red`].
///
/// Cells may be separated as in a CSV file, where an empty field is an empty cell. Titles, labels,
/// numbers beside a board, blank lines and whatever follows a `#` are skipped. A bad board does not
/// spoil the next, but a file in which nothing has the shape of a board gives only one error. An
/// `Err` item means that the text itself cannot be read, and is the last.
///
/// # Examples
///
/// ```
/// let text = "Level 1\n4\n..B.\nXXB.\n....\n....\n";
/// let entry = puzzles::blocks::read(text.as_bytes(), None).next().unwrap()?;
/// assert_eq!(entry.board?.red().letter, 'X');
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn read(text: impl BufRead, red: Option<char>) -> impl Iterator<Item = io::Result<Entry>> {
    let mut unread = Some(Lines::with_limit(text, MAX_LINE_BYTES));
    let mut lines = std::iter::from_fn(move || read_next(&mut unread, Line::new))
        .filter(|line| !line.as_ref().is_ok_and(|line| line.cells.is_empty()))
        .peekable();
    let mut entries = std::iter::from_fn(move || next_entry(&mut lines, red).transpose());
    // Nothing is read until the first item is asked for.
    let read_all = move || {
        let mut opening = until_board_shape(&mut entries);
        let mut rest = Some(entries);
        if let [Ok(first), .., Ok(last)] = &mut opening[..]
            && is_misshapen(last)
        {
            first.board = Err(ParseError::OtherForm);
            opening.truncate(1);
            rest = None;
        }
        opening.into_iter().chain(rest.into_iter().flatten())
    };
    std::iter::once_with(read_all).flatten()
}

fn is_misshapen(entry: &Entry) -> bool {
    use ParseError::{NotSquare, UnknownCell, WrongLength};
    matches!(entry.board, Err(UnknownCell { .. } | WrongLength { .. } | NotSquare { .. }))
}

/// Takes entries up to the first that has the shape of a board.
fn until_board_shape(entries: impl Iterator<Item = io::Result<Entry>>) -> Vec<io::Result<Entry>> {
    let mut taken = Vec::new();
    for entry in entries.take(MAX_MISSHAPEN) {
        let continues = entry.as_ref().is_ok_and(is_misshapen);
        taken.push(entry);
        if !continues {
            break;
        }
    }
    taken
}

fn next_entry(
    lines: &mut Peekable<impl Iterator<Item = io::Result<Line>>>,
    red: Option<char>,
) -> io::Result<Option<Entry>> {
    let parse = |cells: &str| match red {
        Some(red) => Board::parse_with_red(cells, red),
        None => cells.parse(),
    };
    // Lines of only separators are leading empty rows, if the board writes empty cells as empty fields.
    let mut rows = Vec::new();
    let first = loop {
        let Some(line) = lines.next().transpose()? else { return Ok(None) };
        if line.kind == Kind::Prose && parse(&line.cells).is_err() {
            rows.clear();
            continue;
        }
        if line.kind != Kind::OnlySeparators {
            break line;
        }
        if rows.len() < *SIDES.end() {
            rows.push(line);
        }
    };
    let side = first.cells.chars().count();
    if first.kind == Kind::Prose || !SIDES.contains(&side) {
        return Ok(Some(Entry { line: first.number, board: parse(&first.cells) }));
    }

    if first.kind != Kind::EmptyFields {
        rows.clear();
    }
    rows.push(first);
    let line = rows[0].number;
    let board = complete_rows(rows, side, lines).and_then(|cells| parse(&cells));
    Ok(Some(Entry { line, board }))
}

/// Takes the remaining rows of a board whose first row has `side` cells, and returns all its cells.
fn complete_rows(
    mut rows: Vec<Line>,
    side: usize,
    lines: &mut Peekable<impl Iterator<Item = io::Result<Line>>>,
) -> Result<String, ParseError> {
    let has_empty_fields = rows.iter().any(|row| row.kind == Kind::EmptyFields);
    // A mistyped row still joins its board, which then gets one error, and the next board is intact.
    let is_row = |line: &io::Result<Line>| {
        line.as_ref().is_ok_and(|row| row.kind != Kind::Prose && row.cells.len() <= MAX_ROW_CELLS)
    };
    // With a trailing separator, each row of the standard board has an empty seventh field.
    let could_trail = |rows: &[Line]| {
        let ends_empty = rows.iter().all(|row| row.cells.ends_with('.'));
        has_empty_fields && side == STANDARD_SIDE + 1 && ends_empty
    };
    while rows.len() < side {
        let below = rows[rows.len() - 1].number + 1;
        let continues =
            matches!(lines.peek(), Some(next @ Ok(row)) if row.number == below && is_row(next));
        if rows.len() == STANDARD_SIDE && could_trail(&rows) && !continues {
            for row in &mut rows {
                row.cells.pop();
            }
            return join_rows(&rows);
        }
        let Some(Ok(row)) = lines.next_if(is_row) else { return join_rows(&rows) };
        if has_empty_fields || row.kind != Kind::OnlySeparators {
            rows.push(row);
        }
    }
    if could_trail(&rows) { Err(ParseError::UnclearLastColumn) } else { join_rows(&rows) }
}

/// Checks the shape first, since six rows of six are not the only way to have a square number of cells.
fn join_rows(rows: &[Line]) -> Result<String, ParseError> {
    for (line, row) in rows.iter().zip(1..) {
        let found = line.cells.chars().count();
        if found != rows.len() {
            return Err(ParseError::NotSquare { row, found, rows: rows.len() });
        }
    }
    Ok(rows.iter().map(|row| row.cells.as_str()).collect())
}

/// A line, as the marks of its cells.
struct Line {
    number: u64,
    cells: String,
    kind: Kind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Marks,
    /// Fields of which the empty ones stand for empty cells.
    EmptyFields,
    /// An empty row of such a board, or a spreadsheet's blank line.
    OnlySeparators,
    /// Words such as "Level 3".
    Prose,
}

impl Line {
    fn new(number: u64, text: &str) -> Self {
        let text = if text.starts_with("```") { "" } else { text };
        let text = text.split('#').next().unwrap_or_default().replace(QUOTES_AND_BRACKETS, "");
        // A label, as in `Level 3:`, and Excel's `sep=;` end in one of these.
        let text = text.rsplit([':', '=']).next().unwrap_or_default();
        let is_number = |word: &str| word.trim_end_matches('.').parse::<u64>().is_ok();
        let is_zeros = |word: &str| word.bytes().all(|byte| byte == b'0');
        let words = || {
            text.split(|c: char| c.is_whitespace() || SEPARATORS.contains(&c))
                .filter(|word| !word.is_empty())
        };

        // Zeros are cells only where nothing else marks the empty ones, and they make at least a row.
        let without_numbers: String = words().filter(|word| !is_number(word)).collect();
        let with_zeros: String =
            words().filter(|word| !is_number(word) || is_zeros(word)).collect();
        let has_other_blanks = without_numbers.contains(['.', '_', '-', 'o']);
        let zeros_are_cells = !has_other_blanks && with_zeros.len() >= *SIDES.start();
        let cells = if zeros_are_cells { with_zeros } else { without_numbers };

        let fields = || text.split(SEPARATORS).map(str::trim);
        let is_one_row =
            SIDES.contains(&fields().count()) && fields().all(|field| field.len() <= 1);
        if is_one_row && !cells.contains(BLANKS) && !cells.contains('o') && !words().any(is_number)
        {
            let kind = if cells.is_empty() { Kind::OnlySeparators } else { Kind::EmptyFields };
            let cells = fields().map(|field| if field.is_empty() { "." } else { field }).collect();
            return Self { number, cells, kind };
        }
        // A board in one word may stand beside a name, and must not be skipped with it.
        let mut boards = words().filter(|word| is_board_shaped(word));
        if let (Some(board), None) = (boards.next(), boards.next()) {
            return Self { number, cells: board.to_owned(), kind: Kind::Marks };
        }
        let kind = if is_prose(words()) { Kind::Prose } else { Kind::Marks };
        Self { number, cells, kind }
    }
}

/// Returns whether a word has as many marks as a board has cells, and some block among them.
fn is_board_shaped(word: &str) -> bool {
    let cells = word.chars().filter(|&c| c != '/').count();
    let has_block =
        word.as_bytes().windows(2).any(|pair| pair[0] == pair[1] && pair[0].is_ascii_alphabetic());
    has_block && SIDES.into_iter().any(|side| side * side == cells)
}

/// Returns whether there is a capitalised word, a size such as `6x6`, or a list of ordinary words.
fn is_prose<'a>(words: impl Iterator<Item = &'a str>) -> bool {
    let is_small_word = |word: &str| {
        // `o` and `x` are the small letters that a row of capitals has too.
        word.len() >= 2
            && word.chars().all(char::is_lowercase)
            && !word.chars().all(|c| c == 'o' || c == 'x')
    };
    let mut small_word_lengths = Vec::new();
    for word in words.take(*SIDES.end() * 2) {
        let word = word.trim_end_matches('.');
        let is_capitalised = word.strip_prefix(char::is_uppercase).is_some_and(is_small_word);
        let is_size = matches!(word.as_bytes(), [b'1'..=b'9', b'x' | b'X', b'1'..=b'9']);
        if is_capitalised || is_size {
            return true;
        }
        if is_small_word(word) {
            small_word_lengths.push(word.len());
        }
    }
    // The rows of a board are all of one length.
    small_word_lengths.windows(2).any(|pair| pair[0] != pair[1])
}
