//! The lines of a file of boards.

use std::io::{self, BufRead};

use file_io::Lines;

/// Returns the number and the text of each line. A failure to read is the last item.
pub(crate) fn numbered(
    lines: Lines<impl BufRead>,
) -> impl Iterator<Item = io::Result<(u64, String)>> {
    let mut unread = Some(lines);
    std::iter::from_fn(move || {
        let mut lines = unread.take()?;
        match lines.advance() {
            Ok(true) => {
                let line = (lines.number(), String::from_utf8_lossy(lines.text()).into_owned());
                unread = Some(lines);
                Some(Ok(line))
            }
            Ok(false) => None,
            Err(error) => Some(Err(io::Error::other(error))),
        }
    })
}
