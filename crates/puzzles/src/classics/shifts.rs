//! Row and column shifts: bring one colour into the eight inner cells of a board 4 high and 6 wide,
//! by shifting whole rows and columns one cell, round the edge.
//!
//! ```
//! use puzzles::shifts::Solver;
//! use search_core::Limits;
//!
//! let board = "WWWWWW/BBBBGG/GBBBBG/WWGGGG".parse()?;
//! let solution = Solver::prepare(&Limits::new())?.solve(&board, &Limits::new())?.found().unwrap();
//! assert_eq!(solution.path(), &[puzzles::shifts::Shift::Right(1)]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::str::FromStr;

use search_core::{Limits, Outcome};

pub use super::three_colours::ParseError;
use super::three_colours::{self, CELLS, ColourSolver, Colours};

const WIDTH: usize = 6;
const HEIGHT: usize = CELLS / WIDTH;

/// The cells that are not on the edge: four of the second row, and four of the third.
const INNER: u32 = (0b1111 << (WIDTH + 1)) | (0b1111 << (2 * WIDTH + 1));

/// Eight each of `B`, `W` and `G`, read row by row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Board(Colours);

impl FromStr for Board {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        three_colours::parse(text, ['B', 'W', 'G']).map(Self)
    }
}

/// A shift of the row or column of this number, from zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Shift {
    Left(usize),
    Right(usize),
    Up(usize),
    Down(usize),
}

impl Shift {
    /// Returns every shift, in the order in which the search tries them.
    fn all() -> Vec<Self> {
        let rows = (0..HEIGHT).flat_map(|row| [Self::Left(row), Self::Right(row)]);
        let columns = (0..WIDTH).flat_map(|column| [Self::Up(column), Self::Down(column)]);
        rows.chain(columns).collect()
    }

    /// Returns the cells of its line, from the end that they move towards.
    fn cycle(&self) -> Vec<usize> {
        let row = |y: usize| WIDTH * y..WIDTH * (y + 1);
        let column = |x: usize| (x..CELLS).step_by(WIDTH);
        match *self {
            Self::Left(y) => row(y).collect(),
            Self::Right(y) => row(y).rev().collect(),
            Self::Up(x) => column(x).collect(),
            Self::Down(x) => column(x).rev().collect(),
        }
    }
}

/// Solves boards from a table of exact distances.
///
/// Every board has a solution. With an exact estimate, IDA* expands only the boards along it. The
/// [module](self) has an example.
#[derive(Debug)]
pub struct Solver(ColourSolver);

impl Solver {
    /// Builds the table of 4 MB, in under a tenth of a second.
    ///
    /// # Errors
    ///
    /// [`Stopped`](search_core::Error::Stopped) by `limits`.
    pub fn prepare(limits: &Limits) -> Result<Self, search_core::Error> {
        ColourSolver::new(Shift::all().iter().map(Shift::cycle), INNER).with_table(limits).map(Self)
    }

    /// Finds the fewest shifts.
    ///
    /// # Errors
    ///
    /// [`TooManyStates`](search_core::Error::TooManyStates) at most, which no valid puzzle reaches.
    pub fn solve(
        &self,
        board: &Board,
        limits: &Limits,
    ) -> Result<Outcome<Vec<Shift>, u32>, search_core::Error> {
        let outcome = self.0.solve(board.0, limits)?;
        let all = Shift::all();
        let shifts = |cycles: &[usize]| cycles.iter().map(|&cycle| all[cycle]).collect();
        Ok(outcome.map(|path| shifts(path.actions()), |cost| cost))
    }
}
