//! Puzzles of 24 cells in three colours, whose moves permute the cells and whose goal is one colour
//! in eight given cells.
//!
//! The colours do not hinder each other. So one table over the 735,471 placements of a single
//! colour, indexed by combination rank, gives every board's distance as the least of three entries.

use search_core::{
    DistanceTable, Error, Limits, Problem, Ranked, Reversible, SearchResult, Searcher, Space,
    Successors,
};

use crate::bits::ones;
use crate::ranking::combination::MaskRanks;

pub(super) const CELLS: usize = 24;
const CELLS_PER_COLOUR: u32 = 8;
const ALL_CELLS: u32 = (1 << CELLS) - 1;

/// A board, as the set of cells of each colour.
pub(super) type Colours = [u32; 3];

/// Why a text is not a board.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum ParseError {
    #[error("cell {position} is {found:?}, not {}, {} or {}", symbols[0], symbols[1], symbols[2])]
    UnknownSymbol { found: char, position: usize, symbols: [char; 3] },
    #[error("a board has 24 cells, but there are {found}")]
    WrongLength { found: usize },
    #[error("a board has eight of each symbol, but {symbol} is there {count} times")]
    Unbalanced { symbol: char, count: u32 },
}

/// Reads a board row by row, given the symbol of each colour.
pub(super) fn parse(text: &str, symbols: [char; 3]) -> Result<Colours, ParseError> {
    let mut sets = Colours::default();
    let mut cells = 0;
    for found in text.chars().filter(|&c| !c.is_whitespace() && !",;/[]()".contains(c)) {
        let colour = symbols.iter().position(|symbol| symbol.eq_ignore_ascii_case(&found));
        let colour =
            colour.ok_or(ParseError::UnknownSymbol { found, position: cells + 1, symbols })?;
        if cells < CELLS {
            sets[colour] |= 1 << cells;
        }
        cells += 1;
    }
    if cells != CELLS {
        return Err(ParseError::WrongLength { found: cells });
    }
    for (symbol, count) in symbols.into_iter().zip(sets.map(u32::count_ones)) {
        if count != CELLS_PER_COLOUR {
            return Err(ParseError::Unbalanced { symbol, count });
        }
    }
    Ok(sets)
}

/// A move that takes the colours of some cells one step round a ring.
///
/// It is tabulated for every value of each of a set's three bytes, so three look-ups move all
/// eight cells of a colour.
#[derive(Clone, Debug)]
struct Cycle {
    images_by_byte: [[u32; 256]; 3],
}

impl Cycle {
    /// Each cell of `ring` takes the colour of the next, and the last that of the first.
    fn new(ring: &[usize]) -> Self {
        let mut destinations: [usize; CELLS] = std::array::from_fn(|cell| cell);
        for (i, &cell) in ring.iter().enumerate() {
            destinations[ring[(i + 1) % ring.len()]] = cell;
        }
        let image = |set: usize| ones(set as u64).map(|cell| 1 << destinations[cell]).sum();
        let images = |shift: u32| std::array::from_fn(|byte| image(byte << shift));
        Self { images_by_byte: [0, 8, 16].map(images) }
    }

    #[inline(always)]
    fn apply(&self, set: u32) -> u32 {
        let [low, middle, high] = &self.images_by_byte;
        let bytes = set.to_le_bytes().map(usize::from);
        low[bytes[0]] | middle[bytes[1]] | high[bytes[2]]
    }
}

/// A puzzle's moves, as a space over whole boards. An action is the position of its move.
#[derive(Clone, Debug)]
pub(super) struct Cycles(Vec<Cycle>);

impl Space for Cycles {
    type State = Colours;
    type Action = usize;
    type Cost = u32;

    #[inline(always)]
    fn successors(&self, colours: &Colours, next: &mut impl Successors<Self>) {
        let &[first, second, _] = colours;
        for (action, cycle) in self.0.iter().enumerate() {
            let first = cycle.apply(first);
            let second = cycle.apply(second);
            // The third colour has the cells that are left, which saves its look-ups.
            let third = ALL_CELLS ^ first ^ second;
            next.push(action, [first, second, third], 1);
        }
    }
}

/// The abstract space in which only one colour's cells are known.
#[derive(Debug)]
struct Placements {
    cycles: Cycles,
    ranks: MaskRanks,
    sets_by_rank: Vec<u32>,
}

impl Space for Placements {
    type State = u32;
    type Action = ();
    type Cost = u8;

    #[inline(always)]
    fn successors(&self, &set: &u32, next: &mut impl Successors<Self>) {
        for cycle in &self.cycles.0 {
            next.push((), cycle.apply(set), 1);
        }
    }
}

/// Every move has an inverse, so the predecessors are the successors.
impl Reversible for Placements {
    #[inline(always)]
    fn predecessors(&self, set: &u32, previous: &mut impl Successors<Self>) {
        self.successors(set, previous);
    }
}

impl Ranked for Placements {
    fn size(&self) -> usize {
        self.sets_by_rank.len()
    }

    #[inline(always)]
    fn rank(&self, &set: &u32) -> usize {
        self.ranks.rank(set)
    }

    #[inline(always)]
    fn unrank(&self, rank: usize) -> u32 {
        self.sets_by_rank[rank]
    }
}

/// IDA* for one such puzzle, in which every board has a solution.
#[derive(Debug)]
pub(super) struct ColourSolver {
    cycles: Cycles,
    /// The cells that one colour must fill.
    goal: u32,
    /// The fewest moves from each placement of a colour to the goal.
    table: Option<DistanceTable<Placements>>,
}

impl ColourSolver {
    /// Takes the ring of each move, as for [`Cycle::new`]. Every move must have its inverse among them.
    pub(super) fn new(rings: impl IntoIterator<Item = impl AsRef<[usize]>>, goal: u32) -> Self {
        let cycles = Cycles(rings.into_iter().map(|ring| Cycle::new(ring.as_ref())).collect());
        Self { cycles, goal, table: None }
    }

    pub(super) fn with_table(self, limits: &Limits) -> Result<Self, Error> {
        let ranks = MaskRanks::new(CELLS, CELLS_PER_COLOUR as usize);
        let sets_by_rank = ranks.sets().collect();
        let space = Placements { cycles: self.cycles.clone(), ranks, sets_by_rank };
        Ok(Self { table: Some(DistanceTable::build(space, [self.goal], limits)?), ..self })
    }

    pub(super) fn solve(&self, board: Colours, limits: &Limits) -> SearchResult<Cycles> {
        let goal = self.goal;
        let estimate = |colours: &Colours| match &self.table {
            Some(table) => colours
                .iter()
                .filter_map(|set| table.distance(set))
                .min()
                .map_or(u32::MAX, u32::from),
            // This is admissible, since a move brings only one new cell into the goal's cells.
            None => {
                let [a, b, c] = colours.map(|set| (set & goal).count_ones());
                CELLS_PER_COLOUR - a.max(b).max(c)
            }
        };
        let problem = Problem::new(&self.cycles, board).goal(|colours| colours.contains(&goal));
        problem.heuristic(estimate).idastar().assume_solvable().run_within(limits)
    }
}
