//! The solver as its user sees it.

use std::fmt::Display;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Arc;

use file_io::write::{CacheError, TableCache};
use search_core::internal::BudgetHooks;
use search_core::{Budget, Error, Limits, Outcome, Solution, StopReason, Stopped};

use super::all_shortest::Walk;
use super::position::{ANY_SIZE, Position};
use super::puzzle::Puzzle;
use super::search::Attempt;
use super::solvability::Solvability;
use super::table::Table;
use super::table_set::Cache;
use super::upgrades::{Event, Listener, Settings, Upgrades};

/// The bytes that a solver picks its tables for, unless it is [told otherwise](Solver::memory).
pub const DEFAULT_MEMORY: usize = 256 << 20;

/// Finds the fewest moves for positions of one [`Puzzle`], and keeps its tables from one to the next.
///
/// It starts with no tables, and upgrades to larger ones whenever its searches have cost about as much as
/// building those would. Of the shortest solutions it returns the first in the order of the moves, whatever
/// its tables. With the feature `rayon` it builds and searches on the threads of the current pool. Clones
/// share the tables that there are so far. The [module](super) has an example.
///
/// Each move by which a solution exceeds the tables' estimate multiplies the time, so a deep puzzle needs a limit.
#[derive(Clone, Debug)]
pub struct Solver<const N: usize = ANY_SIZE> {
    puzzle: Puzzle<N>,
    upgrades: Upgrades,
}

impl<const N: usize> Solver<N> {
    /// Returns a solver that picks its own tables within 256 MiB, and has no cache.
    pub fn new(puzzle: &Puzzle<N>) -> Self {
        let listener = Listener(Arc::new(drop));
        let settings = Settings { memory: DEFAULT_MEMORY, patterns: None, cache: None, listener };
        Self { puzzle: puzzle.clone(), upgrades: Upgrades::new(&puzzle.model, settings) }
    }

    /// Picks tables that can be built, and move pruning that can be learned, within this many bytes.
    #[must_use]
    pub fn memory(self, bytes: usize) -> Self {
        self.with(|settings| settings.memory = bytes)
    }

    /// Uses the patterns that keep these pieces, whatever their size, and picks no table itself. Put the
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
        let patterns = patterns.into_iter().map(|pieces| self.puzzle.pattern(pieces).map(Arc::new));
        let patterns = patterns.collect::<Result<_, _>>()?;
        Ok(self.with(|settings| settings.patterns = Some(patterns)))
    }

    /// Keeps tables of about 65,536 entries or more in a folder, for later solvers and other processes.
    ///
    /// The folder is made when it is first written to, and may be that of the tile tables. Its
    /// [files](super::StoredTable) can be deleted at any time. See also
    /// [`cache_troubles`](Self::cache_troubles).
    #[must_use]
    pub fn cache(self, folder: impl Into<PathBuf>) -> Self {
        let cache = Cache { folder: TableCache::new(folder.into()), errors: Vec::new() };
        self.with(|settings| settings.cache = Some(cache))
    }

    /// Calls `listener` before each build and each pass, on the thread that called the solver.
    #[must_use]
    pub fn listener(mut self, listener: impl Fn(Event) + Send + Sync + 'static) -> Self {
        self.upgrades.settings.listener = Listener(Arc::new(listener));
        self
    }

    /// Changes the settings, and forgets the tables, which depend on them.
    fn with(self, change: impl FnOnce(&mut Settings)) -> Self {
        let mut settings = self.upgrades.settings;
        change(&mut settings);
        Self { upgrades: Upgrades::new(&self.puzzle.model, settings), puzzle: self.puzzle }
    }

    /// Returns the files of the cache that could not be loaded or stored, in order.
    pub fn cache_troubles(&self) -> impl Iterator<Item = &CacheError> {
        self.upgrades.settings.cache.iter().flat_map(|cache| &cache.errors).map(Arc::as_ref)
    }

    /// Returns the tables that it has so far.
    pub fn tables(&self) -> &[Table] {
        &self.upgrades.current.tables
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
        self.upgrades.prepare(&mut limits.clone().nodes(u64::MAX).start())
    }

    /// Finds the fewest moves to the goal, by their names.
    ///
    /// A position that is [`Solvability::Unsolvable`] is `Exhausted` at once. One that is
    /// [`Solvability::Unknown`] is searched, and if it has no solution, only a limit may end that. Tables
    /// that would pass the limit on memory are not built in this call, and building counts no nodes.
    ///
    /// Each call starts its search afresh. Finished tables are kept, but a stopped build of one, or of the group, is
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
        self.solve_all(position, limits, |_| ControlFlow::Break(()))
    }

    /// Calls `visit` with every shortest solution, in the order of the moves, until it breaks. Of solutions
    /// that differ only in the order of moves that commute, it gets the first. So it does of moves that
    /// have the same effect.
    ///
    /// The outcome has the first solution. It is `Stopped` if the list is incomplete, and its lower bound
    /// is then the length of any solution that was visited.
    ///
    /// # Errors
    ///
    /// As for [`solve`](Self::solve).
    pub fn solve_all(
        &mut self,
        position: &Position<N>,
        limits: &Limits,
        mut visit: impl FnMut(&[String]) -> ControlFlow<()>,
    ) -> Result<Outcome<Vec<String>, u32>, Error> {
        let mut attempt = Attempt::default();
        let mut budget = limits.start();
        let end = budget
            .allowing_any_stop(|budget| self.list(position, &mut visit, &mut attempt, budget));
        let Attempt { lower_bound, stats } = attempt;
        Ok(match end {
            Ok(Some(moves)) => {
                Outcome::Found(Solution::new(moves, lower_bound, lower_bound, stats))
            }
            Ok(None) => Outcome::Exhausted(stats),
            Err(error) => {
                let reason = budget.check_stop(error.into_stop()?)?;
                Outcome::Stopped(Stopped::new(reason, lower_bound, stats))
            }
        })
    }

    /// Visits the solutions, and returns the first.
    fn list(
        &mut self,
        position: &Position<N>,
        visit: &mut dyn FnMut(&[String]) -> ControlFlow<()>,
        attempt: &mut Attempt,
        budget: &mut Budget,
    ) -> Result<Option<Vec<String>>, Error> {
        let Self { puzzle, upgrades } = self;
        puzzle.model.find_group(budget)?;
        let (solvability, start) = puzzle.model.locate(position);
        if solvability == Solvability::Unsolvable {
            return Ok(None);
        }
        let Some(first) = upgrades.search(&start, attempt, budget)? else { return Ok(None) };
        attempt.lower_bound = first.len() as u32;

        let stickers = &puzzle.model.stickers;
        let name = |&step: &usize| puzzle.move_names()[stickers.actions[step]].clone();
        let first_names = first.iter().map(name).collect();
        let solve = &mut |locations: &[u16], length: u32| {
            let mut rest = Attempt { lower_bound: length, ..Attempt::default() };
            let end = budget
                .with_max_cost(length, |budget| upgrades.search(locations, &mut rest, budget));
            attempt.stats += rest.stats;
            match end {
                Err(Error::Stopped(StopReason::Cost)) => Ok(None),
                end => end,
            }
        };
        let visit = &mut |moves: &[usize]| visit(&Vec::from_iter(moves.iter().map(name)));
        Walk { moves: &stickers.moves, solve, visit }.run(start, first)?;
        Ok(Some(first_names))
    }
}
