//! An adjacency matrix: the cell in row i and column j is the edge from i to j.

use std::io::BufRead;

use file_io::AtLine;

use super::opening::Opening;
use super::rows::{Row, Rows};
use crate::model::ids::Vertex;
use crate::read::edges::{Edges, UNNAMED_WEIGHT};
use crate::read::error::{Cause, ReadError, try_collect, try_push};
use crate::read::headings::end_pairs;
use crate::read::names::{Names, Spellings, composed, intern};
use crate::read::network::Network;
use crate::read::number::{approximate, is_infinite, is_missing, is_number, parse_whole};
use crate::read::options::{Case, Format, Reader, Setting, Ways, Zero};
use crate::read::spelling::NameSet;
use crate::read::weights::WeightColumn;

/// Returns whether a cell, other than by a 0, says that there is no edge.
fn is_gap(cell: &str) -> bool {
    is_missing(cell)
        || is_infinite(cell)
        || matches!(cell, "-" | "x" | "X")
        || approximate(cell) == Some(-1.0)
}

fn is_zero(cell: &str) -> bool {
    cell == "0" || approximate(cell) == Some(0.0)
}

fn is_value(cell: &str) -> bool {
    is_gap(cell) || is_number(cell)
}

fn is_among<'a>(mut labels: impl Iterator<Item = &'a str>, cell: &str) -> bool {
    !cell.is_empty() && labels.any(|label| label.to_lowercase() == cell.to_lowercase())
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
    across: Option<usize>,
    /// Whether each other row begins with its label.
    down: bool,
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
    fn size(self, first: &Row) -> usize {
        match self.across {
            Some(corner) => first.filled.saturating_sub(corner),
            None => first.width() - usize::from(self.down),
        }
    }
}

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
        let tail = self.tail_of(row)?;
        let skipped = usize::from(self.labels.down);
        self.rows += 1;
        self.columns = self.columns.max(row.filled - skipped);
        for head in 0..self.size {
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
