//! The parts of one route's line: its steps, its JSON, and the meter that may cut it short.

use std::borrow::Cow;
use std::cell::Cell;
use std::fmt::{self, Display};
use std::io::{self, Write};

use graphs::read::Network;
use graphs::{EdgeId, Route};
use itertools::{Either, Itertools};
use search_core::{Budget, StopReason};
use serde::{Serialize, Serializer};
use serde_json::Number;

use super::parallel_edges::ParallelEdges;
use crate::json::stop_reason_name;

/// A route's line of up to this size is always printed whole. In a longer one, the limits are looked
/// at each time that about so much more is written, which takes some tens of milliseconds.
const UNBROKEN_BYTES: usize = 4 << 20;
/// About what a step takes in a line, besides its vertex's name.
pub(super) const STEP_BYTES: usize = 4;

/// A line of a query's answer, unless it is a [`LongRouteJson`].
#[derive(Serialize)]
#[serde(tag = "status", rename_all = "lowercase")]
pub(super) enum RouteJson<'a, 'g> {
    /// A route. `--costs-only` leaves out its lists.
    Solved {
        query: u64,
        rank: u64,
        cost: Number,
        /// Whether no route of this rank is cheaper, which is not known of an alternative.
        optimal: bool,
        #[serde(skip_serializing_if = "Option::is_none")]
        stretch: Option<f64>,
        #[serde(skip_serializing_if = "Option::is_none")]
        overlap: Option<f64>,
        #[serde(skip_serializing_if = "Option::is_none")]
        vertices: Option<Vertices<'a, 'g>>,
        #[serde(skip_serializing_if = "Option::is_none")]
        edges: Option<Edges<'a, 'g>>,
        /// The name of the measure that is summed, or `null` if each edge costs 1.
        weight: Option<&'a str>,
    },
    /// The end of a list that a limit stopped.
    Stopped {
        query: u64,
        /// That of the route which was being looked for.
        rank: u64,
        reason: &'static str,
        lower_bound: Number,
        weight: Option<&'a str>,
    },
    /// There is no route, or under `--kth` there are fewer than k.
    Unsolvable { query: u64 },
}

/// The line of a long route. Its `status` follows the lists, as only then is it known.
#[derive(Serialize)]
pub(super) struct LongRouteJson<'a, 'g> {
    pub(super) query: u64,
    pub(super) rank: u64,
    pub(super) weight: Option<&'a str>,
    #[serde(flatten)]
    pub(super) difference: Option<Difference>,
    pub(super) vertices: Vertices<'a, 'g>,
    pub(super) edges: Edges<'a, 'g>,
    #[serde(flatten)]
    pub(super) ending: Ending<'a>,
}

/// How an alternative compares with the routes before it.
#[derive(Clone, Copy, Serialize)]
pub(super) struct Difference {
    pub(super) stretch: f64,
    pub(super) overlap: f64,
}

/// The last fields of a [`LongRouteJson`].
#[derive(Serialize)]
#[serde(tag = "status", rename_all = "lowercase")]
enum EndingJson<'a> {
    /// Both lists are whole.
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

/// A buffer that refuses to grow past [`UNBROKEN_BYTES`]. Writing a line into it tells whether the
/// line is short, in bounded time even if the route has billions of steps.
#[derive(Default)]
pub(super) struct ShortLine(pub(super) Vec<u8>);

impl Write for ShortLine {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_all(bytes)?;
        Ok(bytes.len())
    }

    #[inline]
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        if self.0.len() + bytes.len() > UNBROKEN_BYTES {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        self.0.extend_from_slice(bytes);
        Ok(())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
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

/// The list `vertices`, written as the route unfolds. With a meter, it ends where that stops it.
pub(super) struct Vertices<'a, 'g>(pub(super) Steps<'a, 'g>, pub(super) Option<&'a Meter<'a>>);

impl Serialize for Vertices<'_, '_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(steps, meter) = self;
        let names = steps.vertex_names();
        match meter {
            Some(meter) => serializer
                .collect_seq(names.take_while(|name| meter.admits(name.len() + STEP_BYTES))),
            None => serializer.collect_seq(names),
        }
    }
}

/// The list `edges`, written as the route unfolds. With a meter, it ends where that stops it.
pub(super) struct Edges<'a, 'g>(pub(super) Steps<'a, 'g>, pub(super) Option<&'a Meter<'a>>);

impl Serialize for Edges<'_, '_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(steps, meter) = self;
        let numbers = steps.edge_numbers();
        match meter {
            Some(meter) => serializer.collect_seq(numbers.take_while(|_| meter.admits(STEP_BYTES))),
            None => serializer.collect_seq(numbers),
        }
    }
}
