//! Landmarks for cells with costs: ALT in its directed form (Goldberg and Harrelson, "Computing the
//! shortest path: A* search meets graph theory", SODA 2005).
//!
//! A step costs what the cell that it enters does, so the cost of a path depends on its direction,
//! and the absolute difference of the [plain landmarks](super::landmarks) could overestimate. The
//! triangle inequality still gives two bounds for each landmark L:
//!
//! ```text
//!   d(cell, goal) >= d(L, goal) - d(L, cell)
//!   d(cell, goal) >= d(cell, L) - d(goal, L)
//! ```
//!
//! With the distances *to* L negated, both read "a *potential* at the goal, less that at the cell".

use search_core::internal::BudgetHooks;
use search_core::internal::memory::HugeArray;
use search_core::parts::AdaptiveQueue;
use search_core::{Budget, Heuristic, Problem, StopReason};

use super::lines::{CacheLine, LINE_LEN, MAX_ENTRY, bits_beyond_entry, largest_of};
use crate::model::cell::Cell;
use crate::model::error::Error;
use crate::model::grid::Grid;
use crate::model::regions::Regions;
use crate::model::strips::Strips;
use crate::parts::distance_store::DistanceStore;
use crate::parts::goals::Goals;
use crate::spaces::coarse_steps::{CoarseSteps, Direction, Scale};

/// Each landmark has two potentials in a cell's cache line.
const LANDMARKS: usize = LINE_LEN / 2;

/// No landmark after the first is placed on a cell that costs more than this many times the mean.
/// The cells of an expensive patch are far from everything, even each other, and would attract
/// every landmark.
const MAX_COST_OVER_MEAN: u64 = 4;

/// No estimate is above this, so that the engine never mistakes one for infinity.
const MAX_ESTIMATE: u64 = u64::MAX / 2;

#[derive(Debug)]
pub(crate) struct DirectedLandmarks {
    /// By [`Strips::index`]: the distance from each landmark, and then minus that to each. Outside
    /// the largest region they are zero, which gives a bound of zero.
    potentials: HugeArray<CacheLine>,
    /// The exact cost that a potential of 1 stands for.
    unit: u64,
}

impl DirectedLandmarks {
    pub(crate) const CELL_BYTES: usize = size_of::<CacheLine>();

    /// Places each landmark in the largest region, as far as possible from the earlier ones.
    pub(crate) fn build(
        grid: &Grid,
        regions: &Regions,
        budget: &mut Budget,
    ) -> Result<Self, Error> {
        let mut potentials = HugeArray::<CacheLine>::zeroed(Strips::table_len(grid))?;
        let largest = regions.largest();
        let region_cells = || largest.clone();
        let Some(mut landmark) = region_cells().next() else {
            return Ok(Self { potentials, unit: 0 });
        };

        let mut flood = CoarseFlood::new(grid, budget)?;
        flood.run(landmark, Direction::FromSource, budget)?;
        let radius = region_cells().map(|cell| flood.distance(cell)).max().unwrap_or(0);
        // Hardly any two cells are more than twice as far apart as the farthest is from this one.
        let max_dropped_bits = (MAX_ESTIMATE / MAX_ENTRY / flood.scale.unit()).ilog2();
        let dropped_bits = bits_beyond_entry(2 * radius).min(max_dropped_bits);
        flood.scale = flood.scale.coarser(dropped_bits);

        let cost = |cell| u64::from(grid.entry_cost(cell));
        let total_cost: u64 = region_cells().map(cost).sum();
        let max_landmark_cost = MAX_COST_OVER_MEAN * total_cost / region_cells().count() as u64;

        let table = &mut *potentials;
        let strips = Strips::of(grid);
        for number in 0..LANDMARKS {
            // The first landmark reuses the flood that measured the radius, unless the scale has
            // changed.
            if number > 0 || dropped_bits > 0 {
                flood.run(landmark, Direction::FromSource, budget)?;
            }
            for cell in region_cells() {
                table[strips.index(cell)][number] = flood.potential(cell);
            }
            flood.run(landmark, Direction::ToSource, budget)?;
            let mut farthest = 0.0;
            for cell in region_cells() {
                let line = &mut table[strips.index(cell)];
                line[LANDMARKS + number] = -flood.potential(cell);
                let nearest = line[..=number].iter().copied().fold(f32::MAX, f32::min);
                if nearest > farthest && cost(cell) <= max_landmark_cost {
                    farthest = nearest;
                    landmark = cell;
                }
            }
        }
        Ok(Self { potentials, unit: flood.scale.unit() })
    }

