//! Routes that are known already, for a [`Route`](crate::Route) to be read from.

use search_core::{Budget, Cost, Error, Stats};

use super::search::{FoundRoute, RouteId, RouteSearch};
use crate::model::ids::ArcId;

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
