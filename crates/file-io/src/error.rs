//! A reader's error, with its place in the file.

use std::fmt::{self, Display};

/// The most characters of a file that a message quotes.
const EXCERPT_CHARS: usize = 60;

/// Why a file cannot be read, and where. Each reader has its own type of cause.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub struct ReadError<C> {
    /// The line, from 1, unless the whole file is at fault.
    pub line: Option<u64>,
    /// What is wrong.
    pub cause: C,
}

impl<C: Display> Display for ReadError<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "line {line}: {}", self.cause),
            None => self.cause.fmt(f),
        }
    }
}

impl<C> From<C> for ReadError<C> {
    /// Blames the whole file.
    fn from(cause: C) -> Self {
        Self { line: None, cause }
    }
}

/// Gives the cause of an error its line.
pub trait AtLine: Sized {
    /// Blames the line of this number.
    fn at(self, line: u64) -> ReadError<Self> {
        ReadError { line: Some(line), cause: self }
    }
}

/// Returns the beginning of some text from a file, to be quoted in a message.
pub fn excerpt(text: impl AsRef<[u8]>) -> String {
    let text = text.as_ref().trim_ascii();
    let beginning = &text[..text.len().min(EXCERPT_CHARS * size_of::<char>())];
    String::from_utf8_lossy(beginning).trim().chars().take(EXCERPT_CHARS).collect()
}
