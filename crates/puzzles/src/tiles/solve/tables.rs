//! The PDBs that a solver has, and when it gets better ones.
//!
//! Better PDBs are built once searching without them has cost about as much as building them would,
//! so no board takes much more than twice its best time. This is the ski-rental rule (Karlin,
//! Manasse, Rudolph and Sleator, "Competitive Snoopy Caching", Algorithmica 3, 1988). The cost is
//! counted in nodes, which do not depend on the machine, and over all boards with the same goal.

use std::collections::BTreeMap;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::{MappedMutexGuard, Mutex, MutexGuard};
use search_core::internal::BudgetHooks;
use search_core::{Budget, MovePruning};

use super::event::{Event, Notify};
use super::loader::{self, AdditivePdbs, PdbLoader, PdbRequest, PdbUnavailable};
use super::reservations::Claims;
use super::shelf::Shelf;
use super::strategy::ActiveHeuristic;
use crate::tiles::model::symmetry::CanonicalGoal;
use crate::tiles::pdb::cache::Cache;
use crate::tiles::pdb::catalogue::TableKey;
use crate::tiles::pdb::collection::{PatternCollection, Pdbs, break_even_nodes};
use crate::tiles::pdb::partition::Level;
use crate::tiles::pdb::views::Tables;

/// The nodes of a few milliseconds, within which an easy board is answered with no PDB at all.
const NODES_BEFORE_PDB: u64 = 50_000;

/// How often a thread that waits for another's build looks at its own limits.
const WAIT_BETWEEN_CHECKS: Duration = Duration::from_millis(1);

/// What a search with an improving heuristic should do now.
pub(crate) enum NextStep {
    /// Search with the best heuristic at hand, and ask again after so many nodes.
    Search { heuristic: ActiveHeuristic, nodes: u64 },
    /// Better PDBs are due.
    Upgrade(PdbRequest),
}

/// Shared by all threads that use one solver.
#[derive(Debug, Default)]
pub(crate) struct PdbRegistry {
    pub(crate) cache: Option<Cache>,
    pub(crate) claims: Claims,
    by_goal: Mutex<BTreeMap<CanonicalGoal, LoadedPdbs>>,
    shelf: Mutex<Option<Shelf>>,
    /// Held while PDBs are loaded or built, so that other threads wait rather than repeat the work.
    loading: Mutex<()>,
}

// These locks are not poisoned by a panic, and need not be: PDBs are entered only when complete,
// and the other fields merely time the next attempt. A solver stays usable after `catch_unwind`.
impl UnwindSafe for PdbRegistry {}
impl RefUnwindSafe for PdbRegistry {}

/// What there is for one canonical goal.
#[derive(Debug, Default)]
struct LoadedPdbs {
    by_level: BTreeMap<Level, Arc<AdditivePdbs>>,
    /// Nodes expanded since the last attempt at better PDBs.
    expanded: u64,
    /// Whether the cache has been asked and could not deliver.
    cache_failed: bool,
}

