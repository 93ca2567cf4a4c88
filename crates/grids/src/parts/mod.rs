//! What the grids give the engine beside a space: goals, an open list and stores.

pub(crate) mod distance_store;
pub(crate) mod footprint;
pub(crate) mod goals;
pub(crate) mod open_list;
pub(crate) mod sparse_store;
pub(crate) mod tiled_store;
