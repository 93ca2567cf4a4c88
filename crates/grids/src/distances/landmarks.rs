//! Landmarks: two cells are at least as far apart as their distances from any third cell differ.
//!
//! Unlike octile distance, that bound accounts for walls. It is ALT (Goldberg and Harrelson,
//! "Computing the shortest path: A* search meets graph theory", SODA 2005), which on maps is called
//! the differential heuristic (Sturtevant, Felner, Barrer, Schaeffer and Burch, "Memory-based
//! heuristics for explicit state spaces", IJCAI 2009).

use search_core::internal::memory::HugeArray;
use search_core::{Budget, Heuristic, prefetch};

use super::flood::Flood;
use super::lines::{CacheLine, LINE_LEN, bits_beyond_entry, largest_of};
use crate::model::cell::Cell;
use crate::model::error::Error;
use crate::model::grid::Grid;
use crate::model::moves::Moves;
use crate::model::regions::Regions;
use crate::model::strips::Strips;

const LANDMARKS: usize = LINE_LEN;

#[derive(Debug)]
pub(crate) struct Landmarks {
    /// By [`Strips::index`]. Outside the largest region they are zero, which gives a bound of zero.
    distances: HugeArray<CacheLine>,
    /// The low bits that each cost has lost to fit an entry.
    dropped_bits: u32,
}

impl Landmarks {
    pub(crate) const CELL_BYTES: usize = size_of::<CacheLine>();

    /// Places each landmark in the largest region, far from those before it. A landmark gives an
    /// exact bound for paths that lead straight away from it, so landmarks near the edge are the
    /// most useful.
    pub(crate) fn build(
        grid: &Grid,
        regions: &Regions,
        budget: &mut Budget,
    ) -> Result<Self, Error> {
        let mut landmarks =
            Self { distances: HugeArray::zeroed(Strips::table_len(grid))?, dropped_bits: 0 };
        let Some(mut landmark) = regions.largest().next() else { return Ok(landmarks) };

        let mut flood = Flood::default();
        for number in 0..LANDMARKS {
            flood.run(grid, &[landmark], budget)?;
            if number == 0 {
                let radius =
                    regions.largest().filter_map(|cell| flood.cost(cell)).max().unwrap_or(0);
                // No two cells are more than twice as far apart as the farthest is from this one.
                landmarks.dropped_bits = bits_beyond_entry(2 * radius);
            }
            landmark = landmarks.record(number, &flood, grid).unwrap_or(landmark);
        }
        Ok(landmarks)
    }

    /// Stores the distances from landmark `number`, which `flood` has just found. Returns the cell
    /// that is most remote from all landmarks, or `None` if the region has only one cell.
    fn record(&mut self, number: usize, flood: &Flood, grid: &Grid) -> Option<Cell> {
        let table = &mut *self.distances;
        let strips = Strips::of(grid);
        let mut farthest_cell = None;
        let mut farthest = 0;
        Strips::for_each_cell(grid, |cell| {
            let Some(cost) = flood.cost(cell) else { return };
            let distances = &mut table[strips.index(cell)];
            let distance = (cost >> self.dropped_bits) as f32;
            // Summed before the write below, since a vector load right after a partial write
            // stalls.
            let remoteness = remoteness(distances) + remoteness(&[distance]);
            distances[number] = distance;
            if remoteness > farthest {
                farthest = remoteness;
                farthest_cell = Some(cell);
            }
        });
        farthest_cell
    }

    /// Returns a function that starts to load the distances of the cell at an [index](Strips::index).
    pub(crate) fn prefetcher(&self) -> impl Fn(usize) {
        let distances = &*self.distances;
        move |index| prefetch(&distances[index])
    }

    /// Returns the heuristic for a query with one `goal`, whose start is in the same region.
    pub(crate) fn towards(&self, grid: &Grid, goal: Cell) -> DifferentialHeuristic<'_> {
        let strips = Strips::of(grid);
        DifferentialHeuristic {
            distances: &self.distances,
            dropped_bits: self.dropped_bits,
            strips,
            moves: grid.moves(),
            goal,
            at_goal: &self.distances[strips.index(goal)],
        }
    }
}

/// Returns how far a cell is from the landmarks so far, as the logarithm of the product of its
/// distances. That is greatest on the rim of a map, where the usual measure, the least distance,
/// would put many landmarks in the middle.
#[inline(always)]
fn remoteness(distances: &[f32]) -> u32 {
    // A float's bits are nearly its logarithm. Landmarks not yet placed have distance zero, and add
    // nothing.
    distances.iter().map(|distance| distance.to_bits() / LANDMARKS as u32).sum()
}

/// The best of the landmarks' bounds and the distance without walls. It is admissible, but the
/// dropped bits make it slightly inconsistent.
pub(crate) struct DifferentialHeuristic<'a> {
    distances: &'a [CacheLine],
    dropped_bits: u32,
    strips: Strips,
    moves: Moves,
    goal: Cell,
    at_goal: &'a CacheLine,
}

impl Heuristic<Cell, ()> for DifferentialHeuristic<'_> {
    type Cost = u64;
    type Memo = ();

    #[inline(always)]
    fn evaluate(&self, &cell: &Cell) -> (u64, ()) {
        let at_cell = &self.distances[self.strips.index(cell)];
        let difference = largest_of(at_cell, self.at_goal, |here, there| (here - there).abs());
        // Rounded down, two distances can differ by up to one unit more than they really do.
        let units = difference.saturating_sub(1);
        let by_landmarks = u64::from(units) << self.dropped_bits;
        let without_walls = self.moves.distance(cell.offset_to(self.goal));
        (by_landmarks.max(without_walls), ())
    }
}
