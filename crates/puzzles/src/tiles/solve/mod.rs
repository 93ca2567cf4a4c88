//! The solver: which searches it runs, with which heuristic, and when it gets better tables.
//!
//! | File | Job |
//! | --- | --- |
//! | [`options`] | what a caller chooses, and what the solver reports |
//! | [`tables`], [`loader`] | the tables in memory and when to get better ones; loading or building them |
//! | [`task`] | one board in canonical form |
//! | [`passes`] | the default IDA* for each kind of table, behind one trait |
//! | [`dispatch`], [`row_by_row`] | the other algorithms |
//! | [`direct`] | a search that keeps no checkpoint |
//! | [`note`], [`state`] | the contents of a checkpoint |
//! | [`plan`], [`beams`], [`reservations`] | the preparation of a pass of a hard 24-puzzle |
//! | [`search`], [`drive`], [`hard`], [`pace`] | a search that keeps a checkpoint |
//! | [`work`] | a worker's part of such a search |
//!
//! A *pass* is one iteration of IDA*. A search with a checkpoint runs it in *slices* of a few
//! seconds, or hands it to workers in *rounds* of *work units*.

mod beams;
pub(super) mod direct;
mod dispatch;
mod drive;
mod hard;
mod loader;
mod note;
pub(super) mod options;
mod pace;
mod passes;
mod plan;
mod reservations;
mod row_by_row;
pub(super) mod search;
mod state;
pub(super) mod tables;
mod task;
#[cfg(test)]
mod tests;
pub(super) mod work;
