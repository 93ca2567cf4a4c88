//! Grids from files: Moving AI maps and scenarios, and mazes in plain text.
//!
//! ```
//! let maze = grids::read::maze("S.#\n..G\n".as_bytes())?;
//! let outcome = grids::Finder::new().search(&maze.grid, maze.start.unwrap(), &maze.goals)?.run()?;
//! assert_eq!(outcome.found().unwrap().path().cells().count(), 3);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod error;
mod moving_ai;
mod plain;
mod scenario;

use std::io::BufRead;

pub use error::{Cause, ReadError};
pub use scenario::{Query, scenario};

use crate::{Grid, Point};

/// A grid, with the points that its file marks.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Maze {
    /// The grid, with the default moves.
    pub grid: Grid,
    /// The cell marked `S`.
    pub start: Option<Point>,
    /// The cells marked `G`, `E` or `T`.
    pub goals: Vec<Point>,
}

/// Reads a Moving AI map, which is known by its header, or else plain text.
///
/// In plain text `#` or `1` is blocked; `.`, `0` or a space is open; `S` is the start, and `G`, `E`
/// or `T` a goal. In a map, `.`, `G` and `S` are open, and `@`, `O`, `T` and `W` blocked.
///
/// # Errors
///
/// The first thing wrong, with its line.
pub fn maze(text: impl BufRead) -> Result<Maze, ReadError> {
    let mut lines = lines(text)
        .skip_while(|line| line.as_ref().is_ok_and(|(_, line)| line.trim_ascii().is_empty()))
        .peekable();
    match lines.peek() {
        Some(Ok((_, line))) if moving_ai::header_line(line).is_some() => moving_ai::read(lines),
        _ => plain::read(lines),
    }
}

/// A line's number, and its bytes without the line end.
type Line = Result<(u64, Vec<u8>), ReadError>;

fn lines(text: impl BufRead) -> impl Iterator<Item = Line> {
    text.split(b'\n').zip(1..).map(|(line, number)| {
        let mut line = line.map_err(|error| Cause::Io(error).at(number))?;
        line.pop_if(|last| *last == b'\r');
        if number == 1 && line.starts_with("\u{feff}".as_bytes()) {
            line.drain(..3);
        }
        Ok((number, line))
    })
}
