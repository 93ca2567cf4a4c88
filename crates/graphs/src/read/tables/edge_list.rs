//! A table with an edge in each row.

use std::io::BufRead;

use file_io::AtLine;

use super::columns::{Columns, FirstRow, ragged_row};
use super::dictionary;
use super::opening::Opening;
use super::rows::{Row, Rows};
use crate::read::attributes::{Attributes, settle_mirrored_rows};
use crate::read::edges::Edges;
use crate::read::error::{Cause, ReadError};
use crate::read::names::{Names, Spellings, intern};
use crate::read::network::Network;
use crate::read::options::{Format, Reader, Setting, Ways};
use crate::read::sample::is_comment;
use crate::read::spelling::NameSet;

/// How SNAP and KONECT open the file of an undirected graph.
const UNDIRECTED_BANNERS: [&str; 3] = ["# Undirected graph:", "# Undirected graph (", "% sym "];

struct EdgeList<'a> {
    columns: &'a Columns,
    is_spaced: bool,
    /// The last line that the format was detected from. Only up to here may a row of another length
    /// suggest an adjacency list.
    last_sampled_line: u64,
    ways: Ways,
    names: NameSet,
    edges: Edges,
    attributes: Attributes<'a>,
}

pub(super) fn read(
    mut rows: Rows<impl BufRead>,
    columns: &Columns,
    opening: &Opening<'_>,
    options: &Reader,
) -> Result<Network, ReadError> {
    let first = &opening.rows[0];
    // The added colon lets a bare "# Undirected graph" match too.
    let is_banner =
        |line: &str| UNDIRECTED_BANNERS.iter().any(|start| format!("{line}:").starts_with(start));
    let is_undirected = opening.comments_above(first.line).any(is_banner);
    let mut attributes = Attributes::new(options, opening.points());
    attributes.add_columns(&columns.headings, |column| columns.role(column))?;
    attributes.is_pgrouting =
        columns.has("source") && columns.has("target") && (columns.has("id") || columns.has("gid"));
    let mut list = EdgeList {
        columns,
        is_spaced: opening.separator == b' ',
        last_sampled_line: opening.rows[opening.rows.len() - 1].line,
        ways: Ways::new(true, is_undirected),
        names: NameSet::default(),
        edges: Edges::default(),
        attributes,
    };

    let mut row = Row::default();
    if !columns.first_row.is_edge() {
        rows.next(&mut row)?;
    }
    while rows.next(&mut row)? {
        list.push(&row).map_err(|cause| cause.at(row.line))?;
    }
    list.confirm_first_row(opening).map_err(|cause| cause.at(first.line))?;

    let EdgeList { names, mut edges, attributes, .. } = list;
    let names = Spellings::merge(names, &mut edges.ends, options.case)?;
    attributes.apply(&mut edges)?;
    if is_undirected && !options.sets_direction() {
        settle_mirrored_rows(&mut edges, false)?;
    }
    Ok(edges.into_network(Names::Spelled(names), options)?)
}

impl EdgeList<'_> {
    fn push(&mut self, row: &Row) -> Result<(), Cause> {
        let width = self.columns.headings.len();
        // Between spaces, nothing shows which cell of a short row is missing, unless it is a third and last.
        let may_be_short = !self.is_spaced || (width == 3 && row.dictionary.is_empty());
        if row.filled > width || (row.filled < width && !may_be_short) {
            return Err(ragged_row(
                row,
                width,
                self.is_spaced && row.line <= self.last_sampled_line,
            ));
        }
        let [tail, head] = self.columns.ends.map(|column| row.cell(column));
        if self.is_spaced && is_comment(head.as_bytes()) && !row.has_quotes {
            return Err(Cause::syntax("quotes round a name that begins as a comment does", head));
        }
        let ends = [intern(&mut self.names, tail)?, intern(&mut self.names, head)?];
        self.edges.push(ends, self.ways)?;
        for column in 0..row.filled {
            self.attributes.set(column, row.cell(column), row.line)?;
        }
        for (name, value) in dictionary::entries(&row.dictionary) {
            let attribute = self.attributes.named(name)?;
            if name == "weight" {
                // NetworkX defines the weight of an edge that has none.
                self.attributes.set_default(attribute, "1");
            }
            self.attributes.set(attribute, value, row.line)?;
        }
        self.attributes.end_edge(row.line)
    }

    /// Checks what the first row was taken for against the whole file, and fails if it is ambiguous.
    fn confirm_first_row(&self, opening: &Opening<'_>) -> Result<(), Cause> {
        let first = &opening.rows[0];
        // Without a header, a first edge such as `#3,b` was skipped as a comment.
        for comment in opening.comments_above(first.line).filter(|_| !self.is_spaced) {
            let name = comment.split(char::from(opening.separator)).next().unwrap_or_default();
            if self.columns.first_row.is_edge() && self.names.contains(name.trim()) {
                let problem =
                    format!("a comment above could be an edge from {name:?}; add a header");
                return Err(Cause::unclear(problem, []));
            }
        }
        let below = &self.edges.ends[usize::from(self.columns.first_row.is_edge())..];
        let recurs = |column| {
            let vertex = self.names.get_index_of(first.cell(column));
            vertex.is_some_and(|vertex| below.as_flattened().contains(&(vertex as u32)))
        };
        let any_end_recurs = || self.columns.ends.into_iter().any(recurs);
        let counts_rows_below = || {
            // The first row itself may have added two names.
            let own = self.columns.ends.into_iter().filter(|&column| !recurs(column)).count();
            let own = if self.columns.first_row.is_edge() { own } else { 0 };
            are_counts(first, self.names.len().saturating_sub(own) as u64, below.len() as u64)
        };
        let problem = match self.columns.first_row {
            FirstRow::HeaderUnlessVertices if any_end_recurs() => "could be a header or an edge",
            FirstRow::EdgeIfRecurring if !any_end_recurs() => "could be a header or an edge",
            // This is how pandas heads columns that have no names.
            FirstRow::EdgeUnlessCounts
                if opening.separator == b',' && first.cells().eq(["0", "1", "2"]) =>
            {
                "could be a header or an edge"
            }
            FirstRow::EdgeUnlessCounts if counts_rows_below() => {
                "could count the vertices and edges, or be an edge"
            }
            FirstRow::Counts if !counts_rows_below() => {
                "is not as wide as the rows below it, and does not count them"
            }
            _ => return Ok(()),
        };
        let mut choices = vec![Setting::Header(true), Setting::Header(false)];
        if self.columns.first_row == FirstRow::Counts {
            choices.push(Setting::Format(Format::AdjacencyList));
        }
        Err(Cause::unclear(format!("{:?} {problem}", first.quote()), choices))
    }
}

/// Returns whether a row has the number of edges, and a number of vertices that is large enough:
/// `N M` as in contests, `M N N` as in KONECT, or `N N M` as in Matrix Market.
fn are_counts(row: &Row, vertices: u64, edges: u64) -> bool {
    let fits = |n: u64, m: u64| m == edges && n >= vertices && edges > 0;
    match row.as_counts().as_deref() {
        Some(&[a, b, c]) => fits(a, b) || (b == c && fits(b, a)) || (a == b && fits(a, c)),
        Some(&[n, m, ..]) => fits(n, m),
        _ => false,
    }
}
