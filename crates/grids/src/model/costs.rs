//! What the cells cost.

use search_core::StopReason;
use search_core::internal::memory::advise_huge_pages;

use super::allocation::try_with_capacity;

/// A cost is 0 or within these bounds, so that no sum or ratio of costs overflows.
pub(crate) const POSITIVE_COSTS: std::ops::RangeInclusive<f64> = 1e-100..=1e100;

pub(crate) fn is_valid_cost(cost: f64) -> bool {
    cost == 0.0 || POSITIVE_COSTS.contains(&cost)
}

/// Which cells a step is charged for. The charge is multiplied by the step's length.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Step {
    /// The cell that it enters.
    #[default]
    Enter,
    /// The mean of the cells that it leaves and enters, as in GIS programs and scikit-image's `MCP_Geometric`.
    Mean,
}

impl Step {
    #[inline(always)]
    pub(crate) fn charge(self, left: f64, entered: f64) -> f64 {
        if self == Self::Mean { 0.5 * (left + entered) } else { entered }
    }
}

/// The cost of each cell, row by row, in the narrower type that holds all. Cells beyond the end cost 1, so a
/// plain map stores none.
#[derive(Clone, Debug)]
pub(crate) enum Costs {
    Whole(Vec<u16>),
    Decimal(Vec<f64>),
}

impl Default for Costs {
    fn default() -> Self {
        Self::Whole(Vec::new())
    }
}

fn whole(cost: f64) -> Option<u16> {
    let whole = cost as u16;
    if f64::from(whole) == cost { Some(whole) } else { None }
}

/// Lets a list hold `len` items. It will never have more than `cells`.
#[inline(always)]
fn make_room<T>(list: &mut Vec<T>, len: usize, cells: usize) -> Result<(), StopReason> {
    if len > list.capacity() {
        let capacity = (2 * list.capacity()).clamp(len, cells);
        list.try_reserve_exact(capacity - list.len()).map_err(|_| StopReason::Memory)?;
        advise_huge_pages(list);
    }
    Ok(())
}

/// Sets an item, and first fills the list up to it with `one`.
#[inline(always)]
fn put<T: Copy>(
    list: &mut Vec<T>,
    index: usize,
    item: T,
    one: T,
    cells: usize,
) -> Result<(), StopReason> {
    make_room(list, index + 1, cells)?;
    if index >= list.len() {
        list.resize(index + 1, one);
    }
    list[index] = item;
    Ok(())
}

/// Returns the 3 by 3 items around the `middle` one, unless some are beyond the ends of the list.
#[inline(always)]
fn square<T: Copy + Into<f64>>(list: &[T], middle: usize, width: usize) -> Option<[f64; 9]> {
    let rows = list.get(middle.checked_sub(width + 1)?..middle + width + 2)?;
    let row = |first: usize| rows[first..].first_chunk::<3>();
    let &[a, b, c] = row(0)?;
    let &[d, e, f] = row(width)?;
    let &[g, h, i] = row(2 * width)?;
    Some([a.into(), b.into(), c.into(), d.into(), e.into(), f.into(), g.into(), h.into(), i.into()])
}

impl Costs {
    pub(crate) fn is_empty(&self) -> bool {
        matches!(self, Self::Whole(list) if list.is_empty())
    }

    #[inline(always)]
    pub(crate) fn get(&self, index: usize) -> f64 {
        match self {
            Self::Whole(list) => list.get(index).map_or(1.0, |&cost| cost.into()),
            Self::Decimal(list) => list.get(index).copied().unwrap_or(1.0),
        }
    }

    /// Sets the valid cost of one of at most so many `cells`.
    #[inline]
    pub(crate) fn set(&mut self, index: usize, cost: f64, cells: usize) -> Result<(), StopReason> {
        match (&mut *self, whole(cost)) {
            (Self::Whole(list), Some(1)) if list.is_empty() => Ok(()),
            (Self::Whole(list), Some(cost)) => put(list, index, cost, 1, cells),
            // Adding zero turns -0 into 0.
            (Self::Decimal(list), _) => put(list, index, cost + 0.0, 1.0, cells),
            (Self::Whole(list), None) => {
                let mut widened = try_with_capacity(list.len())?;
                widened.extend(list.iter().map(|&cost| f64::from(cost)));
                put(&mut widened, index, cost, 1.0, cells)?;
                *self = Self::Decimal(widened);
                Ok(())
            }
        }
    }

    /// Sets the costs of a new row, which begins at the index `first`. Infinity is a wall, and is stored as 1.
    pub(crate) fn push_row(
        &mut self,
        first: usize,
        row: &[f64],
        cells: usize,
    ) -> Result<(), StopReason> {
        if let Self::Decimal(list) = self {
            make_room(list, first + row.len(), cells)?;
            list.resize(first, 1.0);
            list.extend(row.iter().map(|&cost| if cost.is_finite() { cost + 0.0 } else { 1.0 }));
            return Ok(());
        }
        for (index, &cost) in (first..).zip(row) {
            if cost != 1.0 && cost.is_finite() {
                self.set(index, cost, cells)?;
            }
        }
        Ok(())
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        match self {
            Self::Whole(list) => list.shrink_to_fit(),
            Self::Decimal(list) => list.shrink_to_fit(),
        }
    }

    #[inline(always)]
    pub(crate) fn around(&self, index: usize, width: usize) -> [f64; 9] {
        let square = match self {
            Self::Whole(list) => square(list, index, width),
            Self::Decimal(list) => square(list, index, width),
        };
        square.unwrap_or_else(|| self.around_near_an_end(index, width))
    }

    #[cold]
    fn around_near_an_end(&self, index: usize, width: usize) -> [f64; 9] {
        std::array::from_fn(|i| self.get((index + i / 3 * width + i % 3).wrapping_sub(width + 1)))
    }
}

/// The extremes among the costs of the open cells.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CostRange {
    pub(crate) least: f64,
    /// How many open cells cost the least.
    pub(crate) cheapest_cells: usize,
    /// No open cell costs more. It is not lowered by an edit.
    pub(crate) greatest: f64,
}

impl CostRange {
    pub(super) const EMPTY: Self =
        Self { least: *POSITIVE_COSTS.end(), cheapest_cells: 0, greatest: 0.0 };

    #[inline]
    pub(super) fn add(&mut self, cost: f64) {
        if cost < self.least {
            self.least = cost;
            self.cheapest_cells = 0;
        }
        self.cheapest_cells += usize::from(cost == self.least);
        self.greatest = self.greatest.max(cost);
    }

    /// Takes a cell out, and returns whether the least cost is still known.
    pub(super) fn remove(&mut self, cost: f64) -> bool {
        self.cheapest_cells -= usize::from(cost == self.least);
        self.cheapest_cells > 0
    }
}
