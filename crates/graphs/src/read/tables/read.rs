//! Hands a table to the parser of its shape.

use std::io::BufRead;

use file_io::Lines;

use super::columns::Columns;
use super::labels::Labels;
use super::opening::Opening;
use super::rows::{Row, Rows};
use super::{adjacency, edge_list, matrix};
use crate::read::error::{Cause, ReadError};
use crate::read::network::Network;
use crate::read::number::is_number;
use crate::read::options::{Format, Reader, Setting};
use crate::read::sample::Sample;

pub(in crate::read) fn read(
    sample: &Sample,
    lines: Lines<impl BufRead>,
    format: Option<Format>,
    options: &Reader,
) -> Result<Network, ReadError> {
    let opening = Opening::sniff(sample, format, options)?;
    if format.is_none() && could_be_lgl(&opening) {
        let problem = "this could be edges below a comment, or an LGL file, which is not read and must be exported as GraphML or CSV";
        return Err(Cause::unclear(problem.to_owned(), [Setting::Format(Format::Edges)]).into());
    }
    let rows = Rows::new(lines, opening.separator);
    if format == Some(Format::AdjacencyList) {
        return adjacency::read(rows, options);
    }
    let rows = rows.starting_at(opening.rows[0].line);
    let may_be_matrix = format.is_none() && options.ends.is_none() && options.weight.is_none();
    if format == Some(Format::Matrix) {
        matrix::read(rows, Labels::of(&opening, options)?, &opening, options)
    } else if may_be_matrix && let Some(labels) = Labels::if_matrix(&opening, options)? {
        matrix::read(rows, labels, &opening, options)
    } else {
        edge_list::read(rows, &Columns::sniff(&opening, options)?, &opening, options)
    }
}

/// LGL, which igraph writes, has `# vertex` and then a neighbour and a weight on each line.
fn could_be_lgl(opening: &Opening<'_>) -> bool {
    let last_comment = opening.comments_above(opening.rows[0].line).last().unwrap_or_default();
    let Some(vertex) = last_comment.strip_prefix("# ") else { return false };
    let is_neighbour = |row: &Row| row.filled == 1 || (row.filled == 2 && is_number(row.cell(1)));
    let is_like_vertex = |row: &Row| is_number(row.cell(0)) == is_number(vertex);
    opening.separator == b' '
        && !vertex.contains(char::is_whitespace)
        && opening.rows.iter().all(is_neighbour)
        && opening.rows.iter().any(is_like_vertex)
}
