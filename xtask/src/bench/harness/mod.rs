//! What every row needs: input, and ways to measure.

pub(crate) mod data;
mod heap;
pub(crate) mod measure;
pub(crate) mod process;
pub(crate) mod resident;
pub(crate) mod saved;
pub(crate) mod threads;
