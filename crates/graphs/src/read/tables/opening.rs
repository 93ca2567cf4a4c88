//! The first rows of a table: their separator, and the titles and comments above them.

use file_io::Lines;

use super::rows::{Row, Rows, SEPARATORS};
use crate::read::error::{Cause, ReadError};
use crate::read::headings::end_pairs;
use crate::read::number::{is_missing, is_number, parse_whole};
use crate::read::options::{Format, Reader};
use crate::read::sample::{Sample, is_comment};
use crate::read::weights::Points;

const MAX_ROWS: usize = 200;
/// A header is looked for in this many rows.
const MAX_TITLES: usize = 16;
/// A longer comment means nothing.
const MAX_COMMENT_BYTES: usize = 4096;

pub(super) struct Opening<'a> {
    sample: &'a Sample,
    pub(super) separator: u8,
    /// From the header, or else the first row, on. There is at least one.
    pub(super) rows: Vec<Row>,
    /// Whether those are all of the table's rows.
    pub(super) is_whole: bool,
    /// What ended the rows early.
    failure: Option<ReadError>,
}

impl<'a> Opening<'a> {
    pub(super) fn sniff(
        sample: &'a Sample,
        format: Option<Format>,
        options: &Reader,
    ) -> Result<Self, ReadError> {
        let separators: &[u8] = match format {
            Some(Format::Edges) => b"\t ",
            Some(Format::Csv) => b"\t;,|",
            _ => &SEPARATORS,
        };
        // A separator that does not occur would only make a copy of every line.
        let occurs = |one: &&u8| {
            sample.text.contains(one) || (**one == b' ' && sample.text.contains(&b'\t'))
        };
        let mut splits =
            Vec::from_iter(separators.iter().filter(occurs).map(|&one| Self::split(sample, one)));
        if splits.is_empty() {
            splits.push(Self::split(sample, separators[0]));
        }
        let headed = splits
            .iter()
            .enumerate()
            .filter_map(|(index, split)| Some((split.find_header(options)?, index)));
        let header = headed.min().filter(|_| options.header != Some(false));
        let mut opening =
            splits.swap_remove(header.map_or_else(|| best_split(&splits), |(_, index)| index));
        if format != Some(Format::AdjacencyList) {
            let titles = header.map_or_else(|| opening.count_titles(options), |(row, _)| row);
            opening.rows.drain(..titles);
        }
        if let Some(failure) = opening.failure.take() {
            return Err(failure);
        }
        if opening.rows.is_empty() {
            return Err(Cause::Empty.into());
        }
        Ok(opening)
    }

    fn split(sample: &'a Sample, separator: u8) -> Self {
        let mut source = Rows::new(Lines::new(&sample.text[..]), separator);
        let mut opening =
            Self { sample, separator, rows: Vec::new(), is_whole: false, failure: None };
        while opening.rows.len() < MAX_ROWS {
            let mut row = Row::default();
            match source.next(&mut row) {
                Ok(true) => opening.rows.push(row),
                Ok(false) => return Self { is_whole: sample.is_whole, ..opening },
                // The sample may end within a quoted cell.
                Err(ReadError { cause: Cause::OpenQuote, .. }) if !sample.is_whole => break,
                Err(error) => return Self { failure: Some(error), ..opening },
            }
        }
        opening
    }

    /// Returns the first row that heads the ends of edges, unless an edge could stand above it.
    fn find_header(&self, options: &Reader) -> Option<usize> {
        let is_asked_for = |row: &Row| {
            let is_in_row =
                |name: &String| parse_whole(name).is_none() && row.cells().any(|cell| cell == name);
            options.ends.as_ref().is_some_and(|ends| ends.iter().all(is_in_row))
        };
        let is_header = |row: &Row| is_asked_for(row) || !end_pairs(row.cells()).is_empty();
        let header = self.rows.iter().take(MAX_TITLES).position(is_header)?;
        let below = self.rows.get(header + 1).unwrap_or(&self.rows[header]);
        let is_like_edge =
            |row: &Row| row.filled == below.filled && row.has_number() == below.has_number();
        // A title such as "Roads from Aix to Nice" has the words of a header, but not its width.
        let is_as_wide =
            self.separator != b' ' || self.rows[header].filled.abs_diff(below.filled) <= 1;
        // A row with a number may yet turn out to be an edge, and then has no titles.
        let has_titles =
            !self.rows[header].has_number() && !self.rows[..header].iter().any(is_like_edge);
        (is_as_wide && below.filled >= 2 && (header == 0 || has_titles)).then_some(header)
    }

