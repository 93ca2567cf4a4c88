//! The two formats whose header has a keyword and a value on each line.
//!
//! - Moving AI's `.map` (Sturtevant, "Benchmarks for grid-based pathfinding", IEEE Transactions on
//!   Computational Intelligence and AI in Games, 2012) has a character for each cell.
//! - An ESRI ASCII raster has a number for each cell, and may end a line between any two.

use file_io::AtLine;

use super::error::{Cause, ReadError};
use super::maze::Maze;
use super::symbols::{Cells, plain_text_meaning};
use super::terrain::{Meaning, OPEN, Terrain, WALL, number};
use super::text::{Line, LineSource, is_padding};
use crate::model::grid::{GridBuilder, MAX_SIDE};

const MAP_KEYWORDS: &str = "type height width map";
const RASTER_KEYWORDS: &str =
    "ncols nrows xllcorner yllcorner xllcenter yllcenter cellsize dx dy nodata_value";
/// The default of an ESRI raster's `NODATA_value`.
const DEFAULT_NO_DATA: &str = "-9999";

/// The first lines of a file, as far as the last that has a keyword of its format.
pub(super) struct Header {
    pub(super) lines: usize,
    is_raster: bool,
    /// Whether a spreadsheet has saved the raster as CSV. Otherwise a comma is a decimal mark.
    commas_separate: bool,
    width: u32,
    height: u32,
    no_data: String,
}

/// Returns the rest of a line that starts with a keyword, in any letter case.
fn value<'l>(line: &'l Line, keyword: &str) -> Option<&'l str> {
    let text = line.text.trim_matches(is_padding);
    let (word, value) = text.split_once(is_padding).unwrap_or((text, ""));
    if word.eq_ignore_ascii_case(keyword) { Some(value.trim_matches(is_padding)) } else { None }
}

impl Header {
    pub(super) fn find(sample: &[Line]) -> Result<Option<Self>, ReadError> {
        let get = |keyword| sample.iter().find_map(|line| Some((value(line, keyword)?, line)));
        let is_raster = get("ncols").is_some() && get("nrows").is_some();
        let is_octile = get("type").is_some_and(|(kind, _)| kind.eq_ignore_ascii_case("octile"));
        let has_map_line = sample.iter().any(|line| value(line, "map") == Some(""));
        if !(is_raster || is_octile || (has_map_line && get("height").is_some())) {
            return Ok(None);
        }
        let unlike = |expected, line: &Line| Cause::syntax(expected, &line.text).at(line.number);
        if let Some((_, line)) = get("type").filter(|_| !is_octile) {
            return Err(unlike("`type octile`", line));
        }
        if let Some(((dx, line), (dy, _))) = get("dx").zip(get("dy"))
            && number(dx) != number(dy)
        {
            return Err(unlike("square cells", line));
        }
        let side = |keyword| {
            let (value, line) = get(keyword).ok_or(Cause::syntax("`height` and `width`", "map"))?;
            let cells = value.parse().ok().filter(|cells| (1..=MAX_SIDE).contains(cells));
            cells.ok_or_else(|| unlike("a size from 1 to the limit of 16384", line))
        };
        let keywords = if is_raster { RASTER_KEYWORDS } else { MAP_KEYWORDS };
        let has_keyword = |line: &Line| keywords.split(' ').any(|key| value(line, key).is_some());
        Ok(Some(Self {
            lines: sample.iter().rposition(has_keyword).map_or(0, |position| position + 1),
            is_raster,
            commas_separate: get("ncols").is_some_and(|(_, line)| line.text.contains(',')),
            width: side(if is_raster { "ncols" } else { "width" })?,
            height: side(if is_raster { "nrows" } else { "height" })?,
            no_data: get("nodata_value").map_or(DEFAULT_NO_DATA, |(value, _)| value).to_owned(),
        }))
    }

    /// Reads the lines below the header.
    pub(super) fn read(
        &self,
        lines: impl LineSource,
        terrain: &Terrain,
    ) -> Result<Maze, ReadError> {
        let lines = lines.filter(|line| !line.as_ref().is_ok_and(Line::is_blank));
        let maze =
            if self.is_raster { self.raster(lines, terrain)? } else { self.map(lines, terrain)? };
        if maze.grid.height() != self.height {
            return Err(Cause::RowCount { declared: self.height, found: maze.grid.height() }.into());
        }
        Ok(maze)
    }

    fn raster(&self, lines: impl LineSource, terrain: &Terrain) -> Result<Maze, ReadError> {
        // The header and the cells may print the extremes of a 32-bit float to different lengths.
        let key = match number(&self.no_data) {
            Some(..-3.4e38) => "-inf..-3.4e38",
            Some(3.4e38..) => "3.4e38..inf",
            _ => &self.no_data,
        };
        let terrain = terrain.extended([format!("{key}=wall")]);
        let is_separator = |c| is_padding(c) && (c != ',' || self.commas_separate);
        let mut cells = Cells::new(&terrain, plain_text_meaning);
        for line in lines {
            let line = line?;
            for value in line.text.split(is_separator).filter(|value| !value.is_empty()) {
                cells.push(value, line.number)?;
                if cells.point().x == self.width {
                    cells.end_row(line.number)?;
                }
            }
        }
        cells.finish()
    }

    fn map(&self, lines: impl LineSource, terrain: &Terrain) -> Result<Maze, ReadError> {
        let has_water = terrain.meaning("W").or(terrain.rest).is_none();
        let mut cells = Cells::new(terrain, moving_ai_meaning);
        let mut water = GridBuilder::new(self.width);
        let mut is_dry = true;
        for line in lines {
            let line = line?;
            let row = line.text.trim_matches(is_padding);
            if row.len() != self.width as usize {
                let cause = Cause::RowLength { found: row.len(), expected: self.width as usize };
                return Err(cause.at(line.number));
            }
            cells.push_characters(row, line.number)?;
            let is_wet = has_water && (row.contains('W') || row.contains('w'));
            is_dry &= !is_wet;
            let is_water = |x| is_wet && row.as_bytes()[x as usize].eq_ignore_ascii_case(&b'W');
            water.push_row(is_water).map_err(Cause::from)?;
        }
        let mut maze = cells.finish_as_listed()?;
        if !is_dry {
            maze.grid.set_water(water.finish().map_err(Cause::from)?);
        }
        Ok(maze)
    }
}

fn moving_ai_meaning(symbol: &str) -> Option<Meaning> {
    match symbol.to_ascii_uppercase().as_str() {
        "." | "G" | "S" => Some(Meaning::Ground(OPEN)),
        // Water is a wall to the land, and has a grid of its own.
        "@" | "O" | "T" | "W" => Some(Meaning::Ground(WALL)),
        _ => None,
    }
}
