//! The exact distances for all deviations of one path, by one backward *sweep* along it.
//!
//! Repairs learn nothing from each other. If every deviation of a long path leads into the same long
//! road, and the road back into the root path, each repair walks all of it. A sweep shares that work,
//! after Martins and Pascoal ("A new implementation of Yen's ranking loopless paths algorithm", 4OR,
//! 2003). It hides the whole path, and then shows its vertices again from the last to the first. Showing
//! one can only shorten distances, so Dijkstra's algorithm from there visits just what it improves.

use search_core::internal::{BestFirstHooks, BudgetHooks, SkipOverflows, min_cost};
use search_core::parts::{HeapQueue, NodeId, Store};
use search_core::{Budget, Cost, Error, Outcome, Problem, Space, Stats, Successors};

use super::spur_graph::RootPath;
use crate::model::adjacency::Arc;
use crate::model::ids::Vertex;
use crate::model::subgraph::Subgraph;
use crate::routes::search::Overflows;

/// The distance from each vertex to the target, through the vertices that are shown.
pub(super) struct Sweep<'g, W> {
    graph: Subgraph<'g, W>,
    target: Vertex,
    labels: Labels<W>,
    queue: HeapQueue<W>,
    pub(super) overflows: Overflows,
    pub(super) stats: Stats,
}

impl<'g, W: Cost> Sweep<'g, W> {
    /// Begins with no distance known, as it is while the target is hidden.
    pub(super) fn new(graph: Subgraph<'g, W>, target: Vertex) -> Self {
        let slots = graph.vertex_count() + 1;
        let labels = Labels { distances: vec![W::INFINITE; slots], is_open: vec![false; slots] };
        Self {
            graph,
            target,
            labels,
            queue: HeapQueue::default(),
            overflows: Overflows::default(),
            stats: Stats::default(),
        }
    }

    /// Returns the bytes that a sweep of `graph` starts with.
    pub(super) fn initial_bytes(graph: Subgraph<'_, W>) -> usize {
        (graph.vertex_count() + 1) * (size_of::<W>() + size_of::<bool>())
    }

    /// Returns the least cost of taking `arc` and continuing to the target, if that can be done.
    pub(super) fn cost_by(&mut self, arc: Arc<W>) -> Option<W> {
        let distance = self.labels.distances[arc.to as usize];
        if distance == W::INFINITE { None } else { self.overflows.add(distance, arc.weight) }
    }

    /// Shows `vertex`, which leaves `hidden` as the part of the path before it. After an error the
    /// distances are no longer exact.
    pub(super) fn show(
        &mut self,
        vertex: Vertex,
        hidden: RootPath<'_>,
        budget: &mut Budget,
    ) -> Result<(), Error> {
        let graph = self.graph;
        let mut distance = if vertex == self.target { W::ZERO } else { W::INFINITE };
        for (_, arc) in graph.arcs(vertex) {
            distance = min_cost(distance, self.cost_by(arc).unwrap_or(W::INFINITE));
        }
        // Most vertices of a path shorten no neighbour's distance, and checking that is cheaper
        // than starting a search.
        let mut tails = graph.arcs_into(vertex).map(|arc| arc.to);
        if distance == W::INFINITE
            || tails.all(|tail| {
                hidden.contains(tail) || self.labels.distances[tail as usize] <= distance
            })
        {
            self.labels.distances[vertex as usize] = distance;
            return Ok(());
        }

        let space = Improvements { graph, hidden, shown: vertex, distance };
        let search = Problem::new(space, space.origin()).dijkstra().skipping_overflows();
        let mut search = search.with_store(&mut self.labels).with_queue(&mut self.queue);
        let outcome =
            budget.with_max_cost(W::INFINITE, |budget| search.next_goal(budget, &mut ()))?;
        self.stats += outcome.stats();
        self.overflows.happened |= search.has_skipped_overflow();
        match outcome {
            Outcome::Stopped(stopped) => Err(stopped.reason().into()),
            Outcome::Found(_) | Outcome::Exhausted(_) => Ok(()),
        }
    }
}

/// The graph backwards, without the hidden vertices. A search starts at cost zero, so it starts at an
/// extra vertex, the *origin*, whose one arc costs the distance of the vertex just shown.
#[derive(Clone, Copy)]
struct Improvements<'a, W> {
    graph: Subgraph<'a, W>,
    hidden: RootPath<'a>,
    shown: Vertex,
    distance: W,
}

impl<W: Cost> Improvements<'_, W> {
    fn origin(&self) -> Vertex {
        self.graph.vertex_count() as Vertex
    }
}

impl<W: Cost> Space for Improvements<'_, W> {
    type State = Vertex;
    type Action = ();
    type Cost = W;

    #[inline(always)]
    fn successors(&self, &vertex: &Vertex, next: &mut impl Successors<Self>) {
        if vertex == self.origin() {
            return next.push((), self.shown, self.distance);
        }
        for Arc { to: tail, weight, .. } in self.graph.arcs_into(vertex) {
            if !self.hidden.contains(tail) {
                next.push((), tail, weight);
            }
        }
    }
}

/// A store whose distances outlive each search, so that the next opens only what it improves. A
/// vertex is its own node, and the origin has the last slot.
struct Labels<W> {
    distances: Vec<W>,
    is_open: Vec<bool>,
}

impl<'a, W: Cost> Store<Improvements<'a, W>> for Labels<W> {
    fn reset(&mut self, space: &Improvements<'a, W>) -> Result<(), Error> {
        self.distances[space.origin() as usize] = W::INFINITE;
        Ok(())
    }

    #[inline(always)]
    fn relax(
        &mut self,
        _: &Improvements<'a, W>,
        vertex: Vertex,
        g: W,
        _: Option<NodeId>,
    ) -> Result<Option<NodeId>, Error> {
        if g < self.distances[vertex as usize] {
            self.distances[vertex as usize] = g;
            self.is_open[vertex as usize] = true;
            return Ok(Some(vertex));
        }
        Ok(None)
    }

    #[inline(always)]
    fn close(&mut self, node: NodeId) -> Option<W> {
        let was_open = std::mem::take(&mut self.is_open[node as usize]);
        if was_open { Some(self.distances[node as usize]) } else { None }
    }

    fn closed(&self, _: &Improvements<'a, W>, _: &Vertex) -> Option<(NodeId, W)> {
        None
    }

    fn state(&self, _: &Improvements<'a, W>, node: NodeId) -> Vertex {
        node
    }

    fn parent(&self, _: NodeId) -> Option<NodeId> {
        None
    }

    fn bytes(&self, space: &Improvements<'a, W>, _: usize) -> usize {
        Sweep::initial_bytes(space.graph)
    }
}
