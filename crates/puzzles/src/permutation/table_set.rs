//! Getting the tables of one plan, from the cache or by building, and what that will cost.

use std::sync::Arc;

use file_io::write::{CacheError, TableCache};
use search_core::internal::BudgetHooks;
use search_core::pdb::{Encoding, ReadError};
use search_core::{Budget, Error};

use super::plan::{Plan, PlannedTable};
use super::stored::{file_error, file_name};
use super::table::Table;

/// How many entries are built in the time of one expansion by IDA*, and how many more for each look-up.
const BUILT_PER_NODE: f64 = 45.0;
const BUILT_PER_LOOKUP: f64 = 2.0;
/// Loading an entry takes this share of the time of building it.
const COST_TO_LOAD: f64 = 0.02;
/// A smaller table is built in a few milliseconds, which is no longer than syncing a file takes.
const MIN_STORED_ENTRIES: f64 = 65_536.0;

#[derive(Clone, Debug)]
pub(super) struct Cache {
    pub(super) folder: TableCache,
    /// The files that could not be loaded or stored, in order.
    pub(super) errors: Vec<Arc<CacheError>>,
}

/// The tables of a plan, while they are being loaded or built.
#[derive(Clone, Debug)]
pub(super) struct TableSet {
    pub(super) plan: Plan,
    /// The most memory that getting all the tables needs.
    pub(super) bytes: usize,
    /// The plan's first tables. They are kept after a stop, so short attempts add up.
    pub(super) finished: Vec<Table>,
    /// For each table, the last known state of its file.
    files: Vec<FileState>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum FileState {
    Present,
    Missing,
    /// The cache is not used for this table: it is too small, or its file must not be replaced.
    Unused,
}

impl TableSet {
    pub(super) fn new(plan: Plan, cache: Option<&Cache>) -> Self {
        let state_of = |PlannedTable { recipe, .. }: &PlannedTable| match cache {
            _ if recipe.entries() < MIN_STORED_ENTRIES => FileState::Unused,
            Some(cache) if cache.folder.has(&file_name(&plan.name(recipe), plan.encoding)) => {
                FileState::Present
            }
            _ => FileState::Missing,
        };
        let files = plan.tables.iter().map(state_of).collect();
        Self { bytes: plan.bytes_to_build(), plan, finished: Vec::new(), files }
    }

    /// For a user's own patterns, the size of an entry is only a guess at what is best. So tables that are
    /// stored with the other size serve too.
    pub(super) fn with_any_encoding(plan: Plan, cache: Option<&Cache>) -> Self {
        let encoding =
            if plan.encoding == Encoding::Byte { Encoding::Nibble } else { Encoding::Byte };
        let other = Self::new(Plan { encoding, ..plan.clone() }, cache);
        let planned = Self::new(plan, cache);
        let is_stored = |set: &Self| set.files.contains(&FileState::Present);
        if is_stored(&other) && !is_stored(&planned) { other } else { planned }
    }

    /// Returns what the unfinished tables would cost, in expansions of a search with so many look-ups.
    pub(super) fn price(&self, lookups: usize) -> u64 {
        let unfinished = self.plan.tables.iter().zip(&self.files).skip(self.finished.len());
        let costs = unfinished.map(|(PlannedTable { recipe, .. }, &file)| {
            let filling = match file {
                FileState::Present => COST_TO_LOAD * recipe.entries(),
                _ => self.plan.cost_of_entries(recipe),
            };
            filling + self.plan.cost_of_abstraction(recipe)
        });
        (costs.sum::<f64>() / (BUILT_PER_NODE + BUILT_PER_LOOKUP * lookups as f64)).ceil() as u64
    }

    /// Returns whether any of the unfinished tables would have to be built.
    pub(super) fn needs_building(&self) -> bool {
        self.files[self.finished.len()..].iter().any(|&file| file != FileState::Present)
    }

    pub(super) fn finished_bytes(&self) -> usize {
        self.finished.iter().map(Table::bytes).sum()
    }

    /// Gets the unfinished tables. Returns false if a file that seemed present cannot be loaded: the
    /// price has then risen to that of a build, which the searches may not have earned yet.
    pub(super) fn finish(
        &mut self,
        mut cache: Option<&mut Cache>,
        budget: &mut Budget,
    ) -> Result<bool, Error> {
        while self.finished.len() < self.plan.tables.len() {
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
    ) -> Result<Option<Table>, Error> {
        let recipe = &self.plan.tables[self.finished.len()].recipe;
        let state = &mut self.files[self.finished.len()];
        let abstraction = self.plan.abstraction(recipe, budget)?;
        let builder = || abstraction.builder(self.plan.encoding);
        let build =
            |budget: &mut Budget| abstraction.build(&self.plan.model, self.plan.encoding, budget);
        let Some(Cache { folder, errors }) = cache.filter(|_| *state != FileState::Unused) else {
            return Ok(Some(Table { pdb: build(budget)?, path: None }));
        };

        // Even a missing file is tried, since another process may have stored it meanwhile.
        let name = self.plan.name(recipe);
        let file_name = file_name(&name, self.plan.encoding);
        let path = folder.folder().join(&file_name);
        let limits = budget.with_held(abstraction.bytes(), |budget| budget.for_preparation());
        let read = |file| match builder().read(&name, file, &limits) {
            Ok(pdb) => Ok(Ok(Table { pdb, path: Some(path.clone()) })),
            // A limit is not an error of the file.
            Err(ReadError::Search(error)) => Ok(Err(error)),
            Err(error) => Err(file_error(error)),
        };
        folder.remove_abandoned_files();
        let seemed_present = *state == FileState::Present;
        *state = match folder.load(&file_name, read) {
            Ok(Some(table)) => return table.map(Some),
            Ok(None) => FileState::Missing,
            Err(error) => {
                errors.push(Arc::new(error));
                // A damaged file has been deleted, while one of a newer version remains.
                if folder.has(&file_name) { FileState::Unused } else { FileState::Missing }
            }
        };
        if seemed_present {
            return Ok(None);
        }

        let mut table = Table { pdb: build(budget)?, path: None };
        if *state == FileState::Missing {
            match folder.store(&file_name, |file| table.pdb.write(&name, file)) {
                Ok(()) => table.path = Some(path),
                Err(error) => errors.push(Arc::new(error)),
            }
        }
        Ok(Some(table))
    }
}
