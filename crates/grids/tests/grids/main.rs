//! The grids through their public API.

mod drawings;
mod forms;
mod oracle;
mod paths;
mod reading;
mod terrain;
