//! Groups lines into boards, and reads no further than the next board needs.
//!
//! Each line is blank, decoration, a title, a size, or tiles. Lines of tiles collect in a pending
//! block, which becomes an entry as soon as a line shows that the board has ended.

use std::collections::{HashSet, VecDeque};

use super::Entry;
use super::line::{Line, is_decoration, without_comment};
use super::listing::{Reading, parse, readings};
use super::size_hints::SizeHints;
use crate::tiles::model::board::Board;
use crate::tiles::model::error::Error;
use crate::tiles::model::size::Size;
use crate::tiles::model::words::{count_tiles, words};

/// Four times what the largest board takes in NumPy's default format.
const MAX_BOARD_BYTES: usize = 1 << 20;
/// The narrowest row of a larger board that can also be read as a whole board, as `10 23 45` can.
const MIN_AMBIGUOUS_WIDTH: usize = 7;

#[derive(Default)]
pub(super) struct Grouper {
    /// The finished entries that the caller has not taken yet.
    pub(super) entries: VecDeque<Entry>,
    sizes: SizeHints,
    pending: Block,
    follows_blank: bool,
    list: Option<ListFormat>,
    /// Whether a title or a label has called the next board a goal.
    is_goal: bool,
    /// Whether a title came before the first entry, or `None` until either is seen. If none did, a later
    /// title is an error unless it has a label, names a goal or gives a size.
    has_titles: Option<bool>,
}

/// The lines of the next board. A line that is a board by itself waits here too, unless it continues
/// a list, since it may be the first row of a wider board.
#[derive(Default)]
struct Block {
    lines: Vec<Line>,
    bytes: usize,
    tiles: HashSet<u64>,
    /// Whether there is exactly one line, which is a board by itself.
    is_one_line_board: bool,
}

/// How the previous one-line board was written. Later lines of the same width are read the same way.
#[derive(Clone, Copy)]
struct ListFormat {
    width: usize,
    /// Whether a number comes before the tiles.
    is_numbered: bool,
}

impl Grouper {
    pub(super) fn new(required_size: Option<Size>) -> Self {
        let mut grouper = Self::default();
        grouper.sizes.required = required_size;
        grouper
    }

    pub(super) fn add_line(&mut self, number: u64, whole: &str) {
        let mut content = without_comment(whole);
        if self.is_hash_a_blank(content, &whole[content.len()..]) {
            content = whole;
        }
        if whole.chars().all(|c| c.is_whitespace() || ",;\"".contains(c)) {
            // Any other block may continue after the blank line, as in a double-spaced file.
            if !self.follows_blank && self.has_adjacent_square() {
                self.end_board();
            }
            self.follows_blank = true;
        } else if content.trim().len() > MAX_BOARD_BYTES {
            self.end_board();
            self.emit(number, Err(Error::LongLine));
        } else if !is_decoration(content) {
            self.add_content(Line::new(number, content.trim_matches(' ')));
            self.follows_blank = false;
        }
    }

    /// Returns whether the pending lines are adjacent, and make a square board above 2 by 2.
    fn has_adjacent_square(&self) -> bool {
        let is_square = |size: Size| size.width() == size.height() && size.width() > 2;
        let lines = &self.pending.lines;
        lines.windows(2).all(|pair| pair[0].number + 1 == pair[1].number)
            && self.parse_rows(lines).is_ok_and(|board| is_square(board.size()))
    }

    /// Detects `#` written for the blank. Read as a comment, it could leave a smaller valid board.
    fn is_hash_a_blank(&self, content: &str, comment: &str) -> bool {
        let tiles = count_tiles(comment);
        let is_among_tiles =
            comment.starts_with('#') && tiles > 1 && tiles + 1 == words(comment).count();
        let is_row = self.pending.lines.last().is_some_and(|above| above.width == tiles + 1);
        is_among_tiles && if content.trim().is_empty() { is_row } else { !content.contains('0') }
    }

    fn add_content(&mut self, line: Line) {
        let readings = readings(&line, self.sizes.size());
        let is_board = !readings.is_empty();
        let is_next_row = (!is_board || line.width >= MIN_AMBIGUOUS_WIDTH)
            && self
                .pending
                .lines
                .last()
                .is_some_and(|above| line.continues(above, &self.pending.tiles));
        self.take_size_line_above(&line, is_next_row);

        // A row with at most one unreadable cell is a mistyped row, not a title.
        let is_mistyped_row = is_next_row && count_tiles(&line.text) + 1 >= line.width.max(2);
        let is_title = !is_board && !is_mistyped_row && line.is_title() && line.sides().is_none();
        // pandas writes a header such as ",0,1,2", which counts as a title.
        if is_title || (line.text.starts_with(',') && line.numbers_columns()) {
            return self.add_title(&line);
        }

        let may_start_board = is_board
            || !line.label.is_empty()
            || self.follows_blank
            || self.pending.is_one_line_board;
        if (may_start_board && !is_next_row) || self.pending.bytes > MAX_BOARD_BYTES {
            // If the first line of a list is ambiguous, the second shows how to read it.
            if let ([only], [_]) = (&readings[..], &self.pending.lines[..]) {
                self.list
                    .get_or_insert(ListFormat { width: line.width, is_numbered: only.is_numbered });
            }
            self.end_board();
        }
        self.add_tiles(line, is_board);
    }

