//! Drawings and tables, which have a line for each row.
//!
//! [`sniff`] settles the dialect from a sample: the `row_format` of cells in a line, the `margins` above
//! the rows, and the columns. Then `rows` streams them, and refuses any that does not fit.

mod dialect;
mod empty_lines;
mod margins;
mod row_format;
mod rows;

pub(super) use dialect::sniff;
