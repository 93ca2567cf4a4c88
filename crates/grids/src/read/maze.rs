//! What every parser gives, and how it is put together.

use super::error::Cause;
use super::terrain::Meaning;
use crate::model::allocation::try_push;
use crate::model::cell::Point;
use crate::model::grid::{Grid, GridBuilder, MAX_SIDE};

/// A grid, with the points that its file marks.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Maze {
    /// The grid, with the default moves and any cell costs.
    pub grid: Grid,
    /// The cell marked `S`, or all that the legend calls the start: see [`Grid::best_start`].
    pub starts: Vec<Point>,
    /// The cells that are marked as goals.
    pub goals: Vec<Point>,
}

/// Takes cells row by row. The first row sets the width.
#[derive(Default)]
pub(super) struct MazeBuilder {
    builder: Option<GridBuilder>,
    /// The costs of the current row.
    row: Vec<f64>,
    width: usize,
    y: u32,
    starts: Vec<Point>,
    goals: Vec<Point>,
}

impl MazeBuilder {
    /// Returns the place of the next cell.
    pub(super) fn point(&self) -> Point {
        Point::new(self.row.len() as u32, self.y)
    }

    #[inline]
    pub(super) fn push(&mut self, meaning: Meaning) -> Result<(), Cause> {
        let point = self.point();
        if point.x == MAX_SIDE || point.y == MAX_SIDE {
            return Err(Cause::TooLarge);
        }
        self.row.push(meaning.cost());
        match meaning {
            Meaning::Ground(_) => {}
            Meaning::Start => try_push(&mut self.starts, point)?,
            Meaning::Goal => try_push(&mut self.goals, point)?,
        }
        Ok(())
    }

    /// Ends the current row, unless it has no cells.
    pub(super) fn end_row(&mut self) -> Result<(), Cause> {
        if self.row.is_empty() {
            return Ok(());
        }
        if self.y == 0 {
            self.width = self.row.len();
        }
        if self.row.len() != self.width {
            return Err(Cause::RowLength { found: self.row.len(), expected: self.width });
        }
        let builder = self.builder.get_or_insert_with(|| GridBuilder::new(self.width as u32));
        builder.push_costs(&self.row)?;
        self.row.clear();
        self.y += 1;
        Ok(())
    }

    pub(super) fn finish(mut self) -> Result<Maze, Cause> {
        self.end_row()?;
        let grid = self.builder.ok_or(Cause::Empty)?.finish()?;
        Ok(Maze { grid, starts: self.starts, goals: self.goals })
    }
}
