//! Dijkstra's algorithm ("A Note on Two Problems in Connexion with Graphs", 1959), with two ways of
//! finding the next *layer*: the open states of least distance.
//!
//! The table and a closed bit for each state already say which states are open, so a queue is only an
//! index. A *scan* of the table needs no memory and meets states in the order of their ranks, but it
//! reads every entry. So the search starts with a queue, scans once that fills up or a layer is wide,
//! and goes back to the queue when too many scans have found a thin layer.
//!
//! The work is linear: at most [`WIDE_DIVISOR`] layers can be wide, and the number of scans that find a
//! thin layer is limited.

use crate::base::{Cost, Error, StopReason, check_rank, min_cost};
use crate::parts::{AdaptiveQueue, NodeId, Queue, memory};
use crate::run::{Budget, Stats};
use crate::space::{Ranked, expand};

/// A layer is *wide* if it has the table's size divided by this. A queue of that length takes under
/// a byte an entry, and a scan for such a layer costs less than its expansions.
const WIDE_DIVISOR: usize = 64;
/// No smaller layer is wide. A queue this short is cheap, and a small table is done sooner with it.
const MIN_WIDE: usize = 512;
/// How many scans may find a thin layer. That is enough for the last few layers of a puzzle.
const THIN_SCANS: usize = 16;
/// One-byte costs have no more layers than this, so they never need the queue's memory again.
const THIN_SCANS_OF_BYTES: usize = u8::MAX as usize;
const WORD_BITS: usize = u64::BITS as usize;
/// The queue is refilled from this many entries between two checks of the limits.
const REFILL_STRIDE: usize = 1024;

/// Whether wide layers may be found by scanning the table.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Scans {
    Allowed,
    Never,
}

/// Returns the cost from the nearest of `sources` to each rank of `space`.
pub(super) fn distances<S: Ranked>(
    space: &S,
    sources: impl IntoIterator<Item = S::State>,
    scans: Scans,
    budget: &mut Budget,
) -> Result<Vec<S::Cost>, Error> {
    let mut search = Search::new(space, scans, budget)?;
    search.run(sources)?;
    Ok(search.distances)
}

struct Search<'a, S: Ranked> {
    space: &'a S,
    budget: &'a mut Budget,
    max_cost: S::Cost,
    stats: Stats,
    distances: Vec<S::Cost>,
    /// A bit for each state that has been expanded.
    closed: Vec<u64>,
    queue: BoundedQueue<S::Cost>,
    /// The distance of the states being expanded. All nearer ones are closed.
    layer: S::Cost,
    /// The fewest states of a wide layer.
    wide: usize,
    thin_scans_left: usize,
    #[cfg(test)]
    passes: tests::Passes,
}

impl<'a, S: Ranked> Search<'a, S> {
    fn new(space: &'a S, scans: Scans, budget: &'a mut Budget) -> Result<Self, Error> {
        let states = space.size();
        if !budget.fits(table_bytes::<S::Cost>(states)) {
            return Err(StopReason::Memory.into());
        }
        let mut distances = Vec::new();
        if states > NodeId::MAX as usize || distances.try_reserve_exact(states).is_err() {
            return Err(Error::TooManyStates { states });
        }
        distances.resize(states, S::Cost::INFINITE);
        // Costs other than integers seldom tie, or are slow to compare, so a scan would not pay.
        let may_scan = scans == Scans::Allowed && S::Cost::WHOLE;
        let wide = if may_scan { states.div_ceil(WIDE_DIVISOR).max(MIN_WIDE) } else { usize::MAX };
        let is_byte = size_of::<S::Cost>() == 1;
        Ok(Self {
            space,
            max_cost: budget.max_cost(),
            budget,
            stats: Stats::default(),
            distances,
            closed: memory::zeroed_vec(states.div_ceil(WORD_BITS), states)?,
            queue: BoundedQueue::new(wide),
            layer: S::Cost::ZERO,
            wide,
            thin_scans_left: if is_byte { THIN_SCANS_OF_BYTES } else { THIN_SCANS },
            #[cfg(test)]
            passes: tests::Passes::default(),
        })
    }

