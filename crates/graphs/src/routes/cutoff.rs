//! Where a query wants its list of routes to end. Unlike a limit on the search, that is part of the
//! question: a list that reaches it is complete.

use search_core::Cost;
use search_core::internal::min_cost;

use crate::model::error::Error;

#[derive(Clone, Copy)]
pub(super) struct Cutoff<W> {
    pub(super) max_routes: usize,
    pub(super) max_cost: W,
    pub(super) max_stretch: Option<f64>,
}

impl<W: Cost> Cutoff<W> {
    pub(super) const NONE: Self =
        Self { max_routes: usize::MAX, max_cost: W::INFINITE, max_stretch: None };

    pub(super) fn check(self) -> Result<(), Error> {
        if self.max_cost.to_f64().is_nan() {
            return Err(search_core::Error::NanCost.into());
        }
        let Some(stretch) = self.max_stretch else { return Ok(()) };
        if stretch.is_nan() || stretch < 1.0 {
            return Err(Error::BadStretch { stretch });
        }
        if !W::PRIMITIVE && stretch > 1.0 {
            let method = "a stretch above 1";
            return Err(
                search_core::Error::UnsuitableCost { method, need: "multiplication" }.into()
            );
        }
        Ok(())
    }

    /// Returns the greatest cost of a route, once that of the `shortest` is known.
    pub(super) fn max_cost_given(self, shortest: W) -> W {
        match self.max_stretch {
            Some(stretch) => min_cost(self.max_cost, stretched(shortest, stretch)),
            None => self.max_cost,
        }
    }
}

/// Returns the greatest cost that is at most `stretch` times `cost`, allowing for the rounding of floats.
fn stretched<W: Cost>(cost: W, stretch: f64) -> W {
    if stretch == f64::INFINITY {
        return W::INFINITE;
    }
    if stretch == 1.0 || cost == W::ZERO {
        return cost.with_tolerance();
    }
    if !W::WHOLE {
        return W::at_most(cost.to_f64() * stretch).with_tolerance();
    }
    // Whoever asks for 1.15 times 100 means 115, but the nearest float gives 114.99999999999999. The
    // shortest decimal that prints as that float is what they wrote, and it multiplies exactly.
    let text = stretch.to_string();
    let (whole, decimals) = text.split_once('.').unwrap_or((&text, ""));
    let Ok(numerator) = format!("{whole}{decimals}").parse::<u64>() else { return W::INFINITE };
    // A float of at least 1 has at most 16 decimals.
    let denominator = 10u128.pow(decimals.len() as u32);
    let product = u128::from(cost.key()) * u128::from(numerator) / denominator;
    u64::try_from(product).map_or(W::INFINITE, W::saturate)
}
