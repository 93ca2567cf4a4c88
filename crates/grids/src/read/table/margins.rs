//! The lines above the rows: titles, a size, and the headings of a data frame.

use std::collections::HashSet;

use file_io::{AtLine, excerpt};

use super::row_format::RowFormat;
use crate::model::grid::MAX_SIDE;
use crate::read::error::{Cause, ReadError};
use crate::read::reader::Reader;
use crate::read::symbols::plain_meaning;
use crate::read::terrain::{BLANK, Terrain, number};
use crate::read::text::{Line, has_word};

const MAX_LINES: usize = 100;
/// A size has at most two numbers, on one line or two.
const SIDES: usize = 2;
const MAX_HEADINGS: usize = MAX_SIDE as usize + 1;

#[derive(Default)]
pub(super) struct Margins {
    /// How many of the lines that are not blank stand above the rows.
    pub(super) lines: usize,
    /// The numbers of a declared size.
    pub(super) size: Vec<u32>,
    /// Whether the headings show that the first column numbers the rows.
    pub(super) has_index: bool,
}

/// What a line near the top of the file looks like.
enum LineKind {
    Row,
    Title,
    /// One or both sides of the map.
    Size(Vec<u32>),
    /// Column headings that count up, such as `0,1,2` or `A,B,C`.
    Headings,
    /// Column headings above rows that each begin with their number.
    HeadingsWithIndex,
}

/// Finds the margins of a sample, given without its blank lines.
pub(super) fn find(lines: &[&Line], reader: &Reader) -> Result<Margins, ReadError> {
    let shape = RowShape::of(&sure_rows(lines, &reader.terrain), reader);
    let mut margins = Margins::default();
    // The last line is always a row.
    for position in 0..MAX_LINES.min(lines.len() - 1) {
        let line = lines[position];
        let below = &lines[position + 1..];
        let kind = shape.classify(line, below, SIDES - margins.size.len());
        if shape.is_ambiguous(line, &kind) {
            let question = format!("{:?} may or may not be a row", excerpt(&line.text));
            let from = |line: &Line| format!("--lines {}-", line.number);
            let readings = [("to skip it", from(below[0])), ("as a row", from(line))];
            return Err(Cause::unclear(&question, &readings).at(line.number));
        }
        match kind {
            LineKind::Row => break,
            LineKind::Title | LineKind::Headings => {}
            LineKind::Size(sides) => margins.size.extend(sides),
            LineKind::HeadingsWithIndex => {
                return Ok(Margins { lines: position + 1, has_index: true, ..margins });
            }
        }
        margins.lines += 1;
    }
    Ok(margins)
}

/// What the lines that are certainly rows have in common. The lines above are compared with it.
struct RowShape<'a> {
    terrain: &'a Terrain,
    format: RowFormat,
    width: usize,
    /// The cells that occur in those rows, other than blanks.
    symbols: HashSet<&'a str>,
}

impl<'a> RowShape<'a> {
    fn of(rows: &[&'a Line], reader: &'a Reader) -> Self {
        let format = RowFormat::of(rows, reader);
        let width = rows.iter().map(|row| format.measure(&row.text).filled.end).max().unwrap_or(0);
        let cells = rows.iter().flat_map(|row| format.cells(&row.text));
        let symbols = cells.filter(|&cell| cell != BLANK).collect();
        Self { terrain: &reader.terrain, format, width, symbols }
    }

    /// Returns the cells of a line, without trailing blanks.
    fn cells<'l>(&self, line: &'l Line) -> impl Iterator<Item = &'l str> + use<'l> {
        self.format.cells(&line.text).take(self.format.measure(&line.text).filled.end)
    }

    fn has_row_width(&self, line: &Line) -> bool {
        self.format.measure(&line.text).fits(self.width)
    }

    /// Returns whether a line is as wide as the rows, and each of its cells has a meaning.
    fn is_valid_row(&self, line: &Line) -> bool {
        let is_known = |cell| plain_meaning(cell, self.terrain).or(self.terrain.rest).is_some();
        self.has_row_width(line) && self.cells(line).all(is_known)
    }

    /// Classifies a line, given how many sides of a size the lines above it have left to declare.
    fn classify(&self, line: &Line, below: &[&Line], sides_left: usize) -> LineKind {
        let has_row_width = self.has_row_width(line);
        if !self.format.is_drawing() {
            let headings = Vec::from_iter(self.cells(line).take(MAX_HEADINGS));
            if heads_index(&headings, below, self.format, self.terrain) {
                return LineKind::HeadingsWithIndex;
            }
            if has_row_width && are_headings(&headings) {
                return LineKind::Headings;
            }
        }
        if let Some(sides) = parse_size(&line.text)
            && sides.len() <= sides_left
            && (!has_row_width || self.is_size_despite_row_width(line, &sides))
        {
            return LineKind::Size(sides);
        }
        // The numbers of a raster seldom come twice.
        let numbers = self.cells(line).filter(|cell| number(cell).is_some()).count();
        let is_numeric = !self.format.is_drawing() && 2 * numbers >= self.width;
        let resembles_rows = has_row_width
            && (is_numeric || self.cells(line).any(|cell| self.symbols.contains(cell)));
        if has_word(&line.text, self.terrain) && !resembles_rows {
            LineKind::Title
        } else {
            LineKind::Row
        }
    }

