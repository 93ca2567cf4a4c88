//! The partitions of the 24-puzzle that a hard board may choose from, and the few tables that serve them.
//!
//! Which partition estimates best depends on the board, and a search towards the start needs some for any
//! cell of the blank. But a pattern's table depends only on its tiles' homes and on the blank's region
//! beside them, and a turn or flip of the board carries both along. So one table serves every *shape*, a
//! set of six homes, in all its eight images.

use std::sync::LazyLock;

use super::partition::LARGE_5X5;
use crate::bits::{contains, ones};
use crate::tiles::model::size::Size;
use crate::tiles::model::symmetry::CanonicalGoal;

pub(super) const SIDE: usize = 5;
pub(crate) const CELLS: usize = SIDE * SIDE;
pub(super) const TILES_PER_PATTERN: usize = 6;
pub(super) const PATTERNS: usize = 4;
const SYMMETRIES: usize = 8;

const ALL_CELLS: u32 = (1 << CELLS) - 1;
pub(super) const CENTRE: usize = CELLS / 2;
/// The square of four cells in the top left corner, and the block there that is three wide.
const SQUARE: u32 = 0b11 | (0b11 << SIDE);
const BLOCK: u32 = 0b111 | (0b111 << SIDE);

/// The homes of each pattern's tiles, as sets of cells. They cover all but the blank's.
pub(crate) type Partition = [u32; PATTERNS];

pub(crate) fn size() -> Size {
    Size::new(SIDE, SIDE).expect("a valid size")
}

/// The bits of a symmetry. The transposition comes last.
const FLIP_X: usize = 1;
const FLIP_Y: usize = 2;
const TRANSPOSE: usize = 4;

/// Returns the image of a cell.
pub(super) fn image(symmetry: usize, cell: usize) -> usize {
    let flip = |bit: usize, at: usize| if symmetry & bit == 0 { at } else { SIDE - 1 - at };
    let x = flip(FLIP_X, cell % SIDE);
    let y = flip(FLIP_Y, cell / SIDE);
    if symmetry & TRANSPOSE == 0 { y * SIDE + x } else { x * SIDE + y }
}

fn image_of_set(symmetry: usize, cells: u32) -> u32 {
    ones(cells.into()).map(|cell| 1 << image(symmetry, cell)).sum()
}

/// Returns the cells beside any of `cells`.
fn neighbours(cells: u32) -> u32 {
    const LEFT_COLUMN: u32 = 0b00001_00001_00001_00001_00001;
    let sideways = ((cells & !LEFT_COLUMN) >> 1) | ((cells << 1) & !LEFT_COLUMN);
    (sideways | (cells >> SIDE) | (cells << SIDE)) & ALL_CELLS
}

/// Returns the two *pinwheels*, in which blocks of 2 by 3 circle the centre. The centre takes the blank's
/// place in its block. They are good on average, and seven tables serve them for every blank.
pub(crate) fn pinwheels(blank: usize) -> [Partition; 2] {
    const TURNS: [usize; PATTERNS] = [0, FLIP_X | FLIP_Y, FLIP_X | TRANSPOSE, FLIP_Y | TRANSPOSE];
    const MIRRORS: [usize; PATTERNS] = [FLIP_X, FLIP_Y, TRANSPOSE, FLIP_X | FLIP_Y | TRANSPOSE];

    let without_blank = |block: u32| {
        if contains(block.into(), blank) { block ^ (1 << blank) ^ (1 << CENTRE) } else { block }
    };
    [TURNS, MIRRORS].map(|symmetries| {
        let mut partition = symmetries.map(|symmetry| without_blank(image_of_set(symmetry, BLOCK)));
        partition.sort_unstable();
        partition
    })
}

/// Returns the pinwheels, and every other tiling by connected shapes that hold a square of four cells.
/// Tiles in so compact a shape get in each other's way most.
pub(crate) fn partitions(blank: usize) -> Vec<Partition> {
    let mut partitions = pinwheels(blank).to_vec();
    add_tilings(ALL_CELLS ^ (1 << blank), &mut Vec::new(), &mut partitions);
    partitions
}

static COMPACT_SHAPES: LazyLock<Vec<u32>> = LazyLock::new(|| {
    let corners = (0..CELLS - SIDE).filter(|corner| corner % SIDE < SIDE - 1);
    let mut shapes: Vec<_> = corners.map(|corner| SQUARE << corner).collect();
    for _ in SQUARE.count_ones() as usize..TILES_PER_PATTERN {
        let grow = |&shape: &u32| {
            ones((neighbours(shape) & !shape).into()).map(move |cell| shape | (1 << cell))
        };
        shapes = shapes.iter().flat_map(grow).collect();
        shapes.sort_unstable();
        shapes.dedup();
    }
    shapes
});

/// Adds each way of covering the `free` cells, beside the shapes that are `placed`.
fn add_tilings(free: u32, placed: &mut Vec<u32>, tilings: &mut Vec<Partition>) {
    if let Ok(mut tiling) = Partition::try_from(&placed[..]) {
        tiling.sort_unstable();
        if !tilings.contains(&tiling) {
            tilings.push(tiling);
        }
        return;
    }
    let first_free = 1 << free.trailing_zeros();
    for &shape in COMPACT_SHAPES.iter() {
        if shape & first_free != 0 && shape & !free == 0 {
            placed.push(shape);
            add_tilings(free ^ shape, placed, tilings);
            placed.pop();
        }
    }
}

/// Names the one stored table that serves all eight images of a shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct TableKey {
    /// The first cell of the blank's region.
    blank: usize,
    pub(super) homes: u32,
}

impl TableKey {
    /// Returns the key for a shape whose blank is at home in `blank`, and the symmetry that leads to it.
    pub(crate) fn of(homes: u32, blank: usize) -> (Self, usize) {
        let mut region = 1 << blank;
        while neighbours(region) & !homes & !region != 0 {
            region |= neighbours(region) & !homes;
        }
        let images = (0..SYMMETRIES).map(|symmetry| {
            let blank = image_of_set(symmetry, region).trailing_zeros() as usize;
            (Self { blank, homes: image_of_set(symmetry, homes) }, symmetry)
        });
        // The usual large tables come first, so that their files are shared.
        images.min_by_key(|&(key, _)| (!key.is_usual(), key)).expect("there are symmetries")
    }

    fn is_usual(self) -> bool {
        self.blank == 0
            && LARGE_5X5
                .iter()
                .any(|tiles| tiles.iter().map(|tile| 1 << tile).sum::<u32>() == self.homes)
    }

    pub(crate) fn goal(self) -> CanonicalGoal {
        CanonicalGoal { size: size(), blank: self.blank }
    }

    /// Returns the tiles of that goal that the table is for, in the order of their homes.
    pub(crate) fn tiles(self) -> Vec<u8> {
        // In a canonical goal, `home` is its own inverse.
        ones(self.homes.into()).map(|home| self.goal().home(home) as u8).collect()
    }
}

/// Returns the keys of the tables that these partitions need, each once.
pub(crate) fn keys(partitions: &[Partition], blank: usize) -> Vec<TableKey> {
    let mut keys: Vec<_> =
        partitions.iter().flatten().map(|&homes| TableKey::of(homes, blank).0).collect();
    keys.sort_unstable();
    keys.dedup();
    keys
}
