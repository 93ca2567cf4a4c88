//! The dialect of a list of edges: whether it has a header, and which columns are the ends.

use file_io::AtLine;
use foldhash::HashSet;

use super::opening::{Opening, heads_numbers, usual_width};
use super::rows::Row;
use crate::read::error::{Cause, ReadError};
use crate::read::headings::{self, Rank, Role};
use crate::read::number::{is_missing, is_number, parse_whole};
use crate::read::options::{Format, Reader, Setting};

/// A refusal offers this many pairs of columns as the ends, from among this many columns.
const MAX_OFFERED: usize = 3;
const COMPARED_COLUMNS: usize = 16;

/// The columns of a file that opens with KONECT's banner.
const KONECT_HEADINGS: [&str; 4] = ["from", "to", "weight", "timestamp"];

/// What the first row is taken for, and what the end of the file must confirm.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum FirstRow {
    Header,
    /// A header, provided that its headings of the ends are not names of vertices.
    HeaderUnlessVertices,
    /// The numbers of vertices and edges, provided that they are right.
    Counts,
    Edge,
    /// An edge, provided that one of its ends occurs again.
    EdgeIfRecurring,
    /// An edge, provided that it does not count the vertices and edges.
    EdgeUnlessCounts,
}

impl FirstRow {
    pub(super) fn is_edge(self) -> bool {
        matches!(self, Self::Edge | Self::EdgeIfRecurring | Self::EdgeUnlessCounts)
    }
}

pub(super) struct Columns {
    pub(super) first_row: FirstRow,
    /// One for each column, which is empty if the column has none.
    pub(super) headings: Vec<String>,
    pub(super) ends: [usize; 2],
    /// The columns that hold something, other than an unnamed index.
    used: Vec<usize>,
    /// Whether the first column has no heading, and numbers the rows unless it is an end.
    has_index: bool,
}

impl Columns {
    pub(super) fn sniff(opening: &Opening<'_>, options: &Reader) -> Result<Self, ReadError> {
        let first = &opening.rows[0];
        let first_row = classify_first_row(&opening.rows, options);
        let body = &opening.rows[usize::from(!first_row.is_edge())..];
        if is_metis(opening) && options.header.is_none() {
            return Err(Cause::Unsupported("a METIS adjacency file").into());
        }
        if body.is_empty() {
            return Err(Cause::Empty.into());
        }
        let is_named = matches!(first_row, FirstRow::Header | FirstRow::HeaderUnlessVertices)
            && first.as_counts().is_none_or(|_| first.cell(0).is_empty());
        let headings = if is_named {
            headings_of_row(first, body)
        } else {
            headings_of_comments(opening, body)
        };

        let is_blank = |column: usize| body.iter().all(|row| row.cell(column).is_empty());
        // Where pandas leaves two headings empty, those columns are a pair of names.
        let has_index = headings.len() > 2 && headings[0].is_empty() && !headings[1].is_empty();
        let used = usize::from(has_index)..headings.len();
        let used =
            used.filter(|&column| !headings[column].is_empty() || !is_blank(column)).collect();
        let has_index = has_index || (headings[0].is_empty() && counts_rows(body, 0));
        let is_ragged =
            |row: &&Row| row.filled != headings.len() && (row.filled > 3 || headings.len() > 3);
        if let Some(row) = body.iter().find(is_ragged).filter(|_| opening.separator == b' ') {
            return Err(ragged_row(row, headings.len(), true).at(row.line));
        }
        let mut columns = Self { first_row, headings, ends: [0, 1], used, has_index };
        columns.ends =
            columns.find_ends(opening, body, options).map_err(|cause| cause.at(first.line))?;
        Ok(columns)
    }

    /// Returns what a column may hold, or `None` for an end.
    pub(super) fn role(&self, column: usize) -> Option<Role> {
        match headings::role(&self.headings[column]) {
            _ if self.ends.contains(&column) => None,
            _ if self.has_index && column == 0 => Some(Role::Index),
            Role::Unknown if self.used.len() == 3 && self.used.contains(&column) => {
                Some(Role::Measure(Rank::Only))
            }
            role => Some(role),
        }
    }

    /// Returns whether there is a column of this heading.
    pub(super) fn has(&self, heading: &str) -> bool {
        self.headings.iter().any(|other| headings::simplify(other) == heading)
    }

