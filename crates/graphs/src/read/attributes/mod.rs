//! The named values of edges: columns, GraphML keys or the entries of dictionaries.
//!
//! Which of them is the weight can depend on the last row, since a column that is all 0 gives way
//! to the next. So `collect` keeps every candidate while the file streams by, and at its end `choose`
//! picks the weight, and `ways` the directions.

mod choose;
mod collect;
mod directions;
mod ways;

pub(super) use collect::Attributes;
pub(super) use ways::settle_mirrored_rows;
