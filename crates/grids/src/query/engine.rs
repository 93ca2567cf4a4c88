//! One interface to run, pause and resume each kind of search.
//!
//! A search borrows a map and a finder's memory, so it is built again for each run. If a run is
//! stopped, the rest of the search's state is kept as a [`PausedEngine`].

use std::any::Any;

use search_core::internal::Pause;
use search_core::parts::{RankedSet, Store};
use search_core::{
    BestFirst, Bfs, Bidirectional, Budget, Cost, Error, Heuristic, Observer, Searcher, Space,
};

use crate::model::cell::{Cell, Point};
use crate::model::grid::Grid;
use crate::model::length::{Length, with_length_limit};
use crate::model::moves::Moves;
use crate::model::path::Path;
use crate::parts::goals::Goals;
use crate::parts::open_list::OpenList;
use crate::spaces::steps::Steps;

/// How a search for a path ended. Over cells of cost 1, a straight step costs 1 and a diagonal one √2. Where all cells
/// cost the same, paths are compared exactly, and only the result is rounded to a float.
pub type Outcome = search_core::Outcome<Path, f64>;

/// An outcome whose costs are the engine's lengths.
pub(super) type RawOutcome<L> = search_core::Outcome<Path, L>;

/// A* over the space `S` under the heuristic `H`, in a finder's store `St` and open list.
pub(super) type AStar<'a, S, H, St> = BestFirst<S, &'a Goals, H, &'a mut St, &'a mut OpenList>;

/// The [`Pause::Paused`] of whichever kind of search the query uses.
pub(super) type PausedEngine = Box<dyn Any + Send + Sync>;

/// The arguments of one run of a search.
pub(super) struct Run<'r, O> {
    pub(super) grid: &'r Grid,
    pub(super) paused: &'r mut Option<PausedEngine>,
    pub(super) budget: &'r mut Budget,
    pub(super) observer: &'r mut O,
}

impl<O: Observer<Point, f64>> Run<'_, O> {
    /// Runs `search`, which must be built as it was for the query's previous run.
    ///
    /// Kept out of line, so that the loop of each kind of search has the registers to itself.
    #[inline(never)]
    pub(super) fn of<E: Engine>(self, mut search: E) -> Result<Outcome, Error> {
        let Self { grid, paused, budget, observer } = self;
        if let Some(Ok(paused)) = paused.take().map(|paused| paused.downcast()) {
            search = search.resuming(*paused);
        }
        let unit = grid.cost_unit();
        let observer = &mut PointObserver { observer, unit };
        let advance = |budget: &mut Budget| search.advance(grid.moves(), budget, observer);
        let result = with_length_limit::<E::Length, _>(budget, unit, advance);
        // A search that failed is kept too, so that running it again repeats the error.
        if matches!(result, Ok(RawOutcome::Stopped(_)) | Err(_)) {
            *paused = Some(Box::new(search.pause()));
        }
        let outcome = result?;
        // Summing the cells' own costs leaves out the rounding of the unit.
        let resummed =
            outcome.path().filter(|_| !E::Length::WHOLE).map(|path| grid.cost_along(path));
        Ok(outcome.map(|path| path, |length| resummed.unwrap_or_else(|| length.cost(unit))))
    }
}

/// Converts cells and lengths into the points and costs that a caller's observer takes.
struct PointObserver<'o, O> {
    observer: &'o mut O,
    unit: f64,
}

impl<O: Observer<Point, f64>, L: Length> Observer<Cell, L> for PointObserver<'_, O> {
    #[inline(always)]
    fn expanded(&mut self, cell: &Cell) {
        self.observer.expanded(&cell.point());
    }

    #[inline(always)]
    fn bound_raised(&mut self, bound: L) {
        self.observer.bound_raised(bound.cost(self.unit));
    }
}

/// A search that can be run, and paused between runs.
pub(super) trait Engine: Pause<Paused: Any + Send + Sync> {
    type Length: Length;

    fn advance(
        &mut self,
        moves: Moves,
        budget: &mut Budget,
        observer: &mut impl Observer<Cell, Self::Length>,
    ) -> Result<RawOutcome<Self::Length>, Error>;
}

impl<S, H, St> Engine for AStar<'_, S, H, St>
where
    S: Space<State = Cell, Action = (), Cost: Length>,
    H: Heuristic<Cell, (), Cost = S::Cost>,
    St: Store<S>,
{
    type Length = S::Cost;

    fn advance(
        &mut self,
        moves: Moves,
        budget: &mut Budget,
        observer: &mut impl Observer<Cell, S::Cost>,
    ) -> Result<RawOutcome<S::Cost>, Error> {
        // `run_with` would also recover each move by expanding the path again. The cells suffice.
        let outcome = self.next_goal(budget, observer)?;
        Ok(outcome.map(|node| Path::from_trail(moves, self.trail(node)), |cost| cost))
    }
}

impl Engine for Bfs<Steps<'_>, &Goals, &mut RankedSet<Cell>> {
    type Length = u64;

    fn advance(
        &mut self,
        moves: Moves,
        budget: &mut Budget,
        observer: &mut impl Observer<Cell, u64>,
    ) -> Result<RawOutcome<u64>, Error> {
        Ok(through_cells(self.run_with(budget, observer)?, moves))
    }
}

impl Engine for Bidirectional<Steps<'_>, &mut RankedSet<Cell>> {
    type Length = u64;

    fn advance(
        &mut self,
        moves: Moves,
        budget: &mut Budget,
        observer: &mut impl Observer<Cell, u64>,
    ) -> Result<RawOutcome<u64>, Error> {
        Ok(through_cells(self.run_with(budget, observer)?, moves))
    }
}

/// Keeps only the turning points of a path that lists every cell.
fn through_cells(
    outcome: search_core::Outcome<search_core::Path<Cell, ()>, u64>,
    moves: Moves,
) -> RawOutcome<u64> {
    outcome.map(|cells| Path::from_trail(moves, cells.states().iter().rev().copied()), |cost| cost)
}
