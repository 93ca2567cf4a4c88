//! Jump point search, raced against A* by single steps for the maps on which jumping is slower.
//!
//! A* by steps expands each cell once, but jumps may scan a cell many times, or scan far more than
//! the query needs. Which is faster shows only during the search. So the two *runners* take *turns*,
//! and the first to finish answers.
//!
//! *Work* is measured in the time of one expansion by steps. It is computed from counts, never from the
//! clock, so that a query always gives the same path. The jumps keep the turn while their work is within
//! an *allowance*: half of what the steps are estimated to need for the same progress. On game maps
//! that is nearly always. Beyond it, the jumps get a small share of the work that the steps have done.
//!
//! The constants here affect only speed and the choice among equally short paths, never the cost.

use search_core::internal::{BudgetHooks, Pause, Paused, WithStats};
use search_core::parts::NodeId;
use search_core::{Budget, Error, Heuristic, Observer, Outcome, StopReason};

use super::engine::{AStar, Engine, RawOutcome};
use crate::model::cell::Cell;
use crate::model::grid::Grid;
use crate::model::heading::Heading;
use crate::model::length::STRAIGHT;
use crate::model::moves::Moves;
use crate::model::path::Path;
use crate::parts::footprint::Footprint;
use crate::parts::goals::Goals;
use crate::parts::sparse_store::SparseStore;
use crate::parts::tiled_store::TiledStore;
use crate::spaces::jump_points::{JumpSpace, Scanned};
use crate::spaces::steps::CanonicalSteps;

/// Measured: expanding a jump point takes two units of work, plus one for each successor.
const WORK_PER_JUMP_POINT: u64 = 2;
/// Measured: starting this many scans along a row or column takes one unit of work.
const SCANS_PER_WORK: u64 = 6;
/// Measured: scanning this many cells, a word at a time, takes one unit of work.
const SCANNED_CELLS_PER_WORK: u64 = 640;

/// The jumps' allowance before they have made any progress. It lets a short query finish without
/// starting the steps at all.
const INITIAL_WORK: u64 = 256;
/// Added to that for each step from the start to the goal, since steps would expand every cell on
/// the path at least.
const INITIAL_WORK_PER_STEP: u64 = 2;

/// Jumps that are over their allowance get one unit of work for this many expansions by steps. So
/// where steps win, the race adds about a twelfth to their time.
const STEPS_PER_SHARED_WORK: u64 = 12;

/// The cells that steps are assumed to expand to get around the obstacle at one jump point. A higher
/// value favours the jumps on maps with many small obstacles.
const CELLS_PER_JUMP_POINT: u64 = 32;

/// The shortest turn of steps or of stored jumps, in expansions. Their nodes are cheap, so a shorter
/// turn would be spent mostly on switching runners.
const MIN_STEPS_TURN: u64 = 128;
const MIN_STORED_TURN: u64 = 256;
/// The shortest turn of scanning jumps. One such expansion can scan much of the map, so the allowance
/// must be checked often.
const MIN_SCANNING_TURN: u64 = 4;

type StepSearch<'a> = AStar<'a, CanonicalSteps<'a>, &'a Goals, TiledStore>;
type JumpSearch<'a, J, H> = AStar<'a, J, H, SparseStore>;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Runner {
    Jumps,
    Steps,
}

/// A turn is kept across a stop, so a race resumed under the same memory limit finds the same path as
/// an uninterrupted one.
#[derive(Clone, Copy)]
struct Turn {
    runner: Runner,
    /// The turn ends when the runner's total expansions reach this.
    until: u64,
    needs_footprint: bool,
}

impl Turn {
    /// A turn that has already ended, so that `next_turn` chooses the runner.
    const UNCHOSEN: Self = Self { runner: Runner::Steps, until: 0, needs_footprint: false };

    fn new(runner: Runner, until: u64) -> Self {
        Self { runner, until, needs_footprint: false }
    }
}

pub(super) struct Race<'a, J: JumpSpace, H> {
    jumps: JumpSearch<'a, J, H>,
    /// `None` if only jumps are wanted.
    steps: Option<StepSearch<'a>>,
    /// The turn in which the steps ran out of memory. The jumps need far less, and continue alone. The
    /// steps keep their nodes for a run with a higher limit, so that memory still counts.
    stuck_turn: Option<Turn>,
    footprint: &'a mut Footprint,
    moves: Moves,
    /// The distance from the start to the goal if there were no walls.
    distance: u64,
    /// The cells that would lie on a shortest path if there were no walls.
    tied_cells: u64,
    /// The highest lower bound that either runner has proven.
    bound: u64,
    turn: Turn,
}

/// The state of a stopped race, apart from what it borrows or can recompute.
pub(super) struct PausedRace {
    jumps: Paused<u64>,
    scanned: Scanned,
    steps: Option<Paused<u64>>,
    stuck_turn: Option<Turn>,
    bound: u64,
    turn: Turn,
}

