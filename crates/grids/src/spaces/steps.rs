//! The grid as a space of single steps.

use search_core::{Ranked, Reversible, Space, Successors};

use crate::model::cell::{Cell, Point};
use crate::model::grid::Grid;
use crate::model::heading::{Heading, HeadingSet};
use crate::model::moves::Moves;

/// Every legal step, at the cost of the cell that it enters.
#[derive(Clone, Copy)]
pub(crate) struct Steps<'g> {
    pub(crate) grid: &'g Grid,
}

impl Space for Steps<'_> {
    type State = Cell;
    type Action = ();
    type Cost = u64;

    #[inline(always)]
    fn successors(&self, &cell: &Cell, next: &mut impl Successors<Self>) {
        let legal = self.grid.moves().tables().legal[self.grid.planes.around(cell)];
        for heading in Heading::each(legal) {
            let to = cell.moved(heading, 1);
            next.push((), to, heading.cost() * u64::from(self.grid.entry_cost(to)));
        }
    }
}

/// A step back is legal whenever the step is, but costs the same only where all cells do.
impl Reversible for Steps<'_> {
    #[inline(always)]
    fn predecessors(&self, cell: &Cell, previous: &mut impl Successors<Self>) {
        debug_assert!(self.grid.is_uniform());
        self.successors(cell, previous);
    }
}

impl Ranked for Steps<'_> {
    fn size(&self) -> usize {
        self.grid.cell_count()
    }

    #[inline(always)]
    fn rank(&self, cell: &Cell) -> usize {
        self.grid.index(*cell)
    }

    fn unrank(&self, rank: usize) -> Cell {
        let width = self.grid.width();
        Cell::at(Point::new(rank as u32 % width, rank as u32 / width))
    }
}

/// The steps of [canonical](crate::model::canonical) paths, over cells of equal cost. Most cells
/// are then generated once, instead of once from each side.
pub(crate) struct CanonicalSteps<'g> {
    pub(crate) grid: &'g Grid,
}

impl Space for CanonicalSteps<'_> {
    type State = Cell;
    type Action = ();
    type Cost = u64;

    #[inline(always)]
    fn successors(&self, &cell: &Cell, next: &mut impl Successors<Self>) {
        debug_assert!(self.grid.is_uniform());
        for heading in Heading::each(canonical_headings(self.grid, next.parent(), cell)) {
            next.push((), cell.moved(heading, 1), heading.cost());
        }
    }
}

/// Canonical steps where the 3 by 3 cells around cost the same, and all steps elsewhere.
///
/// A step is pruned only for another way from the parent that stays within those cells. So equal
/// costs there are all that pruning needs, and terrain comes mostly in patches.
pub(crate) struct TerrainSteps<'g> {
    pub(crate) grid: &'g Grid,
}

impl Space for TerrainSteps<'_> {
    type State = Cell;
    type Action = ();
    type Cost = u64;

    #[inline(always)]
    fn successors(&self, &cell: &Cell, next: &mut impl Successors<Self>) {
        // Under 4-way moves, checking the costs takes as long as the two steps that pruning may
        // save.
        let may_prune = self.grid.moves() != Moves::Four && self.grid.is_level_around(cell);
        let parent = if may_prune { next.parent() } else { None };
        for heading in Heading::each(canonical_headings(self.grid, parent, cell)) {
            let to = cell.moved(heading, 1);
            next.push((), to, heading.cost() * u64::from(self.grid.entry_cost(to)));
        }
    }
}

/// Returns the canonical steps that follow the step from `parent` to `cell`. With no parent,
/// returns all legal steps.
#[inline(always)]
fn canonical_headings(grid: &Grid, parent: Option<Cell>, cell: Cell) -> HeadingSet {
    let tables = grid.moves().tables();
    let around = grid.planes.around(cell);
    let table = match parent {
        Some(parent) => {
            let (dx, dy) = parent.offset_to(cell);
            &tables.canonical[Heading::of_step(dx, dy).index()]
        }
        None => &tables.legal,
    };
    table[around]
}
