//! What can be wrong with a file.

/// Why a file is not a map or a scenario.
#[derive(Debug, thiserror::Error)]
#[error("{}{cause}", line.map(|line| format!("line {line}: ")).unwrap_or_default())]
#[non_exhaustive]
pub struct ReadError {
    /// The line, from 1, unless the whole file is at fault.
    pub line: Option<u64>,
    /// What is wrong.
    pub cause: Cause,
}

impl From<Cause> for ReadError {
    fn from(cause: Cause) -> Self {
        Self { line: None, cause }
    }
}

/// What is wrong with a file. Columns are counted from 1.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Cause {
    #[error(transparent)]
    Io(std::io::Error),
    #[error("there are no cells")]
    Empty,
    #[error("the grid is past the limit of 16384 by 16384")]
    TooLarge,
    #[error("expected {expected}, but found {found:?}")]
    Syntax { expected: &'static str, found: String },
    #[error("{found:?} in column {column} is not one of {known}")]
    UnknownCell { found: char, column: usize, known: &'static str },
    #[error("the row has {found} cells, but the grid is {expected} wide")]
    RowLength { found: usize, expected: usize },
    #[error("the header declares {declared} rows, but there are {found}")]
    RowCount { declared: u32, found: u64 },
    #[error("column {column} holds a second start")]
    SecondStart { column: usize },
    #[error(
        "the spaces that end every row could be open cells or nothing; write open cells as dots"
    )]
    AmbiguousSpaces,
}

impl Cause {
    pub(super) fn at(self, line: u64) -> ReadError {
        ReadError { line: Some(line), cause: self }
    }

    pub(super) fn syntax(expected: &'static str, found: &[u8]) -> Self {
        Self::Syntax {
            expected,
            found: String::from_utf8_lossy(found).trim().chars().take(60).collect(),
        }
    }

    pub(super) fn unknown(row: &[u8], index: usize, known: &'static str) -> Self {
        let found = String::from_utf8_lossy(&row[index..row.len().min(index + 4)])
            .chars()
            .next()
            .unwrap_or('?');
        Self::UnknownCell { found, column: index + 1, known }
    }
}
