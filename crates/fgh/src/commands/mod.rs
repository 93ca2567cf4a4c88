//! One module for each subcommand of `fgh`. Each exports a `Command`, whose `run` returns the status.
//!
//! The doc comments on `clap` types and their fields are the text of `--help`.

pub(crate) mod blocks;
pub(crate) mod graph;
pub(crate) mod grid;
pub(crate) mod judge;
pub(crate) mod puzzle;
pub(crate) mod rotation;
pub(crate) mod tables;
pub(crate) mod tiles;
pub(crate) mod work;
