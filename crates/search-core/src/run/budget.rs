//! The budget: what is left of a search's limits while it runs.
//!
//! Reading the clock at each node would halve the speed of IDA*. So nodes are granted in *strides* of
//! up to 1,024, and the limits are checked between strides; within one, a node costs a decrement. A
//! stride shrinks when its nodes are slow or memory is nearly spent.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::time::{Duration, Instant};

use super::limits::{AnyCost, Limits};
use crate::base::{Cost, StopReason};
use crate::parts::memory;

const MAX_STRIDE: u64 = 1024;
/// A stride that took longer is halved, so a search overruns its deadline by about this much.
const SLOW_STRIDE: Duration = Duration::from_micros(50);
/// A search smaller than this does not check the system's free memory, so a tiny one makes no system
/// call.
const UNASKED_BYTES: usize = 1 << 20;
/// The free memory that the system must have beyond a search's needs: for the solution's path, the
/// allocator's own growth, and whatever reports the stop.
const SPARE_BYTES: usize = 8 << 20;
/// With no memory limit, a forecast is made only once in this many nodes, however short the strides.
const NODES_PER_FORECAST: u64 = 64;

/// What is left of some [`Limits`]. Searches that run on one budget share its nodes and deadline.
#[derive(Debug)]
pub struct Budget {
    limits: Limits,
    /// What is left of the current stride.
    nodes_until_check: u64,
    /// What is left of the node limit beyond the current stride.
    nodes_ungranted: u64,
    /// The length of the current stride; 0 before the first.
    stride: u64,
    stride_began: Option<Instant>,
    deadline: Option<Instant>,
    /// Memory in use outside the search, which counts against the limit too.
    held_bytes: usize,
    /// Nodes granted since the last report of progress, less those given back.
    nodes_unreported: u64,
    /// The size up to which the system has been found to have room for the search; `None` before
    /// the first forecast.
    available_bytes: Option<usize>,
    /// Nodes granted since the last forecast, less those given back.
    nodes_since_forecast: u64,
    /// Set on a thread of a parallel search, whose nodes come from the shared pool instead.
    worker: Option<Worker>,
}

/// What the threads of one parallel search share. Each works on one numbered task at a time.
#[derive(Debug)]
pub(crate) struct SharedBudget {
    nodes_ungranted: AtomicU64,
    /// The lowest-numbered task known to have ended the search. Tasks after it are cancelled.
    last_task: AtomicUsize,
}

#[derive(Debug)]
struct Worker {
    shared: Arc<SharedBudget>,
    task: usize,
}

impl Limits {
    /// Starts the clock and the node count.
    pub fn start(&self) -> Budget {
        Budget {
            limits: self.clone(),
            nodes_until_check: 0,
            nodes_ungranted: self.nodes.unwrap_or(u64::MAX),
            stride: 0,
            stride_began: None,
            // A time too long for the clock to represent is no limit.
            deadline: self.time.and_then(|time| Instant::now().checked_add(time)),
            held_bytes: 0,
            nodes_unreported: 0,
            available_bytes: None,
            nodes_since_forecast: 0,
            worker: None,
        }
    }
}

impl Budget {
    /// Counts one expansion by a search that has proven `lower_bound`. `bytes(n)` is the memory that it
    /// would hold after `n` more expansions; it is seldom called.
    ///
    /// # Errors
    ///
    /// The limit that forbids the expansion.
    #[inline(always)]
    pub fn spend(
        &mut self,
        lower_bound: impl Cost,
        bytes: impl Fn(usize) -> usize,
    ) -> Result<(), StopReason> {
        if self.nodes_until_check == 0 {
            self.begin_stride(lower_bound.to_f64(), &bytes)?;
        }
        self.nodes_until_check -= 1;
        Ok(())
    }

