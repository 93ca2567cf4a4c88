//! The lines of a file of boards.

use std::io::{self, BufRead};

use file_io::Lines;

/// Passes the next line's number and text to `read`, without copying a text that may be very long.
/// At the end of the file or after a failure to read, `unread` becomes `None`.
pub(crate) fn read_next<T>(
    unread: &mut Option<Lines<impl BufRead>>,
    read: impl FnOnce(u64, &str) -> T,
) -> Option<io::Result<T>> {
    let mut lines = unread.take()?;
    match lines.advance() {
        Ok(true) => {
            let line = read(lines.number(), &String::from_utf8_lossy(lines.text()));
            *unread = Some(lines);
            Some(Ok(line))
        }
        Ok(false) => None,
        Err(error) => Some(Err(io::Error::other(error))),
    }
}