    fn run(&mut self, sources: impl IntoIterator<Item = S::State>) -> Result<(), Error> {
        for source in sources {
            let rank = check_rank(self.space.rank(&source), self.distances.len())?;
            if self.distances[rank] > S::Cost::ZERO {
                self.distances[rank] = S::Cost::ZERO;
                self.queue.push(S::Cost::ZERO, rank);
            }
        }
        while self.settle_by_queue()? == Phase::Switch {
            if self.settle_by_scans()? == Phase::Finished {
                break;
            }
            self.refill_queue()?;
        }
        Ok(())
    }

    /// Expands states from the queue, until it overflows or a layer proves wide.
    fn settle_by_queue(&mut self) -> Result<Phase, Error> {
        let mut width = 0;
        while !self.queue.has_overflowed && width < self.wide {
            let Some((distance, rank)) = self.queue.pop() else { return Ok(Phase::Finished) };
            // A cheaper path queues a state again, and leaves a stale entry behind.
            if self.is_closed(rank) {
                continue;
            }
            if distance > self.layer {
                self.layer = distance;
                width = 0;
            }
            self.settle(rank, Method::Queue)?;
            width += 1;
        }
        Ok(Phase::Switch)
    }

    /// Expands layers by scanning for them, until too many have been thin.
    fn settle_by_scans(&mut self) -> Result<Phase, Error> {
        loop {
            self.budget.check()?;
            self.queue.reset(self.wide);
            let expanded_before = self.stats.expanded;
            self.scan()?;
            let is_thin = self.stats.expanded - expanded_before < self.wide as u64;
            if self.queue.has_overflowed {
                // Some of this layer may lie behind the scan. The queue was full, so the layer is wide
                // enough to justify another scan.
                debug_assert!(!is_thin);
                continue;
            }
            self.layer = self.next_layer();
            if self.layer == S::Cost::INFINITE {
                return Ok(Phase::Finished);
            }
            if is_thin {
                if self.thin_scans_left == 0 {
                    return Ok(Phase::Switch);
                }
                self.thin_scans_left -= 1;
            }
        }
    }

    /// Expands the open states of the current layer, in the order of their ranks.
    fn scan(&mut self) -> Result<(), Error> {
        #[cfg(test)]
        self.passes.scans.push(self.layer.key());
        for word in 0..self.closed.len() {
            let first = word * WORD_BITS;
            let end = self.distances.len().min(first + WORD_BITS);
            let mut ranks = positions_of(self.layer, &self.distances[first..end]);
            ranks &= !self.closed[word];
            while ranks != 0 {
                self.settle(first + ranks.trailing_zeros() as usize, Method::Scan)?;
                ranks &= ranks - 1;
                // Free moves add to the layer. A chain of them that runs against the scan would
                // otherwise take a scan for each link.
                while let Some((_, rank)) = self.queue.pop() {
                    self.settle(rank, Method::Scan)?;
                }
            }
        }
        Ok(())
    }

    /// Returns the least distance beyond the current layer, or [`Cost::INFINITE`].
    fn next_layer(&self) -> S::Cost {
        let mut least = S::Cost::INFINITE;
        for &distance in &self.distances {
            // In this form the loop has no branch, and is vectorised.
            let beyond = if distance > self.layer { distance } else { S::Cost::INFINITE };
            least = min_cost(least, beyond);
        }
        least
    }

