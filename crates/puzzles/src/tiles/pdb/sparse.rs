//! Small PDBs for boards of up to 16 cells, indexed by the tiles' cells at four bits each.
//!
//! This sparse mapping wastes the entries in which two tiles share a cell, half of them or more,
//! and it forgets where the blank is. In return a look-up is a shift and a mask, which more than
//! pays for the extra nodes.
//!
//! A node keeps the cells of all its tiles in one word, pattern after pattern, so that each
//! pattern's index is a field of that word. As in [`additive`](super::additive), there are two
//! views: the board at position 0 of each pair, and its mirror image at 1.

use search_core::internal::memory::HugeArray;
use search_core::{Heuristic, StopReason};

use super::build::{Builder, EntryFormat, ProgressFn};
use super::index::WORD_BITS;
use super::pattern::Pattern;
use super::permutation_rank::{factorial, slots_of_rank};
use crate::bits::ones;
use crate::tiles::encoding::slide::{Cells, Slide};

const CELL_BITS: usize = 4;

/// The largest board. As with `TABLE_LEN`, a remainder by it only spares a bounds check.
pub(super) const MAX_CELLS: usize = 1 << CELL_BITS;

/// The largest pattern, whose PDB takes 16 MiB.
const MAX_TILES: usize = 6;

/// The PDBs of all patterns, and the heuristic that they give.
#[derive(Debug)]
pub(crate) struct SparsePdbs {
    /// A byte for each entry, one PDB after another.
    h_values: HugeArray<u8>,
    cells: usize,
    /// By tile and view: where that tile's image is kept.
    tile_fields: [[TileField; 2]; MAX_CELLS],
    /// By cell and view: that cell's image. Without a symmetry, both views see the cell itself.
    cell_images: [[u8; 2]; MAX_CELLS],
    pattern_fields: Vec<PatternField>,
}

/// A pattern's bits in a view's word, and where its PDB starts.
#[derive(Clone, Copy, Debug, Default)]
struct PatternField {
    shift: u8,
    mask: u32,
    first_entry: u32,
}

impl PatternField {
    #[inline(always)]
    fn entry(self, tile_cells: u64) -> usize {
        (self.first_entry + ((tile_cells >> self.shift) as u32 & self.mask)) as usize
    }
}

/// A tile's four bits in a view's word, and its pattern's.
#[derive(Clone, Copy, Debug, Default)]
struct TileField {
    shift: u8,
    pattern: PatternField,
}

/// What a node hands to its children. Both arrays go by view.
#[derive(Clone, Copy)]
pub(crate) struct Memo {
    /// The cell of every tile.
    tile_cells: [u64; 2],
    /// The sum of h over the patterns.
    sums: [u32; 2],
}

pub(super) fn table_bytes(pattern: &Pattern) -> usize {
    1 << (CELL_BITS * pattern.tiles.len())
}

impl SparsePdbs {
    /// Takes patterns that hold each tile once.
    pub(super) fn build(
        patterns: &[Pattern],
        progress: ProgressFn<'_>,
    ) -> Result<Self, StopReason> {
        let goal = patterns[0].goal;
        debug_assert!(goal.size.cells() <= MAX_CELLS);
        let mut h_values = HugeArray::zeroed(patterns.iter().map(table_bytes).sum())?;
        let mut pattern_fields = Vec::new();
        let mut field_by_tile = [TileField::default(); MAX_CELLS];
        let mut first_entry = 0;
        let mut shift = 0;
        for pattern in patterns {
            let zero_aware =
                Builder::new(&pattern.index).build(pattern, EntryFormat::Byte, progress)?;
            fill_from_zero_aware(pattern, &zero_aware, &mut h_values[first_entry..]);

            let entries = table_bytes(pattern);
            let field =
                PatternField { shift, mask: entries as u32 - 1, first_entry: first_entry as u32 };
            pattern_fields.push(field);
            first_entry += entries;
            for &tile in &pattern.tiles {
                field_by_tile[usize::from(tile)] = TileField { shift, pattern: field };
                shift += CELL_BITS as u8;
            }
        }
        // The remainder keeps the images of cells beyond the board in range. Those are never read.
        let cell_images =
            std::array::from_fn(|cell| [cell as u8, (goal.mirror(cell) % MAX_CELLS) as u8]);
        // A tile's image has the same number as that of the cell.
        let tile_fields =
            cell_images.map(|images| images.map(|tile| field_by_tile[usize::from(tile)]));
        Ok(Self { h_values, cells: goal.size.cells(), tile_fields, cell_images, pattern_fields })
    }

