//! Merges routes into one acyclic graph, so that every route can be drawn downwards.
//!
//! The routes' own union will not do: a walk comes back to a vertex, and two paths may meet two
//! vertices in opposite orders. So a vertex may have several *nodes*. Each step takes the first node of
//! its vertex that closes no cycle, or else a new one. That is greedy and takes linear time. Where the
//! union is acyclic, each vertex has one node.

use std::collections::HashMap;

use graphs::{EdgeId, Vertex};

/// What a node stands for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Place {
    /// A route starts at this vertex, or passes through it.
    Along(Vertex),
    /// A route ends at this vertex. A walk may have passed it before, and that must not use up the
    /// node at which all routes end.
    Target(Vertex),
    /// The rest of the route of this index, which is too long to follow.
    Rest(usize),
}

pub(super) struct Node {
    pub(super) place: Place,
    /// How many routes pass it. None does so twice.
    pub(super) visitors: usize,
    predecessors: Vec<usize>,
}

/// A node of a route.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Step {
    pub(super) node: usize,
    /// The edge that leads there; `None` at the source.
    pub(super) edge: Option<EdgeId>,
}

/// Routes over shared nodes. No node can be reached from itself.
#[derive(Default)]
pub(super) struct MergedRoutes {
    pub(super) nodes: Vec<Node>,
    pub(super) routes: Vec<Vec<Step>>,
}

impl MergedRoutes {
    /// Adds a route, given each of its places with the edge that leads there.
    pub(super) fn add(&mut self, route: impl Iterator<Item = (Place, Option<EdgeId>)>) {
        let mut candidates = self.nodes_by_place();
        // The nodes that lead to the route's latest one. To take any of them would close a cycle.
        let mut is_behind = vec![false; self.nodes.len()];
        let mut steps: Vec<Step> = Vec::new();
        for (place, edge) in route {
            // What is behind stays behind, so a candidate is never needed again once it is popped.
            let unused = candidates.entry(place).or_default();
            let shared = std::iter::from_fn(|| unused.pop()).find(|&node| !is_behind[node]);
            let node = shared.unwrap_or(self.nodes.len());
            if shared.is_none() {
                self.nodes.push(Node { place, visitors: 0, predecessors: Vec::new() });
                is_behind.push(false);
            }
            self.nodes[node].visitors += 1;
            self.nodes[node].predecessors.extend(steps.last().map(|step| step.node));
            self.mark_ancestors(node, &mut is_behind);
            steps.push(Step { node, edge });
        }
        self.routes.push(steps);
    }

    /// Returns the nodes of each place as a stack, with the oldest on top.
    fn nodes_by_place(&self) -> HashMap<Place, Vec<usize>> {
        let mut by_place: HashMap<Place, Vec<usize>> = HashMap::new();
        for (index, node) in self.nodes.iter().enumerate().rev() {
            by_place.entry(node.place).or_default().push(index);
        }
        by_place
    }

    /// Marks `node` and all that lead to it. The ancestors of a marked node are marked already.
    fn mark_ancestors(&self, node: usize, is_marked: &mut [bool]) {
        let mut waiting = vec![node];
        while let Some(node) = waiting.pop() {
            if !is_marked[node] {
                is_marked[node] = true;
                waiting.extend(&self.nodes[node].predecessors);
            }
        }
    }
}
