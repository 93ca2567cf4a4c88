//! The bottom layer: costs, errors and a few small tools. It uses nothing else of the crate.

mod cost;
mod custom_cost;
mod error;
mod mix;
mod prefetch;
mod stop_reason;

pub use cost::{Cost, max_cost, min_cost};
pub(crate) use cost::{check_cost, why_not_addable};
pub use custom_cost::{Lex, Time};
pub use error::Error;
pub(crate) use error::check_rank;
pub(crate) use mix::mix;
pub use prefetch::prefetch;
pub use stop_reason::StopReason;
