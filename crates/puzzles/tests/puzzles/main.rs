//! The puzzles through their public API.
//!
//! `listings` and `messages` are snapshots, which show a change of behaviour as a diff. The other
//! files hold the results against oracles.

mod block_files;
mod board_files;
mod boards;
mod cache;
mod classics;
mod encodings;
mod listings;
mod messages;
mod permutation;
mod permutation_cache;
mod solving;
mod support;
mod twisty;

use proptest::test_runner::{Config, RngSeed};

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(15), failure_persistence: None, ..Config::default() }
}
