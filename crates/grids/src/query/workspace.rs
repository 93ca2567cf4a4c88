//! Putting a search together: which space, heuristic, store and queue the engine is given.

use search_core::parts::Store;
use search_core::{Heuristic, Observer, Problem, Space, StopReason};

use super::algorithm::{Algorithm, Method};
use super::engine::{ExactOutcome, Run};
use super::map::Map;
use super::prepared::Tables;
use super::race::Race;
use crate::model::cell::Cell;
use crate::model::error::Error;
use crate::model::grid::Grid;
use crate::parts::goals::Goals;
use crate::parts::memory::{AStar, SearchMemory};
use crate::parts::open_list::{OpenList, Rises};
use crate::spaces::scanner::ScannedJumps;
use crate::spaces::steps::{CanonicalSteps, Steps, TerrainSteps};
use crate::spaces::stored_jumps::StoredJumps;

/// What a [`Finder`](crate::Finder) holds: its setting, and the goals and nodes of its latest query.
#[derive(Debug, Default)]
pub(super) struct Workspace {
    pub(super) algorithm: Algorithm,
    pub(super) goals: Goals,
    memory: SearchMemory,
}

impl Workspace {
    /// Turns to a new search of `map` for `goals`, and returns its method.
    pub(super) fn begin(
        &mut self,
        map: Map<'_>,
        goals: impl Iterator<Item = Cell>,
    ) -> Result<Method, Error> {
        let grid = map.grid;
        self.goals.set(grid.moves(), goals);
        // Stored jumps work towards one goal.
        let has_tables = map.prepared.is_some() && self.goals.single().is_some();
        let method = self.algorithm.method(grid, has_tables)?;
        if !self.goals.cells().is_empty() {
            self.fit_memory(grid, method)?;
        }
        Ok(method)
    }

    fn fit_memory(&mut self, grid: &Grid, method: Method) -> Result<(), StopReason> {
        self.memory.tiles.fit(grid)?;
        // The distance to the nearest of several goals can change by any amount in a step.
        let has_few_rises = grid.is_uniform() && self.goals.single().is_some();
        self.memory.open_steps.set_rises(if has_few_rises { Rises::Few } else { Rises::Any });
        if method == Method::JumpPoints {
            self.memory.footprint.restart(grid)?;
        }
        Ok(())
    }

    /// Makes one run of the search that was last begun.
    pub(super) fn run(
        &mut self,
        map: Map<'_>,
        method: Method,
        start: Cell,
        run: Run<'_, impl Observer<Cell, u64>>,
    ) -> Result<ExactOutcome, search_core::Error> {
        let SearchMemory {
            tiles,
            open_steps,
            jump_points,
            open_jumps,
            footprint,
            forward_set,
            backward_set,
        } = &mut self.memory;
        let goals = &self.goals;
        let grid = map.grid;
        let tables = map.prepared.map(|prepared| &prepared.tables);
        let steps = Steps { grid, moves: grid.moves() };
        let canonical = CanonicalSteps { grid };
        match method {
            Method::Bfs => {
                run.of(Problem::new(steps, start).with_goal(goals).bfs().with_set(forward_set))
            }
            Method::Bidirectional => {
                let problem = Problem::new(steps, start).goal_states(goals.cells().iter().copied());
                run.of(problem.bidirectional().with_sets(forward_set, backward_set))
            }
            Method::AllSteps => run.of(astar(steps, start, goals, goals, tiles, open_steps)),
            Method::TerrainSteps => {
                let terrain = TerrainSteps { grid };
                if let Some(Tables::Terrain(landmarks)) = tables {
                    let heuristic = landmarks.towards(grid, goals);
                    run.of(astar(terrain, start, goals, heuristic, tiles, open_steps))
                } else {
                    run.of(astar(terrain, start, goals, goals, tiles, open_steps))
                }
            }
            Method::CanonicalSteps => {
                run.of(astar(canonical, start, goals, goals, tiles, open_steps))
            }
            Method::JumpPoints => {
                let rival = match self.algorithm {
                    Algorithm::Auto => {
                        Some(astar(canonical, start, goals, goals, tiles, open_steps))
                    }
                    _ => None,
                };
                if let Some(Tables::Uniform { jumps, landmarks }) = tables
                    && let Some(goal) = goals.single()
                {
                    let space = StoredJumps::new(grid, jumps, goal, landmarks.prefetcher());
                    let heuristic = landmarks.towards(grid, goal);
                    let jumps = astar(space, start, goals, heuristic, jump_points, open_jumps);
                    run.of(Race::new(jumps, rival, footprint, grid, start, goals))
                } else {
                    let space = ScannedJumps::new(grid, goals);
                    let jumps = astar(space, start, goals, goals, jump_points, open_jumps);
                    run.of(Race::new(jumps, rival, footprint, grid, start, goals))
                }
            }
        }
    }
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
