//! The problem that a checkpoint is for, and its name, from which a worker can set it up again.

use crate::tiles::encoding::packed::Packed25;
use crate::tiles::model::board::Board;
use crate::tiles::model::moves::Moves;
use crate::tiles::model::symmetry::{CanonicalGoal, Symmetry};
use crate::tiles::pdb::catalogue;

const FORWARDS: &str = "forwards";
const BACKWARDS: &str = "backwards";

/// One solvable board in canonical form, and the end that the search leaves from.
#[derive(Clone, Debug)]
pub(super) struct Task {
    pub(super) goal: CanonicalGoal,
    pub(super) board: Board,
    /// Whether it goes from the goal to the board. Only that of a 24-puzzle ever does.
    pub(super) is_reversed: bool,
}

/// The two ends of a search on a packed board.
#[derive(Clone, Copy)]
pub(super) struct Ends {
    pub(super) origin: Packed25,
    pub(super) target: Packed25,
}

impl Ends {
    pub(super) fn swapped(self) -> Self {
        Self { origin: self.target, target: self.origin }
    }
}

impl Task {
    pub(super) fn has_catalogue(&self) -> bool {
        self.goal.size == catalogue::size()
    }

    pub(super) fn reversed_if(&self, is_reversed: bool) -> Self {
        Self { is_reversed, ..self.clone() }
    }

    /// The board must pack.
    pub(super) fn ends(&self) -> Ends {
        let ends =
            Ends { origin: Packed25::new(&self.board), target: Packed25::new(&self.goal.board()) };
        if self.is_reversed { ends.swapped() } else { ends }
    }

    /// Turns the moves that this search has found into those from the board to the goal.
    pub(super) fn solution(&self, moves: Moves) -> Moves {
        if self.is_reversed {
            moves.iter().rev().map(|direction| direction.opposite()).collect()
        } else {
            moves
        }
    }

    pub(super) fn is_solved_by(&self, moves: &Moves) -> bool {
        let mut board = self.board.clone();
        board.play(moves).is_ok() && board == self.goal.board()
    }

    /// Returns its size, the goal's blank, its direction, and its tiles. Checkpoints hold this, so it may
    /// never change.
    pub(super) fn name(&self) -> String {
        let direction = if self.is_reversed { BACKWARDS } else { FORWARDS };
        let tiles: String = self.board.tiles().iter().map(|tile| format!(" {tile}")).collect();
        format!("{} {} {direction}{tiles}", self.goal.size, self.goal.blank)
    }

    pub(super) fn from_name(name: &str) -> Option<Self> {
        let mut words = name.split(' ');
        let goal =
            CanonicalGoal { size: words.next()?.parse().ok()?, blank: words.next()?.parse().ok()? };
        let is_reversed = words.next()? == BACKWARDS;
        let tiles: Vec<u16> = words.map(str::parse).collect::<Result<_, _>>().ok()?;
        let task = Self { goal, board: Board::new(goal.size, &tiles).ok()?, is_reversed };

        let is_valid = goal.blank < goal.size.cells()
            && Symmetry::of(&goal.board()).canonical_goal() == goal
            && task.board.parity(&goal.board()).ok()?.is_solvable()
            && (task.has_catalogue() || !is_reversed);
        if is_valid { Some(task) } else { None }
    }
}
