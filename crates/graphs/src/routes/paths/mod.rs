//! The k shortest simple paths, which repeat no vertex.
//!
//! Both methods keep their books in `deviation`, and search a `spur_graph` for each deviation.
//! `yen` searches all of them at once. `postponed` waits, and then needs only a short `repair`.

mod deviation;
mod hubs;
pub(super) mod postponed;
mod repair;
mod spur_graph;
mod sweep;
mod waiting;
pub(super) mod yen;
