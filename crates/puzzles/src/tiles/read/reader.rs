//! Groups lines into boards, and reads no further than the next board needs.

use std::collections::{HashSet, VecDeque};
use std::io::{self, BufRead};

use file_io::Lines;

use super::line::{Line, is_decoration, without_comment};
use super::listing::{Reading, parse, readings};
use crate::tiles::model::board::Board;
use crate::tiles::model::error::Error;
use crate::tiles::model::size::Size;
use crate::tiles::model::words::{count_tiles, words};

/// Four times what the largest board takes in NumPy's default format.
const MAX_BOARD_BYTES: usize = 1 << 20;

/// A board of a file, or why the text in its place is none.
#[derive(Debug)]
#[non_exhaustive]
pub struct BoardEntry {
    /// Where it starts, from 1.
    pub line: u64,
    /// The board.
    pub board: Result<Board, Error>,
    /// Whether the file calls it a goal, so that it is not one to solve.
    pub is_goal: bool,
}

/// Reads the boards of a file or a pipe, one by one and in bounded memory.
///
/// A board is written as for [`Board::parse`]: on one line, perhaps between a label and its known
/// length, or as rows between blank lines. Comments, titles and a size may stand above it. Any other
/// text becomes an entry with an error. An `Err` item means that the source failed, and is the last.
///
/// # Examples
///
/// ```
/// let text = "Easy ones\n1. 1 2 3 4 5 6 7 * 8\n2. 1 2 3 4 * 6 7 5 8\n";
/// let entries = puzzles::tiles::BoardReader::new(text.as_bytes());
/// let entries = entries.collect::<Result<Vec<_>, _>>()?;
/// assert_eq!(entries[1].board.as_ref().unwrap().blank(), 4);
/// # Ok::<(), std::io::Error>(())
/// ```
pub struct BoardReader<R> {
    /// `None` once they have ended.
    lines: Option<Lines<R>>,
    grouper: Grouper,
}

impl<R: BufRead> BoardReader<R> {
    /// Reads UTF-8.
    pub fn new(text: R) -> Self {
        Self { lines: Some(Lines::new(text)), grouper: Grouper::default() }
    }

    /// Requires every board to have this size, whatever the file says.
    #[must_use]
    pub fn size(mut self, size: Size) -> Self {
        self.grouper.required = Some(size);
        self
    }
}

impl<R: BufRead> Iterator for BoardReader<R> {
    type Item = io::Result<BoardEntry>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.grouper.entries.is_empty() {
            let mut lines = self.lines.take()?;
            match lines.advance() {
                Ok(true) => {
                    self.grouper.take(lines.number(), &String::from_utf8_lossy(lines.text()));
                    self.lines = Some(lines);
                }
                Ok(false) => self.grouper.flush(),
                Err(error) => return Some(Err(io::Error::other(error))),
            }
        }
        self.grouper.entries.pop_front().map(Ok)
    }
}

/// A size that the file declares, for the boards below it.
#[derive(Clone, Copy)]
struct Declared {
    line: u64,
    sides: [usize; 2],
    /// Whether the sides are named, so that the first is the width.
    is_ordered: bool,
}

#[derive(Default)]
struct Grouper {
    entries: VecDeque<BoardEntry>,
    required: Option<Size>,
    declared: Option<Declared>,
    /// The width and the height that titles have named.
    named_sides: [Option<usize>; 2],
    /// The lines of the next board. A line that is a board by itself waits here too, unless it
    /// continues a list, since it may be the first row of a wider board.
    held: Vec<Line>,
    held_bytes: usize,
    held_tiles: HashSet<u64>,
    /// Whether the only held line is a board by itself.
    holds_board: bool,
    follows_blank: bool,
    /// The width of the last line that was a board, and whether a number came before its tiles.
    list: Option<(usize, bool)>,
    is_goal: bool,
    /// Whether words below a board are titles: only in a file that begins with one.
    has_titles: Option<bool>,
}

