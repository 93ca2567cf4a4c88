//! A greatest cost as people write it, in a file's own units.

use std::str::FromStr;

use super::number::Numeral;

/// A greatest cost in the units of a file's weights, such as `2.5` or `1e6`.
///
/// It keeps every digit, since a float would put 0.1 + 0.2 beyond a limit of 0.3. It can be parsed
/// before the file is read, and [`Network::max_cost`](super::Network::max_cost) then scales it.
#[derive(Clone, Debug)]
pub struct CostLimit {
    /// Each from 0 to 9, the most significant first.
    digits: Vec<u8>,
    /// How many digits stand before the point. An exponent may move it past either end.
    whole_digits: i64,
}

/// Text that is no [`CostLimit`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected a cost of zero or more, such as 40 or 2.5")]
#[non_exhaustive]
pub struct BadCostLimit;

impl FromStr for CostLimit {
    type Err = BadCostLimit;

    fn from_str(text: &str) -> Result<Self, BadCostLimit> {
        // A file's other weights can show what `1,500` means. A lone number has no such help.
        if text.contains(',') {
            return Err(BadCostLimit);
        }
        let numeral = Numeral::parse(text.trim()).filter(|numeral| !numeral.is_negative());
        let numeral = numeral.ok_or(BadCostLimit)?;
        Ok(Self { digits: numeral.digits().collect(), whole_digits: numeral.whole_digits() })
    }
}

impl CostLimit {
    /// Returns it times `10^places`, rounded down, or `None` if that does not fit.
    pub(super) fn scaled(&self, places: u32) -> Option<u64> {
        // To round down is to drop the digits that are still behind the point.
        let kept = usize::try_from(self.whole_digits + i64::from(places)).unwrap_or(0);
        let mut scaled = 0u64;
        for &digit in self.digits.iter().take(kept) {
            scaled = scaled.checked_mul(10)?.checked_add(digit.into())?;
        }
        if scaled == 0 {
            // Zero fits whatever its exponent, though the power of ten may not.
            return Some(0);
        }
        let zeros = u32::try_from(kept.saturating_sub(self.digits.len())).ok()?;
        scaled.checked_mul(10u64.checked_pow(zeros)?)
    }
}
