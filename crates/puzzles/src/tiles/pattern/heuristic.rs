//! The sum of the tables, for the board and for its mirror image, updated move by move.
//!
//! Where a mirror on the diagonal maps the goal to itself, the mirrored board is as far from the
//! goal as the board is. The same tables then give a second estimate, and the larger one counts.

use search_core::{Heuristic, Prefetch, prefetch};

use super::blocks::Blocks;
use super::order;
use super::partition::TableSet;
use super::table::{next_value, set_of};
use crate::tiles::Move;
use crate::tiles::frame::Class;
use crate::tiles::space::{Cells, Position, Slide, Tiles};
use crate::{Packed, Word};

/// The heuristic of up to `GROUPS` tables.
pub(in crate::tiles) struct Additive<'a, W, const BITS: usize, const GROUPS: usize> {
    set: &'a TableSet,
    class: Class,
    space: Tiles<W, BITS>,
    by_tile: [Membership<'a>; 32],
    /// The change in order when one tile moves forwards past another; zero across groups.
    passing: [[i16; 32]; 32],
    /// The bits of the cells that a vertical move passes.
    passed_mask: u64,
    symmetric: bool,
    /// The mirror image of each cell, and equally of each tile.
    mirror: [u8; 32],
}

#[derive(Clone, Copy)]
struct Membership<'a> {
    group: usize,
    blocks: &'a Blocks,
    bits: &'a [u8],
}

/// Where one group stands in its table.
#[derive(Clone, Copy, Default)]
#[repr(align(8))]
struct Place {
    set: u32,
    order: u16,
    value: u16,
}

/// The board at index 0 and its mirror image at 1.
#[derive(Clone, Copy)]
#[repr(C)]
pub(in crate::tiles) struct Memo<W, const BITS: usize, const GROUPS: usize> {
    places: [[Place; GROUPS]; 2],
    mirrored: Packed<W, BITS>,
    sums: [u32; 2],
}

/// One group's place after a move, still with the value from before it.
#[derive(Clone, Copy)]
struct Lookup<'a> {
    place: Place,
    byte: &'a u8,
    group: usize,
}

#[derive(Clone, Copy)]
pub(in crate::tiles) struct Probe<'a, W, const BITS: usize> {
    lookups: [Lookup<'a>; 2],
    mirrored: Packed<W, BITS>,
}

impl<'a, W: Word, const BITS: usize, const GROUPS: usize> Additive<'a, W, BITS, GROUPS> {
    pub(in crate::tiles) fn new(set: &'a TableSet) -> Self {
        let class = set.tables[0].group.class;
        let membership = |group: usize| {
            let table = &set.tables[group];
            Membership { group, blocks: &table.group.blocks, bits: &table.bits }
        };
        let (mut by_tile, mut passing) = ([membership(0); 32], [[0; 32]; 32]);
        for (group, tiles) in set.tables.iter().map(|table| &table.group.tiles).enumerate() {
            for (i, &tile) in tiles.iter().enumerate() {
                by_tile[usize::from(tile)] = membership(group);
                for (j, &other) in tiles.iter().enumerate() {
                    let change = order::passing(tiles.len(), i, j) as i16;
                    passing[usize::from(tile)][usize::from(other)] = change;
                }
            }
        }
        let width = class.size.width();
        Self {
            set,
            class,
            space: Tiles::new(class.size),
            by_tile,
            passing,
            passed_mask: (1 << ((width - 1) * BITS)) - 1,
            symmetric: class.is_symmetric(),
            mirror: std::array::from_fn(|cell| (cell % width * width + cell / width) as u8),
        }
    }

    /// Looks up every group of one view from scratch.
    fn locate(&self, cells: Packed<W, BITS>) -> [Place; GROUPS] {
        let mut cell_of = [0; 32];
        (0..self.class.size.cells()).for_each(|c| cell_of[usize::from(cells.get(c))] = c as u8);
        let mut places = [Place::default(); GROUPS];
        for (place, table) in places.iter_mut().zip(&self.set.tables) {
            let cells: Vec<_> =
                table.group.tiles.iter().map(|&t| cell_of[usize::from(t)]).collect();
            let value = table.distance(&cells, cell_of[0].into());
            *place = Place { set: set_of(&cells), order: order::rank(&cells) as u16, value };
        }
        places
    }

