//! One list of commands that gets a walker out of a room from every start.
//!
//! A command moves the walker one cell unless that is blocked, and any open cell of the outer ring
//! is out. The state is the set of cells where a walker could be, in one word.
//!
//! ```
//! use puzzles::escape::{Command, Room, solve};
//!
//! let room: Room = "1101/1001/1001/1111".parse()?;
//! let solution = solve(&room, &search_core::Limits::new())?.found().unwrap();
//! assert_eq!(solution.path(), &[Command::East, Command::North, Command::North]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::fmt;
use std::str::FromStr;

use search_core::{DistanceTable, Limits, Outcome, Problem, Searcher, Stats, from_fn};

use crate::bits::ones;

/// Whatever a room's size, its cell at `(x, y)` is bit `MAX_SIDE * y + x` of a set.
const MAX_SIDE: usize = 8;
const CELLS: usize = MAX_SIDE * MAX_SIDE;

/// The cell that stands for a walker who has left. It is a corner, so it is never an inner cell.
const OUT: usize = 0;

/// Why a text is not a room.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum ParseError {
    #[error("a room has 1 to 8 rows, not {rows}")]
    BadSize { rows: usize },
    #[error("row {row} is not {side} cells, each 0 for open or 1 for blocked")]
    BadRow { row: usize, side: usize },
}

/// A command. Of equally short lists, the first in this order is chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Command {
    East,
    North,
    South,
    West,
}

const COMMANDS: [Command; 4] = [Command::East, Command::North, Command::South, Command::West];

impl Command {
    /// Returns the rotation to the left that moves every cell of a set this way.
    #[inline(always)]
    fn rotation(self) -> u32 {
        const BY_COMMAND: [usize; 4] = [1, CELLS - MAX_SIDE, MAX_SIDE, CELLS - 1];
        BY_COMMAND[self as usize] as u32
    }
}

impl fmt::Display for Command {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["east", "north", "south", "west"][*self as usize])
    }
}

/// A square room of up to 8 by 8, written as rows of `0` for open and `1` for blocked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Room {
    open: u64,
    /// The open cells within the outer ring.
    inner: u64,
}

impl FromStr for Room {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let rows: Vec<_> = text
            .split(|c: char| c.is_whitespace() || c == '/')
            .filter(|row| !row.is_empty())
            .collect();
        let side = rows.len();
        if !(1..=MAX_SIDE).contains(&side) {
            return Err(ParseError::BadSize { rows: side });
        }
        let mut room = Self { open: 0, inner: 0 };
        for (y, row) in rows.iter().enumerate() {
            if row.len() != side || !row.chars().all(|cell| "01".contains(cell)) {
                return Err(ParseError::BadRow { row: y + 1, side });
            }
            for (x, _) in row.match_indices('0') {
                let cell = 1 << (MAX_SIDE * y + x);
                room.open |= cell;
                if x.min(y) > 0 && x.max(y) < side - 1 {
                    room.inner |= cell;
                }
            }
        }
        Ok(room)
    }
}

impl Room {
    /// Returns where these walkers are after a command, less those who have left.
    #[inline(always)]
    fn obey(&self, walkers: u64, command: Command) -> u64 {
        // Walkers are never on the outer ring, so none is rotated round an edge.
        debug_assert_eq!(walkers & !self.inner, 0);
        let moved = walkers.rotate_left(command.rotation()) & self.open;
        let blocked = walkers & !moved.rotate_right(command.rotation());
        (moved | blocked) & self.inner
    }

    /// Returns where one walker is after a command. Either place may be [`OUT`].
    fn step(&self, cell: usize, command: Command) -> usize {
        match self.obey((1 << cell) & self.inner, command) {
            0 => OUT,
            walker => walker.trailing_zeros() as usize,
        }
    }

    /// Returns the places where a walker can be, [`OUT`] included.
    fn places(&self) -> impl Iterator<Item = usize> {
        ones(self.inner | (1 << OUT))
    }
}

