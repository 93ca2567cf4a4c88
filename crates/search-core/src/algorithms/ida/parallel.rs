//! IDA* on many threads.
//!
//! A pass is cut into subtrees by a short breadth-first search, as in Reinefeld and Schnecke, "AIDA*:
//! Asynchronous Parallel IDA*", 1994. Here they are listed in the order of the successors, and the
//! threads take them in that order. The answer is that of the first subtree to hold one, whichever
//! thread finds it, so it does not depend on the number of threads or on their timing.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;

use super::iteration::{Child, Iteration, MAX_DEPTH};
use super::kernel::{Kernel, PassResult, Subtree};
use super::rule::Rule;
use super::searcher::IdaStar;
use super::unsearched::Unsearched;
use crate::base::{Cost, Error, min_cost};
use crate::problem::{Goal, Heuristic, Problem};
use crate::run::{Budget, BudgetHooks, Observer, SharedBudget, Stats};
use crate::space::{Space, expand, state_bytes};

/// Passes stay on the calling thread until the search has expanded this many nodes.
const MIN_NODES_FOR_THREADS: u64 = 5_000;
/// A pass gets one subtree for every this many nodes that earlier passes expanded.
const NODES_PER_SUBTREE: u64 = 512;
/// Subtrees differ in size a thousandfold, so balancing the threads needs many of them.
const MIN_SUBTREES: u64 = 32;
const MAX_SUBTREES: u64 = 8192;
/// A tree that hardly branches is not split deeper than this.
const MAX_SPLIT_DEPTH: usize = MAX_DEPTH / 16;
/// Each subtree has a copy of its path. A level is split further only while those copies take at most
/// `MAX_LEVEL_BYTES`, and `LEVEL_HEADROOM` times their size fits the memory limit, which leaves room
/// for the next level.
const MAX_LEVEL_BYTES: usize = 4 << 20;
const LEVEL_HEADROOM: usize = 16;

/// The kernel of [`IdaStar::parallel`], around the one that walks each subtree.
#[derive(Clone, Copy, Debug)]
pub struct Parallel<K> {
    kernel: K,
    /// See [`MIN_NODES_FOR_THREADS`].
    min_nodes: u64,
}

impl<S: Space, G, H, R, K> IdaStar<S, G, H, R, K> {
    /// Shares each large pass among the threads of the current `rayon` pool. The solution is the
    /// same for any number of them. An observer does not see the expansions that are shared out.
    ///
    /// Call it after [`batched`](Self::batched) or [`in_place`](Self::in_place). It needs the
    /// feature `rayon`.
    pub fn parallel(self) -> IdaStar<S, G, H, R, Parallel<K>> {
        self.map(|problem, rule, kernel| {
            (problem, rule, Parallel { kernel, min_nodes: MIN_NODES_FOR_THREADS })
        })
    }
}

/// Works like [`IdaStar::parallel`], but shares out even the smallest pass. Tests on tiny spaces need
/// that.
pub fn parallel_from_the_start<S: Space, G, H, R, K>(
    search: IdaStar<S, G, H, R, K>,
) -> IdaStar<S, G, H, R, Parallel<K>> {
    search.map(|problem, rule, kernel| (problem, rule, Parallel { kernel, min_nodes: 0 }))
}

