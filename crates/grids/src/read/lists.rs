//! Lists of rows, as JSON, Python, NumPy, C and MATLAB write them.

use file_io::AtLine;

use super::error::{Cause, ReadError};
use super::maze::Maze;
use super::symbols::{Cells, plain_text_meaning};
use super::terrain::{BLANK, Terrain};
use super::text::{Line, LineSource, has_word};

const OPENERS: [char; 3] = ['[', '{', '('];
const CLOSERS: [char; 3] = [']', '}', ')'];
/// How many lists of one line are tried as the rows. Each may be searched to the line's end.
const MAX_LISTS: usize = 16;

/// Finds a list that has only words above it. Returns its line's position, and a byte of that line.
pub(super) fn find(sample: &[Line], terrain: &Terrain) -> Option<(usize, usize)> {
    // Square brackets come first, since they may stand within `array(` or a JSON object.
    for opener in OPENERS.into_iter().filter(|c| terrain.meaning(&c.to_string()).is_none()) {
        for (position, line) in sample.iter().enumerate() {
            if is_remark(&line.text, terrain) || line.is_blank() {
                continue;
            } else if let Some(byte) = opening(&line.text, opener) {
                return Some((position, byte));
            } else if line.text.trim() != "{" {
                break;
            }
        }
    }
    None
}

/// Finds a bracket that begins the line, or follows a name such as `maze =`, `array(` or `"grid":`.
/// Of several, a list of rows comes before a point such as `"start": [0, 0]`.
fn opening(text: &str, opener: char) -> Option<usize> {
    let begins_value = |&byte: &usize| {
        let before = text[..byte].trim_end();
        before.is_empty() || before.ends_with(['=', '(', ':'])
    };
    let mut bytes = text.match_indices(opener).map(|(byte, _)| byte).filter(begins_value);
    bytes.clone().take(MAX_LISTS).find(|&byte| holds_rows(&text[byte..])).or_else(|| bytes.next())
}

/// Returns whether the list at the start of a text has lists or strings, or continues below.
fn holds_rows(text: &str) -> bool {
    let list = text[1..].split_once(CLOSERS);
    list.is_none_or(|(list, _)| list.contains(OPENERS) || list.contains([';', '"', '\'']))
}

/// Returns whether a line has words and no list of rows, as `Start: (0,0)` has.
fn is_remark(text: &str, terrain: &Terrain) -> bool {
    let mut lists = OPENERS.into_iter().filter_map(|opener| opening(text, opener));
    !lists.any(|byte| holds_rows(&text[byte..])) && has_word(text, terrain)
}

/// Reads the list that opens at byte `start` of the first line.
pub(super) fn read(
    lines: impl LineSource,
    mut start: usize,
    terrain: &Terrain,
) -> Result<Maze, ReadError> {
    let cells = Cells::new(terrain, plain_text_meaning);
    let mut parser = Parser { cells, depth: 0, cell_depth: None, lists: 0, has_ended: false };
    let mut last_line = 0;
    for line in lines {
        let line = line?;
        last_line = line.number;
        let after = parser.take(&line.text[std::mem::take(&mut start)..], line.number)?;
        let after = after.trim_start_matches(|c| CLOSERS.contains(&c) || ",;\" \t".contains(c));
        if !after.is_empty() && !is_remark(after, terrain) {
            return Err(Cause::syntax("nothing after the list of rows", after).at(line.number));
        }
    }
    if parser.depth > 0 {
        return Err(Cause::syntax("a closing bracket", "").at(last_line));
    }
    parser.cells.finish()
}

struct Parser<'t> {
    cells: Cells<'t>,
    /// The brackets that are open.
    depth: usize,
    /// The depth of the first cell, which all must have.
    cell_depth: Option<usize>,
    /// The outermost lists so far. There may be several only if each is one row.
    lists: u32,
    has_ended: bool,
}

impl Parser<'_> {
    /// Takes one line, and returns the part of it that follows the lists.
    fn take<'l>(&mut self, mut text: &'l str, line: u64) -> Result<&'l str, ReadError> {
        let syntax = |expected, found: &str| Cause::syntax(expected, found).at(line);
        let is_gap = |c: char| c.is_whitespace() || c == ',';
        while !self.has_ended {
            text = text.trim_start_matches(is_gap);
            let Some(first) = text.chars().next() else { break };
            let mut length = first.len_utf8();
            if OPENERS.contains(&first) {
                self.depth += 1;
            } else if self.depth == 0 {
                self.has_ended = true;
                length = 0;
            } else if CLOSERS.contains(&first) {
                self.close(line)?;
            } else if first == ';' {
                self.cells.end_row(line)?;
            } else if self.depth > 2 || *self.cell_depth.get_or_insert(self.depth) != self.depth {
                return Err(syntax("one list of rows", text));
            } else if first == '"' || first == '\'' {
                let end = text[1..].find(first).ok_or_else(|| syntax("a closing quote", text))?;
                self.take_string(&text[1..=end], line)?;
                length = end + 2;
            } else {
                let ends_cell = |c| is_gap(c) || c == ';' || CLOSERS.contains(&c);
                length = text.find(ends_cell).unwrap_or(text.len());
                self.cells.push(&text[..length], line)?;
            }
            text = &text[length..];
        }
        // In MATLAB, the end of a line ends a row.
        if self.depth == 1 {
            self.cells.end_row(line)?;
        }
        Ok(text)
    }

    fn close(&mut self, line: u64) -> Result<(), ReadError> {
        self.cells.end_row(line)?;
        self.depth -= 1;
        if self.depth == 0 {
            self.lists += 1;
            self.has_ended = self.cells.point().y != self.lists || self.cell_depth != Some(1);
        }
        Ok(())
    }

    /// A string of several characters in the outermost list is a row. Any other is a cell.
    fn take_string(&mut self, string: &str, line: u64) -> Result<(), ReadError> {
        if self.depth > 1 || string.chars().nth(1).is_none() {
            return self.cells.push(if string.is_empty() { BLANK } else { string }, line);
        }
        self.cells.push_characters(string, line)
    }
}
