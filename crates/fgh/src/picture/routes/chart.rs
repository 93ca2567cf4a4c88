//! The routes of a query, gathered as they are found, and how much of them is drawn.

use graphs::read::Network;
use graphs::{EdgeId, Route, Vertex};

use super::drawing::{COLOURS, Caption, Drawing};
use super::junctions::junctions;
use super::layout;
use super::merge::{MergedRoutes, Place};
use crate::picture::svg::Figure;
use crate::report::counted;

/// More lines than these could not be distinguished.
const MAX_ROUTES: usize = COLOURS.len();
/// A walk can have billions of steps. No more vertices than these are looked at.
const MAX_VERTICES_PER_ROUTE: usize = 100_000;
/// Junctions are never abridged, and routes across a lattice can have thousands.
const MAX_ROWS: usize = 400;
const MAX_NAME_CHARACTERS: usize = 60;

/// The most that merging routes takes for each of their vertices: a step, a node and an entry in a
/// hash table, each with room to grow.
const MERGING_BYTES_PER_VERTEX: usize = 400;

/// Takes routes, the best first, and draws them as one map.
///
/// While the search runs, it holds only the routes' numbers. It merges them in the memory that the
/// search has freed, and shortens them so that this fits.
pub(crate) struct Chart<'a> {
    network: &'a Network,
    /// How many vertices of all routes together the memory limit allows.
    max_vertices: usize,
    routes: Vec<RouteStart>,
    /// In step with the routes.
    captions: Vec<Caption>,
    /// The name of the only vertex, if the graph leaves it out.
    isolated_name: Option<String>,
    routes_left_out: u64,
}

/// As much of a route as is drawn.
struct RouteStart {
    vertices: Vec<Vertex>,
    /// The edge that leaves each vertex. Only a whole route has none at its last vertex.
    edges: Vec<EdgeId>,
}

impl RouteStart {
    fn is_whole(&self) -> bool {
        self.edges.len() < self.vertices.len()
    }

    fn shorten(&mut self, vertices: usize) {
        self.vertices.truncate(vertices);
        self.vertices.shrink_to_fit();
        self.edges.truncate(vertices);
        self.edges.shrink_to_fit();
    }

    /// Returns each place of the route of this index, with the edge that leads there.
    fn places(&self, index: usize) -> impl Iterator<Item = (Place, Option<EdgeId>)> {
        let passed = self.vertices[..self.edges.len()].iter().copied().map(Place::Along);
        let end = match self.vertices[self.edges.len()..] {
            [] => Place::Rest(index),
            // The empty route gets no target, so that it stays at the others' source.
            [source, ..] if self.edges.is_empty() => Place::Along(source),
            [target, ..] => Place::Target(target),
        };
        let edges = std::iter::once(None).chain(self.edges.iter().copied().map(Some));
        passed.chain([end]).zip(edges)
    }
}

impl<'a> Chart<'a> {
    /// Starts a chart that may be drawn in so many bytes.
    pub(crate) fn new(network: &'a Network, memory: usize) -> Self {
        Self {
            network,
            max_vertices: memory / MERGING_BYTES_PER_VERTEX,
            routes: Vec::new(),
            captions: Vec::new(),
            isolated_name: None,
            routes_left_out: 0,
        }
    }

    /// Returns how much of its `memory` a chart holds while the search runs.
    pub(crate) fn bytes_during_search(memory: usize) -> usize {
        let vertices = (memory / MERGING_BYTES_PER_VERTEX).min(MAX_ROUTES * MAX_VERTICES_PER_ROUTE);
        vertices * size_of::<(Vertex, EdgeId)>()
    }

    pub(crate) fn add(&mut self, rank: u64, route: &Route<'_, u64>) {
        if self.captions.len() == MAX_ROUTES {
            self.routes_left_out += 1;
            return;
        }
        self.captions.push(Caption { rank, cost: self.network.decimal(route.cost()).to_string() });
        let length = self.vertices_per_route();
        for earlier in &mut self.routes {
            earlier.shorten(length);
        }
        let vertices = route.vertices().take(length).collect();
        let edges = route.edges().take(length).collect();
        self.routes.push(RouteStart { vertices, edges });
    }

    /// Takes the empty route at a vertex that the graph leaves out, which is its query's only route.
    pub(crate) fn add_isolated(&mut self, name: &str) {
        // It has no number in the graph, and with no other vertex on the map any will do.
        self.routes.push(RouteStart { vertices: vec![0], edges: Vec::new() });
        self.isolated_name = Some(name.to_owned());
        self.captions.push(Caption { rank: 1, cost: "0".to_owned() });
    }

