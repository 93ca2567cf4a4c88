//! The page around a figure, and the colours and elements that all figures use.
//!
//! Lengths are in pixels.

use svg::Document;
use svg::node::element::{Element, Group, Rectangle, Text, Title};

use crate::io::console;

pub(super) const BLACK: &str = "#22272e";
pub(super) const DARK_GREY: &str = "#656d76";
pub(super) const GREY: &str = "#8b949e";
pub(super) const PALE_GREY: &str = "#eaeef2";
pub(super) const WHITE: &str = "#ffffff";
pub(super) const RED: &str = "#d1242f";
pub(super) const BLUE: &str = "#2f81f7";
pub(super) const PALE_BLUE: &str = "#b6d7fb";

const FONT_SIZE: f64 = 14.0;
/// A viewer picks the font, so text is measured by what monospace type of that size usually takes.
pub(super) const CHARACTER_WIDTH: f64 = 8.5;
pub(super) const LINE_HEIGHT: f64 = 20.0;

const MARGIN: f64 = 16.0;
const GAP_BELOW_HEADING: f64 = 8.0;
/// What letters such as `g` need below the last baseline.
const DESCENT: f64 = 4.0;
/// Leaves the notes room under a narrow figure.
const MIN_WIDTH: f64 = 320.0;

/// A drawing whose top left corner is at the origin, with the notes that go under it.
pub(crate) struct Figure {
    pub(super) content: Element,
    pub(super) width: f64,
    pub(super) height: f64,
    pub(super) notes: Vec<String>,
}

pub(super) fn page(heading: &str, figure: Figure) -> Document {
    let content_width = figure.width.max(text_width(heading)).max(MIN_WIDTH);
    let columns = (content_width / CHARACTER_WIDTH) as usize;
    let lines: Vec<_> =
        figure.notes.iter().flat_map(|note| textwrap::wrap(note, columns)).collect();

    let figure_top = MARGIN + LINE_HEIGHT + GAP_BELOW_HEADING;
    let figure_bottom = figure_top + figure.height;
    let width = content_width + 2.0 * MARGIN;
    let height = figure_bottom + LINE_HEIGHT * lines.len() as f64 + MARGIN + DESCENT;

    let mut document = Document::new()
        .set("viewBox", (0, 0, width, height))
        .set("width", width)
        .set("height", height)
        .set("font-family", "ui-monospace, Menlo, Consolas, monospace")
        .set("font-size", FONT_SIZE)
        .add(Title::new(printable(heading)))
        // Without a background, the dark text would vanish on a dark web page.
        .add(rectangle(0.0, 0.0, width, height, WHITE))
        .add(text(heading, MARGIN, MARGIN + FONT_SIZE, BLACK).set("font-weight", "bold"))
        .add(group_at(MARGIN, figure_top).add(figure.content));
    for (index, line) in lines.iter().enumerate() {
        let baseline = figure_bottom + LINE_HEIGHT * (index + 1) as f64;
        document = document.add(text(line, MARGIN, baseline, BLACK));
    }
    document
}

/// Replaces the characters that XML cannot hold, even as entities.
fn printable(text: &str) -> String {
    console::escape_controls(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}

pub(super) fn text_width(text: &str) -> f64 {
    let columns = unicode_width::UnicodeWidthStr::width(&*printable(text));
    columns as f64 * CHARACTER_WIDTH
}

pub(super) fn text(content: &str, x: f64, baseline: f64, colour: &str) -> Text {
    Text::new(printable(content)).set("x", x).set("y", baseline).set("fill", colour)
}

pub(super) fn rectangle(x: f64, y: f64, width: f64, height: f64, colour: &str) -> Rectangle {
    Rectangle::new()
        .set("x", x)
        .set("y", y)
        .set("width", width)
        .set("height", height)
        .set("fill", colour)
}

/// Returns an empty group whose origin is at this point.
pub(super) fn group_at(x: f64, y: f64) -> Group {
    Group::new().set("transform", format!("translate({x} {y})"))
}
