//! The parts that a grid search gives the engine besides its space: goals, an open list and stores.

pub(crate) mod distance_store;
pub(crate) mod footprint;
pub(crate) mod goals;
pub(crate) mod open_list;
pub(crate) mod sparse_store;
pub(crate) mod tiled_store;
