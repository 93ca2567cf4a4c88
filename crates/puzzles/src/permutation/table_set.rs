//! Getting the tables of one plan, from the cache or by building, and what that will cost.

use std::sync::Arc;

use file_io::write::{CacheError, FileError, TableCache};
use search_core::internal::BudgetHooks;
use search_core::pdb::{Pdb, ReadError};
use search_core::{Budget, Error, Ranked};
use xxhash_rust::xxh3::xxh3_64;

use super::pattern::Pattern;
use super::plan::Plan;

/// How many entries are built, and how many are loaded, in the time of one expansion by IDA*.
const BUILT_PER_NODE: usize = 4;
const LOADED_PER_NODE: usize = 400;
/// A smaller table is built in a few milliseconds, which is no longer than syncing a file takes.
const MIN_STORED_ENTRIES: usize = 1 << 16;

#[derive(Clone, Debug)]
pub(super) struct Cache {
    pub(super) folder: TableCache,
    /// The files that could not be loaded or stored, in order.
    pub(super) errors: Vec<Arc<CacheError>>,
}

/// The tables of a plan, while they are being loaded or built.
#[derive(Clone, Debug)]
pub(super) struct TableSet<const N: usize> {
    pub(super) plan: Plan<N>,
    /// The most memory that getting all the tables needs.
    pub(super) bytes: usize,
    /// The tables of the plan's first patterns. They are kept after a stop, so short attempts add up.
    pub(super) finished: Vec<Pdb<Pattern<N>>>,
    /// For each pattern, the last known state of its file.
    files: Vec<FileState>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum FileState {
    Present,
    Missing,
    /// The cache is not used for this table: it is too small, or its file must not be replaced.
    Unused,
}

impl<const N: usize> TableSet<N> {
    pub(super) fn new(plan: Plan<N>, cache: Option<&Cache>) -> Self {
        let state_of = |pattern: &Pattern<N>| match cache {
            _ if pattern.size() < MIN_STORED_ENTRIES => FileState::Unused,
            Some(cache) if cache.folder.has(&file_name(&plan, pattern)) => FileState::Present,
            _ => FileState::Missing,
        };
        let files = plan.patterns.iter().map(state_of).collect();
        Self { bytes: plan.bytes_to_build(), plan, finished: Vec::new(), files }
    }

    /// Returns what the unfinished tables would cost, in expansions.
    pub(super) fn price(&self) -> u64 {
        let unfinished = self.plan.patterns.iter().zip(&self.files).skip(self.finished.len());
        let prices = unfinished.map(|(pattern, &file)| {
            let per_node =
                if file == FileState::Present { LOADED_PER_NODE } else { BUILT_PER_NODE };
            pattern.size().div_ceil(per_node) as u64
        });
        prices.fold(0, u64::saturating_add)
    }

    pub(super) fn finished_bytes(&self) -> usize {
        self.finished.iter().map(Pdb::bytes).sum()
    }

    /// Gets the unfinished tables. Returns false if a file that seemed present cannot be loaded: the
    /// price has then risen to that of a build, which the searches may not have earned yet.
    pub(super) fn finish(
        &mut self,
        mut cache: Option<&mut Cache>,
        budget: &mut Budget,
    ) -> Result<bool, Error> {
        while self.finished.len() < self.plan.patterns.len() {
            let table = budget.with_held(self.finished_bytes(), |budget| {
                self.next_table(cache.as_deref_mut(), budget)
            })?;
            let Some(table) = table else { return Ok(false) };
            self.finished.push(table);
        }
        Ok(true)
    }

    fn next_table(
        &mut self,
        cache: Option<&mut Cache>,
        budget: &mut Budget,
    ) -> Result<Option<Pdb<Pattern<N>>>, Error> {
        let pattern = &self.plan.patterns[self.finished.len()];
        let state = &mut self.files[self.finished.len()];
        let builder = || self.plan.builder(pattern);
        let Some(Cache { folder, errors }) = cache.filter(|_| *state != FileState::Unused) else {
            return builder().build_with(budget).map(Some);
        };

        // Even a missing file is tried, since another process may have stored it meanwhile.
        let name = file_name(&self.plan, pattern);
        let read = |file| match builder().read(&pattern.name(), file, &budget.for_preparation()) {
            Ok(table) => Ok(Ok(table)),
            // A limit is not an error of the file.
            Err(ReadError::Search(error)) => Ok(Err(error)),
            Err(ReadError::Io(error)) => Err(FileError::Io(error)),
            Err(ReadError::Newer { version }) => Err(FileError::Newer { version }),
            Err(ReadError::Truncated) => Err(FileError::Truncated),
            Err(_) => Err(FileError::Damaged),
        };
        folder.remove_abandoned_files();
        let seemed_present = *state == FileState::Present;
        *state = match folder.load(&name, read) {
            Ok(Some(table)) => return table.map(Some),
            Ok(None) => FileState::Missing,
            Err(error) => {
                errors.push(Arc::new(error));
                // A damaged file has been deleted, while one of a newer version remains.
                if folder.has(&name) { FileState::Unused } else { FileState::Missing }
            }
        };
        if seemed_present {
            return Ok(None);
        }

        let table = builder().build_with(budget)?;
        if *state == FileState::Missing
            && let Err(error) = folder.store(&name, |file| table.write(&pattern.name(), file))
        {
            errors.push(Arc::new(error));
        }
        Ok(Some(table))
    }
}

fn file_name<const N: usize>(plan: &Plan<N>, pattern: &Pattern<N>) -> String {
    let hash = xxh3_64(pattern.name().as_bytes());
    format!("permutation-{hash:016x}-{}.fghpdb", plan.encoding.bits())
}
