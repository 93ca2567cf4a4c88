//! A query that borrows its finder and its map.

use search_core::{Budget, Limits, Observer};

use super::map::Map;
use super::state::{Outcome, QueryState};
use super::workspace::Workspace;
use crate::model::error::Error;
use crate::model::point::Point;

/// One query, from [`Finder::search`](crate::Finder::search). Running a stopped one again resumes
/// it. To keep one in a struct, use an [`OwnedSearch`](crate::OwnedSearch).
///
/// # Examples
///
/// ```
/// use grids::{Algorithm, Finder, Grid, Outcome, Point};
/// use search_core::Limits;
///
/// let corridor = Grid::new(50, 1)?;
/// let mut finder = Finder::new().algorithm(Algorithm::AStar);
/// let mut search = finder.search(&corridor, Point::new(0, 0), &[Point::new(49, 0)])?;
/// let one_frame = Limits::new().nodes(30);
/// assert!(matches!(search.run_within(&one_frame)?, Outcome::Stopped(_)));
/// assert_eq!(search.run_within(&one_frame)?.cost(), Some(49.0));
/// # Ok::<(), grids::Error>(())
/// ```
pub struct Search<'a> {
    pub(super) workspace: &'a mut Workspace,
    pub(super) map: Map<'a>,
    pub(super) query: QueryState,
}

impl Search<'_> {
    /// Searches with no limits.
    ///
    /// # Errors
    ///
    /// A cost overflows, which takes the highest cell costs over hundreds of thousands of steps. Or
    /// [`Error::Stopped`] if the system has no more memory, and no limit was set on it.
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
        self.query.run(self.workspace, self.map, budget, observer)
    }

    /// Returns whether a search [towards](crate::Finder::search_towards) its goals has proven them
    /// all out of reach. Its outcomes are then about the path to the closest cell.
    pub fn falls_short(&self) -> bool {
        self.query.falls_short()
    }
}
