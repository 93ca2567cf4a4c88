//! Everyday searches against `pathfinding`: closures on both sides, and nothing tuned for either.
//!
//! `cargo xtask bench` builds these with Cargo's default release profile, which has no LTO, as the crate
//! of a user would be.

mod beyond_one_path;
mod field;
mod groups;
mod large;
mod one_path;
mod race;

pub(crate) use groups::GROUPS;
