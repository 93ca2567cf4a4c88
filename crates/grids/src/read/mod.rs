//! Grids from files: mazes and tables in plain text, pictures, ESRI ASCII rasters, and Moving AI
//! maps and scenarios.
//!
//! ```
//! let maze = grids::read::Reader::new().read("S.#\n..G\n".as_bytes())?;
//! let outcome = grids::Finder::new().search(&maze.grid, maze.starts[0], &maze.goals)?.run()?;
//! assert_eq!(outcome.found().unwrap().path().cells().count(), 3);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A reading is taken only if the file states it or no other fits. Otherwise the error is
//! [`Cause::Unclear`], with the settings for each reading. Pictures need the feature `pictures`.

mod error;
mod header;
mod lists;
mod maze;
#[cfg(feature = "pictures")]
mod picture;
mod reader;
mod scenario;
mod signature;
mod symbols;
mod table;
mod terrain;
mod text;
mod thousands;

pub use error::{Cause, ReadError};
pub use maze::Maze;
pub use reader::Reader;
pub use scenario::{Query, scenario};
pub use signature::is_binary;
pub use terrain::{Terrain, TerrainError};