    #[inline(always)]
    fn h(&self, pattern: PatternField, tile_cells: u64) -> u32 {
        self.h_values[pattern.entry(tile_cells)].into()
    }

    /// Returns a view's word from scratch.
    fn tile_cells(&self, board: &impl Cells, view: usize) -> u64 {
        let mut tile_cells = 0;
        for cell in 0..self.cells {
            let tile = board.tile(cell);
            if tile != 0 {
                tile_cells |=
                    u64::from(self.cell_images[cell][view]) << self.tile_fields[tile][view].shift;
            }
        }
        tile_cells
    }
}

/// Fills a pattern's sparse PDB from its zero-aware one. The blank could be in any region, so only
/// the least h over the regions is admissible.
fn fill_from_zero_aware(pattern: &Pattern, zero_aware: &[u8], h_values: &mut [u8]) {
    // The loop over a pattern's tiles is unrolled if it always has `MAX_TILES` turns. A smaller
    // pattern is padded with a slot whose cell is 0, and which therefore adds nothing to an index.
    const SLOTS: usize = 8;
    const PADDING_SLOT: u8 = SLOTS as u8 - 1;

    let index = &pattern.index;
    debug_assert!(index.k <= MAX_TILES);
    let mut slots_by_rank = vec![[PADDING_SLOT; MAX_TILES]; factorial(index.k)];
    for (rank, slots) in slots_by_rank.iter_mut().enumerate() {
        slots_of_rank(rank, &mut slots[..index.k]);
    }

    let mut blocks = zero_aware.chunks(index.words_per_block * WORD_BITS);
    let mut least_h_by_rank = vec![0u8; slots_by_rank.len()];
    for set in index.cell_sets() {
        least_h_by_rank.fill(u8::MAX);
        for block in blocks.by_ref().take(index.regions(set).count()) {
            for (least_h, h_plus_one) in least_h_by_rank.iter_mut().zip(block) {
                // An entry that cannot reach the goal holds 0, which wraps to the greatest h.
                *least_h = h_plus_one.wrapping_sub(1).min(*least_h);
            }
        }

        let mut cell_by_slot = [0; SLOTS];
        for (slot, cell) in ones(set.into()).enumerate() {
            cell_by_slot[slot] = cell;
        }
        for (slots, &h) in slots_by_rank.iter().zip(&least_h_by_rank) {
            let mut entry = 0;
            for &slot in slots.iter().rev() {
                entry = (entry << CELL_BITS) | cell_by_slot[usize::from(slot) % SLOTS];
            }
            h_values[entry] = h;
        }
    }
}

impl<S: Cells> Heuristic<S, Slide> for SparsePdbs {
    type Cost = u32;
    type Memo = Memo;

    fn evaluate(&self, board: &S) -> (u32, Memo) {
        let tile_cells = [0, 1].map(|view| self.tile_cells(board, view));
        let sum = |word: u64| self.pattern_fields.iter().map(|&field| self.h(field, word)).sum();
        let sums: [u32; 2] = tile_cells.map(sum);
        (sums[0].max(sums[1]), Memo { tile_cells, sums })
    }

    #[inline(always)]
    fn update(&self, memo: &Memo, slide: &Slide, _child: &S, slack: u32) -> (u32, Memo) {
        let mut next = *memo;
        for view in 0..2 {
            let field = self.tile_fields[slide.tile % MAX_CELLS][view];
            let from = self.cell_images[slide.from % MAX_CELLS][view];
            let to = self.cell_images[slide.to % MAX_CELLS][view];
            let before = memo.tile_cells[view];
            let after = before ^ (u64::from(from ^ to) << field.shift);
            next.tile_cells[view] = after;
            // The old h is read again, which keeps the memo small. The parent has just read it.
            next.sums[view] =
                memo.sums[view] + self.h(field.pattern, after) - self.h(field.pattern, before);
            // This prunes the child, whose memo is then never used: the other view can be skipped.
            if next.sums[view] > slack {
                return (next.sums[view], next);
            }
        }
        (next.sums[0].max(next.sums[1]), next)
    }
}
