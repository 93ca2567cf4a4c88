//! The solver's public interface, which checks a request and picks the kind of search.

use std::sync::Arc;

use search_core::ida::{UnitResult, WorkUnit};
use search_core::{Limits, Stats, StopReason};

use super::encoding::packed::Packed16;
use super::model::board::Board;
use super::model::error::Error;
use super::model::symmetry::Symmetry;
use super::pdb::cache::Cache;
use super::pdb::catalogue;
use super::pdb::partition::Level;
use super::solve::options::{Algorithm, Event, Heuristic, Outcome};
use super::solve::search::{Search, Step};
use super::solve::tables::TableStore;
use super::solve::{direct, work};

const DEFAULT_BEAM_WIDTH: usize = 4096;

/// Solves boards of any size and goal. Its clones, and threads that share it, use the same tables.
///
/// It needs no preparation. By default it builds pattern tables once its searches have cost about
/// as much as the tables will, and keeps them for the boards that follow. The large ones take
/// seconds and up to a few hundred megabytes; a [`Cache`] saves them for the next run.
///
/// An easy board takes milliseconds, and a random 24-puzzle can take hours. Beyond 25 cells, only
/// boards near their goal are within reach: use [`Limits`], or [`Algorithm::Fast`].
///
/// # Examples
///
/// ```
/// use puzzles::tiles::{Algorithm, Board, Heuristic, Solver};
/// use search_core::Limits;
///
/// let solver = Solver::new().algorithm(Algorithm::AStar).heuristic(Heuristic::Manhattan);
/// let board: Board = "867254301".parse()?;
/// let outcome = solver.solve(&board, &Board::blank_last(board.size()), &Limits::new())?;
/// assert_eq!(outcome.cost(), Some(31));
/// # Ok::<(), puzzles::tiles::Error>(())
/// ```
///
/// A board too large for a shortest solution:
///
/// ```
/// use puzzles::tiles::{Algorithm, Board, Solver};
/// use search_core::Limits;
///
/// let goal = Board::blank_last("10x10".parse()?);
/// let mut board = Board::random(&goal, 1).next().unwrap();
/// let outcome = Solver::new().algorithm(Algorithm::Fast).solve(&board, &goal, &Limits::new())?;
/// let solution = outcome.found().unwrap();
/// assert!(solution.lower_bound() < solution.cost());
/// board.play(solution.path())?;
/// assert_eq!(board, goal);
/// # Ok::<(), puzzles::tiles::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Solver {
    pub(super) algorithm: Algorithm,
    pub(super) heuristic: Heuristic,
    pub(super) beam_width: usize,
    pub(super) tables: TableStore,
}

impl Default for Solver {
    fn default() -> Self {
        Self::new()
    }
}

impl Solver {
    /// Returns a solver that chooses its algorithm and heuristic itself.
    pub fn new() -> Self {
        Self {
            algorithm: Algorithm::Auto,
            heuristic: Heuristic::Auto,
            beam_width: DEFAULT_BEAM_WIDTH,
            tables: TableStore::default(),
        }
    }

    /// Sets the algorithm.
    #[must_use]
    pub fn algorithm(self, algorithm: Algorithm) -> Self {
        Self { algorithm, ..self }
    }

    /// Sets the heuristic for the algorithms that use one.
    #[must_use]
    pub fn heuristic(self, heuristic: Heuristic) -> Self {
        Self { heuristic, ..self }
    }

    /// Sets how many boards [`Algorithm::Fast`] keeps at each depth, in place of 4,096. A wider
    /// beam tends to find shorter solutions, in proportionally more time and memory.
    #[must_use]
    pub fn beam_width(self, width: usize) -> Self {
        Self { beam_width: width, ..self }
    }

    /// Loads large tables from `cache`, and stores there those that it builds. A failure of
    /// the cache is an [`Event`], and never changes an answer.
    #[must_use]
    pub fn cache(mut self, cache: Cache) -> Self {
        self.tables.cache = Some(cache);
        self
    }

    /// Reports the work on tables and the progress of long searches to `listener`, from any thread.
    /// To separate the events of several boards, give each board a clone with its own listener.
    #[must_use]
    pub fn listener(mut self, listener: impl Fn(Event) + Send + Sync + 'static) -> Self {
        self.tables.listener = Some(Arc::new(listener));
        self
    }

