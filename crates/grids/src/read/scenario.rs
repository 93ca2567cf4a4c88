//! The `.scen` format of the Moving AI benchmarks.

use std::io::BufRead;

use super::{Cause, ReadError};
use crate::Point;

/// One line of a scenario.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Query {
    /// The line, from 1.
    pub line: u64,
    /// The width and height of the map that it was made for.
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
        (length - self.length).abs() <= 0.0051 + 1e-6 * self.length
    }
}

/// Reads a scenario line by line. A bad line is an error of its own, and those after it still come.
pub fn scenario(text: impl BufRead) -> impl Iterator<Item = Result<Query, ReadError>> {
    let mut broken = false;
    super::lines(text)
        .take_while(move |line| !std::mem::replace(&mut broken, line.is_err()))
        .filter_map(|line| {
            let (number, line) = match line {
                Ok(line) => line,
                Err(error) => return Some(Err(error)),
            };
            let text = String::from_utf8_lossy(&line);
            let commas = !text.trim().contains([';', '\t', ' ']);
            let words = text.split(|c: char| c.is_whitespace() || c == ';' || commas && c == ',');
            let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
            if words
                .first()
                .is_none_or(|first| first.eq_ignore_ascii_case("version") || first.starts_with('#'))
            {
                return None;
            }
            let expected = "bucket, map, width, height, start x and y, goal x and y, and length";
            Some(query(number, &words).ok_or_else(|| Cause::syntax(expected, &line).at(number)))
        })
}

/// Counts from the end, since a map's name may have spaces.
fn query(line: u64, words: &[&str]) -> Option<Query> {
    let [_, _, .., width, height, start_x, start_y, goal_x, goal_y, length] = words else {
        return None;
    };
    let pair = |a: &str, b: &str| a.parse().ok().zip(b.parse().ok());
    let point = |x, y| pair(x, y).map(|(x, y)| Point { x, y });
    let length = length
        .replace(',', ".")
        .parse()
        .ok()
        .filter(|length: &f64| (0.0..f64::INFINITY).contains(length))?;
    Some(Query {
        line,
        map_size: pair(width, height)?,
        start: point(start_x, start_y)?,
        goal: point(goal_x, goal_y)?,
        length,
    })
}
