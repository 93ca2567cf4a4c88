//! Which of the allowed steps a shortest path needs (Sturtevant and Rabin, "Canonical orderings on
//! grids", IJCAI 2016).
//!
//! Most shortest paths on a grid are reorderings of each other. The *canonical* one takes its
//! *major* steps (diagonal, or vertical under 4-way moves) as early as it can. So after a major
//! step only that step and its two *minor* branches need be tried, and after a minor one only the
//! same again. Those are the *natural* steps. A wall can also *force* a turn, by having kept the
//! path from taking it sooner:
//!
//! ```text
//!    # f f      Going east from p to x, only n is natural. Without the wall, the cells f would be
//!    p x n      reached as cheaply by a diagonal from p. With it, they are forced.
//! ```
//!
//! All of that depends only on the 3 by 3 cells around, so it is tabulated at compile time.

use super::heading::{Heading, HeadingSet, Neighbourhood, Offset};
use super::moves::{Moves, is_open};

const NEIGHBOURHOODS: usize = 1 << 9;

/// The steps from a cell, by its [`Neighbourhood`].
pub(crate) struct StepTables {
    pub(crate) legal: [HeadingSet; NEIGHBOURHOODS],
    /// The legal steps that are natural or forced, after arriving by each heading.
    pub(crate) canonical: [[HeadingSet; NEIGHBOURHOODS]; Heading::COUNT],
}

const fn step_towards(dx: i32, dy: i32) -> HeadingSet {
    Heading::towards(dx, dy).bit()
}

impl Moves {
    #[inline(always)]
    pub(crate) fn tables(self) -> &'static StepTables {
        /// In the order of the variants.
        static TABLES: [StepTables; 4] = [
            Moves::Four.tabulate(),
            Moves::Eight.tabulate(),
            Moves::EightCuttingCorners.tabulate(),
            Moves::EightCuttingBetween.tabulate(),
        ];
        &TABLES[self as usize]
    }

    /// A `const fn` cannot use `for`.
    const fn tabulate(self) -> StepTables {
        let mut tables = StepTables {
            legal: [0; NEIGHBOURHOODS],
            canonical: [[0; NEIGHBOURHOODS]; Heading::COUNT],
        };
        let mut around = 0;
        while around < NEIGHBOURHOODS {
            let legal = self.legal(around);
            tables.legal[around] = legal;
            let mut index = 0;
            while index < Heading::COUNT {
                let arrival = Heading(index as u8);
                let wanted = self.natural(arrival) | self.forced(around, arrival);
                tables.canonical[index][around] = legal & wanted;
                index += 1;
            }
            around += 1;
        }
        tables
    }

    const fn legal(self, around: Neighbourhood) -> HeadingSet {
        let mut legal = 0;
        let mut index = 0;
        while index < Heading::COUNT {
            let heading = Heading(index as u8);
            if self.allows(around, heading) {
                legal |= heading.bit();
            }
            index += 1;
        }
        legal
    }

    /// Returns the steps to try after `arrival` where there are no walls.
    #[inline(always)]
    pub(crate) const fn natural(self, arrival: Heading) -> HeadingSet {
        if !self.is_major(arrival) {
            return arrival.bit();
        }
        let [first, second] = self.minors(arrival);
        arrival.bit() | first.bit() | second.bit()
    }

    /// Returns the turns that walls force after `arrival`, legal or not.
    const fn forced(self, around: Neighbourhood, arrival: Heading) -> HeadingSet {
        let (dx, dy) = arrival.offset();
        if matches!(self, Self::Four) && arrival.is_diagonal() {
            // The table has a row for this arrival, but no path makes it.
            return 0;
        }
        if !self.is_major(arrival) {
            let one_side = self.forced_to_side(around, (dx, dy), (dy, dx));
            let other_side = self.forced_to_side(around, (dx, dy), (-dy, -dx));
            return one_side | other_side;
        }
        // Only a diagonal that has cut a corner has a wall beside it, which it may now turn around.
        let mut turns = 0;
        if self.cuts_corners() {
            if !is_open(around, -dx, 0) {
                turns |= step_towards(-dx, dy);
            }
            if !is_open(around, 0, -dy) {
                turns |= step_towards(dx, -dy);
            }
        }
        turns
    }

    /// Returns the turns to one side that a wall forces after a minor step.
    const fn forced_to_side(
        self,
        around: Neighbourhood,
        (dx, dy): Offset,
        (side_x, side_y): Offset,
    ) -> HeadingSet {
        let sideways = step_towards(side_x, side_y);
        let slanting = step_towards(dx + side_x, dy + side_y);
        match self {
            // The wall is alongside, and the path can cut across its end.
            _ if self.cuts_corners() && !is_open(around, side_x, side_y) => slanting,
            // The wall was alongside the cell before, and the path has only now cleared it.
            Self::Four | Self::Eight if !is_open(around, side_x - dx, side_y - dy) => {
                sideways | slanting
            }
            _ => 0,
        }
    }

    #[inline(always)]
    pub(crate) const fn majors(self) -> HeadingSet {
        if matches!(self, Self::Four) { Heading::VERTICALS } else { Heading::DIAGONALS }
    }

    #[inline(always)]
    pub(crate) const fn is_major(self, heading: Heading) -> bool {
        if matches!(self, Self::Four) { heading.is_vertical() } else { heading.is_diagonal() }
    }

    /// Returns the two headings that branch off a major one.
    #[inline(always)]
    pub(crate) const fn minors(self, major: Heading) -> [Heading; 2] {
        debug_assert!(self.is_major(major));
        if matches!(self, Self::Four) { [Heading::EAST, Heading::WEST] } else { major.components() }
    }

    /// Returns the last step of the canonical path over an offset. That is a minor step if the path
    /// has any.
    #[inline(always)]
    pub(crate) fn arrival(self, (dx, dy): Offset) -> Heading {
        let goes_across = self == Self::Four || dx.abs() >= dy.abs();
        let goes_down = if self == Self::Four { dx == 0 } else { dy.abs() >= dx.abs() };
        Heading::towards(dx * i32::from(goes_across), dy * i32::from(goes_down))
    }

    /// Returns the part of an offset that the canonical path covers by major steps.
    #[inline(always)]
    pub(crate) fn major_part(self, (dx, dy): Offset) -> Offset {
        if self == Self::Four {
            return (0, dy);
        }
        let diagonals = dx.abs().min(dy.abs());
        (dx.signum() * diagonals, dy.signum() * diagonals)
    }
}
