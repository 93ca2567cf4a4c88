//! Complete distance tables: a search from the goals or the sources, to the end.

mod layered;
mod table;

pub use table::{DistanceTable, build_by_dijkstra};
