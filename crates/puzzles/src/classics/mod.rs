//! The small classic puzzles. The crate's root exports each public module.

pub mod blocks;
pub mod escape;
pub mod rotation;
pub mod shifts;
mod three_colours;
