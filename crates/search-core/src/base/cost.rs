//! The trait of costs, whose arithmetic never wraps, and its implementations for the built-in numbers.

use std::cmp::Ordering;
use std::fmt::{Debug, Display};

use super::error::Error;

/// The cost of a move: any integer, `f32` or `f64`, a [`Lex`](crate::Lex) pair, a [`Time`](crate::Time),
/// or a type of your own. This trait is also exported as `CustomCost`.
///
/// Float sums depend on their order, so A* may reopen states over rounding noise. Whole numbers
/// in fixed point are exact and faster. Where ties matter, two `f64` costs tie if they differ by at most
/// one part in 10^11, and two `f32` costs by one in 10^5.
///
/// A type of your own needs only the required items. Its order must agree with its sums: if `a < b`, then
/// `a + c < b + c`. It serves every search except weighted A*, somewhat more slowly than a primitive number.
///
/// # Examples
///
/// ```
/// use search_core::{Cost, dijkstra, from_pairs};
/// use std::fmt;
///
/// #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
/// struct Cents(u64);
///
/// impl Cost for Cents {
///     const ZERO: Self = Cents(0);
///     const INFINITE: Self = Cents(u64::MAX);
///
///     fn checked_add(self, step: Self) -> Option<Self> {
///         self.0.checked_add(step.0).map(Cents)
///     }
///
///     fn minus(self, other: Self) -> Self {
///         Cents(self.0.saturating_sub(other.0))
///     }
///
///     fn to_f64(self) -> f64 {
///         self.0 as f64
///     }
/// }
///
/// impl fmt::Display for Cents {
///     fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
///         write!(f, "{}.{:02}", self.0 / 100, self.0 % 100)
///     }
/// }
///
/// let fares = from_pairs(|&stop: &u8| [(stop + 1, Cents(120)), (stop + 3, Cents(300))]);
/// assert_eq!(dijkstra(fares, 0, |&stop| stop == 4)?.cost(), Some(Cents(420)));
/// # Ok::<(), search_core::Error>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be the cost of a move",
    label = "not a cost",
    note = "a cost is an integer or a float; wrap a pair of integers as `Lex(a, b)` and a `Duration` as `Time(d)`, or implement `Cost`",
    note = "`from_fn` lists moves as `(action, state, cost)`, and `from_pairs` as `(state, cost)`"
)]
pub trait Cost: Copy + PartialOrd + Debug + Display + Send + Sync + 'static {
    /// The cost of a path with no moves. No move may cost less.
    const ZERO: Self;
    /// The type's largest value. No path may cost that much. As an estimate, it marks a state from
    /// which no goal can be reached.
    const INFINITE: Self;
    /// Whether `b + (a - b) == a` whenever `b <= a`, rounding aside. Eppstein's k shortest walks need that.
    const EXACT_MINUS: bool = false;
    /// True only for floats and for integers of up to 64 bits. Only those have an exact
    /// [`key`](Self::key), and can be multiplied by a weight.
    const PRIMITIVE: bool = false;
    /// True only for integers of up to 64 bits, whose costs can index buckets.
    const WHOLE: bool = false;
    /// The relative error that rounding may leave in a long sum.
    const TOLERANCE: f64 = 0.0;

    /// Returns the sum, or `None` if it overflows.
    fn checked_add(self, step: Self) -> Option<Self>;

    /// Returns `self - other`, or zero if that would be negative.
    fn minus(self, other: Self) -> Self;

    /// Returns the nearest `f64`, for reports such as [`Progress`](crate::Progress).
    fn to_f64(self) -> f64;

    /// Returns the largest cost within a [limit](crate::Limits::cost) that was given as a plain number.
    /// By default such a limit allows nothing, so give the limit in this type.
    fn at_most(_limit: f64) -> Self {
        Self::ZERO
    }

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

    /// Returns the sum, or `None` where [`plus`](Self::plus) would fail.
    #[inline(always)]
    fn try_add(self, step: Self) -> Option<Self> {
        let sum = self.checked_add(step)?;
        // A NaN fails both comparisons.
        if step >= Self::ZERO && sum < Self::INFINITE { Some(sum) } else { None }
    }

    /// Returns the largest cost that ties with this one, allowing for rounding.
    #[inline(always)]
    fn with_tolerance(self) -> Self {
        self
    }

    /// Returns an integer that sorts as valid costs do. A whole number is its own key.
    #[inline(always)]
    fn key(self) -> u64 {
        // Without its sign, which only -0.0 can have here, a float sorts as its bits do.
        self.to_f64().abs().to_bits()
    }

    /// Returns the cost that has this [`key`](Self::key).
    fn from_key(key: u64) -> Self {
        Self::at_most(f64::from_bits(key))
    }

    /// Returns the largest cost that is at most the whole number `value`.
    fn saturate(value: u64) -> Self {
        Self::at_most(value as f64)
    }

    /// Lists the parts of a limit, most significant first. Only a `Lex` has more than one. Parts let a
    /// limit such as `Lex(3, 15)` apply to a `Lex` of other integer types.
    fn push_parts(self, parts: &mut Vec<f64>) {
        parts.push(self.to_f64());
    }

    /// Returns the largest cost within the next parts of a limit. A missing part limits nothing.
    fn within_parts(parts: &mut impl Iterator<Item = f64>) -> Self {
        parts.next().map_or(Self::INFINITE, Self::at_most)
    }

    /// Returns `len` slots of a ranked store, all zero, or `None` if the system has no room. A primitive
    /// type gets pages that the system supplies only once they are touched.
    fn zeroed_slots(len: usize) -> Option<Vec<(Self, u32, u32)>> {
        let mut slots = Vec::new();
        slots.try_reserve_exact(len).ok()?;
        slots.resize(len, (Self::ZERO, 0, 0));
        Some(slots)
    }
}

