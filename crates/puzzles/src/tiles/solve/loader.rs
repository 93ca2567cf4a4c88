//! Getting a set of PDBs: from the cache where it has them, and otherwise by building.
//!
//! Each set comes with an automaton that prunes redundant strings of moves (Taylor and Korf,
//! "Pruning Duplicate Nodes in Depth-First Search", AAAI 1993).

use std::ops::RangeInclusive;

use search_core::internal::BudgetHooks;
use search_core::internal::memory::HugeArray;
use search_core::{Budget, Error, Limits, MovePruning, StopReason};

use super::event::{Event, Notify};
use crate::tiles::encoding::packed::{Packed16, Space25};
use crate::tiles::model::symmetry::CanonicalGoal;
use crate::tiles::pdb::cache::Cache;
use crate::tiles::pdb::catalogue;
use crate::tiles::pdb::collection::{PatternCollection, Pdbs};
use crate::tiles::pdb::key::CacheKey;
use crate::tiles::pdb::partition::{Level, partition};
use crate::tiles::pdb::pattern::Pattern;

/// The lengths that a stored automaton may have: from one word to far more than any board's takes.
const PRUNING_BYTES: RangeInclusive<usize> = size_of::<u32>()..=64 << 20;

/// The depths to which move pruning is learned, in moves. The first is the deepest that repays its
/// learning time; the others are for when that does not fit the memory limit, and each needs about a tenth as much.
const LARGE_PRUNING_DEPTHS: &[usize] = &[13, 10, 7, 4];
const SMALL_PRUNING_DEPTHS_TO_16_CELLS: &[usize] = &[11, 8, 5, 2];
const SMALL_PRUNING_DEPTHS_TO_25_CELLS: &[usize] = &[10, 7, 4];

/// All that a tuned search needs for one goal.
#[derive(Debug)]
pub(crate) struct AdditivePdbs {
    pub(crate) level: Level,
    pub(crate) pdbs: Pdbs,
    pub(crate) pruning: MovePruning,
    /// The memory of both.
    pub(crate) bytes: usize,
}

#[derive(Clone, Copy)]
pub(crate) struct PdbRequest {
    pub(crate) goal: CanonicalGoal,
    pub(crate) level: Level,
    pub(crate) may_build: bool,
}

impl PdbRequest {
    pub(crate) fn load_or_build(goal: CanonicalGoal, level: Level) -> Self {
        Self { goal, level, may_build: true }
    }

    /// Asks for the large PDBs, but only if they can be loaded.
    pub(crate) fn from_cache(goal: CanonicalGoal) -> Self {
        Self { goal, level: Level::Large, may_build: false }
    }
}

/// Why the PDBs asked for are not to be had.
pub(crate) enum PdbUnavailable {
    /// They, or their automaton, did not fit. `bytes` is the estimate for the tables alone.
    OutOfMemory { bytes: usize },
    /// They were only to be loaded, and cannot be.
    NotCached,
    /// Time ran out, or the search was cancelled.
    Stopped(StopReason),
}

impl PdbUnavailable {
    /// Returns what stopped a request that may build, and so is never refused for want of a file.
    pub(crate) fn stop_reason(self) -> StopReason {
        match self {
            Self::Stopped(reason) => reason,
            Self::OutOfMemory { .. } | Self::NotCached => StopReason::Memory,
        }
    }
}

fn pdb_key(goal: CanonicalGoal, tiles: &[u8]) -> CacheKey {
    CacheKey::Pdb { size: goal.size, blank: goal.blank as u8, tiles: tiles.to_vec() }
}

/// Returns whether the cache has a file, sound or not, for each large PDB.
pub(crate) fn has_all_files(cache: &Cache, goal: CanonicalGoal) -> bool {
    partition(goal, Level::Large).iter().all(|tiles| cache.has(&pdb_key(goal, tiles)))
}

