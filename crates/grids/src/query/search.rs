//! Running a query, and turning the engine's cells and costs back into points and lengths.

use search_core::parts::{RankedSet, Store};
use search_core::{
    Bfs, Bidirectional, Budget, Heuristic, Limits, Observer, Searcher, Space, Stats, StopReason,
};

use super::lazy_regions::LazyRegions;
use super::race::{Race, StepSearch};
use crate::distances::directed_landmarks::DirectedHeuristic;
use crate::distances::landmarks::DifferentialHeuristic;
use crate::model::cell::Cell;
use crate::model::error::Error;
use crate::model::length::{to_length, with_fixed_point_limit};
use crate::model::moves::Moves;
use crate::model::path::Path;
use crate::model::point::Point;
use crate::parts::goals::Goals;
use crate::parts::memory::AStar;
use crate::parts::tiled_store::TiledStore;
use crate::spaces::jump_table::StoredJumps;
use crate::spaces::scanner::Scanner;
use crate::spaces::steps::Steps;

/// How a search for a path ended. A straight step costs 1 and a diagonal one √2. Paths are compared
/// exactly, and only the result is rounded to a float.
pub type Outcome = search_core::Outcome<Path, f64>;

/// The engine's search for a query. Each kind is a type of its own, so that its loop is compiled
/// for it alone.
pub(super) enum Engine<'a> {
    /// There is no goal, or none in the start's region. It took this much work to find that out.
    Unreachable(Stats),
    AllSteps(AStar<'a, Steps<'a>, &'a Goals, TiledStore>),
    GuidedSteps(AStar<'a, Steps<'a>, DirectedHeuristic<'a>, TiledStore>),
    CanonicalSteps(StepSearch<'a>),
    ScannedJumps(Race<'a, Scanner<'a>, &'a Goals>),
    StoredJumps(Race<'a, StoredJumps<'a>, DifferentialHeuristic<'a>>),
    Bfs(Bfs<Steps<'a>, &'a Goals, &'a mut RankedSet<Cell>>),
    /// Boxed, since it holds two searches and would set the size of every variant.
    Bidirectional(Box<Bidirectional<Steps<'a>, &'a mut RankedSet<Cell>>>),
}

/// A query whose goals may be out of reach, on a map whose regions are not known yet.
pub(super) struct Doubt<'a> {
    regions: &'a LazyRegions<'a>,
    start: Point,
    goals: &'a Goals,
    /// The expansions that are left before the regions are asked.
    patience: u64,
}

impl<'a> Doubt<'a> {
    pub(super) fn new(regions: &'a LazyRegions<'a>, start: Point, goals: &'a Goals) -> Self {
        Self { regions, start, goals, patience: regions.patience() }
    }

    /// Returns whether the regions show that no goal can be reached.
    fn is_confirmed(&self, budget: &Budget) -> bool {
        let Some(labels) = self.regions.find(budget) else { return false };
        let region = labels.of(self.start);
        self.goals.cells().iter().all(|goal| labels.of(goal.point()) != region)
    }
}

/// One query, from [`Finder::search`](crate::Finder::search). Running a stopped one again resumes
/// it.
///
/// # Examples
///
/// ```
/// use grids::{Algorithm, Finder, Grid, Outcome, Point};
/// use search_core::Limits;
///
/// let corridor = Grid::new(50, 1)?;
/// let mut finder = Finder::new().algorithm(Algorithm::AStar);
/// let mut search = finder.search(&corridor, Point::new(0, 0), &[Point::new(49, 0)])?;
/// let one_frame = Limits::new().nodes(30);
/// assert!(matches!(search.run_within(&one_frame)?, Outcome::Stopped(_)));
/// assert_eq!(search.run_within(&one_frame)?.cost(), Some(49.0));
/// # Ok::<(), grids::Error>(())
/// ```
pub struct Search<'a> {
    engine: Engine<'a>,
    moves: Moves,
    /// The memory of the map's preparation, which counts towards a limit.
    table_bytes: usize,
    /// The path, once it is found. If it were run again, the engine would go on to the next goal.
    found: Option<Outcome>,
    doubt: Option<Doubt<'a>>,
}

impl<'a> Search<'a> {
    pub(super) fn new(
        engine: Engine<'a>,
        moves: Moves,
        table_bytes: usize,
        doubt: Option<Doubt<'a>>,
    ) -> Self {
        Self { engine, moves, table_bytes, found: None, doubt }
    }

    /// Searches with no limits.
    ///
    /// # Errors
    ///
    /// A cost overflows, which takes the highest cell costs over hundreds of thousands of steps.
    pub fn run(&mut self) -> Result<Outcome, Error> {
        self.run_within(&Limits::new())
    }

    /// Searches until done or stopped by `limits`. Nodes and time count from this call.
    ///
    /// # Errors
    ///
    /// As for [`run`](Self::run).
    pub fn run_within(&mut self, limits: &Limits) -> Result<Outcome, Error> {
        self.run_with(&mut limits.start(), &mut ())
    }

    /// Searches on a budget that other work may share, and reports to `observer`.
    ///
    /// # Errors
    ///
    /// As for [`run`](Self::run).
    pub fn run_with(
        &mut self,
        budget: &mut Budget,
        observer: &mut impl Observer<Point, f64>,
    ) -> Result<Outcome, Error> {
        if let Some(found) = &self.found {
            return Ok(found.clone());
        }
        let observer = &mut PointObserver(observer);
        let outcome = budget.with_held(self.table_bytes, |budget| {
            with_fixed_point_limit(budget, |budget| self.run_engine(budget, observer))
        })?;
        if let Outcome::Found(_) = outcome {
            self.found = Some(outcome.clone());
        }
        Ok(outcome)
    }

    /// Runs the engine, with a pause to settle a doubt once the search has failed or grown long.
    fn run_engine(
        &mut self,
        budget: &mut Budget,
        observer: &mut impl Observer<Cell, u64>,
    ) -> Result<Outcome, search_core::Error> {
        let Self { engine, moves, .. } = self;
        // The loop's second round is the search without a doubt. It shares the engine's code.
        loop {
            let patience = self.doubt.as_ref().map_or(u64::MAX, |doubt| doubt.patience);
            let nodes_before = budget.nodes_left();
            let outcome =
                budget.with_nodes(patience, |budget| engine.run(*moves, budget, observer))?;
            let Some(doubt) = &mut self.doubt else { return Ok(outcome) };
            doubt.patience -= nodes_before - budget.nodes_left();
            let is_pause = match &outcome {
                Outcome::Found(_) => return Ok(outcome),
                Outcome::Exhausted(_) => false,
                Outcome::Stopped(stop) => stop.reason() == StopReason::Nodes && doubt.patience == 0,
            };
            if !is_pause && matches!(outcome, Outcome::Stopped(_)) {
                return Ok(outcome);
            }
            // After a failure this tells nothing new, but it spares later queries their floods.
            if doubt.is_confirmed(budget) || !is_pause {
                *engine = Engine::Unreachable(outcome.stats());
            }
            self.doubt = None;
        }
    }
}

impl Engine<'_> {
    fn run(
        &mut self,
        moves: Moves,
        budget: &mut Budget,
        observer: &mut impl Observer<Cell, u64>,
    ) -> Result<Outcome, search_core::Error> {
        let through_cells = |cells: search_core::Path<Cell, ()>| {
            Path::from_trail(moves, cells.states().iter().rev().copied())
        };
        match self {
            Self::Unreachable(stats) => Ok(Outcome::Exhausted(*stats)),
            Self::AllSteps(search) => run_astar(search, moves, budget, observer),
            Self::GuidedSteps(search) => run_astar(search, moves, budget, observer),
            Self::CanonicalSteps(search) => run_astar(search, moves, budget, observer),
            Self::ScannedJumps(race) => Ok(race.run(budget, observer)?.map(|path| path, to_length)),
            Self::StoredJumps(race) => Ok(race.run(budget, observer)?.map(|path| path, to_length)),
            Self::Bfs(search) => {
                Ok(search.run_with(budget, observer)?.map(through_cells, to_length))
            }
            Self::Bidirectional(search) => {
                Ok(search.run_with(budget, observer)?.map(through_cells, to_length))
            }
        }
    }
}

/// Kept out of line, so that each loop has the registers to itself.
#[inline(never)]
fn run_astar<S, H, St>(
    search: &mut AStar<'_, S, H, St>,
    moves: Moves,
    budget: &mut Budget,
    observer: &mut impl Observer<Cell, u64>,
) -> Result<Outcome, search_core::Error>
where
    S: Space<State = Cell, Action = (), Cost = u64>,
    H: Heuristic<Cell, (), Cost = u64>,
    St: Store<S>,
{
    // The engine's own path would look each move up among the successors again. The cells suffice.
    let outcome = search.next_goal(budget, observer)?;
    Ok(outcome.map(|node| Path::from_trail(moves, search.trail(node)), to_length))
}

/// Tells a caller's observer of points and lengths.
struct PointObserver<'o, O>(&'o mut O);

impl<O: Observer<Point, f64>> Observer<Cell, u64> for PointObserver<'_, O> {
    #[inline(always)]
    fn expanded(&mut self, cell: &Cell) {
        self.0.expanded(&cell.point());
    }

    #[inline(always)]
    fn bound_raised(&mut self, bound: u64) {
        self.0.bound_raised(to_length(bound));
    }
}
