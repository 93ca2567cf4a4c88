//! From lines to boards.
//!
//! Blank lines, titles and size lines part a file into *blocks*. A block is one board, or a *stack*
//! of boards with equally many lines, or a *list* with a board on each line. Any two boards share a
//! tile, so two in a row are never parts of a larger one. Lines are held back only until that shows,
//! and so the boards from a pipe are answered as they come.

use std::collections::VecDeque;
use std::mem::{self, Discriminant};

use super::entry::{Assumption, BoardEntry};
use super::line::{Kind, Line, is_tiny};
use super::listing::{self, Layout, Reading};
use super::preamble::{Claim, Preamble};
use crate::tiles::model::board::Board;
use crate::tiles::model::error::Error;
use crate::tiles::model::size::{MAX_SIDE, Size};

/// The largest board written as a column, below a size line.
const MAX_HELD_LINES: usize = MAX_SIDE * MAX_SIDE + 1;
const MAX_HELD_BYTES: usize = 4 << 20;

/// A line of cells, with the ways in which it is a board by itself.
struct Held {
    line: Line,
    readings: Vec<Reading>,
    follows_blank: bool,
}

impl Held {
    /// Four tiles may well be a row, so such a line says little.
    fn is_surely_board(&self) -> bool {
        self.readings
            .iter()
            .any(|reading| reading.board.as_ref().is_ok_and(|board| !is_tiny(board)))
    }
}

/// What the current block is known to be.
#[derive(Clone, Copy, Default)]
enum Shape {
    #[default]
    Unknown,
    Stack {
        rows: usize,
    },
    List {
        layout: Layout,
        /// Whether it is one of 2 by 2 boards. In any other, four tiles may begin a larger board.
        is_tiny: bool,
    },
}

/// Takes the lines of a file, and gives each entry as soon as it is certain.
#[derive(Default)]
pub(super) struct Blocks {
    preamble: Preamble,
    held: Vec<Held>,
    held_bytes: usize,
    shape: Shape,
    /// Whether a blank line came after the last line of cells.
    after_blank: bool,
    /// That of the last list, which settles a later line that has two readings.
    layout: Option<Layout>,
    /// The first word of the last title.
    title: Option<String>,
    /// Whether the next board is announced as a goal.
    expects_goal: bool,
    has_had_cells: bool,
    unreported: Vec<Assumption>,
    reported: Vec<Discriminant<Assumption>>,
    ready: VecDeque<BoardEntry>,
}

impl Blocks {
    pub(super) fn require_size(&mut self, size: Size) {
        self.preamble.required = Some(size);
    }

    pub(super) fn next_entry(&mut self) -> Option<BoardEntry> {
        self.ready.pop_front()
    }

    pub(super) fn has_entry(&self) -> bool {
        !self.ready.is_empty()
    }

    pub(super) fn take(&mut self, line: Line) {
        match line.kind {
            Kind::Blank => self.take_blank(),
            Kind::Decoration => self.take_decoration(&line),
            Kind::Text => self.take_text(line),
            Kind::Cells => self.take_cells(line),
            Kind::TooLong => {
                self.end_block();
                self.emit(&line, Err(Error::LongLine), "");
            }
        }
    }

    pub(super) fn finish(&mut self) {
        self.end_block();
        if let Some((line, error)) = self.preamble.finish() {
            let assumptions = Vec::new();
            self.ready.push_back(BoardEntry {
                line,
                board: Err(error),
                is_goal: false,
                assumptions,
            });
        }
    }

    /// Some files have a blank line after every row. Where this may be one, the next line decides.
    fn take_blank(&mut self) {
        self.after_blank = true;
        let may_go_on = match &self.held[..] {
            [] => false,
            [only] => !only.is_surely_board() && !self.is_known_board(only),
            [.., last] => last.follows_blank,
        };
        if !may_go_on {
            self.end_block();
        }
    }

    fn is_known_board(&self, held: &Held) -> bool {
        self.preamble.knows_size() && !held.readings.is_empty()
    }

