//! Sliding tiles of any size from 2 by 2 to 100 by 100, with any goal.
//!
//! [`solve`] answers one [`Board`]. A [`Solver`] chooses methods and keeps its pattern tables from
//! one board to the next.

mod attempt;
mod board;
mod cache;
mod error;
mod event;
mod frame;
mod heuristics;
mod methods;
mod moves;
mod parse;
mod pattern;
mod placing;
mod shelf;
mod solver;
mod space;
#[cfg(test)]
mod tests;
mod wide;
mod workshop;

pub use board::{Board, Parity, Size};
pub use cache::{Cache, CacheError, Flaw, StoredTable};
pub use error::Error;
pub use event::Event;
pub use moves::{Move, Moves};
pub use solver::{Algorithm, Heuristic, Solver, solve};

/// How a search for moves ended.
pub type Outcome = search_core::Outcome<Moves, u32>;
