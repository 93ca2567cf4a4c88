//! Jump points, with A* by single steps beside them for the maps on which jumping does not pay.
//!
//! A step expands each cell once, but nothing keeps jumps from scanning a cell again and again, or
//! from scanning far more than the query needs. Which is faster shows only as the search goes. So
//! the two take *turns*, and the first to finish answers.
//!
//! Work is counted in expansions by steps, never by the clock, so that a query always gives the
//! same path. The jumps have the turn while their work is within half of what steps are estimated
//! to need for the same progress. On game maps that is nearly always. Beyond it they get only a
//! small share of what the steps have really done.

use search_core::internal::{BudgetHooks, Pause, Paused, WithStats};
use search_core::parts::NodeId;
use search_core::{Budget, Error, Heuristic, Observer, Outcome, StopReason};

use crate::model::cell::Cell;
use crate::model::grid::Grid;
use crate::model::heading::Heading;
use crate::model::length::STRAIGHT;
use crate::model::moves::Moves;
use crate::model::path::Path;
use crate::parts::footprint::Footprint;
use crate::parts::goals::Goals;
use crate::parts::memory::AStar;
use crate::parts::sparse_store::SparseStore;
use crate::parts::tiled_store::TiledStore;
use crate::spaces::jump_points::{JumpSpace, Scanned};
use crate::spaces::steps::CanonicalSteps;

// What the parts of a search by jumps cost, as measured against one expansion by steps.
const WORK_PER_EXPANSION: u64 = 2;
const WORK_PER_SUCCESSOR: u64 = 1;
const LINES_PER_WORK: u64 = 6;
const SCANNED_CELLS_PER_WORK: u64 = 640;

/// The work that jumps may do before there is anything to judge them by: so much, and so much more
/// for each step between the start and the goal.
const OPENING_WORK: u64 = 256;
const OPENING_WORK_PER_STEP: u64 = 2;

/// Jumps that are over their allowance get one unit of work for this many expansions by steps.
const STEPS_PER_SHARED_WORK: u64 = 12;

/// Even among ties, steps have to search around the obstacles that jumps stop at: about this many
/// cells for each.
const CELLS_PER_JUMP_POINT: u64 = 32;

/// The expansions of the shortest turns. A node of stored jumps is cheap, and one of steps cheaper.
const MIN_SCANNING_TURN: u64 = 4;
const MIN_STORED_TURN: u64 = 256;
const MIN_STEPS_TURN: u64 = 128;

pub(super) type StepSearch<'a> = AStar<'a, CanonicalSteps<'a>, &'a Goals, TiledStore>;
pub(super) type JumpSearch<'a, J, H> = AStar<'a, J, H, SparseStore>;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Runner {
    Jumps,
    Steps,
}

/// It outlasts a stop, so that a race that is resumed under the same memory limit goes as an
/// unbroken one would. Another memory limit can change who runs, and so which shortest path is found.
#[derive(Clone, Copy)]
struct Turn {
    runner: Runner,
    /// The runner's expansions in all, at the end of the turn.
    until: u64,
    needs_footprint: bool,
}

impl Turn {
    /// Over before it begins, so that `next_turn` chooses the runner.
    const UNCHOSEN: Self = Self { runner: Runner::Steps, until: 0, needs_footprint: false };

    fn new(runner: Runner, until: u64) -> Self {
        Self { runner, until, needs_footprint: false }
    }
}

pub(super) struct Race<'a, J: JumpSpace, H> {
    jumps: JumpSearch<'a, J, H>,
    /// `None` if only jumps are wanted.
    steps: Option<StepSearch<'a>>,
    /// The turn in which the steps ran out of memory, of which jumps need far less. The steps keep
    /// their nodes for a run with more, so those still count towards the limit.
    stuck_turn: Option<Turn>,
    footprint: &'a mut Footprint,
    moves: Moves,
    /// The estimate at the start.
    distance: u64,
    /// The cells that would lie on a shortest path if there were no walls.
    tied_cells: u64,
    /// The highest that the observer has been told.
    bound: u64,
    turn: Turn,
}

/// What a race knows besides what it borrows, and what follows from its query.
pub(super) struct PausedRace {
    jumps: Paused<u64>,
    scanned: Scanned,
    steps: Option<Paused<u64>>,
    stuck_turn: Option<Turn>,
    bound: u64,
    turn: Turn,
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
            // No offset of that length has more.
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

