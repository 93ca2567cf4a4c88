//! Room for a wide agent: the cells near a wall are closed.
//!
//! As in a Euclidean distance transform (Meijster, Roerdink and Hesselink, "A General Algorithm for Computing
//! Distance Transforms in Linear Time", 2000), only the nearest wall of each column matters to a row. It closes a
//! stretch of that row, whose length follows from how far above or below it is.

use super::allocation::try_filled;
use super::cell::Point;
use super::error::Error;
use super::grid::{Grid, MAX_SIDE};

const NO_WALL: u16 = u16::MAX;

impl Grid {
    /// Closes every cell whose centre is within `radius` of a wall's centre, in time linear in the grid. The
    /// edge of the map is no wall, and to the land, water is one.
    ///
    /// # Errors
    ///
    /// [`Error::BadClearance`], or [`Error::Stopped`] if the system has no memory for it.
    ///
    /// # Examples
    ///
    /// ```
    /// use grids::{Grid, Point};
    ///
    /// let yard = Grid::from_fn(9, 9, |point| point != Point::new(4, 4))?.with_clearance(2.0)?;
    /// assert!(!yard.is_open(Point::new(6, 4)));
    /// assert!(yard.is_open(Point::new(6, 5)));
    /// # Ok::<(), grids::Error>(())
    /// ```
    #[doc(alias("inflate", "dilate", "buffer", "robot_radius"))]
    pub fn with_clearance(mut self, radius: f64) -> Result<Self, Error> {
        if radius.is_nan() || radius < 0.0 {
            return Err(Error::BadClearance { radius });
        }
        let water = self.take_water();
        let width = self.width() as usize;
        let rows_to_wall = self.rows_to_wall()?;
        // The square of a radius such as √13 may be rounded down.
        let max_square = (radius * radius * (1.0 + 4.0 * f64::EPSILON)) as u64;
        let reach = |rows: u16| {
            let left = max_square.checked_sub(u64::from(rows).pow(2));
            // One more than the columns that it closes on each side, and 0 if it closes nothing.
            left.map_or(0, |left| left.isqrt().min(MAX_SIDE.into()) as u32 + 1)
        };
        let reach_by_rows = Vec::from_iter((0..self.height() as u16).map(reach));
        let mut reaches = vec![0u32; width];
        let is_open = |Point { x, y }| {
            if x == 0 {
                let row = &rows_to_wall[y as usize * width..][..width];
                for (reach, &rows) in reaches.iter_mut().zip(row) {
                    *reach = reach_by_rows.get(usize::from(rows)).copied().unwrap_or(0);
                }
                spread(reaches.iter_mut());
                spread(reaches.iter_mut().rev());
            }
            reaches[x as usize] == 0
        };
        let walls = Self::from_fn(self.width(), self.height(), is_open)?;
        let mut grid = self.with_walls_of(walls);
        if let Some(water) = water {
            grid.set_water(water.with_clearance(radius)?);
        }
        Ok(grid)
    }

    /// Returns for each cell how many rows away the nearest wall of its column is.
    fn rows_to_wall(&self) -> Result<Vec<u16>, Error> {
        let width = self.width() as usize;
        let mut rows = try_filled(NO_WALL, self.cell_count())?;
        for (index, cell) in self.cells().enumerate() {
            if !self.planes.is_open(cell) {
                rows[index] = 0;
            } else if let Some(above) = index.checked_sub(width) {
                rows[index] = rows[above].saturating_add(1);
            }
        }
        for index in (0..rows.len() - width).rev() {
            rows[index] = rows[index].min(rows[index + width].saturating_add(1));
        }
        Ok(rows)
    }
}

/// Carries each reach along a row, one less for each column.
fn spread<'r>(reaches: impl Iterator<Item = &'r mut u32>) {
    let mut carried: u32 = 0;
    for reach in reaches {
        carried = carried.saturating_sub(1).max(*reach);
        *reach = carried;
    }
}
