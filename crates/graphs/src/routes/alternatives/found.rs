//! The result of a search for alternatives.

use search_core::{Cost, Stats, StopReason};

use crate::routes::route::Route;

/// What [`RouteQuery::alternatives`](crate::RouteQuery::alternatives) has found.
#[derive(Clone, Debug)]
pub struct Alternatives<'g, W> {
    pub(super) routes: Vec<Alternative<'g, W>>,
    pub(super) stopped: Option<StopReason>,
    pub(super) lower_bound: W,
    pub(super) stats: Stats,
}

impl<'g, W: Cost> Alternatives<'g, W> {
    /// Returns the routes, cheapest first. The first is a shortest one. If any was asked for and the search was
    /// not [`stopped`](Self::stopped), an empty list proves that the query allows no route. A short list does
    /// not prove that no other would qualify.
    pub fn routes(&self) -> &[Alternative<'g, W>] {
        &self.routes
    }

    /// Returns the limit that ended the search early, if one did.
    pub fn stopped(&self) -> Option<StopReason> {
        self.stopped
    }

    /// Returns a cost below which the query allows no route: that of the first, if there is one.
    pub fn lower_bound(&self) -> W {
        self.lower_bound
    }

    /// Returns the work done.
    pub fn stats(&self) -> Stats {
        self.stats
    }
}

/// One of some [`Alternatives`].
#[derive(Clone, Debug)]
pub struct Alternative<'g, W> {
    pub(super) route: Route<'g, W>,
    pub(super) stretch: f64,
    pub(super) overlap: f64,
}

impl<'g, W> Alternative<'g, W> {
    /// Returns the route, which repeats no vertex.
    pub fn route(&self) -> &Route<'g, W> {
        &self.route
    }

    /// Returns its cost as a multiple of the shortest route's; 1 if both are zero.
    pub fn stretch(&self) -> f64 {
        self.stretch
    }

    /// Returns its greatest overlap with a route before it in the list; 0 for the first.
    pub fn overlap(&self) -> f64 {
        self.overlap
    }
}
