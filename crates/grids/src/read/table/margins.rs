//! The lines above the rows: titles, a size, and the headings of a data frame.

use std::collections::HashSet;

use file_io::{AtLine, excerpt};

use super::layout::Layout;
use crate::model::grid::MAX_SIDE;
use crate::read::error::{Cause, ReadError};
use crate::read::reader::Reader;
use crate::read::symbols::plain_meaning;
use crate::read::terrain::{BLANK, Terrain};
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

/// Finds the margins of a sample, given without its blank lines.
pub(super) fn find(lines: &[&Line], reader: &Reader) -> Result<Margins, ReadError> {
    let terrain = &reader.terrain;
    let rows = sure_rows(lines, terrain);
    let layout = Layout::of(&rows, reader);
    let width = rows.iter().map(|row| layout.measure(&row.text).filled.end).max().unwrap_or(0);
    let row_cells: HashSet<_> = rows.iter().flat_map(|row| layout.cells(&row.text)).collect();
    let mut margins = Margins::default();
    for (line, below) in lines.iter().zip(&lines[1..]).take(MAX_LINES) {
        let extent = layout.measure(&line.text);
        let fits = extent.fits(width);
        let cells = || layout.cells(&line.text).take(extent.filled.end);
        let is_known = |cell| plain_meaning(cell, terrain).or(terrain.rest).is_some();
        let mut could_be_row = fits && cells().all(is_known);
        let headings =
            if layout.is_drawing() { Vec::new() } else { cells().take(MAX_HEADINGS).collect() };
        let sides =
            parse_size(&line.text).filter(|sides| margins.size.len() + sides.len() <= SIDES);
        // Two numbers that are as wide as the rows must name that width, or hold a space in a drawing.
        let is_size = |sides: &Vec<u32>| {
            let is_apart = layout.is_drawing() && !could_be_row;
            !fits || (sides.len() == SIDES && (is_apart || sides.contains(&(width as u32))))
        };

        if heads_index(&headings, &lines[margins.lines + 1..], layout, terrain) {
            return Ok(Margins { lines: margins.lines + 1, has_index: true, ..margins });
        } else if fits && are_headings(&headings) {
            could_be_row &= headings[0].parse::<u32>().is_ok();
        } else if let Some(sides) = sides.filter(is_size) {
            margins.size.extend(sides);
        } else if has_word(&line.text, terrain)
            && !(fits && cells().any(|c| c != BLANK && row_cells.contains(c)))
        {
            // A spreadsheet pads a title in one cell to the width of the rows.
            could_be_row &= extent.symbols > 1;
        } else {
            break;
        }
        if could_be_row {
            let question = format!("{:?} may or may not be a row", excerpt(&line.text));
            let from = |line: &Line| format!("--lines {}-", line.number);
            let readings = [("to skip it", from(below)), ("as a row", from(line))];
            return Err(Cause::unclear(&question, &readings).at(line.number));
        }
        margins.lines += 1;
    }
    Ok(margins)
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

/// Returns whether cells count for too long to be chance. Costs are often `1,2,3`, but not `0,1,2`.
pub(super) fn are_headings(cells: &[&str]) -> bool {
    let least = if cells.first() == Some(&"1") { 5 } else { 3 };
    cells.len() >= least && count_up(cells)
}

pub(super) fn first_column<'l>(rows: &[&'l Line], layout: Layout) -> Vec<&'l str> {
    rows.iter().filter_map(|row| layout.cells(&row.text).next()).collect()
}

/// Detects a data frame as pandas and R write it: counted columns, above counted rows whose numbers
/// have no heading of their own.
fn heads_index(headings: &[&str], below: &[&Line], layout: Layout, terrain: &Terrain) -> bool {
    let width = layout.measure(&below[0].text).len;
    let counted = match headings {
        [corner, rest @ ..] if *corner == BLANK || has_word(corner, terrain) => rest,
        all => all,
    };
    if counted.len() < 2 || counted.len() + 1 != width || !count_up(counted) {
        return false;
    }
    let rows = Vec::from_iter(below.iter().copied().filter(|row| !has_word(&row.text, terrain)));
    count_up(&first_column(&rows, layout))
}