    /// Checks every limit, reports progress, and grants at least one more node.
    #[cold]
    fn begin_stride(
        &mut self,
        lower_bound: f64,
        bytes: &dyn Fn(usize) -> usize,
    ) -> Result<(), StopReason> {
        if let Some(progress) = &self.limits.progress {
            progress.add_expanded(std::mem::take(&mut self.nodes_unreported));
            progress.set_lower_bound(lower_bound);
        }
        self.check()?;
        let mut stride = self.next_stride();
        if self.limits.memory.is_some() || self.nodes_since_forecast >= NODES_PER_FORECAST {
            self.nodes_since_forecast = 0;
            while !self.has_room_for(stride, bytes) {
                // Memory is nearly used up, so the next stride needs a forecast too.
                self.nodes_since_forecast = NODES_PER_FORECAST;
                stride /= 2;
                if stride == 0 {
                    return Err(StopReason::Memory);
                }
            }
        }
        self.stride = stride;
        self.nodes_until_check = self.take_nodes(stride);
        self.nodes_unreported += self.nodes_until_check;
        self.nodes_since_forecast += self.nodes_until_check;
        if self.nodes_until_check == 0 { Err(StopReason::Nodes) } else { Ok(()) }
    }

    /// Returns whether both the limit and the system allow what `stride` expansions may allocate.
    ///
    /// Checking the system's memory here, in advance, covers every store and queue, including a user's,
    /// and the heap memory of states. None of those could report a failed allocation halfway through an
    /// expansion.
    fn has_room_for(&mut self, stride: u64, bytes: &dyn Fn(usize) -> usize) -> bool {
        let forecast = bytes(stride as usize);
        if !self.fits(forecast) {
            return false;
        }
        let total = forecast.saturating_add(self.held_bytes);
        // Memory held from the start, such as a table, is allocated already. Counting it would cost
        // every short query on that table a system call.
        let unasked = self.held_bytes.saturating_add(UNASKED_BYTES);
        if total <= *self.available_bytes.get_or_insert(unasked) {
            return true;
        }
        // Checking for a sixteenth more saves a steadily growing search a system call at each stride.
        let ahead = total / 16;
        let growth = forecast.saturating_sub(bytes(0));
        if !memory::is_available(growth.saturating_add(ahead).saturating_add(SPARE_BYTES)) {
            return false;
        }
        self.available_bytes = Some(total.saturating_add(ahead));
        true
    }

    /// Returns how many nodes may pass before the next check, memory allowing.
    fn next_stride(&mut self) -> u64 {
        let must_be_prompt = self.limits.time.is_some() || self.limits.cancel.is_some();
        if !must_be_prompt && self.limits.memory.is_none() {
            return MAX_STRIDE;
        }
        if must_be_prompt {
            let now = Instant::now();
            let last_began = self.stride_began.replace(now);
            if last_began.is_some_and(|began| now - began > SLOW_STRIDE) {
                return (self.stride / 2).max(1);
            }
        }
        // Strides start at 1, since nothing is known yet of a node's time or branching.
        (self.stride * 2).clamp(1, MAX_STRIDE)
    }

    /// Takes up to `wanted` of the ungranted nodes, and returns how many it got.
    fn take_nodes(&mut self, wanted: u64) -> u64 {
        let available = match &self.worker {
            Some(worker) => worker.shared.subtract_nodes(wanted),
            None => self.nodes_ungranted,
        };
        self.nodes_ungranted = available.saturating_sub(wanted);
        available.min(wanted)
    }

    /// Gives back the rest of the stride, so that the next expansion checks the limits. A stride's
    /// memory forecast no longer holds once another part of the search starts to grow.
    pub(crate) fn force_check(&mut self) {
        self.nodes_ungranted += self.nodes_until_check;
        self.nodes_unreported -= self.nodes_until_check;
        self.nodes_since_forecast =
            self.nodes_since_forecast.saturating_sub(self.nodes_until_check);
        self.nodes_until_check = 0;
    }