impl<S, G, H, R, K> Kernel<S, G, H, R> for Parallel<K>
where
    S: Space<State: Send + Sync> + Sync,
    G: Goal<S::State> + Sync,
    H: Heuristic<S::State, S::Action, Cost = S::Cost, Memo: Sync> + Sync,
    R: Rule<S> + Sync,
    K: Kernel<S, G, H, R> + Sync,
{
    fn search<O: Observer<S::State, S::Cost>>(
        &self,
        iteration: &mut Iteration<'_, S, G, H, R, O>,
        subtree: &Subtree<S, H, R>,
    ) -> PassResult<S> {
        self.search_each(iteration, std::iter::once(subtree.clone()))
    }

    fn search_each<O: Observer<S::State, S::Cost>>(
        &self,
        iteration: &mut Iteration<'_, S, G, H, R, O>,
        subtrees: impl Iterator<Item = Subtree<S, H, R>>,
    ) -> PassResult<S> {
        let Self { kernel, min_nodes } = self;
        let threads = rayon::current_num_threads();
        if iteration.stats.expanded < *min_nodes || threads == 1 {
            return kernel.search_each(iteration, subtrees);
        }

        let subtrees = split(iteration, subtrees.collect())?;
        // Each thread holds paths of its own, which matters only if states own heap memory.
        let memory = iteration.budget.memory_left();
        let has_limit = memory < usize::MAX && std::mem::needs_drop::<S::State>();
        let held_by_others = if has_limit { memory - memory / threads } else { 0 };
        let shared_budget = iteration.budget.fork();
        let tasks = Tasks {
            problem: iteration.problem,
            rule: iteration.rule,
            bound: iteration.bound,
            lower_bound: iteration.lower_bound,
            best_cost: iteration.best_cost,
            held_by_others,
            subtrees,
            next_task: AtomicUsize::new(0),
            budget: iteration.budget,
            shared_budget: &shared_budget,
        };
        let reports: Vec<_> = (0..threads).into_par_iter().map(|_| tasks.work(kernel)).collect();
        let Tasks { subtrees, .. } = tasks;
        iteration.budget.join(&shared_budget);

        let mut finished = vec![false; subtrees.len()];
        let mut endings = BTreeMap::new();
        for report in reports {
            iteration.stats += report.stats;
            iteration.next_bound = min_cost(iteration.next_bound, report.next_bound);
            if let Some(cost) = report.best_cost.filter(|&cost| cost != S::Cost::INFINITE) {
                iteration.ends_at_goal(cost);
            }
            for task in report.finished {
                finished[task] = true;
            }
            endings.extend(report.ending.map(|ending| (ending.task, ending)));
        }
        // Every task before the first ending was searched to its end, and held nothing. Later endings,
        // which include the tasks that the first one cancelled, would never be reached on one thread.
        let reason = match endings.pop_first() {
            None => return Ok(None),
            Some((task, Ending { result: Err(Error::Stopped(reason)), unsearched, .. })) => {
                finished[task] = true;
                iteration.unsearched.append(unsearched);
                reason
            }
            Some((_, first)) => return first.result,
        };
        // The first ending was a stop. The unsearched parts are recorded in order, for resuming.
        for (task, subtree) in subtrees.into_iter().enumerate() {
            match endings.remove(&task) {
                Some(Ending { result: Err(Error::Stopped(_)), unsearched, .. }) => {
                    iteration.unsearched.append(unsearched)
                }
                // A solution or an error in a later task is found again when that task is repeated.
                _ if !finished[task] => subtree.leave_in(&mut iteration.unsearched),
                _ => {}
            }
        }
        Err(reason.into())
    }
}

/// The subtrees of one pass, and what the threads share to search them. A task is a subtree's index.
struct Tasks<'a, S: Space, G, H: Heuristic<S::State, S::Action>, R: Rule<S>> {
    problem: &'a Problem<S, G, H>,
    rule: &'a R,
    bound: S::Cost,
    lower_bound: S::Cost,
    best_cost: Option<S::Cost>,
    subtrees: Vec<Subtree<S, H, R>>,
    /// The part of the memory limit that a thread leaves to the other threads.
    held_by_others: usize,
    next_task: AtomicUsize,
    budget: &'a Budget,
    shared_budget: &'a Arc<SharedBudget>,
}

/// What one thread did in a pass.
struct ThreadReport<S: Space> {
    stats: Stats,
    next_bound: S::Cost,
    /// Under a guess, each thread lowers its own bound with the solutions that it finds.
    bound: S::Cost,
    best_cost: Option<S::Cost>,
    /// The tasks that it searched to their ends, and found nothing in.
    finished: Vec<usize>,
    ending: Option<Ending<S>>,
}

/// A task that ended in a solution, an error or a stop.
struct Ending<S: Space> {
    task: usize,
    result: PassResult<S>,
    unsearched: Unsearched<S::State, S::Cost>,
}

