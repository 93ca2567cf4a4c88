//! K shortest walks as the textbooks find them: A* over partial walks, under exact distances to the
//! target. The i-th expansion of a vertex is the i-th shortest walk to it, so k of them are enough.

use std::hash::{Hash, Hasher};

use search_core::internal::memory::vec_bytes;
use search_core::internal::{BestFirstHooks, BudgetHooks, SkipOverflows, max_cost};
use search_core::parts::{NodeId, Store, TreeStore};
use search_core::{
    BestFirst, Budget, Cost, Error, Goal, Heuristic, Problem, Space, Stats, Successors,
};

use crate::model::ids::{ArcId, Vertex};
use crate::model::subgraph::Subgraph;
use crate::routes::search::{FoundRoute, RouteId, RouteSearch, route_of, together};
use crate::routes::tree::backward_search::BackwardSearch;

/// The last arc of the empty walk.
const NO_ARC: ArcId = ArcId::MAX;

/// The end of a partial walk. The rest of it is the chain of its parents in the store.
#[derive(Clone, Copy, PartialEq)]
struct WalkEnd<W> {
    vertex: Vertex,
    last_arc: ArcId,
    /// The distance from `vertex` to the target, carried here since the heuristic has no tree.
    distance: W,
}

// `astar` asks for these two on behalf of its default store, which is replaced before it is used.
impl<W: Cost> Eq for WalkEnd<W> {}

impl<W> Hash for WalkEnd<W> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.last_arc.hash(hasher);
    }
}

/// The walks from the source that can still reach the target.
struct PartialWalks<'g, W: Cost> {
    graph: Subgraph<'g, W>,
    tree: BackwardSearch<'g, W>,
}

impl<W: Cost> Space for PartialWalks<'_, W> {
    type State = WalkEnd<W>;
    type Action = ();
    type Cost = W;

    #[inline(always)]
    fn successors(&self, end: &WalkEnd<W>, next: &mut impl Successors<Self>) {
        debug_assert!(self.tree.is_complete());
        for (id, arc) in self.graph.arcs(end.vertex) {
            // A cycle that cannot reach the target would otherwise be walked k times.
            if let Some(distance) = self.tree.known_distance(arc.to) {
                next.push((), WalkEnd { vertex: arc.to, last_arc: id, distance }, arc.weight);
            }
        }
    }
}

struct EndsAt(Vertex);

impl<W> Goal<WalkEnd<W>> for EndsAt {
    fn is_goal(&self, end: &WalkEnd<W>) -> bool {
        end.vertex == self.0
    }
}

struct ExactDistance;

impl<W: Cost> Heuristic<WalkEnd<W>, ()> for ExactDistance {
    type Cost = W;
    type Memo = ();

    fn evaluate(&self, end: &WalkEnd<W>) -> (W, ()) {
        (end.distance, ())
    }
}

/// Keeps every partial walk as a node of its own, but lets only `k` of them leave each vertex.
struct KExpansionsStore<W> {
    walks: TreeStore<WalkEnd<W>, W>,
    /// The vertex of each node, for [`Store::close`], which has no space to ask `walks` with.
    vertex_of: Vec<Vertex>,
    /// How many walks to each vertex have left the queue.
    expansions: Vec<usize>,
    k: usize,
}

impl<'g, W: Cost> Store<PartialWalks<'g, W>> for KExpansionsStore<W> {
    fn reset(&mut self, space: &PartialWalks<'g, W>) -> Result<(), Error> {
        self.vertex_of = Vec::new();
        self.expansions = vec![0; space.graph.vertex_count()];
        self.walks.reset(space)
    }

    #[inline(always)]
    fn relax(
        &mut self,
        space: &PartialWalks<'g, W>,
        end: WalkEnd<W>,
        g: W,
        parent: Option<NodeId>,
    ) -> Result<Option<NodeId>, Error> {
        if self.expansions[end.vertex as usize] >= self.k {
            return Ok(None);
        }
        // A tree store takes every walk, and numbers them in order.
        self.vertex_of.push(end.vertex);
        self.walks.relax(space, end, g, parent)
    }

