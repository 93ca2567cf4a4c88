//! A board on one line, between a name or a number and its known length.

use super::line::Line;
use crate::tiles::model::board::Board;
use crate::tiles::model::error::Error;
use crate::tiles::model::size::Size;
use crate::tiles::model::words::{count_tiles, tile_of, words};

/// The cells of a 2 by 2 board, whose tiles may just as well be one row of a larger board.
const TINY_CELLS: usize = 4;
/// Korf's tables have an estimate, a length and a count of nodes with commas. With one word more,
/// the start of a mistyped 5 by 5 board could pass for a 4 by 4 one.
const MAX_TRAILING_WORDS: usize = 6;
/// On a smaller board, several trailing numbers could be the rest of a mistyped oblong one.
const MIN_CELLS_FOR_SEVERAL: usize = 16;

/// A way in which a line is a board. `5 1 2 3 4 0 6 7 8 5` has two: the extra 5 is first or last.
pub(super) struct Reading {
    /// Whether a number comes before the tiles.
    pub(super) is_numbered: bool,
    /// The board, or an error if the line has the tiles of an oblong board but no rows.
    pub(super) board: Result<Board, Error>,
    /// The part of the line that is the board.
    pub(super) text: String,
}

/// Returns every way in which the line is a board by itself.
pub(super) fn readings(line: &Line, size: Option<Size>) -> Vec<Reading> {
    let text = line.text.as_str();
    let whole = |board| Reading { is_numbered: false, board, text: text.to_owned() };
    let is_tiny = |board: &Board| board.size().cells() == TINY_CELLS && size != Some(board.size());
    let mut readings = Vec::new();
    match parse(text, size) {
        Ok(board) if is_tiny(&board) && !text.contains('/') => return readings,
        Ok(board) => return vec![whole(Ok(board))],
        // A 2 by 5 board that starts with its 9 also reads as a numbered 3 by 3 one.
        Err(error) if is_oblong(line) => readings.push(whole(Err(error))),
        Err(_) => {}
    }

    let words = Vec::from_iter(words(text));
    let offset = |word: &str| word.as_ptr() as usize - text.as_ptr() as usize;
    let is_tiles = |word: &&str| tile_of(word).is_some() || word.parse::<Board>().is_ok();
    let Some(after_name) = words.iter().position(is_tiles) else { return readings };
    for first in [after_name, after_name + 1] {
        for last in (first..words.len()).rev().take(1 + MAX_TRAILING_WORDS) {
            let (before, after) = text.split_at(offset(words[last]) + words[last].len());
            let span = &before[offset(words[first])..];
            let Ok(board) = parse(span, size) else { continue };
            let is_named = first > 0 || !line.label.is_empty();
            let allows_several = is_named && board.size().cells() >= MIN_CELLS_FOR_SEVERAL;
            if !is_tiny(&board)
                && !after.contains('/')
                && (count_tiles(after) <= 1 || allows_several)
            {
                let is_numbered = first > after_name;
                readings.push(Reading { is_numbered, board: Ok(board), text: span.to_owned() });
                break;
            }
        }
    }
    readings
}

/// Parses a board. `size` applies only if the text has no rows of its own.
pub(super) fn parse(text: &str, size: Option<Size>) -> Result<Board, Error> {
    match Board::parse(text, size) {
        Err(Error::WrongShape { .. } | Error::RaggedRow { .. }) => text.parse(),
        result => result,
    }
}

/// Returns whether a line has the tiles of a board that is not square, with no rows.
fn is_oblong(line: &Line) -> bool {
    let cells = line.width;
    let mut sizes = (2..cells).filter_map(|width| Size::new(width, cells / width).ok());
    // Without a blank, the line is more likely the first row of a larger board.
    let has_blank = words(&line.text).any(|word| tile_of(word) == Some(0));
    let size = sizes.find(|size| size.cells() == cells && size.width() != size.height());
    has_blank && size.is_some_and(|size| Board::parse(&line.text, Some(size)).is_ok())
}
