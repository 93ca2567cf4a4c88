//! How many nodes are expanded before their children are looked up.
//!
//! A large store [postpones](crate::parts::Store::flush) its look-ups, so that their cache misses overlap.
//! One node has too few children for that, so the search expands a *block* of nodes between two flushes.
//! A block takes only nodes whose f is a proven lower bound even with those children unseen: at most the
//! largest f so far, or the least g of those children. So blocks change nothing but the order of ties.
//!
//! That order matters only in the last f-layer, where A* may dive to its goal through ties, as on an open
//! grid. Each step of a dive wastes a block. So once a layer is more than a small share of the search,
//! blocks are kept so small that a whole dive wastes little of what has been expanded.

use crate::base::Cost;

const MAX_NODES: u64 = 32;
/// Blocks may waste the expansions so far divided by this. A layer has whole blocks until it has made that
/// many expansions. After that, a block is so small that one for each step of a dive adds up to that many.
const WASTE_DIVISOR: u64 = 128;

#[derive(Clone, Copy, Default)]
pub(super) struct Blocks {
    /// The nodes that the current block may still take.
    room: u64,
    /// How many nodes had been expanded when f last rose.
    pub(super) layer_began: u64,
    /// How often the least estimate has fallen, which stands for the length of a dive.
    pub(super) descents: u64,
}

impl Blocks {
    /// Counts a node, and returns whether its block may take another.
    #[inline(always)]
    pub(super) fn add(&mut self) -> bool {
        self.room = self.room.saturating_sub(1);
        self.room > 0
    }

    /// Begins the block after a node with the estimate `h`, and returns the most nodes that it will have.
    #[inline(always)]
    pub(super) fn begin<C: Cost>(&mut self, h: C, expanded: u64) -> usize {
        let waste = expanded / WASTE_DIVISOR;
        // With no estimate there is no dive.
        let is_harmless = h == C::ZERO || expanded - self.layer_began < waste;
        self.room = if is_harmless { MAX_NODES } else { (waste / self.descents).min(MAX_NODES) };
        self.room as usize
    }
}