    fn find_ends(
        &self,
        opening: &Opening<'_>,
        body: &[Row],
        options: &Reader,
    ) -> Result<[usize; 2], Cause> {
        if let Some(wanted) = &options.ends {
            let missing =
                |name| Cause::no_such_column(name, self.names().iter().map(|name| &**name));
            let find = |name| headings::find(&self.headings, name).ok_or_else(|| missing(name));
            let ends = [find(&wanted[0])?, find(&wanted[1])?];
            return if ends[0] == ends[1] { Err(missing(&wanted[1])) } else { Ok(ends) };
        }
        let mut pairs = headings::end_pairs(self.headings.iter().map(|heading| &**heading));
        if let [pair] = pairs[..] {
            return Ok(pair);
        }
        let problem = if !pairs.is_empty() {
            "several pairs of columns are headed like the ends of edges"
        } else if let Some(problem) = self.doubt_about_first_two(body, options) {
            pairs = self.pairs_with_common_names(body);
            problem
        } else {
            return Ok([self.used[0], self.used[1]]);
        };
        let selector = |column| headings::selector(&self.headings, column);
        let ends = pairs.iter().map(|&[tail, head]| Setting::Ends(selector(tail), selector(head)));
        let mut choices = Vec::from_iter(ends.take(MAX_OFFERED));
        if body.len().abs_diff(self.headings.len()) <= 1
            || (!opening.is_whole && body.len() < self.headings.len())
        {
            choices.insert(0, Setting::Format(Format::Matrix));
        }
        Err(Cause::unclear(problem.to_owned(), choices))
    }

    fn names(&self) -> Vec<String> {
        let name = |(heading, number): (&String, usize)| {
            if heading.is_empty() { number.to_string() } else { heading.clone() }
        };
        self.headings.iter().zip(1..).map(name).collect()
    }

    /// Returns why the first two columns need not be the ends, in a table that does not say.
    fn doubt_about_first_two(&self, body: &[Row], options: &Reader) -> Option<&'static str> {
        let (&[first, second] | &[first, second, _]) = &self.used[..] else {
            return Some("nothing says which columns are the ends of the edges");
        };
        let asked = options.weight.as_ref().and_then(|name| headings::find(&self.headings, name));
        let has_other_role = |column: usize| {
            let role = headings::role(&self.headings[column]);
            asked == Some(column) || !matches!(role, Role::Label | Role::Unknown)
        };
        if headings::suggest_reversed_ends(&self.headings[first], &self.headings[second]) {
            return Some("the headings suggest that the edges lead from the second column");
        }
        let is_measure =
            |column: usize| matches!(headings::role(&self.headings[column]), Role::Measure(_));
        let Some(&third) = self.used.get(2) else {
            return (is_measure(first) || is_measure(second))
                .then_some("an end is headed like a weight");
        };
        if has_other_role(first) || has_other_role(second) {
            return Some("the first two columns are not headed like the ends of edges");
        }
        if headings::role(&self.headings[third]) != Role::Unknown {
            return None;
        }
        let is_text = |row: &Row| !is_missing(row.cell(third)) && !is_number(row.cell(third));
        if self.headings[third].is_empty()
            && body.iter().any(is_text)
            && !body.iter().any(|row| is_number(row.cell(third)))
        {
            return Some("the third column is no weight, so any two could be the ends");
        }
        // In a path or a cycle the first column counts the rows too. The last two columns are then no
        // ends if they share no name, or if the second counts as well and the third never changes.
        let only_first_two_meet =
            common_names(body, first, second) > 0 && common_names(body, second, third) == 0;
        let is_even_path = counts_rows(&body[..body.len() - 1], second)
            && body.iter().all(|row| row.cell(third) == body[0].cell(third));
        let could_be_vertex =
            |row: &Row| !is_number(row.cell(third)) || parse_whole(row.cell(third)).is_some();
        (counts_rows(body, first)
            && body.iter().all(could_be_vertex)
            && !only_first_two_meet
            && !is_even_path)
            .then_some("the first column could number the rows, or hold an end of each edge")
    }

    /// Returns pairs of columns that could be the ends, first those that share the most names.
    fn pairs_with_common_names(&self, body: &[Row]) -> Vec<[usize; 2]> {
        let mut columns = self.used.clone();
        columns.retain(|&column| {
            !matches!(headings::role(&self.headings[column]), Role::Measure(_))
                && body.iter().all(|row| !row.cell(column).is_empty())
        });
        columns.truncate(COMPARED_COLUMNS);
        if let [first, second, ..] = columns[..]
            && headings::suggest_reversed_ends(&self.headings[first], &self.headings[second])
        {
            return vec![[second, first], [first, second]];
        }
        let mut pairs = Vec::new();
        for (index, &tail) in columns.iter().enumerate() {
            pairs.extend(columns[index + 1..].iter().map(|&head| [tail, head]));
        }
        let common = |&[tail, head]: &[usize; 2]| common_names(body, tail, head);
        if pairs.iter().any(|pair| common(pair) > 0) {
            pairs.retain(|pair| common(pair) > 0);
        }
        pairs.sort_by_cached_key(|pair| {
            (counts_rows(body, pair[0]), pair[1] - pair[0], std::cmp::Reverse(common(pair)))
        });
        pairs
    }
}

