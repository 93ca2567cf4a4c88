//! The Matrix Market exchange format, in which the entry at row i and column j is an edge from i to j.
//!
//! ```text
//! %%MatrixMarket matrix coordinate|array real|integer|pattern general|symmetric
//! ROWS COLUMNS ENTRIES    an array has no ENTRIES
//! ROW COLUMN VALUE        an array has the values alone, column by column
//! ```

use std::io::BufRead;

use file_io::{AtLine, Lines, excerpt};

use super::numbered::NumberedEdges;
use crate::model::ids::Vertex;
use crate::read::error::{Cause, ReadError};
use crate::read::network::Network;
use crate::read::number::{approximate, parse_whole};
use crate::read::options::{Reader, Ways, Zero};
use crate::read::sample::{is_content, words};

const EXPECTED_BANNER: &str =
    "`%%MatrixMarket matrix coordinate|array real|integer|pattern general|symmetric`";

struct Banner {
    is_array: bool,
    is_pattern: bool,
    is_symmetric: bool,
}

impl Banner {
    fn parse(text: &[u8]) -> Result<Self, Cause> {
        let words: Vec<_> = words(text).take(6).map(|word| excerpt(word).to_lowercase()).collect();
        let words: Vec<_> = words.iter().map(String::as_str).collect();
        let [
            "%%matrixmarket" | "%matrixmarket",
            "matrix",
            layout @ ("coordinate" | "array"),
            values @ ("real" | "double" | "integer" | "unsigned-integer" | "pattern"),
            symmetry @ ("general" | "symmetric"),
        ] = words[..]
        else {
            return Err(Cause::syntax(EXPECTED_BANNER, text));
        };
        Ok(Self {
            is_array: layout == "array",
            is_pattern: values == "pattern",
            is_symmetric: symmetry == "symmetric",
        })
    }

    fn parse_size(&self, text: &[u8], line: u64, options: &Reader) -> Result<NumberedEdges, Cause> {
        let numbers: Vec<_> = words(text).take(4).map(parse_whole).collect();
        let (rows, columns, entries) = match numbers[..] {
            [Some(rows), Some(columns), Some(entries)] if !self.is_array => {
                (rows, columns, entries)
            }
            [Some(rows), Some(columns)] if self.is_array && self.is_symmetric => {
                (rows, columns, rows.saturating_mul(rows.saturating_add(1)) / 2)
            }
            [Some(rows), Some(columns)] if self.is_array => {
                (rows, columns, rows.saturating_mul(rows))
            }
            _ => return Err(Cause::syntax("the size of the matrix", text)),
        };
        if rows != columns {
            return Err(Cause::NotSquare { rows, columns });
        }
        NumberedEdges::new(rows, entries, line, options)
    }
}

pub(in crate::read) fn read(
    mut lines: Lines<impl BufRead>,
    options: &Reader,
) -> Result<Network, ReadError> {
    while lines.advance()? && lines.text().trim_ascii().is_empty() {}
    let banner = Banner::parse(lines.text()).map_err(|cause| cause.at(lines.number()))?;
    while lines.advance()? && !is_content(lines.text()) {}
    let edges = banner.parse_size(lines.text(), lines.number(), options);
    let edges = edges.map_err(|cause| cause.at(lines.number()))?;

    let ways = Ways::new(true, banner.is_symmetric);
    let mut matrix = Matrix { banner, ways, zero: options.zero, edges, next_in_array: [0, 0] };
    let mut entries = 0;
    while lines.advance()? {
        if is_content(lines.text()) {
            entries += 1;
            let line = lines.number();
            matrix.push(lines.text().trim_ascii(), line).map_err(|cause| cause.at(line))?;
        }
    }
    matrix.edges.finish(entries, options)
}

struct Matrix {
    banner: Banner,
    ways: Ways,
    zero: Option<Zero>,
    edges: NumberedEdges,
    /// The row and column of an array's next value.
    next_in_array: [Vertex; 2],
}

impl Matrix {
    fn push(&mut self, text: &[u8], line: u64) -> Result<(), Cause> {
        let (ends, value) =
            if self.banner.is_array { self.place_value(text)? } else { self.parse_entry(text)? };
        // A 0 that is listed is an edge, but an array has no other way to leave one out.
        let is_zero_absent = match self.zero {
            Some(zero) => zero == Zero::Absent || (self.banner.is_array && ends[0] == ends[1]),
            None => self.banner.is_array,
        };
        let is_zero = |value| str::from_utf8(value).ok().and_then(approximate) == Some(0.0);
        if is_zero_absent && value.is_some_and(is_zero) {
            return Ok(());
        }
        self.edges.push(ends, self.ways, value, line)
    }

    fn parse_entry<'a>(&self, text: &'a [u8]) -> Result<Entry<'a>, Cause> {
        let mut words = words(text);
        match std::array::from_fn(|_| words.next()) {
            [Some(row), Some(column), value, None] if value.is_none() == self.banner.is_pattern => {
                Ok(([self.edges.parse_vertex(row)?, self.edges.parse_vertex(column)?], value))
            }
            _ if self.banner.is_pattern => Err(Cause::syntax("`ROW COLUMN`", text)),
            _ => Err(Cause::syntax("`ROW COLUMN VALUE`", text)),
        }
    }

    fn place_value<'a>(&mut self, text: &'a [u8]) -> Result<Entry<'a>, Cause> {
        let [row, column] = self.next_in_array;
        if column >= self.edges.vertices {
            return Err(Cause::syntax("the end of the matrix", text));
        }
        self.next_in_array = if row + 1 < self.edges.vertices {
            [row + 1, column]
        } else if self.banner.is_symmetric {
            [column + 1, column + 1]
        } else {
            [0, column + 1]
        };
        Ok(([row, column], Some(text)))
    }
}

/// A row and a column, and the value there unless the matrix is a pattern.
type Entry<'a> = ([Vertex; 2], Option<&'a [u8]>);
