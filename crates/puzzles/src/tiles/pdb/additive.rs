//! The sum of one-bit PDBs, for the board and for its mirror image, updated move by move.
//!
//! Where a mirror on the diagonal maps the goal to itself, the mirrored board is as far from the
//! goal as the board is. The same PDBs then give a second estimate, and the larger one counts (Korf
//! and Felner, "Disjoint Pattern Database Heuristics", Artificial Intelligence 134, 2002). The
//! board and its image are the two *views*. With no such mirror, both are the board itself.
//!
//! A move changes one pattern in each view. Its new entry is two cache misses away, one in the
//! index and one in the PDB, so an update has three stages that batched IDA* can interleave:
//!
//! 1. `probe` moves the cell set and the rank, and prefetches the set's place in the index.
//! 2. `follow` reads the block there, and prefetches the entry's byte.
//! 3. `resolve` reads the entry's bit, and raises or lowers h.

use search_core::{Heuristic, Prefetch, prefetch};

use super::index::ZeroAwareIndex;
use super::one_bit::{OneBitPdb, neighbour_h};
use super::permutation_rank::{cell_set, permutation_rank, rank_delta};
use crate::packed::{Packed, Word};
use crate::tiles::encoding::packed::{PackedBoard, PackedSpace};
use crate::tiles::encoding::slide::{Cells, Slide, TABLE_LEN};
use crate::tiles::model::moves::Move;
use crate::tiles::model::symmetry::CanonicalGoal;

/// The positions of the views in the arrays that hold one item for each.
const PLAIN: usize = 0;
const MIRRORED: usize = 1;

/// The heuristic of up to `PATTERNS` PDBs. That bound is a constant because a memo holds a word for
/// each pattern and view, and is copied at every node.
pub(crate) struct OneBitHeuristic<'a, W, const BITS: usize, const PATTERNS: usize> {
    pdbs: &'a [OneBitPdb],
    goal: CanonicalGoal,
    space: PackedSpace<W, BITS>,
    pdb_by_tile: [PdbRef<'a>; TABLE_LEN],
    /// The change in rank when one tile moves forwards past another. It is zero unless both are of
    /// one pattern, so a move need not ask which tiles it passes.
    rank_deltas: [[i32; TABLE_LEN]; TABLE_LEN],
    /// The bits of as many packed cells as a vertical move passes.
    passed_cells_mask: u64,
    /// `1 << cell` for each cell: a load is cheaper than a shift by a variable.
    cell_bits: [u32; TABLE_LEN],
    is_symmetric: bool,
    /// The mirror image of each cell, and equally of each tile.
    mirror: [u8; TABLE_LEN],
}

/// What a move of one tile reads, gathered so that it is a single step away.
#[derive(Clone, Copy)]
struct PdbRef<'a> {
    pattern_number: usize,
    index: &'a ZeroAwareIndex,
    bits: &'a [u8],
}

/// One pattern's state, in one register. From the lowest bit: its cell set in 32 bits, its
/// permutation rank in 16, and its h in 16.
#[derive(Clone, Copy, Default)]
struct AbstractState(u64);

impl AbstractState {
    const RANK_SHIFT: u32 = 32;
    const H_SHIFT: u32 = 48;

    fn new(cell_set: u32, rank: usize, h: u16) -> Self {
        let rank = (rank as u64) << Self::RANK_SHIFT;
        let h = u64::from(h) << Self::H_SHIFT;
        Self(u64::from(cell_set) | rank | h)
    }

    #[inline(always)]
    fn cell_set(self) -> u32 {
        self.0 as u32
    }

    #[inline(always)]
    fn rank(self) -> usize {
        usize::from((self.0 >> Self::RANK_SHIFT) as u16)
    }

    #[inline(always)]
    fn h(self) -> u16 {
        (self.0 >> Self::H_SHIFT) as u16
    }

    #[inline(always)]
    fn toggle_cells(self, cells: u32) -> Self {
        Self(self.0 ^ u64::from(cells))
    }

