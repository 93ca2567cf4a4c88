//! The trait of the open list.

use super::store::NodeId;

/// The open list of a best-first search. A node may be in it more than once.
#[doc(alias("open list", "frontier", "priority queue"))]
pub trait Queue<C> {
    /// Empties the queue, and keeps the memory.
    fn clear(&mut self);
    /// Adds a node with the priority `f`, of which `h` is the estimate.
    fn push(&mut self, f: C, h: C, node: NodeId);
    /// Removes a node of least f. Ties may go any way that is the same on every run.
    fn pop(&mut self) -> Option<(C, NodeId)>;
    /// Returns the bytes that the queue would hold with `extra` more nodes.
    fn bytes(&self, extra: usize) -> usize;

    /// Works like [`pop`](Self::pop), unless the f would be above `max_f`. A queue that always gives `None`
    /// has its nodes expanded one at a time, rather than in blocks whose cache misses overlap.
    #[inline(always)]
    fn pop_within(&mut self, _max_f: C) -> Option<(C, NodeId)> {
        None
    }

    /// Visits about `count` of the nodes that will be popped soon, so that they can be prefetched.
    #[inline(always)]
    fn upcoming(&self, _count: usize, _visit: impl FnMut(NodeId))
    where
        Self: Sized,
    {
    }
}

impl<C, Q: Queue<C>> Queue<C> for &mut Q {
    fn clear(&mut self) {
        Q::clear(self);
    }

    #[inline(always)]
    fn push(&mut self, f: C, h: C, node: NodeId) {
        Q::push(self, f, h, node);
    }

    #[inline(always)]
    fn pop(&mut self) -> Option<(C, NodeId)> {
        Q::pop(self)
    }

    fn bytes(&self, extra: usize) -> usize {
        Q::bytes(self, extra)
    }

    #[inline(always)]
    fn pop_within(&mut self, max_f: C) -> Option<(C, NodeId)> {
        Q::pop_within(self, max_f)
    }

    #[inline(always)]
    fn upcoming(&self, count: usize, visit: impl FnMut(NodeId)) {
        Q::upcoming(self, count, visit);
    }
}
