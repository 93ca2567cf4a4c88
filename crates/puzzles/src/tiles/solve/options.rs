//! What a caller may choose about a search, and what the solver reports.

use std::time::Duration;

use file_io::write::CacheError;

use crate::tiles::model::moves::Moves;
use crate::tiles::model::size::Size;

/// How a search for moves ended.
pub type Outcome = search_core::Outcome<Moves, u32>;

/// A way to search. Each but the last gives a shortest solution.
///
/// The time of the optimal ones grows exponentially with the length of the solution, and falls with the
/// strength of the [`Heuristic`]. They differ most in what they must keep in memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Algorithm {
    /// The fastest: IDA*, with all that speeds it up.
    ///
    /// With pattern tables it prunes redundant strings of moves, overlaps its reads from large
    /// tables, and with the feature `rayon` uses threads. Its solution is that of
    /// [`IdaStar`](Self::IdaStar), except for a hard 24-puzzle under [`Heuristic::Auto`]. That is searched
    /// from both ends, with further tables and as much memory as helps, and may get another of its shortest
    /// solutions: the same on every run with the same limit on memory.
    #[default]
    Auto,
    /// Breadth-first search. It uses no heuristic, and stores every board nearer than the goal.
    #[doc(alias = "breadth-first")]
    Bfs,
    /// Breadth-first search from both ends. It uses no heuristic, and stores the boards within
    /// about half the distance of either end.
    Bidirectional,
    /// Iterative deepening. It uses no heuristic and stores only its path, so it meets a board once
    /// for each way that leads there.
    #[doc(alias("DFID", "iterative deepening"))]
    Iddfs,
    /// A*. It stores every board that it generates, so memory runs out long before time does.
    #[doc(alias = "A*")]
    AStar,
    /// Plain IDA*: one node at a time, on one thread. It stores only its path.
    #[doc(alias = "IDA*")]
    IdaStar,
    /// Any solution, quickly: by beam search up to 25 cells, and by placing one line after another
    /// on larger boards or when the beam fails. It is optimal only where
    /// [it says so](search_core::Solution::is_optimal).
    ///
    /// A memory limit can change its solution, usually to a longer one. Where the tables or the
    /// beam do not fit, it continues without them.
    #[doc(alias("suboptimal", "satisficing", "beam"))]
    Fast,
}

impl Algorithm {
    /// Returns whether the algorithm uses a [`Heuristic`].
    pub(crate) fn uses_heuristic(self) -> bool {
        matches!(self, Self::Auto | Self::AStar | Self::IdaStar | Self::Fast)
    }
}

/// An estimate of the moves that remain, from the weakest to the strongest.
///
/// All are admissible: none ever overestimates. So the choice changes how long a search takes, but
/// not the length of a shortest solution.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Heuristic {
    /// Linear conflict, then small and large tables as the search grows long enough to repay them.
    /// It does without tables that would pass the memory limit.
    #[default]
    Auto,
    /// The number of tiles that are not at home.
    #[doc(alias = "Hamming")]
    Misplaced,
    /// The sum of the tiles' distances from home.
    #[doc(alias = "taxicab")]
    Manhattan,
    /// Manhattan distance, plus the detours of tiles that must pass each other in a line.
    LinearConflict,
    /// Pattern tables that take a fraction of a second to build, for up to 25 cells. The search is
    /// stopped if they would pass the memory limit.
    #[doc(alias("PDB", "pattern database"))]
    SmallTables,
    /// Pattern tables that take seconds to build, for up to 25 cells. The search is stopped if they
    /// would pass the memory limit.
    #[doc(alias("PDB", "pattern database", "zero-aware"))]
    LargeTables,
}

/// What a [`Solver`](crate::tiles::Solver) reports to its [listener](crate::tiles::Solver::listener).
#[derive(Debug)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Event {
    /// The solver starts to build large tables of `bytes`, which takes seconds.
    #[non_exhaustive]
    Building { size: Size, bytes: usize },
    /// This fraction of the large tables is built.
    Built(f64),
    /// Better tables would need `bytes`, which do not fit, so the solver does without them.
    #[non_exhaustive]
    OutOfMemory { bytes: usize },
    /// A stored table cannot be used. It is built again when it is next needed.
    NotLoaded(CacheError),
    /// A table cannot be stored, and is kept in memory only.
    NotStored(CacheError),
    /// The solver spent this long getting tables rather than searching.
    Waited(Duration),
    /// A long pass is under way, and no solution is shorter than `bound`. `nodes_left` is an estimate
    /// that assumes the pass finds no solution. If it finds none, its last report has no nodes left.
    #[non_exhaustive]
    Pass { bound: u32, nodes_done: u64, nodes_left: u64 },
    /// The shortest solution so far, which may not be optimal.
    Known(Moves),
}
