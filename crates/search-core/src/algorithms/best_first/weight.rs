//! The arithmetic of weighted A*, which orders nodes by g + weight × h.
//!
//! An inflated estimate is inconsistent, so the search keeps finding cheaper paths to states that it
//! has expanded. To expand them again at once can take many times as long as plain A*. Never expanding
//! them again keeps the weight's guarantee only if h itself is consistent, which is unknown.
//!
//! So a reopened node is queued with the key weight × (g + h). That is still at most the weight times
//! the cost of any solution through it, which is all that the bound needs. The node is expanded only if
//! no solution is found first. And under a consistent h it then has its least g, as in A*. Only an
//! entry left in the queue from before its first expansion can have it popped sooner, so few states are
//! expanded a third time.

use bitvec::vec::BitVec;

use crate::base::{Cost, Error};
use crate::parts::NodeId;

/// The nodes that weighted A* has expanded. It stays empty at a weight of 1.
#[derive(Default)]
pub(super) struct ExpandedNodes(BitVec);

impl ExpandedNodes {
    pub(super) fn insert(&mut self, node: NodeId) {
        let node = node as usize;
        if node >= self.0.len() {
            self.0.resize((node + 1).next_multiple_of(usize::BITS as usize), false);
        }
        self.0.set(node, true);
    }

    #[inline(always)]
    pub(super) fn contains(&self, node: NodeId) -> bool {
        self.0.get(node as usize).is_some_and(|bit| *bit)
    }

    /// Returns the bytes that it holds, or twice that if it may be about to grow.
    pub(super) fn bytes(&self, extra: usize) -> usize {
        let bytes = self.0.capacity() / 8;
        if extra == 0 { bytes } else { 2 * bytes }
    }
}

/// The factor on the estimate. At exactly 1 no cost passes through a float, so A* stays exact.
#[derive(Clone, Copy, Debug)]
pub(super) struct Weight(pub(super) f64);

impl Weight {
    pub(super) fn check<C: Cost>(self) -> Result<(), Error> {
        if !C::PRIMITIVE && !self.is_one() {
            return Err(Error::UnsuitableCost {
                method: "weighted A*",
                need: "multiplying by a float",
            });
        }
        // A NaN is in no range.
        if (1.0..f64::INFINITY).contains(&self.0) {
            Ok(())
        } else {
            Err(Error::BadWeight { weight: self.0 })
        }
    }

    #[inline(always)]
    pub(super) fn is_one(self) -> bool {
        self.0 == 1.0
    }

    /// Returns `cost` times the weight, rounded down.
    #[inline(always)]
    pub(super) fn times<C: Cost>(self, cost: C) -> C {
        if self.is_one() { cost } else { C::at_most(cost.to_f64() * self.0) }
    }

    /// Returns the lower bound that popping `f` proves. Some node of a cheapest path was in the queue,
    /// with an f of at most the weight times that path's cost.
    #[inline(always)]
    pub(super) fn lower_bound<C: Cost>(self, f: C) -> C {
        /// Covers the rounding of the conversions, the product and the quotient, which could otherwise
        /// lift the bound just past a whole number, and so by 1.
        const ROUNDING_MARGIN: f64 = 1.0 - 8.0 * f64::EPSILON;

        if self.is_one() {
            return f;
        }
        let bound = f.to_f64() / self.0 * ROUNDING_MARGIN;
        C::at_most(if C::WHOLE { bound.ceil() } else { bound })
    }
}
