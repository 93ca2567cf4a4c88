//! `fgh graph`: routes between two vertices, distances, and cost matrices.

mod args;
mod avoiding;
mod command;
mod distances;
mod file_options;
mod listing;
mod matrix;
mod parallel_edges;
mod preparation;
mod route_line;
mod routes;
mod writer;

pub(crate) use command::Command;
