//! Connected regions, by union-find over *runs*: the stretches of open cells in each row.
//!
//! A diagonal step with an open cell beside it connects nothing that straight steps do not. So it is enough
//! to join each run to those above it with which it shares a column, or, where steps may cut between two
//! walls, a corner.

use std::ops::Range;

use bitvec::order::Lsb0;
use bitvec::view::BitView;
use search_core::{Budget, StopReason};

use super::allocation::{try_push, try_with_capacity};
use super::cell::{Cell, Point};
use super::error::Error;
use super::grid::Grid;
use super::moves::Moves;

/// Which open cells of a grid can reach each other, as of when this was made.
///
/// To have searches skip unreachable goals, search a [`Map`](crate::Map), which has its own.
///
/// # Examples
///
/// ```
/// use grids::{Grid, Point, Regions};
///
/// let halves = Grid::from_fn(5, 2, |point| point.x != 1)?;
/// let regions = Regions::new(&halves)?;
/// assert_eq!(regions.count(), 2);
/// assert_eq!(regions.of(Point::new(4, 1)), Some(1));
/// assert_eq!(regions.size(1), 6);
/// # Ok::<(), grids::Error>(())
/// ```
#[derive(Clone, Debug)]
#[doc(alias("ConnectedComponents", "islands"))]
pub struct Regions {
    /// Row by row, from left to right.
    runs: Vec<Run>,
    /// The first run of each row, and the end of the last.
    row_starts: Vec<u32>,
    /// The number of cells in each region.
    sizes: Vec<u32>,
}

/// The open cells `start..end` of some row.
#[derive(Clone, Copy, Debug)]
struct Run {
    start: u16,
    end: u16,
    /// Its region. While they are being found, its parent: an earlier run of the region, or itself.
    label: u32,
}

/// Counts the open cells that have a wall to their left.
fn count_runs(grid: &Grid) -> usize {
    let mut runs = 0;
    for y in 1..=grid.height() as usize {
        let mut last_bit = 0;
        for &byte in grid.planes.row(y) {
            runs += (byte & !((byte << 1) | last_bit)).count_ones() as usize;
            last_bit = byte >> 7;
        }
    }
    runs
}

/// Appends the runs of row `y`, each as a region of its own.
fn push_runs(grid: &Grid, y: usize, runs: &mut Vec<Run>) {
    // The planes have a border above and to the left.
    let open = &grid.planes.row(y + 1).view_bits::<Lsb0>()[1..];
    let mut end = 0;
    while let Some(gap) = open[end..].first_one() {
        let start = end + gap;
        end = start + open[start..].leading_ones();
        runs.push(Run { start: start as u16, end: end as u16, label: runs.len() as u32 });
    }
}

/// Joins each run of a row to those that it touches in the row above, in one pass along both. A run reaches
/// so many cells beyond its ends.
fn join_rows(runs: &mut [Run], mut above: Range<usize>, row: Range<usize>, reach: u16) {
    for run in row {
        let Run { start, end, .. } = runs[run];
        while !above.is_empty() && runs[above.start].end + reach <= start {
            above.start += 1;
        }
        for other in above.clone() {
            if runs[other].start >= end + reach {
                break;
            }
            union(runs, run, other);
        }
    }
}

fn union(runs: &mut [Run], one: usize, other: usize) {
    let one = find_root(runs, one);
    let other = find_root(runs, other);
    // The earlier root wins, so that every parent comes before its children.
    runs[one.max(other)].label = one.min(other) as u32;
}

fn find_root(runs: &mut [Run], mut run: usize) -> usize {
    while runs[run].label as usize != run {
        // Path halving: linking to the grandparent shortens the next search.
        let parent = runs[run].label as usize;
        runs[run].label = runs[parent].label;
        run = runs[run].label as usize;
    }
    run
}

