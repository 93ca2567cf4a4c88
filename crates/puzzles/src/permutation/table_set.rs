//! Getting the tables of one plan, by loading or by building, and what is left to pay for them.

use file_io::write::CacheError;
use search_core::internal::BudgetHooks;
use search_core::pdb::Pdb;
use search_core::{Budget, Error, Ranked};

use super::cache::{Cache, Lookup};
use super::pattern::Pattern;
use super::plan::Plan;

/// How many entries are built, and how many are loaded, in the time of one expansion by IDA*.
const BUILT_PER_NODE: usize = 4;
const LOADED_PER_NODE: usize = 400;

#[derive(Clone, Debug)]
pub(super) struct Rung<const N: usize> {
    pub(super) plan: Plan<N>,
    /// The most that getting all its tables holds.
    pub(super) bytes: usize,
    /// The tables of the plan's first patterns. They outlast a stop, so that short attempts add up.
    pub(super) finished: Vec<Pdb<Pattern<N>>>,
    /// For each pattern, what was last seen of its file.
    files: Vec<FileState>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum FileState {
    Present,
    Missing,
    Unusable,
}

impl<const N: usize> Rung<N> {
    pub(super) fn new(plan: Plan<N>, cache: Option<&Cache>) -> Self {
        let mut files = Vec::new();
        for pattern in &plan.patterns {
            let is_present = cache.is_some_and(|cache| cache.has(pattern, plan.encoding));
            files.push(if is_present { FileState::Present } else { FileState::Missing });
        }
        Self { bytes: plan.bytes_to_build(), plan, finished: Vec::new(), files }
    }

    /// Returns what the unfinished tables would cost, in expansions.
    pub(super) fn price(&self) -> u64 {
        let mut price = 0u64;
        for (pattern, &file) in self.plan.patterns.iter().zip(&self.files).skip(self.finished.len())
        {
            let per_node =
                if file == FileState::Present { LOADED_PER_NODE } else { BUILT_PER_NODE };
            price = price.saturating_add(pattern.size().div_ceil(per_node) as u64);
        }
        price
    }

    pub(super) fn finished_bytes(&self) -> usize {
        self.finished.iter().map(Pdb::bytes).sum()
    }

    /// Gets the unfinished tables, and hands over all. Returns `None` if a file that was counted on
    /// cannot be loaded: the price has then risen to that of a build, which nobody has agreed to yet.
    pub(super) fn finish(
        &mut self,
        cache: Option<&Cache>,
        budget: &mut Budget,
        mut report: impl FnMut(CacheError),
    ) -> Result<Option<Vec<Pdb<Pattern<N>>>>, Error> {
        while self.finished.len() < self.plan.patterns.len() {
            let table = budget.with_held(self.finished_bytes(), |budget| {
                self.next_table(cache, budget, &mut report)
            })?;
            let Some(table) = table else { return Ok(None) };
            self.finished.push(table);
        }
        Ok(Some(std::mem::take(&mut self.finished)))
    }

    fn next_table(
        &mut self,
        cache: Option<&Cache>,
        budget: &mut Budget,
        report: &mut impl FnMut(CacheError),
    ) -> Result<Option<Pdb<Pattern<N>>>, Error> {
        let pattern = &self.plan.patterns[self.finished.len()];
        let file = &mut self.files[self.finished.len()];
        let was_counted_on = *file == FileState::Present;
        // Another process may have stored a missing one since.
        if let Some(cache) = cache
            && *file != FileState::Unusable
        {
            *file =
                match cache.load(pattern, self.plan.encoding, &budget.for_preparation(), report)? {
                    Lookup::Found(table) => return Ok(Some(table)),
                    Lookup::Missing => FileState::Missing,
                    Lookup::Unusable => FileState::Unusable,
                };
        }
        if was_counted_on {
            return Ok(None);
        }

        let table = self.plan.builder(pattern).build_with(budget)?;
        if let Some(cache) = cache
            && *file != FileState::Unusable
            && let Err(error) = cache.store(&table)
        {
            report(error);
        }
        Ok(Some(table))
    }
}
