//! The routes between two vertices, in order of cost.
//!
//! Each module uses only those above it:
//!
//! - `tree`: the shortest-path tree towards the target, grown on demand.
//! - `search`: the trait that every method of listing routes implements.
//! - `walks` and `paths`: the methods, a textbook one and a fast one for each. `shortest`: the
//!   method for a single route.
//! - `cutoff`: where a list ends. `overflow_check`: whether a list that met an overflow is complete.
//! - `route`, `iterator` and `query`: the public types.
//! - `alternatives`: routes that differ from each other, by a heuristic method.

pub(crate) mod alternatives;
mod cutoff;
pub(crate) mod iterator;
mod overflow_check;
mod paths;
pub(crate) mod query;
pub(crate) mod route;
mod search;
mod shortest;
pub(crate) mod tree;
mod walks;
