//! A checked arrangement of tiles, and the parity rule that says which others it can reach.

use std::fmt;

use super::error::Error;
use super::moves::Move;
use super::size::Size;

/// Each tile from 1 up, and the blank as 0, in a cell of its own. It is displayed as a grid.
///
/// # Examples
///
/// ```
/// use puzzles::tiles::{Board, Move};
///
/// let mut board: Board = "1 2 3/4 0 5".parse()?;
/// assert_eq!(board.slide(Move::Right), Some(5));
/// assert_eq!(board, Board::blank_last(board.size()));
/// assert_eq!(board.to_string(), "1 2 3\n4 5 .");
/// # Ok::<(), puzzles::tiles::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[doc(alias("15-puzzle", "8-puzzle", "n-puzzle"))]
pub struct Board {
    size: Size,
    tiles: Vec<u16>,
    /// The cell of tile 0.
    blank: usize,
}

impl Board {
    /// Checks the tiles of a board, given row by row.
    ///
    /// # Errors
    ///
    /// [`Error::WrongCount`], or else the first tile that is [`Error::OutOfRange`] or
    /// [`Error::Repeated`].
    pub fn new(size: Size, tiles: &[u16]) -> Result<Self, Error> {
        let tiles: Vec<u64> = tiles.iter().map(|&tile| tile.into()).collect();
        Self::checked(size, &tiles)
    }

    /// Like [`new`](Self::new), for numbers as large as a text may hold, so that an error can
    /// quote them.
    pub(super) fn checked(size: Size, tiles: &[u64]) -> Result<Self, Error> {
        if tiles.len() != size.cells() {
            return Err(Error::WrongCount { size, found: tiles.len() });
        }
        let largest = size.cells() as u16 - 1;
        let mut is_present = vec![false; tiles.len()];
        let mut first_bad_tile = None;
        // The whole list is read even after a bad tile, to learn which tile is missing.
        for &tile in tiles {
            if tile <= largest.into() && !is_present[tile as usize] {
                is_present[tile as usize] = true;
            } else if first_bad_tile.is_none() {
                first_bad_tile = Some(tile);
            }
        }
        let Some(tile) = first_bad_tile else {
            return Ok(Self::trusted(size, tiles.iter().map(|&tile| tile as u16).collect()));
        };
        let missing = is_present.iter().take_while(|&&is_present| is_present).count() as u16;
        if tile > largest.into() {
            Err(Error::OutOfRange { tile, largest, missing })
        } else {
            Err(Error::Repeated { tile: tile as u16, missing })
        }
    }

    /// Takes tiles that are known to be a permutation of `0..size.cells()`.
    pub(super) fn trusted(size: Size, tiles: Vec<u16>) -> Self {
        debug_assert_eq!(tiles.len(), size.cells());
        let blank = tiles.iter().position(|&tile| tile == 0).expect("a permutation holds 0");
        Self { size, tiles, blank }
    }

    /// Returns the goal `1 2 3/4 5 6/7 8 0` of this size.
    pub fn blank_last(size: Size) -> Self {
        Self::trusted(size, (1..size.cells() as u16).chain([0]).collect())
    }

    /// Returns the goal `0 1 2/3 4 5/6 7 8` of this size.
    pub fn blank_first(size: Size) -> Self {
        Self::trusted(size, (0..size.cells() as u16).collect())
    }

    /// Returns the goal `1 2 3/8 0 4/7 6 5` of this size: clockwise from the top left.
    pub fn spiral(size: Size) -> Self {
        const CLOCKWISE: [Move; 4] = [Move::Right, Move::Down, Move::Left, Move::Up];
        let mut tiles = vec![0; size.cells()];
        let mut cell = 0;
        let mut turns = 0;
        for tile in 1..size.cells() as u16 {
            tiles[cell] = tile;
            // Go straight ahead, and turn at the edge or at a cell that is filled.
            cell = loop {
                match size.neighbour(cell, CLOCKWISE[turns % CLOCKWISE.len()]) {
                    Some(next) if tiles[next] == 0 => break next,
                    _ => turns += 1,
                }
            };
        }
        Self::trusted(size, tiles)
    }

    /// Returns endless boards drawn uniformly from those that can reach `goal`.
    pub fn random(goal: &Self, seed: u64) -> impl Iterator<Item = Self> {
        let mut rng = fastrand::Rng::with_seed(seed);
        std::iter::repeat_with(move || {
            let mut tiles = goal.tiles.clone();
            rng.shuffle(&mut tiles);
            let mut board = Self::trusted(goal.size, tiles);
            if !board.parity_to(goal).is_solvable() {
                // Swapping two tiles pairs each unsolvable board with one solvable one, so the
                // draw stays uniform. They are the first two, or the next if the blank is there.
                let first = if board.blank < 2 { 2 } else { 0 };
                board.tiles.swap(first, first + 1);
            }
            board
        })
    }