    /// Finds a way from `board` to `goal`: a shortest, unless the algorithm is
    /// [`Fast`](Algorithm::Fast). An unsolvable board is
    /// [`Exhausted`](search_core::Outcome::Exhausted) at once, by its parity.
    ///
    /// The limits hold for the whole call, building tables included, though a build counts no
    /// nodes. A limit can only withhold a shortest solution, and the
    /// [`Stopped`](search_core::Outcome::Stopped) outcome has a proven lower bound. With `Fast`,
    /// a memory limit can also change which solution is found. If it leaves a hard 24-puzzle no room
    /// for its tables or beams, the moves may change too, but never their number.
    ///
    /// With the feature `rayon`, building tables and [`Algorithm::Auto`] with tables use as many
    /// threads as the current pool has.
    ///
    /// # Errors
    ///
    /// [`Error::GoalSize`], [`Error::NoTables`] if tables were chosen for too large a board, or
    /// [`Error::Stopped`] at a stop that no limit was set for.
    pub fn solve(&self, board: &Board, goal: &Board, limits: &Limits) -> Result<Outcome, Error> {
        if !board.parity(goal)?.is_solvable() {
            return Ok(Outcome::Exhausted(Stats::default()));
        }
        let size = goal.size();
        let wants_tables =
            matches!(self.heuristic, Heuristic::SmallTables | Heuristic::LargeTables);
        if self.algorithm.uses_heuristic() && wants_tables && !size.has_tables() {
            return Err(Error::NoTables { size });
        }
        // A smaller board is solved in seconds, and a larger one has no tables to plan with.
        let may_be_long = size.cells() > Packed16::MAX_CELLS && size.has_tables();
        if !may_be_long || !self.is_default_search() {
            return direct::solve(self, board, goal, &mut limits.start());
        }
        match self.start(board, goal)?.run(&mut limits.start(), |_| Ok(()))? {
            Step::Ended(outcome) => Ok(outcome),
            Step::Units(_) => unreachable!("this search has no workers"),
        }
    }

    fn is_default_search(&self) -> bool {
        self.algorithm == Algorithm::Auto && self.heuristic == Heuristic::Auto
    }

    /// Begins a search that can be saved, resumed and shared among workers.
    ///
    /// # Errors
    ///
    /// [`Error::GoalSize`], or [`Error::NotResumable`] unless the algorithm and heuristic are `Auto`.
    #[doc(alias("checkpoint", "resume"))]
    pub fn start(&self, board: &Board, goal: &Board) -> Result<Search, Error> {
        if !self.is_default_search() {
            return Err(Error::NotResumable);
        }
        Search::new(self.tables.clone(), board, goal)
    }

    /// Searches a [work unit](Step::Units) of any solver's search. After getting the tables that the
    /// unit names, it takes a few seconds at most; the result lists any work that is left.
    ///
    /// # Errors
    ///
    /// [`Error::Decode`] if the unit is not of a tile search, or [`Error::Stopped`] if a limit
    /// allowed no work at all.
    pub fn work(&self, unit: &WorkUnit<u32>, limits: &Limits) -> Result<UnitResult<u32>, Error> {
        work::work(&self.tables, unit, &mut limits.start())
    }

    /// Gets the large tables for `goal` ahead of need. They serve every goal whose blank is in the
    /// same cell, after any turn or flip. They are loaded from the [cache](Self::cache) if it has
    /// them, and otherwise built and stored there.
    ///
    /// # Errors
    ///
    /// [`Error::NoTables`], or [`Error::Stopped`].
    #[doc(alias("precompute", "pattern database"))]
    pub fn prepare(&self, goal: &Board, limits: &Limits) -> Result<(), Error> {
        if !goal.size().has_tables() {
            return Err(Error::NoTables { size: goal.size() });
        }
        let goal = Symmetry::of(goal).canonical_goal();
        self.tables.pdbs(goal, Level::Large, &mut limits.start())?.ok_or(StopReason::Memory)?;
        Ok(())
    }

    /// Like [`prepare`](Self::prepare), and for the 24-puzzle also gets all the tables that a hard
    /// board may choose from, whatever its goal.
    ///
    /// # Errors
    ///
    /// As for `prepare`.
    pub fn prepare_catalogue(&self, goal: &Board, limits: &Limits) -> Result<(), Error> {
        let mut budget = limits.start();
        self.prepare(goal, limits)?;
        if goal.size() == catalogue::size() {
            let keys_for = |blank| catalogue::keys(&catalogue::partitions(blank), blank);
            let keys: Vec<_> = (0..catalogue::CELLS).flat_map(keys_for).collect();
            self.tables.catalogue(&keys, &mut budget)?.ok_or(StopReason::Memory)?;
        }
        Ok(())
    }
}
