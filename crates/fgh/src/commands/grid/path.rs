//! `fgh grid path`.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use clap::Args;
use grids::{Error, Grid, Path, Point};
use itertools::Itertools;
use terminal_size::{Height, Width};

use super::answer::Answer;
use super::map_options::parse_point;
use super::search::{Endpoints, Preparation};
use super::setup::Setup;
use crate::io::batch::{self, EntryOutput};
use crate::io::console;
use crate::picture::Picture;
use crate::picture::grid::Canvas;
use crate::status::Status;

/// The widest map that is drawn in text where the output is no terminal.
const DEFAULT_COLUMNS: u16 = 80;
/// A terminal scrolls, so a map of this height is drawn even in a terminal with fewer rows.
const MIN_ROWS: u16 = 50;

#[derive(Args)]
pub(crate) struct FindPath {
    /// The start: column and row, from 0,0 at the top left [default: the maze's S]
    #[arg(long, value_name = "X,Y", value_parser = parse_point, allow_hyphen_values = true)]
    from: Option<Point>,
    /// A goal; of several, the nearest is taken [default: the maze's marked goals, such as G]
    #[arg(long, value_name = "X,Y", value_parser = parse_point, allow_hyphen_values = true)]
    to: Vec<Point>,
    #[command(flatten)]
    picture: Picture,
    #[command(flatten)]
    setup: Setup,
}

impl FindPath {
    pub(super) fn run(self) -> Result<Status> {
        self.picture.prepare(None)?;
        let maze = self.setup.read_maze()?;
        let grid = &Arc::new(maze.grid);
        let starts = if self.from.is_some() { self.from.as_slice() } else { &maze.starts };
        let &first = starts.first().context("the map marks no start; give --from X,Y")?;
        let goals = if self.to.is_empty() { &maze.goals } else { &self.to };
        ensure!(!goals.is_empty(), "the map marks no goal; give --to X,Y");
        // This only validates, so that a bad goal is reported before `choose_start` searches.
        Endpoints::new(&self.setup.map, grid, first, goals, self.setup.nearest)?;
        let (start, preparation) = match self.choose_start(grid, starts, goals) {
            // `--nearest` needs the regions anyway, and a map uses them to end a failing search early.
            Ok(Some(start)) if self.setup.prepare || self.setup.nearest => {
                (start, self.setup.prepare(grid)?)
            }
            Ok(Some(start)) => (start, Preparation::Skipped(Arc::clone(grid))),
            Ok(None) => {
                ensure!(!self.setup.nearest, "no start reaches a goal; choose one with --from X,Y");
                (first, Preparation::Skipped(Arc::clone(grid)))
            }
            Err(Error::Stopped(reason)) => (first, Preparation::Stopped(reason)),
            Err(error) => return Err(error.into()),
        };
        let endpoints = Endpoints::new(&self.setup.map, grid, start, goals, self.setup.nearest)?;

        batch::one(|output| {
            let mut canvas = if self.picture.is_wanted() { Some(Canvas::new(grid)) } else { None };
            let answer = self.search(&preparation, &endpoints, canvas.as_mut())?;
            let printed = self.print(grid, &answer, output);
            if let Some(canvas) = canvas {
                let path = answer.path();
                let figure = canvas.figure(start, goals, path, answer.effort.expanded)?;
                self.picture.write(&answer.headline(), figure)?;
            }
            printed?;
            Ok(Status::of(&answer.outcome))
        })
    }

    /// Of several starts, such as a patch of pixels, returns the one that is nearest to a goal.
    fn choose_start(
        &self,
        grid: &Grid,
        starts: &[Point],
        goals: &[Point],
    ) -> Result<Option<Point>, Error> {
        if let &[only] = starts {
            return Ok(Some(only));
        }
        let open_goals = Vec::from_iter(goals.iter().copied().filter(|&goal| grid.is_open(goal)));
        grid.best_start(starts, &open_goals, &self.setup.limits.for_search())
    }

    fn search(
        &self,
        preparation: &Preparation,
        endpoints: &Endpoints<'_>,
        canvas: Option<&mut Canvas<'_>>,
    ) -> Result<Answer> {
        let limits = self.setup.limits.for_search();
        let mut finder = self.setup.finder();
        // The search is compiled for each observer, so that without a picture it pays for none.
        let search = || match canvas {
            Some(canvas) => {
                let mut paint = |&cell: &Point| canvas.mark_expanded(cell);
                endpoints.search(&mut finder, preparation, &limits, &mut paint)
            }
            None => endpoints.search(&mut finder, preparation, &limits, &mut ()),
        };
        console::with_progress(|elapsed| self.setup.limits.describe_progress(elapsed), search)
    }

    fn print(&self, grid: &Grid, answer: &Answer, output: &mut EntryOutput<'_>) -> Result<()> {
        if self.setup.format.json {
            return output.json(&answer.to_json(self.setup.costs_only));
        }
        let path = if self.setup.costs_only { None } else { answer.path() };
        output.line(answer.headline())?;
        if let Some(path) = path {
            output.line(format_args!("  path    {}", path.points().iter().format(" ")))?;
        }
        output.line(format_args!("  search  {}", answer.effort))?;
        if let Some(path) = path
            && fits_terminal(grid)
        {
            let end_symbol = if answer.falls_short() { 'N' } else { 'G' };
            for row in draw_in_text(grid, path, end_symbol) {
                output.line(String::from_iter(row))?;
            }
        }
        Ok(())
    }
}

fn fits_terminal(grid: &Grid) -> bool {
    let size = terminal_size::terminal_size_of(std::io::stdout());
    let (Width(columns), Height(rows)) = size.unwrap_or((Width(DEFAULT_COLUMNS), Height(MIN_ROWS)));
    grid.width() <= columns.into() && grid.height() <= rows.max(MIN_ROWS).into()
}

/// Draws a cell with a cost as its digit, or as `+` if one digit cannot show it.
fn symbol(grid: &Grid, cell: Point) -> char {
    match grid.cost(cell) {
        _ if grid.is_water(cell) => '~',
        _ if !grid.is_open(cell) => '#',
        Some(1.0) | None => '.',
        Some(cost) if cost.fract() == 0.0 => char::from_digit(cost as u32, 10).unwrap_or('+'),
        Some(_) => '+',
    }
}

/// Returns the map's rows, with the path on them.
fn draw_in_text(grid: &Grid, path: &Path, end_symbol: char) -> Vec<Vec<char>> {
    let mut rows: Vec<Vec<char>> = Vec::new();
    for y in 0..grid.height() {
        rows.push((0..grid.width()).map(|x| symbol(grid, Point::new(x, y))).collect());
    }
    let mut mark = |cell: Point, symbol| rows[cell.y as usize][cell.x as usize] = symbol;
    for cell in path.cells() {
        mark(cell, '*');
    }
    // The start comes last, so that it shows where it is the goal too.
    if let Some(&end) = path.points().last() {
        mark(end, end_symbol);
    }
    if let Some(&start) = path.points().first() {
        mark(start, 'S');
    }
    rows
}
