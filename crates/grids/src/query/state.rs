//! One query from its beginning to its answer. It borrows nothing: each run is lent the map and
//! the workspace, which must be the same each time.

use search_core::internal::{BudgetHooks, WithStats};
use search_core::{Budget, Observer, Stats, StopReason, Stopped};

use super::algorithm::Method;
use super::engine::{Bookmark, ExactOutcome, Run};
use super::lazy_regions::LazyRegions;
use super::map::{Choosing, Map};
use super::prepared::Prepared;
use super::workspace::Workspace;
use crate::model::cell::Cell;
use crate::model::error::Error;
use crate::model::length::{to_length, with_fixed_point_limit};
use crate::model::path::Path;
use crate::model::point::Point;

/// How a search for a path ended. A straight step costs 1 and a diagonal one √2. Paths are compared
/// exactly, and only the result is rounded to a float.
pub type Outcome = search_core::Outcome<Path, f64>;

/// What a query is searching for. One that falls short goes from `GoalsOrClosest` by `Undecided` to
/// `Closest`.
enum Aim {
    /// The goals, and nothing else.
    Goals,
    /// It keeps all the goals, since the workspace has only those that may be in reach.
    GoalsOrClosest(Vec<Point>),
    /// No goal is in reach, and no cells are chosen instead yet.
    Undecided { goals: Vec<Point>, choosing: Choosing, wasted: Stats },
    /// The cells that are closest to a goal. `wasted` is the work of the search that failed.
    Closest { wasted: Stats },
}

pub(super) struct QueryState {
    start: Cell,
    aim: Aim,
    method: Method,
    bookmark: Bookmark,
    /// The expansions that are left before the map's lazy regions are asked whether any goal is in
    /// reach. `None` if there is nothing to ask.
    patience: Option<u64>,
    /// The path, or the proof that there is none, for any further run to repeat.
    answer: Option<Outcome>,
}

impl QueryState {
    pub(super) fn begin(
        workspace: &mut Workspace,
        map: Map<'_>,
        start: Point,
        goals: &[Point],
    ) -> Result<Self, Error> {
        map.grid.layer_for(start, goals)?;
        let map = map.starting_at(start);
        let start = map.grid.locate_open(start)?;
        // From land, a goal on water is no mistake, but is out of reach.
        let goals = goals.iter().filter(|&&goal| !map.grid.is_water(goal));
        for &goal in goals.clone() {
            map.grid.locate_open(goal)?;
        }
        // Asked first, since another thread may find the regions at any moment.
        let patience = map.pending().map(LazyRegions::patience);
        let in_reach = goals.filter(|&&goal| map.may_connect(start.point(), goal));
        let method = workspace.begin(map, in_reach.map(|&goal| Cell::at(goal)))?;
        Ok(Self {
            start,
            aim: Aim::Goals,
            method,
            bookmark: Bookmark::Unstarted,
            patience,
            answer: None,
        })
    }

    /// Begins a query that goes as close as it can if no goal is in reach.
    pub(super) fn begin_towards(
        workspace: &mut Workspace,
        map: Map<'_>,
        start: Point,
        goals: &[Point],
    ) -> Result<Self, Error> {
        let layer = map.grid.layer_for(start, goals)?;
        let mut open_goals = Vec::new();
        for &goal in goals {
            if layer.planes.is_open(layer.locate(goal)?) {
                open_goals.push(goal);
            }
        }
        let mut query = Self::begin(workspace, map, start, &open_goals)?;
        if !goals.is_empty() {
            query.aim = Aim::GoalsOrClosest(goals.to_vec());
        }
        Ok(query)
    }

    pub(super) fn falls_short(&self) -> bool {
        matches!(self.aim, Aim::Undecided { .. } | Aim::Closest { .. })
    }

    /// Searches until done or stopped. Once done, it repeats its answer.
    pub(super) fn run(
        &mut self,
        workspace: &mut Workspace,
        map: Map<'_>,
        budget: &mut Budget,
        observer: &mut impl Observer<Point, f64>,
    ) -> Result<Outcome, Error> {
        if let Some(answer) = &self.answer {
            return Ok(answer.clone());
        }
        let outcome = self.advance(workspace, map, budget, observer)?;
        if !matches!(outcome, Outcome::Stopped(_)) {
            self.answer = Some(outcome.clone());
        }
        Ok(outcome)
    }

