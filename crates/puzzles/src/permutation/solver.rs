//! Solving by IDA*, with tables that grow as the searches prove to need them.
//!
//! Large tables take seconds to build, which an easy position does not repay and a thousand hard ones
//! do. So the solver upgrades once searching has cost about as much as the next tables would: the
//! ski-rental rule of Karlin, Manasse, Rudolph and Sleator, "Competitive Snoopy Caching",
//! Algorithmica 3, 1988.

use std::fmt::Display;
use std::path::PathBuf;
use std::sync::Arc;

use file_io::write::{CacheError, TableCache};
use search_core::internal::BudgetHooks;
use search_core::pdb::Pdb;
use search_core::{Budget, Error, Limits, Outcome, Solution, Stats, StopReason, Stopped};

use super::pattern::Pattern;
use super::plan::Planner;
use super::position::{Locations, Position};
use super::puzzle::Puzzle;
use super::search::SearchTables;
use super::solvability::Solvability;
use super::table_set::{Cache, TableSet};

const DEFAULT_MEMORY: usize = 256 << 20;

/// Finds the fewest moves for positions of one [`Puzzle`], and keeps its tables from one to the next.
///
/// It starts with no tables, and upgrades to larger ones whenever its searches have cost about as much as
/// building those would. Of the shortest solutions it returns the first in the order of the moves, whatever
/// its tables. With the feature `rayon` it builds and searches on the threads of the current pool. Clones
/// share the tables that there are so far. The [module](super) has an example.
///
/// A pattern keeps all or none of the alike pieces that can reach each other's places. If even one such
/// class has too many placements for the memory, there is no table for it. Each move by which a solution
/// exceeds the tables' estimate multiplies the time, so a deep puzzle needs a limit.
#[derive(Clone, Debug)]
pub struct Solver<const N: usize> {
    puzzle: Puzzle<N>,
    planner: Planner,
    memory: usize,
    given_patterns: Option<Vec<Pattern<N>>>,
    cache: Option<Cache>,
    /// The larger sets of tables that are still ahead, smallest first. They depend on the settings
    /// above, and so are planned on first use.
    upgrades: Option<Vec<TableSet<N>>>,
    /// The expansions since the last attempt to upgrade.
    nodes_spent: u64,
    current: SearchTables<N>,
}

/// What the searches for one position have done and proven.
struct Attempt {
    lower_bound: u32,
    stats: Stats,
}

impl<const N: usize> Solver<N> {
    /// Returns a solver that picks its own patterns within 256 MiB, and has no cache.
    pub fn new(puzzle: &Puzzle<N>) -> Self {
        Self {
            puzzle: puzzle.clone(),
            planner: Planner::new::<N>(&puzzle.rules),
            memory: DEFAULT_MEMORY,
            given_patterns: None,
            cache: None,
            upgrades: None,
            nodes_spent: 0,
            current: SearchTables::new(&puzzle.rules),
        }
    }

    /// Picks patterns whose tables can be built, and move pruning that can be learned, within this many
    /// bytes.
    #[must_use]
    pub fn memory(self, bytes: usize) -> Self {
        Self { memory: bytes, ..self.without_tables() }
    }

    /// Uses the patterns that keep these pieces, whatever their size, and picks none itself. Put the
    /// strongest first. Their tables too are built only once searches have shown the need, or by
    /// [`prepare`](Self::prepare).
    ///
    /// # Errors
    ///
    /// Those of [`Puzzle::pattern`].
    pub fn patterns(
        self,
        patterns: impl IntoIterator<Item = impl IntoIterator<Item = impl Display>>,
    ) -> Result<Self, super::error::Error> {
        let patterns = patterns.into_iter().map(|pieces| self.puzzle.pattern(pieces));
        let given_patterns = Some(patterns.collect::<Result<_, _>>()?);
        Ok(Self { given_patterns, ..self.without_tables() })
    }

    /// Keeps tables of 65,536 entries or more in a folder, for later solvers and other processes.
    ///
    /// The folder is made when it is first written to, and may be that of the tile tables. Its files named
    /// `permutation-*.fghpdb` can be deleted at any time. See also [`cache_troubles`](Self::cache_troubles).
    #[must_use]
    pub fn cache(self, folder: impl Into<PathBuf>) -> Self {
        let cache = Cache { folder: TableCache::new(folder.into()), errors: Vec::new() };
        Self { cache: Some(cache), ..self.without_tables() }
    }

