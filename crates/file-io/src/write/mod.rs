//! Files that outlast a run. A reader sees a whole version or none, whenever the writer dies.

mod cache;
mod destination;
mod lock;
mod replace;

pub use cache::{CacheError, FileError, TableCache};
pub use destination::Destination;
pub use lock::Lock;
