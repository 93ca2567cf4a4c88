//! The order of parallel edges, for a query that keeps only the lightest of them.

use std::cmp::Ordering;

use search_core::Cost;

use super::adjacency::Arc;
use super::avoided::Avoided;
use super::graph::Graph;
use super::ids::{EdgeId, Vertex};

const NO_EDGE: EdgeId = EdgeId::MAX;

/// For each edge, and each way along it, the next lighter edge between the same vertices. Of equal weights the
/// first counts as lighter. It is empty if no edges are parallel.
#[derive(Clone, Debug)]
pub(crate) struct Parallels(Vec<[EdgeId; 2]>);

/// Numbers the two ways along an edge. A two-way street beside a one-way one is parallel in one only.
#[inline(always)]
fn way<W: Cost>(graph: &Graph<W>, tail: Vertex, head: Vertex) -> usize {
    usize::from(graph.unsplit(tail) > graph.unsplit(head))
}

impl Parallels {
    pub(super) fn new<W: Cost>(graph: &Graph<W>) -> Self {
        let mut lighter = Vec::new();
        let mut row = Vec::new();
        for tail in 0..graph.vertex_count() as Vertex {
            row.clear();
            row.extend(graph.forward().row(tail).iter().filter(|arc| !graph.is_stay(arc.edge)));
            // The sort is stable, and no weight is NaN.
            row.sort_by(|a: &&Arc<W>, b| {
                (a.to, a.weight).partial_cmp(&(b.to, b.weight)).unwrap_or(Ordering::Equal)
            });
            for pair in row.windows(2).filter(|pair| pair[0].to == pair[1].to) {
                lighter.resize(graph.edge_count(), [NO_EDGE; 2]);
                lighter[pair[1].edge as usize][way(graph, tail, pair[1].to)] = pair[0].edge;
            }
        }
        Self(lighter)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Returns whether a lighter edge than this one leads from `tail` to `head`, and is not avoided. Inlined, it would
    /// keep the filters of every search's arcs from being inlined themselves.
    #[inline(never)]
    pub(super) fn has_lighter<W: Cost>(
        &self,
        graph: &Graph<W>,
        [tail, head]: [Vertex; 2],
        mut edge: EdgeId,
        avoided: Option<&Avoided>,
    ) -> bool {
        let way = way(graph, tail, head);
        loop {
            edge = self.0[edge as usize][way];
            if edge == NO_EDGE || !avoided.is_some_and(|avoided| avoided.has_edge(edge)) {
                return edge != NO_EDGE;
            }
        }
    }
}
