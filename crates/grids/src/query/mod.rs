//! Shortest paths between given cells: the choice of a method, and running it.
//!
//! A `finder` or an `owned_search` begins a query, whose `state` lasts until the answer. For each
//! run of it, the `workspace` puts together a search of the `engine` on the `map`.

pub(crate) mod algorithm;
pub(crate) mod engine;
pub(crate) mod finder;
pub(crate) mod lazy_regions;
pub(crate) mod map;
pub(crate) mod owned_search;
pub(crate) mod prepared;
pub(crate) mod race;
pub(crate) mod search;
pub(crate) mod state;
pub(crate) mod workspace;