    /// `# 7 8` below `1 2 3` and `4 5 6` is a row with `#` for its blank. As a comment, it would
    /// leave a 3 by 2 board.
    fn take_decoration(&mut self, line: &Line) {
        if !(1..MAX_SIDE).contains(&self.held.len()) || line.comment.is_empty() {
            return;
        }
        let row = Line::new(line.number, &format!("0 {}", line.comment), false);
        let is_row = row.width > 1 && row.width == self.held[0].line.width;
        if is_row && self.preamble.parse(&format!("{}\n{}", join(&self.held), row.text)).is_ok() {
            self.take_cells(row);
        }
    }

    /// Words are a title above the first board, and further down in a file that has titles. Among
    /// the lines of a list they stand for a board, unless they are like the last title.
    fn take_text(&mut self, line: Line) {
        if !self.after_blank && self.held.last().is_some_and(|last| line.is_row_below(&last.line)) {
            return self.take_cells(line);
        }
        let word = line.first_name();
        let is_in_list = !self.after_blank
            && (matches!(self.shape, Shape::List { .. })
                || self.held.last().is_some_and(Held::is_surely_board));
        let is_title = match &self.title {
            _ if !self.has_had_cells || line.names_goal() => true,
            Some(title) => !is_in_list || *title == word,
            None => false,
        };
        if !is_title {
            let shape = self.shape;
            self.end_block();
            self.shape = shape;
            let error = self.preamble.parse(&line.label).err().unwrap_or(Error::Empty);
            return self.emit(&line, Err(error), "");
        }

        // A size line or a count may stand above a title.
        if let [only] = &self.held[..]
            && let Some(claim) = Claim::of(&only.line)
        {
            self.preamble.claim(only.line.number, claim);
            self.release(1);
        }
        self.end_block();
        self.assume(Assumption::Title { line: line.number });
        self.preamble.take_title(&line);
        // `Goal: spiral` announces no board, but `Goal:` and `Goal state` do.
        self.expects_goal = line.names_goal() && (line.width == 0 || line.label == line.text);
        self.title = Some(word);
    }

    fn take_cells(&mut self, line: Line) {
        self.take_size_line_above(&line);
        self.preamble.take_label(&line);
        let readings = listing::readings(&line, &self.preamble);
        let follows_blank = mem::take(&mut self.after_blank);
        let held = Held { line, readings, follows_blank };
        // A lone number says nothing yet of where the boards begin.
        self.has_had_cells |= held.line.width > 2 || !held.readings.is_empty();
        self.end_block_before(&held);
        self.held_bytes += held.line.text.len() + held.line.label.len();
        self.held.push(held);

        match self.shape {
            Shape::Unknown => self.look_for_shape(),
            Shape::Stack { rows } => self.continue_stack(rows),
            Shape::List { layout, is_tiny } => self.continue_list(layout, is_tiny),
        }
        if self.held.len() > MAX_HELD_LINES || self.held_bytes > MAX_HELD_BYTES {
            self.end_block();
        }
    }

    /// Takes the last held line for a size line, if `next` shows it to be one.
    fn take_size_line_above(&mut self, next: &Line) {
        let Some(last) = self.held.last() else { return };
        let Some(claim) = Claim::of(&last.line) else { return };
        if !claim.is_no_row(&last.line, next) {
            return;
        }
        let line = last.line.number;
        if let [first, _] = &self.held[..]
            && !self.has_had_cells
            && let Some(count @ Claim::Number(_)) = Claim::of(&first.line)
        {
            self.preamble.claim(first.line.number, count);
            self.release(1);
        }
        // Below other lines, a short one is rather a row that has lost a tile.
        if self.held.len() > 1 && !self.preamble.has_had_claim() {
            return;
        }
        self.held.pop();
        self.end_block();
        self.preamble.claim(line, claim);
    }

    /// Ends a block that a blank line left open, unless `next` is a further row of it.
    fn end_block_before(&mut self, next: &Held) {
        let Some(last) = self.held.last() else { return };
        if next.follows_blank {
            // An empty cell makes a row shorter by a word.
            let is_row = last.line.width.abs_diff(next.line.width) <= 1 && !next.is_surely_board();
            if !is_row {
                self.end_block();
            }
        } else if last.follows_blank && self.held.len() > 1 {
            if let [Reading { board: Ok(board), .. }] = &self.held[0].readings[..]
                && last.line.outgrows(board.size())
            {
                // The blank line may be a stray one, below a first row that looks like a board.
                return;
            }
            // The last line was no such row after all, but the start of a block.
            let first = self.held.split_off(self.held.len() - 1);
            self.end_block();
            self.held = first;
        }
    }

