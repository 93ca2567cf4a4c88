//! The puzzles through their public API.

mod boards;
mod cache;
mod classics;
mod encodings;
mod solving;

use proptest::test_runner::{Config, RngSeed};

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(15), failure_persistence: None, ..Config::default() }
}
