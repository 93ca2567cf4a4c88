//! The k best plans in a space that may be infinite: walks, which may repeat states, and simple paths,
//! which may not. Both come lazily, cheapest first, and need only successors.
//!
//! For a finite space that is asked for very many, `Graph::from_space` of the `graphs` crate leads to
//! faster methods.

mod explored_graph;
mod simple_paths;
mod spur_space;
mod walk_store;
mod walks;

pub use simple_paths::SimplePaths;
pub use walks::Walks;
