//! The PDBs that a solver has in memory, and when it gets better ones.
//!
//! Better PDBs are built once searching without them has cost about as much as building them would,
//! so no board takes much more than twice its best time. This is the ski-rental rule (Karlin,
//! Manasse, Rudolph and Sleator, "Competitive Snoopy Caching", Algorithmica 3, 1988). The cost is
//! counted in nodes, which do not depend on the machine, and over all boards with the same goal.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::{MappedMutexGuard, Mutex, MutexGuard};
use search_core::internal::BudgetHooks;
use search_core::{Budget, StopReason};

use super::loader::{AdditivePdbs, Fetched, Loader};
use super::options::Event;
use super::reservations::MemoryReservations;
use crate::tiles::model::symmetry::CanonicalGoal;
use crate::tiles::pdb::cache::Cache;
use crate::tiles::pdb::catalogue::TableKey;
use crate::tiles::pdb::collection::{PatternCollection, break_even_nodes};
use crate::tiles::pdb::file_format::CacheKey;
use crate::tiles::pdb::partition::{Level, partition};
use crate::tiles::pdb::views::CatalogueTables;

/// The nodes of a few milliseconds, within which an easy board is answered with no PDB at all.
const NODES_BEFORE_PDB: u64 = 50_000;

/// How often a thread that waits for another thread's build checks its own limits.
const WAIT_BETWEEN_CHECKS: Duration = Duration::from_millis(1);

/// The strongest PDBs in memory for a goal. With `None`, a search uses linear conflict.
pub(super) type BestPdbs = Option<Arc<AdditivePdbs>>;

/// A solver's tables, its cache and its listener. Clones share the tables.
#[derive(Clone, Default)]
pub(in crate::tiles) struct TableStore {
    pub(in crate::tiles) cache: Option<Cache>,
    pub(in crate::tiles) listener: Option<Arc<dyn Fn(Event) + Send + Sync>>,
    pub(super) shared: Arc<Shared>,
}

#[derive(Default)]
pub(super) struct Shared {
    pub(super) reservations: MemoryReservations,
    by_goal: Mutex<BTreeMap<CanonicalGoal, GoalTables>>,
    catalogue: Mutex<Option<CatalogueTables>>,
    /// Held while PDBs are loaded or built, so that other threads wait rather than repeat the work.
    loading: Mutex<()>,
}

#[derive(Default)]
struct GoalTables {
    by_level: BTreeMap<Level, Arc<AdditivePdbs>>,
    /// Nodes expanded since the last attempt to get better PDBs.
    expanded: u64,
    /// True once loading the large PDBs from the cache has failed, so that it is not tried again.
    cache_failed: bool,
}

impl fmt::Debug for TableStore {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TableStore").field("cache", &self.cache).finish_non_exhaustive()
    }
}

impl TableStore {
    pub(super) fn notify(&self, event: Event) {
        if let Some(listener) = &self.listener {
            listener(event);
        }
    }

