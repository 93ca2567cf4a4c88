//! What a solver reports while it works.

use std::time::Duration;

use file_io::write::CacheError;

use crate::tiles::model::moves::Moves;
use crate::tiles::model::size::Size;

/// What a [`Solver`](crate::tiles::Solver) does besides searching; see
/// [`solve_with`](crate::tiles::Solver::solve_with).
#[derive(Debug)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Event {
    /// It starts on large tables of so many bytes, which take seconds to build.
    #[non_exhaustive]
    Building { size: Size, bytes: usize },
    /// This fraction of the large tables is built.
    Built(f64),
    /// It does without tables that would need so many bytes.
    #[non_exhaustive]
    OutOfMemory { bytes: usize },
    /// It does without a stored table, until it builds that again.
    NotLoaded(CacheError),
    /// It keeps a table in memory only.
    NotStored(CacheError),
    /// It spent this long on getting tables rather than on searching.
    Waited(Duration),
    /// A long pass is under way, and no solution is shorter than its bound. What is left is an estimate,
    /// and supposes that the pass finds none. A pass that ends so is last reported with nothing left.
    #[non_exhaustive]
    Pass { bound: u32, nodes_done: u64, nodes_left: u64 },
    /// It has found a solution that is shorter than any before, and not yet proven shortest.
    Known(Moves),
}

/// The caller's listener. The threads of a build may all call it.
pub(crate) type Notify<'a> = &'a (dyn Fn(Event) + Sync);
