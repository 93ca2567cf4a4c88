//! Files of boards: one on a line, with an optional label and length, or as blocks of rows between
//! blank lines, with an optional size.

mod line;
mod listing;
mod reader;

pub use reader::{BoardEntry, BoardReader};
