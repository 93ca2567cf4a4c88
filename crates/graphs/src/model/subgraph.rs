//! A graph as one query sees it: without what that avoids, and with nothing copied.

use search_core::{Cost, Reversible, Space, Successors};

use super::adjacency::{Arc, lightest};
use super::avoided::Avoided;
use super::graph::Graph;
use super::ids::{ArcId, IdTable, Vertex, rank_by_number};
use super::parallels::Parallels;
use super::pool::{Lent, Table};

/// Hides the arcs of avoided edges, and those that lead to an avoided vertex. So a search that
/// starts at a vertex which is not avoided never meets one. Vertices and arcs keep their numbers.
#[derive(Clone, Copy)]
pub(crate) struct Subgraph<'g, W> {
    pub(crate) whole: &'g Graph<W>,
    /// `None` rather than empty, so that most queries pay one predictable branch for it.
    pub(crate) avoided: Option<&'g Avoided>,
    /// Given if parallel edges are merged, and the graph has any.
    pub(crate) parallels: Option<&'g Parallels>,
}

impl<'g, W: Cost> Subgraph<'g, W> {
    pub(crate) fn all_of(whole: &'g Graph<W>) -> Self {
        Self { whole, avoided: None, parallels: None }
    }

    /// Hides each arc that has a lighter one beside it.
    pub(crate) fn merging_parallels(self) -> Self {
        let parallels = self.whole.parallels.get_or_init(|| Parallels::new(self.whole));
        Self { parallels: Some(parallels).filter(|parallels| !parallels.is_empty()), ..self }
    }

    pub(crate) fn vertex_count(self) -> usize {
        self.whole.vertex_count()
    }

    /// Returns a zero for each vertex.
    pub(crate) fn zeros<T: Copy + Default + Send>(self) -> Lent<Table<T>> {
        self.whole.pool.zeros(self.vertex_count())
    }

    /// Returns a `None` for each vertex.
    pub(crate) fn id_table(self) -> IdTable {
        IdTable::new(&self.whole.pool, self.vertex_count())
    }

    pub(crate) fn avoids(self, vertex: Vertex) -> bool {
        self.avoided.is_some_and(|avoided| avoided.has_vertex(self.whole.unsplit(vertex)))
    }

    /// Returns whether a route may take `arc` from the first of its `ends` to the second. The arc may be seen
    /// from either end.
    #[inline(always)]
    pub(crate) fn allows(self, ends: [Vertex; 2], arc: Arc<W>) -> bool {
        let is_avoided = |avoided: &Avoided| avoided.bars(&arc);
        let is_merged =
            |parallels: &Parallels| parallels.has_lighter(self.whole, ends, arc.edge, self.avoided);
        !self.avoided.is_some_and(is_avoided) && !self.parallels.is_some_and(is_merged)
    }

    /// Returns the allowed arcs that leave `vertex`.
    #[inline(always)]
    pub(crate) fn arcs(self, vertex: Vertex) -> impl Iterator<Item = (ArcId, Arc<W>)> + 'g {
        self.whole.arcs(vertex).filter(
            #[inline(always)]
            move |&(_, arc)| self.allows([vertex, arc.to], arc),
        )
    }

    /// Returns the allowed arcs that enter `vertex`. Each leads `to` its tail.
    #[inline(always)]
    pub(crate) fn arcs_into(self, vertex: Vertex) -> impl Iterator<Item = Arc<W>> + 'g {
        self.whole.backward().row(vertex).iter().copied().filter(
            #[inline(always)]
            move |&arc| self.allows([arc.to, vertex], arc),
        )
    }

    #[inline(always)]
    pub(crate) fn arc(self, id: ArcId) -> Arc<W> {
        self.whole.arc(id)
    }

    /// Returns the first of the lightest allowed arcs from `tail` to `head`.
    #[inline]
    pub(crate) fn lightest_arc(self, tail: Vertex, head: Vertex) -> Option<ArcId> {
        lightest(self.arcs(tail).filter(|(_, arc)| arc.to == head))
    }
}

impl<W: Cost> Space for Subgraph<'_, W> {
    type State = Vertex;
    type Action = ();
    type Cost = W;

    #[inline(always)]
    fn successors(&self, &vertex: &Vertex, next: &mut impl Successors<Self>) {
        for (_, arc) in self.arcs(vertex) {
            self.whole.forward().prefetch_row(arc.to);
            next.push((), arc.to, arc.weight);
        }
    }
}

impl<W: Cost> Reversible for Subgraph<'_, W> {
    #[inline(always)]
    fn predecessors(&self, &vertex: &Vertex, previous: &mut impl Successors<Self>) {
        for arc in self.arcs_into(vertex) {
            self.whole.backward().prefetch_row(arc.to);
            previous.push((), arc.to, arc.weight);
        }
    }
}

rank_by_number!(Subgraph<'_, W> where W: Cost, |space| space.vertex_count());
