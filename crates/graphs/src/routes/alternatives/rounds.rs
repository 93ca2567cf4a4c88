//! The request for alternatives, and the rounds that answer it.

use std::sync;

use search_core::internal::BudgetHooks;
use search_core::{Budget, Cost, Limits, StopReason};

use super::penalties::PenalisedSearch;
use super::selection::{Candidate, Selection};
use crate::model::error::Error;
use crate::model::subgraph::Subgraph;
use crate::routes::overflow_check::RouteKind;
use crate::routes::query::RouteQuery;
use crate::routes::route::{Route, SharedSearch};
use crate::routes::search::{Listed, RouteId};
use crate::routes::tree::shortest_path_tree::ShortestPathTree;

/// The stretch of a query that sets none. People seldom take a detour of more than a quarter.
const DEFAULT_STRETCH: f64 = 1.25;

/// The search ends after this many rounds in a row keep no route. By then, edges that every
/// candidate takes cost nearly seven times their weight.
const MAX_FRUITLESS_ROUNDS: usize = 20;

/// The most routes that [`RouteQuery::alternatives`] gives. On a lattice, ever more qualify, and each must be compared
/// with all before it.
pub const MAX_ALTERNATIVES: usize = 1000;

/// The result of [`RouteQuery::alternatives`].
#[derive(Clone, Debug)]
pub struct Alternatives<'g, W> {
    routes: Vec<Alternative<'g, W>>,
    /// The limit that ended the search early, if one did.
    pub stopped: Option<StopReason>,
    /// A cost below which the query allows no route: that of the first route, if there is one.
    pub lower_bound: W,
}

impl<'g, W> Alternatives<'g, W> {
    /// Returns the routes, cheapest first. The first is a shortest one. If any was asked for and the search was
    /// not [`stopped`](Self::stopped), an empty list proves that the query allows no route. A short list does
    /// not prove that no other would qualify.
    pub fn routes(&self) -> &[Alternative<'g, W>] {
        &self.routes
    }
}

/// One of some [`Alternatives`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Alternative<'g, W> {
    /// The route, which repeats no vertex.
    pub route: Route<'g, W>,
    /// Its cost as a multiple of the shortest route's; 1 if both are zero.
    pub stretch: f64,
    /// Its greatest overlap with a route before it in the list; 0 for the first.
    pub overlap: f64,
}

impl<'g, W: Cost> RouteQuery<'g, '_, W> {
    /// Finds up to `k` simple paths that differ from each other, but never more than 1,000. The first is a shortest.
    ///
    /// The *overlap* of two routes is the cost of the edges that they share, over the cost of the
    /// cheaper. No two overlap by more than `max_overlap`, and none passes the query's greatest
    /// cost or [stretch](Self::max_stretch), which here is 1.25 unless it is set. Two vertices are
    /// always joined by their lightest edge, so a parallel edge does not count as a difference.
    ///
    /// The method is a heuristic one. It may miss routes that qualify, and those after the first need not
    /// be the cheapest that do. Each takes at most 20 runs of A*. `limits` replace any from
    /// [`within`](Self::within). A cost limit among them stops the search if the first route passes it, and otherwise acts as the query's greatest cost does.
    ///
    /// # Errors
    ///
    /// As for [`walks`](Self::walks); [`Error::BadOverlap`]; the shortest route's cost overflows; or the
    /// weights are of a custom type, which cannot be multiplied.
    ///
    /// # Examples
    ///
    /// ```
    /// use search_core::Limits;
    ///
    /// // Two roads from 0 to 3, and on the first a bypass from 0 to 1.
    /// let edges = [(0, 1, 2), (0, 4, 1), (4, 1, 2), (1, 3, 18), (0, 2, 12), (2, 3, 12)];
    /// let graph = graphs::Graph::undirected(5, edges)?;
    /// let found = graph.between(0, 3).alternatives(3, 0.5, &Limits::new())?;
    /// let [first, second] = found.routes() else { panic!("the bypass overlaps too much") };
    /// assert!(first.route.vertices().eq([0, 1, 3]));
    /// assert!(second.route.vertices().eq([0, 2, 3]));
    /// assert_eq!((second.stretch, second.overlap), (1.2, 0.0));
    /// # Ok::<(), graphs::Error>(())
    /// ```
    #[doc(alias("diverse", "dissimilar", "penalty method"))]
    pub fn alternatives(
        mut self,
        k: usize,
        max_overlap: f64,
        limits: &Limits,
    ) -> Result<Alternatives<'g, W>, Error> {
        if !(0.0..=1.0).contains(&max_overlap) {
            return Err(Error::BadOverlap { overlap: max_overlap });
        }
        if !W::PRIMITIVE {
            let method = "the penalty method";
            return Err(
                search_core::Error::UnsuitableCost { method, need: "multiplication" }.into()
            );
        }
        self.cutoff.max_stretch.get_or_insert(DEFAULT_STRETCH);
        self.cutoff.max_routes = self.cutoff.max_routes.min(k).min(MAX_ALTERNATIVES);
        let query = self.checked(RouteKind::SimplePath)?;

        let mut rounds = Rounds {
            query,
            selection: Selection::new(query.graph, max_overlap),
            lower_bound: W::ZERO,
        };
        let mut budget = limits.start();
        let stopped = match budget.allowing_any_stop(|budget| rounds.run(budget)) {
            Ok(()) => None,
            Err(error) => Some(budget.check_stop(error.into_stop()?)?),
        };
        Ok(rounds.conclude(stopped))
    }
}

