//! Where queries begin.

use search_core::Limits;

use super::algorithm::Algorithm;
use super::map::Map;
use super::search::Search;
use super::state::{Outcome, QueryState};
use super::workspace::Workspace;
use crate::model::error::Error;
use crate::model::point::Point;
use crate::model::regions::Regions;

/// Finds paths, and keeps its memory from one to the next. Each thread needs its own.
///
/// Every path is a shortest one. A query costs what it explores, whatever the size of the map; one
/// for a goal that cannot be reached explores all that can, unless it is given the [`Regions`].
///
/// # Examples
///
/// ```
/// use grids::{Finder, Grid, Point};
///
/// let corridor = Grid::new(9, 1)?;
/// let exits = [Point::new(0, 0), Point::new(8, 0)];
/// let mut finder = Finder::new();
/// let nearest = finder.search(&corridor, Point::new(6, 0), &exits)?.run()?.found().unwrap();
/// assert_eq!(nearest.path().points(), [Point::new(6, 0), Point::new(8, 0)]);
/// # Ok::<(), grids::Error>(())
/// ```
#[derive(Debug, Default)]
#[doc(alias = "Pathfinder")]
pub struct Finder {
    pub(super) workspace: Workspace,
}

impl Finder {
    /// Returns a finder that picks its method by the map.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the algorithm.
    #[must_use]
    pub fn algorithm(mut self, algorithm: Algorithm) -> Self {
        self.workspace.algorithm = algorithm;
        self
    }

    /// Finds a shortest path from `start` to `goal`, with no limits.
    ///
    /// # Errors
    ///
    /// As for [`search`](Self::search).
    #[doc(alias = "shortest_path")]
    pub fn find<'a>(
        &'a mut self,
        map: impl Into<Map<'a>>,
        start: Point,
        goal: Point,
    ) -> Result<Outcome, Error> {
        let Search { workspace, map, mut query } = self.search(map, start, &[goal])?;
        // There is no second run, so no copy of the path need be kept for one.
        query.advance(workspace, map, &mut Limits::new().start(), &mut ())
    }

    /// Finds a shortest path to the [nearest reachable](Regions::nearest_reachable) cell to `goal`.
    /// [`search_towards`](Self::search_towards) takes several goals, any map, and limits.
    ///
    /// # Errors
    ///
    /// As for [`search`](Self::search), but the goal may be blocked.
    #[doc(alias = "partial_path")]
    pub fn find_towards(
        &mut self,
        regions: &Regions<'_>,
        start: Point,
        goal: Point,
    ) -> Result<Outcome, Error> {
        self.find(regions, start, regions.nearest_reachable(start, goal)?)
    }

    /// Sets up a search from `start` to the nearest of `goals`.
    ///
    /// # Errors
    ///
    /// A point is off the map or blocked, the query would [leave water](Error::LeavesWater), or the
    /// algorithm does not suit the grid.
    pub fn search<'a>(
        &'a mut self,
        map: impl Into<Map<'a>>,
        start: Point,
        goals: &[Point],
    ) -> Result<Search<'a>, Error> {
        let map = map.into();
        let query = QueryState::begin(&mut self.workspace, map, start, goals)?;
        Ok(Search { workspace: &mut self.workspace, map, query })
    }

    /// Sets up a [`search`](Self::search) that gets as close as it can. Where no goal can be
    /// reached, it finds a shortest path to the reachable cell that is closest to one in a straight
    /// line, and says that it [falls short](Search::falls_short). Of several such cells it takes the
    /// cheapest to reach.
    ///
    /// To fall short needs the map's regions. On a bare [`Grid`](crate::Grid) they are found anew
    /// each time, after a search of all that the start can reach. Finding them cannot be paused, nor can a
    /// second try at choosing the cell, so either may overrun a time limit.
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
    /// let parted = Grid::from_fn(9, 1, |point| point.x != 4)?;
    /// let mut finder = Finder::new();
    /// let mut search = finder.search_towards(&parted, Point::new(0, 0), &[Point::new(8, 0)])?;
    /// let solution = search.run()?.found().unwrap();
    /// assert!(search.falls_short());
    /// assert_eq!(solution.path().points(), [Point::new(0, 0), Point::new(3, 0)]);
    /// # Ok::<(), grids::Error>(())
    /// ```
    #[doc(alias("nearest", "closest"))]
    pub fn search_towards<'a>(
        &'a mut self,
        map: impl Into<Map<'a>>,
        start: Point,
        goals: &[Point],
    ) -> Result<Search<'a>, Error> {
        let map = map.into();
        let query = QueryState::begin_towards(&mut self.workspace, map, start, goals)?;
        Ok(Search { workspace: &mut self.workspace, map, query })
    }
}