    /// Counts the first rows that cannot be part of the table.
    fn count_titles(&self, options: &Reader) -> usize {
        let usual = usual_width(&self.rows);
        let is_title = |&(index, row): &(usize, &Row)| {
            // Between spaces, a title may have any number of words.
            let is_misfit = row.filled < usual
                || (self.separator == b' ' && (row.filled > usual || !row.has_number()));
            let is_above_header = || heads_numbers(&self.rows[index + 1..]);
            // R writes no heading above the names of the rows.
            let is_words = !row.has_number() && row.filled + 1 != usual && row.filled != usual;
            row.filled < 2
                || (is_misfit && options.header != Some(false) && (is_words || is_above_header()))
        };
        self.rows.iter().enumerate().take_while(is_title).count()
    }

    /// Returns the comments above a line, with their marks, each cut to a useful length.
    pub(super) fn comments_above(&self, line: u64) -> impl Iterator<Item = &'a str> + use<'a> {
        let above = self.sample.lines().take(line as usize - 1);
        let comments = above.filter(|line| is_comment(line) && line.len() <= MAX_COMMENT_BYTES);
        comments.filter_map(|line| str::from_utf8(line).ok())
    }

    pub(super) fn points(&self) -> Points {
        match self.separator {
            b',' => Points::Decimal,
            b' ' | b'|' => Points::DecimalIfAlways,
            _ => Points::Unknown,
        }
    }
}

/// Returns the position of the split that makes the rows most like edges.
///
/// Of the separators that most rows have, that is the first which yields two ends and a number. The
/// ends must hold none of the other separators, so that `Aix Gap 4,5` is not split at its comma.
fn best_split(splits: &[Opening<'_>]) -> usize {
    let split_rows = |split: &Opening<'_>| split.rows.iter().filter(|row| row.filled >= 2).count();
    let fits = |split: &&Opening<'_>| 2 * split_rows(split) > split.rows.len();
    let others =
        Vec::from_iter(splits.iter().filter(fits).map(|split| char::from(split.separator)));
    let is_weighted = |split: &Opening<'_>| {
        let is_other =
            |c: char| c != ' ' && c != char::from(split.separator) && others.contains(&c);
        let is_name = |cell: &str| cell.starts_with('(') || !cell.contains(is_other);
        let is_edge = |row: &&Row| {
            let has_weight = is_number(row.cell(2)) || !row.dictionary.is_empty();
            has_weight && is_name(row.cell(0)) && is_name(row.cell(1))
        };
        2 * split.rows.iter().filter(is_edge).count() >= split.rows.len()
    };
    // A separator may be that of a list within a cell, as in `Aix,Gap,walk;bike`. Then the header lacks
    // it, or the first name would hold several cells more than the second.
    let is_regular = |split: &Opening<'_>| {
        let is_lopsided = |row: &Row| {
            let count = |column, other: char| row.cell(column).matches(other).count();
            others.iter().any(|&other| other != ' ' && count(0, other) >= count(1, other) + 2)
        };
        split.separator != b' '
            && split.rows.iter().all(|row| row.width() == split.rows[0].width())
            && !split.rows.iter().all(is_lopsided)
    };
    let first_with = |has: &dyn Fn(&Opening<'_>) -> bool| splits.iter().position(has);
    first_with(&|split| fits(&split) && is_weighted(split))
        .or_else(|| first_with(&|split| fits(&split) && is_regular(split)))
        .or_else(|| first_with(&|split| fits(&split)))
        .or_else(|| first_with(&|split| split_rows(split) > 0 || split.failure.is_some()))
        .unwrap_or(0)
}

/// Returns the most common number of cells, without columns at the end that are empty in every row.
pub(super) fn usual_width(rows: &[Row]) -> usize {
    let widths = rows.iter().filter(|row| row.filled >= 2).map(Row::width);
    let occurrences =
        |&width: &usize| (widths.clone().filter(|&other| other == width).count(), width);
    let most_filled = rows.iter().map(|row| row.filled).max().unwrap_or(0);
    widths.clone().max_by_key(occurrences).unwrap_or(0).min(most_filled)
}

/// Returns whether the first row has no number, and has a word above a column of numbers.
pub(super) fn heads_numbers(rows: &[Row]) -> bool {
    let [first, body @ ..] = rows else { return false };
    let has_numbers = |column| {
        let mut cells = body.iter().map(|row| row.cell(column)).filter(|cell| !is_missing(cell));
        cells.next().is_some_and(is_number) && cells.all(is_number)
    };
    !first.has_number()
        && (0..first.filled).any(|column| !is_missing(first.cell(column)) && has_numbers(column))
}
