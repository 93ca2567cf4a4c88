//! The children of one layer, without duplicates, and the choice of the best among them.

use std::cmp::Ordering;
use std::hash::{BuildHasher, Hash};

use foldhash::fast::RandomState;

use super::refilled_bytes;
use super::trail::Link;
use crate::base::{Cost, prefetch};
use crate::parts::memory::doubled_capacity;

/// Once the candidates are this many times the width, those that cannot enter the layer are dropped.
/// That bounds the memory at any branching factor. A sliding puzzle never reaches it.
const CANDIDATES_PER_PLACE: usize = 3;
/// The candidates must be numbered in 32 bits.
const MAX_WIDTH: usize = 1 << 29;

pub(super) struct Node<State, C, Memo> {
    pub(super) state: State,
    pub(super) memo: Memo,
    pub(super) g: C,
    pub(super) link: Link,
}

/// An entry of the hash table.
#[derive(Clone, Copy)]
struct Slot {
    /// The upper half of the hash, which saves nearly every comparison of states.
    tag: u32,
    node: u32,
}

const EMPTY: Slot = Slot { tag: 0, node: u32::MAX };

pub(super) struct Candidates<State, C, Memo> {
    width: usize,
    /// In the order of their arrival.
    nodes: Vec<Node<State, C, Memo>>,
    /// The f of each node; infinite once a better copy of its state has been offered.
    f_values: Vec<C>,
    /// A copy of `f_values` for the selection to reorder.
    selection: Vec<C>,
    /// Linear probing, at most half full. Unlike a `hashbrown` table, it can be prefetched.
    slots: Vec<Slot>,
    hasher: RandomState,
    /// The next layer can be filled with nodes of at most this f, so no other can win.
    threshold: C,
    has_dropped_states: bool,
}

/// Decides which candidates *win*, or enter the next layer, given each f in the order of arrival.
#[derive(Clone, Copy)]
struct Cutoff<C> {
    f: C,
    /// How many more nodes of just that f win.
    ties: usize,
}

impl<C: Cost> Cutoff<C> {
    #[inline(always)]
    fn admits(&mut self, f: C) -> bool {
        let wins_tie = (f == self.f) & (self.ties > 0);
        self.ties -= usize::from(wins_tie);
        (f < self.f) | wins_tie
    }
}

fn slots_for(nodes: usize) -> usize {
    doubled_capacity(nodes.saturating_mul(2))
}

impl<State: Eq + Hash, C: Cost, Memo> Candidates<State, C, Memo> {
    pub(super) fn new(width: usize) -> Self {
        Self {
            width: width.min(MAX_WIDTH),
            nodes: Vec::new(),
            f_values: Vec::new(),
            selection: Vec::new(),
            slots: vec![EMPTY; slots_for(0)],
            hasher: RandomState::default(),
            threshold: C::INFINITE,
            has_dropped_states: false,
        }
    }

    /// Returns whether any state of any layer was dropped because the layer was full.
    pub(super) fn has_dropped_states(&self) -> bool {
        self.has_dropped_states
    }

    fn max_len(&self) -> usize {
        (self.width * CANDIDATES_PER_PLACE).max(1)
    }

    /// Returns the most nodes that it would hold after `extra` more offers.
    pub(super) fn len_after(&self, extra: usize) -> usize {
        self.nodes.len().saturating_add(extra).min(self.max_len())
    }

    /// Returns the most nodes that would win after `extra` more offers.
    pub(super) fn winners_after(&self, extra: usize) -> usize {
        self.len_after(extra).min(self.width)
    }

    /// Returns the most bytes that it would hold after `extra` more offers, less what the states own.
    pub(super) fn bytes(&self, extra: usize) -> usize {
        let len = self.len_after(extra);
        refilled_bytes(&self.nodes, len)
            .saturating_add(refilled_bytes(&self.f_values, len))
            .saturating_add(refilled_bytes(&self.selection, len))
            .saturating_add(refilled_bytes(&self.slots, slots_for(len)))
    }

    /// Returns the hash that [`offer`](Self::offer) takes, and starts the read of its slot.
    #[inline(always)]
    pub(super) fn probe(&self, state: &State) -> u64 {
        let hash = self.hasher.hash_one(state);
        prefetch(&self.slots[hash as usize & (self.slots.len() - 1)]);
        hash
    }

