//! The ways in which a solver reads its tables.
//!
//! One table is read in several *frames*, which are images of the position under symmetries, and on the
//! position's inverse where that is as far from the goal (Felner et al., "Dual Lookups in Pattern
//! Databases", IJCAI 2005).

use std::sync::Arc;

use search_core::internal::PdbHooks;

use super::colouring::Colouring;
use super::cosets::{Cosets, FrameKeys, View};
use super::pattern::{ByPlace, Pattern, SOLVED};
use super::perimeter::Perimeter;
use super::perm;
use super::plan::{Plan, Recipe};
use super::table::{Abstract, Table};

/// So many look-ups are updated move by move. The others start from the locations, which takes longer,
/// but few children come so far.
pub(super) const TRACKED: usize = 3;
/// The look-ups alternate between so many on the position and the same on its inverse.
const RUN: usize = 3;
// No tracked look-up is on the inverse.
const _: () = assert!(TRACKED <= RUN);

/// A set of moves. All from the 64th on share the last bit.
pub(super) type MoveSet = u64;

#[inline(always)]
pub(super) fn bit_of(action: usize) -> MoveSet {
    1 << action.min(MoveSet::BITS as usize - 1)
}

#[derive(Clone, Debug)]
pub(super) struct Lookup {
    pub(super) table: Table,
    reader: Arc<Reader>,
    pub(super) is_on_inverse: bool,
    /// The moves that change what this look-up sees of the goal.
    pub(super) changing: MoveSet,
}

/// Finds a position's rank in one frame.
#[derive(Debug)]
enum Reader {
    Perimeter(Arc<Perimeter>),
    Cosets {
        cosets: Arc<Cosets>,
        keys: FrameKeys,
        frame: u8,
    },
    /// `pieces` pairs each piece of the pattern with the piece of the position that stands for it.
    Pattern {
        pattern: Arc<Pattern>,
        pieces: Vec<(usize, usize)>,
        cell_of_sticker: Vec<u8>,
    },
}

/// All look-ups, in the order in which they are made.
#[derive(Clone, Debug, Default)]
pub(super) struct Lookups {
    pub(super) all: Vec<Lookup>,
    /// The abstractions of the first few, which are updated move by move.
    pub(super) tracked: Vec<Arc<Cosets>>,
}

impl Lookups {
    pub(super) fn new(plan: &Plan, tables: &[Table]) -> Self {
        // Each table gets a turn before any is read in its next frame.
        let most_frames = plan.tables.iter().map(|table| table.frames.len()).max().unwrap_or(0);
        let mut direct = Vec::new();
        for turn in 0..most_frames {
            for (planned, table) in plan.tables.iter().zip(tables) {
                if let Some(&frame) = planned.frames.get(turn) {
                    direct.push(Lookup::new(plan, &planned.recipe, table, frame));
                }
            }
        }
        let cosets = |lookup: &Lookup| match &*lookup.reader {
            Reader::Cosets { cosets, .. } => Some(Arc::clone(cosets)),
            _ => None,
        };
        let tracked: Vec<_> = direct.iter().take(TRACKED).map_while(cosets).collect();

        let mut all = Vec::new();
        for run in direct.chunks(RUN) {
            all.extend_from_slice(run);
            if plan.reads_inverse {
                all.extend(
                    run.iter().map(|lookup| Lookup { is_on_inverse: true, ..lookup.clone() }),
                );
            }
        }
        // Where there is a perimeter, it prunes the most.
        for table in tables {
            if let Abstract::Perimeter(perimeter) = table.pdb.abstraction() {
                let reader = Arc::new(Reader::Perimeter(Arc::clone(perimeter)));
                all.insert(
                    tracked.len(),
                    Lookup {
                        table: table.clone(),
                        reader,
                        is_on_inverse: false,
                        changing: MoveSet::MAX,
                    },
                );
            }
        }
        Self { all, tracked }
    }

    pub(super) fn len(&self) -> usize {
        self.all.len()
    }

    pub(super) fn bytes(&self) -> usize {
        let bytes = |lookup: &Lookup| match &*lookup.reader {
            Reader::Cosets { keys, .. } if !lookup.is_on_inverse => keys.bytes(),
            _ => 0,
        };
        self.all.iter().map(bytes).sum()
    }
}

