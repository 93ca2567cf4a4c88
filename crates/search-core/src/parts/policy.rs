//! Which of the paths to a state a [`HashedStore`](super::HashedStore) keeps.

// These types are in public signatures, so they are `pub`, but they cannot be named outside.
#![allow(unreachable_pub)]

use super::store::NodeId;
use crate::base::{Cost, Error};

/// A new path to a node, beside the known one.
pub struct Offer<C> {
    pub(crate) node: NodeId,
    pub(crate) g: C,
    pub(crate) parent: Option<NodeId>,
    /// Infinite if the node is new.
    pub(crate) known_g: C,
    pub(crate) is_closed: bool,
}

pub trait Policy<C: Cost>: Default {
    /// Whether the path kept is the cheapest known, and so takes the cheapest of parallel moves.
    const IS_BY_COST: bool = true;
    /// Whether a space may learn a node's parent.
    const GIVES_PARENTS: bool = true;

    /// Returns whether an offer at this `g` would change nothing, now or later.
    #[inline(always)]
    fn ignores(g: C, known_g: C) -> bool {
        g >= known_g
    }

    /// Returns whether the new path replaces the known one. A new node takes its path in any case.
    #[inline(always)]
    fn accepts(&mut self, offer: Offer<C>) -> Result<bool, Error> {
        Ok(offer.g < offer.known_g)
    }

    /// Returns whether a path of this cost may be stored or expanded at all.
    #[inline(always)]
    fn allows(&self, _g: C) -> bool {
        true
    }

    fn clear(&mut self) {}

    /// Returns the bytes that it would hold after `extra` more offers.
    fn bytes(&self, _extra: usize) -> usize {
        0
    }
}

/// Keeps the first of the cheapest paths.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cheapest;

impl<C: Cost> Policy<C> for Cheapest {}