    /// Checks the deadline and the cancellation, for work that is not counted in nodes.
    ///
    /// # Errors
    ///
    /// [`StopReason::Cancelled`] or [`StopReason::Time`].
    pub fn check(&self) -> Result<(), StopReason> {
        if self.limits.cancel.as_ref().is_some_and(|cancel| cancel.is_cancelled()) {
            return Err(StopReason::Cancelled);
        }
        if self.worker.as_ref().is_some_and(|worker| !worker.shared.needs(worker.task)) {
            return Err(StopReason::Cancelled);
        }
        if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            return Err(StopReason::Time);
        }
        Ok(())
    }

    /// Returns whether `bytes`, plus the memory that the caller holds, are within the memory limit.
    pub fn fits(&self, bytes: usize) -> bool {
        self.limits.memory.is_none_or(|limit| bytes.saturating_add(self.held_bytes) <= limit)
    }

    /// Returns the cost limit as a `C`, rounded down; [`Cost::INFINITE`] if there is none.
    pub fn max_cost<C: Cost>(&self) -> C {
        match &self.limits.cost {
            Some(cost) => cost.floor(),
            None => C::INFINITE,
        }
    }
}

/// Reports the nodes of the last stride.
impl Drop for Budget {
    fn drop(&mut self) {
        if let Some(progress) = &self.limits.progress {
            progress.add_expanded(self.nodes_unreported - self.nodes_until_check);
        }
    }
}

impl SharedBudget {
    /// Subtracts `nodes` from the pool, down to zero, and returns what it held before.
    fn subtract_nodes(&self, nodes: u64) -> u64 {
        let subtract = |pool: u64| Some(pool.saturating_sub(nodes));
        let (Ok(before) | Err(before)) =
            self.nodes_ungranted.fetch_update(Relaxed, Relaxed, subtract);
        before
    }

    /// Returns whether the result of `task` can still matter.
    pub(crate) fn needs(&self, task: usize) -> bool {
        task <= self.last_task.load(Relaxed)
    }

    /// Cancels the tasks after this one.
    #[cfg(feature = "rayon")]
    pub(crate) fn cancel_after(&self, task: usize) {
        self.last_task.fetch_min(task, Relaxed);
    }
}

#[cfg(feature = "rayon")]
impl Budget {
    /// Pools the remaining nodes for threads, until [`join`](Self::join).
    pub(crate) fn fork(&mut self) -> Arc<SharedBudget> {
        self.force_check();
        let nodes_ungranted = AtomicU64::new(std::mem::take(&mut self.nodes_ungranted));
        Arc::new(SharedBudget { nodes_ungranted, last_task: AtomicUsize::new(usize::MAX) })
    }

    /// Runs one task of a forked budget, on nodes from the pool.
    pub(crate) fn run_task<T>(
        &self,
        shared: &Arc<SharedBudget>,
        task: usize,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        /// The stride from which a task starts doubling. The passes before the fork have shown that
        /// nodes are not slow, so it need not start at 1.
        const WARM_STRIDE: u64 = 16;

        let worker = Some(Worker { shared: Arc::clone(shared), task });
        let mut budget = Self {
            limits: self.limits.clone(),
            worker,
            stride: WARM_STRIDE,
            nodes_unreported: 0,
            ..*self
        };
        let result = work(&mut budget);
        shared.nodes_ungranted.fetch_add(budget.nodes_until_check, Relaxed);
        result
    }

    /// Takes back the nodes that the threads have left.
    pub(crate) fn join(&mut self, shared: &SharedBudget) {
        self.nodes_ungranted = shared.nodes_ungranted.load(Relaxed);
    }
}

/// What a solver needs of a [`Budget`] to share it among several searches.
pub trait BudgetHooks {
    /// Decides whether a stop may be reported as an outcome. Every search asks before it does so, since
    /// a caller who set no limit would read an outcome without a solution as "no path".
    ///
    /// # Errors
    ///
    /// The same reason, if the caller has set no limit for it.
    fn check_stop(&self, reason: StopReason) -> Result<StopReason, StopReason>;

    /// Runs `work` as under [`Limits::allow_any_stop`]. That is for a solver that handles the stops of
    /// its own searches, and calls [`check_stop`](Self::check_stop) afterwards on the one that it reports.
    fn allowing_any_stop<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T;

