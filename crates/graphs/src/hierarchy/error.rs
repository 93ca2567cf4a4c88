//! Why a hierarchy was not made, or not read.

use std::io;

use search_core::StopReason;

/// Why a graph was not prepared. It can still be searched without a [`Hierarchy`](crate::Hierarchy).
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PrepareError {
    /// The weights are neither floats nor whole numbers of up to 64 bits.
    #[error("a hierarchy needs weights that are floats, or whole numbers of up to 64 bits")]
    UnsuitableWeights,
    /// The cost of a path might not fit in 64 bits.
    #[error("the weights are so large that their sum might not fit in 64 bits")]
    WeightsTooLarge,
    /// Preparing would take too long: the graph is densely connected, as social networks are, or a vertex has
    /// many thousands of edges.
    #[error("the graph is too densely connected for a hierarchy")]
    TooDense,
    /// The arcs or the shortcuts cannot be numbered in 31 bits.
    #[error("a hierarchy holds at most 2147483647 arcs and shortcuts")]
    TooLarge,
    /// A limit was reached, or the system has no more memory.
    #[error(transparent)]
    Stopped(#[from] StopReason),
}

/// Why a stored [`Hierarchy`](crate::Hierarchy) was not read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum StoredHierarchyError {
    /// The reader failed.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// It does not begin as a hierarchy does.
    #[error("this is not a stored hierarchy")]
    NotAHierarchy,
    /// It is empty, cut off, or fails a check.
    #[error("the stored hierarchy is cut off or damaged")]
    #[doc(alias("corrupt", "truncated"))]
    Damaged,
    /// A later version of this library wrote it.
    #[error("the hierarchy has format version {version}, which is newer than this program's")]
    Newer {
        /// The version of its format.
        version: u32,
    },
    /// It was made for other edges or weights.
    #[error("the hierarchy was made for another graph")]
    #[doc(alias = "stale")]
    OtherGraph,
    /// A limit was reached, or the system has no more memory.
    #[error(transparent)]
    Stopped(#[from] StopReason),
}