    /// Does as [`run`](Self::run) but keeps no answer, so it must not be called again after one.
    pub(super) fn advance(
        &mut self,
        workspace: &mut Workspace,
        map: Map<'_>,
        budget: &mut Budget,
        observer: &mut impl Observer<Point, f64>,
    ) -> Result<Outcome, Error> {
        let observer = &mut PointObserver(observer);
        let table_bytes = map.prepared.map_or(0, Prepared::bytes);
        let map = map.starting_at(self.start.point());
        let pursue = |budget: &mut Budget| {
            budget.allowing_any_stop(|budget| self.pursue(workspace, map, budget, observer))
        };
        let outcome =
            budget.with_held(table_bytes, |budget| with_fixed_point_limit(budget, pursue))?;
        if let ExactOutcome::Stopped(stop) = &outcome {
            budget.check_stop(stop.reason())?;
        }
        Ok(outcome.map(|path| path, to_length))
    }

    /// Searches for the present aim, and turns to the next if that fails.
    fn pursue(
        &mut self,
        workspace: &mut Workspace,
        map: Map<'_>,
        budget: &mut Budget,
        observer: &mut impl Observer<Cell, u64>,
    ) -> Result<ExactOutcome, Error> {
        loop {
            if let Aim::Undecided { ref goals, ref mut choosing, wasted } = self.aim {
                // The workspace still holds the memory of the search that failed.
                let closest = budget.with_held(wasted.peak_memory, |budget| {
                    map.closest_in_reach(self.start.point(), goals, choosing, budget)
                });
                let cells = match closest {
                    Ok(cells) => cells,
                    Err(reason) => {
                        return Ok(ExactOutcome::Stopped(Stopped::new(reason, 0, wasted)));
                    }
                };
                // Of cells that are equally close, the search then takes the cheapest to reach.
                self.method = workspace.begin(map, cells.iter().map(|&cell| Cell::at(cell)))?;
                self.bookmark = Bookmark::Unstarted;
                self.patience = None;
                self.aim = Aim::Closest { wasted };
            }
            let outcome = self.search(workspace, map, budget, observer)?;
            match (&mut self.aim, &outcome) {
                (Aim::GoalsOrClosest(goals), &ExactOutcome::Exhausted(wasted)) => {
                    let goals = std::mem::take(goals);
                    self.aim = Aim::Undecided { goals, choosing: Choosing::default(), wasted };
                }
                (&mut Aim::Closest { wasted }, _) => {
                    let mut stats = outcome.stats();
                    stats += wasted;
                    return Ok(outcome.with_stats(stats));
                }
                _ => return Ok(outcome),
            }
        }
    }

    /// Runs the engine, with a pause to ask the lazy regions once the search has failed or grown
    /// long.
    fn search(
        &mut self,
        workspace: &mut Workspace,
        map: Map<'_>,
        budget: &mut Budget,
        observer: &mut impl Observer<Cell, u64>,
    ) -> Result<ExactOutcome, search_core::Error> {
        if workspace.goals.cells().is_empty() {
            return Ok(ExactOutcome::Exhausted(Stats::default()));
        }
        // The loop's second round is the search after that pause. It shares the engine's code.
        loop {
            let nodes_before = budget.nodes_left();
            let outcome = budget.with_nodes(self.patience.unwrap_or(u64::MAX), |budget| {
                let bookmark = &mut self.bookmark;
                let run = Run { moves: map.grid.moves(), bookmark, budget, observer };
                workspace.run(map, self.method, self.start, run)
            })?;
            let Some(patience) = &mut self.patience else { return Ok(outcome) };
            *patience -= nodes_before - budget.nodes_left();
            let has_failed = match &outcome {
                ExactOutcome::Exhausted(_) => true,
                ExactOutcome::Stopped(stop)
                    if stop.reason() == StopReason::Nodes && *patience == 0 =>
                {
                    false
                }
                _ => return Ok(outcome),
            };
            self.patience = None;
            // After a failure the regions tell nothing new, but they spare later queries their floods.
            map.find_regions(budget);
            let is_in_reach = |goal: &Cell| map.may_connect(self.start.point(), goal.point());
            if has_failed || !workspace.goals.cells().iter().any(is_in_reach) {
                return Ok(ExactOutcome::Exhausted(outcome.stats()));
            }
        }
    }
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
