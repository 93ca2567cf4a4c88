//! A puzzle in which only some pieces are distinguished, as a space for a pattern database.

use std::fmt;
use std::sync::Arc;

use search_core::pdb::{Abstraction, PdbBuilder};
use search_core::{Ranked, Reversible, Space, Successors};

use super::group::{MAX_PLACES, inverse};
use super::pattern_ranks::{CellLanes, LANES, PatternRanks};
use super::position::{Locations, Position};
use super::rules::{ByPlace, Rules};

/// The abstraction of a [`Puzzle`](super::Puzzle) that keeps some of its pieces, and forgets the rest.
///
/// Its states are the ranks of their placements, and an action is the index of a move.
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
pub struct Pattern<const N: usize> {
    rules: Arc<Rules>,
    /// The kept classes, in rising order.
    pub(super) classes: Vec<usize>,
    ranks: PatternRanks,
    /// For each [`LANES`] moves and each cell, where they take its piece; and where they bring it from.
    images: Vec<ByPlace<CellLanes>>,
    preimages: Vec<ByPlace<CellLanes>>,
}

impl<const N: usize> Pattern<N> {
    /// Keeps these classes. Returns `None` if the ranks would overflow.
    pub(super) fn new(rules: &Arc<Rules>, mut classes: Vec<usize>) -> Option<Self> {
        classes.sort_unstable();
        classes.dedup();
        let ranks = ranks_of(rules, &classes)?;
        let preimages: Vec<_> = rules.images.iter().map(inverse).collect();
        Some(Self {
            rules: Arc::clone(rules),
            classes,
            ranks,
            images: rules.images.chunks(LANES).map(side_by_side).collect(),
            preimages: preimages.chunks(LANES).map(side_by_side).collect(),
        })
    }

    /// Begins the table of its distances to the goal.
    pub fn table(&self) -> PdbBuilder<Self> {
        PdbBuilder::new(self.clone(), [self.goal()]).without_gaps()
    }

    /// Returns the labels of the kept pieces, in the order of their places in the goal.
    ///
    /// Where pieces look alike but can never reach each other's places, as on a cube's corners and edges,
    /// a [`Solver`](super::Solver) may keep some and not the others. [`Puzzle::pattern`](super::Puzzle::pattern)
    /// keeps all that have a label, and so may make a larger pattern of this list.
    pub fn pieces(&self) -> Vec<&str> {
        let Rules { labels, goal, .. } = &*self.rules;
        let is_kept = |&place: &usize| self.classes.contains(&self.rules.class_at_home(place));
        (0..goal.len())
            .filter(is_kept)
            .map(|place| labels[usize::from(goal[place])].as_str())
            .collect()
    }

    /// Returns the rank under which its table has the [distance](search_core::pdb::Pdb::distance) of a
    /// position, or `None` if a piece is on a place from which it can never get home.
    #[inline]
    pub fn rank_of(&self, position: &Position<N>) -> Option<usize> {
        Some(self.ranks.rank(&self.rules.locate(position)?.0))
    }

    /// Returns a text that lists all that the table depends on. Stored tables are found by this name,
    /// so its form may never change.
    pub(super) fn name(&self) -> String {
        let mut name = String::from("permutation pattern; pieces");
        for &class in &self.classes {
            let pieces = &self.rules.classes[class].pieces;
            name += &format!(" {}..{}", pieces.start, pieces.end);
        }
        for images in &self.rules.images {
            name += "; move";
            for image in &images[..self.rules.places()] {
                name += &format!(" {image}");
            }
        }
        name
    }

    fn goal(&self) -> usize {
        self.ranks.rank(&Locations::<N>::solved().0)
    }

    #[inline(always)]
    fn push_neighbours(
        &self,
        rank: usize,
        moves: &[ByPlace<CellLanes>],
        next: &mut impl Successors<Self>,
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
                *moved = images[usize::from(cell) % MAX_PLACES];
            }
            let actions = group * LANES..self.rules.images.len();
            for (action, rank) in actions.zip(self.ranks.rank_lanes(&moved)) {
                next.push(action, rank, 1);
            }
        }
    }
}

/// Numbers the placements of some classes, given in rising order, unless that would overflow.
pub(super) fn ranks_of(rules: &Rules, classes: &[usize]) -> Option<PatternRanks> {
    PatternRanks::new(&Vec::from_iter(classes.iter().map(|&class| &rules.classes[class])))
}

/// Turns up to [`LANES`] permutations into one SIMD lane each. Spare lanes repeat the first.
fn side_by_side(moves: &[ByPlace<u8>]) -> ByPlace<CellLanes> {
    let image = |lane: usize, cell: usize| moves.get(lane).unwrap_or(&moves[0])[cell].cast_signed();
    std::array::from_fn(|cell| {
        CellLanes::from(std::array::from_fn::<_, LANES, _>(|lane| image(lane, cell)))
    })
}

impl<const N: usize> Space for Pattern<N> {
    type State = usize;
    type Action = usize;
    type Cost = u32;

    #[inline(always)]
    fn successors(&self, &rank: &usize, next: &mut impl Successors<Self>) {
        self.push_neighbours(rank, &self.images, next);
    }

    fn has_equal_costs(&self) -> bool {
        true
    }
}

impl<const N: usize> Reversible for Pattern<N> {
    #[inline(always)]
    fn predecessors(&self, &rank: &usize, previous: &mut impl Successors<Self>) {
        self.push_neighbours(rank, &self.preimages, previous);
    }
}

impl<const N: usize> Ranked for Pattern<N> {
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

impl<const N: usize> Abstraction<Position<N>> for Pattern<N> {
    #[inline]
    fn project(&self, position: &Position<N>) -> usize {
        // A position without a rank has no solution, so any estimate is admissible.
        self.rank_of(position).unwrap_or_else(|| self.goal())
    }
}

impl<const N: usize> Abstraction<Locations<N>> for Pattern<N> {
    #[inline(always)]
    fn project(&self, locations: &Locations<N>) -> usize {
        self.ranks.rank(&locations.0)
    }
}

impl<const N: usize> fmt::Debug for Pattern<N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pattern")
            .field("pieces", &self.pieces())
            .field("size", &self.size())
            .finish()
    }
}
