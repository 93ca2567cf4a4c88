//! A shortest-path tree from distances alone.
//!
//! An arc is *tight* if its weight plus its head's distance is its tail's. Any tight arc of positive weight
//! will do as a tree arc, since it leads nearer. One of zero weight leads no nearer, so choosing those
//! blindly could close a cycle. The vertices that they join form a *plateau*, which is searched as a whole.

use std::collections::VecDeque;

use foldhash::HashSet;
use search_core::Cost;

use crate::hierarchy::distances::LazyDistances;
use crate::model::ids::{IdTable, Vertex};
use crate::model::subgraph::Subgraph;

pub(super) struct TightArcs<'a, 'g, W> {
    pub(super) graph: Subgraph<'g, W>,
    pub(super) target: Vertex,
    pub(super) distances: &'a mut LazyDistances<'g>,
    pub(super) tree_arcs: &'a mut IdTable,
}

impl<W: Cost> TightArcs<'_, '_, W> {
    /// Chooses the tree arc of a vertex whose distance is known, unless that is the target.
    pub(super) fn choose(&mut self, vertex: Vertex) {
        let Some(distance) = self.distances.distance::<W>(vertex) else { return };
        if !self.try_to_descend(vertex, distance) {
            self.cross_plateau(vertex, distance);
        }
    }

    /// Returns true if `vertex` is the target, already has a tree arc, or can be given a tight arc
    /// of positive weight, which it then is.
    fn try_to_descend(&mut self, vertex: Vertex, distance: W) -> bool {
        if vertex == self.target || self.tree_arcs.get(vertex).is_some() {
            return true;
        }
        for (id, arc) in self.graph.arcs(vertex) {
            if arc.weight > W::ZERO
                && arc.weight <= distance
                && self.distances.distance(arc.to) == Some(distance.minus(arc.weight))
            {
                self.tree_arcs.set(vertex, Some(id));
                return true;
            }
        }
        false
    }

    /// Floods the plateau from `start` as far as its *exits*, the vertices that can descend, and then gives
    /// all the others their arcs by a breadth-first search back from those. So no vertex is flooded twice.
    fn cross_plateau(&mut self, start: Vertex, distance: W) {
        let mut flooded = HashSet::from_iter([start]);
        let mut unexplored = vec![start];
        let mut exits = VecDeque::new();
        while let Some(vertex) = unexplored.pop() {
            if self.try_to_descend(vertex, distance) {
                exits.push_back(vertex);
                continue;
            }
            for (_, arc) in self.graph.arcs(vertex) {
                if arc.weight == W::ZERO
                    && self.distances.distance(arc.to) == Some(distance)
                    && flooded.insert(arc.to)
                {
                    unexplored.push(arc.to);
                }
            }
        }

        let mut joined = exits;
        while let Some(head) = joined.pop_front() {
            for arc in self.graph.arcs_into(head) {
                let tail = arc.to;
                let has_way = tail == self.target || self.tree_arcs.get(tail).is_some();
                if arc.weight == W::ZERO && !has_way && flooded.contains(&tail) {
                    self.tree_arcs.set(tail, self.graph.lightest_arc(tail, head));
                    joined.push_back(tail);
                }
            }
        }
    }
}
