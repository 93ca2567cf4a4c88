//! A puzzle in which only some pieces are distinguished, as a space for a pattern database.

use std::fmt;
use std::sync::Arc;

use search_core::pdb::{Abstraction, PdbBuilder};
use search_core::{Ranked, Reversible, Space, Successors};

use super::arrangement::Arrangement;
use super::error::Error;
use super::pattern_ranks::{CellLanes, LANES, PatternRanks};
use super::position::Position;
use super::rules::Rules;

/// A set of places fits one word.
pub(super) const MAX_PATTERN_PLACES: usize = u64::BITS as usize;

/// A list with an entry for any place or cell, so that an index taken modulo its length needs no check.
pub(super) type ByPlace<T> = [T; MAX_PATTERN_PLACES];

/// The cell of each piece in the goal.
pub(super) const SOLVED: ByPlace<u8> = {
    let mut cells = [0; MAX_PATTERN_PLACES];
    let mut piece = 0;
    while piece < MAX_PATTERN_PLACES {
        cells[piece] = piece as u8;
        piece += 1;
    }
    cells
};

/// The abstraction of a [`Puzzle`](super::Puzzle) that keeps some of its pieces, and forgets the rest.
///
/// Its states are the ranks of their placements, whatever their orientations, and an action is the index
/// of a move.
///
/// # Examples
///
/// ```
/// use puzzles::permutation::{Move, Puzzle};
/// use search_core::pdb::{Encoding, Max};
/// use search_core::{Limits, Problem, Searcher};
///
/// let flips = (2..=8).map(|top| Move::new(top, (0..top).rev().chain(top..8)));
/// let pancakes = Puzzle::<8>::new(1..=8, flips)?;
/// let large = pancakes.pattern(5..=8)?.table().encoding(Encoding::Nibble).build(&Limits::new())?;
/// let small = pancakes.pattern(1..=4)?.table().build(&Limits::new())?;
///
/// let start = pancakes.position([2, 4, 6, 8, 1, 3, 5, 7])?;
/// let problem = Problem::new(&pancakes, start).goal_states([pancakes.goal()]);
/// let guided = problem.clone().with_heuristic(Max([large, small])).astar().run()?;
/// assert_eq!(guided.cost(), problem.bfs().run()?.cost());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Pattern {
    rules: Arc<Rules>,
    /// The kept classes, in rising order.
    pub(super) classes: Vec<usize>,
    ranks: PatternRanks,
    /// For each [`LANES`] moves and each cell, where they take its piece; and where they bring it from.
    images: Vec<ByPlace<CellLanes>>,
    preimages: Vec<ByPlace<CellLanes>>,
}

impl Pattern {
    /// Keeps these classes.
    pub(super) fn new(rules: &Arc<Rules>, mut classes: Vec<usize>) -> Result<Self, Error> {
        if rules.places() > MAX_PATTERN_PLACES {
            return Err(Error::TooLargeForPattern { limit: MAX_PATTERN_PLACES });
        }
        classes.sort_unstable();
        classes.dedup();
        let ranks = ranks_of(rules, &classes).ok_or(Error::PatternTooLarge)?;
        let images: Vec<_> = rules.inverse_moves.iter().map(|step| sources(rules, step)).collect();
        let preimages: Vec<_> = rules.moves.iter().map(|step| sources(rules, step)).collect();
        Ok(Self {
            rules: Arc::clone(rules),
            classes,
            ranks,
            images: images.chunks(LANES).map(side_by_side).collect(),
            preimages: preimages.chunks(LANES).map(side_by_side).collect(),
        })
    }

    /// Begins the table of its distances to the goal.
    pub fn table(&self) -> PdbBuilder<Self> {
        PdbBuilder::new(self.clone(), [self.goal()]).without_gaps()
    }

    /// Returns the labels of the kept pieces, in the order of their places in the goal.
    pub fn pieces(&self) -> Vec<&str> {
        let Rules { goal, classes, cell_of_place, class_of_cell, .. } = &*self.rules;
        let at_home = cell_of_place.iter().map(|&cell| class_of_cell[usize::from(cell)]);
        let kept = at_home.filter(|class| self.classes.contains(class));
        kept.map(|class| goal.kinds[classes[class].kind].label.as_str()).collect()
    }

    /// Returns the rank under which its table has the [distance](search_core::pdb::Pdb::distance) of a
    /// position, or `None` if a piece is on a place from which it can never get home.
    #[inline]
    pub fn rank_of<const N: usize>(&self, position: &Position<N>) -> Option<usize> {
        let mut cells = SOLVED;
        let cell_of_place = &self.rules.cell_of_place;
        self.rules
            .number_pieces(&position.0, |piece, place| cells[piece] = cell_of_place[place] as u8)?;
        Some(self.rank_cells(&cells))
    }

    /// Returns the rank of a placement, given the cell of every kept piece.
    #[inline(always)]
    pub(super) fn rank_cells(&self, cells: &ByPlace<u8>) -> usize {
        match cells.first_chunk::<16>() {
            Some(few) if self.rules.places() <= few.len() => self.ranks.rank(few),
            _ => self.ranks.rank(cells),
        }
    }

