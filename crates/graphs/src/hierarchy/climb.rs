//! Dijkstra's algorithm from one vertex to the higher ranks.

use std::marker::PhantomData;

use search_core::internal::RankedStore;
use search_core::internal::{BestFirstHooks, SkipOverflows};
use search_core::parts::HeapQueue;
use search_core::{BestFirst, Blind, Cost, NoGoal, Problem, Space, Successors};

use super::length::Length;
use super::links::{Direction, Link, Links, Rank};
use crate::model::ids::rank_by_number;

/// The links as a space in which every move leads to a higher rank.
pub(super) struct Ascent<'h, W> {
    links: &'h Links,
    /// A climb from a source takes the links that lead up. One from a target takes those that lead down,
    /// backwards.
    pub(super) direction: Direction,
    /// Set to have the next expansion yield nothing. `settle_next` expands a vertex only at the call after the
    /// one that returns it, so the caller can decide in between.
    pub(super) is_stalled: bool,
    weight: PhantomData<W>,
}

impl<W: Cost> Space for Ascent<'_, W> {
    type State = Rank;
    type Action = ();
    type Cost = Length<W>;

    #[inline(always)]
    fn successors(&self, &rank: &Rank, next: &mut impl Successors<Self>) {
        if self.is_stalled {
            return;
        }
        for link in self.links.leading(rank, self.direction) {
            self.links.prefetch_row(link.higher);
            next.push((), link.higher, Length::new(link.weight));
        }
    }
}

rank_by_number!(Ascent<'_, W> where W: Cost, |space| space.links.vertex_count());

/// A rank is its own node in the search.
pub(super) type Climb<'a, W> = BestFirst<
    Ascent<'a, W>,
    NoGoal,
    Blind<Length<W>>,
    &'a mut RankedStore<Length<W>>,
    &'a mut HeapQueue<Length<W>>,
>;

/// The memory of one climb. It is reused, since allocating it takes far longer than the climb.
pub(super) struct Scratch<W> {
    store: RankedStore<Length<W>>,
    /// Shortcuts differ so much in weight that a queue of buckets would be mostly empty.
    queue: HeapQueue<Length<W>>,
}

impl<W> Default for Scratch<W> {
    fn default() -> Self {
        Self { store: RankedStore::default(), queue: HeapQueue::default() }
    }
}

impl<W: Cost> Scratch<W> {
    pub(super) fn climb<'a>(
        &'a mut self,
        links: &'a Links,
        start: Rank,
        direction: Direction,
    ) -> Climb<'a, W> {
        let ascent = Ascent { links, direction, is_stalled: false, weight: PhantomData };
        let search = Problem::new(ascent, start).dijkstra().skipping_overflows();
        search.with_store(&mut self.store).with_queue(&mut self.queue)
    }
}

/// Stall-on-demand: if coming down from a higher vertex is cheaper than the way found to the one just settled,
/// no shortest path climbs through it. Floats never stall, since a way may be cheaper by rounding alone.
#[inline(always)]
pub(super) fn stall_if_beaten<W: Cost>(
    links: &Links,
    climb: &mut Climb<'_, W>,
    rank: Rank,
    cost: Length<W>,
) {
    let from_above = links.leading(rank, climb.space().direction.opposite());
    let is_cheaper = |link: &Link| {
        let higher = climb.settled(&{ link.higher });
        higher.is_some_and(|(_, to_higher)| to_higher.and(link.weight) < cost)
    };
    climb.space_mut().is_stalled = W::WHOLE && from_above.iter().any(is_cheaper);
}
