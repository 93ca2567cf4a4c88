//! What can be wrong with a board, a move or a request.

use super::moves::Move;
use super::size::Size;

/// Why a board cannot be read, played or solved. Rows and moves are counted from 1.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Error {
    #[error("a board's sides must be from 2 to 100, not {width} by {height}")]
    BadSize { width: usize, height: usize },
    #[error("{text:?} is not a size such as 4x4, width first")]
    UnreadableSize { text: String },
    #[error("the board is empty")]
    Empty,
    #[error("the board has more than 10000 cells; the limit is 100 by 100")]
    TooManyCells,
    #[error("{text:?} is neither a tile number nor a blank (0, x, _ or .)")]
    UnreadableTile { text: String },
    #[error("row {row} has {found} cells, but row 1 has {expected}")]
    RaggedRow { row: usize, found: usize, expected: usize },
    #[error("{cells} cells make no square board")]
    NotSquare { cells: usize },
    #[error("a {size} board has {} cells, but there are {found}", size.cells())]
    WrongCount { size: Size, found: usize },
    #[error("the rows make a {found} board, not {expected}")]
    WrongShape { expected: Size, found: Size },
    #[error("tile {tile} is outside 1 to {largest}, and {} is missing", tile_name(*missing))]
    OutOfRange { tile: u64, largest: u16, missing: u16 },
    #[error("{} appears more than once, and {} is missing", tile_name(*tile), tile_name(*missing))]
    Repeated { tile: u16, missing: u16 },
    #[error("the line is too long to be a board; the limit is 100 by 100")]
    LongLine,
    /// Some lines of a file are not one board together.
    #[error("as one board, lines {first} to {last} fail: {cause}")]
    #[non_exhaustive]
    BadBlock { first: u64, last: u64, cause: Box<Error> },
    #[error("line {line} is not the size of this {board} board")]
    #[non_exhaustive]
    AgainstSizeLine { line: u64, board: Size },
    #[error("line {line} does not say which side is the width")]
    #[non_exhaustive]
    UnclearSize { line: u64, sizes: [Size; 2] },
    #[error("it is unclear which numbers are tiles; put : after a label, or # before a length")]
    UnclearExtraNumber,
    #[error("the board is {board} but the goal is {goal}")]
    GoalSize { board: Size, goal: Size },
    #[error("move {position} is {letter:?}, not U, D, L or R")]
    UnreadableMove { letter: char, position: usize },
    #[error("move {position} ({direction}) would take the blank off the board")]
    IllegalMove { direction: Move, position: usize },
    #[error("pattern tables are for boards of up to 25 cells, not {size}")]
    NoTables { size: Size },
    #[error("only the default algorithm and heuristic can keep a checkpoint or use workers")]
    NotResumable,
    /// A limit stopped [`prepare`](crate::tiles::Solver::prepare), or a search had a stop
    /// that no limit was set for.
    #[error(transparent)]
    Stopped(#[from] search_core::StopReason),
    /// A checkpoint, a unit or a result cannot be used.
    #[error(transparent)]
    Decode(#[from] search_core::ida::DecodeError),
    /// The caller could not save a checkpoint.
    #[error("cannot save the checkpoint")]
    Save(#[source] std::io::Error),
    /// The engine failed, as when a search has more states than it can number. It is never a stop.
    #[error(transparent)]
    Search(search_core::Error),
}

impl From<search_core::Error> for Error {
    fn from(error: search_core::Error) -> Self {
        match error {
            search_core::Error::Stopped(reason) => Self::Stopped(reason),
            error => Self::Search(error),
        }
    }
}

fn tile_name(tile: u16) -> String {
    if tile == 0 { "the blank".to_owned() } else { format!("tile {tile}") }
}
