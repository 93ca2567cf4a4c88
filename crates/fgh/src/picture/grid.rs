//! A grid with the cells that a search expanded, under its path; or with a cost surface.
//!
//! The figure is drawn in cells and then scaled. So a mark that should keep its size on the screen
//! is divided by the scale.

use anyhow::Result;
use base64::Engine;
use grids::{DistanceField, Grid, Path, Point};
use itertools::Itertools;
use svg::node::element::{self, Circle, Group, Image, Polyline};

use super::svg::{BLACK, BLUE, Figure, RED, WHITE};
use crate::report::counted;

/// Beyond this side, a pixel of the embedded image stands for several cells. It shows the top left
/// one, so a thin wall can vanish.
const MAX_IMAGE_SIDE: u32 = 2048;
/// The longer side of the figure on the screen, at most.
const MAX_FIGURE_SIDE: f64 = 1024.0;
const MAX_CELL_SIDE: f64 = 16.0;
/// Cells that are smaller on the screen are hard to see one by one, so expanded ones get a dot.
const MIN_VISIBLE_CELL_SIDE: f64 = 4.0;
/// More expanded cells than this show as an area, and get no dots.
const MAX_DOTS: usize = 4000;
const MAX_GOAL_MARKS: usize = 4000;
/// A path through a large maze can turn millions of times, and is then drawn through a sample.
const MAX_PATH_POINTS: usize = 100_000;

const DOT_DIAMETER: f64 = 9.0;
const PATH_WIDTH: f64 = 2.5;
const END_RADIUS: f64 = 5.0;
const END_OUTLINE_WIDTH: f64 = 1.5;
/// Of the mark on the nearest cell, which must not pass for a goal.
const AMBER: &str = "#ffb224";

/// The image's colours: nearly white, dark grey and pale blue, in the order of the indices below.
const PALETTE: [[u8; 3]; 3] = [[0xf6, 0xf8, 0xfa], [0x44, 0x4c, 0x56], [0xb6, 0xd7, 0xfb]];
const OPEN: u8 = 0;
const WALL: u8 = 1;
const EXPANDED: u8 = 2;

/// A map with costs has the palette this many times, each darker than the last, for costlier cells.
const SHADES: u8 = 8;
/// The percentage by which each shade is darker.
const SHADE_PERCENT: u32 = 6;
const COLOURS: u8 = PALETTE.len() as u8;

/// A map's pixels, which a search paints as it goes.
pub(crate) struct Canvas<'g> {
    grid: &'g Grid,
    /// The side of the square of cells that a pixel stands for.
    cells_per_pixel: u32,
    columns: u32,
    rows: u32,
    /// Indices into the shades of [`PALETTE`], row by row.
    pixels: Vec<u8>,
    /// The first expanded cells. One more than [`MAX_DOTS`] means that there are too many.
    dots: Vec<Point>,
}

impl<'g> Canvas<'g> {
    pub(crate) fn new(grid: &'g Grid) -> Self {
        Self::shaded(grid, OPEN, |cell| grid.cost(cell).filter(|_| grid.is_open(cell)))
    }

    pub(crate) fn of_surface(grid: &'g Grid, field: &DistanceField) -> Self {
        Self::shaded(grid, EXPANDED, |cell| field.distance(cell))
    }

    /// Paints the cells that have a `cost` in the shades of one `colour`.
    fn shaded(grid: &'g Grid, colour: u8, cost: impl Fn(Point) -> Option<f64>) -> Self {
        let cells_per_pixel = grid.width().max(grid.height()).div_ceil(MAX_IMAGE_SIDE);
        let columns = grid.width().div_ceil(cells_per_pixel);
        let rows = grid.height().div_ceil(cells_per_pixel);
        let mut pixels = Vec::with_capacity((columns * rows) as usize);
        let top_lefts = (0..rows)
            .cartesian_product(0..columns)
            .map(|(row, column)| Point::new(column * cells_per_pixel, row * cells_per_pixel));
        let limits = shade_limits(top_lefts.clone().filter_map(&cost).dedup().collect());
        for cell in top_lefts {
            pixels.push(match cost(cell) {
                Some(cost) => {
                    limits.partition_point(|&limit| limit < cost) as u8 * COLOURS + colour
                }
                None if grid.is_open(cell) => OPEN,
                None => WALL,
            });
        }
        Self { grid, cells_per_pixel, columns, rows, pixels, dots: Vec::new() }
    }

    pub(crate) fn mark_expanded(&mut self, cell: Point) {
        let column = cell.x / self.cells_per_pixel;
        let row = cell.y / self.cells_per_pixel;
        let pixel = &mut self.pixels[(row * self.columns + column) as usize];
        *pixel = *pixel / COLOURS * COLOURS + EXPANDED;
        if self.dots.len() <= MAX_DOTS {
            self.dots.push(cell);
        }
    }

