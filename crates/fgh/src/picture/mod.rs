//! `--svg`: self-contained pictures. They are built as elements, so text from a file stays text.
//!
//! Each kind of answer is drawn as a `Figure`, which [`Picture`] frames and writes.

mod file;
pub(crate) mod grid;
pub(crate) mod pieces;
pub(crate) mod routes;
mod svg;

pub(crate) use file::Picture;
