//! The Manhattan distance: the moves that the tiles would need if they could pass through each
//! other.

use search_core::Heuristic;

use crate::tiles::encoding::slide::{Cells, Slide, TABLE_LEN};
use crate::tiles::model::symmetry::CanonicalGoal;

/// A column and a row. It is an array so that an axis can index it.
pub(super) type Xy = [u8; 2];

/// The blank's home lies in no row or column, so that linear conflict skips it without a test.
const NOWHERE: Xy = [u8::MAX; 2];

/// The sum of each tile's distance from home.
pub(crate) struct Manhattan {
    pub(super) xy_by_cell: Vec<Xy>,
    pub(super) home_by_tile: Vec<Xy>,
    /// The distance by tile and cell, for packed boards. For 100 by 100 it would take 100 MB.
    distances: [[u8; TABLE_LEN]; TABLE_LEN],
}

impl Manhattan {
    pub(crate) fn new(goal: CanonicalGoal) -> Self {
        let cells = goal.size.cells();
        let xy = |cell| {
            let (x, y) = goal.size.xy(cell);
            [x as u8, y as u8]
        };
        let home = |tile| if tile == 0 { NOWHERE } else { xy(goal.home(tile)) };
        let mut manhattan = Self {
            xy_by_cell: (0..cells).map(xy).collect(),
            home_by_tile: (0..cells).map(home).collect(),
            distances: [[0; TABLE_LEN]; TABLE_LEN],
        };
        for tile in 1..cells.min(TABLE_LEN) {
            for cell in 0..cells.min(TABLE_LEN) {
                manhattan.distances[tile][cell] = manhattan.compute_distance(tile, cell);
            }
        }
        manhattan
    }

    #[inline(always)]
    fn compute_distance(&self, tile: usize, cell: usize) -> u8 {
        let [x, y] = self.xy_by_cell[cell];
        let [home_x, home_y] = self.home_by_tile[tile];
        if tile == 0 { 0 } else { x.abs_diff(home_x) + y.abs_diff(home_y) }
    }

    /// Returns how far `tile` is from home when it is in `cell`.
    #[inline(always)]
    fn distance<S: Cells>(&self, tile: usize, cell: usize) -> u32 {
        if S::IS_PACKED {
            self.distances[tile % TABLE_LEN][cell % TABLE_LEN].into()
        } else {
            self.compute_distance(tile, cell).into()
        }
    }
}

impl<S: Cells> Heuristic<S, Slide> for Manhattan {
    type Cost = u32;
    type Memo = u32;

    fn evaluate(&self, board: &S) -> (u32, u32) {
        let cells = 0..self.xy_by_cell.len();
        let h = cells.map(|cell| self.distance::<S>(board.tile(cell), cell)).sum();
        (h, h)
    }

    #[inline(always)]
    fn update(&self, parent_h: &u32, slide: &Slide, _child: &S, _slack: u32) -> (u32, u32) {
        let distance = |cell| self.distance::<S>(slide.tile, cell);
        let h = parent_h + distance(slide.to) - distance(slide.from);
        debug_assert_eq!(h.abs_diff(*parent_h), 1);
        (h, h)
    }
}
