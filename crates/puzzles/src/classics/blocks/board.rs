//! A board, and its blocks.

use std::fmt;
use std::ops::RangeInclusive;

use crate::bits::{contains, ones};

/// The largest board has a bit of one word for each cell.
pub(super) const SIDES: RangeInclusive<usize> = 4..=8;

/// A block, by the line that it slides in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Block {
    /// The letter that marks its cells.
    pub letter: char,
    /// The column and row of its top left cell.
    pub corner: (usize, usize),
    /// The number of its cells, at least 2.
    pub length: usize,
    /// Whether it lies along a row.
    pub horizontal: bool,
}

impl Block {
    /// Returns the block that covers this set of cells, if any does.
    pub(super) fn covering(letter: char, cells: u64, side: usize) -> Option<Self> {
        let length = cells.count_ones() as usize;
        if length < 2 {
            return None;
        }
        let first = cells.trailing_zeros() as usize;
        let corner = (first % side, first / side);
        let block = Self { letter, corner, length, horizontal: contains(cells, first + 1) };
        // This refuses a run that wraps round the edge, or has a bend or a gap.
        let is_on_board = block.offset() + length <= side;
        if is_on_board && block.cells_at(block.offset(), side) == cells {
            Some(block)
        } else {
            None
        }
    }

    /// Returns how far along its line it is.
    pub(super) fn offset(&self) -> usize {
        let (x, y) = self.corner;
        if self.horizontal { x } else { y }
    }

    /// Returns its cells, as a bit for each, when it is at `offset` along its line.
    pub(super) fn cells_at(&self, offset: usize, side: usize) -> u64 {
        debug_assert!(offset + self.length <= side);
        let (x, y) = self.corner;
        let cell = |along: usize| if self.horizontal { y * side + along } else { along * side + x };
        (offset..offset + self.length).map(|along| 1 << cell(along)).sum()
    }
}

/// Blocks and walls. It is displayed as a grid.
///
/// It is written as its cells row by row, with white space or `/` anywhere between them.
///
/// | Mark | Meaning |
/// | --- | --- |
/// | A letter, in either case | A block. The red one is the `A`, `X` or `R` along the middle row, the upper of two |
/// | `.`, `_`, `-`, `0`, `o` | An empty cell |
/// | `x` | A wall |
///
/// Where all blocks are small letters, a straight run of `x` or `o` is a block, unless `o` is what marks
/// the empty cells. Where `O` marks them, `X` is a wall.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[doc(alias("Rush Hour", "Unblock Me"))]
pub struct Board {
    pub(super) side: usize,
    /// In the order of their letters.
    pub(super) blocks: Vec<Block>,
    /// The position of the red block among them.
    pub(super) red: usize,
    /// A bit for each cell, row by row.
    pub(super) walls: u64,
}

impl Board {
    /// Returns the number of rows, which is also that of columns.
    pub fn side(&self) -> usize {
        self.side
    }

    /// Returns the blocks, in the order of their letters.
    pub fn blocks(&self) -> &[Block] {
        &self.blocks
    }

    /// Returns the block that must reach the right edge.
    pub fn red(&self) -> &Block {
        &self.blocks[self.red]
    }

    /// Returns the column and row of each wall.
    pub fn walls(&self) -> impl Iterator<Item = (usize, usize)> {
        ones(self.walls).map(|cell| (cell % self.side, cell / self.side))
    }

    fn mark_at(&self, cell: usize) -> char {
        let covers = |block: &&Block| contains(block.cells_at(block.offset(), self.side), cell);
        match self.blocks.iter().find(covers) {
            Some(block) => block.letter,
            None if contains(self.walls, cell) => 'x',
            None => '.',
        }
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for cell in 0..self.side * self.side {
            let gap = match (cell % self.side, cell / self.side) {
                (0, 0) => "",
                (0, _) => "\n",
                _ => " ",
            };
            write!(f, "{gap}{}", self.mark_at(cell))?;
        }
        Ok(())
    }
}
