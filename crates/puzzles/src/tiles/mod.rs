//! Sliding tiles of any size from 2 by 2 to 100 by 100, with any goal.
//!
//! A [`Solver`] solves a [`Board`] and keeps its pattern tables
//! from one board to the next, and a [`Cache`] keeps them from one run to the next.
//! [`read()`] reads a file of boards, and a [`Search`] can be saved and shared among machines.

mod encoding;
mod heuristics;
mod model;
mod pdb;
mod read;
mod solve;
mod solver;
#[cfg(test)]
mod tests;

pub use file_io::write::{CacheError, FileError};
pub use model::board::{Board, Parity};

pub use model::error::Error;
pub use model::moves::{Move, Moves};
pub use model::size::Size;
pub use pdb::cache::{Cache, StoredTable};
pub use read::{Entry, read};

pub use solve::options::{Algorithm, Event, Heuristic, Outcome};

pub use solve::search::{Search, Step};
pub use solver::Solver;
