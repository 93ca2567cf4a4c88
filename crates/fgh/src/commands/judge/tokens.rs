//! A judge's input, as words separated by white space.
//!
//! Lines mean nothing here, since the judges' own samples have double and trailing spaces.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use anyhow::{Context, Result, bail};
use file_io::excerpt;

pub(super) struct Tokens<'a> {
    /// The text that is not read yet.
    rest: &'a str,
    /// The line of the last word read, from 1.
    line: usize,
    /// How many cases have begun. A format with a single case need not begin it.
    case: u64,
}

impl<'a> Tokens<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self { rest: text, line: 1, case: 0 }
    }

    /// Names the case and the line of the last word read.
    pub(super) fn position(&self) -> String {
        format!("standard input, case {}, line {}", self.case.max(1), self.line)
    }

    pub(super) fn peek(&self) -> Option<&'a str> {
        self.rest.split_ascii_whitespace().next()
    }

    /// Begins a case, and returns its number, from 1.
    pub(super) fn begin_case(&mut self) -> u64 {
        self.case += 1;
        self.case
    }

    /// Begins a case unless the input has ended. The first begins anyway, so that reading it
    /// refuses an empty input.
    pub(super) fn begin_case_if_any(&mut self) -> Option<u64> {
        if self.case > 0 && self.peek().is_none() {
            return None;
        }
        Some(self.begin_case())
    }

    /// Reads a word by `parse`, which rejects what is not as `expected`.
    fn read<T>(
        &mut self,
        expected: impl Display,
        parse: impl FnOnce(&'a str) -> Option<T>,
    ) -> Result<T> {
        let Some(word) = self.peek() else { bail!("expected {expected}, but the input ends") };
        let (gap, rest) = self.rest.split_at(self.rest.len() - self.rest.trim_ascii_start().len());
        self.line += gap.bytes().filter(|&byte| byte == b'\n').count();
        self.rest = &rest[word.len()..];
        parse(word).with_context(|| format!("expected {expected}, but found {:?}", excerpt(word)))
    }

    /// Reads a whole number within `range`.
    pub(super) fn number<N>(&mut self, name: &str, range: RangeInclusive<N>) -> Result<N>
    where
        N: FromStr + PartialOrd + Display,
    {
        self.read(format_args!("{name} from {} to {}", range.start(), range.end()), |word| {
            word.parse().ok().filter(|number| range.contains(number))
        })
    }

    pub(super) fn word(
        &mut self,
        expected: impl Display,
        is_valid: impl Fn(&str) -> bool,
    ) -> Result<&'a str> {
        self.read(expected, |word| is_valid(word).then_some(word))
    }

    /// Reads `count` words, and joins them with spaces, as the puzzles' parsers take them.
    pub(super) fn words(
        &mut self,
        count: usize,
        expected: &str,
        is_valid: impl Fn(&str) -> bool,
    ) -> Result<String> {
        let mut words = Vec::new();
        for _ in 0..count {
            words.push(self.word(expected, &is_valid)?);
        }
        Ok(words.join(" "))
    }

    /// Fails if a word is left, which would mean that the input was misread.
    pub(super) fn expect_end(&mut self) -> Result<()> {
        if self.peek().is_none() {
            return Ok(());
        }
        self.read("the end of the input", |_| None)
    }
}
