//! One shard of a parallel search, and its two halves of a round.

use std::hash::{BuildHasher, Hash};

use foldhash::quality::SeedableRandomState;

use crate::algorithms::best_first::expansion::{enqueue, is_beyond};
use crate::algorithms::best_first::weight::{ExpandedNodes, Weight};
use crate::base::{Cost, Error, min_cost, prefetch_at};
use crate::parts::{
    AdaptiveQueue, HashedStore, MAX_CHILDREN, MAX_STATES, NO_NODE, NodeId, Queue, Store,
};
use crate::problem::{Goal, Heuristic, Problem};
use crate::run::{Budget, Stats};
use crate::space::{Space, expand};

pub(super) const SHARDS: usize = 8;
/// Beyond the least f, a shard expands at most its queue's length divided by this, so that few nodes are
/// expanded before their cheapest path is known.
const EARLY_DIVISOR: u64 = 32;
/// A shard looks at the clock and the cancellation once in this many expansions.
const NODES_PER_CHECK: u64 = 8;
/// Mail is prefetched this many children ahead, since it was last in the cache of another core.
const MAIL_AHEAD: usize = 16;
/// A shard prefetches this many of its next nodes at a time.
const PREFETCHED_NODES: u64 = 24;

/// What all threads read.
pub(super) struct Task<S: Space, G, H> {
    pub(super) problem: Problem<S, G, H>,
    pub(super) weight: Weight,
    pub(super) upper_bound: S::Cost,
}

/// A list of children for each shard, or from each.
pub(super) type Mail<State, C> = [Vec<Child<State, C>>; SHARDS];

pub(super) struct Child<State, C> {
    state: State,
    g: C,
    /// A global number, or [`NO_NODE`].
    parent: NodeId,
    /// The low half of the state's hash.
    key: u32,
}

/// Aligned, so that two threads never write to one line of the cache.
#[repr(align(128))]
pub(super) struct Shard<State, C> {
    /// A parent here is a *global* number: its number in its own store times [`SHARDS`], plus its shard.
    pub(super) store: HashedStore<State, C>,
    pub(super) open: AdaptiveQueue<C>,
    open_len: u64,
    /// The children for each shard; or between the halves of a round, those from each.
    pub(super) mail: Mail<State, C>,
    /// How many more nodes it may expand in this round, in all and in this run.
    pub(super) left: u64,
    pub(super) granted: u64,
    /// A node whose expansion has failed, and is to be tried again.
    failed: Option<NodeId>,
    pub(super) least_f: C,
    pub(super) least_h: C,
    pub(super) best: Option<(C, NodeId)>,
    /// Whether a path was dropped because its cost overflows. One thread might never have met that path, so
    /// it is an error only if no solution is found.
    pub(super) has_overflowed: bool,
    pub(super) stats: Stats,
}

/// The hash is fixed, since it decides which shard expands a state, and so when.
#[inline(always)]
pub(super) fn send<State: Hash, C>(mail: &mut Mail<State, C>, state: State, g: C, parent: NodeId) {
    let hash = SeedableRandomState::fixed().hash_one(&state);
    let children = &mut mail[(hash >> u32::BITS) as usize % SHARDS];
    prefetch_at(children, children.len() + MAIL_AHEAD);
    children.push(Child { state, g, parent, key: hash as u32 });
}

#[inline(always)]
fn unless_overflow<C: Cost, T>(
    result: Result<T, Error>,
    has_overflowed: &mut bool,
) -> Result<Option<T>, Error> {
    // A sum of several parts may overflow in its last, and yet be the cheapest.
    if C::PRIMITIVE && matches!(result, Err(Error::Overflow)) {
        *has_overflowed = true;
        return Ok(None);
    }
    result.map(Some)
}

impl<State: Clone + Eq + Hash, C: Cost> Shard<State, C> {
    pub(super) fn new() -> Self {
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
    pub(super) fn expand<S: Space<State = State, Cost = C>>(
        &mut self,
        task: &Task<S, impl Goal<State>, impl Heuristic<State, S::Action, Cost = C>>,
        position: usize,
        least_f: C,
        round_len: u64,
        budget: &Budget,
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
                    let Some(g) = unless_overflow::<C, _>(g.plus(cost), &mut self.has_overflowed)?
                    else {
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
            if self.stats.expanded.is_multiple_of(NODES_PER_CHECK) {
                budget.check()?;
            }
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
    pub(super) fn receive<S: Space<State = State, Cost = C>>(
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
                    unless_overflow::<C, _>(end, &mut self.has_overflowed).map(drop)
                },
            )
        };
        for children in &mut self.mail {
            let mut children = children.drain(..);
            while let Some(Child { state, g, parent, key }) = children.next() {
                prefetch_at(children.as_slice(), MAIL_AHEAD);
                let parent = Some(parent).filter(|&parent| parent != NO_NODE);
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
