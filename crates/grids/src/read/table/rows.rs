//! The strict parser of a drawing or a table whose dialect is known.

use std::iter::repeat;

use file_io::AtLine;

use super::dialect::Dialect;
use super::empty_lines::EmptyLines;
use super::row_format::{Extent, RowFormat};
use crate::read::error::{Cause, ReadError};
use crate::read::maze::Maze;
use crate::read::symbols::{Cells, plain_text_meaning};
use crate::read::terrain::BLANK;
use crate::read::text::{Line, LineSource, has_word};

impl Dialect<'_> {
    pub(in crate::read) fn read(&self, lines: impl LineSource) -> Result<Maze, ReadError> {
        let mut cells = Cells::new(&self.reader.terrain, plain_text_meaning);
        cells.thousands.may_be_points = matches!(self.format, RowFormat::Delimited(';' | '\t'));
        // Blank rows are added only once another row follows, since at the bottom they may be
        // padding.
        let mut blank_rows = 0;
        let mut last_blank_line = 0;
        let mut last_row: Option<Line> = None;
        let mut footer = None;
        let mut empty_lines = EmptyLines::new(self);
        for line in lines {
            let line = line?;
            if line.text.is_empty() {
                empty_lines.add_empty(&line);
                continue;
            } else if line.number < self.first_line {
                empty_lines.add_other(&line);
                continue;
            }
            let extent = self.format.measure(&line.text);
            if line.is_blank() {
                if footer.is_none() && self.is_blank_row(&extent) {
                    blank_rows += 1;
                    empty_lines.add_other(&line);
                    last_blank_line = line.number;
                } else {
                    empty_lines.add_empty(&line);
                }
            } else if last_row.is_some()
                && !self.reader.has_last_line()
                && self.is_footer(&line, &extent)
            {
                footer.get_or_insert(line);
            } else if let Some(footer) = footer {
                return Err(Cause::syntax("a row of cells", footer.text).at(footer.number));
            } else {
                empty_lines.add_row(&line)?;
                self.check_width(&extent).map_err(|cause| cause.at(line.number))?;
                self.push_rows(&mut cells, "", std::mem::take(&mut blank_rows), last_blank_line)?;
                self.push_rows(&mut cells, &line.text, 1, line.number)?;
                last_row = Some(line);
            }
        }

        let last_row = last_row.ok_or(Cause::Empty)?;
        let until = |last| format!("--lines {}-{last}", self.first_line);
        if self.reader.has_last_line() {
            self.push_rows(&mut cells, "", blank_rows, last_blank_line)?;
        } else if blank_rows > 0 && !self.row(&last_row.text).all(|cell| self.is_wall(cell)) {
            let readings =
                [("as padding", until(last_row.number)), ("as cells", until(last_blank_line))];
            return Err(Cause::unclear("the last row is blank", &readings).at(last_blank_line));
        }
        let (rows, columns) = (cells.point().y, self.columns.len() as u32);
        let size = &self.margins.size[..];
        if ![&[][..], &[rows], &[rows, columns], &[columns, rows]].contains(&size) {
            let question = format!("{size:?} is not the size of {rows} rows of {columns} cells");
            let reading = ("to skip it", until(last_row.number));
            return Err(Cause::unclear(&question, &[reading]).at(self.first_line - 1));
        }
        let maze = cells.finish().map_err(|mut error| {
            // A suggested legend must not make a skipped line look like a row.
            if let Cause::Unclear { readings, .. } = &mut error.cause
                && self.margins.lines > 0
                && !self.margins.has_index
            {
                for (_, options) in readings {
                    *options += &format!(" --lines {}-", self.first_line);
                }
            }
            error
        })?;
        empty_lines.check(&maze)?;
        Ok(maze)
    }

    /// Returns the cells of a line that are within the columns, filled up with blanks.
    fn row<'t>(&self, text: &'t str) -> impl Iterator<Item = &'t str> {
        let cells = self.format.cells(text).skip(self.columns.start);
        cells.chain(repeat(BLANK)).take(self.columns.len())
    }

    fn push_rows(
        &self,
        cells: &mut Cells<'_>,
        text: &str,
        count: u64,
        line: u64,
    ) -> Result<(), ReadError> {
        for _ in 0..count {
            self.row(text).try_for_each(|cell| cells.push(cell, line))?;
            cells.end_row(line)?;
        }
        Ok(())
    }

    fn is_footer(&self, line: &Line, extent: &Extent) -> bool {
        let is_one_cell = extent.symbols == 1 && self.columns.len() > 1 && !self.blanks_are_cells;
        (is_one_cell || !self.fits(extent)) && has_word(&line.text, &self.reader.terrain)
    }

    fn fits(&self, extent: &Extent) -> bool {
        if self.has_given_end {
            return self.blanks_are_cells || extent.len >= self.columns.end;
        }
        let drops_left = self.reader.columns.is_some() || self.margins.has_index;
        extent.fits(self.columns.end) && (drops_left || extent.filled.start >= self.columns.start)
    }

    fn check_width(&self, extent: &Extent) -> Result<(), Cause> {
        if self.fits(extent) {
            return Ok(());
        }
        let found = extent.filled.end.saturating_sub(self.columns.start);
        let cause = Cause::RowLength { found, expected: self.columns.len() };
        if !self.blanks_are_cells || extent.len >= self.columns.end {
            return Err(cause);
        }
        // Editors cut the spaces at the end of a line.
        let columns = format!("--columns {}-{}", self.columns.start + 1, self.columns.end);
        Err(Cause::unclear(&cause.to_string(), &[("if short rows end in open cells", columns)]))
    }
}