    /// Locks the record of one goal. The lock is not reentrant, so drop the guard soon.
    fn of_goal(&self, goal: CanonicalGoal) -> MappedMutexGuard<'_, GoalTables> {
        MutexGuard::map(self.shared.by_goal.lock(), |by_goal| by_goal.entry(goal).or_default())
    }

    /// Returns the memory of all PDBs, for all goals.
    pub(super) fn bytes(&self) -> usize {
        let catalogue = self.shared.catalogue.lock().as_ref().map_or(0, CatalogueTables::bytes);
        let by_goal = self.shared.by_goal.lock();
        let sets = by_goal.values().flat_map(|tables| tables.by_level.values());
        catalogue + sets.map(|pdbs| pdbs.bytes).sum::<usize>()
    }

    /// Counts expanded nodes towards the next upgrade.
    pub(super) fn record_expansions(&self, goal: CanonicalGoal, nodes: u64) {
        let mut tables = self.of_goal(goal);
        tables.expanded = tables.expanded.saturating_add(nodes);
    }

    /// Makes any upgrade that is due. Returns the PDBs to search with and the nodes until the next
    /// upgrade, which are `None` if there are no better PDBs or they have just failed to fit.
    pub(super) fn upgrade_if_due(
        &self,
        goal: CanonicalGoal,
        budget: &mut Budget,
    ) -> Result<(BestPdbs, Option<u64>), StopReason> {
        loop {
            let best = self.of_goal(goal).by_level.values().next_back().cloned();
            let Some(level) = next_level(goal, &best) else { return Ok((best, None)) };
            // Loading is so quick that it pays for any board that is not easy.
            let price = if self.seems_cached(goal) { 0 } else { break_even_nodes(goal, level) };
            let expanded = self.of_goal(goal).expanded;
            let nodes_to_go = price.max(NODES_BEFORE_PDB).saturating_sub(expanded);
            if nodes_to_go > 0 {
                return Ok((best, Some(nodes_to_go)));
            }
            if !self.upgrade(goal, &best, budget)? {
                return Ok((best, None));
            }
        }
    }

    /// Tries to get better PDBs than `best`. Returns false if there are none, or they do not fit.
    pub(super) fn upgrade(
        &self,
        goal: CanonicalGoal,
        best: &BestPdbs,
        budget: &mut Budget,
    ) -> Result<bool, StopReason> {
        let Some(level) = next_level(goal, best) else { return Ok(false) };
        if self.seems_cached(goal) {
            // If loading fails, a later upgrade may still build the PDBs.
            self.cached_pdbs(goal, budget)?;
            return Ok(true);
        }
        Ok(self.pdbs(goal, level, budget)?.is_some())
    }

    /// Returns whether the cache has a file for each large PDB, and none has failed to load.
    fn seems_cached(&self, goal: CanonicalGoal) -> bool {
        let Some(cache) = &self.cache else { return false };
        let cache_failed = self.of_goal(goal).cache_failed;
        let is_stored = |tiles: &Vec<u8>| cache.has(&CacheKey::pdb(goal, tiles));
        !cache_failed && partition(goal, Level::Large).iter().all(is_stored)
    }

    /// Returns the PDBs of a level, loading or building them if necessary.
    pub(in crate::tiles) fn pdbs(
        &self,
        goal: CanonicalGoal,
        level: Level,
        budget: &mut Budget,
    ) -> Fetched<Arc<AdditivePdbs>> {
        self.fetch_level(goal, level, budget, |loader, budget| loader.load_or_build(None, budget))
    }

    /// Returns the large PDBs if they can be loaded from the cache. It builds nothing.
    pub(super) fn cached_pdbs(
        &self,
        goal: CanonicalGoal,
        budget: &mut Budget,
    ) -> Fetched<Arc<AdditivePdbs>> {
        if !self.seems_cached(goal) {
            return Ok(None);
        }
        self.fetch_level(goal, Level::Large, budget, |loader, budget| {
            // Another thread may have failed to load them while this one waited.
            let pdbs = if self.seems_cached(goal) { loader.load(budget)? } else { None };
            self.of_goal(goal).cache_failed |= pdbs.is_none();
            Ok(pdbs)
        })
    }

    fn fetch_level(
        &self,
        goal: CanonicalGoal,
        level: Level,
        budget: &mut Budget,
        get: impl FnOnce(Loader<'_>, &mut Budget) -> Fetched<AdditivePdbs>,
    ) -> Fetched<Arc<AdditivePdbs>> {
        let in_memory = || self.of_goal(goal).by_level.get(&level).cloned();
        self.fetch(budget, in_memory, |budget| {
            let collection = PatternCollection::new(goal, level);
            let fetched = get(Loader { store: self, level, collection }, budget);
            let mut tables = self.of_goal(goal);
            // A failure restarts the count too, so that attempts never cost more than the searching.
            tables.expanded = 0;
            let Some(pdbs) = fetched?.map(Arc::new) else { return Ok(None) };
            tables.by_level.insert(level, Arc::clone(&pdbs));
            Ok(Some(pdbs))
        })
    }

    /// Returns the catalogue's tables, after loading or building those of `keys` that are missing.
    pub(in crate::tiles) fn catalogue(
        &self,
        keys: &[TableKey],
        budget: &mut Budget,
    ) -> Fetched<CatalogueTables> {
        let loaded = || self.shared.catalogue.lock().clone();
        let in_memory = || loaded().filter(|tables| keys.iter().all(|key| tables.has(key)));
        self.fetch(budget, in_memory, |budget| {
            let earlier = loaded();
            let mut missing = BTreeSet::from_iter(keys.iter().copied());
            missing.retain(|key| earlier.as_ref().is_none_or(|tables| !tables.has(key)));
            let collection = PatternCollection::from_catalogue(&missing, earlier.as_ref());
            let loader = Loader { store: self, level: Level::Large, collection };
            let pruning = earlier.as_ref().map(|tables| Arc::clone(&tables.pruning));
            let Some(new) = loader.load_or_build(pruning, budget)? else { return Ok(None) };
            let tables = CatalogueTables::extended(earlier, missing, new.pdbs, new.pruning)?;
            *self.shared.catalogue.lock() = Some(tables.clone());
            Ok(Some(tables))
        })
    }

    /// Returns tables that are `in_memory`, or else runs `load` while no other thread loads any.
    fn fetch<T>(
        &self,
        budget: &mut Budget,
        in_memory: impl Fn() -> Option<T>,
        load: impl FnOnce(&mut Budget) -> Fetched<T>,
    ) -> Fetched<T> {
        if let Some(tables) = in_memory() {
            return Ok(Some(tables));
        }
        let began = Instant::now();
        // The thread that held the lock before may have loaded the same tables.
        let fetched = self.lock_loading(budget).and_then(|_guard| match in_memory() {
            Some(tables) => Ok(Some(tables)),
            None => budget.with_held(self.bytes(), load),
        });
        self.notify(Event::Waited(began.elapsed()));
        fetched
    }

    /// Waits in short steps, since a plain `lock` would ignore the time limit and cancellation.
    fn lock_loading(&self, budget: &Budget) -> Result<MutexGuard<'_, ()>, StopReason> {
        loop {
            if let Some(guard) = self.shared.loading.try_lock_for(WAIT_BETWEEN_CHECKS) {
                return Ok(guard);
            }
            budget.check()?;
        }
    }
}

fn next_level(goal: CanonicalGoal, best: &BestPdbs) -> Option<Level> {
    match best.as_ref().map(|pdbs| pdbs.level) {
        None if goal.size.has_tables() => Some(Level::Small),
        Some(Level::Small) => Some(Level::Large),
        None | Some(Level::Large) => None,
    }
}
