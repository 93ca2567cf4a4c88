//! The best simple paths, by Yen's deviations ("Finding the K Shortest Loopless Paths in a Network",
//! Management Science, 1971), taken from the goal backwards.
//!
//! Yen's method makes a search for every state of every path. Here one forward A* explores the space
//! and records its moves. Its g-values are the distances from the start, and so a perfect heuristic for
//! a search *backwards* over what is recorded. A deviation is queued with the lower bound that they
//! give, and most are never searched. Under an inconsistent heuristic some g-values are too large, but
//! not along a path within the horizon, and no other is accepted.
//!
//! The *horizon* is the forward search's largest f. Every path that is cheaper has been recorded whole,
//! so the best deviation within the horizon is the best there is. When there is none, the forward
//! search expands a quarter more nodes, and every deviation gets a new bound.

use std::hash::Hash;
use std::marker::PhantomData;

use smallvec::SmallVec;

use super::explored_graph::{
    ArcId, Distances, Estimated, ExploredGraph, ReadEstimate, SINK, SOURCE, VertexId,
};
use super::spur_space::{Positions, SpurSpace};
use crate::algorithms::best_first::{BestFirst, BestFirstHooks, Paused};
use crate::base::{Cost, Error, StopReason, max_cost, min_cost};
use crate::parts::memory::vec_bytes;
use crate::parts::{AdaptiveQueue, HeapQueue, NodeId, Queue, RankedStore};
use crate::problem::{Goal, Heuristic, NoGoal, Problem};
use crate::run::{
    Budget, BudgetHooks, Fault, Limits, Observer, Outcome, Pause, SearchResult, Searcher, Solution,
    Stats,
};
use crate::space::Space;
use crate::space::path::PathIn;

/// The fewest expansions that extend the horizon. Fewer would not be worth recomputing the bounds.
const MIN_GROWTH: u64 = 16;

/// A [`Searcher`] that gives the next best simple path on each run; see [`Problem::simple_paths`].
///
/// It is also an iterator over the same solutions, which has no limits and ends after an error.
pub struct SimplePaths<S: Space, G, H> {
    forward: Forward<S, G, H, S::Cost>,
    /// The vertex that the forward search has settled, and that is not explored yet.
    unexplored: Option<VertexId>,
    horizon: S::Cost,
    /// The expansions at which the forward search is to pause, if it is under way.
    grow_until: Option<u64>,
    /// The arcs of each path found, from the sink back. The first is empty, and stands for no path.
    paths: Vec<Vec<ArcId>>,
    /// The deviations of one path are adjacent.
    deviations: Vec<Deviation<S::Cost>>,
    /// Positions in `deviations`, each under its bound or its candidate's cost; and the least of them,
    /// which has left the queue so that it can be seen.
    queue: HeapQueue<S::Cost>,
    least: Option<(S::Cost, NodeId)>,
    /// The path whose vertices are in `positions`.
    marked: Option<usize>,
    positions: Positions,
    /// The backward searches use these one after another.
    spur_store: RankedStore<S::Cost>,
    spur_queue: AdaptiveQueue<S::Cost>,
    stopped_spur: Option<Paused<S::Cost>>,
    spur_stats: Stats,
    /// The bytes of all lists of arcs, as a running total.
    arc_bytes: usize,
    /// A path that has been accepted, but was not returned because the space failed.
    unreported: Option<usize>,
    last_cost: S::Cost,
    has_failed: bool,
    fault: Fault,
}

/// Nearly every deviation bans just one arc, which takes no allocation here.
type BannedArcs = SmallVec<[ArcId; 2]>;

type Forward<S, G, H, C> = BestFirst<ExploredGraph<S, G, H>, NoGoal, ReadEstimate<C>, Distances<C>>;

/// The paths that end like a found one from its vertex at `spur` on, and arrive there by a new arc.
struct Deviation<C> {
    path: usize,
    spur: usize,
    /// The cost of the shared end.
    end_cost: C,
    banned_arcs: BannedArcs,
    /// The arcs of its best path, from the spur vertex back, once it has been searched.
    candidate: Option<Vec<ArcId>>,
    /// Whether its best path has been returned. Its other paths then belong to that path's deviations.
    is_reported: bool,
}

