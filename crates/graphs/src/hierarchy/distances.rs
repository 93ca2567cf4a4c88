//! Exact distances between one end and any vertex, each computed when it is first asked for
//! (Strasser and Zeitz, "A Fast and Tight Heuristic for A* in Road Networks", SEA 2021).
//!
//! Suppose that the end is a target. One climb from it gives b(v), the cost of the best way that
//! only descends from v. A shortest path from v either is that way, or begins with a link up to
//! some u, so
//!
//! ```text
//! d(v) = min(b(v), weight(v, u) + d(u) for each such u)
//! ```
//!
//! The first question visits the few hundred vertices above v. Its neighbours share nearly all of those,
//! so each later one costs a few steps. Distances from a source are the same with the directions swapped.

use std::cmp::Reverse;

use search_core::internal::memory::vec_bytes;
use search_core::internal::min_cost;
use search_core::{Cost, Error, Limits};

use super::climb::Scratch;
use super::handle::Hierarchy;
use super::length::Length;
use super::links::{Direction, Links, Rank};
use crate::model::ids::Vertex;
use crate::model::pool::{Lent, Table};

/// A distance as it is remembered: its key with every bit flipped, so that zero can mean "not known yet".
type Memo = u64;
const UNKNOWN: Memo = 0;

pub(crate) struct LazyDistances<'h, W> {
    links: &'h Links,
    /// The direction of the links that the recurrence follows to higher ranks.
    direction: Direction,
    /// By rank.
    memos: Lent<Table<Memo>>,
    /// The vertices whose distances depend on higher ones not yet computed. A hierarchy may be too
    /// deep for recursion.
    stack: Vec<Frame<W>>,
    /// Whether a distance was asked for that the graph's type of cost cannot hold.
    pub(crate) has_skipped_overflow: bool,
}

/// A vertex whose distance is being computed.
struct Frame<W> {
    rank: Rank,
    /// How many of its links have been looked at, and the best that they and b(v) give.
    links_done: u32,
    best: Length<W>,
}

impl<'h, W: Cost> LazyDistances<'h, W> {
    pub(crate) fn to_target(hierarchy: &'h Hierarchy, target: Vertex) -> Result<Self, Error> {
        Self::new(hierarchy, target, Direction::Up)
    }

    pub(crate) fn from_source(hierarchy: &'h Hierarchy, source: Vertex) -> Result<Self, Error> {
        Self::new(hierarchy, source, Direction::Down)
    }

    fn new(hierarchy: &'h Hierarchy, end: Vertex, direction: Direction) -> Result<Self, Error> {
        let links = &hierarchy.links;
        let mut above_end = Vec::new();
        let mut scratch = hierarchy.pool.lend::<Scratch<W>>();
        let mut climb = scratch.climb(links, links.rank(end), direction.opposite());
        let unlimited = &mut Limits::new().start();
        while let Some(settled) = climb.settle_next(unlimited)? {
            above_end.push(settled);
        }
        // Only these have a b(v). A distance depends only on higher vertices, so computing these
        // now, from the top down, avoids a table of b.
        above_end.sort_unstable_by_key(|settled| Reverse(settled.state));
        let memos = hierarchy.pool.zeros(links.vertex_count());
        let mut distances =
            Self { links, direction, memos, stack: Vec::new(), has_skipped_overflow: false };
        for settled in above_end {
            distances.work_out(settled.state, settled.cost);
        }
        Ok(distances)
    }

    /// Returns the distance of `vertex`, which is infinite if there is no route.
    #[inline(always)]
    pub(crate) fn length(&mut self, vertex: Vertex) -> Length<W> {
        let rank = self.links.rank(vertex);
        if self.memos[rank as usize] == UNKNOWN {
            self.work_out(rank, Length::INFINITE);
        }
        Length::new(!self.memos[rank as usize])
    }

    /// Returns the distance of `vertex`, or `None` if there is no route or its cost does not fit a `W`.
    #[inline(always)]
    pub(crate) fn distance(&mut self, vertex: Vertex) -> Option<W> {
        let length = self.length(vertex);
        if length.cost() == W::INFINITE {
            self.has_skipped_overflow |= length < Length::INFINITE;
            return None;
        }
        Some(length.cost())
    }

    /// Returns the distance of `vertex` if it has been computed. It is infinite if there is none.
    #[inline(always)]
    pub(crate) fn known(&self, vertex: Vertex) -> Option<W> {
        match self.memos[self.links.rank(vertex) as usize] {
            UNKNOWN => None,
            memo => Some(Length::<W>::new(!memo).cost()),
        }
    }

    /// Applies the recurrence to `rank`, whose b(v) is `descending`, and first to the ranks that it needs.
    #[inline(never)]
    fn work_out(&mut self, rank: Rank, descending: Length<W>) {
        let mut frame = Frame { rank, links_done: 0, best: descending };
        loop {
            let links = self.links.leading(frame.rank, self.direction);
            let mut needed = None;
            for link in &links[frame.links_done as usize..] {
                let memo = self.memos[link.higher as usize];
                if memo == UNKNOWN {
                    needed = Some(link.higher);
                    break;
                }
                frame.best = min_cost(frame.best, Length::new(!memo).and(link.weight));
                frame.links_done += 1;
            }
            if let Some(higher) = needed {
                self.stack.push(frame);
                frame = Frame { rank: higher, links_done: 0, best: Length::INFINITE };
                continue;
            }
            self.memos.set(frame.rank, !frame.best.0);
            let Some(waiting) = self.stack.pop() else { return };
            frame = waiting;
        }
    }

    pub(crate) fn bytes(&self) -> usize {
        self.memos.bytes() + vec_bytes(&self.stack, 0)
    }
}
