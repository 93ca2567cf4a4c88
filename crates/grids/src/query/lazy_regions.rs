//! Regions that are found only once a search suggests that its goal is out of reach.

use std::sync::{Arc, OnceLock};

use search_core::Budget;

use crate::model::grid::Grid;
use crate::model::grid_ref::GridRef;
use crate::model::regions::Labels;

/// Finding the regions reads about this many cells in the time of one expansion.
const CELLS_PER_EXPANSION: usize = 1024;

/// A grid whose [`Regions`](crate::Regions) are found when they are first needed: once a search
/// has failed, or has gone on for about as long as finding them takes. From then on an unreachable
/// goal needs no search. Threads may share it, and only one of them does the work.
///
/// Where the regions do not fit the memory limit, searches go on without them.
///
/// # Examples
///
/// ```
/// use grids::{Finder, Grid, LazyRegions, Point};
///
/// let parted = Grid::from_fn(9, 9, |point| point.x != 4)?;
/// let map = LazyRegions::new(&parted);
/// let mut finder = Finder::new();
/// assert!(finder.find(&map, Point::new(0, 0), Point::new(8, 8))?.stats().expanded > 0);
/// assert_eq!(finder.find(&map, Point::new(1, 5), Point::new(7, 2))?.stats().expanded, 0);
/// # Ok::<(), grids::Error>(())
/// ```
#[derive(Debug)]
pub struct LazyRegions<'g> {
    pub(super) grid: GridRef<'g>,
    /// It holds `None` if there was no memory for them.
    labels: OnceLock<Option<Labels>>,
}

impl<'g> LazyRegions<'g> {
    /// Wraps a grid, at no cost.
    pub fn new(grid: &'g Grid) -> Self {
        Self { grid: GridRef::Borrowed(grid), labels: OnceLock::new() }
    }

    /// Does as [`new`](Self::new), but keeps a share of the grid and so borrows nothing.
    pub fn shared(grid: Arc<Grid>) -> Self {
        Self { grid: GridRef::Shared(grid), labels: OnceLock::new() }
    }

    /// Returns whether no search has asked for the regions yet.
    pub(super) fn is_pending(&self) -> bool {
        self.labels.get().is_none()
    }

    pub(super) fn known(&self) -> Option<&Labels> {
        self.labels.get()?.as_ref()
    }

    /// Returns the expansions after which a search should ask for the regions. A flood expands a
    /// node at every corner or more, so that no thread gets far into one.
    pub(super) fn patience(&self) -> u64 {
        (self.grid.corners() / 4 + self.grid.cell_count() / CELLS_PER_EXPANSION) as u64 + 1
    }

    /// Finds the regions, or waits for the thread that is doing so.
    pub(super) fn find(&self, budget: &Budget) -> Option<&Labels> {
        let find = || {
            if !budget.fits(Labels::most_bytes(&self.grid)) {
                return None;
            }
            Labels::new(&self.grid).ok()
        };
        self.labels.get_or_init(find).as_ref()
    }
}