impl<J: JumpSpace, H: Heuristic<Cell, (), Cost = u64>> Pause for Race<'_, J, H> {
    type Paused = PausedRace;

    fn pause(self) -> PausedRace {
        let Self { jumps, steps, stuck_turn, bound, turn, .. } = self;
        let scanned = jumps.space().scanned().unwrap_or_default();
        let steps = steps.map(StepSearch::pause);
        PausedRace { jumps: jumps.pause(), scanned, steps, stuck_turn, bound, turn }
    }

    fn resuming(self, paused: PausedRace) -> Self {
        let PausedRace { jumps, scanned, steps, stuck_turn, bound, turn } = paused;
        self.jumps.space().count(scanned);
        let jumps = self.jumps.resuming(jumps);
        let steps = self.steps.zip(steps).map(|(steps, paused)| steps.resuming(paused));
        Self { jumps, steps, stuck_turn, bound, turn, ..self }
    }
}

impl<J: JumpSpace, H: Heuristic<Cell, (), Cost = u64>> Engine for Race<'_, J, H> {
    type Length = u64;

    fn advance(
        &mut self,
        _: Moves,
        budget: &mut Budget,
        observer: &mut impl Observer<Cell, u64>,
    ) -> Result<RawOutcome<u64>, Error> {
        loop {
            if self.expanded(self.turn.runner) >= self.turn.until {
                self.turn = self.next_turn();
            }
            let outcome = self.take_turn(budget, observer)?;
            if let Outcome::Stopped(stop) = &outcome {
                // The turn's node limit ran out, and not the caller's.
                if stop.reason() == StopReason::Nodes && budget.nodes_left() > 0 {
                    continue;
                }
                if stop.reason() == StopReason::Memory {
                    if self.turn.runner == Runner::Steps {
                        self.stuck_turn = Some(self.turn);
                        self.turn = self.next_turn();
                        continue;
                    }
                    // The race can resume only with more memory, and then the steps may run too.
                    let outcome = self.conclude(outcome);
                    self.turn = self.stuck_turn.take().unwrap_or(self.turn);
                    return Ok(outcome);
                }
            }
            return Ok(self.conclude(outcome));
        }
    }
}

impl<'a, J: JumpSpace, H: Heuristic<Cell, (), Cost = u64>> Race<'a, J, H> {
    pub(super) fn new(
        jumps: JumpSearch<'a, J, H>,
        steps: Option<StepSearch<'a>>,
        footprint: &'a mut Footprint,
        grid: &Grid,
        start: Cell,
        goals: &Goals,
    ) -> Self {
        let moves = grid.moves();
        let (distance, ()) = goals.evaluate(&start);
        let steps_away = distance / STRAIGHT;
        let tied_cells = match goals.single() {
            Some(goal) => moves.tied_cells(start.offset_to(goal)),
            // The most that any goal at this distance can have.
            None => steps_away * steps_away / 4,
        };
        // Steps walk straight to a goal in plain sight, where jumps would scan all around it.
        let is_in_sight = steps.is_some()
            && jumps.space().scanned().is_some()
            && goals.single().is_some_and(|goal| is_way_open(grid, start, goal));
        let turn =
            if is_in_sight { Turn::new(Runner::Steps, 2 * steps_away) } else { Turn::UNCHOSEN };
        Self {
            jumps,
            steps,
            stuck_turn: None,
            footprint,
            moves,
            distance,
            tied_cells,
            bound: 0,
            turn,
        }
    }

    fn expanded(&self, runner: Runner) -> u64 {
        match (runner, &self.steps) {
            (Runner::Jumps, _) => self.jumps.stats().expanded,
            (Runner::Steps, Some(steps)) => steps.stats().expanded,
            (Runner::Steps, None) => 0,
        }
    }

    fn next_turn(&self) -> Turn {
        if self.steps.is_none() || self.stuck_turn.is_some() {
            return Turn::new(Runner::Jumps, u64::MAX);
        }
        let jumped = self.expanded(Runner::Jumps);
        let stepped = self.expanded(Runner::Steps);
        let work = self.work_of_jumps();
        let Some(credit) = self.allowance().checked_sub(work) else {
            let until = stepped + MIN_STEPS_TURN.max(stepped / 8);
            return Turn::new(Runner::Steps, until);
        };
        // Later nodes may take more work than the average so far, so a turn at most triples the count.
        let affordable = (credit * jumped / work.max(1)).min(2 * jumped);
        let is_scanning = self.jumps.space().scanned().is_some();
        let shortest = if is_scanning { MIN_SCANNING_TURN } else { MIN_STORED_TURN };
        let until = jumped + affordable.max(shortest);
        // While the work per jump point is low, `around_obstacles` alone covers it in `allowance`,
        // so the footprint need not be recorded.
        let needs_footprint = is_scanning && 2 * work >= jumped * CELLS_PER_JUMP_POINT;
        Turn { runner: Runner::Jumps, until, needs_footprint }
    }

    fn work_of_jumps(&self) -> u64 {
        let stats = self.jumps.stats();
        let scanned = self.jumps.space().scanned().unwrap_or_default();
        stats.expanded * WORK_PER_JUMP_POINT
            + stats.generated
            + scanned.lines / SCANS_PER_WORK
            + scanned.cells / SCANNED_CELLS_PER_WORK
    }

