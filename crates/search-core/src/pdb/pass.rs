//! One thread's share of a pass over a *layer*, which is all the entries of one distance.

use std::ops::Range;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};

use super::entries::{Encoding, SharedEntries, UNFILLED, WORD_BITS};
use super::moves::Moves;
use crate::base::{Error, mix};
use crate::run::Budget;
use crate::space::{Ranked, Reversible};

/// Predecessors wait until there are this many, so that their entries are fetched side by side.
const BATCH_SIZE: usize = 128;
/// The most entries that wait for a thread after moves of no cost. Any more are left to a later pass.
const MAX_WAITING: usize = 1 << 14;

/// Returns the most bytes that one thread holds while it fills a table of `len` entries.
pub(super) fn bytes_per_thread(len: usize, has_equal_costs: bool) -> usize {
    // A batch is written only between two states, and so overshoots its size.
    let batch = 2 * BATCH_SIZE;
    let waiting = if has_equal_costs { 0 } else { len.min(MAX_WAITING).next_power_of_two() };
    (batch + waiting) * size_of::<usize>()
}

/// The data that all threads share during a pass.
pub(super) struct Pass<'a, A: Ranked> {
    pub(super) moves: &'a Moves<'a, A>,
    pub(super) entries: SharedEntries<'a>,
    /// A bit for each entry, set once it is expanded. A scan can meet an entry again: one that a move
    /// of no cost has led to, or, modulo 3, one of an earlier layer.
    pub(super) closed: &'a [AtomicU64],
    /// The distance of the layer.
    pub(super) distance: u64,
    /// The bytes that the whole build holds.
    pub(super) bytes: usize,
}

/// What some passes, or parts of them, have found.
#[derive(Clone, Copy, Default)]
pub(super) struct Findings {
    pub(super) expanded: u64,
    /// How many times an entry was given a distance beyond the layer's.
    pub(super) filled: u64,
    /// The greatest distance that a move has led to. It may be past the encoding's ceiling.
    pub(super) farthest_tried: u64,
    /// The greatest distance that was written.
    pub(super) farthest_written: u64,
    /// Whether a move between two different states costs nothing.
    pub(super) has_free_move: bool,
    /// Whether a move costs more than 1.
    pub(super) has_cost_above_one: bool,
    /// Whether entries of the layer were left unexpanded, so that it needs another pass.
    pub(super) is_incomplete: bool,
    /// Modulo 3, the sum over all moves of a hash that changes its sign with the direction. A move and
    /// its inverse cancel, and anything else does so only by a chance of 2^-64.
    pub(super) imbalance: u64,
}

impl Findings {
    pub(super) fn and(self, other: Self) -> Self {
        Self {
            expanded: self.expanded + other.expanded,
            filled: self.filled + other.filled,
            farthest_tried: self.farthest_tried.max(other.farthest_tried),
            farthest_written: self.farthest_written.max(other.farthest_written),
            has_free_move: self.has_free_move || other.has_free_move,
            has_cost_above_one: self.has_cost_above_one || other.has_cost_above_one,
            is_incomplete: self.is_incomplete || other.is_incomplete,
            imbalance: self.imbalance.wrapping_add(other.imbalance),
        }
    }
}

/// The entries of the next layer, as the threads find them; `None` once they are too many.
pub(super) struct NextList {
    ranks: Mutex<Option<Vec<usize>>>,
    max_len: usize,
}

impl NextList {
    pub(super) fn new(max_len: usize) -> Self {
        Self { ranks: Mutex::new(Some(Vec::new())), max_len }
    }

    /// Adds some entries, and returns whether the layer is still being listed.
    fn extend(&self, found: &[usize]) -> bool {
        let mut ranks = self.ranks.lock().unwrap_or_else(PoisonError::into_inner);
        match &mut *ranks {
            Some(ranks) if ranks.len() + found.len() <= self.max_len => ranks.extend(found),
            _ => *ranks = None,
        }
        ranks.is_some()
    }

    pub(super) fn into_ranks(self) -> Option<Vec<usize>> {
        self.ranks.into_inner().unwrap_or_else(PoisonError::into_inner)
    }
}

/// One thread's buffers while it expands entries.
struct Pusher<'a> {
    findings: Findings,
    /// Predecessors at a cost of 1, whose entries are being prefetched.
    batch: Vec<usize>,
    /// Entries that joined the layer by a move of no cost, and are yet to be expanded.
    waiting: Vec<usize>,
    /// Gets the entries that join the next layer, if it is being listed.
    next_layer: Option<&'a NextList>,
}

