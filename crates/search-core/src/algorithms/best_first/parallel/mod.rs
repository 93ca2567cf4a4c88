//! A* on many threads.
//!
//! States are shared out by their hashes among *shards*, each with its own store and queue (Kishimoto,
//! Fukunaga and Botea, "Scalable, Parallel Best-First Search for Optimal Sequential Planning", ICAPS 2009).
//! Here the shards work in rounds. First each expands its best nodes, and sorts their children by shard.
//! Then each relaxes the children that it was sent, in the order of the senders. Nothing depends on timing,
//! and the number of shards is fixed, so the answer is the same on any number of threads.
//!
//! A shard may expand a node before its turn, which at worst reopens it. So a goal is only a candidate,
//! until no shard has a node of lower f.

mod searcher;
mod shard;

pub use searcher::ParallelBestFirst;
