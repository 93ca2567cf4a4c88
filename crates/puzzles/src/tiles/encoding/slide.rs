//! What the heuristics see of a board and of a move, whatever the encoding.

use std::hash::Hash;

use crate::tiles::model::moves::Move;

/// The length of an array indexed by the tiles or the cells of a packed board.
///
/// It is a power of two, so that `index % TABLE_LEN` is one AND. That never changes an index, but
/// it lets the compiler drop the bounds check.
pub(crate) const TABLE_LEN: usize = 32;

/// A move with all that an incremental heuristic needs.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Slide {
    /// The way that the blank goes, which is opposite to the tile's.
    pub(crate) direction: Move,
    pub(crate) tile: usize,
    /// The cell that the tile leaves, where the blank ends.
    pub(crate) from: usize,
    /// The cell that the tile enters.
    pub(crate) to: usize,
}

/// A board as the heuristics see it.
pub(crate) trait Cells: Clone + Eq + Hash + Send + Sync {
    /// Whether all tiles and cells are below [`TABLE_LEN`].
    const IS_PACKED: bool;

    /// Returns the tile in a cell, with 0 for the blank.
    fn tile(&self, cell: usize) -> usize;
}
