//! The rounds of a parallel search: their size, their limits, and when they end.

use std::hash::Hash;

use rayon::prelude::*;

use super::shard::{SHARDS, Shard, Task, send};
use crate::algorithms::best_first::BestFirst;
use crate::algorithms::best_first::expansion::is_beyond;
use crate::base::{Cost, Error, StopReason, max_cost, min_cost};
use crate::parts::memory::vec_bytes;
use crate::parts::{NO_NODE, NodeId, Queue, Store};
use crate::problem::{Goal, Heuristic};
use crate::run::{
    Budget, BudgetHooks, Fault, Limits, Observer, SearchResult, Searcher, Stats, conclude,
};
use crate::space::path::{ancestors, root_first};
use crate::space::{Space, state_bytes};

/// A shard sends about this many children in a round at most, so that they stay in the cache.
const CHILDREN_PER_ROUND: u64 = 4096;
/// A round stays on the calling thread if a shard is forecast to send fewer children.
const MIN_CHILDREN_FOR_THREADS: usize = 128;
/// A round has the expansions so far divided by this. That bounds what is expanded in vain.
const ROUND_DIVISOR: u64 = 32;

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

impl<S: Space, G, H> BestFirst<S, G, H> {
    /// Searches on up to eight threads of the current `rayon` pool. It needs the feature `rayon`. The
    /// search starts from scratch.
    ///
    /// The solution is the same on every run, and for any number of threads. It keeps the promise of one
    /// thread, but may be another path, which depends on the states' hashes. Running again repeats it. A few
    /// states are expanded that one thread would never reach. An observer sees only the bounds, and a stop
    /// has no closest path. Threads pay from some hundred thousand states on, and seldom under a weight.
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
                send(&mut self.shards[0].mail, start.clone(), S::Cost::ZERO, NO_NODE);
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
        // A stop or a failure of the space may be retried, so it must not hide a fault that is final.
        let errors = results.into_iter().filter_map(Result::err);
        errors.min_by_key(|error| error.copy_if_final().is_none()).map_or(Ok(()), Err)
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
            shard.expand(task, position, least_f, round_len, budget)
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
        // Each step of a dive wastes a round, as it does a block.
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
