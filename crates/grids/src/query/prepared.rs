//! What can be known of a map before any query.

use std::sync::Arc;

use search_core::internal::BudgetHooks;
use search_core::{Budget, Limits, StopReason};

use crate::distances::directed_landmarks::DirectedLandmarks;
use crate::distances::landmarks::Landmarks;
use crate::model::error::Error;
use crate::model::grid::Grid;
use crate::model::grid_ref::GridRef;
use crate::model::regions::Regions;
use crate::model::strips::Strips;
use crate::spaces::jump_table::JumpTable;

/// A grid with its regions and tables, for queries several times faster. Threads may share it, each
/// with a [`Finder`](crate::Finder) of its own.
///
/// | Cells | Tables | Bytes a cell | Which serve |
/// | --- | --- | --- | --- |
/// | Of equal cost | Jump distances and 16 landmarks | 80 | Queries for one goal by jump points |
/// | With costs | 8 landmarks, both ways | 64 | All queries by the default [`Algorithm`](crate::Algorithm) |
///
/// Any other query gains from the regions alone.
///
/// # Examples
///
/// ```
/// use grids::{Finder, Grid, Point, Prepared};
///
/// let grid = Grid::new(9, 9)?;
/// let prepared = Prepared::build(&grid, &search_core::Limits::new())?;
/// let outcome = Finder::new().find(&prepared, Point::new(0, 0), Point::new(0, 8))?;
/// assert_eq!(outcome.cost(), Some(8.0));
/// # Ok::<(), grids::Error>(())
/// ```
///
/// It borrows the grid, so it cannot be used once that has changed:
///
/// ```compile_fail,E0502
/// # use grids::{Finder, Grid, Point, Prepared};
/// let mut grid = Grid::new(9, 9)?;
/// let prepared = Prepared::build(&grid, &search_core::Limits::new())?;
/// grid.set_open(Point::new(4, 4), false)?;
/// Finder::new().find(&prepared, Point::new(0, 0), Point::new(8, 8))?;
/// # Ok::<(), grids::Error>(())
/// ```
#[derive(Debug)]
#[doc(alias("JPS+", "ALT", "landmarks", "differential_heuristic"))]
pub struct Prepared<'g> {
    regions: Regions<'g>,
    pub(super) tables: Tables,
}

#[derive(Debug)]
pub(super) enum Tables {
    Uniform { jumps: JumpTable, landmarks: Landmarks },
    Terrain(DirectedLandmarks),
}

impl Tables {
    fn build(regions: &Regions<'_>, budget: &mut Budget) -> Result<Self, Error> {
        if !regions.grid.is_uniform() {
            return Ok(Self::Terrain(DirectedLandmarks::build(regions, budget)?));
        }
        let landmarks = Landmarks::build(regions, budget)?;
        Ok(Self::Uniform { jumps: JumpTable::new(&regions.grid)?, landmarks })
    }
}

impl<'g> Prepared<'g> {
    /// Prepares a grid. It takes about 16 searches of the whole of its largest region.
    ///
    /// # Errors
    ///
    /// [`Error::Stopped`].
    pub fn build(grid: &'g Grid, limits: &Limits) -> Result<Self, Error> {
        Self::holding(GridRef::Borrowed(grid), limits)
    }

    /// Does as [`build`](Self::build), but keeps a share of the grid and so borrows nothing. That
    /// lets one struct hold both, or an [`OwnedSearch`](crate::OwnedSearch) hold this.
    ///
    /// # Errors
    ///
    /// [`Error::Stopped`].
    pub fn build_shared(grid: Arc<Grid>, limits: &Limits) -> Result<Self, Error> {
        Self::holding(GridRef::Shared(grid), limits)
    }

    fn holding(grid: GridRef<'g>, limits: &Limits) -> Result<Self, Error> {
        let mut budget = limits.start();
        let regions = Regions::holding(grid)?;
        let bytes = prepared_bytes(&regions);
        if !budget.fits(bytes) {
            return Err(StopReason::Memory.into());
        }
        let tables = budget.with_held(bytes, |budget| Tables::build(&regions, budget))?;
        Ok(Self { regions, tables })
    }

    /// Returns the grid's regions.
    pub fn regions(&self) -> &Regions<'g> {
        &self.regions
    }

    /// Returns the bytes that it holds.
    pub fn bytes(&self) -> usize {
        prepared_bytes(&self.regions)
    }
}

/// Returns the size of a preparation, which is known before its tables are built.
fn prepared_bytes(regions: &Regions<'_>) -> usize {
    let cell_bytes = if regions.grid.is_uniform() {
        JumpTable::CELL_BYTES + Landmarks::CELL_BYTES
    } else {
        DirectedLandmarks::CELL_BYTES
    };
    regions.labels.bytes() + Strips::table_len(&regions.grid) * cell_bytes
}
