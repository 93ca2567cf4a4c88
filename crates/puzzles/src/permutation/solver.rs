//! Solving by IDA*, with tables that grow as the searches prove to need them.

use std::fmt::Display;
use std::path::PathBuf;
use std::sync::Arc;

use file_io::write::{CacheError, TableCache};
use search_core::internal::BudgetHooks;
use search_core::pdb::Pdb;
use search_core::{Budget, Error, Limits, Outcome, Solution, Stats, StopReason, Stopped};

use super::cache::Cache;
use super::pattern::Pattern;
use super::plan::Planner;
use super::position::{Locations, Position};
use super::puzzle::Puzzle;
use super::schedule::{Ladder, Next};
use super::search::Guide;
use super::solvability::Solvability;

const DEFAULT_MEMORY: usize = 256 << 20;

/// Finds the fewest moves for positions of one [`Puzzle`], and keeps its tables from one to the next.
///
/// It starts with no tables, and moves up to larger ones whenever its searches have cost about as much as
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
    /// It depends on the settings above, and so is worked out on first use.
    ladder: Option<Ladder<N>>,
    guide: Guide<N>,
    troubles: Vec<Arc<CacheError>>,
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
            ladder: None,
            guide: Guide::new(&puzzle.rules),
            troubles: Vec::new(),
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
        Self { cache: Some(Cache(TableCache::new(folder.into()))), ..self.without_tables() }
    }

    /// Returns the files of the cache that it has had to do without, in order.
    pub fn cache_troubles(&self) -> impl Iterator<Item = &CacheError> {
        self.troubles.iter().map(Arc::as_ref)
    }

    /// Returns the tables that it has so far.
    pub fn tables(&self) -> &[Pdb<Pattern<N>>] {
        &self.guide.tables.0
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
        // An attempt falls short only over a file that does not load, and at most once for each.
        while let Some(best) = self.ladder().top() {
            self.move_up(best, &mut budget)?;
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
        let end =
            budget.allowing_any_stop(|budget| self.search_and_climb(start, &mut attempt, budget));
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

    /// Searches, and moves up whenever better tables have been earned. Returns the moves' indices.
    fn search_and_climb(
        &mut self,
        start: Locations<N>,
        attempt: &mut Attempt,
        budget: &mut Budget,
    ) -> Result<Option<Vec<usize>>, Error> {
        self.deepen_pruning(0, budget)?;
        // This holds for one position only, since the next may come with more memory.
        let mut out_of_reach = usize::MAX;
        loop {
            let guide_bytes = self.guide.bytes();
            let next = self.ladder().next(budget, guide_bytes, out_of_reach);
            if let Some(Next { rung, nodes_to_go: 0 }) = next {
                match self.move_up(rung, &mut budget.for_preparation().start()) {
                    // There is less memory than it seemed. The present tables will have to do.
                    Err(Error::Stopped(StopReason::Memory)) => out_of_reach = rung,
                    result => result?,
                }
                continue;
            }

            let nodes = next.map_or(u64::MAX, |next| next.nodes_to_go);
            let may_move_up = nodes < budget.nodes_left();
            let held_bytes = self.held_bytes();
            let rules = &self.puzzle.rules;
            let outcome = budget.with_held(held_bytes, |budget| {
                budget.with_nodes(nodes, |budget| {
                    self.guide.search(rules, start, attempt.lower_bound, budget)
                })
            })?;
            attempt.stats += outcome.stats();
            attempt.stats.peak_memory = attempt.stats.peak_memory.max(held_bytes);
            self.ladder().spend(outcome.stats().expanded);
            match outcome {
                Outcome::Found(solution) => return Ok(Some(solution.actions().to_vec())),
                Outcome::Exhausted(_) => return Ok(None),
                Outcome::Stopped(stopped) => {
                    attempt.lower_bound = stopped.lower_bound();
                    match stopped.reason() {
                        StopReason::Nodes if may_move_up => {}
                        // The tables of an unfinished rung are not worth a failed search.
                        StopReason::Memory if held_bytes > guide_bytes => {
                            self.ladder().drop_finished()
                        }
                        reason => return Err(reason.into()),
                    }
                }
            }
        }
    }

    fn held_bytes(&self) -> usize {
        self.guide.bytes() + self.ladder.as_ref().map_or(0, Ladder::finished_bytes)
    }

    /// Forgets all that depends on the settings.
    fn without_tables(self) -> Self {
        Self { ladder: None, guide: Guide::new(&self.puzzle.rules), ..self }
    }

    /// Learns the move pruning for tables of this many entries, in the memory that is left.
    fn deepen_pruning(&mut self, entries: usize, budget: &mut Budget) -> Result<(), Error> {
        let held_bytes = self.held_bytes();
        let max_bytes = self.memory.saturating_sub(held_bytes);
        budget.with_held(held_bytes, |budget| {
            self.guide.deepen_pruning(&self.puzzle.rules, entries, max_bytes, budget)
        })
    }

    fn ladder(&mut self) -> &mut Ladder<N> {
        self.ladder.get_or_insert_with(|| {
            let plans = match &self.given_patterns {
                Some(patterns) => vec![self.planner.with_patterns(patterns.clone())],
                None => self.planner.rising_plans(self.memory),
            };
            Ladder::new(plans, self.cache.as_ref())
        })
    }

    /// Replaces the tables by those of a rung, unless its price turns out higher than it seemed. The old
    /// ones are kept until then, in case of a stop. Building spends the budget's nodes.
    fn move_up(&mut self, rung: usize, budget: &mut Budget) -> Result<(), Error> {
        self.ladder().attempt(rung);
        let entries = self.ladder().rung(rung).plan.entries();
        self.deepen_pruning(entries, budget)?;

        let guide_bytes = self.guide.bytes();
        let cache = self.cache.clone();
        let mut troubles = Vec::new();
        let tables = budget.with_held(guide_bytes, |budget| {
            self.ladder()
                .rung(rung)
                .finish(cache.as_ref(), budget, |trouble| troubles.push(Arc::new(trouble)))
        });
        self.troubles.extend(troubles);
        if let Some(tables) = tables? {
            self.guide.tables.0 = tables;
            self.ladder().reach(rung);
        }
        Ok(())
    }
}