    /// Returns the time until the deadline; [`Duration::MAX`] if there is none.
    fn time_left(&self) -> Duration;

    /// Counts expansions that were made under other limits, such as on other machines.
    fn charge(&mut self, nodes: u64);

    /// Returns the most bytes that would [fit](Budget::fits).
    fn memory_left(&self) -> usize;

    /// Runs `work` while `bytes` more are in use outside it, on top of what is held already.
    ///
    /// [`spend`](Budget::spend) sees them at its next check of the limits; [`fits`](Budget::fits) at once.
    #[doc(alias = "reserve")]
    fn with_held<T>(&mut self, bytes: usize, work: impl FnOnce(&mut Self) -> T) -> T;

    /// Returns the time and memory that are left, and the cancellation, as limits for work that is
    /// not to be counted in nodes.
    fn for_preparation(&self) -> Limits;

    /// Returns how many more states may be expanded.
    fn nodes_left(&self) -> u64;

    /// Runs `work` with at most `nodes` of the remaining expansions.
    fn with_nodes<T>(&mut self, nodes: u64, work: impl FnOnce(&mut Self) -> T) -> T;

    /// Runs `work` under another cost limit, for a search whose costs are in other units.
    fn with_max_cost<T>(&mut self, cost: impl Cost, work: impl FnOnce(&mut Self) -> T) -> T;
}

impl BudgetHooks for Budget {
    fn check_stop(&self, reason: StopReason) -> Result<StopReason, StopReason> {
        let has_limit = match reason {
            StopReason::Depth => false,
            StopReason::Memory => self.limits.memory.is_some(),
            // Only a limit causes these, and the caller has chosen the width of a beam.
            StopReason::Nodes
            | StopReason::Time
            | StopReason::Cost
            | StopReason::Cancelled
            | StopReason::Width => true,
        };
        if has_limit || self.limits.allows_any_stop { Ok(reason) } else { Err(reason) }
    }

    fn allowing_any_stop<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.limits.allows_any_stop, true);
        let result = work(self);
        self.limits.allows_any_stop = outer;
        result
    }

    fn time_left(&self) -> Duration {
        self.deadline
            .map_or(Duration::MAX, |deadline| deadline.saturating_duration_since(Instant::now()))
    }

    fn charge(&mut self, nodes: u64) {
        self.force_check();
        self.nodes_ungranted = self.nodes_ungranted.saturating_sub(nodes);
        self.nodes_since_forecast = self.nodes_since_forecast.saturating_add(nodes);
        if let Some(progress) = &self.limits.progress {
            progress.add_expanded(nodes);
        }
    }

    fn memory_left(&self) -> usize {
        self.limits.memory.map_or(usize::MAX, |limit| limit.saturating_sub(self.held_bytes))
    }

    fn with_held<T>(&mut self, bytes: usize, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.held_bytes;
        self.held_bytes = outer.saturating_add(bytes);
        let result = work(self);
        self.held_bytes = outer;
        result
    }

    fn for_preparation(&self) -> Limits {
        let time = self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
        let memory = self.limits.memory.map(|limit| limit.saturating_sub(self.held_bytes));
        let cancel = self.limits.cancel.clone();
        let allows_any_stop = self.limits.allows_any_stop;
        Limits { time, memory, cancel, allows_any_stop, ..Limits::new() }
    }

    fn nodes_left(&self) -> u64 {
        self.nodes_until_check + self.nodes_ungranted
    }

    fn with_nodes<T>(&mut self, nodes: u64, work: impl FnOnce(&mut Self) -> T) -> T {
        self.force_check();
        let withheld = self.nodes_ungranted.saturating_sub(nodes);
        self.nodes_ungranted -= withheld;
        let result = work(self);
        self.nodes_ungranted += withheld;
        result
    }

    fn with_max_cost<T>(&mut self, cost: impl Cost, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.limits.cost.replace(AnyCost::new(cost));
        let result = work(self);
        self.limits.cost = outer;
        result
    }
}
