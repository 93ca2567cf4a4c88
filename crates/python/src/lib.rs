//! `fgh._native`, on which the Python package stands. It converts and calls, and holds no algorithm.
//!
//! Vertices are numbers here, and arrays are contiguous and of one type. The Python half deals with the
//! user's own labels and containers, and `python/fgh/_native.pyi` describes this half to it.

mod graph;
mod graph_files;
mod grid;
mod network;
mod puzzle;
mod running;
mod states;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use super::graph::{Graph, Routes};
    #[pymodule_export]
    use super::graph_files::read_graph;
    #[pymodule_export]
    use super::grid::Grid;
    #[pymodule_export]
    use super::puzzle::{Puzzle, solve_tiles};
    #[pymodule_export]
    use super::states::search;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
