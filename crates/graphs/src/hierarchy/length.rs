//! The arithmetic of a hierarchy: 64-bit whole numbers for whole weights, and `f64` for floats.
//!
//! Both are kept as their [`key`](Cost::key), which sorts as they do. So only sums and differences need
//! to know which they are.

use std::fmt;
use std::marker::PhantomData;

use search_core::Cost;

/// The key of a link's weight. A shortcut may outweigh every route that a narrower type can hold.
pub(crate) type Weight = u64;

/// A witness may be this many units in the last place heavier than its shortcut. Otherwise paths that tie,
/// as on a lattice, would need shortcuts because of rounding alone.
const WITNESS_ULPS: u64 = 2;

/// A sum of weights of the type `W`.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(crate) struct Length<W>(pub(crate) Weight, PhantomData<W>);

impl<W: Cost> Length<W> {
    #[inline(always)]
    pub(crate) const fn new(key: Weight) -> Self {
        Self(key, PhantomData)
    }

    /// Returns the sum, which is at least [`Cost::INFINITE`] if it overflows.
    #[inline(always)]
    pub(crate) fn and(self, weight: Weight) -> Self {
        if W::WHOLE {
            Self::new(self.0.saturating_add(weight))
        } else {
            Self::new((f64::from_bits(self.0) + f64::from_bits(weight)).to_bits())
        }
    }

    /// Returns it in the graph's type, which is infinite if that cannot hold it.
    #[inline(always)]
    pub(crate) fn cost(self) -> W {
        match (self < Self::INFINITE, W::WHOLE) {
            (false, _) => W::INFINITE,
            (true, true) => W::saturate(self.0),
            (true, false) => W::from_key(self.0),
        }
    }
}

impl<W: Cost> Cost for Length<W> {
    const ZERO: Self = Self::new(0);
    /// One key above it is left to mean "not known yet".
    const INFINITE: Self = Self::new(if W::WHOLE { u64::MAX - 1 } else { f64::INFINITY.to_bits() });
    const PRIMITIVE: bool = true;

    /// An overflow gives at least `INFINITE`, which [`Cost::plus`] refuses.
    #[inline(always)]
    fn checked_add(self, step: Self) -> Option<Self> {
        Some(self.and(step.0))
    }

    #[inline(always)]
    fn minus(self, other: Self) -> Self {
        if W::WHOLE {
            Self::new(self.0.saturating_sub(other.0))
        } else {
            Self::new(f64::from_bits(self.0).minus(f64::from_bits(other.0)).key())
        }
    }

    #[inline(always)]
    fn with_tolerance(self) -> Self {
        if W::WHOLE { self } else { Self::new(self.0.saturating_add(WITNESS_ULPS)) }
    }

    #[inline(always)]
    fn to_f64(self) -> f64 {
        if W::WHOLE { self.0 as f64 } else { f64::from_bits(self.0) }
    }

    #[inline(always)]
    fn key(self) -> u64 {
        self.0
    }

    #[inline(always)]
    fn from_key(key: u64) -> Self {
        Self::new(key)
    }
}

impl<W: Cost> fmt::Display for Length<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.cost())
    }
}
