//! Cantor ranking: a permutation's position in lexicographic order.
//!
//! The ranks fill a range without gaps, so a table indexed by rank needs no keys. `21!` overflows
//! `u64`, which limits whole permutations to 20 items.
//!
//! A rank is a number of mixed radix, the Lehmer code. Each item gives one digit: how many smaller
//! items were still unused. Counting those in a bit set makes ranking linear, as in Korf and
//! Schultze, "Large-Scale Parallel Breadth-First Search", AAAI 2005.

use super::RankError;
use crate::bits::{contains, count_below};

/// A set of items must fit one word.
const MAX_ITEMS: usize = 64;

/// The lists of `k` distinct items out of `0..n`, numbered in lexicographic order.
///
/// With `k < n` these are partial permutations, such as the places of a pattern's pieces.
///
/// # Examples
///
/// ```
/// let orders = puzzles::Permutations::new(3, 3)?;
/// assert_eq!(orders.rank(&[1, 2, 0])?, 3);
///
/// let mut last = [0; 3];
/// orders.unrank(5, &mut last)?;
/// assert_eq!(last, [2, 1, 0]);
/// # Ok::<(), puzzles::RankError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(alias("Cantor", "Lehmer code", "perfect hash"))]
pub struct Permutations {
    n: usize,
    k: usize,
    count: u64,
}

impl Permutations {
    /// Numbers the lists of `k` out of `n` items.
    ///
    /// # Errors
    ///
    /// [`RankError::TooMany`] unless `k <= n <= 64` and the number of lists fits a `u64`.
    pub fn new(n: usize, k: usize) -> Result<Self, RankError> {
        if k > n || n > MAX_ITEMS {
            return Err(RankError::TooMany { n, k });
        }
        let mut count = 1u64;
        for choices in n - k + 1..=n {
            count = count.checked_mul(choices as u64).ok_or(RankError::TooMany { n, k })?;
        }
        Ok(Self { n, k, count })
    }

    /// Returns the number of lists, n! / (n - k)!.
    pub fn count(&self) -> u64 {
        self.count
    }

    /// Returns the rank of `items`, counting from zero, in linear time.
    ///
    /// # Errors
    ///
    /// [`RankError::WrongCount`], or else the first item that is [`RankError::OutOfRange`] or
    /// [`RankError::Repeated`].
    #[inline]
    pub fn rank(&self, items: &[u8]) -> Result<u64, RankError> {
        self.check_len(items)?;
        let mut used = 0;
        for (index, &item) in items.iter().enumerate() {
            if usize::from(item) >= self.n {
                return Err(RankError::OutOfRange { item, n: self.n });
            }
            if contains(used, item.into()) {
                return Err(RankError::Repeated { item, index });
            }
            used |= 1 << item;
        }
        let all_items = ((1u128 << self.n) - 1) as u64;
        Ok(lexicographic_rank(items, all_items))
    }

    /// Fills `items` with the list of this rank, in time quadratic in its length.
    ///
    /// # Errors
    ///
    /// [`RankError::WrongCount`] or [`RankError::NoSuchRank`].
    #[inline]
    pub fn unrank(&self, rank: u64, items: &mut [u8]) -> Result<(), RankError> {
        self.check_len(items)?;
        if rank >= self.count {
            return Err(RankError::NoSuchRank { rank, count: self.count });
        }
        lexicographic_unrank(rank, self.n, items);
        Ok(())
    }

    fn check_len(&self, items: &[u8]) -> Result<(), RankError> {
        if items.len() != self.k {
            return Err(RankError::WrongCount { expected: self.k, found: items.len() });
        }
        Ok(())
    }
}

/// Returns the rank of `items` among the equally long lists of distinct members of `universe`.
#[inline]
pub(crate) fn lexicographic_rank(items: &[u8], universe: u64) -> u64 {
    let mut unused = universe;
    let mut radix = u64::from(universe.count_ones());
    let mut rank = 0;
    for &item in items {
        debug_assert!(contains(unused, item.into()));
        let digit = count_below(unused, item.into());
        rank = rank * radix + u64::from(digit);
        radix -= 1;
        unused ^= 1 << item;
    }
    rank
}

/// Fills `items` with the list of this rank, among those of distinct items out of `0..n`.
#[inline]
pub(crate) fn lexicographic_unrank(mut rank: u64, n: usize, items: &mut [u8]) {
    for index in (0..items.len()).rev() {
        let radix = (n - index) as u64;
        let digit = (rank % radix) as u8;
        rank /= radix;
        items[index] = digit;
        // The later items were numbered as if this one did not exist, so they make room for it.
        for later in &mut items[index + 1..] {
            *later += u8::from(*later >= digit);
        }
    }
    debug_assert_eq!(rank, 0, "the rank was out of range");
}