impl<A: Ranked + Reversible> Pass<'_, A> {
    /// Expands these entries of the layer: each offers its distance to its predecessors.
    pub(super) fn push(
        &self,
        ranks: impl Iterator<Item = usize>,
        next_layer: &NextList,
        budget: &mut Budget,
    ) -> Result<Findings, Error> {
        let mut pusher = Pusher {
            findings: Findings::default(),
            batch: Vec::new(),
            waiting: Vec::new(),
            next_layer: Some(next_layer),
        };
        for first in ranks {
            let mut next = Some(first);
            while let Some(rank) = next {
                if self.close(rank) {
                    budget.spend(self.distance, |_| self.bytes)?;
                    self.expand(rank, &mut pusher)?;
                }
                next = pusher.waiting.pop();
            }
        }
        self.write_batch(&mut pusher);
        Ok(pusher.findings)
    }

    /// Marks an entry as expanded, and returns whether this thread is the first to do so.
    #[inline(always)]
    fn close(&self, rank: usize) -> bool {
        let word = &self.closed[rank / WORD_BITS];
        let bit = 1 << (rank % WORD_BITS);
        // The plain read saves the locked instruction where the entry is closed already.
        word.load(Relaxed) & bit == 0 && word.fetch_or(bit, Relaxed) & bit == 0
    }

    #[inline(always)]
    fn expand(&self, rank: usize, pusher: &mut Pusher<'_>) -> Result<(), Error> {
        pusher.findings.expanded += 1;
        let batch_start = pusher.batch.len();
        self.moves.for_each_predecessor(
            rank,
            #[inline(always)]
            |predecessor, cost| {
                if cost == 1 {
                    self.entries.prefetch(predecessor);
                    pusher.batch.push(predecessor);
                } else if predecessor != rank {
                    self.write_at_other_cost(predecessor, cost, pusher);
                }
            },
        )?;
        if self.entries.layout.encoding == Encoding::ModThree {
            let imbalance = imbalance_of(rank, &mut pusher.batch[batch_start..]);
            pusher.findings.imbalance = pusher.findings.imbalance.wrapping_add(imbalance);
        }
        if pusher.batch.len() >= BATCH_SIZE {
            self.write_batch(pusher);
        }
        Ok(())
    }

    fn write_batch(&self, pusher: &mut Pusher<'_>) {
        let Pusher { findings, batch, next_layer, .. } = pusher;
        if batch.is_empty() {
            return;
        }
        let distance = self.distance + 1;
        let encoding = self.entries.layout.encoding;
        findings.farthest_tried = findings.farthest_tried.max(distance);
        if distance >= encoding.ceiling() {
            return batch.clear();
        }
        let code = encoding.code(distance);

        // Whether an entry improves cannot be predicted. So those that do are first gathered at the
        // front with no branch, and the writes then nearly always succeed.
        let mut improving = 0;
        for index in 0..batch.len() {
            let rank = batch[index];
            batch[improving] = rank;
            improving += usize::from(encoding.improves(code, self.entries.code(rank)));
        }
        let mut filled = 0;
        for index in 0..improving {
            let rank = batch[index];
            batch[filled] = rank;
            filled += usize::from(self.entries.improve(rank, code));
        }
        if filled > 0 {
            findings.filled += filled as u64;
            findings.farthest_written = findings.farthest_written.max(distance);
            if next_layer.is_some_and(|list| !list.extend(&batch[..filled])) {
                // A wide layer then takes the list's lock only once a task.
                *next_layer = None;
            }
        }
        batch.clear();
    }

    fn write_at_other_cost(&self, rank: usize, cost: u64, pusher: &mut Pusher<'_>) {
        let Pusher { findings, waiting, .. } = pusher;
        let distance = self.distance.saturating_add(cost);
        let encoding = self.entries.layout.encoding;
        findings.has_free_move |= cost == 0;
        findings.has_cost_above_one |= cost > 1;
        findings.farthest_tried = findings.farthest_tried.max(distance);
        if distance >= encoding.ceiling() || !self.entries.improve(rank, encoding.code(distance)) {
            return;
        }
        if cost > 0 {
            findings.filled += 1;
            findings.farthest_written = findings.farthest_written.max(distance);
        } else if waiting.len() < MAX_WAITING {
            waiting.push(rank);
        } else {
            findings.is_incomplete = true;
        }
    }

    /// Does the work of [`push`](Self::push) from the other side: each unfilled entry among `ranks`
    /// looks for a successor in the layer. Every move must cost 1, and every rank have a state.
    pub(super) fn pull(&self, ranks: Range<usize>, budget: &mut Budget) -> Result<Findings, Error> {
        let encoding = self.entries.layout.encoding;
        let layer_code = encoding.code(self.distance);
        let next_code = encoding.code(self.distance + 1);
        let mut findings = Findings::default();
        for rank in self.entries.find(ranks, UNFILLED) {
            budget.spend(self.distance, |_| self.bytes)?;
            if self.moves.any_successor(rank, |next| self.entries.code(next) == layer_code)? {
                self.entries.improve(rank, next_code);
                findings.filled += 1;
                findings.farthest_written = self.distance + 1;
            }
        }
        Ok(findings)
    }

    /// Puts every unfilled entry among `ranks` in the next layer, which is a lower bound for each.
    pub(super) fn fill_rest(&self, ranks: Range<usize>) -> Findings {
        let next_code = self.entries.layout.encoding.code(self.distance + 1);
        let filled = self.entries.fill_unfilled(ranks, next_code);
        Findings { filled, farthest_written: self.distance + 1, ..Findings::default() }
    }
}

/// Returns what the moves into `rank` add to [`Findings::imbalance`].
fn imbalance_of(rank: usize, predecessors: &mut [usize]) -> u64 {
    // One inverse serves for any number of moves between the same two states, so those count once.
    predecessors.sort_unstable();
    let mut imbalance = 0u64;
    for repeats in predecessors.chunk_by(PartialEq::eq) {
        let hash = hash_move(repeats[0], rank).wrapping_sub(hash_move(rank, repeats[0]));
        imbalance = imbalance.wrapping_add(hash);
    }
    imbalance
}

#[inline(always)]
fn hash_move(from: usize, to: usize) -> u64 {
    mix(mix(from as u64).wrapping_add(to as u64))
}
