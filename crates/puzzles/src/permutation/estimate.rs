//! The heuristic: the largest of many [look-ups](super::lookups).
//!
//! A batch of children goes through one look-up after another, so that their reads overlap, and only those
//! that are still within the bound go on to the next. Two facts, both used by Rokicki's `nxopt`, concern the
//! moves that leave the goal as a table sees it:
//!
//! - Such a move cannot be the last of a solution that is no longer than the table's distance; nor the
//!   first, if the look-up is on the inverse. If no move suits all look-ups, the position needs one move more.
//! - Such a move does not change a look-up on the inverse, so the child can take its parent's value.

use std::hint::select_unpredictable;

use search_core::internal::PdbHooks;
use search_core::{Heuristic, Prefetch, Probed};

use super::cosets::View;
use super::lookups::{Lookup, Lookups, MoveSet, TRACKED, bit_of};
use super::space::{Mover, Node};

/// A node keeps the values of so many look-ups on its inverse.
const REMEMBERED: usize = 12;

/// What is known of one node. It serves as both memo and probe.
#[derive(Clone, Copy)]
pub(super) struct Findings {
    views: [View; TRACKED],
    on_inverse: [u8; REMEMBERED],
    h: u32,
    /// The moves with which a solution of `h` moves can end, and those with which it can begin. Only a look-up
    /// that equals the slack narrows them. So where they are narrowed, `h` is the slack, and cannot rise
    /// without pruning the node.
    ends: [MoveSet; 2],
}

const LAST: usize = 0;
const FIRST: usize = 1;
const ANY_ENDS: [MoveSet; 2] = [MoveSet::MAX; 2];

pub(super) struct Estimate<'a> {
    pub(super) lookups: &'a Lookups,
    pub(super) mover: &'a Mover,
}

impl<const N: usize> Heuristic<Node<N>, usize> for Estimate<'_> {
    type Cost = u32;
    type Memo = Findings;

    fn evaluate(&self, node: &Node<N>) -> (u32, Findings) {
        let mut locations = [0; N];
        let mut inverse = [0; N];
        self.mover.write_locations(node, &mut locations);
        self.mover.write_inverse(node, &mut inverse);
        let mut findings = Findings {
            views: Default::default(),
            on_inverse: [0; REMEMBERED],
            h: 0,
            ends: ANY_ENDS,
        };
        let mut remembered = findings.on_inverse.iter_mut();
        for (index, lookup) in self.lookups.all.iter().enumerate() {
            let (h, view) = lookup.read(if lookup.is_on_inverse { &inverse } else { &locations });
            findings.h = findings.h.max(h);
            if index < self.lookups.tracked.len() {
                findings.views[index] = view;
            } else if lookup.is_on_inverse
                && let Some(value) = remembered.next()
            {
                *value = as_byte(h);
            }
        }
        (findings.h, findings)
    }
}

impl<const N: usize> Prefetch<Node<N>, usize> for Estimate<'_> {
    type Probe = Findings;

    /// The child starts with its parent's views and values on the inverse, which `follow_batch` updates.
    #[inline(always)]
    fn probe(&self, parent: &Findings, &action: &usize, _: &Node<N>) -> Findings {
        // After a move with which no solution of `h` moves begins, `h` moves are still to go.
        let h = if parent.ends[FIRST] & bit_of(action) == 0 { parent.h } else { 0 };
        Findings { h, ends: ANY_ENDS, ..*parent }
    }

    fn follow_batch<Rest>(&self, children: &mut [Probed<Node<N>, Findings, u32, Rest>]) {
        let Lookups { all, tracked } = self.lookups;
        let mut batch = Batch::new(children);
        for (index, (lookup, cosets)) in all.iter().zip(tracked).enumerate() {
            let lists = cosets.lists();
            let entries = lookup.table.pdb.by_rank();
            for (&child, rank) in batch.alive.iter().zip(&mut batch.ranks) {
                let child = &mut batch.children[child as usize];
                let view =
                    lists.view_after(child.probe.views[index % TRACKED], child.state().last_move());
                child.probe.views[index % TRACKED] = view;
                *rank = lists.rank_of(view);
                entries.prefetch(*rank);
            }
            batch.prune(lookup, |_, rank| entries.distance(rank));
        }

        let mut sides = [Side::default(), Side::default()];
        let mut memory_slots = 0..REMEMBERED;
        for lookup in &all[tracked.len()..] {
            if batch.alive.is_empty() {
                return;
            }
            let side = &mut sides[usize::from(lookup.is_on_inverse)];
            if side.locations.is_empty() {
                *side = Side::new(self.mover, lookup.is_on_inverse, &batch);
            }
            if lookup.is_on_inverse
                && let Some(slot) = memory_slots.next()
            {
                batch.refresh(lookup, side, slot);
                batch.prune(lookup, |findings, _| findings.on_inverse[slot % REMEMBERED].into());
            } else {
                let Batch { alive, ranks, .. } = &mut batch;
                lookup.rank_all(|index| side.of(alive[index]), &mut ranks[..alive.len()]);
                let entries = lookup.table.pdb.by_rank();
                batch.prune(lookup, |_, rank| entries.distance(rank));
            }
        }

        for &child in &batch.alive {
            for (cosets, &view) in tracked.iter().zip(&batch.children[child as usize].probe.views) {
                cosets.lists().prefetch_moves(view);
            }
        }
    }

    #[inline(always)]
    fn resolve(&self, _: &Findings, findings: &Findings, _: u32) -> (u32, Findings) {
        (findings.h, *findings)
    }
}

