//! The formats that have a specification.

pub(super) mod dimacs;
pub(super) mod graphml;
pub(super) mod matrix_market;
mod numbered;
pub(super) mod tntp;
mod xml;
