//! The command as its users run it.

mod classics;
mod docs;
mod graph;
mod graph_distances;
mod graph_files;
mod graph_queries;
mod grid;
mod input;
mod json;
mod limits;
mod long_searches;
mod matrices_and_rasters;
mod pictures;
mod puzzle;
mod route_pictures;
mod support;
mod tables;
mod tiles;
mod written_files;
