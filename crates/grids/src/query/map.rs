//! A grid, with the regions and tables that speed up its queries.

use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use search_core::internal::BudgetHooks;
use search_core::{Budget, Limits, StopReason};

use crate::distances::directed_landmarks::DirectedLandmarks;
use crate::distances::landmarks::Landmarks;
use crate::model::cell::Point;
use crate::model::error::Error;
use crate::model::grid::Grid;
use crate::model::regions::Regions;
use crate::model::strips::Strips;
use crate::spaces::jump_table::JumpTable;

/// Finding the regions reads about this many cells in the time of one expansion.
const CELLS_PER_EXPANSION: usize = 1024;

/// A grid that no longer changes, with what speeds up many queries on it. Threads may share it, each
/// with a [`Finder`](crate::Finder) of its own.
///
/// Its [`Regions`] are found when first needed: once a search has failed, or has run for about as long
/// as finding them takes. From then on an unreachable goal needs no search. If the regions do not
/// fit the memory limit, searches continue without them.
///
/// # Examples
///
/// ```
/// use grids::{Finder, Grid, Map, Point};
///
/// let map = Map::new(Grid::from_fn(9, 9, |point| point.x != 4)?);
/// let mut finder = Finder::new();
/// assert!(finder.find(&map, Point::new(0, 0), Point::new(8, 8))?.stats().expanded > 0);
/// assert_eq!(finder.find(&map, Point::new(1, 5), Point::new(7, 2))?.stats().expanded, 0);
/// # Ok::<(), grids::Error>(())
/// ```
#[derive(Debug)]
pub struct Map {
    grid: Arc<Grid>,
    /// Set to `None` if the regions were needed but did not fit in memory.
    regions: OnceLock<Option<Regions>>,
    tables: Option<Tables>,
    bytes: usize,
}

/// A [`Map`] from [`Map::new`], which has no tables.
pub type LazyRegions = Map;

/// A [`Map`] from [`Map::build_shared`], which has tables. It borrows nothing, whatever the lifetime.
pub type Prepared<'a> = Map;

#[derive(Debug)]
pub(super) enum Tables {
    Uniform { jumps: JumpTable, landmarks: Landmarks },
    Terrain(DirectedLandmarks),
}

impl Map {
    /// Wraps a grid or an `Arc` of one, in constant time.
    pub fn new(grid: impl Into<Arc<Grid>>) -> Self {
        Self { grid: grid.into(), regions: OnceLock::new(), tables: None, bytes: 0 }
    }

    /// Prepares a grid or an `Arc` of one: finds its regions now, and builds tables that make queries
    /// several times faster. That takes about 16 searches of the whole of its largest region.
    ///
    /// | Cells | Tables | Bytes a cell | Used by |
    /// | --- | --- | --- | --- |
    /// | Of equal cost | Jump distances and 16 landmarks | 80 | Queries for one goal by jump points |
    /// | With costs | 8 landmarks, both ways | 64 | All queries by the default [`Algorithm`](crate::Algorithm) |
    ///
    /// # Errors
    ///
    /// [`Error::Stopped`].
    #[doc(alias("prepare", "JPS+", "ALT", "landmarks", "differential_heuristic"))]
    pub fn build_shared(grid: impl Into<Arc<Grid>>, limits: &Limits) -> Result<Self, Error> {
        let grid: Arc<Grid> = grid.into();
        let mut budget = limits.start();
        let regions = Regions::new(&grid)?;
        let cell_bytes = if grid.is_uniform() {
            JumpTable::CELL_BYTES + Landmarks::CELL_BYTES
        } else {
            DirectedLandmarks::CELL_BYTES
        };
        let bytes = regions.bytes() + Strips::table_len(&grid) * cell_bytes;
        if !budget.fits(bytes) {
            return Err(StopReason::Memory.into());
        }
        let tables = budget.with_held(bytes, |budget| Tables::build(&grid, &regions, budget))?;
        Ok(Self { grid, regions: Some(regions).into(), tables: Some(tables), bytes })
    }

    /// Returns the bytes that preparing has added to the grid. Searches count them towards their limit.
    pub fn bytes(&self) -> usize {
        self.bytes
    }
}

impl Tables {
    fn build(grid: &Grid, regions: &Regions, budget: &mut Budget) -> Result<Self, Error> {
        if !grid.is_uniform() {
            return Ok(Self::Terrain(DirectedLandmarks::build(grid, regions, budget)?));
        }
        let landmarks = Landmarks::build(grid, regions, budget)?;
        Ok(Self::Uniform { jumps: JumpTable::new(grid)?, landmarks })
    }
}

/// What can be searched: a [`Grid`] or a [`Map`], by value or behind a pointer such as `&` or `Arc`.
pub trait AsMap {
    #[doc(hidden)]
    fn view(&self) -> MapView<'_>;
}

impl AsMap for Grid {
    fn view(&self) -> MapView<'_> {
        MapView { grid: self, map: None }
    }
}

impl AsMap for Map {
    fn view(&self) -> MapView<'_> {
        MapView { grid: &self.grid, map: Some(self) }
    }
}

impl<P: Deref<Target: AsMap>> AsMap for P {
    fn view(&self) -> MapView<'_> {
        (**self).view()
    }
}

/// The grid of a query, with its map if it has one. It is not exported, which seals [`AsMap`].
#[derive(Clone, Copy)]
pub struct MapView<'a> {
    pub(super) grid: &'a Grid,
    pub(super) map: Option<&'a Map>,
}

impl<'a> MapView<'a> {
    /// Returns the view for a query from `start`. Regions and tables cover only the land.
    #[inline]
    pub(super) fn starting_at(self, start: Point) -> Self {
        self.grid.water_at(start).map_or(self, Grid::view)
    }

    pub(super) fn tables(self) -> Option<&'a Tables> {
        self.map?.tables.as_ref()
    }

    /// Returns the expansions after which a search should find the map's regions, unless that has been
    /// tried. A failing search expands a node at about every corner, so none gets far.
    pub(super) fn nodes_before_regions(self) -> Option<u64> {
        let nodes = self.grid.corners() / 4 + self.grid.cell_count() / CELLS_PER_EXPANSION;
        if self.map?.regions.get().is_none() { Some(nodes as u64 + 1) } else { None }
    }

    /// Finds the map's regions, or waits for the thread that is doing so. A bare grid keeps none.
    pub(super) fn find_regions(self, budget: &Budget) -> Option<&'a Regions> {
        self.map?.regions.get_or_init(|| Regions::within(self.grid, budget)).as_ref()
    }

    /// Returns false only if the regions are known, and separate the two points.
    pub(super) fn may_connect(self, start: Point, goal: Point) -> bool {
        let regions = self.map.and_then(|map| map.regions.get()?.as_ref());
        regions.is_none_or(|regions| regions.of(start) == regions.of(goal))
    }
}
