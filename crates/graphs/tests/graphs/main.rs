//! The graph algorithms and readers through their public API.

mod alternatives;
mod case;
mod classics;
mod cost_limits;
mod distances;
mod hierarchy;
mod listings;
mod queries;
mod reading;
mod reading_back;
mod reading_directions;
mod reading_headers;
mod reading_tools;
mod reading_weights;
mod routes;
mod zones;

use proptest::test_runner::{Config, RngSeed};

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(2449), failure_persistence: None, ..Config::default() }
}