impl Grouper {
    fn take(&mut self, number: u64, whole: &str) {
        let mut content = without_comment(whole);
        if self.is_hash_a_blank(content, &whole[content.len()..]) {
            content = whole;
        }
        if whole.chars().all(|c| c.is_whitespace() || ",;\"".contains(c)) {
            if !self.follows_blank && self.is_finished() {
                self.flush();
            }
            self.follows_blank = true;
        } else if content.trim().len() > MAX_BOARD_BYTES {
            self.flush();
            self.emit(number, Err(Error::LongLine));
        } else if !is_decoration(content) {
            self.take_line(Line::new(number, content.trim_matches(' ')));
            self.follows_blank = false;
        }
    }

    /// Returns whether adjacent lines make a square. Any others may continue after an empty line.
    fn is_finished(&self) -> bool {
        let is_square = |size: Size| size.width() == size.height() && size.width() > 2;
        self.held.windows(2).all(|pair| pair[0].number + 1 == pair[1].number)
            && self.parse_rows(0).is_ok_and(|board| is_square(board.size()))
    }

    /// Detects `#` among tiles. As a comment, it could leave a smaller board that is solved.
    fn is_hash_a_blank(&self, content: &str, comment: &str) -> bool {
        let tiles = count_tiles(comment);
        let is_among_tiles =
            comment.starts_with('#') && tiles > 1 && tiles + 1 == words(comment).count();
        let is_row = self.held.last().is_some_and(|above| above.width == tiles + 1);
        is_among_tiles && if content.trim().is_empty() { is_row } else { !content.contains('0') }
    }

    fn take_line(&mut self, line: Line) {
        let readings = readings(&line, self.size());
        // Only a row of seven tiles or more can spell a board, as with `10 23 45`.
        let above = self.held.last().filter(|_| readings.is_empty() || line.width >= 7);
        let continues = above.is_some_and(|above| line.continues(above, &self.held_tiles));
        if let [only] = &self.held[..]
            && let Some(sides) = only.sides()
            && (line.width > 2 && !continues || only.width == 1 && words(&line.text).count() > 1)
        {
            self.declared = Some(Declared { line: only.number, sides, is_ordered: false });
            self.held.clear();
            self.held_tiles.clear();
        }
        let is_mistyped_row = continues && count_tiles(&line.text) + 1 >= line.width.max(2);
        let is_title = readings.is_empty() && line.is_title() && line.sides().is_none();
        if (is_title && !is_mistyped_row) || (line.text.starts_with(',') && line.numbers_columns())
        {
            return self.take_title(&line);
        }
        let is_apart = self.follows_blank || self.holds_board || !line.label.is_empty();
        if ((is_apart || !readings.is_empty()) && !continues) || self.held_bytes > MAX_BOARD_BYTES {
            // The first line of a list is read in the way that the second shows.
            if let ([only], [_]) = (&readings[..], &self.held[..]) {
                self.list.get_or_insert((line.width, only.is_numbered));
            }
            self.flush();
        }
        self.is_goal |= line.names_goal();
        let is_listed = self.held.is_empty() && self.list.is_some_and(|list| list.0 == line.width);
        self.holds_board = self.held.is_empty() && !readings.is_empty();
        self.held_bytes += line.text.len() + 1;
        self.held_tiles.extend(line.tiles());
        self.held.push(line);
        // The caller's size shows where a board ends, even with no blank line below it.
        let has_all_rows = self.required.is_some_and(|size| size.height() == self.held.len());
        let is_whole_line = self.required.is_some() && self.holds_board;
        if is_listed || ((has_all_rows || is_whole_line) && self.parse_rows(0).is_ok()) {
            self.flush();
        }
    }

