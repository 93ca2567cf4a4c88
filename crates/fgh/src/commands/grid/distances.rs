//! `fgh grid distances`: the cost of reaching each cell.

use std::io::Write;

use anyhow::{Result, ensure};
use clap::Args;
use grids::{DistanceField, Error, Grid, Point};
use search_core::StopReason;
use serde::Serialize;

use super::answer::{LengthJson, format_length};
use super::map_options::{MapOptions, parse_point};
use crate::io::batch::{self, EntryOutput};
use crate::io::console;
use crate::json::stop_reason_name;
use crate::options::{Format, LimitOptions};
use crate::picture::Picture;
use crate::picture::grid::Canvas;
use crate::report::counted;
use crate::status::Status;

/// What each cell takes in the field, and in the list that is sorted for `--json`.
const LISTED_CELL_BYTES: usize = 12 + size_of::<(Point, f64)>();

#[derive(Args)]
pub(crate) struct Distances {
    /// The sources: column and row, from 0,0 at the top left; may be repeated [default: the maze's S]
    #[arg(long, value_name = "X,Y", value_parser = parse_point, num_args = 1..)]
    from: Vec<Point>,
    /// Only the cells at this cost or less
    #[arg(long, value_name = "C", value_parser = parse_cost, allow_negative_numbers = true)]
    max_cost: Option<f64>,
    #[command(flatten)]
    picture: Picture,
    #[command(flatten)]
    map: MapOptions,
    #[command(flatten)]
    format: Format,
    #[command(flatten)]
    limits: LimitOptions,
}

fn parse_cost(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|&cost| cost >= 0.0)
        .ok_or("expected a cost of at least 0, such as 12.5")
}

#[derive(Serialize)]
#[serde(tag = "status", rename_all = "lowercase")]
enum CellJson {
    Solved { cell: [u32; 2], cost: LengthJson },
    Stopped { reason: &'static str },
}

impl Distances {
    pub(super) fn run(self) -> Result<Status> {
        self.picture.prepare(None)?;
        let maze = self.map.read()?;
        let grid = &maze.grid;
        let sources = if self.from.is_empty() { &maze.starts } else { &self.from };
        ensure!(!sources.is_empty(), "the map marks no start; give --from X,Y");
        for &source in sources {
            self.map.ensure_open(grid, source, "source", "")?;
        }
        let limits = self.limits.for_search().cost(self.max_cost.unwrap_or(f64::INFINITY));
        let build = || DistanceField::build(grid, sources, &limits);
        let field = console::with_progress(|elapsed| self.limits.describe_progress(elapsed), build);
        batch::one(|output| {
            let field = match field {
                Err(Error::Stopped(reason)) => return self.print_stop(reason, output),
                field => field?,
            };
            let printed = if self.format.json {
                self.print_cells(&field, output)
            } else {
                print_table(grid, &field, output)
            };
            if self.picture.is_wanted() {
                let figure = Canvas::of_surface(grid, &field).surface(sources)?;
                self.picture.write(&heading(grid, &field), figure)?;
            }
            printed
        })
    }

    fn print_cells(&self, field: &DistanceField, output: &mut EntryOutput<'_>) -> Result<Status> {
        if field.len() * LISTED_CELL_BYTES > self.limits.memory() {
            return self.print_stop(StopReason::Memory, output);
        }
        for (Point { x, y }, cost) in field.nearest_first()? {
            output.json(&CellJson::Solved { cell: [x, y], cost: cost.into() })?;
        }
        Ok(Status::Answered)
    }

    fn print_stop(&self, reason: StopReason, output: &mut EntryOutput<'_>) -> Result<Status> {
        if self.format.json {
            output.json(&CellJson::Stopped { reason: stop_reason_name(reason) })?;
        } else {
            output.note(format_args!("stopped: {reason}; --max-cost makes the surface smaller"));
        }
        Ok(Status::Stopped)
    }
}

/// Prints the surface as CSV, with an empty cell wherever it does not reach.
fn print_table(grid: &Grid, field: &DistanceField, output: &mut EntryOutput<'_>) -> Result<Status> {
    for y in 0..grid.height() {
        for x in 0..grid.width() {
            if x > 0 {
                write!(output, ",")?;
            }
            if let Some(cost) = field.distance(Point { x, y }) {
                write!(output, "{}", format_length(cost))?;
            }
        }
        output.line("")?;
    }
    Ok(Status::Answered)
}

fn heading(grid: &Grid, field: &DistanceField) -> String {
    let points = (0..grid.height()).flat_map(|y| (0..grid.width()).map(move |x| Point { x, y }));
    let farthest = points.filter_map(|point| field.distance(point)).fold(0.0, f64::max);
    format!("{} within cost {}", counted(field.len() as u64, "cell"), format_length(farthest))
}
