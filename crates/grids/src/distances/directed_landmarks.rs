//! Landmarks for cells with costs: ALT in its directed form (Goldberg and Harrelson, "Computing the
//! shortest path: A* search meets graph theory", SODA 2005).
//!
//! A step may cost what the cell that it enters does, so the cost of a path depends on its direction,
//! and the absolute difference of the [plain landmarks](super::landmarks) could overestimate. The
//! triangle inequality still gives two bounds for each landmark L:
//!
//! ```text
//!   d(cell, goal) >= d(L, goal) - d(L, cell)
//!   d(cell, goal) >= d(cell, L) - d(goal, L)
//! ```
//!
//! With the distances *to* L negated, both read "a *potential* at the goal, less that at the cell".

use search_core::internal::memory::HugeArray;
use search_core::internal::{BudgetHooks, max_cost};
use search_core::parts::AdaptiveQueue;
use search_core::{Budget, Heuristic, Problem, StopReason, prefetch};

use super::lines::{CacheLine, LINE_LEN, MAX_ENTRY, bits_beyond_entry, largest_of};
use crate::model::cell::Cell;
use crate::model::error::Error;
use crate::model::grid::Grid;
use crate::model::regions::Regions;
use crate::model::strips::Strips;
use crate::parts::distance_store::DistanceStore;
use crate::parts::goals::Goals;
use crate::spaces::coarse_steps::{CoarseSteps, Direction, Scale};
use crate::spaces::terrain::CheapestWay;

/// Each landmark has two potentials in a cell's cache line.
const LANDMARKS: usize = LINE_LEN / 2;

/// No landmark after the first is placed on a cell that costs more than this many times the mean.
/// The cells of an expensive patch are far from everything, even each other, and would attract
/// every landmark.
const MAX_COST_OVER_MEAN: f64 = 4.0;

/// A typical cell costs from 1 to 2^this in the unit that the scale is made for. Beyond that, the scale is changed.
const MAX_TYPICAL_BITS: i32 = 4;

#[derive(Debug)]
pub(crate) struct DirectedLandmarks {
    /// By [`Strips::index`]: the distance from each landmark, and then minus that to each. Outside
    /// the largest region they are zero, which gives a bound of zero.
    potentials: HugeArray<CacheLine>,
    /// The exact length that a potential of 1 stands for.
    unit: f64,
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
            return Ok(Self { potentials, unit: 0.0 });
        };

        let cost = |cell| grid.cost_of(cell);
        let mut flood = CoarseFlood::new(grid, budget)?;
        let typical_bits = mean_exponent(region_cells().map(|cell| cost(cell) / grid.cost_unit()));
        flood.scale = flood.scale.coarser(typical_bits - typical_bits.clamp(0, MAX_TYPICAL_BITS));
        flood.run(landmark, Direction::FromSource, budget)?;
        let radius = region_cells().map(|cell| flood.distance(cell)).max().unwrap_or(0);
        // Hardly any two cells are more than twice as far apart as the farthest is from this one.
        let dropped_bits = bits_beyond_entry(2 * radius);
        flood.scale = flood.scale.coarser(dropped_bits as i32);

        let total_cost: f64 = region_cells().map(cost).sum();
        let max_landmark_cost = MAX_COST_OVER_MEAN * total_cost / region_cells().count() as f64;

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
        Ok(Self { potentials, unit: flood.scale.unit })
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
        let without_walls = CheapestWay::new(grid, goals);
        DirectedHeuristic {
            potentials: &self.potentials,
            unit: self.unit,
            strips,
            without_walls,
            at_goals,
        }
    }
}

/// Returns the mean binary exponent of the costs that are not zero. Unlike their mean, it is not ruled by a few
/// huge ones.
fn mean_exponent(costs: impl Iterator<Item = f64>) -> i32 {
    let mut sum = 0.0;
    let mut count = 0.0;
    for cost in costs.filter(|&cost| cost > 0.0) {
        sum += cost.log2();
        count += 1.0;
    }
    // With no such cost this is NaN, which converts to 0.
    (sum / count).floor() as i32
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
        Ok(Self { grid, scale: Scale::of(grid), store, open: AdaptiveQueue::default() })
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

/// The best of the landmarks' bounds and the cheapest way without walls. It is consistent.
pub(crate) struct DirectedHeuristic<'a> {
    potentials: &'a [CacheLine],
    unit: f64,
    strips: Strips,
    without_walls: CheapestWay<'a>,
    at_goals: CacheLine,
}

impl Heuristic<Cell, ()> for DirectedHeuristic<'_> {
    type Cost = f64;
    type Memo = ();

    #[inline(always)]
    fn evaluate(&self, cell: &Cell) -> (f64, ()) {
        let index = self.strips.index(*cell);
        // The neighbours are estimated when this cell is expanded, and their lines have arrived by then.
        for neighbour in Strips::beside(index) {
            self.potentials.get(neighbour).map(prefetch);
        }
        let at_cell = &self.potentials[index];
        let units = largest_of(at_cell, &self.at_goals, |here, there| there - here);
        let (without_walls, ()) = self.without_walls.evaluate(cell);
        (max_cost(f64::from(units) * self.unit, without_walls), ())
    }
}
