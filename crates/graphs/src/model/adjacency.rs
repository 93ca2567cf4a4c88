//! Adjacency lists in one array: the compressed sparse row (CSR) layout.

use std::ops::Range;

use search_core::internal::memory::advise_huge_pages;
use search_core::{Cost, prefetch};
use xxhash_rust::xxh3::Xxh3Default;

use super::error::Error;
use super::ids::{ArcId, EdgeId, MAX_COUNT, Vertex};

/// An edge as seen from one of its ends.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Arc<W> {
    /// The other end.
    pub(crate) to: Vertex,
    pub(crate) edge: EdgeId,
    pub(crate) weight: W,
}

/// Returns the first of the lightest arcs. A search remembers vertices only, so this recovers which
/// of several parallel arcs it took.
pub(crate) fn lightest<W: Cost>(mut arcs: impl Iterator<Item = (ArcId, Arc<W>)>) -> Option<ArcId> {
    let (mut best_id, mut best) = arcs.next()?;
    for (id, arc) in arcs {
        if arc.weight < best.weight {
            best_id = id;
            best = arc;
        }
    }
    Some(best_id)
}

/// A row of arcs for each vertex.
#[derive(Clone, Debug)]
pub(crate) struct Adjacency<W> {
    /// The row of `v` is `arcs[starts[v]..starts[v + 1]]`.
    starts: Vec<ArcId>,
    arcs: Vec<Arc<W>>,
}

impl<W: Cost> Adjacency<W> {
    /// Puts each arc in the row of the vertex given with it. A counting sort keeps their order
    /// within a row, and so makes ties between routes follow the order of the edges.
    pub(super) fn new(
        vertices: usize,
        arcs: impl Iterator<Item = (Vertex, Arc<W>)> + Clone,
    ) -> Result<Self, Error> {
        // One array serves three times. The degree of `v` is counted at `v + 2`, so that summing
        // leaves its row's start at `v + 1`. That is the cursor while the row is filled, and ends
        // as the start of the next row, where it belongs.
        let mut starts: Vec<ArcId> = Vec::new();
        starts.try_reserve_exact(vertices + 2).map_err(|_| Error::TooLarge)?;
        starts.resize(vertices + 2, 0);

        let mut count = 0;
        for (from, _) in arcs.clone() {
            let degree = &mut starts[from as usize + 2];
            // A degree wraps only in a graph that is refused below.
            *degree = degree.wrapping_add(1);
            count += 1;
        }
        if count > MAX_COUNT {
            return Err(Error::TooLarge);
        }
        for row in 2..starts.len() {
            starts[row] += starts[row - 1];
        }

        let mut sorted = Vec::new();
        sorted.try_reserve_exact(count).map_err(|_| Error::TooLarge)?;
        advise_huge_pages(&sorted);
        sorted.resize(count, Arc { to: 0, edge: 0, weight: W::ZERO });
        for (from, arc) in arcs {
            let cursor = &mut starts[from as usize + 1];
            sorted[*cursor as usize] = arc;
            *cursor += 1;
        }
        starts.pop();
        debug_assert_eq!(starts[vertices] as usize, count);
        Ok(Self { starts, arcs: sorted })
    }

    pub(super) fn clear_weights(&mut self) {
        for arc in &mut self.arcs {
            arc.weight = W::ZERO;
        }
    }

    pub(crate) fn vertex_count(&self) -> usize {
        self.starts.len() - 1
    }

    pub(super) fn arc_count(&self) -> usize {
        self.arcs.len()
    }

    /// Hashes the starts of the rows, and then the head and weight of each arc. Stored hierarchies hold
    /// the result, so it must never change.
    pub(super) fn fingerprint(&self) -> u64 {
        /// The hasher is slow on a few bytes at a time.
        const PIECE: usize = 1024;

        debug_assert!(W::PRIMITIVE, "no other cost has an exact key");
        let mut hasher = Xxh3Default::new();
        if !W::WHOLE {
            // A float and a whole number may have the same key.
            hasher.update(b"float");
        }
        let mut bytes = Vec::new();
        for starts in self.starts.chunks(PIECE) {
            bytes.clear();
            bytes.extend(starts.iter().flat_map(|start| start.to_le_bytes()));
            hasher.update(&bytes);
        }
        for arcs in self.arcs.chunks(PIECE) {
            bytes.clear();
            for arc in arcs {
                bytes.extend(arc.to.to_le_bytes());
                bytes.extend(arc.weight.key().to_le_bytes());
            }
            hasher.update(&bytes);
        }
        hasher.digest()
    }

    /// Returns the arcs in the row of `vertex`. A vertex out of range has none.
    #[inline(always)]
    pub(super) fn arc_ids(&self, vertex: Vertex) -> Range<ArcId> {
        match self.starts.get(vertex as usize..) {
            Some(&[start, end, ..]) => start..end,
            _ => 0..0,
        }
    }

    #[inline(always)]
    pub(crate) fn row(&self, vertex: Vertex) -> &[Arc<W>] {
        self.arcs_in(self.arc_ids(vertex))
    }

    #[inline(always)]
    pub(super) fn arcs_in(&self, ids: Range<ArcId>) -> &[Arc<W>] {
        &self.arcs[ids.start as usize..ids.end as usize]
    }

    #[inline(always)]
    pub(super) fn arc(&self, id: ArcId) -> Arc<W> {
        self.arcs[id as usize]
    }

    /// Starts to load the row of `vertex` into the cache.
    #[inline(always)]
    pub(crate) fn prefetch_row(&self, vertex: Vertex) {
        if let Some(first) = self.arcs.get(self.starts[vertex as usize] as usize) {
            prefetch(first);
        }
    }
}
