//! IDA* with the pattern databases and the move pruning that a solver has so far.

use std::sync::Arc;

use search_core::internal::{BudgetHooks, ProvenBound};
use search_core::pdb::{Max, Pdb};
use search_core::{
    Budget, Error, Limits, MovePruning, Problem, SearchResult, Searcher, StopReason,
};

use super::pattern::Pattern;
use super::position::Locations;
use super::rules::{Rules, Tracking};

/// Move pruning tries about one string for this many entries of the tables, which keeps it to a small
/// share of their time. Beyond the maximum, the automaton would fall out of the processor's cache.
const ENTRIES_PER_STRING: usize = 64;
const MAX_STRINGS: usize = 200_000;
/// Pairs of moves show inverses and moves that commute, which matter most. Up to this many moves, pairs
/// are tried even when there are no tables.
const MAX_MOVES_FOR_PAIRS: usize = 64;

#[derive(Clone, Debug)]
pub(super) struct SearchTables<const N: usize> {
    pub(super) pdbs: Max<Vec<Pdb<Pattern<N>>>>,
    pruning: Arc<MovePruning>,
    /// The length of the strings that `pruning` has tried.
    pruning_depth: usize,
}

impl<const N: usize> SearchTables<N> {
    /// Starts with no pattern database, and prunes nothing.
    pub(super) fn new(rules: &Rules) -> Self {
        let pruning = MovePruning::learn(&Tracking::<N>(rules), 0, &Limits::new())
            .expect("at depth 0 no move is made and no limit is looked at");
        Self { pdbs: Max(Vec::new()), pruning: Arc::new(pruning), pruning_depth: 0 }
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(self.pruning.table()) + self.pdbs.0.iter().map(Pdb::bytes).sum::<usize>()
    }

    /// Learns the pruning that suits tables of this many entries, unless it has that already. If that
    /// takes more than `max_bytes` or than the budget allows, shorter strings will do.
    pub(super) fn deepen_pruning(
        &mut self,
        rules: &Rules,
        entries: usize,
        max_bytes: usize,
        budget: &Budget,
    ) -> Result<(), Error> {
        let wanted = pruning_depth(rules.move_names.len(), entries);
        for depth in (self.pruning_depth + 1..=wanted).rev() {
            let mut limits = budget.for_preparation();
            if budget.fits(max_bytes) {
                limits = limits.memory(max_bytes);
            }
            match MovePruning::learn(&Tracking::<N>(rules), depth, &limits) {
                Ok(pruning) => {
                    self.pruning = Arc::new(pruning);
                    self.pruning_depth = depth;
                    break;
                }
                Err(Error::Stopped(StopReason::Memory)) => {}
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    /// Runs IDA* from the pass of `lower_bound` on. The caller charges the tables to the budget.
    pub(super) fn search<'a>(
        &self,
        rules: &'a Rules,
        start: Locations<N>,
        lower_bound: u32,
        budget: &mut Budget,
    ) -> SearchResult<Tracking<'a, N>> {
        let problem =
            Problem::new(Tracking(rules), start).goal(|locations| rules.is_solved(locations));
        let search = problem.with_heuristic(&self.pdbs).idastar().with_proven_bound(lower_bound);
        let search = search.pruned(&self.pruning).batched();
        #[cfg(feature = "rayon")]
        let search = search.parallel();
        let mut search = search;
        search.run_with(budget, &mut ())
    }
}

/// Returns the length of the strings of moves that are worth trying for tables of this many entries.
fn pruning_depth(moves: usize, entries: usize) -> usize {
    let strings = (entries / ENTRIES_PER_STRING).clamp(1, MAX_STRINGS);
    let min_depth = if moves <= MAX_MOVES_FOR_PAIRS { 2 } else { 1 };
    (strings.ilog(moves.max(2)) as usize).max(min_depth)
}
