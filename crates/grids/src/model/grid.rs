//! A grid of open and blocked cells.

use std::sync::OnceLock;

use search_core::StopReason;

use super::bit_planes::{BitPlanes, line_bytes};
use super::cell::{Cell, Point};
use super::costs::{CostRange, Costs, Step};
use super::error::Error;
use super::grid_costs::check_cost;
use super::moves::Moves;

/// The longest side of a grid. A jump of this length fits the 14 bits that the jump table has for
/// it.
pub const MAX_SIDE: u32 = 16_384;

/// With fewer open cells than this to each corner, jumps are hardly longer than steps.
const MIN_OPEN_CELLS_PER_CORNER: usize = 6;

/// Open and blocked cells, up to 16,384 by 16,384, with the rule for moving over them.
///
/// It takes half a byte a cell, and two more once any cell has a cost, or eight once a cost is not a whole
/// number up to 65,535.
///
/// # Examples
///
/// ```
/// use grids::{Grid, Moves, Point};
///
/// let rows = [b"..#", b"#.."];
/// let grid = Grid::from_fn(3, 2, |Point { x, y }| rows[y as usize][x as usize] == b'.')?;
/// let grid = grid.with_moves(Moves::Four);
/// assert!(!grid.is_open(Point::new(2, 0)));
/// # Ok::<(), grids::Error>(())
/// ```
#[derive(Clone, Debug)]
#[doc(alias("Raster", "GridMap", "OccupancyGrid", "TileMap"))]
pub struct Grid {
    width: u32,
    height: u32,
    moves: Moves,
    pub(crate) planes: BitPlanes,
    step: Step,
    pub(super) costs: Costs,
    /// The [water](Self::is_water), as the open cells of a second grid. No returned path has both
    /// water and land, so a search needs only one of the two grids.
    pub(super) water: Option<Box<Grid>>,
    // Every edit keeps these counts right, so that a query can choose its method in constant time.
    pub(super) open_cells: usize,
    /// The squares of 2 by 2 cells of which exactly one is blocked. Jump points lie beside them.
    corners: usize,
    /// Found again only after an edit has taken the last of the cheapest cells.
    pub(super) range: OnceLock<CostRange>,
}

/// Grids are equal if they have the same rules, walls and water, and their open cells the same costs.
impl PartialEq for Grid {
    fn eq(&self, other: &Self) -> bool {
        let outline = |grid: &Self| (grid.width, grid.height, grid.moves, grid.step);
        let agree = |cell| !self.planes.is_open(cell) || self.cost_of(cell) == other.cost_of(cell);
        outline(self) == outline(other)
            && self.planes == other.planes
            && self.water == other.water
            && self.cells().all(agree)
    }
}

impl Eq for Grid {}

/// Packs a grid's rows as they come, so that a reader need not keep its file.
pub(crate) struct GridBuilder {
    bytes: Vec<u8>,
    costs: Costs,
    width: u32,
    height: u32,
    /// The most rows that there will be, so that the costs do not grow beyond them.
    max_height: u32,
}

impl GridBuilder {
    pub(crate) fn new(width: u32) -> Self {
        let top_border = vec![0; line_bytes(width as usize)];
        Self { bytes: top_border, costs: Costs::default(), width, height: 0, max_height: MAX_SIDE }
    }

    /// Adds a row, calling `is_open` for each x in turn.
    pub(crate) fn push_row(
        &mut self,
        mut is_open: impl FnMut(u32) -> bool,
    ) -> Result<(), StopReason> {
        let width = self.width;
        let pack_byte = |index: u32| {
            let mut byte = 0;
            for bit in 0..8 {
                // The first bit of a line is the border's, whose x wraps out of range.
                let x = (8 * index + bit).wrapping_sub(1);
                byte |= u8::from(x < width && is_open(x)) << bit;
            }
            byte
        };
        let row_bytes = line_bytes(width as usize);
        self.bytes.try_reserve(row_bytes).map_err(|_| StopReason::Memory)?;
        self.bytes.extend((0..row_bytes as u32).map(pack_byte));
        self.height += 1;
        Ok(())
    }

    /// Adds a row by the valid cost of each cell, where infinity is a wall.
    pub(crate) fn push_costs(&mut self, costs: &[f64]) -> Result<(), StopReason> {
        debug_assert_eq!(costs.len(), self.width as usize);
        let cells_above = self.height as usize * costs.len();
        let most_cells = self.max_height as usize * costs.len();
        self.costs.push_row(cells_above, costs, most_cells)?;
        self.push_row(|x| costs[x as usize].is_finite())
    }

    pub(crate) fn finish(self) -> Result<Grid, StopReason> {
        let Self { bytes, mut costs, width, height, .. } = self;
        costs.shrink_to_fit();
        debug_assert!(is_valid_side(width));
        debug_assert!(is_valid_side(height));
        let open_cells = bytes.iter().map(|byte| byte.count_ones() as usize).sum();
        let planes = BitPlanes::new(bytes, width as usize, height as usize)?;
        let corners =
            (0..=height as usize).map(|y| corners_between(planes.row(y), planes.row(y + 1))).sum();
        Ok(Grid {
            width,
            height,
            moves: Moves::default(),
            planes,
            step: Step::default(),
            costs,
            water: None,
            open_cells,
            corners,
            range: OnceLock::new(),
        })
    }
}

