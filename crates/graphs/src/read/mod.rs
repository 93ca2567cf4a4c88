//! Graphs from files: tables of edges, matrices, DIMACS, GraphML, Matrix Market and TNTP.
//!
//! ```
//! use graphs::read::Reader;
//!
//! let network = Reader::new().read("from;to;km\nAix;Èze;0,1\nÈze;Gap;0,2\n".as_bytes())?;
//! let aix = network.vertex("Aix")?.unwrap();
//! let gap = network.vertex("Gap")?.unwrap();
//! let route = network.graph().kth_path(aix, gap, 1)?.unwrap();
//! assert_eq!(network.decimal(route.cost()).to_string(), "0.3");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// `reader` has `sample` tell the format, and hands the text to its file in `formats`, or to
// `tables`. Those ask `headings` what a column or attribute means, and fill a `draft` with `names`
// and `weights`, which becomes the `network`.

mod cost_limit;
mod counts;
mod draft;
mod error;
mod formats;
mod headings;
mod lines;
mod names;
mod network;
mod options;
mod reader;
mod sample;
mod scale;
mod spelling;
mod tables;
mod weights;

pub use cost_limit::{BadCostLimit, CostLimit};
pub use error::{Cause, ReadError, UnknownVertex, Warning};
pub use headings::end_columns;
pub use network::Network;
pub use options::{Format, Reader};
