//! The beginning of a file, and the format that it shows.

use std::io::{BufRead, Read};

use file_io::Lines;

use super::error::{Cause, ReadError};
use super::options::Format;

/// The sample has at least this many bytes and lines, not counting the comments that open the file.
const MIN_BYTES: usize = 256 << 10;
const MIN_LINES: usize = 4;
/// It ends here in any case.
const MAX_BYTES: usize = 32 << 20;
/// Of the comments that open a file, only the first few and the last can mean anything.
const KEPT_COMMENTS: usize = 8;

const TIME_STAMP: &str = "# GMT Thu Jan  1 00:00:00 1970";

/// How some files begin that are not text.
const MAGIC_NUMBERS: [(&[u8], &str); 6] = [
    (b"PK\x03\x04", "a workbook or a zip archive"),
    (b"\xd0\xcf\x11\xe0", "an Excel workbook"),
    (b"\x1f\x8b", "compressed with gzip"),
    (b"PAR1\x15", "a Parquet file"),
    (b"SQLite format 3\0", "an SQLite database"),
    (b"\x93NUMPY", "a NumPy array"),
];

/// How the first line begins in text formats that are not read, in lower case and without spaces.
const OTHER_FORMATS: [(&str, &[&str]); 5] = [
    ("GML", &["graph[", "creator\""]),
    ("Pajek", &["*vertices", "*network", "*arcs", "*edges"]),
    ("JSON or a program's literal", &["{\"", "{'", "[{", "[[", "[\"", "[("]),
    ("GDF", &["nodedef>"]),
    ("UCINET DL", &["dln=", "dl,n="]),
];

pub(super) fn words(line: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
    line.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty())
}

pub(super) fn is_comment(line: &[u8]) -> bool {
    matches!(line.trim_ascii_start(), [b'#' | b'%', ..])
}

/// Returns whether a line is neither blank nor a comment.
pub(super) fn is_content(line: &[u8]) -> bool {
    !matches!(line.trim_ascii_start(), [] | [b'#' | b'%', ..])
}

fn is_xml(text: &[u8]) -> bool {
    let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text).trim_ascii_start();
    let starts = ["<?xml", "<!", "<graphml", "<gexf", "<html"];
    starts.iter().any(|start| text.starts_with(start.as_bytes()))
}

pub(super) struct Sample {
    /// Whole lines that end in LF, except in XML. Comments that were dropped leave empty lines.
    pub(super) text: Vec<u8>,
    /// Whether it is the whole file.
    pub(super) is_whole: bool,
}

impl Sample {
    pub(super) fn take(source: &mut impl BufRead) -> Result<Self, ReadError> {
        let mut text = Vec::new();
        // XML need not have lines at all.
        if source.fill_buf().is_ok_and(is_xml) {
            source.take(MIN_BYTES as u64).read_to_end(&mut text).map_err(Cause::Io)?;
            return Ok(Self { is_whole: text.len() < MIN_BYTES, text });
        }
        let mut lines = Lines::new(source);
        let mut comments = 0;
        let mut last_comment = 0..0;
        let mut content_lines = 0;
        let mut content_bytes = 0;
        while (content_bytes < MIN_BYTES || content_lines < MIN_LINES) && text.len() < MAX_BYTES {
            if !lines.advance()? {
                return Ok(Self { text, is_whole: true });
            }
            let line = lines.text();
            if content_lines > 0 || is_content(line) {
                content_lines += 1;
                content_bytes += line.len() + 1;
            } else if is_comment(line) {
                comments += 1;
                if comments > KEPT_COMMENTS {
                    text.drain(last_comment);
                }
                last_comment = text.len()..text.len() + line.len();
            }
            text.try_reserve(line.len() + 1).map_err(Cause::from)?;
            text.extend_from_slice(line);
            text.push(b'\n');
        }
        lines.finish()?;
        Ok(Self { text, is_whole: false })
    }

    /// Returns the lines, trimmed. The first is line 1.
    pub(super) fn lines(&self) -> impl Iterator<Item = &[u8]> + Clone {
        self.text.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii)
    }

    /// Returns the format, or `None` for a table of some kind.
    pub(super) fn format(&self) -> Result<Option<Format>, Cause> {
        if let Some((_, name)) =
            MAGIC_NUMBERS.iter().find(|(start, _)| self.text.starts_with(start))
        {
            return Err(Cause::Unsupported(name));
        }
        if is_xml(&self.text) {
            return Ok(Some(Format::GraphMl));
        }
        let banner = words(&self.text).next().unwrap_or_default().to_ascii_lowercase();
        if matches!(&banner[..], b"%%matrixmarket" | b"%matrixmarket") {
            return Ok(Some(Format::MatrixMarket));
        }
        if self.text.starts_with(b"% bip ") {
            return Err(Cause::Unsupported("a bipartite KONECT graph, with two sets of vertices"));
        }
        // NetworkX stamps its adjacency lists with the time, and its edge lists with nothing.
        let is_stamp = |line: &[u8]| line.starts_with(b"# GMT ") && line.len() == TIME_STAMP.len();
        if banner.starts_with(b"#") && self.lines().nth(1).is_some_and(is_stamp) {
            return Ok(Some(Format::AdjacencyList));
        }

        // These are the comments of DIMACS, TNTP and DOT.
        let is_remark = |line: &[u8]| {
            matches!(words(line).next(), Some(b"c" | b"C" | [b'~', ..] | [b'/', b'/' | b'*', ..]))
        };
        let mut content = self.lines().filter(|line| is_content(line) && !is_remark(line));
        let mut next_line = || String::from_utf8_lossy(content.next().unwrap_or_default());
        let first = file_io::excerpt(&*next_line()).to_lowercase();
        let second = next_line();
        match first.split_whitespace().collect::<Vec<_>>()[..] {
            ["p", "sp", ..] => Ok(Some(Format::Dimacs)),
            [] if banner == b"c" && !self.is_whole => Ok(Some(Format::Dimacs)),
            ["p", "edge" | "col" | "max" | "min" | "tw" | "aux", _, _, ..] => {
                Err(Cause::Unsupported("a DIMACS file of another problem than `p sp`"))
            }
            ["<number", "of", ..] | ["<first", "thru", ..] => Ok(Some(Format::Tntp)),
            _ => match other_format(&first.replace(char::is_whitespace, ""), &second) {
                Some(name) => Err(Cause::Unsupported(name)),
                None => Ok(None),
            },
        }
    }
}

/// Names a text format that would otherwise be mistaken for a table, by its first two lines.
fn other_format(first: &str, second: &str) -> Option<&'static str> {
    let begins = |starts: &[&str], text: &str| starts.iter().any(|start| text.starts_with(start));
    let opens_block = first.contains('{') || second.starts_with('{');
    if begins(&["graph", "digraph", "strict"], first) && opens_block {
        return Some("Graphviz DOT");
    }
    // A bracket may stand on a line of its own.
    let both = format!("{first}{}", second.chars().next().unwrap_or(' '));
    OTHER_FORMATS.iter().find(|(_, starts)| begins(starts, &both)).map(|&(name, _)| name)
}
