//! The named values of edges: columns, GraphML keys or the entries of dictionaries.
//!
//! Which of them is the weight can depend on the last row, since a column that is all 0 gives way
//! to the next. So `collect` keeps every candidate while the file streams by, and `choose` picks the
//! weight and the directions at its end.

mod choose;
mod collect;
mod directions;

pub(super) use collect::Attributes;
pub(super) use directions::settle_mirrored_rows;