    /// However low the limit, a route may fill the rows, which takes no more memory than they do.
    fn vertices_per_route(&self) -> usize {
        (self.max_vertices / self.captions.len().max(1)).clamp(MAX_ROWS, MAX_VERTICES_PER_ROUTE)
    }

    /// Returns whether it has been given more routes than it can draw.
    pub(crate) fn has_left_out_routes(&self) -> bool {
        self.routes_left_out > 0
    }

    pub(crate) fn figure(&self) -> Figure {
        let merged = self.merged();
        let mut rows = layout::rows(junctions(&merged), self.captions.len());
        let shown = Vec::from_iter(rows.by_ref().take(MAX_ROWS));
        let name = &|vertex| self.short_name(vertex);
        Drawing { captions: &self.captions, name, rows: &shown }.figure(self.notes(rows.count()))
    }

    fn merged(&self) -> MergedRoutes {
        let mut merged = MergedRoutes::default();
        for (index, route) in self.routes.iter().enumerate() {
            merged.add(route.places(index));
        }
        merged
    }

    fn short_name(&self, vertex: Vertex) -> String {
        if let Some(name) = &self.isolated_name {
            return name.clone();
        }
        let name = self.network.name(vertex).unwrap_or_default();
        match name.char_indices().nth(MAX_NAME_CHARACTERS) {
            Some((end, _)) => format!("{}…", &name[..end]),
            None => name.into_owned(),
        }
    }

    fn notes(&self, rows_left_out: usize) -> Vec<String> {
        let mut notes = Vec::new();
        if self.captions.is_empty() {
            notes.push("There is no route to draw.".to_owned());
        }
        if rows_left_out > 0 {
            notes.push(format!("The map continues for {}.", counted(rows_left_out as u64, "row")));
        }
        let length = self.vertices_per_route();
        if length < MAX_VERTICES_PER_ROUTE && !self.routes.iter().all(RouteStart::is_whole) {
            notes.push(format!("The memory limit allows only {length} vertices of each route."));
        }
        if self.captions.len() > 1 {
            notes.push("Routes split and join at the names in bold.".to_owned());
        }
        if self.routes_left_out > 0 {
            let all = MAX_ROUTES as u64 + self.routes_left_out;
            notes.push(format!("Only the first {MAX_ROUTES} of {all} routes are drawn."));
        }
        notes
    }
}

#[cfg(test)]
mod tests {
    use graphs::read::Reader;

    use super::*;

    fn network(edges: &str) -> Network {
        Reader::new().read(edges.as_bytes()).unwrap()
    }

    /// Charts the shortest path of each query.
    fn chart<'a>(network: &'a Network, queries: &[(&str, &str)]) -> Chart<'a> {
        let vertex = |name| network.vertex(name).unwrap().unwrap();
        let mut chart = Chart::new(network, usize::MAX);
        for (&(from, to), rank) in queries.iter().zip(1..) {
            let route =
                network.graph().between(vertex(from), vertex(to)).shortest().unwrap().unwrap();
            chart.add(rank, &route);
        }
        chart
    }

    #[test]
    fn routes_with_other_ends_share_what_they_have_in_common() {
        let network = network("a m 1\nb m 1\nm n 1\nn x 1\nn y 1\n");
        let merged = chart(&network, &[("a", "x"), ("b", "y")]).merged();
        let columns =
            layout::rows(junctions(&merged), 2).map(|row| (row.columns[0], row.columns[1]));
        let left = Some(0);
        let right = Some(1);
        // The rows are those of a, b, m, n, x and y.
        let expected =
            [(left, None), (left, right), (left, left), (left, left), (left, right), (None, right)];
        assert_eq!(Vec::from_iter(columns), expected);
    }

    #[test]
    fn a_map_of_too_many_junctions_is_cut_and_says_so() {
        // Two walks that each go round a loop of their own, and so meet 200 times.
        let network = network("a b 1\n");
        let mut chart = chart(&network, &[("a", "b"), ("a", "b")]);
        let walk = |edge| RouteStart { vertices: vec![0; 200], edges: vec![edge; 199] };
        chart.routes = vec![walk(0), walk(1)];
        // A row for each meeting, and two for the edges between.
        let left_out = 200 + 2 * 199 - MAX_ROWS;
        assert_eq!(chart.figure().notes[0], format!("The map continues for {left_out} rows."));
    }
}
