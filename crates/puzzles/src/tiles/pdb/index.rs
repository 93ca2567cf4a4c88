//! The numbering of blocks: cell sets, each with one region of the cells that it leaves free.
//!
//! Blocks are numbered by colour, then by the cell set read as a number, then by the region's first
//! cell. Stored tables depend on that order. A set's *colour* is the parity of how many of its
//! cells are dark on a chessboard, and every move of a tile changes it.

use super::permutation_rank::factorial;
use crate::bits::ones;
use crate::ranking::combination::MaskRanks;
use crate::tiles::model::size::Size;

pub(super) const WORD_BITS: usize = u64::BITS as usize;
const WORD_BYTES: usize = size_of::<u64>();

/// For one cell set, the block that goes with each cell of the blank.
///
/// From the lowest bit, it holds the region of each of up to 26 cells in four bits, and then the
/// set's first block in 24. It is aligned so that it never straddles two cache lines.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(16))]
struct RegionMap([u8; 16]);

impl RegionMap {
    const REGION_BITS: usize = 4;
    const FIRST_BLOCK_BITS: usize = 24;

    fn new(first_block: usize, regions: impl Iterator<Item = u32>) -> Self {
        debug_assert!(first_block < 1 << Self::FIRST_BLOCK_BITS);
        let mut bits = (first_block as u128) << (128 - Self::FIRST_BLOCK_BITS);
        // The first region has the number 0, which is there already.
        for (number, region) in regions.enumerate().skip(1) {
            debug_assert!(number < 1 << Self::REGION_BITS);
            for cell in ones(region.into()) {
                bits |= (number as u128) << (Self::REGION_BITS * cell);
            }
        }
        Self(bits.to_le_bytes())
    }

    /// Returns the block for this cell of the blank. It reads bytes, since
    /// a shift of 128 bits by a variable takes several instructions.
    #[inline(always)]
    fn block(&self, blank: usize) -> usize {
        let Self(bytes) = self;
        let last_word = u32::from_le_bytes([bytes[12], bytes[13], bytes[14], bytes[15]]);
        let first_block = last_word >> (32 - Self::FIRST_BLOCK_BITS);
        // The remainder changes nothing, but it spares a bounds check.
        let two_regions = bytes[blank / 2 % bytes.len()];
        let region = (two_regions >> (blank % 2 * Self::REGION_BITS)) & 0xf;
        first_block as usize + usize::from(region)
    }
}

/// Where each entry lies in a PDB. All patterns of `k` tiles on one size of board share one.
#[derive(Debug)]
pub(super) struct ZeroAwareIndex {
    pub(super) size: Size,
    pub(super) k: usize,
    pub(super) blocks_by_colour: [usize; 2],
    /// A block's k! entries are padded to whole words, so that blocks can be combined word by word.
    pub(super) words_per_block: usize,
    set_ranks: MaskRanks,
    /// Indexed by the rank of the cell set.
    region_maps: Vec<RegionMap>,
    all_cells: u32,
    dark_cells: u32,
    left_column: u32,
}

impl ZeroAwareIndex {
    pub(super) fn new(size: Size, k: usize) -> Self {
        let cells_where = |test: fn((usize, usize)) -> bool| {
            (0..size.cells()).filter(|&cell| test(size.xy(cell))).map(|cell| 1 << cell).sum()
        };
        // The geometry comes first, since the blocks are found by its methods.
        let unnumbered = Self {
            size,
            k,
            blocks_by_colour: [0; 2],
            words_per_block: factorial(k).div_ceil(WORD_BITS),
            set_ranks: MaskRanks::new(size.cells(), k),
            region_maps: Vec::new(),
            all_cells: cells_where(|_| true),
            dark_cells: cells_where(|(x, y)| (x + y) % 2 == 1),
            left_column: cells_where(|(x, _)| x == 0),
        };
        unnumbered.with_blocks_numbered()
    }

