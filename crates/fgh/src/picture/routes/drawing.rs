//! The elements of the map: a legend, a line for each route, and each row's mark and words.
//!
//! Every column has a *track* for every route. So lines never cross while they run together, and a
//! route can be recognised by its position as well as by its colour.

use graphs::Vertex;
use itertools::Itertools;
use svg::node::element::path::Data;
use svg::node::element::{Group, Line, Path, Rectangle};

use super::layout::{Row, Station};
use super::merge::Place;
use crate::picture::svg::{BLACK, BLUE, DARK_GREY, PALE_GREY, RED, WHITE};
use crate::picture::svg::{Figure, LINE_HEIGHT, rectangle, text, text_width};

/// By route.
pub(super) const COLOURS: [&str; 10] = [
    BLUE, RED, "#e3b000", "#1a7f37", "#e377c2", "#6639ba", "#17becf", "#8c564b", "#fb8500",
    "#57606a",
];

const LINE_WIDTH: f64 = 4.0;
const TRACK_WIDTH: f64 = 5.0;
/// The gap between columns grows with their tracks, to stand out from the empty tracks within one.
const COLUMN_WIDTH_PER_TRACK: f64 = 7.0;
const MIN_GAP_BETWEEN_COLUMNS: f64 = 16.0;
const GAP_BEFORE_TEXT: f64 = 16.0;
const ROW_HEIGHT: f64 = 24.0;
/// Rows move apart by this much of a line's way sideways, or a bundle of lines would run into one.
const HEIGHT_PER_SHIFT: f64 = 0.3;
/// How far text's baseline is below its middle.
const BASELINE_DROP: f64 = 5.0;
const SWATCH_LENGTH: f64 = 20.0;

/// The rounded bar across the lines that call at a station.
const JUNCTION_HEIGHT: f64 = 12.0;
const PASSED_HEIGHT: f64 = 7.0;
const MARK_OVERHANG: f64 = JUNCTION_HEIGHT / 2.0;

/// What the legend says of a route.
pub(super) struct Caption {
    pub(super) rank: u64,
    pub(super) cost: String,
}

/// All that is needed to draw the map.
pub(super) struct Drawing<'a> {
    /// By route, and no more than there are [`COLOURS`].
    pub(super) captions: &'a [Caption],
    pub(super) name: &'a dyn Fn(Vertex) -> String,
    pub(super) rows: &'a [Row],
}

