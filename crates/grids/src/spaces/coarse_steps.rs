//! Single steps, forwards or backwards, at costs that are rounded down to small whole numbers.
//!
//! Exact lengths are too long for a table. Rounding each *distance* would leave a heuristic
//! admissible, but not consistent. Rounding each *step* down keeps it both: the distances are exact
//! on a map on which no step costs more than on the real one. Small costs also let a flood use
//! buckets in place of a heap.

use search_core::{Space, Successors};

use crate::model::cell::Cell;
use crate::model::grid::Grid;
use crate::model::heading::Heading;
use crate::model::length::{DIAGONAL, STRAIGHT};
use crate::model::moves::Moves;

/// 239/169 is a convergent of √2, short of it by one part in 100,000.
const STRAIGHT_UNITS: u64 = 169;
const DIAGONAL_UNITS: u64 = 239;

const _: () = assert!(STRAIGHT / STRAIGHT_UNITS * DIAGONAL_UNITS <= DIAGONAL);

/// The unit in which coarse costs are counted.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Scale {
    /// The units of a straight step into a cell of cost 1, before any bits are dropped.
    straight: u64,
    dropped_bits: u32,
}

impl Scale {
    pub(crate) fn finest(moves: Moves) -> Self {
        // With no diagonals, whole steps lose nothing.
        let straight = if moves == Moves::Four { 1 } else { STRAIGHT_UNITS };
        Self { straight, dropped_bits: 0 }
    }

    /// Returns the scale whose unit is `2^bits` of this one's. Steps are rounded down, so one of less than a
    /// unit counts as free: the bounds grow weaker, and stay true.
    pub(crate) fn coarser(self, bits: u32) -> Self {
        Self { dropped_bits: self.dropped_bits + bits, ..self }
    }

    /// Returns one unit as an exact cost, rounded down.
    pub(crate) fn unit(self) -> u64 {
        (STRAIGHT / self.straight) << self.dropped_bits
    }

    #[inline(always)]
    fn step(self, heading: Heading, cell_cost: u16) -> u64 {
        let units = if heading.is_diagonal() { DIAGONAL_UNITS } else { self.straight };
        (units * u64::from(cell_cost)) >> self.dropped_bits
    }
}

/// Which distances a flood finds. They differ, since a step costs what the cell entered does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Direction {
    FromSource,
    ToSource,
}

pub(crate) struct CoarseSteps<'g> {
    pub(crate) grid: &'g Grid,
    pub(crate) scale: Scale,
    pub(crate) direction: Direction,
}

impl Space for CoarseSteps<'_> {
    type State = Cell;
    type Action = ();
    type Cost = u64;

    #[inline(always)]
    fn successors(&self, &cell: &Cell, next: &mut impl Successors<Self>) {
        // A step back is legal whenever the step is.
        let legal = self.grid.moves().tables().legal[self.grid.planes.around(cell)];
        for heading in Heading::each(legal) {
            let neighbour = cell.moved(heading, 1);
            let entered = if self.direction == Direction::FromSource { neighbour } else { cell };
            next.push((), neighbour, self.scale.step(heading, self.grid.entry_cost(entered)));
        }
    }
}
