//! `fgh graph`: routes between two vertices, and the distances from one.

mod args;
mod avoiding;
mod command;
mod distances;
mod file_options;
mod listing;
mod parallel_edges;
mod preparation;
mod route_line;
mod routes;
mod writer;

pub(crate) use command::Command;
