//! The solver's public face: it checks a request, and takes the board to canonical form and the
//! solution back.

use search_core::internal::BudgetHooks;
use search_core::{Limits, Stats};

use crate::tiles::encoding::packed::Packed16;
use crate::tiles::model::board::Board;
use crate::tiles::model::error::Error;
use crate::tiles::model::symmetry::Symmetry;
use crate::tiles::pdb::cache::Cache;
use crate::tiles::pdb::catalogue;
use crate::tiles::pdb::partition::Level;
use crate::tiles::solve::direct::SolveRun;
use crate::tiles::solve::dispatch::Instance;
use crate::tiles::solve::event::Event;
use crate::tiles::solve::loader::{PdbRequest, PdbUnavailable};
use crate::tiles::solve::options::{Algorithm, Heuristic};
use crate::tiles::solve::outcome::Outcome;
use crate::tiles::solve::search::Search;
use crate::tiles::solve::tables::PdbRegistry;
use crate::tiles::solve::work::work;

const DEFAULT_BEAM_WIDTH: usize = 4096;

/// Finds a shortest way from `board` to `goal` by the best means, with no limits.
///
/// An easy board takes milliseconds. For a harder one it builds pattern tables and then drops them,
/// so keep a [`Solver`] for many boards. A random 24-puzzle can take hours, and beyond 25 cells
/// only boards near their goal are within reach: use [`Limits`], or [`Algorithm::Fast`].
///
/// # Errors
///
/// [`Error::GoalSize`].
///
/// # Examples
///
/// ```
/// use puzzles::tiles::{Board, solve};
///
/// let board: Board = "1 2 3/0 5 6/4 7 8".parse()?;
/// let solution = solve(&board, &Board::blank_last(board.size()))?.found().unwrap();
/// assert_eq!(solution.path().to_string(), "DRR");
/// # Ok::<(), puzzles::tiles::Error>(())
/// ```
pub fn solve(board: &Board, goal: &Board) -> Result<Outcome, Error> {
    Solver::new().solve(board, goal, &Limits::new())
}

/// Solves boards of any size and goal. Threads may share one, and with it its tables.
///
/// It needs no preparation. By default it builds pattern tables once its searches have cost about
/// as much as the tables will, and keeps them for the boards that follow. The large ones take
/// seconds and up to a few hundred megabytes; a [`Cache`] saves them for the next run.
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
#[derive(Debug, Default)]
pub struct Solver {
    algorithm: Algorithm,
    heuristic: Heuristic,
    beam_width: Option<usize>,
    registry: PdbRegistry,
}

impl Solver {
    /// Returns a solver that picks its own means.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the algorithm.
    #[must_use]
    pub fn algorithm(self, algorithm: Algorithm) -> Self {
        Self { algorithm, ..self }
    }

    /// Sets the heuristic of a [guided](Algorithm::is_guided) algorithm.
    #[must_use]
    pub fn heuristic(self, heuristic: Heuristic) -> Self {
        Self { heuristic, ..self }
    }

    /// Sets how many boards [`Algorithm::Fast`] keeps at each depth, in place of 4,096. A wider
    /// beam tends to find shorter solutions, in proportionally more time and memory.
    #[must_use]
    pub fn beam_width(self, width: usize) -> Self {
        Self { beam_width: Some(width), ..self }
    }

    /// Loads large tables from `cache`, and stores there those that it builds. Trouble with the
    /// cache is an [`Event`], and never changes an answer.
    #[must_use]
    pub fn cache(mut self, cache: Cache) -> Self {
        self.registry.cache = Some(cache);
        self
    }

    /// Finds a way from `board` to `goal`: a shortest, unless the algorithm is
    /// [`Fast`](Algorithm::Fast). An unsolvable board is
    /// [`Exhausted`](search_core::Outcome::Exhausted) at once, by its parity.
    ///
    /// The limits hold for the whole call, building tables included, though a build counts no
    /// nodes. A limit can only withhold a shortest solution, and the
    /// [`Stopped`](search_core::Outcome::Stopped) outcome has a proven lower bound. With `Fast`,
    /// a memory limit can also change which solution is found. So can one that leaves a hard
    /// 24-puzzle no room for its tables or beams, though never the length.
    ///
    /// With the feature `rayon`, building tables and [`Algorithm::Auto`] with tables use as many
    /// threads as the current pool has.
    ///
    /// # Errors
    ///
    /// [`Error::GoalSize`], [`Error::NoTables`] if tables were chosen for too large a board, or
    /// [`Error::Stopped`] at a stop that no limit was set for.
    pub fn solve(&self, board: &Board, goal: &Board, limits: &Limits) -> Result<Outcome, Error> {
        self.solve_with(board, goal, limits, |_| {})
    }

