//! A grid with the cells that a search expanded, under its path.

use anyhow::Result;
use base64::Engine;
use grids::{Grid, Path, Point};
use itertools::Itertools;
use svg::node::element::{self, Circle, Group, Image, Polyline};

use super::{ACCENT, COOL, Figure, INK, PAPER};

/// Beyond this side, a pixel stands for several cells.
const MAX_PIXELS: u32 = 2048;
/// Few expansions are drawn as dots, which stay visible on a large map.
const MAX_DOTS: usize = 4000;

/// White, a wall's grey, and pale blue.
const PALETTE: [u8; 9] = [0xf6, 0xf8, 0xfa, 0x44, 0x4c, 0x56, 0xb6, 0xd7, 0xfb];
const WALL: u8 = 1;
const EXPANDED: u8 = 2;

/// A map's pixels, which a search paints as it goes.
pub(crate) struct Canvas<'g> {
    grid: &'g Grid,
    cells_per_pixel: u32,
    columns: u32,
    pixels: Vec<u8>,
    dots: Vec<Point>,
}

impl<'g> Canvas<'g> {
    pub(crate) fn new(grid: &'g Grid) -> Self {
        let step = grid.width().max(grid.height()).div_ceil(MAX_PIXELS);
        let [columns, rows] = [grid.width(), grid.height()].map(|side| side.div_ceil(step));
        let pixel = |(y, x)| if grid.is_open(Point::new(x * step, y * step)) { 0 } else { WALL };
        let pixels = (0..rows).cartesian_product(0..columns).map(pixel).collect();
        Self { grid, cells_per_pixel: step, columns, pixels, dots: Vec::new() }
    }

    pub(crate) fn mark(&mut self, point: Point) {
        self.pixels[(point.y / self.cells_per_pixel * self.columns + point.x / self.cells_per_pixel)
            as usize] = EXPANDED;
        self.dots.extend((self.dots.len() <= MAX_DOTS).then_some(point));
    }

    /// An embedded image: a shape for each of a million cells would take a browser minutes.
    fn image(&self) -> Result<Image> {
        let (mut png, rows) = (Vec::new(), self.pixels.len() as u32 / self.columns);
        let mut encoder = png::Encoder::new(&mut png, self.columns, rows);
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_palette(&PALETTE[..]);
        encoder.set_filter(png::Filter::NoFilter);
        encoder.write_header()?.write_image_data(&self.pixels)?;
        let address = format!(
            "data:image/png;base64,{}",
            base64::engine::general_purpose::STANDARD.encode(png)
        );
        let image = Image::new().set("href", address).set("style", "image-rendering:pixelated");
        Ok(image
            .set("width", self.columns * self.cells_per_pixel)
            .set("height", rows * self.cells_per_pixel))
    }

    pub(crate) fn figure(
        &self,
        start: Point,
        goals: &[Point],
        path: Option<&Path>,
    ) -> Result<Figure> {
        let (width, height) = (f64::from(self.grid.width()), f64::from(self.grid.height()));
        let scale = (1024.0 / width.max(height)).min(16.0);
        let scale = if scale > 1.0 { scale.floor() } else { scale };
        let place = |point: &Point| format!("{} {}", point.x, point.y);
        let mut marks =
            Group::new().set("transform", "translate(0.5 0.5)").set("stroke-linecap", "round");
        if scale < 4.0 && self.dots.len() <= MAX_DOTS {
            let dots: String = self.dots.iter().map(|dot| format!("M{}h0", place(dot))).collect();
            marks = marks.add(
                element::Path::new()
                    .set("d", dots)
                    .set("stroke", COOL)
                    .set("stroke-width", 9.0 / scale),
            );
        }
        let line = Polyline::new()
            .set("points", path.map_or(&[][..], Path::points).iter().map(place).join(" "));
        marks = marks.add(
            line.set("fill", "none")
                .set("stroke", ACCENT)
                .set("stroke-width", 2.5 / scale)
                .set("stroke-linejoin", "round"),
        );
        for (point, colour) in
            goals.iter().take(MAX_DOTS).map(|goal| (goal, ACCENT)).chain([(&start, PAPER)])
        {
            let ring = Circle::new().set("cx", point.x).set("cy", point.y).set("r", 5.0 / scale);
            marks = marks
                .add(ring.set("fill", colour).set("stroke", INK).set("stroke-width", 1.5 / scale));
        }
        let content =
            Group::new().set("transform", format!("scale({scale})")).add(self.image()?).add(marks);
        Ok(Figure { content: content.into(), width: width * scale, height: height * scale })
    }
}
