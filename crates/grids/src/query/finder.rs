//! The memory that searches reuse, and which space, heuristic, store and queue each method gets.

use search_core::parts::{RankedSet, Store};
use search_core::{Heuristic, Observer, Problem, Space};

use super::algorithm::{Algorithm, Method};
use super::engine::{AStar, Outcome, Run};
use super::map::{MapView, Tables};
use super::race::Race;
use crate::model::cell::{Cell, Point};
use crate::model::error::Error;
use crate::parts::footprint::Footprint;
use crate::parts::goals::Goals;
use crate::parts::open_list::{OpenList, Rises};
use crate::parts::sparse_store::SparseStore;
use crate::parts::tiled_store::TiledStore;
use crate::spaces::scanner::ScannedJumps;
use crate::spaces::steps::{CanonicalSteps, Steps};
use crate::spaces::stored_jumps::StoredJumps;
use crate::spaces::terrain::{CheapestWay, TerrainSteps};

/// Finds paths, and keeps its memory from one to the next. Each thread needs its own.
///
/// Every path is a shortest one. A query costs what it explores, whatever the size of the map; one
/// for a goal that cannot be reached explores all that can, unless it searches a [`Map`](crate::Map).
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
    /// The goals of the latest query that may be reachable.
    pub(super) goals: Goals,
    // For searches by single steps. Each store and queue is empty until a search uses it.
    tiles: TiledStore,
    open_steps: OpenList,
    // For searches by jumps, which may run beside a search by steps.
    jump_points: SparseStore,
    open_jumps: OpenList,
    footprint: Footprint,
    // For breadth-first search from the start, and from the goals.
    forward_set: RankedSet<Cell>,
    backward_set: RankedSet<Cell>,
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

    /// Resets the memory for a search of `map` for `goals`, and returns the method to run.
    pub(super) fn begin(
        &mut self,
        map: MapView<'_>,
        goals: impl Iterator<Item = Cell>,
    ) -> Result<Method, Error> {
        let grid = map.grid;
        self.goals.set(grid.moves(), goals);
        let has_one_goal = self.goals.single().is_some();
        // Stored jumps work only towards one goal.
        let method = self.algorithm.method(grid, map.tables().is_some() && has_one_goal)?;
        if self.goals.cells().is_empty() {
            return Ok(method);
        }
        self.tiles.fit(grid)?;
        // The distance to the nearest of several goals can change by any amount in a step.
        let has_few_rises = grid.is_uniform() && has_one_goal;
        self.open_steps.set_rises(if has_few_rises { Rises::Few } else { Rises::Any });
        if method == Method::JumpPoints {
            self.footprint.restart(grid)?;
        }
        Ok(method)
    }

    /// Makes one run of the search that was last begun.
    pub(super) fn run(
        &mut self,
        map: MapView<'_>,
        method: Method,
        start: Cell,
        run: Run<'_, impl Observer<Point, f64>>,
    ) -> Result<Outcome, search_core::Error> {
        let Self { tiles, open_steps, jump_points, open_jumps, footprint, .. } = self;
        let goals = &self.goals;
        let grid = map.grid;
        let tables = map.tables();
        let steps = Steps { grid };
        let canonical = CanonicalSteps { grid };
        match method {
            Method::Bfs => run.of(Problem::new(steps, start)
                .with_goal(goals)
                .bfs()
                .with_set(&mut self.forward_set)),
            Method::Bidirectional => {
                let problem = Problem::new(steps, start).goal_states(goals.cells().iter().copied());
                run.of(problem
                    .bidirectional()
                    .with_sets(&mut self.forward_set, &mut self.backward_set))
            }
            Method::AllSteps | Method::TerrainSteps => {
                let is_plain = method == Method::AllSteps;
                let terrain =
                    if is_plain { TerrainSteps::all(grid) } else { TerrainSteps::pruned(grid) };
                if let (Some(Tables::Terrain(landmarks)), false) = (tables, is_plain) {
                    let heuristic = landmarks.towards(grid, goals);
                    run.of(astar(terrain, start, goals, heuristic, tiles, open_steps))
                } else {
                    let heuristic = CheapestWay::new(grid, goals);
                    run.of(astar(terrain, start, goals, heuristic, tiles, open_steps))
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
    S: Space<State = Cell, Action = ()>,
    H: Heuristic<Cell, (), Cost = S::Cost>,
    St: Store<S>,
{
    let problem = Problem::new(space, start).with_goal(goals).with_heuristic(heuristic);
    problem.astar().with_store(store).with_queue(open)
}
