//! K shortest simple paths by Yen's [deviations](super::deviation), each postponed until it could
//! be the next (Al Zoobi, Coudert and Nisse, "Finding the k shortest simple paths: time and space
//! trade-offs", ACM Journal of Experimental Algorithmics, 2023).
//!
//! A deviation waits under the lower bound that the shortest-path tree gives. When that is the
//! least of all, it is [repaired](super::repair), and its best path becomes a candidate. A
//! candidate is accepted once no waiting deviation has a bound below its cost. Most deviations are
//! never repaired. One path at a time is *marked*: its vertices are indexed by position. Marking takes
//! linear time, so several of that path's deviations are repaired together.
//!
//! A repair that runs long goes back to wait under the bound that it has proven by then. So a
//! deviation with no path, or only expensive ones, does not cost a search of the whole graph.
//!
//! Two shapes of graph would still be slow: [hubs](super::hubs), and many deviations that search the
//! same long road, for which there is the [sweep](super::sweep).

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use search_core::internal::memory::{binary_heap_bytes, vec_bytes};
use search_core::internal::{BudgetHooks, max_cost, min_cost};
use search_core::{Budget, Cost, Error, Stats, StopReason};

use super::deviation::{CheapestFirst, Deviations, RestAtSpur, SEED};
use super::hubs::{Hubs, is_hub};
use super::repair::{Repair, RepairMemory, StoppedRepair, Verdict};
use super::spur_graph::SpurGraph;
use super::sweep::Sweep;
use super::waiting::{Bounded, FirstArcs, Waiting, WaitingHeaps};
use crate::model::ids::{ArcId, Vertex};
use crate::routes::search::{FoundRoute, Overflows, RouteId, RouteSearch, together, work_since};
use crate::routes::tree::shortest_path_tree::ShortestPathTree;

/// A marked path's deviations are repaired until that has taken one step per this many of its
/// vertices. Marking is linear in the path's length. If each quick repair had to mark it again, a
/// long road with many dead ends would be slower than in Yen's method.
const MARKED_VERTICES_PER_STEP: usize = 4;

/// Repairs of up to this many steps cost a path no more than a fixed multiple of its length, and so do
/// not count towards a sweep.
const SHORT_REPAIR_STEPS: usize = 64;

/// A sweep may take as many expansions as the long repairs before it took steps. If that does not end
/// them, the next is tried once they have taken this many times as long.
const SWEEP_GROWTH: usize = 4;

/// Decides when the deviations of one accepted path are swept.
struct SweepSchedule {
    long_repair_steps: usize,
    /// The value of `long_repair_steps` at which the next sweep is due.
    due_at: usize,
}

pub(crate) struct Postponed<'g, W: Cost> {
    deviations: Deviations<'g, W>,
    tree: ShortestPathTree<'g, W>,
    /// The newest path gets its heap and its schedule only when the next path is asked for.
    waiting: WaitingHeaps<W>,
    /// By [`RouteId`].
    sweeps: Vec<SweepSchedule>,
    /// The paths that have waiting deviations, each under its least bound.
    paths_by_bound: BinaryHeap<CheapestFirst<W, RouteId>>,
    hubs: Hubs<W>,
    repair_memory: RepairMemory<W>,
    /// The last repair, if a limit has stopped it, with the path and the deviation that it is of.
    stopped: Option<((RouteId, Waiting), StoppedRepair<W>)>,
    repair_stats: Stats,
    overflows: Overflows,
}

impl<'g, W: Cost> Postponed<'g, W> {
    pub(crate) fn new(tree: ShortestPathTree<'g, W>, source: Vertex) -> Self {
        let graph = tree.graph();
        Self {
            deviations: Deviations::new(graph, source),
            tree,
            waiting: WaitingHeaps::new(),
            sweeps: Vec::new(),
            hubs: Hubs::new(),
            paths_by_bound: BinaryHeap::new(),
            repair_memory: RepairMemory::new(graph),
            stopped: None,
            repair_stats: Stats::default(),
            overflows: Overflows::default(),
        }
    }

    /// Returns the memory beside that of the tree's search and a repair's. It leaves out the tree's
    /// arcs and `paths_by_bound`, which are a word a vertex and two a path.
    fn own_bytes(&self) -> usize {
        self.deviations.bytes()
            + self.waiting.bytes()
            + vec_bytes(&self.sweeps, 0)
            + self.hubs.bytes()
            + self.repair_memory.own_bytes()
    }

    fn is_newest_listed(&self) -> bool {
        self.sweeps.len() > self.deviations.newest() as usize
    }

