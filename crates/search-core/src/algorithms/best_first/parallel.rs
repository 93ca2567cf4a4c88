//! A* on many threads.
//!
//! States are shared out by their hashes among *shards*, each with its own store and queue (Kishimoto,
//! Fukunaga and Botea, "Scalable, Parallel Best-First Search for Optimal Sequential Planning", ICAPS 2009).
//! Here the shards work in rounds. First each expands its best nodes, and sorts their children by shard.
//! Then each relaxes the children that it was sent, in the order of the senders. Nothing depends on timing,
//! and the number of shards is fixed, so the answer is the same on any number of threads.
//!
//! A shard may expand a node before its turn, which at worst reopens it. So a goal is only a candidate,
//! until no shard has a node of lower f.

use std::hash::{BuildHasher, Hash};

use foldhash::quality::SeedableRandomState;
use rayon::prelude::*;

use super::blocks::MAX_CHILDREN;
use super::expansion::{enqueue, is_beyond};
use super::searcher::BestFirst;
use super::weight::{ExpandedNodes, Weight};
use crate::base::{Cost, Error, StopReason, max_cost, min_cost, prefetch_at};
use crate::parts::memory::vec_bytes;
use crate::parts::{AdaptiveQueue, HashedStore, MAX_STATES, NodeId, Queue, Store};
use crate::problem::{Goal, Heuristic, Problem};
use crate::run::{
    Budget, BudgetHooks, Fault, Limits, Observer, SearchResult, Searcher, Stats, conclude,
};
use crate::space::path::{ancestors, root_first};
use crate::space::{Space, expand, state_bytes};

const SHARDS: usize = 8;
/// A shard sends about this many children in a round at most, so that they stay in the cache.
const CHILDREN_PER_ROUND: u64 = 4096;
/// A round stays on the calling thread if a shard is forecast to send fewer children.
const MIN_CHILDREN_FOR_THREADS: usize = 128;
/// A round has the expansions so far divided by this. That bounds what is expanded in vain.
const ROUND_DIVISOR: u64 = 32;
/// Beyond the least f, a shard expands at most its queue's length divided by this, so that few nodes are
/// expanded before their cheapest path is known.
const EARLY_DIVISOR: u64 = 32;
/// Mail is prefetched this many children ahead, since it was last in the cache of another core.
const MAIL_AHEAD: usize = 16;
/// A shard prefetches this many of its next nodes at a time.
const PREFETCHED_NODES: u64 = 24;

/// A [`Searcher`] by A* or Dijkstra's algorithm on many threads; see [`BestFirst::parallel`].
pub struct ParallelBestFirst<S: Space, G, H> {
    task: Task<S, G, H>,
    /// Empty until the starts are queued.
    shards: Vec<Shard<S::State, S::Cost>>,
    /// The least f in any queue when the round began, and how many nodes each shard may expand in it.
    least_f: S::Cost,
    round_len: u64,
    /// The cheapest goal so far.
    best: Option<(S::Cost, NodeId)>,
    lower_bound: S::Cost,
    /// How many nodes had been expanded when the lower bound last rose.
    layer_began: u64,
    /// The least estimate of an expanded node, and in how many rounds that has fallen.
    least_h: S::Cost,
    descents: u64,
    fault: Fault,
}

/// What all threads read.
struct Task<S: Space, G, H> {
    problem: Problem<S, G, H>,
    weight: Weight,
    upper_bound: S::Cost,
}

/// A list of children for each shard, or from each.
type Mail<State, C> = [Vec<Child<State, C>>; SHARDS];

struct Child<State, C> {
    state: State,
    g: C,
    /// A global number, or [`NO_PARENT`].
    parent: NodeId,
    /// The low half of the state's hash.
    key: u32,
}

const NO_PARENT: NodeId = NodeId::MAX;

