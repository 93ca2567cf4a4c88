//! The search of one round: A* on the graph with penalties.
//!
//! A penalty only raises a weight, so the true distances to the target are a consistent heuristic in every
//! round. Penalised costs are floats, whatever the graph's are: rounding a tenth up would double a weight of
//! 1, and rounding it down would leave that as it is.

use std::cell::RefCell;

use search_core::internal::RankedStore;
use search_core::internal::{BudgetHooks, SkipOverflows};
use search_core::parts::HeapQueue;
use search_core::{Budget, Cost, Error, Heuristic, Problem, Space, Successors};

use super::selection::Candidate;
use crate::model::ids::{ArcId, Vertex, rank_by_number};
use crate::model::pool::{Lent, Table};
use crate::model::subgraph::Subgraph;
use crate::routes::tree::shortest_path_tree::ShortestPathTree;

/// Each use multiplies an edge's weight by this. A larger step takes fewer rounds, but jumps over the good
/// routes to long detours.
const PENALTY_FACTOR: f64 = 1.1;

struct PenalisedGraph<'g, W> {
    graph: Subgraph<'g, W>,
    /// For each edge, how many rounds have taken it or one parallel to it. It saturates.
    uses: Lent<Table<u8>>,
    /// What an edge's weight is raised by, as a multiple of itself, for each number of uses.
    surcharges: Box<[f64; 256]>,
    /// What an edge of zero weight is penalised as, since no factor would ever make it more
    /// expensive.
    typical_weight: f64,
    /// No route that qualifies has a heavier edge.
    max_cost: W,
}

impl<W: Cost> Space for PenalisedGraph<'_, W> {
    type State = Vertex;
    type Action = ();
    type Cost = f64;

    #[inline(always)]
    fn successors(&self, &vertex: &Vertex, next: &mut impl Successors<Self>) {
        for (_, arc) in self.graph.arcs(vertex) {
            let mut weight = arc.weight.to_f64();
            let uses = self.uses[arc.edge as usize];
            if uses > 0 {
                let base = if arc.weight == W::ZERO { self.typical_weight } else { weight };
                weight += base * self.surcharges[usize::from(uses)];
            }
            if arc.weight <= self.max_cost {
                next.push((), arc.to, weight);
            }
        }
    }
}

rank_by_number!(PenalisedGraph<'_, W> where W: Cost, |space| space.graph.vertex_count());

/// The `RefCell` is needed because `evaluate` takes `&self`, but may compute a distance.
struct TrueDistance<'g, W: Cost> {
    tree: RefCell<ShortestPathTree<'g, W>>,
    /// No route that qualifies has a vertex that is further from the target.
    max_cost: W,
}

impl<W: Cost> Heuristic<Vertex, ()> for TrueDistance<'_, W> {
    type Cost = f64;
    type Memo = ();

    #[inline(always)]
    fn evaluate(&self, &vertex: &Vertex) -> (f64, ()) {
        let estimate = self.tree.borrow_mut().estimate(vertex);
        let is_dead_end = estimate == W::INFINITE || estimate > self.max_cost;
        (if is_dead_end { f64::INFINITE } else { estimate.to_f64() }, ())
    }
}

pub(super) struct PenalisedSearch<'g, W: Cost> {
    space: PenalisedGraph<'g, W>,
    source: Vertex,
    heuristic: TrueDistance<'g, W>,
    /// The store and the queue serve one round after another.
    store: Lent<RankedStore<f64>>,
    queue: HeapQueue<f64>,
}

impl<'g, W: Cost> PenalisedSearch<'g, W> {
    /// Begins with no penalties. The `tree` may be that of a graph in which less is avoided.
    pub(super) fn new(
        graph: Subgraph<'g, W>,
        source: Vertex,
        tree: ShortestPathTree<'g, W>,
        shortest: &Candidate<W>,
        max_cost: W,
    ) -> Self {
        let mut typical_weight = 1.0;
        if shortest.cost > W::ZERO {
            typical_weight = shortest.cost.to_f64() / shortest.arcs.len() as f64;
        }
        let uses = graph.whole.pool.zeros(graph.whole.edge_count());
        let surcharges =
            Box::new(std::array::from_fn(|uses| PENALTY_FACTOR.powi(uses as i32) - 1.0));
        Self {
            space: PenalisedGraph { graph, uses, surcharges, typical_weight, max_cost },
            source,
            heuristic: TrueDistance { tree: RefCell::new(tree), max_cost },
            store: graph.whole.pool.lend(),
            queue: HeapQueue::default(),
        }
    }

    /// Makes a route more expensive. Parallel edges are penalised too, or the next round would just
    /// switch to one of them.
    pub(super) fn penalise(&mut self, route: &[ArcId]) {
        let PenalisedGraph { graph, uses, .. } = &mut self.space;
        let mut tail = self.source;
        for &arc in route {
            let head = graph.arc(arc).to;
            for (_, twin) in graph.arcs(tail) {
                if twin.to == head {
                    let before = uses[twin.edge as usize];
                    uses.set(twin.edge, before.saturating_add(1));
                }
            }
            tail = head;
        }
    }

    /// Returns the arcs of the route that is shortest under the penalties.
    pub(super) fn shortest(&mut self, budget: &mut Budget) -> Result<Option<Vec<ArcId>>, Error> {
        let tree = self.heuristic.tree.get_mut();
        let held = tree.bytes() + self.space.uses.bytes();
        let problem = Problem::new(&self.space, self.source).goal_states([tree.target()]);
        let search = problem.with_heuristic(&self.heuristic).astar().skipping_overflows();
        let mut search = search.with_store(&mut self.store).with_queue(&mut self.queue);
        let outcome = budget.with_held(held, |budget| {
            // The cost limit is for true costs.
            budget.with_max_cost(f64::INFINITE, |budget| search.next_goal(budget, &mut ()))
        })?;
        let Some(found) = outcome.into_result()? else { return Ok(None) };
        let trail = Vec::from_iter(search.trail(*found.path()));
        let mut arcs = Vec::new();
        for pair in trail.windows(2).rev() {
            let head = pair[0];
            let tail = pair[1];
            arcs.extend(self.space.graph.lightest_arc(tail, head));
        }
        Ok(Some(arcs))
    }
}