    fn look_for_shape(&mut self) {
        // Column numbers and a first row can be two 2 by 2 boards, but three lines cannot.
        let needed = match self.held.last() {
            Some(last) if self.is_known_board(last) => 1,
            Some(last) if last.is_surely_board() => 2,
            _ => 3,
        };
        if let Some(start) = self.held.len().checked_sub(needed)
            && self.held[start..].iter().all(|held| !held.readings.is_empty())
            && let [layout] = self.likeliest_layouts()[..]
        {
            let is_tiny = !self.held[self.held.len() - 1].is_surely_board();
            self.end_block();
            self.shape = Shape::List { layout, is_tiny };
            return;
        }

        let rows = self.held.len() / 2;
        if self.held.len().is_multiple_of(2)
            && (2..=MAX_SIDE).contains(&rows)
            && self.held.chunks(rows).all(|lines| self.preamble.parse(&join(lines)).is_ok())
        {
            self.assume(Assumption::Stacked { line: self.held[0].line.number, rows });
            self.shape = Shape::Stack { rows };
            self.try_board(rows);
            self.try_board(rows);
        }
    }

    fn continue_stack(&mut self, rows: usize) {
        // Once a board fails, there is no telling where the next one starts.
        if self.held.len() == rows && !self.try_board(rows) {
            self.shape = Shape::Unknown;
        }
    }

    fn continue_list(&mut self, layout: Layout, is_tiny: bool) {
        let last = &self.held[self.held.len() - 1];
        let may_be_row = !is_tiny && !last.readings.is_empty() && !last.is_surely_board();
        let may_be_size = self.preamble.has_had_claim() && Claim::of(&last.line).is_some();
        if may_be_size || may_be_row && !self.preamble.knows_size() {
            self.shape = Shape::Unknown;
            return;
        }
        for held in self.release(self.held.len()) {
            self.emit_line(held, &[layout], None);
        }
    }

    fn likeliest_layouts(&self) -> Vec<Layout> {
        let layouts = listing::likeliest(self.held.iter().map(|held| &held.readings[..]));
        match self.layout {
            Some(layout) if layouts.contains(&layout) => vec![layout],
            _ => layouts,
        }
    }

    /// Makes one entry of the first so many held lines, if they are a board.
    fn try_board(&mut self, lines: usize) -> bool {
        let text = join(&self.held[..lines]);
        let Ok(board) = self.preamble.parse(&text) else { return false };
        let first = self.release(lines).swap_remove(0);
        self.emit(&first.line, Ok(board), &text);
        true
    }

    /// Reads the held lines as one board below a line that looked like a row of it.
    fn try_board_below_heading(&mut self) -> bool {
        let heading = &self.held[0].line;
        let line = heading.number;
        let Ok(board) = Board::parse(&join(&self.held[1..]), self.preamble.required) else {
            return false;
        };
        match Claim::of(heading) {
            Some(claim) => self.preamble.claim(line, claim),
            None if heading.numbers_columns() && heading.width == board.size().width() => {
                self.assume(Assumption::Title { line });
            }
            None => return false,
        }
        self.release(1);
        self.try_board(self.held.len())
    }

    /// Reads the held lines as a board on one line and, below a blank line, another board.
    fn try_two_boards(&mut self) -> bool {
        let is_two = self.held[1].follows_blank
            && self.preamble.parse(&self.held[0].line.text).is_ok()
            && self.preamble.parse(&join(&self.held[1..])).is_ok();
        is_two && self.try_board(1) && self.try_board(self.held.len())
    }

    fn end_block(&mut self) {
        self.shape = Shape::Unknown;
        let is_list = self.held.iter().rev().take(2).all(Held::is_surely_board);
        let mut as_one_board = None;
        if self.held.len() > 1 && !is_list {
            if self.try_board(self.held.len())
                || self.try_two_boards()
                || self.try_board_below_heading()
            {
                return;
            }
            let last = self.held[self.held.len() - 1].line.number;
            let error = self.preamble.parse(&join(&self.held)).err();
            as_one_board = error.map(|error| (self.held[0].line.number..=last, error));
        }
        self.disown_rows();

        let layouts = self.likeliest_layouts();
        let has_board = self.held.iter().any(|held| !held.readings.is_empty());
        if let ([layout], true) = (&layouts[..], has_board) {
            self.layout = Some(*layout);
        }
        for held in self.release(self.held.len()) {
            // The first line that fails also says why the block is not one board.
            let block = if held.readings.is_empty() { as_one_board.take() } else { None };
            self.emit_line(held, &layouts, block);
        }
        self.held_bytes = 0;
    }

