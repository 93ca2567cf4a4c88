//! Setting up a query: which space, heuristic, store and queue the engine is given.

use search_core::parts::Store;
use search_core::{Heuristic, Problem, Space, Stats};

use super::algorithm::{Algorithm, Method};
use super::map::Map;
use super::prepared::{Prepared, Tables};
use super::race::Race;
use super::search::{Doubt, Engine, Outcome, Search};
use crate::model::cell::Cell;
use crate::model::error::Error;
use crate::model::point::Point;
use crate::model::regions::Regions;
use crate::parts::goals::Goals;
use crate::parts::memory::{AStar, SearchMemory};
use crate::parts::open_list::{OpenList, Rises};
use crate::spaces::jump_points::JumpPoints;
use crate::spaces::scanner::Scanner;
use crate::spaces::steps::{CanonicalSteps, Steps};

/// Finds paths, and keeps its memory from one to the next. Each thread needs its own.
///
/// Every path is a shortest one. A query costs what it explores, whatever the size of the map; one
/// for a goal that cannot be reached explores all that can, unless it is given the [`Regions`].
///
/// # Examples
///
/// ```
/// use grids::{Finder, Grid, Point};
///
/// let corridor = Grid::new(9, 1)?;
/// let exits = [Point::new(0, 0), Point::new(8, 0)];
/// let mut finder = Finder::new();
/// let nearest = finder.search(&corridor, Point::new(6, 0), &exits)?.run()?.found().unwrap();
/// assert_eq!(nearest.path().points(), [Point::new(6, 0), Point::new(8, 0)]);
/// # Ok::<(), grids::Error>(())
/// ```
#[derive(Debug, Default)]
#[doc(alias = "Pathfinder")]
pub struct Finder {
    algorithm: Algorithm,
    memory: SearchMemory,
    goals: Goals,
}

impl Finder {
    /// Returns a finder that picks its method by the map.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the algorithm.
    #[must_use]
    pub fn algorithm(self, algorithm: Algorithm) -> Self {
        Self { algorithm, ..self }
    }

    /// Finds a shortest path from `start` to `goal`, with no limits.
    ///
    /// # Errors
    ///
    /// As for [`search`](Self::search).
    #[doc(alias = "shortest_path")]
    pub fn find<'a>(
        &'a mut self,
        map: impl Into<Map<'a>>,
        start: Point,
        goal: Point,
    ) -> Result<Outcome, Error> {
        self.search(map, start, &[goal])?.run()
    }

    /// Finds a shortest path to the [nearest reachable](Regions::nearest_reachable) cell to `goal`.
    ///
    /// # Errors
    ///
    /// As for [`search`](Self::search), but the goal may be blocked.
    #[doc(alias = "partial_path")]
    pub fn find_towards(
        &mut self,
        regions: &Regions<'_>,
        start: Point,
        goal: Point,
    ) -> Result<Outcome, Error> {
        self.find(regions, start, regions.nearest_reachable(start, goal)?)
    }

    /// Sets up a search from `start` to the nearest of `goals`.
    ///
    /// # Errors
    ///
    /// A point is off the map or blocked, or the algorithm does not suit the grid.
    pub fn search<'a>(
        &'a mut self,
        map: impl Into<Map<'a>>,
        start: Point,
        goals: &[Point],
    ) -> Result<Search<'a>, Error> {
        let map = map.into();
        let start_cell = map.grid.locate_open(start)?;
        for &goal in goals {
            map.grid.locate_open(goal)?;
        }
        // Asked first, since another thread may find the regions at any moment.
        let pending = map.pending();
        let in_reach = goals.iter().filter(|&&goal| map.may_connect(start, goal));
        self.goals.set(map.grid.moves(), in_reach.map(|&goal| Cell::at(goal)));

        let Self { algorithm, memory, goals } = self;
        let engine = engine(*algorithm, memory, map, start_cell, goals)?;
        let doubt = pending.map(|regions| Doubt::new(regions, start, goals));
        let table_bytes = map.prepared.map_or(0, Prepared::bytes);
        Ok(Search::new(engine, map.grid.moves(), table_bytes, doubt))
    }
}

