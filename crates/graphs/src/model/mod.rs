//! The graph, and what can be wrong with one.

pub(crate) mod adjacency;
pub(crate) mod avoided;
pub(crate) mod error;
pub(crate) mod graph;
pub(crate) mod ids;
pub(crate) mod numbered;
mod parallels;
pub(crate) mod pool;
pub(crate) mod subgraph;
mod zones;
