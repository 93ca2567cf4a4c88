//! The best-first searcher: how it is made and configured, and what it knows between runs.

use std::hash::Hash;

use super::blocks::Blocks;
use super::weight::{ExpandedNodes, Weight};
use crate::base::{Cost, Error};
use crate::parts::{
    AdaptiveQueue, Arrival, HashedStore, NodeId, OpenValues, Queue, RankedStore, Store,
};
use crate::problem::{Blind, Problem};
use crate::run::{Fault, Pause, SkipOverflows, Stats};
use crate::space::path::{self, MoveChoice, PathIn, ancestors};
use crate::space::{Ranked, Space};

/// A [`Searcher`](crate::Searcher) by A*, weighted A* or Dijkstra's algorithm.
///
/// After a solution, running it again gives the path to the next goal state in order of cost. Under a
/// weight above 1, goals may come out of order, and again by a cheaper path.
pub struct BestFirst<
    S: Space,
    G,
    H = Blind<<S as Space>::Cost>,
    St = HashedStore<<S as Space>::State, <S as Space>::Cost>,
    Q = AdaptiveQueue<<S as Space>::Cost>,
> {
    pub(super) problem: Problem<S, G, H>,
    pub(super) weight: Weight,
    /// See [`upper_bound`](Self::upper_bound). Infinite if there is none.
    pub(crate) upper_bound: S::Cost,
    /// See [`SkipOverflows`].
    pub(super) skips_overflows: bool,
    pub(super) store: St,
    pub(super) open: Q,
    pub(super) progress: Paused<S::Cost>,
}

type RankedNodes<S> = RankedStore<<S as Space>::Cost, OpenValues<<S as Space>::State>>;

/// Where the search stands between runs, besides its store and its queue.
#[derive(Clone, Copy)]
pub(super) struct ResumePoint<C> {
    /// The node at which the last run ended. It has left the queue, and is not expanded yet.
    pub(super) current: Option<Popped<C>>,
    /// The largest f that has left the queue. Under an inconsistent heuristic f may fall again, but
    /// the bound that this one proved stands.
    pub(super) largest_f: C,
    /// The first node with the least estimate to have left the queue, and that estimate.
    pub(super) closest: Option<NodeId>,
    pub(super) least_h: C,
    pub(super) blocks: Blocks,
}

/// What a best-first search knows besides its store and its queue; see [`Pause`].
pub struct Paused<C> {
    /// `None` until the starts are queued.
    pub(super) resume: Option<ResumePoint<C>>,
    pub(super) expanded: ExpandedNodes,
    pub(super) has_skipped_overflow: bool,
    pub(super) stats: Stats,
    pub(super) fault: Fault,
}

impl<C> Paused<C> {
    fn new() -> Self {
        Self {
            resume: None,
            expanded: ExpandedNodes::default(),
            has_skipped_overflow: false,
            stats: Stats::default(),
            fault: Fault::default(),
        }
    }
}

/// A node that has left the queue.
#[derive(Clone, Copy)]
pub(super) struct Popped<C> {
    pub(super) node: NodeId,
    pub(super) f: C,
    pub(super) g: C,
    /// Whether it has been given to the caller, so that the next run must go past it.
    pub(super) is_reported: bool,
}

impl<S: Space, G, H> Problem<S, G, H> {
    /// Searches by A*: in order of f = g + h, the cost so far plus the estimate.
    ///
    /// - **Needs** an admissible heuristic. It need not be consistent.
    /// - **Promises** a cheapest path, or the proof that there is none.
    /// - **Costs** an expansion for each state whose f is below the least cost, and for some of those
    ///   at it. An inconsistent heuristic can have a state expanded many times. Every state seen is kept.
    ///
    /// # Examples
    ///
    /// ```
    /// use search_core::{Problem, Searcher, from_fn};
    ///
    /// let line = from_fn(|&x: &i32| [('<', x - 1, 1), ('>', x + 1, 1)]);
    /// let outcome = Problem::new(line, 0).goal_states([5]).heuristic(|x| (5 - x).abs()).astar().run()?;
    /// assert_eq!(outcome.cost(), Some(5));
    /// // An exact estimate leads straight there.
    /// assert_eq!(outcome.stats().expanded, 5);
    /// # Ok::<(), search_core::Error>(())
    /// ```
    #[doc(alias = "A*")]
    pub fn astar(self) -> BestFirst<S, G, H>
    where
        S::State: Eq + Hash,
    {
        self.weighted_astar(1.0)
    }