    /// Computes the bounds of the newest path's deviations, and queues them. After a stop it starts
    /// over.
    fn list_newest(&mut self, budget: &mut Budget) -> Result<(), Error> {
        let path = self.deviations.newest();
        debug_assert_eq!(self.sweeps.len(), path as usize, "all older paths are listed");
        self.deviations.mark(path)?;
        // The repairs' store and queue keep their capacity, so their peak is still held.
        let held = self.own_bytes() + self.repair_stats.peak_memory;
        let waiting = budget.with_held(held, |budget| self.bound_deviations(path, budget))?;
        self.waiting.push_path(waiting);
        // A sweep visits about every vertex, so it is worthwhile only after repairs have done as
        // much work.
        let due_at = self.tree.graph().vertex_count();
        self.sweeps.push(SweepSchedule { long_repair_steps: 0, due_at });
        self.queue_path(path);
        Ok(())
    }

    /// Returns the deviations of the marked `path` under their lower bounds. For the seed it
    /// returns none, and adds the shortest path as a candidate.
    fn bound_deviations(
        &mut self,
        path: RouteId,
        budget: &mut Budget,
    ) -> Result<Vec<Bounded<W>>, Error> {
        // The seed's deviation hides nothing, so it needs no repair: the tree is its best path.
        let mut shortest = None;
        if path == SEED {
            shortest = self.tree.distance(self.deviations.source(), budget)?;
        }
        let mut waiting = Vec::new();
        for spur in self.deviations.spurs(path) {
            let vertex = self.deviations.vertex_at(spur);
            if is_hub(self.tree.graph(), vertex) {
                self.hubs.prepare(vertex, &mut self.tree, &mut self.overflows, budget)?;
                waiting.extend(self.bound_rest_of_hub(spur, 0));
            } else if let Some(cost) = self.bound_deviation(spur, budget)? {
                waiting.push(CheapestFirst { cost, item: Waiting::new(spur, FirstArcs::Any) });
            }
        }
        if !budget.fits(self.tree.search_bytes() + vec_bytes(&waiting, 0)) {
            return Err(StopReason::Memory.into());
        }
        // Nothing is changed before the last chance of a stop, or resuming would add it twice.
        if let Some(cost) = shortest {
            self.deviations.add_candidate(cost, 0, Vec::new(), RestAtSpur::Inherited);
        }
        Ok(waiting)
    }

    /// Returns the least cost of taking one allowed arc at `spur` and then following the tree, even
    /// into the root path; or `None` if no such arc leads to the target.
    #[inline(always)]
    fn bound_deviation(&mut self, spur: usize, budget: &mut Budget) -> Result<Option<W>, Error> {
        let spur_graph = self.deviations.spur_graph(spur);
        let mut least = W::INFINITE;
        for (_, arc) in spur_graph.arcs(spur_graph.spur_vertex) {
            if let Some(distance) = self.tree.distance(arc.to, budget)?
                && let Some(onward_cost) = self.overflows.add(distance, arc.weight)
            {
                least = min_cost(least, onward_cost);
            }
        }
        if least == W::INFINITE {
            return Ok(None);
        }
        Ok(self.overflows.add(self.deviations.root_cost(spur), least))
    }

    /// Returns the deviation by the arcs from `rank` on of the hub at `spur`, if any of them is allowed.
    fn bound_rest_of_hub(&mut self, spur: usize, rank: u32) -> Option<Bounded<W>> {
        let (rank, arc) = self.hubs.allowed_from(self.deviations.spur_graph(spur), rank).next()?;
        let cost = self.overflows.add(self.deviations.root_cost(spur), arc.onward_cost)?;
        Some(CheapestFirst { cost, item: Waiting::new(spur, FirstArcs::FromRank(rank)) })
    }

    /// Splits `least`, a hub's deviation, into one deviation for its first arc and one for its
    /// other arcs.
    fn split_least(&mut self, path: RouteId, least: Bounded<W>, rank: u32) {
        let spur = least.item.spur as usize;
        let first = self.hubs.allowed_from(self.deviations.spur_graph(spur), rank).next();
        let rest = self.bound_rest_of_hub(spur, rank + 1);
        let first = first.map(|(_, arc)| CheapestFirst {
            item: Waiting::new(spur, FirstArcs::Only(arc.id)),
            ..least
        });
        self.waiting.replace_least(path, first.into_iter().chain(rest));
    }

    /// Queues `path` under the least bound of its waiting deviations, if it has any.
    fn queue_path(&mut self, path: RouteId) {
        if let Some(least) = self.waiting.of(path).peek() {
            self.paths_by_bound.push(CheapestFirst { cost: least.cost, item: path });
        }
    }

