//! How vertices, edges and arcs are numbered.

use super::pool::{Lent, Pool, Table};

/// A vertex, numbered from zero.
#[doc(alias = "node")]
pub type Vertex = u32;

/// An edge's position among those that the graph was built from, counted from zero.
pub type EdgeId = u32;

/// One direction of an edge, by its position among the arcs sorted by tail. Unlike the [`EdgeId`]
/// of an undirected edge, it identifies the direction in which the edge is taken.
pub(crate) type ArcId = u32;

/// Whether a search follows edges from their tails to their heads, or the other way.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Direction {
    Forward,
    Backward,
}

impl Direction {
    pub(crate) fn opposite(self) -> Self {
        if self == Self::Forward { Self::Backward } else { Self::Forward }
    }
}

/// The most vertices, or arcs, that a graph may have. It leaves `u32::MAX` free to mean none.
pub(crate) const MAX_COUNT: usize = u32::MAX as usize - 1;

/// An optional id for each vertex, stored so that `None` is zero. Any id but `u32::MAX - 1` fits.
pub(crate) struct IdTable(Lent<Table<u32>>);

impl IdTable {
    pub(crate) fn new(pool: &Pool, vertices: usize) -> Self {
        Self(pool.zeros(vertices))
    }

    #[inline(always)]
    pub(crate) fn get(&self, vertex: Vertex) -> Option<u32> {
        let stored = self.0[vertex as usize];
        if stored == 0 { None } else { Some(stored.wrapping_sub(2)) }
    }

    #[inline(always)]
    pub(crate) fn set(&mut self, vertex: Vertex, id: Option<u32>) {
        self.0.set(vertex, id.map_or(0, |id| id.wrapping_add(2)));
    }

    pub(crate) fn bytes(&self) -> usize {
        self.0.bytes()
    }
}

/// Implements [`Ranked`](search_core::Ranked) for a space whose states are the numbers `0..size`.
macro_rules! rank_by_number {
    ($space:ty $(where $cost:ident: Cost)?, |$this:ident| $size:expr) => {
        impl$(<$cost: Cost>)? search_core::Ranked for $space {
            const HAS_PLAIN_STATES: bool = true;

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
