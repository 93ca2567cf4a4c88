//! What can be wrong with a graph or a query.

use super::ids::{EdgeId, Vertex};

/// Why a graph cannot be built or searched.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An edge or a query names a vertex that the graph does not have.
    #[error("vertex {vertex} is outside 0..{vertices}")]
    NoSuchVertex {
        /// The vertex as given.
        vertex: Vertex,
        /// How many the graph has.
        vertices: usize,
    },
    /// A weight is not a valid [`Cost`](search_core::Cost).
    #[error("the weight of edge {edge} is negative, not a number, or the largest of its type")]
    BadWeight {
        /// The first such edge.
        edge: EdgeId,
    },
    /// The graph cannot be numbered in 32 bits, or held. An undirected edge counts twice.
    #[error(
        "the graph is too large: the limit is 4294967294 vertices and as many edges, memory allowing"
    )]
    TooLarge,
    /// A list of preferences names somebody who does not exist, or somebody twice.
    #[error("{side} {member} lists {choice}, who is out of range or listed twice")]
    BadPreference {
        /// `"proposer"` or `"receiver"`.
        side: &'static str,
        /// Whose list it is.
        member: usize,
        /// The entry at fault.
        choice: usize,
    },
    /// A count was asked for modulo zero.
    #[error("the modulus is zero")]
    ZeroModulus,
    /// The walks are too long to count step by step, and the graph too large for a matrix.
    #[error("long walks are counted over at most 2048 vertices, not {vertices}")]
    MatrixTooLarge {
        /// How many the graph has.
        vertices: usize,
    },
    /// A limit was reached, or the system has no more memory.
    #[error(transparent)]
    Stopped(#[from] search_core::StopReason),
    /// The engine failed, as it does when a cost overflows. A stop is never reported here.
    #[error(transparent)]
    Search(search_core::Error),
    /// A query names an edge that the graph does not have.
    #[error("edge {edge} is outside 0..{edges}")]
    NoSuchEdge {
        /// The edge as given.
        edge: EdgeId,
        /// How many the graph has.
        edges: usize,
    },
    /// A [stretch](crate::RouteQuery::max_stretch) that not even the shortest route has.
    #[error("a stretch is a number of at least 1, not {stretch}")]
    BadStretch {
        /// The stretch as given.
        stretch: f64,
    },
    /// An [overlap](crate::RouteQuery::alternatives) that is no share.
    #[error("an overlap is a number from 0 to 1, not {overlap}")]
    BadOverlap {
        /// The overlap as given.
        overlap: f64,
    },
    /// A query was given the [`Hierarchy`](crate::Hierarchy) of another graph.
    #[error("the hierarchy was made for another graph")]
    ForeignHierarchy,
    /// A query was given the [`Avoided`](crate::Avoided) of a graph of another size.
    #[error("the avoided vertices and edges are those of another graph")]
    ForeignAvoided,
}

impl From<search_core::Error> for Error {
    fn from(error: search_core::Error) -> Self {
        error.into_stop().map_or_else(Self::Search, Self::Stopped)
    }
}
