//! The grid as a search space, from slowest to fastest: all `steps`, only the canonical steps,
//! `jump_points` found by a `scanner`, and `stored_jumps` from a `jump_table`. `terrain` has steps over
//! cells with costs, and `coarse_steps` serve only to measure their distances for landmarks.

pub(crate) mod coarse_steps;
pub(crate) mod jump_points;
pub(crate) mod jump_table;
pub(crate) mod scanner;
pub(crate) mod steps;
pub(crate) mod stored_jumps;
pub(crate) mod terrain;
