//! All that contraction decides: the order of the vertices, and the links of each. The weights follow
//! from these and the graph.

use search_core::parts::memory::vec_bytes;

use crate::model::ids::Vertex;

/// A vertex's place in the order, from 0 for the least important.
pub(super) type Rank = u32;

/// The most links, and arcs of the graph, that a hierarchy can number. The top bit tells the two apart.
pub(super) const MAX_LINKS: usize = i32::MAX as usize;

/// In the place of a via vertex, marks a link that is an arc of the graph.
pub(super) const NO_VIA: u32 = u32::MAX;

/// Which way a link is taken.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Direction {
    /// From the vertex that owns it to the higher one.
    Up,
    /// From the higher vertex to the one that owns it.
    Down,
}

impl Direction {
    pub(super) fn opposite(self) -> Self {
        match self {
            Self::Up => Self::Down,
            Self::Down => Self::Up,
        }
    }
}

#[derive(Default)]
pub(super) struct Skeleton {
    /// By rank.
    pub(super) rows: Vec<SkeletonRow>,
    /// Those of each rank in turn.
    pub(super) links: Vec<SkeletonLink>,
}

/// A vertex, and how many links it has of each kind. They are listed in the order of these fields, so
/// those that lead up are together, and so are those that lead down. Most roads lead both ways.
#[derive(Clone, Copy)]
pub(super) struct SkeletonRow {
    pub(super) vertex: Vertex,
    pub(super) up_only: u32,
    pub(super) two_way: u32,
    pub(super) down_only: u32,
}

impl SkeletonRow {
    pub(super) fn link_count(self) -> usize {
        self.up_only as usize + self.two_way as usize + self.down_only as usize
    }
}

#[derive(Clone, Copy)]
pub(super) struct SkeletonLink {
    pub(super) higher: Rank,
    /// The rank that a shortcut passes through, or [`NO_VIA`]. Both halves of a two-way shortcut lead
    /// both ways too.
    pub(super) via: Rank,
}

impl Skeleton {
    pub(super) fn bytes(&self) -> usize {
        vec_bytes(&self.rows, 0) + vec_bytes(&self.links, 0)
    }
}