    /// Searches by weighted A*: in order of g + `weight` × h.
    ///
    /// - **Needs** an admissible heuristic, and a primitive type of cost. A weight below 1 fails with
    ///   [`Error::BadWeight`].
    /// - **Promises** a path that costs at most `weight` times the least, and a true lower bound. A
    ///   cost limit withholds that path if it is more expensive, even though another may be within the
    ///   limit.
    /// - **Costs** often far fewer expansions than A*. A state is expanded again only if the
    ///   promise needs it, and under a consistent heuristic seldom more than once. Every state seen is kept.
    ///
    /// # Examples
    ///
    /// ```
    /// use search_core::{Problem, Searcher, from_fn};
    ///
    /// let line = from_fn(|&x: &i32| [("walk", x + 1, 1), ("fly", x + 10, 15)]);
    /// let problem = Problem::new(line, 0).goal_states([20]).heuristic(|x| (20 - x).abs());
    /// let solution = problem.weighted_astar(2.0).run()?.found().unwrap();
    /// // Walking would cost 20.
    /// assert_eq!(solution.actions(), ["fly", "fly"]);
    /// assert_eq!((solution.cost(), solution.lower_bound()), (30, 20));
    /// # Ok::<(), search_core::Error>(())
    /// ```
    #[doc(alias("WA*", "bounded suboptimal"))]
    pub fn weighted_astar(self, weight: f64) -> BestFirst<S, G, H>
    where
        S::State: Eq + Hash,
    {
        self.best_first(weight)
    }

    /// Searches by Dijkstra's algorithm: in order of cost, ignoring the heuristic.
    ///
    /// - **Needs** only that no cost is negative.
    /// - **Promises** a cheapest path, or the proof that there is none.
    /// - **Costs** one expansion for each state that is cheaper to reach than the goal. Every state
    ///   seen is kept.
    ///
    /// # Examples
    ///
    /// ```
    /// use search_core::{Problem, Searcher, from_fn};
    ///
    /// let line = from_fn(|&x: &i32| [('<', x - 1, 3), ('>', x + 1, 1)]);
    /// let mut search = Problem::new(line, 0).goal_states([-2, 5]).dijkstra();
    /// assert_eq!(search.run()?.cost(), Some(5));
    /// assert_eq!(search.run()?.cost(), Some(6));
    /// # Ok::<(), search_core::Error>(())
    /// ```
    #[doc(alias("uniform-cost search", "UCS"))]
    pub fn dijkstra(self) -> BestFirst<S, G>
    where
        S::State: Eq + Hash,
    {
        self.blind().astar()
    }

    /// Asks for no `Hash`, for a caller that will replace the store.
    pub(crate) fn best_first(self, weight: f64) -> BestFirst<S, G, H> {
        BestFirst {
            problem: self,
            weight: Weight(weight),
            upper_bound: S::Cost::INFINITE,
            skips_overflows: false,
            store: HashedStore::default(),
            open: AdaptiveQueue::default(),
            progress: Paused::new(),
        }
    }
}

impl<S: Space, G, H, St, Q> BestFirst<S, G, H, St, Q> {
    /// Indexes states by rank instead of hashing them. The search starts from scratch.
    pub fn ranked(self) -> BestFirst<S, G, H, RankedNodes<S>, Q>
    where
        S: Ranked,
    {
        self.with_store(RankedStore::default())
    }