/// Meets one request.
pub(crate) struct PdbLoader<'a> {
    /// Only for large PDBs: small ones are built about as fast as they would be read.
    cache: Option<&'a Cache>,
    request: PdbRequest,
    collection: PatternCollection,
    limits: Limits,
    notify: Notify<'a>,
}

/// For each pattern, its PDB if that was in the cache.
type CachedPdbs = Vec<Option<HugeArray<u8>>>;

impl<'a> PdbLoader<'a> {
    pub(crate) fn new(
        cache: Option<&'a Cache>,
        request: PdbRequest,
        limits: Limits,
        notify: Notify<'a>,
    ) -> Self {
        let cache = cache.filter(|_| request.level == Level::Large);
        let collection = PatternCollection::new(request.goal, request.level);
        Self { cache, request, collection, limits, notify }
    }

    /// Makes a loader for tables of the catalogue.
    pub(crate) fn for_catalogue(
        cache: Option<&'a Cache>,
        collection: PatternCollection,
        limits: Limits,
        notify: Notify<'a>,
    ) -> Self {
        let request = PdbRequest::load_or_build(
            CanonicalGoal { size: catalogue::size(), blank: 0 },
            Level::Large,
        );
        Self { cache, request, collection, limits, notify }
    }

    /// Gets the tables, and the automaton unless the caller has one.
    pub(crate) fn load_or_build(
        &self,
        pruning: Option<MovePruning>,
    ) -> Result<AdditivePdbs, PdbUnavailable> {
        let mut budget = self.limits.start();
        let cached = self.load_cached(&budget)?;
        let cached_bytes = cached.iter().flatten().map(|bits| bits.len()).sum();
        if cached.iter().any(Option::is_none) {
            if !self.request.may_build {
                return Err(PdbUnavailable::NotCached);
            }
            check_memory(&budget, self.collection.peak_bytes())?;
            let bytes = self.collection.table_bytes() - cached_bytes;
            self.report_build(Event::Building { size: self.request.goal.size, bytes });
        }

        // The automaton comes first, so that its learning is over before the tables take up memory.
        let pruning = match pruning {
            Some(pruning) => pruning,
            None => budget
                .with_held(cached_bytes, |budget| self.load_or_learn_pruning(budget))
                .map_err(|reason| self.stopped(reason))?,
        };
        let pdbs = self.build_missing(cached, &budget).map_err(|reason| self.stopped(reason))?;
        let bytes = self.collection.bytes() + size_of_val(pruning.table());
        Ok(AdditivePdbs { level: self.request.level, pdbs, pruning, bytes })
    }

    /// Loads what the cache has, unless it is plain that the whole set will not fit.
    fn load_cached(&self, budget: &Budget) -> Result<CachedPdbs, PdbUnavailable> {
        let mut bytes_needed = self.collection.peak_bytes();
        if let Some(cache) = self.cache {
            cache.remove_abandoned_files();
            let is_stored = |pattern: &Pattern| cache.has(&pdb_key(pattern.goal, &pattern.tiles));
            if self.collection.patterns().iter().all(is_stored) {
                bytes_needed = self.collection.bytes();
            }
        }
        check_memory(budget, bytes_needed)?;

        let load = |pattern: &Pattern| {
            let bytes = pattern.one_bit_bytes();
            self.load(&pdb_key(pattern.goal, &pattern.tiles), bytes..=bytes)
        };
        Ok(self.collection.patterns().iter().map(load).collect())
    }

    /// Builds and stores the PDBs that were not cached, and returns the whole set.
    fn build_missing(&self, cached: CachedPdbs, budget: &Budget) -> Result<Pdbs, StopReason> {
        let progress = |fraction| {
            self.report_build(Event::Built(fraction));
            budget.check()
        };
        let store = |pattern: &Pattern, bits: &[u8]| {
            self.store(&pdb_key(pattern.goal, &pattern.tiles), bits);
        };
        on_own_pool(|| self.collection.build(cached, &progress, &store))
    }

