//! The tables that a solver has, and when it gets better ones.
//!
//! Better tables are built once searching without them has cost about as much as building them
//! would, so no board takes much more than twice its best time. The cost is counted in nodes, which
//! do not depend on the machine.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, TryLockError};
use std::time::{Duration, Instant};

use search_core::{Budget, StopReason};

use super::Size;
use super::frame::Class;
use super::pattern::{Level, Plan, TableSet};

/// What a [`Solver`](super::Solver) does besides searching.
#[derive(Debug)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Event {
    /// It starts on large tables of so many bytes, which take seconds to build.
    #[non_exhaustive]
    Building { size: Size, bytes: usize },
    /// This fraction of the large tables is built.
    Built(f64),
    /// It searches on without large tables, whose build would need so many bytes.
    #[non_exhaustive]
    OutOfMemory { bytes: usize },
    /// It spent this long on getting tables rather than on searching.
    Waited(Duration),
}

pub(super) type Notify<'a> = &'a (dyn Fn(Event) + Sync);

#[derive(Debug, Default)]
pub(super) struct Shelf {
    classes: Mutex<BTreeMap<Class, Stock>>,
    /// Held while tables are made, so that other threads wait for them rather than repeat the work.
    workshop: Mutex<()>,
}

#[derive(Debug, Default)]
struct Stock {
    tables: BTreeMap<Level, Arc<TableSet>>,
    /// Nodes expanded since the last attempt at better tables.
    spent: u64,
}

/// Why the tables asked for are not to be had.
pub(super) enum Shortfall {
    /// Building them would need so many bytes.
    Memory(usize),
    Stopped(StopReason),
}

impl Shelf {
    fn classes(&self) -> MutexGuard<'_, BTreeMap<Class, Stock>> {
        self.classes.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn stock<T>(&self, class: Class, with: impl FnOnce(&mut Stock) -> T) -> T {
        with(self.classes().entry(class).or_default())
    }

    pub(super) fn bytes(&self) -> usize {
        self.classes().values().flat_map(|stock| stock.tables.values()).map(|set| set.bytes).sum()
    }

    pub(super) fn charge(&self, class: Class, nodes: u64) {
        self.stock(class, |stock| stock.spent = stock.spent.saturating_add(nodes));
    }

    /// Returns the best tables at hand.
    pub(super) fn best(&self, class: Class) -> Option<(Level, Arc<TableSet>)> {
        self.stock(class, |stock| stock.tables.iter().next_back().map(|(l, set)| (*l, set.clone())))
    }

    /// Returns the next better tables than `level`, and the nodes until they are due.
    pub(super) fn upgrade(&self, class: Class, level: Option<Level>) -> Option<(Level, u64)> {
        let next = [Level::Small, Level::Large].into_iter().find(|&next| Some(next) > level)?;
        let spent = self.stock(class, |stock| stock.spent);
        Some((next, Plan::price(class, next).saturating_sub(spent)))
    }

    /// Returns the tables of this level, making them if need be.
    pub(super) fn fetch(
        &self,
        class: Class,
        level: Level,
        threads: usize,
        budget: &mut Budget,
        notify: Notify<'_>,
    ) -> Result<Arc<TableSet>, Shortfall> {
        let at_hand = || self.stock(class, |stock| stock.tables.get(&level).cloned());
        if let Some(set) = at_hand() {
            return Ok(set);
        }
        let began = Instant::now();
        let result = self.enter_workshop(budget).and_then(|_workshop| {
            if let Some(set) = at_hand() {
                return Ok(set);
            }
            budget.hold(self.bytes());
            let made = make(&Plan::new(class, level), level, threads, budget, notify).map(Arc::new);
            self.stock(class, |stock| {
                stock.spent = 0;
                stock.tables.extend(made.as_ref().ok().map(|set| (level, Arc::clone(set))));
            });
            made
        });
        notify(Event::Waited(began.elapsed()));
        result
    }

    fn enter_workshop(&self, budget: &Budget) -> Result<MutexGuard<'_, ()>, Shortfall> {
        loop {
            match self.workshop.try_lock() {
                Ok(guard) => return Ok(guard),
                Err(TryLockError::Poisoned(guard)) => return Ok(guard.into_inner()),
                // Blocking would be deaf to this search's limits.
                Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(1)),
            }
            budget.check().map_err(Shortfall::Stopped)?;
        }
    }
}

fn make(
    plan: &Plan,
    level: Level,
    threads: usize,
    budget: &Budget,
    notify: Notify<'_>,
) -> Result<TableSet, Shortfall> {
    let peak = plan.peak_bytes();
    if !budget.fits(peak) {
        return Err(Shortfall::Memory(peak));
    }
    let large = level == Level::Large;
    if large {
        notify(Event::Building { size: plan.size(), bytes: plan.table_bytes() });
    }
    let proceed = |done| {
        if large {
            notify(Event::Built(done));
        }
        budget.check()
    };
    on_own_pool(threads, || plan.build(&proceed)).map_err(|reason| match reason {
        StopReason::Memory => Shortfall::Memory(peak),
        reason => Shortfall::Stopped(reason),
    })
}

/// Runs `work` on a new pool, entered from a new thread. A caller that is itself a pool's worker
/// would take up other boards while it waited, and those would wait for the workshop that it holds.
#[cfg(feature = "rayon")]
fn on_own_pool<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    let run = || match rayon::ThreadPoolBuilder::new().num_threads(threads).build() {
        Ok(pool) => pool.install(work),
        Err(_) => work(),
    };
    let joined = std::thread::scope(|scope| scope.spawn(run).join());
    joined.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

#[cfg(not(feature = "rayon"))]
fn on_own_pool<T>(_threads: usize, work: impl FnOnce() -> T) -> T {
    work()
}
