//! A table's rows, whichever separator it uses.

use std::io::BufRead;

use file_io::{AtLine, Lines, excerpt};

use crate::read::error::{Cause, ReadError, try_push};
use crate::read::number::{is_number, parse_whole};
use crate::read::sample::is_comment;

/// In the order in which they are preferred: a name is least likely to hold the first. A space
/// stands for any run of spaces and tabs.
pub(in crate::read) const SEPARATORS: [u8; 5] = *b"\t;,| ";

/// Further cells are dropped, so that a row takes little more memory than its text.
const MAX_COLUMNS: usize = 1 << 16;
/// A name in brackets, such as `(3, 4)`, is at most this long.
const MAX_TUPLE_BYTES: usize = 256;

/// A row that is not empty. Its cells are trimmed.
#[derive(Default)]
pub(in crate::read) struct Row {
    /// The line on which it begins.
    pub(in crate::read) line: u64,
    /// The cells, one after another.
    text: String,
    /// Where each of them ends.
    ends: Vec<usize>,
    /// The number of cells, without the empty ones that spreadsheets leave at the end.
    pub(in crate::read) filled: usize,
    /// A Python dictionary that follows the cells, or nothing.
    pub(super) dictionary: String,
    pub(super) has_quotes: bool,
    is_cut: bool,
    /// Whether the last cell is still within its quotes, and continues on the next line.
    is_open: bool,
}

impl Row {
    /// Returns a cell, which is empty beyond the last.
    #[inline]
    pub(in crate::read) fn cell(&self, column: usize) -> &str {
        let Some(&end) = self.ends.get(column) else { return "" };
        let start = if column == 0 { 0 } else { self.ends[column - 1] };
        let cell = &self.text[start..end];
        // `trim` decodes both ends, and nearly every cell has nothing to trim.
        let is_bare = |end: Option<&u8>| end.is_none_or(u8::is_ascii_graphic);
        if is_bare(cell.as_bytes().first()) && is_bare(cell.as_bytes().last()) {
            cell
        } else {
            cell.trim()
        }
    }

    /// Returns the cells up to the last that is filled.
    pub(in crate::read) fn cells(&self) -> impl Iterator<Item = &str> + Clone {
        (0..self.filled).map(|column| self.cell(column))
    }

    /// Returns the number of cells, with the empty ones at the end.
    pub(super) fn width(&self) -> usize {
        self.ends.len()
    }

    /// Fails if cells were dropped, for a format in which every cell counts.
    pub(super) fn check_whole(&self) -> Result<(), Cause> {
        if self.is_cut { Err(Cause::Limit("65,536 cells in a row")) } else { Ok(()) }
    }

    pub(super) fn has_number(&self) -> bool {
        self.cells().any(is_number)
    }

    /// Returns the cells if they are two to four whole numbers, as a line of counts has.
    pub(super) fn as_counts(&self) -> Option<Vec<u64>> {
        if (2..=4).contains(&self.filled) { self.cells().map(parse_whole).collect() } else { None }
    }

    /// Returns the beginning, to be quoted in a message.
    pub(super) fn quote(&self) -> String {
        excerpt(Vec::from_iter(self.cells().take(32).map(excerpt)).join(", "))
    }

    pub(in crate::read) fn clear(&mut self) {
        self.text.clear();
        self.ends.clear();
        self.dictionary.clear();
        self.filled = 0;
        self.has_quotes = false;
        self.is_cut = false;
        self.is_open = false;
    }

    #[inline(always)]
    fn append(&mut self, text: &str) -> Result<(), Cause> {
        if self.text.len() + text.len() > file_io::MAX_LINE_BYTES {
            return Err(Cause::OpenQuote);
        }
        self.text.try_reserve(text.len())?;
        self.text.push_str(text);
        Ok(())
    }

    #[inline(always)]
    fn end_cell(&mut self) -> Result<(), Cause> {
        if self.width() == MAX_COLUMNS {
            self.text.truncate(self.ends[MAX_COLUMNS - 1]);
            self.is_cut = true;
            return Ok(());
        }
        try_push(&mut self.ends, self.text.len())?;
        if !self.cell(self.width() - 1).is_empty() {
            self.filled = self.width();
        }
        Ok(())
    }