    /// Takes a single pending line, such as `3` or `3 4`, for a size if `line` is not its next row.
    fn take_size_line_above(&mut self, line: &Line, is_next_row: bool) {
        let [above] = &self.pending.lines[..] else { return };
        let is_wider = line.width > 2 && !is_next_row;
        let has_more_words = above.width == 1 && words(&line.text).count() > 1;
        if let Some(sides) = above.sides().filter(|_| is_wider || has_more_words) {
            self.sizes.declare(above, sides);
            self.pending = Block::default();
        }
    }

    fn add_title(&mut self, line: &Line) {
        self.end_board();
        let is_heading =
            !line.label.is_empty() || line.names_goal() || line.crossed_size().is_some();
        let has_titles = *self.has_titles.get_or_insert(true);
        if has_titles || is_heading {
            self.is_goal = line.names_goal();
            self.sizes.read_title(line);
        } else {
            self.emit(line.number, line.text.parse());
        }
    }

    fn add_tiles(&mut self, line: Line, is_board: bool) {
        self.is_goal |= line.names_goal();
        let is_first = self.pending.lines.is_empty();
        let continues_list = is_first && self.list.is_some_and(|list| list.width == line.width);
        self.pending.is_one_line_board = is_first && is_board;
        self.pending.bytes += line.text.len() + 1;
        self.pending.tiles.extend(line.tiles());
        self.pending.lines.push(line);

        // The caller's size shows where a board ends, even with no blank line below it.
        let lines = &self.pending.lines;
        let is_whole = |size: Size| size.height() == lines.len() || self.pending.is_one_line_board;
        let has_all_rows = self.sizes.required.is_some_and(is_whole);
        if continues_list || (has_all_rows && self.parse_rows(lines).is_ok()) {
            self.end_board();
        }
    }

    /// Turns the pending lines into entries.
    pub(super) fn end_board(&mut self) {
        let lines = std::mem::take(&mut self.pending).lines;
        let Some(first) = lines.first() else { return };
        let mut readings =
            if lines.len() == 1 { readings(first, self.sizes.size()) } else { Vec::new() };
        if let Some(list) = self.list.filter(|list| list.width == first.width) {
            readings.retain(|reading| reading.is_numbered == list.is_numbered);
        }
        if readings.len() > 1 {
            self.emit(first.number, Err(Error::UnclearExtraNumber));
        } else if let Some(Reading { is_numbered, board, text }) = readings.pop() {
            self.list = Some(ListFormat { width: first.width, is_numbered });
            self.emit(first.number, board.and_then(|board| self.sizes.check(board, &text)));
        } else if lines.iter().all(|line| line.text.parse::<Board>().is_ok()) {
            // These are 2 by 2 boards, which `readings` leaves out because they may be rows.
            for line in &lines {
                let board = line.text.parse().and_then(|board| self.sizes.check(board, &line.text));
                self.emit(line.number, board);
            }
        } else {
            self.emit_rows(&lines);
        }
    }

    /// Makes one entry of the rows of a board. The first line may be a size or column headings.
    fn emit_rows(&mut self, lines: &[Line]) {
        let [first, rest @ ..] = lines else { return };
        let has_header = (first.sides().is_some() || first.numbers_columns())
            && self.parse_rows(lines).is_err()
            && self.parse_rows(rest).is_ok();
        if has_header && let Some(sides) = first.sides() {
            self.sizes.declare(first, sides);
        }
        let rows = if has_header { rest } else { lines };
        let board = match (self.parse_rows(rows), rest.last()) {
            (Ok(board), _) => self.sizes.check(board, &join(rows)),
            (Err(cause), None) => Err(cause),
            (Err(cause), Some(last)) => {
                Err(Error::BadBlock { first: first.number, last: last.number, cause: cause.into() })
            }
        };
        self.emit(rows[0].number, board);
    }

    fn parse_rows(&self, rows: &[Line]) -> Result<Board, Error> {
        parse(&join(rows), self.sizes.size())
    }

    fn emit(&mut self, line: u64, board: Result<Board, Error>) {
        self.has_titles.get_or_insert(false);
        let is_goal = std::mem::take(&mut self.is_goal);
        self.entries.push_back(Entry { line, board, is_goal });
    }
}

fn join(rows: &[Line]) -> String {
    Vec::from_iter(rows.iter().map(|line| line.text.as_str())).join("\n")
}
