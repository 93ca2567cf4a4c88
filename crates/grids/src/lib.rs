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
//! A [`Finder`] picks its method by the map. For many queries on one map, give it the map's
//! [`Regions`], or the map [`Prepared`], in place of the [`Grid`].

mod error;
mod field;
mod finder;
mod geometry;
mod grid;
mod path;
mod planes;
mod prepared;
pub mod read;
mod regions;
mod rules;
mod search;

pub use error::Error;
pub use field::DistanceField;
pub use finder::{Algorithm, Finder, Map, Search};
pub use geometry::Point;
pub use grid::Grid;
pub use path::Path;
pub use prepared::Prepared;
pub use regions::Regions;
pub use rules::Moves;

/// How a search for a path ended. A straight step costs 1 and a diagonal one √2. Paths are compared
/// exactly, and only the result is rounded to a float.
pub type Outcome = search_core::Outcome<Path, f64>;
