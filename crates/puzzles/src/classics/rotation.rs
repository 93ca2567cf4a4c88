//! The Rotation Game: bring one symbol into the eight centre cells of a `#`, by pulling its four
//! lines towards the letters A to H.
//!
//! ```
//! use puzzles::rotation::{Board, Solver};
//! use search_core::Limits;
//!
//! let board: Board = "1 1 1 1 3 2 3 2 3 1 3 2 2 3 1 2 2 2 3 1 2 1 3 3".parse()?;
//! let solution = Solver::new().solve(&board, &Limits::new())?.found().unwrap();
//! assert_eq!((solution.path().letters.as_str(), solution.path().symbol), ("AC", 2));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::fmt;
use std::str::FromStr;

use search_core::{Limits, Outcome, Path};

pub use super::three_colours::ParseError;
use super::three_colours::{self, ColourSolver, Colours};
use crate::bits::contains;

/// The lines of the moves A to H, each from the end that it is pulled towards.
///
/// ```text
///           A     B
///           0     1
///           2     3
/// H   4  5  6  7  8  9 10   C
///          11    12
/// G  13 14 15 16 17 18 19   D
///          20    21
///          22    23
///           F     E
/// ```
const LINES: [[usize; 7]; 8] = [
    [0, 2, 6, 11, 15, 20, 22],
    [1, 3, 8, 12, 17, 21, 23],
    [10, 9, 8, 7, 6, 5, 4],
    [19, 18, 17, 16, 15, 14, 13],
    [23, 21, 17, 12, 8, 3, 1],
    [22, 20, 15, 11, 6, 2, 0],
    [13, 14, 15, 16, 17, 18, 19],
    [4, 5, 6, 7, 8, 9, 10],
];

/// The cells 6 to 8, 11, 12, and 15 to 17.
const CENTRE: u32 = (0b111 << 6) | (0b11 << 11) | (0b111 << 15);

fn symbol_of(colour: usize) -> u8 {
    colour as u8 + 1
}

/// Eight each of 1, 2 and 3, read row by row. It is displayed with the letters of its moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Board(Colours);

impl FromStr for Board {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        three_colours::parse(text, ['1', '2', '3']).map(Self)
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const LAYOUT: [&str; 9] = [
            "       A   B",
            "       ?   ?",
            "       ?   ?",
            "H  ? ? ? ? ? ? ?  C",
            "       ?   ?",
            "G  ? ? ? ? ? ? ?  D",
            "       ?   ?",
            "       ?   ?",
            "       F   E",
        ];
        for (cell, gap) in LAYOUT.join("\n").split('?').enumerate() {
            f.write_str(gap)?;
            // The last gap is followed by no cell, and so by no colour.
            if let Some(colour) = self.0.iter().position(|&set| contains(set.into(), cell)) {
                write!(f, "{}", symbol_of(colour))?;
            }
        }
        Ok(())
    }
}

/// The fewest moves, and of those the first in the alphabet.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Moves {
    /// The moves, as a string over `A` to `H`.
    pub letters: String,
    /// The symbol that ends in the centre.
    pub symbol: u8,
}

impl Moves {
    fn from_path(path: Path<Colours, usize>) -> Self {
        let letters = path.actions().iter().map(|&line| char::from(b'A' + line as u8)).collect();
        let colour = path.end().iter().position(|&set| set == CENTRE);
        Self { letters, symbol: symbol_of(colour.expect("a solution ends in a goal")) }
    }
}

/// Solves boards by IDA*, whose estimate is exact once the solver has its table.
///
/// Every board has a solution. The solver finds the fewest moves, and of those the first string in
/// the alphabet. The [module](self) has an example.
#[derive(Debug)]
pub struct Solver(ColourSolver);

impl Default for Solver {
    fn default() -> Self {
        Self::new()
    }
}

impl Solver {
    /// Returns a solver that estimates "8 minus the best count in the centre". The hardest boards
    /// take it seconds.
    pub fn new() -> Self {
        Self(ColourSolver::new(LINES, CENTRE))
    }

    /// Returns a solver with a table of 4 MB, built in a twentieth of a second. Any board then takes
    /// microseconds.
    ///
    /// # Errors
    ///
    /// [`Stopped`](search_core::Error::Stopped) by `limits`.
    pub fn prepare(limits: &Limits) -> Result<Self, search_core::Error> {
        Self::new().0.with_table(limits).map(Self)
    }

    /// Solves a board. The answer is the same with the table and without.
    ///
    /// # Errors
    ///
    /// [`TooManyStates`](search_core::Error::TooManyStates) at most, which no valid puzzle reaches.
    pub fn solve(
        &self,
        board: &Board,
        limits: &Limits,
    ) -> Result<Outcome<Moves, u32>, search_core::Error> {
        Ok(self.0.solve(board.0, limits)?.map(Moves::from_path, |cost| cost))
    }
}
