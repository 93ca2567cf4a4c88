//! What can be wrong with a file.

use file_io::{AtLine, excerpt};
use search_core::StopReason;

/// Why a file is not a map or a scenario, and on which line.
pub type ReadError = file_io::ReadError<Cause>;

/// What is wrong with a file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Cause {
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error("there are no cells")]
    Empty,
    #[error("the grid is past the limit of 16384 by 16384")]
    TooLarge,
    /// The file does not state how it is meant. Each reading is described, and has the options of
    /// the `fgh` command that choose it. The methods of a `Reader` have the same names.
    #[error("{question}{}", list(readings))]
    Unclear { question: String, readings: Vec<(&'static str, String)> },
    #[error("expected {expected}, but found {found:?}")]
    Syntax { expected: &'static str, found: String },
    #[error("the row has {found} cells, but the grid is {expected} wide")]
    RowLength { found: usize, expected: usize },
    #[error("the header declares {declared} rows, but there are {found}")]
    RowCount { declared: u32, found: u32 },
    #[error("this is {format}; {remedy}")]
    OtherFormat { format: &'static str, remedy: &'static str },
    #[error("the picture cannot be read: {0}")]
    BadPicture(String),
    #[error("there is not enough memory to read it")]
    OutOfMemory,
}

fn list(readings: &[(&str, String)]) -> String {
    readings.iter().flat_map(|(meaning, options)| ["; ", meaning, ", give ", options]).collect()
}

impl AtLine for Cause {}

impl From<StopReason> for Cause {
    /// A reader has no limits, so only a failed allocation stops it.
    fn from(_: StopReason) -> Self {
        Self::OutOfMemory
    }
}

impl Cause {
    pub(super) fn syntax(expected: &'static str, found: impl AsRef<[u8]>) -> Self {
        Self::Syntax { expected, found: excerpt(found) }
    }

    pub(super) fn unclear(question: &str, readings: &[(&'static str, String)]) -> Self {
        Self::Unclear { question: question.to_owned(), readings: readings.to_vec() }
    }
}
