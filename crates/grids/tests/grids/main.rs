//! The grids through their public API.

mod drawings;
mod forms;
mod nearest;
mod oracle;
mod owned;
mod paths;
mod rasters;
mod reading;
mod terrain;
mod water;
