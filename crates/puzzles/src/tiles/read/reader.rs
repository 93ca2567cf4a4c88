//! The iterator over a file's boards, which reads no further than the next one needs.

use std::io::{self, BufRead};

use super::blocks::Blocks;
use super::entry::BoardEntry;
use super::line::Line;
use crate::tiles::model::size::Size;

/// Reads the boards of a file or a pipe, one by one and in bounded memory.
///
/// A board is written as for [`Board::parse`](crate::tiles::Board::parse), on one line or several.
/// Around it may stand comments, titles, a size line, a name or number, and figures such as its
/// known length. Text that is no board becomes an entry with an error, and reading goes on. An
/// `Err` item means that the text itself cannot be read, and is the last.
///
/// # Examples
///
/// ```
/// use puzzles::tiles::BoardReader;
///
/// let text = "Easy ones\n1. 1 2 3 4 5 6 7 * 8\n2. 1 2 3 4 * 6 7 5 8\n";
/// let entries = BoardReader::new(text.as_bytes()).collect::<Result<Vec<_>, _>>()?;
/// assert_eq!(entries[0].assumptions[0].to_string(), "line 1 is taken for a title");
/// assert_eq!(entries[1].board.as_ref().unwrap().blank(), 4);
/// # Ok::<(), std::io::Error>(())
/// ```
pub struct BoardReader<R> {
    text: R,
    line_number: usize,
    has_ended: bool,
    blocks: Blocks,
}

impl<R: BufRead> BoardReader<R> {
    /// Reads UTF-8 whose lines end in LF or CR LF.
    pub fn new(text: R) -> Self {
        Self { text, line_number: 0, has_ended: false, blocks: Blocks::default() }
    }

    /// Requires every board to have this size, whatever the file says.
    #[must_use]
    pub fn size(mut self, size: Size) -> Self {
        self.blocks.require_size(size);
        self
    }
}

impl<R: BufRead> Iterator for BoardReader<R> {
    type Item = io::Result<BoardEntry>;

    fn next(&mut self) -> Option<Self::Item> {
        while !self.blocks.has_entry() && !self.has_ended {
            self.line_number += 1;
            match Line::read(&mut self.text, self.line_number) {
                Ok(Some(line)) => self.blocks.take(line),
                Ok(None) => {
                    self.has_ended = true;
                    self.blocks.finish();
                }
                Err(error) => {
                    // What is held may be a part of a board, and is dropped.
                    self.has_ended = true;
                    let message = format!("line {}: {error}", self.line_number);
                    return Some(Err(io::Error::new(error.kind(), message)));
                }
            }
        }
        self.blocks.next_entry().map(Ok)
    }
}

impl<R> std::fmt::Debug for BoardReader<R> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("BoardReader").field("line", &self.line_number).finish_non_exhaustive()
    }
}
