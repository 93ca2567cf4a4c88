//! **Not for users.** Hooks for the other crates of this workspace and for its benchmark.
//!
//! Anything here may change in any release, and misuse may give wrong answers.

#[cfg(feature = "rayon")]
pub use crate::algorithms::ida::parallel::parallel_from_the_start;
pub use crate::algorithms::ida::searcher::ProvenBound;
pub use crate::algorithms::{
    BestFirstHooks, IndexHooks, Paused, PausedBfs, PausedBidirectional, build_by_dijkstra,
};
pub use crate::base::{max_cost, min_cost};
pub use crate::parts::index::ByRank;
pub use crate::parts::ranked_store::RankedStore;
pub use crate::pdb::builder::PdbBuilderHooks;
pub use crate::pdb::database::{PdbHooks, RankReader};
pub use crate::pdb::entries::Marks;
pub use crate::pdb::sweep::bytes_to_build;
pub use crate::run::{BudgetHooks, Pause, SkipOverflows, WithStats};

/// Forecasts of memory use, and arrays on huge pages.
pub mod memory {
    pub use crate::parts::memory::{
        HugeArray, advise_huge_pages, binary_heap_bytes, is_available, vec_bytes,
    };
}