    /// Learns as deep as is worth its time and fits the budget. The depth changes
    /// the speed of a search, never its solution.
    fn load_or_learn_pruning(&self, budget: &Budget) -> Result<MovePruning, StopReason> {
        let size = self.request.goal.size;
        // The automaton does not depend on the encoding, so the wider one serves for every size.
        let space = Space25::new(size);
        let key = CacheKey::MovePruning { size };
        if let Some(bytes) = self.load(&key, PRUNING_BYTES)
            && let Some(pruning) = MovePruning::from_table(&space, words_from_bytes(&bytes))
        {
            return Ok(pruning);
        }

        let depths = match self.request.level {
            Level::Small if size.cells() <= Packed16::MAX_CELLS => SMALL_PRUNING_DEPTHS_TO_16_CELLS,
            Level::Small => SMALL_PRUNING_DEPTHS_TO_25_CELLS,
            Level::Large => LARGE_PRUNING_DEPTHS,
        };
        for &depth in depths {
            match MovePruning::learn(&space, depth, &budget.for_preparation()) {
                Ok(pruning) => {
                    // The key does not record the depth, so a shallower one would be loaded ever after.
                    // Only the large level has a cache, so no small level's is stored either.
                    if depth == depths[0] {
                        self.store(&key, &bytes_from_words(pruning.table()));
                    }
                    return Ok(pruning);
                }
                Err(Error::Stopped(reason)) if reason != StopReason::Memory => return Err(reason),
                // These moves cannot fail, so whatever else went wrong was for want of room.
                Err(_) => {}
            }
        }
        Err(StopReason::Memory)
    }

    fn stopped(&self, reason: StopReason) -> PdbUnavailable {
        match reason {
            StopReason::Memory => {
                PdbUnavailable::OutOfMemory { bytes: self.collection.peak_bytes() }
            }
            reason => PdbUnavailable::Stopped(reason),
        }
    }

    /// Only a large build takes long enough to be worth telling of.
    fn report_build(&self, event: Event) {
        if self.request.level == Level::Large {
            (self.notify)(event);
        }
    }

    /// Returns a file's payload. Trouble with the file is reported, and counts as its absence.
    fn load(&self, key: &CacheKey, lengths: RangeInclusive<usize>) -> Option<HugeArray<u8>> {
        match self.cache?.load(key, lengths) {
            Ok(payload) => payload,
            Err(error) => {
                (self.notify)(Event::NotLoaded(error));
                None
            }
        }
    }

    /// Writes a file if there is a cache. Trouble is reported, and otherwise changes nothing.
    fn store(&self, key: &CacheKey, payload: &[u8]) {
        if let Some(cache) = self.cache
            && let Err(error) = cache.store(key, payload)
        {
            (self.notify)(Event::NotStored(error));
        }
    }
}

fn check_memory(budget: &Budget, bytes: usize) -> Result<(), PdbUnavailable> {
    if budget.fits(bytes) { Ok(()) } else { Err(PdbUnavailable::OutOfMemory { bytes }) }
}

fn words_from_bytes(bytes: &[u8]) -> Vec<u32> {
    let (words, _) = bytes.as_chunks();
    words.iter().map(|&word| u32::from_le_bytes(word)).collect()
}

fn bytes_from_words(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

/// Runs `work` on a new pool as large as the current one. The current pool's threads may all be
/// waiting for these very PDBs.
#[cfg(feature = "rayon")]
fn on_own_pool<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    let threads = rayon::current_num_threads();
    let run = || match rayon::ThreadPoolBuilder::new().num_threads(threads).build() {
        Ok(pool) => pool.install(work),
        Err(_) => work(),
    };
    // A pool's thread takes on other tasks while it waits in `install`, and one of those might wait
    // for `PdbRegistry::loading`, which this thread holds. A new thread has no such tasks.
    let joined = std::thread::scope(|scope| scope.spawn(run).join());
    joined.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

#[cfg(not(feature = "rayon"))]
fn on_own_pool<T>(work: impl FnOnce() -> T) -> T {
    work()
}
