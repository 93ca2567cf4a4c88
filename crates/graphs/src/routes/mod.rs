//! The routes between two vertices, in order of cost.
//!
//! Each module uses only those above it:
//!
//! - `tree`: the shortest-path tree towards the target, grown on demand.
//! - `search`: what every method of listing routes offers.
//! - `walks` and `paths`: the methods, a textbook one and a fast one for each.
//! - `shortest`: the method for one route alone. `listed` holds routes that are known already.
//! - `cutoff`: where a list is to end, and `overflow_check`: whether one that has met an overflow is complete.
//! - `route` and `iterator`: the public face of a running method.
//! - `query`: the request that starts one, and `shorthands` for the plainest requests.
//! - `alternatives`: routes that differ, which are not listed in order.

pub(crate) mod alternatives;
mod cutoff;
pub(crate) mod iterator;
mod overflow_check;
mod paths;
pub(crate) mod query;
pub(crate) mod route;
mod search;
mod shortest;
mod shorthands;
pub(crate) mod tree;
mod walks;