    /// Looks only for solutions that cost at most `bound`, such as the cost of one that a beam has found.
    /// The search starts from scratch.
    ///
    /// A state whose f is above the bound is never stored, which often saves most of the memory. Unlike a
    /// [cost limit](crate::Limits::cost), the bound is part of the problem: it cannot be raised later, and
    /// [`Exhausted`](crate::Outcome::Exhausted) means that no solution is within it.
    ///
    /// # Examples
    ///
    /// ```
    /// use search_core::prelude::*;
    ///
    /// let space = from_pairs(|&n: &i32| (1..100).map(move |leap| (n + leap, leap * leap)));
    /// let problem = Problem::new(space, 0).goal_states([50]).heuristic(|n| (50 - n).abs());
    /// let rough = problem.clone().beam(1).run()?.found().unwrap();
    /// assert_eq!(problem.clone().astar().upper_bound(rough.cost()).run()?.cost(), Some(50));
    /// assert_eq!(problem.astar().upper_bound(49).run()?.cost(), None);
    /// # Ok::<(), search_core::Error>(())
    /// ```
    #[doc(alias("incumbent", "branch and bound", "prune"))]
    pub fn upper_bound(self, bound: S::Cost) -> Self {
        // Rounding may lift an f on the way above the cost of the whole path.
        Self { upper_bound: bound.with_tolerance(), progress: Paused::new(), ..self }
    }

    /// Replaces the store. The search starts from scratch.
    pub fn with_store<New: Store<S>>(self, store: New) -> BestFirst<S, G, H, New, Q> {
        self.with_parts(|_, open| (store, open))
    }

    /// Replaces the queue. The search starts from scratch.
    pub fn with_queue<New: Queue<S::Cost>>(self, open: New) -> BestFirst<S, G, H, St, New> {
        self.with_parts(|store, _| (store, open))
    }

    fn with_parts<NewSt, NewQ>(
        self,
        replace: impl FnOnce(St, Q) -> (NewSt, NewQ),
    ) -> BestFirst<S, G, H, NewSt, NewQ> {
        let Self { problem, weight, upper_bound, skips_overflows, store, open, .. } = self;
        let (store, open) = replace(store, open);
        BestFirst {
            problem,
            weight,
            upper_bound,
            skips_overflows,
            store,
            open,
            progress: Paused::new(),
        }
    }

    /// Switches to another problem, and keeps the memory. An upper bound is dropped with the old problem.
    pub fn restart(&mut self, problem: Problem<S, G, H>) {
        self.upper_bound = S::Cost::INFINITE;
        self.problem = problem;
        self.restart_with_weight(self.weight.0);
    }

    /// Begins the same problem again, and keeps the memory.
    pub(crate) fn restart_with_weight(&mut self, weight: f64) {
        self.weight = Weight(weight);
        self.progress = Paused::new();
    }

    /// Returns the space being searched.
    pub fn space(&self) -> &S {
        &self.problem.space
    }

    /// Returns the work done so far. Its peak memory is as of the last run to a goal or a limit;
    /// between calls of [`settle_next`](Self::settle_next), ask [`bytes`](Self::bytes).
    pub fn stats(&self) -> Stats {
        self.progress.stats
    }

    /// Returns the heuristic.
    pub fn heuristic(&self) -> &H {
        &self.problem.heuristic
    }

    /// Returns a lower bound on the cost of any goal not yet returned, given an admissible heuristic.
    pub fn lower_bound(&self) -> S::Cost {
        match &self.progress.resume {
            Some(resume) => self.weight.lower_bound(resume.largest_f),
            None => S::Cost::ZERO,
        }
    }

    pub(crate) fn problem(&self) -> &Problem<S, G, H> {
        &self.problem
    }

    pub(crate) fn store(&self) -> &St {
        &self.store
    }

    pub(crate) fn store_mut(&mut self) -> &mut St {
        &mut self.store
    }
}

impl<S: Space, G, H, St: Store<S>, Q: Queue<S::Cost>> BestFirst<S, G, H, St, Q> {
    /// Returns the node of `state` and the cost of reaching it, once it has left the queue. Under
    /// Dijkstra's algorithm or a consistent heuristic, no path there is cheaper.
    #[inline]
    #[doc(alias("closed", "distance"))]
    pub fn settled(&self, state: &S::State) -> Option<(NodeId, S::Cost)> {
        // Until the starts are queued, a reused store still holds the search before.
        self.progress.resume.as_ref()?;
        self.store.closed(&self.problem.space, state)
    }

    /// Returns whether `node` has left the queue, but was not returned because of a limit.
    pub(crate) fn is_withheld(&self, node: NodeId) -> bool {
        let current = self.progress.resume.and_then(|resume| resume.current);
        current.is_some_and(|popped| popped.node == node && !popped.is_reported)
    }

