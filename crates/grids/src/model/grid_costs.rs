//! Reading and changing a grid's costs, and the range and the unit that searches take from them.

use std::sync::OnceLock;

use super::cell::{Cell, Point};
use super::costs::{CostRange, is_valid_cost};
use super::error::Error;
use super::grid::Grid;
use super::path::Path;

#[inline]
pub(super) fn check_cost(point: Point, cost: f64) -> Result<f64, Error> {
    if is_valid_cost(cost) || cost == f64::INFINITY {
        Ok(cost)
    } else {
        Err(Error::BadCost { point, cost })
    }
}

impl Grid {
    /// Returns the cost of the cell at `point`, or `None` off the grid.
    pub fn cost(&self, point: Point) -> Option<f64> {
        self.locate(point).ok().map(|cell| self.cost_of(cell))
    }

    /// Sets the cost of a cell, which is 1 at first. A straight [step](crate::Step) into it costs that much, and a
    /// diagonal one √2 times that. It may be 0. An infinite cost blocks the cell instead,
    /// and only [`set_open`](Self::set_open) opens it again.
    ///
    /// While the open cells differ in cost, paths are found by A* over single steps, which a
    /// [`Prepared`](crate::Prepared) grid guides by landmarks. Once the last of the cheapest cells has been
    /// changed, the next query reads the whole grid.
    ///
    /// # Errors
    ///
    /// [`Error::OffMap`], [`Error::BadCost`], or [`Error::Stopped`] if the system has no memory for the costs.
    #[doc(alias("terrain", "weight"))]
    pub fn set_cost(&mut self, point: Point, cost: impl Into<f64>) -> Result<(), Error> {
        let cell = self.locate(point)?;
        let cost = check_cost(point, cost.into())?;
        if cost == f64::INFINITY {
            return self.set_open(point, false);
        }
        if let Some(water) = self.water.as_mut().filter(|water| water.is_open(point)) {
            water.set_cost(point, cost)?;
        }
        let old = self.cost_of(cell);
        // A grid with no stored costs knows its range without one, and must keep it once it has some.
        let range = self.cost_range_if_known().filter(|range| range.cheapest_cells > 0);
        self.costs.set(self.index(cell), cost, self.cell_count())?;
        self.range = range.map(OnceLock::from).unwrap_or_default();
        if self.planes.is_open(cell) {
            self.exchange_cost(Some(old), Some(cost));
        }
        Ok(())
    }

    /// Keeps the range right when an open cell of the cost `old` gives way to one of the cost `new`.
    pub(super) fn exchange_cost(&mut self, old: Option<f64>, new: Option<f64>) {
        let Some(range) = self.range.get_mut() else { return };
        new.into_iter().for_each(|new| range.add(new));
        if old.is_some_and(|old| !range.remove(old)) {
            self.range.take();
        }
    }

    #[inline]
    fn cost_range_if_known(&self) -> Option<CostRange> {
        if self.costs.is_empty() {
            return Some(CostRange { least: 1.0, cheapest_cells: self.open_cells, greatest: 1.0 });
        }
        self.range.get().copied()
    }

    #[inline]
    pub(crate) fn cost_range(&self) -> CostRange {
        let find = || {
            let mut range = CostRange::EMPTY;
            let open = self.cells().filter(|&cell| self.planes.is_open(cell));
            open.for_each(|cell| range.add(self.cost_of(cell)));
            range
        };
        self.cost_range_if_known().unwrap_or_else(|| *self.range.get_or_init(find))
    }

    /// Returns the cost that searches count as 1: the least, or 1 if the cells differ and the least is whole
    /// or 0. Either way the cheapest cell costs a whole number of units, and whole costs stay whole.
    #[inline]
    pub(crate) fn cost_unit(&self) -> f64 {
        let least = self.cost_range().least;
        if self.is_uniform() || least.fract() != 0.0 { least } else { 1.0 }
    }

    /// Returns the cost of a path. Straight and diagonal steps are summed apart, so that paths which tie under
    /// whole costs come out equal.
    pub(crate) fn cost_along(&self, path: &Path) -> f64 {
        let mut sums = [0.0; 2];
        for (from, to) in path.cells().zip(path.cells().skip(1)) {
            let is_diagonal = from.x != to.x && from.y != to.y;
            sums[usize::from(is_diagonal)] +=
                self.step().charge(self.cost_of(Cell::at(from)), self.cost_of(Cell::at(to)));
        }
        let [straight, diagonal] = sums;
        straight + diagonal * std::f64::consts::SQRT_2
    }

    #[inline(always)]
    pub(crate) fn cost_of(&self, cell: Cell) -> f64 {
        self.costs.get(self.index(cell))
    }

    /// Returns the costs of the 3 by 3 cells around one, in the order of a neighbourhood. Those off the grid
    /// have any value.
    #[inline(always)]
    pub(crate) fn costs_around(&self, cell: Cell) -> [f64; 9] {
        self.costs.around(self.index(cell), self.width() as usize)
    }

    /// Returns whether all open cells have the same cost, and that is not 0.
    #[inline]
    pub fn is_uniform(&self) -> bool {
        let range = self.cost_range();
        range.cheapest_cells == self.open_cells && range.least > 0.0
    }

    /// Returns the least cost of an open cell, on which the estimates of a search rest; 1 if none is open.
    pub fn least_cost(&self) -> f64 {
        if self.open_cells == 0 { 1.0 } else { self.cost_range().least }
    }

    /// Returns that cost in the grid's [unit](Self::cost_unit).
    pub(crate) fn least_units(&self) -> f64 {
        self.cost_range().least / self.cost_unit()
    }
}
