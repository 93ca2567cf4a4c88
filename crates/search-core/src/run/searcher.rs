//! How every algorithm is run, observed and concluded.

use std::panic::AssertUnwindSafe;

use super::budget::Budget;
use super::limits::Limits;
use super::outcome::{Outcome, Solution, Stats};
use crate::base::{Error, StopReason};
use crate::space::{Path, Space, path};

/// What a search of the space `S` returns.
pub type SearchResult<S> =
    Result<Outcome<Path<<S as Space>::State, <S as Space>::Action>, <S as Space>::Cost>, Error>;

/// An algorithm at work on a problem. Running a stopped searcher again resumes it.
///
/// After a solution, A* and Dijkstra's algorithm continue to the next goal, anytime search to a better
/// solution, and walks and simple paths to the next best. The others repeat their answer.
///
/// A searcher owns its problem, so it can wait in a `Box<dyn Searcher<S>>` between the frames of a
/// game. Every method fails on an invalid or overflowing cost, when the space does, or with
/// [`Error::Stopped`] at a stop that no [limit](Limits) was set for. After a stop or a failure of the
/// space, running again retries that state; any other error is repeated.
///
/// # Examples
///
/// ```
/// use search_core::{Limits, Outcome, Problem, Searcher, from_fn};
///
/// let line = from_fn(|&x: &u32| [((), x + 1, 1)]);
/// let mut search = Problem::new(line, 0).goal(|&x| x == 25).dijkstra();
///
/// let slice = Limits::new().nodes(10);
/// assert!(matches!(search.run_within(&slice)?, Outcome::Stopped(s) if s.lower_bound() == 10));
/// assert_eq!(search.run()?.cost(), Some(25));
/// # Ok::<(), search_core::Error>(())
/// ```
pub trait Searcher<S: Space> {
    /// Searches with no limits.
    fn run(&mut self) -> SearchResult<S> {
        self.run_within(&Limits::new())
    }

    /// Searches until done or stopped by `limits`. Nodes and time count from this call.
    // Every searcher repeats the same line for this. A default could not call `run_with`, which
    // needs `Self: Sized`, and still be called on a `dyn Searcher`.
    fn run_within(&mut self, limits: &Limits) -> SearchResult<S>;

    /// Searches on a budget that other work may share, and reports to `observer`.
    fn run_with(
        &mut self,
        budget: &mut Budget,
        observer: &mut impl Observer<S::State, S::Cost>,
    ) -> SearchResult<S>
    where
        Self: Sized;
}

/// Converts the end of a run into an outcome. `end` is the states of a solution, `None` if there is no
/// solution, or an error, which may be a stop.
pub(crate) fn conclude<S: Space>(
    space: &S,
    end: Result<Option<Vec<S::State>>, Error>,
    lower_bound: S::Cost,
    stats: Stats,
    budget: &Budget,
) -> SearchResult<S> {
    let states = match end {
        Ok(Some(states)) => states,
        Ok(None) => return Ok(Outcome::Exhausted(stats)),
        Err(error) => return Outcome::stopped_by(error, lower_bound, stats, budget),
    };
    let (path, cost) = path::reconstruct(space, states)?;
    let solution = Solution::new(path, cost, lower_bound, stats);
    // A search that does not go in order of cost learns only now what its path costs.
    if cost > budget.max_cost() {
        return Ok(Outcome::stopped(StopReason::Cost, solution.lower_bound(), stats));
    }
    Ok(Outcome::Found(solution))
}

/// Watches a search. `()` watches nothing and compiles to nothing, and a closure
/// `|state: &State| ...` sees each expansion.
#[doc(alias("callback", "visitor"))]
pub trait Observer<State, C> {
    /// Called before the successors of `state` are generated.
    #[inline(always)]
    fn expanded(&mut self, _state: &State) {}

    /// Called when the search has proven that no solution costs less than `bound`.
    #[inline(always)]
    fn bound_raised(&mut self, _bound: C) {}
}

impl<State, C> Observer<State, C> for () {}

impl<State, C, F: FnMut(&State)> Observer<State, C> for F {
    #[inline(always)]
    fn expanded(&mut self, state: &State) {
        self(state);
    }
}

/// For a search that borrows its parts by `&mut`, and whose borrows must end between two runs.
pub trait Pause {
    /// All that the search knows besides its problem and its parts.
    type Paused;

    /// Ends the search's borrows without losing its progress.
    fn pause(self) -> Self::Paused;

    /// Resumes a paused search. `self` must have the same problem, and the same parts as the paused
    /// search left them. Otherwise its answers mean nothing, and it may panic.
    fn resuming(self, paused: Self::Paused) -> Self;
}

/// For a space in which a huge cost means that a move is closed.
pub trait SkipOverflows {
    /// Drops each path whose cost overflows, instead of failing at once. A solution is still cheapest.
    /// A bidirectional search that drops a path and finds no solution fails with [`Error::Overflow`].
    fn skipping_overflows(self) -> Self;
}

/// The error that ended a search, which every later run returns again.
///
/// An error interrupts an expansion, so a state may be stored but never queued, or popped but never
/// stored. Continuing without that state could report a suboptimal path as optimal, or a solvable
/// problem as exhausted. A stop and a failure of the space lose nothing, so they are not kept.
#[derive(Default)]
pub(crate) struct Fault {
    /// Only the box of [`Error::Space`] is not unwind-safe, and that is never kept.
    error: AssertUnwindSafe<Option<Error>>,
}

impl Fault {
    /// Returns the kept error, if an earlier run failed.
    #[inline(always)]
    pub(crate) fn check(&self) -> Result<(), Error> {
        match self.error.as_ref().and_then(Error::copy_if_final) {
            Some(error) => Err(error),
            None => Ok(()),
        }
    }

    /// Passes on the result of a run, and keeps its error if that is final.
    #[inline(always)]
    pub(crate) fn keep<T>(&mut self, result: Result<T, Error>) -> Result<T, Error> {
        if let Err(error) = &result {
            *self.error = error.copy_if_final();
        }
        result
    }
}
