//! A grid of open and blocked cells.

use search_core::StopReason;

use super::allocation::try_filled;
use super::bit_planes::{BitPlanes, line_bytes};
use super::cell::{Cell, Point};
use super::error::Error;
use super::moves::Moves;

/// The longest side of a grid. A jump of this length fits the 14 bits that the jump table has for
/// it.
pub(crate) const MAX_SIDE: u32 = 16_384;

/// With fewer open cells than this to each corner, jumps are hardly longer than steps.
const MIN_OPEN_CELLS_PER_CORNER: usize = 6;

/// Open and blocked cells, up to 16,384 by 16,384, with the rule for moving over them.
///
/// It takes half a byte a cell, and two more once any cell has a cost.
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
#[derive(Clone, Debug, PartialEq, Eq)]
#[doc(alias("GridMap", "OccupancyGrid", "TileMap"))]
pub struct Grid {
    width: u32,
    height: u32,
    moves: Moves,
    pub(crate) planes: BitPlanes,
    /// The cost of entering each cell, less one; empty until one is set.
    surcharges: Vec<u16>,
    /// The [water](Self::is_water), as the open cells of a second grid. No returned path has both
    /// water and land, so a search needs only one of the two grids.
    water: Option<Box<Grid>>,
    // Every edit keeps these counts right, so that a query can choose its method in constant time.
    open_cells: usize,
    /// The squares of 2 by 2 cells of which exactly one is blocked. Jump points lie beside them.
    corners: usize,
    surcharged_cells: usize,
}

/// Packs a grid's rows as they come, so that a reader need not keep its file.
pub(crate) struct GridBuilder {
    bytes: Vec<u8>,
    /// The cost of each cell less one, up to the last row that has a cost above 1.
    surcharges: Vec<u16>,
    width: u32,
    height: u32,
}

impl GridBuilder {
    pub(crate) fn new(width: u32) -> Self {
        let top_border = vec![0; line_bytes(width as usize)];
        Self { bytes: top_border, surcharges: Vec::new(), width, height: 0 }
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

    /// Adds a row by the cost of entering each cell, where 0 is a wall.
    pub(crate) fn push_costs(&mut self, costs: &[u16]) -> Result<(), StopReason> {
        debug_assert_eq!(costs.len(), self.width as usize);
        if costs.iter().max().is_some_and(|&highest| highest > 1) {
            let cells_above = self.height as usize * costs.len();
            let missing = cells_above + costs.len() - self.surcharges.len();
            self.surcharges.try_reserve(missing).map_err(|_| StopReason::Memory)?;
            self.surcharges.resize(cells_above, 0);
            self.surcharges.extend(costs.iter().map(|cost| cost.saturating_sub(1)));
        }
        self.push_row(|x| costs[x as usize] > 0)
    }

    pub(crate) fn finish(self) -> Result<Grid, StopReason> {
        let Self { bytes, mut surcharges, width, height } = self;
        if !surcharges.is_empty() {
            let cells = width as usize * height as usize;
            surcharges
                .try_reserve_exact(cells - surcharges.len())
                .map_err(|_| StopReason::Memory)?;
            surcharges.resize(cells, 0);
            surcharges.shrink_to_fit();
        }
        let surcharged_cells = surcharges.iter().filter(|&&surcharge| surcharge > 0).count();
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
            surcharges,
            water: None,
            open_cells,
            corners,
            surcharged_cells,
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

    /// Returns what a straight step into `point` costs, or `None` off the grid. A diagonal step
    /// costs √2 times that.
    pub fn cost(&self, point: Point) -> Option<u16> {
        self.locate(point).ok().map(|cell| self.entry_cost(cell))
    }

    /// Sets the [cost](Self::cost) of a cell. While any is above 1, paths are found by A* over
    /// single steps, which a [`Prepared`](crate::Prepared) grid guides by landmarks.
    ///
    /// # Errors
    ///
    /// [`Error::OffMap`], [`Error::FreeCell`] for a cost of 0, or [`Error::Stopped`] if the system
    /// has no memory for the costs.
    #[doc(alias("terrain", "weight"))]
    pub fn set_cost(&mut self, point: Point, cost: u16) -> Result<(), Error> {
        let index = self.index(self.locate(point)?);
        if let Some(water) = self.water.as_mut().filter(|water| water.is_open(point)) {
            water.set_cost(point, cost)?;
        }
        if cost == 0 {
            return Err(Error::FreeCell { point });
        }
        if self.surcharges.is_empty() {
            self.surcharges = try_filled(0, self.cell_count())?;
        }
        self.surcharged_cells -= usize::from(self.surcharges[index] > 0);
        self.surcharges[index] = cost - 1;
        self.surcharged_cells += usize::from(cost > 1);
        Ok(())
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

    #[inline(always)]
    pub(crate) fn entry_cost(&self, cell: Cell) -> u16 {
        let surcharge = self.surcharges.get(self.index(cell)).copied().unwrap_or(0);
        surcharge + 1
    }

    /// Returns whether the 3 by 3 cells around one all cost the same. It is false for a cell on the
    /// edge of the grid.
    #[inline(always)]
    pub(crate) fn is_level_around(&self, cell: Cell) -> bool {
        let width = self.width as usize;
        let is_inside =
            (2..width).contains(&cell.x()) && (2..self.height as usize).contains(&cell.y());
        if !is_inside {
            return false;
        }
        let middle = self.index(cell);
        let Some(rows) = self.surcharges.get(middle - width - 1..middle + width + 2) else {
            return true;
        };
        let own = rows[width + 1];
        let mut differences = 0;
        for first in [0, width, 2 * width] {
            for surcharge in &rows[first..first + 3] {
                differences |= surcharge ^ own;
            }
        }
        differences == 0
    }

    /// Returns whether every cell costs 1.
    pub fn is_uniform(&self) -> bool {
        self.surcharged_cells == 0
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