    /// Takes the path with the least bound from the queue, unless a candidate is as cheap as that.
    fn pop_path_to_repair(&mut self) -> Option<RouteId> {
        let least_bound = self.paths_by_bound.peek()?.cost;
        if self.has_candidate_within(least_bound) {
            return None;
        }
        Some(self.paths_by_bound.pop()?.item)
    }

    fn has_candidate_within(&self, bound: W) -> bool {
        self.deviations.best_candidate_cost().is_some_and(|cost| cost <= bound)
    }

    /// Repairs the best waiting deviation of `path`, and then the next while that is worth it.
    fn repair_some(&mut self, path: RouteId, budget: &mut Budget) -> Result<(), Error> {
        self.deviations.mark(path)?;
        let mut steps = 0;
        while let Some(&least) = self.waiting.of(path).peek() {
            if let FirstArcs::FromRank(rank) = least.item.first_arcs {
                self.split_least(path, least, rank);
                continue;
            }
            let repair_steps = self.repair_least(path, least, budget)?;
            steps += repair_steps;
            if repair_steps > SHORT_REPAIR_STEPS {
                self.sweeps[path as usize].long_repair_steps += repair_steps;
            }
            let marking_has_paid = steps * MARKED_VERTICES_PER_STEP >= self.deviations.marked_len();
            if marking_has_paid || self.has_candidate_within(least.cost) {
                break;
            }
        }
        let schedule = &mut self.sweeps[path as usize];
        if schedule.long_repair_steps >= schedule.due_at && self.waiting.of(path).len() > 1 {
            schedule.due_at = schedule.long_repair_steps.saturating_mul(SWEEP_GROWTH);
            self.sweep(path, budget)?;
        }
        Ok(())
    }

    /// Raises the bounds of the marked `path`'s deviations to their exact costs, from the last spur
    /// back for as long as the sweep's allowance lasts, and drops those that have no path.
    fn sweep(&mut self, path: RouteId, budget: &mut Budget) -> Result<(), Error> {
        let graph = self.tree.graph();
        let waiting = self.waiting.of(path);
        let allowance = self.sweeps[path as usize].long_repair_steps as u64;
        let held = self.own_bytes() + self.tree.search_bytes() + self.repair_stats.peak_memory;
        // A sweep only saves time, so the search can do without one.
        if !budget.fits(held + Sweep::initial_bytes(graph) + 2 * binary_heap_bytes(waiting, 0)) {
            return Ok(());
        }
        let mut deviations = waiting.clone().into_vec();
        deviations.sort_unstable_by_key(|deviation| Reverse(deviation.item));

        let mut sweep = Sweep::new(graph, self.tree.target());
        let mut raised = Vec::new();
        let mut unswept = &deviations[..];
        let end = budget.with_held(held, |budget| {
            budget.with_nodes(allowance, |budget| {
                let mut first_shown = self.deviations.marked_len();
                while let [deviation, rest @ ..] = unswept {
                    while first_shown > deviation.item.spur as usize + 1 {
                        first_shown -= 1;
                        let hidden = self.deviations.root_path(first_shown - 1);
                        sweep.show(self.deviations.vertex_at(first_shown), hidden, budget)?;
                    }
                    self.raise_bound(*deviation, &mut sweep, &mut raised);
                    unswept = rest;
                }
                Ok(())
            })
        });

        raised.extend_from_slice(unswept);
        self.waiting.edit(path, |heap| *heap = raised.into());
        self.overflows.happened |= sweep.overflows.happened;
        // Its memory is given back, unlike that of the repairs.
        sweep.stats.peak_memory = 0;
        self.repair_stats += sweep.stats;
        match end {
            // The budget has nodes left, so it is the allowance that ran out.
            Err(Error::Stopped(StopReason::Nodes)) if budget.nodes_left() > 0 => Ok(()),
            end => end,
        }
    }

    /// Adds `deviation` to `raised` under its exact cost, given a sweep that has come as far as its spur.
    fn raise_bound(
        &self,
        deviation: Bounded<W>,
        sweep: &mut Sweep<'g, W>,
        raised: &mut Vec<Bounded<W>>,
    ) {
        let spur = deviation.item.spur as usize;
        let mut add = |item: Waiting| {
            let spur_graph = self.spur_graph_of(item);
            let mut least = W::INFINITE;
            for (_, arc) in spur_graph.arcs(spur_graph.spur_vertex) {
                least = min_cost(least, sweep.cost_by(arc).unwrap_or(W::INFINITE));
            }
            if least < W::INFINITE
                && let Some(cost) = sweep.overflows.add(self.deviations.root_cost(spur), least)
            {
                raised.push(CheapestFirst { cost: max_cost(cost, deviation.cost), item });
            }
        };
        let FirstArcs::FromRank(rank) = deviation.item.first_arcs else {
            return add(deviation.item);
        };
        // All of the hub's arcs are split off now, since one split off later would lose its exact cost.
        for (_, arc) in self.hubs.allowed_from(self.deviations.spur_graph(spur), rank) {
            add(Waiting::new(spur, FirstArcs::Only(arc.id)));
        }
    }

