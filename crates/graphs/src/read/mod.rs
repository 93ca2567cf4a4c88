//! Graphs from files: tables of edges, matrices, DIMACS, GraphML, Matrix Market and TNTP.
//!
//! A reading is taken only if the file states it, or if no other reading fits. Otherwise the error
//! is [`Cause::Unclear`], with the [`Setting`]s that select each reading.
//!
//! ```
//! use graphs::read::Reader;
//!
//! let network = Reader::new().read("from;to;km\nAix;Èze;0,1\nÈze;Gap;0,2\n".as_bytes())?;
//! let aix = network.vertex("Aix")?.unwrap();
//! let gap = network.vertex("Gap")?.unwrap();
//! let route = network.graph().between(aix, gap).shortest()?.unwrap();
//! assert_eq!(network.decimal(route.cost()).to_string(), "0.3");
//! assert_eq!(network.weight_name(), Some("km"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// `reader` detects the format from a `sample`, and calls its parser in `formats` or `tables`. A
// parser fills `edges` and `names`. Where edges have named values, `attributes` chooses the weight
// and the direction among them, by their `headings`. The result is a `network`.

mod attributes;
mod cost_limit;
mod edges;
mod error;
mod formats;
mod headings;
mod names;
mod network;
mod number;
mod options;
mod queries;
mod reader;
mod sample;
mod scale;
mod spelling;
mod tables;
mod vertex_list;
mod weights;

pub use cost_limit::{BadCostLimit, CostLimit};
pub use error::{Cause, ReadError, UnknownVertex};
pub use network::Network;
pub use options::{BadOption, Case, DecimalMark, Format, Reader, Setting, Ways, Zero};
pub use queries::{Queries, Query};
