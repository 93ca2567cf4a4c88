//! Getting a set of PDBs: from the cache where it has them, and otherwise by building.
//!
//! Each set comes with an automaton that prunes redundant strings of moves (Taylor and Korf,
//! "Pruning Duplicate Nodes in Depth-First Search", AAAI 1993).

use std::ops::RangeInclusive;
use std::sync::Arc;

use search_core::internal::BudgetHooks;
use search_core::internal::memory::HugeArray;
use search_core::{Budget, Error, MovePruning, StopReason};

use super::options::Event;
use super::tables::TableStore;
use crate::tiles::encoding::packed::{Packed16, Space25};
use crate::tiles::model::size::Size;
use crate::tiles::pdb::cache::Cache;
use crate::tiles::pdb::collection::{PatternCollection, Pdbs};
use crate::tiles::pdb::file_format::CacheKey;
use crate::tiles::pdb::partition::Level;
use crate::tiles::pdb::pattern::Pattern;

/// The lengths that a stored automaton may have: from one word to far more than any board needs.
const PRUNING_BYTES: RangeInclusive<usize> = size_of::<u32>()..=64 << 20;

/// The depths to which move pruning is learned, in moves. The first is the deepest that repays its
/// learning time. The others are fallbacks for a tight memory limit; each needs about a tenth of
/// the memory of the one before.
const LARGE_PRUNING_DEPTHS: &[usize] = &[13, 10, 7, 4];
const SMALL_PRUNING_DEPTHS_TO_16_CELLS: &[usize] = &[11, 8, 5, 2];
const SMALL_PRUNING_DEPTHS_TO_25_CELLS: &[usize] = &[10, 7, 4];

/// Tables, or `None` if the search must do without them. An error is a time limit or cancellation.
pub(in crate::tiles) type Fetched<T> = Result<Option<T>, StopReason>;

/// The PDBs of one goal and level, with their move pruning.
pub(in crate::tiles) struct AdditivePdbs {
    pub(super) level: Level,
    pub(super) pdbs: Pdbs,
    pub(super) pruning: Arc<MovePruning>,
    /// The memory of the PDBs and the automaton.
    pub(super) bytes: usize,
}

/// Gets the PDBs of one collection.
pub(super) struct Loader<'a> {
    pub(super) store: &'a TableStore,
    pub(super) level: Level,
    pub(super) collection: PatternCollection,
}

/// For each pattern, its PDB if that was in the cache.
type CachedPdbs = Vec<Option<HugeArray<u8>>>;