impl Lookup {
    fn new(plan: &Plan, recipe: &Recipe, table: &Table, frame: u8) -> Self {
        let model = &plan.model;
        let stickers = &model.stickers;
        let symmetry = &plan.symmetries.get(frame).stickers;
        let (reader, seen) = match (recipe, table.pdb.abstraction()) {
            (Recipe::Cosets { colourings, .. }, Abstract::Cosets(cosets)) => {
                let keys = FrameKeys::new(colourings, stickers, symmetry);
                let reader = Reader::Cosets { cosets: Arc::clone(cosets), keys, frame };
                (reader, colourings.outer.and(&colourings.inner))
            }
            (Recipe::Pattern(pattern), _) => {
                let rules = &model.rules;
                let cell_of = |sticker: u16| {
                    stickers.cells[usize::from(stickers.piece_of[usize::from(sticker)])]
                };
                let kept_class = |sticker: u16| {
                    let class = rules.class_of_cell[cell_of(sticker)];
                    pattern.classes.contains(&class).then_some(class as u16)
                };
                let first_stickers = symmetry[..stickers.pieces()].iter().enumerate();
                let kept = first_stickers.filter(|&(_, &image)| kept_class(image).is_some());
                let pieces = kept.map(|(piece, &image)| (cell_of(image), piece)).collect();
                let cell_of_sticker = symmetry.iter().map(|&image| cell_of(image) as u8).collect();
                let reader =
                    Reader::Pattern { pattern: Arc::clone(pattern), pieces, cell_of_sticker };
                (reader, Colouring::new(perm::identity(stickers.len()).into_iter().map(kept_class)))
            }
            _ => {
                unreachable!("a table is made from its recipe, and a perimeter has no frames")
            }
        };
        let seen = seen.seen_through(symmetry);
        let changing =
            (0..stickers.moves.len()).filter(|&action| !seen.is_fixed_by(&stickers.moves[action]));
        let changing = changing.fold(0, |set, action| set | bit_of(action));
        Self { table: table.clone(), reader: Arc::new(reader), is_on_inverse: false, changing }
    }

    /// Returns the distance, and the view if the table has views.
    pub(super) fn read(&self, locations: &[u16]) -> (u32, View) {
        match &*self.reader {
            Reader::Perimeter(perimeter) => {
                (self.table.pdb.by_rank().distance(perimeter.rank(locations)), View::default())
            }
            Reader::Cosets { cosets, keys, frame } => match cosets.find(keys.of(locations)) {
                Some((outer, inner)) => {
                    let view = cosets.lists().view(outer, inner, *frame);
                    (self.table.pdb.by_rank().distance(cosets.lists().rank_of(view)), view)
                }
                None => (u32::MAX, View::default()),
            },
            Reader::Pattern { pattern, pieces, cell_of_sticker } => {
                let rank =
                    pattern_rank(pattern, pieces, cell_of_sticker, locations, &mut { SOLVED });
                (self.table.pdb.by_rank().distance(rank), View::default())
            }
        }
    }

    /// Finds the ranks of several positions, and prefetches their entries.
    #[inline(always)]
    pub(super) fn rank_all<'a, const N: usize>(
        &self,
        position: impl Fn(usize) -> &'a [u16; N],
        ranks: &mut [usize],
    ) {
        /// The keys of so many positions are worked out together, and so many are prefetched together.
        const TOGETHER: usize = 4;
        const CHUNK: usize = 64;

        let entries = self.table.pdb.by_rank();
        let last = ranks.len().saturating_sub(1);
        match &*self.reader {
            Reader::Perimeter(perimeter) => {
                for (index, rank) in ranks.iter_mut().enumerate() {
                    *rank = perimeter.rank(position(index));
                    entries.prefetch(*rank);
                }
            }
            Reader::Cosets { cosets, keys, frame } => {
                let lists = cosets.lists();
                let mut found = [[[0; 2]; TOGETHER]; CHUNK / TOGETHER];
                for (ranks, first) in ranks.chunks_mut(CHUNK).zip((0..).step_by(CHUNK)) {
                    for (found, first) in
                        found.iter_mut().zip((first..first + ranks.len()).step_by(TOGETHER))
                    {
                        *found = keys.of_each(std::array::from_fn(|index| {
                            position(last.min(first + index)).as_slice()
                        }));
                        found.iter().for_each(|&keys| cosets.prefetch_keys(keys));
                    }
                    for (rank, &keys) in ranks.iter_mut().zip(found.as_flattened()) {
                        // A position without cosets has no solution, so any estimate is admissible.
                        *rank = cosets.find(keys).map_or(0, |(outer, inner)| {
                            lists.rank_of(lists.view(outer, inner, *frame))
                        });
                        entries.prefetch(*rank);
                    }
                }
            }
            Reader::Pattern { pattern, pieces, cell_of_sticker } => {
                let mut cells = SOLVED;
                for (index, rank) in ranks.iter_mut().enumerate() {
                    *rank =
                        pattern_rank(pattern, pieces, cell_of_sticker, position(index), &mut cells);
                    entries.prefetch(*rank);
                }
            }
        }
    }
}

#[inline(always)]
fn pattern_rank(
    pattern: &Pattern,
    pieces: &[(usize, usize)],
    cell_of_sticker: &[u8],
    locations: &[u16],
    cells: &mut ByPlace<u8>,
) -> usize {
    for &(kept, piece) in pieces {
        cells[kept % cells.len()] = cell_of_sticker[usize::from(locations[piece])];
    }
    pattern.rank_cells(cells)
}
