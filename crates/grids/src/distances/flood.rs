//! Searches with no goal, which run until they have visited all that they can reach.

use search_core::{Budget, Limits, Outcome, Problem, Space, StopReason};

use crate::model::cell::Cell;
use crate::model::error::Error;
use crate::model::grid::Grid;
use crate::model::length::with_fixed_point_limit;
use crate::model::moves::Moves;
use crate::model::point::Point;
use crate::parts::goals::Goals;
use crate::parts::open_list::{OpenList, Rises};
use crate::parts::tiled_store::TiledStore;
use crate::spaces::steps::{CanonicalSteps, Steps, TerrainSteps};

impl Grid {
    /// Returns the cells that can be reached from `point`, itself first, by breadth-first search.
    ///
    /// To ask this of many points, use [`Regions`](crate::Regions).
    ///
    /// # Errors
    ///
    /// The point is off the map or blocked.
    ///
    /// # Examples
    ///
    /// ```
    /// use grids::{Grid, Point};
    ///
    /// let parted = Grid::from_fn(5, 1, |point| point.x != 2)?;
    /// assert_eq!(parted.flood_fill(Point::new(4, 0))?, [Point::new(4, 0), Point::new(3, 0)]);
    /// # Ok::<(), grids::Error>(())
    /// ```
    #[doc(alias = "reachable")]
    pub fn flood_fill(&self, point: Point) -> Result<Vec<Point>, Error> {
        // Every rule connects the same cells, since a diagonal step has an open cell beside it.
        let grid = self.water_at(point).unwrap_or(self);
        let steps = Steps { grid, moves: Moves::Four };
        let mut search = Problem::new(steps, grid.locate_open(point)?).bfs().ranked();
        let mut reached = Vec::new();
        loop {
            let layer = search.next_layer(&Limits::new())?;
            if layer.is_empty() {
                return Ok(reached);
            }
            reached.try_reserve(layer.len()).map_err(|_| StopReason::Memory)?;
            reached.extend(layer.iter().map(|cell| cell.point()));
        }
    }

    /// Returns the start that has the shortest path to any goal, or `None` if no start has a path.
    /// It takes one A* search from all the starts at once.
    ///
    /// # Errors
    ///
    /// A point is off the map or is not open land, or [`Error::Stopped`].
    pub fn best_start(
        &self,
        starts: &[Point],
        goals: &[Point],
        limits: &Limits,
    ) -> Result<Option<Point>, Error> {
        let locate = |points: &[Point]| -> Result<Vec<Cell>, Error> {
            points.iter().map(|&point| self.locate_open(point)).collect()
        };
        let mut targets = Goals::default();
        targets.set(self.moves(), locate(goals)?.into_iter());
        if targets.cells().is_empty() {
            return Ok(None);
        }
        let mut store = TiledStore::default();
        store.fit(self)?;
        let problem =
            Problem::with_starts(Steps { grid: self, moves: self.moves() }, locate(starts)?);
        let mut search =
            problem.with_goal(&targets).with_heuristic(&targets).astar().with_store(&mut store);
        match with_fixed_point_limit(&mut limits.start(), |budget| {
            search.next_goal(budget, &mut ())
        })? {
            Outcome::Found(found) => Ok(search.trail(found.into_path()).last().map(Cell::point)),
            Outcome::Exhausted(_) => Ok(None),
            Outcome::Stopped(stopped) => Err(stopped.reason().into()),
        }
    }
}

/// Dijkstra's algorithm over a whole grid. It keeps its memory from one run to the next.
#[derive(Default)]
pub(super) struct Flood {
    store: TiledStore,
    open: OpenList,
}

impl Flood {
    /// Finds the [`cost`](Self::cost) of every cell that the sources reach.
    pub(super) fn run(
        &mut self,
        grid: &Grid,
        sources: &[Cell],
        budget: &mut Budget,
    ) -> Result<(), Error> {
        self.store.fit(grid)?;
        if grid.is_uniform() {
            self.open.set_rises(Rises::Few);
            self.exhaust(CanonicalSteps { grid }, sources, budget)
        } else {
            self.open.set_rises(Rises::Any);
            self.exhaust(TerrainSteps { grid }, sources, budget)
        }
    }

    fn exhaust(
        &mut self,
        space: impl Space<State = Cell, Cost = u64>,
        sources: &[Cell],
        budget: &mut Budget,
    ) -> Result<(), Error> {
        let problem = Problem::with_starts(space, sources.iter().copied());
        let mut search = problem.dijkstra().with_store(&mut self.store).with_queue(&mut self.open);
        let outcome = with_fixed_point_limit(budget, |budget| search.next_goal(budget, &mut ()))?;
        if let Outcome::Stopped(stopped) = outcome {
            return Err(stopped.reason().into());
        }
        Ok(())
    }

    /// Returns the cost of the cheapest way to `cell` from a source of the last run.
    #[inline(always)]
    pub(super) fn cost(&self, cell: Cell) -> Option<u64> {
        self.store.cost(cell)
    }
}
