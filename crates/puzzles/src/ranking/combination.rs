//! Combination ranking: a set's position among the sets of its size, each read as a binary number.
//!
//! This is the combinatorial number system: the set `c1 < c2 < ... < ck` has the rank
//! `C(c1, 1) + C(c2, 2) + ... + C(ck, k)`.

use super::RankError;
use crate::bits::ones;

/// A set must fit one word.
const MAX_ITEMS: usize = 64;

/// Pascal's triangle: `BINOMIAL[n][k]` is n choose k. All of them fit a `u64`.
static BINOMIAL: [[u64; MAX_ITEMS + 1]; MAX_ITEMS + 1] = {
    let mut table = [[0; MAX_ITEMS + 1]; MAX_ITEMS + 1];
    let mut n = 0;
    while n <= MAX_ITEMS {
        table[n][0] = 1;
        let mut k = 1;
        while k <= n {
            table[n][k] = table[n - 1][k - 1] + table[n - 1][k];
            k += 1;
        }
        n += 1;
    }
    table
};

/// Returns n choose k, for both up to 64.
#[inline(always)]
pub(crate) fn binomial(n: usize, k: usize) -> u64 {
    BINOMIAL[n][k]
}

/// The sets of `k` items out of `0..n`, held as bit masks and numbered in rising order.
///
/// # Examples
///
/// ```
/// let pairs = puzzles::Combinations::new(4, 2)?;
/// assert_eq!(pairs.rank(0b1001)?, 3); // after 0011, 0101 and 0110
/// assert_eq!(pairs.unrank(5)?, 0b1100);
/// # Ok::<(), puzzles::RankError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(alias("combinadic", "colexicographic", "combinatorial number system"))]
pub struct Combinations {
    n: usize,
    k: usize,
}

impl Combinations {
    /// Numbers the sets of `k` out of `n` items.
    ///
    /// # Errors
    ///
    /// [`RankError::TooMany`] unless `k <= n <= 64`.
    pub fn new(n: usize, k: usize) -> Result<Self, RankError> {
        if k > n || n > MAX_ITEMS {
            return Err(RankError::TooMany { n, k });
        }
        Ok(Self { n, k })
    }

    /// Returns the number of sets, n choose k.
    pub fn count(&self) -> u64 {
        BINOMIAL[self.n][self.k]
    }

    /// Returns the rank of `set`, counting from zero, in time linear in `k`.
    ///
    /// # Errors
    ///
    /// [`RankError::WrongCount`], or [`RankError::OutOfRange`] with the largest item.
    #[inline]
    pub fn rank(&self, set: u64) -> Result<u64, RankError> {
        let found = set.count_ones() as usize;
        if found != self.k {
            return Err(RankError::WrongCount { expected: self.k, found });
        }
        if let Some(largest) = set.checked_ilog2()
            && largest as usize >= self.n
        {
            return Err(RankError::OutOfRange { item: largest as u8, n: self.n });
        }
        Ok(partial_rank(set, 0))
    }

    /// Returns the set of this rank, in time linear in `n`.
    ///
    /// # Errors
    ///
    /// [`RankError::NoSuchRank`].
    pub fn unrank(&self, mut rank: u64) -> Result<u64, RankError> {
        if rank >= self.count() {
            return Err(RankError::NoSuchRank { rank, count: self.count() });
        }
        let mut set = 0;
        let mut missing = self.k;
        for item in (0..self.n).rev() {
            // The sets that take all their missing items from below this one come first.
            let sets_without_item = BINOMIAL[item][missing];
            if missing > 0 && rank >= sets_without_item {
                rank -= sets_without_item;
                set |= 1 << item;
                missing -= 1;
            }
        }
        Ok(set)
    }
}

/// Returns what `items` add to the rank of a set that has `smaller_items` below them all.
#[inline]
fn partial_rank(items: u64, smaller_items: usize) -> u64 {
    ones(items).zip(smaller_items + 1..).map(|(item, nth)| BINOMIAL[item][nth]).sum()
}

/// The bits in each half of a mask. Two halves cover the 25 cells of the 24-puzzle.
const HALF_BITS: usize = 13;
const HALF_VALUES: usize = 1 << HALF_BITS;

/// The ranks of [`Combinations`] for up to 26 items, unchecked and by two look-ups.
///
/// A rank is a sum over the items, so it splits between the halves of the mask. The upper half's
/// terms depend on how many items lie below it, but with `k` fixed that follows from the half
/// itself.
#[derive(Debug)]
pub(crate) struct MaskRanks {
    combinations: Combinations,
    by_lower_half: Box<[u16; HALF_VALUES]>,
    by_upper_half: Box<[u32; HALF_VALUES]>,
}

impl MaskRanks {
    pub(crate) fn new(n: usize, k: usize) -> Self {
        debug_assert!(k <= n);
        debug_assert!(n <= 2 * HALF_BITS);
        let lower = |half: usize| partial_rank(half as u64, 0) as u16;
        let upper = |half: usize| match k.checked_sub(half.count_ones() as usize) {
            Some(smaller_items) => partial_rank((half << HALF_BITS) as u64, smaller_items) as u32,
            // No set of k items has this half.
            None => 0,
        };
        Self {
            combinations: Combinations { n, k },
            by_lower_half: Box::new(std::array::from_fn(lower)),
            by_upper_half: Box::new(std::array::from_fn(upper)),
        }
    }

    /// Returns the number of sets.
    pub(crate) fn count(&self) -> usize {
        self.combinations.count() as usize
    }

    #[inline(always)]
    pub(crate) fn rank(&self, set: u32) -> usize {
        debug_assert_eq!(set.count_ones() as usize, self.combinations.k);
        let lower = set as usize % HALF_VALUES;
        // This remainder changes nothing, but it spares a bounds check.
        let upper = (set >> HALF_BITS) as usize % HALF_VALUES;
        self.by_lower_half[lower] as usize + self.by_upper_half[upper] as usize
    }

    /// Returns every set in order of rank.
    pub(crate) fn sets(&self) -> impl Iterator<Item = u32> + use<> {
        let first = (1 << self.combinations.k) - 1;
        std::iter::successors(Some(first), |&set| next_set(set)).take(self.count())
    }
}

/// Returns the next larger number with as many ones, by Gosper's rule. Zero has none.
fn next_set(set: u32) -> Option<u32> {
    // The top bit of the lowest run of ones moves up one place, and the rest of the run drops to
    // the bottom.
    let lowest_bit = set & set.wrapping_neg();
    let carried = set + lowest_bit;
    let rest_of_run = (set ^ carried).checked_shr(set.trailing_zeros() + 2)?;
    Some(carried | rest_of_run)
}

#[cfg(test)]
mod tests {
    use super::MaskRanks;

    #[test]
    fn mask_ranks_count_the_smaller_sets() {
        for (n, k) in [(1, 0), (4, 4), (16, 8), (25, 3)] {
            let ranks = MaskRanks::new(n, k);
            let sets: Vec<u32> = (0..1 << n).filter(|s: &u32| s.count_ones() == k as u32).collect();
            assert_eq!(Vec::from_iter(ranks.sets()), sets);
            for (rank, &set) in sets.iter().enumerate() {
                assert_eq!(ranks.rank(set), rank, "{set:b}");
            }
        }
    }
}
