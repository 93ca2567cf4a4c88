//! Shortest paths between given cells: the choice of a method, and running it.
//!
//! A `search` is the public handle of a query, whose `state` lasts until the answer. For each run of
//! the query, the `finder` builds a search of the `engine` on the `map`.

pub(crate) mod algorithm;
pub(crate) mod engine;
pub(crate) mod finder;
pub(crate) mod map;
mod race;
pub(crate) mod search;
mod state;
