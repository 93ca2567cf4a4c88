//! Routes, one under another, each as a chain of its vertices. What the best route lacks stands out.

use std::collections::HashSet;

use graphs::read::Network;
use graphs::{EdgeId, Route, Vertex};
use itertools::Itertools;
use svg::node::element::{Group, Line};

use super::{ACCENT, CHARACTER, FAINT, Figure, INK, PALE, columns, rectangle, text};

const MAX_ROUTES: usize = 100;
const MAX_STEPS: usize = 100_000;
/// A route of more vertices than this is drawn with the middle of each long stretch left out.
const MAX_WHOLE: usize = 30;
const MAX_STOPS: usize = 80;

const WIDTH: f64 = 960.0;
const ROW: f64 = 30.0;
const LINK: f64 = 14.0;

/// A vertex, or a count of vertices left out.
struct Stop {
    label: String,
    is_vertex: bool,
    /// Whether the edge that leads here is not on the first route drawn.
    is_new: bool,
}

/// The routes of a query, gathered as they are found.
#[derive(Default)]
pub(crate) struct Chart {
    routes: Vec<(String, Vec<Stop>)>,
    first_edges: HashSet<EdgeId>,
    left_out: u64,
}

impl Chart {
    pub(crate) fn add(&mut self, network: &Network, rank: u64, route: &Route<'_, u64>) {
        if self.routes.len() == MAX_ROUTES {
            self.left_out += 1;
            return;
        }
        if self.routes.is_empty() {
            self.first_edges = route.edges().take(MAX_STEPS).collect();
        }
        let news =
            [false].into_iter().chain(route.edges().map(|edge| !self.first_edges.contains(&edge)));
        let steps: Vec<_> = route.vertices().zip(news).take(MAX_STEPS).collect();
        let stop = |&(vertex, is_new): &(Vertex, bool)| Stop {
            label: network.name(vertex).unwrap_or_default().chars().take(60).collect(),
            is_vertex: true,
            is_new,
        };
        let gap = |label, is_new| Stop { label, is_vertex: false, is_new };
        let mut stops = Vec::new();
        for stretch in steps.chunk_by(|a, b| a.1 == b.1) {
            match stretch {
                [a, b, middle @ .., y, z] if steps.len() > MAX_WHOLE && middle.len() > 2 => {
                    stops.extend([
                        stop(a),
                        stop(b),
                        gap(format!("{} more", middle.len()), a.1),
                        stop(y),
                        stop(z),
                    ]);
                }
                _ => stops.extend(stretch.iter().map(stop)),
            }
        }
        if stops.len() > MAX_STOPS || steps.len() == MAX_STEPS {
            stops.truncate(MAX_STOPS);
            stops.push(gap("and so on".to_owned(), false));
        }
        self.routes.push((format!("{rank}. cost {}", network.decimal(route.cost())), stops));
    }

    pub(crate) fn notes(&self) -> Vec<String> {
        if self.routes.is_empty() {
            return vec!["There is no route to draw.".to_owned()];
        }
        let legend =
            (self.routes.len() > 1).then(|| "Red edges are not on the first route.".to_owned());
        legend
            .into_iter()
            .chain(
                (self.left_out > 0)
                    .then(|| format!("{} more routes are not drawn.", self.left_out)),
            )
            .collect_vec()
    }

    pub(crate) fn figure(&self) -> Figure {
        let left = self.routes.iter().map(|(heading, _)| heading.len() + 1).max().unwrap_or(0)
            as f64
            * CHARACTER;
        let (mut content, mut y, mut widest) = (Group::new(), 0.0, left);
        for (heading, stops) in &self.routes {
            content = content.add(text(heading, 0.0, y + 16.0, INK));
            let mut x = left;
            for (i, Stop { label, is_vertex, is_new }) in stops.iter().enumerate() {
                let width = columns(label) as f64 * CHARACTER + 12.0;
                if i > 0 && x + LINK + width > WIDTH {
                    (x, y) = (left, y + ROW);
                }
                let link = Line::new()
                    .set("x1", x)
                    .set("x2", x + LINK)
                    .set("y1", y + 11.0)
                    .set("y2", y + 11.0);
                let link =
                    link.set("stroke", if *is_new { ACCENT } else { FAINT }).set("stroke-width", 3);
                let chip =
                    rectangle(x + LINK, y, width, 22.0, if *is_new { "#ffd8d3" } else { PALE })
                        .set("rx", 11);
                content = (i > 0).then_some(link).into_iter().fold(content, Group::add);
                content = is_vertex.then_some(chip).into_iter().fold(content, Group::add);
                content = content.add(
                    text(label, x + LINK + width / 2.0, y + 16.0, INK).set("text-anchor", "middle"),
                );
                x += LINK + width;
                widest = x.max(widest);
            }
            y += ROW + 10.0;
        }
        Figure { content: content.into(), width: widest, height: y }
    }
}
