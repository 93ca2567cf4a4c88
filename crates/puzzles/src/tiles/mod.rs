//! Sliding tiles of any size from 2 by 2 to 100 by 100, with any goal.
//!
//! [`solve`] answers one [`Board`]. A [`Solver`] chooses methods and keeps its pattern tables from
//! one board to the next.

mod board;
mod error;
mod frame;
mod heuristics;
mod methods;
mod moves;
mod parse;
mod pattern;
mod shelf;
mod solver;
mod space;
#[cfg(test)]
mod tests;
mod wide;

pub use board::{Board, Parity, Size};
pub use error::Error;
pub use moves::{Move, Moves};
pub use shelf::Event;
pub use solver::{Algorithm, Heuristic, Solver, solve};

/// How a search for moves ended.
pub type Outcome = search_core::Outcome<Moves, u32>;
