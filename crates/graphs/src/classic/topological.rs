//! Topological order by in-degrees (Kahn, "Topological sorting of large networks", Communications
//! of the ACM, 1962).
//!
//! `petgraph`'s `toposort` is not used: it searches depth first, and on failure names one vertex
//! where callers are owed the cycle's edges. It would also need the graph copied into its own type.

use search_core::Cost;

use super::cycle::{OrCycle, Parent, find_parent_cycle};
use crate::model::graph::Graph;
use crate::model::ids::Vertex;

/// Returns the vertices in an order in which every edge leads forwards, or a cycle.
///
/// Vertices with no edge into them come first, by number, and each other as soon as all before it
/// have had their turn. Weights play no part, and an undirected edge is a cycle. It takes O(V + E)
/// time.
///
/// # Examples
///
/// ```
/// use graphs::{Graph, OrCycle, topological_order};
///
/// let graph = Graph::directed(3, [(2, 0, 1), (1, 2, 1)])?;
/// assert_eq!(topological_order(&graph), OrCycle::Answer(vec![1, 2, 0]));
/// # Ok::<(), graphs::Error>(())
/// ```
#[doc(alias("toposort", "topological_sort", "Kahn"))]
pub fn topological_order<W: Cost>(graph: &Graph<W>) -> OrCycle<Vec<Vertex>> {
    let vertices = 0..graph.vertex_count() as Vertex;
    // Each counts the edges from vertices that have not had their turn.
    let mut in_degrees: Vec<usize> =
        vertices.clone().map(|vertex| graph.edges_into(vertex).count()).collect();

    // The order is its own queue: the vertices from `done` on still have their edges to remove.
    let mut order: Vec<Vertex> =
        vertices.clone().filter(|&vertex| in_degrees[vertex as usize] == 0).collect();
    let mut done = 0;
    while let Some(&tail) = order.get(done) {
        done += 1;
        for (_, head, _) in graph.edges_from(tail) {
            in_degrees[head as usize] -= 1;
            if in_degrees[head as usize] == 0 {
                order.push(head);
            }
        }
    }

    // Each vertex that is left has an edge from another, so following those backwards must close a
    // cycle.
    let parent_left_over = |head| {
        let mut edges = graph.edges_into(head);
        let (edge, tail, _) = edges.find(|&(_, tail, _)| in_degrees[tail as usize] > 0)?;
        Some(Parent { edge, tail })
    };
    let parents: Vec<_> = vertices.map(parent_left_over).collect();
    if let Some(cycle) = find_parent_cycle(&parents) {
        return OrCycle::Cycle(cycle);
    }
    debug_assert_eq!(order.len(), graph.vertex_count());
    OrCycle::Answer(order)
}
