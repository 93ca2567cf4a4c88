//! A PDB at one bit an entry (Clausecker and Reinefeld, "Zero-Aware Pattern Databases with 1-Bit
//! Compression for Sliding Tile Puzzles", SoCS 2019).
//!
//! A move changes h by exactly 1, and `h + 1` and `h - 1` differ in bit 1. So that bit alone is
//! stored. A search knows the h of the parent; only at its root must h be found the long way.

use search_core::internal::memory::HugeArray;

use super::pattern::Pattern;
use super::permutation_rank::cell_set;

/// The bit of h that is stored.
pub(super) const STORED_BIT_MASK: u16 = 0b10;

/// More than any entry's value, and a multiple of 4.
const ABOVE_ANY_H: u16 = 1024;

#[derive(Debug)]
pub(crate) struct OneBitPdb {
    pub(super) pattern: Pattern,
    /// Bit 1 of each entry's h, from the lowest bit of the first byte.
    pub(super) bits: HugeArray<u8>,
}

/// Returns the h of `entry`, given the `byte` that holds its bit and the `h` of a neighbour.
#[inline(always)]
pub(super) fn neighbour_h(h: u16, byte: u8, entry: usize) -> u16 {
    let stored = u16::from(byte >> (entry % 8)) << 1;
    let if_risen = h.wrapping_add(1);
    // 0 if the stored bit agrees with `h + 1`, else 2. A branch here could not be predicted.
    let correction = (if_risen ^ stored) & STORED_BIT_MASK;
    if_risen.wrapping_sub(correction)
}

/// Where a pattern's tiles and the blank are.
struct Placement {
    cells: Vec<u8>,
    blank: usize,
}

impl OneBitPdb {
    /// Returns h for the tiles in `cells`, by counting the steps downhill to the goal.
    pub(super) fn distance(&self, cells: &[u8], blank: usize) -> u16 {
        let goal_entry = self.pattern.goal_entry();
        let mut at = Placement { cells: cells.to_vec(), blank };
        // Comparing with a neighbour needs only h modulo 4, so any number with that remainder works.
        let stand_in_h = ABOVE_ANY_H + self.h_modulo_4(&at);
        for steps in 0..ABOVE_ANY_H {
            if self.entry(&at) == goal_entry {
                return steps;
            }
            match self.step_downhill(&at, stand_in_h - steps) {
                Some(lower) => at = lower,
                None => break,
            }
        }
        // Only an entry that no solvable board has gets here.
        0
    }

    fn entry(&self, at: &Placement) -> usize {
        self.pattern.entry(&at.cells, at.blank)
    }

    fn h_modulo_4(&self, at: &Placement) -> u16 {
        // Every move changes the colour, so the colour gives bit 0.
        let is_odd = self.pattern.index.colour(cell_set(&at.cells)) != self.pattern.goal_colour();
        let entry = self.entry(at);
        let stored_bit = (self.bits[entry / 8] >> (entry % 8)) & 1;
        2 * u16::from(stored_bit) + u16::from(is_odd)
    }

    /// Returns a neighbour that is one move nearer to the goal. `h` must be right modulo 4.
    fn step_downhill(&self, at: &Placement, h: u16) -> Option<Placement> {
        let index = &self.pattern.index;
        let set = cell_set(&at.cells);
        for (from, to) in index.moves(set, index.region(set, at.blank)) {
            let slide = |&cell: &u8| if usize::from(cell) == from { to as u8 } else { cell };
            let neighbour = Placement { cells: at.cells.iter().map(slide).collect(), blank: from };
            let entry = self.entry(&neighbour);
            if neighbour_h(h, self.bits[entry / 8], entry) < h {
                return Some(neighbour);
            }
        }
        None
    }
}
