//! The graph in which the best path of one deviation is a plain shortest path.
//!
//! Nothing is copied or removed. The view hides the vertices of the root path, and the arcs by
//! which accepted paths leave the spur vertex.

use search_core::{Cost, Space, Successors};

use crate::model::adjacency::{Arc, lightest};
use crate::model::ids::{ArcId, Vertex, rank_by_number};
use crate::model::pool::{Lent, Table};
use crate::model::subgraph::Subgraph;

/// Where each vertex lies on one path. That answers, for every spur on the path at once and in
/// constant time, whether a vertex is on the root path.
pub(super) struct Positions {
    /// One more than each vertex's position, or zero if it is not on the path.
    stored: Lent<Table<u32>>,
}

impl Positions {
    pub(super) fn new<W: Cost>(graph: Subgraph<'_, W>) -> Self {
        Self { stored: graph.zeros() }
    }

    pub(super) fn set(&mut self, vertex: Vertex, position: usize) {
        debug_assert_eq!(self.stored[vertex as usize], 0, "a simple path repeats no vertex");
        self.stored.set(vertex, position as u32 + 1);
    }

    pub(super) fn clear(&mut self, vertex: Vertex) {
        self.stored.set(vertex, 0);
    }

    /// Returns the vertices of the path as far as position `spur`.
    #[inline(always)]
    pub(super) fn root_path(&self, spur: usize) -> RootPath<'_> {
        RootPath { stored: &self.stored, spur: spur as u32 }
    }

    pub(super) fn bytes(&self) -> usize {
        self.stored.bytes()
    }
}

/// The vertices of a root path, the spur vertex included. It borrows the array itself rather than
/// the [`Positions`], which saves a load for each arc that a search looks at.
#[derive(Clone, Copy)]
pub(super) struct RootPath<'a> {
    stored: &'a [u32],
    spur: u32,
}

impl RootPath<'_> {
    #[inline(always)]
    pub(super) fn contains(self, vertex: Vertex) -> bool {
        // Zero wraps around to the largest number, which saves a second comparison.
        self.stored[vertex as usize].wrapping_sub(1) <= self.spur
    }
}

/// The graph as one deviation sees it.
#[derive(Clone, Copy)]
pub(super) struct SpurGraph<'a, W> {
    pub(super) graph: Subgraph<'a, W>,
    pub(super) root_path: RootPath<'a>,
    pub(super) spur_vertex: Vertex,
    /// The arc by which the path that is deviated from leaves the spur vertex.
    pub(super) own_arc: Option<ArcId>,
    /// The arcs by which other accepted paths with the same root path leave it, sorted.
    pub(super) banned_arcs: &'a [ArcId],
    /// The one arc by which to leave it, where a [hub's](super::hubs) deviation is split by arc.
    pub(super) only_arc: Option<ArcId>,
}

impl<W: Cost> SpurGraph<'_, W> {
    /// Returns the arcs that a spur path may take from `vertex`.
    #[inline(always)]
    pub(super) fn arcs(&self, vertex: Vertex) -> impl Iterator<Item = (ArcId, Arc<W>)> {
        let ids = match self.only_arc {
            Some(id) if vertex == self.spur_vertex => id..id + 1,
            _ => self.graph.whole.arc_ids(vertex),
        };
        self.graph.whole.arcs_in(ids).filter(
            #[inline(always)]
            move |&(id, arc)| self.allows(vertex, id, arc),
        )
    }

    /// Returns whether a spur path may leave `vertex` by this arc.
    #[inline(always)]
    pub(super) fn allows(&self, vertex: Vertex, id: ArcId, arc: Arc<W>) -> bool {
        let is_banned = vertex == self.spur_vertex
            && (self.own_arc == Some(id) || self.banned_arcs.binary_search(&id).is_ok());
        !is_banned && !self.root_path.contains(arc.to) && self.graph.allows([vertex, arc.to], arc)
    }

    /// Returns the arcs along a search's `trail`, which runs back to the spur vertex.
    pub(super) fn spur_path(&self, trail: impl Iterator<Item = Vertex>) -> Vec<ArcId> {
        let trail: Vec<_> = trail.collect();
        debug_assert_eq!(trail.last(), Some(&self.spur_vertex));
        let mut arcs = Vec::new();
        for pair in trail.windows(2).rev() {
            let head = pair[0];
            let tail = pair[1];
            arcs.extend(lightest(self.arcs(tail).filter(|(_, arc)| arc.to == head)));
        }
        debug_assert_eq!(arcs.len() + 1, trail.len(), "each step of a search has an arc");
        arcs
    }
}

impl<W: Cost> Space for SpurGraph<'_, W> {
    type State = Vertex;
    type Action = ();
    type Cost = W;

    #[inline(always)]
    fn successors(&self, &vertex: &Vertex, next: &mut impl Successors<Self>) {
        for (_, arc) in self.arcs(vertex) {
            next.push((), arc.to, arc.weight);
        }
    }
}

rank_by_number!(SpurGraph<'_, W> where W: Cost, |space| space.graph.vertex_count());
