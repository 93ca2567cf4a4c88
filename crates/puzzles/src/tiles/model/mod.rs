//! The puzzle as its user sees it: sizes, boards, moves and their text. Nothing here searches.

pub(crate) mod board;

pub(crate) mod error;
pub(crate) mod moves;
pub(crate) mod parse;
pub(crate) mod size;
pub(crate) mod symmetry;
pub(crate) mod words;
