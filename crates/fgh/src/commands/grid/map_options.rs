//! The arguments that describe a map and the steps over it, and the reading of that map.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use anyhow::{Result, anyhow, bail, ensure};
use clap::builder::BoolishValueParser;
use clap::{Args, ValueEnum};
use grids::read::{Maze, ReadError, Reader, Terrain};
use grids::{Error, Grid, Moves, Point};

use crate::io::{console, input};
use crate::report;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Connectivity {
    #[value(name = "4")]
    Four,
    #[value(name = "8")]
    Eight,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Step {
    Enter,
    Mean,
}

#[derive(Args)]
pub(super) struct MapOptions {
    /// A maze or a table in plain text, a PNG or PNM picture, a Moving AI map, an ESRI raster, or - for standard input
    #[arg(value_name = "MAP")]
    pub(super) path: PathBuf,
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
    /// Whether a step costs what the cell that it enters does, or the mean of its two cells
    #[arg(long, default_value = "enter", ignore_case = true)]
    step: Step,
    /// Close every cell whose centre is within this many cells of a wall's centre
    #[arg(long, value_name = "R", value_parser = parse_radius, allow_negative_numbers = true)]
    pub(super) clearance: Option<f64>,
}

fn parse_radius(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|&radius| radius >= 0.0)
        .ok_or("expected a number of cells of at least 0, such as 1.5")
}

/// Takes `2-9`, or `2-` for all from the second.
fn parse_span(text: &str) -> Result<RangeInclusive<u32>, &'static str> {
    const EXPECTED: &str = "expected a range from 1 up, such as 2-9 or 2-";
    let (first, last) = text.split_once('-').ok_or(EXPECTED)?;
    let first = first.parse().map_err(|_| EXPECTED)?;
    let last = if last.is_empty() { u32::MAX } else { last.parse().map_err(|_| EXPECTED)? };
    if first == 0 || last < first { Err(EXPECTED) } else { Ok(first..=last) }
}

/// Takes `3,14`, also in the brackets with which other programs and the JSON print a point.
pub(super) fn parse_point(text: &str) -> Result<Point, &'static str> {
    const EXPECTED: &str = "expected a column and a row, each from 0, such as 3,14";
    let (x, y) = text.trim_matches(['(', ')', '[', ']']).split_once(',').ok_or(EXPECTED)?;
    let x = x.trim().parse().map_err(|_| EXPECTED)?;
    let y = y.trim().parse().map_err(|_| EXPECTED)?;
    Ok(Point::new(x, y))
}

impl MapOptions {
    /// Reads the map, and gives it its rules.
    pub(super) fn read(&self) -> Result<Maze> {
        let moves = self.moves()?;
        let step = if self.step == Step::Mean { grids::Step::Mean } else { grids::Step::Enter };
        let mut maze = self.read_map()?;
        maze.grid = maze.grid.with_moves(moves).with_step(step);
        if let Some(radius) = self.clearance {
            maze.grid = maze.grid.with_clearance(radius)?;
        }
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
        let file = input::open_text_or_binary(&self.path, grids::read::is_binary)?;
        console::with_progress(|_| "reading the map".to_owned(), || reader.read(file))
            .map_err(|error| in_file(&input::name(&self.path), &error))
    }

    pub(super) fn moves(&self) -> Result<Moves> {
        match self.moves {
            Connectivity::Four if self.cut_corners => bail!("--cut-corners needs --moves 8"),
            Connectivity::Four if self.cut_between => bail!("--cut-between needs --moves 8"),
            Connectivity::Four => Ok(Moves::Four),
            Connectivity::Eight if self.cut_between => Ok(Moves::EightCuttingBetween),
            Connectivity::Eight if self.cut_corners => Ok(Moves::EightCuttingCorners),
            Connectivity::Eight => Ok(Moves::Eight),
        }
    }

    /// The library checks points too, but its error does not say which `role` a point has.
    pub(super) fn ensure_open(
        &self,
        grid: &Grid,
        point: Point,
        role: &str,
        advice: &str,
    ) -> Result<()> {
        ensure_on_map(grid, point, role)?;
        let cause = match self.clearance {
            Some(_) => "--clearance closes the cells near a wall too",
            None if self.terrain.is_some() => {
                "if such cells are open, name them in --terrain, as in '0=1' or '0=0'"
            }
            None => "if such cells are open, say so with --terrain, as in '1=1,0=wall'",
        };
        let is_open = grid.is_open(point) || grid.is_water(point);
        ensure!(is_open, "the {role} {}; {advice}{cause}", Error::Blocked { point });
        Ok(())
    }
}

pub(super) fn ensure_on_map(grid: &Grid, point: Point, role: &str) -> Result<()> {
    let width = grid.width();
    let height = grid.height();
    let is_on_map = point.x < width && point.y < height;
    ensure!(is_on_map, "the {role} {}", Error::OffMap { point, width, height });
    Ok(())
}

/// Names the map or the scenario that an error is in.
pub(super) fn in_file(name: &str, error: &ReadError) -> anyhow::Error {
    anyhow!(report::in_file(name, error, error.line.is_some()))
}
