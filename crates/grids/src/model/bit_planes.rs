//! A grid's bits, 1 for open, kept once for each straight heading.
//!
//! Each copy is a *plane*. In the plane of a heading, a step that way moves to the next bit of a
//! *line*, which is a row or a column. So one routine scans in all four headings, and reads 55
//! cells as one word: the block-based scanning of Harabor and Grastien ("Improving jump point
//! search", ICAPS 2014).

use bitvec::vec::BitVec;
use search_core::StopReason;

use super::cell::Cell;
use super::heading::{Heading, Neighbourhood};

const PLANES: usize = 4;

/// Zero bytes after each plane, so that a word can be read at any cell.
const GUARD_BYTES: usize = size_of::<u64>();

/// The cells that a scan gets out of one word. A word is read from a whole byte, so 57 of its bits
/// are sure to be there. The first is the cell already reached, and the last is only looked ahead
/// to.
const CELLS_PER_WORD: usize = 55;
const CELLS_AHEAD: u64 = ((1 << CELLS_PER_WORD) - 1) << 1;

/// How far a straight line goes before a search has to look at it again.
#[derive(Clone, Copy)]
pub(crate) struct Jump {
    pub(crate) steps: u32,
    /// Whether it ends where a turn may be forced. Otherwise it ends at the last open cell.
    pub(crate) is_to_jump_point: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct BitPlanes {
    /// The planes in the order of the headings: by rows, by columns, and each of those backwards.
    bits: BitVec<u8>,
    orders: [BitOrder; PLANES],
}

/// Where one plane keeps each cell: at bit `origin + x * per_x + y * per_y`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct BitOrder {
    origin: isize,
    per_x: isize,
    per_y: isize,
    line_bytes: usize,
}

impl BitOrder {
    /// Returns the bit order of the same plane written backwards, so that it ends at `last_bit`.
    fn backwards(self, last_bit: usize) -> Self {
        Self { origin: last_bit as isize, per_x: -self.per_x, per_y: -self.per_y, ..self }
    }
}

/// Returns the bytes of a line of this many cells, with a wall at each end.
pub(super) fn line_bytes(cells: usize) -> usize {
    (cells + 2).div_ceil(8)
}

/// Transposes a square of 8 by 8 bits, by swapping ever larger blocks across its diagonal.
fn transpose_square(mut square: u64) -> u64 {
    /// For blocks of side 1, 2 and 4: how far each moves, and those above the diagonal.
    const SWAPS: [(u32, u64); 3] =
        [(7, 0x00aa_00aa_00aa_00aa), (14, 0x0000_cccc_0000_cccc), (28, 0x0000_0000_f0f0_f0f0)];
    for (distance, upper_blocks) in SWAPS {
        // Flipping both bits of a pair that differs swaps them.
        let differing = (square ^ (square >> distance)) & upper_blocks;
        square ^= differing ^ (differing << distance);
    }
    square
}

/// Fills the plane of `columns` from that of `rows`, 8 by 8 cells at a time.
fn transpose_plane(rows: &[u8], row_bytes: usize, columns: &mut [u8], column_bytes: usize) {
    for square_y in 0..column_bytes {
        for square_x in 0..row_bytes {
            let square = std::array::from_fn(|i| rows[(8 * square_y + i) * row_bytes + square_x]);
            let transposed = transpose_square(u64::from_le_bytes(square)).to_le_bytes();
            for (i, byte) in transposed.into_iter().enumerate() {
                columns[(8 * square_x + i) * column_bytes + square_y] = byte;
            }
        }
    }
}

impl BitPlanes {
    /// Builds all planes from the bytes of the east plane, which has every border but the bottom
    /// one.
    pub(super) fn new(mut bytes: Vec<u8>, width: usize, height: usize) -> Result<Self, StopReason> {
        let row_bytes = line_bytes(width);
        let column_bytes = line_bytes(height);
        debug_assert_eq!(bytes.len(), row_bytes * (height + 1));
        // Both sides are padded to whole bytes, which gives all planes one size.
        let plane_bytes = 8 * row_bytes * column_bytes;
        let stride = plane_bytes + GUARD_BYTES;
        bytes.try_reserve_exact(PLANES * stride - bytes.len()).map_err(|_| StopReason::Memory)?;
        bytes.resize(PLANES * stride, 0);

        let (forwards, backwards) = bytes.split_at_mut(2 * stride);
        let (rows, columns) = forwards.split_at_mut(stride);
        transpose_plane(rows, row_bytes, columns, column_bytes);
        for (plane, mirror) in forwards.chunks(stride).zip(backwards.chunks_mut(stride)) {
            for (to, from) in mirror.iter_mut().zip(plane[..plane_bytes].iter().rev()) {
                *to = from.reverse_bits();
            }
        }

        let east =
            BitOrder { origin: 0, per_x: 1, per_y: 8 * row_bytes as isize, line_bytes: row_bytes };
        let south = BitOrder {
            origin: 8 * stride as isize,
            per_x: 8 * column_bytes as isize,
            per_y: 1,
            line_bytes: column_bytes,
        };
        let last_bit = |heading: Heading| 8 * (heading.index() * stride + plane_bytes) - 1;
        let west = east.backwards(last_bit(Heading::WEST));
        let north = south.backwards(last_bit(Heading::NORTH));
        Ok(Self { bits: BitVec::from_vec(bytes), orders: [east, south, west, north] })
    }