    /// A line as wide as the rows is a size only if it has two numbers, and either one of them is
    /// the width or the line is not a valid row of a drawing.
    fn is_size_despite_row_width(&self, line: &Line, sides: &[u32]) -> bool {
        let names_width = sides.contains(&(self.width as u32));
        let is_invalid_drawing = self.format.is_drawing() && !self.is_valid_row(line);
        sides.len() == SIDES && (names_width || is_invalid_drawing)
    }

    /// Returns whether a line that would be skipped could as well be a row.
    fn is_ambiguous(&self, line: &Line, kind: &LineKind) -> bool {
        let could_be_cells = match kind {
            LineKind::Row | LineKind::HeadingsWithIndex => false,
            LineKind::Size(_) => true,
            LineKind::Headings => self.cells(line).all(|cell| cell.parse::<u32>().is_ok()),
            // A spreadsheet pads a title in one cell to the width of the rows.
            LineKind::Title => self.format.measure(&line.text).symbols > 1,
        };
        could_be_cells && self.is_valid_row(line)
    }
}

/// Returns the lines that cannot be a title, a size or headings, or else the last line.
fn sure_rows<'l>(lines: &[&'l Line], terrain: &Terrain) -> Vec<&'l Line> {
    let mut rows =
        Vec::from_iter(lines.iter().copied().filter(|line| !has_word(&line.text, terrain)));
    let sizes = rows.iter().take(SIDES).take_while(|line| parse_size(&line.text).is_some()).count();
    rows.drain(..sizes.max(1).min(rows.len().saturating_sub(1)));
    if rows.is_empty() {
        rows.extend(lines.last());
    }
    rows
}

/// Parses `5`, `5 8`, `5,8` or `8x5`.
fn parse_size(text: &str) -> Option<Vec<u32>> {
    let words = text.split(|c: char| c.is_whitespace() || ",;\"x×".contains(c));
    let side =
        |word: &str| word.parse().ok().filter(|&side| side <= MAX_SIDE && !word.starts_with('0'));
    let sides: Vec<u32> =
        words.filter(|word| !word.is_empty()).take(SIDES + 1).map(side).collect::<Option<_>>()?;
    if (1..=SIDES).contains(&sides.len()) { Some(sides) } else { None }
}

/// Returns whether cells count up from 0 or 1, after a common prefix as in `V1,V2`, or from `A`.
fn count_up(cells: &[&str]) -> bool {
    let Some(first) = cells.first() else { return false };
    let prefix = first.trim_end_matches(|c: char| c.is_ascii_digit());
    let counts_from = |start: usize| {
        cells.iter().zip(start..).all(|(cell, number)| *cell == format!("{prefix}{number}"))
    };
    let spells_from =
        |start: char| cells.iter().zip(start..).all(|(cell, letter)| cell.parse() == Ok(letter));
    let are_letters = spells_from('A') || spells_from('a');
    (!prefix.contains(char::is_numeric) && (counts_from(0) || counts_from(1))) || are_letters
}

/// Returns whether the cells count up for long enough to be headings rather than a coincidence.
/// Costs are often `1,2,3`, but not `0,1,2`.
pub(super) fn are_headings(cells: &[&str]) -> bool {
    let least = if cells.first() == Some(&"1") { 5 } else { 3 };
    cells.len() >= least && count_up(cells)
}

pub(super) fn first_column<'l>(rows: &[&'l Line], format: RowFormat) -> Vec<&'l str> {
    rows.iter().filter_map(|row| format.cells(&row.text).next()).collect()
}

/// Detects a data frame as pandas and R write it: counted columns, above counted rows whose numbers
/// have no heading of their own.
fn heads_index(headings: &[&str], below: &[&Line], format: RowFormat, terrain: &Terrain) -> bool {
    let width = format.measure(&below[0].text).len;
    let counted = match headings {
        [corner, rest @ ..] if *corner == BLANK || has_word(corner, terrain) => rest,
        all => all,
    };
    if counted.len() < 2 || counted.len() + 1 != width || !count_up(counted) {
        return false;
    }
    let rows = Vec::from_iter(below.iter().copied().filter(|row| !has_word(&row.text, terrain)));
    count_up(&first_column(&rows, format))
}