    /// Returns the work that the jumps may have done by now.
    fn allowance(&self) -> u64 {
        let initial = INITIAL_WORK + INITIAL_WORK_PER_STEP * (self.distance / STRAIGHT);
        let shared = self.expanded(Runner::Steps) / STEPS_PER_SHARED_WORK;
        let around_obstacles = self.expanded(Runner::Jumps) * CELLS_PER_JUMP_POINT;
        // Estimate the cells that steps would expand. The footprint, the bound and the scanned
        // cells can each overestimate that, so the least of them is taken.
        let least = self.footprint.cells().min(self.cells_below_bound());
        // The first two can also be zero, yet steps must still get around each obstacle met so far.
        let area = least.max(around_obstacles);
        let earned = match self.jumps.space().scanned() {
            Some(scanned) => area.min(scanned.cells) / 2,
            // Stored jumps scan nothing. They are slow only where a node has many successors.
            None => around_obstacles / 2,
        };
        initial + earned.max(shared)
    }

    /// Estimates the cells whose f would be below the proven bound if there were no walls.
    fn cells_below_bound(&self) -> u64 {
        if self.bound <= self.distance {
            // No detour is proven yet, and steps break ties straight towards the goal.
            return 0;
        }
        // Each step of detour widens the band around the tied cells by about one cell.
        let detour = (self.bound - self.distance).div_ceil(STRAIGHT);
        self.tied_cells + detour * (self.bound / STRAIGHT)
    }

    fn take_turn(
        &mut self,
        budget: &mut Budget,
        observer: &mut impl Observer<Cell, u64>,
    ) -> Result<Outcome<NodeId, u64>, Error> {
        let nodes = self.turn.until - self.expanded(self.turn.runner);
        let needs_footprint = self.turn.needs_footprint;
        let bound = &mut self.bound;
        budget.with_nodes(nodes, |budget| match (self.turn.runner, &mut self.steps) {
            (Runner::Steps, Some(steps)) => {
                let observer = &mut RaceObserver { observer, bound, footprint: None };
                budget.with_held(self.jumps.stats().peak_memory, |budget| {
                    run_steps(steps, budget, observer)
                })
            }
            (_, steps) => {
                let footprint = if needs_footprint { Some(&mut *self.footprint) } else { None };
                let observer = &mut RaceObserver { observer, bound, footprint };
                let held = steps.as_ref().map_or(0, |steps| steps.stats().peak_memory);
                budget.with_held(held, |budget| self.jumps.next_goal(budget, observer))
            }
        })
    }

    /// Turns the last turn's outcome into the race's, with the path and the work of both runners.
    fn conclude(&self, outcome: Outcome<NodeId, u64>) -> RawOutcome<u64> {
        let mut stats = self.jumps.stats();
        if let Some(steps) = &self.steps {
            let peak_memory = stats.peak_memory + steps.stats().peak_memory;
            stats += steps.stats();
            stats.peak_memory = peak_memory;
        }
        let path_to = |node| match (self.turn.runner, &self.steps) {
            (Runner::Steps, Some(steps)) => Path::from_trail(self.moves, steps.trail(node)),
            _ => Path::from_trail(self.moves, self.jumps.trail(node)),
        };
        let outcome = match outcome {
            // The other runner may have proven more.
            Outcome::Stopped(_) => outcome.map(path_to, |_| self.bound),
            _ => outcome.map(path_to, |cost| cost),
        };
        outcome.with_stats(stats)
    }
}

/// Returns whether the cells of the canonical way from `start` to `goal` are open.
fn is_way_open(grid: &Grid, start: Cell, goal: Cell) -> bool {
    let mut cell = start;
    let offset = start.offset_to(goal);
    let major = grid.moves().major_part(offset);
    for (dx, dy) in [major, (offset.0 - major.0, offset.1 - major.1)] {
        for _ in 0..dx.abs().max(dy.abs()) {
            cell = cell.moved(Heading::towards(dx, dy), 1);
            if !grid.planes.is_open(cell) {
                return false;
            }
        }
    }
    true
}

/// Out of line, so that all kinds of race share one copy of the loop.
#[inline(never)]
fn run_steps(
    steps: &mut StepSearch<'_>,
    budget: &mut Budget,
    observer: &mut impl Observer<Cell, u64>,
) -> Result<Outcome<NodeId, u64>, Error> {
    steps.next_goal(budget, observer)
}

/// Records the jumps' footprint, and forwards only the bounds that raise the race's own.
struct RaceObserver<'r, O> {
    observer: &'r mut O,
    bound: &'r mut u64,
    footprint: Option<&'r mut Footprint>,
}

impl<O: Observer<Cell, u64>> Observer<Cell, u64> for RaceObserver<'_, O> {
    #[inline(always)]
    fn expanded(&mut self, cell: &Cell) {
        if let Some(footprint) = &mut self.footprint {
            footprint.visit(*cell);
        }
        self.observer.expanded(cell);
    }

    #[inline(always)]
    fn bound_raised(&mut self, bound: u64) {
        if bound > *self.bound {
            *self.bound = bound;
            self.observer.bound_raised(bound);
        }
    }
}
