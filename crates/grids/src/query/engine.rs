//! The engine's searches on a grid, all run, paused and resumed in one way.
//!
//! Such a search borrows a map and a finder's memory, and lives for one run only. If the run ends
//! with the question open, what the search knows besides that memory is kept as a [`Bookmark`].

use search_core::internal::{Pause, Paused, PausedBfs, PausedBidirectional};
use search_core::parts::{RankedSet, Store};
use search_core::{
    Bfs, Bidirectional, Budget, Error, Heuristic, Observer, Outcome, Searcher, Space,
};

use super::race::{PausedRace, Race};
use crate::model::cell::Cell;
use crate::model::moves::Moves;
use crate::model::path::Path;
use crate::parts::goals::Goals;
use crate::parts::memory::AStar;
use crate::spaces::jump_points::JumpSpace;
use crate::spaces::steps::Steps;

/// An outcome whose costs are in fixed point.
pub(super) type ExactOutcome = Outcome<Path, u64>;

/// Where a search stands between two runs. Each is boxed, since most queries need none.
#[derive(Default)]
pub(super) enum Bookmark {
    #[default]
    Unstarted,
    AStar(Box<Paused<u64>>),
    Race(Box<PausedRace>),
    Bfs(Box<PausedBfs<u64>>),
    Bidirectional(Box<PausedBidirectional<u64>>),
}

/// One run of a search: what it may spend, who watches it, and where it begins and ends.
pub(super) struct Run<'r, O> {
    pub(super) moves: Moves,
    pub(super) bookmark: &'r mut Bookmark,
    pub(super) budget: &'r mut Budget,
    pub(super) observer: &'r mut O,
}

impl<O: Observer<Cell, u64>> Run<'_, O> {
    /// Runs a search that is set up as it was for the last run.
    ///
    /// Kept out of line, so that the loop of each kind of search has the registers to itself.
    #[inline(never)]
    pub(super) fn of(self, mut search: impl Engine) -> Result<ExactOutcome, Error> {
        if !matches!(self.bookmark, Bookmark::Unstarted) {
            search = search.resumed_at(std::mem::take(self.bookmark));
        }
        let result = search.advance(self.moves, self.budget, self.observer);
        // After an error, too: the search repeats that if it is run again.
        if matches!(result, Ok(Outcome::Stopped(_)) | Err(_)) {
            *self.bookmark = search.into_bookmark();
        }
        result
    }
}

pub(super) trait Engine {
    fn advance(
        &mut self,
        moves: Moves,
        budget: &mut Budget,
        observer: &mut impl Observer<Cell, u64>,
    ) -> Result<ExactOutcome, Error>;

    fn into_bookmark(self) -> Bookmark;

    /// Given a bookmark of another kind, the search starts afresh.
    fn resumed_at(self, bookmark: Bookmark) -> Self;
}

impl<S, H, St> Engine for AStar<'_, S, H, St>
where
    S: Space<State = Cell, Action = (), Cost = u64>,
    H: Heuristic<Cell, (), Cost = u64>,
    St: Store<S>,
{
    fn advance(
        &mut self,
        moves: Moves,
        budget: &mut Budget,
        observer: &mut impl Observer<Cell, u64>,
    ) -> Result<ExactOutcome, Error> {
        // The engine's own path would look each move up among the successors again. The cells suffice.
        let outcome = self.next_goal(budget, observer)?;
        Ok(outcome.map(|node| Path::from_trail(moves, self.trail(node)), |cost| cost))
    }

    fn into_bookmark(self) -> Bookmark {
        Bookmark::AStar(Box::new(self.pause()))
    }

    fn resumed_at(self, bookmark: Bookmark) -> Self {
        if let Bookmark::AStar(paused) = bookmark { self.resuming(*paused) } else { self }
    }
}

impl<J: JumpSpace, H: Heuristic<Cell, (), Cost = u64>> Engine for Race<'_, J, H> {
    fn advance(
        &mut self,
        _: Moves,
        budget: &mut Budget,
        observer: &mut impl Observer<Cell, u64>,
    ) -> Result<ExactOutcome, Error> {
        self.run(budget, observer)
    }

    fn into_bookmark(self) -> Bookmark {
        Bookmark::Race(Box::new(self.pause()))
    }

    fn resumed_at(self, bookmark: Bookmark) -> Self {
        if let Bookmark::Race(paused) = bookmark { self.resuming(*paused) } else { self }
    }
}

impl Engine for Bfs<Steps<'_>, &Goals, &mut RankedSet<Cell>> {
    fn advance(
        &mut self,
        moves: Moves,
        budget: &mut Budget,
        observer: &mut impl Observer<Cell, u64>,
    ) -> Result<ExactOutcome, Error> {
        Ok(through_cells(self.run_with(budget, observer)?, moves))
    }

    fn into_bookmark(self) -> Bookmark {
        Bookmark::Bfs(Box::new(self.pause()))
    }

    fn resumed_at(self, bookmark: Bookmark) -> Self {
        if let Bookmark::Bfs(paused) = bookmark { self.resuming(*paused) } else { self }
    }
}

impl Engine for Bidirectional<Steps<'_>, &mut RankedSet<Cell>> {
    fn advance(
        &mut self,
        moves: Moves,
        budget: &mut Budget,
        observer: &mut impl Observer<Cell, u64>,
    ) -> Result<ExactOutcome, Error> {
        Ok(through_cells(self.run_with(budget, observer)?, moves))
    }

    fn into_bookmark(self) -> Bookmark {
        Bookmark::Bidirectional(Box::new(self.pause()))
    }

    fn resumed_at(self, bookmark: Bookmark) -> Self {
        if let Bookmark::Bidirectional(paused) = bookmark { self.resuming(*paused) } else { self }
    }
}

/// Keeps only the turning points of a path that lists every cell.
fn through_cells(outcome: Outcome<search_core::Path<Cell, ()>, u64>, moves: Moves) -> ExactOutcome {
    outcome.map(|cells| Path::from_trail(moves, cells.states().iter().rev().copied()), |cost| cost)
}
