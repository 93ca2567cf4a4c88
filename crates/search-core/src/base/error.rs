//! Why a search failed or stopped.

use std::fmt;

/// A fault in the problem, or a stop that the caller set no limit for. For a search, an unreachable goal
/// or a limit that the caller set is an [`Outcome`](crate::Outcome) instead.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A search ran out of depth or of the system's memory, which the caller
    /// [set no limit for](crate::Limits). It is also how a limit stops work that has no partial result,
    /// such as building a table.
    #[error(transparent)]
    Stopped(#[from] StopReason),
    /// A path's cost, or that cost plus an estimate, does not fit the cost type.
    #[error("a path's cost overflows its number type")]
    Overflow,
    /// A move or an estimate is below zero.
    #[error("a cost or an estimate is negative")]
    NegativeCost,
    /// A move or an estimate is NaN.
    #[error("a cost or an estimate is not a number")]
    NanCost,
    /// The successor function failed. Downcast the box to get its error back.
    #[error("the successor function failed")]
    Space(#[source] Box<dyn std::error::Error + Send + Sync>),
    /// A step of a path is not among the successors of the state before it. Either they changed
    /// between two calls, or the predecessors do not mirror them.
    #[error("step {step} of the path is not among the successors of the state before it")]
    BrokenPath {
        /// The step's position, from 1.
        step: usize,
    },
    /// The weight of weighted A* is below 1 or not finite.
    #[error("the weight {weight} is not a finite number of at least 1")]
    BadWeight {
        /// The weight as given.
        weight: f64,
    },
    /// A rank, an anchor or a letter is not below the number that the space declares.
    #[error("rank {rank} is outside 0..{size}")]
    RankOutOfRange {
        /// The rank as returned.
        rank: usize,
        /// The number of ranks that the space declares.
        size: usize,
    },
    /// The distances given for a [`DistanceTable`](crate::DistanceTable) are not one for each rank.
    #[error("the table has {length} distances, but the space has {size} ranks")]
    WrongTableLength {
        /// The number of distances given.
        length: usize,
        /// The number of ranks that the space declares.
        size: usize,
    },
    /// A [`MovePruning`](crate::MovePruning) has other anchors or letters than the space searched.
    #[error("the move pruning was learned from another space")]
    ForeignPruning,
    /// There are more states than a store can number, or than the system has memory for.
    #[error("cannot hold {states} states")]
    TooManyStates {
        /// How many states were to be held.
        states: usize,
    },
    /// The method needs arithmetic that this type of cost does not have.
    #[error("{method} needs {need}, which this type of cost does not allow")]
    UnsuitableCost {
        /// The method, such as "weighted A*".
        method: &'static str,
        /// The requirement that is not met.
        need: &'static str,
    },
    /// The method needs moves of a kind that this space does not have.
    #[error("{method} needs {need}")]
    UnsuitableSpace {
        /// The method, such as "breadth-first heuristic search".
        method: &'static str,
        /// The requirement that is not met.
        need: &'static str,
    },
    /// Shortest paths cannot be counted, since one could go round a cycle any number of times for free.
    #[error("the shortest paths pass through a cycle that costs nothing")]
    FreeCycle,
    /// There are 2^128 shortest paths or more.
    #[error("the shortest paths are too many to count in 128 bits")]
    TooManyPaths,
    /// A checkpoint, a work unit or a result names a move that this problem lacks, or a false solution.
    #[error("the checkpoint, unit or result does not fit this problem")]
    ForeignWork,
    /// [Two-sided IDA*](crate::IdaStar::two_sided) found that the problem breaks one of its
    /// requirements.
    #[error("two-sided IDA* needs {need}; `check_two_sided` shows where that fails")]
    NotTwoSided {
        /// The requirement that is not met.
        need: &'static str,
    },
    /// The moves of a state depend on [data outside `Eq`](crate::Space::State), which this method loses;
    /// or they have changed between two calls.
    #[error(
        "{method} met equal states whose moves differ; put all that the moves depend on in `Eq` and `Hash`"
    )]
    HiddenData {
        /// The method, such as "a ranked search".
        method: &'static str,
    },
}

impl Error {
    /// Returns the reason if this error is a stop. Searches carry stops as errors until they make an
    /// outcome.
    ///
    /// # Errors
    ///
    /// The error itself, unless it is [`Error::Stopped`].
    pub fn into_stop(self) -> Result<StopReason, Self> {
        match self {
            Self::Stopped(reason) => Ok(reason),
            fault => Err(fault),
        }
    }

    /// Returns a copy of an error that ends a search for good, or `None` for one that a later run can
    /// retry.
    #[cold]
    pub(crate) fn copy_if_final(&self) -> Option<Self> {
        Some(match *self {
            Self::Stopped(_) | Self::Space(_) => return None,
            Self::Overflow => Self::Overflow,
            Self::NegativeCost => Self::NegativeCost,
            Self::NanCost => Self::NanCost,
            Self::BrokenPath { step } => Self::BrokenPath { step },
            Self::BadWeight { weight } => Self::BadWeight { weight },
            Self::RankOutOfRange { rank, size } => Self::RankOutOfRange { rank, size },
            Self::WrongTableLength { length, size } => Self::WrongTableLength { length, size },
            Self::UnsuitableCost { method, need } => Self::UnsuitableCost { method, need },
            Self::UnsuitableSpace { method, need } => Self::UnsuitableSpace { method, need },
            Self::NotTwoSided { need } => Self::NotTwoSided { need },
            Self::HiddenData { method } => Self::HiddenData { method },
            Self::ForeignWork => Self::ForeignWork,
            Self::FreeCycle => Self::FreeCycle,
            Self::TooManyPaths => Self::TooManyPaths,
            Self::ForeignPruning => Self::ForeignPruning,
            Self::TooManyStates { states } => Self::TooManyStates { states },
        })
    }
}

/// Returns `rank` if it is below `size`. Ranks come from the user's code, and index our arrays.
#[inline(always)]
pub(crate) fn check_rank(rank: usize, size: usize) -> Result<usize, Error> {
    if rank < size { Ok(rank) } else { Err(Error::RankOutOfRange { rank, size }) }
}

/// Which limit stopped a search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum StopReason {
    /// See [`Limits::nodes`](crate::Limits::nodes).
    Nodes,
    /// See [`Limits::time`](crate::Limits::time).
    Time,
    /// See [`Limits::memory`](crate::Limits::memory). It is also the reason when the system refuses
    /// more memory.
    Memory,
    /// See [`Limits::cost`](crate::Limits::cost).
    Cost,
    /// See [`Limits::cancel`](crate::Limits::cancel).
    Cancelled,
    /// A deepening search or a [lean beam](crate::Problem::lean_beam) reached [`ida::MAX_DEPTH`](crate::ida::MAX_DEPTH).
    Depth,
    /// A [beam](crate::Beam) ran out of states after dropping some.
    Width,
}

impl fmt::Display for StopReason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Nodes => "the node limit was reached",
            Self::Time => "the time limit was reached",
            Self::Memory => "the memory limit was reached",
            Self::Cost => "the cost limit was reached",
            Self::Cancelled => "the search was cancelled",
            Self::Depth => "the depth limit was reached",
            Self::Width => "the beam was too narrow",
        })
    }
}

impl std::error::Error for StopReason {}