/// Returns `cost` if it is valid, for a search that does not add up costs.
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

/// Returns the smaller cost. Generic code cannot use [`Ord::min`], since floats are not [`Ord`].
#[inline(always)]
pub fn min_cost<C: Cost>(a: C, b: C) -> C {
    if b < a { b } else { a }
}

/// Returns the larger cost; see [`min_cost`].
#[inline(always)]
pub fn max_cost<C: Cost>(a: C, b: C) -> C {
    if b > a { b } else { a }
}

/// Returns the largest valid cost below `cost`; or `cost` itself if there is none, or the type cannot name it.
pub(crate) fn just_below<C: Cost>(cost: C) -> C {
    if !C::PRIMITIVE || cost == C::ZERO {
        return cost;
    }
    if C::WHOLE { C::from_key(cost.key() - 1) } else { C::at_most(cost.to_f64().next_down()) }
}

/// The items that all integer types share.
macro_rules! integer_items {
    () => {
        const ZERO: Self = 0;
        const INFINITE: Self = Self::MAX;
        const EXACT_MINUS: bool = true;

        #[inline(always)]
        fn checked_add(self, step: Self) -> Option<Self> {
            self.checked_add(step)
        }

        #[inline(always)]
        fn try_add(self, step: Self) -> Option<Self> {
            // `self` is valid, so this cannot overflow. One range rules out a negative step, an
            // overflow, and a sum of exactly `INFINITE`.
            let headroom = Self::MAX - self;
            if (0..headroom).contains(&step) { Some(self + step) } else { None }
        }

        #[inline(always)]
        fn minus(self, other: Self) -> Self {
            // A signed type saturates at its minimum, not at zero.
            self.saturating_sub(other).max(0)
        }

        #[inline]
        fn to_f64(self) -> f64 {
            self as f64
        }

        fn at_most(limit: f64) -> Self {
            limit.floor() as Self
        }

        fn saturate(value: u64) -> Self {
            Self::try_from(value).unwrap_or(Self::MAX)
        }

        fn zeroed_slots(len: usize) -> Option<Vec<(Self, u32, u32)>> {
            bytemuck::allocation::try_zeroed_vec(len).ok()
        }
    };
}

impl Cost for u128 {
    integer_items!();
}

impl Cost for i128 {
    integer_items!();
}

macro_rules! impl_whole_cost {
    ($($t:ty)*) => {$(
        impl Cost for $t {
            const PRIMITIVE: bool = true;
            const WHOLE: bool = true;

            integer_items!();

            #[inline(always)]
            fn key(self) -> u64 {
                self as u64
            }

            #[inline(always)]
            fn from_key(key: u64) -> Self {
                key as Self
            }
        }
    )*};
}
impl_whole_cost!(u8 u16 u32 u64 usize i8 i16 i32 i64 isize);

macro_rules! impl_float_cost {
    ($($t:ty: $tolerance:literal),*) => {$(
        impl Cost for $t {
            const ZERO: Self = 0.0;
            const INFINITE: Self = Self::INFINITY;
            const EXACT_MINUS: bool = true;
            const PRIMITIVE: bool = true;
            const TOLERANCE: f64 = $tolerance;

            #[inline(always)]
            fn checked_add(self, step: Self) -> Option<Self> {
                Some(self + step)
            }

            #[inline(always)]
            fn minus(self, other: Self) -> Self {
                (self - other).max(0.0)
            }

            #[inline]
            fn to_f64(self) -> f64 {
                self.into()
            }

            fn at_most(limit: f64) -> Self {
                // Narrowing to `f32` rounds to the nearest, which may be above.
                let nearest = limit as Self;
                if f64::from(nearest) > limit { nearest.next_down() } else { nearest }
            }

            #[inline(always)]
            fn with_tolerance(self) -> Self {
                self + self * $tolerance
            }

            #[inline(always)]
            fn from_key(key: u64) -> Self {
                f64::from_bits(key) as Self
            }

            fn zeroed_slots(len: usize) -> Option<Vec<(Self, u32, u32)>> {
                bytemuck::allocation::try_zeroed_vec(len).ok()
            }
        }
    )*};
}
impl_float_cost!(f32: 1e-5, f64: 1e-11);
