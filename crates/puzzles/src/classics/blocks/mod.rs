//! Sliding blocks on a square board of 4 to 8 cells a side: Rush Hour, or Unblock Me.
//!
//! A move slides one block any distance along its length. The board is solved when the red block
//! touches the right edge. [`Board`] says how one is written, and [`read`] takes a file of them.
//!
//! ```
//! use puzzles::blocks::{Board, solve};
//!
//! let board: Board = "oooooo/oooBoo/AAoBoo/oooxoo/oooooo/oooooo".parse()?;
//! let solution = solve(&board, &search_core::Limits::new())?.found().unwrap();
//! assert_eq!(Vec::from_iter(solution.path().iter().map(|m| m.to_string())), ["B-1", "A+4"]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod board;

mod file;
mod marks;
mod search;

pub use board::{Block, Board};
pub use file::{Entry, read};
pub use marks::ParseError;
pub use search::{Move, solve};
