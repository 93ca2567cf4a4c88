//! The routes of a query, gathered as they are found, and how much of them is drawn.

use std::collections::HashMap;

use graphs::read::Network;
use graphs::{Route, Vertex};

use super::drawing::{COLOURS, Caption, Drawing};
use super::junctions::junctions;
use super::layout;
use super::merge::{MergedRoutes, Place};
use crate::picture::svg::Figure;
use crate::report::counted;

/// More lines than these could not be told apart.
const MAX_ROUTES: usize = COLOURS.len();
/// A walk can have billions of steps. No more vertices than these are looked at.
const MAX_VERTICES_PER_ROUTE: usize = 100_000;
/// Junctions are never abridged, and routes across a lattice can have thousands.
const MAX_ROWS: usize = 400;
const MAX_NAME_CHARACTERS: usize = 60;

/// Takes routes, the best first, and draws them as one map.
#[derive(Default)]
pub(crate) struct Chart {
    merged: MergedRoutes,
    /// In step with the merged routes.
    captions: Vec<Caption>,
    /// Of each vertex on those routes.
    names: HashMap<Vertex, String>,
    routes_left_out: u64,
}

impl Chart {
    pub(crate) fn add(&mut self, network: &Network, rank: u64, route: &Route<'_, u64>) {
        if self.captions.len() == MAX_ROUTES {
            self.routes_left_out += 1;
            return;
        }
        // One more shows whether the route goes on.
        let vertices = Vec::from_iter(route.vertices().take(MAX_VERTICES_PER_ROUTE + 1));
        for &vertex in &vertices {
            self.names.entry(vertex).or_insert_with(|| short_name(network, vertex));
        }
        let mut places = Vec::from_iter(vertices.iter().copied().map(Place::Along));
        let last = vertices.len() - 1;
        if last == MAX_VERTICES_PER_ROUTE {
            places[last] = Place::Rest(self.captions.len());
        } else if last > 0 {
            // The empty route gets no target, so that it stays at the others' source.
            places[last] = Place::Target(vertices[last]);
        }
        let edges = std::iter::once(None).chain(route.edges().map(Some));
        self.merged.add(places.into_iter().zip(edges));
        self.captions.push(Caption { rank, cost: network.decimal(route.cost()).to_string() });
    }

    /// Takes the empty route at a vertex that the graph leaves out, which is its query's only route.
    pub(crate) fn add_isolated(&mut self, name: &str) {
        // It has no number in the graph, and with no other vertex on the map any will do.
        let vertex = 0;
        self.names.insert(vertex, name.to_owned());
        self.merged.add(std::iter::once((Place::Along(vertex), None)));
        self.captions.push(Caption { rank: 1, cost: "0".to_owned() });
    }

    /// Returns whether it has been given more routes than it can draw.
    pub(crate) fn has_left_out_routes(&self) -> bool {
        self.routes_left_out > 0
    }

    pub(crate) fn figure(&self) -> Figure {
        let rows = layout::rows(&junctions(&self.merged), self.captions.len());
        let (shown, left_out) = rows.split_at(rows.len().min(MAX_ROWS));
        let drawing = Drawing { captions: &self.captions, names: &self.names, rows: shown };
        drawing.figure(self.notes(left_out.len()))
    }

    fn notes(&self, rows_left_out: usize) -> Vec<String> {
        let mut notes = Vec::new();
        if self.captions.is_empty() {
            notes.push("There is no route to draw.".to_owned());
        }
        if rows_left_out > 0 {
            notes.push(format!("The map goes on for {}.", counted(rows_left_out as u64, "row")));
        }
        if self.captions.len() > 1 {
            notes.push("Routes part and join at the names in bold.".to_owned());
        }
        if self.routes_left_out > 0 {
            let all = MAX_ROUTES as u64 + self.routes_left_out;
            notes.push(format!("Only the first {MAX_ROUTES} of {all} routes are drawn."));
        }
        notes
    }
}

fn short_name(network: &Network, vertex: Vertex) -> String {
    let name = network.name(vertex).unwrap_or_default();
    match name.char_indices().nth(MAX_NAME_CHARACTERS) {
        Some((end, _)) => format!("{}…", &name[..end]),
        None => name.into_owned(),
    }
}

#[cfg(test)]
mod tests {
    use graphs::read::Reader;

    use super::*;

    /// Charts the shortest path of each query.
    fn chart(edges: &str, queries: &[(&str, &str)]) -> Chart {
        let network = Reader::new().read(edges.as_bytes()).unwrap();
        let vertex = |name| network.vertex(name).unwrap().unwrap();
        let mut chart = Chart::default();
        for (&(from, to), rank) in queries.iter().zip(1..) {
            let route = network.graph().kth_path(vertex(from), vertex(to), 1).unwrap().unwrap();
            chart.add(&network, rank, &route);
        }
        chart
    }

    #[test]
    fn routes_with_other_ends_share_what_they_have_in_common() {
        let chart = chart("a m 1\nb m 1\nm n 1\nn x 1\nn y 1\n", &[("a", "x"), ("b", "y")]);
        let rows = layout::rows(&junctions(&chart.merged), 2);
        let lanes = rows.iter().map(|row| (row.lanes[0], row.lanes[1]));
        let left = Some(0);
        let right = Some(1);
        // The rows are those of a, b, m, n, x and y.
        let expected =
            [(left, None), (left, right), (left, left), (left, left), (left, right), (None, right)];
        assert_eq!(Vec::from_iter(lanes), expected);
    }

    #[test]
    fn a_map_of_too_many_junctions_is_cut_and_says_so() {
        // Two walks that each go round a loop of their own, and so meet 200 times.
        let mut chart = chart("a b 1\n", &[("a", "b"), ("a", "b")]);
        chart.merged = MergedRoutes::default();
        for edge in 0..2 {
            chart.merged.add((0..200).map(|_| (Place::Along(0), Some(edge))));
        }
        // A row for each meeting, and two for the edges between.
        let left_out = 200 + 2 * 199 - MAX_ROWS;
        assert_eq!(chart.figure().notes[0], format!("The map goes on for {left_out} rows."));
    }
}
