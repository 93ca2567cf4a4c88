//! The goals of a query, and the distance to the nearest as if there were no walls.

use search_core::{Goal, Heuristic};

use crate::model::cell::Cell;
use crate::model::heading::Heading;
use crate::model::moves::Moves;

/// With more goals than this, the estimate is the distance to the box around them. That is weaker
/// than the least distance to any, but takes constant time.
const MAX_GOALS_MEASURED: usize = 16;

/// Cells sorted row by row. With transposed cells, the rows are the grid's columns.
#[derive(Debug, Default)]
struct SortedCells {
    cells: Vec<Cell>,
    first_row: usize,
    last_row: usize,
}

impl SortedCells {
    fn set(&mut self, cells: impl Iterator<Item = Cell>) {
        self.cells.clear();
        self.cells.extend(cells);
        self.cells.sort_unstable();
        self.cells.dedup();
        // With no cells, the rows are those of the border, which no search enters.
        self.first_row = self.cells.first().map_or(0, |cell| cell.y());
        self.last_row = self.cells.last().map_or(0, |cell| cell.y());
    }

    /// Returns whether `cell` is between the first and last row. That avoids most binary searches.
    #[inline(always)]
    fn spans_row_of(&self, cell: Cell) -> bool {
        // A row above the first wraps around, which saves a second comparison.
        cell.y().wrapping_sub(self.first_row) <= self.last_row - self.first_row
    }

    /// Returns how many rows `cell` is above the first row or below the last.
    fn rows_away(&self, cell: Cell) -> i32 {
        cell.y().abs_diff(cell.y().clamp(self.first_row, self.last_row)) as i32
    }
}

const BY_ROW: usize = 0;
const BY_COLUMN: usize = 1;

/// The goal test and the heuristic of a query. The heuristic is consistent.
#[derive(Debug, Default)]
pub(crate) struct Goals {
    moves: Moves,
    /// The goals [`BY_ROW`], and transposed [`BY_COLUMN`].
    sorted: [SortedCells; 2],
}

impl Goals {
    /// Replaces the goals, reusing the memory.
    pub(crate) fn set(&mut self, moves: Moves, goals: impl Iterator<Item = Cell>) {
        self.moves = moves;
        let [by_row, by_column] = &mut self.sorted;
        by_row.set(goals);
        by_column.set(by_row.cells.iter().map(|goal| goal.transposed()));
    }

    pub(crate) fn cells(&self) -> &[Cell] {
        &self.sorted[BY_ROW].cells
    }

    /// Returns the goal, if there is exactly one.
    #[inline(always)]
    pub(crate) fn single(&self) -> Option<Cell> {
        match *self.cells() {
            [goal] => Some(goal),
            _ => None,
        }
    }

    /// Returns the steps to the first goal within `reach` straight steps of `cell`.
    #[inline(always)]
    pub(crate) fn ahead(&self, cell: Cell, heading: Heading, reach: u32) -> Option<u32> {
        debug_assert!(!heading.is_diagonal());
        // East and west are even, and south and north odd.
        let axis = heading.index() % 2;
        let cell = if axis == BY_ROW { cell } else { cell.transposed() };
        let sorted = &self.sorted[axis];
        if !sorted.spans_row_of(cell) {
            return None;
        }
        // Cells of one row differ by the steps between them. A goal in another row differs by more
        // than any grid is wide, and so is out of reach.
        let goals = &sorted.cells;
        let steps = if heading.index() < Heading::WEST.index() {
            let next = goals.get(goals.partition_point(|goal| *goal <= cell))?;
            next.0 - cell.0
        } else {
            let previous = goals[..goals.partition_point(|goal| *goal < cell)].last()?;
            cell.0 - previous.0
        };
        if steps <= reach { Some(steps) } else { None }
    }

    /// Kept out of line, so that the usual search for one goal stays small.
    #[inline(never)]
    fn distance_to_many(&self, cell: Cell) -> u64 {
        if self.cells().len() > MAX_GOALS_MEASURED {
            let dx = self.sorted[BY_COLUMN].rows_away(cell.transposed());
            let dy = self.sorted[BY_ROW].rows_away(cell);
            return self.moves.distance((dx, dy));
        }
        let distances = self.cells().iter().map(|&goal| self.moves.distance(cell.offset_to(goal)));
        distances.min().unwrap_or(u64::MAX)
    }
}

impl Goal<Cell> for &Goals {
    #[inline(always)]
    fn is_goal(&self, cell: &Cell) -> bool {
        self.sorted[BY_ROW].spans_row_of(*cell) && self.cells().binary_search(cell).is_ok()
    }
}

impl Heuristic<Cell, ()> for Goals {
    type Cost = u64;
    type Memo = ();

    #[inline(always)]
    fn evaluate(&self, &cell: &Cell) -> (u64, ()) {
        match self.single() {
            Some(goal) => (self.moves.distance(cell.offset_to(goal)), ()),
            None => (self.distance_to_many(cell), ()),
        }
    }
}
