//! The deviations whose best paths are not known yet.

use std::collections::BinaryHeap;

use search_core::Cost;
use search_core::internal::memory::{binary_heap_bytes, vec_bytes};

use super::deviation::CheapestFirst;
use crate::model::ids::ArcId;
use crate::routes::search::RouteId;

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

/// For each accepted path, a heap of its waiting deviations. It keeps count of its own memory.
pub(super) struct WaitingHeaps<W> {
    by_path: Vec<BinaryHeap<Bounded<W>>>,
    heap_bytes: usize,
}

impl<W: Cost> WaitingHeaps<W> {
    pub(super) fn new() -> Self {
        Self { by_path: Vec::new(), heap_bytes: 0 }
    }

    /// Adds the heap of the next accepted path.
    pub(super) fn push_path(&mut self, mut deviations: Vec<Bounded<W>>) {
        deviations.shrink_to_fit();
        self.heap_bytes += vec_bytes(&deviations, 0);
        self.by_path.push(deviations.into());
    }

    pub(super) fn of(&self, path: RouteId) -> &BinaryHeap<Bounded<W>> {
        &self.by_path[path as usize]
    }

    pub(super) fn edit(&mut self, path: RouteId, edit: impl FnOnce(&mut BinaryHeap<Bounded<W>>)) {
        let heap = &mut self.by_path[path as usize];
        self.heap_bytes -= binary_heap_bytes(heap, 0);
        edit(heap);
        self.heap_bytes += binary_heap_bytes(heap, 0);
    }

    /// Replaces the deviation of `path` that has the least bound by any number of others.
    pub(super) fn replace_least(
        &mut self,
        path: RouteId,
        others: impl IntoIterator<Item = Bounded<W>>,
    ) {
        self.edit(path, |heap| {
            heap.pop();
            for other in others {
                heap.push(other);
            }
        });
    }

    pub(super) fn bytes(&self) -> usize {
        self.heap_bytes + vec_bytes(&self.by_path, 0)
    }
}
