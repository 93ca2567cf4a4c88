//! A hierarchy's distances in the graph's own type of cost, which may be too narrow for some of them.

use std::marker::PhantomData;

use search_core::{Budget, Cost, Error};

use crate::hierarchy::distances::LazyDistances;
use crate::model::ids::Vertex;

/// Working out all distances looks at the clock once in this many.
const DISTANCES_PER_CHECK: Vertex = 1024;

pub(super) struct PreparedDistances<'g, W> {
    distances: LazyDistances<'g>,
    is_complete: bool,
    has_skipped_overflow: bool,
    cost: PhantomData<W>,
}

impl<'g, W: Cost> PreparedDistances<'g, W> {
    pub(super) fn new(distances: LazyDistances<'g>) -> Self {
        Self { distances, is_complete: false, has_skipped_overflow: false, cost: PhantomData }
    }

    /// Returns the distance of `vertex`, or `None` if it has none that fits.
    #[inline(always)]
    pub(super) fn distance(&mut self, vertex: Vertex) -> Option<W> {
        let wide = self.distances.distance(vertex);
        let distance = W::saturate(wide);
        if distance == W::INFINITE {
            self.has_skipped_overflow |= wide != u64::INFINITE;
            return None;
        }
        Some(distance)
    }

    #[inline(always)]
    pub(super) fn known_distance(&self, vertex: Vertex) -> Option<W> {
        self.distances.known(vertex).map(W::saturate).filter(|&distance| distance < W::INFINITE)
    }

    #[inline(always)]
    pub(super) fn lower_bound(&self, vertex: Vertex) -> W {
        self.distances.known(vertex).map_or(W::ZERO, W::saturate)
    }

    /// Works out the distances of all `vertices`. After a stop, those already known take no time.
    pub(super) fn complete(&mut self, vertices: usize, budget: &Budget) -> Result<(), Error> {
        if self.is_complete {
            return Ok(());
        }
        for vertex in 0..vertices as Vertex {
            if vertex.is_multiple_of(DISTANCES_PER_CHECK) && self.distances.known(vertex).is_none()
            {
                budget.check()?;
            }
            self.distance(vertex);
        }
        self.is_complete = true;
        Ok(())
    }

    pub(super) fn is_complete(&self) -> bool {
        self.is_complete
    }

    pub(super) fn has_skipped_overflow(&self) -> bool {
        self.has_skipped_overflow
    }

    pub(super) fn bytes(&self) -> usize {
        self.distances.bytes()
    }
}
