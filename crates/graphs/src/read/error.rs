//! What can be wrong with a file.

use std::collections::TryReserveError;

use file_io::{AtLine, excerpt};

use super::options::Setting;

/// Why a file is not a graph, and on which line.
pub type ReadError = file_io::ReadError<Cause>;

/// What is wrong with a file. Text from the file is cut to a few dozen characters.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Cause {
    /// The file can be read only with more settings. Each of the `readings` has been tried on the
    /// beginning of the file; there are none if the file itself must be corrected.
    #[error("{problem}{}", advice(readings))]
    Unclear { problem: String, readings: Vec<Vec<Setting>> },
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error("the text is not UTF-8; save the file as UTF-8")]
    Encoding,
    #[error("there are no edges")]
    Empty,
    #[error(
        "the graph is too large: the limit is 4294967294 vertices and as many edges, memory allowing"
    )]
    TooLarge,
    #[error("expected {expected}, but found {found:?}")]
    Syntax { expected: &'static str, found: String },
    #[error("vertex {vertex} is outside the header's range of 1 to {vertices}")]
    OutOfRange { vertex: String, vertices: u64 },
    #[error("the header declares {declared} edges, but there are {found}")]
    EdgeCount { declared: u64, found: u64 },
    #[error("this format has no use for {0}")]
    NeedlessSetting(Setting),
    #[error("an edge needs a vertex at each end")]
    MissingVertex,
    #[error("a quotation mark is never closed")]
    OpenQuote,
    #[error("{wanted:?} is not one of the columns that can serve: {columns}")]
    NoSuchColumn { wanted: String, columns: String },
    #[error("the matrix has {rows} rows and {columns} columns, but must be square")]
    NotSquare { rows: u64, columns: u64 },
    #[error("this is {0}, which is not read; export the graph as GraphML or as a CSV of edges")]
    Unsupported(&'static str),
    #[error("the XML is damaged: {0}")]
    Xml(String),
    #[error("the file is past the limit of {0}")]
    Limit(&'static str),
    #[error("{0}; a list has one vertex on each line, under an optional heading such as `id`")]
    NotListable(Box<UnknownVertex>),
    #[error("it names no vertex")]
    NoVertices,
    #[error("there is not enough memory to read the graph")]
    OutOfMemory,
}

fn advice(readings: &[Vec<Setting>]) -> String {
    let mut advice = String::new();
    for reading in readings {
        advice += if advice.is_empty() { "; give" } else { " or" };
        for setting in reading {
            advice += &format!(" {setting}");
        }
    }
    advice
}

impl Cause {
    pub(super) fn syntax(expected: &'static str, found: impl AsRef<[u8]>) -> Self {
        Self::Syntax { expected, found: excerpt(found) }
    }

    /// Makes a refusal in which each of the `choices` selects one reading.
    pub(super) fn unclear(problem: String, choices: impl IntoIterator<Item = Setting>) -> Self {
        Self::Unclear { problem, readings: choices.into_iter().map(|one| vec![one]).collect() }
    }

    pub(super) fn no_such_column<'a>(wanted: &str, names: impl Iterator<Item = &'a str>) -> Self {
        let names = Vec::from_iter(names.take(32).map(excerpt));
        let columns = if names.is_empty() { "there are none".to_owned() } else { names.join(", ") };
        Self::NoSuchColumn { wanted: excerpt(wanted), columns }
    }
}

impl AtLine for Cause {}

impl From<TryReserveError> for Cause {
    fn from(_: TryReserveError) -> Self {
        Self::OutOfMemory
    }
}

/// Appends to a list that grows with the file, and survives a lack of memory.
#[inline]
pub(super) fn try_push<T>(list: &mut Vec<T>, item: T) -> Result<(), Cause> {
    list.try_reserve(1)?;
    list.push(item);
    Ok(())
}

/// Collects a list that grows with the file, and survives a lack of memory.
pub(super) fn try_collect<T>(items: impl Iterator<Item = T>) -> Result<Vec<T>, Cause> {
    let mut list = Vec::new();
    list.try_reserve_exact(items.size_hint().0)?;
    for item in items {
        try_push(&mut list, item)?;
    }
    Ok(list)
}

/// A name that no vertex has.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there is no vertex {name:?}{}", suggestion(nearest.as_deref()))]
#[non_exhaustive]
pub struct UnknownVertex {
    /// The name as given.
    pub name: String,
    /// The name that is spelled most like it.
    pub nearest: Option<String>,
}

fn suggestion(nearest: Option<&str>) -> String {
    match nearest {
        Some(name) => format!("; the nearest is {name:?}"),
        None => String::new(),
    }
}
