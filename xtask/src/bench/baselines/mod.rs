//! What a careful user of `pathfinding` or `petgraph` would write, and the inputs of the two units.
//!
//! This code is timed. A change that makes it faster or slower moves every ratio to it.

pub(crate) mod fifteen;
pub(crate) mod grid_astar;
pub(crate) mod korf;
pub(crate) mod new_york;
pub(crate) mod raster;
pub(crate) mod topspin;