    pub(super) fn pause(self) -> PausedRace {
        let Self { jumps, steps, stuck_turn, bound, turn, .. } = self;
        let scanned = jumps.space().scanned().unwrap_or_default();
        let steps = steps.map(StepSearch::pause);
        PausedRace { jumps: jumps.pause(), scanned, steps, stuck_turn, bound, turn }
    }

    /// Goes on where a race for the same query, in the same memory, was paused.
    pub(super) fn resuming(self, paused: PausedRace) -> Self {
        let PausedRace { jumps, scanned, steps, stuck_turn, bound, turn } = paused;
        self.jumps.space().count(scanned);
        let jumps = self.jumps.resuming(jumps);
        let steps = self.steps.zip(steps).map(|(steps, paused)| steps.resuming(paused));
        Self { jumps, steps, stuck_turn, bound, turn, ..self }
    }

    pub(super) fn run(
        &mut self,
        budget: &mut Budget,
        observer: &mut impl Observer<Cell, u64>,
    ) -> Result<Outcome<Path, u64>, Error> {
        loop {
            if self.expanded(self.turn.runner) >= self.turn.until {
                self.turn = self.next_turn();
            }
            let outcome = self.take_turn(budget, observer)?;
            if let Outcome::Stopped(stop) = &outcome {
                if stop.reason() == StopReason::Nodes && budget.nodes_left() > 0 {
                    continue;
                }
                if stop.reason() == StopReason::Memory {
                    if self.turn.runner == Runner::Steps {
                        self.stuck_turn = Some(self.turn);
                        self.turn = self.next_turn();
                        continue;
                    }
                    // Only more memory gets the race going again, and then the steps can go on too.
                    let outcome = self.conclude(outcome);
                    self.turn = self.stuck_turn.take().unwrap_or(self.turn);
                    return Ok(outcome);
                }
            }
            return Ok(self.conclude(outcome));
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
        // Nodes may get dearer than they have been, so a turn at most triples their number.
        let affordable = (credit * jumped / work.max(1)).min(2 * jumped);
        let is_scanning = self.jumps.space().scanned().is_some();
        let shortest = if is_scanning { MIN_SCANNING_TURN } else { MIN_STORED_TURN };
        let until = jumped + affordable.max(shortest);
        // Cheap nodes earn their allowance by their number, and are spared the bookkeeping.
        let needs_footprint = is_scanning && 2 * work >= jumped * CELLS_PER_JUMP_POINT;
        Turn { runner: Runner::Jumps, until, needs_footprint }
    }

    fn work_of_jumps(&self) -> u64 {
        let stats = self.jumps.stats();
        let scanned = self.jumps.space().scanned().unwrap_or_default();
        stats.expanded * WORK_PER_EXPANSION
            + stats.generated * WORK_PER_SUCCESSOR
            + scanned.lines / LINES_PER_WORK
            + scanned.cells / SCANNED_CELLS_PER_WORK
    }

    /// Returns the work that the jumps may have done by now.
    fn allowance(&self) -> u64 {
        let opening = OPENING_WORK + OPENING_WORK_PER_STEP * (self.distance / STRAIGHT);
        let shared = self.expanded(Runner::Steps) / STEPS_PER_SHARED_WORK;
        let around_obstacles = self.expanded(Runner::Jumps) * CELLS_PER_JUMP_POINT;
        // The footprint, the bound and the scans can each overrate the steps. The least is close.
        let least = self.footprint.cells().min(self.cells_below_bound());
        // But the bound counts nothing among ties, and the footprint is not always kept, while
        // steps would still have to search around each obstacle that the jumps have met.
        let area = least.max(around_obstacles);
        let earned = match self.jumps.space().scanned() {
            Some(scanned) => area.min(scanned.cells) / 2,
            // Stored jumps scan nothing. They fail only by having many successors to a node.
            None => around_obstacles / 2,
        };
        opening + earned.max(shared)
    }

    /// Estimates the cells whose f would be below the proven bound if there were no walls.
    fn cells_below_bound(&self) -> u64 {
        if self.bound <= self.distance {
            // Among ties, steps go straight for the goal.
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
    fn conclude(&self, outcome: Outcome<NodeId, u64>) -> Outcome<Path, u64> {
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

/// Notes where the jumps have been, and passes on only the bounds that the other runner has not
/// proven already.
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
