//! Whether a list of routes is complete, once some costs have overflowed.
//!
//! A search leaves out whatever overflows, since that is more expensive than any route it can
//! report. If its list then ends, what was left out may have been a further route, or a way that
//! leads nowhere. The number of routes does not depend on the weights, so listing them again
//! without any settles it.

use search_core::internal::BudgetHooks;
use search_core::{Budget, Cost, Error, StopReason};

use super::paths::postponed::Postponed;
use super::search::RouteSearch;
use super::tree::shortest_path_tree::ShortestPathTree;
use super::walks::eppstein::Eppstein;
use crate::model::ids::Vertex;
use crate::model::subgraph::Subgraph;

#[derive(Clone, Copy)]
pub(super) enum RouteKind {
    Walk,
    SimplePath,
}

/// The query behind a list of routes, kept so that the routes can be counted again without weights.
pub(super) struct OverflowCheck<'g, W> {
    pub(super) graph: Subgraph<'g, W>,
    pub(super) source: Vertex,
    pub(super) target: Vertex,
    pub(super) kind: RouteKind,
}

impl<W: Cost> OverflowCheck<'_, W> {
    /// Fails if a list has ended after `count` routes only because the next one's cost overflows.
    pub(super) fn confirm_end(&self, count: usize, budget: &Budget) -> Result<(), Error> {
        if !self.exceeds(count, budget)? {
            return Ok(());
        }
        if budget.max_cost::<W>() < W::INFINITE {
            return Err(StopReason::Cost.into());
        }
        Err(Error::Overflow)
    }

    /// Returns whether there are more than `count` routes, whatever they cost.
    fn exceeds(&self, count: usize, budget: &Budget) -> Result<bool, Error> {
        let whole = self.graph.whole.without_weights();
        let tree =
            ShortestPathTree::searched(Subgraph { whole: &whole, ..self.graph }, self.target);
        let mut search: Box<dyn RouteSearch<'_, W>> = match self.kind {
            // Any type of cost subtracts zeros exactly.
            RouteKind::Walk => Box::new(Eppstein::new(tree, self.source)),
            RouteKind::SimplePath => Box::new(Postponed::new(tree, self.source)),
        };
        // This is not resumed after a stop, so it ignores the node limit, which could otherwise
        // keep it from ever finishing.
        let budget = &mut budget.for_preparation().start();
        for _ in 0..=count {
            if search.next_route(budget)?.is_none() {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