fn is_valid_side(side: u32) -> bool {
    (1..=MAX_SIDE).contains(&side)
}

/// Counts the corners between two rows, eight squares at a time.
fn corners_between(upper: &[u8], lower: &[u8]) -> usize {
    let one_to_the_right = |row: &[u8], i: usize| {
        let next_byte = row.get(i + 1).copied().unwrap_or(0);
        (row[i] >> 1) | (next_byte << 7)
    };
    let mut corners = 0;
    for (i, (&upper_left, &lower_left)) in upper.iter().zip(lower).enumerate() {
        let upper_right = one_to_the_right(upper, i);
        let lower_right = one_to_the_right(lower, i);
        let one_wall_below = upper_left & upper_right & (lower_left ^ lower_right);
        let one_wall_above = lower_left & lower_right & (upper_left ^ upper_right);
        corners += (one_wall_below | one_wall_above).count_ones() as usize;
    }
    corners
}

impl Grid {
    /// Returns a grid whose cells are all open, with 8-way moves that cut no corners.
    ///
    /// # Errors
    ///
    /// [`Error::BadSize`], or [`Error::Stopped`] if the system has no memory for it.
    pub fn new(width: u32, height: u32) -> Result<Self, Error> {
        Self::from_fn(width, height, |_| true)
    }

    /// Returns a grid whose open cells are those that pass a test, asked row by row.
    ///
    /// # Errors
    ///
    /// [`Error::BadSize`], or [`Error::Stopped`] if the system has no memory for it.
    pub fn from_fn(
        width: u32,
        height: u32,
        mut is_open: impl FnMut(Point) -> bool,
    ) -> Result<Self, Error> {
        if !is_valid_side(width) || !is_valid_side(height) {
            return Err(Error::BadSize { width, height });
        }
        let mut builder = GridBuilder::new(width);
        for y in 0..height {
            builder.push_row(|x| is_open(Point { x, y }))?;
        }
        Ok(builder.finish()?)
    }

    /// Returns a grid with the [cost](Self::set_cost) of each cell, asked row by row. An infinite cost is a wall.
    ///
    /// # Errors
    ///
    /// [`Error::BadSize`], [`Error::BadCost`], or [`Error::Stopped`] if the system has no memory for it.
    ///
    /// # Examples
    ///
    /// ```
    /// use grids::{Finder, Grid, Point, Step};
    ///
    /// let friction = [0.5, 2.5, 1.0];
    /// let grid = Grid::from_costs(3, 1, |point| friction[point.x as usize])?;
    /// let cost = |grid| Finder::new().find(grid, Point::new(0, 0), Point::new(2, 0)).unwrap().cost();
    /// assert_eq!(cost(grid.clone()), Some(3.5));
    /// assert_eq!(cost(grid.with_step(Step::Mean)), Some(3.25));
    /// # Ok::<(), grids::Error>(())
    /// ```
    pub fn from_costs(
        width: u32,
        height: u32,
        mut cost: impl FnMut(Point) -> f64,
    ) -> Result<Self, Error> {
        if !is_valid_side(width) || !is_valid_side(height) {
            return Err(Error::BadSize { width, height });
        }
        let mut builder = GridBuilder { max_height: height, ..GridBuilder::new(width) };
        let mut row = vec![0.0; width as usize];
        for y in 0..height {
            for (slot, x) in row.iter_mut().zip(0..) {
                let point = Point { x, y };
                *slot = check_cost(point, cost(point))?;
            }
            builder.push_costs(&row)?;
        }
        Ok(builder.finish()?)
    }

    /// Sets which cells a step is charged for.
    #[must_use]
    pub fn with_step(self, step: Step) -> Self {
        let water = self.water.map(|water| Box::new(water.with_step(step)));
        Self { step, water, ..self }
    }

    /// Returns which cells a step is charged for.
    #[inline]
    pub fn step(&self) -> Step {
        self.step
    }

    /// Replaces the open cells by those of another grid of this size.
    pub(super) fn with_walls_of(self, other: Self) -> Self {
        let Self { planes, open_cells, corners, range, .. } = other;
        Self { planes, open_cells, corners, range, ..self }
    }

    pub(super) fn take_water(&mut self) -> Option<Self> {
        self.water.take().map(|water| *water)
    }

    /// Sets the rule for moving.
    #[must_use]
    pub fn with_moves(self, moves: Moves) -> Self {
        let water = self.water.map(|water| Box::new(water.with_moves(moves)));
        Self { moves, water, ..self }
    }

    /// Returns the rule for moving.
    #[inline]
    pub fn moves(&self) -> Moves {
        self.moves
    }

    /// Returns the number of columns.
    #[inline]
    pub fn width(&self) -> u32 {
        self.width
    }

