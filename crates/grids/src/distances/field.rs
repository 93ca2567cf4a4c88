//! A cost surface: the distances from a set of cells to all others.

use search_core::{Limits, StopReason};

use super::flood::Flood;
use crate::model::allocation::try_with_capacity;
use crate::model::cell::{Cell, Point};
use crate::model::error::Error;
use crate::model::grid::Grid;
use crate::model::length::Length;
use crate::parts::tiled_store::TiledStore;

/// The cost of the cheapest way to each cell from the nearest of some sources.
///
/// # Examples
///
/// ```
/// use grids::{DistanceField, Grid, Moves, Point};
///
/// let grid = Grid::new(9, 9)?.with_moves(Moves::Four);
/// let sources = [Point::new(0, 0), Point::new(8, 8)];
/// let field = DistanceField::build(&grid, &sources, &search_core::Limits::new().cost(3))?;
/// assert_eq!(field.distance(Point::new(6, 7)), Some(3.0));
/// assert_eq!(field.distance(Point::new(6, 6)), None);
/// # Ok::<(), grids::Error>(())
/// ```
#[derive(Clone, Debug)]
#[doc(alias("DijkstraMap", "DistanceTransform", "flow_field", "CostSurface", "cost_distance"))]
pub struct DistanceField {
    width: u32,
    height: u32,
    store: TiledStore,
    /// Whether the store's keys are those of whole numbers, or else of floats.
    is_uniform: bool,
    unit: f64,
}

impl DistanceField {
    /// Finds every distance by Dijkstra's algorithm, under any moves and cell costs.
    ///
    /// A cost limit is no stop, but says what is wanted: the cells at that cost or less, up to one part
    /// in 10^11 for rounding. The field takes 12 bytes
    /// for each cell in the area that it reaches. Sources on [water](Grid::is_water) give the distances over
    /// water alone.
    ///
    /// # Errors
    ///
    /// A source is off the map or blocked, only some are on water, or [`Error::Stopped`].
    pub fn build(grid: &Grid, sources: &[Point], limits: &Limits) -> Result<Self, Error> {
        let on_water = sources.iter().find(|&&source| grid.is_water(source));
        let grid = on_water.map_or(Ok(grid), |&source| grid.layer_for(source, sources))?;
        let sources: Vec<_> =
            sources.iter().map(|&source| grid.locate_open(source)).collect::<Result<_, _>>()?;
        let mut flood = Flood::default();
        match flood.run(grid, &sources, &mut limits.start()) {
            Ok(()) => {}
            // The search has closed the first cell beyond the limit.
            Err(Error::Stopped(StopReason::Cost)) => flood.store.forget_last_closed(),
            Err(error) => return Err(error),
        }
        Ok(Self {
            width: grid.width(),
            height: grid.height(),
            store: flood.store,
            is_uniform: grid.is_uniform(),
            unit: grid.cost_unit(),
        })
    }

    /// Returns the distance of `point`, or `None` if no source reaches it.
    #[inline]
    pub fn distance(&self, point: Point) -> Option<f64> {
        if point.x >= self.width || point.y >= self.height {
            return None;
        }
        let key = self.store.key_of(Cell::at(point))?;
        Some(if self.is_uniform {
            key.cost(self.unit)
        } else {
            f64::from_bits(key).cost(self.unit)
        })
    }

    /// Lists the cells that are reached, nearest first, and of equally near ones row by row. That takes 16 more
    /// bytes for each.
    ///
    /// # Errors
    ///
    /// [`Error::Stopped`] if the system has no memory for the list.
    pub fn nearest_first(&self) -> Result<Vec<(Point, f64)>, Error> {
        let mut cells = try_with_capacity(self.len())?;
        let points = self.store.closed_cells().map(Cell::point);
        cells.extend(points.filter_map(|point| Some((point, self.distance(point)?))));
        // Floats that are not negative sort as their bits do.
        cells.sort_unstable_by_key(|&(point, cost)| (cost.to_bits(), point.y, point.x));
        Ok(cells)
    }

    /// Counts the cells that are reached.
    pub fn len(&self) -> usize {
        self.store.closed_cells().count()
    }

    /// Returns whether no cell is reached, as with no sources.
    pub fn is_empty(&self) -> bool {
        self.store.closed_cells().next().is_none()
    }
}