    /// Adds the cells of one line. They may be quoted as in CSV.
    pub(in crate::read) fn add_line(&mut self, line: &str, separator: u8) -> Result<(), Cause> {
        let is_spaced = separator == b' ';
        let separates = |byte: u8| byte == separator || (is_spaced && byte == b'\t');
        let mut rest = line;
        if separator == b'|' && !self.is_open && matches!(line.trim().as_bytes(), [b'|', .., b'|'])
        {
            rest = &line.trim()[1..];
        }
        loop {
            if !self.is_open {
                rest = rest.trim_start_matches(|c| c == ' ' || (c == '\t' && separator != b'\t'));
                if is_spaced && rest.is_empty() {
                    return Ok(());
                }
                if self.width() >= 2 && is_spaced && is_comment(rest.as_bytes()) {
                    return Ok(());
                }
                if self.width() >= 2 && is_dictionary(rest) {
                    self.dictionary.try_reserve(rest.len())?;
                    self.dictionary.push_str(rest.trim_end());
                    return Ok(());
                }
                self.is_open = rest.starts_with('"');
                self.has_quotes |= self.is_open;
                rest = &rest[usize::from(self.is_open)..];
            }
            while self.is_open {
                let Some((quoted, after)) = rest.split_once('"') else {
                    self.append(rest)?;
                    return self.append("\n");
                };
                // Two quotation marks stand for one.
                self.is_open = after.starts_with('"');
                self.append(&rest[..quoted.len() + usize::from(self.is_open)])?;
                rest = &after[usize::from(self.is_open)..];
            }
            let tuple = tuple_length(rest.as_bytes());
            let length = rest.bytes().skip(tuple).position(separates).map(|length| tuple + length);
            self.append(&rest[..length.unwrap_or(rest.len())])?;
            let was_cut = self.is_cut;
            self.end_cell()?;
            // The dropped cells matter only if quotes could carry the row on to the next line.
            if self.is_cut && !was_cut && !rest.contains('"') {
                return Ok(());
            }
            let Some(length) = length else { return Ok(()) };
            rest = &rest[length + 1..];
        }
    }
}

/// Returns whether the rest of a line is the attributes of an edge, as NetworkX writes them.
fn is_dictionary(rest: &str) -> bool {
    matches!(rest.as_bytes(), [b'{', b'\'' | b'"' | b'}', ..]) && rest.trim_end().ends_with('}')
}

/// Returns the length of a name such as `(3, 4)` or `((0, 1), 2)` at the start of `text`, or 0.
fn tuple_length(text: &[u8]) -> usize {
    let mut depth = 0;
    for (index, byte) in text.iter().take(MAX_TUPLE_BYTES).enumerate() {
        match byte {
            b'(' => depth += 1,
            _ if depth == 0 => break,
            b')' if depth == 1 => return index + 1,
            b')' => depth -= 1,
            _ => {}
        }
    }
    0
}

/// Returns whether a line is a rule, a code fence, or the count of rows that psql prints.
pub(in crate::read) fn is_decoration(line: &[u8]) -> bool {
    let line = line.trim_ascii();
    // Without a stroke, `+ -` is an edge between two signs.
    let has_stroke = || line.windows(2).any(|pair| matches!(pair, b"--" | b"==" | b"``" | b"-|"));
    (line.iter().all(|byte| b"-=+|:` \t".contains(byte)) && has_stroke())
        || (line.starts_with(b"(") && (line.ends_with(b" rows)") || line == b"(1 row)"))
}

pub(super) struct Rows<R> {
    lines: Lines<R>,
    separator: u8,
    /// The lines above this one are skipped unread.
    first_line: u64,
    /// Whether the table has begun. From there on, a name in CSV may begin as a comment does.
    has_begun: bool,
}

impl<R: BufRead> Rows<R> {
    pub(super) fn new(lines: Lines<R>, separator: u8) -> Self {
        Self { lines, separator, first_line: 0, has_begun: false }
    }

    /// Skips the titles and comments above the line of the table's first row.
    pub(super) fn starting_at(self, first_line: u64) -> Self {
        Self { first_line, has_begun: true, ..self }
    }

    /// Reads the next row into `row`, or returns `false`.
    pub(super) fn next(&mut self, row: &mut Row) -> Result<bool, ReadError> {
        while self.lines.advance()? {
            let text = self.lines.text();
            let is_marked = is_comment(text);
            // A comment may be in any encoding, and have any quotation marks.
            let could_be_row =
                self.has_begun && self.separator != b' ' && text.contains(&self.separator);
            if self.lines.number() < self.first_line
                || is_decoration(text)
                || (is_marked && !could_be_row)
            {
                continue;
            }
            row.clear();
            row.line = self.lines.number();
            self.add_line(row)?;
            while row.is_open {
                if !self.lines.advance()? {
                    return Err(Cause::OpenQuote.at(row.line));
                }
                self.add_line(row)?;
            }
            self.has_begun |= row.filled >= 2;
            if row.filled > usize::from(is_marked) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn add_line(&self, row: &mut Row) -> Result<(), ReadError> {
        let text = str::from_utf8(self.lines.text());
        let text = text.map_err(|_| Cause::Encoding.at(self.lines.number()))?;
        row.add_line(text, self.separator).map_err(|cause| cause.at(row.line))
    }
}