    /// Returns the number of rows.
    #[inline]
    pub fn height(&self) -> u32 {
        self.height
    }

    /// Returns whether `point` is on the grid and open land.
    #[inline]
    #[doc(alias("passable", "walkable"))]
    pub fn is_open(&self, point: Point) -> bool {
        self.locate(point).is_ok_and(|cell| self.planes.is_open(cell))
    }

    /// Returns whether `point` is water, as `W` is in a Moving AI map.
    ///
    /// A path that starts on water stays on it, and no path from land enters it. Water is not
    /// [open](Self::is_open), and lies in none of the [`Regions`](crate::Regions).
    pub fn is_water(&self, point: Point) -> bool {
        self.water.as_ref().is_some_and(|water| water.is_open(point))
    }

    /// Makes water of the open cells of another grid, which must all be blocked in this one.
    pub(crate) fn set_water(&mut self, water: Self) {
        debug_assert_eq!((water.width, water.height), (self.width, self.height));
        self.water = Some(Box::new(water.with_moves(self.moves)));
    }

    /// Returns the grid of the water, if `start` is on it.
    #[inline]
    pub(crate) fn water_at(&self, start: Point) -> Option<&Self> {
        self.water.as_deref().filter(|water| water.is_open(start))
    }

    /// Returns the grid on which paths from `start` lie: that of the water, or else this one.
    ///
    /// The Moving AI format does not say whether water can be left for land, so from water, all
    /// `others` must be water too.
    pub(crate) fn layer_for(&self, start: Point, others: &[Point]) -> Result<&Self, Error> {
        let Some(water) = self.water_at(start) else { return Ok(self) };
        match others.iter().find(|&&point| !water.is_open(point)) {
            Some(&dry) => Err(Error::LeavesWater { water: start, dry: self.locate(dry)?.point() }),
            None => Ok(water),
        }
    }

    /// Opens or blocks a cell, in constant time. Water becomes land or a wall.
    ///
    /// # Errors
    ///
    /// [`Error::OffMap`].
    pub fn set_open(&mut self, point: Point, open: bool) -> Result<(), Error> {
        let cell = self.locate(point)?;
        if let Some(water) = &mut self.water {
            water.set_open(point, false)?;
        }
        let cost = self.cost_of(cell);
        self.exchange_cost(self.planes.is_open(cell).then_some(cost), open.then_some(cost));
        self.open_cells -= usize::from(self.planes.is_open(cell));
        self.corners -= self.corners_touching(cell);
        self.planes.set_open(cell, open);
        self.open_cells += usize::from(open);
        self.corners += self.corners_touching(cell);
        Ok(())
    }

    /// Counts the corners among the four squares of 2 by 2 that `cell` is part of.
    fn corners_touching(&self, cell: Cell) -> usize {
        const TOP_LEFT_SQUARE: usize = 0b000_011_011;
        const SQUARES: [usize; 4] =
            [TOP_LEFT_SQUARE, TOP_LEFT_SQUARE << 1, TOP_LEFT_SQUARE << 3, TOP_LEFT_SQUARE << 4];
        let around = self.planes.around(cell);
        SQUARES.iter().filter(|&square| (around & square).count_ones() == 3).count()
    }

    /// Returns the cell at `point`, if that is on the grid.
    #[inline]
    pub(crate) fn locate(&self, point: Point) -> Result<Cell, Error> {
        let Self { width, height, .. } = *self;
        if point.x >= width || point.y >= height {
            return Err(Error::OffMap { point, width, height });
        }
        Ok(Cell::at(point))
    }

    /// Returns the cell at `point`, if that is on the grid and open.
    pub(crate) fn locate_open(&self, point: Point) -> Result<Cell, Error> {
        let cell = self.locate(point)?;
        if !self.planes.is_open(cell) {
            return Err(Error::Blocked { point });
        }
        Ok(cell)
    }

    #[inline(always)]
    pub(crate) fn cell_count(&self) -> usize {
        self.width as usize * self.height as usize
    }

    /// Returns a cell's position among the cells, row by row and without the border.
    #[inline(always)]
    pub(crate) fn index(&self, cell: Cell) -> usize {
        debug_assert!(self.locate(cell.point()).is_ok(), "{cell:?} is in the border");
        (cell.y() - 1) * self.width as usize + cell.x() - 1
    }

    /// Returns the number of wall corners, which is roughly the number of jump points.
    pub(crate) fn corners(&self) -> usize {
        self.corners
    }

    /// Returns whether corners are so dense that jumps are slower than steps.
    pub(crate) fn is_noisy(&self) -> bool {
        self.corners * MIN_OPEN_CELLS_PER_CORNER > self.open_cells
    }

    /// Returns the cells row by row.
    pub(crate) fn cells(&self) -> impl DoubleEndedIterator<Item = Cell> + use<> {
        let width = self.width;
        (0..self.height).flat_map(move |y| (0..width).map(move |x| Cell::at(Point { x, y })))
    }
}
