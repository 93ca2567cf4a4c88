//! Graphs from files: DIMACS, edge lists and spreadsheets.
//!
//! ```
//! use graphs::read::Reader;
//!
//! let network = Reader::new().read("from;to;km\nAix;Èze;0,1\nÈze;Gap;0,2\n".as_bytes())?;
//! let (aix, gap) = (network.vertex("Aix")?.unwrap(), network.vertex("Gap")?.unwrap());
//! let route = network.graph().kth_path(aix, gap, 1)?.unwrap();
//! assert_eq!(network.decimal(route.cost()).to_string(), "0.3");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod dimacs;
mod error;
mod lines;
mod network;
mod rows;
mod table;
mod weights;

use std::io::BufRead;

pub use error::{Cause, ReadError, UnknownVertex, Warning};
pub use network::Network;

use crate::Graph;
use lines::Lines;

/// A file format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// `p sp N M`, and then a line `a U V W` for each edge.
    Dimacs,
    /// A table parted by tabs, or else by white space.
    Edges,
    /// A table parted by tabs, semicolons or commas.
    Csv,
}

/// Reads a graph. What is not set is told from the file.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Reader {
    format: Option<Format>,
    header: Option<bool>,
    weight: Option<String>,
    undirected: bool,
}

impl Reader {
    /// Returns a reader of directed graphs in any format.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the format.
    pub fn format(self, format: Format) -> Self {
        Self { format: Some(format), ..self }
    }

    /// Says whether a table's first row names its columns.
    pub fn header(self, header: bool) -> Self {
        Self { header: Some(header), ..self }
    }

    /// Takes the weights from the column of this name, or of this number from 1, not the third.
    pub fn weight(self, column: &str) -> Self {
        Self { weight: Some(column.to_owned()), ..self }
    }

    /// Says whether each edge leads both ways.
    pub fn undirected(self, undirected: bool) -> Self {
        Self { undirected, ..self }
    }

    /// Reads UTF-8 text, in linear time.
    ///
    /// # Errors
    ///
    /// The first thing wrong, with its line.
    pub fn read(&self, text: impl BufRead) -> Result<Network, ReadError> {
        let lines = Lines::new(text)?;
        let dimacs =
            self.format.map_or_else(|| dimacs::recognises(lines.sample()), |f| f == Format::Dimacs);
        let draft = match dimacs {
            true if self.header.is_some() || self.weight.is_some() => {
                return Err(Cause::NoColumns.into());
            }
            true => dimacs::read(lines)?,
            false => table::read(lines, self)?,
        };
        let network::Draft { names, ends, weights, mut warnings } = draft;
        let (weights, decimals) = weights.fix(names.len(), &mut warnings);
        let edges =
            ends.into_iter().zip(weights).map(|([tail, head], weight)| (tail, head, weight));
        let graph = if self.undirected {
            Graph::undirected(names.len(), edges)
        } else {
            Graph::directed(names.len(), edges)
        };
        Ok(Network { graph: graph.map_err(|_| Cause::TooLarge)?, names, decimals, warnings })
    }
}
