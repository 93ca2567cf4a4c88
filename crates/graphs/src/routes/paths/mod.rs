//! The k shortest simple paths, which repeat no vertex.
//!
//! Both methods record their paths in `deviation`, and search a `spur_graph` for each deviation.
//! `yen` searches every deviation at once. `postponed` delays each until it is needed, and then
//! runs a short `repair`.

mod deviation;
mod hubs;
pub(super) mod postponed;
mod repair;
mod spur_graph;
mod sweep;
mod waiting;
pub(super) mod yen;
