//! Costs: the primitive numbers, with arithmetic that never wraps.

use std::cmp::Ordering;
use std::fmt::{Debug, Display};

use super::error::Error;

/// What a move can cost: any integer, `f32` or `f64`; a [`Lex`](crate::Lex) pair, a
/// [`Time`](crate::Time), or a [`CustomCost`](crate::CustomCost) of your own.
///
/// Float sums depend on their order, so A* may reopen states over rounding noise. Whole numbers
/// in fixed point are exact and faster. Where ties matter, two `f64` costs tie if they differ by at most
/// one part in 10^11, and two `f32` costs by one in 10^5.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be the cost of a move",
    label = "not a cost",
    note = "a cost is an integer or a float; wrap a pair of integers as `Lex(a, b)` and a `Duration` as `Time(d)`, or implement `CustomCost`",
    note = "`from_fn` lists moves as `(action, state, cost)`, and `from_pairs` as `(state, cost)`"
)]
pub trait Cost: Copy + PartialOrd + Debug + Display + Send + Sync + 'static + Number {
    /// The cost of staying put.
    const ZERO: Self;
    /// As an estimate, marks a state from which no goal can be reached. It is the type's largest
    /// value, and no path may cost that much.
    const INFINITE: Self;

    /// Adds a step to a cost that is itself valid.
    ///
    /// # Errors
    ///
    /// [`Error::NegativeCost`] or [`Error::NanCost`] for such a `step`, and [`Error::Overflow`]
    /// unless the sum is below [`Cost::INFINITE`].
    #[inline(always)]
    fn plus(self, step: Self) -> Result<Self, Error> {
        self.try_add(step).ok_or_else(|| why_not_addable(step))
    }

    /// Returns `self - other`, or zero if that would be negative.
    fn minus(self, other: Self) -> Self;

    /// Returns the nearest `f64`.
    fn to_f64(self) -> f64;
}

/// What the engine needs of a cost besides. Unnameable outside the crate, so that a type of a user's
/// becomes a [`Cost`] only through [`CustomCost`](crate::CustomCost).
#[allow(unreachable_pub)]
pub trait Number: Sized {
    /// Whether the type is an integer of up to 64 bits or a float. Only those have a [`key`](Self::key),
    /// and can be multiplied by a weight.
    const PRIMITIVE: bool = true;
    /// Whether `b + (a - b) == a` whenever `b <= a`, rounding aside.
    const EXACT_MINUS: bool = true;
    /// Whether costs are whole numbers, so that sums are exact and a cost can index a bucket. It is
    /// false for every type that is not primitive.
    const WHOLE: bool;
    /// The relative error that rounding is allowed to have left in a long sum.
    const TOLERANCE: f64 = 0.0;
    /// Returns the largest cost that ties with this one, allowing for rounding.
    #[inline(always)]
    fn with_tolerance(self) -> Self {
        self
    }
    /// Returns the sum, or `None` where [`Cost::plus`] would fail.
    fn try_add(self, step: Self) -> Option<Self>;
    /// Returns an integer that sorts as valid costs do; for whole numbers, the number itself.
    fn key(self) -> u64;
    /// Returns the cost that has this [`key`](Self::key).
    fn from_key(key: u64) -> Self;
    /// Returns the largest cost that is at most the float `value`, saturating.
    fn at_most(value: f64) -> Self;
    /// Returns the largest cost that is at most the whole number `value`, saturating.
    fn saturate(value: u64) -> Self;
    /// Lists its parts, most significant first. Only a `Lex` has more than one.
    fn push_parts(self, parts: &mut Vec<f64>)
    where
        Self: Cost,
    {
        parts.push(self.to_f64());
    }
    /// Returns the largest cost within the next of those parts. One that is missing limits nothing.
    fn within_parts(parts: &mut impl Iterator<Item = f64>) -> Self
    where
        Self: Cost,
    {
        parts.next().map_or(Self::INFINITE, Self::at_most)
    }
    /// Returns zero.
    fn zeroed() -> Self;
    /// Returns `len` slots of a ranked store, all zero, or `None` if the system has no room.
    fn zeroed_slots(len: usize) -> Option<Vec<(Self, u32, u32)>>;
}

/// Returns `cost` if it is valid, for a search that has no sum to add it to.
#[inline(always)]
pub(crate) fn check_cost<C: Cost>(cost: C) -> Result<C, Error> {
    C::ZERO.plus(cost)
}

