//! The moves of a board, and the search for the fewest.

use std::fmt;
use std::marker::PhantomData;

use search_core::{Limits, Outcome, Problem, Searcher, Space, Successors};

use super::board::{Block, Board};
use crate::packed::{Packed, Word};

/// A slide, written like `B+2`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Move {
    /// The block's letter.
    pub block: char,
    /// How many cells it goes right or down; negative for left or up.
    pub steps: i8,
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{}{:+}", self.block, self.steps))
    }
}

const OFFSET_BITS: usize = 3;
const OFFSET_VALUES: usize = 1 << OFFSET_BITS;

/// A state of the search: each block's offset along its line.
type Offsets<W> = Packed<W, OFFSET_BITS>;

/// The positions that a block can take along its line.
struct Track {
    letter: char,
    last_offset: u8,
    cells_by_offset: [u64; OFFSET_VALUES],
}

impl Track {
    fn new(block: &Block, side: usize) -> Self {
        let last_offset = side - block.length;
        let cells_by_offset =
            std::array::from_fn(|offset| block.cells_at(offset.min(last_offset), side));
        Self { letter: block.letter, last_offset: last_offset as u8, cells_by_offset }
    }

    /// The remainder changes no offset, but spares a bounds check.
    #[inline(always)]
    fn cells_at(&self, offset: u8) -> u64 {
        self.cells_by_offset[usize::from(offset) % OFFSET_VALUES]
    }
}

/// A board as a search space, whose states are words of the type `W`.
struct Tracks<W> {
    tracks: Vec<Track>,
    walls: u64,
    word: PhantomData<W>,
}

/// Returns the number of the first block that differs between two states.
#[inline(always)]
fn moved_block<W: Into<u128>>(before: Offsets<W>, after: Offsets<W>) -> usize {
    (before.0.into() ^ after.0.into()).trailing_zeros() as usize / OFFSET_BITS
}

impl<W: Word + Into<u128>> Space for Tracks<W> {
    type State = Offsets<W>;
    type Action = Move;
    type Cost = u32;

    #[inline(always)]
    fn successors(&self, &offsets: &Offsets<W>, next: &mut impl Successors<Self>) {
        let mut occupied = self.walls;
        for (block, track) in self.tracks.iter().enumerate() {
            occupied |= track.cells_at(offsets.get(block));
        }
        let last_moved = next.parent().map(|parent| moved_block(parent, offsets));
        for (block, track) in self.tracks.iter().enumerate() {
            // Two slides of one block in a row could have been one.
            if Some(block) == last_moved {
                continue;
            }
            let from = offsets.get(block);
            let others = occupied ^ track.cells_at(from);
            for step in [1, -1] {
                let mut to = from.wrapping_add_signed(step);
                // The offset -1 wraps round, and so is past the last too.
                while to <= track.last_offset && track.cells_at(to) & others == 0 {
                    let slide = Move { block: track.letter, steps: to as i8 - from as i8 };
                    next.push(slide, offsets.with(block, to), 1);
                    to = to.wrapping_add_signed(step);
                }
            }
        }
    }
}

/// Finds the fewest moves, by breadth-first search.
///
/// Time and memory grow with the number of positions that the blocks can reach. A board with no
/// solution is [`Exhausted`](Outcome::Exhausted) once all of them have been seen. The
/// [module](crate::blocks) has an example.
///
/// # Errors
///
/// [`TooManyStates`](search_core::Error::TooManyStates) at most, which no valid puzzle reaches.
pub fn solve(
    board: &Board,
    limits: &Limits,
) -> Result<Outcome<Vec<Move>, u32>, search_core::Error> {
    // The 18 blocks of the usual board fit the smaller word, which is faster and takes less memory.
    if board.blocks.len() <= Offsets::<u64>::CELLS {
        solve_in::<u64>(board, limits)
    } else {
        solve_in::<u128>(board, limits)
    }
}

fn solve_in<W: Word + Into<u128>>(
    board: &Board,
    limits: &Limits,
) -> Result<Outcome<Vec<Move>, u32>, search_core::Error> {
    let mut start = Offsets::<W>::default();
    let mut tracks = Vec::new();
    for (number, block) in board.blocks.iter().enumerate() {
        start = start.with(number, block.offset() as u8);
        tracks.push(Track::new(block, board.side));
    }
    let exit = tracks[board.red].last_offset;
    let space = Tracks { tracks, walls: board.walls, word: PhantomData };
    let problem = Problem::new(space, start).goal(|offsets| offsets.get(board.red) == exit);
    let outcome = problem.bfs().run_within(limits)?;
    Ok(outcome.map(|path| path.actions().to_vec(), |cost| cost))
}
