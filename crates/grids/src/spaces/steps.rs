//! The grid as a space of single steps over cells of equal cost.

use search_core::{Ranked, Reversible, Space, Successors};

use crate::model::cell::{Cell, Point};
use crate::model::grid::Grid;
use crate::model::heading::{Heading, HeadingSet};

/// Every legal step, over cells of equal cost.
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
            next.push((), cell.moved(heading, 1), heading.cost());
        }
    }
}

/// A step back is legal whenever the step is.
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
