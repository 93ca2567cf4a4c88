//! The parts of one route's line: its steps, its JSON, and the meter that may cut it short.

use std::borrow::Cow;
use std::cell::Cell;
use std::fmt::{self, Display};

use graphs::read::Network;
use graphs::{EdgeId, Route};
use itertools::{Either, Itertools};
use search_core::{Budget, StopReason};
use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};
use serde_json::Number;

use super::parallel_edges::ParallelEdges;
use crate::json::stop_reason_name;

/// A route's line of up to this size is always printed whole. In a longer one, the limits are looked
/// at each time that about so much more is written, which takes some tens of milliseconds.
const UNBROKEN_BYTES: usize = 4 << 20;
/// About what a step takes in a line, besides its vertex's name.
pub(super) const STEP_BYTES: usize = 4;

/// The line of a route. Its `status` follows the lists, since a limit may cut those short.
#[derive(Serialize)]
pub(super) struct RouteJson<'a, 'g> {
    pub(super) query: u64,
    pub(super) rank: u64,
    /// The name of the measure that is summed, or `null` if each edge costs 1.
    pub(super) weight: Option<&'a str>,
    #[serde(flatten)]
    pub(super) difference: Option<Difference>,
    /// `--costs-only` leaves out the lists.
    #[serde(flatten)]
    pub(super) lists: Option<Lists<'a, 'g>>,
    #[serde(flatten)]
    pub(super) ending: Ending<'a>,
}

/// The line that ends a list without a route.
#[derive(Serialize)]
#[serde(tag = "status", rename_all = "lowercase")]
pub(super) enum NoRouteJson<'a> {
    /// A limit stopped the search for the route of this rank.
    Stopped {
        query: u64,
        rank: u64,
        reason: &'static str,
        lower_bound: Number,
        weight: Option<&'a str>,
    },
    /// There is no route, or under `--kth` there are fewer than k.
    Unsolvable { query: u64 },
}

/// How an alternative compares with the routes before it.
#[derive(Clone, Copy, Serialize)]
pub(super) struct Difference {
    pub(super) stretch: f64,
    pub(super) overlap: f64,
}

/// The last fields of a [`RouteJson`].
#[derive(Serialize)]
#[serde(tag = "status", rename_all = "lowercase")]
enum EndingJson<'a> {
    /// The lists are whole. `optimal` is false for an alternative after the first.
    Solved { cost: &'a Number, optimal: bool },
    /// The lists are only the start of the route, whose cost is the `lower_bound`.
    Stopped { reason: &'static str, lower_bound: &'a Number, truncated: bool },
}

/// Turns into an [`EndingJson`] once the lists are written.
pub(super) struct Ending<'a> {
    pub(super) cost: Number,
    pub(super) optimal: bool,
    /// The one that the lists were written under.
    pub(super) meter: &'a Meter<'a>,
}

impl Serialize for Ending<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let ending = match self.meter.stop.get() {
            None => EndingJson::Solved { cost: &self.cost, optimal: self.optimal },
            Some(reason) => EndingJson::Stopped {
                reason: stop_reason_name(reason),
                lower_bound: &self.cost,
                truncated: true,
            },
        };
        ending.serialize(serializer)
    }
}

/// Holds the printing of one route to the limits.
///
/// Its state is in cells, since `serde` writes the lists through shared references.
pub(super) struct Meter<'a> {
    budget: &'a Budget,
    /// How much has been admitted since the limits were last looked at.
    unchecked_bytes: Cell<usize>,
    /// What cut the route short.
    pub(super) stop: Cell<Option<StopReason>>,
}

impl<'a> Meter<'a> {
    pub(super) fn new(budget: &'a Budget) -> Self {
        Self { budget, unchecked_bytes: Cell::new(0), stop: Cell::new(None) }
    }

    /// Returns whether a step of so many bytes may be printed. After one may not, none may.
    pub(super) fn admits(&self, bytes: usize) -> bool {
        if self.unchecked_bytes.get() > UNBROKEN_BYTES {
            if let Err(reason) = self.budget.check() {
                // The count stays high, so each later step is checked and refused too.
                self.stop.set(Some(reason));
                return false;
            }
            self.unchecked_bytes.set(0);
        }
        self.unchecked_bytes.set(self.unchecked_bytes.get() + bytes);
        true
    }
}

/// The steps of a route.
#[derive(Clone, Copy)]
pub(super) enum Steps<'a, 'g> {
    /// A route, with the network that names its vertices.
    InGraph(&'a Network, &'a Route<'g, u64>),
    /// The empty route at a vertex that the graph leaves out, by that vertex's name.
    Isolated(&'a str),
}

impl<'a> Steps<'a, '_> {
    /// Returns the names from the source to the target, as the file spells them.
    pub(super) fn vertex_names(self) -> impl Iterator<Item = Cow<'a, str>> {
        match self {
            Self::InGraph(network, route) => {
                Either::Left(route.vertices().filter_map(|vertex| network.name(vertex)))
            }
            Self::Isolated(name) => Either::Right(std::iter::once(Cow::Borrowed(name))),
        }
    }

    /// Returns the arrow that stands before each of the [names](Self::vertex_names) in words.
    pub(super) fn arrows(self, parallel: &ParallelEdges<'_>) -> impl Iterator<Item = Arrow> {
        let source = std::iter::once(Arrow::Start);
        let Self::InGraph(_, route) = self else { return Either::Right(source) };
        let steps = route.vertices().tuple_windows().zip(route.edges());
        Either::Left(source.chain(steps.map(|((tail, head), edge)| {
            if parallel.contains(tail, edge, head) { Arrow::Parallel(edge) } else { Arrow::Only }
        })))
    }

    /// Returns the [number](edge_number) of each edge.
    fn edge_numbers(self) -> impl Iterator<Item = u64> {
        match self {
            Self::InGraph(_, route) => Either::Left(route.edges().map(edge_number)),
            Self::Isolated(_) => Either::Right(std::iter::empty()),
        }
    }
}

/// Returns an edge's position among those of the file, from 1.
fn edge_number(edge: EdgeId) -> u64 {
    u64::from(edge) + 1
}

/// How a route in words comes to a vertex.
pub(super) enum Arrow {
    /// It starts there.
    Start,
    /// By the only edge that leads there from the vertex before.
    Only,
    /// By this one of several.
    Parallel(EdgeId),
}

impl Display for Arrow {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Start => f.write_str("  "),
            Self::Only => f.write_str(" > "),
            Self::Parallel(edge) => write!(f, " >[{}] ", edge_number(edge)),
        }
    }
}

/// The lists `vertices` and `edges`, written as the route unfolds, until the meter stops them.
pub(super) struct Lists<'a, 'g>(pub(super) Steps<'a, 'g>, pub(super) &'a Meter<'a>);

impl Serialize for Lists<'_, '_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let &Self(steps, meter) = self;
        let names =
            || steps.vertex_names().take_while(|name| meter.admits(name.len() + STEP_BYTES));
        let numbers = || steps.edge_numbers().take_while(|_| meter.admits(STEP_BYTES));
        let mut fields = serializer.serialize_map(None)?;
        fields.serialize_entry("vertices", &Streamed(names))?;
        fields.serialize_entry("edges", &Streamed(numbers))?;
        fields.end()
    }
}

/// A list that is written from an iterator, and never collected.
struct Streamed<F>(F);

impl<F: Fn() -> I, I: Iterator<Item: Serialize>> Serialize for Streamed<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0())
    }
}
