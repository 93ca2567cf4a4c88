//! A deviation whose best path is not known yet.

use super::deviation::CheapestFirst;
use crate::model::ids::ArcId;

/// The expansions that a deviation's first repair is allowed.
const FIRST_ALLOWANCE: u64 = 32;

/// Each further try begins afresh with this many times the allowance, so that all the tries
/// together cost little more than the last.
const ALLOWANCE_GROWTH: u64 = 4;

/// The allowance stops growing at 2^61, before it could overflow.
const MAX_GROWTHS: u8 = 28;

/// A deviation under its lower bound.
pub(super) type Bounded<W> = CheapestFirst<W, Waiting>;

/// The order of the fields breaks ties.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Waiting {
    pub(super) spur: u32,
    /// How many of its repairs ran out of their allowance.
    pub(super) tries: u8,
    pub(super) first_arcs: FirstArcs,
}

/// The arcs by which a deviation's paths leave the spur vertex.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum FirstArcs {
    /// Any that is allowed.
    Any,
    /// One arc of a [hub](super::hubs).
    Only(ArcId),
    /// The allowed arcs of a hub from this rank on. These are split off one by one, never repaired.
    FromRank(u32),
}

impl Waiting {
    pub(super) fn new(spur: usize, first_arcs: FirstArcs) -> Self {
        Self { spur: spur as u32, tries: 0, first_arcs }
    }

    /// Returns the expansions that its next repair may take.
    pub(super) fn allowance(self) -> u64 {
        FIRST_ALLOWANCE * ALLOWANCE_GROWTH.pow(self.tries.min(MAX_GROWTHS).into())
    }

    pub(super) fn only_arc(self) -> Option<ArcId> {
        match self.first_arcs {
            FirstArcs::Only(arc) => Some(arc),
            FirstArcs::Any | FirstArcs::FromRank(_) => None,
        }
    }
}
