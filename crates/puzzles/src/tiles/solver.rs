//! The solver: checks parity, takes the board to its standard form, and picks the means.

use std::sync::Arc;

use search_core::{Budget, Limits, Stats, StopReason, Stopped};

use super::frame::{Class, Frame};
use super::methods::{Guide, Search};
use super::pattern::{Level, MAX_CELLS};
use super::shelf::{Notify, Shelf, Shortfall};
use super::{Board, Error, Event, Outcome};

/// A way to search. Each gives a shortest solution.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Algorithm {
    /// The fastest: IDA*, with all that speeds it up.
    #[default]
    Auto,
    /// Breadth-first search. It uses no heuristic.
    Bfs,
    /// Breadth-first search from both ends. It uses no heuristic.
    Bidirectional,
    /// Iterative deepening. It uses no heuristic.
    Iddfs,
    /// A*.
    AStar,
    /// Plain IDA*: one node at a time, on one thread.
    IdaStar,
}

impl Algorithm {
    /// Returns whether the algorithm uses a [`Heuristic`].
    pub fn is_guided(self) -> bool {
        matches!(self, Self::Auto | Self::AStar | Self::IdaStar)
    }
}

/// An estimate of the moves that remain, from the weakest to the strongest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Heuristic {
    /// Linear conflict, then small and large tables as the search grows long enough to repay them.
    #[default]
    Auto,
    /// The number of tiles that are not at home.
    Misplaced,
    /// The sum of the tiles' distances from home.
    Manhattan,
    /// Manhattan distance, plus the detours of tiles that must pass each other in a line.
    LinearConflict,
    /// Pattern tables that take a fraction of a second to build, for up to 25 cells.
    SmallTables,
    /// Pattern tables that take seconds to build, for up to 25 cells.
    LargeTables,
}

/// Finds a shortest way from `board` to `goal` by the best means, with no limits.
///
/// # Errors
///
/// [`Error::GoalSize`].
pub fn solve(board: &Board, goal: &Board) -> Result<Outcome, Error> {
    Solver::new().solve(board, goal, &Limits::new())
}

/// Solves boards of any size and goal. Threads may share one, and with it its tables.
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
#[derive(Debug, Default)]
pub struct Solver {
    algorithm: Algorithm,
    heuristic: Heuristic,
    shelf: Shelf,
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

    /// Finds a shortest way from `board` to `goal`. An unsolvable board is
    /// [`Exhausted`](search_core::Outcome::Exhausted) at once, by its parity.
    ///
    /// With the feature `rayon`, it uses as many threads as the current pool has.
    ///
    /// # Errors
    ///
    /// [`Error::GoalSize`], or [`Error::NoTables`] if tables were chosen for too large a board.
    pub fn solve(&self, board: &Board, goal: &Board, limits: &Limits) -> Result<Outcome, Error> {
        self.solve_with(board, goal, limits, |_| {})
    }

    /// Does as [`solve`](Self::solve), and reports the work on tables.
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
        let frame = Frame::of(goal);
        let board = &frame.standardise(board, goal);
        let search =
            Search { class: frame.class, board, algorithm: self.algorithm, lower_bound: 0 };
        let outcome = self.search(search, &mut limits.start(), &notify)?;
        Ok(outcome.map(|moves| moves.iter().map(|&m| frame.restore(m)).collect(), |cost| cost))
    }

    fn search(
        &self,
        search: Search<'_>,
        budget: &mut Budget,
        notify: Notify<'_>,
    ) -> Result<Outcome, Error> {
        let (class, size) = (search.class, search.class.size);
        let guide = match self.heuristic {
            _ if !self.algorithm.is_guided() => Guide::Misplaced,
            Heuristic::Auto if size.cells() <= MAX_CELLS => {
                return self.climb(search, budget, notify);
            }
            Heuristic::Misplaced => Guide::Misplaced,
            Heuristic::Manhattan => Guide::Manhattan,
            Heuristic::Auto | Heuristic::LinearConflict => Guide::LinearConflict,
            _ if size.cells() > MAX_CELLS => return Err(Error::NoTables { size }),
            tables => {
                let level =
                    if tables == Heuristic::SmallTables { Level::Small } else { Level::Large };
                match self.fetch(class, level, budget, notify) {
                    Ok(set) => Guide::Tables(set),
                    Err(Shortfall::Memory(_)) => return Ok(stopped(StopReason::Memory, &search)),
                    Err(Shortfall::Stopped(reason)) => return Ok(stopped(reason, &search)),
                }
            }
        };
        self.run(&search, &guide, budget)
    }

    /// Searches with the best heuristic at hand until a better one is due, and so on. Each search
    /// starts at the bound that the one before it proved.
    fn climb(
        &self,
        mut search: Search<'_>,
        budget: &mut Budget,
        notify: Notify<'_>,
    ) -> Result<Outcome, Error> {
        let (class, mut earlier, mut affordable) = (search.class, Stats::default(), true);
        loop {
            let (level, set) = self.shelf.best(class).unzip();
            let allowance = match self.shelf.upgrade(class, level).filter(|_| affordable) {
                None => u64::MAX,
                Some((_, nodes @ 1..)) => nodes,
                Some((next, 0)) => {
                    match self.fetch(class, next, budget, notify) {
                        Ok(_) => {}
                        Err(Shortfall::Memory(bytes)) => {
                            affordable = false;
                            notify(Event::OutOfMemory { bytes });
                        }
                        Err(Shortfall::Stopped(reason)) => {
                            return Ok(stopped(reason, &search).including(earlier));
                        }
                    }
                    continue;
                }
            };
            let guide = set.map_or(Guide::LinearConflict, Guide::Tables);
            let outcome =
                budget.with_nodes(allowance, |budget| self.run(&search, &guide, budget))?;
            self.shelf.charge(class, outcome.stats().expanded);
            match outcome {
                Outcome::Stopped(stop)
                    if stop.reason() == StopReason::Nodes && budget.nodes_left() > 0 =>
                {
                    search.lower_bound = search.lower_bound.max(stop.lower_bound());
                    earlier += stop.stats();
                }
                outcome => return Ok(outcome.including(earlier)),
            }
        }
    }

    fn fetch(
        &self,
        class: Class,
        level: Level,
        budget: &mut Budget,
        notify: Notify<'_>,
    ) -> Result<Arc<super::pattern::TableSet>, Shortfall> {
        #[cfg(feature = "rayon")]
        let threads = rayon::current_num_threads();
        #[cfg(not(feature = "rayon"))]
        let threads = 1;
        self.shelf.fetch(class, level, threads, budget, notify)
    }

    fn run(
        &self,
        search: &Search<'_>,
        guide: &Guide,
        budget: &mut Budget,
    ) -> Result<Outcome, Error> {
        budget.hold(self.shelf.bytes());
        let outcome = search.run(guide, budget)?;
        let mut with_tables = Stats::default();
        if let Guide::Tables(set) = guide {
            with_tables.peak_memory = outcome.stats().peak_memory + set.bytes;
        }
        Ok(outcome.including(with_tables))
    }
}

fn stopped(reason: StopReason, search: &Search<'_>) -> Outcome {
    Outcome::Stopped(Stopped::new(reason, search.lower_bound, Stats::default()))
}
