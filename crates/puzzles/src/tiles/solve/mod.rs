//! The solver: which searches it runs, with which heuristic, and when it gets better tables.
//!
//! From the top: [`direct`] is the policy for one board under any algorithm. That hands each search to the
//! engine through [`dispatch`], falls back on [`row_by_row`], and asks [`tables`] for PDBs, which has
//! [`loader`] load or build them. The default search of a large board is in [`drive`].

mod beams;
mod cached_h;
pub(crate) mod direct;
pub(crate) mod dispatch;
mod drive;
pub(crate) mod event;
mod hard;
pub(crate) mod loader;
mod note;
pub(crate) mod options;
pub(crate) mod outcome;
mod pace;
mod passes;
mod plan;
pub(crate) mod reservations;
mod row_by_row;
pub(crate) mod search;
mod session;
pub(crate) mod shelf;
mod state;
pub(crate) mod strategy;
pub(crate) mod tables;
mod task;
#[cfg(test)]
mod tests;
pub(crate) mod work;
