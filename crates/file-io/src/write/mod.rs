//! Files that outlast a run. A reader sees a whole version or none, whenever the writer dies.

mod destination;
mod lock;
mod replace;

pub use destination::Destination;
pub use lock::Lock;
pub use replace::{remove_abandoned_files, replace};
