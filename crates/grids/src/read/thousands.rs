//! Costs such as `1,250`, whose mark may be a decimal mark or may group thousands.
//!
//! A program that prints three decimals gives them to every number, and one that prints the fewest digits gives
//! other lengths too. So the mark is in doubt only if whole numbers stand beside it, and every number with a mark
//! could be grouped.

use file_io::AtLine;

use super::error::{Cause, ReadError};

#[derive(Default)]
pub(super) struct Thousands {
    /// Whether the cells are separated as they are where a point groups thousands. Elsewhere a point is in
    /// doubt only before `000`, which no one would write as decimals beside whole numbers.
    pub(super) may_be_points: bool,
    has_whole_number: bool,
    has_decimal_mark: bool,
    /// The first cost that could be grouped, and its line.
    doubtful: Option<(String, u64)>,
}

impl Thousands {
    #[inline]
    pub(super) fn note(&mut self, cell: &str, line: u64) {
        if self.has_decimal_mark {
            return;
        }
        let are_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
        let Some((before, after)) = cell.split_once(['.', ',']) else {
            self.has_whole_number |= are_digits(cell);
            return;
        };
        if !are_digits(before) || !are_digits(after) || after.is_empty() {
            return;
        }
        let is_grouping =
            (1..=3).contains(&before.len()) && !before.starts_with('0') && after.len() == 3;
        if is_grouping && (self.may_be_points || cell.contains(',') || after == "000") {
            self.doubtful.get_or_insert_with(|| (cell.to_owned(), line));
        } else {
            self.has_decimal_mark = true;
        }
    }

    pub(super) fn check(&self) -> Result<(), ReadError> {
        match &self.doubtful {
            Some((cell, line)) if self.has_whole_number && !self.has_decimal_mark => {
                let expected = "a cost without a thousands separator; if these are decimals, add a 0 to one of them";
                Err(Cause::syntax(expected, cell).at(*line))
            }
            _ => Ok(()),
        }
    }
}