/// Puts together the engine's search from `start` to `goals`.
fn engine<'a>(
    algorithm: Algorithm,
    memory: &'a mut SearchMemory,
    map: Map<'a>,
    start: Cell,
    goals: &'a Goals,
) -> Result<Engine<'a>, Error> {
    let grid = map.grid;
    let tables = map.prepared.map(|prepared| &prepared.tables);
    // Stored jumps work towards one goal.
    let method = algorithm.method(grid, tables.is_some() && goals.single().is_some())?;
    if goals.cells().is_empty() {
        return Ok(Engine::Unreachable(Stats::default()));
    }

    let SearchMemory {
        tiles,
        open_steps,
        jump_points,
        open_jumps,
        footprint,
        forward_set,
        backward_set,
    } = memory;
    tiles.fit(grid)?;
    // The distance to the nearest of several goals can change by any amount in a step.
    let has_few_rises = grid.is_uniform() && goals.single().is_some();
    open_steps.set_rises(if has_few_rises { Rises::Few } else { Rises::Any });

    let steps = Steps { grid, moves: grid.moves() };
    let canonical = CanonicalSteps { grid };
    Ok(match method {
        Method::Bfs => {
            let problem = Problem::new(steps, start).with_goal(goals);
            Engine::Bfs(problem.bfs().with_set(forward_set))
        }
        Method::Bidirectional => {
            let problem = Problem::new(steps, start).goal_states(goals.cells().iter().copied());
            let search = problem.bidirectional().with_sets(forward_set, backward_set);
            Engine::Bidirectional(Box::new(search))
        }
        Method::AllSteps => match tables {
            Some(Tables::Terrain(landmarks)) if algorithm == Algorithm::Auto => {
                let heuristic = landmarks.towards(grid, goals);
                Engine::GuidedSteps(astar(steps, start, goals, heuristic, tiles, open_steps))
            }
            _ => Engine::AllSteps(astar(steps, start, goals, goals, tiles, open_steps)),
        },
        Method::CanonicalSteps => {
            Engine::CanonicalSteps(astar(canonical, start, goals, goals, tiles, open_steps))
        }
        Method::JumpPoints => {
            footprint.restart(grid)?;
            let rival = match algorithm {
                Algorithm::Auto => Some(astar(canonical, start, goals, goals, tiles, open_steps)),
                _ => None,
            };
            if let Some(Tables::Uniform { jumps, landmarks }) = tables
                && let Some(goal) = goals.single()
            {
                let space = JumpPoints { grid, goals, jumper: jumps.towards(grid, goal) };
                let heuristic = landmarks.towards(grid, goal);
                let jumps = astar(space, start, goals, heuristic, jump_points, open_jumps);
                Engine::StoredJumps(Race::new(jumps, rival, footprint, start))
            } else {
                let space = JumpPoints { grid, goals, jumper: Scanner::new(grid) };
                let jumps = astar(space, start, goals, goals, jump_points, open_jumps);
                Engine::ScannedJumps(Race::new(jumps, rival, footprint, start))
            }
        }
    })
}

fn astar<'a, S, H, St>(
    space: S,
    start: Cell,
    goals: &'a Goals,
    heuristic: H,
    store: &'a mut St,
    open: &'a mut OpenList,
) -> AStar<'a, S, H, St>
where
    S: Space<State = Cell, Action = (), Cost = u64>,
    H: Heuristic<Cell, (), Cost = u64>,
    St: Store<S>,
{
    let problem = Problem::new(space, start).with_goal(goals).with_heuristic(heuristic);
    problem.astar().with_store(store).with_queue(open)
}