    pub(crate) fn figure(
        &self,
        start: Point,
        goals: &[Point],
        path: Option<&Path>,
        expanded: u64,
    ) -> Result<Figure> {
        let scale = self.scale();
        // Half a cell puts each mark in the middle of its cell.
        let mut marks =
            Group::new().set("transform", "translate(0.5 0.5)").set("stroke-linecap", "round");
        if scale < MIN_VISIBLE_CELL_SIDE && self.dots.len() <= MAX_DOTS {
            marks = marks.add(dots(&self.dots, scale));
        }
        let points = path.map(Path::points).unwrap_or_default();
        marks = marks.add(path_line(points, scale));
        for &goal in goals.iter().take(MAX_GOAL_MARKS) {
            marks = marks.add(end_mark(goal, RED, scale));
        }
        // Only the path to the nearest cell ends elsewhere than at a goal.
        let nearest = points.last().filter(|end| !goals.contains(end));
        if let Some(&nearest) = nearest {
            marks = marks.add(end_mark(nearest, AMBER, scale));
        }
        marks = marks.add(end_mark(start, WHITE, scale));

        let mut notes = vec![format!("blue: {} expanded", counted(expanded, "cell"))];
        if !self.grid.is_uniform() {
            notes.push("darker cells cost more".to_owned());
        }
        if points.len() > MAX_PATH_POINTS {
            notes.push(format!("the path is simplified from {} points", points.len()));
        }
        if nearest.is_some() {
            notes.push("amber: the nearest cell that can be reached".to_owned());
        }
        self.with_marks(marks, notes)
    }

    /// Returns the figure of a cost surface.
    pub(crate) fn surface(&self, sources: &[Point]) -> Result<Figure> {
        let mut marks = Group::new().set("transform", "translate(0.5 0.5)");
        for &source in sources.iter().take(MAX_GOAL_MARKS) {
            marks = marks.add(end_mark(source, WHITE, self.scale()));
        }
        self.with_marks(marks, vec!["blue: the cells reached; darker ones cost more".to_owned()])
    }

    fn with_marks(&self, marks: Group, notes: Vec<String>) -> Result<Figure> {
        let scale = self.scale();
        let content =
            Group::new().set("transform", format!("scale({scale})")).add(self.image()?).add(marks);
        Ok(Figure {
            content: content.into(),
            width: f64::from(self.grid.width()) * scale,
            height: f64::from(self.grid.height()) * scale,
            notes,
        })
    }

    /// Returns the side of a cell on the screen.
    fn scale(&self) -> f64 {
        let longer_side = f64::from(self.grid.width().max(self.grid.height()));
        let scale = (MAX_FIGURE_SIDE / longer_side).min(MAX_CELL_SIDE);
        // With a whole number of screen pixels to a cell, all cells come out the same size.
        if scale > 1.0 { scale.floor() } else { scale }
    }

    /// An embedded image: a shape for each of a million cells would take a browser minutes.
    fn image(&self) -> Result<Image> {
        let mut png = Vec::new();
        let mut encoder = png::Encoder::new(&mut png, self.columns, self.rows);
        encoder.set_color(png::ColorType::Indexed);
        let is_shaded = self.pixels.iter().any(|&pixel| pixel >= COLOURS);
        encoder.set_palette(palette(if is_shaded { SHADES } else { 1 }));
        // Filters subtract neighbouring values, which means nothing for indices into a palette.
        encoder.set_filter(png::Filter::NoFilter);
        encoder.write_header()?.write_image_data(&self.pixels)?;
        let encoded = base64::engine::general_purpose::STANDARD.encode(png);
        Ok(Image::new()
            .set("href", format!("data:image/png;base64,{encoded}"))
            .set("style", "image-rendering:pixelated")
            .set("width", self.columns * self.cells_per_pixel)
            .set("height", self.rows * self.cells_per_pixel))
    }
}

/// Returns the greatest cost of each shade but the darkest. Shades go by a cost's rank among those that occur. By
/// its size, a few very expensive cells would leave all the others one shade.
fn shade_limits(mut costs: Vec<f64>) -> Vec<f64> {
    costs.sort_unstable_by(f64::total_cmp);
    costs.dedup();
    let Some(highest_rank) = costs.len().checked_sub(1) else { return costs };
    let steps = usize::from(SHADES - 1);
    (0..steps).map(|shade| costs[shade * highest_rank / steps]).collect()
}

fn palette(shades: u8) -> Vec<u8> {
    let mut palette = Vec::new();
    for shade in 0..u32::from(shades) {
        let darken =
            |&channel: &u8| (u32::from(channel) * (100 - shade * SHADE_PERCENT) / 100) as u8;
        palette.extend(PALETTE.as_flattened().iter().map(darken));
    }
    palette
}

/// One element for all the dots: a line of no length, with round caps, shows as a dot.
fn dots(cells: &[Point], scale: f64) -> element::Path {
    let commands: String = cells.iter().map(|cell| format!("M{} {}h0", cell.x, cell.y)).collect();
    element::Path::new()
        .set("d", commands)
        .set("stroke", BLUE)
        .set("stroke-width", DOT_DIAMETER / scale)
}

fn path_line(points: &[Point], scale: f64) -> Polyline {
    let stride = points.len().div_ceil(MAX_PATH_POINTS).max(1);
    let sample = points.iter().step_by(stride).chain(points.last()).dedup();
    Polyline::new()
        .set("points", sample.map(|point| format!("{} {}", point.x, point.y)).join(" "))
        .set("fill", "none")
        .set("stroke", RED)
        .set("stroke-width", PATH_WIDTH / scale)
        .set("stroke-linejoin", "round")
}

/// Marks the start, a goal or the nearest cell.
fn end_mark(cell: Point, colour: &str, scale: f64) -> Circle {
    Circle::new()
        .set("cx", cell.x)
        .set("cy", cell.y)
        .set("r", END_RADIUS / scale)
        .set("fill", colour)
        .set("stroke", BLACK)
        .set("stroke-width", END_OUTLINE_WIDTH / scale)
}
