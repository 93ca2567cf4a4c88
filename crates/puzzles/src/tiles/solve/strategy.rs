//! How to make one search: the caller's options, with every choice settled.

use std::sync::Arc;

use super::loader::AdditivePdbs;
use crate::tiles::pdb::partition::Level;

pub(crate) enum Strategy {
    Blind(BlindMethod),
    Informed(InformedMethod, ActiveHeuristic),
}

#[derive(Clone, Copy)]
pub(crate) enum BlindMethod {
    Bfs,
    Bidirectional,
    Iddfs,
}

#[derive(Clone, Copy)]
pub(crate) enum InformedMethod {
    AStar,
    PlainIdaStar,
    /// IDA* with move pruning, batching and threads, as far as the heuristic allows them.
    TunedIdaStar,
    Beam {
        width: usize,
    },
}

/// A heuristic that is ready for use.
#[derive(Clone)]
pub(crate) enum ActiveHeuristic {
    Formula(Formula),
    Pdbs(Arc<AdditivePdbs>),
}

impl ActiveHeuristic {
    /// The best there is without PDBs.
    pub(crate) const WITHOUT_PDBS: Self = Self::Formula(Formula::LinearConflict);

    pub(crate) fn level(&self) -> Option<Level> {
        match self {
            Self::Formula(_) => None,
            Self::Pdbs(pdbs) => Some(pdbs.level),
        }
    }

    pub(crate) fn bytes(&self) -> usize {
        match self {
            Self::Formula(_) => 0,
            Self::Pdbs(pdbs) => pdbs.bytes,
        }
    }
}

/// A heuristic that needs no tables.
#[derive(Clone, Copy)]
pub(crate) enum Formula {
    Misplaced,
    Manhattan,
    LinearConflict,
}
