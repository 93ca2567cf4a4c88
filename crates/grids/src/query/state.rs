//! One query, from its beginning to its answer. It borrows nothing: each run is given the map and
//! the finder, which must be the same each time.

use search_core::internal::{BudgetHooks, WithStats};
use search_core::{Budget, Observer, Stats, StopReason, Stopped};

use super::algorithm::Method;
use super::engine::{Outcome, PausedEngine, Run};
use super::finder::Finder;
use super::map::{Map, MapView};
use crate::model::cell::{Cell, Point};
use crate::model::closest::closest_cells;
use crate::model::error::Error;
use crate::model::regions::Regions;

/// What a query is doing. One that falls short passes through the last three, in order.
enum Phase {
    /// Searching for the goals, and nothing else.
    Goals,
    /// Searching for the goals. All are kept here, since the finder drops the unreachable ones.
    GoalsOrClosest(Vec<Point>),
    /// Choosing the reachable cells closest to a goal. `wasted` is the work of the failed search.
    Choosing { goals: Vec<Point>, was_stopped: bool, wasted: Stats },
    /// Searching for those cells.
    Closest { wasted: Stats },
}

pub(super) struct QueryState {
    start: Cell,
    phase: Phase,
    method: Method,
    paused: Option<PausedEngine>,
    /// The expansions left before the search pauses to find the map's regions, if it is to do so.
    nodes_before_regions: Option<u64>,
}

impl QueryState {
    pub(super) fn begin(
        finder: &mut Finder,
        map: MapView<'_>,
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
        let nodes_before_regions = map.nodes_before_regions();
        let in_reach = goals.filter(|&&goal| map.may_connect(start.point(), goal));
        let method = finder.begin(map, in_reach.map(|&goal| Cell::at(goal)))?;
        Ok(Self { start, phase: Phase::Goals, method, paused: None, nodes_before_regions })
    }

    /// Begins a query that goes as close as it can if no goal is in reach.
    pub(super) fn begin_towards(
        finder: &mut Finder,
        map: MapView<'_>,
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
        let mut query = Self::begin(finder, map, start, &open_goals)?;
        if !goals.is_empty() {
            query.phase = Phase::GoalsOrClosest(goals.to_vec());
        }
        Ok(query)
    }

    pub(super) fn falls_short(&self) -> bool {
        matches!(self.phase, Phase::Choosing { .. } | Phase::Closest { .. })
    }

    /// Searches until done or stopped. It must not be called again once it is done.
    pub(super) fn run(
        &mut self,
        finder: &mut Finder,
        map: MapView<'_>,
        budget: &mut Budget,
        observer: &mut impl Observer<Point, f64>,
    ) -> Result<Outcome, Error> {
        let table_bytes = map.map.map_or(0, Map::bytes);
        let map = map.starting_at(self.start.point());
        let run_phases = |budget: &mut Budget| {
            budget.allowing_any_stop(|budget| self.run_phases(finder, map, budget, observer))
        };
        let outcome = budget.with_held(table_bytes, run_phases)?;
        if let Outcome::Stopped(stop) = &outcome {
            budget.check_stop(stop.reason())?;
        }
        Ok(outcome)
    }

    /// Runs the current phase, and then any that follow it.
    fn run_phases(
        &mut self,
        finder: &mut Finder,
        map: MapView<'_>,
        budget: &mut Budget,
        observer: &mut impl Observer<Point, f64>,
    ) -> Result<Outcome, Error> {
        loop {
            if let Phase::Choosing { ref goals, ref mut was_stopped, wasted } = self.phase {
                // The finder still holds the memory of the search that failed.
                let closest = budget.with_held(wasted.peak_memory, |budget| {
                    choose_closest(map, self.start.point(), goals, *was_stopped, budget)
                });
                let cells = match closest {
                    Ok(cells) => cells,
                    Err(reason) => {
                        *was_stopped |= reason == StopReason::Time;
                        return Ok(Outcome::Stopped(Stopped::new(reason, 0.0, wasted)));
                    }
                };
                // Of cells that are equally close, the search then takes the cheapest to reach.
                self.method = finder.begin(map, cells.iter().map(|&cell| Cell::at(cell)))?;
                self.paused = None;
                self.nodes_before_regions = None;
                self.phase = Phase::Closest { wasted };
            }
            let outcome = self.search(finder, map, budget, observer)?;
            match (&mut self.phase, &outcome) {
                (Phase::GoalsOrClosest(goals), &Outcome::Exhausted(wasted)) => {
                    let goals = std::mem::take(goals);
                    self.phase = Phase::Choosing { goals, was_stopped: false, wasted };
                }
                (&mut Phase::Closest { wasted }, _) => {
                    let mut stats = outcome.stats();
                    stats += wasted;
                    return Ok(outcome.with_stats(stats));
                }
                _ => return Ok(outcome),
            }
        }
    }

    /// Runs the engine. Once the search has failed or grown long, it pauses to find the map's regions.
    fn search(
        &mut self,
        finder: &mut Finder,
        map: MapView<'_>,
        budget: &mut Budget,
        observer: &mut impl Observer<Point, f64>,
    ) -> Result<Outcome, search_core::Error> {
        if finder.goals.cells().is_empty() {
            return Ok(Outcome::Exhausted(Stats::default()));
        }
        // A loop of at most two rounds, before and after the pause, inlines the engine only once.
        loop {
            let nodes_before = budget.nodes_left();
            let outcome =
                budget.with_nodes(self.nodes_before_regions.unwrap_or(u64::MAX), |budget| {
                    let run = Run { grid: map.grid, paused: &mut self.paused, budget, observer };
                    finder.run(map, self.method, self.start, run)
                })?;
            let Some(nodes_left) = &mut self.nodes_before_regions else { return Ok(outcome) };
            *nodes_left -= nodes_before - budget.nodes_left();
            let has_failed = match &outcome {
                Outcome::Exhausted(_) => true,
                Outcome::Stopped(stop)
                    if stop.reason() == StopReason::Nodes && *nodes_left == 0 =>
                {
                    false
                }
                _ => return Ok(outcome),
            };
            self.nodes_before_regions = None;
            // After a failure this query does not need the regions, but later queries will.
            map.find_regions(budget);
            let is_in_reach = |goal: &Cell| map.may_connect(self.start.point(), goal.point());
            if has_failed || !finder.goals.cells().iter().any(is_in_reach) {
                return Ok(Outcome::Exhausted(outcome.stats()));
            }
        }
    }
}

/// Returns the cells that `start` can reach which are closest to any of `goals`, in a straight line.
fn choose_closest(
    map: MapView<'_>,
    start: Point,
    goals: &[Point],
    ignores_time: bool,
    budget: &Budget,
) -> Result<Vec<Point>, StopReason> {
    let own_regions;
    let regions = match map.find_regions(budget) {
        Some(regions) => regions,
        None => {
            own_regions = Regions::within(map.grid, budget).ok_or(StopReason::Memory)?;
            &own_regions
        }
    };
    // The choice restarts after a stop. If every time slice could stop it, it might never finish.
    closest_cells(regions, start, goals, || match budget.check() {
        Err(StopReason::Time) if ignores_time => Ok(()),
        verdict => verdict,
    })
}
