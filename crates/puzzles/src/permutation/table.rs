//! A solver's table: one of three kinds of abstraction, and its distances.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use search_core::internal::{BudgetHooks, PdbBuilderHooks};
use search_core::pdb::{Encoding, Pdb, PdbBuilder};
use search_core::{Budget, Error, Ranked, Reversible, Space, Successors};

use super::cosets::Cosets;
use super::model::Model;
use super::pattern::Pattern;
use super::perimeter::Perimeter;

/// A smaller table is built whole, which takes little time.
const MIN_ENTRIES_WITHOUT_TAIL: usize = 1 << 20;

/// A space over ranks.
#[derive(Clone, Debug)]
pub(super) enum Abstract {
    Pattern(Arc<Pattern>),
    Cosets(Arc<Cosets>),
    /// Its ranks are hashes, between which there are no moves.
    Perimeter(Arc<Perimeter>),
}

impl Abstract {
    pub(super) fn builder(&self, encoding: Encoding) -> PdbBuilder<Self> {
        let builder = match self {
            Self::Pattern(pattern) => PdbBuilder::new(self.clone(), [pattern.goal()]),
            Self::Cosets(cosets) if cosets.size() < MIN_ENTRIES_WITHOUT_TAIL => {
                PdbBuilder::new(self.clone(), [0])
            }
            Self::Perimeter(_) => PdbBuilder::new(self.clone(), []),
            Self::Cosets(_) => PdbBuilder::new(self.clone(), [0]).without_tail(),
        };
        builder.without_gaps().encoding(encoding)
    }

    pub(super) fn build(
        &self,
        model: &Model,
        encoding: Encoding,
        budget: &mut Budget,
    ) -> Result<Pdb<Self>, Error> {
        let builder = self.builder(encoding);
        budget.with_held(self.bytes(), |budget| match self {
            Self::Perimeter(perimeter) => builder
                .build_by_marking(budget, |marks, budget| perimeter.mark(model, marks, budget)),
            _ => builder.build_with(budget),
        })
    }

    /// Returns the memory that it takes without its distances.
    pub(super) fn bytes(&self) -> usize {
        match self {
            Self::Pattern(_) => 0,
            Self::Cosets(cosets) => cosets.bytes(),
            Self::Perimeter(perimeter) => perimeter.bytes(),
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
            Self::Perimeter(_) => {}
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
            Self::Perimeter(_) => {}
        }
    }
}

impl Ranked for Abstract {
    #[inline(always)]
    fn size(&self) -> usize {
        match self {
            Self::Pattern(pattern) => pattern.size(),
            Self::Cosets(cosets) => cosets.size(),
            Self::Perimeter(perimeter) => perimeter.entries,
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

    /// Returns how many entries have each distance. The last may stand for greater distances too, and
    /// a table of hashed positions has no such list.
    pub fn layer_sizes(&self) -> &[u64] {
        self.pdb.layer_sizes()
    }
}
