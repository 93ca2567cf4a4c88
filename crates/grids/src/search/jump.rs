//! Jump point search: follow the [canonical](crate::rules) paths without queueing their cells, as
//! far as a goal or a cell where a wall forces a turn.
//!
//! The cells at which a minor line branches off a major one are not queued either. So a successor
//! lies some major steps and then some minor ones away, and its offset tells how it was reached.

use search_core::{Goal, Space, Successors};

use super::Targets;
use crate::geometry::{Cell, Heading, STRAIGHT};
use crate::{Grid, Moves};

/// Finds out how far a jump goes.
pub(crate) trait Jumper {
    /// Returns the steps to the next jump point on a minor line and `true`, or else the steps to
    /// the last open cell and `false`.
    fn minor(&self, cell: Cell, heading: Heading) -> (u32, bool);

    /// Returns the steps to the next cell on a major line from which a minor one may lead anywhere,
    /// or zero if there is none.
    fn major(&self, cell: Cell, heading: Heading) -> u32;
}

/// Jumps by reading the grid.
pub(crate) struct Scanner<'g>(pub(crate) &'g Grid);

impl Jumper for Scanner<'_> {
    #[inline(always)]
    fn minor(&self, cell: Cell, heading: Heading) -> (u32, bool) {
        self.0.planes.scan(cell, heading, self.0.moves() == Moves::EightCuttingCorners)
    }

    #[inline(always)]
    fn major(&self, cell: Cell, heading: Heading) -> u32 {
        u32::from(self.0.moves().rule().legal[self.0.planes.around(cell)] >> heading.0 & 1)
    }
}

/// Returns whether a wall forces a turn off a major line, as it can only where corners are cut.
#[inline(always)]
pub(super) fn forces_turn(grid: &Grid, cell: Cell, major: Heading) -> bool {
    let moves = grid.moves();
    moves == Moves::EightCuttingCorners
        && moves.rule().canonical[major.index()][grid.planes.around(cell)] & !moves.natural(major)
            != 0
}

/// The jump points of a grid whose cells cost the same.
pub(crate) struct Jumps<'a, J> {
    pub(crate) grid: &'a Grid,
    pub(crate) targets: &'a Targets,
    pub(crate) jumper: J,
}

impl<J: Jumper> Jumps<'_, J> {
    #[inline(always)]
    fn branch(&self, cell: Cell, heading: Heading, cost: u64, next: &mut impl Successors<Self>) {
        let (reach, turns) = self.jumper.minor(cell, heading);
        if let Some(steps) = self.targets.ahead(cell, heading, reach).or(turns.then_some(reach)) {
            next.push((), cell.moved(heading, steps), cost + u64::from(steps) * STRAIGHT);
        }
    }

    #[inline(always)]
    fn sweep(&self, mut cell: Cell, heading: Heading, next: &mut impl Successors<Self>) {
        let ([first, second], mut cost) = (self.grid.moves().minors(heading), 0);
        while let steps @ 1.. = self.jumper.major(cell, heading) {
            (cell, cost) = (cell.moved(heading, steps), cost + u64::from(steps) * heading.cost());
            if self.targets.is_goal(&cell) || forces_turn(self.grid, cell, heading) {
                return next.push((), cell, cost);
            }
            self.branch(cell, first, cost, next);
            self.branch(cell, second, cost, next);
        }
    }
}

impl<J: Jumper> Space for Jumps<'_, J> {
    type State = Cell;
    type Action = ();
    type Cost = u64;

    #[inline(always)]
    fn successors(&self, &cell: &Cell, next: &mut impl Successors<Self>) {
        let (moves, around) = (self.grid.moves(), self.grid.planes.around(cell));
        let rule = moves.rule();
        let arrival = next.parent().map(|parent| moves.arrival(parent.offset_to(cell)));
        let headings =
            arrival.map_or(&rule.legal, |arrival| &rule.canonical[arrival.index()])[around];
        let majors = if moves == Moves::Four { 0b1010 } else { 0xf0 };
        for heading in Heading::each(headings & !majors) {
            self.branch(cell, heading, 0, next);
        }
        for heading in Heading::each(headings & majors) {
            self.sweep(cell, heading, next);
        }
    }
}
