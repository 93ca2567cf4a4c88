//! `fgh grid`: shortest paths and cost surfaces in mazes, on game maps and on rasters.

// What the subcommands share.
mod answer;
mod map_options;
mod search;
mod setup;

mod command;
mod distances;
mod map_names;
mod path;
mod scen;

pub(crate) use command::Command;