/// Refuses a row of another width than its table. If that is `spaced`, it may be an adjacency list.
pub(super) fn ragged_row(row: &Row, width: usize, is_spaced: bool) -> Cause {
    let problem = format!(
        "the row has {} cells, but the table has {width} columns (quote a name that holds the separator)",
        row.filled
    );
    // Names with spaces and a weight are no list of neighbours.
    let could_be_list = is_spaced && (row.cells().all(is_number) || !row.has_number());
    Cause::unclear(problem, could_be_list.then_some(Setting::Format(Format::AdjacencyList)))
}

fn classify_first_row(rows: &[Row], options: &Reader) -> FirstRow {
    let first = &rows[0];
    match options.header {
        Some(true) => return FirstRow::Header,
        Some(false) => return FirstRow::Edge,
        None => {}
    }
    if first.as_counts().is_some() {
        let is_misfit = rows.len() > 1 && first.filled != usual_width(&rows[1..]);
        return if is_misfit { FirstRow::Counts } else { FirstRow::EdgeUnlessCounts };
    }
    let is_asked_for =
        |name: &String| !is_number(name) && first.cells().any(|cell| headings::is_like(cell, name));
    let heads_ends = !headings::end_pairs(first.cells()).is_empty();
    let heads_more =
        first.cells().skip(2).any(|cell| !cell.is_empty() && headings::role(cell) != Role::Unknown);
    // pandas leaves the heading of its index empty, and no edge lacks its first end.
    let heads_index =
        first.cell(0).is_empty() && rows.get(1).is_some_and(|row| !row.cell(0).is_empty());
    let has_asked_name = options.ends.iter().flatten().chain(&options.weight).any(is_asked_for);
    if heads_index || has_asked_name || (heads_more && (heads_ends || heads_numbers(rows))) {
        FirstRow::Header
    } else if heads_numbers(rows) || (heads_ends && !first.has_number()) {
        FirstRow::HeaderUnlessVertices
    } else if rows.len() > 1 && (heads_ends || !first.has_number()) && first.dictionary.is_empty() {
        FirstRow::EdgeIfRecurring
    } else {
        FirstRow::Edge
    }
}

fn headings_of_row(header: &Row, body: &[Row]) -> Vec<String> {
    let mut headings =
        Vec::from_iter((0..header.width()).map(|column| header.cell(column).to_owned()));
    if body.iter().all(|row| row.filled == header.width() + 1) {
        // R and pandas print no heading above the numbers of the rows.
        if counts_rows(body, 0) && (header.width() > 2 || body[0].has_quotes) {
            headings.insert(0, String::new());
        } else if header.width() == 2 && headings::end_pairs(header.cells()).is_empty() {
            headings.push(String::new());
        }
    }
    headings
}

/// Returns the headings of KONECT, or of a last comment that has one for each column. Otherwise
/// they are all empty.
fn headings_of_comments(opening: &Opening<'_>, body: &[Row]) -> Vec<String> {
    let width = usual_width(body).max(2);
    let mut comments = opening.comments_above(body[0].line).peekable();
    let is_konect = |banner: &&str| banner.starts_with("% sym ") || banner.starts_with("% asym ");
    if comments.peek().is_some_and(is_konect) && width <= KONECT_HEADINGS.len() {
        return KONECT_HEADINGS[..width].iter().map(|&heading| heading.to_owned()).collect();
    }
    let comment = comments.last().unwrap_or_default().trim_start_matches(['#', '%']);
    for separator in [opening.separator, b',', b' '] {
        let mut row = Row::default();
        let is_split = row.add_line(comment, separator).is_ok();
        let has_one_each =
            row.filled == width || (row.filled > width && row.filled == body[0].width());
        if is_split && has_one_each && !headings::end_pairs(row.cells()).is_empty() {
            return row.cells().map(str::to_owned).collect();
        }
    }
    vec![String::new(); width]
}

/// Returns whether the first row counts the rows below it as vertices, whose lengths differ.
fn is_metis(opening: &Opening<'_>) -> bool {
    let [first, body @ ..] = &opening.rows[..] else { return false };
    let Some(&[vertices, ..]) = first.as_counts().as_deref() else { return false };
    let rows = body.len() as u64;
    (rows == vertices || (rows < vertices && !opening.is_whole))
        && body.iter().any(|row| row.filled != body[0].filled)
        && body.iter().flat_map(Row::cells).all(|cell| parse_whole(cell).is_some())
}

/// Returns whether there are several rows, and a column goes up by one from each to the next.
fn counts_rows(rows: &[Row], column: usize) -> bool {
    let number = |row: &Row| parse_whole(row.cell(column));
    let Some(first) = rows.first().and_then(number) else { return false };
    rows.len() > 1
        && rows.iter().zip(0..).all(|(row, offset)| number(row) == first.checked_add(offset))
}

fn common_names(rows: &[Row], first: usize, second: usize) -> usize {
    let names = |column| HashSet::from_iter(rows.iter().map(|row| row.cell(column)));
    names(first).intersection(&names(second)).count()
}
