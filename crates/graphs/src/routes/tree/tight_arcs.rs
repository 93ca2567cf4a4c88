//! A shortest-path tree from distances alone.
//!
//! An arc is *tight* if its weight plus its head's distance is its tail's. Any tight arc of positive whole
//! weight will do as a tree arc, since it leads nearer. One of zero weight leads no nearer, so choosing those
//! blindly could close a cycle. So could floats, whose distances are equal only up to rounding. Such arcs are
//! searched for a way to a vertex that is known to lead on, and chosen only once they have one.

use std::collections::VecDeque;

use foldhash::HashSet;
use search_core::Cost;

use crate::hierarchy::distances::LazyDistances;
use crate::hierarchy::length::Length;
use crate::model::adjacency::Arc;
use crate::model::ids::{ArcId, IdTable, Vertex};
use crate::model::subgraph::Subgraph;

/// An arc with a float weight is tight within this many units in the last place, or about one part in 10^12.
/// A hierarchy's distances are far closer than that to the true ones, so a shortest path's arcs are all tight.
const TIGHT_ULPS: u64 = 1 << 12;

pub(super) struct TightArcs<'a, 'g, W> {
    pub(super) graph: Subgraph<'g, W>,
    pub(super) target: Vertex,
    pub(super) distances: &'a mut LazyDistances<'g, W>,
    pub(super) tree_arcs: &'a mut IdTable,
}

/// A vertex on the path of a depth-first search.
struct Frame {
    vertex: Vertex,
    trying: Option<ArcId>,
    /// Where its untried arcs begin among those of the whole path.
    first: usize,
}

impl<W: Cost> TightArcs<'_, '_, W> {
    /// Chooses the tree arc of a vertex whose distance is known, unless that is the target.
    pub(super) fn choose(&mut self, vertex: Vertex) {
        if self.distances.distance(vertex).is_some() && !self.try_to_descend(vertex) {
            self.search_for_exit(vertex);
        }
    }

    fn has_way(&self, vertex: Vertex) -> bool {
        vertex == self.target || self.tree_arcs.get(vertex).is_some()
    }

    /// Returns by how many units in the last place an arc misses being exact, if it is tight.
    #[inline(always)]
    fn slack(&mut self, tail: Vertex, arc: Arc<W>) -> Option<u64> {
        let by_arc = self.distances.length(arc.to).and(arc.weight.key());
        let slack = by_arc.0.saturating_sub(self.distances.length(tail).0);
        let max_slack = if W::WHOLE { 0 } else { TIGHT_ULPS };
        (slack <= max_slack && by_arc < Length::INFINITE).then_some(slack)
    }

    /// Returns true if `vertex` is the target, already has a tree arc, or can be given a tight arc
    /// of positive whole weight, which it then is.
    fn try_to_descend(&mut self, vertex: Vertex) -> bool {
        if self.has_way(vertex) {
            return true;
        }
        if !W::WHOLE {
            return false;
        }
        for (id, arc) in self.graph.arcs(vertex) {
            if arc.weight > W::ZERO && self.slack(vertex, arc).is_some() {
                self.tree_arcs.set(vertex, Some(id));
                return true;
            }
        }
        false
    }

    /// Searches depth first, tightest arc first, as far as an *exit*: a vertex that can descend. The path to it
    /// joins the tree, and then all else that was visited, so that no vertex is searched twice.
    fn search_for_exit(&mut self, start: Vertex) {
        let mut visited = HashSet::from_iter([start]);
        let mut path: Vec<Frame> = Vec::new();
        // The tight arcs of the path's vertices, each with its slack.
        let mut untried: Vec<(u64, ArcId)> = Vec::new();
        let mut vertex = start;
        while !self.try_to_descend(vertex) {
            let first = untried.len();
            for (id, arc) in self.graph.arcs(vertex) {
                untried.extend(self.slack(vertex, arc).map(|slack| (slack, id)));
            }
            untried[first..].sort_unstable_by(|a, b| b.cmp(a));
            path.push(Frame { vertex, trying: None, first });
            vertex = loop {
                // Only a forged hierarchy leaves a vertex with no way on.
                let Some(Frame { trying, first, .. }) = path.last_mut() else { return };
                if untried.len() == *first {
                    path.pop();
                } else if let Some((_, id)) = untried.pop()
                    && visited.insert(self.graph.arc(id).to)
                {
                    *trying = Some(id);
                    break self.graph.arc(id).to;
                }
            };
        }
        for frame in &path {
            self.tree_arcs.set(frame.vertex, frame.trying);
        }
        // Usually only the path and its exit have been visited.
        if visited.len() > path.len() + 1 {
            self.join(&visited, path.iter().map(|frame| frame.vertex).collect());
        }
    }

    /// Gives the `visited` vertices their arcs, by a breadth-first search back from those that have `joined`.
    fn join(&mut self, visited: &HashSet<Vertex>, mut joined: VecDeque<Vertex>) {
        while let Some(head) = joined.pop_front() {
            for arc in self.graph.arcs_into(head) {
                let tail = arc.to;
                if visited.contains(&tail)
                    && !self.has_way(tail)
                    && self.slack(tail, Arc { to: head, ..arc }).is_some()
                {
                    self.tree_arcs.set(tail, self.graph.lightest_arc(tail, head));
                    joined.push_back(tail);
                }
            }
        }
    }
}
