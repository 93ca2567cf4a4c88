//! Shortest paths in mazes and on game maps.
//!
//! ```
//! use grids::{Finder, Grid, Point};
//!
//! let mut grid = Grid::new(5, 3)?;
//! grid.set_open(Point::new(2, 0), false)?;
//! let mut finder = Finder::new();
//! let solution = finder.find(&grid, Point::new(0, 0), Point::new(4, 0))?.found().unwrap();
//! assert_eq!(solution.path().cells().count(), 5);
//! assert!((solution.cost() - (2.0 + 2.0 * 2f64.sqrt())).abs() < 1e-9);
//! # Ok::<(), grids::Error>(())
//! ```
//!
//! A [`Finder`] picks its method by the grid. For many queries on one grid, wrap it in a [`Map`],
//! which skips unreachable goals and can be [`Prepared`]. A [`Search`] takes limits and resumes after
//! a stop, and an [`OwnedSearch`] is one that can be kept from one frame of a game to the next.

// Each folder uses only those before it: `model`, `parts`, `spaces`, `distances` and `query`.
// `read` uses `model` alone.
mod distances;
mod model;
mod parts;
mod query;
pub mod read;
mod spaces;

pub use distances::field::DistanceField;
pub use model::cell::Point;
pub use model::costs::Step;
pub use model::error::Error;
pub use model::grid::{Grid, MAX_SIDE};
pub use model::moves::Moves;
pub use model::path::Path;
pub use model::regions::Regions;
pub use query::algorithm::Algorithm;
pub use query::engine::Outcome;
pub use query::finder::Finder;
pub use query::map::{AsMap, LazyRegions, Map, Prepared};
pub use query::search::{OwnedSearch, Search};
