//! A *repair*: the search for the best path of one deviation, cut short by the shortest-path tree.
//!
//! The tree is of the whole graph, so its way from a vertex may run into the root path. Call a
//! vertex *clear* if it does not. A* under the tree's distances can end at the first clear vertex
//! that it settles: there the estimate is exact, so following the tree from it gives a shortest
//! spur path. This follows Feng ("Finding k shortest simple paths in directed graphs: a node
//! classification algorithm", Networks, 2014), but classifies a vertex only as the search meets it.
//!
//! The result is simple: every vertex on a clear vertex's way is clear too, and no earlier vertex of
//! the spur path was, so the two cannot meet.

use search_core::internal::{BestFirstHooks, BudgetHooks, Pause as _, Paused, SkipOverflows};
use search_core::parts::{AdaptiveQueue, HashedStore, NodeId};
use search_core::{BestFirst, Budget, Cost, Error, Heuristic, NoGoal, Problem, Stats, StopReason};

use super::spur_graph::{RootPath, SpurGraph};
use crate::model::ids::{ArcId, Vertex};
use crate::model::pool::{Lent, Table};
use crate::model::subgraph::Subgraph;
use crate::routes::search::Overflows;
use crate::routes::tree::shortest_path_tree::ShortestPathTree;

/// What a repair found out. Each cost is of a whole path, from the source to the target.
pub(super) enum Verdict<W> {
    /// The best path takes `spur_path`, and follows the tree from its end.
    Best { cost: W, spur_path: Vec<ArcId> },
    /// The deviation has no path, or none whose cost fits.
    NoPath,
    /// The allowance ran out, with this higher bound proven.
    AtLeast(W),
}

/// The memory that successive repairs reuse, so that each costs only what it touches.
pub(super) struct RepairMemory<W> {
    /// Most repairs see a few vertices. A small hash table stays in the cache.
    store: HashedStore<Vertex, W>,
    queue: AdaptiveQueue<W>,
    classifier: NodeClassifier,
}

impl<W: Cost> RepairMemory<W> {
    pub(super) fn new(graph: Subgraph<'_, W>) -> Self {
        Self {
            store: HashedStore::default(),
            queue: AdaptiveQueue::default(),
            classifier: NodeClassifier { passed_by: graph.zeros(), repair: 0 },
        }
    }

    /// Returns the memory beside the store's and the queue's, which a search counts itself.
    pub(super) fn own_bytes(&self) -> usize {
        self.classifier.passed_by.bytes()
    }
}

/// Decides which vertices are clear, visiting each at most once in a repair.
struct NodeClassifier {
    /// The last repair that followed the tree through each vertex.
    passed_by: Lent<Table<u32>>,
    /// The current repair, from 1. Incrementing it resets all of `passed_by` at once.
    repair: u32,
}

impl NodeClassifier {
    fn begin_repair(&mut self) {
        if self.repair == u32::MAX {
            let vertices = self.passed_by.len();
            self.passed_by.reset(vertices);
            self.repair = 0;
        }
        self.repair += 1;
    }

    /// Returns whether the tree leads from `vertex` to the target without entering the root path.
    /// Adds the tree arcs that it followed to `steps`.
    fn is_clear<W: Cost>(
        &mut self,
        mut vertex: Vertex,
        tree: &mut ShortestPathTree<'_, W>,
        root_path: RootPath<'_>,
        steps: &mut usize,
    ) -> bool {
        loop {
            // The first clear vertex ends a repair. So a vertex that this repair has visited before
            // is not clear.
            if self.passed_by[vertex as usize] == self.repair || root_path.contains(vertex) {
                return false;
            }
            self.passed_by.set(vertex, self.repair);
            *steps += 1;
            match tree.parent(vertex) {
                Some(parent) => vertex = parent,
                None => return true,
            }
        }
    }
}

/// The tree as a repair's heuristic. Hiding arcs makes no distance shorter, so it is consistent.
struct TreeDistance<'a, 'g, W: Cost> {
    tree: &'a mut ShortestPathTree<'g, W>,
}

