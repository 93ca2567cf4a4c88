//! The grids through their public API.

mod oracle;
mod paths;
mod reading;
