//! The lines of a map in text, of which the first are held as a sample for detecting its form.

use std::io::BufRead;
use std::ops::RangeInclusive;

use file_io::Lines;

use super::error::ReadError;
use super::terrain::Terrain;

const SAMPLE_BYTES: usize = 1 << 20;
/// However wide the rows are, the sample reaches past a title and headings.
const MIN_SAMPLE_LINES: usize = 16;
/// Short lines take more memory than their bytes, so their number has a limit too.
const MAX_SAMPLE_LINES: usize = 20_000;

/// The letters that mazes are commonly drawn with, and that therefore do not make a word.
const CELL_LETTERS: &str = "SGETABFXOxo";
/// What programs write in a table besides numbers.
const VALUE_WORDS: [&str; 7] = ["true", "false", "nan", "inf", "na", "null", "none"];

pub(super) struct Line {
    /// From 1.
    pub(super) number: u64,
    pub(super) text: String,
}

impl Line {
    /// Returns whether the line has only white space, or is a spreadsheet's empty row.
    pub(super) fn is_blank(&self) -> bool {
        self.text.chars().all(is_padding)
    }
}

/// Returns whether a character is white space, or one that a spreadsheet puts around a field.
pub(super) fn is_padding(character: char) -> bool {
    character.is_whitespace() || matches!(character, ',' | ';' | '"')
}

/// The lines that a parser takes.
pub(super) trait LineSource: Iterator<Item = Result<Line, ReadError>> {}

impl<I: Iterator<Item = Result<Line, ReadError>>> LineSource for I {}

/// Yields the lines, beginning with those of the sample. Of several empty lines, it yields the first.
pub(super) struct Text<R> {
    lines: Lines<R>,
    span: RangeInclusive<u32>,
    was_empty: bool,
    pub(super) sample: std::vec::IntoIter<Line>,
}

impl<R: BufRead> Text<R> {
    pub(super) fn new(source: R, span: Option<RangeInclusive<u32>>) -> Result<Self, ReadError> {
        let span = span.unwrap_or(1..=u32::MAX);
        let mut text = Self {
            lines: Lines::new(source),
            span,
            was_empty: false,
            sample: Vec::new().into_iter(),
        };
        let mut sample = Vec::new();
        let mut bytes = 0;
        while let Some(line) = text.read_line()? {
            bytes += line.text.len();
            let is_full = line.text.len() > SAMPLE_BYTES
                || sample.len() >= MAX_SAMPLE_LINES
                || (bytes > SAMPLE_BYTES && sample.len() >= MIN_SAMPLE_LINES);
            sample.push(line);
            if is_full && !sample.iter().all(Line::is_blank) {
                break;
            } else if is_full {
                // Blank lines show nothing of the form. The last stays, since it may be a row.
                sample.drain(..sample.len() - 1);
                bytes = 0;
            }
        }
        text.sample = sample.into_iter();
        Ok(text)
    }

    fn read_line(&mut self) -> Result<Option<Line>, ReadError> {
        while self.lines.number() < (*self.span.end()).into() && self.lines.advance()? {
            let number = self.lines.number();
            let bytes = self.lines.text();
            let is_repeated =
                std::mem::replace(&mut self.was_empty, bytes.is_empty()) && self.was_empty;
            // A block that was copied from Markdown may have kept its fences.
            if self.span.contains(&(number as u32)) && !is_repeated && bytes != b"```" {
                return Ok(Some(Line { number, text: normalise(bytes) }));
            }
        }
        Ok(None)
    }
}

impl<R: BufRead> Iterator for Text<R> {
    type Item = Result<Line, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.sample.next().map(Ok).or_else(|| self.read_line().transpose())
    }
}

fn normalise(line: &[u8]) -> String {
    let text = String::from_utf8_lossy(line);
    if text.is_ascii() {
        return text.into_owned();
    }
    let plain = |character| match character {
        // A variation selector only chooses how the symbol before it is drawn.
        '\u{fe0e}' | '\u{fe0f}' | '\u{200b}' => None,
        // Web pages keep a maze's columns with spaces that do not break.
        '\u{a0}' | '\u{3000}' => Some(' '),
        '\u{2212}' => Some('-'),
        _ => Some(character),
    };
    text.chars().filter_map(plain).collect()
}

/// Returns whether a word is a cell of a table, such as `True`, or one that the legend lists.
pub(super) fn is_value_word(word: &str, terrain: &Terrain) -> bool {
    VALUE_WORDS.iter().any(|value| value.eq_ignore_ascii_case(word))
        || terrain.meaning(word).is_some()
}

/// Returns whether a text has a word of prose: one with two different letters that are not cells.
pub(super) fn has_word(text: &str, terrain: &Terrain) -> bool {
    let is_foreign = |letter: &char| {
        letter.is_alphabetic()
            && !CELL_LETTERS.contains(*letter)
            && terrain.meaning(letter.encode_utf8(&mut [0; 4])).is_none()
    };
    text.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| {
        let mut letters = word.chars().filter(is_foreign);
        let first = letters.next();
        letters.any(|letter| Some(letter) != first) && !is_value_word(word, terrain)
    })
}