/// Aligned, so that two threads never write to one line of the cache.
#[repr(align(128))]
struct Shard<State, C> {
    /// A parent here is a *global* number: its number in its own store times [`SHARDS`], plus its shard.
    store: HashedStore<State, C>,
    open: AdaptiveQueue<C>,
    open_len: u64,
    /// The children for each shard; or between the halves of a round, those from each.
    mail: Mail<State, C>,
    /// How many more nodes it may expand in this round, in all and in this run.
    left: u64,
    granted: u64,
    /// A node whose expansion has failed, and is to be tried again.
    failed: Option<NodeId>,
    least_f: C,
    least_h: C,
    best: Option<(C, NodeId)>,
    /// Whether a path was dropped because its cost overflows. One thread might never have met that path, so
    /// it is an error only if no solution is found.
    has_overflowed: bool,
    stats: Stats,
}

impl<S: Space, G, H> BestFirst<S, G, H> {
    /// Searches on up to eight threads of the current `rayon` pool. It needs the feature `rayon`. The
    /// search starts from scratch.
    ///
    /// The solution is the same on every run, and for any number of threads. It costs what that of one
    /// thread does, but may be another path. After it, running again repeats it. An observer sees only the
    /// bounds, and a stop has no closest path. Threads pay from some hundred thousand states on.
    ///
    /// # Examples
    ///
    /// ```
    /// use search_core::prelude::*;
    ///
    /// let space = from_pairs(|&n: &u64| [(n + 1, 1), (n * 2, 2), (n * 3, 3)]);
    /// let problem = Problem::new(space, 1).goal_states([2027]);
    /// assert_eq!(problem.clone().dijkstra().parallel().run()?.cost(), problem.dijkstra().run()?.cost());
    /// # Ok::<(), search_core::Error>(())
    /// ```
    #[doc(alias("HDA*", "threads"))]
    pub fn parallel(self) -> ParallelBestFirst<S, G, H> {
        let Self { problem, weight, upper_bound, .. } = self;
        ParallelBestFirst {
            task: Task { problem, weight, upper_bound },
            shards: Vec::new(),
            least_f: S::Cost::ZERO,
            round_len: 0,
            best: None,
            lower_bound: S::Cost::ZERO,
            layer_began: 0,
            least_h: S::Cost::INFINITE,
            descents: 0,
            fault: Fault::default(),
        }
    }
}

/// The hash is fixed, since it decides which shard expands a state, and so when.
#[inline(always)]
fn send<State: Hash, C>(mail: &mut Mail<State, C>, state: State, g: C, parent: NodeId) {
    let hash = SeedableRandomState::fixed().hash_one(&state);
    let children = &mut mail[(hash >> u32::BITS) as usize % SHARDS];
    prefetch_at(children, children.len() + MAIL_AHEAD);
    children.push(Child { state, g, parent, key: hash as u32 });
}

#[inline(always)]
fn unless_overflow<T>(
    result: Result<T, Error>,
    has_overflowed: &mut bool,
) -> Result<Option<T>, Error> {
    if let Err(Error::Overflow) = result {
        *has_overflowed = true;
        return Ok(None);
    }
    result.map(Some)
}

impl<State: Clone + Eq + Hash, C: Cost> Shard<State, C> {
    fn new() -> Self {
        Self {
            store: HashedStore::with_hasher(SeedableRandomState::fixed()),
            open: AdaptiveQueue::default(),
            open_len: 0,
            mail: Default::default(),
            left: 0,
            granted: 0,
            failed: None,
            least_f: C::INFINITE,
            least_h: C::INFINITE,
            best: None,
            has_overflowed: false,
            stats: Stats::default(),
        }
    }

