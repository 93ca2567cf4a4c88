//! One interface to run, pause and resume each kind of search.
//!
//! A search borrows a map and a finder's memory, so it is built again for each run. If a run is
//! stopped, the rest of the search's state is kept as a [`PausedEngine`].

use std::any::Any;

use search_core::internal::Pause;
use search_core::parts::{RankedSet, Store};
use search_core::{
    BestFirst, Bfs, Bidirectional, Budget, Error, Heuristic, Observer, Outcome, Searcher, Space,
};

use crate::model::cell::Cell;
use crate::model::moves::Moves;
use crate::model::path::Path;
use crate::parts::goals::Goals;
use crate::parts::open_list::OpenList;
use crate::spaces::steps::Steps;

/// An outcome whose costs are in fixed point.
pub(super) type ExactOutcome = Outcome<Path, u64>;

/// A* over the space `S` under the heuristic `H`, in a finder's store `St` and open list.
pub(super) type AStar<'a, S, H, St> = BestFirst<S, &'a Goals, H, &'a mut St, &'a mut OpenList>;

/// The [`Pause::Paused`] of whichever kind of search the query uses.
pub(super) type PausedEngine = Box<dyn Any + Send + Sync>;

/// The arguments of one run of a search.
pub(super) struct Run<'r, O> {
    pub(super) moves: Moves,
    pub(super) paused: &'r mut Option<PausedEngine>,
    pub(super) budget: &'r mut Budget,
    pub(super) observer: &'r mut O,
}

impl<O: Observer<Cell, u64>> Run<'_, O> {
    /// Runs `search`, which must be built as it was for the query's previous run.
    ///
    /// Kept out of line, so that the loop of each kind of search has the registers to itself.
    #[inline(never)]
    pub(super) fn of<E: Engine>(mut self, mut search: E) -> Result<ExactOutcome, Error> {
        if let Some(Ok(paused)) = self.paused.take().map(|paused| paused.downcast()) {
            search = search.resuming(*paused);
        }
        let result = search.advance(&mut self);
        // A search that failed is kept too, so that running it again repeats the error.
        if matches!(result, Ok(Outcome::Stopped(_)) | Err(_)) {
            *self.paused = Some(Box::new(search.pause()));
        }
        result
    }
}

/// A search that can be run, and paused between runs.
pub(super) trait Engine: Pause<Paused: Any + Send + Sync> {
    fn advance(
        &mut self,
        run: &mut Run<'_, impl Observer<Cell, u64>>,
    ) -> Result<ExactOutcome, Error>;
}

impl<S, H, St> Engine for AStar<'_, S, H, St>
where
    S: Space<State = Cell, Action = (), Cost = u64>,
    H: Heuristic<Cell, (), Cost = u64>,
    St: Store<S>,
{
    fn advance(
        &mut self,
        run: &mut Run<'_, impl Observer<Cell, u64>>,
    ) -> Result<ExactOutcome, Error> {
        // `run_with` would also recover each move by expanding the path again. The cells suffice.
        let outcome = self.next_goal(run.budget, run.observer)?;
        Ok(outcome.map(|node| Path::from_trail(run.moves, self.trail(node)), |cost| cost))
    }
}

impl Engine for Bfs<Steps<'_>, &Goals, &mut RankedSet<Cell>> {
    fn advance(
        &mut self,
        run: &mut Run<'_, impl Observer<Cell, u64>>,
    ) -> Result<ExactOutcome, Error> {
        Ok(through_cells(self.run_with(run.budget, run.observer)?, run.moves))
    }
}

impl Engine for Bidirectional<Steps<'_>, &mut RankedSet<Cell>> {
    fn advance(
        &mut self,
        run: &mut Run<'_, impl Observer<Cell, u64>>,
    ) -> Result<ExactOutcome, Error> {
        Ok(through_cells(self.run_with(run.budget, run.observer)?, run.moves))
    }
}

/// Keeps only the turning points of a path that lists every cell.
fn through_cells(outcome: Outcome<search_core::Path<Cell, ()>, u64>, moves: Moves) -> ExactOutcome {
    outcome.map(|cells| Path::from_trail(moves, cells.states().iter().rev().copied()), |cost| cost)
}
