//! The grid itself: its cells, the steps between them, and what is connected. Nothing here
//! searches.

pub(crate) mod allocation;
pub(crate) mod bit_planes;
pub(crate) mod canonical;
pub(crate) mod cell;
mod clearance;
pub(crate) mod closest;
pub(crate) mod costs;
pub(crate) mod error;
pub(crate) mod grid;
mod grid_costs;
pub(crate) mod heading;
pub(crate) mod length;
pub(crate) mod moves;
pub(crate) mod path;
pub(crate) mod regions;
pub(crate) mod strips;
