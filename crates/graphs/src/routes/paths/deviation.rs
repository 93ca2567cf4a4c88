//! The bookkeeping that Yen's method and its postponed form share.
//!
//! The paths not yet found are split into *deviations*. One deviation is all the paths that follow
//! an accepted path as far as its *spur vertex*, and leave there by an arc that no accepted path
//! with that beginning has taken. The beginning is the *root path*, and the rest the *spur path*:
//!
//! ```text
//!            root path       spur vertex
//! source ---o---------o---------(o)----x----o-------- target    the accepted path
//!                                 \                   /
//!                                  o--------o--------o          a spur path
//! ```
//!
//! The best path of a deviation is a *candidate*, and the best candidate is accepted next. What is
//! left of its deviation splits into one for each vertex from its own spur on. No path is in two
//! deviations, so none is found twice (Lawler, "A procedure for computing the K best solutions to
//! discrete optimization problems and its application to the shortest path problem", Management
//! Science, 1972).

use std::cmp::Ordering;
use std::collections::BinaryHeap;
use std::ops::Range;

use search_core::internal::memory::{binary_heap_bytes, vec_bytes};
use search_core::{Cost, Error};

use super::spur_graph::{Positions, RootPath, SpurGraph};
use crate::model::ids::{ArcId, Vertex};
use crate::model::subgraph::Subgraph;
use crate::routes::search::{FoundRoute, RouteId};

/// A dummy first accepted path, which has no arcs. Its one deviation, at the source, holds every
/// path; so the shortest is found like any other.
pub(super) const SEED: RouteId = 0;

/// An entry of a [`BinaryHeap`] that comes out in order of rising
/// cost, and then of rising item. `Reverse` of a pair will not do, since floats are not [`Ord`].
#[derive(Clone, Copy, PartialEq)]
pub(super) struct CheapestFirst<W, T> {
    pub(super) cost: W,
    pub(super) item: T,
}

impl<W: Cost, T: Ord> Eq for CheapestFirst<W, T> {}

impl<W: Cost, T: Ord> PartialOrd for CheapestFirst<W, T> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<W: Cost, T: Ord> Ord for CheapestFirst<W, T> {
    #[inline(always)]
    fn cmp(&self, other: &Self) -> Ordering {
        // No valid cost is NaN.
        let by_cost = other.cost.partial_cmp(&self.cost).unwrap_or(Ordering::Equal);
        by_cost.then_with(|| other.item.cmp(&self.item))
    }
}

/// The best path of one deviation, until its turn comes. The order of the fields breaks ties.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    /// The path that it deviates from.
    parent: RouteId,
    /// The position of the spur vertex on that path.
    spur: u32,
    /// The arcs from the spur vertex, as far as they were searched for.
    spur_path: Vec<ArcId>,
    rest: RestAtSpur,
}

/// Which accepted path is responsible for the remaining paths that leave a candidate's spur vertex
/// by another arc.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum RestAtSpur {
    /// The candidate, once it is accepted, by a deviation at its own spur.
    Inherited,
    /// Its parent, whose deviation at this [hub](super::hubs) is split by arc.
    KeptByParent,
}

#[derive(Default)]
struct AcceptedPath {
    arcs: Vec<ArcId>,
    /// The position of its first deviation: where it left its parent, or one later if that was at a
    /// hub. Deviations before that belong to its ancestors.
    spur: usize,
    /// The arcs that its ancestors take from there, sorted.
    banned_arcs: Vec<ArcId>,
}

impl AcceptedPath {
    /// Returns the arcs, beside its own, that its deviation at `spur` may not begin with.
    #[inline(always)]
    fn banned_at(&self, spur: usize) -> &[ArcId] {
        debug_assert!(spur >= self.spur, "that deviation belongs to an ancestor");
        // Past its own spur, no earlier path has the same root path.
        if spur == self.spur { &self.banned_arcs } else { &[] }
    }

    /// Returns the banned arcs of a child that left this path at `spur`: those banned here, and
    /// this path's own arc.
    fn banned_for_child(&self, spur: usize) -> Vec<ArcId> {
        let mut banned_arcs = self.banned_at(spur).to_vec();
        if let Some(&own_arc) = self.arcs.get(spur) {
            let position = banned_arcs.partition_point(|&other| other < own_arc);
            banned_arcs.insert(position, own_arc);
        }
        banned_arcs
    }
}

/// A vertex of the marked path.
#[derive(Clone, Copy)]
struct Waypoint<W> {
    vertex: Vertex,
    cost_from_source: W,
}

/// The accepted paths and the candidates. One path at a time is *marked* on the graph, and only
/// its deviations can be searched.
pub(super) struct Deviations<'g, W> {
    graph: Subgraph<'g, W>,
    source: Vertex,
    /// By [`RouteId`].
    accepted: Vec<AcceptedPath>,
    candidates: BinaryHeap<CheapestFirst<W, Candidate>>,
    marked: RouteId,
    waypoints: Vec<Waypoint<W>>,
    /// The inverse of `waypoints`.
    positions: Positions,
    /// The bytes of all the lists of arcs in `accepted` and `candidates`, as a running total.
    arc_bytes: usize,
}

impl<'g, W: Cost> Deviations<'g, W> {
    pub(super) fn new(graph: Subgraph<'g, W>, source: Vertex) -> Self {
        let mut positions = Positions::new(graph);
        positions.set(source, 0);
        Self {
            graph,
            source,
            accepted: vec![AcceptedPath::default()],
            candidates: BinaryHeap::new(),
            marked: SEED,
            waypoints: vec![Waypoint { vertex: source, cost_from_source: W::ZERO }],
            positions,
            arc_bytes: 0,
        }
    }

