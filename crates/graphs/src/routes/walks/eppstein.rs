//! K shortest walks by Eppstein's method ("Finding the k shortest paths", SIAM Journal on
//! Computing, 1998), with its heaps built on first use (Jiménez and Marzal, "A lazy version of
//! Eppstein's K shortest paths algorithm").
//!
//! Every node of the [path graph](super::path_graph) is a walk, so Dijkstra's algorithm on it gives
//! one for each expansion. The search pauses at each, and the heap that its expansion will need is
//! built when the next is asked for.

use search_core::internal::{BestFirstHooks, BudgetHooks, SkipOverflows, max_cost};
use search_core::parts::TreeStore;
use search_core::{BestFirst, Blind, Budget, Cost, Error, Goal, Problem, Stats};

use super::path_graph::{Change, PathGraph, Walk};
use super::sidetracks::SidetrackHeaps;
use crate::model::ids::{ArcId, Vertex};
use crate::routes::search::{FoundRoute, RouteId, RouteSearch, route_of, together};
use crate::routes::tree::shortest_path_tree::ShortestPathTree;

struct AnyWalk;

impl Goal<Walk> for AnyWalk {
    #[inline(always)]
    fn is_goal(&self, walk: &Walk) -> bool {
        *walk != Walk::Root
    }
}

/// Lists walks. A walk's [`RouteId`] is its node in the search.
pub(crate) struct Eppstein<'g, W: Cost> {
    /// No walk is reached twice, so the store need not look for duplicates.
    search: BestFirst<PathGraph<'g, W>, AnyWalk, Blind<W>, TreeStore<Walk, W>>,
    /// The walk that was found last, which the search expands next.
    newest: Walk,
    /// What the search had proven when it was last stopped.
    lower_bound: W,
}

impl<'g, W: Cost> Eppstein<'g, W> {
    pub(crate) fn new(tree: ShortestPathTree<'g, W>, source: Vertex) -> Self {
        let path_graph = PathGraph { heaps: SidetrackHeaps::new(tree), source };
        let problem = Problem::new(path_graph, Walk::Root).with_goal(AnyWalk);
        let search = problem.dijkstra().skipping_overflows().with_store(TreeStore::default());
        Self { search, newest: Walk::Root, lower_bound: W::ZERO }
    }

    /// Builds what the children of the newest walk are made from. A space cannot do that for
    /// itself, since it is expanded through a shared reference and without a budget.
    fn prepare_expansion(&mut self, budget: &mut Budget) -> Result<(), Error> {
        let search_bytes = self.search.stats().peak_memory;
        let vertex = self.search.space().rejoins_tree_at(self.newest);
        let heaps = &mut self.search.space_mut().heaps;
        if self.newest == Walk::Root {
            budget.with_held(heaps.own_bytes(), |budget| heaps.tree.distance(vertex, budget))?;
        } else if heaps.heap_of(vertex).is_none() {
            budget.with_held(search_bytes, |budget| heaps.build(vertex, budget))?;
        }
        Ok(())
    }
}

impl<'g, W: Cost> RouteSearch<'g, W> for Eppstein<'g, W> {
    fn next_route(&mut self, budget: &mut Budget) -> Result<Option<FoundRoute<W>>, Error> {
        self.prepare_expansion(budget)?;
        let heaps = &self.search.space().heaps;
        let held = heaps.own_bytes() + heaps.tree.search_bytes();
        let outcome = budget.with_held(held, |budget| self.search.next_goal(budget, &mut ()))?;
        let found = route_of(outcome, &mut self.lower_bound)?;
        if let Some(route) = found
            && let Some(walk) = self.search.trail(route.id).next()
        {
            self.newest = walk;
        }
        Ok(found)
    }

    fn lower_bound(&self) -> W {
        let PathGraph { heaps, source } = self.search.space();
        max_cost(self.lower_bound, heaps.tree.lower_bound(*source))
    }

    /// Returns the walk's sidetracks: its own last, and that of each ancestor whose child did not
    /// replace it.
    fn listed_arcs(&self, route: RouteId) -> Vec<ArcId> {
        let heaps = &self.search.space().heaps;
        let mut arcs = Vec::new();
        let mut was_replaced = false;
        for walk in self.search.trail(route) {
            let Walk::Sidetracked { last, change, .. } = walk else { break };
            if !was_replaced {
                arcs.push(heaps.sidetrack(last).arc);
            }
            was_replaced = change == Change::Replaces;
        }
        arcs.reverse();
        arcs
    }

    fn completing_tree(&mut self) -> Option<&mut ShortestPathTree<'g, W>> {
        Some(&mut self.search.space_mut().heaps.tree)
    }

    fn ignore_beyond(&mut self, max_cost: W) {
        self.search.space_mut().heaps.tree.ignore_beyond(max_cost);
    }

    fn has_skipped_overflow(&self) -> bool {
        let heaps = &self.search.space().heaps;
        self.search.has_skipped_overflow()
            || heaps.overflows.happened
            || heaps.tree.has_skipped_overflow()
    }

    fn stats(&self) -> Stats {
        let heaps = &self.search.space().heaps;
        let mut stats = self.search.stats();
        stats.peak_memory += heaps.own_bytes();
        together(stats, heaps.tree.stats())
    }
}
