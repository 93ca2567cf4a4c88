//! The value of `--max-cost`.

use std::str::FromStr;

use graphs::read::{CostLimit, Network};

/// A greatest cost in the file's units. It is inclusive, and exact for decimal weights.
///
/// Its argument should `allow_negative_numbers`, so that one is refused as a cost and not as a flag.
#[derive(Clone)]
pub(super) struct MaxCost(CostLimit);

impl FromStr for MaxCost {
    /// `clap` quotes the text itself.
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.parse().map(Self).map_err(|_| "expected a cost of zero or more, such as 40 or 2.5")
    }
}

impl MaxCost {
    /// Returns it in the units of the network's graph, as a search's limits take it.
    pub(super) fn in_units_of(&self, network: &Network) -> u64 {
        network.max_cost(&self.0)
    }
}
