//! Costs without routes: from some vertices to all others, and between two lists of vertices.

pub(crate) mod matrix;
pub(crate) mod nearest_first;
mod one_to_many;
