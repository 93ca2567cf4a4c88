//! Tables of text: lists of edges, adjacency matrices and adjacency lists.
//!
//! The first rows of the sample settle a table's dialect: `opening` finds the separator and where
//! the table begins, and `columns` or `labels` what its cells mean. The whole file is then parsed
//! strictly by that dialect.

mod adjacency;
mod columns;
mod dictionary;
mod edge_list;
mod labels;
mod matrix;
mod opening;
mod read;
pub(super) mod rows;

pub(super) use read::read;
