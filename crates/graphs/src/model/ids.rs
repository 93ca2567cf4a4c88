//! How vertices, edges and arcs are numbered.

/// A vertex, numbered from zero.
#[doc(alias = "node")]
pub type Vertex = u32;

/// An edge's position among those that the graph was built from, counted from zero.
pub type EdgeId = u32;

/// One direction of an edge, by its position among the arcs sorted by tail. Unlike the [`EdgeId`]
/// of an undirected edge, it tells which way the edge is taken.
pub(crate) type ArcId = u32;

/// The most vertices, or arcs, that a graph may have. It leaves `u32::MAX` free to mean none.
pub(crate) const MAX_COUNT: usize = u32::MAX as usize - 1;

/// Implements [`Ranked`](search_core::Ranked) for a space whose states are the numbers `0..size`.
macro_rules! rank_by_number {
    ($space:ty $(where $cost:ident: Cost)?, |$this:ident| $size:expr) => {
        impl$(<$cost: Cost>)? search_core::Ranked for $space {
            fn size(&self) -> usize {
                let $this = self;
                $size
            }

            #[inline(always)]
            fn rank(&self, &state: &u32) -> usize {
                state as usize
            }

            #[inline(always)]
            fn unrank(&self, rank: usize) -> u32 {
                rank as u32
            }
        }
    };
}
pub(crate) use rank_by_number;
