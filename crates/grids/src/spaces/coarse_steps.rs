//! Single steps, forwards or backwards, at costs that are rounded down to small whole numbers.
//!
//! Exact lengths are too long for a table. Rounding each *distance* would leave a heuristic
//! admissible, but not consistent. Rounding each *step* down keeps it both: the distances are exact
//! on a map on which no step costs more than on the real one. Small costs also let a flood use
//! buckets in place of a heap.

use search_core::{Space, Successors};

use crate::model::cell::Cell;
use crate::model::grid::Grid;
use crate::model::heading::{Heading, neighbour_index};
use crate::model::length::{DIAGONAL, STRAIGHT};
use crate::model::moves::Moves;

/// 239/169 is a convergent of √2, short of it by one part in 100,000.
const STRAIGHT_UNITS: u64 = 169;
const DIAGONAL_UNITS: u64 = 239;

const _: () = assert!(STRAIGHT / STRAIGHT_UNITS * DIAGONAL_UNITS <= DIAGONAL);

/// With no diagonals, a unit that divides a step loses nothing of whole costs. This one does even when it is
/// eight times as large, and is fine enough for decimal costs.
const FOUR_WAY_UNITS: u64 = 120;

const _: () = assert!(STRAIGHT.is_multiple_of(FOUR_WAY_UNITS));

/// No step costs more units than this, so that no sum overflows.
const MAX_STEP: f64 = (1 << 24) as f64;

/// The unit in which coarse costs are counted.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Scale {
    /// The units of a straight and of a diagonal step, for each 1 of a cell's cost.
    steps: [f64; 2],
    /// One unit as an exact length, rounded down.
    pub(crate) unit: f64,
}

impl Scale {
    pub(crate) fn of(grid: &Grid) -> Self {
        let straight = if grid.moves() == Moves::Four { FOUR_WAY_UNITS } else { STRAIGHT_UNITS };
        let steps = [straight, DIAGONAL_UNITS].map(|units| units as f64 / grid.cost_unit());
        Self { steps, unit: (STRAIGHT / straight) as f64 }
    }

    /// Returns the scale whose unit is `2^bits` of this one's. Steps are rounded down, so one of less than a
    /// unit counts as free: the bounds grow weaker, and stay true.
    pub(crate) fn coarser(self, bits: i32) -> Self {
        let factor = 2f64.powi(bits);
        Self { steps: self.steps.map(|units| units / factor), unit: self.unit * factor }
    }

    #[inline(always)]
    fn step(self, heading: Heading, charge: f64) -> u64 {
        (self.steps[usize::from(heading.is_diagonal())] * charge).min(MAX_STEP) as u32 as u64
    }
}

/// Which distances a flood finds. They differ if a step costs what the cell entered does.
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
        let costs = self.grid.costs_around(cell);
        let here = costs[neighbour_index(0, 0) as usize];
        for heading in Heading::each(legal) {
            let neighbour = cell.moved(heading, 1);
            let there = costs[heading.neighbour()];
            let charge = match self.direction {
                Direction::FromSource => self.grid.step().charge(here, there),
                Direction::ToSource => self.grid.step().charge(there, here),
            };
            next.push((), neighbour, self.scale.step(heading, charge));
        }
    }
}
