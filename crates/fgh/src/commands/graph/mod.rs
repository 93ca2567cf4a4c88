//! `fgh graph`: the k shortest walks or simple paths.

mod args;
mod command;
mod file_options;
mod parallel_edges;
mod queries;
mod route_line;
mod routes;
mod writer;

pub(crate) use command::Command;
