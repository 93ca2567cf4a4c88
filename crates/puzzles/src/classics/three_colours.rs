//! Puzzles of 24 cells in three colours, whose moves permute the cells and whose goal is one colour
//! in eight given cells.
//!
//! The colours do not hinder each other. So one table over the 735,471 placements of a single
//! colour, indexed by combination rank, gives every board's distance as the least of three entries.

use search_core::{DistanceTable, Error, Limits, Ranked, Reversible, Space, Successors};

use crate::bits::ones;
use crate::ranking::combination::MaskRanks;

pub(crate) const CELLS: usize = 24;
pub(crate) const CELLS_PER_COLOUR: u32 = 8;
const ALL_CELLS: u32 = (1 << CELLS) - 1;

/// A board, as the set of cells of each colour.
pub(crate) type Colours = [u32; 3];

/// A colour that fills too many or too few cells.
pub(crate) struct Unbalanced {
    pub(crate) colour: usize,
    pub(crate) count: u32,
}

/// Turns the colour of each cell into the cells of each colour.
pub(crate) fn colour_sets(cells: &[usize]) -> Result<Colours, Unbalanced> {
    debug_assert_eq!(cells.len(), CELLS);
    let mut sets = Colours::default();
    for (cell, &colour) in cells.iter().enumerate() {
        sets[colour] |= 1 << cell;
    }
    for (colour, set) in sets.iter().enumerate() {
        let count = set.count_ones();
        if count != CELLS_PER_COLOUR {
            return Err(Unbalanced { colour, count });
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
pub(crate) struct Cycles(Vec<Cycle>);

impl Cycles {
    /// Takes the cells of each move, as for [`Cycle::new`]. Every move must have its inverse among
    /// them.
    pub(crate) fn new(rings: impl IntoIterator<Item = impl AsRef<[usize]>>) -> Self {
        Self(rings.into_iter().map(|ring| Cycle::new(ring.as_ref())).collect())
    }
}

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

/// The fewest moves that bring one colour from each placement to the goal's cells.
#[derive(Debug)]
pub(crate) struct ColourTable(DistanceTable<Placements>);

impl ColourTable {
    pub(crate) fn build(cycles: &Cycles, goal: u32, limits: &Limits) -> Result<Self, Error> {
        let ranks = MaskRanks::new(CELLS, CELLS_PER_COLOUR as usize);
        let sets_by_rank = ranks.sets().collect();
        let space = Placements { cycles: cycles.clone(), ranks, sets_by_rank };
        DistanceTable::build(space, [goal], limits).map(Self)
    }

    /// Returns the fewest moves that bring any colour to the goal; `u32::MAX` if none can get
    /// there.
    pub(crate) fn distance(&self, colours: &Colours) -> u32 {
        match colours.iter().filter_map(|set| self.0.distance(set)).min() {
            Some(moves) => moves.into(),
            None => u32::MAX,
        }
    }
}