    fn with_blocks_numbered(self) -> Self {
        let mut region_maps = vec![RegionMap::default(); self.set_ranks.count()];
        let mut blocks_by_colour = [0; 2];
        for set in self.cell_sets() {
            let first_block = blocks_by_colour[0] + blocks_by_colour[1];
            let blocks = &mut blocks_by_colour[self.colour(set)];
            let regions = self.regions(set).inspect(|_| *blocks += 1);
            region_maps[self.set_ranks.rank(set)] = RegionMap::new(first_block, regions);
        }
        Self { region_maps, blocks_by_colour, ..self }
    }

    pub(super) fn blocks(&self) -> usize {
        self.blocks_by_colour[0] + self.blocks_by_colour[1]
    }

    /// Returns the size of a PDB at one bit an entry.
    pub(super) fn table_bytes(&self) -> usize {
        self.blocks() * self.bytes_per_block()
    }

    #[inline(always)]
    pub(super) fn bytes_per_block(&self) -> usize {
        self.words_per_block * WORD_BYTES
    }

    /// Returns the size of the index itself.
    pub(super) fn own_bytes(&self) -> usize {
        size_of_val(&self.region_maps[..])
    }

    /// Returns the position of an entry in a PDB.
    #[inline(always)]
    pub(super) fn entry(&self, set: u32, blank: usize, permutation_rank: usize) -> usize {
        self.block(set, blank) * self.words_per_block * WORD_BITS + permutation_rank
    }

    /// Returns the block of this cell set, with the blank in this cell.
    #[inline(always)]
    pub(super) fn block(&self, set: u32, blank: usize) -> usize {
        debug_assert_eq!(set & (1 << blank), 0);
        self.block_by_set_rank(self.set_ranks.rank(set), blank)
    }

    /// The first half of [`block`](Self::block): returns the rank of `set`, and starts to load what
    /// the second half reads.
    #[inline(always)]
    pub(super) fn rank_and_prefetch(&self, set: u32) -> usize {
        let set_rank = self.set_ranks.rank(set);
        search_core::prefetch(&self.region_maps[set_rank]);
        set_rank
    }

    /// The second half of [`block`](Self::block).
    #[inline(always)]
    pub(super) fn block_by_set_rank(&self, set_rank: usize, blank: usize) -> usize {
        self.region_maps[set_rank].block(blank)
    }

    /// Returns 0 or 1.
    pub(super) fn colour(&self, set: u32) -> usize {
        (set & self.dark_cells).count_ones() as usize % 2
    }

    /// Returns every cell set, in the order of their blocks.
    pub(super) fn cell_sets(&self) -> impl Iterator<Item = u32> {
        (0..2).flat_map(move |colour| {
            self.set_ranks.sets().filter(move |&set| self.colour(set) == colour)
        })
    }

    /// Returns the regions that `set` leaves free, in the order of their blocks.
    pub(super) fn regions(&self, set: u32) -> impl Iterator<Item = u32> {
        let mut unassigned = self.all_cells & !set;
        std::iter::from_fn(move || {
            let first_cell = ones(unassigned.into()).next()?;
            let region = self.region(set, first_cell);
            unassigned &= !region;
            Some(region)
        })
    }

    /// Returns the cells that the blank can reach without moving a tile of `set`, by a flood fill.
    pub(super) fn region(&self, set: u32, blank: usize) -> u32 {
        let mut region = 1 << blank;
        loop {
            let grown = region | (self.neighbours(region) & !set);
            if grown == region {
                return region;
            }
            region = grown;
        }
    }

    /// Returns the cells from and to which a tile of `set` can move, with the blank in `region`.
    pub(super) fn moves(&self, set: u32, region: u32) -> impl Iterator<Item = (usize, usize)> {
        let movable = set & self.neighbours(region);
        ones(movable.into()).flat_map(move |from| {
            let targets = self.neighbours(1 << from) & region;
            ones(targets.into()).map(move |to| (from, to))
        })
    }

    /// Returns the cells beside any of `cells`.
    fn neighbours(&self, cells: u32) -> u32 {
        // A step out of the left column, or into it from the row above, would wrap round the edge.
        let left = (cells & !self.left_column) >> 1;
        let right = (cells << 1) & !self.left_column;
        let above = cells >> self.size.width();
        let below = cells << self.size.width();
        (left | right | above | below) & self.all_cells
    }
}
