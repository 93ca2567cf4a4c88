//! The graph algorithms and readers through their public API.

mod alternatives;
mod case;
mod classics;
#[cfg(feature = "read")]
mod cost_limits;
mod distances;
mod hierarchy;
mod listings;
mod many_ends;
mod queries;
#[cfg(feature = "read")]
mod reading;
#[cfg(feature = "read")]
mod reading_back;
#[cfg(feature = "read")]
mod reading_directions;
#[cfg(feature = "read")]
mod reading_headers;
#[cfg(feature = "read")]
mod reading_tools;
#[cfg(feature = "read")]
mod reading_weights;
mod routes;
mod zones;

use proptest::test_runner::{Config, RngSeed};

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(2449), failure_persistence: None, ..Config::default() }
}