    /// Expands the nodes that it has been granted. Those up to `least_f` are in their turn.
    fn expand<S: Space<State = State, Cost = C>>(
        &mut self,
        task: &Task<S, impl Goal<State>, impl Heuristic<State, S::Action, Cost = C>>,
        position: usize,
        least_f: C,
        round_len: u64,
    ) -> Result<(), Error> {
        let Problem { space, goal, heuristic, .. } = &task.problem;
        while self.granted > 0 {
            let Some(node) = self.failed.take().or_else(|| self.pop::<S>(least_f, round_len))
            else {
                self.left = 0;
                break;
            };
            if node >= MAX_STATES / SHARDS as NodeId {
                return Err(Error::TooManyStates { states: MAX_STATES as usize });
            }
            let global = node * SHARDS as NodeId + position as NodeId;
            let (state, g) = (self.store.state_ref(node), self.store.g(node));
            if goal.is_goal(state) {
                self.best = Some((g, global));
                self.left = 0;
                break;
            }
            let end = expand(
                space,
                state,
                None,
                #[inline(always)]
                |_, child, cost| {
                    self.stats.generated += 1;
                    let Some(g) = unless_overflow(g.plus(cost), &mut self.has_overflowed)? else {
                        return Ok(());
                    };
                    if task.upper_bound == C::INFINITE
                        || !is_beyond(heuristic, &child, g, task.upper_bound)
                    {
                        send(&mut self.mail, child, g, global);
                    }
                    Ok(())
                },
            );
            end.inspect_err(|_| self.failed = Some(node))?;
            self.stats.expanded += 1;
            self.granted -= 1;
            self.left -= 1;
        }
        Ok(())
    }

    #[inline(always)]
    fn pop<S: Space<State = State, Cost = C>>(
        &mut self,
        least_f: C,
        round_len: u64,
    ) -> Option<NodeId> {
        let done = round_len - self.left;
        if done.is_multiple_of(PREFETCHED_NODES) {
            self.open.upcoming(PREFETCHED_NODES as usize, |node| {
                Store::<S>::prefetch(&self.store, node)
            });
        }
        let max_f = if done < self.open_len / EARLY_DIVISOR { C::INFINITE } else { least_f };
        loop {
            let (f, node) = self.open.pop_within(max_f)?;
            self.open_len -= 1;
            if let Some(g) = Store::<S>::close(&mut self.store, node) {
                self.least_h = min_cost(self.least_h, f.minus(g));
                return Some(node);
            }
        }
    }

    /// Relaxes the children that it has been sent, and finds its least f.
    fn receive<S: Space<State = State, Cost = C>>(
        &mut self,
        task: &Task<S, impl Goal<State>, impl Heuristic<State, S::Action, Cost = C>>,
    ) -> Result<(), Error> {
        let Problem { space, heuristic, .. } = &task.problem;
        let no_nodes = ExpandedNodes::default();
        let mut flush = |store: &mut HashedStore<State, C>| {
            store.flush(
                space,
                #[inline(always)]
                |node, state, g| {
                    let (h, _) = heuristic.evaluate(state);
                    let end = enqueue(&mut self.open, node, g, h, task.weight, &no_nodes);
                    self.open_len += u64::from(h != C::INFINITE && end.is_ok());
                    unless_overflow(end, &mut self.has_overflowed).map(drop)
                },
            )
        };
        for children in &mut self.mail {
            let mut children = children.drain(..);
            while let Some(Child { state, g, parent, key }) = children.next() {
                prefetch_at(children.as_slice(), MAIL_AHEAD);
                let parent = Some(parent).filter(|&parent| parent != NO_PARENT);
                if self.store.postpone::<S>(key, state, g, parent) >= MAX_CHILDREN {
                    flush(&mut self.store)?;
                }
            }
        }
        flush(&mut self.store)?;
        self.least_f = self.open.least_f().unwrap_or(C::INFINITE);
        Ok(())
    }
}