/// Replaces each run's parent by its region, and returns the sizes of the regions.
fn number_regions(runs: &mut [Run]) -> Result<Vec<u32>, StopReason> {
    let mut sizes = Vec::new();
    for run in 0..runs.len() {
        let Run { start, end, label } = runs[run];
        let parent = label as usize;
        debug_assert!(parent <= run, "a parent is numbered before its children");
        let region = if parent == run {
            try_push(&mut sizes, 0)?;
            sizes.len() as u32 - 1
        } else {
            runs[parent].label
        };
        sizes[region as usize] += u32::from(end - start);
        runs[run].label = region;
    }
    Ok(sizes)
}

impl Regions {
    /// Finds the regions, in time linear in the grid and memory linear in its runs of open cells.
    ///
    /// # Errors
    ///
    /// [`Error::Stopped`] if the system has no memory for them.
    pub fn new(grid: &Grid) -> Result<Self, Error> {
        let run_count = count_runs(grid);
        let mut runs = try_with_capacity(run_count)?;
        let mut row_starts = try_with_capacity(grid.height() as usize + 1)?;
        row_starts.push(0);
        let reach = u16::from(grid.moves() == Moves::EightCuttingBetween);
        let mut above = 0..0;
        for y in 0..grid.height() as usize {
            push_runs(grid, y, &mut runs);
            let row = above.end..runs.len();
            join_rows(&mut runs, above, row.clone(), reach);
            row_starts.push(row.end as u32);
            above = row;
        }
        debug_assert_eq!(runs.len(), run_count);
        let sizes = number_regions(&mut runs)?;
        Ok(Self { runs, row_starts, sizes })
    }

    /// Finds the regions, unless they might not fit the memory limit.
    pub(crate) fn within(grid: &Grid, budget: &Budget) -> Option<Self> {
        // At worst, each run is a region of its own.
        let most_bytes = count_runs(grid) * (size_of::<Run>() + size_of::<u32>());
        if budget.fits(most_bytes) { Self::new(grid).ok() } else { None }
    }

    /// Returns the number of regions. They are numbered from zero, in the order of their first cells.
    pub fn count(&self) -> usize {
        self.sizes.len()
    }

    /// Returns the number of cells in a region.
    pub fn size(&self, region: usize) -> usize {
        self.sizes.get(region).copied().unwrap_or(0) as usize
    }

    /// Returns the region of `point`, or `None` unless it is open. It takes one binary search.
    pub fn of(&self, point: Point) -> Option<usize> {
        let runs = self.row(point.y);
        let run = runs.get(runs.partition_point(|run| u32::from(run.end) <= point.x))?;
        if point.x < u32::from(run.start) {
            return None;
        }
        Some(run.label as usize)
    }

    /// Returns the runs of a row. One that is off the grid has none.
    fn row(&self, y: u32) -> &[Run] {
        match self.row_starts.get(y as usize..) {
            Some(&[first, end, ..]) => &self.runs[first as usize..end as usize],
            _ => &[],
        }
    }

    /// Returns the columns of each run that `region` has in a row.
    pub(super) fn spans(&self, y: u32, region: usize) -> impl Iterator<Item = Range<u32>> + Clone {
        let runs = self.row(y).iter().filter(move |run| run.label as usize == region);
        runs.map(|run| run.start.into()..run.end.into())
    }

    pub(super) fn height(&self) -> u32 {
        self.row_starts.len() as u32 - 1
    }

    /// Returns the cells of the largest region, row by row.
    pub(crate) fn largest(&self) -> impl Iterator<Item = Cell> + Clone {
        let region = (0..self.count()).max_by_key(|&region| self.size(region)).unwrap_or(0);
        let row = move |y| self.spans(y, region).flatten().map(move |x| Cell::at(Point { x, y }));
        (0..self.height()).flat_map(row)
    }

    pub(crate) fn bytes(&self) -> usize {
        size_of_val(&self.runs[..])
            + size_of_val(&self.row_starts[..])
            + size_of_val(&self.sizes[..])
    }
}
