//! The public ways to run a query.

use std::borrow::BorrowMut;
use std::fmt;

use search_core::{Budget, Limits, Observer};

use super::engine::Outcome;
use super::finder::Finder;
use super::map::AsMap;
use super::state::QueryState;
use crate::model::cell::Point;
use crate::model::error::Error;

impl Finder {
    /// Finds a shortest path from `start` to `goal`. To set limits, use [`search`](Self::search).
    ///
    /// # Errors
    ///
    /// As for [`search`](Self::search) and [`Search::run`].
    #[doc(alias = "shortest_path")]
    pub fn find(&mut self, map: impl AsMap, start: Point, goal: Point) -> Result<Outcome, Error> {
        let map = map.view();
        let mut query = QueryState::begin(self, map, start, &[goal])?;
        query.run(self, map, &mut Limits::new().start(), &mut ())
    }

    /// Sets up a search from `start` to the nearest of `goals`.
    ///
    /// # Errors
    ///
    /// A point is off the map or blocked, the query would [leave water](Error::LeavesWater), or the
    /// algorithm does not suit the grid.
    pub fn search<M: AsMap>(
        &mut self,
        map: M,
        start: Point,
        goals: &[Point],
    ) -> Result<Search<M, &mut Self>, Error> {
        let mut search = Search::new(self, map);
        search.begin(start, goals)?;
        Ok(search)
    }

    /// Sets up a [`search`](Self::search) that gets as close as it can. Where no goal can be
    /// reached, it finds a shortest path to the reachable cell that is closest to one in a straight
    /// line, and says that it [falls short](Search::falls_short). Of several such cells it takes the
    /// cheapest to reach.
    ///
    /// Choosing that cell needs the regions. A [`Map`](crate::Map) keeps them, but on a bare grid each
    /// query finds them again, after searching all that the start can reach. Neither finding them nor
    /// a resumed choice of the cell checks the clock, so they may overrun a time limit.
    ///
    /// # Errors
    ///
    /// As for [`search`](Self::search), but a goal may be blocked.
    ///
    /// # Examples
    ///
    /// ```
    /// use grids::{Finder, Grid, Point};
    ///
    /// let halves = Grid::from_fn(9, 1, |point| point.x != 4)?;
    /// let mut finder = Finder::new();
    /// let mut search = finder.search_towards(&halves, Point::new(0, 0), &[Point::new(8, 0)])?;
    /// let solution = search.run()?.found().unwrap();
    /// assert!(search.falls_short());
    /// assert_eq!(solution.path().points(), [Point::new(0, 0), Point::new(3, 0)]);
    /// # Ok::<(), grids::Error>(())
    /// ```
    #[doc(alias("nearest", "closest"))]
    pub fn search_towards<M: AsMap>(
        &mut self,
        map: M,
        start: Point,
        goals: &[Point],
    ) -> Result<Search<M, &mut Self>, Error> {
        let mut search = Search::new(self, map);
        search.begin_towards(start, goals)?;
        Ok(search)
    }
}

/// A query on the map `M`, in the memory of the finder `F`, which is owned or borrowed. Running a
/// stopped search resumes it, and running a finished one repeats its answer.
///
/// # Examples
///
/// ```
/// use grids::{Algorithm, Finder, Grid, Outcome, OwnedSearch, Point};
/// use search_core::Limits;
///
/// let finder = Finder::new().algorithm(Algorithm::AStar);
/// let mut search = OwnedSearch::new(finder, Grid::new(50, 1)?);
/// search.begin(Point::new(0, 0), &[Point::new(49, 0)])?;
///
/// let one_frame = Limits::new().nodes(30);
/// assert!(matches!(search.run_within(&one_frame)?, Outcome::Stopped(_)));
/// assert_eq!(search.run_within(&one_frame)?.cost(), Some(49.0));
/// # Ok::<(), grids::Error>(())
/// ```
#[doc(alias("PausedSearch", "time_sliced", "incremental"))]
pub struct Search<M, F> {
    finder: F,
    map: M,
    query: Option<QueryState>,
    /// The outcome of the query, once it has finished.
    answer: Option<Outcome>,
}

