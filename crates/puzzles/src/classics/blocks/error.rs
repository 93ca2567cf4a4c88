//! Why a text is not a board.

/// Why a text is not a board.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum ParseError {
    #[error("cell {position} is {found:?}, not a letter for a block, x for a wall, or o or a dot")]
    UnknownCell { found: char, position: usize },
    #[error("a board has 36 cells, or 16, 25, 49 or 64, but there are {found}")]
    WrongLength { found: usize },
    #[error("row {row} has {found} cells, but the board has {rows} rows and must be square")]
    #[non_exhaustive]
    NotSquare { row: usize, found: usize, rows: usize },
    #[error(
        "expected boards drawn row by row, with a letter for each cell of a block; a list of cars or a grid of numbers is not read"
    )]
    OtherForm,
    #[error(
        "the empty seventh column could be cells or a trailing separator; write a dot in each empty cell"
    )]
    UnclearLastColumn,
    #[error("block {letter} is not a straight run of two or more cells")]
    BadBlock { letter: char },
    #[error("no block A, X or R lies along the exit row, which is the third of six")]
    NoRedBlock,
    #[error("blocks {first} and {second} could both be the red one")]
    #[non_exhaustive]
    TwoRedBlocks { first: char, second: char },
    #[error("there is no block {letter} that lies along a row")]
    #[non_exhaustive]
    NotARedBlock { letter: char },
}
