//! A query that holds its finder and its map.

use std::fmt;

use search_core::{Budget, Limits, Observer};

use super::finder::Finder;
use super::map::AsMap;
use super::state::{Outcome, QueryState};
use crate::model::error::Error;
use crate::model::point::Point;

/// A [`Search`](crate::Search) that owns its finder and its map. It borrows nothing, so it can wait
/// in a struct between the frames of a game, or move to another thread.
///
/// The map is anything that is [`AsMap`]: a [`Grid`](crate::Grid) of its own, or an `Arc` of a grid
/// or of one that is [prepared](crate::Prepared::build_shared), which many searches share. It takes
/// one query after another, and keeps its memory.
///
/// # Examples
///
/// ```
/// use grids::{Algorithm, Finder, Grid, Outcome, OwnedSearch, Point};
/// use search_core::Limits;
/// use std::sync::Arc;
///
/// struct Unit {
///     search: OwnedSearch<Arc<Grid>>,
/// }
///
/// let world = Arc::new(Grid::new(50, 1)?);
/// let finder = Finder::new().algorithm(Algorithm::AStar);
/// let mut unit = Unit { search: OwnedSearch::new(finder, Arc::clone(&world)) };
/// unit.search.begin(Point::new(0, 0), &[Point::new(49, 0)])?;
///
/// let one_frame = Limits::new().nodes(30);
/// assert!(matches!(unit.search.run_within(&one_frame)?, Outcome::Stopped(_)));
/// assert_eq!(unit.search.run_within(&one_frame)?.cost(), Some(49.0));
/// # Ok::<(), grids::Error>(())
/// ```
#[doc(alias("PausedSearch", "time_sliced", "incremental"))]
pub struct OwnedSearch<M> {
    finder: Finder,
    map: M,
    query: Option<QueryState>,
}

impl<M: AsMap> OwnedSearch<M> {
    /// Returns a search that has no query yet.
    pub fn new(finder: Finder, map: M) -> Self {
        Self { finder, map, query: None }
    }

    /// Drops any query in progress, and turns to one from `start` to the nearest of `goals`.
    ///
    /// # Errors
    ///
    /// As for [`Finder::search`]. There is then no query.
    pub fn begin(&mut self, start: Point, goals: &[Point]) -> Result<(), Error> {
        self.query = None;
        let workspace = &mut self.finder.workspace;
        self.query = Some(QueryState::begin(workspace, self.map.as_map(), start, goals)?);
        Ok(())
    }

    /// Does as [`begin`](Self::begin), with a query that gets as close as it can.
    ///
    /// # Errors
    ///
    /// As for [`Finder::search_towards`]. There is then no query.
    pub fn begin_towards(&mut self, start: Point, goals: &[Point]) -> Result<(), Error> {
        self.query = None;
        let workspace = &mut self.finder.workspace;
        self.query = Some(QueryState::begin_towards(workspace, self.map.as_map(), start, goals)?);
        Ok(())
    }

    /// Searches with no limits.
    ///
    /// # Errors
    ///
    /// [`Error::NoQuery`], or as for [`Search::run`](crate::Search::run).
    pub fn run(&mut self) -> Result<Outcome, Error> {
        self.run_within(&Limits::new())
    }

    /// Searches until done or stopped by `limits`. Nodes and time count from this call.
    ///
    /// # Errors
    ///
    /// [`Error::NoQuery`], or as for [`Search::run`](crate::Search::run).
    pub fn run_within(&mut self, limits: &Limits) -> Result<Outcome, Error> {
        self.run_with(&mut limits.start(), &mut ())
    }

    /// Searches on a budget that other work may share, and reports to `observer`.
    ///
    /// # Errors
    ///
    /// [`Error::NoQuery`], or as for [`Search::run`](crate::Search::run).
    pub fn run_with(
        &mut self,
        budget: &mut Budget,
        observer: &mut impl Observer<Point, f64>,
    ) -> Result<Outcome, Error> {
        let Some(query) = &mut self.query else { return Err(Error::NoQuery) };
        query.run(&mut self.finder.workspace, self.map.as_map(), budget, observer)
    }

    /// Returns whether the query [falls short](crate::Search::falls_short) of its goals.
    pub fn falls_short(&self) -> bool {
        self.query.as_ref().is_some_and(QueryState::falls_short)
    }

    /// Returns the map.
    pub fn map(&self) -> &M {
        &self.map
    }

    /// Returns the map, to edit or replace it. That drops the query, whose nodes would no longer be
    /// true, so [`begin`](Self::begin) again.
    pub fn map_mut(&mut self) -> &mut M {
        self.query = None;
        &mut self.map
    }

    /// Gives back the finder and the map.
    pub fn into_parts(self) -> (Finder, M) {
        (self.finder, self.map)
    }
}

/// Shows none of the nodes, which may be millions.
impl<M> fmt::Debug for OwnedSearch<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("OwnedSearch")
            .field("has_query", &self.query.is_some())
            .finish_non_exhaustive()
    }
}
