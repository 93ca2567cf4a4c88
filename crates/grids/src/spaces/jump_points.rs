//! Jump point search (Harabor and Grastien, "Online graph pruning for pathfinding on grid maps",
//! AAAI 2011): follow the [canonical](crate::model::canonical) paths without queueing their cells,
//! as far as a goal or a *jump point*, which is a cell where a wall forces a turn.
//!
//! The cells at which a minor line branches off a major one are not queued either; the same authors
//! prune these intermediate jump points in "Improving jump point search" (ICAPS 2014). So a
//! successor lies some major steps and then some minor ones away, and its offset from its parent
//! determines its last step.
//!
//! Between scattered obstacles, major lines from many jump points can run along each other for the
//! whole width of the map. So a long one is split where it enters another *band* of rows, and its
//! cell there is queued. Lines that meet then continue as one, and those that lead away from the
//! goal wait. Sturtevant and Rabin bound jumps likewise, by their length.
//!
//! The rule of moves is passed to every function, though the grid knows it. That makes it a
//! constant in each of four inlined copies of an expansion.

use search_core::Space;

use crate::model::cell::Cell;
use crate::model::heading::{Heading, HeadingSet, Neighbourhood};
use crate::model::moves::Moves;

/// The rows of a band.
const BAND_ROWS: usize = 64;

/// A major line that has branched fewer times than this costs too little to be worth a node.
const MIN_BRANCHINGS_TO_SPLIT: u32 = 16;

/// The jump points of a grid whose cells cost the same, from either the grid or a table.
pub(crate) trait JumpSpace: Space<State = Cell, Action = (), Cost = u64> {
    /// Returns what has been read of the grid so far, or `None` if the jumps come from a table.
    fn scanned(&self) -> Option<Scanned> {
        None
    }

    /// Adds to what has been [`scanned`](Self::scanned).
    fn count(&self, _more: Scanned) {}
}

/// Minor lines that were read from the grid. A cell counts each time that it is scanned.
#[derive(Clone, Copy, Default)]
pub(crate) struct Scanned {
    /// Only those that branch off a major line. A node has few others.
    pub(crate) lines: u64,
    pub(crate) cells: u64,
}

/// Returns the lines to follow from `cell`, which a jump from `parent` has reached.
#[inline(always)]
pub(super) fn headings_at(
    moves: Moves,
    parent: Option<Cell>,
    cell: Cell,
    around: Neighbourhood,
) -> HeadingSet {
    let tables = moves.tables();
    let table = match parent {
        Some(parent) => &tables.canonical[moves.arrival(parent.offset_to(cell)).index()],
        None => &tables.legal,
    };
    table[around]
}

/// Returns whether a wall forces a turn after `arrival` in the middle of `around`.
#[inline(always)]
pub(super) fn is_jump_point(moves: Moves, arrival: Heading, around: Neighbourhood) -> bool {
    moves.tables().canonical[arrival.index()][around] & !moves.natural(arrival) != 0
}

/// Returns whether a wall forces a turn on a major line. That happens only where corners may be
/// cut, so only then is `around` asked.
#[inline(always)]
pub(super) fn is_major_jump_point(
    moves: Moves,
    major: Heading,
    around: impl FnOnce() -> Neighbourhood,
) -> bool {
    moves.cuts_corners() && is_jump_point(moves, major, around())
}

/// Returns whether a major line ends at `cell`, which follows `previous`, because it is long and
/// has entered another band.
#[inline(always)]
pub(super) fn is_split(branchings: u32, previous: Cell, cell: Cell) -> bool {
    branchings >= MIN_BRANCHINGS_TO_SPLIT && cell.y() / BAND_ROWS != previous.y() / BAND_ROWS
}