impl Drawing<'_> {
    pub(super) fn figure(&self, notes: Vec<String>) -> Figure {
        let (legend, legend_width) = self.legend();
        let legend_height = LINE_HEIGHT * self.captions.len() as f64;
        let middles = self.row_middles(legend_height + ROW_HEIGHT);
        let (words, words_right) = self.words(&middles);

        let mut content = Group::new().add(legend).add(words);
        // The best route is drawn last, and so stays on top where lines cross.
        for route in (0..self.captions.len()).rev() {
            content = content.add(self.line(route, &middles));
        }
        for (row, &middle) in self.rows.iter().zip(&middles) {
            content = content.add(self.mark(row, middle));
        }
        let height = middles.last().map_or(0.0, |middle| middle + ROW_HEIGHT / 2.0);
        Figure { content: content.into(), width: legend_width.max(words_right), height, notes }
    }

    /// Returns the legend and its width.
    fn legend(&self) -> (Group, f64) {
        let mut legend = Group::new();
        let mut width: f64 = 0.0;
        let left = SWATCH_LENGTH + GAP_BEFORE_TEXT / 2.0;
        for (route, Caption { rank, cost }) in self.captions.iter().enumerate() {
            let middle = LINE_HEIGHT * (route as f64 + 0.5);
            let swatch = rule(0.0, SWATCH_LENGTH, middle, COLOURS[route]);
            let caption = format!("{rank}. cost {cost}");
            legend = legend.add(swatch.set("stroke-width", LINE_WIDTH)).add(text(
                &caption,
                left,
                middle + BASELINE_DROP,
                BLACK,
            ));
            width = width.max(left + text_width(&caption));
        }
        (legend, width)
    }

    fn column_width(&self) -> f64 {
        COLUMN_WIDTH_PER_TRACK * self.captions.len() as f64 + MIN_GAP_BETWEEN_COLUMNS
    }

    /// Returns where a route's line crosses a row, if it does.
    fn track(&self, row: &Row, route: usize) -> Option<f64> {
        let column = row.columns[route]?;
        Some(MARK_OVERHANG + self.column_width() * column as f64 + TRACK_WIDTH * route as f64)
    }

    /// Returns the outermost tracks of the routes that call at a row's station.
    fn span(&self, row: &Row) -> (f64, f64) {
        let tracks = row.routes.iter().filter_map(|&route| self.track(row, route));
        tracks.minmax().into_option().expect("some route calls at each station")
    }

    /// Returns how far down each row is, given that of the first.
    fn row_middles(&self, first: f64) -> Vec<f64> {
        let mut middles = Vec::new();
        let mut middle = first;
        for (index, row) in self.rows.iter().enumerate() {
            if index > 0 {
                let columns = self.rows[index - 1].columns.iter().zip(&row.columns);
                let shifts = columns.filter_map(|(&above, &here)| Some(above?.abs_diff(here?)));
                let widest_shift = shifts.max().unwrap_or(0) as f64 * self.column_width();
                middle += ROW_HEIGHT + (HEIGHT_PER_SHIFT * widest_shift).round();
            }
            middles.push(middle);
        }
        middles
    }

    fn line(&self, route: usize, middles: &[f64]) -> Path {
        let mut data = Data::new();
        let mut previous = None;
        for (row, &y) in self.rows.iter().zip(middles) {
            let Some(x) = self.track(row, route) else { continue };
            data = match previous {
                None => data.move_to((x, y)),
                Some((x_above, _)) if x_above == x => data.line_to((x, y)),
                Some((x_above, y_above)) => {
                    let halfway = (y_above + y) / 2.0;
                    data.cubic_curve_to((x_above, halfway, x, halfway, x, y))
                }
            };
            previous = Some((x, y));
        }
        Path::new()
            .set("d", data)
            .set("fill", "none")
            .set("stroke", COLOURS[route])
            .set("stroke-width", LINE_WIDTH)
    }

    fn mark(&self, row: &Row, middle: f64) -> Rectangle {
        let (height, fill, outline) = match row.station {
            Station::Junction(_) => (JUNCTION_HEIGHT, WHITE, 2),
            Station::Passed(_) => (PASSED_HEIGHT, WHITE, 1),
            Station::Abridged { .. } | Station::ParallelEdge(_) => (PASSED_HEIGHT, DARK_GREY, 0),
        };
        let (left, right) = self.span(row);
        let radius = height / 2.0;
        rectangle(left - radius, middle - radius, right - left + height, height, fill)
            .set("rx", radius)
            .set("stroke", BLACK)
            .set("stroke-width", outline)
    }

    /// Returns the two texts beside the lines, a station's label and its routes, and their right edge.
    fn words(&self, middles: &[f64]) -> (Group, f64) {
        let last_column = self.rows.iter().flat_map(|row| row.columns.iter().flatten()).max();
        let labels_left = self.column_width() * last_column.map_or(0, |column| column + 1) as f64;
        let labels = Vec::from_iter(self.rows.iter().map(|row| self.label(row.station)));
        let labels_width = labels.iter().map(|label| text_width(label)).fold(0.0, f64::max);
        let ranks_left = labels_left + labels_width + GAP_BEFORE_TEXT;

        let mut words = Group::new();
        let mut right = labels_left + labels_width;
        for ((row, label), &middle) in self.rows.iter().zip(&labels).zip(middles) {
            let (_, last_track) = self.span(row);
            let leader = rule(last_track, labels_left - TRACK_WIDTH, middle, PALE_GREY);
            let baseline = middle + BASELINE_DROP;
            let label = text(label, labels_left, baseline, BLACK);
            // Our own words are in italics, so that no name can pass for them.
            let label = match row.station {
                Station::Junction(Place::Rest(_))
                | Station::Abridged { .. }
                | Station::ParallelEdge(_) => {
                    label.set("font-style", "italic").set("fill", DARK_GREY)
                }
                Station::Junction(_) => label.set("font-weight", "bold"),
                Station::Passed(_) => label,
            };
            words = words.add(leader.set("stroke-width", 2)).add(label);
            if row.routes.len() < self.captions.len() {
                let ranks = self.ranks(&row.routes);
                words = words.add(text(&ranks, ranks_left, baseline, DARK_GREY));
                right = right.max(ranks_left + text_width(&ranks));
            }
        }
        (words, right)
    }

    fn ranks(&self, routes: &[usize]) -> String {
        let noun = if routes.len() == 1 { "route" } else { "routes" };
        format!("{noun} {}", routes.iter().map(|&route| self.captions[route].rank).join(" "))
    }

    fn label(&self, station: Station) -> String {
        let name = |place| match place {
            Place::Along(vertex) | Place::Target(vertex) => (self.name)(vertex),
            Place::Rest(_) => "and so on".to_owned(),
        };
        match station {
            Station::Junction(place) | Station::Passed(place) => name(place),
            Station::Abridged { count, middle } => {
                format!("{count} vertices, via {}", name(middle))
            }
            // Counted from 1, as in the answer's lines.
            Station::ParallelEdge(edge) => format!("edge {}", u64::from(edge) + 1),
        }
    }
}

/// Returns a horizontal line.
fn rule(left: f64, right: f64, y: f64, colour: &str) -> Line {
    Line::new().set("x1", left).set("x2", right).set("y1", y).set("y2", y).set("stroke", colour)
}
