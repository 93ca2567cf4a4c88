//! What every adapter works with.

use std::fmt::Display;

use anyhow::Result;
use search_core::{Limits, Outcome};

use super::tokens::Tokens;
use crate::io::console;
use crate::options::LimitOptions;
use crate::status::Status;

/// An adapter's input, and what it searches under.
pub(super) struct Judge<'a> {
    pub(super) input: Tokens<'a>,
    /// The limits for the search of each case.
    pub(super) limits: Limits,
    /// The limits for building a table that serves all cases.
    pub(super) preparation_limits: Limits,
    status: Status,
}

impl<'a> Judge<'a> {
    pub(super) fn new(text: &'a str, options: &LimitOptions) -> Self {
        Self {
            input: Tokens::new(text),
            limits: options.for_search(),
            preparation_limits: options.for_preparation(),
            status: Status::Answered,
        }
    }

    pub(super) fn status(&self) -> Status {
        self.status
    }

    /// Returns the path of a case that the judge promises to be solvable. One that is not is
    /// reported, and the later cases are still answered.
    pub(super) fn promised_path<P>(&mut self, outcome: Outcome<P, u32>) -> Result<Option<P>> {
        if let Some(solution) = outcome.into_result()? {
            return Ok(Some(solution.into_path()));
        }
        let position = self.input.position();
        console::note(format_args!(
            "{position}: unsolvable, for which the judge defines no output"
        ));
        self.status = Status::Negative;
        Ok(None)
    }
}

pub(super) fn print_line(line: impl Display) -> Result<()> {
    Ok(console::print(format!("{line}\n"))?)
}
