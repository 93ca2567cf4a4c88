//! Persistent leftist heaps: an insertion gives a new heap, and leaves the old one as it is.
//!
//! A leftist heap keeps the shorter spine on the right, where it has O(log n) nodes. An insertion
//! goes down that spine and copies it; every other node is shared with the old heap.

use search_core::Cost;
use search_core::internal::memory::vec_bytes;

/// A heap, by the position of its top node among the [`LeftistHeaps`].
pub(super) type HeapId = u32;

/// The heap of nothing. No node has this position, so looking it up finds none.
pub(super) const EMPTY: HeapId = HeapId::MAX;

#[derive(Clone, Copy)]
pub(super) struct HeapNode<W> {
    /// No key below this node is smaller.
    pub(super) key: W,
    pub(super) item: u32,
    pub(super) left: HeapId,
    pub(super) right: HeapId,
    /// The nodes on the way down to the right, this one included.
    spine: u32,
}

/// The nodes of many min-heaps that share them.
pub(super) struct LeftistHeaps<W> {
    nodes: Vec<HeapNode<W>>,
}

impl<W: Cost> LeftistHeaps<W> {
    pub(super) fn new() -> Self {
        Self { nodes: Vec::new() }
    }

    /// Returns the node of the least key, or `None` for [`EMPTY`].
    #[inline(always)]
    pub(super) fn top(&self, heap: HeapId) -> Option<&HeapNode<W>> {
        self.nodes.get(heap as usize)
    }

    /// Returns a heap of `item` and all that is in `heap`.
    pub(super) fn insert(&mut self, heap: HeapId, key: W, item: u32) -> HeapId {
        let node = match self.top(heap) {
            Some(&top) if top.key < key => {
                let mut left = top.left;
                let mut right = self.insert(top.right, key, item);
                if self.spine(left) < self.spine(right) {
                    std::mem::swap(&mut left, &mut right);
                }
                HeapNode { left, right, spine: self.spine(right) + 1, ..top }
            }
            // The new item goes on top, with the whole old heap to its left.
            _ => HeapNode { key, item, left: heap, right: EMPTY, spine: 1 },
        };
        self.nodes.push(node);
        self.nodes.len() as HeapId - 1
    }

    fn spine(&self, heap: HeapId) -> u32 {
        self.top(heap).map_or(0, |top| top.spine)
    }

    pub(super) fn node_count(&self) -> usize {
        self.nodes.len()
    }

    pub(super) fn bytes(&self) -> usize {
        vec_bytes(&self.nodes, 0)
    }
}