impl Loader<'_> {
    /// Gets the PDBs only if the cache has them all.
    pub(super) fn load(&self, budget: &mut Budget) -> Fetched<AdditivePdbs> {
        let Some(cached) = self.read_cache(budget) else { return Ok(None) };
        if cached.iter().any(Option::is_none) {
            return Ok(None);
        }
        self.complete(cached, None, budget)
    }

    /// Gets the PDBs, and the automaton unless the caller has one.
    pub(super) fn load_or_build(
        &self,
        pruning: Option<Arc<MovePruning>>,
        budget: &mut Budget,
    ) -> Fetched<AdditivePdbs> {
        let Some(cached) = self.read_cache(budget) else { return Ok(None) };
        if cached.iter().any(Option::is_none) {
            if !self.fits(self.collection.peak_bytes(), budget) {
                return Ok(None);
            }
            let bytes = self.collection.table_bytes() - bytes_of(&cached);
            self.report_build(Event::Building { size: self.size(), bytes });
        }
        self.complete(cached, pruning, budget)
    }

    /// Reads the PDBs that the cache has. Returns `None` if the whole set cannot fit.
    fn read_cache(&self, budget: &Budget) -> Option<CachedPdbs> {
        let patterns = &self.collection.patterns;
        let mut bytes_needed = self.collection.peak_bytes();
        if let Some(cache) = self.cache() {
            cache.remove_abandoned_files();
            if patterns.iter().all(|pattern| cache.has(&key_of(pattern))) {
                bytes_needed = self.collection.bytes();
            }
        }
        let read = |pattern: &Pattern| {
            let bytes = pattern.one_bit_bytes();
            self.read_file(&key_of(pattern), bytes..=bytes)
        };
        self.fits(bytes_needed, budget).then(|| patterns.iter().map(read).collect())
    }

    /// Gets the automaton, and builds and stores the PDBs that were not cached.
    fn complete(
        &self,
        cached: CachedPdbs,
        pruning: Option<Arc<MovePruning>>,
        budget: &mut Budget,
    ) -> Fetched<AdditivePdbs> {
        // The automaton comes first, so that its learning is over before the tables take up memory.
        let pruning = match pruning {
            Some(pruning) => Ok(pruning),
            None => {
                budget.with_held(bytes_of(&cached), |budget| self.pruning(budget)).map(Arc::new)
            }
        };
        let progress = |fraction| {
            self.report_build(Event::Built(fraction));
            budget.check()
        };
        let store = |pattern: &Pattern, bits: &[u8]| self.write_file(&key_of(pattern), bits);
        let built = pruning.and_then(|pruning| {
            let pdbs = on_own_pool(|| self.collection.build(cached, &progress, &store))?;
            let bytes = self.collection.bytes() + size_of_val(pruning.table());
            Ok(AdditivePdbs { level: self.level, pdbs, pruning, bytes })
        });
        if let Err(StopReason::Memory) = built {
            self.store.notify(Event::OutOfMemory { bytes: self.collection.peak_bytes() });
            return Ok(None);
        }
        built.map(Some)
    }

    /// Loads the automaton, or learns it as deep as repays its time and fits the budget. The depth
    /// changes the speed of a search, never its solution.
    fn pruning(&self, budget: &Budget) -> Result<MovePruning, StopReason> {
        let size = self.size();
        // The automaton does not depend on the encoding, so the wider one serves for every size.
        let space = Space25::new(size);
        let key = CacheKey::MovePruning { size };
        if let Some(bytes) = self.read_file(&key, PRUNING_BYTES) {
            let words = bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word));
            if let Some(pruning) = MovePruning::from_table(&space, words.collect()) {
                return Ok(pruning);
            }
        }

        let depths = match self.level {
            Level::Small if size.cells() <= Packed16::MAX_CELLS => SMALL_PRUNING_DEPTHS_TO_16_CELLS,
            Level::Small => SMALL_PRUNING_DEPTHS_TO_25_CELLS,
            Level::Large => LARGE_PRUNING_DEPTHS,
        };
        for &depth in depths {
            match MovePruning::learn(&space, depth, &budget.for_preparation()) {
                Ok(pruning) => {
                    // The key does not record the depth, so only the deepest automaton is stored.
                    if depth == depths[0] {
                        let bytes = pruning.table().iter().flat_map(|word| word.to_le_bytes());
                        self.write_file(&key, &Vec::from_iter(bytes));
                    }
                    return Ok(pruning);
                }
                Err(Error::Stopped(reason)) if reason != StopReason::Memory => return Err(reason),
                // Tile moves cannot fail, so any other error means that memory ran out.
                Err(_) => {}
            }
        }
        Err(StopReason::Memory)
    }

    fn size(&self) -> Size {
        self.collection.patterns[0].goal.size
    }

    /// Only large PDBs are cached: small ones are built about as fast as they would be read.
    fn cache(&self) -> Option<&Cache> {
        self.store.cache.as_ref().filter(|_| self.level == Level::Large)
    }

    /// Returns whether `bytes` fit the memory limit, and reports if they do not.
    fn fits(&self, bytes: usize, budget: &Budget) -> bool {
        let fits = budget.fits(bytes);
        if !fits {
            self.store.notify(Event::OutOfMemory { bytes });
        }
        fits
    }

    /// Only a large build takes long enough to be worth reporting.
    fn report_build(&self, event: Event) {
        if self.level == Level::Large {
            self.store.notify(event);
        }
    }

    /// Returns a file's payload. A file that cannot be used is reported, and treated as missing.
    fn read_file(&self, key: &CacheKey, lengths: RangeInclusive<usize>) -> Option<HugeArray<u8>> {
        let loaded = self.cache()?.load(key, lengths);
        loaded.map_err(|error| self.store.notify(Event::NotLoaded(error))).ok()?
    }

    /// Writes a file if there is a cache. A failure is reported, and has no other effect.
    fn write_file(&self, key: &CacheKey, payload: &[u8]) {
        if let Some(cache) = self.cache()
            && let Err(error) = cache.store(key, payload)
        {
            self.store.notify(Event::NotStored(error));
        }
    }
}

fn key_of(pattern: &Pattern) -> CacheKey {
    CacheKey::pdb(pattern.goal, &pattern.tiles)
}

fn bytes_of(cached: &CachedPdbs) -> usize {
    cached.iter().flatten().map(|bits| bits.len()).sum()
}

/// Runs `work` on a new pool as large as the current one, whose threads may all be waiting for the
/// PDBs that `work` builds.
#[cfg(feature = "rayon")]
fn on_own_pool<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    let threads = rayon::current_num_threads();
    let run = || match rayon::ThreadPoolBuilder::new().num_threads(threads).build() {
        Ok(pool) => pool.install(work),
        Err(_) => work(),
    };
    // A pool's thread takes on other tasks while it waits in `install`, and one of those might wait
    // for the loading lock, which this thread holds. A new thread has no such tasks.
    let joined = std::thread::scope(|scope| scope.spawn(run).join());
    joined.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

#[cfg(not(feature = "rayon"))]
fn on_own_pool<T>(work: impl FnOnce() -> T) -> T {
    work()
}
