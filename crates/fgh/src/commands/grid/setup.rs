//! The arguments that `path` and `scen` share, and the map that they describe.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, anyhow, bail, ensure};
use clap::builder::BoolishValueParser;
use clap::{Args, ValueEnum};
use grids::read::{Maze, ReadError, Reader, Terrain};
use grids::{Finder, Grid, Map, Moves};

use super::search::Preparation;
use crate::io::{console, input};
use crate::options::{Format, LimitOptions, Threads};
use crate::report;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Connectivity {
    #[value(name = "4")]
    Four,
    #[value(name = "8")]
    Eight,
}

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
    /// A maze or a table in plain text, a PNG or PNM picture, a Moving AI map, an ESRI raster, or - for standard input
    pub(super) map: PathBuf,
    /// What the cells mean: `numbers` for costs with 0 a wall, or a legend such as '.=1,~=5,*=wall'
    #[arg(long, value_name = "LEGEND", allow_hyphen_values = true, overrides_with = "terrain")]
    terrain: Option<Terrain>,
    /// The lines of the file that hold the rows, such as 2-9 or 2-
    #[arg(long, value_name = "FIRST-LAST", value_parser = parse_span, overrides_with = "lines")]
    lines: Option<RangeInclusive<u32>>,
    /// The columns that are cells, from 1, such as 2-9 or 2-
    #[arg(long, value_name = "FIRST-LAST", value_parser = parse_span, overrides_with = "columns")]
    columns: Option<RangeInclusive<u32>>,
    /// Whether spaces separate the cells, where that is unclear
    #[arg(long, value_name = "yes|no", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    spaced: Option<bool>,
    /// Whether steps may be diagonal
    #[arg(long, default_value = "8")]
    moves: Connectivity,
    /// A diagonal step needs only one open cell beside it
    #[arg(long)]
    cut_corners: bool,
    /// A diagonal step may pass even between two walls
    #[arg(long)]
    cut_between: bool,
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

/// Takes `2-9`, or `2-` for all from the second.
fn parse_span(text: &str) -> Result<RangeInclusive<u32>, &'static str> {
    const EXPECTED: &str = "expected a range from 1 up, such as 2-9 or 2-";
    let (first, last) = text.split_once('-').ok_or(EXPECTED)?;
    let first = first.parse().map_err(|_| EXPECTED)?;
    let last = if last.is_empty() { u32::MAX } else { last.parse().map_err(|_| EXPECTED)? };
    if first == 0 || last < first { Err(EXPECTED) } else { Ok(first..=last) }
}

impl Setup {
    /// Checks that the options go together, and reads the map.
    pub(super) fn read_maze(&self) -> Result<Maze> {
        let moves = self.moves()?;
        let counts_steps = matches!(self.algorithm, Algorithm::Bfs | Algorithm::Bidirectional);
        ensure!(
            !counts_steps || moves == Moves::Four,
            "breadth-first search counts steps, so it needs --moves 4"
        );
        ensure!(
            !self.prepare || matches!(self.algorithm, Algorithm::Auto | Algorithm::Jps),
            "--prepare needs --algorithm auto or jps"
        );
        let mut maze = self.read_map()?;
        maze.grid = maze.grid.with_moves(moves);
        let needs_equal_cells = !matches!(self.algorithm, Algorithm::Auto | Algorithm::Astar);
        ensure!(
            maze.grid.is_uniform() || !needs_equal_cells,
            "the costs from --terrain need --algorithm auto or astar"
        );
        Ok(maze)
    }

    fn read_map(&self) -> Result<Maze> {
        let mut reader = Reader::new().terrain(self.terrain.clone().unwrap_or_default());
        if let Some(lines) = &self.lines {
            reader = reader.lines(lines.clone());
        }
        if let Some(columns) = &self.columns {
            reader = reader.columns(columns.clone());
        }
        if let Some(spaced) = self.spaced {
            reader = reader.spaced(spaced);
        }
        let file = input::open_text_or_binary(&self.map, grids::read::is_binary)?;
        console::with_progress(|_| "reading the map".to_owned(), || reader.read(file))
            .map_err(|error| in_file(&input::name(&self.map), &error))
    }

    fn moves(&self) -> Result<Moves> {
        match self.moves {
            Connectivity::Four if self.cut_corners => bail!("--cut-corners needs --moves 8"),
            Connectivity::Four if self.cut_between => bail!("--cut-between needs --moves 8"),
            Connectivity::Four => Ok(Moves::Four),
            Connectivity::Eight if self.cut_between => Ok(Moves::EightCuttingBetween),
            Connectivity::Eight if self.cut_corners => Ok(Moves::EightCuttingCorners),
            Connectivity::Eight => Ok(Moves::Eight),
        }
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

/// Names the map or the scenario that an error is in.
pub(super) fn in_file(name: &str, error: &ReadError) -> anyhow::Error {
    anyhow!(report::in_file(name, error, error.line.is_some()))
}
