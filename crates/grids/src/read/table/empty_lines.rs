//! Empty lines, which are skipped unless they could separate two maps, or be a row of open cells whose
//! blanks an editor stripped, or be a raster's row of missing data.

use file_io::AtLine;

use super::dialect::Dialect;
use super::row_format::RowFormat;
use crate::model::cell::Point;
use crate::model::grid::Grid;
use crate::read::error::{Cause, ReadError};
use crate::read::maze::Maze;
use crate::read::terrain::OPEN;
use crate::read::text::Line;

/// A block of fewer rows is not taken for a map of its own.
const MIN_HEIGHT: u64 = 3;

/// Consecutive rows with no empty line between them.
struct Block {
    last_line: u64,
    rows: u64,
}

pub(super) struct EmptyLines {
    /// Whether a row of open cells would be only white space.
    could_be_rows: bool,
    /// The option that makes walls of empty cells, if the numbers are costs.
    walls_option: Option<String>,
    /// The first line below the latest row that has only separators.
    empty_cells: Option<u64>,
    has_given_lines: bool,
    first_line: u64,
    /// Whether some row ends in white space, which shows that no editor has stripped that.
    has_trailing_blanks: bool,
    /// The first empty line above the rows, and the first below the latest row.
    above: Option<u64>,
    below: Option<u64>,
    blocks: Vec<Block>,
}

impl EmptyLines {
    pub(super) fn new(dialect: &Dialect<'_>) -> Self {
        let blank_is_white =
            dialect.format.is_drawing() || dialect.format == RowFormat::Delimited('\t');
        let terrain = &dialect.reader.terrain;
        Self {
            could_be_rows: dialect.blanks_are_cells && blank_is_white,
            walls_option: terrain.numbers_are_costs.then(|| terrain.option(["space=wall"])),
            empty_cells: None,
            has_given_lines: dialect.reader.has_last_line(),
            first_line: dialect.first_line,
            has_trailing_blanks: false,
            above: None,
            below: None,
            blocks: Vec::new(),
        }
    }

    pub(super) fn add_empty(&mut self, line: &Line) {
        self.has_trailing_blanks |= line.text.ends_with([' ', '\t']);
        let side = if self.blocks.is_empty() { &mut self.above } else { &mut self.below };
        side.get_or_insert(line.number);
        if !self.blocks.is_empty() && line.text.contains([',', ';', '\t']) {
            self.empty_cells.get_or_insert(line.number);
        }
    }

    /// Notes a title, or a row that has only blanks. No empty line above it is beside the other rows.
    pub(super) fn add_other(&mut self, line: &Line) {
        self.has_trailing_blanks |= line.number >= self.first_line;
        self.above = self.above.filter(|_| !self.blocks.is_empty());
    }

    pub(super) fn add_row(&mut self, row: &Line) -> Result<(), ReadError> {
        self.has_trailing_blanks |= row.text.ends_with([' ', '\t']);
        if let Some((line, option)) = self.empty_cells.take().zip(self.walls_option.as_ref()) {
            let question = "this row of empty cells may be missing data; if it is not, delete it";
            return Err(Cause::unclear(question, &[("to make it a wall", option.clone())]).at(line));
        }
        match (self.below.take(), self.blocks.last_mut()) {
            (Some(empty), _) if self.could_be_rows => {
                let question = "this empty line may be a row of open cells whose blanks an editor stripped; fill it with blanks to the full width, or delete it";
                return Err(Cause::unclear(question, &[]).at(empty));
            }
            (None, Some(block)) => {
                block.last_line = row.number;
                block.rows += 1;
            }
            _ => self.blocks.push(Block { last_line: row.number, rows: 1 }),
        }
        Ok(())
    }

    /// Refuses a maze whose empty lines have a second reading that would change its paths.
    pub(super) fn check(&self, maze: &Maze) -> Result<(), ReadError> {
        let (Some(first), Some(last)) = (self.blocks.first(), self.blocks.last()) else {
            return Ok(());
        };
        if self.has_given_lines {
            return Ok(());
        }
        let until = |block: &Block| format!("--lines {}-{}", self.first_line, block.last_line);
        let are_alike = self.blocks.iter().all(|block| block.rows == first.rows);
        let block_of = |point: &Point| u64::from(point.y) / first.rows;
        let mut marked = maze.starts.iter().chain(&maze.goals).map(block_of);
        let are_joined_by_marks = marked.next().is_some_and(|one| marked.any(|other| other != one));
        if self.blocks.len() > 1 && are_alike && first.rows >= MIN_HEIGHT && !are_joined_by_marks {
            let readings = [("for the first", until(first)), ("as one map", until(last))];
            let question = "an empty line may separate two maps";
            return Err(Cause::unclear(question, &readings).at(first.last_line + 1));
        }
        let may_be_stripped = self.could_be_rows && !self.has_trailing_blanks;
        for (empty, y) in [(self.above, 0), (self.below, maze.grid.height() - 1)] {
            if let Some(empty) = empty.filter(|_| may_be_stripped && has_detour(&maze.grid, y)) {
                let question = "this empty line may be a row of open cells whose blanks an editor stripped; if so, fill it with blanks to the full width";
                return Err(Cause::unclear(question, &[("to skip it", until(last))]).at(empty));
            }
        }
        Ok(())
    }
}

/// Returns whether an open row beside row `y` could shorten a path between two of its cells.
fn has_detour(grid: &Grid, y: u32) -> bool {
    let mut open = (0..grid.width()).filter(|&x| grid.is_open(Point::new(x, y)));
    let (Some(first), Some(last)) = (open.next(), open.next_back()) else { return false };
    (first..=last)
        .map(|x| Point::new(x, y))
        .any(|at| !grid.is_open(at) || grid.cost(at) != Some(OPEN))
}
