//! [Jump points](super::jump_points) found by reading the grid, which needs no preparation.

use search_core::{Goal, Space, Successors};

use super::jump_points::{JumpSpace, Scanned, headings_at, is_major_jump_point, is_split};
use crate::model::cell::Cell;
use crate::model::grid::Grid;
use crate::model::heading::Heading;
use crate::model::length::STRAIGHT;
use crate::model::moves::Moves;
use crate::parts::goals::Goals;

/// Scans minor lines a word at a time, and goes along major ones step by step.
pub(crate) struct ScannedJumps<'a> {
    grid: &'a Grid,
    /// A jump must stop at any goal on its line.
    goals: &'a Goals,
    scanned: std::cell::Cell<Scanned>,
}

impl<'a> ScannedJumps<'a> {
    pub(crate) fn new(grid: &'a Grid, goals: &'a Goals) -> Self {
        Self { grid, goals, scanned: Default::default() }
    }

    /// Returns whether a major step from `cell` is legal. `minor_steps` has the lengths of the two
    /// minor lines from `cell`, where zero means that a wall is next to it.
    #[inline(always)]
    fn may_step(&self, moves: Moves, cell: Cell, heading: Heading, minor_steps: [u32; 2]) -> bool {
        // The two cells beside a diagonal step are the first of the minor lines just scanned.
        let [first, second] = minor_steps;
        let has_room = match moves {
            Moves::Four | Moves::EightCuttingBetween => true,
            Moves::Eight => first.min(second) > 0,
            Moves::EightCuttingCorners => (first | second) > 0,
        };
        // The border makes the cell safe to read either way, so `&` can save a branch.
        has_room & self.grid.planes.is_open(cell.moved(heading, 1))
    }

    #[inline(always)]
    fn expand(&self, moves: Moves, cell: Cell, next: &mut impl Successors<Self>) {
        let headings = headings_at(moves, next.parent(), cell, self.grid.planes.around(cell));
        for heading in Heading::each(headings & !moves.majors()) {
            let steps = self.follow_minor(moves, cell, heading, 0, next);
            self.count(Scanned { lines: 0, cells: steps.into() });
        }
        for heading in Heading::each(headings & moves.majors()) {
            self.follow_major(moves, cell, heading, next);
        }
    }

    /// Pushes the first goal or jump point on a minor line, if it has any. The line leaves `cell`,
    /// which is `cost` from the node being expanded. Returns the steps of the jump.
    #[inline(always)]
    fn follow_minor(
        &self,
        moves: Moves,
        cell: Cell,
        heading: Heading,
        cost: u64,
        next: &mut impl Successors<Self>,
    ) -> u32 {
        let jump = self.grid.planes.scan(cell, heading, moves.cuts_corners());
        let steps = match self.goals.ahead(cell, heading, jump.steps) {
            Some(steps_to_goal) => steps_to_goal,
            None if jump.is_to_jump_point => jump.steps,
            None => return jump.steps,
        };
        let successor = cell.moved(heading, steps);
        next.push((), successor, cost + u64::from(steps) * STRAIGHT);
        jump.steps
    }

    /// Follows a major line whose first step is legal, and the minor lines that branch off it.
    #[inline(always)]
    fn follow_major(
        &self,
        moves: Moves,
        mut cell: Cell,
        heading: Heading,
        next: &mut impl Successors<Self>,
    ) {
        let [first, second] = moves.minors(heading);
        // The first step is known to be legal, so the cells beside it count as open.
        let mut minor_steps = [1, 1];
        let mut cost = 0;
        let mut branchings = 0;
        let mut cells = 0;
        while self.may_step(moves, cell, heading, minor_steps) {
            let previous = cell;
            cell = cell.moved(heading, 1);
            cost += heading.cost();
            if is_split(branchings, previous, cell)
                || self.goals.is_goal(&cell)
                || is_major_jump_point(moves, heading, || self.grid.planes.around(cell))
            {
                // The rest of the line is followed if that cell is expanded.
                next.push((), cell, cost);
                break;
            }
            minor_steps = [
                self.follow_minor(moves, cell, first, cost, next),
                self.follow_minor(moves, cell, second, cost, next),
            ];
            branchings += 1;
            cells += minor_steps[0] + minor_steps[1];
        }
        self.count(Scanned { lines: 2 * u64::from(branchings), cells: cells.into() });
    }
}

impl Space for ScannedJumps<'_> {
    type State = Cell;
    type Action = ();
    type Cost = u64;

    #[inline(always)]
    fn successors(&self, &cell: &Cell, next: &mut impl Successors<Self>) {
        debug_assert!(self.grid.is_uniform());
        // Each arm is compiled for its own rule.
        match self.grid.moves() {
            Moves::Four => self.expand(Moves::Four, cell, next),
            Moves::Eight => self.expand(Moves::Eight, cell, next),
            Moves::EightCuttingCorners => self.expand(Moves::EightCuttingCorners, cell, next),
            Moves::EightCuttingBetween => self.expand(Moves::EightCuttingBetween, cell, next),
        }
    }
}

impl JumpSpace for ScannedJumps<'_> {
    fn scanned(&self) -> Option<Scanned> {
        Some(self.scanned.get())
    }

    #[inline(always)]
    fn count(&self, more: Scanned) {
        let Scanned { lines, cells } = self.scanned.get();
        self.scanned.set(Scanned { lines: lines + more.lines, cells: cells + more.cells });
    }
}
