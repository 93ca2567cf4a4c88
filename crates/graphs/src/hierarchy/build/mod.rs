//! Making a hierarchy. Each module uses only those above it:
//!
//! - `skeleton`: what is decided so far, and `overlay`: what is left of the graph.
//! - `witness`: the shortcuts that a vertex needs, and `allowance`: when to give up.
//! - `assemble`: the links, from a finished skeleton.
//! - `contraction`: the order, and the loop that calls all those.

mod allowance;
mod assemble;
mod contraction;
mod overlay;
mod skeleton;
mod witness;

pub(super) use contraction::build;
