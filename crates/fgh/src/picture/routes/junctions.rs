//! Where merged routes split and join, and the sections between.
//!
//! All routes are followed at once, and each waits at a junction until the others that pass it have
//! come. That is a topological sort (Kahn, "Topological Sorting of Large Networks", CACM 1962).
//! Routes are named by their index.

use graphs::EdgeId;
use itertools::Itertools;

use super::merge::{MergedRoutes, Place, Step};

/// A node at which routes start, end, split or join.
pub(super) struct Junction {
    pub(super) place: Place,
    /// Those that pass it, in ascending order.
    pub(super) routes: Vec<usize>,
    /// The ways on, in order of their first routes.
    pub(super) sections: Vec<Section>,
}

/// A way from one junction to the next.
pub(super) struct Section {
    /// Those that take it, in ascending order.
    pub(super) routes: Vec<usize>,
    /// What lies between the two junctions.
    pub(super) places: Vec<Place>,
    /// Its only edge, if another section is a parallel one. Nothing else would distinguish them.
    pub(super) parallel_edge: Option<EdgeId>,
}

/// Returns the junctions in an order that every route keeps to.
pub(super) fn junctions(merged: &MergedRoutes) -> impl Iterator<Item = Junction> {
    let mut sweep = Sweep { merged, ahead: merged.routes.iter().map(Vec::as_slice).collect() };
    std::iter::from_fn(move || sweep.next_junction())
}

struct Sweep<'a> {
    merged: &'a MergedRoutes,
    /// What is left of each route, from the node at which it waits.
    ahead: Vec<&'a [Step]>,
}

impl Sweep<'_> {
    fn next_junction(&mut self) -> Option<Junction> {
        let Some((node, routes)) = self.ready_node() else {
            debug_assert!(self.ahead.iter().all(|steps| steps.is_empty()), "there is no cycle");
            return None;
        };
        self.advance(&routes);
        let ways_on = Vec::from_iter(routes.iter().filter_map(|&route| self.step(route)));
        let mut sections = Vec::new();
        for way in ways_on.iter().unique() {
            let is_parallel = ways_on.iter().any(|other| other.node == way.node && other != way);
            let takers = routes.iter().copied().filter(|&route| self.step(route) == Some(*way));
            let parallel_edge = if is_parallel { way.edge } else { None };
            sections.push(Section { routes: takers.collect(), places: Vec::new(), parallel_edge });
        }
        for section in &mut sections {
            section.places = self.follow(&section.routes);
        }
        Some(Junction { place: self.merged.nodes[node].place, routes, sections })
    }

    /// Returns a node that all of its routes have come to, and those routes.
    fn ready_node(&self) -> Option<(usize, Vec<usize>)> {
        let all_routes = 0..self.ahead.len();
        let node_of = |route| Some(self.step(route)?.node);
        for node in all_routes.clone().filter_map(node_of) {
            let waiting = all_routes.clone().filter(|&route| node_of(route) == Some(node));
            let waiting = Vec::from_iter(waiting);
            if waiting.len() == self.merged.nodes[node].visitors {
                return Some((node, waiting));
            }
        }
        None
    }

    /// Takes routes that are at one node on to their next junction, and returns what they pass.
    fn follow(&mut self, routes: &[usize]) -> Vec<Place> {
        let mut places = Vec::new();
        // At the end of a route there is no next step, and that is a junction too.
        while let [here, next, ..] = self.ahead[routes[0]] {
            let node = &self.merged.nodes[here.node];
            let others_join = node.visitors > routes.len();
            let some_split = routes.iter().any(|&route| self.ahead[route].get(1) != Some(next));
            if others_join || some_split {
                break;
            }
            places.push(node.place);
            self.advance(routes);
        }
        places
    }

    /// Returns where a route stands, unless it has ended.
    fn step(&self, route: usize) -> Option<Step> {
        self.ahead[route].first().copied()
    }

    fn advance(&mut self, routes: &[usize]) {
        for &route in routes {
            self.ahead[route] = &self.ahead[route][1..];
        }
    }
}