/// The places of two walkers.
type Pair = (usize, usize);

/// The estimate: all walkers need at least as many commands as the hardest two of them do.
struct PairHeuristic {
    /// `hard_partners[h][a]` is the set of cells `b` such that walkers at `a` and `b` need more
    /// than `h` commands to get out. The last row is empty.
    hard_partners: Vec<[u64; CELLS]>,
}

impl PairHeuristic {
    /// Solves the room for every pair, backwards from both being out. Returns `None` if some walker
    /// can never get out.
    fn build(room: &Room) -> Result<Option<Self>, search_core::Error> {
        // For each command and place, the places from which that command leads there.
        let mut origins = [[0u64; CELLS]; COMMANDS.len()];
        for cell in room.places() {
            for command in COMMANDS {
                origins[command as usize][room.step(cell, command)] |= 1 << cell;
            }
        }
        let successors = |&(a, b): &Pair| {
            COMMANDS.map(|command| ((), (room.step(a, command), room.step(b, command)), 1u16))
        };
        let predecessors = |&(a, b): &Pair| {
            let pairs = origins.iter().flat_map(move |origins| all_pairs(origins[a], origins[b]));
            pairs.map(|pair| ((), pair, 1u16))
        };
        let rank = |&(a, b): &Pair| CELLS * a + b;
        let unrank = |rank| (rank / CELLS, rank % CELLS);
        let space = from_fn(successors).with_predecessors(predecessors).with_ranks(
            CELLS * CELLS,
            rank,
            unrank,
        );
        let table = DistanceTable::build(space, [(OUT, OUT)], &Limits::new())?;

        let mut hard_partners = vec![[0; CELLS]];
        for a in room.places() {
            for b in room.places() {
                let Some(distance) = table.distance(&(a, b)) else { return Ok(None) };
                let distance = usize::from(distance);
                if hard_partners.len() <= distance {
                    hard_partners.resize(distance + 1, [0; CELLS]);
                }
                for partners in &mut hard_partners[..distance] {
                    partners[a] |= 1 << b;
                }
            }
        }
        Ok(Some(Self { hard_partners }))
    }

    /// One AND tests a walker against all others, and `h` only rises. So this takes a step for each
    /// walker and for each unit of `h`, rather than one for each pair.
    #[inline(always)]
    fn estimate(&self, walkers: u64) -> u32 {
        let mut h = 0;
        for cell in ones(walkers) {
            while self.hard_partners[h][cell] & walkers != 0 {
                h += 1;
            }
        }
        h as u32
    }
}

fn all_pairs(firsts: u64, seconds: u64) -> impl Iterator<Item = Pair> {
    ones(firsts).flat_map(move |a| ones(seconds).map(move |b| (a, b)))
}

/// Finds the shortest list, by IDA* under the exact distance of the hardest pair of walkers.
///
/// Of equally short lists it is the first in the order of [`Command`]. A room in which some walker
/// is shut in is [`Exhausted`](Outcome::Exhausted) without a search. Memory is a table of 4,096
/// pairs; time can grow exponentially with the length of the list. The [module](self) has an
/// example.
///
/// # Errors
///
/// [`TooManyStates`](search_core::Error::TooManyStates) at most, which no valid puzzle reaches.
#[doc(alias("conformant planning", "sensorless"))]
pub fn solve(
    room: &Room,
    limits: &Limits,
) -> Result<Outcome<Vec<Command>, u32>, search_core::Error> {
    let Some(heuristic) = PairHeuristic::build(room)? else {
        return Ok(Outcome::Exhausted(Stats::default()));
    };
    let space =
        from_fn(|&walkers: &u64| COMMANDS.map(|command| (command, room.obey(walkers, command), 1)));
    let problem = Problem::new(space, room.inner)
        .goal(|&walkers| walkers == 0)
        .heuristic(|&walkers| heuristic.estimate(walkers));
    let outcome = problem.idastar().run_within(limits)?;
    Ok(outcome.map(|path| path.actions().to_vec(), |cost| cost))
}
