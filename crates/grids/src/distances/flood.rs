//! Searches that start from many cells at once. A *flood* has no goal, and visits all that it can reach.

use search_core::{Budget, Limits, Problem, Space};

use crate::model::cell::{Cell, Point};
use crate::model::error::Error;
use crate::model::grid::Grid;
use crate::model::length::{Length, with_length_limit};
use crate::parts::goals::Goals;
use crate::parts::open_list::{OpenList, Rises};
use crate::parts::tiled_store::TiledStore;
use crate::spaces::steps::CanonicalSteps;
use crate::spaces::terrain::{CheapestWay, TerrainSteps};

impl Grid {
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
        let problem = Problem::with_starts(TerrainSteps::all(self), locate(starts)?);
        let mut search = problem
            .with_goal(&targets)
            .with_heuristic(CheapestWay::new(self, &targets))
            .astar()
            .with_store(&mut store);
        let budget = &mut limits.start();
        let outcome = with_length_limit::<f64, _>(budget, self.cost_unit(), |budget| {
            search.next_goal(budget, &mut ())
        })?;
        let Some(found) = outcome.into_result()? else { return Ok(None) };
        Ok(search.trail(found.into_path()).last().map(Cell::point))
    }
}

/// Dijkstra's algorithm over a whole grid. It keeps its memory from one run to the next.
#[derive(Default)]
pub(super) struct Flood {
    pub(super) store: TiledStore,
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
            self.exhaust(CanonicalSteps { grid }, grid, sources, budget)
        } else {
            self.open.set_rises(Rises::Any);
            self.exhaust(TerrainSteps::pruned(grid), grid, sources, budget)
        }
    }

    fn exhaust<L: Length>(
        &mut self,
        space: impl Space<State = Cell, Cost = L>,
        grid: &Grid,
        sources: &[Cell],
        budget: &mut Budget,
    ) -> Result<(), Error> {
        let problem = Problem::with_starts(space, sources.iter().copied());
        let mut search = problem.dijkstra().with_store(&mut self.store).with_queue(&mut self.open);
        with_length_limit::<L, _>(budget, grid.cost_unit(), |budget| {
            search.next_goal(budget, &mut ())
        })?
        .into_result()?;
        Ok(())
    }

    /// Returns the length of the shortest way to `cell` from a source of the last run, over cells of equal cost.
    #[inline(always)]
    pub(super) fn cost(&self, cell: Cell) -> Option<u64> {
        self.store.key_of(cell)
    }
}