    /// Queues every open state, and lets the queue grow freely.
    fn refill_queue(&mut self) -> Result<(), Error> {
        #[cfg(test)]
        self.passes.refills.push(self.layer.key());
        self.queue.reset(usize::MAX);
        self.budget.force_check();
        let table_bytes = table_bytes::<S::Cost>(self.distances.len());
        for (stride, distances) in self.distances.chunks(REFILL_STRIDE).enumerate() {
            self.budget.check()?;
            let is_open = |distance| self.layer <= distance && distance < S::Cost::INFINITE;
            let open = distances.iter().filter(|&&distance| is_open(distance)).count();
            let queue_bytes = self.queue.bytes(open);
            let growth = queue_bytes - self.queue.bytes(0);
            let is_granted = growth == 0 || memory::is_available(growth);
            if !is_granted || !self.budget.fits(table_bytes + queue_bytes) {
                return Err(StopReason::Memory.into());
            }
            for (offset, &distance) in distances.iter().enumerate() {
                if is_open(distance) {
                    self.queue.push(distance, stride * REFILL_STRIDE + offset);
                }
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn is_closed(&self, rank: usize) -> bool {
        self.closed[rank / WORD_BITS] >> (rank % WORD_BITS) & 1 == 1
    }

    /// Closes and expands a state of the current layer. A scan queues only the children that join that
    /// layer.
    ///
    /// There is one copy for all callers: the compiler inlines a space's larger iterators only into a
    /// single use.
    #[inline(never)]
    fn settle(&mut self, rank: usize, method: Method) -> Result<(), Error> {
        debug_assert!(self.distances[rank] == self.layer && !self.is_closed(rank));
        let Self { space, budget, stats, queue, .. } = self;
        let layer = self.layer;
        let distances = self.distances.as_mut_slice();
        if layer > self.max_cost {
            return Err(StopReason::Cost.into());
        }
        budget.spend(layer, |expansions| {
            let queue_bytes = queue.bytes(stats.forecast_successors(expansions));
            table_bytes::<S::Cost>(distances.len()).saturating_add(queue_bytes)
        })?;
        self.closed[rank / WORD_BITS] |= 1 << (rank % WORD_BITS);

        let mut generated = 0;
        expand(
            *space,
            &space.unrank(rank),
            None,
            #[inline(always)]
            |_, child, cost| {
                generated += 1;
                let distance = layer.plus(cost)?;
                let child = check_rank(space.rank(&child), distances.len())?;
                let known = distances[child];
                if method == Method::Scan && distance > layer {
                    // Whether the child is new cannot be predicted, so a store beats a branch.
                    distances[child] = min_cost(known, distance);
                } else if distance < known {
                    distances[child] = distance;
                    queue.push(distance, child);
                }
                Ok(())
            },
        )?;
        stats.expanded += 1;
        stats.generated += generated;
        Ok(())
    }
}

/// The two ways of finding a layer.
#[derive(Clone, Copy, PartialEq)]
enum Method {
    Queue,
    Scan,
}

/// How one way of finding layers ended.
#[derive(PartialEq)]
enum Phase {
    /// No state is open.
    Finished,
    /// The other method must continue the search.
    Switch,
}

/// Returns the bytes of the distances and the closed bits.
fn table_bytes<C>(states: usize) -> usize {
    states.saturating_mul(size_of::<C>()).saturating_add(states / 8)
}

/// Returns a bit for each of up to 64 `distances` that equals `wanted`.
#[inline(always)]
fn positions_of<C: Cost>(wanted: C, distances: &[C]) -> u64 {
    // For integers this test is vectorised, and most of a thin layer's scan ends here.
    if !distances.contains(&wanted) {
        return 0;
    }
    let mut positions = 0;
    for (position, &distance) in distances.iter().enumerate() {
        positions |= u64::from(distance == wanted) << position;
    }
    positions
}

/// A queue of ranks that drops what it has no room for. A scan of the table finds the dropped ranks
/// again.
struct BoundedQueue<C> {
    entries: AdaptiveQueue<C>,
    /// How many more entries it takes.
    room: usize,
    has_overflowed: bool,
}

impl<C: Cost> BoundedQueue<C> {
    fn new(room: usize) -> Self {
        Self { entries: AdaptiveQueue::default(), room, has_overflowed: false }
    }

    /// Empties the queue and frees its memory.
    fn reset(&mut self, room: usize) {
        *self = Self::new(room);
    }

    #[inline(always)]
    fn push(&mut self, distance: C, rank: usize) {
        if self.room == 0 {
            self.has_overflowed = true;
            return;
        }
        self.room -= 1;
        self.entries.push(distance, C::ZERO, rank as NodeId);
    }

    #[inline(always)]
    fn pop(&mut self) -> Option<(C, usize)> {
        let (distance, node) = self.entries.pop()?;
        self.room += 1;
        Some((distance, node as usize))
    }

    /// Returns the bytes that it would hold after `extra` more pushes.
    fn bytes(&self, extra: usize) -> usize {
        self.entries.bytes(extra.min(self.room))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::run::Limits;
    use crate::space::from_fn;

    /// The layer at which each pass over the table began.
    #[derive(Default)]
    pub(super) struct Passes {
        pub(super) scans: Vec<u64>,
        pub(super) refills: Vec<u64>,
    }

    /// Searches from `source`, and checks each distance and that each state is expanded once.
    fn passes<C: Cost>(
        states: usize,
        source: usize,
        moves: impl Fn(usize) -> Vec<(usize, C)>,
        distance: impl Fn(usize) -> C,
    ) -> Passes {
        let successors = |&state: &usize| moves(state).into_iter().map(|(to, cost)| ((), to, cost));
        let space = from_fn(successors).with_ranks(states, |&state| state, |rank| rank);
        let mut budget = Limits::new().start();
        let mut search = Search::new(&space, Scans::Allowed, &mut budget).unwrap();
        search.run([source]).unwrap();
        assert!(search.distances.iter().copied().eq((0..states).map(distance)));
        assert_eq!(search.stats.expanded, states as u64);
        search.passes
    }

    #[test]
    fn a_ring_and_a_torus_are_never_scanned() {
        const RING: usize = 1_000_000;
        let around = |at: usize| vec![((at + 1) % RING, 1u32), ((at + RING - 1) % RING, 1)];
        assert_eq!(passes(RING, 0, around, |at| at.min(RING - at) as u32).scans, []);

        const SIDE: usize = 500;
        let right = |at: usize| at - at % SIDE + (at + 1) % SIDE;
        let moves = |at: usize| vec![(right(at), 1u16), ((at + SIDE) % (SIDE * SIDE), 1)];
        assert_eq!(passes(SIDE * SIDE, 0, moves, |at| (at / SIDE + at % SIDE) as u16).scans, []);
    }

    #[test]
    fn each_wide_layer_between_thin_ones_costs_few_scans() {
        // Each stage is a chain, whose last state fans out to the rest of the stage.
        const STAGES: usize = 3;
        const STAGE: usize = 20_000;
        const CHAIN: usize = 10_000;
        let moves = |at: usize| {
            let next_stage = at - at % STAGE + STAGE;
            let children = match at % STAGE + 1 {
                ..CHAIN => at + 1..at + 2,
                CHAIN => at + 1..next_stage,
                _ => next_stage..(next_stage + 1).min(STAGES * STAGE),
            };
            children.map(|child| (child, 1u32)).collect()
        };
        let distance = |at: usize| (at / STAGE * (CHAIN + 1) + (at % STAGE).min(CHAIN)) as u32;
        let Passes { scans, refills } = passes(STAGES * STAGE, 0, moves, distance);
        for stage in 1..=STAGES {
            assert!(scans.contains(&distance(stage * STAGE - 1).into()));
        }
        assert!(scans.len() <= THIN_SCANS + 2 * STAGES);
        assert_eq!(refills.len(), STAGES - 1);
    }

    #[test]
    fn varied_costs_go_back_to_the_queue_unless_they_are_bytes() {
        const STATES: usize = 50_000;
        fn star<C: Cost>(cost: impl Fn(usize) -> C) -> Passes {
            let spokes = |at| if at == 0 { 1..STATES } else { 0..0 };
            passes(STATES, 0, |at| spokes(at).map(|to| (to, cost(to))).collect(), &cost)
        }
        let large = star(|at| at as u64 * 1_000_003);
        assert_eq!((large.scans.len(), large.refills.len()), (THIN_SCANS + 1, 1));
        let bytes = star(|at| (at % 255) as u8);
        assert_eq!((bytes.scans.len(), bytes.refills.len()), (255, 0));
    }

    #[test]
    fn free_moves_against_the_scan_cost_few_scans() {
        const STATES: usize = 100_000;
        let down = |at: usize| vec![(at.saturating_sub(1), 0u8)];
        assert_eq!(passes(STATES, STATES - 1, down, |_| 0).scans, [0]);

        // The chain ends in a fan that overflows the queue, so the layer is scanned again.
        let fan = |at: usize| {
            let lowest = if at == STATES / 2 { 0 } else { at.saturating_sub(1) };
            let children = if at < STATES / 2 { 0..0 } else { lowest..at };
            children.rev().map(|child| (child, 0u8)).collect()
        };
        assert_eq!(passes(STATES, STATES - 1, fan, |_| 0).scans, [0, 0]);
    }
}