    /// Returns a text that lists all that the table depends on. Stored tables are found by this name,
    /// so its form may never change.
    pub(super) fn name(&self) -> String {
        let mut name = String::from("permutation pattern; pieces");
        for &class in &self.classes {
            let pieces = &self.rules.classes[class].pieces;
            name += &format!(" {}..{}", pieces.start, pieces.end);
        }
        for step in &self.rules.inverse_moves {
            name += "; move";
            for image in &sources(&self.rules, step)[..self.rules.places()] {
                name += &format!(" {image}");
            }
        }
        name
    }

    /// Calls `visit` with each move and the rank that it leads to.
    #[inline(always)]
    pub(super) fn for_each_after(&self, rank: usize, visit: impl FnMut(usize, usize)) {
        self.neighbours(rank, &self.images, visit);
    }

    /// Calls `visit` with each move and the rank that it leads from.
    #[inline(always)]
    pub(super) fn for_each_before(&self, rank: usize, visit: impl FnMut(usize, usize)) {
        self.neighbours(rank, &self.preimages, visit);
    }

    pub(super) fn goal(&self) -> usize {
        self.rank_cells(&SOLVED)
    }

    #[inline(always)]
    fn neighbours(
        &self,
        rank: usize,
        moves: &[ByPlace<CellLanes>],
        visit: impl FnMut(usize, usize),
    ) {
        match self.rules.places() {
            ..=16 => self.neighbours_among::<16>(rank, moves, visit),
            17..=32 => self.neighbours_among::<32>(rank, moves, visit),
            _ => self.neighbours_among::<MAX_PATTERN_PLACES>(rank, moves, visit),
        }
    }

    /// `N` is at least the number of places. The smaller it is, the less there is to clear.
    #[inline(always)]
    fn neighbours_among<const N: usize>(
        &self,
        rank: usize,
        moves: &[ByPlace<CellLanes>],
        mut visit: impl FnMut(usize, usize),
    ) {
        let mut cells = [0u8; N];
        let mut pieces = 0;
        self.ranks.unrank::<N>(
            rank,
            #[inline(always)]
            |cell| {
                cells[pieces] = cell as u8;
                pieces += 1;
            },
        );
        let mut moved = [CellLanes::ZERO; N];
        for (group, images) in moves.iter().enumerate() {
            for (moved, &cell) in moved.iter_mut().zip(&cells[..pieces]) {
                *moved = images[usize::from(cell) % MAX_PATTERN_PLACES];
            }
            let actions = group * LANES..self.rules.moves.len();
            for (action, rank) in actions.zip(self.ranks.rank_lanes(&moved)) {
                visit(action, rank);
            }
        }
    }
}

/// Numbers the placements of some classes, given in rising order, unless that would overflow.
pub(super) fn ranks_of(rules: &Rules, classes: &[usize]) -> Option<PatternRanks> {
    PatternRanks::new(&Vec::from_iter(classes.iter().map(|&class| &rules.classes[class])))
}

/// Returns the cell from which a move brings a piece to each cell.
fn sources(rules: &Rules, step: &Arrangement) -> ByPlace<u8> {
    let mut cells = SOLVED;
    for (cell, &place) in cells.iter_mut().zip(&rules.place_of_cell) {
        *cell = rules.cell_of_place[usize::from(step.pieces[usize::from(place)])] as u8;
    }
    cells
}

/// Turns up to [`LANES`] permutations into one SIMD lane each. Spare lanes repeat the first.
fn side_by_side(moves: &[ByPlace<u8>]) -> ByPlace<CellLanes> {
    let image = |lane: usize, cell: usize| moves.get(lane).unwrap_or(&moves[0])[cell].cast_signed();
    std::array::from_fn(|cell| {
        CellLanes::from(std::array::from_fn::<_, LANES, _>(|lane| image(lane, cell)))
    })
}

impl Space for Pattern {
    type State = usize;
    type Action = usize;
    type Cost = u32;

    #[inline(always)]
    fn successors(&self, &rank: &usize, next: &mut impl Successors<Self>) {
        self.for_each_after(
            rank,
            #[inline(always)]
            |action, rank| next.push(action, rank, 1),
        );
    }

    fn has_equal_costs(&self) -> bool {
        true
    }
}

impl Reversible for Pattern {
    #[inline(always)]
    fn predecessors(&self, &rank: &usize, previous: &mut impl Successors<Self>) {
        self.for_each_before(
            rank,
            #[inline(always)]
            |action, rank| previous.push(action, rank, 1),
        );
    }
}

impl Ranked for Pattern {
    #[inline(always)]
    fn size(&self) -> usize {
        self.ranks.size
    }

    #[inline(always)]
    fn rank(&self, &rank: &usize) -> usize {
        rank
    }

    #[inline(always)]
    fn unrank(&self, rank: usize) -> usize {
        rank
    }
}

impl<const N: usize> Abstraction<Position<N>> for Pattern {
    #[inline]
    fn project(&self, position: &Position<N>) -> usize {
        // A position without a rank has no solution, so any estimate is admissible.
        self.rank_of(position).unwrap_or_else(|| self.goal())
    }
}

impl fmt::Debug for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pattern")
            .field("pieces", &self.pieces())
            .field("size", &self.size())
            .finish()
    }
}
