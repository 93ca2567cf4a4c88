//! All PDBs of one partition: what they will cost, and building them.

use std::collections::BTreeSet;
use std::sync::Arc;

use search_core::StopReason;
use search_core::internal::memory::HugeArray;

use super::build::{self, Builder, EntryFormat, ProgressFn};
use super::catalogue::{self, TILES_PER_PATTERN, TableKey};
use super::index::ZeroAwareIndex;
use super::one_bit::OneBitPdb;
use super::partition::{Level, partition};
use super::pattern::Pattern;
use super::sparse::{self, SparsePdbs};
use super::transitions::Transitions;
use super::views::CatalogueTables;
use crate::tiles::model::symmetry::CanonicalGoal;

/// A sparse PDB is filled from a zero-aware one of a byte an entry. Its build therefore needs
/// about this many times the scratch memory of a one-bit build.
const SPARSE_SCRATCH_FACTOR: usize = 4;

/// The least that large PDBs cost, in nodes. It stands for the work that does not grow with the
/// placements, such as learning a deeper move pruning and writing files.
const MIN_NODES_FOR_LARGE: u64 = 2_000_000;

/// Receives each one-bit PDB as soon as it is built.
pub(crate) type StoreFn<'a> = &'a (dyn Fn(&Pattern, &[u8]) + Sync);

/// The PDBs of patterns that hold each tile once.
#[derive(Debug)]
pub(crate) enum Pdbs {
    Sparse(Box<SparsePdbs>),
    OneBit(Vec<OneBitPdb>),
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Storage {
    Sparse,
    OneBit,
}

impl Storage {
    fn of(goal: CanonicalGoal, level: Level) -> Self {
        if level == Level::Small && goal.size.cells() <= sparse::MAX_CELLS {
            Self::Sparse
        } else {
            Self::OneBit
        }
    }
}

/// Returns about how many nodes a search with the level below expands in the time that building
/// `level` takes.
pub(crate) fn break_even_nodes(goal: CanonicalGoal, level: Level) -> u64 {
    let cells = goal.size.cells() as u64;
    let placements_of =
        |tiles: &Vec<u8>| (0..tiles.len() as u64).map(|i| cells - i).product::<u64>();
    let placements: u64 = partition(goal, level).iter().map(placements_of).sum();
    // How many placements of a pattern are built in the time of one node. A node is slowest with
    // one-bit PDBs, at three times its cost with sparse ones.
    let placements_per_node = match (level, Storage::of(goal, Level::Small)) {
        (Level::Small, _) => 6,
        (Level::Large, Storage::Sparse) => 4,
        (Level::Large, Storage::OneBit) => 20,
    };
    let nodes = placements / placements_per_node;
    match level {
        Level::Small => nodes,
        Level::Large => nodes.max(MIN_NODES_FOR_LARGE),
    }
}

/// The patterns of one goal and level. Their PDBs are sized, but not built.
#[derive(Debug)]
pub(crate) struct PatternCollection {
    pub(crate) patterns: Vec<Pattern>,
    storage: Storage,
    /// The memory of other data that is built along with the PDBs.
    extra_bytes: usize,
}

impl PatternCollection {
    pub(crate) fn new(goal: CanonicalGoal, level: Level) -> Self {
        Self::from_partition(goal, partition(goal, level), Storage::of(goal, level))
    }

    pub(super) fn from_partition(
        goal: CanonicalGoal,
        partition: Vec<Vec<u8>>,
        storage: Storage,
    ) -> Self {
        let mut patterns = Vec::<Pattern>::new();
        for tiles in partition {
            let index = match patterns.iter().find(|earlier| earlier.tiles.len() == tiles.len()) {
                Some(same_size) => Arc::clone(&same_size.index),
                None => Arc::new(ZeroAwareIndex::new(goal.size, tiles.len())),
            };
            patterns.push(Pattern { goal, tiles, index });
        }
        Self { patterns, storage, extra_bytes: 0 }
    }

