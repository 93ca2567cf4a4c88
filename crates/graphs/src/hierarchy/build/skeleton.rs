//! All that contraction decides: the level and the links of each vertex. It leaves out the weights, which
//! follow from these and the graph, since it grows while the overlay is still large.

use search_core::internal::memory::vec_bytes;

use crate::model::ids::Vertex;

/// In the place of a via vertex, marks a link that is an arc of the graph.
pub(super) const NO_VIA: Vertex = Vertex::MAX;

pub(super) struct Skeleton {
    /// By vertex.
    pub(super) rows: Vec<SkeletonRow>,
    /// Those of each vertex in turn, in the order of contraction.
    pub(super) links: Vec<SkeletonLink>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct SkeletonRow {
    /// The length of the longest chain of contracted neighbours beneath the vertex.
    pub(super) level: u32,
    /// Once it is contracted, where its links begin, and how many there are of each kind, in this order.
    pub(super) first_link: u32,
    pub(super) up_only: u16,
    pub(super) two_way: u16,
    pub(super) down_only: u16,
}

#[derive(Clone, Copy)]
pub(super) struct SkeletonLink {
    pub(super) higher: Vertex,
    /// The vertex that a shortcut passes through, or [`NO_VIA`].
    pub(super) via: Vertex,
}

impl Skeleton {
    pub(super) fn bytes(&self) -> usize {
        vec_bytes(&self.rows, 0) + vec_bytes(&self.links, 0)
    }
}
