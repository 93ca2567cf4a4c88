//! Routes as a map like a metro's: a line for each, side by side wherever they take the same edges.
//!
//! The map reads downwards, one vertex a row, so that names of any length have room beside it.
//!
//! | File | Job |
//! | --- | --- |
//! | `merge` | Decides which visits of a vertex are drawn as one |
//! | `junctions` | Finds where routes split and join, and the sections between |
//! | `layout` | Gives those their rows and columns, and abridges long sections |
//! | `drawing` | Turns rows and columns into elements |
//! | `chart` | Gathers a query's routes, and calls the others |

mod chart;
mod drawing;
mod junctions;
mod layout;
mod merge;

pub(crate) use chart::Chart;