    /// Takes tables of the catalogue, which need not form a partition. They share the index and the
    /// transitions of any `earlier` tables.
    pub(crate) fn from_catalogue(
        keys: &BTreeSet<TableKey>,
        earlier: Option<&CatalogueTables>,
    ) -> Self {
        let index = match earlier {
            Some(tables) => Arc::clone(&tables.index),
            None => Arc::new(ZeroAwareIndex::new(catalogue::size(), TILES_PER_PATTERN)),
        };
        let extra_bytes = if earlier.is_some() { 0 } else { Transitions::bytes(&index) };
        let pattern = |key: &TableKey| Pattern {
            goal: key.goal(),
            tiles: key.tiles(),
            index: Arc::clone(&index),
        };
        Self { patterns: keys.iter().map(pattern).collect(), storage: Storage::OneBit, extra_bytes }
    }

    /// Returns the size of the PDBs alone.
    pub(crate) fn table_bytes(&self) -> usize {
        let bytes = match self.storage {
            Storage::Sparse => sparse::table_bytes,
            Storage::OneBit => Pattern::one_bit_bytes,
        };
        self.patterns.iter().map(bytes).sum()
    }

    /// Returns a bound on the memory of the finished PDBs with their indexes.
    pub(crate) fn bytes(&self) -> usize {
        let indexes: usize = self.patterns.iter().map(|pattern| pattern.index.own_bytes()).sum();
        self.table_bytes() + indexes + self.extra_bytes
    }

    /// Returns the most memory that building them takes. They are built one at a time.
    pub(crate) fn peak_bytes(&self) -> usize {
        let scratch = self.patterns.iter().map(|pattern| build::scratch_bytes(&pattern.index));
        let scratch = scratch.max().unwrap_or(0);
        match self.storage {
            Storage::Sparse => self.bytes() + scratch * SPARSE_SCRATCH_FACTOR,
            Storage::OneBit => self.bytes() + scratch,
        }
    }

    /// Returns the PDBs. `loaded` has, pattern by pattern, the one-bit PDBs that need no building;
    /// it may be empty.
    pub(crate) fn build(
        &self,
        loaded: Vec<Option<HugeArray<u8>>>,
        progress: ProgressFn<'_>,
        store: StoreFn<'_>,
    ) -> Result<Pdbs, StopReason> {
        Ok(match self.storage {
            Storage::Sparse => Pdbs::Sparse(Box::new(SparsePdbs::build(&self.patterns, progress)?)),
            Storage::OneBit => Pdbs::OneBit(self.build_one_bit(loaded, progress, store)?),
        })
    }

    fn build_one_bit(
        &self,
        loaded: Vec<Option<HugeArray<u8>>>,
        progress: ProgressFn<'_>,
        store: StoreFn<'_>,
    ) -> Result<Vec<OneBitPdb>, StopReason> {
        let mut loaded = loaded.into_iter();
        let mut pdbs = Vec::new();
        let mut fraction_done = 0.0;
        for same_size in self.patterns.chunk_by(|a, b| a.tiles.len() == b.tiles.len()) {
            // These share a graph of blocks, which is made only if one of them must be built.
            let mut builder = None;
            for pattern in same_size {
                let share = pattern.one_bit_bytes() as f64 / self.table_bytes() as f64;
                let bits = match loaded.next().flatten() {
                    Some(bits) => bits,
                    None => {
                        let builder = builder.get_or_insert_with(|| Builder::new(&pattern.index));
                        let progress = |part| progress(fraction_done + part * share);
                        let bits = builder.build(pattern, EntryFormat::OneBit, &progress)?;
                        store(pattern, &bits);
                        bits
                    }
                };
                pdbs.push(OneBitPdb { pattern: pattern.clone(), bits });
                fraction_done += share;
            }
        }
        Ok(pdbs)
    }
}