/// A [`Search`] that owns its finder. With a [`Grid`](crate::Grid) or an `Arc` as its map it borrows
/// nothing, so it can wait in a struct between the frames of a game, or move to another thread.
pub type OwnedSearch<M> = Search<M, Finder>;

impl<M: AsMap, F: BorrowMut<Finder>> Search<M, F> {
    /// Returns a search that has no query yet.
    pub fn new(finder: F, map: M) -> Self {
        Self { finder, map, query: None, answer: None }
    }

    /// Drops any query in progress, and begins one from `start` to the nearest of `goals`.
    ///
    /// # Errors
    ///
    /// As for [`Finder::search`]. There is then no query.
    pub fn begin(&mut self, start: Point, goals: &[Point]) -> Result<(), Error> {
        self.drop_query();
        self.query =
            Some(QueryState::begin(self.finder.borrow_mut(), self.map.view(), start, goals)?);
        Ok(())
    }

    /// Like [`begin`](Self::begin), but the query gets as close as it can if no goal is reachable.
    ///
    /// # Errors
    ///
    /// As for [`Finder::search_towards`]. There is then no query.
    pub fn begin_towards(&mut self, start: Point, goals: &[Point]) -> Result<(), Error> {
        self.drop_query();
        let finder = self.finder.borrow_mut();
        self.query = Some(QueryState::begin_towards(finder, self.map.view(), start, goals)?);
        Ok(())
    }

    /// Searches with no limits.
    ///
    /// # Errors
    ///
    /// [`Error::NoQuery`]. Or [`Error::Stopped`] if the system has no more memory, and no limit was set on it.
    pub fn run(&mut self) -> Result<Outcome, Error> {
        self.run_within(&Limits::new())
    }

    /// Searches until done or stopped by `limits`. Nodes and time count from this call.
    ///
    /// # Errors
    ///
    /// As for [`run`](Self::run).
    pub fn run_within(&mut self, limits: &Limits) -> Result<Outcome, Error> {
        self.run_with(&mut limits.start(), &mut ())
    }

    /// Searches on a budget that other work may share, and reports to `observer`.
    ///
    /// # Errors
    ///
    /// As for [`run`](Self::run).
    pub fn run_with(
        &mut self,
        budget: &mut Budget,
        observer: &mut impl Observer<Point, f64>,
    ) -> Result<Outcome, Error> {
        let Some(query) = &mut self.query else { return Err(Error::NoQuery) };
        if let Some(answer) = &self.answer {
            return Ok(answer.clone());
        }
        let outcome = query.run(self.finder.borrow_mut(), self.map.view(), budget, observer)?;
        if !matches!(outcome, Outcome::Stopped(_)) {
            self.answer = Some(outcome.clone());
        }
        Ok(outcome)
    }

    /// Returns whether a search [towards](Finder::search_towards) its goals has proven them all
    /// unreachable. Its outcomes then describe the path to the closest cell.
    pub fn falls_short(&self) -> bool {
        self.query.as_ref().is_some_and(QueryState::falls_short)
    }

    /// Returns the map.
    pub fn map(&self) -> &M {
        &self.map
    }

    /// Returns the map, to edit or replace it. That drops the query, so [`begin`](Self::begin) again.
    pub fn map_mut(&mut self) -> &mut M {
        self.drop_query();
        &mut self.map
    }

    fn drop_query(&mut self) {
        self.query = None;
        self.answer = None;
    }
}

/// Leaves out the nodes, which may be millions.
impl<M, F> fmt::Debug for Search<M, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Search").field("has_query", &self.query.is_some()).finish_non_exhaustive()
    }
}
