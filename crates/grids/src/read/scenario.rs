//! The `.scen` format of the Moving AI benchmarks: queries with their known lengths.

use std::io::BufRead;

use file_io::{AtLine, Lines};

use super::error::{Cause, ReadError};
use super::text::is_padding;
use crate::model::cell::Point;

const EXPECTED_QUERY: &str = "bucket, map, width, height, start x and y, goal x and y, and length";

/// The commas between the nine fields of a query in CSV.
const COMMAS: usize = 8;

/// Far more than nine numbers and a path take. Only a comment may be longer.
const MAX_QUERY_BYTES: usize = 1 << 16;

/// A little over the error of a length that is rounded to two decimals.
const ABSOLUTE_TOLERANCE: f64 = 0.0051;

/// Further tolerance per unit of length, for the rounding error in a long sum of floats.
const RELATIVE_TOLERANCE: f64 = 1e-6;

/// One line of a scenario.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Query {
    /// The line, from 1.
    pub line: u64,
    /// The name of the map that it was made for, often with a folder.
    pub map: String,
    /// The width and height of that map.
    pub map_size: (u32, u32),
    /// Where the path starts.
    pub start: Point,
    /// Where it ends.
    pub goal: Point,
    /// The shortest length under 8-way moves that cut no corners.
    pub length: f64,
}

impl Query {
    /// Returns whether `length` agrees with the file's, which may have only two decimals or six
    /// significant digits.
    pub fn matches(&self, length: f64) -> bool {
        let drift = RELATIVE_TOLERANCE * self.length;
        if (length - self.length).abs() <= ABSOLUTE_TOLERANCE + drift {
            return true;
        }
        // A tolerance wide enough for six digits would hide errors where a file gives more.
        // C++ prints six significant digits by default.
        let rounds_to_length = |near: f64| format!("{near:.5e}").parse() == Ok(self.length);
        rounds_to_length(length - drift) || rounds_to_length(length + drift)
    }
}

/// Reads a scenario line by line. A bad line is an error of its own, and those after it still come.
/// A failure to read the source is the last item.
pub fn scenario(text: impl BufRead) -> impl Iterator<Item = Result<Query, ReadError>> {
    let mut lines = Some(Lines::new(text));
    let mut is_above_queries = true;
    std::iter::from_fn(move || {
        loop {
            let current = lines.as_mut()?;
            match current.advance() {
                Ok(true) => {}
                Ok(false) => return None,
                Err(error) => {
                    lines = None;
                    return Some(Err(error.into()));
                }
            }
            let entry = parse_line(current.text(), current.number(), is_above_queries).transpose();
            if entry.is_some() {
                is_above_queries = false;
                return entry;
            }
        }
    })
}

/// Returns `None` for a blank line, a comment, the version, or a title above the queries.
fn parse_line(
    line: &[u8],
    number: u64,
    is_above_queries: bool,
) -> Result<Option<Query>, ReadError> {
    let whole = line.trim_ascii();
    let text = String::from_utf8_lossy(&whole[..whole.len().min(MAX_QUERY_BYTES)]);
    // Beside any other separator, a comma is a decimal mark, unless there is one for each field.
    let commas_separate = !text.contains([';', '\t', ' ']) || text.matches(',').count() >= COMMAS;
    let is_separator = |c| is_padding(c) && (c != ',' || commas_separate);
    let words = Vec::from_iter(text.split(is_separator).filter(|word| !word.is_empty()));

    let Some(first) = words.first() else { return Ok(None) };
    let is_title = is_above_queries && first.starts_with(char::is_alphabetic);
    if is_title || first.eq_ignore_ascii_case("version") || first.starts_with('#') {
        return Ok(None);
    }
    match parse_query(number, &words) {
        Some(entry) if whole.len() <= MAX_QUERY_BYTES => Ok(Some(entry)),
        _ => Err(Cause::syntax(EXPECTED_QUERY, line).at(number)),
    }
}

/// Parses the fields from the end of the line, since a map's name may have spaces.
fn parse_query(line: u64, words: &[&str]) -> Option<Query> {
    let [_bucket, map @ .., width, height, start_x, start_y, goal_x, goal_y, length] = words else {
        return None;
    };
    let length: f64 = length.replace(',', ".").parse().ok()?;
    if map.is_empty() || !length.is_finite() || length < 0.0 {
        return None;
    }
    Some(Query {
        line,
        map: map.join(" "),
        map_size: (width.parse().ok()?, height.parse().ok()?),
        start: Point::new(start_x.parse().ok()?, start_y.parse().ok()?),
        goal: Point::new(goal_x.parse().ok()?, goal_y.parse().ok()?),
        length,
    })
}
