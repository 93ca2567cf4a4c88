//! Every jump, stored: one look-up in place of a scan. This is JPS+ (Harabor and Grastien,
//! "Improving jump point search", ICAPS 2014).

use search_core::StopReason;
use search_core::internal::memory::HugeArray;

use super::jump_points::{is_jump_point, is_major_jump_point};
use crate::model::cell::Cell;
use crate::model::grid::{Grid, MAX_SIDE};
use crate::model::heading::{Heading, HeadingSet, Neighbourhood};
use crate::model::moves::Moves;
use crate::model::strips::Strips;

/// All that an expansion needs to know of a cell, so that it never reads the grid. Each word has a
/// field for each of up to four lines, and a byte on top.
///
/// | Word | A line's field | The top byte |
/// | --- | --- | --- |
/// | Minor | The steps to its jump point | The *live* headings, which lead to a jump point or a stop |
/// | Major | The steps to its next *stop*, and above them those to a wall | The open neighbours |
///
/// A stop is a jump point, or a cell with a live minor line. Only the steps to a wall mean anything
/// on a line that is not live. Major steps are capped at [`MAX_HOP`], and the entry of the cell
/// that they lead to continues from there.
#[derive(Clone, Copy)]
pub(super) struct Entry(pub(super) Words);

pub(super) type Words = [u64; 2];

const MINOR: usize = 0;
const MAJOR: usize = 1;

/// A heading's field is its index modulo this. No two minor headings share a field, nor do two
/// major ones.
const FIELDS: usize = 4;
const FIELD_BITS: usize = 14;
const TOP_BYTE_SHIFT: usize = FIELDS * FIELD_BITS;

const _: () = assert!(MAX_SIDE <= 1 << FIELD_BITS);

const HOP_BITS: usize = FIELD_BITS / 2;
pub(super) const MAX_HOP: u32 = (1 << HOP_BITS) - 1;

/// The middle of a [`Neighbourhood`] is not stored. These are the bits below it.
const BEFORE_MIDDLE: Neighbourhood = 0b1111;

#[inline(always)]
fn field_shift(heading: Heading) -> usize {
    heading.index() % FIELDS * FIELD_BITS
}

impl Entry {
    /// Returns the entry of an open cell, with no line filled in.
    fn new(around: Neighbourhood) -> Self {
        let neighbours = (around & BEFORE_MIDDLE) | ((around >> 1) & !BEFORE_MIDDLE);
        Self([0, (neighbours as u64) << TOP_BYTE_SHIFT])
    }

    #[inline(always)]
    fn field(self, word: usize, heading: Heading) -> u32 {
        (self.0[word] >> field_shift(heading)) as u32 % (1 << FIELD_BITS)
    }

    #[inline(always)]
    pub(super) fn minor_steps(self, minor: Heading) -> u32 {
        self.field(MINOR, minor)
    }

    #[inline(always)]
    pub(super) fn steps_to_stop(self, major: Heading) -> u32 {
        self.field(MAJOR, major) & MAX_HOP
    }

    #[inline(always)]
    pub(super) fn steps_to_wall(self, major: Heading) -> u32 {
        self.field(MAJOR, major) >> HOP_BITS
    }

    #[inline(always)]
    pub(super) fn live(self) -> HeadingSet {
        (self.0[MINOR] >> TOP_BYTE_SHIFT) as HeadingSet
    }

    #[inline(always)]
    pub(super) fn around(self) -> Neighbourhood {
        const MIDDLE: Neighbourhood = BEFORE_MIDDLE + 1;
        let neighbours = (self.0[MAJOR] >> TOP_BYTE_SHIFT) as Neighbourhood;
        (neighbours & BEFORE_MIDDLE) | MIDDLE | ((neighbours & !BEFORE_MIDDLE) << 1)
    }

    /// Fills in the line whose first step is to the cell of the entry `next`.
    #[inline(always)]
    fn fill(&mut self, moves: Moves, heading: Heading, next: Self) {
        let ends_at_next;
        if moves.is_major(heading) {
            let [first, second] = moves.minors(heading);
            ends_at_next = next.live() & (first.bit() | second.bit()) != 0
                || is_major_jump_point(moves, heading, || next.around());
            let to_stop = if ends_at_next { 1 } else { next.steps_to_stop(heading) + 1 };
            let to_wall = next.steps_to_wall(heading) + 1;
            let field = to_stop.min(MAX_HOP) | (to_wall.min(MAX_HOP) << HOP_BITS);
            self.0[MAJOR] |= u64::from(field) << field_shift(heading);
        } else {
            ends_at_next = is_jump_point(moves, heading, next.around());
            let steps = if ends_at_next { 1 } else { next.minor_steps(heading) + 1 };
            self.0[MINOR] |= u64::from(steps) << field_shift(heading);
        }
        if ends_at_next || next.live() & heading.bit() != 0 {
            self.0[MINOR] |= u64::from(heading.bit()) << TOP_BYTE_SHIFT;
        }
    }
}

#[derive(Debug)]
pub(crate) struct JumpTable {
    /// By [`Strips::index`].
    pub(super) entries: HugeArray<Words>,
}

impl JumpTable {
    pub(crate) const CELL_BYTES: usize = size_of::<Words>();

    /// Finds each jump from that of the next cell on its line, so a few passes over the grid do all.
    pub(crate) fn new(grid: &Grid) -> Result<Self, StopReason> {
        let mut entries = HugeArray::<Words>::zeroed(Strips::table_len(grid))?;
        let table = &mut *entries;
        let strips = Strips::of(grid);
        Strips::for_each_cell(grid, |cell| {
            if grid.planes.is_open(cell) {
                table[strips.index(cell)] = Entry::new(grid.planes.around(cell)).0;
            }
        });
        let majors = grid.moves().majors();
        let all = if grid.moves() == Moves::Four { !Heading::DIAGONALS } else { u8::MAX };
        // A major jump ends where a minor one finds a jump point, so the minor ones come first.
        for headings in [all & !majors, majors] {
            // The next cell must be done before this one, and that decides the order of the pass.
            fill_all(table, grid, grid.cells(), headings & TO_EARLIER_CELLS);
            fill_all(table, grid, grid.cells().rev(), headings & !TO_EARLIER_CELLS);
        }
        Ok(Self { entries })
    }
}

/// The steps that lead to a cell that comes sooner, row by row.
const TO_EARLIER_CELLS: HeadingSet = Heading::WEST.bit()
    | Heading::towards(-1, -1).bit()
    | Heading::NORTH.bit()
    | Heading::towards(1, -1).bit();

fn fill_all(
    table: &mut [Words],
    grid: &Grid,
    cells: impl Iterator<Item = Cell>,
    headings: HeadingSet,
) {
    let moves = grid.moves();
    let strips = Strips::of(grid);
    // The cells come from nested iterators, which `for_each` turns into plain nested loops.
    cells.for_each(|cell| {
        let index = strips.index(cell);
        let mut entry = Entry(table[index]);
        // A wall's entry is left empty, so it has no legal step.
        let legal = moves.tables().legal[entry.around()];
        for heading in Heading::each(legal & headings) {
            entry.fill(moves, heading, Entry(table[strips.index(cell.moved(heading, 1))]));
        }
        table[index] = entry.0;
    });
}
