//! The class of a grid. Python gives a cell as its row and then its column.

use std::sync::{Arc, OnceLock};

use grids::{DistanceField, Finder, Map, Moves, Point, Step};
use numpy::{Element, PyReadonlyArray2, PyReadwriteArray2, PyUntypedArrayMethods};
use parking_lot::Mutex;
use pyo3::prelude::*;

use crate::running::{
    Failure, Number, duration, found, run_in_background, run_on_thread, run_resumable,
};

type Cell = (u32, u32);

#[derive(FromPyObject)]
enum Cells<'py> {
    /// A byte other than 0 is a wall.
    Walls(PyReadonlyArray2<'py, u8>),
    /// NaN is a wall, as infinity is.
    Costs(PyReadonlyArray2<'py, f64>),
    NarrowCosts(PyReadonlyArray2<'py, f32>),
}

#[pyclass(frozen, module = "fgh._native")]
pub(crate) struct Grid {
    grid: Arc<grids::Grid>,
    plain: Map,
    prepared: OnceLock<Map>,
    /// The finders of finished queries, whose memory the next queries reuse.
    finders: Mutex<Vec<Finder>>,
}

impl From<grids::Error> for Failure {
    fn from(error: grids::Error) -> Self {
        let cell = |Point { x, y }| format!("cell ({y}, {x})");
        match error {
            grids::Error::Stopped(reason) => reason.into(),
            grids::Error::Blocked { point } => {
                Self::invalid(format_args!("{} is a wall", cell(point)))
            }
            grids::Error::BadCost { point, cost } => Self::invalid(format_args!(
                "the cost of {} is {cost:?}, but must be 0, from 1e-100 to 1e100, or inf for a wall; mask cells without data",
                cell(point)
            )),
            grids::Error::BadSize { width, height } => Self::invalid(format_args!(
                "the shape is ({height}, {width}), but each side must be from 1 to {}",
                grids::MAX_SIDE
            )),
            error => Self::invalid(error),
        }
    }
}

fn point((y, x): Cell) -> Point {
    Point::new(x, y)
}

/// Returns the width and the height. A side beyond 32 bits becomes the largest number, which the grid refuses.
fn sides<T: Element>(array: &PyReadonlyArray2<'_, T>) -> [u32; 2] {
    [1, 0].map(|axis| u32::try_from(array.shape()[axis]).unwrap_or(u32::MAX))
}

fn index(Point { x, y }: Point, width: u32) -> usize {
    y as usize * width as usize + x as usize
}

fn from_walls(array: &PyReadonlyArray2<'_, u8>) -> Result<grids::Grid, Failure> {
    let [width, height] = sides(array);
    let walls = array.as_slice().map_err(PyErr::from)?;
    let is_open = |point| walls[index(point, width)] == 0;
    Ok(array.py().detach(|| grids::Grid::from_fn(width, height, is_open))?)
}

fn from_costs<T: Element + Copy + Into<f64>>(
    array: &PyReadonlyArray2<'_, T>,
) -> Result<grids::Grid, Failure> {
    let [width, height] = sides(array);
    let costs = array.as_slice().map_err(PyErr::from)?;
    // Of a number and NaN, `min` gives the number.
    let cost = |point| costs[index(point, width)].into().min(f64::INFINITY);
    Ok(array.py().detach(|| grids::Grid::from_costs(width, height, cost))?)
}

#[pymethods]
impl Grid {
    /// `open_sides` is how many of the two cells beside a diagonal step must be open, if there are such steps.
    #[new]
    fn new(cells: Cells<'_>, open_sides: Option<u8>, is_mean: bool) -> PyResult<Self> {
        let grid = match &cells {
            Cells::Walls(walls) => from_walls(walls)?,
            Cells::Costs(costs) => from_costs(costs)?,
            Cells::NarrowCosts(costs) => from_costs(costs)?,
        };
        let moves = match open_sides {
            None => Moves::Four,
            Some(0) => Moves::EightCuttingBetween,
            Some(1) => Moves::EightCuttingCorners,
            Some(_) => Moves::Eight,
        };
        let step = if is_mean { Step::Mean } else { Step::Enter };
        let grid = Arc::new(grid.with_moves(moves).with_step(step));
        Ok(Self {
            plain: Map::new(Arc::clone(&grid)),
            grid,
            prepared: OnceLock::new(),
            finders: Mutex::default(),
        })
    }

    fn path(
        &self,
        py: Python<'_>,
        start: Cell,
        goal: Cell,
        time_limit: Option<f64>,
    ) -> PyResult<Option<(Number, Vec<Cell>)>> {
        let mut finder = self.finders.lock().pop().unwrap_or_default();
        let map = self.prepared.get().unwrap_or(&self.plain);
        let mut search = finder.search(map, point(start), &[point(goal)]).map_err(Failure::from)?;
        let path =
            run_resumable(py, time_limit, |limits| found(search.run_within(limits)?, Number::Real));
        drop(search);
        self.finders.lock().push(finder);
        Ok(path?.map(|(cost, path)| (cost, path.cells().map(|Point { x, y }| (y, x)).collect())))
    }

    fn distances(
        &self,
        py: Python<'_>,
        sources: Vec<Cell>,
        max_cost: f64,
        mut costs: PyReadwriteArray2<'_, f64>,
        time_limit: Option<f64>,
    ) -> PyResult<()> {
        let sources: Vec<_> = sources.into_iter().map(point).collect();
        let costs = costs.as_slice_mut()?;
        run_on_thread(py, duration(time_limit)?, |limits| {
            let field = DistanceField::build(&self.grid, &sources, &limits.clone().cost(max_cost))?;
            self.fill(costs, |point| field.distance(point));
            Ok(())
        })
    }

    fn prepare(&self, py: Python<'_>, time_limit: Option<f64>) -> PyResult<()> {
        if self.prepared.get().is_none() {
            let grid = Arc::clone(&self.grid);
            let map = run_in_background(py, duration(time_limit)?, |limits| {
                Ok(Map::build_shared(grid, limits)?)
            })?;
            drop(self.prepared.set(map));
        }
        Ok(())
    }

    fn costs(&self, mut costs: PyReadwriteArray2<'_, f64>) -> PyResult<()> {
        self.fill(costs.as_slice_mut()?, |point| {
            self.grid.cost(point).filter(|_| self.grid.is_open(point))
        });
        Ok(())
    }
}

impl Grid {
    /// Writes a value for each cell, row by row, and infinity where there is none.
    fn fill(&self, cells: &mut [f64], value: impl Fn(Point) -> Option<f64>) {
        for (row, y) in cells.chunks_mut(self.grid.width() as usize).zip(0..) {
            for (cell, x) in row.iter_mut().zip(0..) {
                *cell = value(Point::new(x, y)).unwrap_or(f64::INFINITY);
            }
        }
    }
}