/// Says why `step` could not be added.
#[cold]
pub(crate) fn why_not_addable<C: Cost>(step: C) -> Error {
    match step.partial_cmp(&C::ZERO) {
        None => Error::NanCost,
        Some(Ordering::Less) => Error::NegativeCost,
        Some(_) => Error::Overflow,
    }
}

/// Returns the smaller cost. Floats are not [`Ord`], so [`Ord::min`] cannot serve generic code.
#[inline(always)]
pub fn min_cost<C: Cost>(a: C, b: C) -> C {
    if b < a { b } else { a }
}

/// Returns the larger cost; see [`min_cost`].
#[inline(always)]
pub fn max_cost<C: Cost>(a: C, b: C) -> C {
    if b > a { b } else { a }
}

macro_rules! impl_whole_cost {
    ($($t:ty)*) => {$(
        impl Cost for $t {
            const ZERO: Self = 0;
            const INFINITE: Self = <$t>::MAX;

            #[inline(always)]
            fn minus(self, other: Self) -> Self {
                // A signed type saturates at its minimum, not at zero.
                self.saturating_sub(other).max(0)
            }

            #[inline]
            fn to_f64(self) -> f64 {
                self as f64
            }
        }

        impl Number for $t {
            const WHOLE: bool = true;

            #[inline(always)]
            fn try_add(self, step: Self) -> Option<Self> {
                // `self` is valid, so this cannot overflow. One range rules out a negative step, an
                // overflow, and a sum of exactly `INFINITE`.
                let headroom = <$t>::MAX - self;
                if (0..headroom).contains(&step) { Some(self + step) } else { None }
            }

            #[inline(always)]
            fn key(self) -> u64 {
                self as u64
            }

            #[inline(always)]
            fn from_key(key: u64) -> Self {
                key as Self
            }

            fn at_most(value: f64) -> Self {
                value.floor() as Self
            }

            fn saturate(value: u64) -> Self {
                Self::try_from(value).unwrap_or(<$t>::MAX)
            }

            fn zeroed() -> Self {
                Self::ZERO
            }

            fn zeroed_slots(len: usize) -> Option<Vec<(Self, u32, u32)>> {
                bytemuck::allocation::try_zeroed_vec(len).ok()
            }
        }
    )*};
}
impl_whole_cost!(u8 u16 u32 u64 usize i8 i16 i32 i64 isize);

macro_rules! impl_float_cost {
    ($($t:ty: $tolerance:literal),*) => {$(
        impl Cost for $t {
            const ZERO: Self = 0.0;
            const INFINITE: Self = <$t>::INFINITY;

            #[inline(always)]
            fn minus(self, other: Self) -> Self {
                (self - other).max(0.0)
            }

            #[inline]
            fn to_f64(self) -> f64 {
                self.into()
            }
        }

        impl Number for $t {
            const WHOLE: bool = false;
            const TOLERANCE: f64 = $tolerance;

            #[inline(always)]
            fn with_tolerance(self) -> Self {
                self + self * $tolerance
            }

            #[inline(always)]
            fn try_add(self, step: Self) -> Option<Self> {
                let sum = self + step;
                // A NaN fails both comparisons.
                if step >= 0.0 && sum < <$t>::INFINITY { Some(sum) } else { None }
            }

            #[inline(always)]
            fn key(self) -> u64 {
                // Without its sign, which only -0.0 can have here, a float sorts as its bits do.
                f64::from(self).abs().to_bits()
            }

            #[inline(always)]
            fn from_key(key: u64) -> Self {
                f64::from_bits(key) as Self
            }

            fn at_most(value: f64) -> Self {
                // Narrowing to `f32` rounds to the nearest, which may be above.
                let nearest = value as Self;
                if f64::from(nearest) > value { nearest.next_down() } else { nearest }
            }

            fn saturate(value: u64) -> Self {
                Self::at_most(value as f64)
            }

            fn zeroed() -> Self {
                Self::ZERO
            }

            fn zeroed_slots(len: usize) -> Option<Vec<(Self, u32, u32)>> {
                bytemuck::allocation::try_zeroed_vec(len).ok()
            }
        }
    )*};
}
impl_float_cost!(f32: 1e-5, f64: 1e-11);
