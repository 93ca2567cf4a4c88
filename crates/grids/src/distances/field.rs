//! Distances from a set of cells to all others.

use search_core::Limits;
use search_core::internal::BudgetHooks;

use super::flood::Flood;
use crate::model::allocation::try_with_capacity;
use crate::model::cell::Point;
use crate::model::error::Error;
use crate::model::grid::Grid;
use crate::model::length::to_length;

const UNREACHED: u64 = u64::MAX;

/// The cost of the cheapest way to each cell from the nearest of some sources.
///
/// # Examples
///
/// ```
/// use grids::{DistanceField, Grid, Moves, Point};
///
/// let grid = Grid::new(9, 9)?.with_moves(Moves::Four);
/// let sources = [Point::new(0, 0), Point::new(8, 8)];
/// let field = DistanceField::build(&grid, &sources, &search_core::Limits::new())?;
/// assert_eq!(field.distance(Point::new(6, 7)), Some(3.0));
/// # Ok::<(), grids::Error>(())
/// ```
#[derive(Clone, Debug)]
#[doc(alias("DijkstraMap", "DistanceTransform", "flow_field"))]
pub struct DistanceField {
    width: u32,
    /// Row by row, in fixed point.
    costs: Vec<u64>,
}

impl DistanceField {
    /// Finds every distance exactly, by Dijkstra's algorithm, under any moves and cell costs.
    ///
    /// Over cells of equal cost it takes linear time. The field keeps 8 bytes a cell, and the
    /// search needs 16 more for each cell that it reaches. Sources on [water](Grid::is_water) give
    /// the distances over water alone.
    ///
    /// # Errors
    ///
    /// A source is off the map or blocked, only some are on water, or [`Error::Stopped`].
    pub fn build(grid: &Grid, sources: &[Point], limits: &Limits) -> Result<Self, Error> {
        let on_water = sources.iter().find(|&&source| grid.is_water(source));
        let grid = on_water.map_or(Ok(grid), |&source| grid.layer_for(source, sources))?;
        let sources: Vec<_> =
            sources.iter().map(|&source| grid.locate_open(source)).collect::<Result<_, _>>()?;
        let field_bytes = grid.cell_count() * size_of::<u64>();
        let mut flood = Flood::default();
        limits.start().with_held(field_bytes, |budget| flood.run(grid, &sources, budget))?;
        let mut costs = try_with_capacity(grid.cell_count())?;
        costs.extend(grid.cells().map(|cell| flood.cost(cell).unwrap_or(UNREACHED)));
        Ok(Self { width: grid.width(), costs })
    }

    /// Returns the distance of `point`, or `None` if no source reaches it.
    pub fn distance(&self, point: Point) -> Option<f64> {
        if point.x >= self.width {
            return None;
        }
        let index = (point.y as usize).checked_mul(self.width as usize)? + point.x as usize;
        match *self.costs.get(index)? {
            UNREACHED => None,
            cost => Some(to_length(cost)),
        }
    }
}
