//! Boards of up to 25 cells as a search space, each packed into one word.

use std::hash::{Hash, Hasher};

use search_core::{Anchored, Reversible, Space, Successors};

use super::slide::{Cells, Slide, TABLE_LEN};
use crate::packed::{Packed, Word};
use crate::tiles::model::board::Board;
use crate::tiles::model::moves::Move;
use crate::tiles::model::size::Size;
use crate::tiles::model::symmetry::CanonicalGoal;

/// A board of up to 16 cells.
pub(crate) type Packed16 = PackedBoard<u64, 4>;
pub(crate) type Space16 = PackedSpace<u64, 4>;

/// A board of up to 25 cells.
pub(crate) type Packed25 = PackedBoard<u128, 5>;
pub(crate) type Space25 = PackedSpace<u128, 5>;

/// The tile in each cell, in `BITS` bits of a word.
///
/// The alignment is lowered so that a stored board takes 12 or 20 bytes, not 16 or 32. A reference
/// to `cells` might then be misaligned, so it is always copied out first, as `{ self.cells }`.
#[derive(Clone, Copy, Debug)]
#[repr(C, packed(4))]
pub(crate) struct PackedBoard<W: Word, const BITS: usize> {
    pub(crate) cells: Packed<W, BITS>,
    /// The blank's cell. It follows from `cells`, so equality and hashing leave it out.
    blank: u32,
}

impl<W: Word, const BITS: usize> PackedBoard<W, BITS> {
    pub(crate) const MAX_CELLS: usize = Packed::<W, BITS>::CELLS;

    pub(crate) fn new(board: &Board) -> Self {
        debug_assert!(board.size().cells() <= Self::MAX_CELLS);
        let mut cells = Packed::default();
        for (cell, &tile) in board.tiles().iter().enumerate() {
            cells = cells.with(cell, tile as u8);
        }
        Self { cells, blank: board.blank() as u32 }
    }

    pub(crate) fn blank(&self) -> usize {
        self.blank as usize
    }
}

impl<W: Word, const BITS: usize> PartialEq for PackedBoard<W, BITS> {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        ({ self.cells }) == { other.cells }
    }
}

impl<W: Word, const BITS: usize> Eq for PackedBoard<W, BITS> {}

impl<W: Word, const BITS: usize> Hash for PackedBoard<W, BITS> {
    #[inline(always)]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        { self.cells }.hash(hasher);
    }
}

impl<W: Word, const BITS: usize> Cells for PackedBoard<W, BITS> {
    const IS_PACKED: bool = true;

    #[inline(always)]
    fn tile(&self, cell: usize) -> usize {
        { self.cells }.get(cell).into()
    }
}

/// The neighbour of a cell at the edge.
const OFF_BOARD: u8 = u8::MAX;

/// The moves between packed boards of one size. Both tables go by the blank's cell and its move.
pub(crate) struct PackedSpace<W, const BITS: usize> {
    size: Size,
    neighbours: [[u8; 4]; TABLE_LEN],
    /// What the move adds to the word, per unit of the tile's number. The blank is 0, so a move
    /// only takes the tile out of one cell and puts it into another: one multiplication and one
    /// sum.
    deltas: [[W; 4]; TABLE_LEN],
}

impl<W: Word, const BITS: usize> PackedSpace<W, BITS> {
    pub(crate) fn new(size: Size) -> Self {
        let mut neighbours = [[OFF_BOARD; 4]; TABLE_LEN];
        let mut deltas = [[W::default(); 4]; TABLE_LEN];
        for blank in 0..size.cells() {
            for direction in Move::ALL {
                let Some(neighbour) = size.neighbour(blank, direction) else { continue };
                neighbours[blank][direction as usize] = neighbour as u8;
                deltas[blank][direction as usize] =
                    W::one_at(blank * BITS).minus(W::one_at(neighbour * BITS));
            }
        }
        Self { size, neighbours, deltas }
    }

    /// Returns `cells` after the move.
    #[inline(always)]
    pub(crate) fn apply(&self, cells: Packed<W, BITS>, slide: &Slide) -> Packed<W, BITS> {
        let delta = self.deltas[slide.to % TABLE_LEN][slide.direction as usize];
        Packed(cells.0.add_times(slide.tile as u64, delta))
    }

    /// Pushes the successor in one direction, if there is one.
    #[inline(always)]
    fn push(
        &self,
        board: &PackedBoard<W, BITS>,
        direction: Move,
        next: &mut impl Successors<Self>,
    ) {
        let to = board.blank as usize;
        let from = self.neighbours[to % TABLE_LEN][direction as usize];
        // The engine would skip the parent too, but only once that board had been computed.
        if from != OFF_BOARD && next.parent().is_none_or(|parent| parent.blank != u32::from(from)) {
            let slide = Slide { direction, tile: board.tile(from.into()), from: from.into(), to };
            let cells = self.apply(board.cells, &slide);
            next.push(slide, PackedBoard { cells, blank: from.into() }, 1);
        }
    }
}

impl<W: Word, const BITS: usize> Space for PackedSpace<W, BITS> {
    type State = PackedBoard<W, BITS>;
    type Action = Slide;
    type Cost = u32;

    #[inline(always)]
    fn successors(&self, state: &Self::State, next: &mut impl Successors<Self>) {
        // In the order of the cells that the blank goes to, as in the literature. This is no loop,
        // so that the compiler specialises the heuristic for each direction.
        self.push(state, Move::Up, next);
        self.push(state, Move::Left, next);
        self.push(state, Move::Right, next);
        self.push(state, Move::Down, next);
    }
}

/// Every move can be undone, so the predecessors are the successors.
impl<W: Word, const BITS: usize> Reversible for PackedSpace<W, BITS> {
    #[inline(always)]
    fn predecessors(&self, state: &Self::State, previous: &mut impl Successors<Self>) {
        self.successors(state, previous);
    }
}

/// Moves permute cells whatever is in them, and only the blank's cell decides which are legal. So
/// two strings of moves that are equivalent from one board are so from all with that blank.
impl<W: Word, const BITS: usize> Anchored for PackedSpace<W, BITS> {
    fn anchors(&self) -> usize {
        self.size.cells()
    }

    fn anchor(&self, state: &Self::State) -> usize {
        state.blank as usize
    }

    fn representative(&self, blank: usize) -> Self::State {
        PackedBoard::new(&CanonicalGoal { size: self.size, blank }.board())
    }

    #[inline(always)]
    fn letters(&self) -> usize {
        Move::ALL.len()
    }

    #[inline(always)]
    fn letter(&self, slide: &Slide) -> usize {
        slide.direction as usize
    }
}