    #[inline(always)]
    fn close(&mut self, node: NodeId) -> Option<W> {
        let vertex = self.vertex_of[node as usize];
        self.expansions[vertex as usize] += 1;
        // This walk may have been queued before its vertex reached k expansions.
        if self.expansions[vertex as usize] > self.k {
            return None;
        }
        Store::<PartialWalks<'g, W>>::close(&mut self.walks, node)
    }

    fn closed(&self, _: &PartialWalks<'g, W>, _: &WalkEnd<W>) -> Option<(NodeId, W)> {
        None
    }

    fn state(&self, space: &PartialWalks<'g, W>, node: NodeId) -> WalkEnd<W> {
        self.walks.state(space, node)
    }

    fn parent(&self, node: NodeId) -> Option<NodeId> {
        Store::<PartialWalks<'g, W>>::parent(&self.walks, node)
    }

    fn bytes(&self, space: &PartialWalks<'g, W>, extra: usize) -> usize {
        self.walks.bytes(space, extra)
            + vec_bytes(&self.vertex_of, extra)
            + vec_bytes(&self.expansions, 0)
    }
}

/// Lists the first k walks. A walk's [`RouteId`] is its last node in the search.
pub(crate) struct AStarWalks<'g, W: Cost> {
    search: BestFirst<PartialWalks<'g, W>, EndsAt, ExactDistance, KExpansionsStore<W>>,
    source: Vertex,
    /// How many of the k walks are still to come.
    remaining: usize,
    /// What the search had proven when it was last stopped.
    lower_bound: W,
}

impl<'g, W: Cost> AStarWalks<'g, W> {
    pub(crate) fn new(graph: Subgraph<'g, W>, source: Vertex, target: Vertex, k: usize) -> Self {
        // The source's distance is not known yet. Alone in the queue, it needs none.
        let empty_walk = WalkEnd { vertex: source, last_arc: NO_ARC, distance: W::ZERO };
        let tree = BackwardSearch::new(graph, target, None);
        let problem =
            Problem::new(PartialWalks { graph, tree }, empty_walk).with_goal(EndsAt(target));
        let store = KExpansionsStore {
            walks: TreeStore::default(),
            vertex_of: Vec::new(),
            expansions: Vec::new(),
            k,
        };
        let search =
            problem.with_heuristic(ExactDistance).astar().skipping_overflows().with_store(store);
        Self { search, source, remaining: k, lower_bound: W::ZERO }
    }
}

impl<'g, W: Cost> RouteSearch<'g, W> for AStarWalks<'g, W> {
    fn next_route(&mut self, budget: &mut Budget) -> Result<Option<FoundRoute<W>>, Error> {
        if self.remaining == 0 {
            return Ok(None);
        }
        let tree = &mut self.search.space_mut().tree;
        tree.complete(budget)?;
        let tree_bytes = tree.bytes();
        let outcome = budget.with_held(tree_bytes, |budget| self.search.next_goal(budget, &mut ()));
        let found = route_of(outcome?, &mut self.lower_bound)?;
        if found.is_some() {
            self.remaining -= 1;
        }
        Ok(found)
    }

    fn lower_bound(&self) -> W {
        max_cost(self.lower_bound, self.search.space().tree.lower_bound(self.source))
    }

    fn listed_arcs(&self, route: RouteId) -> Vec<ArcId> {
        let backwards = self.search.trail(route).map(|end| end.last_arc);
        let mut arcs: Vec<_> = backwards.filter(|&arc| arc != NO_ARC).collect();
        arcs.reverse();
        arcs
    }

    fn ignore_beyond(&mut self, max_cost: W) {
        self.search.space_mut().tree.horizon = max_cost;
    }

    fn has_skipped_overflow(&self) -> bool {
        let tree = &self.search.space().tree;
        // After the k-th walk the list ends by request, and claims nothing about further ones.
        self.remaining > 0 && (self.search.has_skipped_overflow() || tree.has_skipped_overflow())
    }

    fn stats(&self) -> Stats {
        together(self.search.stats(), self.search.space().tree.stats())
    }
}
