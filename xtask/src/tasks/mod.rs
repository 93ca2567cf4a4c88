//! One function for each task.

mod checks;
mod cluster;
mod compat;
mod python;
mod release;

pub(crate) use checks::{lint, review, test};
pub(crate) use cluster::cluster;
pub(crate) use compat::compat;
pub(crate) use release::{bench, dist};
