//! For each vertex, the sidetracks on its way to the target, as a heap that is built on first use.
//!
//! A *sidetrack* is an arc off the shortest-path tree. To take it and then follow the tree costs
//! `delta = weight + distance(head) - distance(tail)` more than to follow the tree at once.
//!
//! A vertex's own sidetracks are a sorted list. Only the best of them goes into its heap, which is
//! its parent's heap with that one added. So a vertex costs O(log V) nodes, whatever its degree.

use std::cmp::Ordering;

use search_core::internal::BudgetHooks;
use search_core::internal::memory::vec_bytes;
use search_core::{Budget, Cost, Error};

use super::leftist_heap::{EMPTY, HeapId, HeapNode, LeftistHeaps};
use crate::model::ids::{ArcId, IdTable, Vertex};
use crate::routes::search::Overflows;
use crate::routes::tree::shortest_path_tree::ShortestPathTree;

/// A sidetrack's position among all that have been listed.
pub(super) type SidetrackId = u32;

/// Far enough below [`EMPTY`] that no one insertion can reach it.
const MAX_HEAP_NODES: usize = i32::MAX as usize;

#[derive(Clone, Copy)]
pub(super) struct Sidetrack<W> {
    pub(super) delta: W,
    pub(super) arc: ArcId,
    /// Whether the sidetrack with the next id is the next best from the same vertex.
    pub(super) has_next: bool,
}

pub(super) struct SidetrackHeaps<'g, W: Cost> {
    pub(super) tree: ShortestPathTree<'g, W>,
    /// Those of one vertex are together, in order of delta.
    sidetracks: Vec<Sidetrack<W>>,
    /// Each key is a delta, and each item a [`SidetrackId`].
    heaps: LeftistHeaps<W>,
    heap_of: IdTable,
    /// A stack of vertices that wait for their heaps, each parent above its child. It is kept
    /// across a stop, so that resuming does not go down the tree again.
    unbuilt: Vec<Vertex>,
    pub(super) overflows: Overflows,
}

impl<'g, W: Cost> SidetrackHeaps<'g, W> {
    pub(super) fn new(tree: ShortestPathTree<'g, W>) -> Self {
        let heap_of = tree.graph().id_table();
        Self {
            tree,
            sidetracks: Vec::new(),
            heaps: LeftistHeaps::new(),
            heap_of,
            unbuilt: Vec::new(),
            overflows: Overflows::default(),
        }
    }

    /// Returns the heap of `vertex`, once it is [built](Self::build).
    #[inline(always)]
    pub(super) fn heap_of(&self, vertex: Vertex) -> Option<HeapId> {
        self.heap_of.get(vertex)
    }

    #[inline(always)]
    pub(super) fn top(&self, heap: HeapId) -> Option<&HeapNode<W>> {
        self.heaps.top(heap)
    }

    #[inline(always)]
    pub(super) fn sidetrack(&self, id: SidetrackId) -> Sidetrack<W> {
        self.sidetracks[id as usize]
    }

    /// Returns the memory beside the tree's.
    pub(super) fn own_bytes(&self) -> usize {
        vec_bytes(&self.sidetracks, 0)
            + self.heaps.bytes()
            + self.heap_of.bytes()
            + vec_bytes(&self.unbuilt, 0)
    }

    /// Builds the heap of a vertex in the tree, and first those on its way to the target. After a
    /// stop it must be called for the same vertex again.
    pub(super) fn build(&mut self, vertex: Vertex, budget: &mut Budget) -> Result<(), Error> {
        if self.unbuilt.is_empty() {
            let mut next = Some(vertex);
            while let Some(on_way) = next
                && self.heap_of(on_way).is_none()
            {
                self.unbuilt.push(on_way);
                next = self.tree.parent(on_way);
            }
        }
        debug_assert_eq!(self.unbuilt.first(), Some(&vertex));
        while let Some(&next) = self.unbuilt.last() {
            budget.with_held(self.own_bytes(), |budget| self.pay_for_heap(next, budget))?;
            self.build_on_parent(next)?;
            self.unbuilt.pop();
        }
        Ok(())
    }

    /// Does the part of building a heap that a limit can stop, so that no heap is left half built.
    fn pay_for_heap(&mut self, vertex: Vertex, budget: &mut Budget) -> Result<(), Error> {
        // A delta needs the distance of the arc's head.
        for (_, arc) in self.tree.graph().arcs(vertex) {
            self.tree.distance(arc.to, budget)?;
        }
        // The nodes are among the bytes held already. They count again since their list may double.
        budget.spend(W::ZERO, |_| self.tree.bytes() + self.heaps.bytes())?;
        Ok(())
    }

    fn build_on_parent(&mut self, vertex: Vertex) -> Result<(), Error> {
        let mut heap = EMPTY;
        if let Some(parent) = self.tree.parent(vertex) {
            debug_assert!(self.heap_of(parent).is_some(), "a parent's heap comes first");
            heap = self.heap_of(parent).unwrap_or(EMPTY);
        }
        let best_id = self.sidetracks.len();
        self.list_sidetracks(vertex);
        if let Some(best) = self.sidetracks.get(best_id) {
            heap = self.heaps.insert(heap, best.delta, best_id as SidetrackId);
        }
        if self.heaps.node_count() >= MAX_HEAP_NODES {
            return Err(Error::TooManyStates { states: self.heaps.node_count() });
        }
        self.heap_of.set(vertex, Some(heap));
        Ok(())
    }

    /// Appends the sidetracks that leave `vertex`, in order of delta.
    fn list_sidetracks(&mut self, vertex: Vertex) {
        let first = self.sidetracks.len();
        let tree_arc = self.tree.tree_arc(vertex);
        let tail_distance = self.tree.lower_bound(vertex);
        for (id, arc) in self.tree.graph().arcs(vertex) {
            if Some(id) == tree_arc {
                continue;
            }
            // The tree has been asked for this head, so without a distance it is a dead end.
            if let Some(head_distance) = self.tree.known_distance(arc.to)
                && let Some(onward_cost) = self.overflows.add(head_distance, arc.weight)
            {
                let delta = onward_cost.minus(tail_distance);
                self.sidetracks.push(Sidetrack { delta, arc: id, has_next: true });
            }
        }
        let listed = &mut self.sidetracks[first..];
        // The sort is stable, so ties keep the order of the edges. No valid cost is NaN.
        listed.sort_by(|a, b| a.delta.partial_cmp(&b.delta).unwrap_or(Ordering::Equal));
        if let Some(worst) = listed.last_mut() {
            worst.has_next = false;
        }
    }
}
