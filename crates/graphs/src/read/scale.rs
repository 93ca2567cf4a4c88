//! One number of decimal places for all weights of a file.

use super::error::{Cause, try_collect};
use super::number::Weight;
use super::options::Setting;

/// What a weight becomes if it does not fit: the greatest cost that is not infinite.
pub(super) const SATURATED: u64 = u64::MAX - 1;

/// The scale leaves room for the sum of all weights, which no path exceeds. Walks repeat edges, so
/// it also leaves room for this many of the heaviest. With that room, 64 bits are still as precise
/// as a float of the heaviest weight's size.
const MIN_ROUTE_EDGES: f64 = 1024.0;
/// A weight this many times the typical one marks an edge that should not be taken. It gets no
/// room, so that it does not cost the other weights their decimal places.
const SENTINEL_RATIO: f64 = 1e5;
/// Even the lightest weight keeps this many significant digits.
const MIN_DIGITS: u32 = 10;

/// Returns the decimal places for a file's open weights: all that they have, if sums then fit.
pub(super) fn choose_places(
    weights: impl Iterator<Item = Weight> + Clone,
    may_round: bool,
) -> Result<u32, Cause> {
    let finest = u32::from(weights.clone().map(|weight| weight.decimals).max().unwrap_or(0));
    let is_sized = |&weight: &Weight| weight != Weight::ZERO && weight != Weight::HUGE;
    let sizes = weights.clone().filter(is_sized).map(Weight::to_f64);
    if finest == 0 || finest <= places_with_room(sizes.clone()) {
        return Ok(finest);
    }
    // A sentinel is one value, however many edges have it.
    let mut distinct = try_collect(sizes.clone())?;
    distinct.sort_unstable_by(f64::total_cmp);
    distinct.dedup();
    let typical = distinct[(distinct.len() - 1) / 2];
    let roomy = places_with_room(sizes.filter(|&size| size <= typical * SENTINEL_RATIO));

    let places_needed = |weight: Weight| {
        let length = { weight.digits }.checked_ilog10().map_or(0, |log| log + 1);
        u32::from(weight.decimals).saturating_sub(length.saturating_sub(MIN_DIGITS))
    };
    let needed = weights.map(places_needed).max().unwrap_or(0);
    if may_round || needed <= roomy {
        return Ok(roomy.min(finest));
    }
    // A route that overflows is an error, which is better than a cost that is not exact.
    if needed <= places_with_room([typical].into_iter()) {
        return Ok(needed);
    }
    let lightest = distinct[0];
    let problem = format!(
        "weights of {lightest:e} and {typical:e} cannot be added in 64 bits without rounding to {roomy} decimal places"
    );
    Err(Cause::unclear(problem, [Setting::Round]))
}

/// Returns the most decimal places at which routes over weights of these sizes fit 64 bits.
fn places_with_room(sizes: impl Iterator<Item = f64>) -> u32 {
    let mut sum = 0.0;
    let mut heaviest = 0f64;
    for size in sizes {
        sum += size;
        heaviest = heaviest.max(size);
    }
    let room = f64::max(sum, MIN_ROUTE_EDGES * heaviest);
    // The cast makes a negative number zero: whole numbers are never rounded.
    ((u64::MAX as f64).log10() - room.log10()) as u32
}

/// Returns a weight with so many decimal places, rounding halves up, or `None` if it does not fit.
#[inline]
pub(super) fn rescaled(weight: Weight, places: u32) -> Option<u64> {
    let digits = weight.digits;
    let decimals = u32::from(weight.decimals);
    if digits == 0 {
        // Beside tiny weights, the power of ten for a zero would overflow.
        return Some(0);
    }
    if places >= decimals {
        let scaled = digits.checked_mul(10u64.checked_pow(places - decimals)?)?;
        return if scaled > SATURATED { None } else { Some(scaled) };
    }
    match 10u64.checked_pow(decimals - places) {
        Some(unit) => Some(digits / unit + u64::from(digits % unit >= unit / 2)),
        None => Some(0),
    }
}
