//! What the marks of a board mean.
//!
//! Two notations are common. Michael Fogleman's database has `A` for the red block, `o` for an empty
//! cell and `x` for a wall. The physical game has `X` for the red block and `O` for a lorry. Either may
//! come in the other letter case, so the rest of the board decides what `o` and `x` mean.

use std::str::FromStr;

use super::board::{Block, Board, SIDES};
use super::error::ParseError;

/// The marks that can mean nothing but an empty cell.
pub(super) const BLANKS: [char; 4] = ['.', '_', '-', '0'];
/// The usual letters of the red block.
const RED_LETTERS: &str = "AaXxRr";
pub(super) const STANDARD_SIDE: usize = 6;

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
        let red = self.red_letter(&letters, named_red, is_wall);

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

    fn red_letter(
        &self,
        letters: &[char],
        named: Option<char>,
        is_wall: impl Fn(char) -> bool,
    ) -> Result<char, ParseError> {
        let horizontal: Vec<_> = letters
            .iter()
            .filter_map(|&letter| self.block(letter))
            .filter(|block| block.horizontal)
            .collect();
        if let Some(letter) = named {
            let exact = horizontal.iter().find(|block| block.letter == letter);
            let other_case =
                || horizontal.iter().find(|block| block.letter.eq_ignore_ascii_case(&letter));
            return Ok(exact
                .or_else(other_case)
                .ok_or(ParseError::NotARedBlock { letter })?
                .letter);
        }

        // Only the standard board has a rule for where the exit is. `R` is also a lorry, so off the
        // middle row it counts only if nothing else does.
        let is_on_exit_row = |block: &Block| block.corner.1 == (self.side - 1) / 2;
        let is_any_row = self.side != STANDARD_SIDE;
        let candidates = |is_candidate: &dyn Fn(&Block) -> bool| {
            let usual = horizontal.iter().filter(|block| RED_LETTERS.contains(block.letter));
            Vec::from_iter(usual.filter(|block| is_candidate(block)).map(|block| block.letter))
        };
        let mut found = candidates(&|block| {
            let is_lorry = block.letter.eq_ignore_ascii_case(&'R');
            !is_wall(block.letter) && (is_on_exit_row(block) || (is_any_row && !is_lorry))
        });
        if found.is_empty() {
            // What looks like a wall is the red block only if no other letter could be.
            let has_other = !candidates(&|block| !is_wall(block.letter)).is_empty();
            found = candidates(&|block| if has_other { is_any_row } else { is_on_exit_row(block) });
        }
        match found[..] {
            [] => Err(ParseError::NoRedBlock),
            [only] => Ok(only),
            [first, second, ..] => Err(ParseError::TwoRedBlocks { first, second }),
        }
    }
}
