//! The distances that a table of landmarks keeps for one cell.
//!
//! They are whole numbers, held as floats because the vector instructions that every processor has
//! can take the larger of those.

use search_core::max_cost;

/// As many as fill one cache line, so that an estimate costs one miss.
pub(super) const LINE_LEN: usize = 16;

pub(super) type Line = [f32; LINE_LEN];

/// A float holds every whole number up to this.
pub(super) const MAX_EXACT: u64 = 1 << f32::MANTISSA_DIGITS;

/// The floats that every processor can work on at once.
const VECTOR_WIDTH: usize = 4;

/// Returns how many low bits must go for a float to hold every number up to `largest` exactly.
pub(super) fn bits_beyond_float(largest: u64) -> u32 {
    let bits = u64::BITS - largest.leading_zeros();
    bits.saturating_sub(f32::MANTISSA_DIGITS)
}

/// Returns the largest `bound` that an entry of one line gives with the same of the other, or zero.
///
/// It has the shape of the vector code that it compiles to. `f32::max` would not do that, since it
/// must treat NaN apart.
#[inline(always)]
pub(super) fn largest_of(here: &Line, there: &Line, bound: impl Fn(f32, f32) -> f32) -> u32 {
    let mut largest = [0.0; VECTOR_WIDTH];
    for (here, there) in here.chunks_exact(VECTOR_WIDTH).zip(there.chunks_exact(VECTOR_WIDTH)) {
        largest = std::array::from_fn(|i| max_cost(bound(here[i], there[i]), largest[i]));
    }
    max_cost(max_cost(largest[3], largest[1]), max_cost(largest[2], largest[0])) as u32
}
