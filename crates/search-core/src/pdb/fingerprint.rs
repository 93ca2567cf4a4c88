//! A fingerprint that identifies an abstraction, so that a stored table is not read for the wrong one.
//!
//! The fingerprint covers the number of ranks, the goals, and the moves that lead to a sample of the
//! states, with their costs. The order of the moves and their names change no table, and are left out.
//! Stored tables hold it, so no step of this may ever change.

use std::collections::{BTreeSet, HashSet};

use xxhash_rust::xxh3::Xxh3Default;

use super::moves::Moves;
use crate::base::{Error, mix};
use crate::space::{Ranked, Reversible};

/// The states in the sample. A space that has no more is covered whole.
const SAMPLE_SIZE: usize = 1024;

/// `goals` are ranks, in rising order.
pub(super) fn fingerprint<A: Ranked + Reversible>(
    moves: &Moves<'_, A>,
    goals: &[usize],
) -> Result<u64, Error> {
    let mut hasher = Xxh3Default::new();
    let mut add = |number: u64| hasher.update(&number.to_le_bytes());
    add(moves.space.size() as u64);
    add(goals.len() as u64);
    for &goal in goals {
        add(goal as u64);
    }

    // The sample grows from the goals, since a rank that they do not lead to may have no state. Taking
    // ranks in the order of their hashes spreads the sample widely, where a queue would keep it near
    // the goals.
    let by_hash = |rank: usize| (mix(rank as u64), rank);
    let mut open: BTreeSet<_> = goals.iter().take(SAMPLE_SIZE).map(|&goal| by_hash(goal)).collect();
    let mut sampled = HashSet::new();
    let mut incoming = Vec::new();
    while sampled.len() < SAMPLE_SIZE
        && let Some((_, rank)) = open.pop_first()
    {
        sampled.insert(rank);
        incoming.clear();
        moves.for_each_predecessor(rank, |predecessor, cost| incoming.push((predecessor, cost)))?;
        incoming.sort_unstable();
        add(incoming.len() as u64);
        for &(predecessor, cost) in &incoming {
            add(predecessor as u64);
            add(cost);
            if !sampled.contains(&predecessor) {
                open.insert(by_hash(predecessor));
            }
        }
    }
    Ok(hasher.digest())
}