impl<S: Space, G, H: Heuristic<S::State, S::Action, Cost = S::Cost>, R: Rule<S>>
    Tasks<'_, S, G, H, R>
{
    /// Takes task after task, until none is left that matters.
    fn work(&self, kernel: &impl Kernel<S, G, H, R>) -> ThreadReport<S> {
        let mut report = ThreadReport {
            stats: Stats::default(),
            next_bound: S::Cost::INFINITE,
            bound: self.bound,
            best_cost: self.best_cost,
            finished: Vec::new(),
            ending: None,
        };
        loop {
            let task = self.next_task.fetch_add(1, Relaxed);
            if task >= self.subtrees.len() || !self.shared_budget.needs(task) {
                return report;
            }
            let search = |budget: &mut Budget| {
                let observer = &mut ();
                let mut iteration = Iteration::new(
                    self.problem,
                    self.rule,
                    report.bound,
                    report.stats,
                    budget,
                    observer,
                );
                iteration.lower_bound = self.lower_bound;
                iteration.best_cost = report.best_cost;
                let result = kernel
                    .search_each(&mut iteration, std::iter::once(self.subtrees[task].clone()));
                report.stats = iteration.stats;
                report.bound = iteration.bound;
                report.best_cost = iteration.best_cost;
                report.next_bound = min_cost(report.next_bound, iteration.next_bound);
                (result, iteration.unsearched)
            };
            let (result, unsearched) = self.budget.run_task(self.shared_budget, task, |budget| {
                budget.with_held(self.held_by_others, search)
            });
            if !matches!(result, Ok(None)) {
                self.shared_budget.cancel_after(task);
                report.ending = Some(Ending { task, result, unsearched });
                return report;
            }
            report.finished.push(task);
        }
    }
}

/// Replaces nodes by their children, level by level, until there are enough to share out.
fn split<S, G, H, R, O>(
    iteration: &mut Iteration<'_, S, G, H, R, O>,
    mut level: Vec<Subtree<S, H, R>>,
) -> Result<Vec<Subtree<S, H, R>>, Error>
where
    S: Space,
    G: Goal<S::State>,
    H: Heuristic<S::State, S::Action, Cost = S::Cost>,
    R: Rule<S>,
    O: Observer<S::State, S::Cost>,
{
    let Problem { space, goal, .. } = iteration.problem;
    let wanted = (iteration.stats.expanded / NODES_PER_SUBTREE).clamp(MIN_SUBTREES, MAX_SUBTREES);
    for _ in 0..MAX_SPLIT_DEPTH {
        let path_bytes = |subtree: &Subtree<S, H, R>| {
            (subtree.ancestors.len() + 1) * state_bytes(space, &subtree.state)
        };
        let level_bytes: usize = level.iter().map(path_bytes).sum();
        let is_too_large =
            level_bytes > MAX_LEVEL_BYTES || !iteration.budget.fits(level_bytes * LEVEL_HEADROOM);
        // A goal is never split, so that it is found in the order of the search.
        let has_goal = || level.iter().any(|subtree| goal.is_goal(&subtree.state));
        if level.len() as u64 >= wanted || is_too_large || has_goal() {
            break;
        }
        let mut parents = std::mem::take(&mut level).into_iter();
        while let Some(subtree) = parents.next() {
            if R::SKIPS_CYCLES && subtree.ancestors.contains(&subtree.state) {
                continue;
            }
            if let Err(reason) = iteration.begin_expansion(&subtree.state, subtree.ancestors.len())
            {
                for subtree in level.into_iter().chain([subtree]).chain(parents) {
                    subtree.leave_in(&mut iteration.unsearched);
                }
                return Err(reason.into());
            }
            let parent = if R::SKIPS_PARENT { subtree.ancestors.last() } else { None };
            let mut path = subtree.ancestors.clone();
            path.push(subtree.state.clone());
            expand(space, &subtree.state, parent, |action, state, cost| {
                let Some(Child { node, h }) =
                    iteration.child(&subtree.node, parent, &action, &state, cost)?
                else {
                    return Ok(());
                };
                level.push(Subtree { ancestors: path.clone(), state, node, h });
                Ok(())
            })?;
        }
    }
    Ok(level)
}
