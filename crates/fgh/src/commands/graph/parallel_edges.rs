//! Which steps have a parallel edge, so that their two vertices do not show which edge they take.

use std::sync::OnceLock;

use graphs::{EdgeId, Graph, Vertex};

/// Answers for any step in constant time, after one pass over the graph that all queries share.
/// To look through the tail's edges at each step would be quadratic on a walk round a hub.
pub(super) struct ParallelEdges<'g> {
    graph: &'g Graph<u64>,
    /// By edge and [`direction`]. Only routes in words need it, so it waits for the first question.
    is_parallel: OnceLock<Vec<[bool; 2]>>,
}

impl<'g> ParallelEdges<'g> {
    pub(super) fn new(graph: &'g Graph<u64>) -> Self {
        Self { graph, is_parallel: OnceLock::new() }
    }

    /// Returns whether another edge than this one leads from `tail` to `head`.
    pub(super) fn contains(&self, tail: Vertex, edge: EdgeId, head: Vertex) -> bool {
        let is_parallel = self.is_parallel.get_or_init(|| mark_parallel_edges(self.graph));
        is_parallel[edge as usize][direction(tail, head)]
    }
}

/// Numbers the two ways along an edge. A two-way street beside a one-way one is parallel in one only.
fn direction(tail: Vertex, head: Vertex) -> usize {
    usize::from(tail > head)
}

fn mark_parallel_edges(graph: &Graph<u64>) -> Vec<[bool; 2]> {
    const NO_VERTEX: Vertex = Vertex::MAX;
    let mut is_parallel = vec![[false; 2]; graph.edge_count()];
    // The edge last seen to enter each vertex. Its tail is kept too, so nothing needs clearing.
    let mut last_into = vec![(NO_VERTEX, 0); graph.vertex_count()];
    for tail in 0..graph.vertex_count() as Vertex {
        for (edge, head, _) in graph.edges_from(tail) {
            let (last_tail, last_edge) = last_into[head as usize];
            if last_tail == tail && last_edge != edge {
                is_parallel[last_edge as usize][direction(tail, head)] = true;
                is_parallel[edge as usize][direction(tail, head)] = true;
            }
            last_into[head as usize] = (tail, edge);
        }
    }
    is_parallel
}