    fn take_title(&mut self, line: &Line) {
        self.flush();
        let crossed = line.crossed_size().map(|size| [size.width(), size.height()]);
        let is_heading = !line.label.is_empty() || line.names_goal() || crossed.is_some();
        if !*self.has_titles.get_or_insert(true) && !is_heading {
            return self.emit(line.number, line.text.parse());
        }
        self.is_goal = line.names_goal();
        if let Some(sides) = crossed.or(line.number_named(&["size"]).map(|side| [side; 2])) {
            self.declared = Some(Declared { line: line.number, sides, is_ordered: false });
        }
        let [width, height] = &mut self.named_sides;
        *width = line.number_named(&["width", "col"]).or(*width);
        *height = line.number_named(&["height", "rows"]).or(*height);
        if let [Some(width), Some(height)] = self.named_sides {
            let sides = [width, height];
            self.declared = Some(Declared { line: line.number, sides, is_ordered: true });
            self.named_sides = [None; 2];
        }
    }

    /// Returns the size for a board that has no rows, if any is known. A square needs none.
    fn size(&self) -> Option<Size> {
        let [width, height] = self.declared.map_or([0; 2], |declared| declared.sides);
        self.required.or(Size::new(width, height).ok().filter(|_| width != height || width == 2))
    }

    fn rows(&self, skipped: usize) -> String {
        Vec::from_iter(self.held.iter().skip(skipped).map(|line| line.text.as_str())).join("\n")
    }

    fn parse_rows(&self, skipped: usize) -> Result<Board, Error> {
        parse(&self.rows(skipped), self.size())
    }

    /// Makes entries of the held lines.
    fn flush(&mut self) {
        let Some(first) = self.held.first() else { return };
        let number = first.number;
        let last = self.held[self.held.len() - 1].number;
        let mut readings =
            if self.held.len() == 1 { readings(first, self.size()) } else { Vec::new() };
        if let Some((_, is_numbered)) = self.list.filter(|list| list.0 == first.width) {
            readings.retain(|reading| reading.is_numbered == is_numbered);
        }
        if readings.len() > 1 {
            self.emit(number, Err(Error::UnclearExtraNumber));
        } else if let Some(Reading { is_numbered, board, text }) = readings.pop() {
            self.list = Some((first.width, is_numbered));
            self.emit(number, board.and_then(|board| self.check_size(board, &text)));
        } else if self.held.iter().all(|line| line.text.parse::<Board>().is_ok()) {
            // Four tiles are a board only where they are not the row of a larger one.
            for line in std::mem::take(&mut self.held) {
                let board = line.text.parse().and_then(|board| self.check_size(board, &line.text));
                self.emit(line.number, board);
            }
        } else {
            // The first line may be a size or headings that are as wide as the rows.
            let is_extra = self.parse_rows(0).is_err() && self.parse_rows(1).is_ok();
            let skipped =
                usize::from(is_extra && (first.sides().is_some() || first.numbers_columns()));
            if let Some(sides) = first.sides().filter(|_| skipped == 1) {
                self.declared = Some(Declared { line: number, sides, is_ordered: false });
            }
            let board = match self.parse_rows(skipped) {
                Ok(board) => self.check_size(board, &self.rows(skipped)),
                Err(cause) if number == last => Err(cause),
                Err(cause) => Err(Error::BadBlock { first: number, last, cause: cause.into() }),
            };
            self.emit(self.held[skipped].number, board);
        }
        self.held.clear();
        self.held_tiles.clear();
        self.held_bytes = 0;
    }

    fn check_size(&self, board: Board, text: &str) -> Result<Board, Error> {
        if self.required.is_some() {
            return Board::parse(text, self.required);
        }
        let Some(Declared { line, sides, is_ordered }) = self.declared else { return Ok(board) };
        let size = board.size();
        let is_transposed = sides == [size.height(), size.width()];
        if sides != [size.width(), size.height()] && (is_ordered || !is_transposed) {
            return Err(Error::AgainstSizeLine { line, board: size });
        }
        let sizes = [size, size.transposed()];
        if !is_ordered && sides[0] != sides[1] && Board::parse(text, Some(sizes[1])).is_ok() {
            return Err(Error::UnclearSize { line, sizes });
        }
        Ok(board)
    }

    fn emit(&mut self, line: u64, board: Result<Board, Error>) {
        self.has_titles.get_or_insert(false);
        let is_goal = std::mem::take(&mut self.is_goal);
        self.entries.push_back(BoardEntry { line, board, is_goal });
    }
}
