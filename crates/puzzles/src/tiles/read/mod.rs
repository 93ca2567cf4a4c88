//! Files of boards: one on a line, with an optional label and length, or as blocks of rows between
//! blank lines, with an optional size.

mod grouper;
mod line;
mod listing;
mod size_hints;

use std::io::{self, BufRead};

use file_io::Lines;

use self::grouper::Grouper;
use super::model::board::Board;
use super::model::error::Error;
use super::model::size::Size;
use crate::lines::read_next;

/// A board of a file, or the error in its place.
#[derive(Debug)]
#[non_exhaustive]
pub struct Entry {
    /// The line on which it starts, from 1.
    pub line: u64,
    /// The board, or why the text is not one.
    pub board: Result<Board, Error>,
    /// Whether the file calls it a goal, so that it is not a board to solve.
    pub is_goal: bool,
}

/// Reads the boards of a file or a pipe, one by one and in bounded memory. If `size` is given, every
/// board must have it, whatever the file says.
///
/// A board is written as for [`Board::parse`]: on one line, perhaps between a label and its known
/// length, or as rows between blank lines. Comments, titles and a size may stand above it. Any other
/// text becomes an entry with an error. An `Err` item means that the source failed, and is the last.
///
/// # Examples
///
/// ```
/// let text = "Easy ones\n1. 1 2 3 4 5 6 7 * 8\n2. 1 2 3 4 * 6 7 5 8\n";
/// let entries = puzzles::tiles::read(text.as_bytes(), None).collect::<Result<Vec<_>, _>>()?;
/// assert_eq!(entries[1].board.as_ref().unwrap().blank(), 4);
/// # Ok::<(), std::io::Error>(())
/// ```
pub fn read(text: impl BufRead, size: Option<Size>) -> impl Iterator<Item = io::Result<Entry>> {
    let mut lines = Some(Lines::new(text));
    let mut grouper = Grouper::new(size);
    std::iter::from_fn(move || {
        while grouper.entries.is_empty() {
            match read_next(&mut lines, |number, text| grouper.add_line(number, text)) {
                Some(Ok(())) => {}
                Some(Err(error)) => {
                    // The pending lines may be only part of a board.
                    grouper = Grouper::default();
                    return Some(Err(error));
                }
                None => {
                    grouper.end_board();
                    break;
                }
            }
        }
        grouper.entries.pop_front().map(Ok)
    })
}
