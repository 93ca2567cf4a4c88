//! [Jump points](super::jump_points) read from a table, for a query with one goal.
//!
//! The table does not depend on the goal. Rather than watch for it along every line, an expansion
//! first asks whether the canonical way from its cell to the goal is open. If so, no other way can
//! be shorter, and the goal is the only successor. If not, no line from the cell meets the goal.
//! That way ends along the goal's row or column, so its bend must be on the goal's *cross*: the
//! open cells in a straight line from it. Most cells fail that test at once.
//!
//! What is left of an expansion is mostly waiting for memory: for the entries along its lines, and
//! for each successor's landmarks. So it lists its successors before it pushes any, and prefetches
//! their data as it goes. The waits then overlap.

use std::ops::RangeInclusive;

use search_core::{Space, Successors, prefetch};

use super::jump_points::{JumpSpace, headings_at, is_major_jump_point, is_split};
use super::jump_table::{Entry, JumpTable, MAX_HOP, Words};
use crate::model::cell::Cell;
use crate::model::grid::Grid;
use crate::model::heading::{Heading, Offset};
use crate::model::moves::Moves;
use crate::model::strips::Strips;

/// The successors that are listed before they are pushed. Most nodes have two or three.
const BATCH_LEN: usize = 16;

pub(crate) struct StoredJumps<'a, P> {
    entries: &'a [Words],
    strips: Strips,
    moves: Moves,
    goal: Cell,
    /// The offsets to the goal from the cells of its cross: along its row, and along its column.
    cross: [RangeInclusive<i32>; 2],
    /// Starts to load what the heuristic will read for the cell of this [index](Strips::index).
    prefetch_estimate: P,
}

/// Successors that are not yet pushed. The cost of each follows from its offset.
struct Batch {
    moves: Moves,
    parent: Cell,
    successors: [Cell; BATCH_LEN],
    len: usize,
}

impl Batch {
    #[inline(always)]
    fn push_to<S: JumpSpace>(&mut self, next: &mut impl Successors<S>) {
        for &successor in &self.successors[..self.len] {
            next.push((), successor, self.moves.distance(self.parent.offset_to(successor)));
        }
        self.len = 0;
    }

    /// Out of line, so that the engine's side of a push is inlined only once.
    #[inline(never)]
    fn push_early_to<S: JumpSpace>(&mut self, next: &mut impl Successors<S>) {
        self.push_to(next);
    }
}

impl<'a, P: Fn(usize)> StoredJumps<'a, P> {
    pub(crate) fn new(grid: &Grid, table: &'a JumpTable, goal: Cell, prefetch_estimate: P) -> Self {
        let arm = |heading| grid.planes.steps_to_wall(goal, heading) as i32;
        let row = -arm(Heading::EAST)..=arm(Heading::WEST);
        let column = -arm(Heading::SOUTH)..=arm(Heading::NORTH);
        Self {
            entries: &table.entries,
            strips: Strips::of(grid),
            moves: grid.moves(),
            goal,
            cross: [row, column],
            prefetch_estimate,
        }
    }

    #[inline(always)]
    fn entry(&self, cell: Cell) -> Entry {
        Entry(self.entries[self.strips.index(cell)])
    }

    #[inline(always)]
    fn expand(&self, moves: Moves, cell: Cell, next: &mut impl Successors<Self>) {
        let batch = &mut Batch { moves, parent: cell, successors: [Cell(0); BATCH_LEN], len: 0 };
        if self.is_goal_in_sight(moves, cell) {
            self.list(batch, self.goal);
        } else {
            let entry = self.entry(cell);
            let headings = headings_at(moves, next.parent(), cell, entry.around()) & entry.live();
            for heading in Heading::each(headings & !moves.majors()) {
                self.list(batch, cell.moved(heading, entry.minor_steps(heading)));
            }
            for heading in Heading::each(headings & moves.majors()) {
                self.follow_major(moves, cell, entry, heading, batch, next);
            }
        }
        batch.push_to(next);
    }

    /// Returns whether the canonical way from `cell` to the goal is open.
    #[inline(always)]
    fn is_goal_in_sight(&self, moves: Moves, cell: Cell) -> bool {
        let (dx, dy) = cell.offset_to(self.goal);
        let major = moves.major_part((dx, dy));
        let [row, column] = &self.cross;
        // A bend is always in the goal's row or column, so one test is trivially true. `&` avoids a
        // branch on which.
        let bends_on_cross = row.contains(&(dx - major.0)) & column.contains(&(dy - major.1));
        bends_on_cross && self.is_major_line_open(cell, major)
    }

    /// Returns whether no wall is in the way of the major steps over an offset.
    #[inline(never)]
    fn is_major_line_open(&self, mut cell: Cell, (dx, dy): Offset) -> bool {
        // Every major step goes one row up or down.
        let mut steps_left = dy.unsigned_abs();
        while steps_left > 0 {
            let heading = Heading::towards(dx, dy);
            let steps = steps_left.min(MAX_HOP);
            if self.entry(cell).steps_to_wall(heading) < steps {
                return false;
            }
            cell = cell.moved(heading, steps);
            steps_left -= steps;
        }
        true
    }

    /// Follows a live major line from stop to stop, and the minor lines that branch off it.
    #[inline(always)]
    fn follow_major(
        &self,
        moves: Moves,
        mut cell: Cell,
        mut entry: Entry,
        heading: Heading,
        batch: &mut Batch,
        next: &mut impl Successors<Self>,
    ) {
        let [first, second] = moves.minors(heading);
        let mut branchings = 0;
        loop {
            // A stop lists two successors at most.
            if batch.len + 2 > BATCH_LEN {
                batch.push_early_to(next);
            }
            let previous = cell;
            cell = cell.moved(heading, entry.steps_to_stop(heading));
            entry = self.entry(cell);
            if is_split(branchings, previous, cell)
                || is_major_jump_point(moves, heading, || entry.around())
            {
                // The rest of the line is followed if that cell is expanded.
                return self.list(batch, cell);
            }
            for minor in Heading::each(entry.live() & (first.bit() | second.bit())) {
                self.list(batch, cell.moved(minor, entry.minor_steps(minor)));
            }
            if entry.live() & heading.bit() == 0 {
                return;
            }
            branchings += 1;
        }
    }

    #[inline(always)]
    fn list(&self, batch: &mut Batch, successor: Cell) {
        let index = self.strips.index(successor);
        (self.prefetch_estimate)(index);
        prefetch(&self.entries[index]);
        batch.successors[batch.len] = successor;
        batch.len += 1;
    }
}

impl<P: Fn(usize)> Space for StoredJumps<'_, P> {
    type State = Cell;
    type Action = ();
    type Cost = u64;

    #[inline(always)]
    fn successors(&self, &cell: &Cell, next: &mut impl Successors<Self>) {
        // Each arm is compiled for its own rule.
        match self.moves {
            Moves::Four => self.expand(Moves::Four, cell, next),
            Moves::Eight => self.expand(Moves::Eight, cell, next),
            Moves::EightCuttingCorners => self.expand(Moves::EightCuttingCorners, cell, next),
            Moves::EightCuttingBetween => self.expand(Moves::EightCuttingBetween, cell, next),
        }
    }
}

impl<P: Fn(usize)> JumpSpace for StoredJumps<'_, P> {}
