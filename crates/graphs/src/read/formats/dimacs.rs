//! The shortest-path format of the ninth DIMACS challenge.
//!
//! ```text
//! c a comment
//! p sp VERTICES EDGES
//! a FROM TO WEIGHT        once for each edge, with vertices from 1
//! ```

use std::io::BufRead;

use file_io::{AtLine, Lines};

use super::numbered::NumberedEdges;
use crate::read::error::{Cause, ReadError};
use crate::read::network::Network;
use crate::read::number::parse_whole;
use crate::read::options::{Reader, Ways};
use crate::read::sample::{is_content, words};

const EXPECTED_HEADER: &str = "the header `p sp VERTICES EDGES`";
const EXPECTED_EDGE: &str = "an edge `a FROM TO WEIGHT`";

/// Returns the words of a line that has exactly four, as the header and the edges do.
fn four_words(line: &[u8]) -> Option<[&[u8]; 4]> {
    let mut words = words(line);
    let four = [words.next()?, words.next()?, words.next()?, words.next()?];
    if words.next().is_some() { None } else { Some(four) }
}

fn parse_header(text: &[u8], line: u64, options: &Reader) -> Result<NumberedEdges, Cause> {
    if let Some([b"p" | b"P", _, vertices, edges]) = four_words(text)
        && let Some(vertices) = parse_whole(vertices)
        && let Some(edges) = parse_whole(edges)
    {
        return NumberedEdges::new(vertices, edges, line, options);
    }
    Err(Cause::syntax(EXPECTED_HEADER, text))
}

pub(in crate::read) fn read(
    mut lines: Lines<impl BufRead>,
    options: &Reader,
) -> Result<Network, ReadError> {
    let mut edges: Option<NumberedEdges> = None;
    let mut count = 0;
    while lines.advance()? {
        let text = lines.text();
        let line = lines.number();
        let at_line = |cause: Cause| cause.at(line);
        match (&mut edges, four_words(text)) {
            (Some(edges), Some([b"a" | b"A", tail, head, weight])) => {
                let tail = edges.parse_vertex(tail).map_err(at_line)?;
                let head = edges.parse_vertex(head).map_err(at_line)?;
                edges.push([tail, head], Ways::Forward, Some(weight), line).map_err(at_line)?;
                count += 1;
            }
            _ if !is_content(text) || matches!(words(text).next(), Some(b"c" | b"C")) => {}
            (None, _) => edges = Some(parse_header(text, line, options).map_err(at_line)?),
            (Some(_), _) => return Err(Cause::syntax(EXPECTED_EDGE, text).at(line)),
        }
    }
    edges.ok_or(Cause::Empty)?.finish(count, options)
}