impl<W: Cost> Heuristic<Vertex, ()> for TreeDistance<'_, '_, W> {
    type Cost = W;
    type Memo = ();

    #[inline(always)]
    fn evaluate(&self, &vertex: &Vertex) -> (W, ()) {
        (self.tree.lower_bound(vertex), ())
    }
}

type RepairSearch<'a, 'g, W> = BestFirst<
    SpurGraph<'a, W>,
    NoGoal,
    TreeDistance<'a, 'g, W>,
    &'a mut HashedStore<Vertex, W>,
    &'a mut AdaptiveQueue<W>,
>;

/// Why A* has paused.
enum Pause<W> {
    /// It has settled a clear vertex, as `node`, at a cost of `g` from the spur vertex.
    Clear { node: NodeId, vertex: Vertex, g: W },
    /// This vertex is to be expanded next, but a neighbour has no exact distance yet.
    NeedsTree(Vertex),
    /// Its queue is empty.
    Exhausted,
}

/// A repair that a limit has stopped. Its [`RepairMemory`] must not be used until it is resumed.
pub(super) struct StoppedRepair<W> {
    search: Paused<W>,
    state: RepairState,
}

/// The state of a repair, apart from its A* search.
#[derive(Clone, Copy)]
struct RepairState {
    /// The expansions after which it may give up.
    allowance: u64,
    /// The vertex whose neighbours the tree has still to reach.
    needs_tree: Option<Vertex>,
    /// A measure of the time taken: the vertices settled or resumed at, and the tree arcs followed.
    steps: usize,
}

pub(super) struct Repair<'a, 'g, W: Cost> {
    search: RepairSearch<'a, 'g, W>,
    spur_graph: SpurGraph<'a, W>,
    root_cost: W,
    classifier: &'a mut NodeClassifier,
    state: RepairState,
    overflows: Overflows,
}

impl<'a, 'g, W: Cost> Repair<'a, 'g, W> {
    /// Sets up the repair of a deviation whose root path costs `root_cost`, or takes up the one that
    /// was `stopped`.
    pub(super) fn new(
        spur_graph: SpurGraph<'a, W>,
        root_cost: W,
        tree: &'a mut ShortestPathTree<'g, W>,
        memory: &'a mut RepairMemory<W>,
        allowance: u64,
        stopped: Option<StoppedRepair<W>>,
    ) -> Self {
        let RepairMemory { store, queue, classifier } = memory;
        let problem = Problem::new(spur_graph, spur_graph.spur_vertex);
        let search = problem.with_heuristic(TreeDistance { tree }).astar().skipping_overflows();
        let mut search = search.with_store(store).with_queue(queue);
        let mut state = RepairState { allowance, needs_tree: None, steps: 0 };
        match stopped {
            Some(stopped) => {
                search = search.resuming(stopped.search);
                state = stopped.state;
            }
            None => classifier.begin_repair(),
        }
        Self { search, spur_graph, root_cost, classifier, state, overflows: Overflows::default() }
    }

    /// Searches for the best path, which is known to cost at least `bound`. It gives up after
    /// its allowance of expansions, provided that it has raised that bound.
    pub(super) fn run(&mut self, bound: W, budget: &mut Budget) -> Result<Verdict<W>, Error> {
        loop {
            if let Some(vertex) = self.state.needs_tree {
                self.grow_tree_around(vertex, budget)?;
                self.state.needs_tree = None;
            }
            let expanded_before = self.search.stats().expanded;
            match self.search_within(self.state.allowance - expanded_before, budget) {
                Ok(Pause::Clear { node, vertex, g }) => return Ok(self.best_path(node, vertex, g)),
                Ok(Pause::Exhausted) => return Ok(Verdict::NoPath),
                Ok(Pause::NeedsTree(vertex)) => self.state.needs_tree = Some(vertex),
                // The budget has nodes left, so it is the allowance that ran out.
                Err(Error::Stopped(StopReason::Nodes)) if budget.nodes_left() > 0 => {
                    let Some(proven) =
                        self.overflows.add(self.root_cost, self.search.lower_bound())
                    else {
                        return Ok(Verdict::NoPath);
                    };
                    if proven > bound {
                        return Ok(Verdict::AtLeast(proven));
                    }
                    // With its bound unchanged, the deviation would be chosen again at once, so
                    // continue instead.
                    self.state.allowance = self.state.allowance.saturating_mul(2);
                    // Resuming handles the current node again, which counts as one step.
                    if self.search.stats().expanded > expanded_before {
                        self.state.steps += 1;
                    }
                }
                Err(error) => return Err(error),
            }
        }
    }