impl<S: Space<State: Eq + Hash>, G, H> Problem<S, G, H> {
    /// Lists the ways to a goal that repeat no state, cheapest first. Each ends at its first goal, and
    /// parallel moves make different ones.
    ///
    /// - **Needs** an admissible heuristic, or none; and moves that depend on no [data outside
    ///   `Eq`](Space::State), which [`walks`](Self::walks) allows. All paths share one list of moves
    ///   for each state. It checks a sample of the paths and states, and may fail with [`Error::HiddenData`].
    /// - **Promises** every simple path in order of cost, and to end if there are no more in a finite space.
    /// - **Costs** one A* as far as the last path's cost, whose moves are all kept, and usually little
    ///   more than its own length for each path.
    ///
    /// # Examples
    ///
    /// ```
    /// use search_core::prelude::*;
    ///
    /// let plane = from_states(|&(x, y): &(i32, i32)| [(x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1)]);
    /// let paths = Problem::new(plane, (0, 0)).goal_states([(1, 1)]).simple_paths();
    /// assert!(paths.take(7).map(|path| path.unwrap().cost()).eq([2, 2, 4, 4, 4, 4, 6]));
    /// ```
    #[doc(alias("yen", "k shortest paths", "loopless"))]
    pub fn simple_paths(self) -> SimplePaths<S, G, H> {
        let source = Estimated { vertex: SOURCE, h: S::Cost::ZERO };
        let problem = Problem::new(ExploredGraph::new(self), source)
            .with_heuristic(ReadEstimate(PhantomData));
        let every_path = Deviation {
            path: 0,
            spur: 0,
            end_cost: S::Cost::ZERO,
            banned_arcs: BannedArcs::new(),
            candidate: None,
            is_reported: false,
        };
        SimplePaths {
            forward: problem.best_first(1.0).with_store(Distances::new()),
            unexplored: None,
            horizon: S::Cost::ZERO,
            // The first growth ends when it settles the sink.
            grow_until: Some(u64::MAX),
            paths: vec![Vec::new()],
            deviations: vec![every_path],
            queue: HeapQueue::default(),
            least: None,
            marked: None,
            positions: Positions::default(),
            spur_store: RankedStore::default(),
            spur_queue: AdaptiveQueue::default(),
            stopped_spur: None,
            spur_stats: Stats::default(),
            arc_bytes: 0,
            unreported: None,
            last_cost: S::Cost::ZERO,
            has_failed: false,
            fault: Fault::default(),
        }
    }
}