    /// Returns the files of the cache that could not be loaded or stored, in order.
    pub fn cache_troubles(&self) -> impl Iterator<Item = &CacheError> {
        self.cache.iter().flat_map(|cache| &cache.errors).map(Arc::as_ref)
    }

    /// Returns the tables that it has so far.
    pub fn tables(&self) -> &[Pdb<Pattern<N>>] {
        &self.current.pdbs.0
    }

    /// Builds or loads its largest tables now, rather than when searches have shown the need. With the
    /// default memory that can take some tens of seconds.
    ///
    /// A [`Progress`](search_core::Progress) among the limits counts the entries that the builds expand,
    /// and shows the distance that the present one has reached. Tables that are finished before a stop are
    /// kept for the next call.
    ///
    /// # Errors
    ///
    /// [`Error::Stopped`]. Limits on nodes and cost do not apply.
    pub fn prepare(&mut self, limits: &Limits) -> Result<(), Error> {
        let mut budget = limits.clone().nodes(u64::MAX).start();
        // An upgrade fails without an error only if a file does not load, at most once for each file.
        while let Some(best) = self.upgrades().len().checked_sub(1) {
            self.upgrade(best, &mut budget)?;
        }
        Ok(())
    }

    /// Finds the fewest moves to the goal, by their names.
    ///
    /// A position that is [`Solvability::Unsolvable`] is `Exhausted` at once. One that is
    /// [`Solvability::Unknown`] is searched, and if it has no solution, only a limit may end that. Tables
    /// that would pass the limit on memory are not built in this call, and building counts no nodes.
    ///
    /// Each call starts its search afresh. Finished tables are kept, but one whose build is stopped is
    /// begun again. So if the limits on time are short, [`prepare`](Self::prepare) the solver first.
    ///
    /// # Errors
    ///
    /// [`Error::Stopped`] at a stop that no limit was set for; see [`Limits`].
    pub fn solve(
        &mut self,
        position: &Position<N>,
        limits: &Limits,
    ) -> Result<Outcome<Vec<String>, u32>, Error> {
        let mut attempt = Attempt { lower_bound: 0, stats: Stats::default() };
        let start = match self.puzzle.rules.locate(position) {
            Some(start) if self.puzzle.solvability(position) != Solvability::Unsolvable => start,
            _ => return Ok(Outcome::Exhausted(attempt.stats)),
        };
        let mut budget = limits.start();
        let end = budget
            .allowing_any_stop(|budget| self.search_with_upgrades(start, &mut attempt, budget));
        let Attempt { lower_bound, stats } = attempt;
        Ok(match end {
            Ok(Some(actions)) => {
                let names = self.puzzle.move_names();
                let moves: Vec<_> = actions.iter().map(|&action| names[action].clone()).collect();
                let length = moves.len() as u32;
                Outcome::Found(Solution::new(moves, length, length, stats))
            }
            Ok(None) => Outcome::Exhausted(stats),
            Err(error) => {
                let reason = budget.check_stop(error.into_stop()?)?;
                Outcome::Stopped(Stopped::new(reason, lower_bound, stats))
            }
        })
    }