impl PdbRegistry {
    /// Locks the record of one goal. The lock is not reentrant, so drop the guard soon.
    fn loaded(&self, goal: CanonicalGoal) -> MappedMutexGuard<'_, LoadedPdbs> {
        MutexGuard::map(self.by_goal.lock(), |by_goal| by_goal.entry(goal).or_default())
    }

    /// Returns the memory of all PDBs, for all goals.
    pub(crate) fn bytes(&self) -> usize {
        let shelf = self.shelf.lock().as_ref().map_or(0, Shelf::bytes);
        shelf + self.bytes_by_goal()
    }

    fn bytes_by_goal(&self) -> usize {
        let by_goal = self.by_goal.lock();
        let levels = by_goal.values().flat_map(|loaded| loaded.by_level.values());
        levels.map(|pdbs| pdbs.bytes).sum()
    }

    pub(crate) fn record_expansions(&self, goal: CanonicalGoal, nodes: u64) {
        let mut loaded = self.loaded(goal);
        loaded.expanded = loaded.expanded.saturating_add(nodes);
    }

    /// Makes the next step an upgrade, if there are better PDBs, as if any number of nodes had been spent.
    pub(crate) fn make_upgrade_due(&self, goal: CanonicalGoal) {
        self.loaded(goal).expanded = u64::MAX;
    }

    /// Returns the best heuristic at hand, with its level if it has PDBs.
    fn best(&self, goal: CanonicalGoal) -> (Option<Level>, ActiveHeuristic) {
        match self.loaded(goal).by_level.last_key_value() {
            Some((&level, pdbs)) => (Some(level), ActiveHeuristic::Pdbs(Arc::clone(pdbs))),
            None => (None, ActiveHeuristic::WITHOUT_PDBS),
        }
    }

    pub(crate) fn best_heuristic(&self, goal: CanonicalGoal) -> ActiveHeuristic {
        let (_, heuristic) = self.best(goal);
        heuristic
    }

    /// Returns whether it is worth asking the cache for the large PDBs.
    pub(crate) fn seems_cached(&self, goal: CanonicalGoal) -> bool {
        let Some(cache) = &self.cache else { return false };
        let cache_failed = self.loaded(goal).cache_failed;
        !cache_failed && loader::has_all_files(cache, goal)
    }

    pub(crate) fn next_step(&self, goal: CanonicalGoal) -> NextStep {
        let (level, heuristic) = self.best(goal);
        let next_level = match level {
            None => Level::Small,
            Some(Level::Small) => Level::Large,
            Some(Level::Large) => return NextStep::Search { heuristic, nodes: u64::MAX },
        };
        // Loading is so quick that it pays for any board that is not easy, and skips a level.
        let (request, due_after) = if self.seems_cached(goal) {
            (PdbRequest::from_cache(goal), NODES_BEFORE_PDB)
        } else {
            let due_after = break_even_nodes(goal, next_level).max(NODES_BEFORE_PDB);
            (PdbRequest::load_or_build(goal, next_level), due_after)
        };
        let expanded = self.loaded(goal).expanded;
        if expanded < due_after {
            NextStep::Search { heuristic, nodes: due_after - expanded }
        } else {
            NextStep::Upgrade(request)
        }
    }

    /// Returns the PDBs asked for, loading or building them if need be.
    pub(crate) fn fetch(
        &self,
        request: PdbRequest,
        budget: &mut Budget,
        notify: Notify<'_>,
    ) -> Result<Arc<AdditivePdbs>, PdbUnavailable> {
        if let Some(pdbs) = self.at_hand(request) {
            return Ok(pdbs);
        }
        reporting_wait(notify, || self.load_in_turn(request, budget, notify))
    }

    /// Returns the tables of the catalogue that it has.
    pub(crate) fn shelf(&self) -> Option<Shelf> {
        self.shelf.lock().clone()
    }

    /// Returns those, after loading or building any of `keys` that are not among them.
    pub(crate) fn fetch_shelf(
        &self,
        keys: &[TableKey],
        budget: &mut Budget,
        notify: Notify<'_>,
    ) -> Result<Shelf, PdbUnavailable> {
        if let Some(shelf) =
            self.shelf().filter(|shelf| keys.iter().all(|key| shelf.tables.pdbs.contains_key(key)))
        {
            return Ok(shelf);
        }
        reporting_wait(notify, || self.fill_shelf_in_turn(keys, budget, notify))
    }

    fn fill_shelf_in_turn(
        &self,
        keys: &[TableKey],
        budget: &mut Budget,
        notify: Notify<'_>,
    ) -> Result<Shelf, PdbUnavailable> {
        let _turn = self.wait_for_turn(budget)?;
        let earlier = self.shelf();
        let pdbs_at_hand = earlier.as_ref().map(|shelf| &shelf.tables.pdbs);
        let mut missing = keys.to_vec();
        missing.retain(|key| pdbs_at_hand.is_none_or(|pdbs| !pdbs.contains_key(key)));
        missing.sort_unstable();
        missing.dedup();

        let any_at_hand = pdbs_at_hand.and_then(|pdbs| pdbs.values().next());
        let collection =
            PatternCollection::from_catalogue(&missing, any_at_hand.map(|pdb| pdb.pattern()));
        let (mut tables, pruning) = match earlier {
            Some(shelf) => (shelf.tables, Some(MovePruning::clone(&shelf.pruning))),
            None => {
                let out_of_memory = PdbUnavailable::OutOfMemory { bytes: collection.peak_bytes() };
                let tables = budget.with_held(self.bytes(), |budget| {
                    Tables::for_patterns_like(&collection.patterns()[0], budget)
                });
                (tables.map_err(|_| out_of_memory)?, None)
            }
        };
        let held_bytes = self.bytes_by_goal() + tables.bytes();
        let limits = budget.with_held(held_bytes, |budget| budget.for_preparation());
        let loader = PdbLoader::for_catalogue(self.cache.as_ref(), collection, limits, notify);
        let loaded = loader.load_or_build(pruning)?;
        if let Pdbs::OneBit(pdbs) = loaded.pdbs {
            tables.pdbs.extend(missing.into_iter().zip(pdbs.into_iter().map(Arc::new)));
        }
        let shelf = Shelf { tables, pruning: Arc::new(loaded.pruning) };
        *self.shelf.lock() = Some(shelf.clone());
        Ok(shelf)
    }

    fn at_hand(&self, request: PdbRequest) -> Option<Arc<AdditivePdbs>> {
        self.loaded(request.goal).by_level.get(&request.level).cloned()
    }

    fn load_in_turn(
        &self,
        request: PdbRequest,
        budget: &mut Budget,
        notify: Notify<'_>,
    ) -> Result<Arc<AdditivePdbs>, PdbUnavailable> {
        let _turn = self.wait_for_turn(budget)?;
        // The thread before this one may have got these very PDBs, or found the cache wanting.
        if let Some(pdbs) = self.at_hand(request) {
            return Ok(pdbs);
        }
        if !request.may_build && !self.seems_cached(request.goal) {
            return Err(PdbUnavailable::NotCached);
        }

        let limits = budget.with_held(self.bytes(), |budget| budget.for_preparation());
        let loader = PdbLoader::new(self.cache.as_ref(), request, limits, notify);
        let fetched = loader.load_or_build(None).map(Arc::new);

        let mut loaded = self.loaded(request.goal);
        // A failure restarts the count too, so that attempts never outweigh the searching.
        loaded.expanded = 0;
        match &fetched {
            Ok(pdbs) => {
                loaded.by_level.insert(request.level, Arc::clone(pdbs));
            }
            Err(PdbUnavailable::NotCached | PdbUnavailable::OutOfMemory { .. }) => {
                loaded.cache_failed |= !request.may_build;
            }
            Err(PdbUnavailable::Stopped(_)) => {}
        }
        fetched
    }

    /// Waits in short spells, since a plain `lock` would be deaf to this search's limits.
    fn wait_for_turn(&self, budget: &Budget) -> Result<MutexGuard<'_, ()>, PdbUnavailable> {
        loop {
            if let Some(turn) = self.loading.try_lock_for(WAIT_BETWEEN_CHECKS) {
                return Ok(turn);
            }
            budget.check().map_err(PdbUnavailable::Stopped)?;
        }
    }
}

/// Gets some tables, and tells how long that took and whether they were too large.
fn reporting_wait<T>(
    notify: Notify<'_>,
    fetch: impl FnOnce() -> Result<T, PdbUnavailable>,
) -> Result<T, PdbUnavailable> {
    let began = Instant::now();
    let fetched = fetch();
    if let Err(PdbUnavailable::OutOfMemory { bytes }) = fetched {
        notify(Event::OutOfMemory { bytes });
    }
    notify(Event::Waited(began.elapsed()));
    fetched
}