    /// Returns the states from `node` back to a start.
    ///
    /// # Panics
    ///
    /// May panic unless `node` came from this search.
    #[doc(alias("backtrack", "parent chain", "build_path"))]
    pub fn trail(&self, node: NodeId) -> impl Iterator<Item = S::State> {
        ancestors(node, |node| self.store.parent(node))
            .map(|node| self.store.state(&self.problem.space, node))
    }

    /// Returns the path from a start to `node`. The successors may be listed again along it.
    ///
    /// # Errors
    ///
    /// A failure of the space, or [`Error::BrokenPath`] if its successors have changed.
    ///
    /// # Panics
    ///
    /// May panic unless `node` came from this search.
    pub fn path_to(&self, node: NodeId) -> Result<PathIn<S>, Error> {
        let (path, _) = self.path_with_cost(node, S::Cost::ZERO)?;
        Ok(path)
    }

    /// Returns the path to a node whose g is given. If the path is replayed, it may turn out cheaper.
    pub(super) fn path_with_cost(
        &self,
        node: NodeId,
        g: S::Cost,
    ) -> Result<(PathIn<S>, S::Cost), Error> {
        let space = &self.problem.space;
        let states = path::root_first(self.trail(node));
        if let Some(action) = space.only_action().filter(|_| !self.store.may_have_reopened()) {
            return Ok((path::Path::repeating(states, action), g));
        }
        if self.store.arrival(node).is_none() {
            return path::reconstruct(space, states);
        }
        let nodes = path::root_first(ancestors(node, |node| self.store.parent(node)));
        path::reconstruct_by(space, states, |step| match self.store.arrival(nodes[step]) {
            Some(Arrival { g, duplicates_before }) => {
                MoveChoice::Reaching { g, skip: duplicates_before }
            }
            None => MoveChoice::Cheapest,
        })
    }

    /// Returns the bytes held by the store and the queue.
    pub fn bytes(&self) -> usize {
        self.bytes_with(0)
    }

    /// Returns the bytes that they would hold with `extra` more nodes.
    pub(super) fn bytes_with(&self, extra: usize) -> usize {
        let (postponed, _) = self.store.postponed();
        let extra = if extra == 0 { 0 } else { extra.saturating_add(postponed) };
        let store = self.store.bytes(&self.problem.space, extra);
        store
            .saturating_add(self.open.bytes(extra))
            .saturating_add(self.progress.expanded.bytes(extra))
    }
}

/// For a best-first search whose problem changes while it runs.
pub trait BestFirstHooks<S, G, H> {
    /// Returns the space, for one that is built as the search goes. The moves from states already
    /// expanded must stay as they were.
    fn space_mut(&mut self) -> &mut S;

    /// Returns the goal, to change it between runs. States already expanded are not tested again.
    fn goal_mut(&mut self) -> &mut G;

    /// Returns the heuristic, for one that improves as the search goes. Nodes in the queue keep the
    /// estimates that they were given.
    fn heuristic_mut(&mut self) -> &mut H;

    /// Returns whether [`SkipOverflows`] has dropped a path. An exhausted search then proves only that
    /// no solution fits the cost type.
    fn has_skipped_overflow(&self) -> bool;
}

impl<S: Space, G, H, St, Q> BestFirstHooks<S, G, H> for BestFirst<S, G, H, St, Q> {
    fn space_mut(&mut self) -> &mut S {
        &mut self.problem.space
    }

    fn goal_mut(&mut self) -> &mut G {
        &mut self.problem.goal
    }

    fn heuristic_mut(&mut self) -> &mut H {
        &mut self.problem.heuristic
    }

    fn has_skipped_overflow(&self) -> bool {
        self.progress.has_skipped_overflow
    }
}

impl<S: Space, G, H, St, Q> SkipOverflows for BestFirst<S, G, H, St, Q> {
    fn skipping_overflows(self) -> Self {
        Self { skips_overflows: true, ..self }
    }
}

impl<S: Space, G, H, St, Q> Pause for BestFirst<S, G, H, St, Q> {
    type Paused = Paused<S::Cost>;

    fn pause(self) -> Paused<S::Cost> {
        self.progress
    }

    fn resuming(self, paused: Paused<S::Cost>) -> Self {
        Self { progress: paused, ..self }
    }
}
