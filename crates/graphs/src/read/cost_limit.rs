//! A greatest cost as people write it, in a file's own units.

use std::str::FromStr;

use super::number::{Numeral, Weight};
use super::scale::rescaled;

/// A greatest cost in the units of a file's weights, such as `2.5` or `1e6`.
///
/// It is exact, since a float would put 0.1 + 0.2 beyond a limit of 0.3. It can be parsed
/// before the file is read, and [`Network::max_cost`](super::Network::max_cost) then scales it.
#[derive(Clone, Copy, Debug)]
pub struct CostLimit(Weight);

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
        Ok(Self(numeral.ok_or(BadCostLimit)?.to_weight()))
    }
}

impl CostLimit {
    /// Returns it times `10^places`, rounded down, or `None` if that does not fit.
    pub(super) fn scaled(self, places: u32) -> Option<u64> {
        match u32::from(self.0.decimals).checked_sub(places) {
            Some(dropped) => {
                Some(10u64.checked_pow(dropped).map_or(0, |unit| self.0.digits / unit))
            }
            None => rescaled(self.0, places),
        }
    }
}