    /// Searches, and upgrades the tables whenever that is due. Returns the moves' indices.
    fn search_with_upgrades(
        &mut self,
        start: Locations<N>,
        attempt: &mut Attempt,
        budget: &mut Budget,
    ) -> Result<Option<Vec<usize>>, Error> {
        self.deepen_pruning(0, budget)?;
        // Sets of this size or more have failed to fit. The next call may come with more memory.
        let mut too_many_bytes = usize::MAX;
        loop {
            // The cheapest set is the smallest, unless the cache has the tables of a larger one.
            let current_bytes = self.current.bytes();
            let fits = |bytes: usize| {
                bytes < too_many_bytes && budget.fits(bytes.saturating_add(current_bytes))
            };
            let fitting =
                self.upgrades().iter().enumerate().rev().filter(|(_, set)| fits(set.bytes));
            let next =
                fitting.map(|(index, set)| (index, set.price())).min_by_key(|&(_, price)| price);
            let nodes = next.map_or(u64::MAX, |(_, price)| price.saturating_sub(self.nodes_spent));
            if let (Some((index, _)), 0) = (next, nodes) {
                match self.upgrade(index, &mut budget.for_preparation().start()) {
                    Err(Error::Stopped(StopReason::Memory)) => {
                        too_many_bytes = self.upgrades()[index].bytes
                    }
                    result => result?,
                }
                continue;
            }

            let leaves_nodes = nodes < budget.nodes_left();
            let held_bytes = self.held_bytes();
            let rules = &self.puzzle.rules;
            let outcome = budget.with_held(held_bytes, |budget| {
                budget.with_nodes(nodes, |budget| {
                    self.current.search(rules, start, attempt.lower_bound, budget)
                })
            })?;
            attempt.stats += outcome.stats();
            attempt.stats.peak_memory = attempt.stats.peak_memory.max(held_bytes);
            self.nodes_spent = self.nodes_spent.saturating_add(outcome.stats().expanded);
            let stop = match outcome {
                Outcome::Found(solution) => return Ok(Some(solution.actions().to_vec())),
                Outcome::Exhausted(_) => return Ok(None),
                Outcome::Stopped(stop) => stop,
            };
            attempt.lower_bound = stop.lower_bound();
            match stop.reason() {
                StopReason::Nodes if leaves_nodes => {}
                // The tables of an unfinished set are not worth a failed search.
                StopReason::Memory if held_bytes > current_bytes => self.drop_unfinished_sets(None),
                reason => return Err(reason.into()),
            }
        }
    }

    fn held_bytes(&self) -> usize {
        let unfinished = self.upgrades.iter().flatten().map(TableSet::finished_bytes);
        self.current.bytes() + unfinished.sum::<usize>()
    }

    /// Frees the tables that stopped upgrades have left, except those of the set numbered `kept`.
    fn drop_unfinished_sets(&mut self, kept: Option<usize>) {
        for (index, set) in self.upgrades().iter_mut().enumerate() {
            if Some(index) != kept {
                set.finished.clear();
            }
        }
    }

    /// Forgets all that depends on the settings.
    fn without_tables(self) -> Self {
        Self {
            upgrades: None,
            nodes_spent: 0,
            current: SearchTables::new(&self.puzzle.rules),
            ..self
        }
    }

    /// Learns the move pruning for tables of this many entries, in the memory that is left.
    fn deepen_pruning(&mut self, entries: usize, budget: &mut Budget) -> Result<(), Error> {
        let held_bytes = self.held_bytes();
        let max_bytes = self.memory.saturating_sub(held_bytes);
        budget.with_held(held_bytes, |budget| {
            self.current.deepen_pruning(&self.puzzle.rules, entries, max_bytes, budget)
        })
    }

    fn upgrades(&mut self) -> &mut Vec<TableSet<N>> {
        self.upgrades.get_or_insert_with(|| {
            let plans = match &self.given_patterns {
                Some(patterns) => vec![self.planner.with_patterns(patterns.clone())],
                None => self.planner.rising_plans(self.memory),
            };
            plans.into_iter().map(|plan| TableSet::new(plan, self.cache.as_ref())).collect()
        })
    }

    /// Replaces the tables by the set numbered `index`, unless one of its files fails to load. The old
    /// tables are kept until the new are complete, in case of a stop. Building spends the budget's nodes.
    fn upgrade(&mut self, index: usize, budget: &mut Budget) -> Result<(), Error> {
        // After a stop, searching must earn another attempt, or short limits would all go to building.
        self.nodes_spent = 0;
        // No plan leaves room for the tables of another unfinished set.
        self.drop_unfinished_sets(Some(index));
        let entries = self.upgrades()[index].plan.entries();
        self.deepen_pruning(entries, budget)?;

        let upgrades = self.upgrades.as_mut().expect("they were planned above");
        let set = &mut upgrades[index];
        if budget
            .with_held(self.current.bytes(), |budget| set.finish(self.cache.as_mut(), budget))?
        {
            self.current.pdbs.0 = std::mem::take(&mut set.finished);
            upgrades.drain(..=index);
        }
        Ok(())
    }
}
