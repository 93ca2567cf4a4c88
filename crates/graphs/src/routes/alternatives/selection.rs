//! The routes kept so far, and how much they overlap.

use std::cmp::Ordering;

use foldhash::HashMap;
use search_core::Cost;
use search_core::internal::memory::vec_bytes;
use search_core::internal::{max_cost, min_cost};

use crate::model::ids::{ArcId, EdgeId};
use crate::model::subgraph::Subgraph;

/// A simple path that takes the first of the lightest arcs between each two of its vertices. So two with the
/// same vertices are equal.
pub(super) struct Candidate<W> {
    pub(super) arcs: Vec<ArcId>,
    pub(super) cost: W,
}

impl<W: Cost> Candidate<W> {
    /// Sums the true weights of `arcs`, unless that overflows.
    pub(super) fn weigh(graph: Subgraph<'_, W>, arcs: Vec<ArcId>) -> Option<Self> {
        let mut cost = W::ZERO;
        for &arc in &arcs {
            cost = cost.plus(graph.arc(arc).weight).ok()?;
        }
        Some(Self { arcs, cost })
    }
}

struct Kept<W> {
    route: Candidate<W>,
    /// By edge rather than by arc, so that a road is shared even if it is taken the other way.
    weights: HashMap<EdgeId, W>,
    /// With each route that was kept before it.
    overlaps: Vec<f64>,
}

pub(super) struct Selection<'g, W> {
    graph: Subgraph<'g, W>,
    max_overlap: f64,
    /// In the order in which they were found. The first is a shortest route.
    kept: Vec<Kept<W>>,
    /// The bytes that the kept routes own, as a running total.
    bytes: usize,
}

impl<'g, W: Cost> Selection<'g, W> {
    pub(super) fn new(graph: Subgraph<'g, W>, max_overlap: f64) -> Self {
        Self { graph, max_overlap, kept: Vec::new(), bytes: 0 }
    }

    pub(super) fn len(&self) -> usize {
        self.kept.len()
    }

    pub(super) fn bytes(&self) -> usize {
        self.bytes + vec_bytes(&self.kept, 0)
    }

    /// Keeps `route` if it differs enough from all that are kept, and returns whether it does.
    pub(super) fn offer(&mut self, mut route: Candidate<W>) -> bool {
        if let Some(shortest) = self.kept.first() {
            // Floats summed in another order may fall a little short of the shortest.
            route.cost = max_cost(route.cost, shortest.route.cost);
        }
        let mut overlaps = Vec::new();
        for other in &self.kept {
            let overlap = self.overlap(&route, other);
            if overlap > self.max_overlap || route.arcs == other.route.arcs {
                return false;
            }
            overlaps.push(overlap);
        }
        let arcs = route.arcs.iter().map(|&arc| self.graph.arc(arc));
        let weights: HashMap<_, _> = arcs.map(|arc| (arc.edge, arc.weight)).collect();
        self.bytes += vec_bytes(&route.arcs, 0)
            + weights.capacity() * size_of::<(EdgeId, W)>()
            + vec_bytes(&overlaps, 0);
        self.kept.push(Kept { route, weights, overlaps });
        true
    }

    /// Returns the cost that two routes share, over that of the cheaper; 0 if that one is free.
    fn overlap(&self, route: &Candidate<W>, other: &Kept<W>) -> f64 {
        let mut shared = 0.0;
        for &arc in &route.arcs {
            let arc = self.graph.arc(arc);
            if let Some(&other_weight) = other.weights.get(&arc.edge) {
                // An edge may have another weight the other way.
                shared += min_cost(arc.weight, other_weight).to_f64();
            }
        }
        let cheaper = min_cost(route.cost, other.route.cost);
        if cheaper == W::ZERO { 0.0 } else { f64::min(shared / cheaper.to_f64(), 1.0) }
    }

    /// Returns the routes in order of cost, each with its greatest overlap with one before it.
    pub(super) fn into_cheapest_first(self) -> Vec<(Candidate<W>, f64)> {
        let mut greatest_overlaps = vec![0.0; self.kept.len()];
        for (later, kept) in self.kept.iter().enumerate() {
            for (earlier, &overlap) in kept.overlaps.iter().enumerate() {
                // The sort below is stable, so of two that tie, the one found later is listed later.
                let is_cheaper = kept.route.cost < self.kept[earlier].route.cost;
                let listed_later = if is_cheaper { earlier } else { later };
                greatest_overlaps[listed_later] =
                    f64::max(greatest_overlaps[listed_later], overlap);
            }
        }
        let routes = self.kept.into_iter().map(|kept| kept.route);
        let mut routes = Vec::from_iter(routes.zip(greatest_overlaps));
        // No valid cost is NaN.
        routes.sort_by(|(a, _), (b, _)| a.cost.partial_cmp(&b.cost).unwrap_or(Ordering::Equal));
        routes
    }
}
