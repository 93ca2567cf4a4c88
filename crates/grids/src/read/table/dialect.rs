//! Which lines and columns of a drawing or a table are cells.

use std::ops::Range;

use file_io::AtLine;

use super::margins::{self, Margins, are_headings, first_column};
use super::row_format::{Extent, RowFormat, are_alternating, is_ground};
use crate::model::grid::MAX_SIDE;
use crate::read::error::{Cause, ReadError};
use crate::read::reader::Reader;
use crate::read::symbols::{is_mark, plain_meaning};
use crate::read::terrain::{BLANK, Meaning, WALL, number};
use crate::read::text::{Line, has_word};

/// All that the parser needs to know before the first row.
pub(in crate::read) struct Dialect<'r> {
    pub(super) reader: &'r Reader,
    pub(super) format: RowFormat,
    pub(super) margins: Margins,
    /// The number of the first row's line.
    pub(super) first_line: u64,
    /// Counted from 0.
    pub(super) columns: Range<usize>,
    /// Whether the caller has given the last column, so that rows are cut or filled up to it.
    pub(super) has_given_end: bool,
    /// Whether blanks are the open ground. Otherwise a blank row is only an empty line.
    pub(super) blanks_are_cells: bool,
}

pub(in crate::read) fn sniff<'r>(
    sample: &[Line],
    reader: &'r Reader,
) -> Result<Dialect<'r>, ReadError> {
    let terrain = &reader.terrain;
    // Excel's `sep=;` names the delimiter, which the rows show as well.
    let is_filled = |line: &&Line| !line.is_blank() && !line.text.starts_with("sep=");
    let lines = Vec::from_iter(sample.iter().filter(is_filled));
    if lines.is_empty() {
        return Err(Cause::Empty.into());
    }
    let margins =
        if reader.lines.is_some() { Margins::default() } else { margins::find(&lines, reader)? };
    // Lines of words below the rows are a footer, unless the rows themselves look like words.
    let rows = &lines[margins.lines..];
    let rows = rows
        .iter()
        .rposition(|row| !has_word(&row.text, terrain))
        .map_or(rows, |last| &rows[..=last]);
    let format = RowFormat::of(rows, reader);
    let extents = Vec::from_iter(rows.iter().map(|row| format.measure(&row.text)));
    let left = extents.iter().map(|row| row.filled.start).min().unwrap_or(0);
    let right = extents.iter().map(|row| row.filled.end).max().unwrap_or(0);
    let has_blank = |row: &Extent| left + row.symbols < row.len.min(right);
    let has_ground = |row: &&Line| format.cells(&row.text).any(|cell| is_ground(cell, terrain));
    // A raster's missing data may fill whole rows and columns.
    let names_blanks =
        matches!(format, RowFormat::Delimited(_)) && terrain.meaning(BLANK).is_some();
    let blanks_are_cells = format != RowFormat::Spaced
        && (names_blanks || extents.iter().any(has_blank) || !rows.iter().any(has_ground));

    // Without blank cells the first row sets the width, so that the error names the row that is too
    // long.
    let mut columns = left + usize::from(margins.has_index)..if blanks_are_cells {
        right
    } else {
        extents[0].filled.end
    };
    let mut has_given_end = false;
    if let Some(given) = &reader.columns {
        has_given_end = *given.end() < u32::MAX;
        columns.start = given.start().saturating_sub(1) as usize;
        columns.end = if has_given_end { *given.end() as usize } else { columns.end };
    }
    let first_line = rows[0].number;
    let mut dialect =
        Dialect { reader, format, margins, first_line, columns, has_given_end, blanks_are_cells };
    dialect.check(rows, &extents).map_err(|cause| cause.at(first_line))?;

    // Blank rows just above the first are cells if the caller has included them, or else unclear.
    let above =
        sample.iter().rev().filter(|line| line.number < first_line && !line.text.is_empty());
    match above.take_while(|line| dialect.is_blank_row(&format.measure(&line.text))).last() {
        Some(top) if reader.lines.is_some() => dialect.first_line = top.number,
        Some(top) => {
            let from = |line| format!("--lines {line}-");
            let readings = [("as padding", from(first_line)), ("as cells", from(top.number))];
            return Err(Cause::unclear("the first row is blank", &readings).at(top.number));
        }
        None => {}
    }
    Ok(dialect)
}

impl Dialect<'_> {
    pub(super) fn is_blank_row(&self, extent: &Extent) -> bool {
        self.blanks_are_cells && extent.symbols == 0 && extent.len >= self.columns.end
    }

    /// Returns whether a cell is a wall, in any file that is not refused.
    pub(super) fn is_wall(&self, cell: &str) -> bool {
        match plain_meaning(cell, &self.reader.terrain).or(self.reader.terrain.rest) {
            Some(meaning) => meaning == Meaning::Ground(WALL),
            None => cell != BLANK && !is_mark(cell),
        }
    }

    /// Refuses rows that could also be read in another way.
    fn check(&self, rows: &[&Line], extents: &[Extent]) -> Result<(), Cause> {
        let Range { start, end } = self.columns;
        if self.columns.len() > MAX_SIDE as usize {
            return Err(Cause::TooLarge);
        }
        // A field of pillars looks like a maze whose cells were joined with spaces.
        let could_be_spaced = self.format == RowFormat::Characters && rows.len() > 1 && end > 2;
        if self.reader.spaced.is_none() && could_be_spaced && are_alternating(rows) {
            let readings =
                [("as separators", "--spaced yes".into()), ("as open cells", "--spaced no".into())];
            return Err(Cause::unclear("every second column has only spaces", &readings));
        }
        let is_decimal = |row: &&Line| row.text.contains('.') && number(row.text.trim()).is_some();
        let are_digits_cells =
            self.format == RowFormat::Characters && self.reader.terrain.numbers_are_costs;
        if self.reader.spaced.is_none() && are_digits_cells && rows.iter().all(is_decimal) {
            let readings = [
                ("as one column", "--spaced yes".into()),
                ("for a cell in each character", "--spaced no".into()),
            ];
            return Err(Cause::unclear("each row is one decimal number", &readings));
        }
        if self.reader.columns.is_some() || self.margins.has_index {
            return Ok(());
        }
        if let [first, second, _, ..] = extents
            && (first.filled.end > second.len
                || (first.len < second.filled.end && !self.blanks_are_cells))
            && extents[1..].iter().all(|row| row.filled.end == second.filled.end)
        {
            let reading = ("to skip it", format!("--lines {}-", rows[1].number));
            return Err(Cause::unclear("this line is not as wide as the rows", &[reading]));
        }
        if !self.format.is_drawing() && end > 1 && are_headings(&first_column(rows, self.format)) {
            let readings =
                [("to skip it", "--columns 2-".into()), ("as cells", "--columns 1-".into())];
            return Err(Cause::unclear("the first column counts the rows", &readings));
        }
        // Blanks to the right of a closed wall cannot be reached, so their meaning does not matter.
        let all_trail = extents.iter().all(|row| row.len > end && row.len == extents[0].len);
        let last_cell = |row: &&Line| {
            self.format.cells(&row.text).take(end).last().is_some_and(|cell| self.is_wall(cell))
        };
        if self.blanks_are_cells && (start > 0 || (all_trail && !rows.iter().all(last_cell))) {
            let widest = if all_trail { extents[0].len } else { end };
            let readings = [
                ("as padding", format!("--columns {}-{end}", start + 1)),
                ("as cells", format!("--columns 1-{widest}")),
            ];
            return Err(Cause::unclear("every row begins or ends with blanks", &readings));
        }
        Ok(())
    }
}
