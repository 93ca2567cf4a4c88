//! What the marks of a board mean.
//!
//! Two notations are common. Michael Fogleman's database has `A` for the red block, `o` for an empty
//! cell and `x` for a wall. The physical game has `X` for the red block and `O` for a lorry. Either may
//! come in the other letter case, so the rest of the board decides what `o` and `x` mean.

use std::str::FromStr;

use super::board::{Block, Board, SIDES};

/// The marks that can mean nothing but an empty cell.
pub(super) const BLANKS: [char; 4] = ['.', '_', '-', '0'];
/// The usual letters of the red block.
const RED_LETTERS: &str = "AaXxRr";
pub(super) const STANDARD_SIDE: usize = 6;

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

impl FromStr for Board {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        Marks::new(text)?.board(None)
    }
}

impl Board {
    /// Reads a board whose red block is `red`, in either letter case and along any row.
    ///
    /// # Errors
    ///
    /// The text is no board, or has no such block.
    pub fn parse_with_red(text: &str, red: char) -> Result<Self, ParseError> {
        Marks::new(text)?.board(Some(red))
    }
}

/// The marks of a square board, row by row.
struct Marks {
    marks: Vec<char>,
    side: usize,
}

impl Marks {
    fn new(text: &str) -> Result<Self, ParseError> {
        let marks = || text.chars().filter(|&c| !c.is_whitespace() && c != '/');
        for (found, position) in marks().zip(1..) {
            if !found.is_ascii_alphabetic() && !BLANKS.contains(&found) {
                return Err(ParseError::UnknownCell { found, position });
            }
        }
        let found = marks().count();
        let side = found.isqrt();
        if side * side != found || !SIDES.contains(&side) {
            return Err(ParseError::WrongLength { found });
        }
        Ok(Self { marks: marks().collect(), side })
    }

    fn cells_of(&self, mark: char) -> u64 {
        (0..self.marks.len()).filter(|&cell| self.marks[cell] == mark).map(|cell| 1 << cell).sum()
    }

    fn block(&self, letter: char) -> Option<Block> {
        Block::covering(letter, self.cells_of(letter), self.side)
    }

    fn board(&self, named_red: Option<char>) -> Result<Board, ParseError> {
        let has_blanks = self.marks.iter().any(|mark| BLANKS.contains(mark));
        let has_capitals = self.marks.iter().any(char::is_ascii_uppercase);
        let has_small_o = self.marks.contains(&'o');
        // A block is a straight run, which the empty cells hardly ever are.
        let small_o_is_empty =
            has_small_o && (has_capitals || !has_blanks || self.block('o').is_none());
        let capital_o_is_empty =
            !has_blanks && !has_small_o && self.marks.contains(&'O') && self.block('O').is_none();
        let is_empty =
            |mark| (mark == 'o' && small_o_is_empty) || (mark == 'O' && capital_o_is_empty);
        let is_wall = |mark| match mark {
            'x' => has_capitals || small_o_is_empty || self.block('x').is_none(),
            'X' => capital_o_is_empty || self.cells_of('X').count_ones() == 1,
            _ => false,
        };

        let mut letters: Vec<_> =
            self.marks.iter().copied().filter(char::is_ascii_alphabetic).collect();
        letters.sort_unstable();
        letters.dedup();
        letters.retain(|&letter| !is_empty(letter));
        let all_blocks = letters.iter().filter_map(|&letter| self.block(letter));
        let horizontal: Vec<_> = all_blocks.filter(|block| block.horizontal).collect();
        let red = match named_red {
            Some(letter) => named_red_letter(&horizontal, letter),
            None => self.usual_red_letter(horizontal, is_wall),
        };

        let mut blocks = Vec::new();
        let mut walls = 0;
        for letter in letters {
            if is_wall(letter) && red != Ok(letter) {
                walls |= self.cells_of(letter);
            } else {
                blocks.push(self.block(letter).ok_or(ParseError::BadBlock { letter })?);
            }
        }
        // A misshapen block is reported first, since it may be why there is no red one.
        let red = red?;
        let red = blocks.partition_point(|block| block.letter < red);
        Ok(Board { side: self.side, blocks, red, walls })
    }

    /// Picks the red block among the `horizontal` ones, by its letter and its row.
    fn usual_red_letter(
        &self,
        mut horizontal: Vec<Block>,
        is_wall: impl Fn(char) -> bool,
    ) -> Result<char, ParseError> {
        horizontal.retain(|block| RED_LETTERS.contains(block.letter));
        let is_on_exit_row = |block: &Block| block.corner.1 == (self.side - 1) / 2;
        // Only the standard board has a fixed exit. On another, `A` and `X` count in any row. `R` is
        // also the letter of a lorry, so it has no such preference.
        let has_fixed_exit = self.side == STANDARD_SIDE;
        let is_preferred = |block: &Block| {
            let counts_in_any_row = !has_fixed_exit && !block.letter.eq_ignore_ascii_case(&'R');
            !is_wall(block.letter) && (is_on_exit_row(block) || counts_in_any_row)
        };
        if horizontal.iter().any(is_preferred) {
            horizontal.retain(is_preferred);
        } else if has_fixed_exit && horizontal.iter().any(|block| !is_wall(block.letter)) {
            // A block with a red letter lies in another row, so marks in the exit row may be walls.
            horizontal.clear();
        } else if horizontal.iter().all(|block| is_wall(block.letter)) {
            // With no other candidate, a run of `x` in the exit row is the red block and not a wall.
            horizontal.retain(is_on_exit_row);
        }
        match horizontal[..] {
            [] => Err(ParseError::NoRedBlock),
            [only] => Ok(only.letter),
            [first, second, ..] => {
                Err(ParseError::TwoRedBlocks { first: first.letter, second: second.letter })
            }
        }
    }
}

/// Finds the block that the caller has named, and prefers the same letter case.
fn named_red_letter(horizontal: &[Block], letter: char) -> Result<char, ParseError> {
    let letters = horizontal.iter().map(|block| block.letter);
    let matching = letters.filter(|found| found.eq_ignore_ascii_case(&letter));
    matching.max_by_key(|&found| found == letter).ok_or(ParseError::NotARedBlock { letter })
}