    #[inline(always)]
    fn row_bytes(&self) -> usize {
        self.orders[Heading::EAST.index()].line_bytes
    }

    #[inline(always)]
    fn position(&self, cell: Cell, plane: usize) -> usize {
        let BitOrder { origin, per_x, per_y, .. } = self.orders[plane];
        (origin + cell.x() as isize * per_x + cell.y() as isize * per_y) as usize
    }

    /// Returns three words of at least 57 cells each: those from `position` on, and those beside
    /// them in the previous and the next line.
    #[inline(always)]
    fn three_lines(&self, position: usize, line_bytes: usize) -> [u64; 3] {
        let word = |at: usize| {
            let bytes = self.bits.as_raw_slice()[at..at + 8].try_into().unwrap_or_default();
            u64::from_le_bytes(bytes) >> (position % 8)
        };
        let byte = position / 8;
        [word(byte - line_bytes), word(byte), word(byte + line_bytes)]
    }

    #[inline(always)]
    pub(crate) fn is_open(&self, cell: Cell) -> bool {
        let byte = self.bits.as_raw_slice()[cell.y() * self.row_bytes() + cell.x() / 8];
        (byte >> (cell.x() % 8)) & 1 == 1
    }

    pub(super) fn set_open(&mut self, cell: Cell, open: bool) {
        for plane in 0..PLANES {
            let position = self.position(cell, plane);
            self.bits.set(position, open);
        }
    }

    /// Returns the 3 by 3 cells around one.
    #[inline(always)]
    pub(crate) fn around(&self, cell: Cell) -> Neighbourhood {
        let row_bytes = self.row_bytes();
        let to_the_left = cell.y() * row_bytes * 8 + cell.x() - 1;
        let [above, own, below] = self.three_lines(to_the_left, row_bytes);
        ((above & 0b111) | ((own & 0b111) << 3) | ((below & 0b111) << 6)) as Neighbourhood
    }

    /// Returns a row with its border. Row 0 is the border above the grid.
    pub(super) fn row(&self, y: usize) -> &[u8] {
        &self.bits.as_raw_slice()[y * self.row_bytes()..][..self.row_bytes()]
    }

    /// Returns the steps that can be taken straight on from `cell`, up to a wall.
    pub(crate) fn steps_to_wall(&self, cell: Cell, heading: Heading) -> u32 {
        debug_assert!(!heading.is_diagonal());
        let start = self.position(cell, heading.index() % PLANES);
        let mut position = start;
        // The border ends every line, so the loop needs no other bound.
        loop {
            let [_, own, _] = self.three_lines(position, 0);
            let walls = !own & CELLS_AHEAD;
            if walls != 0 {
                return (position - start) as u32 + walls.trailing_zeros() - 1;
            }
            position += CELLS_PER_WORD;
        }
    }

    /// Goes straight on from `cell`, to the first cell that may force a turn or else to a wall.
    ///
    /// A turn is forced just past the end of a wall alongside, or one cell sooner if the path
    /// `cuts_corners`.
    #[inline(always)]
    pub(crate) fn scan(&self, cell: Cell, heading: Heading, cuts_corners: bool) -> Jump {
        debug_assert!(!heading.is_diagonal());
        let plane = heading.index() % PLANES;
        let line_bytes = self.orders[plane].line_bytes;
        let start = self.position(cell, plane);
        let mut position = start;
        // The border ends every line, so the loop needs no other bound.
        loop {
            let [left, own, right] = self.three_lines(position, line_bytes);
            let open_after_wall = (left & !(left << 1)) | (right & !(right << 1));
            let turns = open_after_wall >> u8::from(cuts_corners);
            let stops = (turns | !own) & CELLS_AHEAD;
            if stops != 0 {
                let stop = stops.trailing_zeros();
                // If the stop is a wall, the jump ends one short. A branch could not be predicted.
                let stop_is_open = ((own >> stop) & 1) as u32;
                let steps = (position - start) as u32 + stop + stop_is_open - 1;
                return Jump { steps, is_to_jump_point: stop_is_open == 1 };
            }
            position += CELLS_PER_WORD;
        }
    }
}