impl<S, G, H> SimplePaths<S, G, H>
where
    S: Space<State: Eq + Hash>,
    G: Goal<S::State>,
    H: Heuristic<S::State, S::Action, Cost = S::Cost>,
{
    /// Returns the position in `paths` of the next best, or `None` if there are no more.
    fn next_path(
        &mut self,
        budget: &mut Budget,
        observer: &mut impl Observer<S::State, S::Cost>,
    ) -> Result<Option<usize>, Error> {
        if self.unreported.is_some() {
            return Ok(self.unreported);
        }
        loop {
            if self.grow_until.is_some() {
                self.extend_horizon(budget, observer)?;
            }
            if self.least.is_none() {
                self.least = self.queue.pop();
            }
            let lower_bound = self.lower_bound();
            if lower_bound == S::Cost::INFINITE {
                return Ok(None);
            }
            if lower_bound > budget.max_cost() {
                return Err(StopReason::Cost.into());
            }
            let Some((_, index)) = self.least.filter(|&(cost, _)| cost <= self.horizon) else {
                let expanded = self.forward.stats().expanded;
                self.grow_until = Some(expanded + (expanded / 4).max(MIN_GROWTH));
                continue;
            };
            if self.deviations[index as usize].candidate.is_none() {
                self.search_deviation(index, budget)?;
                continue;
            }
            // A path may need no expansion, and then nothing else would check the limits.
            budget.check()?;
            if !budget.fits(self.bytes()) {
                return Err(StopReason::Memory.into());
            }
            self.least = None;
            return self.accept(index).map(Some);
        }
    }

    /// Returns a lower bound on the cost of the next path.
    fn lower_bound(&self) -> S::Cost {
        let least = self.least.map_or(S::Cost::INFINITE, |(cost, _)| cost);
        max_cost(self.last_cost, min_cost(least, self.horizon))
    }

    /// Continues the forward search, and then recomputes the bound of every deviation. All of them were
    /// beyond the old horizon, so any may have a better path now.
    fn extend_horizon(
        &mut self,
        budget: &mut Budget,
        observer: &mut impl Observer<S::State, S::Cost>,
    ) -> Result<(), Error> {
        let cost_limit = budget.max_cost::<S::Cost>();
        let held = self.bytes() - self.forward.bytes();
        // The forward search must pass the limit, to prove that no further path is within it.
        self.horizon = budget.with_max_cost(S::Cost::INFINITE, |budget| {
            budget.with_held(held, |budget| self.search_forward(cost_limit, budget, observer))
        })?;
        self.forward.space_mut().check_duplicates()?;
        self.grow_until = None;
        self.queue.clear();
        self.least = None;
        // The graph has more vertices now.
        self.marked = None;
        for index in 0..self.deviations.len() {
            if let Some(candidate) = self.deviations[index].candidate.take() {
                self.arc_bytes -= vec_bytes(&candidate, 0);
            }
            if !self.deviations[index].is_reported {
                self.queue_deviation(index)?;
            }
        }
        Ok(())
    }

    /// Returns the new horizon.
    fn search_forward(
        &mut self,
        cost_limit: S::Cost,
        budget: &mut Budget,
        observer: &mut impl Observer<S::State, S::Cost>,
    ) -> Result<S::Cost, Error> {
        loop {
            if let Some(vertex) = self.unexplored {
                if let Some(state) = self.forward.space().state(vertex) {
                    observer.expanded(state);
                }
                self.forward.space_mut().explore(vertex)?;
                self.unexplored = None;
            }
            let Some(settled) = self.forward.settle_next(budget)? else {
                return Ok(S::Cost::INFINITE);
            };
            self.unexplored = Some(settled.node);
            let horizon = self.forward.lower_bound();
            let is_due =
                self.grow_until.is_some_and(|until| self.forward.stats().expanded >= until);
            if settled.node == SINK || is_due || horizon > cost_limit {
                return Ok(horizon);
            }
        }
    }

    /// Puts the vertices of a path in `positions`.
    fn mark(&mut self, path: usize) {
        if self.marked.replace(path) != Some(path) {
            let graph = self.forward.space();
            let tails = self.paths[path].iter().map(|&id| graph.arc(id).tail);
            self.positions.mark(graph.vertex_count(), std::iter::once(SINK).chain(tails));
        }
    }

    /// Queues a deviation under its bound. One with no path so far waits for the horizon to move.
    fn queue_deviation(&mut self, index: usize) -> Result<(), Error> {
        self.mark(self.deviations[index].path);
        let deviation = &self.deviations[index];
        if let Some(bound) = spur_space(&self.forward, &self.positions, deviation).lower_bound()? {
            let bound = bound.plus(deviation.end_cost)?;
            // Of equal costs, a candidate goes first: it needs no search.
            self.queue.push(bound, bound, index as NodeId);
        }
        Ok(())
    }

    /// Finds the best path of the least deviation, and queues the deviation with that path's cost.
    fn search_deviation(&mut self, index: NodeId, budget: &mut Budget) -> Result<(), Error> {
        self.mark(self.deviations[index as usize].path);
        let held = self.bytes() - self.spur_stats.peak_memory;
        let deviation = &self.deviations[index as usize];
        let space = spur_space(&self.forward, &self.positions, deviation);
        let start = space.start();
        let problem = Problem::new(space, start).goal(|state| state.vertex == SOURCE);
        let search = problem.with_heuristic(ReadEstimate(PhantomData)).best_first(1.0);
        let mut search = search.with_store(&mut self.spur_store).with_queue(&mut self.spur_queue);
        if let Some(paused) = self.stopped_spur.take() {
            search = search.resuming(paused);
        }
        let before = search.stats();
        let outcome = budget.with_max_cost(S::Cost::INFINITE, |budget| {
            budget.with_held(held, |budget| search.next_goal(budget, &mut ()))
        })?;
        let after = outcome.stats();
        self.spur_stats += Stats {
            expanded: after.expanded - before.expanded,
            generated: after.generated - before.generated,
            ..after
        };
        match outcome {
            Outcome::Stopped(stop) => {
                self.stopped_spur = Some(search.pause());
                return Err(stop.reason().into());
            }
            Outcome::Exhausted(_) => {}
            Outcome::Found(found) => {
                let arcs = search.path_to(*found.path())?.actions().to_vec();
                drop(search);
                self.queue.push(found.cost().plus(deviation.end_cost)?, S::Cost::ZERO, index);
                self.arc_bytes += vec_bytes(&arcs, 0);
                self.deviations[index as usize].candidate = Some(arcs);
            }
        }
        self.least = None;
        Ok(())
    }

    /// Makes a deviation's candidate a path. The rest of that deviation splits into one for each vertex
    /// of the new path from its spur back, so no path is in two (Lawler, 1972).
    fn accept(&mut self, index: NodeId) -> Result<usize, Error> {
        let deviation = &mut self.deviations[index as usize];
        deviation.is_reported = true;
        let first_spur = deviation.spur;
        let mut end_cost = deviation.end_cost;
        let mut banned_arcs = std::mem::take(&mut deviation.banned_arcs);
        let candidate = deviation.candidate.take().unwrap_or_default();
        let arcs = [&self.paths[deviation.path][..first_spur], &candidate].concat();
        self.arc_bytes += vec_bytes(&arcs, 0);
        self.arc_bytes -= vec_bytes(&candidate, 0) + spilled_bytes(&banned_arcs);

        let path = self.paths.len();
        self.paths.push(arcs);
        for spur in first_spur..self.paths[path].len() {
            let own_arc = self.paths[path][spur];
            banned_arcs.push(own_arc);
            // Only at the first spur have earlier paths arrived by other arcs.
            let banned_arcs = std::mem::take(&mut banned_arcs);
            self.arc_bytes += spilled_bytes(&banned_arcs);
            self.deviations.push(Deviation {
                path,
                spur,
                end_cost,
                banned_arcs,
                candidate: None,
                is_reported: false,
            });
            self.queue_deviation(self.deviations.len() - 1)?;
            end_cost = end_cost.plus(self.forward.space().arc(own_arc).cost)?;
        }
        Ok(path)
    }

    fn bytes(&self) -> usize {
        let lists = vec_bytes(&self.deviations, 0) + vec_bytes(&self.paths, 0) + self.arc_bytes;
        self.forward.bytes()
            + self.spur_stats.peak_memory
            + self.queue.bytes(0)
            + self.positions.bytes()
            + lists
    }
}

