//! Dijkstra's algorithm from one vertex to the higher ranks.

use search_core::internal::RankedStore;
use search_core::internal::SkipOverflows;
use search_core::parts::HeapQueue;
use search_core::{BestFirst, Blind, NoGoal, Problem, Space, Successors};

use super::links::{Direction, Links, Rank, Weight};
use crate::model::ids::rank_by_number;

/// The links as a space in which every move leads to a higher rank.
pub(super) struct Ascent<'h> {
    links: &'h Links,
    /// A climb from a source takes the links that lead up. One from a target takes those that lead down,
    /// backwards.
    pub(super) direction: Direction,
    /// Set to have the next expansion yield nothing. `settle_next` expands a vertex only at the call after the
    /// one that returns it, so the caller can decide in between.
    pub(super) is_stalled: bool,
}

impl Space for Ascent<'_> {
    type State = Rank;
    type Action = ();
    type Cost = Weight;

    #[inline(always)]
    fn successors(&self, &rank: &Rank, next: &mut impl Successors<Self>) {
        if self.is_stalled {
            return;
        }
        for link in self.links.leading(rank, self.direction) {
            self.links.prefetch_row(link.higher);
            next.push((), link.higher, link.weight);
        }
    }
}

rank_by_number!(Ascent<'_>, |space| space.links.vertex_count());

/// A rank is its own node in the search.
pub(super) type Climb<'a> = BestFirst<
    Ascent<'a>,
    NoGoal,
    Blind<Weight>,
    &'a mut RankedStore<Weight>,
    &'a mut HeapQueue<Weight>,
>;

/// The memory of one climb. It is reused, since allocating it takes far longer than the climb.
#[derive(Default)]
pub(super) struct Scratch {
    store: RankedStore<Weight>,
    /// Shortcuts differ so much in weight that a queue of buckets would be mostly empty.
    queue: HeapQueue<Weight>,
}

impl Scratch {
    pub(super) fn climb<'a>(
        &'a mut self,
        links: &'a Links,
        start: Rank,
        direction: Direction,
    ) -> Climb<'a> {
        let ascent = Ascent { links, direction, is_stalled: false };
        let search = Problem::new(ascent, start).dijkstra().skipping_overflows();
        search.with_store(&mut self.store).with_queue(&mut self.queue)
    }
}