impl<S, G, H> ParallelBestFirst<S, G, H>
where
    S: Space<State: Eq + Hash + Send + Sync> + Sync,
    G: Goal<S::State> + Sync,
    H: Heuristic<S::State, S::Action, Cost = S::Cost> + Sync,
{
    /// Returns the states of a solution, or `None` if there is none.
    fn search(
        &mut self,
        budget: &mut Budget,
        observer: &mut impl Observer<S::State, S::Cost>,
    ) -> Result<Option<Vec<S::State>>, Error> {
        if self.shards.is_empty() {
            self.start()?;
        }
        loop {
            if self.shards.iter().all(|shard| shard.left == 0) {
                self.deliver()?;
                if self.best.map_or(S::Cost::INFINITE, |(cost, _)| cost) <= self.least_f {
                    break;
                }
                self.plan_round(observer)?;
            }
            if self.lower_bound > budget.max_cost() {
                return Err(StopReason::Cost.into());
            }
            self.expand(budget)?;
        }
        let Some((cost, goal)) = self.best else {
            let has_overflowed = self.shards.iter().any(|shard| shard.has_overflowed);
            return if has_overflowed { Err(Error::Overflow) } else { Ok(None) };
        };
        self.lower_bound = max_cost(self.lower_bound, self.task.weight.lower_bound(cost));
        let locate = |global: NodeId| {
            (&self.shards[global as usize % SHARDS].store, global / SHARDS as NodeId)
        };
        let nodes =
            ancestors(locate(goal), |(store, node)| Store::<S>::parent(store, node).map(locate));
        Ok(Some(root_first(nodes.map(|(store, node)| store.state_ref(node).clone()))))
    }

    fn start(&mut self) -> Result<(), Error> {
        let Task { problem, weight, upper_bound } = &self.task;
        weight.check::<S::Cost>()?;
        self.shards.resize_with(SHARDS, Shard::new);
        for start in &problem.starts {
            if !is_beyond(&problem.heuristic, start, S::Cost::ZERO, *upper_bound) {
                send(&mut self.shards[0].mail, start.clone(), S::Cost::ZERO, NO_PARENT);
            }
        }
        Ok(())
    }

    /// Runs `work` for each shard and its position, and returns the first error in their order.
    fn for_each_shard(
        &mut self,
        work: impl Fn(&Task<S, G, H>, &mut Shard<S::State, S::Cost>, usize) -> Result<(), Error> + Sync,
    ) -> Result<(), Error> {
        let children = self.stats().forecast_successors(self.round_len as usize);
        let work = |(position, shard)| work(&self.task, shard, position);
        let results: Vec<_> = if children < MIN_CHILDREN_FOR_THREADS {
            self.shards.iter_mut().enumerate().map(work).collect()
        } else {
            self.shards.par_iter_mut().with_max_len(1).enumerate().map(work).collect()
        };
        // A failure of the space may be retried, so it must not hide a fault that is final.
        let errors = results.into_iter().filter_map(Result::err);
        errors.min_by_key(|error| matches!(error, Error::Space(_))).map_or(Ok(()), Err)
    }

    /// The first half of a round, or as much of it as the budget allows.
    fn expand(&mut self, budget: &mut Budget) -> Result<(), Error> {
        let before = self.stats();
        let children = before.forecast_successors(self.round_len as usize);
        budget.force_check();
        budget.spend(self.lower_bound, |expansions| self.bytes(children * expansions.min(1)))?;
        // The check of the limits has taken the first node.
        let mut nodes = budget.nodes_left().saturating_add(1);
        for shard in &mut self.shards {
            shard.granted = shard.left.min(nodes);
            nodes -= shard.granted;
        }
        let (least_f, round_len) = (self.least_f, self.round_len);
        let end = self.for_each_shard(|task, shard, position| {
            shard.expand(task, position, least_f, round_len)
        });
        budget.charge((self.stats().expanded - before.expanded).saturating_sub(1));
        end
    }

    /// The second half of a round.
    fn deliver(&mut self) -> Result<(), Error> {
        for sender in 1..SHARDS {
            let (earlier, later) = self.shards.split_at_mut(sender);
            for (receiver, shard) in earlier.iter_mut().enumerate() {
                std::mem::swap(&mut later[0].mail[receiver], &mut shard.mail[sender]);
            }
        }
        // The tables grow in the same round, or else the threads would wait for each in turn.
        let expected = |shard: &Shard<_, _>| {
            shard.store.len() + shard.mail.iter().map(Vec::len).sum::<usize>()
        };
        let most = self.shards.iter().map(expected).max().unwrap_or(0);
        self.for_each_shard(|task, shard, _| {
            shard.store.reserve(most);
            shard.receive(task)
        })?;
        self.least_f = S::Cost::INFINITE;
        for shard in &mut self.shards {
            self.least_f = min_cost(self.least_f, shard.least_f);
            let is_better =
                |&(cost, _): &(S::Cost, _)| self.best.is_none_or(|(best, _)| cost < best);
            self.best = shard.best.take().filter(is_better).or(self.best);
        }
        Ok(())
    }

    fn plan_round(&mut self, observer: &mut impl Observer<S::State, S::Cost>) -> Result<(), Error> {
        let Stats { expanded, generated, .. } = self.stats();
        let bound = self.task.weight.lower_bound(self.least_f);
        if bound > self.lower_bound {
            // Layers that grow geometrically are sorted, as on one thread. A shard that began this layer
            // early has been sent more nodes since it sorted it.
            if expanded - self.layer_began > expanded / 4 {
                let least_f = self.least_f;
                self.for_each_shard(|_, shard, _| {
                    shard.open.sort_by_h(least_f);
                    Ok(())
                })?;
            }
            self.lower_bound = bound;
            self.layer_began = expanded;
            observer.bound_raised(bound);
        }
        let least_h =
            self.shards.iter().fold(self.least_h, |least, shard| min_cost(least, shard.least_h));
        self.descents += u64::from(least_h < self.least_h);
        self.least_h = least_h;
        // Each step of a dive wastes a round, as it does a [block](super::blocks).
        let mut nodes = expanded / ROUND_DIVISOR;
        if expanded - self.layer_began > nodes {
            nodes /= self.descents.max(1);
        }
        let branching = (generated / expanded.max(1)).max(1);
        self.round_len = (nodes / SHARDS as u64).min(CHILDREN_PER_ROUND / branching).max(1);
        self.shards.iter_mut().for_each(|shard| shard.left = self.round_len);
        Ok(())
    }

    fn stats(&self) -> Stats {
        let mut stats = Stats::default();
        self.shards.iter().for_each(|shard| stats += shard.stats);
        stats
    }

    /// Returns the bytes that it would hold after `extra` more children for each shard.
    fn bytes(&self, extra: usize) -> usize {
        let space = &self.task.problem.space;
        let child_bytes =
            self.task.problem.starts.first().map_or(0, |start| state_bytes(space, start));
        let most = self.shards.iter().map(|shard| shard.store.len()).max().unwrap_or(0);
        let bytes_of = |shard: &Shard<S::State, S::Cost>| {
            let mail: usize =
                shard.mail.iter().map(|children| vec_bytes(children, extra / SHARDS)).sum();
            let growth = if extra == 0 { 0 } else { extra + most - shard.store.len() };
            shard.store.bytes(space, growth) + shard.open.bytes(extra) + mail + extra * child_bytes
        };
        self.shards.iter().map(bytes_of).sum()
    }
}

impl<S, G, H> Searcher<S> for ParallelBestFirst<S, G, H>
where
    S: Space<State: Eq + Hash + Send + Sync> + Sync,
    G: Goal<S::State> + Sync,
    H: Heuristic<S::State, S::Action, Cost = S::Cost> + Sync,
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
        let end = self.search(budget, observer);
        let end = self.fault.keep(end);
        let stats = Stats { peak_memory: self.bytes(0), ..self.stats() };
        conclude(&self.task.problem.space, end, self.lower_bound, stats, budget)
    }
}
