//! Any puzzle whose moves permute its places: TopSpin, pancakes, twisty cubes, looping rows.
//!
//! A [`Puzzle`] is a goal and some [`Move`]s, and nothing else. A [`Solver`] picks its pattern tables,
//! learns which strings of moves are redundant, and finds the fewest moves.
//!
//! ```
//! use puzzles::permutation::{Move, Puzzle, Solvability, Solver};
//! use search_core::Limits;
//!
//! // Two rings of four places, which share place 3. Both turn one way only.
//! let moves = [Move::cycles("left", [[0, 1, 2, 3]]), Move::cycles("right", [[3, 4, 5, 6]])];
//! let puzzle = Puzzle::<7>::new("aaa.bbb".chars(), moves)?;
//!
//! let position = puzzle.position("baa.bba".chars())?;
//! assert_eq!(puzzle.solvability(&position), Solvability::Solvable);
//!
//! let solution = Solver::new(&puzzle).solve(&position, &Limits::new())?.found().unwrap();
//! assert_eq!(puzzle.play(&position, solution.path())?, puzzle.goal());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! For a search of your own, a puzzle is also a [`Space`](search_core::Space) that is reversible and
//! anchored, and a [`Pattern`] is an [`Abstraction`](search_core::pdb::Abstraction) of it.

mod error;
mod group;
mod moves;
mod pattern;
mod pattern_ranks;
mod plan;
mod position;
mod puzzle;
mod rules;

mod search;
mod selection;
mod solvability;
mod solver;
mod table_set;
#[cfg(test)]
mod test_groups;

pub use error::Error;
pub use file_io::write::{CacheError, FileError};
pub use moves::Move;
pub use pattern::Pattern;
pub use position::Position;
pub use puzzle::Puzzle;
pub use solvability::Solvability;
pub use solver::Solver;