    /// Does as [`solve`](Self::solve), and reports the work on tables and the progress of a long search.
    ///
    /// # Errors
    ///
    /// As for `solve`.
    pub fn solve_with(
        &self,
        board: &Board,
        goal: &Board,
        limits: &Limits,
        notify: impl Fn(Event) + Sync,
    ) -> Result<Outcome, Error> {
        if !board.parity(goal)?.is_solvable() {
            return Ok(Outcome::Exhausted(Stats::default()));
        }
        if self.algorithm.is_guided() && self.heuristic.needs_tables() && !goal.size().has_tables()
        {
            // The size as the tables would have it: no wider than high.
            return Err(Error::NoTables { size: Symmetry::of(goal).canonical_goal().size });
        }
        // A smaller board is solved in seconds, and a larger has no tables to plan with.
        let may_be_long = goal.size().cells() > Packed16::MAX_CELLS && goal.size().has_tables();
        if may_be_long && self.algorithm == Algorithm::Auto && self.heuristic == Heuristic::Auto {
            return self.start(board, goal)?.run_unsaved(&mut limits.start(), &notify);
        }

        let symmetry = Symmetry::of(goal);
        let board = &symmetry.canonicalise(board, goal);
        let run = SolveRun {
            instance: Instance { goal: symmetry.canonical_goal(), board, lower_bound: 0 },
            registry: &self.registry,
            budget: limits.clone().allow_any_stop().start(),
            notify: &notify,
            stats: Stats::default(),
        };
        let beam_width = self.beam_width.unwrap_or(DEFAULT_BEAM_WIDTH);
        let outcome = run.solve(self.algorithm, self.heuristic, beam_width)?;
        if let Outcome::Stopped(stop) = &outcome {
            limits.start().check_stop(stop.reason())?;
        }
        Ok(outcome.map(|moves| symmetry.restore_all(&moves), |cost| cost))
    }

    /// Begins a search that can be saved, resumed and shared out. It is that of the default algorithm and
    /// heuristic, whatever this solver's are.
    ///
    /// # Errors
    ///
    /// [`Error::GoalSize`].
    #[doc(alias("checkpoint", "resume"))]
    pub fn start(&self, board: &Board, goal: &Board) -> Result<Search<'_>, Error> {
        Search::new(&self.registry, board, goal)
    }

    /// Searches a [unit](crate::tiles::Step::Units) of any solver's search, and returns its result. It gets
    /// the tables that the unit names, and then takes some seconds at most: what is left goes back.
    ///
    /// # Errors
    ///
    /// [`Error::Decode`], or [`Error::Stopped`] if a limit allowed no work at all.
    pub fn work(
        &self,
        unit: &[u8],
        limits: &Limits,
        notify: impl Fn(Event) + Sync,
    ) -> Result<Vec<u8>, Error> {
        work(&self.registry, unit, limits, &notify)
    }

    /// Gets the large tables for `goal` ahead of need. They serve every goal whose blank is in the
    /// same cell, after any turn or flip. They are loaded from the [cache](Self::cache) if it has
    /// them, and otherwise built and stored there.
    ///
    /// # Errors
    ///
    /// [`Error::NoTables`], or [`Error::Stopped`].
    #[doc(alias("precompute", "pattern database"))]
    pub fn build_tables(
        &self,
        goal: &Board,
        limits: &Limits,
        notify: impl Fn(Event) + Sync,
    ) -> Result<(), Error> {
        if !goal.size().has_tables() {
            return Err(Error::NoTables { size: goal.size() });
        }
        let request = PdbRequest::load_or_build(Symmetry::of(goal).canonical_goal(), Level::Large);
        self.registry
            .fetch(request, &mut limits.start(), &notify)
            .map_err(PdbUnavailable::stop_reason)?;
        Ok(())
    }

    /// Does as [`build_tables`](Self::build_tables), and for the 24-puzzle also gets all the tables that a
    /// hard board may choose from, whatever its goal.
    ///
    /// # Errors
    ///
    /// As for `build_tables`.
    pub fn build_catalogue(
        &self,
        goal: &Board,
        limits: &Limits,
        notify: impl Fn(Event) + Sync,
    ) -> Result<(), Error> {
        let mut budget = limits.start();
        self.build_tables(goal, limits, &notify)?;
        if goal.size() == catalogue::size() {
            let keys_for = |blank| catalogue::keys(&catalogue::partitions(blank), blank);
            let keys: Vec<_> = (0..catalogue::CELLS).flat_map(keys_for).collect();
            self.registry
                .fetch_shelf(&keys, &mut budget, &notify)
                .map_err(PdbUnavailable::stop_reason)?;
        }
        Ok(())
    }
}
