//! The distances that a table of landmarks keeps for one cell.
//!
//! They are whole numbers, held as floats because baseline x86-64 has a vector maximum for floats
//! but not for 32-bit integers.

use search_core::internal::max_cost;

use std::array::from_fn;

/// The entries that fill one cache line, so that an estimate costs one cache miss.
pub(super) const LINE_LEN: usize = 16;

pub(super) type CacheLine = [f32; LINE_LEN];

const ENTRY_BITS: u32 = f32::MANTISSA_DIGITS - 1;

/// No entry is above this. From here to twice as much, floats are exactly 1 apart.
pub(super) const MAX_ENTRY: u64 = 1 << ENTRY_BITS;

/// Returns how many low bits must go for every number up to `largest` to fit an entry.
pub(super) fn bits_beyond_entry(largest: u64) -> u32 {
    let bits = u64::BITS - largest.leading_zeros();
    bits.saturating_sub(ENTRY_BITS)
}

/// Returns the largest of `bound(here[i], there[i])`, or zero if all are negative.
///
/// It is written as a tree of maxima so that it compiles to vector instructions. `f32::max` would
/// prevent that, since it must handle NaN.
#[inline(always)]
pub(super) fn largest_of(
    here: &CacheLine,
    there: &CacheLine,
    bound: impl Fn(f32, f32) -> f32,
) -> u32 {
    const OFFSET: f32 = MAX_ENTRY as f32;
    const OFFSET_BITS: i32 = OFFSET.to_bits() as i32;
    let all: CacheLine = from_fn(|i| bound(here[i], there[i]));
    let eight: [f32; 8] = from_fn(|i| max_cost(all[i], all[i + 8]));
    let four: [f32; 4] = from_fn(|i| max_cost(eight[i], eight[i + 4]));
    // Adding the offset puts the whole number in the float's low bits, which saves a conversion.
    // Comparing the last four as integers also keeps the compiler from narrowing the vectors above.
    let bits = four.map(|largest| (largest + OFFSET).to_bits() as i32);
    (bits.into_iter().fold(OFFSET_BITS, i32::max) - OFFSET_BITS) as u32
}
