//! The algorithms that a caller can choose, and the method that each resolves to on a given grid.

use crate::model::error::Error;
use crate::model::grid::Grid;
use crate::model::moves::Moves;

/// A way to search. Each gives a shortest path, though not always the same one.
///
/// # Examples
///
/// ```
/// use grids::{Algorithm, Finder, Grid, Point};
///
/// let field = Grid::new(100, 100)?;
/// let expansions = |algorithm| {
///     let mut finder = Finder::new().algorithm(algorithm);
///     finder.find(&field, Point::new(0, 0), Point::new(99, 40)).unwrap().stats().expanded
/// };
/// assert!(expansions(Algorithm::AStar) >= 99);
/// assert_eq!(expansions(Algorithm::JumpPoints), 1);
/// # Ok::<(), grids::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Algorithm {
    /// Jump points, or A* where cells have costs or obstacles are densely scattered. A* also takes
    /// over a query on which jumping turns out to be slower. It suits every grid.
    #[default]
    Auto,
    /// Breadth-first search, for 4-way moves over cells of equal cost. It visits every cell that is
    /// nearer than the goal, and keeps a bit for each cell of the map.
    #[doc(alias("lee", "wavefront"))]
    Bfs,
    /// Breadth-first search from both ends, also for 4-way moves over cells of equal cost. On open
    /// ground it visits about half as many cells.
    Bidirectional,
    /// A* under Manhattan or octile distance, cell by cell. It suits every grid, and takes 12 bytes
    /// for each cell in the area that it visits.
    #[doc(alias("A*", "canonical_astar"))]
    AStar,
    /// Jump point search, for cells of equal cost. It is A* that queues only the cells at which a
    /// shortest path may turn around a wall, so it gains most on maps with large open areas.
    #[doc(alias = "JPS")]
    JumpPoints,
}

/// How a query is searched.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Method {
    Bfs,
    Bidirectional,
    AllSteps,
    TerrainSteps,
    CanonicalSteps,
    JumpPoints,
}

impl Algorithm {
    /// Returns the method for `grid`. `has_tables` is true if the query can use stored jumps.
    pub(super) fn method(self, grid: &Grid, has_tables: bool) -> Result<Method, Error> {
        let steps_are_equal = grid.moves() == Moves::Four && grid.is_uniform();
        match self {
            Self::Bfs | Self::Bidirectional if !steps_are_equal => Err(Error::UnequalSteps),
            Self::Bfs => Ok(Method::Bfs),
            Self::Bidirectional => Ok(Method::Bidirectional),
            Self::JumpPoints if !grid.is_uniform() => Err(Error::UnequalCells),
            Self::AStar if !grid.is_uniform() => Ok(Method::AllSteps),
            Self::Auto if !grid.is_uniform() => Ok(Method::TerrainSteps),
            Self::AStar => Ok(Method::CanonicalSteps),
            // Among dense obstacles, scanned jumps are too short to beat steps. Stored jumps still
            // do.
            Self::Auto if grid.is_noisy() && !has_tables => Ok(Method::CanonicalSteps),
            Self::Auto | Self::JumpPoints => Ok(Method::JumpPoints),
        }
    }
}