    /// The sum is a rank again, so nothing carries into h.
    #[inline(always)]
    fn add_to_rank(self, delta: i32) -> Self {
        let sum = Self(self.0.wrapping_add_signed(i64::from(delta) << Self::RANK_SHIFT));
        debug_assert_eq!(sum.h(), self.h());
        sum
    }

    /// `delta` is in two's complement. Its carry falls off the top of the word.
    #[inline(always)]
    fn add_to_h(self, delta: u16) -> Self {
        Self(self.0.wrapping_add(u64::from(delta) << Self::H_SHIFT))
    }
}

/// What a node hands to its children.
#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct Memo<W, const BITS: usize, const PATTERNS: usize> {
    /// By view and pattern.
    states: [[AbstractState; PATTERNS]; 2],
    mirrored_cells: Packed<W, BITS>,
    /// The sum of h over the patterns, by view.
    sums: [u32; 2],
}

/// The look-up that a move calls for in one view.
#[derive(Clone, Copy)]
struct Lookup {
    /// The moved pattern's new cell set and rank, still with the h from before the move.
    state: AbstractState,
    /// What the next stage reads: after `probe` the rank of the cell set, and after `follow` the
    /// position of the entry's byte. One field serves both, to keep a batch of probes small.
    address: u32,
    tile: u8,
    blank: u8,
}

/// An update that is under way.
#[derive(Clone, Copy)]
pub(crate) struct Probe<W, const BITS: usize> {
    /// One look-up for each view.
    lookups: [Lookup; 2],
    mirrored_cells: Packed<W, BITS>,
}

impl<'a, W: Word, const BITS: usize, const PATTERNS: usize> OneBitHeuristic<'a, W, BITS, PATTERNS> {
    /// Takes PDBs whose patterns hold each tile once.
    pub(crate) fn new(pdbs: &'a [OneBitPdb]) -> Self {
        debug_assert!(pdbs.len() <= PATTERNS);
        let pdb_ref = |pattern_number: usize| {
            let pdb = &pdbs[pattern_number];
            PdbRef { pattern_number, index: &pdb.pattern.index, bits: &pdb.bits }
        };
        // The items for the blank and for tiles that do not exist are never read.
        let mut pdb_by_tile = [pdb_ref(0); TABLE_LEN];
        let mut rank_deltas = [[0; TABLE_LEN]; TABLE_LEN];
        for (pattern_number, pdb) in pdbs.iter().enumerate() {
            let tiles = &pdb.pattern.tiles;
            for (i, &mover) in tiles.iter().enumerate() {
                pdb_by_tile[usize::from(mover)] = pdb_ref(pattern_number);
                for (j, &passed) in tiles.iter().enumerate() {
                    rank_deltas[usize::from(mover)][usize::from(passed)] =
                        rank_delta(tiles.len(), i, j);
                }
            }
        }
        let goal = pdbs[0].pattern.goal;
        let passed_cells = goal.size.width() - 1;
        debug_assert!(passed_cells <= Self::MAX_PASSED_CELLS);
        Self {
            pdbs,
            goal,
            space: PackedSpace::new(goal.size),
            pdb_by_tile,
            rank_deltas,
            passed_cells_mask: (1 << (passed_cells * BITS)) - 1,
            cell_bits: std::array::from_fn(|cell| 1 << cell),
            is_symmetric: goal.is_symmetric(),
            mirror: std::array::from_fn(|cell| goal.mirror(cell) as u8),
        }
    }

    /// A canonical board is no wider than high. So with 4 bits a cell it is at most 4 wide, and
    /// with 5 bits at most 5.
    const MAX_PASSED_CELLS: usize = BITS - 1;

    fn mirror_image(&self, board: &PackedBoard<W, BITS>) -> Packed<W, BITS> {
        let mut image = Packed::default();
        for cell in 0..self.goal.size.cells() {
            image = image.with(self.mirror[cell].into(), self.mirror[board.tile(cell)]);
        }
        image
    }

