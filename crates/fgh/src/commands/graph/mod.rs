//! `fgh graph`: the k shortest walks or simple paths, and the distances from a vertex.

mod args;
mod command;
mod distances;
mod file_options;
mod max_cost;
mod parallel_edges;
mod queries;
mod route_line;
mod routes;
mod writer;

pub(crate) use command::Command;
