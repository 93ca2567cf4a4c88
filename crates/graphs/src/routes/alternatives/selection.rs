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
    /// With any route that is listed before it.
    greatest_overlap: f64,
}

pub(super) struct Selection<'g, W> {
    graph: Subgraph<'g, W>,
    max_overlap: f64,
    /// In the order in which they were found. The first is a shortest route.
    kept: Vec<Kept<W>>,
    /// The kept routes that take each edge, with its weight their way. It is by edge rather than by arc, so that
    /// a road is shared even if it is taken the other way.
    takers: HashMap<EdgeId, Vec<(u32, W)>>,
    /// How many arcs all kept routes have.
    arcs: usize,
}

impl<'g, W: Cost> Selection<'g, W> {
    pub(super) fn new(graph: Subgraph<'g, W>, max_overlap: f64) -> Self {
        Self { graph, max_overlap, kept: Vec::new(), takers: HashMap::default(), arcs: 0 }
    }

    pub(super) fn len(&self) -> usize {
        self.kept.len()
    }

    pub(super) fn bytes(&self) -> usize {
        // Lists that grow by doubling are half full at worst.
        let for_each_arc = 2 * (size_of::<ArcId>() + size_of::<(u32, W)>());
        let table = self.takers.capacity() * size_of::<(EdgeId, Vec<(u32, W)>)>();
        self.arcs * for_each_arc + table + vec_bytes(&self.kept, 0)
    }

    /// Keeps `route` if it differs enough from all that are kept, and returns whether it does.
    pub(super) fn offer(&mut self, mut route: Candidate<W>) -> bool {
        if let Some(shortest) = self.kept.first() {
            // Floats summed in another order may fall a little short of the shortest.
            route.cost = max_cost(route.cost, shortest.route.cost);
        }
        let overlaps = self.overlaps(&route);
        let is_too_alike = |(kept, &overlap): (&Kept<W>, &f64)| {
            overlap > self.max_overlap || kept.route.arcs == route.arcs
        };
        if self.kept.iter().zip(&overlaps).any(is_too_alike) {
            return false;
        }
        let mut greatest_overlap = 0.0;
        for (kept, overlap) in self.kept.iter_mut().zip(overlaps) {
            // Of two routes that tie, the one found later is listed later.
            let is_cheaper = route.cost < kept.route.cost;
            let of_later =
                if is_cheaper { &mut kept.greatest_overlap } else { &mut greatest_overlap };
            *of_later = overlap.max(*of_later);
        }
        for &arc in &route.arcs {
            let arc = self.graph.arc(arc);
            self.takers.entry(arc.edge).or_default().push((self.kept.len() as u32, arc.weight));
        }
        self.arcs += route.arcs.len();
        self.kept.push(Kept { route, greatest_overlap });
        true
    }

    /// Returns the cost that `route` shares with each kept one, over that of the cheaper; 0 if that is free.
    fn overlaps(&self, route: &Candidate<W>) -> Vec<f64> {
        let mut shared = vec![0.0; self.kept.len()];
        for &arc in &route.arcs {
            let arc = self.graph.arc(arc);
            for &(other, other_weight) in self.takers.get(&arc.edge).into_iter().flatten() {
                // An edge may have another weight the other way.
                shared[other as usize] += min_cost(arc.weight, other_weight).to_f64();
            }
        }
        for (shared, other) in shared.iter_mut().zip(&self.kept) {
            let cheaper = min_cost(route.cost, other.route.cost);
            *shared =
                if cheaper == W::ZERO { 0.0 } else { f64::min(*shared / cheaper.to_f64(), 1.0) };
        }
        shared
    }

    /// Returns the routes in order of cost, each with its greatest overlap with one before it.
    pub(super) fn into_cheapest_first(self) -> Vec<(Candidate<W>, f64)> {
        let mut routes =
            Vec::from_iter(self.kept.into_iter().map(|kept| (kept.route, kept.greatest_overlap)));
        // The sort is stable, and no valid cost is NaN.
        routes.sort_by(|(a, _), (b, _)| a.cost.partial_cmp(&b.cost).unwrap_or(Ordering::Equal));
        routes
    }
}