    /// Returns the heuristic for a query whose start is in the region of its `goals`.
    pub(crate) fn towards<'a>(&'a self, grid: &Grid, goals: &'a Goals) -> DirectedHeuristic<'a> {
        let strips = Strips::of(grid);
        // The least potential of any goal gives a bound that holds for them all.
        let mut at_goals = [f32::MAX; LINE_LEN];
        for &goal in goals.cells() {
            for (least, potential) in at_goals.iter_mut().zip(self.potentials[strips.index(goal)]) {
                *least = least.min(potential);
            }
        }
        DirectedHeuristic { potentials: &self.potentials, unit: self.unit, strips, goals, at_goals }
    }
}

/// Dijkstra's algorithm over coarse steps. It keeps its memory from one run to the next.
struct CoarseFlood<'g> {
    grid: &'g Grid,
    scale: Scale,
    store: DistanceStore<'g>,
    open: AdaptiveQueue<u64>,
}

impl<'g> CoarseFlood<'g> {
    fn new(grid: &'g Grid, budget: &Budget) -> Result<Self, StopReason> {
        if !budget.fits(grid.cell_count() * DistanceStore::CELL_BYTES) {
            return Err(StopReason::Memory);
        }
        let store = DistanceStore::new(grid)?;
        Ok(Self { grid, scale: Scale::finest(grid.moves()), store, open: AdaptiveQueue::default() })
    }

    fn run(
        &mut self,
        source: Cell,
        direction: Direction,
        budget: &mut Budget,
    ) -> Result<(), Error> {
        let space = CoarseSteps { grid: self.grid, scale: self.scale, direction };
        let problem = Problem::new(space, source);
        let mut search = problem.dijkstra().with_store(&mut self.store).with_queue(&mut self.open);
        // The caller's cost limit is for paths and is in other units, so it does not apply here.
        budget
            .with_max_cost(u64::MAX, |budget| search.next_goal(budget, &mut ()))?
            .into_result()?;
        Ok(())
    }

    #[inline(always)]
    fn distance(&self, cell: Cell) -> u64 {
        let distance = self.store.cost(cell);
        debug_assert!(distance.is_some(), "a flood reaches all of its region");
        distance.unwrap_or(0)
    }

    /// Returns the distance, capped at what an entry holds. A cap never widens the gap
    /// between two distances, so the bounds stay true.
    #[inline(always)]
    fn potential(&self, cell: Cell) -> f32 {
        self.distance(cell).min(MAX_ENTRY) as f32
    }
}

/// The best of the landmarks' bounds and the distance without walls or costs. It is consistent.
pub(crate) struct DirectedHeuristic<'a> {
    potentials: &'a [CacheLine],
    unit: u64,
    strips: Strips,
    goals: &'a Goals,
    at_goals: CacheLine,
}

impl Heuristic<Cell, ()> for DirectedHeuristic<'_> {
    type Cost = u64;
    type Memo = ();

    #[inline(always)]
    fn evaluate(&self, cell: &Cell) -> (u64, ()) {
        let at_cell = &self.potentials[self.strips.index(*cell)];
        let units = largest_of(at_cell, &self.at_goals, |here, there| there - here);
        let (without_walls, ()) = self.goals.evaluate(cell);
        ((u64::from(units) * self.unit).max(without_walls), ())
    }
}
