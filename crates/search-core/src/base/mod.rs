//! The bottom layer: costs, errors and a few small tools. It uses nothing else of the crate.

mod compound_cost;
mod cost;
mod error;
mod mix;
mod prefetch;

pub use compound_cost::{Lex, Time};
pub use cost::{Cost, max_cost, min_cost};
pub(crate) use cost::{check_cost, just_below, why_not_addable};
pub(crate) use error::check_rank;
pub use error::{Error, StopReason};
pub(crate) use mix::mix;
pub use prefetch::prefetch;
pub(crate) use prefetch::prefetch_at;