fn spilled_bytes(arcs: &BannedArcs) -> usize {
    if arcs.spilled() { arcs.capacity() * size_of::<ArcId>() } else { 0 }
}

/// Returns the space of a deviation whose path is in `positions`.
fn spur_space<'a, S: Space, G, H>(
    forward: &'a Forward<S, G, H, S::Cost>,
    positions: &'a Positions,
    deviation: &'a Deviation<S::Cost>,
) -> SpurSpace<'a, S, G, H> {
    SpurSpace {
        graph: forward.space(),
        distances: forward.store(),
        path: positions,
        spur: deviation.spur,
        banned_arcs: &deviation.banned_arcs,
    }
}

impl<S, G, H> Searcher<S> for SimplePaths<S, G, H>
where
    S: Space<State: Eq + Hash>,
    G: Goal<S::State>,
    H: Heuristic<S::State, S::Action, Cost = S::Cost>,
{
    fn run_within(&mut self, limits: &Limits) -> SearchResult<S> {
        self.run_with(&mut limits.start(), &mut ())
    }

    fn run_with(
        &mut self,
        budget: &mut Budget,
        observer: &mut impl Observer<S::State, S::Cost>,
    ) -> SearchResult<S> {
        self.fault.check()?;
        let end = budget.allowing_any_stop(|budget| self.next_path(budget, observer));
        let mut stats = self.forward.stats();
        stats += self.spur_stats;
        stats.peak_memory = self.bytes();
        match self.fault.keep(end) {
            Ok(Some(path)) => {
                self.unreported = Some(path);
                let built = self.forward.space_mut().path(&self.paths[path]);
                let (path, cost) = self.fault.keep(built)?;
                self.unreported = None;
                self.last_cost = cost;
                Ok(Outcome::Found(Solution::new(path, cost, cost, stats)))
            }
            Ok(None) => Ok(Outcome::Exhausted(stats)),
            Err(error) => Outcome::stopped_by(error, self.lower_bound(), stats, budget),
        }
    }
}

impl<S, G, H> Iterator for SimplePaths<S, G, H>
where
    S: Space<State: Eq + Hash>,
    G: Goal<S::State>,
    H: Heuristic<S::State, S::Action, Cost = S::Cost>,
{
    type Item = Result<Solution<PathIn<S>, S::Cost>, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.has_failed {
            return None;
        }
        let item = self.run().and_then(Outcome::into_result).transpose();
        self.has_failed = matches!(item, Some(Err(_)));
        item
    }
}
