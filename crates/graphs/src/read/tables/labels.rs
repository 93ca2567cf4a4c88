//! The dialect of an adjacency matrix: whether a table is one, and where its labels are.
//!
//! | Labels | A square table of values is |
//! | --- | --- |
//! | The same across and down | a matrix |
//! | On one side, with no loop on the diagonal | a matrix, or refused if it is as narrow as a list of edges |
//! | None, or different ones, with no loop on the diagonal | refused |
//! | Otherwise | a list of edges |

use file_io::AtLine;

use super::opening::Opening;
use super::rows::Row;
use crate::read::error::{Cause, ReadError};
use crate::read::headings::end_pairs;
use crate::read::number::{approximate, is_infinite, is_missing, is_number, parse_whole};
use crate::read::options::{Format, Reader, Setting};

/// Returns whether a cell, other than by a 0, says that there is no edge.
pub(super) fn is_gap(cell: &str) -> bool {
    is_missing(cell)
        || is_infinite(cell)
        || matches!(cell, "-" | "x" | "X")
        || approximate(cell) == Some(-1.0)
}

pub(super) fn is_zero(cell: &str) -> bool {
    cell == "0" || approximate(cell) == Some(0.0)
}

fn is_value(cell: &str) -> bool {
    is_gap(cell) || is_number(cell)
}

fn is_among<'a>(mut labels: impl Iterator<Item = &'a str>, cell: &str) -> bool {
    let cell = cell.to_lowercase();
    !cell.is_empty() && labels.any(|label| label.to_lowercase() == cell)
}

/// Returns whether cells count up from 0 or from 1.
fn counts_up<'a>(cells: impl Iterator<Item = &'a str> + Clone) -> bool {
    let counts_from =
        |from| cells.clone().zip(from..).all(|(cell, n)| parse_whole(cell) == Some(n));
    counts_from(0) || counts_from(1)
}

/// Where a matrix has the names of its vertices. Without any, they count from 0.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Labels {
    /// The column at which the first row's labels begin, if it has labels.
    pub(super) across: Option<usize>,
    /// Whether each other row begins with its label.
    pub(super) down: bool,
}

impl Labels {
    /// Returns the labels of a table, supposing that it is a matrix.
    pub(super) fn of(opening: &Opening<'_>, options: &Reader) -> Result<Self, ReadError> {
        let first = &opening.rows[0];
        let body = &opening.rows[1..];
        // Spaces cannot show an empty corner, and R writes none.
        let corner = usize::from(body.iter().all(|row| row.filled <= first.width()));
        let labels = first.cells().skip(corner);
        let is_repeated = body.first().is_some_and(|row| is_among(labels.clone(), row.cell(0)));
        let counts = counts_up(labels);
        // pandas numbers the columns even where it leaves out the labels of the rows.
        let has_spare_row =
            body.len() == first.filled || (body.len() < first.filled && !opening.is_whole);
        let has_labels_across = match options.header {
            Some(header) => header,
            None if first.cells().skip(1).any(|cell| !is_value(cell)) => true,
            None if has_spare_row && counts_up(first.cells()) => true,
            None if !is_repeated => false,
            None if corner == 0 => counts,
            None if !first.cell(0).is_empty() => !is_value(first.cell(0)),
            // The empty corner could be the first cell of an empty diagonal.
            None if !counts && body[0].cell(1).is_empty() => {
                let problem = "the first row and column could be labels or weights".to_owned();
                let choices = [true, false].map(Setting::Header);
                return Err(Cause::unclear(problem, choices).at(first.line));
            }
            None => true,
        };
        let has_words_down = body.iter().any(|row| !is_value(row.cell(0)));
        let has_room = corner == 0 || first.cell(0).is_empty();
        let down = has_words_down
            || (has_labels_across
                && (has_room
                    || (is_repeated && body.len() < first.filled && !counts_up(first.cells()))));
        Ok(Self { across: has_labels_across.then_some(if down { corner } else { 0 }), down })
    }

    /// Returns the labels if the table is surely a matrix, and refuses one that may be.
    pub(super) fn if_matrix(
        opening: &Opening<'_>,
        options: &Reader,
    ) -> Result<Option<Self>, ReadError> {
        let first = &opening.rows[0];
        let labels = Self::of(opening, options)?;
        let body = &opening.rows[usize::from(labels.across.is_some())..];
        let skipped = usize::from(labels.down);
        let size = labels.size(first);
        let has_values =
            |row: &Row| row.cells().skip(skipped).all(is_value) && row.dictionary.is_empty();
        if size < 2 || body.is_empty() {
            return Ok(None);
        }
        let is_across = |row: &Row| {
            labels.down && labels.across.is_some() && is_among(first.cells(), row.cell(0))
        };
        if is_across(&body[0])
            && !first.has_number()
            && (first.cell(0).is_empty() || has_values(&body[0]))
        {
            return Ok(Some(labels));
        }
        if !body.iter().all(has_values) {
            return Ok(None);
        }
        let is_square = body.len() == size || (body.len() < size && !opening.is_whole);
        let is_no_loop = |(index, row): (usize, &Row)| {
            is_zero(row.cell(skipped + index)) || is_gap(row.cell(skipped + index))
        };
        let has_no_loops = is_square && body.iter().enumerate().all(is_no_loop);
        let is_sure = if is_square && body.iter().all(is_across) {
            // pandas heads three unnamed columns of edges just as it labels three vertices.
            has_no_loops || !first.cells().eq(["", "0", "1", "2"])
        } else if has_no_loops && end_pairs(first.cells()).is_empty() {
            // Labels on one side leave no doubt, unless they could be an edge of three numbers.
            size > 2 + usize::from(labels.across.is_some() && first.has_number())
                && labels.across.is_some() != labels.down
        } else {
            return Ok(None);
        };
        if is_sure {
            return Ok(Some(labels));
        }
        let problem = "the table is square, and could be an adjacency matrix or a list of edges";
        let edges = if opening.separator == b' ' { Format::Edges } else { Format::Csv };
        Err(Cause::unclear(problem.to_owned(), [Format::Matrix, edges].map(Setting::Format)).into())
    }

    /// Returns the number of vertices, by the first row.
    pub(super) fn size(self, first: &Row) -> usize {
        match self.across {
            Some(corner) => first.filled.saturating_sub(corner),
            None => first.width() - usize::from(self.down),
        }
    }
}