    #[inline(always)]
    fn lookup(
        &self,
        places: &[Place; GROUPS],
        slide: &Slide,
        cells: Packed<W, BITS>,
    ) -> Lookup<'a> {
        let Membership { group, blocks, bits } = self.by_tile[slide.tile % 32];
        let mut place = places[group];
        place.set ^= 1 << slide.from | 1 << slide.to;
        if slide.direction.is_vertical() {
            let forwards = slide.direction == Move::Up;
            let first = if forwards { slide.from } else { slide.to } + 1;
            let passed = cells.0.window(first * BITS) & self.passed_mask;
            let passing = &self.passing[slide.tile % 32];
            // A standard board that packs into cells of BITS bits is at most BITS cells wide.
            let tiles = (0..BITS - 1).map(|i| (passed >> (i * BITS)) as usize % (1 << BITS));
            let change: i16 = tiles.map(|tile| passing[tile]).sum();
            place.order = place.order.wrapping_add_signed(if forwards { change } else { -change });
        }
        let entry = blocks.entry(place.set, slide.from, place.order.into());
        Lookup { place, byte: &bits[entry / 8], group }
    }
}

impl Lookup<'_> {
    /// Returns the group's new place, and the view's new sum.
    #[inline(always)]
    fn read(&self, sum: u32) -> (Place, u32) {
        // Blocks start on a word, so the order alone picks the bit.
        let value = next_value(self.place.value, *self.byte, self.place.order.into());
        let sum = sum.wrapping_add(value.into()).wrapping_sub(self.place.value.into());
        (Place { value, ..self.place }, sum)
    }
}

impl<W: Word, const BITS: usize, const GROUPS: usize> Heuristic<Position<W, BITS>, Slide>
    for Additive<'_, W, BITS, GROUPS>
{
    type Cost = u32;
    type Memo = Memo<W, BITS, GROUPS>;

    fn evaluate(&self, board: &Position<W, BITS>) -> (u32, Self::Memo) {
        let reflect = |image: Packed<W, BITS>, cell: usize| {
            image.with(self.mirror[cell].into(), self.mirror[board.tile(cell)])
        };
        let mirrored = match self.symmetric {
            true => (0..self.class.size.cells()).fold(Packed::default(), reflect),
            false => board.cells,
        };
        let places = [self.locate(board.cells), self.locate(mirrored)];
        let sums = places.map(|view| view.iter().map(|place| u32::from(place.value)).sum::<u32>());
        (sums[0].max(sums[1]), Memo { places, mirrored, sums })
    }

    #[inline(always)]
    fn update(
        &self,
        memo: &Self::Memo,
        slide: &Slide,
        child: &Position<W, BITS>,
        slack: u32,
    ) -> (u32, Self::Memo) {
        self.resolve(memo, &self.probe(memo, slide, child), slack)
    }
}

impl<'a, W: Word, const BITS: usize, const GROUPS: usize> Prefetch<Position<W, BITS>, Slide>
    for Additive<'a, W, BITS, GROUPS>
{
    type Probe = Probe<'a, W, BITS>;

    #[inline(always)]
    fn probe(&self, memo: &Self::Memo, slide: &Slide, child: &Position<W, BITS>) -> Self::Probe {
        let direct = self.lookup(&memo.places[0], slide, child.cells);
        prefetch(direct.byte);
        if !self.symmetric {
            return Probe { lookups: [direct; 2], mirrored: child.cells };
        }
        let [tile, from, to] =
            [slide.tile, slide.from, slide.to].map(|i| self.mirror[i % 32].into());
        let image = Slide { direction: slide.direction.transposed(), tile, from, to };
        let mirrored = self.space.slid(memo.mirrored, &image);
        let reflected = self.lookup(&memo.places[1], &image, mirrored);
        prefetch(reflected.byte);
        Probe { lookups: [direct, reflected], mirrored }
    }

    #[inline(always)]
    fn resolve(&self, memo: &Self::Memo, probe: &Self::Probe, slack: u32) -> (u32, Self::Memo) {
        let [direct, reflected] = &probe.lookups;
        let (first, second) = (direct.read(memo.sums[0]), reflected.read(memo.sums[1]));
        let h = first.1.max(second.1);
        let mut memo = *memo;
        if h <= slack {
            memo.places[0][direct.group] = first.0;
            memo.places[1][reflected.group] = second.0;
            (memo.mirrored, memo.sums) = (probe.mirrored, [first.1, second.1]);
        }
        (h, memo)
    }
}
