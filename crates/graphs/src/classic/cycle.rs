//! Answers that a cycle can rule out.

use crate::model::ids::{EdgeId, Vertex};

/// An answer, or a cycle which proves that there is none.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum OrCycle<T> {
    /// The answer.
    Answer(T),
    /// The cycle's edges, each leaving the vertex that the one before it enters.
    Cycle(Vec<EdgeId>),
}

/// The one edge by which a vertex is taken to be entered.
#[derive(Clone, Copy)]
pub(super) struct Parent {
    pub(super) edge: EdgeId,
    pub(super) tail: Vertex,
}

/// Finds a cycle among the parents of the vertices, in linear time.
///
/// It goes from each vertex in turn to its parent, to that one's and so on, and marks them with
/// where it started. Meeting its own mark means that it has followed a cycle. An older mark leads
/// to no cycle.
pub(super) fn find_parent_cycle(parents: &[Option<Parent>]) -> Option<Vec<EdgeId>> {
    const UNMARKED: usize = usize::MAX;
    let mut marks = vec![UNMARKED; parents.len()];
    for start in 0..parents.len() {
        let mut vertex = start;
        while let Some(Parent { tail, .. }) = parents[vertex] {
            vertex = tail as usize;
            if marks[vertex] == start {
                return Some(cycle_through(tail, parents));
            }
            if marks[vertex] != UNMARKED {
                break;
            }
            marks[vertex] = start;
        }
    }
    None
}

/// Returns the edges from `first` back to itself. It must lie on a cycle of parents.
fn cycle_through(first: Vertex, parents: &[Option<Parent>]) -> Vec<EdgeId> {
    let mut edges = Vec::new();
    let mut vertex = first;
    while let Some(Parent { edge, tail }) = parents[vertex as usize] {
        edges.push(edge);
        vertex = tail;
        if vertex == first {
            break;
        }
    }
    debug_assert_eq!(vertex, first, "the parents lead back to where they began");
    edges.reverse();
    edges
}
