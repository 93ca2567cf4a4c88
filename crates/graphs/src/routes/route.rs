//! One route. A walk can be far longer than its graph is large, so it is unfolded as it is read.

use std::fmt;
use std::iter::{self, Peekable};
use std::sync::{self, Mutex, MutexGuard, PoisonError};
use std::vec;

use search_core::Cost;

use super::search::{RouteId, RouteSearch};
use crate::model::graph::Graph;
use crate::model::ids::{ArcId, EdgeId, Vertex};

/// A route is unfolded in batches of this many steps. A lock for each step would be slow, and one
/// kept between steps would deadlock a caller who asks for the next route while reading this one.
const STEPS_PER_LOCK: usize = 1024;

/// A running method, shared with the routes that it has found: only it can unfold them.
pub(super) struct SharedSearch<'g, W> {
    graph: &'g Graph<W>,
    source: Vertex,
    search: Mutex<Box<dyn RouteSearch<'g, W> + 'g>>,
}

impl<'g, W: Cost> SharedSearch<'g, W> {
    pub(super) fn new(
        graph: &'g Graph<W>,
        source: Vertex,
        search: impl RouteSearch<'g, W> + 'g,
    ) -> Self {
        Self { graph, source, search: Mutex::new(Box::new(search)) }
    }

    pub(super) fn lock(&self) -> MutexGuard<'_, Box<dyn RouteSearch<'g, W> + 'g>> {
        // A panic in the search for one route leaves those before it readable.
        self.search.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A walk or a path. It keeps the memory of its [`Routes`](crate::Routes) alive.
///
/// Its cost is at hand, and its vertices and edges are computed each time that they are read.
#[derive(Clone)]
#[doc(alias("Path", "Walk"))]
pub struct Route<'g, W> {
    shared: sync::Arc<SharedSearch<'g, W>>,
    id: RouteId,
    cost: W,
}

impl<'g, W: Cost> Route<'g, W> {
    pub(super) fn new(shared: sync::Arc<SharedSearch<'g, W>>, id: RouteId, cost: W) -> Self {
        Self { shared, id, cost }
    }

    /// Returns the sum of the weights.
    #[doc(alias = "length")]
    pub fn cost(&self) -> W {
        self.cost
    }

    /// Returns the vertices from the source to the target, both included.
    #[doc(alias = "nodes")]
    pub fn vertices(&self) -> impl Iterator<Item = Vertex> {
        iter::once(self.shared.source).chain(self.steps().map(|step| step.head))
    }

    /// Returns the edges from the source to the target.
    pub fn edges(&self) -> impl Iterator<Item = EdgeId> {
        self.steps().map(|step| step.edge)
    }

    fn steps(&self) -> impl Iterator<Item = Step> {
        let shared = &*self.shared;
        let listed = shared.lock().listed_arcs(self.id);
        let mut cursor = Cursor { at: shared.source, listed: listed.into_iter().peekable() };
        iter::from_fn(move || cursor.next_batch(shared)).flatten()
    }
}

impl<W: fmt::Debug> fmt::Debug for Route<'_, W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Route").field("cost", &self.cost).finish_non_exhaustive()
    }
}

struct Step {
    edge: EdgeId,
    head: Vertex,
}

/// How far a route has been unfolded.
struct Cursor {
    at: Vertex,
    /// The listed arcs that are still to be taken.
    listed: Peekable<vec::IntoIter<ArcId>>,
}

impl Cursor {
    /// Returns the next steps, or `None` at the end of the route.
    fn next_batch<W: Cost>(&mut self, shared: &SharedSearch<'_, W>) -> Option<Vec<Step>> {
        let mut search = shared.lock();
        let mut tree = search.completing_tree();
        let mut batch = Vec::new();
        while batch.len() < STEPS_PER_LOCK {
            let next = match &mut tree {
                // The tree passes a vertex once at most, so a listed arc is due at the first chance.
                Some(tree) => {
                    let listed = self.listed.next_if(|&arc| shared.graph.leaves(arc, self.at));
                    listed.or_else(|| tree.tree_arc(self.at))
                }
                None => self.listed.next(),
            };
            let Some(next) = next else {
                debug_assert!(self.listed.peek().is_none(), "a listed arc was never reached");
                break;
            };
            let arc = shared.graph.arc(next);
            self.at = arc.to;
            if !shared.graph.is_stay(arc.edge) {
                batch.push(Step { edge: arc.edge, head: shared.graph.unsplit(arc.to) });
            }
        }
        if batch.is_empty() { None } else { Some(batch) }
    }
}