    /// Runs A* until it pauses, or is stopped by `budget` or after `nodes` expansions.
    fn search_within(&mut self, nodes: u64, budget: &mut Budget) -> Result<Pause<W>, Error> {
        budget.with_held(self.tree().search_bytes(), |budget| {
            budget.with_nodes(nodes, |budget| {
                // The cost limit is for whole paths, and the caller compares their bounds with it.
                budget.with_max_cost(W::INFINITE, |budget| self.search_until_pause(budget))
            })
        })
    }

    fn search_until_pause(&mut self, budget: &mut Budget) -> Result<Pause<W>, Error> {
        while let Some(settled) = self.search.settle_next(budget)? {
            self.state.steps += 1;
            let vertex = settled.state;
            let tree = &mut *self.search.heuristic_mut().tree;
            if self.classifier.is_clear(
                vertex,
                tree,
                self.spur_graph.root_path,
                &mut self.state.steps,
            ) {
                return Ok(Pause::Clear { node: settled.node, vertex, g: settled.cost });
            }
            // Only vertices in the tree are queued. So each that is settled has a way to classify.
            let is_in_tree = |vertex| tree.known_distance(vertex).is_some();
            if !tree.is_complete()
                && !self.spur_graph.arcs(vertex).all(|(_, arc)| is_in_tree(arc.to))
            {
                return Ok(Pause::NeedsTree(vertex));
            }
        }
        Ok(Pause::Exhausted)
    }

    /// Grows the tree to the neighbours of `vertex`. Later repairs gain by that too, so it comes
    /// out of the budget but not out of the allowance.
    fn grow_tree_around(&mut self, vertex: Vertex, budget: &mut Budget) -> Result<(), Error> {
        let spur_graph = self.spur_graph;
        budget.with_held(self.search.bytes(), |budget| {
            for (_, arc) in spur_graph.arcs(vertex) {
                self.tree().distance(arc.to, budget)?;
            }
            Ok(())
        })
    }

    fn best_path(&mut self, node: NodeId, clear: Vertex, g: W) -> Verdict<W> {
        let along_tree = self.tree().lower_bound(clear);
        let to_clear = self.overflows.add(self.root_cost, g);
        let Some(cost) = to_clear.and_then(|cost| self.overflows.add(cost, along_tree)) else {
            return Verdict::NoPath;
        };
        let spur_path = self.spur_graph.spur_path(self.search.trail(node));
        Verdict::Best { cost, spur_path }
    }

    /// Keeps what is needed to continue after a stop.
    pub(super) fn into_stopped(self) -> StoppedRepair<W> {
        StoppedRepair { search: self.search.pause(), state: self.state }
    }

    pub(super) fn has_skipped_overflow(&self) -> bool {
        self.overflows.happened || self.search.has_skipped_overflow()
    }

    fn tree(&mut self) -> &mut ShortestPathTree<'g, W> {
        self.search.heuristic_mut().tree
    }

    /// Returns a measure of the time taken, in the unit of marking one vertex.
    pub(super) fn steps(&self) -> usize {
        self.state.steps
    }

    /// Returns the nodes of A* so far, without computing its memory.
    pub(super) fn counts(&self) -> Stats {
        self.search.stats()
    }

    /// Returns the work of A*, without the growth of the tree.
    pub(super) fn stats(&self) -> Stats {
        let mut stats = self.search.stats();
        stats.peak_memory = self.search.bytes();
        stats
    }
}
