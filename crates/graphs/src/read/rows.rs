//! A table's rows, whichever separator it uses.

use std::io::BufRead;

use csv::{ByteRecord, ReaderBuilder};

use super::lines::Lines;
use super::{Cause, Format, ReadError};

pub(super) struct Rows<R> {
    reader: csv::Reader<Lines<R>>,
    record: ByteRecord,
    pub(super) separator: u8,
}

/// Returns the first separator that most lines have outside quotes. Counting lines keeps a title,
/// or a name with a semicolon, from deciding.
fn separator<'a>(sample: impl Iterator<Item = &'a [u8]> + Clone, format: Option<Format>) -> u8 {
    let (choices, fallback): (&[u8], u8) = match format {
        Some(Format::Edges) => (b"\t", b' '),
        Some(Format::Csv) => (b"\t;", b','),
        _ => (b"\t;,", b' '),
    };
    let uses = |line: &[u8], separator| {
        line.split(|&b| b == b'"').step_by(2).any(|part| part.contains(separator))
    };
    let count = |separator| sample.clone().filter(|line| uses(line, separator)).count();
    let any = sample
        .clone()
        .filter(|line| choices.iter().chain([&fallback]).any(|s| uses(line, s)))
        .count();
    choices
        .iter()
        .copied()
        .zip(choices.iter().map(count))
        .find(|&(_, n)| n > 0 && 2 * n >= any)
        .map_or(fallback, |c| c.0)
}

impl<R: BufRead> Rows<R> {
    pub(super) fn new(mut lines: Lines<R>, format: Option<Format>) -> Self {
        let separator = separator(lines.sample(), format);
        lines.spaces = separator == b' ';
        let reader = ReaderBuilder::new()
            .has_headers(false)
            .flexible(true)
            .delimiter(separator)
            .from_reader(lines);
        Self { reader, record: ByteRecord::new(), separator }
    }

    /// Returns the next row that is not empty, with its line.
    pub(super) fn next(&mut self) -> Result<Option<(u64, Vec<&str>)>, ReadError> {
        loop {
            match self.reader.read_byte_record(&mut self.record) {
                Ok(true)
                    if self.record.as_slice().trim_ascii().is_empty()
                        && !self.reader.get_ref().ended => {}
                Ok(true) => break,
                Ok(false) => return Ok(None),
                Err(error) => return Err(self.reader.get_ref().failure(error.into())),
            }
        }
        let lines = self.reader.get_ref();
        let breaks = self.record.as_slice().iter().filter(|&&byte| byte == b'\n').count() as u64;
        if lines.ended {
            return Err(Cause::OpenQuote.at((lines.number + 1).saturating_sub(breaks)));
        }
        let line = lines.number.saturating_sub(breaks);
        let mut cells = Vec::with_capacity(self.record.len());
        for cell in &self.record {
            let cell = str::from_utf8(cell).map_err(|_| Cause::Encoding.at(line))?.trim();
            match (self.separator, cell) {
                (b' ', "") => {}
                (b' ', _) if cells.len() >= 2 && cell.starts_with(['#', '%']) => break,
                // After a space, the CSV reader takes quotes for letters.
                _ => cells
                    .push(cell.strip_prefix('"').and_then(|c| c.strip_suffix('"')).unwrap_or(cell)),
            }
        }
        Ok(Some((line, cells)))
    }
}
