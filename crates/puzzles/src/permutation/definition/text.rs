//! The lines of a file, without comments and empty lines.

use std::io::BufRead;

use file_io::{AtLine, Lines, excerpt};

use super::error::{Cause, ReadError};

/// No line, KPuzzle file or sequence of moves within the limits on a puzzle needs more.
pub(super) const MAX_BYTES: usize = 16 << 20;

#[derive(Debug)]
pub(super) struct Text<R> {
    lines: Lines<R>,
    /// The current line, up to any `#`.
    pub(super) line: String,
}

impl<R: BufRead> Text<R> {
    pub(super) fn new(source: R) -> Self {
        Self { lines: Lines::with_limit(source, MAX_BYTES), line: String::new() }
    }

    pub(super) fn number(&self) -> u64 {
        self.lines.number()
    }

    /// Goes to the next line that has a word, and returns whether there is one.
    pub(super) fn advance(&mut self) -> Result<bool, ReadError> {
        while self.lines.advance()? {
            let line = String::from_utf8_lossy(self.lines.text());
            self.line = line.split('#').next().unwrap_or_default().trim().to_owned();
            if !self.line.is_empty() && !self.line.starts_with("//") {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Goes to the next line, which must be there.
    pub(super) fn expect(&mut self, expected: &'static str) -> Result<(), ReadError> {
        if self.advance()? { Ok(()) } else { Err(Cause::EndsEarly { expected }.into()) }
    }

    pub(super) fn words(&self) -> Vec<&str> {
        self.line.split_whitespace().collect()
    }

    pub(super) fn unexpected(&self, expected: &'static str) -> ReadError {
        Cause::Unexpected { expected, found: excerpt(&self.line) }.at(self.number())
    }

    pub(super) fn is_json(&self) -> bool {
        self.line.starts_with('{')
    }

    /// Returns the current line and all after it as they are, with each on its own line number.
    pub(super) fn rest(&mut self) -> Result<Vec<u8>, ReadError> {
        let mut rest = vec![b'\n'; (self.number() as usize - 1).min(MAX_BYTES)];
        loop {
            rest.extend(self.lines.text());
            rest.push(b'\n');
            if rest.len() > MAX_BYTES {
                return Err(Cause::TooLong { limit: MAX_BYTES }.into());
            }
            if !self.lines.advance()? {
                return Ok(rest);
            }
        }
    }
}