    /// In a larger board with a mistake, the row with the low tiles is no board of its own. It shows
    /// by a line close by, of about its width, with tiles too high for it.
    fn disown_rows(&mut self) {
        const CLOSE_LINES: usize = 3;
        if self.preamble.required.is_some() {
            return;
        }
        for index in 0..self.held.len() {
            let held = &self.held[index];
            let Some(Reading { board: Ok(board), .. }) = held.readings.first() else { continue };
            let end = self.held.len().min(index + CLOSE_LINES + 1);
            let is_row = self.held[index.saturating_sub(CLOSE_LINES)..end].iter().any(|other| {
                other.readings.is_empty()
                    && held.line.width > 1
                    && other.line.width.abs_diff(held.line.width) <= 1
                    && other.line.outgrows(board.size())
            });
            if is_row {
                self.held[index].readings.clear();
            }
        }
    }

    fn release(&mut self, lines: usize) -> Vec<Held> {
        let released: Vec<_> = self.held.drain(..lines).collect();
        if self.held.is_empty() {
            self.held_bytes = 0;
        }
        released
    }

    /// Makes an entry of a line, by whichever of these layouts fits it.
    fn emit_line(
        &mut self,
        held: Held,
        layouts: &[Layout],
        block: Option<(std::ops::RangeInclusive<usize>, Error)>,
    ) {
        let Held { line, mut readings, .. } = held;
        // A line may lack its known length. One that lacks its number may instead have lost a tile.
        readings.retain(|reading| {
            layouts.contains(&reading.layout)
                || reading.layout == Layout::Plain && layouts == [Layout::Trailed]
        });
        let is_plain = readings.first().is_some_and(|reading| reading.layout == Layout::Plain);
        if readings.len() > 1 && !is_plain {
            return self.emit(&line, Err(Error::UnclearExtraNumber), "");
        }
        let Some(reading) = readings.into_iter().next() else {
            let as_line = self.preamble.parse(&line.text).err();
            let error = match (as_line, block) {
                (as_line, Some((lines, as_block))) => Error::BadBlock {
                    as_line: as_line.unwrap_or(Error::UnlikeNeighbours).into(),
                    first: *lines.start(),
                    last: *lines.end(),
                    as_block: as_block.into(),
                },
                (as_line, None) => as_line.unwrap_or(Error::UnlikeNeighbours),
            };
            return self.emit(&line, Err(error), "");
        };
        if reading.layout == Layout::Numbered {
            self.assume(Assumption::LeadingNumber { line: line.number });
        }
        if reading.has_trailing_numbers {
            self.assume(Assumption::TrailingNumbers { line: line.number });
        }
        self.emit(&line, reading.board, &line.text[reading.span]);
    }

    /// Makes an entry that starts on `line`. A board was read from `text`.
    fn emit(&mut self, line: &Line, board: Result<Board, Error>, text: &str) {
        self.has_had_cells = true;
        let mut assumed = Vec::new();
        let board = self.preamble.admit(board, text, &mut |assumption| assumed.push(assumption));
        for assumption in assumed {
            self.assume(assumption);
        }
        let is_goal = mem::take(&mut self.expects_goal) || line.names_goal();
        let assumptions = mem::take(&mut self.unreported);
        self.ready.push_back(BoardEntry { line: line.number, board, is_goal, assumptions });
    }

    fn assume(&mut self, assumption: Assumption) {
        let kind = mem::discriminant(&assumption);
        if !self.reported.contains(&kind) {
            self.reported.push(kind);
            self.unreported.push(assumption);
        }
    }
}

fn join(lines: &[Held]) -> String {
    let texts: Vec<_> = lines.iter().map(|held| held.line.text.as_str()).collect();
    texts.join("\n")
}
