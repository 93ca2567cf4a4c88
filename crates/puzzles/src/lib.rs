//! State encodings, and optimal solvers for classic puzzles on top of [`search_core`].
//!
//! ```
//! use puzzles::tiles::{self, Board, Solver};
//! use search_core::Limits;
//!
//! let board: Board = "2 8 3/1 0 4/7 6 5".parse()?;
//! let goal = Board::spiral(board.size());
//! let solution = Solver::new().solve(&board, &goal, &Limits::new())?.found().unwrap();
//! assert_eq!(solution.path().to_string(), "ULDR");
//! # Ok::<(), tiles::Error>(())
//! ```
//!
//! | Puzzle | Search | Estimate |
//! | --- | --- | --- |
//! | [`tiles`] | IDA*, or one of your choice | linear conflict, then additive pattern tables |
//! | [`permutation`]: a twisty puzzle, or one of your own | IDA* | tables that it picks itself |
//! | [`rotation`], [`shifts`] | IDA* | a table of exact distances |
//! | [`blocks`] | breadth-first | none |
//! | [`escape`] | IDA* | the distance of the hardest pair of walkers |
//!
//! For any other puzzle, [`Packed`] holds a board in one word, and [`Permutations`] and
//! [`Combinations`] number its states for a table.

mod bits;
mod classics;
mod lines;
mod packed;
pub mod permutation;
mod ranking;
pub mod tiles;

pub use classics::{blocks, escape, rotation, shifts};
pub use packed::{Packed, Word};
pub use ranking::RankError;
pub use ranking::combination::Combinations;
pub use ranking::permutation::Permutations;