    #[inline(always)]
    fn mirror_slide(&self, slide: &Slide) -> Slide {
        let mirror = |tile_or_cell: usize| usize::from(self.mirror[tile_or_cell % TABLE_LEN]);
        Slide {
            direction: slide.direction.transposed(),
            tile: mirror(slide.tile),
            from: mirror(slide.from),
            to: mirror(slide.to),
        }
    }

    /// Looks up every pattern of one view from scratch, which takes a walk to the goal for each.
    fn abstract_states(&self, view: Packed<W, BITS>) -> [AbstractState; PATTERNS] {
        let mut cell_by_tile = [0; TABLE_LEN];
        for cell in 0..self.goal.size.cells() {
            cell_by_tile[usize::from(view.get(cell))] = cell as u8;
        }
        let blank = cell_by_tile[0].into();
        // Where there are fewer PDBs than `PATTERNS`, the rest stay at an h of zero.
        let mut states = [AbstractState::default(); PATTERNS];
        for (state, pdb) in states.iter_mut().zip(self.pdbs) {
            let tiles = pdb.pattern.tiles.iter();
            let cells: Vec<_> = tiles.map(|&tile| cell_by_tile[usize::from(tile)]).collect();
            let h = pdb.distance(&cells, blank);
            *state = AbstractState::new(cell_set(&cells), permutation_rank(&cells), h);
        }
        states
    }

    /// Returns how a vertical move changes the rank of its tile's pattern.
    #[inline(always)]
    fn vertical_rank_delta(&self, slide: &Slide, view: Packed<W, BITS>) -> i32 {
        // When the blank goes up, the tile goes down: forwards, in the order of the cells.
        let is_forwards = slide.direction == Move::Up;
        let first_passed = if is_forwards { slide.from } else { slide.to } + 1;
        let passed_tiles = view.0.window(first_passed * BITS) & self.passed_cells_mask;
        let deltas = &self.rank_deltas[slide.tile % TABLE_LEN];
        // A constant count lets this unroll. On a narrower board the mask has turned the surplus
        // cells into blanks, which add nothing.
        let mut delta = 0;
        for i in 0..Self::MAX_PASSED_CELLS {
            delta += deltas[(passed_tiles >> (i * BITS)) as usize % (1 << BITS)];
        }
        if is_forwards { delta } else { -delta }
    }

    /// The first stage for one view, given its `states` before the move and its cells after it.
    #[inline(always)]
    fn start_lookup(
        &self,
        states: &[AbstractState; PATTERNS],
        slide: &Slide,
        view: Packed<W, BITS>,
    ) -> Lookup {
        let PdbRef { pattern_number, index, .. } = self.pdb_by_tile[slide.tile % TABLE_LEN];
        let both_cells =
            self.cell_bits[slide.from % TABLE_LEN] | self.cell_bits[slide.to % TABLE_LEN];
        let mut state = states[pattern_number].toggle_cells(both_cells);
        if slide.direction.is_vertical() {
            state = state.add_to_rank(self.vertical_rank_delta(slide, view));
        }
        Lookup {
            state,
            address: index.rank_and_prefetch(state.cell_set()) as u32,
            tile: slide.tile as u8,
            blank: slide.from as u8,
        }
    }

    /// The last stage for one view: turns its `states` and `sum` into those after the move.
    #[inline(always)]
    fn finish_lookup(
        &self,
        lookup: &Lookup,
        states: &[AbstractState; PATTERNS],
        sum: u32,
    ) -> ([AbstractState; PATTERNS], u32) {
        let PdbRef { pattern_number, bits, .. } =
            self.pdb_by_tile[usize::from(lookup.tile) % TABLE_LEN];
        let old_h = lookup.state.h();
        // Blocks start on a word, so the rank alone picks the bit within the byte.
        let new_h = neighbour_h(old_h, bits[lookup.address as usize], lookup.state.rank());
        let delta = new_h.wrapping_sub(old_h);
        let moved = lookup.state.add_to_h(delta);
        // Every word is rewritten. After a store to just one, at a variable position, the processor
        // would stall when the array is next copied as a whole.
        let mut states = *states;
        for (number, state) in states.iter_mut().enumerate() {
            *state = std::hint::select_unpredictable(number == pattern_number, moved, *state);
        }
        (states, sum.wrapping_add_signed((delta as i16).into()))
    }
}

