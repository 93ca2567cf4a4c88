//! The open list for any type of cost.

use std::cmp::{Ordering, Reverse};
use std::collections::BinaryHeap;

use super::memory::binary_heap_bytes;
use super::queue::Queue;
use super::store::NodeId;
use crate::base::Cost;

/// A binary heap. Ties go to the smaller estimate, then to the smaller node.
#[derive(Clone, Debug)]
pub struct HeapQueue<C> {
    heap: BinaryHeap<Reverse<Entry>>,
    /// Takes the place of `heap` for costs that do not fit its entries. Made at the first push.
    wide_heap: Option<BinaryHeap<Reverse<WideEntry<C>>>>,
}

/// Compared field by field.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
struct WideEntry<C> {
    f: C,
    h: C,
    node: NodeId,
}

impl<C: Cost> Eq for WideEntry<C> {}

// The derived comparison is total, since no valid cost is NaN; but `Cost` cannot ask for `Ord`.
#[allow(clippy::derive_ord_xor_partial_ord)]
impl<C: Cost> Ord for WideEntry<C> {
    #[inline(always)]
    fn cmp(&self, other: &Self) -> Ordering {
        self.partial_cmp(other).unwrap_or(Ordering::Equal)
    }
}

/// From the top: 64 bits of f, 32 of h and 32 of the node. One comparison orders all three, where a
/// struct would take a branch for each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Entry(u128);

impl Entry {
    #[inline(always)]
    pub(super) fn new<C: Cost>(f: C, h: C, node: NodeId) -> Self {
        // h only breaks ties, so an `f32` is exact enough. Without a sign, it sorts as its bits do.
        let h_bits = (h.to_f64() as f32).abs().to_bits();
        Self(u128::from(f.key()) << 64 | u128::from(h_bits) << 32 | u128::from(node))
    }

    #[inline(always)]
    pub(super) fn f_key(self) -> u64 {
        (self.0 >> 64) as u64
    }

    #[inline(always)]
    pub(super) fn node(self) -> NodeId {
        self.0 as NodeId
    }
}

impl<C> Default for HeapQueue<C> {
    fn default() -> Self {
        Self { heap: BinaryHeap::new(), wide_heap: None }
    }
}

impl<C: Cost> HeapQueue<C> {
    #[inline(always)]
    pub(super) fn least_f(&self) -> Option<C> {
        match &self.wide_heap {
            Some(heap) => heap.peek().map(|Reverse(entry)| entry.f),
            None => self.least_key().map(C::from_key),
        }
    }

    #[inline(always)]
    pub(super) fn least_key(&self) -> Option<u64> {
        self.least_entry().map(Entry::f_key)
    }

    #[inline(always)]
    pub(super) fn least_entry(&self) -> Option<Entry> {
        self.heap.peek().map(|&Reverse(entry)| entry)
    }

    #[inline(always)]
    pub(super) fn push_entry(&mut self, entry: Entry) {
        self.heap.push(Reverse(entry));
    }

    #[inline(always)]
    pub(super) fn pop_entry(&mut self) -> Option<Entry> {
        self.heap.pop().map(|Reverse(entry)| entry)
    }

    pub(super) fn len(&self) -> usize {
        self.heap.len()
    }
}

impl<C: Cost> Queue<C> for HeapQueue<C> {
    fn clear(&mut self) {
        self.heap.clear();
        if let Some(heap) = &mut self.wide_heap {
            heap.clear();
        }
    }

    #[inline(always)]
    fn push(&mut self, f: C, h: C, node: NodeId) {
        if C::PRIMITIVE {
            self.push_entry(Entry::new(f, h, node));
        } else {
            self.wide_heap.get_or_insert_default().push(Reverse(WideEntry { f, h, node }));
        }
    }

    #[inline(always)]
    fn pop(&mut self) -> Option<(C, NodeId)> {
        if !C::PRIMITIVE {
            let Reverse(entry) = self.wide_heap.as_mut()?.pop()?;
            return Some((entry.f, entry.node));
        }
        let entry = self.pop_entry()?;
        Some((C::from_key(entry.f_key()), entry.node()))
    }

    #[inline(always)]
    fn pop_within(&mut self, max_f: C) -> Option<(C, NodeId)> {
        if self.least_f()? <= max_f { self.pop() } else { None }
    }

    /// The next few pops are among the entries at the top.
    #[inline(always)]
    fn upcoming(&self, _: usize, mut visit: impl FnMut(NodeId)) {
        self.heap.iter().take(3).for_each(|Reverse(entry)| visit(entry.node()));
    }

    fn bytes(&self, extra: usize) -> usize {
        match &self.wide_heap {
            Some(heap) => binary_heap_bytes(heap, extra),
            None => binary_heap_bytes(&self.heap, extra),
        }
    }
}
