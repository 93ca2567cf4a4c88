//! A solver's table: one of two kinds of abstraction, and its distances.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use search_core::internal::PdbBuilderHooks;
use search_core::pdb::{Encoding, Pdb, PdbBuilder};
use search_core::{Ranked, Reversible, Space, Successors};

use super::cosets::Cosets;
use super::pattern::Pattern;

/// A smaller table is built whole, which takes little time.
const MIN_ENTRIES_WITHOUT_TAIL: usize = 1 << 20;

/// A space over ranks.
#[derive(Clone, Debug)]
pub(super) enum Abstract {
    Pattern(Arc<Pattern>),
    Cosets(Arc<Cosets>),
}

impl Abstract {
    pub(super) fn builder(&self, encoding: Encoding) -> PdbBuilder<Self> {
        let builder = match self {
            Self::Pattern(pattern) => PdbBuilder::new(self.clone(), [pattern.goal()]),
            Self::Cosets(cosets) if cosets.size() < MIN_ENTRIES_WITHOUT_TAIL => {
                PdbBuilder::new(self.clone(), [0])
            }
            Self::Cosets(_) => PdbBuilder::new(self.clone(), [0]).without_tail(),
        };
        builder.without_gaps().encoding(encoding)
    }

    /// Returns the memory that it takes without its distances.
    pub(super) fn bytes(&self) -> usize {
        match self {
            Self::Pattern(_) => 0,
            Self::Cosets(cosets) => cosets.bytes(),
        }
    }
}

impl Space for Abstract {
    type State = usize;
    type Action = usize;
    type Cost = u32;

    #[inline(always)]
    fn successors(&self, &rank: &usize, next: &mut impl Successors<Self>) {
        match self {
            Self::Pattern(pattern) => pattern.for_each_after(
                rank,
                #[inline(always)]
                |action, rank| next.push(action, rank, 1),
            ),
            Self::Cosets(cosets) => cosets.push_successors(rank, next),
        }
    }

    fn has_equal_costs(&self) -> bool {
        true
    }
}

impl Reversible for Abstract {
    #[inline(always)]
    fn predecessors(&self, &rank: &usize, previous: &mut impl Successors<Self>) {
        match self {
            Self::Pattern(pattern) => pattern.for_each_before(
                rank,
                #[inline(always)]
                |action, rank| previous.push(action, rank, 1),
            ),
            Self::Cosets(cosets) => cosets.push_predecessors(rank, previous),
        }
    }
}

impl Ranked for Abstract {
    #[inline(always)]
    fn size(&self) -> usize {
        match self {
            Self::Pattern(pattern) => pattern.size(),
            Self::Cosets(cosets) => cosets.size(),
        }
    }

    #[inline(always)]
    fn rank(&self, &rank: &usize) -> usize {
        rank
    }

    #[inline(always)]
    fn unrank(&self, rank: usize) -> usize {
        rank
    }
}

/// A table of lower bounds that a [`Solver`](super::Solver) has built or loaded.
#[derive(Clone, Debug)]
pub struct Table {
    pub(super) pdb: Pdb<Abstract>,
    pub(super) path: Option<PathBuf>,
}

impl Table {
    /// Returns the number of entries.
    pub fn entries(&self) -> usize {
        self.pdb.abstraction().size()
    }

    /// Returns the size of an entry.
    pub fn encoding(&self) -> Encoding {
        self.pdb.encoding()
    }

    /// Returns the bytes of the entries, and of what is needed to find them.
    pub fn bytes(&self) -> usize {
        self.pdb.bytes() + self.pdb.abstraction().bytes()
    }

    /// Returns its file in the cache, if it was loaded from there or stored there.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// Returns how many entries have each distance. The last may stand for greater distances too.
    pub fn layer_sizes(&self) -> &[u64] {
        self.pdb.layer_sizes()
    }
}
