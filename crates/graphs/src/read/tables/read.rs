//! Hands a table to the parser of its shape.

use std::io::BufRead;

use file_io::Lines;

use super::columns::Columns;
use super::labels::Labels;
use super::opening::Opening;
use super::rows::Rows;
use super::{adjacency, edge_list, matrix};
use crate::read::error::ReadError;
use crate::read::network::Network;
use crate::read::options::{Format, Reader};
use crate::read::sample::Sample;

pub(in crate::read) fn read(
    sample: &Sample,
    lines: Lines<impl BufRead>,
    format: Option<Format>,
    options: &Reader,
) -> Result<Network, ReadError> {
    let opening = Opening::sniff(sample, format, options)?;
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