    pub(super) fn source(&self) -> Vertex {
        self.source
    }

    /// Returns the path that was accepted last.
    pub(super) fn newest(&self) -> RouteId {
        self.accepted.len() as RouteId - 1
    }

    pub(super) fn arcs(&self, path: RouteId) -> &[ArcId] {
        &self.accepted[path as usize].arcs
    }

    /// Returns the positions at which `path` has deviations. That of the [`SEED`] is left out.
    pub(super) fn spurs(&self, path: RouteId) -> Range<usize> {
        let path = &self.accepted[path as usize];
        path.spur..path.arcs.len()
    }

    /// Marks `path`, in time linear in its length and that of the one marked before.
    pub(super) fn mark(&mut self, path: RouteId) -> Result<(), Error> {
        if self.marked == path {
            return Ok(());
        }
        // The prefix that the two paths share stays marked. On average that is half of the path.
        let old_arcs = &self.accepted[self.marked as usize].arcs[..self.waypoints.len() - 1];
        let arcs = &self.accepted[path as usize].arcs;
        let shared = old_arcs.iter().zip(arcs).take_while(|(old, new)| old == new).count();
        self.marked = path;
        for waypoint in self.waypoints.drain(shared + 1..) {
            self.positions.clear(waypoint.vertex);
        }
        let mut cost_from_source = self.waypoints[shared].cost_from_source;
        for &id in &arcs[shared..] {
            let arc = self.graph.arc(id);
            cost_from_source = cost_from_source.plus(arc.weight)?;
            self.waypoints.push(Waypoint { vertex: arc.to, cost_from_source });
            self.positions.set(arc.to, self.waypoints.len() - 1);
        }
        Ok(())
    }

    /// Returns the number of vertices on the marked path.
    pub(super) fn marked_len(&self) -> usize {
        self.waypoints.len()
    }

    /// Returns the vertex at this position of the marked path.
    pub(super) fn vertex_at(&self, position: usize) -> Vertex {
        self.waypoints[position].vertex
    }

    /// Returns the vertices of the marked path as far as `spur`.
    pub(super) fn root_path(&self, spur: usize) -> RootPath<'_> {
        self.positions.root_path(spur)
    }

    /// Returns the cost of the marked path as far as `spur`.
    pub(super) fn root_cost(&self, spur: usize) -> W {
        self.waypoints[spur].cost_from_source
    }

    /// Returns the graph as the marked path's deviation at `spur` sees it.
    #[inline(always)]
    pub(super) fn spur_graph(&self, spur: usize) -> SpurGraph<'_, W> {
        let path = &self.accepted[self.marked as usize];
        SpurGraph {
            graph: self.graph,
            root_path: self.positions.root_path(spur),
            spur_vertex: self.waypoints[spur].vertex,
            own_arc: path.arcs.get(spur).copied(),
            banned_arcs: path.banned_at(spur),
            only_arc: None,
        }
    }

    /// Queues the best path of the marked path's deviation at `spur`. `cost` is of the whole path.
    pub(super) fn add_candidate(
        &mut self,
        cost: W,
        spur: usize,
        spur_path: Vec<ArcId>,
        rest: RestAtSpur,
    ) {
        self.arc_bytes += vec_bytes(&spur_path, 0);
        let item = Candidate { parent: self.marked, spur: spur as u32, spur_path, rest };
        self.candidates.push(CheapestFirst { cost, item });
    }

    pub(super) fn best_candidate_cost(&self) -> Option<W> {
        self.candidates.peek().map(|best| best.cost)
    }

    /// Accepts the best candidate, if there is any. Where its spur path stops short of the target,
    /// `arc_onwards` gives the arc from each further vertex.
    pub(super) fn accept_best(
        &mut self,
        mut arc_onwards: impl FnMut(Vertex) -> Option<ArcId>,
    ) -> Option<FoundRoute<W>> {
        let CheapestFirst { cost, item: candidate } = self.candidates.pop()?;
        let parent = &self.accepted[candidate.parent as usize];
        let spur = candidate.spur as usize;

        let mut arcs = [&parent.arcs[..spur], &candidate.spur_path].concat();
        let mut end = match arcs.last() {
            Some(&arc) => self.graph.arc(arc).to,
            None => self.source,
        };
        while let Some(arc) = arc_onwards(end) {
            arcs.push(arc);
            end = self.graph.arc(arc).to;
        }
        arcs.shrink_to_fit();

        let path = match candidate.rest {
            RestAtSpur::Inherited => {
                AcceptedPath { arcs, spur, banned_arcs: parent.banned_for_child(spur) }
            }
            RestAtSpur::KeptByParent => {
                AcceptedPath { arcs, spur: spur + 1, banned_arcs: Vec::new() }
            }
        };
        self.arc_bytes += vec_bytes(&path.arcs, 0) + vec_bytes(&path.banned_arcs, 0);
        self.arc_bytes -= vec_bytes(&candidate.spur_path, 0);
        self.accepted.push(path);
        Some(FoundRoute { id: self.newest(), cost })
    }

    pub(super) fn bytes(&self) -> usize {
        binary_heap_bytes(&self.candidates, 0)
            + vec_bytes(&self.accepted, 0)
            + vec_bytes(&self.waypoints, 0)
            + self.positions.bytes()
            + self.arc_bytes
    }
}
