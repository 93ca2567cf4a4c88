//! Vertices with many arcs, whose deviations are split by their first arc.
//!
//! An ordinary deviation reads all arcs of its spur vertex, and so does the one that is left after its
//! best path is accepted. At a hub, k paths would read them k times. So a hub's arcs are sorted once by
//! the bound that the tree gives them. Its deviation hands them out in that order, each as a deviation
//! of its own, and waits under the bound of the next.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use search_core::internal::memory::vec_bytes;
use search_core::{Budget, Cost, Error};

use super::spur_graph::SpurGraph;
use crate::model::ids::{ArcId, Vertex};
use crate::model::subgraph::Subgraph;
use crate::routes::search::Overflows;
use crate::routes::tree::shortest_path_tree::ShortestPathTree;

/// Up to this degree, reading every arc costs about as much as a repair does anyway.
const MAX_ORDINARY_DEGREE: usize = 64;

pub(super) fn is_hub<W: Cost>(graph: Subgraph<'_, W>, vertex: Vertex) -> bool {
    graph.whole.arc_ids(vertex).len() > MAX_ORDINARY_DEGREE
}

#[derive(Clone, Copy)]
pub(super) struct HubArc<W> {
    pub(super) id: ArcId,
    /// Its weight, plus the tree's distance from its head.
    pub(super) onward_cost: W,
}

/// The sorted arcs of each hub that a path has passed. Arcs to dead ends are left out.
pub(super) struct Hubs<W> {
    arcs: BTreeMap<Vertex, Vec<HubArc<W>>>,
    bytes: usize,
}

impl<W: Cost> Hubs<W> {
    pub(super) fn new() -> Self {
        Self { arcs: BTreeMap::new(), bytes: 0 }
    }

    /// Sorts the arcs of `hub`, unless that has been done.
    pub(super) fn prepare(
        &mut self,
        hub: Vertex,
        tree: &mut ShortestPathTree<'_, W>,
        overflows: &mut Overflows,
        budget: &mut Budget,
    ) -> Result<(), Error> {
        if self.arcs.contains_key(&hub) {
            return Ok(());
        }
        let mut arcs = Vec::new();
        for (id, arc) in tree.graph().arcs(hub) {
            if let Some(distance) = tree.distance(arc.to, budget)?
                && let Some(onward_cost) = overflows.add(distance, arc.weight)
            {
                arcs.push(HubArc { id, onward_cost });
            }
        }
        // The sort is stable, so ties keep the order of the edges. No valid cost is NaN.
        arcs.sort_by(|a, b| a.onward_cost.partial_cmp(&b.onward_cost).unwrap_or(Ordering::Equal));
        self.bytes += vec_bytes(&arcs, 0);
        self.arcs.insert(hub, arcs);
        Ok(())
    }

    /// Returns the arcs of a prepared hub that `spur_graph` allows, from the one of this rank on, each
    /// with its rank.
    pub(super) fn allowed_from<'a>(
        &'a self,
        spur_graph: SpurGraph<'a, W>,
        rank: u32,
    ) -> impl Iterator<Item = (u32, HubArc<W>)> {
        let hub = spur_graph.spur_vertex;
        let ranked = (rank..).zip(self.arcs[&hub][rank as usize..].iter().copied());
        ranked.filter(move |(_, arc)| spur_graph.allows(hub, arc.id, spur_graph.graph.arc(arc.id)))
    }

    pub(super) fn bytes(&self) -> usize {
        self.bytes
    }
}