impl<W: Word, const BITS: usize, const PATTERNS: usize> Heuristic<PackedBoard<W, BITS>, Slide>
    for OneBitHeuristic<'_, W, BITS, PATTERNS>
{
    type Cost = u32;
    type Memo = Memo<W, BITS, PATTERNS>;

    fn evaluate(&self, board: &PackedBoard<W, BITS>) -> (u32, Self::Memo) {
        let mirrored_cells = self.mirror_image(board);
        let states = [self.abstract_states(board.cells), self.abstract_states(mirrored_cells)];
        let sums = states.map(|view| view.iter().map(|state| u32::from(state.h())).sum::<u32>());
        (sums[PLAIN].max(sums[MIRRORED]), Memo { states, mirrored_cells, sums })
    }

    #[inline(always)]
    fn update(
        &self,
        memo: &Self::Memo,
        slide: &Slide,
        child: &PackedBoard<W, BITS>,
        slack: u32,
    ) -> (u32, Self::Memo) {
        let mut probe = self.probe(memo, slide, child);
        self.follow(&mut probe);
        self.resolve(memo, &probe, slack)
    }
}

impl<W: Word, const BITS: usize, const PATTERNS: usize> Prefetch<PackedBoard<W, BITS>, Slide>
    for OneBitHeuristic<'_, W, BITS, PATTERNS>
{
    type Probe = Probe<W, BITS>;

    #[inline(always)]
    fn probe(&self, memo: &Self::Memo, slide: &Slide, child: &PackedBoard<W, BITS>) -> Self::Probe {
        let plain = self.start_lookup(&memo.states[PLAIN], slide, child.cells);
        if !self.is_symmetric {
            // Reading one entry twice is cheap, and spares the later stages a branch.
            return Probe { lookups: [plain; 2], mirrored_cells: child.cells };
        }
        let mirrored_slide = self.mirror_slide(slide);
        let mirrored_cells = self.space.apply(memo.mirrored_cells, &mirrored_slide);
        let mirrored = self.start_lookup(&memo.states[MIRRORED], &mirrored_slide, mirrored_cells);
        Probe { lookups: [plain, mirrored], mirrored_cells }
    }

    #[inline(always)]
    fn follow(&self, probe: &mut Self::Probe) {
        for lookup in &mut probe.lookups {
            let PdbRef { index, bits, .. } = self.pdb_by_tile[usize::from(lookup.tile) % TABLE_LEN];
            let block = index.block_by_set_rank(lookup.address as usize, lookup.blank.into());
            let byte = block * index.bytes_per_block() + lookup.state.rank() / 8;
            prefetch(&bits[byte]);
            lookup.address = byte as u32;
        }
    }

    /// Both entries have been prefetched, so stopping after one that exceeds the slack would save
    /// no time.
    #[inline(always)]
    fn resolve(&self, memo: &Self::Memo, probe: &Self::Probe, _slack: u32) -> (u32, Self::Memo) {
        let (plain, plain_sum) =
            self.finish_lookup(&probe.lookups[PLAIN], &memo.states[PLAIN], memo.sums[PLAIN]);
        let (mirrored, mirrored_sum) = self.finish_lookup(
            &probe.lookups[MIRRORED],
            &memo.states[MIRRORED],
            memo.sums[MIRRORED],
        );
        let child_memo = Memo {
            states: [plain, mirrored],
            mirrored_cells: probe.mirrored_cells,
            sums: [plain_sum, mirrored_sum],
        };
        (plain_sum.max(mirrored_sum), child_memo)
    }
}
