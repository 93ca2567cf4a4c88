//! The grid as a space of single steps over cells with costs, and the estimate that goes with it.

use search_core::internal::max_cost;
use search_core::{Heuristic, Space, Successors};

use crate::model::cell::Cell;
use crate::model::grid::Grid;
use crate::model::heading::{Heading, neighbour_index};
use crate::model::length::{DIAGONAL, STRAIGHT};
use crate::model::moves::Moves;
use crate::parts::goals::Goals;

/// Canonical steps rest on a longer way costing more. So they are not used where a cell is free, or so cheap beside the most
/// expensive that a step over it could vanish in the rounding of a sum.
const MAX_CANONICAL_COST_RATIO: f64 = (1 << 20) as f64;

/// Single steps: all that are legal, or only those that a cheapest path may need.
///
/// Where the 3 by 3 cells around cost the same, the [canonical](crate::model::canonical) steps suffice. A step is
/// pruned only for another way from the parent that stays within those cells, and terrain often comes in patches.
#[derive(Clone, Copy)]
pub(crate) struct TerrainSteps<'g> {
    grid: &'g Grid,
    /// The inverse of the grid's unit, and the least cost in that unit.
    per_unit: f64,
    least: f64,
    may_be_canonical: bool,
}

impl<'g> TerrainSteps<'g> {
    pub(crate) fn all(grid: &'g Grid) -> Self {
        let per_unit = 1.0 / grid.cost_unit();
        let least = grid.least_units();
        Self { grid, per_unit, least, may_be_canonical: false }
    }

    pub(crate) fn pruned(grid: &'g Grid) -> Self {
        let range = grid.cost_range();
        // Under 4-way moves, checking the costs takes as long as the two steps that it may save.
        let may_be_canonical =
            grid.moves() != Moves::Four && range.greatest < MAX_CANONICAL_COST_RATIO * range.least;
        Self { may_be_canonical, ..Self::all(grid) }
    }
}

impl Space for TerrainSteps<'_> {
    type State = Cell;
    type Action = ();
    type Cost = f64;

    #[inline(always)]
    fn successors(&self, &cell: &Cell, next: &mut impl Successors<Self>) {
        const LENGTHS: [f64; 2] = [STRAIGHT as f64, DIAGONAL as f64];

        let tables = self.grid.moves().tables();
        let around = self.grid.planes.around(cell);
        let costs = self.grid.costs_around(cell);
        let here = costs[neighbour_index(0, 0) as usize];
        let mut headings = tables.legal[around];
        // Elsewhere, to leave out the steps back towards the parent takes longer than to try them.
        let is_level = self.may_be_canonical && costs.iter().all(|&cost| cost == here);
        if is_level && let Some(parent) = next.parent() {
            let (dx, dy) = parent.offset_to(cell);
            headings &= tables.canonical[Heading::of_step(dx, dy).index()][around];
        }
        for heading in Heading::each(headings) {
            let charge = self.grid.step().charge(here, costs[heading.neighbour()]);
            // The least cost times its inverse may be rounded to just below 1.
            let units = max_cost(charge * self.per_unit, self.least);
            let length = LENGTHS[usize::from(heading.is_diagonal())];
            next.push((), cell.moved(heading, 1), units * length);
        }
    }
}

/// The distance without walls, as if every cell were the cheapest. It is consistent.
#[derive(Clone, Copy)]
pub(crate) struct CheapestWay<'a> {
    goals: &'a Goals,
    /// The least cost, in the grid's unit.
    least: f64,
}

impl<'a> CheapestWay<'a> {
    pub(crate) fn new(grid: &Grid, goals: &'a Goals) -> Self {
        Self { goals, least: grid.least_units() }
    }
}

impl Heuristic<Cell, ()> for CheapestWay<'_> {
    type Cost = f64;
    type Memo = ();

    #[inline(always)]
    fn evaluate(&self, cell: &Cell) -> (f64, ()) {
        let (distance, ()) = self.goals.evaluate(cell);
        // A signed number converts in one instruction.
        (distance as i64 as f64 * self.least, ())
    }
}
