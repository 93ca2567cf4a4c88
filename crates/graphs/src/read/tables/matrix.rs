//! An adjacency matrix: the cell in row i and column j is the edge from i to j.

use std::io::BufRead;

use file_io::AtLine;

use super::labels::{Labels, is_gap, is_zero};
use super::opening::Opening;
use super::rows::{Row, Rows};
use crate::model::ids::Vertex;
use crate::read::edges::{Edges, UNNAMED_WEIGHT};
use crate::read::error::{Cause, ReadError, try_collect, try_push};
use crate::read::names::{Names, Spellings, composed, intern};
use crate::read::network::Network;
use crate::read::number::{is_number, parse_whole};
use crate::read::options::{Case, Reader, Setting, Ways, Zero};
use crate::read::spelling::NameSet;
use crate::read::weights::WeightColumn;

struct Matrix<'a> {
    options: &'a Reader,
    labels: Labels,
    size: usize,
    /// The labels across, or else those of the rows so far.
    names: Spellings,
    has_row: Vec<bool>,
    rows: usize,
    /// The most cells that a row has filled, without its label.
    columns: usize,
    edges: Edges,
    weights: WeightColumn,
    /// Whether some cell is filled above the diagonal, and below it.
    halves: [bool; 2],
    /// The first line with a 0 off the diagonal.
    zero: Option<u64>,
    has_gap: bool,
}

pub(super) fn read(
    mut rows: Rows<impl BufRead>,
    labels: Labels,
    opening: &Opening<'_>,
    options: &Reader,
) -> Result<Network, ReadError> {
    let first = &opening.rows[0];
    let size = labels.size(first);
    let mut row = Row::default();
    let mut names = Spellings::default();
    if let Some(corner) = labels.across {
        rows.next(&mut row)?;
        names = labels_across(first, corner, options).map_err(|cause| cause.at(first.line))?;
    }
    let mut matrix = Matrix {
        options,
        labels,
        size,
        names,
        has_row: try_collect(std::iter::repeat_n(false, size))?,
        rows: 0,
        columns: 0,
        edges: Edges::default(),
        weights: WeightColumn::new(options, opening.points()),
        halves: [false; 2],
        zero: None,
        has_gap: false,
    };
    while rows.next(&mut row)? {
        matrix.push(&row).map_err(|cause| cause.at(row.line))?;
    }
    matrix.finish()
}

fn labels_across(row: &Row, corner: usize, options: &Reader) -> Result<Spellings, Cause> {
    let mut names = NameSet::default();
    for label in row.cells().skip(corner) {
        intern(&mut names, label)?;
    }
    // Labels may be in another case down the side, unless case alone distinguishes two of them.
    for case in [Case::Ignore, Case::Keep] {
        let merged = Spellings::merge(names.clone(), &mut [], options.case.or(Some(case)))?;
        if merged.names.len() + corner == row.filled {
            return Ok(merged);
        }
    }
    Err(Cause::syntax("a different label for each column", row.quote()))
}

impl Matrix<'_> {
    /// Returns the vertex of the next row.
    fn tail_of(&mut self, row: &Row) -> Result<usize, Cause> {
        let label = row.cell(0);
        let tail = match self.labels {
            _ if self.rows >= self.size => {
                return Err(Cause::NotSquare {
                    rows: self.rows as u64 + 1,
                    columns: self.size as u64,
                });
            }
            Labels { across: Some(_), down: true } => self.names.find(label).or_else(|| {
                // R and pandas number the rows of a table whose columns have names.
                let is_row_number = parse_whole(label)?.wrapping_sub(self.rows as u64) <= 1;
                (is_row_number && !is_number(&self.names.names[0])).then_some(self.rows as Vertex)
            }),
            Labels { across: Some(_), down: false } => Some(self.rows as Vertex),
            Labels { down: true, .. } => Some(intern(&mut self.names.names, &composed(label))?),
            Labels { down: false, .. } => {
                Some(intern(&mut self.names.names, &self.rows.to_string())?)
            }
        };
        match tail.map(|tail| tail as usize) {
            Some(tail) if !std::mem::replace(&mut self.has_row[tail], true) => Ok(tail),
            _ => Err(Cause::syntax("a label of the matrix that has had no row yet", label)),
        }
    }

    fn push(&mut self, row: &Row) -> Result<(), Cause> {
        row.check_whole()?;
        let tail = self.tail_of(row)?;
        let skipped = usize::from(self.labels.down);
        self.rows += 1;
        self.columns = self.columns.max(row.filled - skipped);
        let cells = (row.filled - skipped).min(self.size);
        // The cells that a short row leaves out are blank.
        self.has_gap |= self.size - cells > usize::from(tail >= cells);
        for head in 0..cells {
            let cell = row.cell(skipped + head);
            if head != tail && !cell.is_empty() {
                self.halves[usize::from(head < tail)] = true;
            }
            if is_zero(cell) {
                if head != tail {
                    self.zero.get_or_insert(row.line);
                }
                if head == tail || self.options.zero != Some(Zero::Free) {
                    continue;
                }
            } else if is_gap(cell) {
                self.has_gap |= head != tail;
                continue;
            }
            self.weights.push(cell.as_bytes(), row.line)?;
            self.edges.push([tail as Vertex, head as Vertex], Ways::Forward)?;
        }
        Ok(())
    }

    fn finish(mut self) -> Result<Network, ReadError> {
        // Without labels across, a spreadsheet may have left empty cells at the end of each row.
        let columns =
            self.columns.max(if self.labels.across.is_some() { self.size } else { self.rows });
        if self.rows != columns {
            return Err(Cause::NotSquare { rows: self.rows as u64, columns: columns as u64 }.into());
        }
        if self.halves[0] != self.halves[1] && !self.options.sets_direction() {
            let problem = "half of the matrix is blank, so its edges could lead both ways or one";
            let choices = [Setting::Undirected, Setting::Directed];
            return Err(Cause::unclear(problem.to_owned(), choices).into());
        }
        if let Some(line) = self.zero.filter(|_| self.has_gap && self.options.zero.is_none()) {
            let problem = "other cells mark missing edges, so a 0 could be a free edge or none";
            let choices = [Zero::Free, Zero::Absent].map(Setting::Zero);
            return Err(Cause::unclear(problem.to_owned(), choices).at(line));
        }
        let weights = self.weights.finish(self.options, &[])?;
        self.edges.weights = Some((UNNAMED_WEIGHT.to_owned(), weights));
        if self.labels.across.is_none() {
            let case = self.options.case.or(Some(Case::Keep));
            self.names = Spellings::merge(self.names.names, &mut self.edges.ends, case)?;
        }
        if self.options.undirected {
            close_mirror_images(&mut self.edges)?;
        }
        Ok(self.edges.into_network(Names::Spelled(self.names), self.options)?)
    }
}

/// Closes the second of two cells that stand for the same undirected edge.
fn close_mirror_images(edges: &mut Edges) -> Result<(), Cause> {
    let mut above = Vec::new();
    for edge in (0..edges.len()).filter(|&edge| edges.ends[edge][0] < edges.ends[edge][1]) {
        try_push(&mut above, (edges.ends[edge], edges.weight(edge)))?;
    }
    above.sort_unstable();
    for edge in 0..edges.len() {
        let [tail, head] = edges.ends[edge];
        if above.binary_search(&([head, tail], edges.weight(edge))).is_ok() {
            edges.ways[edge] = Ways::Closed;
        }
    }
    Ok(())
}