    /// Returns the width and height.
    pub fn size(&self) -> Size {
        self.size
    }

    /// Returns the tile in each cell, row by row.
    #[inline]
    pub fn tiles(&self) -> &[u16] {
        &self.tiles
    }

    /// Returns the blank's position in [`tiles`](Self::tiles).
    #[inline]
    pub fn blank(&self) -> usize {
        self.blank
    }

    /// Moves the blank and returns the tile that was pushed, or `None` at the edge.
    #[inline]
    pub fn slide(&mut self, direction: Move) -> Option<u16> {
        let from = self.size.neighbour(self.blank, direction)?;
        Some(self.slide_from(from))
    }

    /// Slides the tile in the cell `from`, which is beside the blank, and returns that tile.
    #[inline]
    pub(crate) fn slide_from(&mut self, from: usize) -> u16 {
        debug_assert_eq!(self.size.manhattan_distance(from, self.blank), 1);
        let tile = self.tiles[from];
        self.tiles[from] = 0;
        self.tiles[self.blank] = tile;
        self.blank = from;
        tile
    }

    /// Makes the moves, and returns the tiles that they push.
    ///
    /// # Errors
    ///
    /// [`Error::IllegalMove`], with the moves before it made.
    pub fn play(&mut self, moves: &[Move]) -> Result<Vec<u16>, Error> {
        let mut pushed = Vec::with_capacity(moves.len());
        for (&direction, position) in moves.iter().zip(1..) {
            pushed.push(self.slide(direction).ok_or(Error::IllegalMove { direction, position })?);
        }
        Ok(pushed)
    }

    /// Finds out, in linear time, whether `goal` can be reached and why.
    ///
    /// # Errors
    ///
    /// [`Error::GoalSize`].
    ///
    /// # Examples
    ///
    /// ```
    /// use puzzles::tiles::Board;
    ///
    /// let board: Board = "1 2 3/4 5 6/8 7 0".parse()?;
    /// let parity = board.parity(&Board::blank_last(board.size()))?;
    /// assert_eq!((parity.swaps, parity.blank_distance), (1, 0));
    /// assert!(!parity.is_solvable());
    /// # Ok::<(), puzzles::tiles::Error>(())
    /// ```
    #[doc(alias("solvable", "inversions"))]
    pub fn parity(&self, goal: &Self) -> Result<Parity, Error> {
        if self.size != goal.size {
            return Err(Error::GoalSize { board: self.size, goal: goal.size });
        }
        Ok(self.parity_to(goal))
    }

    fn parity_to(&self, goal: &Self) -> Parity {
        let homes = goal.cells_by_tile();
        let mut targets: Vec<_> = self.tiles.iter().map(|&tile| homes[usize::from(tile)]).collect();
        // Each swap sends one tile home, which takes one less than its length for each cycle of the
        // permutation. Counting inversions would give the same parity, but not in linear time.
        let mut swaps = 0;
        for cell in 0..targets.len() {
            while targets[cell] != cell {
                let target = targets[cell];
                targets.swap(cell, target);
                swaps += 1;
            }
        }
        Parity { swaps, blank_distance: self.size.manhattan_distance(self.blank, goal.blank) }
    }

    /// Returns the inverse permutation: the cell of each tile.
    pub(crate) fn cells_by_tile(&self) -> Vec<usize> {
        let mut cells = vec![0; self.tiles.len()];
        for (cell, &tile) in self.tiles.iter().enumerate() {
            cells[usize::from(tile)] = cell;
        }
        cells
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let largest_tile = self.tiles.len() - 1;
        let digits = largest_tile.ilog10() as usize + 1;
        for (cell, &tile) in self.tiles.iter().enumerate() {
            let gap = match self.size.xy(cell) {
                (0, 0) => "",
                (0, _) => "\n",
                _ => " ",
            };
            let label: &dyn fmt::Display = if tile == 0 { &"." } else { &tile };
            write!(f, "{gap}{label:>digits$}")?;
        }
        Ok(())
    }
}

/// Why a goal can or cannot be reached.
///
/// A move is one swap and takes the blank one step. So a goal is reachable only if the two counts
/// here are both even or both odd, and on every board that is also enough (Johnson and Story,
/// "Notes on the '15' Puzzle", American Journal of Mathematics 2, 1879).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Parity {
    /// The fewest swaps of any two cells that turn the board into the goal.
    pub swaps: usize,
    /// The Manhattan distance from the blank to its cell in the goal.
    pub blank_distance: usize,
}

impl Parity {
    /// Returns whether the goal can be reached.
    pub fn is_solvable(self) -> bool {
        self.swaps % 2 == self.blank_distance % 2
    }
}
