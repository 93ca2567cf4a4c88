//! The canonical form of a puzzle, in which every search runs.
//!
//! Any goal is a relabelling, turn or flip of one that is no wider than high and has its blank in
//! the top left quarter; on a square board, not below the diagonal either. So one set of pattern
//! databases serves a whole class of goals.

use super::board::Board;
use super::moves::{Move, Moves};
use super::size::Size;

/// The goal that stands for a class. Tile `t` belongs in cell `t`, except that the tile numbered as
/// the blank's cell belongs in cell 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct CanonicalGoal {
    pub(crate) size: Size,
    /// The blank's cell.
    pub(crate) blank: usize,
}

impl CanonicalGoal {
    /// Returns the cell where a tile belongs, and equally the tile that belongs in a cell.
    #[inline(always)]
    pub(crate) fn home(self, tile: usize) -> usize {
        match tile {
            0 => self.blank,
            _ if tile == self.blank => 0,
            _ => tile,
        }
    }

    pub(crate) fn board(self) -> Board {
        let tiles = (0..self.size.cells()).map(|cell| self.home(cell) as u16);
        Board::trusted(self.size, tiles.collect())
    }

    /// Returns whether a mirror on the main diagonal maps the goal to itself.
    pub(crate) fn is_symmetric(self) -> bool {
        let (x, y) = self.size.xy(self.blank);
        self.size.width() == self.size.height() && x == y
    }

    /// Returns the image of a cell in that mirror, or the cell itself if there is no such mirror.
    ///
    /// It serves for tiles too: those not numbered as their homes belong on the diagonal.
    pub(crate) fn mirror(self, cell: usize) -> usize {
        let (x, y) = self.size.xy(cell);
        if self.is_symmetric() { self.size.cell_at(y, x) } else { cell }
    }
}

/// The flips, and then perhaps a transposition, that take a goal to its canonical one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Symmetry {
    original_size: Size,
    original_blank: usize,
    flip_x: bool,
    flip_y: bool,
    transpose: bool,
}

impl Symmetry {
    pub(crate) fn of(goal: &Board) -> Self {
        let size = goal.size();
        let (x, y) = size.xy(goal.blank());
        let flipped_x = x.min(size.width() - 1 - x);
        let flipped_y = y.min(size.height() - 1 - y);
        let is_below_diagonal = size.width() == size.height() && flipped_y > flipped_x;
        Self {
            original_size: size,
            original_blank: goal.blank(),
            flip_x: flipped_x < x,
            flip_y: flipped_y < y,
            transpose: size.width() > size.height() || is_below_diagonal,
        }
    }

    pub(crate) fn canonical_goal(&self) -> CanonicalGoal {
        CanonicalGoal {
            size: self.canonical_size(),
            blank: self.canonical_cell(self.original_blank),
        }
    }

    fn canonical_size(&self) -> Size {
        if self.transpose { self.original_size.transposed() } else { self.original_size }
    }

    fn canonical_cell(&self, cell: usize) -> usize {
        let (mut x, mut y) = self.original_size.xy(cell);
        if self.flip_x {
            x = self.original_size.width() - 1 - x;
        }
        if self.flip_y {
            y = self.original_size.height() - 1 - y;
        }
        if self.transpose {
            std::mem::swap(&mut x, &mut y);
        }
        self.canonical_size().cell_at(x, y)
    }

    /// Applies to `board` the flips and the renaming that take `goal` to the canonical goal.
    pub(crate) fn canonicalise(&self, board: &Board, goal: &Board) -> Board {
        let canonical_goal = self.canonical_goal();
        let homes = goal.cells_by_tile();
        let mut tiles = vec![0; homes.len()];
        for (cell, &tile) in board.tiles().iter().enumerate() {
            // A tile is renamed after the one that belongs where its own home has gone.
            let canonical_home = self.canonical_cell(homes[usize::from(tile)]);
            tiles[self.canonical_cell(cell)] = canonical_goal.home(canonical_home) as u16;
        }
        Board::trusted(canonical_goal.size, tiles)
    }

    /// Returns moves of the canonical board as those of the original.
    pub(crate) fn restore(&self, moves: &[Move]) -> Moves {
        let restore = |&direction: &Move| {
            // The steps are undone in reverse: the transposition first, and then the flips.
            let direction = if self.transpose { direction.transposed() } else { direction };
            let is_flipped = if direction.is_vertical() { self.flip_y } else { self.flip_x };
            if is_flipped { direction.opposite() } else { direction }
        };
        moves.iter().map(restore).collect()
    }
}
