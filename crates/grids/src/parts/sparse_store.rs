//! A store for cells that are too far apart to share tiles, as jump points are.
//!
//! It is a list of nodes under a hash table with linear probing (Knuth, "The Art of Computer
//! Programming", volume 3, section 6.4). A query by stored jumps has about a hundred nodes, so what
//! counts is that a look-up is a few instructions, and that a new search clears nothing.

use search_core::parts::{NodeId, Store};
use search_core::{Error, Space, StopReason};

use crate::model::cell::Cell;

/// With this many slots to a node, a new cell nearly always finds its first slot free.
const SLOTS_PER_NODE: usize = 4;

/// Every search begins with a table for this many nodes, which fits the fastest cache.
const FIRST_CAPACITY: usize = 512;

/// 2^64 over the golden ratio. The top bits of its multiples are spread evenly.
const HASH_FACTOR: u64 = 0x9e37_79b9_7f4a_7c15;

/// A grid has at most 2^28 cells, so the nodes counted from a base below this fit a slot.
const LAST_BASE: u32 = 1 << 31;

const CLOSED: u32 = 1 << 31;
const NO_PARENT: u32 = CLOSED - 1;

#[derive(Clone, Copy, Debug)]
struct Node {
    g: u64,
    cell: Cell,
    /// The parent, with [`CLOSED`] on top.
    parent_and_flag: u32,
}

#[derive(Debug, Default)]
pub(crate) struct SparseStore {
    nodes: Vec<Node>,
    /// Each slot holds a node plus `base`, or is free if it is below `base`. So raising the base
    /// frees every slot.
    slots: Vec<u32>,
    base: u32,
    /// The nodes that the slots in use have room for: a power of two. Further slots are left from
    /// a larger search, and a small one would only miss the cache in them.
    capacity: usize,
}

/// Where a look-up ended.
enum Probe {
    Found(NodeId),
    Free { slot: usize },
}

impl SparseStore {
    #[inline(always)]
    fn probe(&self, cell: Cell) -> Probe {
        let slots_in_use = self.capacity * SLOTS_PER_NODE;
        let hash = u64::from(cell.0).wrapping_mul(HASH_FACTOR);
        // The top half of the hash, as a fraction of the slots.
        let mut slot = (((hash >> 32) * slots_in_use as u64) >> 32) as usize;
        while let Some(node) = self.slots[slot].checked_sub(self.base) {
            if self.nodes[node as usize].cell == cell {
                return Probe::Found(node);
            }
            slot = (slot + 1) & (slots_in_use - 1);
        }
        Probe::Free { slot }
    }

    /// Frees every slot, and makes room for `capacity` nodes.
    fn begin_table(&mut self, capacity: usize) -> Result<(), StopReason> {
        let slots = capacity * SLOTS_PER_NODE;
        if self.slots.len() < slots {
            let more_nodes = capacity - self.nodes.len();
            self.nodes.try_reserve_exact(more_nodes).map_err(|_| StopReason::Memory)?;
            self.slots
                .try_reserve_exact(slots - self.slots.len())
                .map_err(|_| StopReason::Memory)?;
            self.slots.resize(slots, 0);
        }
        // Adding one keeps the first base above the zeros in new slots.
        self.base += self.capacity as u32 + 1;
        if self.base >= LAST_BASE {
            self.slots.fill(0);
            self.base = 1;
        }
        self.capacity = capacity;
        Ok(())
    }

    #[cold]
    fn grow(&mut self) -> Result<(), StopReason> {
        self.begin_table(2 * self.capacity)?;
        for node in 0..self.nodes.len() {
            if let Probe::Free { slot } = self.probe(self.nodes[node].cell) {
                self.slots[slot] = self.base + node as u32;
            }
        }
        Ok(())
    }
}

impl<S: Space<State = Cell, Cost = u64>> Store<S> for SparseStore {
    fn reset(&mut self, _: &S) -> Result<(), Error> {
        self.nodes.clear();
        Ok(self.begin_table(FIRST_CAPACITY)?)
    }

    #[inline(always)]
    fn relax(
        &mut self,
        _: &S,
        cell: Cell,
        g: u64,
        parent: Option<NodeId>,
    ) -> Result<Option<NodeId>, Error> {
        if self.nodes.len() == self.capacity {
            self.grow()?;
        }
        let opened = Node { g, cell, parent_and_flag: parent.unwrap_or(NO_PARENT) };
        match self.probe(cell) {
            Probe::Found(node) => {
                let known = &mut self.nodes[node as usize];
                if g >= known.g {
                    return Ok(None);
                }
                *known = opened;
                Ok(Some(node))
            }
            Probe::Free { slot } => {
                let node = self.nodes.len() as NodeId;
                self.slots[slot] = self.base + node;
                self.nodes.push(opened);
                Ok(Some(node))
            }
        }
    }

    #[inline(always)]
    fn close(&mut self, node: NodeId) -> Option<u64> {
        let node = &mut self.nodes[node as usize];
        // A node that was improved is queued twice, and is closed already the second time.
        let was_open = node.parent_and_flag & CLOSED == 0;
        node.parent_and_flag |= CLOSED;
        if was_open { Some(node.g) } else { None }
    }

    fn closed(&self, _: &S, &cell: &Cell) -> Option<(NodeId, u64)> {
        let Probe::Found(node) = self.probe(cell) else { return None };
        let Node { g, parent_and_flag, .. } = self.nodes[node as usize];
        if parent_and_flag & CLOSED == 0 { None } else { Some((node, g)) }
    }

    #[inline(always)]
    fn state(&self, _: &S, node: NodeId) -> Cell {
        self.nodes[node as usize].cell
    }

    #[inline(always)]
    fn parent(&self, node: NodeId) -> Option<NodeId> {
        match self.nodes[node as usize].parent_and_flag & !CLOSED {
            NO_PARENT => None,
            parent => Some(parent),
        }
    }

    fn bytes(&self, _: &S, extra: usize) -> usize {
        let allocated = self.slots.len() / SLOTS_PER_NODE;
        let needed = (self.nodes.len() + extra).next_power_of_two().max(FIRST_CAPACITY);
        needed.max(allocated) * (size_of::<Node>() + SLOTS_PER_NODE * size_of::<u32>())
    }
}
