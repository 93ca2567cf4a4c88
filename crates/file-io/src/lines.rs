//! A file's lines, with their numbers.

use std::io::{self, BufRead, ErrorKind};

use crate::error::ReadError;

/// The longest line that [`Lines::new`] accepts.
pub const MAX_LINE_BYTES: usize = 64 << 20;

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// A line that cannot be read: the source failed, the line is too long, or memory ran out.
#[derive(Debug, thiserror::Error)]
#[error("line {line}: {error}")]
pub struct LineError {
    line: u64,
    error: io::Error,
}

impl<C: From<io::Error>> From<LineError> for ReadError<C> {
    fn from(LineError { line, error }: LineError) -> Self {
        Self { line: Some(line), cause: error.into() }
    }
}

/// Reads one line at a time. Lines end in LF, CR LF or CR, and a byte-order mark is dropped.
///
/// It reads nothing beyond the current line, so it can answer a pipe line by line.
#[derive(Debug)]
pub struct Lines<R> {
    source: R,
    text: Vec<u8>,
    number: u64,
    max_bytes: usize,
    /// Whether the current line ended in CR, so that an LF which follows belongs to it.
    ended_in_cr: bool,
}

impl<R: BufRead> Lines<R> {
    /// Starts before the first line, with a limit of [`MAX_LINE_BYTES`].
    pub fn new(source: R) -> Self {
        Self::with_limit(source, MAX_LINE_BYTES)
    }

    /// Starts before the first line. A line of more than `max_bytes` is an error.
    pub fn with_limit(source: R, max_bytes: usize) -> Self {
        Self { source, text: Vec::new(), number: 0, max_bytes, ended_in_cr: false }
    }

    /// Returns the current line, without its line end.
    #[inline]
    pub fn text(&self) -> &[u8] {
        &self.text
    }

    /// Returns the number of the current line, from 1.
    #[inline]
    pub fn number(&self) -> u64 {
        self.number
    }

    /// Moves to the next line, or returns `false` at the end.
    ///
    /// # Errors
    ///
    /// The line cannot be read. The error may repeat, so the caller should stop.
    #[inline]
    pub fn advance(&mut self) -> Result<bool, LineError> {
        self.text.clear();
        let line = self.number + 1;
        let has_line = self.read_line().map_err(|error| LineError { line, error })?;
        if line == 1 && self.text.starts_with(BYTE_ORDER_MARK) {
            self.text.drain(..BYTE_ORDER_MARK.len());
        }
        self.number += u64::from(has_line);
        Ok(has_line)
    }

    /// Leaves the source at the start of the next line, for another reader to continue.
    ///
    /// # Errors
    ///
    /// The source fails.
    pub fn finish(mut self) -> Result<(), LineError> {
        if self.ended_in_cr {
            let line = self.number + 1;
            let next = self.source.fill_buf().map_err(|error| LineError { line, error })?;
            let line_feeds = usize::from(next.starts_with(b"\n"));
            self.source.consume(line_feeds);
        }
        Ok(())
    }

    /// Unlike `BufRead::read_until`, this has a limit and survives a lack of memory.
    #[inline]
    fn read_line(&mut self) -> io::Result<bool> {
        loop {
            let available = match self.source.fill_buf() {
                Ok([]) => return Ok(!self.text.is_empty()),
                Ok(available) => available,
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                Err(error) => return Err(error),
            };
            if std::mem::take(&mut self.ended_in_cr) && available[0] == b'\n' {
                self.source.consume(1);
                continue;
            }
            let end = memchr::memchr2(b'\n', b'\r', available);
            let length = end.unwrap_or(available.len());
            if self.text.len() + length > self.max_bytes {
                return Err(too_long(self.max_bytes));
            }
            self.text.try_reserve(length)?;
            self.text.extend_from_slice(&available[..length]);
            if end.is_some() {
                self.ended_in_cr = available[length] == b'\r';
                self.source.consume(length + 1);
                return Ok(true);
            }
            self.source.consume(length);
        }
    }
}

#[cold]
fn too_long(max_bytes: usize) -> io::Error {
    let limit = match max_bytes >> 20 {
        0 => format!("{max_bytes} bytes"),
        mebibytes => format!("{mebibytes} MiB"),
    };
    io::Error::other(format!("a line is longer than the limit of {limit}"))
}

#[cfg(test)]
mod tests {
    use std::io::BufReader;

    use super::*;

    fn all(mut lines: Lines<impl BufRead>) -> Result<Vec<(u64, String)>, LineError> {
        let mut all = Vec::new();
        while lines.advance()? {
            all.push((lines.number(), String::from_utf8_lossy(lines.text()).into_owned()));
        }
        Ok(all)
    }

    #[test]
    fn every_line_end_counts_once_wherever_the_buffer_ends() {
        let text = "\u{feff}one\r\ntwo\r\rfour\n\r\nsix";
        let expected = ["one", "two", "", "four", "", "six"].map(String::from);
        for capacity in 1..text.len() {
            let lines = Lines::new(BufReader::with_capacity(capacity, text.as_bytes()));
            assert_eq!(all(lines).unwrap(), Vec::from_iter((1..).zip(expected.clone())));
        }
    }

    #[test]
    fn an_endless_line_is_refused_at_the_limit() {
        let text = BufReader::new(io::Read::chain(&b"four\n"[..], io::repeat(b'x')));
        let error = all(Lines::with_limit(text, 4)).unwrap_err();
        assert_eq!(error.to_string(), "line 2: a line is longer than the limit of 4 bytes");
    }
}
