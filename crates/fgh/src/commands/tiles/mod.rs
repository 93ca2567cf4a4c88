//! `fgh tiles`: sliding-tile puzzles.

// What the subcommands share.
mod boards;
mod cache_options;
mod goal;
mod method;
pub(super) mod progress;

// The parts of `solve` for long searches.
mod checkpoint;
mod long_search;
mod workers;

mod check;
mod command;
mod compare;
mod play;
mod random;
mod solve;

pub(super) use cache_options::CacheOptions;
pub(crate) use command::Command;
pub(super) use goal::Goal;