    fn spur_graph_of(&self, deviation: Waiting) -> SpurGraph<'_, W> {
        SpurGraph {
            only_arc: deviation.only_arc(),
            ..self.deviations.spur_graph(deviation.spur as usize)
        }
    }

    /// Repairs `least`, the best waiting deviation of the marked `path`, and returns the steps
    /// taken.
    fn repair_least(
        &mut self,
        path: RouteId,
        least: Bounded<W>,
        budget: &mut Budget,
    ) -> Result<usize, Error> {
        let CheapestFirst { cost: bound, item: deviation } = least;
        let spur = deviation.spur as usize;
        let own_bytes = self.own_bytes();
        let only_arc = deviation.only_arc();
        // A stopped repair of another deviation is dropped, and restarts when that deviation is
        // next.
        let stopped = self.stopped.take().filter(|(of, _)| *of == (path, deviation));
        let mut repair = Repair::new(
            SpurGraph { only_arc, ..self.deviations.spur_graph(spur) },
            self.deviations.root_cost(spur),
            &mut self.tree,
            &mut self.repair_memory,
            deviation.allowance(),
            stopped.map(|(_, repair)| repair),
        );
        let before = repair.counts();
        let verdict = budget.with_held(own_bytes, |budget| repair.run(bound, budget));
        let steps = repair.steps();
        self.repair_stats += work_since(before, repair.stats());
        self.overflows.happened |= repair.has_skipped_overflow();
        let repair = repair.into_stopped();
        if verdict.is_err() {
            self.stopped = Some(((path, deviation), repair));
        }
        let verdict = verdict?;

        let mut still_waiting = None;
        match verdict {
            Verdict::Best { cost, spur_path } => {
                let rest = if only_arc.is_some() {
                    RestAtSpur::KeptByParent
                } else {
                    RestAtSpur::Inherited
                };
                self.deviations.add_candidate(cost, spur, spur_path, rest);
            }
            Verdict::NoPath => {}
            Verdict::AtLeast(cost) => {
                let item = Waiting { tries: deviation.tries.saturating_add(1), ..deviation };
                still_waiting = Some(CheapestFirst { cost, item });
            }
        }
        // The deviation leaves its heap only now, so that a stop does not lose it.
        self.waiting.replace_least(path, still_waiting);
        Ok(steps)
    }
}

impl<'g, W: Cost> RouteSearch<'g, W> for Postponed<'g, W> {
    fn next_route(&mut self, budget: &mut Budget) -> Result<Option<FoundRoute<W>>, Error> {
        if !self.is_newest_listed() {
            self.list_newest(budget)?;
        }
        loop {
            // An infinite bound means that no path is left, which is an answer under any limit.
            let bound = self.lower_bound();
            if bound < W::INFINITE && bound > budget.max_cost() {
                return Err(StopReason::Cost.into());
            }
            let Some(path) = self.pop_path_to_repair() else { break };
            let repaired = self.repair_some(path, budget);
            // It goes back even after a stop, or its other deviations would be lost.
            self.queue_path(path);
            repaired?;
        }
        // A path can be accepted with no expansion, so the time limit must be checked here.
        budget.check()?;
        Ok(self.deviations.accept_best(|vertex| self.tree.tree_arc(vertex)))
    }

    fn lower_bound(&self) -> W {
        if !self.is_newest_listed() {
            // The newest path's deviations have no bounds yet, so only the shortest distance is safe.
            return self.tree.lower_bound(self.deviations.source());
        }
        let waiting = self.paths_by_bound.peek().map_or(W::INFINITE, |least| least.cost);
        min_cost(waiting, self.deviations.best_candidate_cost().unwrap_or(W::INFINITE))
    }

    fn listed_arcs(&self, route: RouteId) -> Vec<ArcId> {
        self.deviations.arcs(route).to_vec()
    }

    fn ignore_beyond(&mut self, max_cost: W) {
        self.tree.ignore_beyond(max_cost);
    }

    fn has_skipped_overflow(&self) -> bool {
        self.overflows.happened || self.tree.has_skipped_overflow()
    }

    fn stats(&self) -> Stats {
        let mut stats = self.repair_stats;
        stats.peak_memory += self.own_bytes();
        together(stats, self.tree.stats())
    }
}