/// A dead end becomes a large distance, which is still admissible.
#[inline(always)]
fn as_byte(distance: u32) -> u8 {
    distance.min(u8::MAX.into()) as u8
}

/// The children of a batch. No loop over them branches on whether one survives, which cannot be predicted.
struct Batch<'a, const N: usize, Rest> {
    children: &'a mut [Probed<Node<N>, Findings, u32, Rest>],
    /// The indices of those that are still within their slack.
    alive: Vec<u32>,
    /// For each of those, its rank in the current look-up.
    ranks: Vec<usize>,
    /// Room for those whose value on the inverse is not their parent's.
    changed: Vec<u32>,
}

impl<'a, const N: usize, Rest> Batch<'a, N, Rest> {
    #[inline(always)]
    fn new(children: &'a mut [Probed<Node<N>, Findings, u32, Rest>]) -> Self {
        let mut alive = vec![0; children.len()];
        let mut kept = 0;
        for (child, index) in children.iter().zip(0..) {
            alive[kept] = index;
            kept += usize::from(child.probe.h <= child.slack);
        }
        alive.truncate(kept);
        Self { children, alive, ranks: vec![0; kept], changed: vec![0; kept] }
    }

    /// Brings a remembered look-up up to date, for the children whose last move changes it.
    #[inline(always)]
    fn refresh(&mut self, lookup: &Lookup, side: &Side<N>, slot: usize) {
        let mut count = 0;
        for &child in &self.alive {
            self.changed[count] = child;
            count += usize::from(
                lookup.changing & bit_of(self.children[child as usize].state().last_move()) != 0,
            );
        }
        let changed = &self.changed[..count];
        lookup.rank_all(|index| side.of(changed[index]), &mut self.ranks[..count]);
        let entries = lookup.table.pdb.by_rank();
        for (&child, &rank) in changed.iter().zip(&self.ranks) {
            self.children[child as usize].probe.on_inverse[slot % REMEMBERED] =
                as_byte(entries.distance(rank));
        }
    }

    /// Takes the value of a look-up for each child that is alive, and keeps those that stay within their slack.
    #[inline(always)]
    fn prune(&mut self, lookup: &Lookup, distance: impl Fn(&Findings, usize) -> u32) {
        let end = if lookup.is_on_inverse { FIRST } else { LAST };
        let changing = lookup.changing;
        let alive = self.alive.as_mut_slice();
        let mut kept = 0;
        for (index, &rank) in self.ranks[..alive.len()].iter().enumerate() {
            let child = alive[index];
            let Probed { probe, slack, .. } = &mut self.children[child as usize];
            let h = distance(probe, rank);
            let is_tight = (h == *slack) & (h > 0);
            probe.ends[end] &= select_unpredictable(is_tight, changing, MoveSet::MAX);
            probe.h = probe.h.max(h.saturating_add(u32::from(probe.ends[end] == 0)));
            alive[kept] = child;
            kept += usize::from(probe.h <= *slack);
        }
        self.alive.truncate(kept);
    }
}

/// The locations of the children that were alive when a look-up first needed them, or those of their inverses.
#[derive(Default)]
struct Side<const N: usize> {
    locations: Vec<[u16; N]>,
    /// For each child of the batch, its index among those.
    indices: Vec<u32>,
}

impl<const N: usize> Side<N> {
    #[inline(always)]
    fn new<Rest>(mover: &Mover, is_inverse: bool, batch: &Batch<'_, N, Rest>) -> Self {
        let mut side = Self {
            locations: vec![[0; N]; batch.alive.len()],
            indices: vec![0; batch.children.len()],
        };
        for ((&child, locations), index) in batch.alive.iter().zip(&mut side.locations).zip(0..) {
            side.indices[child as usize] = index;
            let node = batch.children[child as usize].state();
            if is_inverse {
                mover.write_inverse(node, locations);
            } else {
                mover.write_locations(node, locations);
            }
        }
        side
    }

    #[inline(always)]
    fn of(&self, child: u32) -> &[u16; N] {
        &self.locations[self.indices[child as usize] as usize]
    }
}
