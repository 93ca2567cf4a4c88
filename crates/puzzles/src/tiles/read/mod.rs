//! Files of boards, as people write them.
//!
//! A board holds each tile once, which few other lists of numbers do. So no layout is guessed from
//! its looks: one is taken only where it leaves whole boards, and what it passes over is reported.

// Each of these uses only those above it.
pub(crate) mod entry;
mod line;
mod listing;
mod preamble;

mod blocks;
pub(crate) mod reader;
