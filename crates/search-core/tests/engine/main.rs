//! The engine through its public API.

mod faults;
mod graph;
mod limits;
mod oracle;
mod queues;
