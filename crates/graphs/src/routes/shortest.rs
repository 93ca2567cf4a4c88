//! One shortest path, for a query that wants no second. It needs no tree, so it searches from both ends:
//! up a hierarchy if there is one, and otherwise by the engine's bidirectional Dijkstra.

use foldhash::HashMap;
use search_core::internal::{ByRank, IndexHooks, SkipOverflows};
use search_core::{
    BidirectionalBestFirst, Blind, Budget, Cost, Error, Outcome, Problem, Searcher, Stats,
    StopReason,
};

use super::search::{FoundRoute, RouteId, RouteSearch};
use crate::hierarchy::handle::Hierarchy;
use crate::model::ids::{ArcId, Vertex};
use crate::model::subgraph::Subgraph;

type Bidirectional<'g, W> = BidirectionalBestFirst<Subgraph<'g, W>, Blind<W>, Blind<W>, ByRank>;

pub(super) struct Shortest<'g, W: Cost> {
    graph: Subgraph<'g, W>,
    source: Vertex,
    target: Vertex,
    hierarchy: Option<&'g Hierarchy>,
    /// Made on first use, and kept only while a limit has stopped it.
    bidirectional: Option<Box<Bidirectional<'g, W>>>,
    arcs: Vec<ArcId>,
    lower_bound: W,
    has_skipped_overflow: bool,
    stats: Stats,
}

impl<'g, W: Cost> Shortest<'g, W> {
    pub(super) fn new(
        graph: Subgraph<'g, W>,
        source: Vertex,
        target: Vertex,
        hierarchy: Option<&'g Hierarchy>,
    ) -> Self {
        debug_assert!(hierarchy.is_none() || graph.avoided.is_none());
        Self {
            graph,
            source,
            target,
            hierarchy,
            bidirectional: None,
            arcs: Vec::new(),
            lower_bound: W::ZERO,
            has_skipped_overflow: false,
            stats: Stats::default(),
        }
    }

    /// Sets the arcs by the hierarchy, and returns their cost.
    fn climb(&mut self, hierarchy: &Hierarchy, budget: &mut Budget) -> Result<Option<W>, Error> {
        let Some(crossing) = hierarchy.cross(self.source, self.target, budget, &mut self.stats)?
        else {
            return Ok(None);
        };
        let cost: W = crossing.cost.cost();
        if cost == W::INFINITE {
            self.has_skipped_overflow = true;
            return Ok(None);
        }
        self.lower_bound = cost;
        if cost > budget.max_cost() {
            return Err(StopReason::Cost.into());
        }
        let Some(arcs) = hierarchy.unpack(crossing) else {
            self.hierarchy = None;
            return self.search_from_both_ends(budget);
        };
        // A cycle of floats may be too light to change a sum.
        let may_cycle = hierarchy.has_zero_weight() || !W::WHOLE;
        self.arcs = if may_cycle { self.without_cycles(&arcs) } else { arcs };
        Ok(Some(cost))
    }

    /// Returns a walk from the source without its cycles. Those of a shortest walk cost nothing.
    fn without_cycles(&self, walk: &[ArcId]) -> Vec<ArcId> {
        // Leaving each vertex as the walk does for the last time never leads back to one.
        let mut last_exits = HashMap::default();
        let mut vertex = self.source;
        for &arc in walk {
            last_exits.insert(vertex, arc);
            vertex = self.graph.arc(arc).to;
        }
        let mut path = Vec::new();
        let mut vertex = self.source;
        while vertex != self.target
            && let Some(arc) = last_exits.remove(&vertex)
        {
            path.push(arc);
            vertex = self.graph.arc(arc).to;
        }
        path
    }

    /// Sets the arcs by a bidirectional search, and returns their cost.
    fn search_from_both_ends(&mut self, budget: &mut Budget) -> Result<Option<W>, Error> {
        let mut index = self.graph.whole.pool.lend::<ByRank>();
        let mut search = self.bidirectional.take().unwrap_or_else(|| {
            let problem = Problem::new(self.graph, self.source).goal_states([self.target]);
            let mut search = problem.bidirectional_dijkstra().skipping_overflows().ranked();
            search.swap_index(&mut index);
            Box::new(search)
        });
        let outcome = search.run_with(budget, &mut ());
        if !matches!(outcome, Ok(Outcome::Stopped(_))) {
            search.swap_index(&mut index);
        }
        let outcome = match outcome {
            // Whether a route was among what overflowed is for the overflow check to say.
            Err(Error::Overflow) => {
                self.has_skipped_overflow = true;
                return Ok(None);
            }
            outcome => outcome?,
        };
        self.stats = outcome.stats();
        match outcome {
            Outcome::Found(path) => {
                for step in path.states().windows(2) {
                    self.arcs.extend(self.graph.lightest_arc(step[0], step[1]));
                }
                Ok(Some(path.cost()))
            }
            Outcome::Exhausted(_) => Ok(None),
            Outcome::Stopped(stopped) => {
                self.lower_bound = stopped.lower_bound();
                self.bidirectional = Some(search);
                Err(stopped.reason().into())
            }
        }
    }
}

impl<'g, W: Cost> RouteSearch<'g, W> for Shortest<'g, W> {
    /// Must not be called again once it has found the route.
    fn next_route(&mut self, budget: &mut Budget) -> Result<Option<FoundRoute<W>>, Error> {
        debug_assert!(self.arcs.is_empty());
        let cost = match self.hierarchy {
            Some(hierarchy) => self.climb(hierarchy, budget)?,
            None => self.search_from_both_ends(budget)?,
        };
        Ok(cost.map(|cost| FoundRoute { id: 0, cost }))
    }

    fn lower_bound(&self) -> W {
        self.lower_bound
    }

    fn listed_arcs(&self, _: RouteId) -> Vec<ArcId> {
        self.arcs.clone()
    }

    fn has_skipped_overflow(&self) -> bool {
        self.has_skipped_overflow
    }

    fn stats(&self) -> Stats {
        self.stats
    }
}
