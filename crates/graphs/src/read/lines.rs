//! A file's lines without comments and blank ones, with a sample read ahead to tell the format by.

use std::collections::VecDeque;
use std::io::{self, BufRead, Read};

use super::{Cause, ReadError};

const SAMPLE_LINES: usize = 40;
const SAMPLE_BYTES: usize = 1 << 20;

pub(super) struct Lines<R> {
    text: R,
    read: u64,
    sample: VecDeque<(u64, Vec<u8>)>,
    /// The current line, with a line end, and how much of it has been passed on.
    line: io::Cursor<Vec<u8>>,
    pub(super) number: u64,
    pub(super) ended: bool,
    /// Whether tabs are passed on as spaces.
    pub(super) spaces: bool,
}

impl<R: BufRead> Lines<R> {
    pub(super) fn new(text: R) -> Result<Self, ReadError> {
        let (sample, line) = Default::default();
        let mut lines =
            Self { text, read: 0, sample, line, number: 0, ended: false, spaces: false };
        let (mut counted, mut bytes) = (0, 0);
        while counted < SAMPLE_LINES
            && bytes < SAMPLE_BYTES
            && lines.fetch().map_err(|e| lines.failure(e))?
        {
            let line = lines.line.get_ref().clone();
            // A DIMACS file may open with any number of comments.
            counted += usize::from(!super::dimacs::is_comment(&line));
            bytes += line.len();
            lines.sample.push_back((lines.number, line));
        }
        lines.line = io::Cursor::default();
        Ok(lines)
    }

    pub(super) fn sample(&self) -> impl Iterator<Item = &[u8]> + Clone {
        self.sample.iter().map(|(_, line)| line.trim_ascii())
    }

    pub(super) fn failure(&self, error: io::Error) -> ReadError {
        Cause::Io(error).at(self.read)
    }

    fn fetch(&mut self) -> io::Result<bool> {
        let line = self.line.get_mut();
        loop {
            line.clear();
            self.read += 1;
            if self.text.read_until(b'\n', line)? == 0 {
                return Ok(false);
            }
            if self.read == 1 && line.starts_with("\u{feff}".as_bytes()) {
                line.drain(..3);
            }
            if !matches!(line.trim_ascii_start(), [] | [b'#' | b'%', ..]) {
                line.extend((!line.ends_with(b"\n")).then_some(b'\n'));
                self.number = self.read;
                return Ok(true);
            }
        }
    }

    /// Moves on to the next line, and returns it with its number.
    pub(super) fn next(&mut self) -> io::Result<Option<(u64, &[u8])>> {
        match self.sample.pop_front() {
            Some(sampled) => (self.number, *self.line.get_mut()) = sampled,
            None => self.ended = !self.fetch()?,
        }
        self.line.set_position(0);
        if self.spaces {
            self.line
                .get_mut()
                .iter_mut()
                .filter(|byte| **byte == b'\t')
                .for_each(|byte| *byte = b' ');
        }
        Ok((!self.ended).then(|| (self.number, &self.line.get_ref()[..])))
    }
}

/// Gives one line at most per call, so that `number` is the line on which a CSV record ends.
impl<R: BufRead> Read for Lines<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.line.fill_buf()?.is_empty() {
            self.next()?;
        }
        self.line.read(buffer)
    }
}
