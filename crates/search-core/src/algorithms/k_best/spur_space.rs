//! The explored graph backwards, as one deviation sees it.

use std::hash::Hash;

use super::explored_graph::{ArcId, Distances, Estimated, ExploredGraph, VertexId};
use crate::base::{Cost, Error};
use crate::space::{Ranked, Space, Successors};

/// Where each vertex lies on one path, counted from the sink. For any spur on the path, one comparison
/// then shows whether a vertex is between it and the sink.
#[derive(Default)]
pub(super) struct Positions {
    /// The path's vertices, and for each vertex of the graph its position or [`ABSENT`].
    vertices: Vec<VertexId>,
    positions: Vec<u32>,
}

const ABSENT: u32 = u32::MAX;

impl Positions {
    pub(super) fn mark(&mut self, vertex_count: usize, path: impl Iterator<Item = VertexId>) {
        for vertex in self.vertices.drain(..) {
            self.positions[vertex as usize] = ABSENT;
        }
        self.positions.resize(vertex_count, ABSENT);
        self.vertices.extend(path);
        for (position, &vertex) in self.vertices.iter().enumerate() {
            self.positions[vertex as usize] = position as u32;
        }
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.vertices[..]) + size_of_val(&self.positions[..])
    }
}

/// Leads from the spur vertex back to the source, avoiding the part of the path after it and the arcs
/// by which earlier paths arrive there. A vertex's estimate is its distance from the source.
pub(super) struct SpurSpace<'a, S: Space, G, H> {
    pub(super) graph: &'a ExploredGraph<S, G, H>,
    pub(super) distances: &'a Distances<S::Cost>,
    pub(super) path: &'a Positions,
    pub(super) spur: usize,
    pub(super) banned_arcs: &'a [ArcId],
}

impl<S: Space<State: Eq + Hash>, G, H> SpurSpace<'_, S, G, H> {
    pub(super) fn start(&self) -> Estimated<S::Cost> {
        self.unrank(self.path.vertices[self.spur] as usize)
    }

    /// Returns the arcs by which a path of this deviation may arrive at `head`.
    #[inline(always)]
    fn arcs_into(&self, head: VertexId) -> impl Iterator<Item = ArcId> {
        let banned = if head == self.path.vertices[self.spur] { self.banned_arcs } else { &[] };
        self.graph.arcs_into(head).filter(move |id| {
            let tail = self.graph.arc(*id).tail;
            self.path.positions[tail as usize] as usize > self.spur && !banned.contains(id)
        })
    }

    /// Returns the least cost from the source to the spur vertex by an allowed last arc, even if the
    /// path to that arc crosses a banned vertex; or `None` if there is no such arc.
    pub(super) fn lower_bound(&self) -> Result<Option<S::Cost>, Error> {
        let mut least = None;
        for id in self.arcs_into(self.path.vertices[self.spur]) {
            let arc = self.graph.arc(id);
            let cost = self.distances.get(arc.tail).plus(arc.cost)?;
            if least.is_none_or(|least| cost < least) {
                least = Some(cost);
            }
        }
        Ok(least)
    }
}

impl<S: Space<State: Eq + Hash>, G, H> Space for SpurSpace<'_, S, G, H> {
    type State = Estimated<S::Cost>;
    type Action = ArcId;
    type Cost = S::Cost;

    #[inline(always)]
    fn successors(&self, head: &Self::State, next: &mut impl Successors<Self>) {
        for id in self.arcs_into(head.vertex) {
            let arc = self.graph.arc(id);
            next.push(id, self.unrank(arc.tail as usize), arc.cost);
        }
    }
}

impl<S: Space<State: Eq + Hash>, G, H> Ranked for SpurSpace<'_, S, G, H> {
    fn size(&self) -> usize {
        self.graph.vertex_count()
    }

    #[inline(always)]
    fn rank(&self, state: &Self::State) -> usize {
        state.vertex as usize
    }

    #[inline(always)]
    fn unrank(&self, rank: usize) -> Self::State {
        Estimated { vertex: rank as VertexId, h: self.distances.get(rank as VertexId) }
    }
}
