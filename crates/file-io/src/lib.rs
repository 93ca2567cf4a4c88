//! The file handling that the domain crates and the front ends share.
//!
//! A program has no need to depend on this crate: the domain crates export what their users see.

mod error;
mod lines;
#[cfg(feature = "user")]
pub mod user;
#[cfg(feature = "write")]
pub mod write;

pub use error::{AtLine, ReadError, excerpt};
pub use lines::{LineError, Lines, MAX_LINE_BYTES};
