//! Costs that are not numbers: lexicographic pairs, and durations.

use std::fmt::{self, Debug, Display};
use std::time::Duration;

use super::cost::Cost;

/// Two costs, of which the second only breaks ties in the first. It nests, for three or more.
///
/// Neither part may be negative, or a float.
/// A [limit](crate::Limits::cost) given as a plain number is on the first.
///
/// # Examples
///
/// ```
/// use search_core::{Lex, dijkstra, from_pairs};
///
/// // The fewest changes of train, and then the fewest minutes.
/// let trains = from_pairs(|&stop: &u8| [(stop + 1, Lex(1, 5)), (stop + 2, Lex(1, 30))]);
/// assert_eq!(dijkstra(trains, 0, |&stop| stop == 3)?.cost(), Some(Lex(2, 35)));
/// # Ok::<(), search_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[doc(alias("lexicographic", "tuple"))]
pub struct Lex<A, B>(pub A, pub B);

impl<A: Cost + Ord, B: Cost + Ord> Cost for Lex<A, B> {
    const ZERO: Self = Self(A::ZERO, B::ZERO);
    const INFINITE: Self = Self(A::INFINITE, B::INFINITE);

    #[inline(always)]
    fn checked_add(self, step: Self) -> Option<Self> {
        Some(Self(self.0.try_add(step.0)?, self.1.try_add(step.1)?))
    }

    fn minus(self, other: Self) -> Self {
        Self(self.0.minus(other.0), self.1.minus(other.1))
    }

    fn to_f64(self) -> f64 {
        self.0.to_f64()
    }

    fn at_most(limit: f64) -> Self {
        Self(A::at_most(limit), B::INFINITE)
    }

    fn push_parts(self, parts: &mut Vec<f64>) {
        self.0.push_parts(parts);
        self.1.push_parts(parts);
    }

    fn within_parts(parts: &mut impl Iterator<Item = f64>) -> Self {
        Self(A::within_parts(parts), B::within_parts(parts))
    }
}

impl<A, B> From<(A, B)> for Lex<A, B> {
    fn from((first, second): (A, B)) -> Self {
        Self(first, second)
    }
}

impl<A: Display, B: Display> Display for Lex<A, B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}, {})", self.0, self.1)
    }
}

/// A [`Duration`] as a cost. It needs this wrapper because a cost can be displayed.
///
/// In reports, and in a [limit](crate::Limits::cost) given as a plain number, it counts in seconds.
///
/// # Examples
///
/// ```
/// use search_core::{Time, dijkstra, from_pairs};
/// use std::time::Duration;
///
/// let hops = from_pairs(|&host: &u8| [(host + 1, Time(Duration::from_millis(40)))]);
/// let Time(latency) = dijkstra(hops, 0, |&host| host == 3)?.cost().unwrap();
/// assert_eq!(latency, Duration::from_millis(120));
/// # Ok::<(), search_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[doc(alias = "Duration")]
pub struct Time(pub Duration);

impl Cost for Time {
    const ZERO: Self = Self(Duration::ZERO);
    const INFINITE: Self = Self(Duration::MAX);
    const EXACT_MINUS: bool = true;

    #[inline(always)]
    fn checked_add(self, step: Self) -> Option<Self> {
        self.0.checked_add(step.0).map(Self)
    }

    fn minus(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }

    fn to_f64(self) -> f64 {
        self.0.as_secs_f64()
    }

    fn at_most(seconds: f64) -> Self {
        Self(Duration::try_from_secs_f64(seconds.max(0.0)).unwrap_or(Duration::MAX))
    }
}

impl From<Duration> for Time {
    fn from(duration: Duration) -> Self {
        Self(duration)
    }
}

impl Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Debug::fmt(&self.0, f)
    }
}