    #[inline(always)]
    pub(super) fn may_win(&self, f: C) -> bool {
        f < self.threshold
    }

    /// Adds a node, unless it cannot win or its state has come before with no greater g.
    #[inline(always)]
    pub(super) fn offer(&mut self, hash: u64, f: C, node: Node<State, C, Memo>) {
        if !self.may_win(f) {
            return;
        }
        if self.nodes.len() * 2 >= self.slots.len() {
            self.rebuild_table(slots_for(self.nodes.len() + 1));
        }
        let slot = self.find_slot(hash, &node.state);
        let earlier = self.slots[slot].node as usize;
        if let Some(earlier_f) = self.f_values.get_mut(earlier) {
            // Copies are compared by g, since data outside `Eq` can give them different estimates.
            if self.nodes[earlier].g <= node.g {
                return;
            }
            // The better copy goes last, which keeps the nodes in the order of their parents.
            *earlier_f = C::INFINITE;
        }
        self.slots[slot] = Slot { tag: (hash >> 32) as u32, node: self.nodes.len() as u32 };
        self.nodes.push(node);
        self.f_values.push(f);
        if self.nodes.len() == self.max_len() {
            self.drop_losers();
        }
    }

    /// Returns the slot that holds `state`, or else the empty one where it belongs.
    #[inline(always)]
    fn find_slot(&self, hash: u64, state: &State) -> usize {
        let mask = self.slots.len() - 1;
        let mut position = hash as usize & mask;
        loop {
            let Slot { tag, node } = self.slots[position];
            if node == EMPTY.node
                || (tag == (hash >> 32) as u32 && self.nodes[node as usize].state == *state)
            {
                return position;
            }
            position = (position + 1) & mask;
        }
    }

    #[cold]
    fn rebuild_table(&mut self, slots: usize) {
        self.slots.clear();
        self.slots.resize(slots, EMPTY);
        // Of two copies of a state the later is the better, and so takes the slot.
        for (node, index) in self.nodes.iter().zip(0..) {
            let hash = self.hasher.hash_one(&node.state);
            let slot = self.find_slot(hash, &node.state);
            self.slots[slot] = Slot { tag: (hash >> 32) as u32, node: index };
        }
    }

    /// Finds the f of the best loser among the nodes below `f_limit`, in linear time.
    fn select(&mut self, f_limit: C) -> Cutoff<C> {
        self.selection.clear();
        // The capacity grows by doubling, as `bytes` expects.
        self.selection.reserve_exact(self.f_values.capacity());
        self.selection.extend(self.f_values.iter().filter(|&&f| f < f_limit));
        if self.selection.len() <= self.width {
            return Cutoff { f: f_limit, ties: 0 };
        }
        self.has_dropped_states = true;
        // No valid cost is NaN.
        let by_f = |a: &C, b: &C| a.partial_cmp(b).unwrap_or(Ordering::Equal);
        let (winners, &mut f, _) = self.selection.select_nth_unstable_by(self.width, by_f);
        Cutoff { f, ties: winners.iter().filter(|&&winner| winner == f).count() }
    }

    #[cold]
    fn drop_losers(&mut self) {
        let mut cutoff = self.select(C::INFINITE);
        self.threshold = cutoff.f;
        let mut node_cutoff = cutoff;
        let mut f_values = self.f_values.iter();
        self.nodes.retain(|_| f_values.next().is_some_and(|&f| node_cutoff.admits(f)));
        self.f_values.retain(|&f| cutoff.admits(f));
        self.rebuild_table(self.slots.len());
    }

    /// Passes each winner whose f is below `f_limit` to `take`, in order of arrival, and empties the list.
    pub(super) fn take_winners(
        &mut self,
        f_limit: C,
        mut take: impl FnMut(C, Node<State, C, Memo>),
    ) {
        let mut cutoff = self.select(f_limit);
        // The next layer is likely to be as large as this one.
        let slots = slots_for(self.nodes.len());
        for (node, f) in self.nodes.drain(..).zip(self.f_values.drain(..)) {
            if cutoff.admits(f) {
                take(f, node);
            }
        }
        self.threshold = C::INFINITE;
        self.rebuild_table(slots);
    }
}
