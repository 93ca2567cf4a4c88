//! The problem that a search solves, and its name, from which a worker can set it up again.

use search_core::internal::BudgetHooks;
use search_core::{Budget, Solution, Stats, Stopped};

use super::options::Outcome;
use crate::packed::Word;
use crate::tiles::encoding::packed::PackedBoard;
use crate::tiles::model::board::Board;
use crate::tiles::model::error::Error;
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
    /// Whether the search goes from the goal to the board, which happens only for a hard 24-puzzle.
    pub(super) is_reversed: bool,
}

/// Turns the end of a search on the canonical board into the caller's outcome.
pub(super) fn conclude(
    end: Result<Moves, Error>,
    symmetry: Symmetry,
    lower_bound: u32,
    stats: Stats,
    budget: &Budget,
) -> Result<Outcome, Error> {
    match end {
        Ok(moves) => {
            let cost = moves.len() as u32;
            Ok(Outcome::Found(Solution::new(symmetry.restore(&moves), cost, lower_bound, stats)))
        }
        Err(Error::Stopped(reason)) => {
            Ok(Outcome::Stopped(Stopped::new(budget.check_stop(reason)?, lower_bound, stats)))
        }
        Err(error) => Err(error),
    }
}

impl Task {
    /// Returns the task for a board, and the symmetry that maps its moves back.
    pub(super) fn canonical(board: &Board, goal: &Board) -> (Self, Symmetry) {
        let symmetry = Symmetry::of(goal);
        let board = symmetry.canonicalise(board, goal);
        (Self { goal: symmetry.canonical_goal(), board, is_reversed: false }, symmetry)
    }

    pub(super) fn has_catalogue(&self) -> bool {
        self.goal.size == catalogue::size()
    }

    pub(super) fn reversed_if(&self, is_reversed: bool) -> Self {
        Self { is_reversed, ..self.clone() }
    }

    /// Returns the origin and the target of the search. The board must fit a word `W`.
    pub(super) fn ends<W: Word, const BITS: usize>(
        &self,
    ) -> (PackedBoard<W, BITS>, PackedBoard<W, BITS>) {
        let board = PackedBoard::new(&self.board);
        let goal = PackedBoard::new(&self.goal.board());
        if self.is_reversed { (goal, board) } else { (board, goal) }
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

    /// Returns the size, the goal's blank, the direction and the tiles. Checkpoints store this text,
    /// so its form may never change.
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
