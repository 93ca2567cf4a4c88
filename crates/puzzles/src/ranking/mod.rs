//! Ranking: numbering permutations and sets without gaps, so that a table of them needs no keys.

pub(crate) mod combination;

pub(crate) mod permutation;

/// Why something cannot be ranked or unranked.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum RankError {
    /// `k` exceeds `n`, `n` exceeds 64, or the ranks do not fit a `u64`.
    #[error("cannot rank {k} of {n} items: it takes k <= n <= 64, and ranks that fit 64 bits")]
    TooMany { n: usize, k: usize },
    /// The list or set has another number of items than was declared.
    #[error("expected {expected} items, but there are {found}")]
    WrongCount { expected: usize, found: usize },
    /// An item is not below `n`.
    #[error("item {item} is outside 0..{n}")]
    OutOfRange { item: u8, n: usize },
    /// An item occurs more than once.
    #[error("item {item} appears again at index {index}")]
    Repeated { item: u8, index: usize },
    /// The rank is not below the number of ranks.
    #[error("rank {rank} is outside 0..{count}")]
    NoSuchRank { rank: u64, count: u64 },
}