struct Rounds<'g, 'l, W> {
    query: RouteQuery<'g, 'l, W>,
    selection: Selection<'g, W>,
    lower_bound: W,
}

impl<'g, W: Cost> Rounds<'g, '_, W> {
    fn run(&mut self, budget: &mut Budget) -> Result<(), search_core::Error> {
        let RouteQuery { graph, source, target, cutoff, hierarchy, .. } = self.query;
        if cutoff.max_routes == 0 || self.query.avoids_an_end() {
            return Ok(());
        }
        let mut tree = self.query.tree()?;
        let Some(shortest) = self.find_shortest(&mut tree, budget)? else { return Ok(()) };

        // The rounds stray far from the shortest route, where a tree that was grown along it gives
        // poor estimates.
        if let Some(hierarchy) = hierarchy
            && graph.avoided.is_some()
        {
            tree = ShortestPathTree::prepared(Subgraph::all_of(graph.whole), target, hierarchy)?;
        }
        let max_cost = cutoff.max_cost_given(shortest.cost);
        let mut search = PenalisedSearch::new(graph, source, tree, &shortest, max_cost);
        search.penalise(&shortest.arcs);
        self.selection.offer(shortest);

        let max_cost = search_core::internal::min_cost(max_cost, budget.max_cost());
        let mut fruitless_rounds = 0;
        while self.selection.len() < cutoff.max_routes && fruitless_rounds < MAX_FRUITLESS_ROUNDS {
            // A search checks the limits only once in many nodes, and comparing routes counts no
            // nodes.
            budget.check()?;
            let held = self.selection.bytes();
            let round = budget.with_held(held, |budget| search.shortest(budget));
            let Some(arcs) = round? else { break };
            search.penalise(&arcs);
            fruitless_rounds += 1;
            if let Some(candidate) = Candidate::weigh(graph, arcs)
                && candidate.cost <= max_cost
                && self.selection.offer(candidate)
            {
                fruitless_rounds = 0;
            }
        }
        Ok(())
    }

    /// Follows the tree from the source. Unlike a round, that is exact for any weights.
    fn find_shortest(
        &mut self,
        tree: &mut ShortestPathTree<'g, W>,
        budget: &mut Budget,
    ) -> Result<Option<Candidate<W>>, search_core::Error> {
        let RouteQuery { graph, source, cutoff, .. } = self.query;
        budget.check()?;
        let distance = tree.distance(source, budget);
        self.lower_bound = tree.lower_bound(source);
        let Some(cost) = distance? else {
            if tree.has_skipped_overflow() && cutoff.max_cost == W::INFINITE {
                self.query.overflow_check(RouteKind::SimplePath).confirm_end(0, budget)?;
            }
            return Ok(None);
        };
        if cost > cutoff.max_cost {
            return Ok(None);
        }
        if cost > budget.max_cost() {
            return Err(StopReason::Cost.into());
        }
        let mut arcs = Vec::new();
        let mut vertex = source;
        while let Some(arc) = tree.tree_arc(vertex) {
            arcs.push(arc);
            vertex = graph.arc(arc).to;
        }
        Ok(Some(Candidate { arcs, cost }))
    }

    fn conclude(self, stopped: Option<StopReason>) -> Alternatives<'g, W> {
        let Self { query, selection, lower_bound } = self;
        let selected = selection.into_cheapest_first();
        let arcs = selected.iter().map(|(route, _)| route.arcs.clone()).collect();
        let shared =
            sync::Arc::new(SharedSearch::new(query.graph.whole, query.source, Listed(arcs)));
        let mut routes = Vec::new();
        for (id, (Candidate { cost, .. }, overlap)) in selected.into_iter().enumerate() {
            let route = Route::new(sync::Arc::clone(&shared), id as RouteId, cost);
            let is_shortest = cost == lower_bound;
            let stretch = if is_shortest { 1.0 } else { cost.to_f64() / lower_bound.to_f64() };
            routes.push(Alternative { route, stretch, overlap });
        }
        Alternatives { routes, stopped, lower_bound }
    }
}
