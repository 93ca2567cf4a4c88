//! The arguments that `path` and `scen` share.

use std::sync::Arc;

use anyhow::{Result, ensure};
use clap::{Args, ValueEnum};
use grids::read::Maze;
use grids::{Finder, Grid, Map, Moves};

use super::map_options::MapOptions;
use super::search::Preparation;
use crate::io::console;
use crate::options::{Format, LimitOptions, Threads};

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Algorithm {
    Auto,
    Bfs,
    Bidirectional,
    Astar,
    Jps,
}

#[derive(Args)]
pub(super) struct Setup {
    #[command(flatten)]
    pub(super) map: MapOptions,
    /// How to search; each gives a shortest path. bfs and bidirectional need --moves 4
    #[arg(long, default_value = "auto", ignore_case = true)]
    algorithm: Algorithm,
    /// Build tables for the map first, which pays over many queries
    #[arg(long)]
    pub(super) prepare: bool,
    /// Where no goal can be reached, go to the reachable cell that is closest to one
    #[arg(long)]
    pub(super) nearest: bool,
    /// Leave out the path
    #[arg(long)]
    pub(super) costs_only: bool,
    #[command(flatten)]
    pub(super) format: Format,
    #[command(flatten)]
    pub(super) threads: Threads,
    #[command(flatten)]
    pub(super) limits: LimitOptions,
}

impl Setup {
    /// Checks that the options go together, and reads the map.
    pub(super) fn read_maze(&self) -> Result<Maze> {
        let moves = self.map.moves()?;
        let counts_steps = matches!(self.algorithm, Algorithm::Bfs | Algorithm::Bidirectional);
        ensure!(
            !counts_steps || moves == Moves::Four,
            "breadth-first search counts steps, so it needs --moves 4"
        );
        ensure!(
            !self.prepare || matches!(self.algorithm, Algorithm::Auto | Algorithm::Jps),
            "--prepare needs --algorithm auto or jps"
        );
        let maze = self.map.read()?;
        let needs_equal_cells = !matches!(self.algorithm, Algorithm::Auto | Algorithm::Astar);
        ensure!(
            maze.grid.is_uniform() || !needs_equal_cells,
            "the costs from --terrain need --algorithm auto or astar"
        );
        Ok(maze)
    }

    /// Wraps the grid in a map, which is prepared if `--prepare` was given.
    pub(super) fn prepare(&self, grid: &Arc<Grid>) -> Result<Preparation> {
        let grid = Arc::clone(grid);
        if !self.prepare {
            return Ok(Preparation::Done(Box::new(Map::new(grid))));
        }
        let built = console::with_progress(
            |_| "preparing the map".to_owned(),
            || Map::build_shared(grid, &self.limits.for_preparation()),
        );
        match built {
            Ok(prepared) => Ok(Preparation::Done(Box::new(prepared))),
            Err(grids::Error::Stopped(reason)) => {
                if reason != search_core::StopReason::Cancelled {
                    console::note(
                        "note: --prepare has reached the limit; a search without it might not",
                    );
                }
                Ok(Preparation::Stopped(reason))
            }
            Err(error) => Err(error.into()),
        }
    }

    pub(super) fn finder(&self) -> Finder {
        Finder::new().algorithm(match self.algorithm {
            Algorithm::Auto => grids::Algorithm::Auto,
            Algorithm::Bfs => grids::Algorithm::Bfs,
            Algorithm::Bidirectional => grids::Algorithm::Bidirectional,
            Algorithm::Astar => grids::Algorithm::AStar,
            Algorithm::Jps => grids::Algorithm::JumpPoints,
        })
    }
}
