//! Costs such as `1,250`, whose mark may be a decimal mark or may group thousands.
//!
//! It is taken for a decimal mark unless the file speaks against that, by having whole numbers too or the other
//! mark. Even then, one number such as `0,5` or `1,25` settles it.

use file_io::AtLine;

use super::error::{Cause, ReadError};

#[derive(Default)]
pub(super) struct Thousands {
    /// Whether semicolons or tabs separate the cells, as they do in the countries where points group thousands.
    pub(super) may_be_points: bool,
    has_whole_number: bool,
    point: Mark,
    comma: Mark,
}

#[derive(Default)]
struct Mark {
    /// Whether some number has it where it cannot group thousands.
    is_decimal: bool,
    /// The first number in which it could, and its line.
    doubtful: Option<(String, u64)>,
}

impl Thousands {
    #[inline]
    pub(super) fn note(&mut self, cell: &str, line: u64) {
        let are_digits =
            |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
        let Some((before, after)) = cell.split_once(['.', ',']) else {
            self.has_whole_number |= are_digits(cell);
            return;
        };
        let mark =
            if cell[before.len()..].starts_with('.') { &mut self.point } else { &mut self.comma };
        if mark.is_decimal || !are_digits(before) || !are_digits(after) {
            return;
        }
        if before.len() <= 3 && !before.starts_with('0') && after.len() == 3 {
            mark.doubtful.get_or_insert_with(|| (cell.to_owned(), line));
        } else {
            mark.is_decimal = true;
        }
    }

    pub(super) fn check(&self) -> Result<(), ReadError> {
        for (mark, other) in [(&self.point, &self.comma), (&self.comma, &self.point)] {
            let Some((cell, line)) = mark.doubtful.as_ref().filter(|_| !mark.is_decimal) else {
                continue;
            };
            // Between commas, `1.414` beside `2` is ordinary, but no one would write `2.000` so.
            let could_group = cell.contains(',') || self.may_be_points || cell.ends_with("000");
            if other.is_decimal
                || other.doubtful.is_some()
                || (self.has_whole_number && could_group)
            {
                let expected =
                    "a cost without a thousands separator (if these are decimals, add a 0 to one)";
                return Err(Cause::syntax(expected, cell).at(*line));
            }
        }
        Ok(())
    }
}
