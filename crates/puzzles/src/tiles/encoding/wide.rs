//! Boards too large to pack as a search space, with moves made in place.

use search_core::{InPlace, Reversible, Space, Successors};

use super::slide::{Cells, Slide};
use crate::tiles::model::board::Board;
use crate::tiles::model::moves::Move;
use crate::tiles::model::symmetry::CanonicalGoal;

/// A board of any size. Copying one costs an allocation, so IDA* changes a single one in place.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct WideBoard {
    /// The tiles that are not at home, counted so that the goal test need not read the board.
    misplaced: usize,
    board: Board,
}

impl WideBoard {
    pub(crate) fn new(goal: CanonicalGoal, board: Board) -> Self {
        let is_misplaced =
            |&(cell, &tile): &(usize, &u16)| tile != 0 && goal.home(tile.into()) != cell;
        let misplaced = board.tiles().iter().enumerate().filter(is_misplaced).count();
        Self { misplaced, board }
    }

    pub(crate) fn is_solved(&self) -> bool {
        self.misplaced == 0
    }
}

impl Cells for WideBoard {
    const IS_PACKED: bool = false;

    #[inline(always)]
    fn tile(&self, cell: usize) -> usize {
        self.board.tiles()[cell].into()
    }
}

/// The moves between wide boards.
pub(crate) struct WideSpace {
    pub(crate) goal: CanonicalGoal,
}

impl WideSpace {
    #[inline(always)]
    fn move_tile(&self, state: &mut WideBoard, from: usize, to: usize) {
        debug_assert_eq!(state.board.blank(), to);
        let tile = state.board.slide_from(from);
        let home = self.goal.home(tile.into());
        state.misplaced = state.misplaced + usize::from(home == from) - usize::from(home == to);
    }
}

impl Space for WideSpace {
    type State = WideBoard;
    type Action = Slide;
    type Cost = u32;

    fn successors(&self, state: &WideBoard, next: &mut impl Successors<Self>) {
        self.actions(state, |slide, cost| {
            let mut child = state.clone();
            self.apply(&mut child, &slide);
            next.push(slide, child, cost);
        });
    }

    fn heap_bytes(&self, state: &WideBoard) -> usize {
        // What a typical allocator adds to a small request.
        const ALLOCATOR_ALIGNMENT: usize = 16;
        const ALLOCATOR_HEADER: usize = 16;
        size_of_val(state.board.tiles()).next_multiple_of(ALLOCATOR_ALIGNMENT) + ALLOCATOR_HEADER
    }
}

/// Every move can be undone, so the predecessors are the successors.
impl Reversible for WideSpace {
    fn predecessors(&self, state: &WideBoard, previous: &mut impl Successors<Self>) {
        self.successors(state, previous);
    }
}

impl InPlace for WideSpace {
    #[inline(always)]
    fn actions(&self, state: &WideBoard, mut visit: impl FnMut(Slide, u32)) {
        let to = state.board.blank();
        for direction in Move::ALL {
            if let Some(from) = self.goal.size.neighbour(to, direction) {
                visit(Slide { direction, tile: state.tile(from), from, to }, 1);
            }
        }
    }

    #[inline(always)]
    fn apply(&self, state: &mut WideBoard, slide: &Slide) {
        self.move_tile(state, slide.from, slide.to);
    }

    #[inline(always)]
    fn undo(&self, state: &mut WideBoard, slide: &Slide) {
        self.move_tile(state, slide.to, slide.from);
    }

    #[inline(always)]
    fn cancels(&self, first: &Slide, second: &Slide) -> bool {
        first.to == second.from
    }
}
