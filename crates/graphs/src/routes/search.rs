//! The trait that every method of listing routes implements, and helpers that the methods share.

use search_core::internal::max_cost;
use search_core::parts::NodeId;
use search_core::{Budget, Cost, Error, Outcome, Stats};

use super::tree::shortest_path_tree::ShortestPathTree;
use crate::model::ids::ArcId;

/// The number by which a method knows one of the routes that it has found.
pub(super) type RouteId = u32;

/// A route that has just been found. Its arcs are computed only if somebody reads them.
#[derive(Clone, Copy)]
pub(super) struct FoundRoute<W> {
    pub(super) id: RouteId,
    pub(super) cost: W,
}

/// Adds costs, and remembers whether any sum did not fit.
#[derive(Default)]
pub(super) struct Overflows {
    pub(super) happened: bool,
}

impl Overflows {
    /// Returns the sum, or `None` if it overflows. A graph's weights cannot be invalid otherwise.
    #[inline(always)]
    pub(super) fn add<W: Cost>(&mut self, a: W, b: W) -> Option<W> {
        let sum = a.plus(b).ok();
        self.happened |= sum.is_none();
        sum
    }
}

/// A method that lists the routes of one query in order of cost.
pub(super) trait RouteSearch<'g, W: Cost>: Send {
    /// Returns the next route, or `None` if there are no more. After [`Error::Stopped`], calling
    /// again continues where it was.
    fn next_route(&mut self, budget: &mut Budget) -> Result<Option<FoundRoute<W>>, Error>;

    /// Returns a cost that the next route is not below.
    fn lower_bound(&self) -> W;

    /// Returns the arcs of a route in order. A method that has a
    /// [`completing_tree`](Self::completing_tree) leaves out those that follow it.
    fn listed_arcs(&self, route: RouteId) -> Vec<ArcId>;

    /// From now on, allows the method to omit or misorder the routes that cost more than this.
    fn ignore_beyond(&mut self, _max_cost: W) {}

    /// Returns the tree that routes follow wherever they take none of their listed arcs.
    fn completing_tree(&mut self) -> Option<&mut ShortestPathTree<'g, W>> {
        None
    }

    /// Returns whether something was left out because its cost overflows. The routes found are
    /// still right, but the end of the list no longer proves that there are no more.
    fn has_skipped_overflow(&self) -> bool;

    /// Returns the work done for all routes so far.
    fn stats(&self) -> Stats;
}

/// Reads the outcome of an engine's search whose goal nodes are routes. A stop becomes
/// [`Error::Stopped`], and raises `lower_bound` to what the search had proven.
pub(super) fn route_of<W: Cost>(
    outcome: Outcome<NodeId, W>,
    lower_bound: &mut W,
) -> Result<Option<FoundRoute<W>>, Error> {
    match outcome {
        Outcome::Found(found) => Ok(Some(FoundRoute { id: *found.path(), cost: found.cost() })),
        Outcome::Exhausted(_) => Ok(None),
        Outcome::Stopped(stopped) => {
            *lower_bound = max_cost(*lower_bound, stopped.lower_bound());
            Err(stopped.reason().into())
        }
    }
}

/// Returns what a resumed search has added to its figures, which count from its first run.
pub(super) fn work_since(before: Stats, mut now: Stats) -> Stats {
    now.expanded -= before.expanded;
    now.generated -= before.generated;
    now
}

/// The arcs of some routes, by [`RouteId`]. As a search, it has nothing left to find.
pub(super) struct Listed(pub(super) Vec<Vec<ArcId>>);

impl<W: Cost> RouteSearch<'_, W> for Listed {
    fn next_route(&mut self, _: &mut Budget) -> Result<Option<FoundRoute<W>>, Error> {
        Ok(None)
    }

    fn lower_bound(&self) -> W {
        W::INFINITE
    }

    fn listed_arcs(&self, route: RouteId) -> Vec<ArcId> {
        self.0[route as usize].clone()
    }

    fn has_skipped_overflow(&self) -> bool {
        false
    }

    fn stats(&self) -> Stats {
        Stats::default()
    }
}

/// Returns the work of two searches that hold their memory at the same time.
pub(super) fn together(one: Stats, other: Stats) -> Stats {
    let mut total = one;
    total += other;
    total.peak_memory = one.peak_memory + other.peak_memory;
    total
}
